//! Terms: tagged cells on a heap, and everything that can be done to them without running a program.

pub mod arithmetic;
mod atom;
mod block;
mod cell;
mod collect;
mod compare;
mod copy;
mod error;
mod heap;
mod list;
pub mod names;
mod number;
mod pairs;
mod record;
pub mod signal;
mod trail;
mod unify;
mod view;
mod walk;

pub use atom::{Atom, Atoms, rank_of};
pub use block::Block;
pub use cell::{CELL_BYTES, Cell, Functor, Tag};
pub use collect::{Bits, Collector, ones};
pub use copy::Variables;
pub use error::{Error, Fault, Part, Result};
pub use heap::{BoxKind, HEAP_MARGIN, Heap};
pub(crate) use names::atom;
pub use number::Number;
pub use record::{Attributes, Bag, Record};
pub use trail::Mark;
pub use view::{Compound, View};

/// The hash map of the whole crate.
pub type Map<K, V> = hashbrown::HashMap<K, V>;
/// The hash set of the whole crate.
pub type Set<K> = hashbrown::HashSet<K>;
