//! Loading programs: files, directives, expansion, modules and the embedded library.

mod clauses;
mod conditions;
mod consult;
mod dcg;
mod declarations;
mod directives;
mod expansion;
mod library;
mod listing;
mod locate;
mod manual;
mod modules;
mod problem;
mod reference;

use std::sync::Arc;
use std::time::SystemTime;

use indexmap::IndexMap;

pub use consult::{When, consult};
pub use directives::changed_files;
pub use library::{EMBEDDED, Embedded};
pub use locate::Source;
pub use problem::{Location, Problem};

use crate::compile::{Origin, PredId};
use crate::machine::{Declaration, Machine};
use crate::syntax::{Span, Specifier};
use crate::term::{Atom, Record, Set, atom};

/// Is told of each problem as it is met. It must not run Prolog.
pub type Reporter = fn(&mut Machine, Problem, Option<Location>);

/// What an engine remembers of its sources.
#[derive(Default)]
pub struct Loader {
    /// By name, which is a file's full path.
    pub loaded: IndexMap<Atom, Loaded>,
    /// The loads under way, innermost last.
    loading: Vec<Loading>,
    /// The warnings that `style_check/1` has turned off.
    silenced: Set<&'static str>,
    /// While a program is only checked, the directives that were not run, each with its module.
    pub skipped: Option<Vec<(Atom, Location)>>,
    reporter: Option<Reporter>,
}

/// A source that has been read.
pub struct Loaded {
    /// A file of ground facts gives up its text, which only a rare message would quote.
    text: Option<Arc<str>>,
    /// The file, if the text can be read from it again.
    file: Option<Source>,
    /// When the file was saved, if it is one.
    pub modified: Option<SystemTime>,
    pub is_embedded: bool,
    /// The module that it declares.
    pub module: Option<Atom>,
    /// The source that includes it.
    pub includer: Option<Atom>,
    /// The module that it was loaded from.
    context: Atom,
    /// Those that it declares or adds clauses to.
    predicates: Set<PredId>,
    exported_operators: Vec<(Atom, u16, Specifier)>,
}

/// A source being read.
struct Loading {
    name: Atom,
    /// The module that its clauses go to.
    module: Atom,
    /// Where the current term stands, which may be in an included file.
    origin: Origin,
    span: Span,
    /// The predicates given a clause so far, and the last of them.
    defined: Set<PredId>,
    previous: Option<PredId>,
    /// Those that have `=>` rules.
    matching: Set<PredId>,
    conditions: Vec<conditions::Branch>,
    /// The goals of `initialization/1`.
    postponed: Vec<(Record, Option<Location>)>,
}

impl Loader {
    /// Where the term being loaded stands.
    fn location(&self) -> Option<Location> {
        let Loading { origin, span, .. } = self.loading.last()?;
        Some(Location { file: origin.file, text: self.loaded.get(&origin.file)?.text.clone()?, span: *span })
    }

    fn is_in_library(&self) -> bool {
        self.loading.last().is_some_and(|loading| self.loaded[&loading.name].is_embedded)
    }

    fn source_module(&self) -> Atom {
        self.loading.last().map_or(atom!("user"), |loading| loading.module)
    }

    /// Notes that the source being loaded has a share in a predicate. Tells whether that is new.
    fn claim(&mut self, predicate: PredId) -> bool {
        self.loading.last().is_some_and(|loading| self.loaded[&loading.name].predicates.insert(predicate))
    }
}

impl Machine {
    pub fn loader(&mut self) -> &mut Loader {
        self.state.get()
    }

    /// The text that was loaded from a source, whose bytes [`Origin::offset`] counts.
    pub fn source_text(&mut self, name: Atom) -> Option<Arc<str>> {
        let loaded = self.loader().loaded.get(&name)?;
        if loaded.text.is_none() {
            let (file, modified, gate) = (loaded.file.clone()?, loaded.modified?, &self.streams().gate);
            let (text, _) = (file.saved(gate)? == modified).then(|| file.read(gate).ok())??;
            self.loader().loaded[&name].text = Some(text.into());
        }
        self.loader().loaded[&name].text.clone()
    }
}

/// Each family of builtins, under its heading in the reference.
pub const FAMILIES: &[(&str, &[Declaration])] = &[
    ("Loading", directives::BUILTINS),
    ("Modules", modules::BUILTINS),
    ("Declarations", declarations::BUILTINS),
    ("Grammars and expansion", expansion::BUILTINS),
    ("Listing", listing::BUILTINS),
    ("Help", manual::BUILTINS),
];

/// Gives a machine the predicates that load programs, and the library on demand.
pub fn install(m: &mut Machine, reporter: Reporter) {
    m.loader().reporter = Some(reporter);
    m.hooks.autoload = Some(library::autoload);
    m.hooks.mark_atoms.push(|m, marks| {
        let postponed = m.loader().loading.iter().flat_map(|loading| &loading.postponed);
        postponed.for_each(|(goal, _)| goal.mark_atoms(marks));
    });
    FAMILIES.iter().for_each(|(_, family)| m.register(family));
}
