//! The table that gives each position a number, and keeps what a search knows about it.

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::term::{CELL_BYTES, Cell, Error, Heap, Result, Variables};

/// The number of a position in its table, counted from zero.
pub type Id = u32;

/// Whose turn it is, for the searches that tell the players apart.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Player {
    #[default]
    Max,
    Min,
}

impl Player {
    pub fn opponent(self) -> Player {
        if self == Player::Max { Player::Min } else { Player::Max }
    }
}

/// Terms up to the renaming of their variables, each with a note of type `T`.
///
/// A key is the player, then the term's cells at seven bits a byte. That is a fifth of their size on
/// a typical board, and a large search is bound by its cache misses.
pub struct Positions<T> {
    /// Each number is beside its hash, so that the table grows without reading a key.
    index: HashTable<(u32, Id)>,
    hasher: RandomState,
    keys: Vec<u8>,
    /// Where each key starts, and where the last one ends.
    starts: Vec<u32>,
    notes: Vec<T>,
    cells: Vec<Cell>,
    /// The position that `cells` holds. A search asks several questions of one in a row.
    unpacked: Option<Id>,
    limit: usize,
}

impl<T: Default> Positions<T> {
    /// A table that refuses to grow past `limit` bytes.
    pub fn new(limit: usize) -> Positions<T> {
        Positions {
            index: HashTable::new(),
            hasher: RandomState::default(),
            keys: Vec::new(),
            starts: vec![0],
            notes: Vec::new(),
            cells: Vec::new(),
            unpacked: None,
            limit: limit.min(u32::MAX as usize / 2),
        }
    }

    pub fn count(&self) -> usize {
        self.notes.len()
    }

    /// No fewer than the cells that all the positions would take on the heap.
    pub fn most_cells(&self) -> usize {
        self.keys.len()
    }

    fn bytes(&self) -> usize {
        self.keys.len() + self.count() * (size_of::<T>() + 4 * size_of::<Id>())
    }

    /// Fails if the table, with the `others` bytes that its search holds, is over the limit.
    pub fn ensure_room(&self, others: usize) -> Result<()> {
        if self.bytes() + others > self.limit { Err(table_full()) } else { Ok(()) }
    }

    /// Whether a search that can do without its notes should now [`forget`](Self::forget) them.
    pub fn is_crowded(&self, others: usize) -> bool {
        self.bytes() + others > self.limit / 2
    }

    pub fn intern(&mut self, heap: &mut Heap, term: Cell) -> Result<Id> {
        self.intern_for(heap, term, Player::Max)
    }

    pub fn intern_for(&mut self, heap: &mut Heap, term: Cell, player: Player) -> Result<Id> {
        self.flatten(heap, term)?;
        self.keys.push(player as u8);
        for cell in &self.cells {
            let mut bits = cell.bits();
            while bits >= 0x80 {
                self.keys.push(bits as u8 | 0x80);
                bits >>= 7;
            }
            self.keys.push(bits as u8);
        }
        self.ensure_room(0)?;
        Ok(self.settle())
    }

    fn flatten(&mut self, heap: &mut Heap, term: Cell) -> Result<()> {
        self.unpacked = None;
        self.cells.clear();
        let mut variables = Variables::new();
        if !heap.copy_tree(&[term], &mut self.cells, &mut variables, heap.top() / CELL_BYTES) {
            self.cells = heap.variant_key(term)?.cells().to_vec();
        }
        if heap.has_attributes() && !heap.attributed_variables(term).is_empty() {
            // A copy would lose the constraints, and with them some rules of the game.
            return Err(Error::wrong_type("free_of_attvar", term));
        }
        Ok(())
    }

    /// Numbers the key that has just been written after all the others, or drops it if it is known.
    fn settle(&mut self) -> Id {
        let Positions { index, hasher, keys, starts, notes, .. } = self;
        let start = starts[notes.len()] as usize;
        let hash = hasher.hash_one(&keys[start..]) as u32;
        let is_same = |&(other, id): &(u32, Id)| other == hash && key(keys, starts, id) == &keys[start..];
        if let Some(&(_, id)) = index.find(widened(hash), is_same) {
            keys.truncate(start);
            return id;
        }
        let id = notes.len() as Id;
        starts.push(keys.len() as u32);
        notes.push(T::default());
        index.insert_unique(widened(hash), (hash, id), |&(hash, _)| widened(hash));
        id
    }

    pub fn player(&self, id: Id) -> Player {
        if key(&self.keys, &self.starts, id)[0] == Player::Max as u8 { Player::Max } else { Player::Min }
    }

    /// A fresh copy of the position, on the heap.
    pub fn term(&mut self, heap: &mut Heap, id: Id) -> Cell {
        if self.unpacked.replace(id) != Some(id) {
            self.unpack(id);
        }
        let start = heap.paste(&self.cells);
        heap.get(start)
    }

    fn unpack(&mut self, id: Id) {
        self.cells.clear();
        let (mut bits, mut shift) = (0, 0);
        for &byte in &key(&self.keys, &self.starts, id)[1..] {
            bits |= u64::from(byte & 0x7f) << shift;
            shift += 7;
            if byte < 0x80 {
                self.cells.push(Cell::from_bits(bits));
                (bits, shift) = (0, 0);
            }
        }
    }

    /// Drops every note, and every position but the `kept` ones, which get new numbers.
    pub fn forget<'a>(&mut self, kept: impl Iterator<Item = &'a mut Id>) {
        let old = std::mem::replace(self, Positions::new(self.limit));
        for id in kept {
            self.keys.extend_from_slice(key(&old.keys, &old.starts, *id));
            *id = self.settle();
        }
    }

    /// Fails if forgetting has freed too little for the search to get on.
    pub fn ensure_relieved(&self, others: usize) -> Result<()> {
        self.ensure_room(others + self.limit / 4 * 3)
    }
}

/// The table reads both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn key<'a>(keys: &'a [u8], starts: &[u32], id: Id) -> &'a [u8] {
    &keys[starts[id as usize] as usize..starts[id as usize + 1] as usize]
}

fn table_full() -> Error {
    Error::resource("game_table")
        .with_message("the search has too many positions; the option memory(Bytes) sets its limit")
}

impl<T> Index<Id> for Positions<T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        &self.notes[id as usize]
    }
}

impl<T> IndexMut<Id> for Positions<T> {
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.notes[id as usize]
    }
}
