//! What a term of a source becomes before it is added: hooks, grammar rules, `=>` rules and loops.

use super::{dcg, library};
use crate::machine::{Machine, Solutions, builtins};
use crate::term::{Atom, Attributes, Cell, Error, Functor, Heap, Result, atom};

builtins! {
    /// expand_term(+Term, -Expanded) is det.
    /// Expanded is the clause, or the list of clauses, that Term would be loaded as.
    impure callback "expand_term"(m, term: Cell, expanded: Cell) {
        let (wanted, module) = (m.root(expanded), m.loader().source_module());
        let expanded = expand(m, module, term)?;
        Ok(m.heap.unify(m.rooted(wanted), expanded))
    }

    /// dcg_translate_rule(+Rule, -Clause) is semidet.
    /// Clause is what the grammar rule stands for.
    pure det "dcg_translate_rule"(m, rule: Cell, clause: Cell) {
        let Some([head, body]) = m.heap.matches(rule, atom!("-->")) else { return Ok(false) };
        let translated = dcg::translate_rule(&mut m.heap, head, body)?;
        Ok(m.heap.unify(clause, translated))
    }

    /// phrase(:Grammar, ?List) is nondet.
    /// Grammar, a non-terminal or the body of a rule, describes the whole of List.
    pure nondet "phrase"(m, grammar: Cell, list: Cell) { phrase(&mut m.heap, grammar, list, Cell::NIL) }

    /// phrase(:Grammar, ?List, ?Rest) is nondet.
    /// Grammar describes the start of List, up to Rest.
    pure nondet "phrase"(m, grammar: Cell, list: Cell, rest: Cell) { phrase(&mut m.heap, grammar, list, rest) }
}

fn phrase(heap: &mut Heap, grammar: Cell, list: Cell, rest: Cell) -> Result<Solutions> {
    if heap.strip_module(atom!("user"), grammar).1.is_var() {
        return Err(Error::instantiation());
    }
    let is_list = |term: Cell| term.is_var() || term == Cell::NIL || heap.uncons(term).is_some();
    if let Some(culprit) = [list, rest].into_iter().find(|&term| !is_list(term)) {
        return Err(Error::wrong_type("list", culprit));
    }
    dcg::translate_body(heap, grammar, list, rest).map(Solutions::Goal)
}

/// The clause or the list of clauses that a term stands for.
pub fn expand(m: &mut Machine, module: Atom, mut term: Cell) -> Result<Cell> {
    if term.is_var() {
        return Ok(term);
    }
    let has_hooks = !m.loader().is_in_library();
    if has_hooks {
        term = apply_term_hooks(m, module, term)?;
    }
    if m.heap.list_end(term).tail == Cell::NIL {
        let clauses = m.heap.list_items(term)?.into_iter().map(|rule| translate(&mut m.heap, rule));
        let clauses = clauses.collect::<Result<Vec<_>>>()?;
        return Ok(m.heap.list(&clauses));
    }
    term = translate(&mut m.heap, term)?;
    let goal_hook = Functor::new(atom!("goal_expansion"), 2);
    if has_hooks && m.db.resolve(module, goal_hook).is_some_and(|hook| m.db[hook].clauses.count() > 0) {
        term = rewrite_with_library(m, "expansion", "expand_clause", module.into(), term)?;
    }
    if has_hooks && has_loop(&m.heap, term) {
        // The generation is new for each clause, and so are the names.
        let prefix = m.heap.atom(&format!("$loop_{}_", m.db.generation));
        term = rewrite_with_library(m, "loops", "compile_loops", prefix, term)?;
    }
    Ok(term)
}

fn apply_term_hooks(m: &mut Machine, module: Atom, mut term: Cell) -> Result<Cell> {
    let hook = Functor::new(atom!("term_expansion"), 2);
    let homes = [module, atom!("user"), atom!("system")];
    for &home in &homes[usize::from(module == atom!("user"))..] {
        let is_defined = m.db.find(home, hook).is_some_and(|hook| m.db[hook].clauses.count() > 0);
        if is_defined && m.heap.list_end(term).tail != Cell::NIL {
            term = rewrite(m, home, hook.name(), &[], term)?;
        }
    }
    Ok(term)
}

fn rewrite_with_library(m: &mut Machine, library: &str, name: &str, first: Cell, term: Cell) -> Result<Cell> {
    let (first, term) = (m.root(first), m.root(term));
    let home = library::load(m, library::find(library).expect("it is embedded"));
    let (term, first, name) = (m.release(term), m.release(first), m.heap.atoms.intern(name));
    rewrite(m, home?, name, &[first], term)
}

/// What `name(Leading…, Term, Result)` makes of the term, or the term itself if that fails.
fn rewrite(m: &mut Machine, module: Atom, name: Atom, leading: &[Cell], term: Cell) -> Result<Cell> {
    let result = m.heap.new_var();
    let goal = m.heap.compound(name, &[leading, &[term, result]].concat());
    let pair = m.heap.compound(atom!("-"), &[term, result]);
    let pair = m.root(pair);
    let succeeded = m.solve_once(module, goal);
    let pair = m.release(pair);
    Ok(m.heap.arg(m.heap.layout(pair), succeeded?.into()))
}

fn translate(heap: &mut Heap, term: Cell) -> Result<Cell> {
    if let Some([head, body]) = heap.matches(term, atom!("-->")) {
        dcg::translate_rule(heap, head, body)
    } else if let Some([head, body]) = heap.matches(term, atom!("=>")) {
        matching_rule(heap, head, body)
    } else {
        Ok(term)
    }
}

/// The clause for `Head, Guard => Body`, which commits once the call is an instance of Head.
fn matching_rule(heap: &mut Heap, head: Cell, body: Cell) -> Result<Cell> {
    let [head, guard] = heap.matches(head, atom!(",")).unwrap_or([head, atom!("true").into()]);
    let (functor, _) = heap.as_callable(head).ok_or_else(|| Error::expected("callable", head))?;
    let call = heap.most_general(functor);
    let pattern = heap.duplicate(head, Attributes::Drop);
    let goals = [
        heap.term("subsumes_term", &[pattern, call]),
        heap.term("=", &[head, call]),
        guard,
        atom!("!").into(),
    ];
    let body = goals.into_iter().rfold(body, |rest, goal| heap.compound(atom!(","), &[goal, rest]));
    Ok(heap.compound(atom!(":-"), &[call, body]))
}

/// Whether a rule holds a `do` loop, which its first iterator tells from a program's own `do/2`.
fn has_loop(heap: &Heap, clause: Cell) -> bool {
    let is_loop = |term| {
        let [iterators, _] = heap.matches(term, atom!("do"))?;
        let first = heap.matches(iterators, atom!(",")).map_or(iterators, |[first, _]| first);
        let name = heap.atoms.text(heap.as_compound(first)?.name());
        matches!(name, "foreach" | "foreacharg" | "for" | "fromto" | "count" | "param").then_some(())
    };
    heap.matches(clause, atom!(":-")).is_some_and(|[_, body]| heap.find_subterm(body, is_loop).is_some())
}
