//! Lays a clause out over several lines, as `listing/1` shows it.

use super::chars::is_symbol;
use super::ops::{ARGUMENT_PRIORITY, MAX_PRIORITY, Operators};
use super::writer::{WriteOptions, write_term};
use crate::term::{Atom, Cell, Compound, Functor, Heap, atom};

const RIGHT_MARGIN: usize = 72;
/// Arguments are not stacked beyond this column, so that deep terms keep to a sane width.
const LAST_STACKING_COLUMN: usize = 48;
/// Nor are those of a huge term, which each level would write again to measure it.
const MAX_STACKED_BYTES: usize = 1 << 16;
const INDENT: usize = 4;

/// The control constructs that open a bracket, each with the start of the line that it begins.
const BRANCHES: [(Atom, &str); 4] =
    [(atom!(";"), ";   "), (atom!("|"), "|   "), (atom!("->"), "->  "), (atom!("*->"), "*-> ")];

const NECKS: [(Atom, &str); 3] = [(atom!(":-"), " :-"), (atom!("-->"), " -->"), (atom!("=>"), " =>")];

pub struct Layout<'a> {
    pub heap: &'a Heap,
    pub ops: &'a Operators,
    pub options: WriteOptions,
    /// Whether an argument of a predicate, counted from zero, is a goal.
    pub is_goal_argument: &'a dyn Fn(Functor, usize) -> bool,
}

#[derive(Clone, Copy)]
enum Task {
    /// Goals, one a line, from the current column.
    Goals(Cell),
    /// Goals as one operand: a conjunction takes brackets.
    Goal(Cell),
    /// The inside of a bracket that stands at this column. A condition is on the left of `->`.
    Branches {
        goal: Cell,
        column: usize,
        is_alternative: bool,
    },
    Term(Cell, u16),
    Text(&'static str),
    Line(usize),
}

impl Layout<'_> {
    /// The text of a clause, up to its full stop and a new line.
    pub fn clause(mut self, clause: Cell) -> String {
        let (heap, mut out) = (self.heap, String::new());
        let rule = NECKS.iter().find_map(|&(name, neck)| Some((heap.matches(clause, name)?, neck)));
        let mut tasks = match (rule, heap.matches(clause, atom!(":-"))) {
            _ if !heap.is_acyclic(clause) => {
                write_term(&mut out, heap, self.ops, &self.options, clause);
                Vec::new()
            }
            (Some(([head, body], " :-")), _) if body == atom!("true").into() => {
                vec![Task::Term(head, MAX_PRIORITY)]
            }
            (Some(([head, body], neck)), _) => {
                vec![
                    Task::Goals(body),
                    Task::Line(INDENT),
                    Task::Text(neck),
                    Task::Term(head, MAX_PRIORITY - 1),
                ]
            }
            (_, Some([directive])) => vec![Task::Goals(directive), Task::Text(":- ")],
            _ => vec![Task::Goals(clause)],
        };
        while let Some(task) = tasks.pop() {
            let next = self.perform(task, &mut out);
            tasks.extend(next.into_iter().rev());
        }
        let full_stop = if out.ends_with(is_symbol) { " .\n" } else { ".\n" };
        out + full_stop
    }

    /// Does what it can of a task, and gives the tasks that it comes down to.
    fn perform(&mut self, task: Task, out: &mut String) -> Vec<Task> {
        let column = || out.chars().rev().take_while(|&c| c != '\n').count();
        match task {
            Task::Goals(goals) => match self.heap.matches(goals, atom!(",")) {
                Some([first, rest]) => {
                    return vec![
                        Task::Goals(first),
                        Task::Text(","),
                        Task::Line(column()),
                        Task::Goals(rest),
                    ];
                }
                None => return self.goal(goals, column()),
            },
            Task::Goal(goal) => return self.goal(goal, column()),
            Task::Branches { goal, column, is_alternative } => {
                return self.branches(goal, column, is_alternative);
            }
            Task::Term(term, priority) => {
                let (text, column) = (self.text(term, priority), column());
                match self.plain_compound(term) {
                    Some(compound) if self.overflows(compound, column, &text) => {
                        return self.stacked(compound, column, out);
                    }
                    _ => out.push_str(&text),
                }
            }
            Task::Text(text) => out.push_str(text),
            Task::Line(indent) => out.extend(std::iter::once('\n').chain(std::iter::repeat_n(' ', indent))),
        }
        Vec::new()
    }

    fn goal(&self, goal: Cell, column: usize) -> Vec<Task> {
        let bracket =
            |open, inside, close| vec![Task::Text(open), inside, Task::Line(column), Task::Text(close)];
        if self.is_conjunction(goal) {
            bracket("( ", Task::Goals(goal), ")")
        } else if self.branch(goal).is_some() {
            bracket("(   ", Task::Branches { goal, column, is_alternative: true }, ")")
        } else if let Some([negated]) = self.heap.matches(goal, atom!("\\+")) {
            vec![Task::Text("\\+ "), Task::Goal(negated)]
        } else if let Some([inside]) = self.heap.matches(goal, atom!("{}")) {
            if self.is_control(inside) {
                bracket("{ ", Task::Goals(inside), "}")
            } else {
                vec![Task::Text("{ "), Task::Goals(inside), Task::Text(" }")]
            }
        } else {
            vec![Task::Term(goal, ARGUMENT_PRIORITY)]
        }
    }

    fn branches(&self, goal: Cell, column: usize, is_alternative: bool) -> Vec<Task> {
        let branches = |goal, is_alternative| Task::Branches { goal, column, is_alternative };
        match self.branch(goal) {
            Some(([condition, then], start)) if start.contains("->") => {
                vec![Task::Goals(condition), Task::Line(column), Task::Text(start), branches(then, false)]
            }
            Some(([either, or], start)) if is_alternative => {
                vec![branches(either, false), Task::Line(column), Task::Text(start), branches(or, true)]
            }
            _ => vec![Task::Goals(goal)],
        }
    }

    /// The arguments one under the other.
    fn stacked(&mut self, compound: Compound, column: usize, out: &mut String) -> Vec<Task> {
        let name = self.text(compound.name().into(), MAX_PRIORITY);
        out.push_str(&name);
        let mut tasks = vec![Task::Text("(")];
        for (index, &argument) in self.heap.args(compound).iter().enumerate() {
            if index > 0 {
                tasks.extend([Task::Text(","), Task::Line(column + name.chars().count() + 1)]);
            }
            let is_goal = (self.is_goal_argument)(compound.functor, index);
            tasks.push(if is_goal { Task::Goal(argument) } else { Task::Term(argument, ARGUMENT_PRIORITY) });
        }
        tasks.push(Task::Text(")"));
        tasks
    }

    /// A list keeps to one line whatever its length, so it does not count.
    fn overflows(&mut self, compound: Compound, column: usize, text: &str) -> bool {
        let mut width = text.chars().count();
        for (index, &argument) in self.heap.args(compound).iter().enumerate() {
            if self.is_control(argument) && (self.is_goal_argument)(compound.functor, index) {
                return true;
            }
            if column + width > RIGHT_MARGIN && self.heap.uncons(argument).is_some() {
                width -= self.text(argument, ARGUMENT_PRIORITY).chars().count().min(width);
            }
        }
        column + width > RIGHT_MARGIN && column < LAST_STACKING_COLUMN && text.len() < MAX_STACKED_BYTES
    }

    fn text(&mut self, term: Cell, priority: u16) -> String {
        let mut text = String::new();
        self.options.priority = priority;
        write_term(&mut text, self.heap, self.ops, &self.options, term);
        text
    }

    /// The term, if it is written as a name followed by arguments.
    fn plain_compound(&self, term: Cell) -> Option<Compound> {
        let special =
            |name| [atom!("[|]"), atom!("{}"), atom!("$VAR")].contains(&name) || self.ops.is_declared(name);
        self.heap.as_compound(term).filter(|compound| !special(compound.name()))
    }

    fn branch(&self, goal: Cell) -> Option<([Cell; 2], &'static str)> {
        BRANCHES.iter().find_map(|&(name, start)| Some((self.heap.matches(goal, name)?, start)))
    }

    fn is_conjunction(&self, goal: Cell) -> bool {
        self.heap.matches::<2>(goal, atom!(",")).is_some()
    }

    fn is_control(&self, goal: Cell) -> bool {
        self.is_conjunction(goal) || self.branch(goal).is_some()
    }
}
