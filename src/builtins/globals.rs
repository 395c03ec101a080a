//! Assignment: to the arguments of terms, to global variables and to flags.

use dashu_base::BitTest;
use indexmap::IndexMap;

use crate::machine::{Machine, Solutions, builtins};
use crate::term::{Atom, Attributes, Cell, Error, Functor, Heap, Map, Number, Result, View, atom};

/// For each global variable, the index in [`Machine::globals`] of a term whose argument is its value.
#[derive(Default)]
struct Variables(IndexMap<Atom, usize, foldhash::fast::FixedState>);

/// What a global variable holds while it has no value.
const UNSET: Cell = Cell::atom(atom!("$term"));

#[derive(Clone)]
enum Flag {
    Number(Number),
    Atom(Atom),
}

impl Flag {
    fn bytes(&self) -> usize {
        let digits = match self {
            Flag::Number(Number::Big(value)) => value.bit_len(),
            Flag::Number(Number::Rational(value)) => {
                value.numerator().bit_len() + value.denominator().bit_len()
            }
            _ => 0,
        };
        size_of::<(Cell, Flag)>() + digits / 8
    }
}

#[derive(Default)]
struct Flags(Map<Cell, Flag>);

builtins! {
    /// setarg(+N, +Compound, ?Value) is semidet.
    /// Replaces the argument at place N with Value, until backtracking.
    impure det "setarg"(m, place: Cell, compound: Cell, value: Cell) { overwrite(m, place, compound, value, assign) }

    /// nb_setarg(+N, +Compound, @Value) is semidet.
    /// Replaces the argument at place N with a copy of Value, which backtracking leaves there.
    impure det "nb_setarg"(m, place: Cell, compound: Cell, value: Cell) {
        overwrite(m, place, compound, value, assign_for_good)
    }

    /// '$assign'(+N, +Compound, ?Value) is semidet.
    /// `setarg/3` for a library's own state, which no program can see: the other tiers need not allow for it.
    impure det "$assign"(m, place: Cell, compound: Cell, value: Cell) { overwrite(m, place, compound, value, assign) }

    /// '$nb_assign'(+N, +Compound, @Value) is semidet.
    /// Likewise for `nb_setarg/3`.
    impure det "$nb_assign"(m, place: Cell, compound: Cell, value: Cell) {
        overwrite(m, place, compound, value, assign_for_good)
    }

    /// b_setval(+Name, ?Value) is det.
    /// Gives the global variable Name this value, until backtracking.
    impure det "b_setval"(m, name: Atom, value: Cell) {
        let offset = make_variable(m, name);
        assign(m, offset, value);
        Ok(true)
    }

    /// nb_setval(+Name, @Value) is det.
    /// Gives the global variable Name a copy of Value, which it keeps on backtracking.
    impure det "nb_setval"(m, name: Atom, value: Cell) {
        let offset = make_variable(m, name);
        assign_for_good(m, offset, value);
        Ok(true)
    }

    /// b_getval(+Name, -Value) is semidet.
    /// Value is that of the global variable Name.
    impure det "b_getval"(m, name: Atom, value: Cell) { unify_value(m, name, value) }

    /// nb_getval(+Name, -Value) is semidet.
    /// The same as `b_getval/2`.
    impure det "nb_getval"(m, name: Atom, value: Cell) { unify_value(m, name, value) }

    /// nb_current(?Name, ?Value) is nondet.
    /// The global variable Name has this value.
    impure nondet "nb_current"(m, name: Cell, value: Cell) {
        if let Some(name) = name.as_atom() {
            return Ok(value_of(m, name).is_some_and(|own| m.heap.unify(value, own)).into());
        }
        let names: Vec<Atom> = m.state.get::<Variables>().0.keys().copied().collect();
        Ok(Solutions::lazy(names.into_iter(), |m, name| {
            Ok(value_of(m, name).is_some_and(|own| m.heap.unify(m.arg(0), name.into()) && m.heap.unify(m.arg(1), own)))
        }))
    }

    /// nb_delete(+Name) is det.
    /// Takes away the value of the global variable Name.
    impure det "nb_delete"(m, name: Atom) {
        find_variable(m, name).into_iter().for_each(|offset| m.heap.set(offset, UNSET));
        Ok(true)
    }

    /// flag(+Key, -Old, +New) is semidet.
    /// Old is the value of a flag, at first 0, which then becomes New: an atom, or an expression's value.
    impure det "flag"(m, key: Cell, old: Cell, new: Cell) { Ok(get_flag(m, key, old)? && set_flag(m, key, new)?) }

    /// get_flag(+Key, -Value) is semidet.
    /// Value is that of a flag of `flag/3`.
    impure det "get_flag"(m, key: Cell, value: Cell) { get_flag(m, key, value) }

    /// current_flag(?Key) is nondet.
    /// A flag of `flag/3` has been set under Key.
    impure nondet "current_flag"(m, key: Cell) {
        let term = |heap: &mut Heap, key: Cell| if key.is_immediate() { key } else {
            let functor = Functor::from_header(key);
            if functor.arity() == 0 { functor.name().into() } else { heap.skeleton(functor) }
        };
        let keys: Vec<Cell> = m.state.get::<Flags>().0.keys().map(|&key| term(&mut m.heap, key)).collect();
        Ok(Solutions::each(&mut m.heap, key, keys))
    }

    /// set_flag(+Key, +Value) is det.
    /// Sets a flag of `flag/3`.
    impure det "set_flag"(m, key: Cell, value: Cell) { set_flag(m, key, value) }
}

#[inline(always)]
fn overwrite(
    m: &mut Machine,
    place: Cell,
    compound: Cell,
    value: Cell,
    how: fn(&mut Machine, usize, Cell),
) -> Result<bool> {
    Ok(m.argument_offset(place, compound)?.map(|offset| how(m, offset, value)).is_some())
}

#[inline]
fn assign(m: &mut Machine, offset: usize, value: Cell) {
    // A variable that lives in the argument itself is there already.
    if value != m.heap.get(offset) {
        m.heap.assign(offset, value);
    }
}

#[inline]
fn assign_for_good(m: &mut Machine, offset: usize, mut value: Cell) {
    if !value.is_immediate() {
        value = m.heap.duplicate(value, Attributes::Keep);
        m.freeze_heap(m.heap.is_ground(value));
    }

    m.heap.set(offset, value);
}

/// The heap offset of a global variable's value.
#[inline]
fn find_variable(m: &mut Machine, name: Atom) -> Option<usize> {
    let index = *m.state.get::<Variables>().0.get(&name)?;
    Some(m.heap.layout(m.globals[index]).offset_of(0))
}

#[inline]
fn make_variable(m: &mut Machine, name: Atom) -> usize {
    find_variable(m, name).unwrap_or_else(|| {
        let holder = m.heap.compound(atom!("$term"), &[UNSET]);
        m.freeze_heap(true);
        m.state.get::<Variables>().0.insert(m.heap.atoms.pin(name), m.globals.len());
        m.globals.push(holder);
        m.heap.layout(holder).offset_of(0)
    })
}

#[inline]
fn value_of(m: &mut Machine, name: Atom) -> Option<Cell> {
    find_variable(m, name).map(|offset| m.heap.get(offset)).filter(|&value| value != UNSET)
}

#[inline]
fn unify_value(m: &mut Machine, name: Atom, value: Cell) -> Result<bool> {
    let own = value_of(m, name).ok_or_else(|| Error::existence("variable", name))?;
    Ok(m.heap.unify(value, own))
}

fn flag_key(m: &mut Machine, key: Cell) -> Result<Cell> {
    match m.heap.as_callable(key) {
        Some((functor, _)) => Ok(Functor::new(m.heap.atoms.pin(functor.name()), functor.arity()).header()),
        None if key.is_immediate() => Ok(key),
        None => Err(Error::expected("key", key)),
    }
}

fn get_flag(m: &mut Machine, key: Cell, value: Cell) -> Result<bool> {
    let key = flag_key(m, key)?;
    let own = match m.state.get::<Flags>().0.get(&key) {
        Some(Flag::Number(number)) => m.heap.number(number),
        Some(&Flag::Atom(name)) => name.into(),
        None => Cell::int(0),
    };
    Ok(m.heap.unify(value, own))
}

fn set_flag(m: &mut Machine, key: Cell, value: Cell) -> Result<bool> {
    let key = flag_key(m, key)?;
    let flag = match m.heap.view(value) {
        View::Atom(name) => Flag::Atom(m.heap.atoms.pin(name)),
        _ => Flag::Number(m.heap.evaluate(value)?),
    };
    m.ensure_data_room(flag.bytes())?;
    m.extra_bytes += flag.bytes();
    m.extra_bytes -= m.state.get::<Flags>().0.insert(key, flag).map_or(0, |old| old.bytes());
    Ok(true)
}
