//! Greatest common divisors. Most of the work on short numbers is in their last two words, where the
//! library's loop mispredicts a branch at every other step. The loops here have none.

use dashu_base::{PartialEuclid, UnsignedAbs};
use dashu_int::{IBig, UBig};

pub fn of_words(x: u64, y: u64) -> u64 {
    if x == 0 || y == 0 {
        return x | y;
    }
    let twos = (x | y).trailing_zeros();
    let (mut x, mut y) = (x >> x.trailing_zeros(), y >> y.trailing_zeros());
    while x != y {
        (x, y) = (x.abs_diff(y) >> x.wrapping_sub(y).trailing_zeros(), x.min(y));
    }
    x << twos
}

pub fn of_double_words(x: u128, y: u128) -> u128 {
    if x == 0 || y == 0 {
        return x | y;
    }
    let twos = (x | y).trailing_zeros();
    let (mut x, mut y) = (x >> x.trailing_zeros(), y >> y.trailing_zeros());
    while x != y && (x | y) >> u64::BITS != 0 {
        (x, y) = (x.abs_diff(y) >> x.wrapping_sub(y).trailing_zeros(), x.min(y));
    }
    (if x == y { x } else { of_words(x as u64, y as u64).into() }) << twos
}

pub fn of_integers(x: IBig, y: IBig) -> UBig {
    let (x, y) = (x.unsigned_abs(), y.unsigned_abs());
    let (Some(x_twos), Some(y_twos)) = (x.trailing_zeros(), y.trailing_zeros()) else { return x + y };
    let (x, y) = (x >> x_twos, y >> y_twos);
    let (larger, smaller) = if x > y { (x, y) } else { (y, x) };
    let (rest, bound) = (larger % &smaller, UBig::from(u128::MAX));
    let (x, y) = if smaller > bound { smaller.partial_euclid(rest, &bound) } else { (smaller, rest) };
    let short = |number: UBig| u128::try_from(number).expect("a remainder within the bound");
    let odd = if y.is_zero() { x } else { of_double_words(short(x % &y), short(y)).into() };
    odd << x_twos.min(y_twos)
}
