//! Arithmetic on small integers and on floats. Anything else is the interpreter's own function.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature, Value};

use super::asm::TRUSTED;
use super::classify::{Covered, Guess};
use super::path::{Known, Term};
use super::region::Region;
use crate::compile::{Kind, Seen};
use crate::machine::native::{self, Field, Helper};
use crate::term::arithmetic::{Binary, Relation, Unary};
use crate::term::{BoxKind, CELL_BYTES, Cell, Tag};

const INT_TAG: i64 = Tag::Int as i64;

fn conditions(relation: Relation) -> (IntCC, FloatCC) {
    match relation {
        Relation::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
        Relation::AtMost => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
        Relation::Greater => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
        Relation::AtLeast => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
        Relation::Equal => (IntCC::Equal, FloatCC::Equal),
        Relation::Unequal => (IntCC::NotEqual, FloatCC::NotEqual),
    }
}

/// How an op is done on the operands that the interpreter has seen.
enum Plan {
    Integers([Term; 2]),
    Floats([Value; 2]),
}

impl Region<'_> {
    /// Emits the op for what it has seen: in line where `can` says that it may be, and otherwise by the helper.
    fn arithmetic(
        &mut self,
        (helper, is_test): (Helper, bool),
        can: [bool; 2],
        inline: impl FnOnce(&mut Self, Plan),
    ) {
        let ([on_integers, on_floats], seen) = (can, self.op.seen.get());
        let is_unary = matches!(self.op.kind, Kind::Unary(_));
        let terms =
            [self.read(self.op.a), if is_unary { Term::Const(Cell::int(0)) } else { self.read(self.op.b) }];
        let floats = match seen {
            Seen::FLOATS => Some([true, true]),
            Seen::FLOAT_AND_SMALL => Some([true, false]),
            Seen::SMALL_AND_FLOAT => Some([false, true]),
            Seen::SMALL if !on_integers => Some([false, false]),
            _ => None,
        };
        if let Some(are_floats) = floats.filter(|_| on_floats) {
            let Some(left) = self.float_operand(terms[0], are_floats[0]) else { return };
            let Some(right) = self.float_operand(terms[1], are_floats[1]) else { return };
            return inline(self, Plan::Floats([left, right]));
        }
        let mut others = Vec::new();
        if on_integers && seen & Seen::SMALL != 0 {
            let mut integer = |region: &mut Self, term: Term| {
                let cases = region.classify(
                    term,
                    Guess::Tag(Tag::Int),
                    Covered { unbound: false, other: seen != Seen::SMALL },
                );
                others.extend(cases.other.map(|case| case.0));
                region.enter_case(cases.guessed)
            };
            if let Some(left) = integer(self, terms[0])
                && let Some(right) = integer(self, if terms[1] == terms[0] { left } else { terms[1] })
            {
                inline(self, Plan::Integers([left, right]));
            }
        } else {
            others.push(self.aside());
        }
        if self.join(others).is_none() {
            return;
        }
        if is_test {
            self.delegate(helper, &terms, true);
            self.next();
        } else {
            self.delegate_definition(helper, &terms);
        }
    }

    /// Goes on where the term is a float, or else an integer that a float holds exactly.
    fn float_operand(&mut self, term: Term, is_float: bool) -> Option<Value> {
        const EXACT: i64 = 1 << f64::MANTISSA_DIGITS;
        match (self.expect(term, if is_float { Tag::Boxed } else { Tag::Int })?, is_float) {
            (Term::Float(float), _) => Some(float),
            (boxed, true) => {
                let cell = self.cell(boxed);
                if boxed.known() != Known::Float {
                    let header = self.heap_word(cell, Tag::Boxed, 0);
                    let is_float =
                        self.asm.test(IntCC::Equal, header, BoxKind::Float.header(CELL_BYTES).bits() as i64);
                    self.guard(is_float);
                    self.path.terms.refine(boxed, Term::Cell(cell, Known::Float));
                }
                let heap = self.field(Field::Heap);
                let address = self.asm.ins().iadd(heap, cell);
                Some(self.asm.ins().load(F64, TRUSTED, address, CELL_BYTES as i32 - Tag::Boxed as i32))
            }
            (Term::Const(cell), false) if cell.as_int().is_some_and(|value| value.abs() < EXACT) => {
                Some(self.asm.ins().f64const(cell.as_int()? as f64))
            }
            (integer, false) => {
                let value = self.untagged(integer);
                let shifted = self.asm.add(value, EXACT);
                let is_exact = self.asm.test(IntCC::UnsignedLessThan, shifted, 2 * EXACT);
                self.guard(is_exact);
                Some(self.asm.ins().fcvt_from_sint(F64, value))
            }
        }
    }

    pub fn define_float(&mut self, float: Value) {
        self.pay_for(2);
        self.define(Term::Float(float));
    }

    /// Misses unless the float is nearer to zero than the bound.
    fn guard_size(&mut self, float: Value, bound: f64) {
        let (size, bound) = (self.asm.ins().fabs(float), self.asm.ins().f64const(bound));
        let is_within = self.asm.ins().fcmp(FloatCC::LessThan, size, bound);
        self.guard(is_within);
    }

    fn define_finite(&mut self, float: Value) {
        self.guard_size(float, f64::INFINITY);
        self.define_float(float);
    }

    /// Gives the small integer that a float equals.
    fn define_whole(&mut self, float: Value) {
        self.guard_size(float, Cell::MAX_INT as f64);
        let value = self.asm.ins().fcvt_to_sint_sat(I64, float);
        let cell = self.tagged(value);
        self.define(Term::Cell(cell, Known::Int));
    }

    fn call_on_floats(&mut self, x: Value, y: Value) -> Value {
        let [word, float] = [I64, F64].map(AbiParam::new);
        let signature = Signature {
            params: vec![word, float, float],
            returns: vec![float],
            call_conv: self.target.calls_rust,
        };
        let (signature, helper) =
            (self.asm.import(signature), self.asm.address(native::on_floats as *const u8));
        let op = self.asm.address(self.op);
        let call = self.asm.ins().call_indirect(signature, helper, &[op, x, y]);
        self.asm.cursor.func.dfg.first_result(call)
    }

    fn untagged(&mut self, integer: Term) -> Value {
        if let Term::Const(cell) = integer {
            return self.asm.word(cell.bits() as i64 >> 3);
        }
        let cell = self.cell(integer);
        self.asm.ins().sshr_imm_u(cell, 3)
    }

    /// Eight times the integer.
    fn scaled(&mut self, integer: Term) -> Value {
        if let Term::Const(cell) = integer {
            return self.asm.word(cell.bits() as i64 - INT_TAG);
        }
        let cell = self.cell(integer);
        self.asm.add(cell, -INT_TAG)
    }

    /// The cell for a value that is known to be small.
    fn tagged(&mut self, value: Value) -> Value {
        self.cell(Term::Count(value, 3))
    }

    fn unless_overflow(&mut self, (result, overflows): (Value, Value)) -> Value {
        self.guard_against(overflows);
        result
    }

    pub fn compare_integers(&mut self, relation: Relation, left: Value, right: Value) {
        let holds = self.asm.ins().icmp(conditions(relation).0, left, right);
        self.require(holds);
        self.next();
    }

    pub fn compare_values(&mut self, relation: Relation) {
        self.arithmetic((native::compare, true), [true, true], |region, plan| match plan {
            Plan::Integers([Term::Const(left), Term::Const(right)]) => {
                region.decide(relation.holds(Some(left.as_int().cmp(&right.as_int()))));
            }
            Plan::Integers(terms) => {
                let [left, right] = terms.map(|term| region.cell(term));
                region.compare_integers(relation, left, right);
            }
            Plan::Floats([left, right]) => {
                let holds = region.asm.ins().fcmp(conditions(relation).1, left, right);
                region.require(holds);
                region.next();
            }
        });
    }

    pub fn unary(&mut self, function: Unary) {
        use Unary::*;
        let rounds = function.rounding().is_some();
        let on_integers = rounds || matches!(function, Identity | Negate | Abs | Not | Successor);
        let on_floats =
            rounds || matches!(function, Identity | Negate | Abs) || function.on_floats().is_some();
        self.arithmetic((native::unary, false), [on_integers, on_floats], |region, plan| match plan {
            Plan::Integers([x, _]) => {
                let small = |value| Term::Const(Cell::int(value));
                let cell = match function {
                    _ if rounds || function == Identity => return region.define(x),
                    Successor => region.on_integers(Binary::Add, x, small(1)),
                    Not => region.on_integers(Binary::Subtract, small(-1), x),
                    Negate => region.on_integers(Binary::Subtract, small(0), x),
                    _ => {
                        let negated =
                            Term::Cell(region.on_integers(Binary::Subtract, small(0), x), Known::Int);
                        region.on_integers(Binary::Max, x, negated)
                    }
                };
                region.define(Term::Cell(cell, Known::Int));
            }
            Plan::Floats([x, _]) => {
                let result = match function {
                    Negate => region.asm.ins().fneg(x),
                    Abs => region.asm.ins().fabs(x),
                    Sqrt => region.asm.ins().sqrt(x),
                    Identity | Float => x,
                    _ => region.call_on_floats(x, x),
                };
                if rounds { region.define_whole(result) } else { region.define_finite(result) }
            }
        });
    }

    pub fn binary(&mut self, function: Binary) {
        use Binary::*;
        let on_floats = function.takes_floats() && self.op.seen.get() != Seen::SMALL;
        let on_integers =
            matches!(function, Add | Subtract | Multiply | Divide | Quotient | Modulo | Remainder)
                || matches!(function, FloorDivide | Min | Max | ShiftLeft | ShiftRight | And | Or | Xor);
        // A division of small integers that was not exact counts as wide, and would miss each time.
        let on_integers = on_integers && (function != Divide || self.op.seen.get() == Seen::SMALL);
        self.arithmetic((native::binary, false), [on_integers, on_floats], |region, plan| match plan {
            Plan::Integers([x, y]) => {
                let cell = region.on_integers(function, x, y);
                region.define(Term::Cell(cell, Known::Int));
            }
            Plan::Floats([x, y]) => {
                let result = match function {
                    Add => region.asm.ins().fadd(x, y),
                    Subtract => region.asm.ins().fsub(x, y),
                    Multiply => region.asm.ins().fmul(x, y),
                    Divide => region.asm.ins().fdiv(x, y),
                    _ => region.call_on_floats(x, y),
                };
                region.define_finite(result);
            }
        });
    }

    /// The cell for a function of two small integers. It misses where the result is not one.
    fn on_integers(&mut self, function: Binary, x: Term, y: Term) -> Value {
        let (left, right) = (self.cell(x), self.cell(y));
        match function {
            Binary::Add | Binary::Subtract => {
                let y = self.scaled(y);
                let adds = function == Binary::Add;
                let result = if adds {
                    self.asm.ins().sadd_overflow(left, y)
                } else {
                    self.asm.ins().ssub_overflow(left, y)
                };
                self.unless_overflow(result)
            }
            Binary::Multiply => {
                let (x, y) = (self.scaled(x), self.untagged(y));
                let result = self.asm.ins().smul_overflow(x, y);
                let product = self.unless_overflow(result);
                self.asm.add(product, INT_TAG)
            }
            Binary::Min => self.asm.ins().smin(left, right),
            Binary::Max => self.asm.ins().smax(left, right),
            Binary::And => self.asm.ins().band(left, right),
            Binary::Or => self.asm.ins().bor(left, right),
            Binary::Xor => {
                let y = self.scaled(y);
                self.asm.ins().bxor(left, y)
            }
            Binary::ShiftLeft | Binary::ShiftRight => self.shift(function, x, y),
            _ => self.divide(function, x, y),
        }
    }

    fn shift(&mut self, function: Binary, x: Term, y: Term) -> Value {
        let distance = self.untagged(y);
        let is_short = self.asm.test(IntCC::UnsignedLessThan, distance, 64);
        self.guard(is_short);
        if function == Binary::ShiftRight {
            let x = self.untagged(x);
            let shifted = self.asm.ins().sshr(x, distance);
            return self.tagged(shifted);
        }
        let x = self.scaled(x);
        let shifted = self.asm.ins().ishl(x, distance);
        let back = self.asm.ins().sshr(shifted, distance);
        let fits = self.asm.ins().icmp(IntCC::Equal, back, x);
        self.guard(fits);
        self.asm.add(shifted, INT_TAG)
    }

    /// The divisions and the remainders, by a positive divisor.
    fn divide(&mut self, function: Binary, x: Term, y: Term) -> Value {
        let constant =
            if let Term::Const(cell) = y { cell.as_int().filter(|&value| value > 0) } else { None };
        if let (Binary::Modulo, Some(divisor)) = (function, constant.filter(|&value| value.count_ones() == 1))
        {
            return self.on_integers(Binary::And, x, Term::Const(Cell::int(divisor - 1)));
        }
        let (x, y) = (self.untagged(x), self.untagged(y));
        if constant.is_none() {
            let is_positive = self.asm.test(IntCC::SignedGreaterThan, y, 0);
            self.guard(is_positive);
        }
        let quotient = self.asm.ins().sdiv(x, y);
        let product = self.asm.ins().imul(quotient, y);
        let rest = self.asm.ins().isub(x, product);
        let sign = self.asm.ins().sshr_imm_u(rest, 63);
        let result = match function {
            Binary::Quotient => quotient,
            Binary::Remainder => rest,
            Binary::FloorDivide => self.asm.ins().iadd(quotient, sign),
            Binary::Modulo => {
                let correction = self.asm.ins().band(y, sign);
                self.asm.ins().iadd(rest, correction)
            }
            _ => {
                self.guard_against(rest);
                quotient
            }
        };
        self.tagged(result)
    }
}
