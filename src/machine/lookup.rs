//! Going through the clauses in the database: to call them, to inspect them or to retract them.
//!
//! A choice point holds the call's arguments, then a [`Cursor`], then the predicate.

use std::rc::Rc;

use super::stack::{RESUME, SAVED};
use super::{Address, Arg, Goal, Level, Machine, Next, Routine};
use crate::compile::{Code, Entry, Kind, Op, Operand, PredId, Reg, Role, assemble};
use crate::database::{Clause, ClauseId, Content, Cursor, Definition, Signature};
use crate::term::{Atom, Cell, Error, Functor, Heap, Part, Result, atom};

/// In `a`, marks the retry site of a cursor.
const CURSOR: Operand = Operand(Cell::atom(atom!("call")));

/// A predicate compiles this many rules at their first call. Any more are often made to run just once or twice.
const EAGER_RULES: usize = 32;
/// How many calls those then get before they are compiled, which costs about as much again.
const UNCOMPILED_CALLS: u8 = 8;
/// A longer rule is compiled even so, since a goal of `call/1` has a limit on its size.
const MAX_UNCOMPILED_CELLS: usize = 512;

/// The code for a search that starts with `first`, goes on with `next`, and keeps `arity` arguments.
fn search_code(first: Vec<Op>, next: Op, arity: usize, owner: Option<PredId>) -> Rc<Code> {
    let mut ops = first;
    // The routine itself sets the cursor's registers; this tells the compiler that they are set.
    let cursor = (arity..=arity + Cursor::CELLS).map(|reg| crate::compile::Place::Fresh(reg as Reg).into());
    let start = ops.pop().expect("a routine").to(1);
    let items: Vec<Operand> = start.items.iter().copied().chain(cursor).collect();
    ops.extend([start.with(items), Op::new(Kind::Proceed), Op::new(Kind::Label(1))]);
    // With its choice point popped, nothing tells an erasure that this cursor is open: no poll here.
    ops.push(Op::site(Role::Retry, 0).on(CURSOR, super::poll::UNPOLLED));
    ops.extend([next.using(arity + Cursor::CELLS + 1), Op::new(Kind::Proceed)]);
    assemble(ops, owner)
}

impl Machine {
    #[inline(always)]
    fn saved_cursor(&self, arity: usize) -> (PredId, Cursor) {
        let saved = &self.regs(arity + Cursor::CELLS + 1)[arity..];
        (PredId::from_cell(saved[Cursor::CELLS]), Cursor::from_cells([saved[0], saved[1], saved[2]]))
    }

    /// Takes the next clause, and leaves a choice point at `retry` if another may match.
    #[inline(always)]
    fn next_clause(
        &mut self,
        id: PredId,
        mut cursor: Cursor,
        signature: Signature,
        (retry, arity): (&Op, usize),
    ) -> Option<ClauseId> {
        let clauses = &mut self.db[id].clauses;
        let clause = clauses.advance(&mut cursor, signature)?;
        if !cursor.is_done() {
            clauses.may_have_cursors = true;
            let choice = self.open_choice(retry, arity + Cursor::CELLS + 1, self.heap.mark());
            let save = |first: usize, cells: &[Cell]| {
                (SAVED + first..).zip(cells).for_each(|(field, &cell)| choice.set_cell(field, cell));
            };
            save(0, self.regs(arity));
            save(arity, &cursor.to_cells());
            save(arity + Cursor::CELLS, &[id.to_cell()]);
        }
        Some(clause)
    }

    /// Whether a choice point holds a cursor over the predicate, and how many were looked at to tell.
    pub(super) fn has_cursor(&self, id: PredId) -> (bool, usize) {
        let mut seen = 0;
        let found = self.choices().inspect(|_| seen += 1).any(|choice| {
            let site = choice.op(RESUME);
            site.a == CURSOR && choice.cell(SAVED + site.items.len() - 1) == id.to_cell()
        });
        (found, seen)
    }

    #[inline(always)]
    fn run_next_clause(
        &mut self,
        id: PredId,
        cursor: Cursor,
        signature: Signature,
        (retry, arity): (&Op, usize),
    ) -> Result<Next> {
        let level = self.level();
        let Some(clause_id) = self.next_clause(id, cursor, signature, (retry, arity)) else {
            return Ok(Next::Fail);
        };
        let clause = &self.db[id].clauses[clause_id];
        // SAFETY: the arguments are set, and unifying does not touch the registers.
        let args = unsafe { std::slice::from_raw_parts(self.registers.base(), arity) };
        let heap = &mut self.heap;
        Ok(match &clause.content {
            flat if let Some(values) = flat.values(arity) => unify_values(heap, args, values).into(),
            Content::Fact(term) => {
                let head = heap.instantiate(term);
                unify_head(heap, args, head).into()
            }
            Content::Rule { code: Some(code), .. } => self.enter_rule(Address(code.entry()), arity, level),
            _ => self.start_rule(id, clause_id, level)?,
        })
    }

    #[inline(always)]
    fn enter_rule(&mut self, entry: Address, arity: usize, level: Level) -> Next {
        self.set_reg(arity as Reg, level.to_cell());
        self.refund_inference();
        Next::Jump(entry)
    }

    /// Runs a rule that has no code. Its cuts go back to `level`.
    #[inline(never)]
    fn start_rule(&mut self, id: PredId, clause: ClauseId, level: Level) -> Result<Next> {
        let (module, arity) = (self.db[id].module, self.db[id].functor.arity());
        if self.can_spare_compiling(id, clause, level) {
            let (head, body) = self.db[id].clauses[clause].instantiate(&mut self.heap);
            let args = smallvec::SmallVec::<Cell, 8>::from(self.regs(arity));
            if !unify_head(&mut self.heap, &args, head) {
                return Ok(Next::Fail);
            }
            // With a connective on top, calling it only takes it apart: its goals run, and raise, later.
            let body = self.heap.compound(atom!(","), &[atom!("true").into(), body]);
            self.refund_inference();
            return self.call_goal(module, body, &[]).map(Next::Jump);
        }
        let compiled = self.compile_clauses(id, &[clause], Entry::Clause)?;
        let entry = Address(compiled.entry());
        if let Content::Rule { code, .. } = &mut self.db[id].clauses[clause].content {
            *code = Some(compiled);
        }
        Ok(self.enter_rule(entry, arity, level))
    }

    /// Notes a call to a rule, and tells whether its body is to run as `call/1` would run it, with the
    /// code that all goals of its shape share.
    fn can_spare_compiling(&mut self, id: PredId, clause: ClauseId, level: Level) -> bool {
        // A goal that the head wakes may leave choices too.
        let may_have_choices = self.level() != level || self.heap.has_attributes();
        let clauses = &mut self.db[id].clauses;
        // A clause from a file needs its own code, by which an error finds its line.
        let Clause {
            content: Content::Rule { term, calls: calls @ ..UNCOMPILED_CALLS, .. },
            origin: None,
            ..
        } = &mut clauses[clause]
        else {
            return false;
        };
        *calls += 1;
        // In `call/1` a cut is local, and the head could turn `Module:Goal` into a cut or a connective.
        let differs = |&cell: &Cell| {
            cell == Functor::new(atom!(":"), 2).header() || may_have_choices && cell == atom!("!").into()
        };
        let is_plain = term.cells().len() <= MAX_UNCOMPILED_CELLS && !term.cells().iter().any(differs);
        clauses.rules_run += usize::from(*calls == 1);
        is_plain && clauses.rules_run > EAGER_RULES
    }
}

#[inline(always)]
fn unify_values(heap: &mut Heap, args: &[Cell], values: &[Cell]) -> bool {
    args.iter().zip(values).all(|(&arg, &value)| heap.unify_immediate(arg, value))
}

#[inline(always)]
fn unify_head(heap: &mut Heap, args: &[Cell], head: Cell) -> bool {
    let Some(head) = heap.as_compound(head) else { return true };
    args.iter().enumerate().all(|(index, &arg)| heap.unify(heap.get(head.offset_of(index)), arg))
}

/// The code of a predicate that runs from the database.
pub(super) fn call_code(m: &mut Machine, id: PredId, prologue: Vec<Op>) -> Rc<Code> {
    let arity = m.db[id].functor.arity();
    let mut first = vec![Op::site(Role::Entry, arity)];
    first.extend(prologue);
    // Knowing the arity unrolls every loop over the arguments.
    let [start, next]: [Routine; 2] = match arity {
        1 => [call_first::<1>, call_next::<1>],
        2 => [call_first::<2>, call_next::<2>],
        3 => [call_first::<3>, call_next::<3>],
        _ => [call_first::<ANY_ARITY>, call_next::<ANY_ARITY>],
    };
    first.push(m.routine(start).on(Operand(id.to_cell()), Operand::NONE).using(arity));
    search_code(first, m.routine(next), arity, Some(id))
}

const ANY_ARITY: usize = usize::MAX;

fn arity_of<const ARITY: usize>(op: &Op) -> usize {
    if ARITY == ANY_ARITY { op.items.len() - Cursor::CELLS - 1 } else { ARITY }
}

fn call_first<const ARITY: usize>(m: &mut Machine, op: &Op) -> Result<Next> {
    let (id, arity) = (PredId::from_cell(op.a.0), arity_of::<ARITY>(op));
    m.reads.note(id);
    // SAFETY: the arguments are set, and selecting does not touch the registers.
    let args = unsafe { std::slice::from_raw_parts(m.registers.base(), arity) };
    let (signature, generation) = (Signature::of(&m.heap, args), m.db.generation);
    let cursor = m.db[id].clauses.select(&mut m.heap, args, signature, generation);
    // A fact that answers a caller who cuts at once needs no choice point, nor a look at the next clause.
    if m.is_cut_next()
        && let Some(values) = m.db[id].clauses.peek(&cursor).and_then(|clause| clause.content.values(arity))
        && args.iter().zip(values).all(|(&arg, &value)| m.heap.deref(arg) == value)
    {
        return Ok(Next::Continue);
    }
    m.run_next_clause(id, cursor, signature, (Address::after(op, op.target).op(), arity))
}

fn call_next<const ARITY: usize>(m: &mut Machine, op: &Op) -> Result<Next> {
    let arity = arity_of::<ARITY>(op);
    let (id, cursor) = m.saved_cursor(arity);
    m.run_next_clause(id, cursor, Signature::of(&m.heap, m.regs(arity)), (Address::before(op).op(), arity))
}

/// What a search does with the clauses that it finds. Its registers are a head, a body and a reference.
const INSPECT: bool = false;
const RETRACT: bool = true;

/// `clause/2` and `clause/3`.
pub fn clause(m: &mut Machine, module: Atom, arity: usize) -> Rc<Code> {
    inspection_code::<INSPECT>(m, module, arity)
}

/// `retract/1`.
pub fn retract(m: &mut Machine, module: Atom, arity: usize) -> Rc<Code> {
    inspection_code::<RETRACT>(m, module, arity)
}

fn inspection_code<const RETRACTS: bool>(m: &mut Machine, module: Atom, arity: usize) -> Rc<Code> {
    let mut first = vec![Op::site(Role::Entry, arity)];
    first.extend((arity as Reg..3).map(|reg| Op::new(Kind::Move).setting(reg)));
    first.push(
        m.routine(inspect_first::<RETRACTS>).on(Operand(module.into()), Operand(arity.into())).using(3),
    );
    search_code(first, m.routine(inspect_next::<RETRACTS>), 3, None)
}

fn inspect_first<const RETRACTS: bool>(m: &mut Machine, op: &Op) -> Result<Next> {
    m.context = op.a.0.as_atom().unwrap_or(Atom::NIL);
    let (mut head, mut body, reference) = (m.reg(0), m.heap.deref(m.reg(1)), m.heap.deref(m.reg(2)));
    if RETRACTS {
        m.heap.note_effect();
        (m.context, head) = m.heap.strip_module(m.context, head);
        [head, body] = m.heap.matches(head, atom!(":-")).unwrap_or([head, atom!("true").into()]);
    } else if op.b.0 == Cell::int(3) && !reference.is_var() {
        let Some((id, clause)) = m.referred_clause(reference)? else { return Ok(Next::Fail) };
        m.reads.note(id);
        let (own_head, own_body) = m.db[id].clauses[clause].instantiate(&mut m.heap);
        let head = m.heap.strip_module(m.context, head).1;
        return Ok((m.heap.unify(head, own_head) && m.heap.unify(body, own_body)).into());
    }
    let Goal { module, term: head } = Goal::read(m, head)?;
    let (functor, args) = m.heap.as_callable(head).expect("a goal is callable");
    let args = smallvec::SmallVec::<Cell, 8>::from(args);
    if !RETRACTS && !body.is_var() && m.heap.as_callable(body).is_none() {
        return Err(Error::wrong_type("callable", body));
    }
    let Some(id) = m.db.resolve(module, functor) else {
        // The predicate may yet be defined, which no read can record.
        m.heap.note_effect();
        return Ok(Next::Fail);
    };
    match m.db[id].definition {
        Definition::Dynamic => {}
        Definition::Static if !RETRACTS && !m.is_reserved(functor) => {}
        _ if RETRACTS => {
            return Err(Error::permission("modify", "static_procedure", Part::Procedure(module, functor)));
        }
        _ => return Err(Error::permission("access", "private_procedure", Part::Procedure(module, functor))),
    }
    m.reads.note(id);
    m.set_reg(0, head);
    m.set_reg(1, body);
    let (signature, generation) = (Signature::of(&m.heap, &args), m.db.generation);
    let cursor = m.db[id].clauses.select(&mut m.heap, &args, signature, generation);
    Ok(inspect::<RETRACTS>(m, id, cursor, signature, Address::after(op, op.target).op()).into())
}

fn inspect_next<const RETRACTS: bool>(m: &mut Machine, op: &Op) -> Result<Next> {
    let (id, cursor) = m.saved_cursor(3);
    let signature = Signature::of(&m.heap, m.heap.as_callable(m.reg(0)).expect("a goal is callable").1);
    Ok(inspect::<RETRACTS>(m, id, cursor, signature, Address::before(op).op()).into())
}

#[inline(always)]
fn inspect<const RETRACTS: bool>(
    m: &mut Machine,
    id: PredId,
    cursor: Cursor,
    signature: Signature,
    retry: &Op,
) -> bool {
    let Some(clause) = m.next_clause(id, cursor, signature, (retry, 3)) else { return false };
    let (head, body) = m.db[id].clauses[clause].instantiate(&mut m.heap);
    if !(m.heap.unify(head, m.reg(0)) && m.heap.unify(body, m.reg(1))) {
        return false;
    }
    if RETRACTS {
        m.heap.note_effect();
        m.erase(id, clause);
    } else if m.reg(2) != Cell::NIL {
        let reference = m.clause_reference(id, clause);
        return m.heap.unify(reference, m.reg(2));
    }
    true
}
