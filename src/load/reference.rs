//! The whole manual as one page, which is `docs/reference.md`.

use std::fmt::Write;

use super::EMBEDDED;
use super::manual::comments;
use crate::machine::Declaration;
use crate::{builtins, memo};

const INTRODUCTION: &str = "\
# Reference

Every builtin and library predicate, from the comments in the sources; `help(name)` shows the same text.
An argument is `+` given, `-` a result, `?` either, `@` left as it is, or `:` a goal or another term that
depends on its module. A predicate is `det` if it has one answer, `semidet` if it has at most one, `multi`
if it has at least one, and `nondet` otherwise. Libraries load on demand, unless their section says
otherwise.
";

fn entry(page: &mut String, modes: &[&str], sentences: &[&str]) {
    let code = |mode: &&str| format!("`{}`", mode.trim_end_matches('.'));
    let modes: Vec<_> = modes.iter().map(code).collect();
    let _ = writeln!(
        page,
        "- {}<br>\n  {}",
        modes.join("<br>\n  "),
        sentences.join(" ").replace("@error", "Raises")
    );
}

pub(super) fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    let control: (&str, &[Declaration]) =
        ("Control, comparison and types", crate::machine::control::BUILTINS);
    let tables = [("The memo", memo::BUILTINS), ("Tables", memo::tabling::BUILTINS)];
    for (title, family) in [control].iter().chain(builtins::FAMILIES).chain(super::FAMILIES).chain(&tables) {
        let mut section = String::new();
        for builtin in family.iter().filter(|builtin| !builtin.name.starts_with('$')) {
            let lines: Vec<_> = builtin.help.lines().map(str::trim).collect();
            entry(&mut section, &lines[..1], &lines[1..]);
        }
        if !section.is_empty() {
            let _ = write!(page, "\n## {title}\n\n{section}");
        }
    }
    for library in EMBEDDED.iter().filter(|library| !library.name.starts_with("games/")) {
        let summary = library.text.split_once("<module> ").and_then(|(_, rest)| rest.lines().next());
        let summary = summary.unwrap_or_default().trim_end_matches([' ', '*', '/']);
        let import = if library.is_autoloaded() { "" } else { " It needs `use_module/1`." };
        let _ = writeln!(page, "\n## library({})\n\n{summary}.{import}\n", library.name);
        comments(library.text).iter().for_each(|(modes, sentences)| entry(&mut page, modes, sentences));
    }
    page
}
