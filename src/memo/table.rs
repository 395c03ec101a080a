//! The remembered results, within a bound on their memory.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hashbrown::HashTable;
use smallvec::SmallVec;

use crate::compile::PredId;
use crate::term::{Bits, Cell};

pub type Cells = SmallVec<Cell, 4>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Failure,
    OnlyAnswer,
    /// An answer that left choice points.
    FirstAnswer,
}

pub struct Entry {
    pub predicate: PredId,
    /// The key, then the answer.
    pub cells: Cells,
    pub key_length: u32,
    pub outcome: Outcome,
    pub has_imports: bool,
    /// Whether the choice points are known to lead to no other answer, and to do nothing on the way.
    pub is_exhausted: AtomicBool,
    /// The inferences that the call would take with no memo.
    pub cost: u32,
    /// The groups of predicates that it read from the database, and when it ended.
    pub reads: u64,
    pub ended_at: u64,
}

impl Entry {
    pub fn key(&self) -> &[Cell] {
        &self.cells[..self.key_length as usize]
    }

    pub fn answer(&self) -> &[Cell] {
        &self.cells[self.key_length as usize..]
    }

    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted.load(Ordering::Relaxed)
    }

    fn bytes(&self) -> usize {
        let spilled = if self.cells.spilled() { size_of::<Cell>() * (self.cells.capacity() + 2) } else { 0 };
        size_of::<Entry>() + 32 + 3 * size_of::<Slot>() + spilled
    }
}

struct Slot {
    hash: u32,
    /// The table's clock when the entry was last stored or found.
    used_at: u32,
    entry: Arc<Entry>,
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[derive(Default)]
pub struct Table {
    slots: HashTable<Slot>,
    hasher: foldhash::fast::FixedState,
    bytes: usize,
    /// Counts the entries stored.
    clock: u32,
    /// The machine's `program_version` that the entries hold for.
    version: u64,
}

impl Table {
    #[inline]
    pub fn hash(&self, predicate: PredId, key: &[Cell]) -> u32 {
        self.hasher.hash_one((predicate, key)) as u32
    }

    /// Empties the table if the program has changed.
    #[inline]
    pub fn follow(&mut self, version: u64) {
        if self.version != version {
            *self = Table { version, ..Table::default() };
        }
    }

    #[inline]
    pub fn find(&mut self, hash: u32, predicate: PredId, key: &[Cell]) -> Option<&Arc<Entry>> {
        let is_it =
            |slot: &Slot| slot.hash == hash && slot.entry.predicate == predicate && slot.entry.key() == key;
        let slot = self.slots.find_mut(spread(hash), is_it)?;
        slot.used_at = self.clock;
        Some(&slot.entry)
    }

    /// Stores an entry in place of any with its key, and keeps the table within `limit` bytes.
    pub fn insert(&mut self, hash: u32, entry: Entry, limit: usize) {
        let is_it = |slot: &Slot| {
            slot.hash == hash && slot.entry.predicate == entry.predicate && slot.entry.key() == entry.key()
        };
        if let Ok(old) = self.slots.find_entry(spread(hash), is_it) {
            self.bytes -= old.remove().0.entry.bytes();
        }
        self.bytes += entry.bytes();
        self.clock = self.clock.wrapping_add(1);
        let slot = Slot { hash, used_at: self.clock, entry: Arc::new(entry) };
        self.slots.insert_unique(spread(hash), slot, |slot| spread(slot.hash));
        if self.bytes > limit {
            self.evict(limit / 4 * 3);
        }
    }

    /// Drops the entries that have gone unused longest, down to `bytes`.
    #[cold]
    fn evict(&mut self, bytes: usize) {
        let mut max_age = self.slots.len() as u32;
        while self.bytes > bytes {
            max_age /= 2;
            let is_old = |slot: &mut Slot| self.clock.wrapping_sub(slot.used_at) >= max_age;
            self.bytes -= self.slots.extract_if(is_old).map(|slot| slot.entry.bytes()).sum::<usize>();
        }
    }

    pub fn mark_atoms(&self, marks: &mut Bits) {
        self.slots.iter().for_each(|slot| marks.mark_atoms(&slot.entry.cells));
    }
}
