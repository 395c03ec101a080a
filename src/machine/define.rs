//! Changing the program: every way to add, erase or redefine goes through here.

use super::{Arg, Goal, Machine};
use crate::compile::goal::{check_body, is_connective};
use crate::compile::{Origin, PredId};
use crate::database::{ClauseId, Content, Definition, End, MAX_ARITY, is_reserved};
use crate::term::{Atom, Cell, Error, Functor, Part, Result, atom};

/// Who adds a clause.
#[derive(Clone, Copy)]
pub enum Adding {
    /// `assert`: the predicate must be dynamic, or new.
    Asserted(End),
    /// A file: a new predicate is static.
    Loaded(Option<Origin>),
}

impl Machine {
    /// Whether no program can define this predicate.
    pub fn is_reserved(&self, functor: Functor) -> bool {
        is_reserved(self.heap.atoms.text(functor.name()), functor.arity())
    }

    /// The module's own entry for a name that it is about to define.
    pub fn own_predicate(&mut self, module: Atom, functor: Functor) -> Result<PredId> {
        if functor.arity() > MAX_ARITY {
            return Err(Error::representation("max_procedure_arity"));
        }
        let found = self.db.find(module, functor).map(|id| (id, self.db[id].definition));
        match found {
            Some((id, Definition::Static | Definition::Dynamic)) => Ok(id),
            _ if self.is_reserved(functor) && !self.db.is_library(module)
                || matches!(found, Some((_, Definition::Builtin(_)))) =>
            {
                Err(Error::permission("modify", "static_procedure", Part::Procedure(module, functor)))
            }
            _ => Ok(self.predicate(module, functor)),
        }
    }

    /// Changes what a predicate is, and keeps its clauses.
    pub fn redefine(&mut self, id: PredId, definition: Definition) {
        if std::mem::replace(&mut self.db[id].definition, definition) != definition {
            self.forget_meaning(id);
        }
    }

    /// Lets a module call a predicate by its plain name, unless it defines that name itself. Tells whether it can.
    pub fn import(&mut self, module: Atom, predicate: PredId) -> bool {
        let own = self.predicate(module, self.db[predicate].functor);
        let is_free = matches!(self.db[own].definition, Definition::None | Definition::Import(_));
        if is_free && own != predicate {
            self.redefine(own, Definition::Import(predicate));
        }
        is_free || own == predicate
    }

    /// Says which arguments, counted from zero, a call qualifies with its module.
    pub fn set_meta_arguments(&mut self, id: PredId, arguments: Vec<u16>) {
        if self.db[id].meta_arguments != arguments {
            self.db[id].meta_arguments = arguments;
            self.unlink(id);
        }
    }

    /// The dynamic predicate that `assert` would add to, made if there is none.
    #[inline]
    pub fn dynamic_predicate(&mut self, module: Atom, functor: Functor) -> Result<PredId> {
        let defining = self.db.find(module, functor).and_then(|id| self.db.defining(id));
        match defining.map(|id| (id, &self.db[id])) {
            Some((id, found)) if found.definition == Definition::Dynamic => Ok(id),
            Some((_, found)) if found.module == module || !self.db.is_library(found.module) => {
                Err(Error::permission("modify", "static_procedure", Part::Procedure(module, functor)))
            }
            _ => {
                let id = self.own_predicate(module, functor)?;
                self.redefine(id, Definition::Dynamic);
                Ok(id)
            }
        }
    }

    /// The head of a clause, with its module, and its body if it is a rule.
    pub fn split_clause(&mut self, module: Atom, clause: Cell) -> Result<(Goal, Option<Cell>)> {
        let (module, clause) = self.heap.strip_module(module, clause);
        let [head, body] = self.heap.matches(clause, atom!(":-")).unwrap_or([clause, atom!("true").into()]);
        let context = std::mem::replace(&mut self.context, module);
        let head = Goal::read(self, head);
        self.context = context;
        let head = head?;
        if body == atom!("true").into() {
            return Ok((head, None));
        }
        check_body(&self.heap, body)?;
        let body = self.wrap_variable_goals(body);
        Ok((head, Some(if head.module == module { body } else { self.qualify(module, body) })))
    }

    /// Replaces each goal that is a variable with a call to it, as `clause/2` shows it.
    fn wrap_variable_goals(&mut self, body: Cell) -> Cell {
        let root = self.heap.allocate(1);
        let mut todo = smallvec::SmallVec::<_, 8>::inline([(root, body)]);
        while let Some((place, goal)) = todo.pop() {
            let goal = self.heap.deref(goal);
            let copy =
                match self.heap.as_compound(goal) {
                    Some(pair) if is_connective(pair.functor) => {
                        let copy = self.heap.skeleton(pair.functor);
                        todo.extend([0, 1].map(|index| {
                            (self.heap.layout(copy).offset_of(index), self.heap.arg(pair, index))
                        }));
                        copy
                    }
                    _ if goal.is_var() => self.heap.compound(atom!("call"), &[goal]),
                    _ => goal,
                };
            self.heap.set(place, copy);
        }
        self.heap.get(root)
    }

    /// Adds a clause, as seen from the module.
    pub fn add_clause(&mut self, module: Atom, clause: Cell, adding: Adding) -> Result<(PredId, ClauseId)> {
        let (head, body) = self.split_clause(module, clause)?;
        let functor = self.heap.as_callable(head.term).expect("a head is callable").0;
        let content = Content::new(&mut self.heap, head.term, body)?;
        // A program that asserts without end leaves the next query room for its atoms and results.
        let spared = if let Adding::Asserted(_) = adding { self.settings.data_limit / 64 } else { 0 };
        self.ensure_data_room(content.bytes() + spared)?;
        let (id, end, origin) = match adding {
            Adding::Asserted(end) => (self.dynamic_predicate(head.module, functor)?, end, None),
            Adding::Loaded(origin) => (self.loaded_predicate(head.module, functor)?, End::Back, origin),
        };
        let generation = self.note_change(id);
        let args = self.heap.as_callable(head.term).expect("a head is callable").1;
        let clause = self.db[id].clauses.add(&self.heap, args, (content, origin), end, generation);
        self.db.bytes += self.db[id].clauses[clause].bytes();
        Ok((id, clause))
    }

    /// The predicate that a file's clause goes to. It overrides an import.
    fn loaded_predicate(&mut self, module: Atom, functor: Functor) -> Result<PredId> {
        let id = self.own_predicate(module, functor)?;
        if self.db[id].definition != Definition::Dynamic {
            self.redefine(id, Definition::Static);
        }
        Ok(id)
    }

    #[inline]
    fn note_change(&mut self, id: PredId) -> u64 {
        self.db.generation += 1;
        if self.db[id].definition == Definition::Dynamic {
            self.reads.note_change(id);
        } else {
            self.program_version += 1;
            self.unlink(id);
        }
        self.db.generation
    }

    /// Erases a clause, unless that is done already.
    pub fn erase(&mut self, id: PredId, clause: ClauseId) {
        if self.db[id].clauses.get(clause).is_none_or(|clause| clause.is_erased()) {
            return;
        }
        let generation = self.note_change(id);
        self.db[id].clauses.erase(clause, generation);
        self.purge(id);
    }

    /// Frees the erased clauses of a predicate if no call can reach them.
    fn purge(&mut self, id: PredId) {
        let clauses = &self.db[id].clauses;
        if clauses.may_have_cursors && clauses.lingering() > clauses.patience {
            // Looking costs a step for each choice point, so wait for that many erasures to look again.
            let (is_open, steps) = self.has_cursor(id);
            let clauses = &mut self.db[id].clauses;
            clauses.may_have_cursors = is_open;
            clauses.patience = if is_open { clauses.lingering() } else { 0 } + steps / 4;
        }
        if !self.db[id].clauses.may_have_cursors {
            let mut freed = 0;
            self.db[id].clauses.purge(|mut clause| {
                freed += clause.bytes();
                self.retired.extend(clause.content.take_code());
            });
            self.db.bytes -= freed;
        }
    }

    /// Erases the clauses that `is_doomed` picks.
    pub fn erase_where(&mut self, id: PredId, is_doomed: impl Fn(&crate::database::Clause) -> bool) {
        let doomed: Vec<_> =
            self.db[id].clauses.iter().filter(|(_, clause)| is_doomed(clause)).map(|(id, _)| id).collect();
        self.erase_each(id, &doomed);
    }

    /// Erases clauses that are distinct and not erased yet.
    pub fn erase_each(&mut self, id: PredId, doomed: &[ClauseId]) {
        if doomed.len() == self.db[id].clauses.count() {
            self.db[id].clauses.prepare_to_erase_all();
        }
        doomed.iter().for_each(|&clause| self.erase(id, clause));
    }

    /// Erases every clause of a predicate, and makes it unknown.
    pub fn abolish(&mut self, id: PredId) {
        self.erase_where(id, |_| true);
        self.redefine(id, Definition::None);
        self.program_version += 1;
    }

    /// A term that stands for a clause.
    pub fn clause_reference(&mut self, id: PredId, clause: ClauseId) -> Cell {
        let birth = self.db[id].clauses[clause].birth();
        self.heap.term("$clause", &[id.0.into(), clause.0.into(), birth as i64].map(Cell::int))
    }

    /// The clause that a reference stands for, unless it is erased.
    pub fn referred_clause(&mut self, reference: Cell) -> Result<Option<(PredId, ClauseId)>> {
        let name = self.heap.atoms.intern("$clause");
        let Some([Some(id), Some(clause), Some(birth)]) =
            self.heap.matches(reference, name).map(|parts| parts.map(Cell::as_int))
        else {
            return Err(Error::expected("db_reference", reference));
        };
        let (id, clause) = (PredId(id as u32), ClauseId(clause as u32));
        let found = self.db.get(id).and_then(|predicate| predicate.clauses.get(clause));
        Ok(found.filter(|found| found.birth() == birth as u64 && !found.is_erased()).map(|_| (id, clause)))
    }
}
