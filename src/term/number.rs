//! Numbers as Rust values, and their place on the heap.

use std::cmp::Ordering;

use dashu_base::Sign;
use dashu_int::{IBig, UBig, Word};
use dashu_ratio::{RBig, Relaxed};

use super::{BoxKind, CELL_BYTES, Cell, Heap, Tag, View};

/// A number in its narrowest form: build the wide ones with `From`, which narrows them.
#[derive(Clone, PartialEq, Debug)]
pub enum Number {
    Int(i64),
    /// An integer beyond 64 bits.
    Big(IBig),
    /// A fraction that is not an integer.
    Rational(Box<RBig>),
    Float(f64),
}

impl From<i64> for Number {
    fn from(value: i64) -> Number {
        Number::Int(value)
    }
}

impl From<f64> for Number {
    fn from(value: f64) -> Number {
        Number::Float(value)
    }
}

impl From<IBig> for Number {
    fn from(value: IBig) -> Number {
        i64::try_from(&value).map_or(Number::Big(value), Number::Int)
    }
}

impl From<RBig> for Number {
    fn from(value: RBig) -> Number {
        if value.is_int() { value.into_parts().0.into() } else { Number::Rational(Box::new(value)) }
    }
}

impl Number {
    pub fn is_integer(&self) -> bool {
        matches!(self, Number::Int(_) | Number::Big(_))
    }

    /// The nearest float, which is infinite if the number is too large.
    pub fn to_f64(&self) -> f64 {
        match self {
            Number::Int(value) => *value as f64,
            Number::Big(value) => value.to_f64().value(),
            Number::Rational(value) => value.to_f64().value(),
            Number::Float(value) => *value,
        }
    }

    /// The integer, or the number back if it is none.
    pub fn into_integer(self) -> Result<IBig, Number> {
        match self {
            Number::Int(value) => Ok(value.into()),
            Number::Big(value) => Ok(value),
            other => Err(other),
        }
    }

    /// The exact value, unless it is infinite or not a number.
    pub fn to_rational(&self) -> Option<RBig> {
        match self {
            Number::Int(value) => Some((*value).into()),
            Number::Big(value) => Some(value.clone().into()),
            Number::Rational(value) => Some((**value).clone()),
            Number::Float(value) => RBig::try_from(*value).ok(),
        }
    }

    /// Compares by value, as `</2` does: as floats if either is one.
    #[inline]
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => Some(a.cmp(b)),
            (Number::Float(_), _) | (_, Number::Float(_)) => self.to_f64().partial_cmp(&other.to_f64()),
            (Number::Big(a), Number::Big(b)) => Some(a.cmp(b)),
            (Number::Big(a), Number::Int(b)) => Some(a.cmp(&IBig::from(*b))),
            _ => self.to_rational().partial_cmp(&other.to_rational()),
        }
    }

    /// A total order: by exact value, with a float before the integer that it equals, and NaN first.
    pub fn standard_order(&self, other: &Number) -> Ordering {
        match (self, other) {
            (Number::Float(a), Number::Float(b)) => b.is_nan().cmp(&a.is_nan()).then(a.total_cmp(b)),
            (Number::Float(_), _) => match self.compare(other) {
                Some(Ordering::Equal) if self.to_f64().is_infinite() => self.to_f64().total_cmp(&0.0),
                Some(Ordering::Equal) => self.to_rational().cmp(&other.to_rational()).then(Ordering::Less),
                order => order.unwrap_or(Ordering::Less),
            },
            (_, Number::Float(_)) => other.standard_order(self).reverse(),
            _ => self.compare(other).expect("exact numbers are ordered"),
        }
    }
}

const WORD_BYTES: usize = size_of::<Word>();

impl Heap {
    #[inline]
    pub fn integer(&mut self, value: i64) -> Cell {
        Cell::try_int(value).unwrap_or_else(|| self.big(&value.into()))
    }

    #[inline]
    pub fn double_word(&mut self, value: i128) -> Cell {
        i64::try_from(value).ok().and_then(Cell::try_int).unwrap_or_else(|| self.big(&value.into()))
    }

    /// The value of a dereferenced integer of up to 127 bits, such as a hash or a bitboard, with no allocation.
    #[inline(always)]
    pub fn as_double_word(&self, term: Cell) -> Option<i128> {
        if term.tag() != Tag::Boxed {
            return term.as_int().map(i128::from);
        }
        let (sign, words) =
            self.sign_and_words(term).filter(|(_, words)| size_of_val(*words) <= size_of::<u128>())?;
        let size = words.iter().rev().fold(0, |high, &word| high << Word::BITS | u128::from(word));
        i128::try_from(size).ok().map(|size| sign * size)
    }

    /// The parts of a box that holds an integer.
    #[inline(always)]
    fn sign_and_words(&self, boxed: Cell) -> Option<(Sign, &[Word])> {
        let sign = match self.box_kind(boxed) {
            BoxKind::Positive => Sign::Positive,
            BoxKind::Negative => Sign::Negative,
            _ => return None,
        };
        let bytes = self.box_bytes(boxed);
        // SAFETY: `big` wrote these bytes from words, and the heap's cells are aligned for them.
        Some((sign, unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len() / WORD_BYTES) }))
    }

    fn big(&mut self, value: &IBig) -> Cell {
        let (sign, words) = value.as_sign_words();
        let kind = if sign == Sign::Positive { BoxKind::Positive } else { BoxKind::Negative };
        // SAFETY: any initialised words can be read as bytes.
        self.boxed(kind, unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) })
    }

    #[inline]
    pub fn number(&mut self, number: &Number) -> Cell {
        match number {
            Number::Int(value) => self.integer(*value),
            Number::Float(value) => self.float(*value),
            Number::Big(value) => self.big(value),
            Number::Rational(value) => {
                let numerator = value.numerator().to_le_bytes();
                let length = (numerator.len() as u64).to_le_bytes();
                let parts = [&length[..], &numerator, &value.denominator().to_le_bytes()];
                self.boxed(BoxKind::Rational, &parts.concat())
            }
        }
    }

    /// The value of a term that is a number.
    #[inline]
    pub fn as_number(&self, term: Cell) -> Option<Number> {
        match self.view(term) {
            View::Int(value) => Some(Number::Int(value)),
            View::Float(value) => Some(Number::Float(value)),
            View::Big | View::Rational => Some(self.wide_number(self.deref(term))),
            _ => None,
        }
    }

    fn wide_number(&self, boxed: Cell) -> Number {
        if let Some((sign, words)) = self.sign_and_words(boxed) {
            return IBig::from_sign_words(sign, words).into();
        }
        let (length, parts) =
            self.box_bytes(boxed).split_first_chunk::<CELL_BYTES>().expect("a rational's length");
        let (numerator, denominator) = parts.split_at(u64::from_le_bytes(*length) as usize);
        let fraction = Relaxed::from_parts(IBig::from_le_bytes(numerator), UBig::from_le_bytes(denominator));
        // SAFETY: both are transparent wrappers of one type, as `RBig::as_relaxed` relies on, and these parts
        // came from a reduced fraction. The library has no other way to skip a gcd, whose time is quadratic.
        unsafe { std::mem::transmute::<Relaxed, RBig>(fraction) }.into()
    }
}
