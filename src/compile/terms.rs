//! Emits the ops that build terms, match them and evaluate expressions.

use super::clause::Emitter;
use super::{Kind, Op, Operand, Place, Reg};
use crate::term::arithmetic::{Binary, Unary};
use crate::term::{Attributes, Cell, Compound, Functor, atom};

/// A term with more compounds than this is copied from a record, so the code here may recurse.
const MAX_COMPOUNDS: usize = 64;
/// A ground term with more compounds than this is copied faster than it is built.
const MAX_GROUND_COMPOUNDS: usize = 3;

impl Emitter<'_> {
    fn has_more_compounds(&self, term: Cell, mut limit: usize) -> bool {
        let count = |subterm: Cell| match limit.checked_sub(subterm.is_compound().into()) {
            Some(rest) => {
                limit = rest;
                None
            }
            None => Some(()),
        };
        self.heap.find_in_tree(term, count).is_some()
    }

    /// The compound, if it is small enough to be taken apart.
    fn small_compound(&self, term: Cell) -> Option<Compound> {
        self.heap
            .as_compound(term)
            .filter(|it| it.arity() <= 1024 && !self.has_more_compounds(term, MAX_COMPOUNDS))
    }

    /// The number of a variable that has no value yet.
    fn fresh(&self, term: Cell) -> Option<usize> {
        self.clause
            .usage
            .numbers
            .get(&self.heap.deref(term))
            .copied()
            .filter(|&var| self.values[var].is_none())
    }

    fn value(&self, term: Cell) -> Option<Operand> {
        if term.is_immediate() {
            Some(Operand(term))
        } else {
            self.values[*self.clause.usage.numbers.get(&term)?]
        }
    }

    pub(super) fn operands(&mut self, terms: &[Cell]) -> Vec<Operand> {
        terms.iter().map(|&term| self.operand(term)).collect()
    }

    /// Builds a term.
    pub(super) fn operand(&mut self, term: Cell) -> Operand {
        let term = self.heap.deref(term);
        if let Some(var) = self.fresh(term) {
            let value = self.define(Op::new(Kind::NewVar));
            self.assign(var, value);
        }
        if let Some(value) = self.value(term) {
            return value;
        }
        let is_constant = self.has_more_compounds(term, MAX_GROUND_COMPOUNDS) && self.heap.is_ground(term);
        let Some(compound) = self.small_compound(term).filter(|_| !is_constant) else {
            return self.literal(term);
        };
        let args: Vec<Cell> = (0..compound.arity()).map(|index| self.heap.arg(compound, index)).collect();
        let nested: Vec<_> = args.iter().map(|&arg| (!arg.is_var()).then(|| self.operand(arg))).collect();
        let items: Vec<_> =
            args.iter().zip(nested).map(|(&arg, built)| built.unwrap_or_else(|| self.item(arg))).collect();
        self.define(Op::new(Kind::Build(compound.functor)).with(items))
    }

    /// The item of a `Build` or a `Match` for a variable or an immediate.
    fn item(&mut self, term: Cell) -> Operand {
        let Some(var) = self.fresh(term) else { return self.value(term).expect("a variable with a value") };
        let (first, last) = self.clause.usage.spans[var];
        if first == last {
            return Place::Void.into();
        }
        let reg = self.register();
        self.assign(var, Operand::reg(reg));
        Place::Fresh(reg).into()
    }

    /// Copies a term from a record, and links the variables that it shares with the rest of the clause.
    fn literal(&mut self, term: Cell) -> Operand {
        let usage = &self.clause.usage;
        let mut shared = self.heap.variables(term);
        shared.retain(|var| usage.spans[usage.numbers[var]].0 != usage.spans[usage.numbers[var]].1);
        if shared.is_empty() {
            let record = self.heap.record(term, Attributes::Drop);
            return self.define(Op::new(Kind::Literal(Box::new(record))));
        }
        let mut items: Vec<Operand> = shared.iter().map(|&var| self.item(var)).collect();
        let result = self.register();
        items.push(Place::Fresh(result).into());
        shared.push(term);
        let template = self.heap.compound(atom!("$term"), &shared);
        let record = self.heap.record(template, Attributes::Drop);
        let copy = self.define(Op::new(Kind::Literal(Box::new(record))));
        // This binds only the copy's new variables, so it cannot fail.
        self.push(
            Op::new(Kind::Match(Functor::new(atom!("$term"), shared.len())))
                .on(copy, Operand::NONE)
                .with(items),
        );
        Operand::reg(result)
    }

    /// Unifies the arguments with the head: plain variables first, since they cost nothing.
    pub(super) fn head(&mut self, bound: u32) {
        let mut rest = Vec::new();
        for (index, &arg) in self.clause.head.iter().enumerate() {
            let (arg, is_known) = (self.heap.deref(arg), index < 32 && bound >> index & 1 == 1);
            match self.fresh(arg) {
                Some(var) => self.assign(var, Operand::reg(index as Reg)),
                None if is_known && arg.is_immediate() => {}
                None => rest.push((index, arg, is_known)),
            }
        }
        rest.sort_by_key(|&(_, arg, is_known)| (!is_known, arg.is_var()));
        for (index, arg, is_known) in rest {
            self.match_term(Operand::reg(index as Reg), arg, is_known);
        }
    }

    fn match_term(&mut self, source: Operand, term: Cell, functor_matches: bool) {
        let term = self.heap.deref(term);
        if let Some(var) = self.fresh(term) {
            self.assign(var, source);
            return;
        }
        let Some(compound) = self.small_compound(term) else {
            let op = match self.operand(term) {
                other if other.0.is_immediate() => Op::new(Kind::MatchConst).on(source, other),
                other if source.0.is_immediate() => Op::new(Kind::MatchConst).on(other, source),
                other => Op::new(Kind::Unify).on(source, other),
            };
            return self.binding_test(op);
        };
        let (mut items, mut nested) = (Vec::new(), Vec::new());
        for index in 0..compound.arity() {
            let arg = self.heap.arg(compound, index);
            if arg.is_var() || arg.is_immediate() {
                items.push(self.item(arg));
            } else {
                let reg = self.register();
                items.push(Place::Fresh(reg).into());
                nested.push((reg, arg));
            }
        }
        let only_reads = items.iter().all(|item| matches!(item.place(), Place::Fresh(_) | Place::Void));
        let op = Op::new(Kind::Match(compound.functor)).on(source, Operand::NONE).with(items);
        if functor_matches && only_reads {
            self.push(op)
        } else {
            self.binding_test(op)
        }
        for (reg, arg) in nested {
            self.match_term(Operand::reg(reg), arg, false);
        }
    }

    pub(super) fn unify(&mut self, left: Cell, right: Cell) {
        let (left, right) = (self.heap.deref(left), self.heap.deref(right));
        // A new variable just names the other side; otherwise what exists is matched against a pattern.
        let names = |var: Cell, other: Cell| self.fresh(var).is_some() && !self.heap.occurs(var, other);
        let swaps = names(left, right) || !names(right, left) && right.is_var() && !left.is_var();
        let (source, pattern) = if swaps { (right, left) } else { (left, right) };
        let source = self.operand(source);
        self.match_term(source, pattern, false);
    }

    pub(super) fn argument(&mut self, [index, term, value]: [Cell; 3]) {
        let op = Op::new(Kind::Argument).on(self.operand(index), self.operand(term));
        let found = self.register();
        self.test(op.setting(found));
        self.match_term(Operand::reg(found), value, false);
    }

    pub(super) fn is(&mut self, result: Cell, expression: Cell) {
        let value = match self.function(expression) {
            Some(value) => value,
            None => match self.operand(expression) {
                number if self.heap.as_number(expression).is_some() => number,
                term => self.define(Op::new(Kind::Unary(Unary::Identity)).on(term, Operand::NONE)),
            },
        };
        match self.value(self.heap.deref(result)) {
            Some(known) if known.0.is_var() && !value.0.is_immediate() => {
                self.binding_test(Op::new(Kind::Unify).on(known, value))
            }
            Some(known) if known.0.is_immediate() => self.test(Op::new(Kind::MatchConst).on(value, known)),
            _ => self.match_term(value, result, false),
        }
    }

    /// An operand that evaluates to the value of the expression.
    pub(super) fn expression(&mut self, term: Cell) -> Operand {
        self.function(term).unwrap_or_else(|| self.operand(term))
    }

    fn function(&mut self, term: Cell) -> Option<Operand> {
        let compound = self.small_compound(term)?;
        let op = match *self.heap.args(compound) {
            [x] => Op::new(Kind::Unary(Unary::named(compound.name())?)).on(self.expression(x), Operand::NONE),
            [x, y] => Op::new(Kind::Binary(Binary::named(compound.name())?))
                .on(self.expression(x), self.expression(y)),
            _ => return None,
        };
        Some(self.define(op))
    }
}
