//! What indexes and filters know of the arguments of a call or of a clause's head.

use crate::compile::Switch;
use crate::term::{Cell, Heap, Tag};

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
    if term.tag() == Tag::Boxed {
        return Some(heap.box_words(term).iter().take(16).fold(hash, |hash, word| mix(hash, word.bits())));
    }
    Some(mix(hash, Switch::key(heap, term)?.bits()))
}

/// A hash of a whole term, unless it holds a variable.
#[inline(always)]
fn whole(heap: &Heap, term: Cell) -> Option<u64> {
    if term.is_immediate() { Some(mix(0, term.bits())) } else { whole_tree(heap, term) }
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

/// Which of the leading arguments are bound, and which of those are ground, with their hashes.
pub struct Pattern {
    pub bound: u8,
    pub ground: u8,
    hashes: [u64; INDEXED],
}

/// A bit for each leading argument that is bound.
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

impl Pattern {
    /// Looks only at the arguments in `wanted`.
    #[inline(always)]
    pub fn of(heap: &Heap, args: &[Cell], wanted: u8) -> Pattern {
        let mut pattern = Pattern { bound: 0, ground: 0, hashes: [0; INDEXED] };
        for index in members(wanted).take_while(|&index| index < args.len()) {
            let arg = heap.deref(args[index]);
            if !arg.is_var() {
                pattern.bound |= 1 << index;
                if let Some(hash) = whole(heap, arg) {
                    pattern.ground |= 1 << index;
                    pattern.hashes[index] = hash;
                }
            }
        }
        pattern
    }

    #[inline]
    fn combined(&self, mask: u8) -> Option<u64> {
        (self.ground & mask == mask)
            .then(|| members(mask).fold(0, |hash, index| mix(hash, self.hashes[index])))
    }
}

fn inside(heap: &Heap, term: Cell, mask: u8) -> Option<u64> {
    Pattern::of(heap, heap.args(heap.as_compound(term)?), mask).combined(mask)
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
    /// The arguments whose [`Pattern`] it needs.
    pub fn wanted(self) -> u8 {
        if let Key::Ground(mask) = self { mask } else { 0 }
    }

    /// The hash, never zero, if the arguments are bound enough to have one.
    #[inline(always)]
    pub fn hash(self, heap: &Heap, args: &[Cell], pattern: &Pattern) -> Option<u32> {
        let hash = match self {
            Key::None => return None,
            Key::Ground(mask) => pattern.combined(mask)?,
            Key::Principal(index) => principal(heap, 0, heap.deref(args[usize::from(index)]))?,
            Key::Inside(index, mask) => inside(heap, args[usize::from(index)], mask)?,
        };
        Some(((hash >> 32) as u32).max(1))
    }

    /// The keys that a call has a hash for, cheapest first.
    pub fn candidates(heap: &Heap, args: &[Cell], pattern: &Pattern) -> Vec<Key> {
        let mut keys: Vec<Key> = members(pattern.ground).map(|index| Key::Ground(1 << index)).collect();
        for index in members(pattern.bound) {
            let Some(compound) = heap.as_compound(args[index]) else { continue };
            let inner = Pattern::of(heap, heap.args(compound), u8::MAX).ground;
            keys.push(Key::Principal(index as u8));
            keys.extend(members(inner).take(2).map(|inner| Key::Inside(index as u8, 1 << inner)));
            keys.extend((inner.count_ones() > 1).then_some(Key::Inside(index as u8, inner)));
        }
        keys.extend((pattern.ground.count_ones() > 1).then_some(Key::Ground(pattern.ground)));
        keys
    }
}
