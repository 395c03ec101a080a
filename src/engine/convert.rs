//! Conversions between Rust values and terms.

use dashu_int::IBig;

use super::{Result, Term};

/// A Rust value that can be given to Prolog.
///
/// | Rust | Prolog |
/// |---|---|
/// | integers, `f32`, `f64` | numbers |
/// | `bool` | `true`, `false` |
/// | `&str`, `String`, `char` | an atom; use [`Term::String`] for a string |
/// | `Vec<T>`, `&[T]`, `[T; N]` | a list |
/// | `(A, B)`, `(A, B, C)`… | `A-B`, `A-B-C`… |
/// | `Option<T>` | `none`, `some(T)` |
pub trait IntoTerm {
    /// The term that stands for this value.
    fn into_term(self) -> Term;
}

/// A Rust value that can be read from a term, as [`IntoTerm`] lists. A `String` is read from an atom or a
/// string, a float from any number, and a tuple from `A-B`, `(A, B)` or `[A, B]`.
pub trait FromTerm: Sized {
    /// The value that the term stands for.
    ///
    /// # Errors
    /// [`Error::Type`](super::Error::Type), made by [`Term::mismatch`].
    fn from_term(term: &Term) -> Result<Self>;
}

impl IntoTerm for Term {
    #[inline]
    fn into_term(self) -> Term {
        self
    }
}

impl FromTerm for Term {
    fn from_term(term: &Term) -> Result<Term> {
        Ok(term.clone())
    }
}

impl<T: IntoTerm + Clone> IntoTerm for &T {
    fn into_term(self) -> Term {
        self.clone().into_term()
    }
}

macro_rules! integers {
    ($($type:ty: $name:literal),*) => {$(
        impl IntoTerm for $type {
            #[inline]
            fn into_term(self) -> Term {
                i64::try_from(self).map_or_else(|_| Term::BigInt(IBig::from(self)), Term::Int)
            }
        }

        impl FromTerm for $type {
            #[inline]
            fn from_term(term: &Term) -> Result<$type> {
                let value = match term {
                    Term::Int(value) => <$type>::try_from(*value).ok(),
                    Term::BigInt(value) => <$type>::try_from(value).ok(),
                    _ => return Err(term.mismatch("integer")),
                };
                value.ok_or_else(|| term.mismatch($name))
            }
        }
    )*};
}
integers!(i8: "int8", i16: "int16", i32: "int32", i64: "int64", i128: "int128", isize: "int64");
integers!(u8: "uint8", u16: "uint16", u32: "uint32", u64: "uint64", u128: "uint128", usize: "nonneg");

impl IntoTerm for f64 {
    fn into_term(self) -> Term {
        Term::Float(self)
    }
}

impl FromTerm for f64 {
    fn from_term(term: &Term) -> Result<f64> {
        match term {
            Term::Float(value) => Ok(*value),
            Term::Int(value) => Ok(*value as f64),
            Term::BigInt(value) => Ok(value.to_f64().value()),
            Term::Rational(value) => Ok(value.to_f64().value()),
            _ => Err(term.mismatch("number")),
        }
    }
}

impl IntoTerm for f32 {
    fn into_term(self) -> Term {
        Term::Float(self.into())
    }
}

impl FromTerm for f32 {
    fn from_term(term: &Term) -> Result<f32> {
        f64::from_term(term).map(|value| value as f32)
    }
}

macro_rules! atoms {
    ($($type:ty),*) => {$(
        impl IntoTerm for $type {
            fn into_term(self) -> Term {
                Term::Atom(self.to_string())
            }
        }
    )*};
}
atoms!(bool, char, &str);

impl IntoTerm for String {
    fn into_term(self) -> Term {
        Term::Atom(self)
    }
}

macro_rules! texts {
    ($($type:ty: $name:literal),*) => {$(
        impl FromTerm for $type {
            fn from_term(term: &Term) -> Result<$type> {
                let (Term::Atom(text) | Term::String(text)) = term else { return Err(term.mismatch($name)) };
                text.parse().map_err(|_| term.mismatch($name))
            }
        }
    )*};
}
texts!(bool: "boolean", char: "character", String: "text");

impl<T: IntoTerm> IntoTerm for Vec<T> {
    fn into_term(self) -> Term {
        Term::list(self)
    }
}

impl<T: IntoTerm, const N: usize> IntoTerm for [T; N] {
    fn into_term(self) -> Term {
        Term::list(self)
    }
}

impl<T: IntoTerm + Clone> IntoTerm for &[T] {
    fn into_term(self) -> Term {
        Term::list(self)
    }
}

impl<T: FromTerm> FromTerm for Vec<T> {
    fn from_term(term: &Term) -> Result<Vec<T>> {
        let Term::List(items) = term else { return Err(term.mismatch("list")) };
        items.iter().map(T::from_term).collect()
    }
}

impl<T: FromTerm, const N: usize> FromTerm for [T; N] {
    fn from_term(term: &Term) -> Result<[T; N]> {
        Vec::from_term(term)?.try_into().map_err(|_| term.mismatch("list_of_fixed_length"))
    }
}

impl<T: IntoTerm> IntoTerm for Option<T> {
    fn into_term(self) -> Term {
        self.map_or_else(|| Term::atom("none"), |value| Term::compound("some", [value]))
    }
}

impl<T: FromTerm> FromTerm for Option<T> {
    fn from_term(term: &Term) -> Result<Option<T>> {
        optional(term)?.map(T::from_term).transpose()
    }
}

/// The argument of `some/1`, or nothing for `none`.
pub(super) fn optional(term: &Term) -> Result<Option<&Term>> {
    match term {
        Term::Atom(name) if name == "none" => Ok(None),
        Term::Compound(name, args) if name == "some" && args.len() == 1 => Ok(Some(&args[0])),
        _ => Err(term.mismatch("option")),
    }
}

/// `A-B-C…`
pub(super) fn tuple(parts: impl IntoIterator<Item = Term>) -> Term {
    parts
        .into_iter()
        .reduce(|left, right| Term::compound("-", [left, right]))
        .unwrap_or_else(|| Term::List(Default::default()))
}

/// The `count` parts of `A-B-C…`, `(A, B, C…)` or `[A, B, C…]`.
pub(super) fn tuple_parts(term: &Term, count: usize) -> Result<Vec<&Term>> {
    let operator = match term {
        _ if count == 1 => return Ok(vec![term]),
        Term::List(items) if items.len() == count => return Ok(items.iter().collect()),
        Term::Compound(name, _) if count > 0 && (name == "-" || name == ",") => name,
        _ => return Err(term.mismatch("tuple")),
    };
    // `-` nests to the left, and `,` to the right.
    let (mut parts, mut rest, inner) = (Vec::new(), term, usize::from(operator == ","));
    while parts.len() + 1 < count {
        match rest {
            Term::Compound(name, args) if name == operator && args.len() == 2 => {
                parts.push(&args[1 - inner]);
                rest = &args[inner];
            }
            _ => return Err(term.mismatch("tuple")),
        }
    }
    parts.push(rest);
    if inner == 0 {
        parts.reverse();
    }
    Ok(parts)
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: IntoTerm),*> IntoTerm for ($($type,)*) {
            fn into_term(self) -> Term {
                tuple([$(self.$index.into_term()),*])
            }
        }

        impl<$($type: FromTerm),*> FromTerm for ($($type,)*) {
            fn from_term(term: &Term) -> Result<Self> {
                let parts = tuple_parts(term, [$($index),*].len())?;
                Ok(($($type::from_term(parts[$index])?,)*))
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));
