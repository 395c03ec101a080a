//! Classes of characters.

use super::conversions::{to_lower, to_upper};
use super::solutions::each_item;
use super::text::{as_char, from_code};
use crate::machine::{Machine, Solutions, builtins};
use crate::syntax::chars::{is_symbol, is_word, starts_name, starts_variable};
use crate::syntax::{atom_of, code_of};
use crate::term::{Cell, Error, Heap, Result, View};

builtins! {
    /// char_type(?Char, +Type) is nondet.
    /// Char is of Type, such as `alpha`, `digit(Weight)`, `space`, `punct` or `upper(Lower)`.
    pure nondet "char_type"(m, char: Cell, class: Cell) {
        classify(m, char, class, atom_of)
    }

    /// code_type(?Code, +Type) is nondet.
    /// Like char_type/2, with codes for characters.
    pure nondet "code_type"(m, code: Cell, class: Cell) {
        classify(m, code, class, |_, c| code_of(c))
    }
}

/// How a character is given back: as an atom or as a code.
type Form = fn(&mut Heap, char) -> Cell;

#[derive(Clone, Copy)]
enum Class {
    Plain(fn(char) -> bool),
    /// Its argument is the value of a digit in this radix.
    Weight(u32),
    /// Its argument is another character.
    Partner(fn(char) -> Option<char>),
}

fn class(name: &str, arity: usize) -> Option<Class> {
    Some(match (name, arity) {
        ("alnum", 0) => Class::Plain(char::is_alphanumeric),
        ("alpha", 0) => Class::Plain(char::is_alphabetic),
        ("csym" | "prolog_identifier_continue", 0) => Class::Plain(is_word),
        ("csymf", 0) => Class::Plain(|c| c.is_alphabetic() || c == '_'),
        ("prolog_var_start", 0) => Class::Plain(starts_variable),
        ("prolog_atom_start", 0) => Class::Plain(starts_name),
        ("prolog_symbol", 0) => Class::Plain(is_symbol),
        ("ascii", 0) => Class::Plain(|c| c.is_ascii()),
        ("white", 0) => Class::Plain(|c| c == ' ' || c == '\t'),
        ("space", 0) => Class::Plain(char::is_whitespace),
        ("cntrl", 0) => Class::Plain(char::is_control),
        ("digit", 0) => Class::Plain(|c| c.is_ascii_digit()),
        ("graph", 0) => Class::Plain(|c| !c.is_whitespace() && !c.is_control()),
        ("print", 0) => Class::Plain(|c| !c.is_control()),
        ("punct", 0) => Class::Plain(|c| !c.is_whitespace() && !c.is_control() && !c.is_alphanumeric()),
        ("upper", 0) => Class::Plain(char::is_uppercase),
        ("lower", 0) => Class::Plain(char::is_lowercase),
        ("end_of_file", 0) => Class::Plain(|_| false),
        ("end_of_line", 0) => Class::Plain(|c| c == '\n' || c == '\r'),
        ("newline", 0) => Class::Plain(|c| c == '\n'),
        ("period", 0) => Class::Plain(|c| ".!?".contains(c)),
        ("quote", 0) => Class::Plain(|c| "'\"`".contains(c)),
        ("paren", 0) => Class::Plain(|c| "()[]{}".contains(c)),
        ("digit", 1) => Class::Weight(10),
        ("xdigit", 1) => Class::Weight(16),
        ("upper", 1) => Class::Partner(|c| c.is_uppercase().then(|| to_lower(c))),
        ("lower", 1) => Class::Partner(|c| c.is_lowercase().then(|| to_upper(c))),
        ("to_lower", 1) => Class::Partner(|c| Some(to_upper(c))),
        ("to_upper", 1) => Class::Partner(|c| Some(to_lower(c))),
        _ => return None,
    })
}

impl Class {
    fn has(self, c: char) -> bool {
        match self {
            Class::Plain(test) => test(c),
            Class::Weight(radix) => c.is_digit(radix),
            Class::Partner(partner) => partner(c).is_some(),
        }
    }

    /// Unifies the argument of `term`, which names this class, with its value for a member.
    fn describe(self, heap: &mut Heap, c: char, term: Cell, form: Form) -> bool {
        let Some(argument) = heap.as_compound(term).map(|term| heap.arg(term, 0)) else { return true };
        let value = match self {
            Class::Weight(radix) => c.to_digit(radix).map(|weight| Cell::int(weight.into())),
            Class::Partner(partner) if argument.is_var() => partner(c).map(|partner| form(heap, partner)),
            Class::Partner(partner) => return partner(c) == given_char(heap, argument).ok(),
            Class::Plain(_) => None,
        };
        value.is_some_and(|value| heap.unify(argument, value))
    }
}

fn given_char(heap: &Heap, term: Cell) -> Result<char> {
    match heap.view(term) {
        View::Int(_) => from_code(term),
        View::Str(text) if let Ok(c) = text.parse() => Ok(c),
        _ => as_char(heap, term).ok_or_else(|| Error::expected("character", term)),
    }
}

fn classify(m: &mut Machine, subject: Cell, term: Cell, form: Form) -> Result<Solutions> {
    let heap = &mut m.heap;
    let (functor, arguments) = heap.as_callable(term).ok_or_else(|| Error::expected("char_type", term))?;
    let name = heap.atoms.text(functor.name());
    let class = class(name, functor.arity()).ok_or_else(|| Error::wrong_type("char_type", term))?;
    if subject == Cell::int(-1) || subject == crate::term::atom!("end_of_file").into() {
        return Ok(Solutions::Done(name == "end_of_file"));
    }
    let argument =
        arguments.first().map(|&argument| heap.deref(argument)).filter(|argument| !argument.is_var());
    let determined = match (name, argument) {
        ("to_lower", Some(other)) => Some(to_lower(given_char(heap, other)?)),
        ("to_upper", Some(other)) => Some(to_upper(given_char(heap, other)?)),
        ("upper", Some(other)) if subject.is_var() => Some(to_upper(given_char(heap, other)?)),
        ("lower", Some(other)) if subject.is_var() => Some(to_lower(given_char(heap, other)?)),
        ("digit" | "xdigit", Some(weight)) if subject.is_var() => {
            let digit = weight.as_int().and_then(|weight| char::from_digit(weight.try_into().ok()?, 16));
            Some(digit.unwrap_or(' '))
        }
        _ => None,
    };
    let holds = match determined {
        Some(c) if subject.is_var() => {
            let built = form(heap, c);
            class.has(c) && heap.unify(subject, built)
        }
        Some(c) => given_char(heap, subject)? == c,
        None if subject.is_var() => {
            let members = ('\0'..=char::MAX).filter(move |&c| class.has(c));
            return Ok(each_item(members, move |heap, args: [Cell; 2], c| {
                let built = form(heap, c);
                heap.unify(args[0], built) && class.describe(heap, c, args[1], form)
            }));
        }
        None => {
            let c = given_char(heap, subject)?;
            class.has(c) && class.describe(heap, c, term, form)
        }
    };
    Ok(Solutions::Done(holds))
}
