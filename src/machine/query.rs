//! Calling Prolog from Rust.
//!
//! Only the host, a callback builtin or a hook may do so. Running Prolog may collect, so the cells that
//! the caller holds are stale afterwards: keep them as [`Root`]s.

use super::stack::Entry;
use super::{Address, Level, Machine};
use crate::term::{Atom, Cell, Error, Result};

/// How deep Rust and Prolog may call each other, so that a thread's stack of 2 MiB is enough.
const MAX_NESTING: usize = 100;

/// A term that collections keep up to date. It must be older than any choice point that is backtracked
/// to while it is held.
#[derive(Clone, Copy, Debug)]
pub struct Root(usize);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Fresh,
    Answered,
    /// It failed or threw, so its choice point is gone.
    Over,
}

/// A goal being solved. Queries nest: the newest must be ended, by [`Machine::close_query`] or
/// [`Machine::cut_query`], before an older one is used.
#[must_use]
pub struct Query {
    goal: Root,
    module: Atom,
    level: Level,
    bags: usize,
    progress: Progress,
}

impl Machine {
    pub fn root(&mut self, term: Cell) -> Root {
        self.roots.push(term);
        Root(self.roots.len() - 1)
    }

    /// The term, dereferenced.
    pub fn rooted(&self, root: Root) -> Cell {
        self.heap.deref(self.roots[root.0])
    }

    pub fn set_root(&mut self, root: Root, term: Cell) {
        self.roots[root.0] = term;
    }

    /// Gives the term and lets go of it, and of every newer root. A builtin's roots go when it returns.
    pub fn release(&mut self, root: Root) -> Cell {
        let term = self.rooted(root);
        self.roots.truncate(root.0);
        term
    }

    pub fn open_query(&mut self, module: Atom, goal: Cell) -> Query {
        let goal = self.root(goal);
        self.push_choice(self.kernel.failed(), self.heap.mark());
        self.push_return(self.kernel.succeeded());
        Query { goal, module, level: self.level(), bags: self.open_bags, progress: Progress::Fresh }
    }

    /// The query's goal, with the bindings of its latest answer.
    pub fn query_goal(&self, query: &Query) -> Cell {
        self.rooted(query.goal)
    }

    /// Finds the next answer. After `false` or an error, the bindings are undone.
    pub fn next_answer(&mut self, query: &mut Query) -> Result<bool> {
        if query.progress == Progress::Over {
            return Ok(false);
        }
        // Prolog may do anything, so a builtin that runs some cannot start again.
        crate::term::signal::ignore();
        let era = self.heap.atoms.next_era();
        self.running.push(if self.running.is_empty() { 0 } else { era });
        let (context, builtin) = (self.context, self.builtin);
        let start = match query.progress {
            _ if self.running.len() > MAX_NESTING => Err(Error::resource("nesting")),
            Progress::Fresh => self.call_goal(query.module, self.query_goal(query), &[]),
            _ => Ok(self.backtrack()),
        };
        let start = start.or_else(|error| self.throw(error, false, Address(self.continuation).op()));
        let outcome = start.and_then(|start| self.run(start));
        (self.context, self.builtin) = (context, builtin);
        self.running.pop();
        self.drop_bags_from(query.bags);
        query.progress = if matches!(outcome, Ok(true)) { Progress::Answered } else { Progress::Over };
        outcome
    }

    /// Whether the latest answer left a choice point.
    pub fn may_have_more(&self, query: &Query) -> bool {
        query.progress != Progress::Over && self.level() > query.level
    }

    /// Ends a query and keeps its bindings. An error comes from a cleanup handler.
    pub fn cut_query(&mut self, query: Query) -> Result<()> {
        self.end_query(query, false)
    }

    /// Ends a query and undoes its bindings. An error comes from a cleanup handler.
    pub fn close_query(&mut self, query: Query) -> Result<()> {
        self.end_query(query, true)
    }

    fn end_query(&mut self, query: Query, undoes: bool) -> Result<()> {
        let mut outcome = Ok(());
        if query.progress != Progress::Over {
            if self.cleanup > query.level {
                outcome = self.cut_with_cleanups(query.level);
            }
            self.choice = self.choice_at(query.level).0;
            if undoes {
                self.heap.undo_to(Entry(self.choice).mark());
            }
            self.leave_choice();
        }
        self.drop_generators_from(query.level);
        self.release(query.goal);
        outcome
    }

    /// Runs a goal as `once/1` does, and keeps its bindings.
    pub fn solve_once(&mut self, module: Atom, goal: Cell) -> Result<bool> {
        let mut query = self.open_query(module, goal);
        let outcome = self.next_answer(&mut query);
        let ended = self.cut_query(query);
        outcome.and_then(|succeeded| ended.map(|()| succeeded))
    }

    /// Calls `visit` with the goal at each of its answers, until it gives `false`. Nothing stays bound.
    pub fn for_each_answer(
        &mut self,
        module: Atom,
        goal: Cell,
        mut visit: impl FnMut(&mut Machine, Cell) -> Result<bool>,
    ) -> Result<()> {
        let mut query = self.open_query(module, goal);
        let mut answers = || {
            while self.next_answer(&mut query)? && visit(self, self.query_goal(&query))? {}
            Ok(())
        };
        // An error of `visit` may refer to terms that closing the query drops.
        let outcome = answers().map_err(|error: Error| error.settle(&mut self.heap, None));
        outcome.and(self.close_query(query))
    }

    /// How many queries are running inside each other.
    pub fn nesting(&self) -> usize {
        self.running.len()
    }
}
