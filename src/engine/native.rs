//! Predicates that the host writes in Rust. They run as builtins do.

use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::transfer::{Exporter, Importer};
use super::{Error, FromTerm, IntoTerm, Limits, Prepared, Query, Result, Term, limits};
use crate::database::Definition;
use crate::machine::{Builtin, Machine, Run, Solutions};
use crate::term::{self, Fault, Functor, Part, atom};

/// A Rust closure made ready for [`Engine::define`](super::Engine::define).
///
/// The closure takes up to eight [`FromTerm`] arguments; one of the wrong type raises the usual Prolog
/// error. Its own error is thrown, and so is a panic, as `error(native_panic(Message), _)`.
///
/// ```
/// use ludolog::{Engine, Native};
///
/// let mut prolog = Engine::new();
/// prolog.define("even", Native::test(|n: i64| Ok(n % 2 == 0)).pure())?;
/// prolog.define("half", Native::function(|n: i64| Ok(n / 2)).pure())?;
/// prolog.define("below", Native::relation(|n: i64| Ok(0..n)).pure())?;
/// let answer = prolog.query("findall(H, (below(7, N), even(N), half(N, H)), Hs)")?.first()?.unwrap();
/// assert_eq!(answer.get::<Vec<i64>>("Hs")?, [0, 1, 2, 3]);
/// # Ok::<(), ludolog::Error>(())
/// ```
#[must_use]
pub struct Native {
    body: Body,
    arity: usize,
    is_relation: bool,
    is_pure: bool,
}

impl Native {
    /// A predicate that holds when the closure gives `true`.
    pub fn test<Arguments, F: Closure<Arguments, bool>>(closure: F) -> Native {
        Native::new(closure.body(|_, _, holds| Ok(holds.into())), F::ARITY, false)
    }

    /// A predicate with one more argument, which unifies with the closure's value.
    pub fn function<Arguments, R: IntoTerm, F: Closure<Arguments, R>>(closure: F) -> Native {
        let body = closure.body(|m, inputs, value: R| {
            let value = guarded(m, |_| Ok(value.into_term()))?;
            Ok(inputs.unify_output(m, value).into())
        });
        Native::new(body, F::ARITY + 1, false)
    }

    /// A predicate with one more argument, which unifies with each item in turn, as backtracking asks for
    /// it. An `Option` makes a function that may fail.
    pub fn relation<Arguments, R, F: Closure<Arguments, R>>(closure: F) -> Native
    where
        R: IntoIterator<Item: IntoTerm, IntoIter: Send + 'static>,
    {
        let body = closure.body(|m, inputs, items: R| {
            let mut items = guarded(m, |_| Ok(items.into_iter()))?;
            Ok(Solutions::Lazy(Box::new(move |m| {
                let (item, most) =
                    guarded(m, |_| Ok((items.next().map(IntoTerm::into_term), items.size_hint().1)))?;
                Ok(item.map_or((false, false), |item| (inputs.unify_output(m, item), most != Some(0))))
            })))
        });
        Native::new(body, F::ARITY + 1, true)
    }

    fn new(body: Body, arity: usize, is_relation: bool) -> Native {
        Native { body, arity, is_relation, is_pure: false }
    }

    /// Promises that the outcome depends on the arguments alone, and that nothing else changes. The memo may
    /// then remember the predicates that call it.
    pub fn pure(self) -> Native {
        Native { is_pure: true, ..self }
    }

    pub(super) fn define(self, m: &mut Machine, name: &str) -> term::Result<()> {
        let functor = Functor::new(m.heap.atoms.intern_pinned(name), self.arity);
        if m.is_reserved(functor) {
            return Err(term::Error::permission("modify", "static_procedure", functor));
        }
        let defined = m.db.resolve(atom!("user"), functor).filter(|&id| !m.db.is_library(m.db[id].module));
        let id = defined.unwrap_or_else(|| m.predicate(atom!("user"), functor));
        let run = match self.body {
            _ if self.is_relation => Run::Nondet(run),
            Body::Plain(_) => Run::Det(run_once),
            Body::CallingBack(_) => Run::Callback(run_once),
        };
        let help = " A predicate that the host defines in Rust.\n";
        let builtin = m.add_builtin(Builtin { functor, help, is_pure: self.is_pure, run });
        let bodies = &mut m.state.get::<Bodies>().0;
        bodies.resize_with(builtin.0 as usize, || Body::Plain(None));
        bodies.push(self.body);
        if let Definition::Builtin(replaced) = m.db[id].definition {
            bodies[replaced.0 as usize] = Body::Plain(None);
        }
        m.abolish(id);
        m.db[id].file = None;
        m.redefine(id, Definition::Builtin(builtin));
        m.unlink_all();
        Ok(())
    }
}

/// Lets a native run queries in the engine that called it. The closure takes it as its first argument.
///
/// ```
/// use ludolog::{Caller, Engine, Native};
///
/// let mut prolog = Engine::new();
/// prolog.consult_str("move(5, 3). move(5, 4).")?;
/// let count_moves = |prolog: &mut Caller, from: u32| {
///     Ok(prolog.query("move(From, _)")?.bind("From", from).into_iter().count())
/// };
/// prolog.define("mobility", Native::function(count_moves))?;
/// assert!(prolog.query("mobility(5, 2)")?.holds()?);
/// # Ok::<(), ludolog::Error>(())
/// ```
pub struct Caller<'engine>(&'engine mut Machine);

impl Caller<'_> {
    /// Like [`Engine::query`](super::Engine::query), within the limits of the query that is running.
    pub fn query(&mut self, goal: &str) -> Result<Query<'_>> {
        let prepared = Prepared::parse(self.0, goal)?;
        Ok(self.run(&prepared))
    }

    /// Like [`Engine::run`](super::Engine::run), within the limits of the query that is running.
    pub fn run(&mut self, goal: &Prepared) -> Query<'_> {
        Query::new(self.0, goal, Limits::new())
    }
}

/// A closure that a [`Native`] can be made of: `FnMut(A, B…) -> Result<R>`, or
/// `Fn(&mut Caller, A, B…) -> Result<R>`, which Prolog may enter again before it returns.
#[expect(private_bounds, reason = "how it runs is no part of the API")]
pub trait Closure<Arguments, R>: Sealed<Arguments, R> {}

impl<Arguments, R, F: Sealed<Arguments, R>> Closure<Arguments, R> for F {}

trait Sealed<Arguments, R> {
    const ARITY: usize;

    /// Reads the arguments, calls the closure, and has `finish` make solutions of its value.
    fn body(
        self,
        finish: impl Fn(&mut Machine, Inputs, R) -> term::Result<Solutions> + Send + Sync + 'static,
    ) -> Body;
}

type Exclusive = Box<dyn FnMut(&mut Machine) -> term::Result<Solutions> + Send>;
type Shared = Arc<dyn Fn(&mut Machine) -> term::Result<Solutions> + Send + Sync>;

enum Body {
    /// It leaves its place while it runs.
    Plain(Option<Exclusive>),
    CallingBack(Shared),
}

/// What is known of the arguments that the closure got.
#[derive(Clone, Copy)]
struct Inputs {
    count: usize,
    have_variables: bool,
}

/// By builtin.
#[derive(Default)]
struct Bodies(Vec<Body>);

/// The state is searched in order of arrival, so this comes early.
pub(super) fn install(m: &mut Machine) {
    m.state.get::<Bodies>();
}

#[inline(always)]
fn run(m: &mut Machine) -> term::Result<Solutions> {
    let index = m.builtin.0 as usize;
    match &mut m.state.get::<Bodies>().0[index] {
        Body::CallingBack(body) => body.clone()(m),
        Body::Plain(place) => {
            let mut body = place.take().expect("it runs no Prolog, so it is not running");
            let outcome = body(m);
            m.state.get::<Bodies>().0[index] = Body::Plain(Some(body));
            outcome
        }
    }
}

fn run_once(m: &mut Machine) -> term::Result<bool> {
    Ok(matches!(run(m)?, Solutions::Done(true)))
}

impl Inputs {
    /// Unifies the argument after the inputs. A variable that the closure got stands for the same one.
    #[inline(always)]
    fn unify_output(self, m: &mut Machine, value: Term) -> bool {
        let Term::Int(integer) = value else { return self.unify_any_output(m, value) };
        let integer = m.heap.integer(integer);
        m.heap.unify(m.arg(self.count), integer)
    }

    fn unify_any_output(self, m: &mut Machine, value: Term) -> bool {
        let mut importer = Importer::default();
        if self.have_variables {
            // Cells move, so the variables are numbered again.
            let mut exporter = Exporter::default();
            (0..self.count).for_each(|index| drop(exporter.export(&m.heap, m.arg(index))));
            importer = Importer::reversing(&exporter);
        }
        let value = importer.import(&mut m.heap, &value);
        m.heap.unify(m.arg(self.count), value)
    }
}

#[inline(always)]
fn argument<T: FromTerm>(m: &Machine, exporter: &mut Exporter, index: usize) -> Result<T> {
    if let Some(integer) = m.arg(index).as_int() {
        // With nothing to drop, the term is never built.
        return T::from_term(&ManuallyDrop::new(Term::Int(integer)));
    }
    let term = exporter.export(&m.heap, m.arg(index));
    T::from_term(&term.ok_or_else(|| Term::atom("...").mismatch("acyclic_term"))?)
}

/// Runs the host's code, whose errors and panics become Prolog's.
#[inline(always)]
fn guarded<T>(m: &mut Machine, call: impl FnOnce(&mut Machine) -> Result<T>) -> term::Result<T> {
    match catch_unwind(AssertUnwindSafe(|| call(m))) {
        Ok(outcome) => outcome.map_err(|error| thrown(m, error)),
        Err(panic) => {
            let text =
                panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(|text| &**text));
            Err(term::Error::formal("native_panic", vec![Part::Text(text.unwrap_or_default().to_owned())]))
        }
    }
}

#[cold]
fn thrown(m: &mut Machine, error: Error) -> term::Error {
    match error {
        Error::Exception { term, .. } => {
            let ball = Importer::default().import(&mut m.heap, &term);
            term::Error::ball(&mut m.heap, ball)
        }
        Error::Type { expected, found } => {
            term::Error::expected(expected, Importer::default().import(&mut m.heap, &found))
        }
        Error::Halt(status) => Fault::Halt(status).into(),
        Error::Limit(_) | Error::Interrupted => limits::stop(&mut m.heap, &error),
        other => term::Error::formal("native_error", vec![other.to_string().into()]),
    }
}

/// Runs Prolog from a builtin, and then gives it its arguments back.
fn keeping_arguments<T>(m: &mut Machine, call: impl FnOnce(&mut Machine) -> T) -> T {
    let arity = m.builtins()[m.builtin.0 as usize].functor.arity();
    let arguments = m.heap.compound(atom!("$term"), &m.args[..arity]);
    let arguments = m.root(arguments);
    let outcome = call(m);
    let arguments = m.release(arguments);
    m.args[..arity].copy_from_slice(m.heap.args(m.heap.layout(arguments)));
    outcome
}

macro_rules! closures {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<F, R, $($type: FromTerm),*> Sealed<($($type,)*), R> for F
        where
            F: FnMut($($type),*) -> Result<R> + Send + 'static,
        {
            const ARITY: usize = <[usize]>::len(&[$($index),*]);

            fn body(
                mut self,
                finish: impl Fn(&mut Machine, Inputs, R) -> term::Result<Solutions> + Send + Sync + 'static,
            ) -> Body {
                let count = <[usize]>::len(&[$($index),*]);
                Body::Plain(Some(Box::new(move |m| {
                    let exporter = &mut Exporter::default();
                    let value = guarded(m, |_m| self($(argument(_m, exporter, $index)?),*))?;
                    finish(m, Inputs { count, have_variables: exporter.variables.is_some() }, value)
                })))
            }
        }

        impl<F, R, $($type: FromTerm),*> Sealed<fn(Caller, $($type),*), R> for F
        where
            F: Fn(&mut Caller, $($type),*) -> Result<R> + Send + Sync + 'static,
        {
            const ARITY: usize = <[usize]>::len(&[$($index),*]);

            fn body(
                self,
                finish: impl Fn(&mut Machine, Inputs, R) -> term::Result<Solutions> + Send + Sync + 'static,
            ) -> Body {
                let count = <[usize]>::len(&[$($index),*]);
                Body::CallingBack(Arc::new(move |m| {
                    let exporter = &mut Exporter::default();
                    let value = keeping_arguments(m, |m| {
                        guarded(m, |m| {
                            let _values = ($(argument::<$type>(m, exporter, $index)?,)*);
                            self(&mut Caller(m), $(_values.$index),*)
                        })
                    })?;
                    finish(m, Inputs { count, have_variables: exporter.variables.is_some() }, value)
                }))
            }
        }
    )*};
}
closures! {
    () (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, G 5)
    (A 0, B 1, C 2, D 3, E 4, G 5, H 6) (A 0, B 1, C 2, D 3, E 4, G 5, H 6, I 7)
}
