//! Reading terms, from streams and from text.

use super::char_conversion::converted_clause;
use super::io::{Io, TextIn};
use super::text::{Setting, Text, any_text, ensure_text_room, unify_text};
use super::write::term_text;
use crate::machine::{Arg, Machine, builtins};
use crate::streams::{StreamId, Streams};
use crate::syntax::{
    Ending, Lexer, Parsed, Syntax, SyntaxError, SyntaxErrorKind, TextAs, Token, Variable, WriteOptions,
};
use crate::term::{Cell, Error, Heap, Result, atom, signal};

builtins! {
    /// read(-Term) is det.
    /// Reads a term that ends with a full stop, or gives `end_of_file`.
    impure long "read"(m, term: Cell) { read(TextIn::current(m)?, m, term, &[]) }

    /// read(+Stream, -Term) is det.
    /// Reads a term from Stream.
    impure long "read"(m, stream: TextIn, term: Cell) { read(stream, m, term, &[]) }

    /// read_term(-Term, +Options) is det.
    /// Like read/1, with the options `variable_names/1`, `variables/1` and `singletons/1`.
    impure long "read_term"(m, term: Cell, options: Cell) {
        let options = read_options(&m.heap, options)?;
        read(TextIn::current(m)?, m, term, &options)
    }

    /// read_term(+Stream, -Term, +Options) is det.
    /// Like read_term/2, from Stream.
    impure long "read_term"(m, stream: Cell, term: Cell, options: Cell) {
        let options = read_options(&m.heap, options)?;
        read(TextIn::read(m, stream)?, m, term, &options)
    }

    /// read_term_from_atom(+Text, -Term, +Options) is det.
    /// Like read_term/2, from a text that need not end with a full stop.
    impure long "read_term_from_atom"(m, text: Text, term: Cell, options: Cell) {
        let options = read_options(&m.heap, options)?;
        read_text(m, &text, term, &options)
    }

    /// atom_to_term(+Text, -Term, -Bindings) is det.
    /// Text spells Term, whose variables are named by the `Name = Variable` pairs of Bindings.
    impure long "atom_to_term"(m, text: Text, term: Cell, bindings: Cell) {
        let option = m.heap.term("variable_names", &[bindings]);
        let option = Setting::read(&m.heap, option, "read_option")?;
        read_text(m, &text, term, &[option])
    }

    /// term_to_atom(?Term, ?Atom) is det.
    /// Atom spells Term: it is read if given, and written otherwise.
    impure long "term_to_atom"(m, term: Cell, atom: Cell) { spell(m, term, atom, TextAs::Atom) }

    /// term_string(?Term, ?String) is det.
    /// String spells Term: it is read if given, and written otherwise.
    impure long "term_string"(m, term: Cell, string: Cell) { spell(m, term, string, TextAs::String) }
}

impl From<SyntaxError> for Error {
    fn from(error: SyntaxError) -> Error {
        Error::syntax(error.kind.name()).with_message(error.to_string())
    }
}

fn read_options(heap: &Heap, options: Cell) -> Result<Vec<Setting>> {
    Setting::list(heap, options, "read_option")
}

/// Waits until the stream holds a whole term, or ends.
fn await_term(streams: &mut Streams, stream: StreamId) -> Result<()> {
    // Text that is cut into tokens already is not looked at again.
    let mut settled = 0;
    loop {
        let input = streams.input(stream)?;
        if !input.may_grow() {
            return Ok(());
        }
        let text = input.available();
        let mut lexer = Lexer::new(text, settled);
        loop {
            match lexer.token() {
                _ if lexer.rest().is_empty() => break,
                Ok((Token::FullStop, _)) => return Ok(()),
                Err(SyntaxError { kind: SyntaxErrorKind::UnclosedQuote, .. }) => break,
                _ if lexer.rest().starts_with([',', '\n']) => settled = lexer.offset(),
                _ => {}
            }
        }
        streams.fill(stream)?;
    }
}

/// The text up to the next full stop, and whether there was one.
pub fn take_clause(streams: &mut Streams, stream: StreamId) -> Result<(String, bool)> {
    await_term(streams, stream)?;
    let input = streams.input(stream)?;
    let mut lexer = Lexer::new(input.available(), 0);
    let is_clause = lexer.skip_clause();
    let text = input.available()[..lexer.offset()].to_owned();
    input.consume(text.len());
    if !is_clause {
        input.pass_end();
    }
    Ok((text, is_clause))
}

fn read(stream: TextIn, m: &mut Machine, term: Cell, options: &[Setting]) -> Result<bool> {
    // The whole term is usually there already, and looking for its end first would read it twice.
    let mut has_waited = false;
    loop {
        match read_available(stream.0, m, term, options, has_waited) {
            Some(unified) => return unified,
            None if has_waited => drop(m.streams().fill(stream.0)?),
            None => await_term(m.streams(), stream.0)?,
        }
        has_waited = true;
    }
}

/// Reads a term from the text that has arrived, unless more text could make a difference.
fn read_available(
    stream: StreamId,
    m: &mut Machine,
    term: Cell,
    options: &[Setting],
    has_waited: bool,
) -> Option<Result<bool>> {
    let converted = converted_clause(m, stream);
    let (heap, Io { streams, syntax, .. }) = (&mut m.heap, m.state.get());
    let typed = streams.get(stream).is_some_and(|stream| stream.terminal);
    let input = streams.input(stream).ok()?;
    let mut lexer = Lexer::new(converted.as_deref().unwrap_or(input.available()), 0);
    let parsed = parse(heap, syntax, &mut lexer, Ending::FullStop, options);
    if input.may_grow() && (lexer.rest().is_empty() || parsed.is_err() && !has_waited) {
        return None;
    }
    let at_end = matches!(parsed, Ok(None));
    let unified = parsed.and_then(|parsed| unify_parsed(heap, parsed, term, options));
    // What is left of a typed line would otherwise stand for the next answer.
    let blank = if typed && lexer.rest().trim().is_empty() { lexer.rest().len() } else { 0 };
    let length = lexer.offset() + blank;
    input.consume(converted.map_or(length, |converted| {
        input
            .available()
            .chars()
            .zip(converted[..length].chars())
            .map(|(original, _)| original.len_utf8())
            .sum()
    }));
    if at_end {
        input.pass_end();
    }
    Some(unified)
}

fn read_text(m: &mut Machine, text: &str, term: Cell, options: &[Setting]) -> Result<bool> {
    let (heap, syntax) = (&mut m.heap, &m.state.get::<Io>().syntax);
    let parsed = parse(heap, syntax, &mut Lexer::new(text, 0), Ending::FullStopOrEndOfText, options)?;
    unify_parsed(heap, parsed, term, options)
}

pub const QUOTES: [(&str, TextAs); 4] =
    [("codes", TextAs::Codes), ("chars", TextAs::Chars), ("atom", TextAs::Atom), ("string", TextAs::String)];

fn parse<'a>(
    heap: &mut Heap,
    syntax: &Syntax,
    lexer: &mut Lexer<'a>,
    ending: Ending,
    options: &[Setting],
) -> Result<Option<Parsed<'a>>> {
    let Some(option) = options.iter().find(|option| option.name == "double_quotes") else {
        return Ok(syntax.parse(heap, lexer, ending)?);
    };
    let syntax = Syntax { double_quotes: option.choice(heap, &QUOTES)?, ..syntax.clone() };
    Ok(syntax.parse(heap, lexer, ending)?)
}

fn unify_parsed(heap: &mut Heap, parsed: Option<Parsed>, wanted: Cell, options: &[Setting]) -> Result<bool> {
    let (term, variables) = match parsed {
        Some(parsed) => (parsed.term, parsed.variables),
        None => (atom!("end_of_file").into(), Default::default()),
    };
    signal::ignore();
    for option in options {
        let items = match option.name.as_str() {
            "variables" => heap.variables(term),
            name @ ("variable_names" | "singletons") => {
                let chosen = variables
                    .iter()
                    .filter(|(_, variable)| name != "singletons" || variable.occurrences == 1);
                let binding = |(name, variable): (&&str, &Variable)| {
                    let name = heap.atom(name);
                    heap.compound(atom!("="), &[name, variable.cell])
                };
                chosen.map(binding).collect()
            }
            _ => continue,
        };
        let list = heap.list(&items);
        if !heap.unify(option.value, list) {
            return Ok(false);
        }
    }
    Ok(heap.unify(wanted, term))
}

fn spell(m: &mut Machine, term: Cell, text: Cell, kind: TextAs) -> Result<bool> {
    if text.is_var() {
        let written = term_text(m, term, &WriteOptions::writeq());
        ensure_text_room(&m.heap, written.len())?;
        return Ok(unify_text(&mut m.heap, text, &written, kind));
    }
    let text = any_text(&m.heap, text)?.into_owned();
    read_text(m, &text, term, &[])
}
