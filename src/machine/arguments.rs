//! The types of builtins' arguments. Each raises its own ISO errors.

use super::Machine;
use crate::term::{Atom, Cell, Error, Number, Result, View};

pub trait Arg: Sized {
    /// Reads a dereferenced argument.
    fn read(m: &mut Machine, cell: Cell) -> Result<Self>;
}

/// Any term.
impl Arg for Cell {
    #[inline(always)]
    fn read(_: &mut Machine, cell: Cell) -> Result<Cell> {
        Ok(cell)
    }
}

impl Arg for Atom {
    #[inline]
    fn read(_: &mut Machine, cell: Cell) -> Result<Atom> {
        cell.as_atom().ok_or_else(|| Error::expected("atom", cell))
    }
}

impl Arg for i64 {
    #[inline]
    fn read(m: &mut Machine, cell: Cell) -> Result<i64> {
        match m.heap.as_number(cell) {
            Some(Number::Int(value)) => Ok(value),
            Some(Number::Big(_)) => Err(Error::representation("max_integer")),
            _ => Err(Error::expected("integer", cell)),
        }
    }
}

/// An integer that is not negative.
impl Arg for usize {
    #[inline]
    fn read(m: &mut Machine, cell: Cell) -> Result<usize> {
        i64::read(m, cell)?.try_into().map_err(|_| Error::domain("not_less_than_zero", cell))
    }
}

/// Any number, not an expression.
impl Arg for Number {
    #[inline]
    fn read(m: &mut Machine, cell: Cell) -> Result<Number> {
        m.heap.as_number(cell).ok_or_else(|| Error::expected("number", cell))
    }
}

impl Arg for f64 {
    fn read(m: &mut Machine, cell: Cell) -> Result<f64> {
        Ok(Number::read(m, cell)?.to_f64())
    }
}

/// A proper list.
impl<T: Arg> Arg for Vec<T> {
    #[inline]
    fn read(m: &mut Machine, cell: Cell) -> Result<Vec<T>> {
        m.heap.list_items(cell)?.into_iter().map(|item| T::read(m, item)).collect()
    }
}

/// A callable term, with the module that it names or else the caller's.
#[derive(Clone, Copy)]
pub struct Goal {
    pub module: Atom,
    pub term: Cell,
}

impl Arg for Goal {
    #[inline]
    fn read(m: &mut Machine, cell: Cell) -> Result<Goal> {
        let (module, term) = m.heap.strip_module(m.context, cell);
        match m.heap.view(term) {
            View::Atom(_) | View::Compound(_) => Ok(Goal { module, term }),
            _ => Err(Error::expected("callable", term)),
        }
    }
}

/// A variable, or else a `T`.
pub struct Out<T> {
    pub cell: Cell,
    pub given: Option<T>,
}

impl<T: Arg> Arg for Out<T> {
    #[inline]
    fn read(m: &mut Machine, cell: Cell) -> Result<Out<T>> {
        Ok(Out { cell, given: if cell.is_var() { None } else { Some(T::read(m, cell)?) } })
    }
}

impl<T> Out<T> {
    #[inline]
    pub fn unify(&self, m: &mut Machine, value: impl Into<Cell>) -> Result<bool> {
        Ok(m.heap.unify(self.cell, value.into()))
    }
}
