//! The table that gives each name a small number.

use std::hash::BuildHasher;

use compact_str::CompactString;
use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::names::NAMES;
use super::{Bits, atom};

/// An interned name. It means something only with the [`Atoms`] that made it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Atom(u32);

impl Atom {
    /// The empty list.
    pub const NIL: Atom = Atom(0);

    pub const fn from_index(index: u32) -> Atom {
        Atom(index)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The `era` of an atom that is never collected.
const PINNED: u64 = 0;
/// The `era` of an unused entry.
const FREE: u64 = u64::MAX;
/// What an atom counts for beside its text: its places in tables that grow by doubling, old copy included.
const ENTRY_OVERHEAD: usize = 4 * size_of::<Entry>();

struct Entry {
    text: CompactString,
    /// When it was made.
    era: u64,
    rank: u64,
}

impl Entry {
    #[inline]
    fn new(text: CompactString, era: u64) -> Entry {
        Entry { rank: rank_of(&text), text, era }
    }
}

/// A number such that a lower one means an earlier text.
#[inline]
pub fn rank_of(text: &str) -> u64 {
    text.bytes().zip((0..u64::BITS).step_by(8).rev()).map(|(byte, place)| u64::from(byte) << place).sum()
}

/// The atoms of one engine.
///
/// An atom that no term holds any more is collected, so Rust code that keeps one in the engine's
/// state, such as an operator or an alias, must [`pin`](Atoms::pin) it.
pub struct Atoms {
    entries: Vec<Entry>,
    /// Each with its hash, so that growing reads no text.
    by_text: HashTable<(Atom, u32)>,
    /// The atom of each ASCII character that has been asked for, which is pinned.
    chars: [Option<Atom>; 128],
    free: Vec<Atom>,
    era: u64,
    bytes: usize,
    has_named_setarg: bool,
}

/// Names that differ in their last byte alone, as generated ones do, are neighbours in the table. That
/// spares a large one most of its cache misses.
fn hash(text: &str) -> u32 {
    let (&last, stem) = text.as_bytes().split_last().unwrap_or((&0, &[]));
    (FixedState::default().hash_one(stem) as u32).wrapping_add(last.into())
}

/// The table looks at both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash.wrapping_mul(0x9e37_79b9)) << 32 | u64::from(hash)
}

impl Atoms {
    pub(super) fn new() -> Atoms {
        let nil = Entry { text: CompactString::const_new(NAMES[0]), era: PINNED, rank: 0 };
        let by_text = HashTable::with_capacity(1024);
        let mut atoms = Atoms {
            entries: vec![nil],
            by_text,
            chars: [None; 128],
            free: Vec::new(),
            era: 1,
            bytes: 0,
            has_named_setarg: false,
        };
        for &name in &NAMES[1..] {
            atoms.insert(CompactString::const_new(name), hash(name), PINNED);
        }
        atoms
    }

    #[inline]
    pub fn text(&self, atom: Atom) -> &str {
        &self.entries[atom.index()].text
    }

    /// The [rank of](rank_of) its text, or the lowest for `[]`.
    #[inline(always)]
    pub fn rank(&self, atom: Atom) -> u64 {
        self.entries[atom.index()].rank
    }

    /// The atom with this text, if there is one already.
    pub fn find(&self, text: &str) -> Option<Atom> {
        self.find_hashed(text, hash(text))
    }

    #[inline]
    fn find_hashed(&self, text: &str, code: u32) -> Option<Atom> {
        self.by_text
            .find(widened(code), |&(atom, own)| own == code && self.text(atom) == text)
            .map(|found| found.0)
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> Atom {
        match *text.as_bytes() {
            [byte] => self.chars[usize::from(byte)].unwrap_or_else(|| {
                let atom = self.find_or_insert(text);
                self.chars[usize::from(byte)] = Some(atom);
                self.pin(atom)
            }),
            _ => self.find_or_insert(text),
        }
    }

    fn find_or_insert(&mut self, text: &str) -> Atom {
        let code = hash(text);
        let atom = self.find_hashed(text, code).unwrap_or_else(|| self.insert(text.into(), code, self.era));
        self.has_named_setarg |= atom == atom!("setarg") || atom == atom!("nb_setarg");
        atom
    }

    /// Whether any text has named a builtin that overwrites an argument, which comes before any call to it.
    ///
    /// An argument may be the cell of a variable, and overwriting it then changes whatever still refers to
    /// that cell. So from then on, no tier may put a value where the interpreter keeps a reference to it.
    #[inline(always)]
    pub fn has_named_setarg(&self) -> bool {
        self.has_named_setarg
    }

    /// Interns an atom that is never collected.
    pub fn intern_pinned(&mut self, text: &str) -> Atom {
        let atom = self.intern(text);
        self.pin(atom)
    }

    /// Like [`Atoms::intern_pinned`], with no copy of the text.
    pub fn intern_static(&mut self, text: &'static str) -> Atom {
        let atom = self
            .find(text)
            .unwrap_or_else(|| self.insert(CompactString::const_new(text), hash(text), PINNED));
        self.pin(atom)
    }

    /// Keeps the atom for as long as the engine lives.
    pub fn pin(&mut self, atom: Atom) -> Atom {
        self.entries[atom.index()].era = PINNED;
        atom
    }

    #[inline]
    fn insert(&mut self, text: CompactString, code: u32, era: u64) -> Atom {
        self.bytes += text.len() + ENTRY_OVERHEAD;
        let entry = Entry::new(text, era);
        let atom = if let Some(atom) = self.free.pop() {
            self.entries[atom.index()] = entry;
            atom
        } else {
            self.entries.push(entry);
            Atom(self.entries.len() as u32 - 1)
        };
        self.by_text.insert_unique(widened(code), (atom, code), |&(_, code)| widened(code));
        atom
    }

    /// How many atoms exist.
    pub fn count(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Starts an era. A sweep can spare the atoms of earlier ones, which Rust callers may still hold.
    pub fn next_era(&mut self) -> u64 {
        self.era += 1;
        self.era
    }

    /// A blank set of marks, one for each atom.
    pub fn no_marks(&self) -> Bits {
        Bits::new(self.entries.len())
    }

    /// Frees the unmarked atoms made in `oldest_era` or later.
    pub fn sweep(&mut self, marks: &Bits, oldest_era: u64) {
        // In order, and then by bits alone, so that neither pass nor the next insertions miss the cache.
        let mut freed = self.no_marks();
        for (index, entry) in self.entries.iter_mut().enumerate() {
            if ![PINNED, FREE].contains(&entry.era) && entry.era >= oldest_era && !marks.get(index) {
                self.bytes -= entry.text.len() + ENTRY_OVERHEAD;
                *entry = Entry::new(CompactString::default(), FREE);
                self.free.push(Atom(index as u32));
                freed.insert(index);
            }
        }
        self.by_text.retain(|(atom, _)| !freed.get(atom.index()));
    }
}
