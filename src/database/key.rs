//! What indexes and filters know of the arguments of a call or of a clause's head.

use crate::compile::Switch;
use crate::term::{Cell, Heap};

/// How many leading arguments can be indexed, of a head or of a compound in it.
pub const INDEXED: usize = 8;
/// How much of a term is hashed. What lies beyond counts as ground and alike.
const HASHED_SUBTERMS: usize = 400;

#[inline(always)]
fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// A hash of the principal functor of a dereferenced term, unless it is unbound.
#[inline(always)]
fn principal(heap: &Heap, hash: u64, term: Cell) -> Option<u64> {
    let key = Switch::key(heap, term)?;
    Some(if term.is_immediate() || key != Switch::BOX {
        mix(hash, key.bits())
    } else {
        boxed(heap, hash, term)
    })
}

#[inline(never)]
fn boxed(heap: &Heap, hash: u64, term: Cell) -> u64 {
    heap.box_words(term).iter().take(16).fold(hash, |hash, word| mix(hash, word.bits()))
}

/// A hash of a whole term, unless it holds a variable.
#[inline(always)]
fn whole(heap: &Heap, term: Cell) -> Option<u64> {
    if term.is_immediate() { Some(term.bits()) } else { whole_tree(heap, term) }
}

fn whole_tree(heap: &Heap, term: Cell) -> Option<u64> {
    let (mut hash, mut budget) = (0, HASHED_SUBTERMS);
    let is_ground = heap.find_in_tree(term, |subterm| {
        let Some(next) = principal(heap, hash, subterm) else { return Some(false) };
        (hash, budget) = (next, budget - 1);
        (budget == 0).then_some(true)
    });
    is_ground.unwrap_or(true).then_some(hash)
}

/// Sixteen bits for the principal functor of each of four arguments: a quick test that they may unify.
/// The lowest of them tells that the argument is bound.
#[derive(Clone, Copy)]
pub struct Signature(u64);

impl Signature {
    #[inline(always)]
    pub fn of(heap: &Heap, args: &[Cell]) -> Signature {
        let mut bits = 0;
        for (lane, &arg) in args.iter().take(4).enumerate() {
            if let Some(hash) = principal(heap, 0, heap.deref(arg)) {
                bits |= (hash >> 48 | 1) << (16 * lane);
            }
        }
        Signature(bits)
    }

    #[inline(always)]
    pub fn may_match(self, other: Signature) -> bool {
        let bound_in_both = self.0 & other.0 & 0x0001_0001_0001_0001;
        (self.0 ^ other.0) & (bound_in_both * 0xFFFF) == 0
    }
}

/// Which of the leading arguments of a call are bound, and which of those are ground.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mode {
    pub bound: u8,
    pub ground: u8,
}

/// A bit for each leading argument that is bound.
#[inline(always)]
pub fn bound_arguments(heap: &Heap, args: &[Cell]) -> u8 {
    args.iter()
        .take(INDEXED)
        .enumerate()
        .map(|(index, &arg)| u8::from(!heap.deref(arg).is_var()) << index)
        .sum()
}

#[inline(always)]
fn members(mut mask: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(index)
    })
}

/// Which of the arguments in `wanted` are ground.
pub fn ground_arguments(heap: &Heap, args: &[Cell], wanted: u8) -> u8 {
    let is_ground =
        |&index: &usize| args.get(index).is_some_and(|&arg| whole(heap, heap.deref(arg)).is_some());
    members(wanted).filter(is_ground).map(|index| 1 << index).sum()
}

/// A hash of the arguments in `mask`, if they are there and ground.
#[inline(always)]
fn combined(heap: &Heap, args: &[Cell], mask: u8) -> Option<u64> {
    let mut hash = 0;
    for index in members(mask) {
        hash = mix(hash, whole(heap, heap.deref(*args.get(index)?))?);
    }
    Some(hash)
}

/// What an index hashes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Key {
    /// Nothing: the index is the order of the clauses.
    None,
    /// These arguments, whole.
    Ground(u8),
    /// The principal functor of one argument.
    Principal(u8),
    /// These arguments, whole, of the compound in one argument.
    Inside(u8, u8),
}

impl Key {
    /// The hash, never zero, if the arguments are bound enough to have one.
    #[inline(always)]
    pub fn hash(self, heap: &Heap, args: &[Cell]) -> Option<u32> {
        let hash = match self {
            Key::None => return None,
            Key::Ground(mask) => combined(heap, args, mask)?,
            Key::Principal(index) => principal(heap, 0, heap.deref(args[usize::from(index)]))?,
            Key::Inside(index, mask) => {
                combined(heap, heap.args(heap.as_compound(args[usize::from(index)])?), mask)?
            }
        };
        Some(((hash >> 32) as u32).max(1))
    }

    /// The keys that a call has a hash for, cheapest first.
    pub fn candidates(heap: &Heap, args: &[Cell], mode: Mode) -> Vec<Key> {
        let mut keys: Vec<Key> = members(mode.ground).map(|index| Key::Ground(1 << index)).collect();
        for index in members(mode.bound) {
            let Some(compound) = heap.as_compound(args[index]) else { continue };
            let inner = ground_arguments(heap, heap.args(compound), u8::MAX);
            keys.push(Key::Principal(index as u8));
            keys.extend(members(inner).take(2).map(|inner| Key::Inside(index as u8, 1 << inner)));
            keys.extend((inner.count_ones() > 1).then_some(Key::Inside(index as u8, inner)));
        }
        keys.extend((mode.ground.count_ones() > 1).then_some(Key::Ground(mode.ground)));
        keys
    }
}
