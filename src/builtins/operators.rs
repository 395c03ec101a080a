//! Declaring and looking up operators.

use super::io::Io;
use super::solutions::among;
use crate::machine::{Machine, builtins};
use crate::syntax::{Fixity, MAX_PRIORITY, Specifier};
use crate::term::{Atom, Cell, Error, Heap, Result, atom};

builtins! {
    /// op(+Priority, +Type, +Names) is det.
    /// Declares operators of Type `xfx`, `xfy`, `yfx`, `fy`, `fx`, `xf` or `yf`. Priority 0 removes them.
    impure det "op"(m, priority: Cell, specifier: Cell, names: Cell) {
        let operators = read_operators(&mut m.heap, [priority, specifier, names])?;
        declare_operators(m, &operators);
        Ok(true)
    }

    /// current_op(?Priority, ?Type, ?Name) is nondet.
    /// Name is an operator of this Priority and Type.
    impure nondet "current_op"(m, priority: Cell, specifier: Cell, name: Cell) {
        let (heap, ops) = (&mut m.heap, &m.state.get::<Io>().syntax.ops);
        let (_, name) = heap.strip_module(atom!("user"), name);
        (!priority.is_var()).then(|| read_priority(priority)).transpose()?;
        (!specifier.is_var()).then(|| read_specifier(heap, specifier)).transpose()?;
        if !name.is_var() && name.as_atom().is_none() {
            return Err(Error::wrong_type("atom", name));
        }
        let named = ops.all_declared().filter(|&(known, _)| name.is_var() || name == known.into());
        let rows = named.map(|(name, op)| [Cell::int(op.priority.into()), heap.atom(op.specifier.name()), name.into()]);
        let rows = rows.collect();
        Ok(among(heap, [priority, specifier, name], rows))
    }
}

fn read_priority(term: Cell) -> Result<u16> {
    let priority = term.as_int().and_then(|priority| priority.try_into().ok());
    priority
        .filter(|&priority| priority <= MAX_PRIORITY)
        .ok_or_else(|| Error::domain("operator_priority", term))
}

fn read_specifier(heap: &Heap, term: Cell) -> Result<Specifier> {
    let specifier = term.as_atom().and_then(|name| Specifier::named(heap.atoms.text(name)));
    specifier.ok_or_else(|| Error::domain("operator_specifier", term))
}

/// Checks the dereferenced arguments of `op/3`, and gives the operators that they declare.
pub fn read_operators(
    heap: &mut Heap,
    [priority, specifier, names]: [Cell; 3],
) -> Result<Vec<(Atom, u16, Specifier)>> {
    priority.as_int().ok_or_else(|| Error::expected("integer", priority))?;
    specifier.as_atom().ok_or_else(|| Error::expected("atom", specifier))?;
    let (priority, specifier) = (read_priority(priority)?, read_specifier(heap, specifier)?);
    let (_, names) = heap.strip_module(atom!("user"), names);
    let names =
        if names != Cell::NIL && names.as_atom().is_some() { vec![names] } else { heap.list_items(names)? };
    let names = names.into_iter().map(|name| {
        let (_, name) = heap.strip_module(atom!("user"), name);
        let name = name.as_atom().ok_or_else(|| Error::expected("atom", name))?;
        let is_bad_bar =
            name == atom!("|") && (specifier.fixity() != Fixity::Infix || (1..=1000).contains(&priority));
        if name == atom!(",") {
            Err(Error::permission("modify", "operator", name))
        } else if is_bad_bar || name == atom!("{}") || name == Atom::NIL {
            Err(Error::permission("create", "operator", name))
        } else {
            Ok((heap.atoms.pin(name), priority, specifier))
        }
    });
    names.collect()
}

pub fn declare_operators(m: &mut Machine, operators: &[(Atom, u16, Specifier)]) {
    for &(name, priority, specifier) in operators {
        m.syntax().ops.declare(name, priority, specifier);
    }
}
