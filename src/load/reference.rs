//! Checks `docs/reference.md` against the declarations. `SNAPSHOTS=overwrite` rewrites it.

use std::fmt::Write;

use snapbox::{Data, IntoData};

use super::EMBEDDED;
use super::manual::comments;
use crate::machine::{Declaration, Machine};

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
    let _ = writeln!(page, "- {}<br>\n  {}", modes.join("<br>\n  "), sentences.join(" ").replace("@error", "Raises"));
}

fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    let control: (&str, &[Declaration]) = ("Control, comparison and types", crate::machine::control::BUILTINS);
    for (title, family) in [control].iter().chain(crate::builtins::FAMILIES).chain(super::FAMILIES) {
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

#[test]
fn the_reference_is_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md");
    snapbox::assert_data_eq!(page(), Data::read_from(path.as_ref(), None).raw());
}

#[test]
fn every_predicate_is_explained_in_it() {
    let (mut m, page) = (Machine::new(), page());
    crate::engine::install(&mut m);
    let is_explained = |entry: &super::manual::Entry| {
        !entry.sentences.is_empty() && entry.modes.iter().all(|mode| page.contains(mode.trim_end_matches('.')))
    };
    let entries = super::manual::entries(&mut m);
    let missing: Vec<_> = entries.iter().filter(|entry| !is_explained(entry)).map(|entry| &entry.name).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
