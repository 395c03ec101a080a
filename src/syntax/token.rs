//! Cuts text into tokens.

use std::borrow::Cow;

use nom::Parser;
use nom::bytes::complete::take_while;

use super::chars::{is_layout, is_symbol, is_typographic_quote, is_word, starts_name, starts_variable};
use super::number::number;
use super::quoted::unquote;
use super::{Span, SyntaxError, SyntaxErrorKind as Kind};
use crate::term::Number;

#[derive(Clone, Debug)]
pub enum Token<'a> {
    Name(&'a str),
    QuotedName(Cow<'a, str>),
    Variable(&'a str),
    Number(Number),
    DoubleQuoted(Cow<'a, str>),
    BackQuoted(Cow<'a, str>),
    /// One of `( [ {`.
    Open(char),
    /// One of `) ] }`.
    Close(char),
    Comma,
    Bar,
    FullStop,
    EndOfText,
}

/// A position in a text. Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    length: usize,
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, offset: usize) -> Self {
        Lexer { length: text.len(), rest: &text[offset..] }
    }

    pub fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    /// The text from the end of the last token.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// The next token. An error consumes at least one character, so reading can go on after it.
    #[inline(always)]
    pub fn token(&mut self) -> Result<(Token<'a>, Span), SyntaxError> {
        self.skip_layout()?;
        let start = self.offset();
        let token = self.bare_token();
        let span = Span::new(start, self.offset());
        token.map(|token| (token, span)).map_err(|kind| kind.at(span))
    }

    /// Moves past the next full stop, and says whether there was one.
    pub fn skip_clause(&mut self) -> bool {
        loop {
            match self.token() {
                Ok((Token::FullStop, _)) => return true,
                Ok((Token::EndOfText, _)) => return false,
                _ => {}
            }
        }
    }

    #[inline(always)]
    pub fn skip_layout(&mut self) -> Result<(), SyntaxError> {
        let is_at_token = self
            .rest
            .as_bytes()
            .first()
            .is_some_and(|&byte| byte.is_ascii_graphic() && byte != b'%' && byte != b'/');
        if is_at_token { Ok(()) } else { self.skip_any_layout() }
    }

    fn skip_any_layout(&mut self) -> Result<(), SyntaxError> {
        loop {
            self.take(is_layout);
            if self.rest.starts_with('%') {
                self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let opened = Span::new(self.offset(), self.offset() + 2);
                self.rest = "";
                self.rest = comment.split_once("*/").ok_or(Kind::UnclosedComment.at(opened))?.1;
            } else {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn bare_token(&mut self) -> Result<Token<'a>, Kind> {
        let input = self.rest;
        let mut chars = input.chars();
        let Some(first) = chars.next() else { return Ok(Token::EndOfText) };
        let after = chars.as_str();
        let token = match first {
            ',' => Ok(Token::Comma),
            '(' | '[' | '{' => Ok(Token::Open(first)),
            ')' | ']' | '}' => Ok(Token::Close(first)),
            '|' => Ok(Token::Bar),
            '!' | ';' => Ok(Token::Name(&input[..1])),
            '.' if ends_clause(after) => Ok(Token::FullStop),
            '0'..='9' => return self.number(),
            '\'' => return self.quoted(after, first).map(Token::QuotedName),
            '"' => return self.quoted(after, first).map(Token::DoubleQuoted),
            '`' => return self.quoted(after, first).map(Token::BackQuoted),
            _ if starts_name(first) => return Ok(Token::Name(self.take(is_word))),
            _ if starts_variable(first) => return Ok(Token::Variable(self.take(is_word))),
            _ if is_symbol(first) => return Ok(Token::Name(self.take(is_symbol))),
            _ if is_typographic_quote(first) => Err(Kind::TypographicQuote(first)),
            _ => Err(Kind::IllegalCharacter(first)),
        };
        self.rest = after;
        token
    }

    #[inline]
    fn take(&mut self, class: impl Fn(char) -> bool) -> &'a str {
        let (rest, taken) = take_while::<_, _, ()>(class).parse(self.rest).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    #[inline]
    fn number(&mut self) -> Result<Token<'a>, Kind> {
        let Ok((rest, number)) = number(self.rest) else {
            self.take(|c| is_word(c) || c == '\'');
            return Err(Kind::IllegalNumber);
        };
        self.rest = rest;
        Ok(Token::Number(number))
    }

    fn quoted(&mut self, inside: &'a str, quote: char) -> Result<Cow<'a, str>, Kind> {
        let (rest, text) = unquote(inside, quote);
        self.rest = rest;
        text
    }
}

/// Whether a dot followed by `after` is a full stop. A comment may follow at once, as in ECLiPSe.
pub fn ends_clause(after: &str) -> bool {
    after.chars().next().is_none_or(|c| is_layout(c) || c == '%') || after.starts_with("/*")
}
