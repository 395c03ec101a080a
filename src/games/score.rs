//! Values of positions and costs of paths.

use std::cmp::Ordering;

use crate::term::{Cell, Error, Heap, Number, Result};

/// Any Prolog number but NaN, ordered by value.
#[derive(Clone, Debug)]
pub struct Score(pub Number);

impl Score {
    pub const ZERO: Score = Score(Number::Int(0));
    pub const LOWEST: Score = Score(Number::Float(f64::NEG_INFINITY));
    pub const HIGHEST: Score = Score(Number::Float(f64::INFINITY));

    /// Evaluates a term as `is/2` does, so that a predicate may answer `inf` or `-inf`.
    pub fn read(heap: &mut Heap, term: Cell) -> Result<Score> {
        match heap.evaluate(term)? {
            Number::Float(value) if value.is_nan() => Err(Error::evaluation("undefined")),
            number => Ok(Score(number)),
        }
    }

    pub fn plus(&self, other: &Score) -> Score {
        Score(match (&self.0, &other.0) {
            (Number::Int(a), Number::Int(b)) if let Some(sum) = a.checked_add(*b) => Number::Int(sum),
            (Number::Float(_), _) | (_, Number::Float(_)) => {
                Number::Float(self.0.to_f64() + other.0.to_f64())
            }
            (a, b) => a.to_rational().zip(b.to_rational()).map(|(a, b)| a + b).expect("exact numbers").into(),
        })
    }

    /// A score just below this one, unless this is the lowest.
    pub fn below(&self) -> Score {
        Score(Number::Float(self.0.to_f64().next_down()))
    }

    /// A score just above this one, unless this is the highest.
    pub fn above(&self) -> Score {
        Score(Number::Float(self.0.to_f64().next_up()))
    }
}

impl Ord for Score {
    #[inline]
    fn cmp(&self, other: &Score) -> Ordering {
        match (&self.0, &other.0) {
            (Number::Int(a), Number::Int(b)) => a.cmp(b),
            // The ends of a window are infinite.
            (Number::Int(_), Number::Float(end)) if end.is_infinite() => 0.0_f64.total_cmp(end),
            (Number::Float(end), Number::Int(_)) if end.is_infinite() => end.total_cmp(&0.0),
            (a, b) => a.compare(b).unwrap_or(Ordering::Equal),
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
