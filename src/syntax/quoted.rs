//! Quoted text and its escape sequences, in both directions.

use std::borrow::Cow;
use std::fmt::Write;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while_m_n;
use nom::character::complete::{char, hex_digit1, oct_digit1};
use nom::combinator::opt;
use nom::sequence::{delimited, preceded, terminated};

use super::SyntaxErrorKind as Kind;
use super::chars::is_layout;

const NAMED_ESCAPES: [(char, char); 7] =
    [('a', '\x07'), ('b', '\x08'), ('t', '\t'), ('n', '\n'), ('v', '\x0b'), ('f', '\x0c'), ('r', '\r')];

/// Reads what follows a backslash. The character is `None` where the sequence only skips layout.
pub(super) fn escape(input: &str) -> Result<(&str, Option<char>), Kind> {
    let mut chars = input.chars();
    let first = chars.next().ok_or(Kind::UnclosedQuote)?;
    let rest = chars.as_str();
    let meant = match first {
        '\\' | '\'' | '"' | '`' => first,
        'e' => '\x1b',
        's' => ' ',
        'c' => return Ok((rest.trim_start_matches(is_layout), None)),
        '\n' => return Ok((rest.trim_start_matches([' ', '\t']), None)),
        '0'..='7' | 'x' | 'u' | 'U' => return character_code(input),
        _ => NAMED_ESCAPES.iter().find(|(name, _)| *name == first).ok_or(Kind::UnknownEscape(first))?.1,
    };
    Ok((rest, Some(meant)))
}

fn character_code(input: &str) -> Result<(&str, Option<char>), Kind> {
    let hex = |count| take_while_m_n(count, count, |c: char| c.is_ascii_hexdigit());
    let mut code = alt((
        terminated(oct_digit1::<_, ()>, opt(char('\\'))).map(|digits| (digits, 8)),
        delimited(char('x'), hex_digit1, opt(char('\\'))).map(|digits| (digits, 16)),
        preceded(char('u'), hex(4)).map(|digits| (digits, 16)),
        preceded(char('U'), hex(8)).map(|digits| (digits, 16)),
    ))
    .map_opt(|(digits, radix)| char::from_u32(u32::from_str_radix(digits, radix).ok()?));
    code.parse(input).map(|(rest, c)| (rest, Some(c))).map_err(|_| Kind::BadCharacterCode)
}

/// Reads from after an opening `quote` to after the closing one, even past a bad escape sequence, so
/// that reading can go on from there. An unclosed quote consumes nothing.
pub(super) fn unquote(input: &str, quote: char) -> (&str, Result<Cow<'_, str>, Kind>) {
    let (mut rest, mut text, mut fault) = (input, String::new(), None);
    while let Some(stop) = rest.find([quote, '\\']) {
        let (plain, after) = (&rest[..stop], &rest[stop + 1..]);
        if rest[stop..].starts_with('\\') {
            text.push_str(plain);
            let (next, escaped) = escape(after).unwrap_or_else(|kind| {
                fault.get_or_insert(kind);
                (after, None)
            });
            text.extend(escaped);
            rest = next;
        } else if after.starts_with(quote) {
            text.push_str(&rest[..=stop]);
            rest = &after[1..];
        } else {
            let text = if text.is_empty() { Cow::Borrowed(plain) } else { Cow::Owned(text + plain) };
            return (after, fault.map_or(Ok(text), Err));
        }
    }
    (input, Err(Kind::UnclosedQuote))
}

/// Appends `text` between two `quote`s, so that it reads back the same.
pub(super) fn quote(out: &mut String, text: &str, quote: char) {
    out.push(quote);
    for c in text.chars() {
        if c == quote || c == '\\' {
            out.extend(['\\', c]);
        } else if c == ' ' || !(c.is_control() || is_layout(c)) {
            out.push(c);
        } else if let Some(&(name, _)) = NAMED_ESCAPES.iter().find(|(_, meant)| *meant == c) {
            out.extend(['\\', name]);
        } else {
            let _ = write!(out, "\\{:o}\\", u32::from(c));
        }
    }
    out.push(quote);
}
