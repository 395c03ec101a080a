//! One way to find clauses: a chain for each hash, and one for the clauses that have none.

use hashbrown::HashTable;

use super::End;
use super::key::Key;

/// The end of a chain.
pub const NONE: u32 = u32::MAX;
/// The `previous` of a clause that is in no chain.
const DETACHED: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
struct Link {
    next: u32,
    previous: u32,
    /// Zero for a clause that has no hash.
    hash: u32,
}

#[derive(Clone, Copy)]
struct Chain {
    hash: u32,
    first: u32,
    last: u32,
}

pub struct Index {
    pub key: Key,
    /// By clause.
    links: Vec<Link>,
    hashed: HashTable<Chain>,
    unhashed: Chain,
}

#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Index {
    pub fn new(key: Key) -> Index {
        Index {
            key,
            links: Vec::new(),
            hashed: HashTable::new(),
            unhashed: Chain { hash: 0, first: NONE, last: NONE },
        }
    }

    #[inline]
    pub fn first_hashed(&self, hash: u32) -> u32 {
        self.hashed.find(spread(hash), |chain| chain.hash == hash).map_or(NONE, |chain| chain.first)
    }

    #[inline]
    pub fn first_unhashed(&self) -> u32 {
        self.unhashed.first
    }

    #[inline]
    pub fn next(&self, clause: u32) -> u32 {
        self.links[clause as usize].next
    }

    pub fn insert(&mut self, clause: u32, hash: Option<u32>, end: End) {
        if self.links.len() <= clause as usize {
            let unused = Link { next: NONE, previous: DETACHED, hash: 0 };
            self.links.resize((clause as usize + 1).next_multiple_of(8), unused);
        }
        let chain = match hash {
            None => &mut self.unhashed,
            Some(hash) => {
                let entry =
                    self.hashed.entry(spread(hash), |chain| chain.hash == hash, |chain| spread(chain.hash));
                entry.or_insert(Chain { hash, first: NONE, last: NONE }).into_mut()
            }
        };
        let (previous, next) = if end == End::Front { (NONE, chain.first) } else { (chain.last, NONE) };
        self.links[clause as usize] = Link { next, previous, hash: chain.hash };
        Self::connect(&mut self.links, chain, previous, clause);
        Self::connect(&mut self.links, chain, clause, next);
    }

    fn connect(links: &mut [Link], chain: &mut Chain, previous: u32, next: u32) {
        *links.get_mut(previous as usize).map_or(&mut chain.first, |link| &mut link.next) = next;
        *links.get_mut(next as usize).map_or(&mut chain.last, |link| &mut link.previous) = previous;
    }

    pub fn is_first(&self, clause: u32) -> bool {
        self.links.get(clause as usize).is_some_and(|link| link.previous == NONE)
    }

    /// Takes every clause out of its chain, with no search for the chain.
    pub fn detach_all(&mut self) {
        self.links.iter_mut().for_each(|link| link.previous = DETACHED);
        *self = Index { links: std::mem::take(&mut self.links), ..Index::new(self.key) };
    }

    /// Takes a clause out of its chain. It keeps its `next`, for a cursor that still points at it.
    pub fn detach(&mut self, clause: u32) {
        let Some(link) = self.links.get_mut(clause as usize).filter(|link| link.previous != DETACHED) else {
            return;
        };
        let Link { next, previous, hash } = std::mem::replace(link, Link { previous: DETACHED, ..*link });
        if hash == 0 {
            Self::connect(&mut self.links, &mut self.unhashed, previous, next);
        } else if let Ok(mut entry) = self.hashed.find_entry(spread(hash), |chain| chain.hash == hash) {
            Self::connect(&mut self.links, entry.get_mut(), previous, next);
            if entry.get().first == NONE {
                entry.remove();
            }
        }
    }
}
