//! The evaluable functions of two arguments.

use std::cmp::Ordering;

use dashu_base::{BitTest, Signed, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{checked, float, functions, gcd, integer};
use crate::term::{Atom, Error, Heap, Number, Result, atom, signal};

functions! {
    /// A function of two numbers.
    Binary {
        Add = "+" | "plus", Subtract = "-", Multiply = "*", Divide = "/", Quotient = "//", Modulo = "mod",
        Remainder = "rem", FloorDivide = "div", Min = "min", Max = "max", ShiftLeft = "<<", ShiftRight = ">>",
        And = "/\\", Or = "\\/", Xor = "xor", Power = "**" | "^", Gcd = "gcd", Lcm = "lcm", Ratio = "rdiv",
        Atan2 = "atan2" | "atan", CopySign = "copysign", Log = "log", NextToward = "nexttoward", GetBit = "getbit",
    }
}

/// The most bits in an integer. An operation that is abandoned still runs to its end, so this bounds its time.
const MAX_BITS: usize = 1 << 26;
/// The same for a greatest common divisor, whose time is quadratic.
const MAX_GCD_BITS: usize = 1 << 22;

fn zero_divisor() -> Error {
    Error::evaluation("zero_divisor")
}

fn ensure_bits(limit: usize, bits: usize) -> Result<()> {
    if bits > MAX_BITS {
        return Err(Error::resource("stack").with_message("the integer would have more than 2^26 bits"));
    }
    if bits / 8 > limit { Err(Error::resource("stack")) } else { Ok(()) }
}

fn ensure_reducible(bits: usize) -> Result<()> {
    if bits > MAX_GCD_BITS {
        return Err(Error::resource("stack").with_message("a gcd or a fraction takes at most 2^22 bits"));
    }
    Ok(())
}

fn fraction_bits(value: &RBig) -> usize {
    value.numerator().bit_len().max(value.denominator().bit_len())
}

macro_rules! on_machine_integers {
    ($name:ident, $int:ty, $gcd:path) => {
        /// The result on two machine integers, when it is one too and nothing goes wrong.
        #[inline(always)]
        pub fn $name(self, x: $int, y: $int) -> Option<$int> {
            const LAST_BIT: $int = <$int>::BITS as $int - 1;
            match self {
                Binary::Add => x.checked_add(y),
                Binary::Subtract => x.checked_sub(y),
                Binary::Multiply => x.checked_mul(y),
                Binary::Divide => (x.checked_rem(y)? == 0).then(|| x / y),
                Binary::Quotient => x.checked_div(y),
                Binary::Remainder => x.checked_rem(y),
                Binary::Modulo => {
                    x.checked_rem(y).map(|rest| if rest != 0 && rest ^ y < 0 { rest + y } else { rest })
                }
                Binary::FloorDivide => {
                    x.checked_rem(y).map(|rest| x / y - <$int>::from(rest != 0 && rest ^ y < 0))
                }
                Binary::Min => Some(x.min(y)),
                Binary::Max => Some(x.max(y)),
                Binary::ShiftLeft => ((0..LAST_BIT).contains(&y) && x << y >> y == x).then(|| x << y),
                Binary::ShiftRight => (y >= 0).then(|| x >> y.min(LAST_BIT)),
                Binary::And => Some(x & y),
                Binary::Or => Some(x | y),
                Binary::Xor => Some(x ^ y),
                Binary::Power => x.checked_pow(y.try_into().ok()?),
                Binary::Gcd => $gcd(x.unsigned_abs(), y.unsigned_abs()).try_into().ok(),
                _ => None,
            }
        }
    };
}

impl Binary {
    on_machine_integers!(on_small, i64, gcd::of_words);
    on_machine_integers!(on_double_words, i128, gcd::of_double_words);

    /// Whether it is [done on floats](Binary::on_floats) as soon as one operand is a float.
    #[inline(always)]
    pub fn takes_floats(self) -> bool {
        use Binary::*;
        matches!(self, Add | Subtract | Multiply | Divide | Power | Atan2 | CopySign | Log | NextToward)
    }

    #[inline]
    pub fn apply(self, heap: &Heap, x: Number, y: Number) -> Result<Number> {
        if let (Number::Int(x), Number::Int(y)) = (&x, &y)
            && let Some(result) = self.on_small(*x, *y)
        {
            return Ok(result.into());
        }
        if let (Binary::Divide, &Number::Int(x), &Number::Int(y)) = (self, &x, &y)
            && y != 0
            && (x.unsigned_abs() | y.unsigned_abs()) >> f64::MANTISSA_DIGITS == 0
        {
            return Ok(Number::Float(x as f64 / y as f64));
        }
        let limit = heap.limit;
        signal::aside(self.is_long(&x, &y), move || self.on_any(limit, x, y))
    }

    /// Whether it may take more than some ten milliseconds.
    #[inline]
    fn is_long(self, x: &Number, y: &Number) -> bool {
        use Binary::*;
        let bits = |number: &Number| match number {
            Number::Big(value) => value.bit_len() as u64,
            Number::Rational(value) => fraction_bits(value) as u64,
            Number::Int(value) => value.bit_len() as u64,
            Number::Float(_) => 0,
        };
        match (self, y) {
            (Power, Number::Int(times)) => bits(x).saturating_mul(times.unsigned_abs()) > 1 << 22,
            (Multiply | Quotient | Modulo | Remainder | FloorDivide, _)
                if x.is_integer() && y.is_integer() =>
            {
                bits(x).saturating_mul(bits(y)) > 1 << 41
            }
            (Gcd | Lcm | Ratio | Divide, _) => bits(x).saturating_mul(bits(y)) > 1 << 35,
            _ => !(x.is_integer() && y.is_integer()) && bits(x).saturating_mul(bits(y)) > 1 << 35,
        }
    }

    /// `limit` is the most bytes that the result may take.
    fn on_any(self, limit: usize, x: Number, y: Number) -> Result<Number> {
        let has_float = matches!(x, Number::Float(_)) || matches!(y, Number::Float(_));
        let integers = x.is_integer() && y.is_integer();
        match self {
            Binary::Min | Binary::Max => {
                let wanted = if self == Binary::Min { Ordering::Less } else { Ordering::Greater };
                Ok(match x.compare(&y) {
                    Some(Ordering::Equal) if let (Number::Float(a), Number::Float(b)) = (&x, &y) => {
                        if a.total_cmp(b) == wanted { x } else { y }
                    }
                    Some(Ordering::Equal) if matches!(y, Number::Float(_)) => y,
                    None if y.to_f64().is_nan() => y,
                    Some(order) if order == wanted.reverse() => y,
                    _ => x,
                })
            }
            Binary::Power if y.is_integer() && !has_float => exact_power(limit, x, integer(y)?),
            Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide if !has_float => {
                if integers {
                    self.on_integers(limit, integer(x)?, integer(y)?)
                } else {
                    self.on_rationals(x, y)
                }
            }
            _ if self.takes_floats() => self.on_floats(float(&x)?, float(&y)?),
            Binary::Ratio => self.on_rationals(x, y),
            _ => self.on_integers(limit, integer(x)?, integer(y)?),
        }
    }

    #[inline]
    pub fn on_floats(self, x: f64, y: f64) -> Result<Number> {
        let result = match self {
            Binary::Add => x + y,
            Binary::Subtract => x - y,
            Binary::Multiply => x * y,
            Binary::Divide if y == 0.0 && x != 0.0 => return Err(zero_divisor()),
            Binary::Divide => x / y,
            Binary::Power if x == 0.0 && y < 0.0 => return Err(zero_divisor()),
            Binary::Power => x.powf(y),
            Binary::Atan2 => x.atan2(y),
            Binary::CopySign => x.copysign(y),
            Binary::Log => y.ln() / x.ln(),
            _ if x < y => x.next_up(),
            _ if x > y => x.next_down(),
            _ => y,
        };
        checked(result, [x, y])
    }

    fn on_rationals(self, x: Number, y: Number) -> Result<Number> {
        let exact = |number: Number| match number {
            Number::Float(_) => Err(Error::wrong_type("rational", number)),
            _ => Ok(number.to_rational().expect("only floats lack an exact value")),
        };
        let (x, y) = (exact(x)?, exact(y)?);
        ensure_reducible(fraction_bits(&x).min(fraction_bits(&y)))?;
        Ok(Number::from(match self {
            Binary::Add => x + y,
            Binary::Subtract => x - y,
            Binary::Multiply => x * y,
            _ if y.is_zero() => return Err(zero_divisor()),
            _ => x / y,
        }))
    }

    fn on_integers(self, limit: usize, x: IBig, y: IBig) -> Result<Number> {
        let modulo = |x: &IBig, y: &IBig| match x % y {
            rest if !rest.is_zero() && rest.sign() != y.sign() => rest + y,
            rest => rest,
        };
        Ok(Number::from(match self {
            Binary::Add => x + y,
            Binary::Subtract => x - y,
            Binary::Multiply => ensure_bits(limit, x.bit_len() + y.bit_len()).map(|()| x * y)?,
            Binary::And => x & y,
            Binary::Or => x | y,
            Binary::Xor => x ^ y,
            Binary::ShiftLeft => shift(limit, x, y)?,
            Binary::ShiftRight => shift(limit, x, -y)?,
            Binary::GetBit if y.is_negative() => {
                return Err(Error::wrong_type("not_less_than_zero", Number::from(y)));
            }
            Binary::GetBit => shift(limit, x, -y)? & IBig::ONE,
            Binary::Gcd | Binary::Lcm if let Err(error) = ensure_reducible(x.bit_len().min(y.bit_len())) => {
                return Err(error);
            }
            Binary::Gcd => gcd::of_integers(x, y).into(),
            Binary::Lcm if x.is_zero() || y.is_zero() => IBig::ZERO,
            Binary::Lcm => ((&x * &y).unsigned_abs() / gcd::of_integers(x, y)).into(),
            _ if y.is_zero() => return Err(zero_divisor()),
            Binary::Divide if !(&x % &y).is_zero() => {
                ensure_reducible(x.bit_len().min(y.bit_len()))?;
                return Ok(float(&RBig::from_parts_signed(x, y).into())?.into());
            }
            Binary::Remainder => x % y,
            Binary::Modulo => modulo(&x, &y),
            Binary::FloorDivide => (&x - modulo(&x, &y)) / y,
            _ => x / y,
        }))
    }
}

/// Shifts left, or right for a negative distance.
fn shift(limit: usize, value: IBig, distance: IBig) -> Result<IBig> {
    let bits = usize::try_from((&distance).unsigned_abs()).unwrap_or(usize::MAX);
    if distance.is_negative() || value.is_zero() {
        let all = value.bit_len() + 1;
        return Ok(value >> bits.min(all));
    }
    ensure_bits(limit, value.bit_len().saturating_add(bits))?;
    Ok(value << bits)
}

fn exact_power(limit: usize, base: Number, exponent: IBig) -> Result<Number> {
    match base {
        Number::Int(0) if exponent.is_negative() => Err(zero_divisor()),
        Number::Int(-1) if !exponent.bit(0) => Ok(Number::Int(1)),
        Number::Int(-1..=1) if !exponent.is_zero() => Ok(base),
        _ if base.is_integer() && exponent.is_negative() => {
            Binary::Power.on_floats(float(&base)?, float(&exponent.into())?)
        }
        _ => {
            let times = isize::try_from(exponent).unwrap_or(isize::MAX);
            let ensure_fits = |bits: usize| {
                ensure_bits(limit, bits.saturating_sub(1).max(1).saturating_mul(times.unsigned_abs()))
            };
            if let Number::Rational(base) = base {
                ensure_fits(fraction_bits(&base))?;
                return Ok(base.pow(times).into());
            }
            let base = integer(base)?;
            ensure_fits(base.bit_len())?;
            Ok(base.pow(times.unsigned_abs()).into())
        }
    }
}
