//! What the tracer, the profiler and the other observers of `library(interpreter)` need from the machine.

use std::time::{Duration, Instant};

use indexmap::IndexMap;

use super::database::indicated;
use crate::compile::PredId;
use crate::machine::{Goal, Intercepted, Machine, builtins};
use crate::streams::StreamId;
use crate::term::{Atom, Cell, Part, Result, atom};

/// What the tracer shows.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Tracing {
    #[default]
    Off,
    /// Nothing until a spy point.
    Leap,
    /// Every port.
    Creep,
}

/// Waits for one key of the terminal, if there is one.
#[derive(Default)]
pub struct Keyboard(pub Option<Box<dyn FnMut() -> Option<char> + Send>>);

#[derive(Default)]
struct Profile {
    /// The calls of each predicate, and the time spent in it.
    rows: IndexMap<PredId, (usize, Duration), foldhash::fast::FixedState>,
    running: Option<(PredId, Instant)>,
}

builtins! {
    /// '$intercept'(+Which) is det.
    /// Which is `all`, or a list of `Name/Arity`.
    impure callback "$intercept"(m, which: Cell) {
        let which = match which {
            Cell::NIL => Intercepted::Nothing,
            _ if which.is_immediate() => Intercepted::All,
            _ => Intercepted::Only(m.heap.list_items(which)?.into_iter().map(|it| indicated(m, it)).collect::<Result<_>>()?),
        };
        m.intercept(which);
        Ok(true)
    }

    /// '$user_goal'(:Goal, -Module, -Head) is semidet.
    /// Head is what the clauses of the user's Module see of Goal.
    impure det "$user_goal"(m, goal: Goal, module: Cell, head: Cell) {
        let Some(id) = predicate_of(m, goal).filter(|&id| m.db.is_users(id) && !m.db[id].is_tabled) else { return Ok(false) };
        let mut seen = goal.term;
        if let (Some(compound), false) = (m.heap.as_compound(seen), m.db[id].meta_arguments.is_empty()) {
            let mut args = m.heap.args(compound).to_vec();
            for index in m.db[id].meta_arguments.clone() {
                args[usize::from(index)] = m.qualify(goal.module, args[usize::from(index)]);
            }
            seen = m.heap.compound(compound.name(), &args);
        }
        Ok(m.heap.unify(module, m.db[id].module.into()) && m.heap.unify(head, seen))
    }

    /// '$tabled_goal'(:Goal) is semidet.
    impure det "$tabled_goal"(m, goal: Goal) { Ok(predicate_of(m, goal).is_some_and(|id| m.db[id].is_tabled)) }

    /// '$tracing'(?Mode) is semidet.
    impure det "$tracing"(m, mode: Cell) {
        let name = m.heap.atom(["off", "leap", "creep"][*m.state.get::<Tracing>() as usize]);
        Ok(m.heap.unify(mode, name))
    }

    /// '$set_tracing'(+Mode) is det.
    impure callback "$set_tracing"(m, mode: Atom) {
        let mode = match m.heap.atoms.text(mode) {
            "creep" => Tracing::Creep,
            "leap" => Tracing::Leap,
            _ => Tracing::Off,
        };
        m.set_tracing(mode);
        Ok(true)
    }

    /// '$read_key'(-Char) is semidet.
    impure callback "$read_key"(m, key: Cell) {
        let Some(typed) = m.read_key()? else { return Ok(false) };
        let typed = crate::syntax::atom_of(&mut m.heap, typed);
        Ok(m.heap.unify(key, typed))
    }

    /// '$profile'(:Goal, +Calls) is det.
    /// From now on, time goes to the predicate of Goal.
    impure callback "$profile"(m, goal: Goal, calls: usize) {
        let (functor, _) = m.heap.as_callable(goal.term).expect("a goal is callable");
        let now = Instant::now();
        let next = m.resolve_or_autoload(goal.module, functor)?;
        let profile = m.state.get::<Profile>();
        if let Some((id, since)) = std::mem::replace(&mut profile.running, next.map(|id| (id, now))) {
            profile.rows.entry(id).or_default().1 += now - since;
        }
        next.into_iter().for_each(|id| profile.rows.entry(id).or_default().0 += calls);
        Ok(true)
    }

    /// '$take_profile'(-Rows) is det.
    /// Rows has `row(Seconds, Calls, Indicator)` for each predicate that was called.
    impure det "$take_profile"(m, list: Cell) {
        let rows = std::mem::take(m.state.get::<Profile>()).rows.into_iter().filter(|(_, (calls, _))| *calls > 0);
        let rows: Vec<Cell> = rows.map(|(id, (calls, time))| {
            let module = if m.db.is_users(id) { m.db[id].module } else { atom!("system") };
            let parts = [m.heap.float(time.as_secs_f64()), calls.into(), Part::Procedure(module, m.db[id].functor).to_term(&mut m.heap)];
            m.heap.term("row", &parts)
        }).collect();
        let rows = m.heap.list(&rows);
        Ok(m.heap.unify(list, rows))
    }
}

fn predicate_of(m: &Machine, goal: Goal) -> Option<PredId> {
    m.db.resolve(goal.module, m.heap.as_callable(goal.term)?.0)
}

impl Machine {
    pub fn set_tracing(&mut self, mode: Tracing) {
        *self.state.get() = mode;
        if mode != Tracing::Off {
            self.intercept(Intercepted::All);
        }
    }

    /// The user's next key. Without a terminal, that is the next line of the input if it holds at most
    /// one character, and any other line is left to be read.
    pub fn read_key(&mut self) -> Result<Option<char>> {
        self.streams().flush_console()?;
        if let Some(read) = &mut self.state.get::<Keyboard>().0 {
            return Ok(read());
        }
        let streams = self.streams();
        while !streams.input(StreamId::USER_INPUT)?.available().contains('\n')
            && streams.fill(StreamId::USER_INPUT)?
        {}
        let input = streams.input(StreamId::USER_INPUT)?;
        let Some(line) = input.available().split_inclusive('\n').next() else { return Ok(None) };
        let (length, mut typed) = (line.len(), line.trim().chars());
        let first = typed.next().unwrap_or('\n');
        let key = typed.next().is_none().then_some(first);
        input.consume(if key.is_some() { length } else { 0 });
        Ok(key)
    }
}
