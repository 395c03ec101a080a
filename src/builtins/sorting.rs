//! Comparing and sorting in the standard order, and grouping the answers of `bagof/3`.

use crate::machine::{Arg, Machine, builtins};
use crate::term::{Atom, Cell, Compound, Error, Heap, Result, Set, Variables, View, atom, rank_of, signal};

builtins! {
    /// compare(?Order, @Term1, @Term2) is semidet.
    /// Order is `<`, `=` or `>`, as the terms stand in the standard order.
    pure det "compare"(m, order: Cell, left: Cell, right: Cell) {
        if !order.is_var() && !Heap::ORDERS.contains(&Atom::read(m, order)?) {
            return Err(Error::domain("order", order));
        }
        let name = m.heap.order_of(left, right);
        Ok(m.heap.unify_immediate(order, name.into()))
    }

    /// sort(+List, -Sorted) is det.
    /// Sorted has the elements of List in the standard order, without duplicates.
    pure long "sort"(m, list: Cell, sorted: Cell) {
        let mut items = sorted_items(&m.heap, list, sorted)?;
        items.dedup_by(|later, earlier| identical(&m.heap, *earlier, *later));
        Ok(unify_list(m, items, sorted))
    }

    /// msort(+List, -Sorted) is det.
    /// Sorted has the elements of List in the standard order, duplicates included.
    pure long "msort"(m, list: Cell, sorted: Cell) {
        let items = sorted_items(&m.heap, list, sorted)?;
        Ok(unify_list(m, items, sorted))
    }

    /// keysort(+Pairs, -Sorted) is det.
    /// Sorts `Key-Value` pairs by their keys. Pairs with equal keys keep their order.
    pure long "keysort"(m, pairs: Cell, sorted: Cell) {
        let pairs = sorted_pairs(&m.heap, pairs)?;
        m.heap.ensure_partial_list(sorted)?;
        m.heap.items(sorted).filter(|item| !item.is_var()).try_for_each(|item| pair(&m.heap, item).map(drop))?;
        Ok(unify_list(m, pairs.into_iter().map(|(_, pair)| pair), sorted))
    }

    /// sort(+Key, +Order, +List, -Sorted) is det.
    /// Sorts on the argument at place Key, or on the whole element if Key is 0. Order is `@<` or `@>`,
    /// which keep the first of equal keys, or `@=<` or `@>=`, which keep all in their order.
    pure long "sort"(m, key: Cell, order: Atom, items: Vec<Cell>, sorted: Cell) {
        let path = match key {
            _ if key == Cell::int(0) => Vec::new(),
            _ if key.is_compound() => Vec::<usize>::read(m, key)?,
            _ => vec![usize::read(m, key)?],
        };
        let (is_descending, keeps_equals) = match m.heap.atoms.text(order) {
            "@<" | "<" => (false, false),
            "@=<" | "=<" => (false, true),
            "@>" | ">" => (true, false),
            "@>=" | ">=" => (true, true),
            _ => return Err(Error::domain("order", order)),
        };
        let keyed = items.into_iter().map(|item| Ok((key_at(m, item, &path)?, item)));
        let mut keyed: Vec<(Cell, Cell)> = keyed.collect::<Result<_>>()?;
        // Equal keys keep their order through both reversals.
        is_descending.then(|| keyed.reverse());
        sort_by_term(&m.heap, &mut keyed, |(key, _)| key);
        is_descending.then(|| keyed.reverse());
        if !keeps_equals {
            keyed.dedup_by(|later, earlier| identical(&m.heap, earlier.0, later.0));
        }
        Ok(unify_list(m, keyed.into_iter().map(|(_, item)| item), sorted))
    }

    /// '$free_variables'(@Template, :Quantified, -Goal, -Variables, @Result) is det.
    pure det "$free_variables"(m, template: Cell, quantified: Cell, goal: Cell, variables: Cell, result: Cell) {
        m.heap.ensure_partial_list(result)?;
        let mut bound = if template.is_var() { Variables::inline([template]) } else { m.heap.variables(template) };
        let (mut module, mut inner) = m.heap.strip_module(m.context, quantified);
        let mut passed = Set::new();
        while let Some([hidden, rest]) = m.heap.matches(inner, atom!("^")) {
            if !passed.insert(inner) {
                return Err(Error::wrong_type("acyclic_term", quantified));
            }
            bound.extend(m.heap.variables(hidden));
            (module, inner) = m.heap.strip_module(module, rest);
        }
        bound.sort_unstable_by_key(|var| var.bits());
        let is_free = |var: &Cell| bound.binary_search_by_key(&var.bits(), |var| var.bits()).is_err();
        let free = m.heap.variables(inner).into_iter().filter(is_free);
        let inner = m.heap.compound(atom!(":"), &[module.into(), inner]);
        Ok(unify_list(m, free, variables) && m.heap.unify(goal, inner))
    }

    /// '$group_answers'(+Pairs, -Groups) is det.
    pure long "$group_answers"(m, answers: Cell, groups: Cell) {
        // Witnesses that are variants become identical once they all draw on one list of variables.
        let mut shared = Vec::new();
        for answer in m.heap.list_items(answers)? {
            for (index, var) in m.heap.variables(pair(&m.heap, answer)?[0]).into_iter().enumerate() {
                match shared.get(index) {
                    Some(&earlier) => drop(m.heap.unify(var, earlier)),
                    None => shared.push(var),
                }
            }
        }
        // Doing that again changes nothing, so the sort may give way.
        let sorted = sorted_pairs(&m.heap, answers)?;
        let runs: Vec<_> = sorted.chunk_by(|a, b| m.heap.identical(a.0, b.0)).collect();
        let made: Vec<Cell> = runs.into_iter().map(|run| group(&mut m.heap, run)).collect();
        Ok(unify_list(m, made, groups))
    }
}

fn unify_list(m: &mut Machine, items: impl IntoIterator<Item = Cell>, list: Cell) -> bool {
    let made = m.heap.list_with_tail(items.into_iter().inspect(|_| signal::give_way()), Cell::NIL);
    m.heap.unify(list, made)
}

fn identical(heap: &Heap, left: Cell, right: Cell) -> bool {
    signal::give_way();
    heap.identical(left, right)
}

/// Sorting this many numbers takes some ten milliseconds.
const HUGE: usize = 1 << 19;

fn sorted_items(heap: &Heap, list: Cell, result: Cell) -> Result<Vec<Cell>> {
    let mut items = heap.list_items(list)?;
    heap.ensure_partial_list(result)?;
    if items.iter().all(|item| item.as_int().is_some()) {
        items = signal::aside(items.len() > HUGE, move || {
            items.sort_unstable_by_key(|item| item.bits() as i64);
            items
        });
    } else {
        sort_by_term(heap, &mut items, |item| item);
    }
    Ok(items)
}

/// Shorter lists are not worth ranking.
const RANKED_LENGTH: usize = 24;
/// How far down their first arguments terms of one functor are ranked.
const RANKED_DEPTH: usize = 4;

/// A stable sort. Most comparisons are settled by ranks, which spares them a visit to the heap.
fn sort_by_term<T: Copy + Send + 'static>(heap: &Heap, items: &mut [T], term: impl Fn(T) -> Cell) {
    let terms = items.iter().map(|&item| term(item));
    let Some(ranks) = (items.len() >= RANKED_LENGTH).then(|| ranks(heap, terms.collect())).flatten() else {
        return sort_by_comparing(heap, items, &mut Vec::new(), term);
    };
    let mut ranked: Vec<(u64, T)> = ranks.into_iter().zip(items.iter().copied()).collect();
    ranked = signal::aside(ranked.len() > HUGE, move || {
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked
    });
    let mut spare = Vec::new();
    for ties in ranked.chunk_by_mut(|a, b| a.0 == b.0).filter(|ties| ties.len() > 1) {
        signal::give_way();
        sort_by_comparing(heap, ties, &mut spare, |(_, item)| term(item));
    }
    items.iter_mut().zip(ranked).for_each(|(item, (_, sorted))| *item = sorted);
}

/// From this length on, the standard library's sort gains more than it costs to check the terms.
const LONG: usize = 1 << 14;
/// How many subterms of each term that check visits.
const CHECKED_SIZE: usize = 128;

/// The standard library's sort may panic where the order is not transitive, as among cyclic terms.
fn sort_by_comparing<T: Copy>(heap: &Heap, items: &mut [T], spare: &mut Vec<T>, term: impl Fn(T) -> Cell) {
    let is_small_tree = |&item: &T| {
        signal::give_way();
        let mut steps = 0..CHECKED_SIZE;
        heap.find_in_tree(term(item), |_| steps.next().is_none().then_some(())).is_none()
    };
    if items.len() >= LONG && items.iter().all(is_small_tree) {
        items.sort_by(|&a, &b| {
            signal::give_way();
            heap.compare(term(a), term(b))
        });
    } else {
        merge_sort(items, spare, &|a, b| heap.compare(term(a), term(b)).is_gt());
    }
}

/// Shorter runs are sorted by insertion.
const MERGED_LENGTH: usize = 10;

fn merge_sort<T: Copy>(items: &mut [T], spare: &mut Vec<T>, is_after: &impl Fn(T, T) -> bool) {
    if items.len() < MERGED_LENGTH {
        for next in 1..items.len() {
            let (item, mut place) = (items[next], next);
            while place > 0 && is_after(items[place - 1], item) {
                items[place] = items[place - 1];
                place -= 1;
            }
            items[place] = item;
        }
        return;
    }
    let middle = items.len() / 2;
    spare.clear();
    spare.reserve(middle);
    merge_sort(&mut items[..middle], spare, is_after);
    merge_sort(&mut items[middle..], spare, is_after);
    if !is_after(items[middle - 1], items[middle]) {
        return;
    }
    spare.clear();
    spare.extend_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle && right < items.len() {
        signal::give_way();
        let takes_right = is_after(spare[left], items[right]);
        items[left + right - middle] =
            std::hint::select_unpredictable(takes_right, items[right], spare[left]);
        (left, right) = (left + usize::from(!takes_right), right + usize::from(takes_right));
    }
    items[left + right - middle..right].copy_from_slice(&spare[left..]);
}

/// A number for each term, such that a lower one means an earlier term, if the terms are alike enough.
fn ranks(heap: &Heap, mut terms: Vec<Cell>) -> Option<Vec<u64>> {
    for _ in 0..RANKED_DEPTH {
        let Some(first) = heap.as_compound(terms[0]).filter(|first| first.arity() > 0) else { break };
        for term in &mut terms {
            signal::give_way();
            *term = heap.arg(heap.as_compound(*term).filter(|other| other.functor == first.functor)?, 0);
        }
    }
    let of_number = |value: f64| {
        // Adding zero turns -0.0 into 0.0.
        let bits = (value + 0.0).to_bits();
        (!value.is_nan()).then_some(if value < 0.0 { !bits } else { bits | 1 << 63 })
    };
    let rank = |term| match (heap.view(terms[0]), heap.view(term)) {
        (View::Int(_) | View::Float(_), View::Int(value)) => of_number(value as f64),
        (View::Int(_) | View::Float(_), View::Float(value)) => of_number(value),
        (View::Atom(_), View::Atom(name)) => Some(heap.atoms.rank(name)),
        (View::Str(_), View::Str(text)) => Some(rank_of(text)),
        _ => None,
    };
    terms.iter().copied().inspect(|_| signal::give_way()).map(rank).collect()
}

#[inline]
fn pair(heap: &Heap, term: Cell) -> Result<[Cell; 2]> {
    signal::give_way();
    heap.matches(term, atom!("-")).ok_or_else(|| Error::expected("pair", term))
}

/// Each pair after its key, in the order of the keys.
fn sorted_pairs(heap: &Heap, pairs: Cell) -> Result<Vec<(Cell, Cell)>> {
    let keyed = heap.list_items(pairs)?.into_iter().map(|item| Ok((pair(heap, item)?[0], item)));
    let mut keyed: Vec<(Cell, Cell)> = keyed.collect::<Result<_>>()?;
    sort_by_term(heap, &mut keyed, |(key, _)| key);
    Ok(keyed)
}

/// `Key-Values`, from pairs that have one key.
fn group(heap: &mut Heap, run: &[(Cell, Cell)]) -> Cell {
    let values =
        run.iter().rev().fold(Cell::NIL, |tail, &(_, pair)| heap.cons(heap.arg(heap.layout(pair), 1), tail));
    heap.compound(atom!("-"), &[run[0].0, values])
}

fn key_at(m: &mut Machine, item: Cell, path: &[usize]) -> Result<Cell> {
    path.iter().try_fold(item, |term, &place| {
        let compound = Compound::read(m, term)?;
        if !(1..=compound.arity()).contains(&place) {
            return Err(Error::formal(
                "existence_error",
                vec!["argument".into(), Cell::from(place).into(), term.into()],
            ));
        }
        Ok(m.heap.arg(compound, place - 1))
    })
}
