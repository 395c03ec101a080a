//! Prolog's errors, as Rust values.

use super::{Atom, Attributes, Cell, Functor, Heap, Number, Record, atom};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a goal ended without succeeding or failing. One word wide, and built off the fast path.
#[derive(Debug)]
pub struct Error(Box<Fault>);

#[derive(Debug)]
pub enum Fault {
    /// `error(name(args…), context(Culprit, Message))`, not built yet. It may refer to the heap, so it
    /// must reach the machine before any backtracking.
    Formal { name: &'static str, args: Vec<Part>, message: Option<String> },
    /// A thrown term.
    Ball(Record),
    /// A term that no `catch/3` stops: an abort, or a limit set by the host.
    Stop(Record),
    /// `halt/1` was called with this status.
    Halt(i32),
    /// A long step gave way to a signal. The machine attends to that, then runs the step again.
    Postponed,
}

/// An argument of an error term.
#[derive(Debug)]
pub enum Part {
    Name(&'static str),
    /// An atom made at run time, such as a path.
    Text(String),
    Term(Cell),
    Number(Number),
    /// `Name/Arity`.
    Indicator(Functor),
    /// `Module:Name/Arity`, without the module if it is `user` or `system`.
    Procedure(Atom, Functor),
}

macro_rules! parts_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Part {
            fn from(value: $source) -> Part {
                Part::$variant(value.into())
            }
        }
    )*};
}
parts_from!(&'static str => Name, String => Text, Cell => Term, Atom => Term, Number => Number, i64 => Number, Functor => Indicator);

impl From<Fault> for Error {
    #[cold]
    fn from(fault: Fault) -> Error {
        Error(Box::new(fault))
    }
}

impl Error {
    /// `error(name(args…), _)`.
    #[cold]
    pub fn formal(name: &'static str, args: Vec<Part>) -> Error {
        Fault::Formal { name, args, message: None }.into()
    }

    #[cold]
    pub fn instantiation() -> Error {
        Error::formal("instantiation_error", Vec::new())
    }

    #[cold]
    pub fn uninstantiation(culprit: Cell) -> Error {
        Error::formal("uninstantiation_error", vec![culprit.into()])
    }

    #[cold]
    pub fn wrong_type(expected: &'static str, culprit: impl Into<Part>) -> Error {
        Error::formal("type_error", vec![expected.into(), culprit.into()])
    }

    /// An instantiation error if the dereferenced culprit is unbound, and a type error otherwise.
    #[cold]
    pub fn expected(expected: &'static str, culprit: Cell) -> Error {
        if culprit.is_var() { Error::instantiation() } else { Error::wrong_type(expected, culprit) }
    }

    #[cold]
    pub fn domain(domain: &'static str, culprit: impl Into<Part>) -> Error {
        Error::formal("domain_error", vec![domain.into(), culprit.into()])
    }

    #[cold]
    pub fn existence(kind: &'static str, culprit: impl Into<Part>) -> Error {
        Error::formal("existence_error", vec![kind.into(), culprit.into()])
    }

    #[cold]
    pub fn permission(action: &'static str, kind: &'static str, culprit: impl Into<Part>) -> Error {
        Error::formal("permission_error", vec![action.into(), kind.into(), culprit.into()])
    }

    #[cold]
    pub fn representation(limit: &'static str) -> Error {
        Error::formal("representation_error", vec![limit.into()])
    }

    #[cold]
    pub fn evaluation(cause: &'static str) -> Error {
        Error::formal("evaluation_error", vec![cause.into()])
    }

    #[cold]
    pub fn resource(resource: &'static str) -> Error {
        Error::formal("resource_error", vec![resource.into()])
    }

    #[cold]
    pub fn syntax(cause: impl Into<Part>) -> Error {
        Error::formal("syntax_error", vec![cause.into()])
    }

    /// Throws any term.
    #[cold]
    pub fn ball(heap: &mut Heap, term: Cell) -> Error {
        Fault::Ball(heap.record(term, Attributes::Keep)).into()
    }

    /// Adds a sentence, such as the operating system's, to the error's context.
    #[cold]
    pub fn with_message(mut self, text: impl Into<String>) -> Error {
        if let Fault::Formal { message, .. } = &mut *self.0 {
            *message = Some(text.into());
        }
        self
    }

    pub fn fault(&self) -> &Fault {
        &self.0
    }

    /// Builds a formal error into a ball, which no longer depends on the heap. `culprit` is the builtin
    /// that raised it.
    #[cold]
    pub fn settle(self, heap: &mut Heap, culprit: Option<Functor>) -> Error {
        let Fault::Formal { name, args, message } = &*self.0 else { return self };
        if *name == "resource_error" {
            // The same call may well succeed another time.
            heap.note_effect();
        }
        let ball = formal_term(heap, name, args, message.as_deref(), culprit);
        if heap.exhaustion_stops && *name == "resource_error" {
            return Fault::Stop(heap.record(ball, Attributes::Drop)).into();
        }
        Error::ball(heap, ball)
    }

    /// The thrown term, on the heap. A halt gives `unwind(halt(Status))`.
    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        match self.fault() {
            Fault::Formal { name, args, message } => formal_term(heap, name, args, message.as_deref(), None),
            Fault::Ball(record) | Fault::Stop(record) => heap.instantiate(record),
            Fault::Postponed => unreachable!("the machine runs a postponed step again"),
            Fault::Halt(status) => {
                let halt = heap.term("halt", &[Cell::int((*status).into())]);
                heap.term("unwind", &[halt])
            }
        }
    }
}

fn formal_term(
    heap: &mut Heap,
    name: &str,
    args: &[Part],
    message: Option<&str>,
    culprit: Option<Functor>,
) -> Cell {
    let args: Vec<Cell> = args.iter().map(|part| part.to_term(heap)).collect();
    let formal = heap.term(name, &args);
    let culprit = match culprit {
        Some(functor) => qualified_indicator(heap, atom!("system"), functor),
        None => heap.new_var(),
    };
    let message = match message {
        Some(text) => heap.atom(text),
        None => heap.new_var(),
    };
    let context = heap.compound(atom!("context"), &[culprit, message]);
    heap.compound(atom!("error"), &[formal, context])
}

fn qualified_indicator(heap: &mut Heap, module: Atom, functor: Functor) -> Cell {
    let indicator = heap.indicator(functor);
    heap.compound(atom!(":"), &[module.into(), indicator])
}

impl Part {
    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        match self {
            Part::Name(text) => heap.atom(text),
            Part::Text(text) => heap.atom(text),
            Part::Term(term) => *term,
            Part::Number(number) => heap.number(number),
            Part::Procedure(module, functor) if ![atom!("user"), atom!("system")].contains(module) => {
                qualified_indicator(heap, *module, *functor)
            }
            Part::Indicator(functor) | Part::Procedure(_, functor) => heap.indicator(*functor),
        }
    }
}
