//! The predicates written in Rust, one file for each family.

mod attributes;
mod char_conversion;
mod char_type;
mod characters;
mod conversions;
mod database;
mod files;
mod flags;
mod format;
mod globals;
mod integers;
mod io;
mod lists;
mod messages;
mod observe;
mod operators;
mod predicates;
mod read;
mod solutions;
mod sorting;
mod streams;
mod substrings;
mod system;
mod terms;
mod text;
mod write;

pub use flags::Flags;
pub use io::{Io, TextOut, file_error};
pub use messages::describe;
pub use observe::{Keyboard, Tracing};
pub use operators::{declare_operators, read_operators};
pub use predicates::defined;
pub use read::take_clause;
pub use solutions::among;
pub use system::Break;
pub use text::{Setting, Text, path_text};
pub use write::{letter_labels, named_variables, term_text};

use crate::machine::{Declaration, Machine};
use crate::syntax::Syntax;

/// Each family, under its heading in the reference.
pub const FAMILIES: &[(&str, &[Declaration])] = &[
    ("Terms", terms::BUILTINS),
    ("Sorting", sorting::BUILTINS),
    ("Integers", integers::BUILTINS),
    ("Lists", lists::BUILTINS),
    ("The database", database::BUILTINS),
    ("Predicates", predicates::BUILTINS),
    ("Assignment", globals::BUILTINS),
    ("Attributed variables", attributes::BUILTINS),
    ("The engine", system::BUILTINS),
    ("Atoms, strings and numbers", conversions::BUILTINS),
    ("Joining and splitting text", substrings::BUILTINS),
    ("Classes of characters", char_type::BUILTINS),
    ("Writing terms", write::BUILTINS),
    ("Formatted output", format::BUILTINS),
    ("Reading terms", read::BUILTINS),
    ("Converting characters", char_conversion::BUILTINS),
    ("Characters, bytes and lines", characters::BUILTINS),
    ("Streams", streams::BUILTINS),
    ("Files and the environment", files::BUILTINS),
    ("Operators", operators::BUILTINS),
    ("Flags", flags::BUILTINS),
    ("Messages", messages::BUILTINS),
    ("Watching a program", observe::BUILTINS),
];

/// Gives a machine every family of builtins.
pub fn install(m: &mut Machine) {
    *m.syntax() = Syntax::standard(&mut m.heap);
    m.state.get::<system::Clock>();
    m.hooks.mark_atoms.push(Flags::mark_atoms);
    FAMILIES.iter().for_each(|(_, family)| m.register(family));
}
