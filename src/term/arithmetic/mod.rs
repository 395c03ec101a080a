//! The evaluation of arithmetic expressions.

mod binary;
mod gcd;
mod unary;

use std::cmp::Ordering;
use std::time::{SystemTime, UNIX_EPOCH};

use dashu_int::IBig;
use smallvec::SmallVec;

pub use binary::Binary;
pub use unary::Unary;

use super::{Atom, CELL_BYTES, Cell, Error, Functor, Heap, Number, Result, Tag, View, atom};

/// Declares an enum of functions, with the names that call each.
macro_rules! functions {
    ($(#[$doc:meta])* $kind:ident { $($function:ident = $first:literal $(| $other:literal)*),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum $kind { $($function),* }

        impl $kind {
            pub fn named(name: Atom) -> Option<$kind> {
                use $crate::term::names::{NAMES, known};
                static BY_NAME: [Option<$kind>; NAMES.len()] = {
                    let mut table = [None; NAMES.len()];
                    $(
                        table[known($first).index()] = Some($kind::$function);
                        $(table[known($other).index()] = Some($kind::$function);)*
                    )*
                    table
                };
                *BY_NAME.get(name.index())?
            }

            pub fn name(self) -> Atom {
                match self { $($kind::$function => atom!($first)),* }
            }
        }
    };
}
use functions;

/// A set of outcomes of a comparison, such as "less or equal".
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Relation {
    Less = 0b0001,
    Equal = 0b0010,
    AtMost = 0b0011,
    Greater = 0b0100,
    AtLeast = 0b0110,
    /// The only one that holds with a NaN.
    Unequal = 0b1101,
}

impl Relation {
    /// Each relation, with the name that tests it by value and the one that tests it in the standard order.
    pub const ALL: [(Relation, Atom, Atom); 6] = [
        (Relation::Less, atom!("<"), atom!("@<")),
        (Relation::AtMost, atom!("=<"), atom!("@=<")),
        (Relation::Greater, atom!(">"), atom!("@>")),
        (Relation::AtLeast, atom!(">="), atom!("@>=")),
        (Relation::Equal, atom!("=:="), atom!("==")),
        (Relation::Unequal, atom!("=\\="), atom!("\\==")),
    ];

    pub fn name(self) -> Atom {
        Relation::ALL.iter().find(|entry| entry.0 == self).map_or(Atom::NIL, |entry| entry.1)
    }

    #[inline(always)]
    pub fn holds(self, order: Option<Ordering>) -> bool {
        self as u8 >> order.map_or(3, |order| order as i8 + 1) & 1 == 1
    }
}

/// Turns the infinite or undefined result of a float operation into its error. An infinite operand may
/// give an infinite result, so that `inf` can stand for a score or a distance.
#[inline]
fn checked(result: f64, operands: [f64; 2]) -> Result<Number> {
    if result.is_nan() && !operands.iter().any(|operand| operand.is_nan()) {
        Err(Error::evaluation("undefined"))
    } else if result.is_infinite() && operands.iter().all(|operand| operand.is_finite()) {
        Err(Error::evaluation("float_overflow"))
    } else {
        Ok(Number::Float(result))
    }
}

fn float(number: &Number) -> Result<f64> {
    match number.to_f64() {
        value if value.is_infinite() && !matches!(number, Number::Float(_)) => {
            Err(Error::evaluation("float_overflow"))
        }
        value => Ok(value),
    }
}

fn integer(number: Number) -> Result<IBig> {
    number.into_integer().map_err(|other| Error::wrong_type("integer", other))
}

/// How deep an expression is evaluated by recursion, which is faster than keeping its steps in a list.
const MAX_RECURSION: usize = 16;

enum Step {
    Evaluate(Cell),
    Unary(Unary),
    Binary(Binary),
}

impl Heap {
    /// The value of an expression.
    #[inline]
    pub fn evaluate(&mut self, expression: Cell) -> Result<Number> {
        self.evaluate_within(expression, MAX_RECURSION)
    }

    #[inline(always)]
    fn evaluate_within(&mut self, expression: Cell, depth: usize) -> Result<Number> {
        let expression = self.deref(expression);
        match expression.as_int() {
            Some(value) => Ok(Number::Int(value)),
            None if expression.tag() == Tag::Struct => self.evaluate_compound(expression, depth),
            None if expression.tag() == Tag::Boxed
                && let Some(number) = self.as_number(expression) =>
            {
                Ok(number)
            }
            None => self.evaluate_leaf(expression),
        }
    }

    fn evaluate_compound(&mut self, expression: Cell, depth: usize) -> Result<Number> {
        let compound = self.layout(expression);
        match *self.args(compound) {
            [x] if depth > 0
                && let Some(function) = Unary::named(compound.name()) =>
            {
                let x = self.evaluate_within(x, depth - 1)?;
                function.apply(self, x)
            }
            [x, y]
                if depth > 0
                    && let Some(function) = Binary::named(compound.name()) =>
            {
                let (x, y) = (self.evaluate_within(x, depth - 1)?, self.evaluate_within(y, depth - 1)?);
                function.apply(self, x, y)
            }
            _ => self.evaluate_tree(expression),
        }
    }

    #[inline(never)]
    fn evaluate_tree(&mut self, expression: Cell) -> Result<Number> {
        let mut steps = SmallVec::<Step, 16>::new();
        let mut values = SmallVec::<Number, 8>::new();
        let pop = |values: &mut SmallVec<_, _>| values.pop().expect("a value for each operand");
        steps.push(Step::Evaluate(expression));
        while let Some(step) = steps.pop() {
            let value = match step {
                Step::Unary(function) => function.apply(self, pop(&mut values))?,
                Step::Binary(function) => {
                    let right = pop(&mut values);
                    function.apply(self, pop(&mut values), right)?
                }
                Step::Evaluate(term) => match self.view(term) {
                    View::Compound(compound) if compound.functor != Functor::LIST => {
                        let (name, args) = (compound.name(), self.args(compound));
                        let step = match args.len() {
                            1 => Unary::named(name).map(Step::Unary),
                            2 => Binary::named(name).map(Step::Binary),
                            _ => None,
                        };
                        steps.push(step.ok_or_else(|| Error::wrong_type("evaluable", compound.functor))?);
                        args.iter().rev().for_each(|&arg| steps.push(Step::Evaluate(arg)));
                        if steps.len() * CELL_BYTES > self.top() {
                            return Err(
                                Error::wrong_type("expression", expression).with_message("cyclic term")
                            );
                        }
                        continue;
                    }
                    View::Int(value) => Number::Int(value),
                    _ => self.evaluate_leaf(term)?,
                },
            };
            values.push(value);
        }
        Ok(pop(&mut values))
    }

    fn evaluate_leaf(&mut self, term: Cell) -> Result<Number> {
        let only_code = |text: &str| match (text.chars().next(), text.chars().nth(1)) {
            (Some(only), None) => Some(Number::Int(only as i64)),
            _ => None,
        };
        match self.view(term) {
            View::Var(_) => Err(Error::instantiation()),
            View::Atom(name) => self.constant(name),
            View::Str(text) => only_code(text).ok_or_else(|| Error::wrong_type("evaluable", term)),
            View::Compound(list) if self.arg(list, 1) == Cell::NIL => {
                let item = self.arg(list, 0);
                let code = item.as_atom().and_then(|name| only_code(self.atoms.text(name)));
                code.or_else(|| self.as_number(item)).ok_or_else(|| Error::expected("character", item))
            }
            View::Compound(list) => Err(Error::wrong_type("evaluable", list.functor)),
            _ => Ok(self.as_number(term).expect("the remaining terms are numbers")),
        }
    }

    fn constant(&mut self, name: Atom) -> Result<Number> {
        if [atom!("random"), atom!("random_float"), atom!("cputime"), atom!("realtime")].contains(&name) {
            self.note_effect();
        }
        Ok(match self.atoms.text(name) {
            "pi" => std::f64::consts::PI.into(),
            "e" => std::f64::consts::E.into(),
            "inf" | "infinite" => f64::INFINITY.into(),
            "nan" => f64::NAN.into(),
            "epsilon" => f64::EPSILON.into(),
            "max_integer" => i64::MAX.into(),
            "min_integer" => i64::MIN.into(),
            "max_tagged_integer" => Cell::MAX_INT.into(),
            "min_tagged_integer" => Cell::MIN_INT.into(),
            "random" | "random_float" => self.random.f64().max(f64::MIN_POSITIVE).into(),
            "cputime" => super::signal::cpu_time().as_secs_f64().into(),
            "realtime" => {
                (SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as i64).into()
            }
            _ => return Err(Error::wrong_type("evaluable", Functor::new(name, 0))),
        })
    }
}
