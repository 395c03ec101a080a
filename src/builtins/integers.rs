//! Relations between numbers, and the seed of the random ones.

use crate::machine::{Arg, Machine, Out, builtins};
use crate::term::arithmetic::Binary;
use crate::term::{Cell, Error, Number, Result};

builtins! {
    /// succ(?N, ?Next) is semidet.
    /// Next is N+1, and neither is negative. One of them must be bound.
    pure det "succ"(m, before: Cell, after: Cell) {
        if let (Some(small @ 0..Cell::MAX_INT), true) = (before.as_int(), after.is_var()) {
            return Ok(m.heap.unify_immediate(after, Cell::int(small + 1)));
        }
        if let (true, Some(small @ 1..)) = (before.is_var(), after.as_int()) {
            return Ok(m.heap.unify_immediate(before, Cell::int(small - 1)));
        }
        match (natural(m, before)?, natural(m, after)?) {
            (Some(number), _) => unify_result(m, after, Binary::Add, number, 1.into()),
            (None, Some(Number::Int(0))) => Ok(false),
            (None, Some(number)) => unify_result(m, before, Binary::Subtract, number, 1.into()),
            (None, None) => Err(Error::instantiation()),
        }
    }

    /// plus(?A, ?B, ?Sum) is semidet.
    /// Sum is A+B. Two of them must be bound.
    pure det "plus"(m, a: Out<Number>, b: Out<Number>, sum: Out<Number>) {
        match (a.given, b.given, sum.given) {
            (Some(a), Some(b), _) => unify_result(m, sum.cell, Binary::Add, a, b),
            (Some(a), None, Some(sum)) => unify_result(m, b.cell, Binary::Subtract, sum, a),
            (None, Some(b), Some(sum)) => unify_result(m, a.cell, Binary::Subtract, sum, b),
            _ => Err(Error::instantiation()),
        }
    }

    /// set_random(+Option) is det.
    /// With `seed(Integer)`, makes the random numbers repeatable. `seed(random)` makes them differ again.
    impure det "set_random"(m, option: Cell) {
        let name = m.heap.atoms.intern("seed");
        let Some([seed]) = m.heap.matches(option, name) else {
            return Err(if option.is_var() { Error::instantiation() } else { Error::domain("random_option", option) });
        };
        m.heap.random = match seed == m.heap.atom("random") {
            true => fastrand::Rng::new(),
            false => fastrand::Rng::with_seed(f64::read(m, seed)?.to_bits()),
        };
        Ok(true)
    }
}

fn natural(m: &Machine, term: Cell) -> Result<Option<Number>> {
    match m.heap.as_number(term).filter(Number::is_integer) {
        Some(number) if number.to_f64() < 0.0 => Err(Error::wrong_type("not_less_than_zero", term)),
        None if !term.is_var() => Err(Error::wrong_type("integer", term)),
        number => Ok(number),
    }
}

#[inline(always)]
fn unify_result(
    m: &mut Machine,
    result: Cell,
    function: Binary,
    left: Number,
    right: Number,
) -> Result<bool> {
    let value = function.apply(&m.heap, left, right)?;
    let value = m.heap.number(&value);
    Ok(m.heap.unify(result, value))
}
