//! Values of positions and costs of paths.

use std::cmp::Ordering;

use crate::term::{Cell, Error, Heap, Number, Result};

/// Any Prolog number but NaN, ordered by value. Tables hold many, so it is half the size of a [`Number`].
#[derive(Clone, Debug)]
pub enum Score {
    Int(i64),
    Float(f64),
    Wide(Box<Number>),
}

impl From<Number> for Score {
    fn from(number: Number) -> Score {
        match number {
            Number::Int(value) => Score::Int(value),
            Number::Float(value) => Score::Float(value),
            wide => Score::Wide(Box::new(wide)),
        }
    }
}

impl Score {
    pub const ZERO: Score = Score::Int(0);
    pub const LOWEST: Score = Score::Float(f64::NEG_INFINITY);
    pub const HIGHEST: Score = Score::Float(f64::INFINITY);

    /// Evaluates a term as `is/2` does, so that a predicate may answer `inf` or `-inf`.
    #[inline]
    pub fn read(heap: &mut Heap, term: Cell) -> Result<Score> {
        match heap.evaluate(term)? {
            Number::Float(value) if value.is_nan() => Err(Error::evaluation("undefined")),
            number => Ok(number.into()),
        }
    }

    pub fn number(&self) -> Number {
        match self {
            Score::Int(value) => Number::Int(*value),
            Score::Float(value) => Number::Float(*value),
            Score::Wide(number) => (**number).clone(),
        }
    }

    pub fn to_f64(&self) -> f64 {
        self.number().to_f64()
    }

    #[inline]
    pub fn plus(&self, other: &Score) -> Score {
        match (self, other) {
            (Score::Int(a), Score::Int(b)) if let Some(sum) = a.checked_add(*b) => Score::Int(sum),
            (Score::Float(_), _) | (_, Score::Float(_)) => Score::Float(self.to_f64() + other.to_f64()),
            _ => {
                let [a, b] =
                    [self, other].map(|score| score.number().to_rational().expect("an exact number"));
                Number::from(a + b).into()
            }
        }
    }

    /// A score just below this one, unless this is the lowest.
    pub fn below(&self) -> Score {
        Score::Float(self.to_f64().next_down())
    }

    /// A score just above this one, unless this is the highest.
    pub fn above(&self) -> Score {
        Score::Float(self.to_f64().next_up())
    }

    #[inline(never)]
    fn compare_numbers(&self, other: &Score) -> Ordering {
        self.number().compare(&other.number()).unwrap_or(Ordering::Equal)
    }
}

impl Ord for Score {
    #[inline(always)]
    fn cmp(&self, other: &Score) -> Ordering {
        match (self, other) {
            (Score::Int(a), Score::Int(b)) => a.cmp(b),
            // The ends of a window are infinite.
            (Score::Int(_), Score::Float(end)) if end.is_infinite() => 0.0_f64.total_cmp(end),
            (Score::Float(end), Score::Int(_)) if end.is_infinite() => end.total_cmp(&0.0),
            (Score::Float(a), Score::Float(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
            _ => self.compare_numbers(other),
        }
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Score) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Score {
    fn eq(&self, other: &Score) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Score {}
