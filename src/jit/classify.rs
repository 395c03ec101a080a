//! Finding out what a term is, in as few tests as what the interpreter has seen allows.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::path::{Known, Path, Term};
use super::region::Region;
use super::terms::tag_of;
use crate::compile::Kind;
use crate::term::{Cell, Functor, Tag};

/// What a term is likely to be, which is tested before it is even dereferenced.
#[derive(Clone, Copy, PartialEq)]
pub enum Guess {
    None,
    Tag(Tag),
    Const(Cell),
}

/// Which cases get code, beside the guess. The others miss.
#[derive(Clone, Copy)]
pub struct Covered {
    pub unbound: bool,
    pub other: bool,
}

impl Covered {
    pub const ALL: Covered = Covered { unbound: true, other: true };
    pub const NONE: Covered = Covered { unbound: false, other: false };
}

/// A path on which a term was found to be one thing, with the term dereferenced.
pub type Case = Option<(Path, Term)>;

#[derive(Default)]
pub struct Cases {
    pub guessed: Case,
    pub unbound: Case,
    /// Bound, and not as guessed.
    pub other: Case,
}

impl Region<'_> {
    pub fn has_tag(&mut self, cell: Value, tag: Tag) -> Value {
        let untagged = self.asm.add(cell, -(tag as i64));
        let rest = self.asm.and(untagged, 7);
        self.asm.test(IntCC::Equal, rest, 0)
    }

    pub fn is_immediate(&mut self, cell: Value) -> Value {
        let kind = self.asm.and(cell, 6);
        self.asm.test(IntCC::Equal, kind, 2)
    }

    /// Whether a register may hold a value in place of a reference that leads to it.
    pub fn may_skip_references(&self) -> bool {
        !self.m.heap.atoms.has_named_setarg()
    }

    /// Whether the op needs code for bound variables. The interpreter does not watch closures for them.
    fn follows_bindings(&self) -> bool {
        self.op.has_followed.get()
            || matches!(self.op.kind, Kind::Call(..) | Kind::Execute(..) | Kind::Qualify(_))
    }

    /// Ends the current path by telling what a term is.
    pub fn classify(&mut self, term: Term, guess: Guess, covered: Covered) -> Cases {
        let is_guessed = match (term, term.known(), guess) {
            (_, known, _) if known.is_unbound() => {
                return Cases { unbound: self.case(term, covered.unbound), ..Cases::default() };
            }
            (Term::Const(cell), _, Guess::Const(guess)) => cell == guess,
            (Term::Const(cell), _, Guess::Tag(tag)) => cell.tag() == tag,
            (_, Known::Int, Guess::Tag(tag)) => tag == Tag::Int,
            (_, Known::Float, Guess::Tag(tag)) => tag == Tag::Boxed,
            (_, Known::Compound(functor), Guess::Tag(tag)) => tag == tag_of(functor),
            (Term::Cell(cell, known), Known::Nothing, _)
            | (Term::Cell(cell, known), Known::Bound | Known::Int, Guess::Tag(_) | Guess::Const(_)) => {
                return self.inspect(cell, known, guess, covered);
            }
            _ => false,
        };
        if is_guessed {
            Cases { guessed: self.case(term, true), ..Cases::default() }
        } else {
            Cases { other: self.case(term, covered.other), ..Cases::default() }
        }
    }

    /// Ends the current path as a case, or with a miss.
    fn case(&mut self, term: Term, is_covered: bool) -> Case {
        if !is_covered {
            self.miss();
        }
        is_covered.then(|| (self.aside(), term))
    }

    fn inspect(&mut self, original: Value, known: Known, guess: Guess, covered: Covered) -> Cases {
        let (mut cell, mut again) = (original, None);
        if known == Known::Nothing && self.follows_bindings() {
            let (block, parameters) = self.asm.block_with(1);
            self.asm.jump(block, &[original]);
            self.asm.enter(block);
            (cell, again) = (parameters[0], Some(block));
        }
        let refines = again.is_none() || self.may_skip_references();
        let found = |mut path: Path, term: Term| {
            if refines {
                path.terms.refine(Term::Cell(original, known), term);
            }
            Some((path, term))
        };
        let mut cases = Cases::default();
        let tests_for_variable = known == Known::Nothing && (again.is_some() || covered.unbound);
        if let Some((is_guessed, term)) = self.test_guess(cell, guess) {
            if !tests_for_variable && !covered.other {
                self.guard(is_guessed);
                return Cases { guessed: found(self.aside(), term), ..cases };
            }
            cases.guessed = found(self.fork(is_guessed), term);
        }
        // Until an attributed variable exists, a reference is an offset as it stands.
        let has_attributes = self.m.heap.has_attributes();
        let is_bound = |region: &mut Self| region.asm.and(cell, if has_attributes { 6 } else { 7 });
        if !tests_for_variable {
            if known == Known::Nothing {
                let is_bound = is_bound(self);
                self.guard(is_bound);
            }
            let term = Term::Cell(cell, if known == Known::Nothing { Known::Bound } else { known });
            return Cases {
                other: self.case(term, covered.other).and_then(|(path, term)| found(path, term)),
                ..cases
            };
        }
        let is_bound = is_bound(self);
        if covered.other {
            cases.other = found(self.fork(is_bound), Term::Cell(cell, Known::Bound));
        } else {
            self.guard_against(is_bound);
        }
        let offset = if has_attributes { self.asm.and(cell, !7) } else { cell };
        let next = self.heap_word(offset, Tag::Ref, 0);
        let leads_on = self.asm.ins().icmp(IntCC::NotEqual, next, cell);
        match again {
            Some(again) => self.asm.jump_if(leads_on, again, &[next]),
            None => self.guard_against(leads_on),
        }
        if has_attributes && covered.unbound {
            let is_attributed = self.asm.and(cell, 1);
            self.guard_against(is_attributed);
        }
        let var = self.case(Term::Cell(cell, Known::Unbound), covered.unbound);
        Cases { unbound: var.and_then(|(path, term)| found(path, term)), ..cases }
    }

    /// Whether the cell is as guessed, and what it then is.
    fn test_guess(&mut self, cell: Value, guess: Guess) -> Option<(Value, Term)> {
        let known = |tag| match tag {
            Tag::Int => Known::Int,
            Tag::List => Known::Compound(Functor::LIST),
            _ => Known::Bound,
        };
        match guess {
            Guess::None => None,
            Guess::Tag(tag) => Some((self.has_tag(cell, tag), Term::Cell(cell, known(tag)))),
            Guess::Const(own) => {
                Some((self.asm.test(IntCC::Equal, cell, own.bits() as i64), Term::Const(own)))
            }
        }
    }

    /// Goes on with a case, if there is one, and gives its term.
    pub fn enter_case(&mut self, case: Case) -> Option<Term> {
        let (path, term) = case?;
        self.resume(path);
        Some(term)
    }

    /// Goes on where the term has this tag, and misses elsewhere.
    pub fn expect(&mut self, term: Term, tag: Tag) -> Option<Term> {
        let cases = self.classify(term, Guess::Tag(tag), Covered::NONE);
        self.enter_case(cases.guessed)
    }

    /// The cases where the term has this functor and where it is unbound, then the paths where it is
    /// anything else.
    pub fn functor_cases(
        &mut self,
        term: Term,
        functor: Functor,
        covered: Covered,
    ) -> (Case, Case, Vec<Path>) {
        let Cases { guessed, unbound, other } = self.classify(term, Guess::Tag(tag_of(functor)), covered);
        let mut others: Vec<Path> = other.into_iter().map(|case| case.0).collect();
        let matched = self.enter_case(guessed).and_then(|term| match term.known() {
            Known::Compound(own) if own == functor => Some((self.aside(), term)),
            Known::Compound(_) => {
                others.extend(self.case(term, covered.other).map(|case| case.0));
                None
            }
            _ => {
                let cell = self.cell(term);
                let header = self.heap_word(cell, Tag::Struct, 0);
                let differs = self.asm.test(IntCC::NotEqual, header, functor.header().bits() as i64);
                if covered.other {
                    others.push(self.fork(differs))
                } else {
                    self.guard_against(differs)
                }
                let matched = Term::Cell(cell, Known::Compound(functor));
                self.path.terms.refine(term, matched);
                Some((self.aside(), matched))
            }
        });
        (matched, unbound, others)
    }

    /// Dereferences a term, whatever it is.
    pub fn dereference(&mut self, term: Term) -> Value {
        let Term::Cell(_, Known::Nothing) = term else { return self.cell(term) };
        let (done, result) = self.asm.block_with(1);
        let before = self.path.clone();
        let cases = self.classify(term, Guess::None, Covered::ALL);
        for case in [cases.unbound, cases.other] {
            if let Some(Term::Cell(cell, _)) = self.enter_case(case) {
                self.asm.jump(done, &[cell]);
            }
        }
        self.resume(Path { block: done, ..before });
        if self.may_skip_references() {
            self.path.terms.refine(term, Term::Cell(result[0], Known::Nothing));
        }
        result[0]
    }
}
