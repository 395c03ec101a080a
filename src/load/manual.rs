//! `help/1` and `apropos/1`, from the comments of the builtins and of the library.

use super::EMBEDDED;
use super::modules::exported_functor;
use crate::builtins::Text;
use crate::machine::{Machine, builtins};
use crate::term::{Atom, Cell, Result};

const INTRODUCTION: &str = "\
[file].            load file.pl          make.              load the changed files again
[user].            type clauses          listing(name).     show the clauses of a predicate
trace, Goal.       follow each call      spy(name).         start to trace at a predicate
proof(Goal).       draw a proof tree     search_tree(Goal). draw the search, with its failures
time(Goal).        time a goal           profile(Goal).     count the calls of each predicate
help(name).        explain a predicate   apropos(word).     search the manual
halt.              leave, as does Ctrl-D. Ctrl-C pauses a query.
After an answer, `;` asks for the next one, `a` for all, and Enter for no more.
";

/// A documented predicate.
pub struct Entry {
    pub name: String,
    pub arity: usize,
    /// Its mode lines, such as `length(?List, ?Length) is nondet.`
    pub modes: Vec<&'static str>,
    pub sentences: Vec<&'static str>,
    /// The library that it needs loaded, if any.
    pub library: Option<&'static str>,
}

builtins! {
    /// help is det.
    /// Lists what a newcomer needs at the prompt.
    impure det "help"(m) { print(m, INTRODUCTION) }

    /// help(+Name) is det.
    /// Explains the builtins and the library predicates called `Name` or `Name/Arity`.
    impure det "help"(m, topic: Cell) {
        let (name, arity) = match topic.as_atom() {
            Some(name) => (name, None),
            None => exported_functor(&m.heap, topic).map(|functor| (functor.name(), Some(functor.arity())))?,
        };
        let text = explanation(m, name, arity);
        print(m, &text)
    }

    /// reference_manual is det.
    /// Writes the explanation of every builtin and library predicate, in Markdown.
    impure det "reference_manual"(m) { print(m, &super::reference::page()) }

    /// apropos(+Word) is det.
    /// Lists the builtins and the library predicates whose name or explanation has Word.
    impure det "apropos"(m, word: Text) {
        let word = word.to_lowercase();
        let mut found = entries(m);
        found.retain(|entry| entry.modes.iter().chain(&entry.sentences).any(|line| line.to_lowercase().contains(&word)));
        found.sort_by_key(|entry| !entry.name.contains(&word));
        let lines = found.iter().map(|entry| {
            let sentences = entry.sentences.join(" ");
            let first = sentences.split_inclusive(". ").next().unwrap_or_default().trim_end();
            format!("{:<27} {first}\n", format!("{}/{}", entry.name, entry.arity))
        });
        let text = if found.is_empty() { format!("Nothing in the manual has `{word}`.\n") } else { lines.collect() };
        print(m, &text)
    }
}

fn print(m: &mut Machine, text: &str) -> Result<bool> {
    let output = m.streams().current_output;
    m.streams().write(output, text)?;
    Ok(true)
}

fn explanation(m: &mut Machine, name: Atom, arity: Option<usize>) -> String {
    let (mut found, name) = (entries(m), m.heap.atoms.text(name));
    found.retain(|entry| entry.name == name && arity.is_none_or(|arity| arity == entry.arity));
    found.dedup_by(|a, b| a.modes == b.modes && a.library == b.library);
    let paragraphs = found.iter().map(|entry| {
        let import = entry.library.map(|library| format!("Needs `:- use_module(library({library})).`"));
        let lines = entry.sentences.iter().copied().chain(import.as_deref());
        entry.modes.join("\n") + &lines.map(|line| format!("\n    {line}")).collect::<String>() + "\n"
    });
    match found[..] {
        [] => format!(
            "The manual has no such predicate. Try `apropos({name}).`, or `listing({name}).` for your own.\n"
        ),
        _ => paragraphs.collect::<Vec<_>>().join("\n"),
    }
}

/// The builtins and what the library exports, by name. A game counts once it is loaded.
pub fn entries(m: &mut Machine) -> Vec<Entry> {
    let mut entries = Vec::new();
    for builtin in m.builtins() {
        let mut lines = builtin.help.lines().map(str::trim);
        let (name, arity) = (m.heap.atoms.text(builtin.functor.name()).to_owned(), builtin.functor.arity());
        entries.push(Entry {
            name,
            arity,
            modes: lines.next().into_iter().collect(),
            sentences: lines.collect(),
            library: None,
        });
    }
    for library in EMBEDDED {
        let file = m.heap.atoms.intern(&format!("library({})", library.name));
        let is_loaded = m.loader().loaded.contains_key(&file);
        if library.name.starts_with("games/") && !is_loaded {
            continue;
        }
        let comments = comments(library.text);
        for export in library.exports(&mut m.heap) {
            let (name, arity) = (m.heap.atoms.text(export.name()).to_owned(), export.arity());
            let comment =
                comments.iter().find(|(modes, _)| modes.iter().any(|mode| declares(mode, &name, arity)));
            let (modes, sentences) = comment.cloned().unwrap_or_default();
            let library = (!library.is_autoloaded() && !is_loaded).then_some(library.name);
            entries.push(Entry { name, arity, modes, sentences, library });
        }
    }
    entries.retain(|entry| !entry.name.starts_with('$'));
    entries.sort_by(|a, b| (&a.name, a.arity).cmp(&(&b.name, b.arity)));
    entries
}

/// The mode lines and the sentences of each `%!` comment.
pub(super) fn comments(text: &'static str) -> Vec<(Vec<&'static str>, Vec<&'static str>)> {
    let lines: Vec<&str> = text.lines().collect();
    let blocks = lines.chunk_by(|a, b| a.starts_with('%') && b.starts_with('%'));
    let comment = |block: &[&'static str]| {
        let (modes, sentences) =
            block.split_at(block.iter().take_while(|line| line.starts_with("%!")).count());
        let bare = |lines: &[&'static str]| {
            lines.iter().map(|line| line.trim_start_matches(['%', '!', ' '])).collect()
        };
        (bare(modes), bare(sentences))
    };
    blocks.filter(|block| block[0].starts_with("%!")).map(comment).collect()
}

/// Whether a mode line is that of a predicate. It may be a grammar rule, or written as an operator.
fn declares(mode: &str, name: &str, arity: usize) -> bool {
    let head = mode.rsplit_once(" is ").map_or(mode, |(head, _)| head);
    let hidden = if head.ends_with("//") { 2 } else { 0 };
    match head.trim_end_matches("//").replace('\'', "").strip_prefix(name) {
        Some("") => arity == hidden,
        Some(arguments) if arguments.starts_with('(') => {
            arguments.contains("...") || arguments.matches(',').count() + 1 + hidden == arity
        }
        _ => head.split(' ').any(|word| word == name),
    }
}
