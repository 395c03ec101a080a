//! Writing terms, to streams and to text.

use super::io::{Io, TextOut};
use super::terms::singletons;
use super::text::{Setting, ensure_text_room, unify_text};
use crate::machine::{Arg, Goal, Machine, builtins};
use crate::streams::{Channel, Output, Stream};
use crate::syntax::{Labels, MAX_PRIORITY, TextAs, WriteOptions, variable_name, write_term};
use crate::term::{Cell, Error, Functor, Heap, Result, atom};

builtins! {
    /// write(@Term) is det.
    /// Writes Term with operators and without quotes.
    impure long "write"(m, term: Cell) { write(TextOut::current(m)?, m, term, &WriteOptions::write(), "") }

    /// write(+Stream, @Term) is det.
    /// Like write/1, to Stream.
    impure long "write"(m, stream: TextOut, term: Cell) { write(stream, m, term, &WriteOptions::write(), "") }

    /// writeln(@Term) is det.
    /// Like write/1, then ends the line.
    impure long "writeln"(m, term: Cell) { write(TextOut::current(m)?, m, term, &WriteOptions::write(), "\n") }

    /// writeln(+Stream, @Term) is det.
    /// Like writeln/1, to Stream.
    impure long "writeln"(m, stream: TextOut, term: Cell) { write(stream, m, term, &WriteOptions::write(), "\n") }

    /// writeq(@Term) is det.
    /// Writes Term with the quotes that read/1 needs.
    impure long "writeq"(m, term: Cell) { write(TextOut::current(m)?, m, term, &WriteOptions::writeq(), "") }

    /// writeq(+Stream, @Term) is det.
    /// Like writeq/1, to Stream.
    impure long "writeq"(m, stream: TextOut, term: Cell) { write(stream, m, term, &WriteOptions::writeq(), "") }

    /// print(@Term) is det.
    /// Like writeq/1, unless the program's `portray/1` succeeds on Term.
    impure callback "print"(m, term: Cell) { print(TextOut::current(m)?, m, term) }

    /// print(+Stream, @Term) is det.
    /// Like print/1, to Stream.
    impure callback "print"(m, stream: TextOut, term: Cell) { print(stream, m, term) }

    /// write_canonical(@Term) is det.
    /// Writes Term with quotes and without operators.
    impure long "write_canonical"(m, term: Cell) { write(TextOut::current(m)?, m, term, &canonical(&m.heap, term), "") }

    /// write_canonical(+Stream, @Term) is det.
    /// Like write_canonical/1, to Stream.
    impure long "write_canonical"(m, stream: TextOut, term: Cell) { write(stream, m, term, &canonical(&m.heap, term), "") }

    /// write_term(@Term, +Options) is det.
    /// Writes Term under `quoted/1`, `ignore_ops/1`, `numbervars/1`, `max_depth/1`, `spacing/1`,
    /// `priority/1`, `variable_names/1`, `fullstop/1` and `nl/1`.
    impure long "write_term"(m, term: Cell, options: Cell) {
        let text = text_with_options(m, term, options)?;
        TextOut::current(m)?.put(m, &text)
    }

    /// write_term(+Stream, @Term, +Options) is det.
    /// Like write_term/2, to Stream.
    impure long "write_term"(m, stream: TextOut, term: Cell, options: Cell) {
        let text = text_with_options(m, term, options)?;
        stream.put(m, &text)
    }

    /// with_output_to(+Output, :Goal) is semidet.
    /// Runs Goal once, and gives what it writes as `atom(A)`, `string(S)`, `codes(Cs)` or `chars(Cs)`.
    impure callback "with_output_to"(m, output: Cell, goal: Goal) {
        text_sink(&m.heap, output).ok_or_else(|| {
            if output.is_var() { Error::instantiation() } else { Error::domain("output_sink", output) }
        })?;
        let output = m.root(output);
        capture(m, goal)?.map_or(Ok(false), |text| deliver(m, m.rooted(output), &text))
    }
}

#[inline]
fn write(stream: TextOut, m: &mut Machine, term: Cell, options: &WriteOptions, ending: &str) -> Result<bool> {
    let io = m.state.get::<Io>();
    let mut text = std::mem::take(&mut io.scratch);
    write_term(&mut text, &m.heap, &io.syntax.ops, options, term);
    text.push_str(ending);
    let outcome = stream.put(m, &text);
    text.clear();
    text.shrink_to(1 << 12);
    m.state.get::<Io>().scratch = text;
    outcome
}

pub fn term_text(m: &mut Machine, term: Cell, options: &WriteOptions) -> String {
    let mut text = String::new();
    write_term(&mut text, &m.heap, &m.state.get::<Io>().syntax.ops, options, term);
    text
}

fn print(stream: TextOut, m: &mut Machine, term: Cell) -> Result<bool> {
    m.stoppably(|m| printed(m, term).and_then(|text| stream.put(m, &text)))
}

/// What `print/1` writes. This may run Prolog.
pub fn printed(m: &mut Machine, term: Cell) -> Result<String> {
    let plain = term_text(m, term, &WriteOptions::writeq());
    if term.is_var() || m.db.resolve(atom!("user"), Functor::new(atom!("portray"), 1)).is_none() {
        return Ok(plain);
    }
    let term = m.heap.compound(atom!("portray"), &[term]);
    Ok(capture(m, Goal { module: atom!("user"), term })?.unwrap_or(plain))
}

/// What a goal writes up to its first answer, if it has one.
pub fn capture(m: &mut Machine, goal: Goal) -> Result<Option<String>> {
    let streams = m.streams();
    let memory = streams.add(Output::to_memory().into());
    let outer = std::mem::replace(&mut streams.current_output, memory);
    let outcome = m.solve_once(goal.module, goal.term);
    let streams = m.streams();
    let text = match streams.remove(memory) {
        Some(Stream { channel: Channel::Out(mut output), .. }) => output.take_text(),
        _ => String::new(),
    };
    if streams.get(outer).is_some() {
        streams.current_output = outer;
    }
    Ok(outcome?.then_some(text))
}

/// For `atom(A)` and its kin: the kind of text, the term to unify with it, and the tail of a list.
pub fn text_sink(heap: &Heap, output: Cell) -> Option<(TextAs, Cell, Cell)> {
    let (functor, args) = heap.as_callable(output)?;
    let &(_, kind) = super::read::QUOTES.iter().find(|(name, _)| *name == heap.atoms.text(functor.name()))?;
    match (args, kind) {
        (&[whole], _) => Some((kind, whole, Cell::NIL)),
        (&[list, tail], TextAs::Codes | TextAs::Chars) => Some((kind, list, tail)),
        _ => None,
    }
}

/// Sends text to a stream, or unifies it with the argument of `atom(A)` and its kin.
pub fn deliver(m: &mut Machine, output: Cell, text: &str) -> Result<bool> {
    ensure_text_room(&m.heap, text.len())?;
    match text_sink(&m.heap, output) {
        Some((kind @ (TextAs::Atom | TextAs::String), whole, _)) => {
            Ok(unify_text(&mut m.heap, whole, text, kind))
        }
        Some((kind, list, tail)) => {
            m.heap.ensure_room(2 * text.len())?;
            let built = kind.build_with_tail(&mut m.heap, text, tail);
            Ok(m.heap.unify(list, built))
        }
        None => TextOut::read(m, output)?.put(m, text),
    }
}

/// Names the variables of a term `A`, `B` and so on, and `_` those that occur once.
pub fn letter_labels(heap: &Heap, term: Cell) -> Labels {
    let mut labels: Labels = singletons(heap, term).into_iter().map(|var| (var, "_".to_owned())).collect();
    let repeated: Vec<Cell> =
        heap.variables(term).into_iter().filter(|var| !labels.contains_key(var)).collect();
    labels.extend(repeated.into_iter().zip((0..).map(variable_name)));
    labels
}

pub fn canonical(heap: &Heap, term: Cell) -> WriteOptions {
    let labels = letter_labels(heap, term);
    WriteOptions { quoted: true, ignore_ops: true, labels, ..WriteOptions::bare() }
}

/// What `write_term/2` writes.
pub fn text_with_options(m: &mut Machine, term: Cell, list: Cell) -> Result<String> {
    let (heap, mut options) = (&m.heap, WriteOptions::bare());
    let (mut full_stop, mut new_line) = (false, false);
    for option in Setting::list(heap, list, "write_option")? {
        match option.name.as_str() {
            "quoted" => options.quoted = option.flag(heap)?,
            "ignore_ops" => options.ignore_ops = option.flag(heap)?,
            "numbervars" => options.number_vars = option.flag(heap)?,
            "portray" => options.number_vars |= option.flag(heap)?,
            "brace_terms" => options.brace_terms = option.flag(heap)?,
            "dotlists" => options.dot_lists = option.flag(heap)?,
            "spacing" => {
                options.spaced = option.choice(heap, &[("standard", false), ("next_argument", true)])?
            }
            "max_depth" => options.max_depth = option.count()?,
            "priority" => options.priority = option.count()?.min(MAX_PRIORITY.into()) as u16,
            "variable_names" => options.labels = named_variables(heap, &option)?,
            "fullstop" => full_stop = option.flag(heap)?,
            "nl" => new_line = option.flag(heap)?,
            "attributes"
            | "back_quotes"
            | "blobs"
            | "character_escapes"
            | "character_escapes_unicode"
            | "cycles"
            | "module"
            | "no_lists"
            | "partial"
            | "portray_goal"
            | "quote_non_ascii" => {}
            _ => return Err(option.refused()),
        }
    }
    let mut text = term_text(m, term, &options);
    if full_stop {
        text.push_str(if text.ends_with(crate::syntax::chars::is_symbol) { " ." } else { "." });
    }
    text.extend(new_line.then_some('\n').or(full_stop.then_some(' ')));
    Ok(text)
}

pub fn named_variables(heap: &Heap, option: &Setting) -> Result<Labels> {
    let mut labels = Labels::new();
    if heap.ensure_partial_list(option.value).is_err() {
        return Err(option.refused());
    }
    for binding in heap.list_items(option.value)? {
        let [name, value] = heap.matches(binding, atom!("=")).unwrap_or([binding; 2]);
        match name.as_atom().filter(|_| name != binding) {
            Some(name) if value.is_var() => {
                _ = labels.entry(value).or_insert_with(|| heap.atoms.text(name).into())
            }
            Some(_) => {}
            None => return Err(if name.is_var() { Error::instantiation() } else { option.refused() }),
        }
    }
    Ok(labels)
}
