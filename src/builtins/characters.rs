//! Input and output by characters, bytes and lines.

use super::io::{BytesIn, BytesOut, TextIn, TextOut};
use super::observe::Keyboard;
use super::text::{Text, as_char, ensure_text_room, from_code, unify_text};
use crate::machine::{Machine, builtins};
use crate::streams::StreamId;
use crate::syntax::{TextAs, atom_of, code_of};
use crate::term::{Cell, Error, Heap, Number, Result, atom};

builtins! {
    /// nl is det.
    /// Ends the line.
    impure det "nl"(m) { TextOut::current(m)?.put(m, "\n") }

    /// nl(+Stream) is det.
    /// Ends the line on Stream.
    impure det "nl"(m, stream: TextOut) { stream.put(m, "\n") }

    /// tab(+Count) is det.
    /// Writes Count spaces. Count is an arithmetic expression.
    impure det "tab"(m, count: Cell) { tab(TextOut::current(m)?, m, count) }

    /// tab(+Stream, +Count) is det.
    /// Writes Count spaces to Stream.
    impure det "tab"(m, stream: TextOut, count: Cell) { tab(stream, m, count) }

    /// put_char(+Char) is det.
    /// Writes a character.
    impure det "put_char"(m, c: char) { put(TextOut::current(m)?, m, c) }

    /// put_char(+Stream, +Char) is det.
    /// Writes a character to Stream.
    impure det "put_char"(m, stream: TextOut, c: char) { put(stream, m, c) }

    /// put_code(+Code) is det.
    /// Writes the character that has this code.
    impure det "put_code"(m, code: Cell) { put(TextOut::current(m)?, m, from_code(code)?) }

    /// put_code(+Stream, +Code) is det.
    /// Writes the character that has this code to Stream.
    impure det "put_code"(m, stream: TextOut, code: Cell) { put(stream, m, from_code(code)?) }

    /// put_byte(+Byte) is det.
    /// Writes a byte.
    impure det "put_byte"(m, byte: Cell) {
        let byte = byte_text(byte)?;
        BytesOut::current(m)?.put(m, &byte)
    }

    /// put_byte(+Stream, +Byte) is det.
    /// Writes a byte to a binary stream.
    impure det "put_byte"(m, stream: BytesOut, byte: Cell) { stream.put(m, &byte_text(byte)?) }

    /// get_char(-Char) is det.
    /// Reads a character, or `end_of_file`.
    impure det "get_char"(m, c: Cell) { Unit::Char.get(TextIn::current(m)?.0, m, c) }

    /// get_char(+Stream, -Char) is det.
    /// Reads a character from Stream.
    impure det "get_char"(m, stream: TextIn, c: Cell) { Unit::Char.get(stream.0, m, c) }

    /// peek_char(-Char) is det.
    /// Like get_char/1, but leaves the character to be read.
    impure det "peek_char"(m, c: Cell) { Unit::Char.peek(TextIn::current(m)?.0, m, c) }

    /// peek_char(+Stream, -Char) is det.
    /// Like get_char/2, but leaves the character to be read.
    impure det "peek_char"(m, stream: TextIn, c: Cell) { Unit::Char.peek(stream.0, m, c) }

    /// get_code(-Code) is det.
    /// Reads the code of a character, or -1 at the end.
    impure det "get_code"(m, code: Cell) { Unit::Code.get(TextIn::current(m)?.0, m, code) }

    /// get_code(+Stream, -Code) is det.
    /// Reads the code of a character from Stream.
    impure det "get_code"(m, stream: TextIn, code: Cell) { Unit::Code.get(stream.0, m, code) }

    /// peek_code(-Code) is det.
    /// Like get_code/1, but leaves the character to be read.
    impure det "peek_code"(m, code: Cell) { Unit::Code.peek(TextIn::current(m)?.0, m, code) }

    /// peek_code(+Stream, -Code) is det.
    /// Like get_code/2, but leaves the character to be read.
    impure det "peek_code"(m, stream: TextIn, code: Cell) { Unit::Code.peek(stream.0, m, code) }

    /// get_byte(-Byte) is det.
    /// Reads a byte, or -1 at the end.
    impure det "get_byte"(m, byte: Cell) { Unit::Byte.get(BytesIn::current(m)?.0, m, byte) }

    /// get_byte(+Stream, -Byte) is det.
    /// Reads a byte from a binary stream.
    impure det "get_byte"(m, stream: BytesIn, byte: Cell) { Unit::Byte.get(stream.0, m, byte) }

    /// peek_byte(-Byte) is det.
    /// Like get_byte/1, but leaves the byte to be read.
    impure det "peek_byte"(m, byte: Cell) { Unit::Byte.peek(BytesIn::current(m)?.0, m, byte) }

    /// peek_byte(+Stream, -Byte) is det.
    /// Like get_byte/2, but leaves the byte to be read.
    impure det "peek_byte"(m, stream: BytesIn, byte: Cell) { Unit::Byte.peek(stream.0, m, byte) }

    /// get_single_char(-Code) is det.
    /// Waits for one key of the terminal. On a pipe, that is the first character of a line that is not blank.
    impure det "get_single_char"(m, code: Cell) {
        let key = match m.state.get::<Keyboard>().0 {
            Some(_) => match m.read_key()? {
                Some('\x03') => return super::system::abort(m),
                Some('\n') => Some('\r'),
                key => key,
            },
            None => next_line(m, StreamId::USER_INPUT)?.map(|line| line.trim_start().chars().next().unwrap_or('\n')),
        };
        Ok(Unit::Code.unify(&mut m.heap, code, key))
    }

    /// read_line_to_string(+Stream, -Line) is det.
    /// Line is the next line without its ending, or `end_of_file`.
    impure det "read_line_to_string"(m, stream: TextIn, line: Cell) { read_line(m, stream, line, TextAs::String) }

    /// read_line_to_codes(+Stream, -Codes) is det.
    /// Codes are the next line without its ending, or `end_of_file`.
    impure det "read_line_to_codes"(m, stream: TextIn, line: Cell) { read_line(m, stream, line, TextAs::Codes) }

    /// read_string(+Stream, ?Length, -String) is det.
    /// Reads at most Length characters, or all that is left if Length is unbound.
    impure det "read_string"(m, stream: TextIn, length: Cell, string: Cell) {
        let mut left = if length.is_var() { usize::MAX } else { crate::machine::Arg::read(m, length)? };
        let mut text = String::new();
        while left > 0 && let Some(c) = m.streams().next_char(stream.0)? {
            text.push(c);
            left -= 1;
            ensure_text_room(&m.heap, text.len())?;
        }
        let counted = !length.is_var() || m.heap.unify(length, text.chars().count().into());
        Ok(counted && unify_text(&mut m.heap, string, &text, TextAs::String))
    }

    /// read_string(+Stream, +Separators, +Padding, -End, -String) is det.
    /// Reads up to one of Separators, whose code is End (-1 at the end), and trims Padding off.
    impure det "read_string"(m, stream: TextIn, separators: Text, padding: Text, end: Cell, string: Cell) {
        let (text, stop) = m.streams().read_until(stream.0, |c| separators.contains(c))?;
        let text = text.trim_matches(|c| padding.contains(c));
        Ok(Unit::Code.unify(&mut m.heap, end, stop) && unify_text(&mut m.heap, string, text, TextAs::String))
    }
}

#[derive(Clone, Copy)]
enum Unit {
    Char,
    Code,
    Byte,
}

impl Unit {
    #[inline]
    fn get(self, stream: StreamId, m: &mut Machine, wanted: Cell) -> Result<bool> {
        self.check(&m.heap, wanted)?;
        let next = m.streams().next_char(stream)?;
        Ok(self.unify(&mut m.heap, wanted, next))
    }

    #[inline]
    fn peek(self, stream: StreamId, m: &mut Machine, wanted: Cell) -> Result<bool> {
        self.check(&m.heap, wanted)?;
        let next = m.streams().peek_char(stream)?;
        Ok(self.unify(&mut m.heap, wanted, next))
    }

    fn end(self) -> Cell {
        if let Unit::Char = self { atom!("end_of_file").into() } else { Cell::int(-1) }
    }

    /// Refuses what no reading could give.
    #[inline]
    fn check(self, heap: &Heap, wanted: Cell) -> Result<()> {
        match (self, wanted.as_int()) {
            _ if wanted.is_var() || wanted == self.end() => Ok(()),
            (Unit::Char, _) => {
                as_char(heap, wanted).map(drop).ok_or_else(|| Error::wrong_type("in_character", wanted))
            }
            (Unit::Code, None) => Err(Error::wrong_type("integer", wanted)),
            (Unit::Code, _) => {
                from_code(wanted).map(drop).map_err(|_| Error::representation("in_character_code"))
            }
            (Unit::Byte, Some(0..=255)) => Ok(()),
            (Unit::Byte, _) => Err(Error::wrong_type("in_byte", wanted)),
        }
    }

    #[inline]
    fn unify(self, heap: &mut Heap, wanted: Cell, found: Option<char>) -> bool {
        let found = match (self, found) {
            (_, None) => self.end(),
            (Unit::Char, Some(c)) => atom_of(heap, c),
            (_, Some(c)) => code_of(c),
        };
        heap.unify(wanted, found)
    }
}

fn put(stream: TextOut, m: &mut Machine, c: char) -> Result<bool> {
    stream.put(m, c.encode_utf8(&mut [0; 4]))
}

fn byte_text(byte: Cell) -> Result<String> {
    let value = byte.as_int().and_then(|value| u8::try_from(value).ok());
    value.map(|value| char::from(value).into()).ok_or_else(|| Error::expected("byte", byte))
}

fn tab(stream: TextOut, m: &mut Machine, count: Cell) -> Result<bool> {
    let count = match m.heap.evaluate(count)? {
        Number::Int(count) => count.try_into().unwrap_or(0),
        other => return Err(Error::wrong_type("integer", other)),
    };
    ensure_text_room(&m.heap, count)?;
    stream.put(m, &" ".repeat(count))
}

fn next_line(m: &mut Machine, stream: StreamId) -> Result<Option<String>> {
    let (mut line, ending) = m.streams().read_until(stream, |c| c == '\n')?;
    if ending.is_none() && line.is_empty() {
        m.streams().input(stream)?.pass_end();
        return Ok(None);
    }
    line.truncate(line.trim_end_matches('\r').len());
    Ok(Some(line))
}

fn read_line(m: &mut Machine, stream: TextIn, wanted: Cell, kind: TextAs) -> Result<bool> {
    let line =
        next_line(m, stream.0)?.map_or(atom!("end_of_file").into(), |line| kind.build(&mut m.heap, &line));
    Ok(m.heap.unify(wanted, line))
}
