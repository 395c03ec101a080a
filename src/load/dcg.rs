//! Translates grammar rules into clauses.

use crate::syntax::TextAs;
use crate::term::{Cell, Error, Heap, Result, Tag, View, atom};

/// The clause for the rule `head --> body`.
pub fn translate_rule(heap: &mut Heap, head: Cell, mut body: Cell) -> Result<Cell> {
    let (mut start, end) = (heap.new_var(), heap.new_var());
    if let Some([head, pushback]) = heap.matches(head, atom!(",")) {
        let middle = heap.new_var();
        let head = non_terminal(heap, head, start, end)?;
        let body = translate_body(heap, body, start, middle)?;
        let pushback = terminals(heap, pushback, end, middle)?;
        let body = heap.compound(atom!(","), &[body, pushback]);
        return Ok(heap.compound(atom!(":-"), &[head, body]));
    }
    // Leading terminals go in the head, where indexing sees them.
    let mut input = start;
    let (first, rest) =
        heap.matches(body, atom!(",")).map_or((body, None), |[first, rest]| (first, Some(rest)));
    if first == Cell::NIL || first.tag() == Tag::List || matches!(heap.view(first), View::Str(_)) {
        let Some(rest) = rest else {
            let input = terminal_list(heap, first, end)?;
            return non_terminal(heap, head, input, end);
        };
        (start, body) = (heap.new_var(), rest);
        input = terminal_list(heap, first, start)?;
    }
    let head = non_terminal(heap, head, input, end)?;
    let body = translate_body(heap, body, start, end)?;
    Ok(heap.compound(atom!(":-"), &[head, body]))
}

/// A part of a body, to translate into the variable `goal`.
struct Part {
    body: Cell,
    start: Cell,
    end: Cell,
    goal: Cell,
}

/// The goal that parses `body` from the list `start`, leaving `end`.
pub fn translate_body(heap: &mut Heap, body: Cell, start: Cell, end: Cell) -> Result<Cell> {
    let whole = heap.new_var();
    let mut parts = vec![Part { body, start, end, goal: whole }];
    while let Some(part) = parts.pop() {
        heap.ensure_room(heap.top() / size_of::<Cell>())?;
        let goal = translate_part(heap, &part, &mut parts)?;
        heap.bind(part.goal, goal);
    }
    Ok(heap.deref(whole))
}

fn translate_part(
    heap: &mut Heap,
    &Part { body, start, end, .. }: &Part,
    parts: &mut Vec<Part>,
) -> Result<Cell> {
    let mut later = |heap: &mut Heap, body, start, end| {
        let goal = heap.new_var();
        parts.push(Part { body, start, end, goal });
        goal
    };
    let reads_nothing = |heap: &mut Heap, goal| {
        let same = heap.compound(atom!("="), &[end, start]);
        heap.compound(atom!(","), &[goal, same])
    };
    let compound = match heap.view(body) {
        View::Var(body) => return Ok(heap.term("phrase", &[body, start, end])),
        View::Atom(name) if name == atom!("!") => return Ok(reads_nothing(heap, body)),
        View::Atom(name) if name == atom!("{}") => return terminals(heap, Cell::NIL, start, end),
        View::Compound(compound) if heap.uncons(body).is_none() => compound,
        View::Atom(name) if Cell::atom(name) != Cell::NIL => return non_terminal(heap, body, start, end),
        View::Atom(_) | View::Compound(_) | View::Str(_) => return terminals(heap, body, start, end),
        _ => return Err(Error::wrong_type("callable", body)),
    };
    let name = compound.name();
    Ok(match *heap.args(compound) {
        [first, second] if [atom!(","), atom!("->"), atom!("*->")].contains(&name) => {
            let middle = heap.new_var();
            let goals = [later(heap, first, start, middle), later(heap, second, middle, end)];
            heap.compound(name, &goals)
        }
        [either, or] if name == atom!(";") || name == atom!("|") => {
            let goals = [later(heap, either, start, end), later(heap, or, start, end)];
            heap.compound(atom!(";"), &goals)
        }
        [module, inside] if name == atom!(":") => {
            let goal = later(heap, inside, start, end);
            heap.compound(name, &[module, goal])
        }
        [negated] if name == atom!("\\+") => {
            let anywhere = heap.new_var();
            let goal = later(heap, negated, start, anywhere);
            let negation = heap.compound(name, &[goal]);
            reads_nothing(heap, negation)
        }
        [goal] if name == atom!("{}") => reads_nothing(heap, goal),
        _ => non_terminal(heap, body, start, end)?,
    })
}

fn non_terminal(heap: &mut Heap, term: Cell, start: Cell, end: Cell) -> Result<Cell> {
    let (module, term) = heap.strip_module(atom!(""), term);
    let (functor, arguments) = heap.as_callable(term).ok_or_else(|| Error::expected("callable", term))?;
    let arguments = [arguments, &[start, end]].concat();
    let goal = heap.compound(functor.name(), &arguments);
    Ok(if module == atom!("") { goal } else { heap.compound(atom!(":"), &[module.into(), goal]) })
}

fn terminals(heap: &mut Heap, terminals: Cell, start: Cell, end: Cell) -> Result<Cell> {
    let list = terminal_list(heap, terminals, end)?;
    Ok(heap.compound(atom!("="), &[start, list]))
}

fn terminal_list(heap: &mut Heap, terminals: Cell, tail: Cell) -> Result<Cell> {
    if let View::Str(text) = heap.view(terminals) {
        let text = text.to_owned();
        return Ok(TextAs::Codes.build_with_tail(heap, &text, tail));
    }
    let items = heap.list_items(terminals)?;
    Ok(heap.list_with_tail(items, tail))
}
