//! The control constructs and the goals that the compiler inlines, with the code that they return to.

use std::rc::Rc;

use super::exception::{HANDLER, catch, with_cleanup};
use super::meta_call::{call, qualified};
use super::poll::UNPOLLED;
use super::routine::routine_op;
use super::{Address, Machine, Next, Routine, builtins};
use crate::compile::{Code, Kind, Op, Operand, Place, Role};
use crate::term::{Cell, Error, atom};

/// The fixed sites that the machine's own frames and choice points go back to.
pub(super) struct Kernel(Rc<Code>);

impl Kernel {
    pub(super) fn new(routines: &mut Vec<Routine>) -> Kernel {
        let mut ops = Vec::new();
        let in_frame = |op: Op| Op { has_frame: true, ..op.with([Place::Slot(0).into()]) };
        let site = |role, marker| Op::site(role, 0).on(Operand::NONE, marker);
        let mut add = |site: Op, routine: Routine| {
            let routine = Op { has_frame: site.has_frame, ..routine_op(routines, routine) };
            ops.extend([site, routine, Op::new(Kind::Fail)]);
        };
        add(in_frame(site(Role::Return, HANDLER)), |_, _| Ok(Next::Stop(true)));
        add(site(Role::Retry, UNPOLLED), |_, _| Ok(Next::Stop(false)));
        add(in_frame(site(Role::Return, Operand::NONE)), |m, _| Ok(Next::Jump(m.resume())));
        add(site(Role::Retry, UNPOLLED), |_, _| Ok(Next::Fail));
        add(site(Role::Return, UNPOLLED), |_, _| Ok(Next::Fail));
        Kernel(Code::new(ops, None, Vec::new()))
    }

    fn site<'a>(&self, number: usize) -> &'a Op {
        Address(&raw const self.0.ops[1 + 3 * number]).op()
    }

    pub(super) fn contains(&self, op: &Op) -> bool {
        self.0.ops.as_ptr_range().contains(&std::ptr::from_ref(op))
    }

    /// Where a query's goal returns to.
    pub(super) fn succeeded<'a>(&self) -> &'a Op {
        self.site(0)
    }

    pub(super) fn failed<'a>(&self) -> &'a Op {
        self.site(1)
    }

    /// Where goals that interrupted an op return to.
    pub(super) fn resume<'a>(&self) -> &'a Op {
        self.site(2)
    }

    /// An alternative that fails.
    pub(super) fn dead_end<'a>(&self) -> &'a Op {
        self.site(3)
    }

    /// A continuation that is never reached.
    pub(super) fn bottom<'a>(&self) -> &'a Op {
        self.site(4)
    }
}

impl Machine {
    /// How many `findall/3` calls are collecting their results.
    pub fn open_bags(&self) -> usize {
        self.open_bags
    }

    /// Forgets the results of the `findall/3` calls that an exception left.
    #[inline]
    pub(super) fn drop_bags_from(&mut self, first: usize) {
        if self.open_bags > first {
            self.bags.truncate(first);
            self.open_bags = first;
        }
    }
}

// The first four are those of `compile::goal::Intrinsic`, in its order.
builtins! {
    /// @Term1 \= @Term2 is semidet.
    /// The terms do not unify.
    pure det "$differ"(m, left: Cell, right: Cell) {
        if left.is_immediate() && right.is_immediate() {
            return Ok(left != right);
        }
        let (unifies, wakes) = m.heap.tentatively(|heap| (heap.unify(left, right), heap.has_woken()));
        if unifies && wakes {
            // The answer depends on goals that only Prolog can run, so the test becomes a woken goal.
            let test = m.heap.compound(atom!("\\="), &[left, right]);
            m.heap.wake(test, Cell::NIL);
        }
        Ok(!unifies || wakes)
    }

    /// '$open_bag'(?List) is det.
    pure det "$open_bag"(m, list: Cell) {
        m.heap.ensure_partial_list(list)?;
        let before = m.bags[..m.open_bags].last().map_or(0, |(bag, before)| bag.bytes() + before);
        if m.bags.len() == m.open_bags {
            m.bags.push(Default::default());
        }
        m.bags[m.open_bags].1 = before;
        m.open_bags += 1;
        Ok(true)
    }

    /// '$add_to_bag'(@Term) is det.
    pure long "$add_to_bag"(m, term: Cell) {
        let Some((bag, _)) = m.bags[..m.open_bags].last_mut() else { return Ok(false) };
        let before = bag.bytes();
        m.heap.add_to_bag(bag, term);
        if bag.bytes() > before {
            m.ensure_data_room(0)?;
        }
        Ok(true)
    }

    /// '$close_bag'(?List, ?Tail) is semidet.
    pure det "$close_bag"(m, list: Cell, tail: Cell) {
        let Some((bag, _)) = m.bags[..m.open_bags].last_mut() else { return Ok(false) };
        m.heap.ensure_room(bag.cell_count())?;
        let before = m.heap.top();
        let results = m.heap.bag_to_list(bag, tail);
        m.open_bags -= 1;
        m.note_live_growth(before);
        Ok(m.heap.unify(list, results))
    }

    /// throw(+Ball).
    /// Ends the goals up to the innermost `catch/3` whose catcher unifies with a copy of Ball.
    pure long "throw"(m, ball: Cell) {
        Err(if ball.is_var() { Error::instantiation() } else { Error::ball(&mut m.heap, ball) })
    }

    /// catch(:Goal, ?Catcher, :Recovery) is nondet.
    /// Calls Goal. If it throws a ball that unifies with Catcher, undoes its bindings and calls Recovery.
    pure code "catch"(3) { catch }
    /// '$with_cleanup'(:Goal, ?Catcher, :Cleanup) is nondet.
    pure code "$with_cleanup"(3) { with_cleanup }

    /// call(:Goal) is nondet.
    /// Calls Goal. A cut inside it cuts only there.
    pure code "call"(1) { call }
    /// call(:Closure, ?A) is nondet.
    /// Calls Closure with one more argument.
    pure code "call"(2) { call }
    /// call(:Closure, ?A, ?B) is nondet.
    /// Calls Closure with two more arguments.
    pure code "call"(3) { call }
    /// call(:Closure, ?A, ?B, ?C) is nondet.
    /// Calls Closure with three more arguments.
    pure code "call"(4) { call }
    /// call(:Closure, ?A, ?B, ?C, ?D) is nondet.
    /// Calls Closure with four more arguments.
    pure code "call"(5) { call }
    /// call(:Closure, ?A, ?B, ?C, ?D, ?E) is nondet.
    /// Calls Closure with five more arguments.
    pure code "call"(6) { call }
    /// call(:Closure, ?A, ?B, ?C, ?D, ?E, ?F) is nondet.
    /// Calls Closure with six more arguments.
    pure code "call"(7) { call }
    /// call(:Closure, ?A, ?B, ?C, ?D, ?E, ?F, ?G) is nondet.
    /// Calls Closure with seven more arguments.
    pure code "call"(8) { call }
    /// call(:Closure, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H) is nondet.
    /// Calls Closure with eight more arguments.
    pure code "call"(9) { call }
    /// call(:Closure, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H, ?I) is nondet.
    /// Calls Closure with nine more arguments.
    pure code "call"(10) { call }
    /// call(:Closure, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H, ?I, ?J) is nondet.
    /// Calls Closure with ten more arguments.
    pure code "call"(11) { call }
    /// +Module : :Goal is nondet.
    /// Calls Goal in Module.
    pure code ":"(2) { qualified }

    /// true is det.
    /// Succeeds.
    pure inline "true"(0);
    /// fail is failure.
    /// Fails.
    pure inline "fail"(0);
    /// false is failure.
    /// Fails.
    pure inline "false"(0);
    /// ! is det.
    /// Drops the choices made since the clause was chosen, and its other clauses.
    pure inline "!"(0);
    /// (:First, :Second) is nondet.
    /// Both goals hold.
    pure inline ","(2);
    /// (:Either ; :Or) is nondet.
    /// One of the goals holds.
    pure inline ";"(2);
    /// (:If -> :Then) is nondet.
    /// Calls Then for the first answer of If. In `( If -> Then ; Else )`, calls Else if there is none.
    pure inline "->"(2);
    /// (:If *-> :Then) is nondet.
    /// Calls Then for each answer of If. In `( If *-> Then ; Else )`, calls Else if there is none.
    pure inline "*->"(2);
    /// \+ :Goal is semidet.
    /// Goal has no answer.
    pure inline "\\+"(1);
    /// not(:Goal) is semidet.
    /// Goal has no answer.
    pure inline "not"(1);
    /// once(:Goal) is semidet.
    /// The first answer of Goal.
    pure inline "once"(1);
    /// ignore(:Goal) is det.
    /// The first answer of Goal, if it has one.
    pure inline "ignore"(1);
    /// forall(:Generator, :Test) is semidet.
    /// Test holds for every answer of Generator.
    pure inline "forall"(2);
    /// findall(?Template, :Goal, -List) is det.
    /// List holds a copy of Template for each answer of Goal, in order.
    pure inline "findall"(3);
    /// findall(?Template, :Goal, -List, ?Tail) is det.
    /// Like `findall/3`, with a list that ends in Tail.
    pure inline "findall"(4);

    /// ?Term1 = ?Term2 is semidet.
    /// Unifies the terms.
    pure inline "="(2);
    /// @Term1 \= @Term2 is semidet.
    /// The terms do not unify.
    pure inline "\\="(2);
    /// @Term1 == @Term2 is semidet.
    /// The terms are identical.
    pure inline "=="(2);
    /// @Term1 \== @Term2 is semidet.
    /// The terms are not identical.
    pure inline "\\=="(2);
    /// @Term1 @< @Term2 is semidet.
    /// Term1 comes first in the standard order: variables, numbers, strings, atoms, compounds.
    pure inline "@<"(2);
    /// @Term1 @=< @Term2 is semidet.
    /// Term1 does not come after Term2 in the standard order.
    pure inline "@=<"(2);
    /// @Term1 @> @Term2 is semidet.
    /// Term1 comes after Term2 in the standard order.
    pure inline "@>"(2);
    /// @Term1 @>= @Term2 is semidet.
    /// Term1 does not come before Term2 in the standard order.
    pure inline "@>="(2);
    /// -Number is +Expression is semidet.
    /// Number unifies with the value of Expression.
    pure inline "is"(2);
    /// +Expression1 =:= +Expression2 is semidet.
    /// The values are equal.
    pure inline "=:="(2);
    /// +Expression1 =\= +Expression2 is semidet.
    /// The values differ.
    pure inline "=\\="(2);
    /// +Expression1 < +Expression2 is semidet.
    /// The first value is less than the second.
    pure inline "<"(2);
    /// +Expression1 =< +Expression2 is semidet.
    /// The first value is at most the second.
    pure inline "=<"(2);
    /// +Expression1 > +Expression2 is semidet.
    /// The first value is greater than the second.
    pure inline ">"(2);
    /// +Expression1 >= +Expression2 is semidet.
    /// The first value is at least the second.
    pure inline ">="(2);

    /// var(@Term) is semidet.
    /// Term is an unbound variable.
    pure inline "var"(1);
    /// nonvar(@Term) is semidet.
    /// Term is not an unbound variable.
    pure inline "nonvar"(1);
    /// atom(@Term) is semidet.
    /// Term is an atom.
    pure inline "atom"(1);
    /// number(@Term) is semidet.
    /// Term is an integer, a rational or a float.
    pure inline "number"(1);
    /// integer(@Term) is semidet.
    /// Term is an integer.
    pure inline "integer"(1);
    /// float(@Term) is semidet.
    /// Term is a float.
    pure inline "float"(1);
    /// atomic(@Term) is semidet.
    /// Term is neither a variable nor a compound.
    pure inline "atomic"(1);
    /// compound(@Term) is semidet.
    /// Term has a functor and arguments, as a list cell does.
    pure inline "compound"(1);
    /// callable(@Term) is semidet.
    /// Term is an atom or a compound.
    pure inline "callable"(1);
}
