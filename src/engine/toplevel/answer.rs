//! Prints answers, and asks whether the user wants more.

use super::{Attempt, end_line, say};
use crate::builtins::term_text;
use crate::machine::Machine;
use crate::syntax::{ARGUMENT_PRIORITY, Labels, WriteOptions, variable_name};
use crate::term::{Cell, Fault, Heap, Map, Result, atom};

/// A value with more subterms than this is abbreviated. A list of a thousand numbers has as many.
const ORDINARY_SIZE: usize = 2001;
const ABBREVIATED_DEPTH: usize = 12;
const ABBREVIATED_BYTES: usize = 2000;

const KEYS: &str = "
  ; or space   the next answer
  a            all the answers
  w            write this answer whole
  Enter        stop
";

pub(super) fn converse(attempt: &mut Attempt) -> Result<bool> {
    let mut wants_all = false;
    loop {
        let found = attempt.next();
        if !found.as_ref().is_err_and(|error| matches!(error.fault(), Fault::Halt(_))) {
            end_line(attempt.m)?;
        }
        if !found? {
            return say(attempt.m, "false.\n").map(|()| false);
        }
        if !offer(attempt, &mut wants_all)? {
            return Ok(true);
        }
    }
}

/// Prints an answer, and tells whether to look for the next.
fn offer(attempt: &mut Attempt, wants_all: &mut bool) -> Result<bool> {
    let (has_more, mut is_whole) = (attempt.m.may_have_more(&attempt.query), false);
    loop {
        let (text, is_abbreviated) = bindings(attempt, is_whole)?;
        let m = &mut *attempt.m;
        say(m, &text)?;
        let key = if !has_more && (*wants_all || !is_abbreviated) {
            return say(m, ".\n").map(|()| false);
        } else if *wants_all {
            Some(';')
        } else {
            say(m, if is_abbreviated { " [w: write it whole] " } else { " " })?;
            m.read_key()?
        };
        match key {
            Some(';' | ' ' | '\t' | 'n' | 'r' | 'a') if has_more => {
                say(
                    m,
                    if std::mem::replace(wants_all, *wants_all || key == Some('a')) { " ;\n" } else { ";\n" },
                )?;
                return Ok(true);
            }
            Some('w') => {
                is_whole = true;
                say(m, "\n")?;
            }
            Some('h' | '?') => say(m, KEYS)?,
            _ => return say(m, ".\n").map(|()| false),
        }
    }
}

/// The values of the query's variables, and the goals that their attributes stand for.
fn values_and_residuals(attempt: &mut Attempt) -> Result<[Vec<Cell>; 2]> {
    let m = &mut *attempt.m;
    let values = m.rooted(attempt.variables);
    if !m.heap.has_attributes() || m.heap.attributed_variables(values).is_empty() {
        return Ok([m.heap.items(values).collect(), Vec::new()]);
    }
    let parts = [values, m.heap.new_var(), m.heap.new_var()];
    let goal = m.heap.term("copy_term", &parts);
    let goal = m.root(goal);
    let copied = m.solve_once(atom!("system"), m.rooted(goal));
    let goal = m.release(goal);
    copied?;
    let [values, goals]: [Vec<Cell>; 2] =
        [1, 2].map(|index| m.heap.items(m.heap.arg(m.heap.layout(goal), index)).collect());
    Ok([values, goals.into_iter().map(|goal| as_typed(&mut m.heap, goal)).collect()])
}

/// A goal whose arguments do not name the module `user`.
fn as_typed(heap: &mut Heap, goal: Cell) -> Cell {
    let Some((functor, args)) = heap.as_callable(goal) else { return goal };
    let bare = |&arg: &Cell| match heap.strip_module(atom!("system"), arg) {
        (module, inner) if module == atom!("user") => inner,
        _ => arg,
    };
    let args: Vec<Cell> = args.iter().map(bare).collect();
    heap.callable(functor.name(), &args)
}

/// The text of an answer, and whether it is abbreviated.
fn bindings(attempt: &mut Attempt, is_whole: bool) -> Result<(String, bool)> {
    let [values, residuals] = values_and_residuals(attempt)?;
    let m = &mut *attempt.m;
    // The names that share each value. The last one stands for it.
    let mut groups: Vec<(Vec<&str>, Cell)> = Vec::new();
    for (name, &value) in attempt.names.iter().zip(&values) {
        match groups.iter_mut().find(|(_, other)| m.heap.identical(value, *other)) {
            Some((names, _)) => names.push(name),
            None => groups.push((vec![name], value)),
        }
    }
    let everything = m.heap.list(&[values, residuals.clone()].concat());
    let (labels, nameless_cycles) = labels(&m.heap, everything, &groups, &attempt.names);
    groups.extend(nameless_cycles.iter().map(|(name, cycle)| (vec![name.as_str()], *cycle)));
    let options = WriteOptions { spaced: true, labels, ..WriteOptions::writeq() };
    let mut printer = Printer { options, is_whole, has_abbreviated: false };
    let mut lines = Vec::new();
    for (names, value) in groups {
        let mut parts: Vec<String> = names.windows(2).map(|pair| pair.join(" = ")).collect();
        if !value.is_var() {
            parts.push(format!("{} = {}", names[names.len() - 1], printer.text(m, value, 699)));
        }
        lines.extend((!parts.is_empty()).then(|| parts.join(", ")));
    }
    lines.extend(residuals.into_iter().map(|goal| printer.text(m, goal, ARGUMENT_PRIORITY)));
    Ok((if lines.is_empty() { "true".to_owned() } else { lines.join(",\n") }, printer.has_abbreviated))
}

/// Names every variable and every cycle, and gives the cycles that need a binding of their own.
fn labels(
    heap: &Heap,
    everything: Cell,
    groups: &[(Vec<&str>, Cell)],
    taken: &[String],
) -> (Labels, Vec<(String, Cell)>) {
    let named: Map<Cell, &str> =
        groups.iter().map(|(names, value)| (*value, names[names.len() - 1])).collect();
    let mut fresh = (0..).map(|n| format!("_{}", variable_name(n))).filter(|name| !taken.contains(name));
    let (mut labels, mut nameless, mut occurrences) = (Labels::new(), Vec::new(), Map::new());
    heap.find_subterm::<()>(everything, |term| {
        term.is_var().then(|| *occurrences.entry(term).or_insert(0) += 1);
        None
    });
    for term in heap.variables(everything).into_iter().chain(heap.cycle_entries(everything)) {
        let label = match named.get(&term) {
            Some(&name) => name.to_owned(),
            None if occurrences.get(&term) == Some(&1) => "_".to_owned(),
            None => fresh.next().unwrap_or_default(),
        };
        nameless.extend((!term.is_var() && !named.contains_key(&term)).then(|| (label.clone(), term)));
        labels.insert(term, label);
    }
    (labels, nameless)
}

struct Printer {
    options: WriteOptions,
    is_whole: bool,
    has_abbreviated: bool,
}

impl Printer {
    fn text(&mut self, m: &mut Machine, term: Cell, priority: u16) -> String {
        let is_huge = !self.is_whole && self.is_huge(&m.heap, term);
        self.has_abbreviated |= is_huge;
        (self.options.priority, self.options.max_depth) =
            (priority, if is_huge { ABBREVIATED_DEPTH } else { 0 });
        // A cycle would be written as its own label, and a copy of its top has none.
        let top = match m.heap.as_compound(term) {
            Some(cycle) if self.options.labels.contains_key(&term) => {
                let args = m.heap.args(cycle).to_vec();
                m.heap.compound(cycle.name(), &args)
            }
            _ => term,
        };
        let mut text = term_text(m, top, &self.options);
        if term.as_atom().is_some_and(|atom| m.syntax().ops.is_declared(atom)) {
            text = format!("({text})");
        }
        if is_huge && text.len() > ABBREVIATED_BYTES {
            text.replace_range(text.floor_char_boundary(ABBREVIATED_BYTES).., " ...");
        }
        text
    }

    fn is_huge(&self, heap: &Heap, term: Cell) -> bool {
        let (mut todo, mut size) = (vec![term], 1);
        while let Some(compound) = todo.pop().filter(|_| size <= ORDINARY_SIZE) {
            let args = heap.as_compound(compound).map_or(&[][..], |compound| heap.args(compound));
            size += args.len();
            todo.extend(
                args.iter().map(|&arg| heap.deref(arg)).filter(|arg| !self.options.labels.contains_key(arg)),
            );
        }
        size > ORDINARY_SIZE
    }
}
