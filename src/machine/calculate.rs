//! The instructions that do arithmetic. The commonest kinds of operands are tried first, with no [`Number`] made.

use super::Machine;
use crate::compile::{Op, Seen};
use crate::term::arithmetic::{Binary, Relation, Unary};
use crate::term::{Cell, Number, Result};

impl Machine {
    #[inline(always)]
    pub(super) fn compare_values(
        &mut self,
        op: &Op,
        relation: Relation,
        [left, right]: [Cell; 2],
    ) -> Result<bool> {
        if let (Some(left), Some(right)) = (left.as_int(), right.as_int()) {
            op.note(Seen::SMALL);
            return Ok(relation.holds(Some(left.cmp(&right))));
        }
        self.compare_wide(op, relation, [left, right])
    }

    #[inline(never)]
    fn compare_wide(&mut self, op: &Op, relation: Relation, operands: [Cell; 2]) -> Result<bool> {
        if let Some([x, y]) = self.floats(op, operands) {
            return Ok(relation.holds(x.partial_cmp(&y)));
        }
        if let Some([x, y]) = self.double_words(op, operands) {
            return Ok(relation.holds(Some(x.cmp(&y))));
        }
        let (left, right) = self.stoppably(|m| m.evaluate_pair(operands))?;
        Ok(relation.holds(left.compare(&right)))
    }

    /// The operands as floats, if one is a float and the other is too, or is a small integer.
    #[inline(always)]
    fn floats(&self, op: &Op, [left, right]: [Cell; 2]) -> Option<[f64; 2]> {
        let (seen, both) = match (self.heap.as_float(left), self.heap.as_float(right)) {
            (Some(x), Some(y)) => (Seen::FLOATS, [x, y]),
            (Some(x), None) => (Seen::FLOAT_AND_SMALL, [x, right.as_int()? as f64]),
            (None, Some(y)) => (Seen::SMALL_AND_FLOAT, [left.as_int()? as f64, y]),
            (None, None) => return None,
        };
        op.note(seen);
        Some(both)
    }

    /// From here on, native code has no way of its own.
    #[inline(always)]
    fn double_words(&self, op: &Op, [left, right]: [Cell; 2]) -> Option<[i128; 2]> {
        op.note(Seen::WIDE);
        Some([self.heap.as_double_word(left)?, self.heap.as_double_word(right)?])
    }

    fn evaluate_pair(&mut self, [left, right]: [Cell; 2]) -> Result<(Number, Number)> {
        Ok((self.heap.evaluate(left)?, self.heap.evaluate(right)?))
    }

    #[inline(always)]
    pub(super) fn apply_binary(
        &mut self,
        op: &Op,
        function: Binary,
        [left, right]: [Cell; 2],
    ) -> Result<Cell> {
        let small = |left: i64, right: i64| match function {
            Binary::Add => Some(left + right),
            Binary::Subtract => Some(left - right),
            _ => function.on_small(left, right),
        };
        match left.as_int().zip(right.as_int()).and_then(|(x, y)| small(x, y)).and_then(Cell::try_int) {
            Some(result) => {
                op.note(Seen::SMALL);
                Ok(result)
            }
            None => self.apply_wide_binary(op, function, [left, right]),
        }
    }

    #[inline(never)]
    fn apply_wide_binary(&mut self, op: &Op, function: Binary, operands: [Cell; 2]) -> Result<Cell> {
        if function.takes_floats()
            && let Some([x, y]) = self.floats(op, operands)
        {
            return Ok(self.wide_result(op, &function.on_floats(x, y)?));
        }
        if let Some(result) =
            self.double_words(op, operands).and_then(|[x, y]| function.on_double_words(x, y))
        {
            return Ok(self.heap.double_word(result));
        }
        let result = self.stoppably(|m| {
            let (left, right) = m.evaluate_pair(operands)?;
            function.apply(&m.heap, left, right)
        })?;
        Ok(self.wide_result(op, &result))
    }

    #[inline(always)]
    pub(super) fn apply_unary(&mut self, op: &Op, function: Unary, operand: Cell) -> Result<Cell> {
        match operand.as_int().and_then(|x| function.on_small(x)).and_then(Cell::try_int) {
            Some(result) => {
                op.note(Seen::SMALL);
                Ok(result)
            }
            None => self.apply_wide_unary(op, function, operand),
        }
    }

    #[inline(never)]
    fn apply_wide_unary(&mut self, op: &Op, function: Unary, operand: Cell) -> Result<Cell> {
        op.note(match operand.as_int() {
            Some(_) if function.on_floats().is_some() => Seen::SMALL,
            None if self.heap.as_float(operand).is_some() => Seen::FLOAT_AND_SMALL,
            _ => Seen::WIDE,
        });
        let result = self.stoppably(|m| {
            let value = m.heap.evaluate(operand)?;
            function.apply(&mut m.heap, value)
        })?;
        Ok(self.wide_result(op, &result))
    }

    #[inline(always)]
    fn wide_result(&mut self, op: &Op, result: &Number) -> Cell {
        let cell = self.heap.number(result);
        if !(cell.is_immediate() || matches!(result, Number::Float(float) if float.is_finite())) {
            op.note(Seen::WIDE);
        }
        cell
    }
}
