//! The heap's collector. It marks live cells and slides them down, which keeps the age order of variables.

use super::heap::FIRST_OFFSET;
use super::trail::Undo;
use super::{Atom, CELL_BYTES, Cell, Heap, Mark, Tag, signal};

/// The places of the bits that are set, in order.
pub fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(position, &word)| {
        let mut rest = word;
        std::iter::from_fn(move || {
            let bit = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(position * 64 + bit)
        })
    })
}

/// A fixed number of flags.
pub struct Bits(Vec<u64>);

impl Bits {
    pub fn new(count: usize) -> Bits {
        Bits(vec![0; count / 64 + 1])
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    /// Sets a flag, and tells whether it was clear.
    #[inline(always)]
    pub fn insert(&mut self, index: usize) -> bool {
        let (word, bit) = (&mut self.0[index / 64], 1 << (index % 64));
        let was_clear = *word & bit == 0;
        *word |= bit;
        was_clear
    }

    pub fn ones(&self) -> impl Iterator<Item = usize> {
        ones(&self.0)
    }

    pub fn mark_atom(&mut self, atom: Atom) {
        self.insert(atom.index());
    }

    /// Marks the atoms in cells laid out as on the heap.
    pub fn mark_atoms(&mut self, cells: &[Cell]) {
        let mut index = 0;
        while let Some(cell) = cells.get(index) {
            if let Some(atom) = cell.held_atom() {
                self.mark_atom(atom);
            }
            index += 1 + cell.raw_words();
        }
    }
}

/// One collection: [`mark`](Collector::mark) every root, [`compact`](Collector::compact), then
/// replace every root with its [`moved`](Collector::moved) cell.
pub struct Collector {
    live: Bits,
    /// For each word of `live`, how many cells are live before it.
    live_before: Vec<u32>,
    /// Every cell below this offset is live, and so stays where it is.
    settled: usize,
    todo: Vec<Cell>,
}

impl Collector {
    pub fn new(heap: &Heap) -> Collector {
        let live = Bits::new(heap.top / CELL_BYTES);
        let mut collector = Collector { live, live_before: Vec::new(), settled: 0, todo: Vec::new() };
        for offset in (0..FIRST_OFFSET).step_by(CELL_BYTES) {
            collector.mark(heap, Cell::pointer(Tag::Ref, offset));
        }
        collector
    }

    #[inline]
    pub fn mark(&mut self, heap: &Heap, root: Cell) {
        if root.refers_to_heap() {
            self.mark_from(heap, root);
        }
    }

    fn mark_from(&mut self, heap: &Heap, mut cell: Cell) {
        let Collector { live, todo, .. } = self;
        loop {
            signal::give_way();
            let (first, mut next) = (cell.offset() / CELL_BYTES, None);
            // The first argument is followed first, so a list's spine never piles up here.
            let mut visit = |live: &mut Bits, index: usize| {
                let content = heap.get(index * CELL_BYTES);
                if live.insert(index)
                    && content.refers_to_heap()
                    && let Some(later) = next.replace(content)
                {
                    todo.push(later);
                }
            };
            match cell.tag() {
                Tag::Ref => visit(live, first),
                Tag::List | Tag::Attributed => {
                    visit(live, first + 1);
                    visit(live, first);
                }
                _ if !live.insert(first) => {}
                Tag::Struct => {
                    (1..heap.layout(cell).arity() + 1).rev().for_each(|place| visit(live, first + place))
                }
                _ => (1..heap.box_words(cell).len()).for_each(|place| _ = live.insert(first + place)),
            }
            let Some(next) = next.or_else(|| todo.pop()) else { return };
            cell = next;
        }
    }

    /// Drops the trail entries that no choice point needs, and slides the live cells down. `choices`
    /// are the marks of the choice points, oldest first; they are updated.
    pub fn compact(&mut self, heap: &mut Heap, choices: &mut [Mark]) {
        self.tidy_trail(heap, choices);
        let counts =
            self.live.0.iter().scan(0, |sum, word| Some(std::mem::replace(sum, *sum + word.count_ones())));
        self.live_before = counts.collect();
        self.settled = self.live.0.iter().take_while(|&&word| word == u64::MAX).count() * 64 * CELL_BYTES;
        self.move_trail(heap, choices);
        let top = self.slide(heap);
        choices.iter_mut().for_each(|mark| mark.top = self.moved_offset(mark.top));
        heap.boundary = self.moved_offset(heap.boundary);
        heap.frozen = self.moved_offset(heap.frozen);
        heap.top = top;
    }

    /// Gives the new top.
    #[inline(never)]
    fn slide(&self, heap: &mut Heap) -> usize {
        let (mut top, mut raw_until) = (0, 0);
        self.live.ones().for_each(|index| {
            let cell = heap.get(index * CELL_BYTES);
            heap.set(top, if index < raw_until { cell } else { self.moved(cell) });
            if cell.is_box_header() && index >= raw_until {
                raw_until = index + 1 + cell.raw_words();
            }
            top += CELL_BYTES;
        });
        top
    }

    /// Keeps only the first change of each cell that is older than the choice point before it, and
    /// marks the values that those changes would restore.
    fn tidy_trail(&mut self, heap: &mut Heap, choices: &mut [Mark]) {
        let mut undos = std::mem::take(&mut heap.undos).into_iter();
        let (mut changed, mut has_freeze) = (super::Set::new(), false);
        let mut kept = Vec::with_capacity(undos.len());
        retain_trail(heap, choices, |heap, offset, choice| {
            let older_than = choice.top.max(heap.frozen);
            if offset != 0 {
                return (offset < older_than).then_some(offset);
            }
            let undo = undos.next().expect("an undo for each zero on the trail");
            match undo {
                Undo::Restore { offset, old }
                    if offset < older_than && changed.insert((offset, choice.trail)) =>
                {
                    self.mark(heap, Cell::pointer(Tag::Ref, offset));
                    self.mark(heap, old);
                    kept.push(undo);
                    Some(0)
                }
                Undo::Restore { .. } => None,
                Undo::Freeze => {
                    has_freeze = true;
                    None
                }
            }
        });
        heap.undos = kept;
        if has_freeze {
            // Every choice point now keeps the frozen terms by itself.
            choices.iter_mut().for_each(|mark| mark.top = mark.top.max(heap.frozen));
            heap.boundary = heap.boundary.max(heap.frozen);
        }
    }

    fn move_trail(&self, heap: &mut Heap, choices: &mut [Mark]) {
        retain_trail(heap, choices, |_, offset, _| {
            self.live.get(offset / CELL_BYTES).then(|| self.moved_offset(offset))
        });
        for undo in &mut heap.undos {
            if let Undo::Restore { offset, old } = undo {
                (*offset, *old) = (self.moved_offset(*offset), self.moved(*old));
            }
        }
    }

    #[inline(always)]
    fn moved_offset(&self, offset: usize) -> usize {
        if offset < self.settled {
            return offset;
        }
        let index = offset / CELL_BYTES;
        let in_word = (self.live.0[index / 64] & ((1 << (index % 64)) - 1)).count_ones();
        (self.live_before[index / 64] + in_word) as usize * CELL_BYTES
    }

    /// What a marked cell has become.
    #[inline(always)]
    pub fn moved(&self, cell: Cell) -> Cell {
        if cell.refers_to_heap() { Cell::pointer(cell.tag(), self.moved_offset(cell.offset())) } else { cell }
    }
}

/// Rewrites or drops each trail entry, given the choice point that would undo it.
fn retain_trail(
    heap: &mut Heap,
    choices: &mut [Mark],
    mut rewrite: impl FnMut(&Heap, usize, Mark) -> Option<usize>,
) {
    let end = std::mem::take(&mut heap.trail_top);
    let (mut position, mut owner) = (0, Mark { top: 0, trail: 0 });
    for next in choices.iter_mut().chain([&mut Mark { top: 0, trail: end }]) {
        while position < next.trail {
            if let Some(offset) = rewrite(heap, heap.trail_entry(position), owner) {
                heap.push_trail(offset);
            }
            position += 1;
        }
        owner = *next;
        next.trail = heap.trail_top;
    }
}

impl Heap {
    /// Marks the atoms of a heap that has just been compacted.
    pub fn mark_atoms(&self, marks: &mut Bits) {
        marks.mark_atoms(self.words(0, self.top / CELL_BYTES));
        for undo in &self.undos {
            if let Undo::Restore { old, .. } = undo {
                marks.mark_atoms(&[*old]);
            }
        }
    }
}
