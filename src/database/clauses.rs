//! The clauses of one predicate, under the logical update view, with indexes made on demand.

use std::rc::Rc;

use super::Content;
use super::index::{Index, NONE};
use super::key::{Key, Mode, Signature, bound_arguments, ground_arguments};
use crate::compile::{Code, Origin};
use crate::term::{Bits, Cell, Heap, Map, atom};

/// With no more clauses than this, signatures alone find the right ones.
const FEW: usize = 8;
const MAX_INDEXES: usize = 12;
/// How many clauses are looked at to judge an index.
const SAMPLE: usize = 256;
const ALIVE: u64 = u64::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ClauseId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum End {
    Front,
    Back,
}

pub struct Clause {
    pub content: Content,
    pub origin: Option<Origin>,
    /// The generation that added it, negated if it went to the front: so this also orders the clauses.
    place: i64,
    erased: u64,
    signature: Signature,
}

impl Clause {
    pub fn is_erased(&self) -> bool {
        self.erased != ALIVE
    }

    pub fn is_rule(&self) -> bool {
        matches!(self.content, Content::Rule { .. })
    }

    /// The generation that added it, which no other clause shares.
    pub fn birth(&self) -> u64 {
        self.place.unsigned_abs()
    }

    /// Fresh copies of the head and the body.
    #[inline]
    pub fn instantiate(&self, heap: &mut Heap) -> (Cell, Cell) {
        let term = self.content.instantiate(heap);
        let rule = heap.matches(term, atom!(":-")).filter(|_| self.is_rule());
        rule.map_or((term, atom!("true").into()), |[head, body]| (head, body))
    }

    pub fn bytes(&self) -> usize {
        size_of::<Clause>() + self.content.bytes() + 64
    }

    fn hash(&self, heap: &mut Heap, key: Key) -> Option<u32> {
        heap.tentatively(|heap| {
            let head = self.instantiate(heap).0;
            key.hash(heap, heap.as_callable(head)?.1)
        })
    }
}

/// Where a call is among the clauses: on the next that may match, in each of the two chains that it follows.
#[derive(Clone, Copy)]
pub struct Cursor {
    generation: u64,
    index: usize,
    /// The earlier clause comes first.
    chains: [u32; 2],
}

impl Cursor {
    /// How many cells a choice point needs for it.
    pub const CELLS: usize = 3;

    pub fn is_done(&self) -> bool {
        self.chains[0] == NONE
    }

    pub fn to_cells(self) -> [Cell; Cursor::CELLS] {
        [self.generation as i64, (self.index as i64) << 32 | i64::from(self.chains[0]), self.chains[1].into()]
            .map(Cell::int)
    }

    pub fn from_cells(cells: [Cell; Cursor::CELLS]) -> Cursor {
        let [generation, first, second] = cells.map(|cell| cell.bits() >> 3);
        Cursor { generation, index: (first >> 32) as usize, chains: [first as u32, second as u32] }
    }
}

#[derive(Default)]
pub struct Clauses {
    slots: Vec<Option<Clause>>,
    free: Vec<u32>,
    /// The first has no key, and so keeps the order.
    indexes: Vec<Index>,
    /// The index chosen for each mode, until the count doubles.
    choices: Vec<(Mode, usize)>,
    count_at_choice: usize,
    count: usize,
    /// The arguments that some head has bound.
    keyed: u8,
    /// Erased clauses that a cursor may still reach.
    lingering: Vec<u32>,
    /// Whether a choice point may hold a cursor.
    pub may_have_cursors: bool,
    /// How many lingering clauses make it worth looking for cursors again.
    pub patience: usize,
    /// How many rules have been called, each counted once.
    pub rules_run: usize,
}

impl Clauses {
    /// How many clauses are not erased.
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn lingering(&self) -> usize {
        self.lingering.len()
    }

    /// The clause, unless it has been freed.
    pub fn get(&self, id: ClauseId) -> Option<&Clause> {
        self.slots.get(id.0 as usize)?.as_ref()
    }

    /// The clauses that are not erased, in order.
    pub fn iter(&self) -> impl Iterator<Item = (ClauseId, &Clause)> {
        let link = |id: u32| (id != NONE).then_some(id);
        let first = self.indexes.first().and_then(|order| link(order.first_unhashed()));
        let ids = std::iter::successors(first, move |&id| link(self.indexes[0].next(id)));
        ids.map(|id| (ClauseId(id), &self[ClauseId(id)])).filter(|(_, clause)| !clause.is_erased())
    }

    /// Adds a clause whose head has the arguments `args`.
    pub fn add(
        &mut self,
        heap: &Heap,
        args: &[Cell],
        (content, origin): (Content, Option<Origin>),
        end: End,
        generation: u64,
    ) -> ClauseId {
        let place = if end == End::Front { -(generation as i64) } else { generation as i64 };
        let signature = Signature::of(heap, args);
        let clause = Some(Clause { content, origin, place, erased: ALIVE, signature });
        let id = self.free.pop().unwrap_or(self.slots.len() as u32);
        match self.slots.get_mut(id as usize) {
            Some(slot) => *slot = clause,
            None => self.slots.push(clause),
        }
        if self.indexes.is_empty() {
            self.indexes.push(Index::new(Key::None));
        }
        for index in &mut self.indexes {
            index.insert(id, index.key.hash(heap, args), end);
        }
        self.keyed |= bound_arguments(heap, args);
        self.count += 1;
        if self.count > 2 * self.count_at_choice {
            self.count_at_choice = self.count;
            self.choices.clear();
        }
        ClauseId(id)
    }

    /// Hides a clause from later calls. [`Clauses::purge`] frees it.
    pub fn erase(&mut self, id: ClauseId, generation: u64) {
        self[id].erased = generation;
        self.count -= 1;
        self.lingering.push(id.0);
        // Cursors only go forward, so the front of a chain can go at once: a queue stays fast.
        for index in &mut self.indexes {
            let mut front = id.0;
            while index.is_first(front) && self.slots[front as usize].as_ref().is_some_and(Clause::is_erased)
            {
                index.detach(front);
                front = index.next(front);
            }
        }
    }

    /// Hides every clause from later calls, sooner than [`Clauses::erase`] would one by one. Each is then
    /// to be erased.
    pub fn prepare_to_erase_all(&mut self) {
        if self.count > FEW.max(self.slots.len() / 4) {
            self.indexes.iter_mut().for_each(Index::detach_all);
        }
    }

    /// Hands over the erased clauses, once no cursor is left.
    pub fn purge(&mut self, mut dispose: impl FnMut(Clause)) {
        for id in self.lingering.drain(..) {
            self.indexes.iter_mut().for_each(|index| index.detach(id));
            self.slots[id as usize].take().into_iter().for_each(&mut dispose);
            self.free.push(id);
        }
        if self.count == 0 && self.slots.len() > FEW {
            *self = Clauses::default();
        }
    }

    /// Starts a call with these arguments.
    #[inline(always)]
    pub fn select(
        &mut self,
        heap: &mut Heap,
        args: &[Cell],
        signature: Signature,
        generation: u64,
    ) -> Cursor {
        let keyed = if self.count > FEW { self.index_for(heap, args) } else { None };
        let (index, hashed) =
            keyed.map_or((0, NONE), |(index, hash)| (index, self.indexes[index].first_hashed(hash)));
        let cursor = Cursor { generation, index, chains: [NONE; 2] };
        let unhashed = self.indexes.get(index).map_or(NONE, Index::first_unhashed);
        let chains =
            [self.first_match(&cursor, hashed, signature), self.first_match(&cursor, unhashed, signature)];
        Cursor { chains: self.in_order(chains), ..cursor }
    }

    /// The clause that comes next, unless the cursor is done.
    #[inline(always)]
    pub fn peek(&self, cursor: &Cursor) -> Option<&Clause> {
        self.get(ClauseId(cursor.chains[0]))
    }

    /// Gives the next clause, and moves on to the one after it.
    #[inline(always)]
    pub fn advance(&self, cursor: &mut Cursor, signature: Signature) -> Option<ClauseId> {
        let [id, other] = (!cursor.is_done()).then_some(cursor.chains)?;
        cursor.chains =
            self.in_order([self.first_match(cursor, self.indexes[cursor.index].next(id), signature), other]);
        Some(ClauseId(id))
    }

    #[inline(always)]
    fn in_order(&self, [a, b]: [u32; 2]) -> [u32; 2] {
        let is_in_order = b == NONE || a != NONE && self[ClauseId(a)].place < self[ClauseId(b)].place;
        if is_in_order { [a, b] } else { [b, a] }
    }

    #[inline(always)]
    fn first_match(&self, cursor: &Cursor, mut id: u32, signature: Signature) -> u32 {
        while let Some(clause) = self.get(ClauseId(id)) {
            if clause.place > cursor.generation as i64 {
                // This one and the rest of the chain came after the call.
                break;
            }
            if clause.signature.may_match(signature) && cursor.generation < clause.erased {
                return id;
            }
            id = self.indexes[cursor.index].next(id);
        }
        NONE
    }

    /// The index to search, with the call's hash in it.
    #[inline(always)]
    fn index_for(&mut self, heap: &mut Heap, args: &[Cell]) -> Option<(usize, u32)> {
        // No index is better than the one for a ground call, so a call that can use it is looked at no further.
        let bound = bound_arguments(heap, args) & self.keyed;
        if let Some(best) = self.chosen_for(Mode { bound, ground: bound })
            && let Some(hash) = self.indexes[best].key.hash(heap, args)
        {
            return Some((best, hash));
        }
        self.index_for_mode(heap, args, bound)
    }

    #[inline(always)]
    fn chosen_for(&self, mode: Mode) -> Option<usize> {
        self.choices.iter().find(|choice| choice.0 == mode).map(|choice| choice.1)
    }

    #[inline(never)]
    fn index_for_mode(&mut self, heap: &mut Heap, args: &[Cell], bound: u8) -> Option<(usize, u32)> {
        let mode = Mode { bound, ground: ground_arguments(heap, args, bound) };
        let index = self.chosen_for(mode).unwrap_or_else(|| {
            let index = self.choose_index(heap, Key::candidates(heap, args, mode));
            self.choices.push((mode, index));
            index
        });
        Some((index, self.indexes[index].key.hash(heap, args)?))
    }

    /// Picks, and builds if need be, the first key that is nearly as good as the best.
    #[cold]
    fn choose_index(&mut self, heap: &mut Heap, mut keys: Vec<Key>) -> usize {
        let existing = |key: &Key| self.indexes.iter().position(|index| index.key == *key);
        keys.insert(0, Key::None);
        keys.retain(|key| self.indexes.len() < MAX_INDEXES || existing(key).is_some());
        keys.sort_by_key(|key| existing(key).is_none());
        let costs: Vec<f64> = keys.iter().map(|&key| self.expected_tries(heap, key)).collect();
        let best = costs.iter().copied().fold(f64::INFINITY, f64::min);
        let key = keys[costs.iter().position(|&cost| cost <= best * 1.5).unwrap_or(0)];
        existing(&key).unwrap_or_else(|| {
            let mut index = Index::new(key);
            self.iter().for_each(|(id, clause)| index.insert(id.0, clause.hash(heap, key), End::Back));
            self.indexes.push(index);
            self.indexes.len() - 1
        })
    }

    /// How many clauses a call would have to look at, judged from a sample.
    fn expected_tries(&self, heap: &mut Heap, key: Key) -> f64 {
        // A large prime stride does not fall in step with tables filled by nested loops.
        let stride = if self.slots.len() > SAMPLE { 1_000_000_007 } else { 1 };
        let places =
            (0..self.slots.len().min(SAMPLE) as u64).map(|step| step * stride % self.slots.len() as u64);
        let (mut counts, mut sampled, mut pairs) = (Map::<u32, usize>::new(), 0, 0);
        for clause in places.filter_map(|place| self.get(ClauseId(place as u32))) {
            sampled += 1;
            if let Some(hash) = clause.hash(heap, key) {
                let alike = counts.entry(hash).or_default();
                pairs += 2 * *alike;
                *alike += 1;
            }
        }
        let unhashed = sampled - counts.values().sum::<usize>();
        let sampled = sampled.max(2) as f64;
        1.0 + self.count as f64 * (unhashed as f64 + pairs as f64 / (sampled - 1.0)) / sampled
    }

    pub fn mark_atoms(&self, marks: &mut Bits) {
        self.slots.iter().flatten().for_each(|clause| clause.content.mark_atoms(marks));
    }

    /// Takes away the code of every rule.
    pub fn take_code(&mut self) -> impl Iterator<Item = Rc<Code>> {
        self.slots.iter_mut().flatten().filter_map(|clause| clause.content.take_code())
    }
}

impl std::ops::Index<ClauseId> for Clauses {
    type Output = Clause;

    #[inline]
    fn index(&self, id: ClauseId) -> &Clause {
        self.get(id).expect("a clause that is not freed")
    }
}

impl std::ops::IndexMut<ClauseId> for Clauses {
    #[inline]
    fn index_mut(&mut self, id: ClauseId) -> &mut Clause {
        self.slots[id.0 as usize].as_mut().expect("a clause that is not freed")
    }
}
