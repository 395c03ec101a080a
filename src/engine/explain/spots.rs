//! Finds the token of a clause that a message should mark.

use crate::engine::Location;
use crate::syntax::{Lexer, Span, Token};

impl Location {
    /// Its tokens, but for those that cannot be read.
    pub(super) fn tokens(&self) -> impl Iterator<Item = (Token<'_>, Span)> {
        let mut lexer = Lexer::new(&self.source()[..self.span().end], self.span().start);
        let results = std::iter::repeat_with(move || lexer.token());
        results.flatten().take_while(|(token, _)| !matches!(token, Token::EndOfText))
    }

    pub(super) fn text(&self) -> &str {
        &self.source()[self.span()]
    }

    pub(super) fn first_token(&self) -> Location {
        self.with_span(self.tokens().next().map_or(self.span(), |(_, span)| span.range()))
    }

    pub(super) fn is_variable(&self) -> bool {
        matches!(self.tokens().next(), Some((Token::Variable(_), _)))
    }

    pub(super) fn variable_names(&self) -> Vec<&str> {
        let name = |(token, _)| if let Token::Variable(name) = token { Some(name) } else { None };
        self.tokens().filter_map(name).collect()
    }

    /// An occurrence of a variable, counted from zero.
    pub(super) fn variable(&self, name: &str, occurrence: usize) -> Option<Location> {
        let mut found =
            self.tokens().filter(|(token, _)| matches!(token, Token::Variable(it) if *it == name));
        found.nth(occurrence).map(|(_, span)| self.with_span(span.range()))
    }

    /// Where the body of this clause first names a predicate, with the right arity if it can.
    pub(super) fn call_of(&self, name: &str, arity: usize) -> Option<Location> {
        let tokens: Vec<_> = self.tokens().collect();
        let neck = tokens.iter().position(|(token, _)| matches!(token, Token::Name(":-" | "-->")));
        let named = (neck.map_or(0, |neck| neck + 1)..tokens.len()).filter(|&index| match &tokens[index].0 {
            Token::Name(it) => *it == name,
            Token::QuotedName(it) => it == name,
            _ => false,
        });
        let best = named.take(32).min_by_key(|&index| arguments(&tokens[index + 1..]) != arity)?;
        Some(self.with_span(tokens[best].1.range()))
    }
}

/// How many arguments the tokens after a name give it.
fn arguments(tokens: &[(Token, Span)]) -> usize {
    let (mut depth, mut count) = (0, 0);
    for (token, _) in tokens {
        match (token, depth) {
            (Token::Open('('), 0) => (depth, count) = (1, 1),
            (_, 0) | (Token::Close(_), 1) => break,
            (Token::Open(_), _) => depth += 1,
            (Token::Close(_), _) => depth -= 1,
            (Token::Comma, 1) => count += 1,
            _ => {}
        }
    }
    count
}
