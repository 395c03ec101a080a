//! Which source a clause belongs to, and the checks on how clauses are written.

use super::consult::current;
use super::{Loading, Problem};
use crate::compile::PredId;
use crate::database::Definition;
use crate::machine::{Adding, Machine};
use crate::syntax::Parsed;
use crate::term::{Atom, Cell, Result, atom};

/// Adds a clause of the source being loaded.
pub fn add(m: &mut Machine, clause: Cell) -> Result<()> {
    let &mut Loading { name, module, origin, .. } = current(m);
    let (id, added) = m.add_clause(module, clause, Adding::Loaded(Some(origin)))?;
    let loading = current(m);
    if loading.previous.replace(id) == Some(id) {
        return Ok(());
    }
    let is_first = loading.defined.insert(id);
    let is_claimed_now = m.loader().claim(id);
    let predicate = &m.db[id];
    if predicate.is_multifile {
        return Ok(());
    }
    let may_be_apart = predicate.is_discontiguous || predicate.definition == Definition::Dynamic;
    if !is_first && !may_be_apart && !m.loader().silenced.contains("discontiguous") {
        m.complain(Problem::Discontiguous(id));
    }
    if m.db[id].file.replace(name).is_some_and(|earlier| earlier != name) && is_claimed_now {
        replace_clauses(m, id, m.db[id].clauses[added].birth());
    }
    Ok(())
}

/// Gives each static predicate of `=>` rules a last clause, for the calls that none of them matches.
pub fn close_matching_rules(m: &mut Machine) -> Result<()> {
    let origin = Some(current(m).origin);
    for id in std::mem::take(&mut current(m).matching) {
        let predicate = &m.db[id];
        if predicate.definition == Definition::Static && !predicate.is_multifile {
            let (module, head) = (predicate.module, m.heap.most_general(predicate.functor));
            let kind = m.heap.atom("matching_rule");
            let formal = [m.heap.term("existence_error", &[kind, head]), m.heap.new_var()];
            let ball = m.heap.compound(atom!("error"), &formal);
            let body = m.heap.compound(atom!("throw"), &[ball]);
            let clause = m.heap.compound(atom!(":-"), &[head, body]);
            m.add_clause(module, clause, Adding::Loaded(origin))?;
        }
    }
    Ok(())
}

/// Leaves a predicate that another source defined with its newest clause alone.
fn replace_clauses(m: &mut Machine, id: PredId, newest: u64) {
    let older = m.db[id].clauses.iter().map(|(_, clause)| clause).find(|clause| clause.birth() != newest);
    if let Some(origin) = older.map(|clause| clause.origin) {
        m.complain(Problem::Redefined(id, origin));
        m.erase_where(id, |clause| clause.birth() != newest);
    }
}

/// Removes what a source and the files that it includes have defined.
pub fn unload(m: &mut Machine, name: Atom) {
    let loaded = &mut m.loader().loaded;
    let Some(source) = loaded.get_mut(&name) else { return };
    let (predicates, mut files) = (std::mem::take(&mut source.predicates), vec![name]);
    // An included file is remembered after its includer.
    for (&file, included) in &*loaded {
        if included.includer.is_some_and(|includer| files.contains(&includer)) {
            files.push(file);
        }
    }
    for id in predicates {
        m.erase_where(id, |clause| clause.origin.is_some_and(|origin| files.contains(&origin.file)));
        let predicate = &mut m.db[id];
        if predicate.file == Some(name) && predicate.clauses.count() == 0 && !predicate.is_multifile {
            (predicate.file, predicate.is_discontiguous, predicate.is_tabled) = (None, false, false);
            m.set_meta_arguments(id, Vec::new());
            m.abolish(id);
        }
    }
}

pub fn check_singletons(m: &mut Machine, parsed: &Parsed) {
    let lone =
        parsed.variables.iter().filter(|(name, found)| found.occurrences == 1 && !name.starts_with('_'));
    let lone: Vec<_> = lone.map(|(&name, found)| (name.to_owned(), found.first)).collect();
    let is_query = m.heap.matches::<1>(parsed.term, atom!("?-")).is_some();
    if !lone.is_empty() && !is_query && !m.loader().silenced.contains("singleton") {
        m.complain(Problem::Singletons(lone));
    }
}
