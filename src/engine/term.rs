//! Terms that Rust owns.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::transfer::Importer;
use super::{Error, IntoTerm};
use crate::syntax::{Syntax, WriteOptions, write_term};
use crate::term::Heap;

/// A Prolog term, apart from any engine. It displays as `writeq/1` writes it.
///
/// Terms of any depth can be cloned, compared, displayed and dropped.
///
/// ```
/// use ludolog::Term;
///
/// let play = Term::compound("play", [Term::atom("White"), Term::list([4, 2])]);
/// assert_eq!(play.to_string(), "play('White',[4,2])");
/// let Term::Compound(name, args) = &play else { unreachable!() };
/// assert_eq!((name.as_str(), args.len()), ("play", 2));
/// ```
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub enum Term {
    /// An unbound variable. Within one answer or one bound value, equal numbers are the same variable.
    Var(usize),
    /// An integer that fits in 64 bits.
    Int(i64),
    /// Any other integer.
    BigInt(IBig),
    /// A fraction that is not an integer.
    Rational(Box<RBig>),
    /// A float.
    Float(f64),
    /// An atom.
    Atom(String),
    /// A string, as `"text"` reads.
    String(String),
    /// A list that ends with `[]`. Any other chain of list cells is made of compounds named `[|]`.
    List(Terms),
    /// A name with arguments.
    Compound(String, Terms),
}

impl Term {
    /// The atom with this name.
    pub fn atom(name: impl Into<String>) -> Term {
        Term::Atom(name.into())
    }

    /// The list of these items.
    pub fn list(items: impl IntoIterator<Item: IntoTerm>) -> Term {
        Term::List(items.into_iter().collect())
    }

    /// The compound `name(args…)`.
    pub fn compound(name: impl Into<String>, args: impl IntoIterator<Item: IntoTerm>) -> Term {
        Term::Compound(name.into(), args.into_iter().collect())
    }

    /// The error for a [`FromTerm`](super::FromTerm) that expected another type.
    #[cold]
    pub fn mismatch(&self, expected: &'static str) -> Error {
        Error::Type { expected, found: self.clone() }
    }

    fn parts_mut(&mut self) -> Option<&mut Terms> {
        if let Term::List(parts) | Term::Compound(_, parts) = self { Some(parts) } else { None }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mut heap, mut importer, mut text) = (Heap::default(), Importer::default(), String::new());
        let (syntax, term) = (Syntax::standard(&mut heap), importer.import(&mut heap, self));
        let labels = importer.variables().map(|(number, var)| (var, format!("_{number}"))).collect();
        write_term(&mut text, &heap, &syntax.ops, &WriteOptions { labels, ..WriteOptions::writeq() }, term);
        f.pad(&text)
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The items of a list or the arguments of a compound: a slice that is cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Terms(Option<Arc<[Term]>>);

impl Terms {
    /// Whether another term holds the same slice.
    pub(super) fn is_shared(&self) -> bool {
        self.0.as_ref().is_some_and(|terms| Arc::strong_count(terms) > 1)
    }
}

impl Deref for Terms {
    type Target = [Term];

    fn deref(&self) -> &[Term] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl<T: IntoTerm> FromIterator<T> for Terms {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Terms {
        Terms(Some(items.into_iter().map(IntoTerm::into_term).collect()))
    }
}

impl PartialEq for Terms {
    fn eq(&self, other: &Terms) -> bool {
        let mut todo = vec![(self, other)];
        while let Some((left, right)) = todo.pop() {
            if left.len() != right.len() {
                return false;
            }
            for pair in left.iter().zip(right.iter()) {
                match pair {
                    (Term::Compound(left, _), Term::Compound(right, _)) if left != right => return false,
                    (Term::List(left), Term::List(right))
                    | (Term::Compound(_, left), Term::Compound(_, right)) => todo.push((left, right)),
                    (left, right) if left != right => return false,
                    _ => {}
                }
            }
        }
        true
    }
}

impl Drop for Terms {
    /// Takes nested slices out before each is freed, so that the Rust stack stays flat.
    fn drop(&mut self) {
        if !self.is_shared() && !self.iter().any(|part| matches!(part, Term::List(_) | Term::Compound(..))) {
            return;
        }
        let (mut next, mut todo) = (self.0.take(), Vec::new());
        while let Some(mut terms) = next.take().or_else(|| todo.pop()) {
            let nested = Arc::get_mut(&mut terms).into_iter().flatten().filter_map(Term::parts_mut);
            todo.extend(nested.filter_map(|parts| parts.0.take()));
        }
    }
}
