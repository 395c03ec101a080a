//! The slips behind syntax errors.

use crate::engine::{Diagnostic, Location};
use crate::syntax::{Span, SyntaxErrorKind as Kind, Token};

/// The operators of other languages, each with ours and its meaning.
const FOREIGN: [(&str, &str, &str); 7] = [
    ("<=", "=<", "less than or equal"),
    ("=>", ">=", "greater than or equal"),
    ("!==", "\\==", "not identical"),
    ("!=", "\\=", "does not unify"),
    ("<>", "\\=", "does not unify"),
    ("/=", "=\\=", "has another value"),
    ("&&", ",", "and"),
];

/// The foreign operator that a text starts with, and its cure.
pub fn foreign_operator(text: &str) -> Option<(&'static str, String)> {
    let (foreign, ours, meaning) = FOREIGN.iter().find(|(foreign, ..)| text.starts_with(foreign))?;
    Some((foreign, format!("\"{meaning}\" is written `{ours}`")))
}

pub fn explain(kind: &Kind, at: Location) -> Diagnostic {
    let (source, span) = (at.source(), at.span());
    let line_start = source[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
    let plain = error(kind).at(at.clone());
    match *kind {
        Kind::OperatorExpected { .. } | Kind::PriorityClash | Kind::TermExpected
            if let Some((foreign, cure)) = foreign_operator(&source[span.start..]) =>
        {
            let spot = at.with_span(span.start..span.start + foreign.len());
            error(format!("`{foreign}` cannot be used here")).at(spot).help(cure)
        }
        _ if source[span.start..].starts_with("| ?-") || at.text() == "?-" && at.column() > 1 => {
            error("this is a prompt with its query, not a clause")
                .at(at)
                .help("type the query at the `?-` prompt")
        }
        Kind::OperatorExpected { previous }
            if [".pl)", ".pl]", ".pl,"].iter().any(|end| source[span.start..].starts_with(end)) =>
        {
            plain.help(format!(
                "a file's name needs quotes around a dot: `'{}.pl'`",
                &source[previous.range()]
            ))
        }
        Kind::OperatorExpected { .. } if at.text() == "." => {
            plain.help("put a space or a new line after a full stop")
        }
        Kind::OperatorExpected { previous } if previous.end <= line_start => unfinished_line(&at, previous),
        Kind::OperatorExpected { previous } => {
            let before = at.with_span(previous.range());
            let cure = borrowed_syntax(&before, &at);
            cure.into_iter().fold(plain.also(before, "after this"), Diagnostic::help)
        }
        Kind::PriorityClash if at.text() == ":-" => second_neck(&at, line_start).unwrap_or(plain),
        Kind::SpaceBeforeArguments { name } => error(kind)
            .at(at.with_span(name.end..span.start))
            .help(format!("write `{}(`", &source[name.range()])),
        Kind::VariableWithArguments => capitalised(at),
        Kind::UnclosedBracket { bracket, opened } => {
            let closer = ")]}".chars().nth("([{".find(bracket).unwrap_or(0)).unwrap_or(')');
            error(kind)
                .at(at.with_span(opened.range()))
                .label("opened here")
                .also(at, format!("expected `{closer}` before this"))
        }
        Kind::UnclosedQuote => {
            plain.label("opened here").help("close it; a quote inside quotes is typed twice")
        }
        Kind::UnclosedComment => plain.label("opened here").help("close it with `*/`"),
        Kind::TypographicQuote(_) => {
            plain.help("slides and word processors curl quotes: type each one again")
        }
        Kind::MissingFullStop => plain.help("end the clause with `.`"),
        Kind::UnknownEscape(_) => plain.help("a backslash inside quotes is written `\\\\`"),
        Kind::TermExpected if source[..span.start].trim_end().ends_with(',') => {
            plain.help("remove the comma before it, or add what is missing")
        }
        _ => plain,
    }
}

/// The cure for two tokens that follow each other in prose or in another language.
fn borrowed_syntax(first: &Location, second: &Location) -> Option<&'static str> {
    let touch = first.span().end == second.span().start;
    Some(match (first.text(), second.text()) {
        ("//" | "#", _) => "a comment starts with `%`",
        ("if", _) | (_, "then" | "else") => "a conditional is written `( Condition -> Then ; Else )`",
        (".", digits) if touch && digits.starts_with(|c: char| c.is_ascii_digit()) => {
            "a number needs a digit before its point, as in `0.5`"
        }
        (quoted, _) if touch && quoted.ends_with('\'') => {
            "an apostrophe inside quotes is typed twice: `'it''s'`"
        }
        _ => return None,
    })
}

fn error(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("syntax error: {cause}"))
}

pub fn capitalised(name: Location) -> Diagnostic {
    let mut letters = name.text().trim_start_matches('_').chars();
    let lowered: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
    error(format!("`{}` is a variable, so it cannot name a predicate", name.text()))
        .at(name)
        .help(format!("start the name with a small letter: `{lowered}`"))
}

/// A line starts with a term where the one before has not ended. Its indentation tells what was meant.
fn unfinished_line(next: &Location, previous: Span) -> Diagnostic {
    let end = next.with_span(previous.end..previous.end);
    if next.column() == 1 {
        error("a full stop is missing")
            .at(end)
            .label("add `.` here")
            .also(next.clone(), "the next clause starts here")
    } else {
        error("a comma or a full stop is missing").at(end).label("add `,` here, or `.` if the clause ends")
    }
}

/// A rule inside a rule: the line before ends with a comma.
fn second_neck(neck: &Location, line_start: usize) -> Option<Diagnostic> {
    let before = neck.source()[..line_start].trim_end();
    let last_line = neck.with_span(before.rfind('\n').unwrap_or(0)..before.len());
    let (_, comma) = last_line.tokens().last().filter(|(token, _)| matches!(token, Token::Comma))?;
    let missing = error("a full stop is missing").at(neck.with_span(comma.range()));
    Some(missing.label("this should be `.`").also(neck.clone(), "a new clause starts on this line"))
}
