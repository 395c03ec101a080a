//! Syntax errors, with the places in the source that a message needs to show.

use std::ops::Range;

/// A range of bytes in the text being read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Span { start, end }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{kind}")]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    /// The token at which reading could not go on.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SyntaxErrorKind {
    /// The span is the opening quote.
    #[error("this quote is never closed")]
    UnclosedQuote,
    /// The span is the opening `/*`.
    #[error("this comment is never closed")]
    UnclosedComment,
    #[error("`{bracket}` is not closed")]
    UnclosedBracket { bracket: char, opened: Span },
    #[error("`{0}` closes nothing")]
    UnopenedBracket(char),
    #[error("unknown escape sequence `\\{0}`")]
    UnknownEscape(char),
    #[error("this escape sequence names no character")]
    BadCharacterCode,
    #[error("the character {0:?} cannot appear outside quotes")]
    IllegalCharacter(char),
    #[error("`{0}` is a typographic quote: type ' or \"")]
    TypographicQuote(char),
    #[error("illegal number")]
    IllegalNumber,
    #[error("a term is missing here")]
    TermExpected,
    /// Two terms follow one another. `previous` is the last token of the first.
    #[error("an operator, a comma or a full stop is missing before this")]
    OperatorExpected { previous: Span },
    #[error("no space may come between a name and its `(`")]
    SpaceBeforeArguments { name: Span },
    #[error("a name that starts with a capital letter is a variable, and takes no arguments")]
    VariableWithArguments,
    /// The span is the operator.
    #[error("the priorities of the operators clash: add brackets")]
    PriorityClash,
    #[error("only one term may follow the `|` of a list")]
    BadListTail,
    /// The span is the last token.
    #[error("the text ends before the full stop")]
    MissingFullStop,
}

impl SyntaxErrorKind {
    pub fn at(self, span: Span) -> SyntaxError {
        SyntaxError { kind: self, span }
    }

    /// The argument of `syntax_error/1`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::UnclosedQuote => "end_of_file_in_quoted",
            Self::UnclosedComment => "end_of_file_in_block_comment",
            Self::UnclosedBracket { .. } => "unclosed_bracket",
            Self::UnopenedBracket(_) | Self::TermExpected => "cannot_start_term",
            Self::UnknownEscape(_) | Self::BadCharacterCode => "undefined_char_escape",
            Self::IllegalCharacter(_) | Self::TypographicQuote(_) => "illegal_character",
            Self::IllegalNumber => "illegal_number",
            Self::OperatorExpected { .. }
            | Self::SpaceBeforeArguments { .. }
            | Self::VariableWithArguments => "operator_expected",
            Self::PriorityClash => "operator_clash",
            Self::BadListTail => "list_rest",
            Self::MissingFullStop => "end_of_file",
        }
    }
}
