//! Remembering the results of pure calls, with no change to the program, and `:- table` for those that ask.
//!
//! [`policy`] picks the predicates, and gives each a [`wrapper`] that looks its calls up in the [`table`].
//! A result is failure, or the first [`answer`]: asking for another runs the call for real.

mod answer;
mod key;
mod policy;
mod table;
pub mod tabling;
mod wrapper;

use indexmap::IndexMap;

use crate::compile::PredId;
use crate::database::{Definition, Predicate};
use crate::machine::{Machine, Solutions, builtins};
use crate::term::{Cell, atom};

#[derive(Default)]
struct Memo {
    table: table::Table,
    calls: wrapper::Calls,
    accounts: IndexMap<PredId, policy::Account, foldhash::fast::FixedState>,
    schedule: policy::Schedule,
    /// The inferences that hits have spared, each hit counting for at most [`policy::MAX_GAIN`].
    spared: u64,
    /// Buffers for the key being built, and for the terms that its cells stand for.
    key: Vec<Cell>,
    places: Vec<Cell>,
}

/// Lets the machine remember results and table predicates.
pub fn install(m: &mut Machine) {
    m.hooks.poll.push(policy::review);
    m.hooks.mark_atoms.push(|m, marks| {
        let memo = m.state.get::<Memo>();
        memo.table.mark_atoms(marks);
        memo.calls.mark_atoms(marks);
        tabling::mark_atoms(m, marks);
    });
    m.register(BUILTINS);
    m.register(tabling::BUILTINS);
}

builtins! {
    /// memo_statistics(-Hits) is det.
    /// Hits has a pair `Module:Name/Arity-Count` for each predicate whose calls the memo has answered.
    impure det "memo_statistics"(m, list: Cell) {
        let mut pairs = Vec::new();
        for (&id, account) in m.state.get::<Memo>().accounts.iter().filter(|(_, account)| account.hits > 0) {
            let indicator = m.heap.indicator(m.db[id].functor);
            let qualified = m.heap.compound(atom!(":"), &[m.db[id].module.into(), indicator]);
            pairs.push(m.heap.compound(atom!("-"), &[qualified, Cell::int(account.hits as i64)]));
        }
        let pairs = m.heap.list(&pairs);
        Ok(m.heap.unify(list, pairs))
    }

    /// '$dynamic_predicate'(?Module, ?Name, ?Arity) is nondet.
    impure nondet "$dynamic_predicate"(m, _module: Cell, _name: Cell, _arity: Cell) {
        let recorded = m.heap.atoms.intern("$recorded");
        let is_state = |own: &Predicate| own.module == recorded || !m.db.is_library(own.module);
        let all = m.db.predicates().map(|(_, own)| own).filter(|own| own.definition == Definition::Dynamic && is_state(own));
        let rows: Vec<[Cell; 3]> = all.map(|own| [own.module.into(), own.functor.name().into(), own.functor.arity().into()]).collect();
        Ok(Solutions::lazy(rows.into_iter(), |m, row| Ok((0..3).all(|index| m.heap.unify(m.arg(index), row[index])))))
    }
}
