//! Testing, building and taking apart terms.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;

use crate::machine::{Arg, Machine, Out, Solutions, builtins};
use crate::term::{
    Atom, Attributes, CELL_BYTES, Cell, Compound, Error, Functor, Heap, Map, Result, View, atom, signal,
};

builtins! {
    /// ground(@Term) is semidet.
    /// Term holds no unbound variable.
    pure det "ground"(m, term: Cell) { Ok(m.heap.is_ground(term)) }

    /// is_list(@Term) is semidet.
    /// Term is a list that ends in `[]`.
    pure det "is_list"(m, term: Cell) { Ok(m.heap.list_end(term).tail == Cell::NIL) }

    /// string(@Term) is semidet.
    /// Term is a string.
    pure det "string"(m, term: Cell) { Ok(matches!(m.heap.view(term), View::Str(_))) }

    /// rational(@Term) is semidet.
    /// Term is an integer or a fraction.
    pure det "rational"(m, term: Cell) {
        Ok(matches!(m.heap.view(term), View::Int(_) | View::Big | View::Rational))
    }

    /// cyclic_term(@Term) is semidet.
    /// Term contains itself, or a subterm that does.
    pure long "cyclic_term"(m, term: Cell) { Ok(!m.heap.is_acyclic(term)) }

    /// acyclic_term(@Term) is semidet.
    /// Term is a finite tree.
    pure long "acyclic_term"(m, term: Cell) { Ok(m.heap.is_acyclic(term)) }

    /// @Term1 =@= @Term2 is semidet.
    /// The terms are the same but for the names of their variables.
    pure det "=@="(m, left: Cell, right: Cell) { Ok(m.heap.is_variant(left, right)) }

    /// @Term1 \=@= @Term2 is semidet.
    /// The terms differ by more than the names of their variables.
    pure det "\\=@="(m, left: Cell, right: Cell) { Ok(!m.heap.is_variant(left, right)) }

    /// ?=(@Term1, @Term2) is semidet.
    /// The terms are identical or cannot unify, so no binding can change how they compare.
    pure det "?="(m, left: Cell, right: Cell) {
        Ok(m.heap.identical(left, right) || !m.heap.unifiable(left, right))
    }

    /// subsumes_term(@General, @Specific) is semidet.
    /// Binding variables of General alone could make it identical to Specific.
    pure det "subsumes_term"(m, general: Cell, specific: Cell) { Ok(m.heap.subsumes(general, specific)) }

    /// same_term(@Term1, @Term2) is semidet.
    /// The terms are one in memory, so that `setarg/3` on either changes both.
    impure det "same_term"(m, left: Cell, right: Cell) {
        Ok(left == right || !left.is_compound() && m.heap.identical(left, right))
    }

    /// unify_with_occurs_check(?Term1, ?Term2) is semidet.
    /// Unifies the terms, but fails where that would make a cyclic term.
    pure det "unify_with_occurs_check"(m, left: Cell, right: Cell) {
        Ok(m.heap.unify_with_occurs_check(left, right))
    }

    /// unifiable(@Term1, @Term2, -Unifier) is semidet.
    /// The terms could unify, by the list of `Variable = Value` in Unifier.
    impure det "unifiable"(m, left: Cell, right: Cell, unifier: Cell) {
        let bindings: Option<Vec<[Cell; 2]>> = m.heap.tentatively(|heap| {
            let mark = heap.mark();
            let with_value = |heap: &crate::term::Heap, var: Cell| [var, heap.get(var.offset())];
            heap.unify(left, right).then(|| heap.bound_since(mark).iter().map(|&var| with_value(heap, var)).collect())
        });
        let Some(bindings) = bindings else { return Ok(false) };
        let equations: Vec<Cell> = bindings.iter().rev().map(|pair| m.heap.compound(atom!("="), pair)).collect();
        let list = m.heap.list(&equations);
        Ok(m.heap.unify(unifier, list))
    }

    /// functor(?Term, ?Name, ?Arity) is semidet.
    /// Term has this name and this many arguments. An unbound Term gets fresh ones.
    pure det "functor"(m, term: Cell, name: Cell, arity: Cell) {
        if let Some(compound) = m.heap.as_compound(term) {
            return Ok(has_functor(m, compound, name, arity));
        } else if !term.is_var() {
            return Ok(m.heap.unify(name, term) && m.heap.unify_immediate(arity, Cell::int(0)));
        } else if name.is_var() || arity.is_var() {
            return Err(Error::instantiation());
        } else if name.is_compound() {
            return Err(Error::wrong_type("atomic", name));
        }
        let built = if arity == Cell::int(0) { name } else { skeleton(m, name, arity)? };
        Ok(m.heap.unify(term, built))
    }

    /// compound_name_arity(?Compound, ?Name, ?Arity) is semidet.
    /// Like `functor/3`, for compounds only. With an arity of 0 it makes `Name()`.
    pure det "compound_name_arity"(m, term: Cell, name: Cell, arity: Cell) {
        if term.is_var() {
            let built = skeleton(m, name, arity)?;
            return Ok(m.heap.unify(term, built));
        }
        let compound = Compound::read(m, term)?;
        Ok(has_functor(m, compound, name, arity))
    }

    /// arg(?N, +Compound, ?Argument) is nondet.
    /// Argument is at place N in Compound, counted from 1.
    pure nondet "arg"(m, place: Cell, term: Cell, value: Cell) {
        if !place.is_var() {
            return Ok(m.argument([place, term])?.is_some_and(|found| m.heap.unify(value, found)).into());
        }
        let compound = Compound::read(m, term)?;
        Ok(Solutions::lazy(1..=compound.arity(), |m, place| {
            let argument = m.heap.arg(m.heap.layout(m.arg(1)), place - 1);
            Ok(m.heap.unify_immediate(m.arg(0), place.into()) && m.heap.unify(m.arg(2), argument))
        }))
    }

    /// ?Term =.. ?List is semidet.
    /// List holds the name of Term, then its arguments.
    pure long "=.."(m, term: Cell, list: Cell) {
        if term.is_var() {
            let built = from_parts(m, list)?;
            return Ok(m.heap.unify(term, built));
        }
        m.heap.ensure_partial_list(list)?;
        let (name, arguments) = match m.heap.as_compound(term) {
            Some(compound) => (compound.name().into(), argument_list(m, compound)),
            None => (term, Cell::NIL),
        };
        let parts = m.heap.cons(name, arguments);
        Ok(m.heap.unify(list, parts))
    }

    /// compound_name_arguments(?Compound, ?Name, ?Arguments) is semidet.
    /// Like `=../2`, for compounds only. With no argument it makes `Name()`.
    pure det "compound_name_arguments"(m, term: Cell, name: Cell, arguments: Cell) {
        if term.is_var() {
            let (name, length) = (Atom::read(m, name)?, m.heap.list_length(arguments)?);
            let built = build(m, name, arguments, length)?;
            return Ok(m.heap.unify(term, built));
        }
        let compound = Compound::read(m, term)?;
        let list = argument_list(m, compound);
        Ok(m.heap.unify_immediate(name, compound.name().into()) && m.heap.unify(arguments, list))
    }

    /// copy_term(@Term, -Copy) is det.
    /// Copy is Term with fresh variables, which have copies of the attributes.
    pure long "copy_term"(m, term: Cell, copy: Cell) { Ok(unify_copy(m, term, copy, Attributes::Keep)) }

    /// copy_term_nat(@Term, -Copy) is det.
    /// Copy is Term with fresh variables, which have no attributes.
    pure long "copy_term_nat"(m, term: Cell, copy: Cell) { Ok(unify_copy(m, term, copy, Attributes::Drop)) }

    /// duplicate_term(@Term, -Copy) is det.
    /// Like `copy_term/2`, but copies ground terms too, so that `setarg/3` leaves Term alone.
    pure long "duplicate_term"(m, term: Cell, copy: Cell) {
        let made = m.heap.duplicate(term, Attributes::Keep);
        Ok(m.heap.unify(copy, made))
    }

    /// term_variables(@Term, -Variables) is det.
    /// Variables lists the variables of Term, each once, in order of first occurrence.
    pure long "term_variables"(m, term: Cell, list: Cell) {
        m.heap.ensure_partial_list(list)?;
        Ok(unify_variables(m, term, list, Cell::NIL))
    }

    /// term_variables(@Term, -Variables, ?Tail) is det.
    /// Like `term_variables/2`, with a list that ends in Tail.
    pure long "term_variables"(m, term: Cell, list: Cell, tail: Cell) { Ok(unify_variables(m, term, list, tail)) }

    /// term_singletons(@Term, -Variables) is det.
    /// Variables lists the variables that occur once in Term.
    pure long "term_singletons"(m, term: Cell, list: Cell) {
        let found = m.heap.list(&singletons(&m.heap, term));
        Ok(m.heap.unify(list, found))
    }

    /// nonground(@Term, -Variable) is semidet.
    /// Variable is the first variable of Term.
    pure det "nonground"(m, term: Cell, variable: Cell) {
        let first = m.heap.find_subterm(term, |subterm| subterm.is_var().then_some(subterm));
        Ok(first.is_some_and(|first| m.heap.unify(variable, first)))
    }

    /// numbervars(?Term, +Start, -End) is det.
    /// Binds the variables of Term to `'$VAR'(N)`, from Start to End-1, which print as `A`, `B` and so on.
    pure long "numbervars"(m, term: Cell, start: i64, end: Cell) {
        let next = number_variables(m, term, start)?;
        let next = m.heap.integer(next);
        Ok(m.heap.unify(end, next))
    }

    /// numbervars(?Term) is det.
    /// The same as `numbervars(Term, 0, _)`.
    pure long "numbervars"(m, term: Cell) { number_variables(m, term, 0).map(|_| true) }

    /// term_hash(@Term, -Hash) is det.
    /// Hash is an integer of 24 bits that depends on Term alone. It stays unbound if Term is not ground.
    pure det "term_hash"(m, term: Cell, hash: Out<i64>) {
        if m.heap.is_ground(term) { hash.unify(m, hash_of(m, term)) } else { Ok(true) }
    }

    /// strip_module(:Term, -Module, -Plain) is det.
    /// Plain is Term without its `Module:` prefixes. Module is the innermost of them, or the caller's.
    pure det "strip_module"(m, term: Cell, module: Cell, plain: Cell) {
        let (name, rest) = m.heap.strip_module(m.context, term);
        Ok(m.heap.unify(module, name.into()) && m.heap.unify(plain, rest))
    }
}

impl Arg for Compound {
    #[inline]
    fn read(m: &mut Machine, cell: Cell) -> Result<Compound> {
        m.heap.as_compound(cell).ok_or_else(|| Error::expected("compound", cell))
    }
}

#[inline]
fn has_functor(m: &mut Machine, compound: Compound, name: Cell, arity: Cell) -> bool {
    m.heap.unify_immediate(name, compound.name().into())
        && m.heap.unify_immediate(arity, compound.arity().into())
}

fn checked_functor(m: &Machine, name: Atom, arity: usize) -> Result<Functor> {
    if arity > Functor::MAX_ARITY {
        return Err(Error::representation("max_arity"));
    }
    m.heap.ensure_room(arity).map(|()| Functor::new(name, arity))
}

fn skeleton(m: &mut Machine, name: Cell, arity: Cell) -> Result<Cell> {
    let (arity, name) = (usize::read(m, arity)?, Atom::read(m, name)?);
    checked_functor(m, name, arity).map(|functor| m.heap.skeleton(functor))
}

/// The compound whose arguments are the items of a list of this length.
fn build(m: &mut Machine, name: Atom, mut list: Cell, length: usize) -> Result<Cell> {
    let (term, mut offset) = m.heap.open_compound(checked_functor(m, name, length)?);
    while let Some((item, rest)) = m.heap.uncons(list) {
        m.heap.set(offset, item);
        (offset, list) = (offset + CELL_BYTES, rest);
    }
    Ok(term)
}

/// The term that `=../2` makes of a list.
fn from_parts(m: &mut Machine, list: Cell) -> Result<Cell> {
    let (length, first) = (m.heap.list_length(list)?, m.heap.uncons(list));
    match first.ok_or_else(|| Error::domain("non_empty_list", list))? {
        (only, Cell::NIL) if only.is_var() || only.is_compound() => Err(Error::expected("atomic", only)),
        (only, Cell::NIL) => Ok(only),
        (name, arguments) => Atom::read(m, name).and_then(|name| build(m, name, arguments, length - 1)),
    }
}

fn argument_list(m: &mut Machine, compound: Compound) -> Cell {
    let indexes = (0..compound.arity()).rev().inspect(|_| signal::give_way());
    indexes.fold(Cell::NIL, |tail, index| m.heap.cons(m.heap.arg(compound, index), tail))
}

fn unify_copy(m: &mut Machine, term: Cell, copy: Cell, attributes: Attributes) -> bool {
    let made = if m.heap.is_ground(term) { term } else { m.heap.duplicate(term, attributes) };
    m.heap.unify(copy, made)
}

fn unify_variables(m: &mut Machine, term: Cell, list: Cell, tail: Cell) -> bool {
    let found = m.heap.list_with_tail(m.heap.variables(term), tail);
    m.heap.unify(list, found)
}

/// The variables that occur once.
pub(super) fn singletons(heap: &Heap, term: Cell) -> Vec<Cell> {
    // Whatever lies in a compound that is met twice occurs twice, and a third visit adds nothing.
    let (mut visits, mut todo) = (Map::<Cell, u8>::new(), vec![term]);
    while let Some(part) = todo.pop().map(|part| heap.deref(part)) {
        signal::give_way();
        if part.is_var() || part.is_compound() {
            let count = visits.entry(part).or_default();
            todo.extend(
                heap.as_compound(part).filter(|_| *count < 2).map_or(&[][..], |part| heap.args(part)),
            );
            *count = 2.min(*count + 1);
        }
    }
    heap.variables(term).into_iter().filter(|var| visits[var] == 1).collect()
}

fn number_variables(m: &mut Machine, term: Cell, start: i64) -> Result<i64> {
    m.heap.variables(term).into_iter().try_fold(start, |number, var| {
        let index = m.heap.integer(number);
        let name = m.heap.compound(atom!("$VAR"), &[index]);
        m.heap.bind(var, name);
        number.checked_add(1).ok_or_else(|| Error::representation("max_integer"))
    })
}

fn hash_of(m: &Machine, term: Cell) -> usize {
    // Only so many subterms count, which ends the walk of a cyclic term.
    let (mut hasher, mut steps) = (FixedState::default().build_hasher(), 0..1 << 20);
    m.heap.find_in_tree(term, |subterm| {
        match m.heap.view(subterm) {
            View::Atom(name) => m.heap.atoms.text(name).hash(&mut hasher),
            View::Compound(compound) => {
                (m.heap.atoms.text(compound.name()), compound.arity()).hash(&mut hasher)
            }
            View::Int(value) => value.hash(&mut hasher),
            _ => m.heap.box_words(subterm).hash(&mut hasher),
        }
        steps.next().is_none().then_some(())
    });
    (hasher.finish() >> 40) as usize
}
