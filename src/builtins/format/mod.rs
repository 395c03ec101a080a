//! `format/2` and its directives.

mod columns;
mod numbers;

use std::fmt::Write;
use std::str::Chars;

use columns::Columns;

use super::io::{Io, TextOut};
use super::text::{Text, any_text, as_atomic_text, ensure_text_room, from_code};
use super::write::{canonical, capture, deliver, printed, text_sink, text_with_options};
use crate::machine::{Arg, Goal, Machine, Root, builtins};
use crate::syntax::{WriteOptions, write_term};
use crate::term::{Atom, Cell, Error, Number, Result};

builtins! {
    /// format(+Format) is det.
    /// Like format/2 with no argument.
    impure callback "format"(m, format: Text) { to_stream(TextOut::current(m)?, m, &format, Cell::NIL) }

    /// format(+Format, :Arguments) is det.
    /// Writes Format, in which `~w`, `~q`, `~p`, `~a`, `~s`, `~d`, `~D`, `~2f`, `~e`, `~g`, `~c`, `~8r` and
    /// `~@` each take an argument, `~n` ends a line, and `~t`, `~20|` and `~8+` lay out columns.
    impure callback "format"(m, format: Text, arguments: Cell) { to_stream(TextOut::current(m)?, m, &format, arguments) }

    /// format(+Output, +Format, :Arguments) is det.
    /// Like format/2, to a stream, `atom(A)`, `string(S)`, `codes(Cs)` or `chars(Cs)`.
    impure callback "format"(m, output: Cell, format: Text, arguments: Cell) {
        if text_sink(&m.heap, output).is_none() {
            return to_stream(TextOut::read(m, output)?, m, &format, arguments);
        }
        let output = m.root(output);
        let text = m.stoppably(|m| formatted(m, &format, arguments))?;
        deliver(m, m.rooted(output), &text)
    }
}

/// The text that `format/2` writes. This may run Prolog.
pub fn formatted(m: &mut Machine, format: &str, arguments: Cell) -> Result<String> {
    let (text, outcome) = run(m, format, arguments, 0);
    outcome.map(|()| text)
}

fn to_stream(stream: TextOut, m: &mut Machine, format: &str, arguments: Cell) -> Result<bool> {
    let column = stream.column(m);
    m.stoppably(|m| {
        let (text, outcome) = run(m, format, arguments, column);
        stream.put(m, &text)?;
        outcome.map(|()| true)
    })
}

/// Gives the text up to the first error, and that error.
fn run(m: &mut Machine, format: &str, arguments: Cell, column: usize) -> (String, Result<()>) {
    let (module, stripped) = m.heap.strip_module(m.context, arguments);
    let is_list = m.heap.list_end(stripped).tail == Cell::NIL;
    let list = if is_list { stripped } else { m.heap.list(&[arguments]) };
    let arguments = m.root(list);
    let mut formatter = Formatter { m, module, arguments, out: Columns::starting_at(column) };
    let outcome = formatter.all(format);
    formatter.m.release(arguments);
    (formatter.out.text, outcome)
}

fn format_error(text: &'static str) -> Error {
    Error::formal("format", vec![text.into()])
}

struct Formatter<'m> {
    m: &'m mut Machine,
    module: Atom,
    /// The list of those not used yet.
    arguments: Root,
    out: Columns,
}

impl Formatter<'_> {
    fn all(&mut self, mut format: &str) -> Result<()> {
        while let Some(tilde) = format.bytes().position(|byte| byte == b'~') {
            self.out.text.push_str(&format[..tilde]);
            let mut chars = format[tilde + 1..].chars();
            let count = self.count(&mut chars)?;
            let has_colon = chars.as_str().starts_with(':');
            let letter =
                chars.nth(has_colon.into()).ok_or_else(|| format_error("truncated format specification"))?;
            self.directive(letter, count)?;
            format = chars.as_str();
        }
        self.out.text.push_str(format);
        if self.m.rooted(self.arguments) == Cell::NIL {
            Ok(())
        } else {
            Err(format_error("too many arguments"))
        }
    }

    fn next(&mut self) -> Result<Cell> {
        let list = self.m.rooted(self.arguments);
        let (first, rest) = self.m.heap.uncons(list).ok_or_else(|| format_error("not enough arguments"))?;
        self.m.set_root(self.arguments, rest);
        Ok(first)
    }

    /// The number between `~` and the letter: digits, `*` for an argument, or a back quote and a character.
    fn count(&mut self, chars: &mut Chars) -> Result<Option<usize>> {
        let rest = chars.as_str();
        let count = match rest.as_bytes().first() {
            Some(b'`') => return Ok(chars.nth(1).map(|c| c as usize)),
            Some(b'*') => {
                chars.next();
                let count = self.next()?.as_int().and_then(|count| count.try_into().ok());
                count.ok_or_else(|| format_error("no or negative integer for `*' argument"))?
            }
            Some(b'0'..=b'9') => {
                *chars = rest.trim_start_matches(|c: char| c.is_ascii_digit()).chars();
                rest[..rest.len() - chars.as_str().len()].parse().unwrap_or(usize::MAX)
            }
            _ => return Ok(None),
        };
        ensure_text_room(&self.m.heap, count.saturating_add(self.out.text.len()))?;
        Ok(Some(count))
    }

    fn directive(&mut self, letter: char, count: Option<usize>) -> Result<()> {
        let times = count.unwrap_or(1);
        match letter {
            '~' => self.out.text.push('~'),
            'n' => self.out.text.extend(std::iter::repeat_n('\n', times)),
            'N' if self.out.column() > 0 => self.out.text.push('\n'),
            'N' => {}
            't' => self.out.fill_with(count.map_or(Ok(' '), |code| from_code(code.into()))?),
            '|' => {
                let column = count.unwrap_or_else(|| self.out.column());
                self.out.stop_at(column);
            }
            '+' => {
                let column = self.out.last_stop() + count.unwrap_or(8);
                self.out.stop_at(column);
            }
            'i' => _ = self.next()?,
            'c' => {
                let c = from_code(self.next()?)?;
                self.out.text.extend(std::iter::repeat_n(c, times));
            }
            'w' | 'q' | 'k' => {
                let (term, m) = (self.next()?, &mut *self.m);
                let options = match letter {
                    'w' => WriteOptions::write(),
                    'q' => WriteOptions::writeq(),
                    _ => canonical(&m.heap, term),
                };
                write_term(&mut self.out.text, &m.heap, &m.state.get::<Io>().syntax.ops, &options, term);
            }
            'd' if count.is_none() => {
                let integer = self.integer()?;
                let _ = write!(self.out.text, "{integer}");
            }
            'a' | 's' => {
                let (term, heap) = (self.next()?, &self.m.heap);
                let text = if letter == 'a' { as_atomic_text(heap, term) } else { None };
                self.out.text.push_str(&text.map_or_else(|| any_text(heap, term), Ok)?);
            }
            _ => {
                let text = self.converted(letter, count)?;
                self.out.text.push_str(&text);
            }
        }
        Ok(())
    }

    /// The text of a directive that computes it from the next argument.
    fn converted(&mut self, letter: char, count: Option<usize>) -> Result<String> {
        Ok(match letter {
            'd' => numbers::decimal(&self.integer()?.to_string(), count.unwrap_or(0), None),
            'D' => numbers::decimal(&self.integer()?.to_string(), count.unwrap_or(0), Some(',')),
            'I' => numbers::decimal(&self.integer()?.to_string(), 0, Some('_')),
            'f' => numbers::fixed(&self.number()?, count.unwrap_or(6)),
            'e' => numbers::exponential(self.number()?.to_f64(), count.unwrap_or(6)),
            'g' => numbers::general(self.number()?.to_f64(), count.unwrap_or(6)),
            'r' | 'R' => {
                let radix = count.ok_or_else(|| format_error("r,R requires radix"))?;
                if !(2..=36).contains(&radix) {
                    return Err(Error::domain("radix", radix as i64));
                }
                let digits =
                    self.integer()?.into_integer().unwrap_or_default().in_radix(radix as _).to_string();
                if letter == 'R' { digits.to_uppercase() } else { digits }
            }
            'p' => self.next().and_then(|term| printed(self.m, term))?,
            'W' => {
                let (term, options) = (self.next()?, self.next()?);
                text_with_options(self.m, term, options)?
            }
            '@' => {
                let term = self.next()?;
                capture(self.m, Goal { module: self.module, term })?.unwrap_or_default()
            }
            _ => return Err(Error::existence("format_character", letter.to_string())),
        })
    }

    fn number(&mut self) -> Result<Number> {
        let expression = self.next()?;
        self.m.heap.evaluate(expression)
    }

    fn integer(&mut self) -> Result<Number> {
        let number = self.number()?;
        if number.is_integer() { Ok(number) } else { Err(Error::wrong_type("integer", number)) }
    }
}
