//! The host's own structs and enums as terms, through serde.

mod read;
mod write;

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Error, FromTerm, Result, Term};

/// Reads any type that serde can, wherever a [`FromTerm`] is expected. [`Term::serialized`] is the reverse.
///
/// A struct or a variant is a compound with its name in snake case and its fields in order, or an atom if
/// it has none. A map is a list of `Key-Value`. The rest is as [`IntoTerm`](super::IntoTerm) lists.
///
/// ```
/// use ludolog::{Engine, Serde, Term};
///
/// #[derive(serde::Serialize, serde::Deserialize, Debug, PartialEq)]
/// enum Turn {
///     Pass,
///     PlaceStone { row: u8, column: u8 },
/// }
///
/// let mut prolog = Engine::new();
/// prolog.consult_str("mirror(place_stone(R, C), place_stone(C, R)).")?;
/// let turn = Term::serialized(&Turn::PlaceStone { row: 1, column: 2 })?;
/// let answer = prolog.query("mirror(Turn, Reply)")?.bind("Turn", turn).first()?.unwrap();
/// let Serde::<Turn>(reply) = answer.get("Reply")?;
/// assert_eq!(reply, Turn::PlaceStone { row: 2, column: 1 });
/// # Ok::<(), ludolog::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Serde<T>(pub T);

impl<T: DeserializeOwned> FromTerm for Serde<T> {
    fn from_term(term: &Term) -> Result<Serde<T>> {
        T::deserialize(read::Reader::new(term)).map(Serde)
    }
}

impl Term {
    /// The term for any value that serde can write, as [`Serde`] describes.
    ///
    /// # Errors
    /// [`Error::Conversion`] if the value refuses to be written.
    pub fn serialized(value: &(impl Serialize + ?Sized)) -> Result<Term> {
        value.serialize(write::Writer)
    }
}

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        Error::Conversion(message.to_string())
    }
}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        Error::Conversion(message.to_string())
    }
}

/// `PlaceStone` as `place_stone`.
fn snake_case(name: &str) -> String {
    let mut text = String::with_capacity(name.len() + 2);
    let mut follows_small = false;
    for c in name.chars() {
        text.extend((c.is_uppercase() && follows_small).then_some('_'));
        text.extend(c.to_lowercase());
        follows_small = c.is_lowercase() || c.is_numeric();
    }
    text
}
