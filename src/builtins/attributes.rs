//! The attributes of variables, on which `dif/2`, `freeze/2` and `when/2` stand.

use smallvec::SmallVec;

use crate::machine::builtins;
use crate::term::{Atom, Cell, Error, Heap, Tag, atom};

builtins! {
    /// attvar(@Term) is semidet.
    /// Term is a variable that has attributes.
    impure det "attvar"(_m, term: Cell) { Ok(term.tag() == Tag::Attributed) }

    /// put_attr(-Variable, +Module, ?Value) is det.
    /// Sets an attribute, until backtracking. Binding Variable to a term then calls
    /// `Module:attr_unify_hook(Value, Term)`.
    impure det "put_attr"(m, var: Cell, module: Atom, value: Cell) {
        if !var.is_var() {
            return Err(Error::uninstantiation(var));
        }
        let mut all: Chain = chain(&m.heap, var).collect();
        match all.iter_mut().find(|[own, _]| *own == module.into()) {
            Some([_, old]) => *old = value,
            None => all.push([module.into(), value]),
        }
        set_chain(&mut m.heap, var, &all);
        Ok(true)
    }

    /// get_attr(@Variable, +Module, -Value) is semidet.
    /// Variable has this attribute.
    impure det "get_attr"(m, var: Cell, module: Atom, value: Cell) {
        let found = chain(&m.heap, var).find(|&[own, _]| own == module.into());
        Ok(found.is_some_and(|[_, own]| m.heap.unify(value, own)))
    }

    /// del_attr(@Variable, +Module) is det.
    /// Takes away an attribute, if Variable has it.
    impure det "del_attr"(m, var: Cell, module: Atom) {
        if var.is_var() {
            let others: Chain = chain(&m.heap, var).filter(|&[own, _]| own != module.into()).collect();
            set_chain(&mut m.heap, var, &others);
        }
        Ok(true)
    }

    /// get_attrs(@Variable, -Attributes) is semidet.
    /// Attributes is the chain `att(Module, Value, More)` of a variable that has some.
    impure det "get_attrs"(m, var: Cell, attributes: Cell) {
        Ok(var.tag() == Tag::Attributed && m.heap.unify(attributes, m.heap.attributes(var)))
    }

    /// del_attrs(@Variable) is det.
    /// Takes away every attribute.
    impure det "del_attrs"(m, var: Cell) {
        if var.is_var() {
            m.heap.set_attributes(var, Cell::NIL);
        }
        Ok(true)
    }

    /// term_attvars(@Term, -Variables) is det.
    /// Variables lists the attributed variables of Term, and those of their attributes.
    impure det "term_attvars"(m, term: Cell, variables: Cell) {
        let found = m.heap.list(&m.heap.attributed_variables(term));
        Ok(m.heap.unify(variables, found))
    }
}

type Chain = SmallVec<[Cell; 2], 4>;

/// The module and the value of each attribute.
fn chain(heap: &Heap, var: Cell) -> impl Iterator<Item = [Cell; 2]> {
    let link = |term| heap.matches::<3>(term, atom!("att"));
    std::iter::successors(link(heap.attributes(var)), move |&[.., more]| link(more))
        .map(|[module, value, _]| [module, value])
}

fn set_chain(heap: &mut Heap, var: Cell, attributes: &[[Cell; 2]]) {
    let linked = attributes.iter().rev();
    let first =
        linked.fold(Cell::NIL, |more, &[module, value]| heap.compound(atom!("att"), &[module, value, more]));
    heap.set_attributes(var, first);
}
