//! Sets of registers or slots, which take room for their members alone, however large the clause.

/// A set of small numbers, as words of 64 flags.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct Numbers {
    first: u64,
    /// The later words that are not zero, in order, each after its place.
    later: Vec<(u16, u64)>,
}

impl Numbers {
    fn find(&self, place: u16) -> Result<usize, usize> {
        self.later.binary_search_by_key(&place, |word| word.0)
    }

    fn word(&self, place: u16) -> u64 {
        if place == 0 { self.first } else { self.find(place).map_or(0, |index| self.later[index].1) }
    }

    #[inline]
    fn change_word(&mut self, place: u16, change: impl FnOnce(u64) -> u64) {
        if place == 0 {
            self.first = change(self.first);
            return;
        }
        match (self.find(place), change(self.word(place))) {
            (Ok(index), 0) => _ = self.later.remove(index),
            (Ok(index), word) => self.later[index].1 = word,
            (Err(_), 0) => {}
            (Err(index), word) => self.later.insert(index, (place, word)),
        }
    }

    /// Keeps the members that `mask` lets through, given the other set's word at the same place.
    fn retain(&mut self, other: &Numbers, mask: impl Fn(u64) -> u64) {
        self.first &= mask(other.first);
        self.later.retain_mut(|(place, word)| {
            *word &= mask(other.word(*place));
            *word != 0
        });
    }

    pub fn contains(&self, number: u16) -> bool {
        self.word(number / 64) >> (number % 64) & 1 == 1
    }

    pub fn insert(&mut self, number: u16) {
        self.change_word(number / 64, |word| word | 1 << (number % 64));
    }

    pub fn remove(&mut self, number: u16) {
        self.change_word(number / 64, |word| word & !(1 << (number % 64)));
    }

    pub fn extend(&mut self, other: &Numbers) {
        self.first |= other.first;
        other.later.iter().for_each(|&(place, added)| self.change_word(place, |word| word | added));
    }

    pub fn intersect(&mut self, other: &Numbers) {
        self.retain(other, |word| word);
    }

    pub fn without(&self, other: &Numbers) -> Numbers {
        let mut rest = self.clone();
        rest.retain(other, |word| !word);
        rest
    }

    pub fn iter(&self) -> impl Iterator<Item = u16> {
        let words =
            std::iter::once((0, &self.first)).chain(self.later.iter().map(|(place, word)| (*place, word)));
        words.flat_map(|(place, word)| {
            crate::term::ones(std::slice::from_ref(word)).map(move |bit| place * 64 + bit as u16)
        })
    }
}
