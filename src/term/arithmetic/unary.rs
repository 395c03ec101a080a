//! The evaluable functions of one argument.

use dashu_base::{BitTest, Signed, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::{Binary, checked, float, functions, integer};
use crate::term::{Atom, Error, Heap, Number, Result, atom};

functions! {
    /// A function of one number.
    Unary {
        Identity = "+" | "eval", Negate = "-", Abs = "abs", Sign = "sign", Not = "\\", Successor = "succ",
        Msb = "msb", Lsb = "lsb", PopCount = "popcount", Random = "random",
        Truncate = "truncate" | "trunc", Round = "round" | "integer", Ceiling = "ceiling", Floor = "floor",
        IntegerPart = "float_integer_part", FractionalPart = "float_fractional_part",
        Rational = "rational", Rationalize = "rationalize", Numerator = "numerator", Denominator = "denominator",
        Float = "float", Sqrt = "sqrt", Exp = "exp", Log = "log", Log2 = "log2", Log10 = "log10",
        Sin = "sin", Cos = "cos", Tan = "tan", Cot = "cot", Asin = "asin", Acos = "acos", Atan = "atan", Acot = "acot",
        Sinh = "sinh", Cosh = "cosh", Tanh = "tanh", Asinh = "asinh", Acosh = "acosh", Atanh = "atanh",
    }
}

impl Unary {
    /// The result on a machine integer, when it is one too and nothing goes wrong.
    #[inline(always)]
    pub fn on_small(self, x: i64) -> Option<i64> {
        match self {
            Unary::Identity | Unary::Truncate | Unary::Round | Unary::Ceiling | Unary::Floor => Some(x),
            Unary::Negate => x.checked_neg(),
            Unary::Abs => x.checked_abs(),
            Unary::Sign => Some(x.signum()),
            Unary::Not => Some(!x),
            Unary::Successor => x.checked_add(1),
            Unary::Msb => x.checked_ilog2().map(i64::from),
            Unary::Lsb if x > 0 => Some(x.trailing_zeros().into()),
            Unary::PopCount if x >= 0 => Some(x.count_ones().into()),
            _ => None,
        }
    }

    /// The function on floats, for those whose result is always a float.
    pub fn on_floats(self) -> Option<fn(f64) -> f64> {
        Some(match self {
            Unary::Float => |x| x,
            Unary::Sqrt => f64::sqrt,
            Unary::Exp => f64::exp,
            Unary::Log => |x| if x == 0.0 { f64::NAN } else { x.ln() },
            Unary::Log2 => |x| if x == 0.0 { f64::NAN } else { x.log2() },
            Unary::Log10 => |x| if x == 0.0 { f64::NAN } else { x.log10() },
            Unary::Sin => f64::sin,
            Unary::Cos => f64::cos,
            Unary::Tan => f64::tan,
            Unary::Cot => |x| x.tan().recip(),
            Unary::Asin => f64::asin,
            Unary::Acos => f64::acos,
            Unary::Atan => f64::atan,
            Unary::Acot => |x| x.recip().atan(),
            Unary::Sinh => f64::sinh,
            Unary::Cosh => f64::cosh,
            Unary::Tanh => f64::tanh,
            Unary::Asinh => f64::asinh,
            Unary::Acosh => f64::acosh,
            Unary::Atanh => f64::atanh,
            _ => return None,
        })
    }

    /// For the functions that make an integer of a float, how they round.
    pub fn rounding(self) -> Option<fn(f64) -> f64> {
        Some(match self {
            Unary::Truncate => f64::trunc,
            Unary::Round => f64::round,
            Unary::Ceiling => f64::ceil,
            Unary::Floor => f64::floor,
            _ => return None,
        })
    }

    pub fn apply(self, heap: &mut Heap, x: Number) -> Result<Number> {
        if let Number::Int(x) = x
            && let Some(result) = self.on_small(x)
        {
            return Ok(result.into());
        }
        if let Some(function) = self.on_floats() {
            let x = float(&x)?;
            return checked(function(x), [x, x]);
        }
        match (self, x) {
            (Unary::Identity, x) => Ok(x),
            (Unary::Not, x) => Ok((!integer(x)?).into()),
            (Unary::Successor, x) => Binary::Add.apply(heap, integer(x)?.into(), Number::Int(1)),
            (Unary::Msb | Unary::Lsb | Unary::PopCount | Unary::Random, x) => {
                self.on_natural(heap, integer(x)?)
            }
            (Unary::Numerator | Unary::Denominator, x @ Number::Float(_)) => {
                Err(Error::wrong_type("rational", x))
            }
            (_, Number::Float(x)) => self.on_float(x),
            (_, x) => Ok(self.on_exact(x.to_rational().expect("only floats lack an exact value"))),
        }
    }

    fn on_natural(self, heap: &mut Heap, x: IBig) -> Result<Number> {
        if x.is_negative() || x.is_zero() && self != Unary::PopCount {
            let domain = if self == Unary::PopCount { "not_less_than_zero" } else { "not_less_than_one" };
            return Err(Error::domain(domain, Number::from(x)));
        }
        let x = x.unsigned_abs();
        let count = match self {
            Unary::Msb => x.bit_len() - 1,
            Unary::Lsb => x.trailing_zeros().unwrap_or_default(),
            Unary::PopCount => x.count_ones(),
            _ => return Ok(random_below(heap, &x)),
        };
        Ok(Number::Int(count as i64))
    }

    fn on_float(self, x: f64) -> Result<Number> {
        let exact =
            |value: Option<RBig>| value.map(Number::from).ok_or_else(|| Error::evaluation("undefined"));
        let whole =
            |x: f64| if x.abs() < 9e18 { Ok(Number::Int(x as i64)) } else { exact(x.try_into().ok()) };
        match self {
            Unary::Negate => Ok((-x).into()),
            Unary::Abs => Ok(x.abs().into()),
            Unary::Sign => Ok(if x == 0.0 { x } else { x.signum() }.into()),
            Unary::IntegerPart => Ok(x.trunc().into()),
            Unary::FractionalPart => checked(x.fract(), [x, x]),
            _ if let Some(round) = self.rounding() => whole(round(x)),
            Unary::Rationalize => exact(RBig::simplest_from_f64(x)),
            _ => exact(x.try_into().ok()),
        }
    }

    fn on_exact(self, x: RBig) -> Number {
        match self {
            Unary::Negate => (-x).into(),
            Unary::Abs if x.is_negative() => (-x).into(),
            Unary::Sign => x.numerator().signum().into(),
            Unary::Truncate | Unary::IntegerPart => x.trunc().into(),
            Unary::FractionalPart => x.fract().into(),
            Unary::Round => x.round().into(),
            Unary::Ceiling => x.ceil().into(),
            Unary::Floor => x.floor().into(),
            Unary::Numerator => x.into_parts().0.into(),
            Unary::Denominator => IBig::from(x.into_parts().1).into(),
            _ => x.into(),
        }
    }
}

fn random_below(heap: &mut Heap, bound: &UBig) -> Number {
    heap.note_effect();
    if let Ok(bound) = i64::try_from(bound) {
        return heap.random.i64(0..bound).into();
    }
    // The extra bytes make the bias of the remainder negligible.
    let mut bytes = vec![0; bound.bit_len() / 8 + 16];
    heap.random.fill(&mut bytes);
    IBig::from(UBig::from_le_bytes(&bytes) % bound).into()
}
