//! Editing a query: completion, colours, and when Enter runs it.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use console::{Style, style};
use ludolog::{Lexeme, is_complete, lexemes};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};

/// What comes before a file's name.
const LOADERS: [&str; 4] = ["consult(", "ensure_loaded(", "use_module(", "load_files("];

#[derive(Default)]
pub struct Assistant {
    /// The predicates that can be called, in order.
    pub names: Vec<String>,
    /// Whether the line is drawn for the last time.
    is_final: Cell<bool>,
}

impl Helper for Assistant {}

impl Hinter for Assistant {
    type Hint = String;
}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if is_complete(context.input()) {
            ValidationResult::Valid(None)
        } else {
            ValidationResult::Incomplete
        })
    }
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..cursor];
        if matches!(lexemes(typed).last(), Some((Lexeme::Unclosed, _))) {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let before = typed.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        let word = &typed[before.len()..];
        let pair = |name: &str| Pair { display: name.to_owned(), replacement: name.to_owned() };
        if before.trim_start() == "[" || LOADERS.iter().any(|loader| before.ends_with(loader)) {
            let (_, files) = FilenameCompleter::new().complete_path(word, word.len())?;
            let programs = files.iter().filter_map(|file| file.display.strip_suffix(".pl"));
            return Ok((before.len(), programs.map(pair).collect()));
        }
        let names = self.names.iter().filter(|name| !word.is_empty() && name.starts_with(word));
        Ok((before.len(), names.map(|name| pair(name)).collect()))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        let partner = partner(line, cursor).filter(|_| !self.is_final.get());
        let (mut coloured, mut end) = (String::new(), 0);
        for (lexeme, span) in lexemes(line) {
            let is_known =
                || self.names.binary_search_by(|name| name.as_str().cmp(&line[span.clone()])).is_ok();
            let look = match lexeme {
                _ if partner == Some(span.start) => Style::new().reverse(),
                Lexeme::Name if line[span.clone()].starts_with(char::is_alphabetic) && is_known() => {
                    Style::new().bold()
                }
                Lexeme::Variable => Style::new().cyan(),
                Lexeme::Number => Style::new().magenta(),
                Lexeme::Quoted | Lexeme::Unclosed => Style::new().green(),
                Lexeme::Invalid => Style::new().red(),
                _ => Style::new(),
            };
            coloured += &format!("{}{}", between(&line[end..span.start]), look.apply_to(&line[span.clone()]));
            end = span.end;
        }
        (coloured + &between(&line[end..])).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.is_final.set(kind == CmdKind::ForcedRefresh);
        console::colors_enabled()
    }
}

/// Spaces and comments.
fn between(text: &str) -> String {
    if text.trim().is_empty() { text.to_owned() } else { style(text).dim().to_string() }
}

/// Where the bracket stands that matches the one at the cursor, or just before it.
fn partner(line: &str, cursor: usize) -> Option<usize> {
    let (mut open, mut pairs) = (Vec::new(), Vec::<Range<usize>>::new());
    for (lexeme, span) in lexemes(line) {
        match lexeme {
            Lexeme::Open => open.push(span.start),
            Lexeme::Close => pairs.extend(open.pop().map(|start| start..span.start)),
            _ => {}
        }
    }
    let other_end = |at| {
        pairs.iter().find_map(|pair| {
            (pair.start == at).then_some(pair.end).or((pair.end == at).then_some(pair.start))
        })
    };
    other_end(cursor).or_else(|| other_end(cursor.checked_sub(1)?))
}
