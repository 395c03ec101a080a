//! The Prolog sources that ship inside the crate, each loaded when a program first needs it.

use super::modules::exported_functor;
use super::{Source, When, consult};
use crate::machine::Machine;
use crate::syntax::{Ending, Lexer, Syntax};
use crate::term::{Atom, Functor, Heap, Result, atom};

pub struct Embedded {
    /// What `library/1` calls it, such as `lists` or `games/chomp`.
    pub name: &'static str,
    pub text: &'static str,
}

pub static EMBEDDED: &[Embedded] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// Libraries of SWI-Prolog whose predicates need no file here.
const BUILT_IN: &str = "apply_macros dialect filesex listing listut make operators prolog_stack \
                        quintus statistics system tabling toplevel tty varnumbers";

pub fn find(name: &str) -> Option<&'static Embedded> {
    EMBEDDED.iter().find(|library| library.name == name)
}

pub fn is_built_in(name: &str) -> bool {
    BUILT_IN.split(' ').any(|known| known == name)
}

impl Embedded {
    /// Whether its predicates are there without `use_module/1`. Games share names, and two libraries
    /// would hide a student's missing `label/1`, `in/2` or `main/0`.
    pub fn is_autoloaded(&self) -> bool {
        !self.name.starts_with("games/") && !["clpfd", "main"].contains(&self.name)
    }

    /// The `:- module` directive, which ends with the list of exports.
    fn header(&self) -> &'static str {
        let start = self.text.find(":- module(").unwrap_or(self.text.len());
        let rest = &self.text[start..];
        rest.find("]).").map_or("", |end| &rest[..end + "]).".len()])
    }

    /// The predicates that it exports, read without loading it.
    pub fn exports(&self, heap: &mut Heap) -> Vec<Functor> {
        let syntax = Syntax::standard(heap);
        heap.tentatively(|heap| {
            let parsed = syntax.parse(heap, &mut Lexer::new(self.header(), 0), Ending::FullStop).ok()??;
            let [directive] = heap.matches(parsed.term, atom!(":-"))?;
            let [_, exports] = heap.matches(directive, atom!("module"))?;
            Some(heap.items(exports).filter_map(|export| exported_functor(heap, export).ok()).collect())
        })
        .unwrap_or_default()
    }
}

pub fn autoload(m: &mut Machine, module: Atom, functor: Functor) -> Result<()> {
    // A search for the name spares reading nearly every header.
    let name = m.heap.atoms.text(functor.name()).to_owned();
    let mentions = |library: &Embedded| {
        let header = library.header();
        header.match_indices(&name).any(|(at, _)| header[at + name.len()..].starts_with(['/', '\'', ')']))
    };
    let mut candidates = EMBEDDED.iter().filter(|library| library.is_autoloaded() && mentions(library));
    let Some(library) = candidates.find(|library| library.exports(&mut m.heap).contains(&functor)) else {
        return Ok(());
    };
    let home = load(m, library)?;
    let predicate = m.predicate(home, functor);
    m.import(module, predicate);
    Ok(())
}

/// Loads a library if need be, imports nothing, and gives its module.
pub fn load(m: &mut Machine, library: &'static Embedded) -> Result<Atom> {
    let name = consult(m, atom!("system"), Source::Embedded(library), When::NotLoaded, Some(&[]))?;
    Ok(m.loader().loaded[&name].module.unwrap_or(atom!("system")))
}
