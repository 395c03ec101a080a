//! `call/N`, as direct calls to the closures that it has been seen to call.

use cranelift_codegen::ir::condcodes::IntCC;

use super::classify::{Covered, Guess};
use super::path::{Known, Path, Term};
use super::region::Region;
use crate::compile::{Closure, Closures};
use crate::machine::Address;
use crate::term::{Functor, Tag, atom};

impl Region<'_> {
    /// `general` is the entry of `call/N` itself.
    pub fn call_closure(&mut self, closures: &Closures, general: Option<Address>) {
        let (arguments, known) = (self.read_all(&self.op.items), closures.known.borrow().clone());
        let (qualified, plain): (Vec<Closure>, Vec<Closure>) =
            known.iter().partition(|closure| closure.prefix.is_some());
        let mut others = Vec::new();
        let mut is_open = true;
        if !qualified.is_empty() {
            let (matched, unbound, rest) =
                self.functor_cases(arguments[0], Functor::new(atom!(":"), 2), Covered::ALL);
            others.extend(unbound.map(|case| case.0));
            if let Some(term) = self.enter_case(matched) {
                let cell = self.cell(term);
                let [prefix, goal] =
                    [1, 2].map(|index| Term::Cell(self.heap_word(cell, Tag::Struct, index), Known::Nothing));
                self.dispatch(Some(prefix), goal, &qualified, &mut others);
            }
            is_open = self.join(rest).is_some();
        }
        if is_open {
            let goal = self.read(self.op.items[0]);
            self.dispatch(None, goal, &plain, &mut others);
        }
        if !closures.has_others.get() {
            others.into_iter().for_each(|path| self.miss_on(path));
        } else if self.join(others).is_some() {
            self.call(general);
        }
    }

    /// Ends the current path with a call to the closure that the goal is, or else in `others`.
    fn dispatch(&mut self, prefix: Option<Term>, goal: Term, closures: &[Closure], others: &mut Vec<Path>) {
        let prefix = prefix.map(|prefix| self.dereference(prefix));
        let has_compounds = closures.iter().any(|closure| !closure.key.is_immediate());
        let cases = self.classify(
            goal,
            if has_compounds { Guess::Tag(Tag::Struct) } else { Guess::None },
            Covered::ALL,
        );
        others.extend(cases.unbound.map(|case| case.0));
        for (case, is_compound) in [(cases.guessed, true), (cases.other, false)] {
            let Some(goal) = self.enter_case(case) else { continue };
            let cell = self.cell(goal);
            let key = if is_compound { self.heap_word(cell, Tag::Struct, 0) } else { cell };
            for closure in closures.iter().filter(|closure| closure.key.is_immediate() != is_compound) {
                let mut matches = self.asm.test(IntCC::Equal, key, closure.key.bits() as i64);
                if let (Some(prefix), Some(module)) = (prefix, closure.prefix) {
                    let is_module =
                        self.asm.test(IntCC::Equal, prefix, crate::term::Cell::from(module).bits() as i64);
                    matches = self.asm.both(matches, is_module);
                }
                let path = self.fork(matches);
                self.detour(path, |region| {
                    let own = if is_compound { Functor::from_header(closure.key).arity() } else { 0 };
                    let argument =
                        |index| Term::Cell(region.heap_word(cell, Tag::Struct, index), Known::Nothing);
                    let mut arguments: Vec<Term> = (1..=own).map(argument).collect();
                    arguments.extend(region.read_all(&region.op.items[1..]));
                    region.enter(region.m.links.entry(closure.predicate), arguments);
                });
            }
            others.push(self.aside());
        }
    }
}
