//! Adding, inspecting and erasing clauses.

use smallvec::SmallVec;

use crate::database::{Definition, End, MAX_ARITY, Signature};
use crate::machine::{Adding, Arg, Goal, Machine, builtins, lookup};
use crate::term::{Atom, Cell, Error, Functor, Number, Result, atom};

builtins! {
    /// asserta(:Clause) is det.
    /// Adds Clause before the other clauses of its predicate, which must be dynamic or new.
    impure long "asserta"(m, clause: Cell) { add(m, clause, End::Front) }

    /// assertz(:Clause) is det.
    /// Adds Clause after the other clauses of its predicate, which must be dynamic or new.
    impure long "assertz"(m, clause: Cell) { add(m, clause, End::Back) }

    /// assert(:Clause) is det.
    /// The same as `assertz/1`.
    impure long "assert"(m, clause: Cell) { add(m, clause, End::Back) }

    /// asserta(:Clause, -Reference) is det.
    /// Like `asserta/1`, and gives a reference for `erase/1` and `clause/3`.
    impure long "asserta"(m, clause: Cell, reference: Cell) { add_referred(m, clause, End::Front, reference) }

    /// assertz(:Clause, -Reference) is det.
    /// Like `assertz/1`, and gives a reference for `erase/1` and `clause/3`.
    impure long "assertz"(m, clause: Cell, reference: Cell) { add_referred(m, clause, End::Back, reference) }

    /// assert(:Clause, -Reference) is det.
    /// The same as `assertz/2`.
    impure long "assert"(m, clause: Cell, reference: Cell) { add_referred(m, clause, End::Back, reference) }

    /// clause(:Head, ?Body) is nondet.
    /// The program has the clause `Head :- Body`. The body of a fact is `true`.
    pure code "clause"(2) { lookup::clause }

    /// clause(:Head, ?Body, ?Reference) is nondet.
    /// Like `clause/2`, with the clause's reference. Either Head or Reference must be bound.
    pure code "clause"(3) { lookup::clause }

    /// retract(:Clause) is nondet.
    /// Erases the first clause that unifies with Clause, and the next on backtracking.
    impure code "retract"(1) { lookup::retract }

    /// retractall(:Head) is det.
    /// Erases every clause whose head unifies with Head. An unknown predicate becomes dynamic.
    impure det "retractall"(m, head: Goal) { retract_all(m, head) }

    /// erase(+Reference) is semidet.
    /// Erases the clause that Reference stands for. Fails if it is erased already.
    impure callback "erase"(m, reference: Cell) {
        Ok(m.referred_clause(reference)?.map(|(id, clause)| m.erase(id, clause)).is_some())
    }

    /// abolish(:Indicator) is det.
    /// Erases every clause of the predicate `Name/Arity`, which becomes unknown.
    impure callback "abolish"(m, indicator: Cell) {
        let (module, indicator) = m.heap.strip_module(m.context, indicator);
        let functor = indicated(m, indicator)?;
        abolish(m, module, functor)
    }

    /// abolish(:Name, +Arity) is det.
    /// The same as `abolish(Name/Arity)`.
    impure callback "abolish"(m, name: Cell, arity: Cell) {
        let (module, name) = m.heap.strip_module(m.context, name);
        let functor = predicate_functor(m, name, arity)?;
        abolish(m, module, functor)
    }
}

#[inline]
fn add(m: &mut Machine, clause: Cell, end: End) -> Result<bool> {
    m.add_clause(m.context, clause, Adding::Asserted(end)).map(|_| true)
}

fn add_referred(m: &mut Machine, clause: Cell, end: End, reference: Cell) -> Result<bool> {
    if !reference.is_var() {
        return Err(Error::uninstantiation(reference));
    }
    let (id, clause) = m.add_clause(m.context, clause, Adding::Asserted(end))?;
    let made = m.clause_reference(id, clause);
    Ok(m.heap.unify(reference, made))
}

fn retract_all(m: &mut Machine, head: Goal) -> Result<bool> {
    let (functor, args) = m.heap.as_callable(head.term).expect("a goal is callable");
    let args = SmallVec::<Cell, 8>::from(args);
    let inherited =
        m.db.resolve(head.module, functor).filter(|&id| m.db[id].definition == Definition::Dynamic);
    let id = inherited.map_or_else(|| m.dynamic_predicate(head.module, functor), Ok)?;
    let (signature, generation) = (Signature::of(&m.heap, &args), m.db.generation);
    let clauses = &mut m.db[id].clauses;
    let mut cursor = clauses.select(&mut m.heap, &args, signature, generation);
    let mut doomed = SmallVec::<_, 8>::new();
    while let Some(clause) = clauses.advance(&mut cursor, signature) {
        let matches = m.heap.tentatively(|heap| {
            let own = clauses[clause].instantiate(heap).0;
            heap.unify(own, head.term)
        });
        doomed.extend(matches.then_some(clause));
    }
    m.erase_each(id, &doomed);
    Ok(true)
}

fn abolish(m: &mut Machine, module: Atom, functor: Functor) -> Result<bool> {
    let id = m.own_predicate(module, functor)?;
    m.abolish(id);
    Ok(true)
}

fn predicate_functor(m: &mut Machine, name: Cell, arity: Cell) -> Result<Functor> {
    if name.is_var() || arity.is_var() {
        return Err(Error::instantiation());
    }
    let name = Atom::read(m, name)?;
    let is_huge = matches!(m.heap.as_number(arity), Some(Number::Big(_)));
    match if is_huge { usize::MAX } else { usize::read(m, arity)? } {
        arity @ 0..=MAX_ARITY => Ok(Functor::new(name, arity)),
        _ => Err(Error::representation("max_arity")),
    }
}

/// The predicate that `Name/Arity` or `Name//Arity` stands for.
pub fn indicated(m: &mut Machine, indicator: Cell) -> Result<Functor> {
    if let Some([name, arity]) = m.heap.matches(indicator, atom!("//")) {
        return predicate_functor(m, name, arity).map(|rule| Functor::new(rule.name(), rule.arity() + 2));
    }
    match m.heap.matches(indicator, atom!("/")) {
        Some([name, arity]) => predicate_functor(m, name, arity),
        None => Err(Error::expected("predicate_indicator", indicator)),
    }
}
