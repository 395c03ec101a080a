//! What a line editor needs to know about the text being typed.

use std::ops::Range;

use crate::syntax::{Lexer, SyntaxErrorKind, Token};

/// The kinds of text that an editor may colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lexeme {
    /// An atom without quotes, or an operator.
    Name,
    /// A variable.
    Variable,
    /// A number.
    Number,
    /// Text in quotes of any kind.
    Quoted,
    /// `(`, `[` or `{`.
    Open,
    /// `)`, `]` or `}`.
    Close,
    /// A comma or a bar.
    Separator,
    /// The end of a query.
    FullStop,
    /// A quote or a comment that is not closed yet, with all that follows.
    Unclosed,
    /// Something that cannot be read.
    Invalid,
}

/// The tokens of a text, with their bytes. Spaces and comments lie between them.
pub fn lexemes(text: &str) -> impl Iterator<Item = (Lexeme, Range<usize>)> {
    let mut lexer = Lexer::new(text, 0);
    std::iter::from_fn(move || {
        let (token, span) = match lexer.token() {
            Ok(found) => found,
            Err(error)
                if matches!(
                    error.kind,
                    SyntaxErrorKind::UnclosedQuote | SyntaxErrorKind::UnclosedComment
                ) =>
            {
                lexer = Lexer::new(text, text.len());
                return Some((Lexeme::Unclosed, error.span.start..text.len()));
            }
            Err(error) => return Some((Lexeme::Invalid, error.span.range())),
        };
        let lexeme = match token {
            Token::Name(_) => Lexeme::Name,
            Token::Variable(_) => Lexeme::Variable,
            Token::Number(_) => Lexeme::Number,
            Token::QuotedName(_) | Token::DoubleQuoted(_) | Token::BackQuoted(_) => Lexeme::Quoted,
            Token::Open(_) => Lexeme::Open,
            Token::Close(_) => Lexeme::Close,
            Token::Comma | Token::Bar => Lexeme::Separator,
            Token::FullStop => Lexeme::FullStop,
            Token::EndOfText => return None,
        };
        Some((lexeme, span.range()))
    })
}

pub(super) fn is_blank(text: &str) -> bool {
    lexemes(text).next().is_none()
}

/// Whether Enter should run this text rather than start another line. A line that ends with a full stop
/// inside an unclosed quote runs, so that its error is shown.
pub fn is_complete(text: &str) -> bool {
    lexemes(text).last().is_none_or(|(last, span)| {
        last == Lexeme::FullStop || last == Lexeme::Unclosed && text[span].trim_end().ends_with('.')
    })
}
