//! Values to terms.

use serde::ser::{self, Serialize};

use super::snake_case;
use crate::engine::convert::tuple;
use crate::engine::{Error, IntoTerm, Result, Term};

pub struct Writer;

/// The parts of a value, as they arrive.
pub struct Parts {
    shape: Shape,
    parts: Vec<Term>,
}

enum Shape {
    List,
    Tuple,
    Named(&'static str),
}

impl Parts {
    fn new(shape: Shape) -> Result<Parts> {
        Ok(Parts { shape, parts: Vec::new() })
    }

    fn add(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.parts.push(Term::serialized(value)?);
        Ok(())
    }

    fn finish(self) -> Result<Term> {
        Ok(match self.shape {
            Shape::List => Term::list(self.parts),
            Shape::Tuple => tuple(self.parts),
            Shape::Named(name) if self.parts.is_empty() => Term::Atom(snake_case(name)),
            Shape::Named(name) => Term::compound(snake_case(name), self.parts),
        })
    }
}

macro_rules! plain_values {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Result<Term> {
            Ok(value.into_term())
        }
    )*};
}

impl ser::Serializer for Writer {
    type Ok = Term;
    type Error = Error;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    plain_values!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128);
    plain_values!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128);
    plain_values!(serialize_f32: f32, serialize_f64: f64, serialize_bool: bool, serialize_char: char);
    plain_values!(serialize_str: &str, serialize_bytes: &[u8]);

    fn serialize_none(self) -> Result<Term> {
        Ok(None::<Term>.into_term())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Term> {
        Ok(Some(Term::serialized(value)?).into_term())
    }

    fn serialize_unit(self) -> Result<Term> {
        Ok(tuple([]))
    }

    fn serialize_unit_struct(self, name: &'static str) -> Result<Term> {
        Ok(Term::Atom(snake_case(name)))
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Result<Term> {
        self.serialize_unit_struct(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<Term> {
        Ok(Term::compound(snake_case(name), [Term::serialized(value)?]))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result<Term> {
        self.serialize_newtype_struct(name, value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts> {
        Parts::new(Shape::List)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts> {
        Parts::new(Shape::Tuple)
    }

    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Result<Parts> {
        Parts::new(Shape::Named(name))
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, name: &'static str, _: usize) -> Result<Parts> {
        Parts::new(Shape::Named(name))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts> {
        Parts::new(Shape::List)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Parts> {
        Parts::new(Shape::Named(name))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Parts> {
        Parts::new(Shape::Named(name))
    }
}

macro_rules! in_order {
    ($($kind:ident :: $method:ident ($($key:ty)?)),*) => {$(
        impl ser::$kind for Parts {
            type Ok = Term;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Result<()> {
                self.add(value)
            }

            fn end(self) -> Result<Term> {
                self.finish()
            }
        }
    )*};
}
in_order!(
    SerializeSeq::serialize_element(),
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(&'static str),
    SerializeStructVariant::serialize_field(&'static str)
);

impl ser::SerializeMap for Parts {
    type Ok = Term;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.add(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let pair = tuple(self.parts.pop().into_iter().chain([Term::serialized(value)?]));
        self.parts.push(pair);
        Ok(())
    }

    fn end(self) -> Result<Term> {
        self.finish()
    }
}
