//! Text as builtins take and give it.

use std::borrow::Cow;
use std::fmt::NumBuffer;

use compact_str::CompactString;
use smallvec::SmallVec;

use crate::machine::{Arg, Machine};
use crate::syntax::{TextAs, parse_number};
use crate::term::{Atom, Cell, Error, Heap, Result, Tag, View, signal};

/// An atom, a string, a number, or a list of characters or codes.
pub struct Text(CompactString);

impl Arg for Text {
    fn read(m: &mut Machine, cell: Cell) -> Result<Self> {
        Text::of(&m.heap, cell)
    }
}

impl Text {
    #[inline]
    pub fn of(heap: &Heap, term: Cell) -> Result<Text> {
        let term = heap.deref(term);
        let mut text = CompactString::default();
        if term == Cell::NIL || term.tag() == Tag::List {
            text = list_text(heap, term, TextAs::Chars)?;
        } else {
            push_atomic_text(&mut text, heap, term).ok_or_else(|| Error::expected("atom", term))?;
        }
        Ok(Text(text))
    }
}

/// Appends the text of an atom, a string or a number.
#[inline]
pub fn push_atomic_text(text: &mut CompactString, heap: &Heap, term: Cell) -> Option<()> {
    match heap.view(term) {
        View::Atom(name) => text.push_str(heap.atoms.text(name)),
        View::Str(string) => text.push_str(string),
        View::Int(value) => text.push_str(value.format_into(&mut NumBuffer::new())),
        _ => text.push_str(&heap.as_number(term)?.to_string()),
    }
    Some(())
}

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// An atom of one character.
impl Arg for char {
    fn read(m: &mut Machine, cell: Cell) -> Result<Self> {
        as_char(&m.heap, cell).ok_or_else(|| Error::expected("character", m.heap.deref(cell)))
    }
}

/// The text of an atom, a string or a number.
#[inline]
pub fn as_atomic_text(heap: &Heap, term: Cell) -> Option<Cow<'_, str>> {
    match heap.view(term) {
        View::Atom(name) => Some(heap.atoms.text(name).into()),
        View::Str(text) => Some(text.into()),
        View::Int(value) => Some(value.format_into(&mut NumBuffer::new()).to_owned().into()),
        _ => heap.as_number(term).map(|number| number.to_string().into()),
    }
}

#[inline]
pub fn atomic_text(heap: &Heap, term: Cell) -> Result<Cow<'_, str>> {
    as_atomic_text(heap, term).ok_or_else(|| Error::expected("atom", heap.deref(term)))
}

/// Like [`atomic_text`], but a list stands for its characters.
#[inline]
pub fn any_text(heap: &Heap, term: Cell) -> Result<Cow<'_, str>> {
    let term = heap.deref(term);
    if term == Cell::NIL || term.tag() == Tag::List {
        list_text(heap, term, TextAs::Chars).map(|text| Cow::Owned(text.into()))
    } else {
        atomic_text(heap, term)
    }
}

/// The text of a string, or of a list of characters or codes. `expected` chooses the error for an item
/// that is neither.
pub fn list_text(heap: &Heap, list: Cell, expected: TextAs) -> Result<CompactString> {
    if let View::Str(text) = heap.view(list) {
        return Ok(text.into());
    }
    if let Some(text) = short_ascii_codes(heap, list) {
        return Ok(text);
    }
    let end = heap.list_end(list);
    if end.tail != Cell::NIL {
        return Err(if end.tail.is_var() { Error::instantiation() } else { Error::wrong_type("list", list) });
    }
    let mut text = SmallVec::<u8, 64>::with_capacity(end.length);
    let of_codes = heap.items(list).next().is_some_and(|first| first.as_int().is_some());
    for item in heap.items(list) {
        signal::give_way();
        let c = match () {
            () if !of_codes && let Some(c) = as_char(heap, item) => c,
            () if of_codes || expected == TextAs::Codes => from_code(item)?,
            () => return Err(Error::expected("character", item)),
        };
        if c.is_ascii() { text.push(c as u8) } else { text.extend(c.encode_utf8(&mut [0; 4]).bytes()) }
    }
    Ok(CompactString::from_utf8(text).expect("characters were encoded"))
}

/// The usual list, which needs only one pass.
#[inline]
fn short_ascii_codes(heap: &Heap, mut list: Cell) -> Option<CompactString> {
    let mut bytes = [0; 64];
    for length in 0..bytes.len() {
        let Some((code, rest)) = heap.uncons(list) else {
            let text = CompactString::from_utf8(&bytes[..length]);
            return text.ok().filter(|_| heap.deref(list) == Cell::NIL);
        };
        (bytes[length], list) = (u8::try_from(code.as_int()?).ok().filter(u8::is_ascii)?, rest);
    }
    None
}

#[inline]
pub fn as_char(heap: &Heap, term: Cell) -> Option<char> {
    let mut chars = heap.atoms.text(heap.deref(term).as_atom()?).chars();
    chars.next().filter(|_| chars.as_str().is_empty())
}

/// The character whose code is this dereferenced term.
#[inline]
pub fn from_code(code: Cell) -> Result<char> {
    let code = code.as_int().ok_or_else(|| Error::expected("integer", code))?;
    u32::try_from(code).ok().and_then(char::from_u32).ok_or_else(|| Error::representation("character_code"))
}

/// Builds `text` for an unbound term, and otherwise compares it with the term's own, whatever its kind.
pub fn unify_text(heap: &mut Heap, term: Cell, text: &str, kind: TextAs) -> bool {
    let term = heap.deref(term);
    if !term.is_var()
        && term != Cell::NIL
        && let Some(own) = as_atomic_text(heap, term)
    {
        return own == text;
    }
    let built = kind.build(heap, text);
    heap.unify(term, built)
}

#[inline]
pub fn char_count(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().count() }
}

/// Refuses to build a text of this many bytes if it cannot fit in memory.
pub fn ensure_text_room(heap: &Heap, bytes: usize) -> Result<()> {
    if bytes > heap.limit { Err(Error::resource("stack")) } else { Ok(()) }
}

/// A path, written as a text or as `folder/name`.
pub fn path_text(heap: &Heap, path: Cell) -> Result<String> {
    let (mut rest, mut parts) = (heap.deref(path), Vec::new());
    while let Some([folder, name]) = heap.matches(rest, crate::term::atom!("/")) {
        parts.push(name);
        heap.ensure_room(parts.len())?;
        rest = folder;
    }
    let text = |part: Cell| match any_text(heap, part) {
        Err(_) if !part.is_var() => Err(Error::domain("source_sink", path)),
        text => text,
    };
    Ok(std::iter::once(rest).chain(parts.into_iter().rev()).map(text).collect::<Result<Vec<_>>>()?.join("/"))
}

/// The number that `text` spells, or else the atom.
pub fn number_or_atom(heap: &mut Heap, text: &str) -> Cell {
    match parse_number(text) {
        Some(number) if !text.starts_with(char::is_whitespace) => heap.number(&number),
        _ => heap.atom(text),
    }
}

pub fn boolean(value: bool) -> Cell {
    Cell::atom(if value { crate::term::atom!("true") } else { crate::term::atom!("false") })
}

/// One item of a list of options: `name(Value)` or `name = Value`.
pub struct Setting {
    pub name: String,
    pub value: Cell,
    term: Cell,
    domain: &'static str,
}

impl Setting {
    /// `term` is the culprit, and `domain` its domain, if the value is refused.
    pub fn new(name: &str, value: Cell, term: Cell, domain: &'static str) -> Setting {
        Setting { name: name.to_owned(), value, term, domain }
    }

    /// Reads a list of options. `domain` names them in errors.
    pub fn list(heap: &Heap, list: Cell, domain: &'static str) -> Result<Vec<Setting>> {
        heap.list_items(list)?.into_iter().map(|term| Setting::read(heap, term, domain)).collect()
    }

    pub fn read(heap: &Heap, term: Cell, domain: &'static str) -> Result<Setting> {
        let named =
            |name: Atom, value| Ok(Setting::new(heap.atoms.text(name), heap.deref(value), term, domain));
        match (heap.as_callable(term), heap.matches(term, crate::term::atom!("="))) {
            (Some((functor, &[value])), _) => named(functor.name(), value),
            (_, Some([name, value])) if let Some(name) = name.as_atom() => named(name, value),
            _ if term.is_var() => Err(Error::instantiation()),
            _ => Err(Error::domain(domain, term)),
        }
    }

    pub fn refused(&self) -> Error {
        if self.value.is_var() { Error::instantiation() } else { Error::domain(self.domain, self.term) }
    }

    pub fn word<'a>(&self, heap: &'a Heap) -> Result<&'a str> {
        self.value.as_atom().map(|name| heap.atoms.text(name)).ok_or_else(|| self.refused())
    }

    /// The meaning of the value, which must be one of these words.
    pub fn choice<T: Copy>(&self, heap: &Heap, choices: &[(&str, T)]) -> Result<T> {
        let word = self.word(heap)?;
        choices
            .iter()
            .find(|(name, _)| *name == word)
            .map(|&(_, meaning)| meaning)
            .ok_or_else(|| self.refused())
    }

    pub fn flag(&self, heap: &Heap) -> Result<bool> {
        self.choice(heap, &[("true", true), ("on", true), ("false", false), ("off", false)])
    }

    pub fn count(&self) -> Result<usize> {
        self.value.as_int().and_then(|count| count.try_into().ok()).ok_or_else(|| self.refused())
    }
}
