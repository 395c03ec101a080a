//! Modules, predicates and their clauses.

mod clauses;
mod content;
mod index;
mod key;
mod reserved;

pub use clauses::{Clause, ClauseId, Clauses, Cursor, End};
pub use content::Content;
pub use key::Signature;
pub use reserved::is_reserved;

use crate::compile::{BuiltinId, PredId};
use crate::term::{Atom, Bits, Functor, Map, atom};

/// The most arguments that a predicate can have.
pub const MAX_ARITY: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Definition {
    /// Only its name is known: something mentions it.
    None,
    /// Another module's predicate, which may not be defined yet.
    Import(PredId),
    Builtin(BuiltinId),
    Static,
    Dynamic,
}

pub struct Predicate {
    pub module: Atom,
    pub functor: Functor,
    /// Change it through the machine, which drops the code that depended on it.
    pub definition: Definition,
    pub clauses: Clauses,
    /// The arguments, counted from zero, that a call qualifies with its module.
    pub meta_arguments: Vec<u16>,
    pub is_tabled: bool,
    pub is_multifile: bool,
    pub is_discontiguous: bool,
    /// The file that defines it.
    pub file: Option<Atom>,
}

pub struct Module {
    /// Where a predicate is looked for next: `user` by default, then `system`.
    pub parent: Option<Atom>,
    pub exports: Vec<Functor>,
    pub file: Option<Atom>,
    /// Whether it ships with the engine. Its parent is then `system`, so users' definitions never reach it.
    pub is_library: bool,
}

#[derive(Default)]
pub struct Database {
    predicates: Vec<Predicate>,
    by_name: Map<(Atom, Functor), PredId>,
    pub modules: Map<Atom, Module>,
    /// Counts the clauses added and erased. A call sees the clauses of the generation when it started.
    pub generation: u64,
    /// The memory that the clauses take.
    pub bytes: usize,
}

fn default_parent(module: Atom) -> Option<Atom> {
    match module {
        _ if module == atom!("system") => None,
        _ if module == atom!("user") => Some(atom!("system")),
        _ => Some(atom!("user")),
    }
}

impl Database {
    /// The module of this name, made if need be.
    pub fn module(&mut self, name: Atom) -> &mut Module {
        let is_library = name == atom!("system");
        self.modules.entry(name).or_insert(Module {
            parent: default_parent(name),
            exports: Vec::new(),
            file: None,
            is_library,
        })
    }

    pub fn is_library(&self, module: Atom) -> bool {
        module == atom!("system") || self.modules.get(&module).is_some_and(|module| module.is_library)
    }

    /// Whether a predicate is made of clauses that are not the engine's own.
    pub fn is_users(&self, id: PredId) -> bool {
        matches!(self[id].definition, Definition::Static | Definition::Dynamic)
            && !self.is_library(self[id].module)
    }

    /// The module's own entry for this name, defined or not.
    #[inline]
    pub fn find(&self, module: Atom, functor: Functor) -> Option<PredId> {
        self.by_name.get(&(module, functor)).copied()
    }

    pub fn get(&self, id: PredId) -> Option<&Predicate> {
        self.predicates.get(id.0 as usize)
    }

    /// Adds an entry that [`Database::find`] does not know yet.
    pub fn insert(&mut self, module: Atom, functor: Functor) -> PredId {
        let id = PredId(self.predicates.len() as u32);
        self.by_name.insert((module, functor), id);
        self.predicates.push(Predicate {
            module,
            functor,
            definition: Definition::None,
            clauses: Clauses::default(),
            meta_arguments: Vec::new(),
            is_tabled: false,
            is_multifile: false,
            is_discontiguous: false,
            file: None,
        });
        self.bytes += 2 * size_of::<Predicate>();
        id
    }

    /// Follows imports to the predicate that has the definition, if one has.
    #[inline]
    pub fn defining(&self, mut id: PredId) -> Option<PredId> {
        // Modules that import one name from each other would lead round forever.
        for _ in 0..=self.modules.len() + 1 {
            match self[id].definition {
                Definition::None => break,
                Definition::Import(next) => id = next,
                _ => return Some(id),
            }
        }
        None
    }

    /// The definition that a call from the module reaches, through imports and parents.
    #[inline]
    pub fn resolve(&self, mut module: Atom, functor: Functor) -> Option<PredId> {
        for _ in 0..self.modules.len() + 3 {
            if let Some(found) = self.find(module, functor).and_then(|id| self.defining(id)) {
                return Some(found);
            }
            module = self.modules.get(&module).map_or(default_parent(module), |module| module.parent)?;
        }
        None
    }

    /// Every entry, oldest first, whether defined, imported or only mentioned.
    pub fn predicates(&self) -> impl Iterator<Item = (PredId, &Predicate)> {
        self.predicates.iter().enumerate().map(|(id, predicate)| (PredId(id as u32), predicate))
    }

    pub fn mark_atoms(&self, marks: &mut Bits) {
        self.predicates.iter().for_each(|predicate| predicate.clauses.mark_atoms(marks));
        self.modules.keys().for_each(|&name| marks.mark_atom(name));
        let exports = self.modules.values().flat_map(|module| &module.exports);
        exports.for_each(|export| marks.mark_atom(export.name()));
    }
}

impl std::ops::Index<PredId> for Database {
    type Output = Predicate;

    #[inline]
    fn index(&self, id: PredId) -> &Predicate {
        &self.predicates[id.0 as usize]
    }
}

impl std::ops::IndexMut<PredId> for Database {
    #[inline]
    fn index_mut(&mut self, id: PredId) -> &mut Predicate {
        &mut self.predicates[id.0 as usize]
    }
}
