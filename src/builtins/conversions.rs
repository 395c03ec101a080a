//! Conversions between atoms, strings, numbers and lists of characters.

use compact_str::CompactString;

use super::text::{
    Text, any_text, as_char, atomic_text, char_count, from_code, list_text, number_or_atom, push_atomic_text,
    unify_text,
};
use crate::machine::{Out, builtins};
use crate::syntax::{TextAs, atom_of, code_of, parse_number};
use crate::term::{Cell, Error, Heap, Result, View};

builtins! {
    /// atom_length(+Atom, ?Length) is det.
    /// Atom, or any other text, has Length characters.
    pure long "atom_length"(m, atom: Cell, length: Out<usize>) {
        let count = char_count(&any_text(&m.heap, atom)?);
        length.unify(m, count)
    }

    /// string_length(+String, ?Length) is det.
    /// String, or any other text, has Length characters.
    pure det "string_length"(m, string: Cell, length: Out<usize>) {
        let count = char_count(&any_text(&m.heap, string)?);
        length.unify(m, count)
    }

    /// atom_chars(?Atom, ?Chars) is det.
    /// Chars are the characters of Atom.
    pure long "atom_chars"(m, atom: Cell, chars: Cell) {
        spell(&mut m.heap, atom, TextAs::Atom, chars, TextAs::Chars)
    }

    /// atom_codes(?Atom, ?Codes) is det.
    /// Codes are the character codes of Atom.
    pure long "atom_codes"(m, atom: Cell, codes: Cell) {
        spell(&mut m.heap, atom, TextAs::Atom, codes, TextAs::Codes)
    }

    /// string_chars(?String, ?Chars) is det.
    /// Chars are the characters of String.
    pure long "string_chars"(m, string: Cell, chars: Cell) {
        convert(&mut m.heap, string, TextAs::String, chars, TextAs::Chars)
    }

    /// string_codes(?String, ?Codes) is det.
    /// Codes are the character codes of String.
    pure long "string_codes"(m, string: Cell, codes: Cell) {
        convert(&mut m.heap, string, TextAs::String, codes, TextAs::Codes)
    }

    /// atom_string(?Atom, ?String) is det.
    /// Atom and String have the same text.
    pure long "atom_string"(m, atom: Cell, string: Cell) {
        convert(&mut m.heap, atom, TextAs::Atom, string, TextAs::String)
    }

    /// text_to_string(+Text, -String) is det.
    /// String has the text of an atom, a string, or a list of characters or codes.
    pure det "text_to_string"(m, text: Text, string: Cell) {
        Ok(unify_text(&mut m.heap, string, &text, TextAs::String))
    }

    /// char_code(?Char, ?Code) is det.
    /// Code is the Unicode number of Char.
    pure det "char_code"(m, char: Cell, code: Cell) {
        let heap = &mut m.heap;
        if char.is_var() {
            let atom = atom_of(heap, from_code(code)?);
            return Ok(heap.unify(char, atom));
        }
        let c = as_char(heap, char).ok_or_else(|| Error::wrong_type("character", char))?;
        Ok(if code.is_var() { heap.unify(code, code_of(c)) } else { from_code(code)? == c })
    }

    /// string_code(+Index, +String, -Code) is semidet.
    /// Code is that of the character at Index in String, counting from 1.
    pure det "string_code"(m, index: usize, string: Cell, code: Cell) {
        let text = any_text(&m.heap, string)?;
        let found = index.checked_sub(1).and_then(|before| match text.as_bytes().get(..index) {
            Some(start) if start.is_ascii() => Some(start[before].into()),
            _ => text.chars().nth(before),
        });
        Ok(found.is_some_and(|c| m.heap.unify(code, code_of(c))))
    }

    /// number_chars(?Number, ?Chars) is det.
    /// Chars spell Number; any other text is a syntax error.
    pure long "number_chars"(m, number: Cell, chars: Cell) {
        spell_number(&mut m.heap, number, chars, TextAs::Chars)
    }

    /// number_codes(?Number, ?Codes) is det.
    /// Codes spell Number; any other text is a syntax error.
    pure long "number_codes"(m, number: Cell, codes: Cell) {
        spell_number(&mut m.heap, number, codes, TextAs::Codes)
    }

    /// atom_number(?Atom, ?Number) is semidet.
    /// Atom spells Number. Fails if it spells none.
    pure long "atom_number"(m, atom: Cell, number: Cell) {
        let heap = &mut m.heap;
        if atom.is_var() {
            return write_number(heap, number, atom, TextAs::Atom);
        }
        if !matches!(heap.view(atom), View::Atom(_) | View::Str(_)) {
            return Err(Error::wrong_type("atom", atom));
        }
        let text = atomic_text(heap, atom)?;
        let parsed = parse_number(&text).filter(|_| !text.starts_with(char::is_whitespace));
        Ok(parsed.map(|parsed| heap.number(&parsed)).is_some_and(|parsed| heap.unify(number, parsed)))
    }

    /// number_string(?Number, ?String) is semidet.
    /// String spells Number. Fails if it spells none.
    pure long "number_string"(m, number: Cell, string: Cell) {
        let heap = &mut m.heap;
        if string.is_var() {
            return write_number(heap, number, string, TextAs::String);
        }
        let parsed = parse_number(&any_text(heap, string)?);
        Ok(parsed.map(|parsed| heap.number(&parsed)).is_some_and(|parsed| heap.unify(number, parsed)))
    }

    /// name(?Atomic, ?Codes) is det.
    /// Codes spell Atomic, which is a number if it can be and an atom otherwise.
    pure det "name"(m, atomic: Cell, codes: Cell) {
        let heap = &mut m.heap;
        if !atomic.is_var() {
            return spell(heap, atomic, TextAs::Atom, codes, TextAs::Codes);
        }
        let text = list_text(heap, codes, TextAs::Codes)?;
        let named = number_or_atom(heap, &text);
        Ok(heap.unify(atomic, named))
    }

    /// upcase_atom(+Text, -Upper) is det.
    /// Upper is the atom of Text in capitals.
    pure det "upcase_atom"(m, text: Text, upper: Cell) {
        Ok(unify_text(&mut m.heap, upper, &upper_case(&text), TextAs::Atom))
    }

    /// downcase_atom(+Text, -Lower) is det.
    /// Lower is the atom of Text in small letters.
    pure det "downcase_atom"(m, text: Text, lower: Cell) {
        Ok(unify_text(&mut m.heap, lower, &lower_case(&text), TextAs::Atom))
    }

    /// string_upper(+Text, -Upper) is det.
    /// Upper is the string of Text in capitals.
    pure det "string_upper"(m, text: Text, upper: Cell) {
        Ok(unify_text(&mut m.heap, upper, &upper_case(&text), TextAs::String))
    }

    /// string_lower(+Text, -Lower) is det.
    /// Lower is the string of Text in small letters.
    pure det "string_lower"(m, text: Text, lower: Cell) {
        Ok(unify_text(&mut m.heap, lower, &lower_case(&text), TextAs::String))
    }
}

#[inline]
fn upper_case(text: &str) -> CompactString {
    recased(text, str::make_ascii_uppercase, to_upper)
}

#[inline]
fn lower_case(text: &str) -> CompactString {
    recased(text, str::make_ascii_lowercase, to_lower)
}

#[inline]
fn recased(text: &str, change_ascii: impl Fn(&mut str), change: fn(char) -> char) -> CompactString {
    if !text.is_ascii() {
        return text.chars().map(change).collect();
    }
    let mut text = CompactString::new(text);
    change_ascii(&mut text);
    text
}

/// The capital of `c`, where it is a single character.
pub fn to_upper(c: char) -> char {
    only(c.to_uppercase()).unwrap_or(c)
}

pub fn to_lower(c: char) -> char {
    only(c.to_lowercase()).unwrap_or(c)
}

fn only(mut chars: impl ExactSizeIterator<Item = char>) -> Option<char> {
    if chars.len() == 1 { chars.next() } else { None }
}

/// Relates an atomic term to the list of its characters.
fn spell(heap: &mut Heap, whole: Cell, whole_as: TextAs, list: Cell, list_as: TextAs) -> Result<bool> {
    if whole.is_var() {
        let text = list_text(heap, list, list_as)?;
        return Ok(unify_text(heap, whole, &text, whole_as));
    }
    let mut text = CompactString::default();
    push_atomic_text(&mut text, heap, whole).ok_or_else(|| Error::wrong_type("atom", whole))?;
    Ok(unify_list(heap, list, &text, list_as))
}

/// A list that is already given may be of either kind.
fn unify_list(heap: &mut Heap, list: Cell, text: &str, list_as: TextAs) -> bool {
    match heap.uncons(list).and_then(|_| list_text(heap, list, list_as).ok()) {
        Some(given) => given == text,
        None => unify_text(heap, list, text, list_as),
    }
}

/// Relates two texts, of which either is given, in any form.
fn convert(heap: &mut Heap, left: Cell, left_as: TextAs, right: Cell, right_as: TextAs) -> Result<bool> {
    let (given, wanted, wanted_as) =
        if left.is_var() { (right, left, left_as) } else { (left, right, right_as) };
    let text = Text::of(heap, given)?;
    Ok(unify_list(heap, wanted, &text, wanted_as))
}

fn spell_number(heap: &mut Heap, number: Cell, list: Cell, list_as: TextAs) -> Result<bool> {
    if !number.is_var() && heap.as_number(number).is_none() {
        return Err(Error::wrong_type("number", number));
    }
    if !number.is_var() && !heap.is_ground(list) {
        heap.ensure_partial_list(list)?;
        return write_number(heap, number, list, list_as);
    }
    let parsed =
        parse_number(&list_text(heap, list, list_as)?).ok_or_else(|| Error::syntax("illegal_number"))?;
    let parsed = heap.number(&parsed);
    Ok(heap.unify(number, parsed))
}

fn write_number(heap: &mut Heap, number: Cell, text: Cell, text_as: TextAs) -> Result<bool> {
    heap.as_number(number).ok_or_else(|| Error::expected("number", number))?;
    let digits = Text::of(heap, number)?;
    Ok(unify_text(heap, text, &digits, text_as))
}
