//! Prolog as text: the reader and the writer.

pub mod chars;
mod error;
mod layout;
mod number;
mod ops;
mod parser;
mod quoted;
mod token;
mod writer;

pub use error::{Span, SyntaxError, SyntaxErrorKind};
pub use layout::Layout;
pub use ops::{ARGUMENT_PRIORITY, Fixity, MAX_PRIORITY, Specifier};
pub use parser::{Ending, Parsed, Syntax, TextAs, Variable, atom_of, code_of, parse_number};
pub use token::{Lexer, Token};
pub use writer::{Labels, WriteOptions, variable_name, write_term};

#[cfg(test)]
mod tests;
