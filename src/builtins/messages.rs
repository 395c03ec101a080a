//! Error terms in words, and the predicates that print messages.

use super::format::formatted;
use super::text::{Text, as_atomic_text, unify_text};
use super::write::term_text;
use crate::machine::{Arg, Machine, builtins};
use crate::streams::StreamId;
use crate::syntax::{TextAs, WriteOptions};
use crate::term::{Atom, Cell, Result, atom};

builtins! {
    /// print_message(+Kind, +Message) is det.
    /// Words an error term or `format(Format, Arguments)` on the standard error, unless Kind is `silent`.
    impure callback "print_message"(m, kind: Cell, message: Cell) {
        let prefix = match kind.as_atom().map(|kind: Atom| m.heap.atoms.text(kind)) {
            Some("silent") | None => return Ok(true),
            Some("error") => "ERROR: ",
            Some("warning") => "Warning: ",
            Some("informational") => "% ",
            Some(_) => "",
        };
        let text = message_text(m, message)?;
        m.streams().write(StreamId::USER_ERROR, &format!("{prefix}{text}\n"))?;
        Ok(true)
    }

    /// message_to_codes(+Message, -Codes) is det.
    /// Codes are the words of print_message/2 for Message.
    impure callback "message_to_codes"(m, message: Cell, codes: Cell) { give_text(m, message, codes, TextAs::Codes) }

    /// message_to_string(+Message, -String) is det.
    /// String is the words of print_message/2 for Message.
    impure callback "message_to_string"(m, message: Cell, string: Cell) { give_text(m, message, string, TextAs::String) }
}

fn give_text(m: &mut Machine, message: Cell, wanted: Cell, kind: TextAs) -> Result<bool> {
    let wanted = m.root(wanted);
    let text = message_text(m, message)?;
    let wanted = m.rooted(wanted);
    Ok(unify_text(&mut m.heap, wanted, &text, kind))
}

fn message_text(m: &mut Machine, message: Cell) -> Result<String> {
    let name = m.heap.atoms.intern("format");
    let Some([format, arguments]) = m.heap.matches(message, name) else { return Ok(describe(m, message)) };
    let format = Text::read(m, format)?;
    formatted(m, &format, arguments)
}

fn shown(m: &mut Machine, term: Cell) -> String {
    term_text(m, term, &WriteOptions { max_depth: 12, spaced: true, ..WriteOptions::writeq() })
}

/// A thrown term as a sentence.
pub fn describe(m: &mut Machine, ball: Cell) -> String {
    let Some([formal, context]) = m.heap.matches(ball, atom!("error")) else { return shown(m, ball) };
    let mut text = describe_formal(m, formal);
    if let Some([culprit, detail]) = m.heap.matches(context, atom!("context")) {
        if let Some(detail) = as_atomic_text(&m.heap, detail) {
            text = format!("{text} ({detail})");
        }
        let (_, culprit) = m.heap.strip_module(atom!("user"), culprit);
        // The user never typed these names.
        let name = m.heap.matches(culprit, atom!("/")).and_then(|[name, _]| name.as_atom());
        let is_internal = name.is_some_and(|name| m.heap.atoms.text(name).starts_with(['$', '[']));
        if !culprit.is_var() && !is_internal {
            text = format!("{}: {text}", shown(m, culprit));
        }
    }
    text
}

fn describe_formal(m: &mut Machine, formal: Cell) -> String {
    let Some((functor, args)) = m.heap.as_callable(formal) else { return shown(m, formal) };
    let (name, args) = (m.heap.atoms.text(functor.name()).to_owned(), args.to_vec());
    let culprit = args.last().map_or_default(|&last| shown(m, last));
    let words: Vec<String> =
        args.iter().map(|&arg| as_atomic_text(&m.heap, arg).unwrap_or_default().replace('_', " ")).collect();
    match (name.as_str(), &words.iter().map(String::as_str).collect::<Vec<_>>()[..]) {
        ("instantiation_error", []) => "an argument is unbound where a value is needed".to_owned(),
        ("uninstantiation_error", [_]) => format!("expected an unbound variable, found {culprit}"),
        ("type_error", ["evaluable", _]) if culprit == "'[|]'/2" => "a list is not a number".to_owned(),
        ("type_error", ["evaluable", _]) if culprit.starts_with('"') => format!("{culprit} is not a number"),
        ("type_error", ["evaluable", _]) => format!("{culprit} is not an arithmetic function"),
        ("type_error" | "domain_error", [expected, _]) => format!("expected {expected}, found {culprit}"),
        ("existence_error", ["procedure", _]) => format!("unknown procedure {culprit}"),
        ("existence_error", ["source sink", _]) => format!("the file {culprit} does not exist"),
        ("existence_error", ["value", _]) => format!("there is no value for {culprit}"),
        ("existence_error", [kind, _]) => format!("{kind} {culprit} does not exist"),
        ("permission_error", [action, kind, _]) => format!("no permission to {action} {kind} {culprit}"),
        ("representation_error", [limit]) => format!("cannot represent this: {limit}"),
        ("evaluation_error", ["zero divisor"]) => "division by zero".to_owned(),
        ("evaluation_error", [cause]) => format!("arithmetic error: {cause}"),
        ("resource_error", ["stack"]) => "the stack limit is reached".to_owned(),
        ("resource_error", [resource]) => format!("not enough resources: {resource}"),
        ("io_error", _) => "input or output failed".to_owned(),
        ("native_error", [_]) => culprit,
        ("native_panic", [_]) => format!("the Rust code panicked: {culprit}"),
        ("assertion_error", [_, _]) => format!("the assertion {culprit} does not hold"),
        ("syntax_error", [cause]) => format!("syntax error: {cause}"),
        ("format", [cause]) => (*cause).to_owned(),
        _ => shown(m, formal),
    }
}
