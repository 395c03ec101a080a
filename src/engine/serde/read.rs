//! Terms to values.

use serde::de::value::{MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};

use super::snake_case;
use crate::engine::convert::{optional, tuple_parts};
use crate::engine::{Error, FromTerm, Result, Term};

/// Serde recurses on the Rust stack, and a program chooses how deep its terms are.
const MAX_DEPTH: usize = 256;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    term: &'a Term,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(term: &'a Term) -> Reader<'a> {
        Reader { term, depth: 0 }
    }

    /// Makes the readers of its parts.
    fn inner(self) -> Result<impl Fn(&'a Term) -> Reader<'a>> {
        if self.depth == MAX_DEPTH {
            return Err(Error::Conversion(format!("the term is more than {MAX_DEPTH} deep")));
        }
        Ok(move |term| Reader { term, depth: self.depth + 1 })
    }

    fn visit_all<V: Visitor<'a>>(
        self,
        parts: impl IntoIterator<Item = &'a Term>,
        visitor: V,
    ) -> Result<V::Value> {
        de::Deserializer::deserialize_any(SeqDeserializer::new(parts.into_iter().map(self.inner()?)), visitor)
    }

    /// The arguments, if the term has the name that stands for this one of Rust's.
    fn named(self, name: &'static str) -> Result<&'a [Term]> {
        match self.term {
            Term::Atom(own) if *own == snake_case(name) => Ok(&[]),
            Term::Compound(own, args) if *own == snake_case(name) => Ok(args),
            other => Err(other.mismatch(name)),
        }
    }

    fn only(self, name: &'static str) -> Result<Reader<'a>> {
        let [argument] = self.named(name)? else { return Err(self.term.mismatch(name)) };
        Ok(self.inner()?(argument))
    }
}

impl<'a> IntoDeserializer<'a, Error> for Reader<'a> {
    type Deserializer = Reader<'a>;

    fn into_deserializer(self) -> Reader<'a> {
        self
    }
}

macro_rules! plain_values {
    ($($method:ident => $visit:ident),*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(FromTerm::from_term(self.term)?)
        }
    )*};
}

impl<'a> de::Deserializer<'a> for Reader<'a> {
    type Error = Error;

    plain_values!(
        deserialize_i8 => visit_i8, deserialize_i16 => visit_i16, deserialize_i32 => visit_i32,
        deserialize_i64 => visit_i64, deserialize_i128 => visit_i128, deserialize_u8 => visit_u8,
        deserialize_u16 => visit_u16, deserialize_u32 => visit_u32, deserialize_u64 => visit_u64,
        deserialize_u128 => visit_u128, deserialize_f32 => visit_f32, deserialize_f64 => visit_f64,
        deserialize_bool => visit_bool, deserialize_char => visit_char, deserialize_str => visit_string,
        deserialize_string => visit_string, deserialize_identifier => visit_string,
        deserialize_bytes => visit_byte_buf, deserialize_byte_buf => visit_byte_buf
    );

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.term {
            Term::Int(value) => visitor.visit_i64(*value),
            Term::BigInt(_) => self.deserialize_i128(visitor),
            Term::Float(_) | Term::Rational(_) => self.deserialize_f64(visitor),
            Term::Atom(text) | Term::String(text) => visitor.visit_borrowed_str(text),
            Term::List(parts) | Term::Compound(_, parts) => self.visit_all(parts.iter(), visitor),
            Term::Var(_) => Err(self.term.mismatch("nonvar")),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match optional(self.term)? {
            Some(value) => visitor.visit_some(self.inner()?(value)),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_unit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        tuple_parts(self.term, 0).and_then(|_| visitor.visit_unit())
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        if self.named(name)?.is_empty() { visitor.visit_unit() } else { Err(self.term.mismatch(name)) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.only(name)?)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let Term::List(items) = self.term else { return Err(self.term.mismatch("list")) };
        self.visit_all(items.iter(), visitor)
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, count: usize, visitor: V) -> Result<V::Value> {
        self.visit_all(tuple_parts(self.term, count)?, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.visit_all(self.named(name)?, visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let Term::List(items) = self.term else { return Err(self.term.mismatch("list")) };
        let inner = self.inner()?;
        let pairs =
            items.iter().map(|item| tuple_parts(item, 2).map(|pair| (inner(pair[0]), inner(pair[1]))));
        visitor.visit_map(MapDeserializer::new(pairs.collect::<Result<Vec<_>>>()?.into_iter()))
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.visit_all(self.named(name)?, visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let variant = variants.iter().find(|variant| self.named(variant).is_ok());
        visitor.visit_enum(Variant(variant.ok_or_else(|| self.term.mismatch(name))?, self))
    }
}

/// A term, with the name of the variant that it stands for.
struct Variant<'a>(&'static str, Reader<'a>);

impl<'a> de::EnumAccess<'a> for Variant<'a> {
    type Error = Error;
    type Variant = Variant<'a>;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Variant<'a>)> {
        Ok((seed.deserialize(StrDeserializer::<Error>::new(self.0))?, self))
    }
}

impl<'a> de::VariantAccess<'a> for Variant<'a> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        self.1.named(self.0)?.is_empty().ok_or_else(|| self.1.term.mismatch(self.0))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.1.only(self.0)?)
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.1.visit_all(self.1.named(self.0)?, visitor)
    }

    fn struct_variant<V: Visitor<'a>>(self, _: &'static [&'static str], visitor: V) -> Result<V::Value> {
        self.1.visit_all(self.1.named(self.0)?, visitor)
    }
}
