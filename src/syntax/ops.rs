//! The operator table.

use indexmap::IndexMap;

use crate::term::{Atom, Atoms};

pub const MAX_PRIORITY: u16 = 1200;
/// The highest priority that an argument has without brackets.
pub const ARGUMENT_PRIORITY: u16 = 999;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Specifier {
    Xfx,
    Xfy,
    Yfx,
    Fy,
    Fx,
    Xf,
    Yf,
}

use Specifier::{Fx, Fy, Xf, Xfx, Xfy, Yf, Yfx};

impl Specifier {
    pub fn named(name: &str) -> Option<Self> {
        [Xfx, Xfy, Yfx, Fy, Fx, Xf, Yf].into_iter().find(|specifier| specifier.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["xfx", "xfy", "yfx", "fy", "fx", "xf", "yf"][self as usize]
    }

    pub fn fixity(self) -> Fixity {
        match self {
            Fy | Fx => Fixity::Prefix,
            Xfx | Xfy | Yfx => Fixity::Infix,
            Xf | Yf => Fixity::Postfix,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Op {
    pub priority: u16,
    pub specifier: Specifier,
    /// Known to the reader alone, and only where the text would otherwise be an error. ECLiPSe's
    /// operators are kept so, which leaves every other program to read and print as it always did.
    pub tolerated: bool,
}

impl Op {
    /// The highest priority of its left operand.
    pub fn left(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Yfx | Yf))
    }

    /// The highest priority of its right operand.
    pub fn right(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Xfy | Fy))
    }
}

const STANDARD: &[(u16, Specifier, &str)] = &[
    (1200, Xfx, ":- --> =>"),
    (1200, Fx, ":- ?-"),
    (1150, Fx, "dynamic discontiguous initialization meta_predicate module_transparent multifile public"),
    (1150, Fx, "table thread_local thread_initialization volatile"),
    (1105, Xfy, "|"),
    (1100, Xfy, ";"),
    (1050, Xfy, "-> *->"),
    (1000, Xfy, ","),
    (900, Fy, "\\+"),
    (800, Xfx, ":="),
    (700, Xfx, "< = =.. =@= \\=@= =:= =< == =\\= > >= @< @=< @> @>= \\= \\== as is >:< :<"),
    (600, Xfy, ":"),
    (500, Yfx, "+ - /\\ \\/"),
    (400, Yfx, "* / // mod rdiv << >> rem div xor"),
    (200, Xfx, "**"),
    (200, Xfy, "^"),
    (200, Fy, "- + \\"),
    (1, Fx, "$"),
];

const TOLERATED: &[(u16, Specifier, &str)] = &[(900, Fy, "not"), (1100, Xfy, "do")];

/// What one name means as an operator, by fixity.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meanings([Option<Op>; 3]);

impl Meanings {
    /// The operator that the reader accepts.
    pub fn read_as(self, fixity: Fixity) -> Option<Op> {
        self.0[fixity as usize]
    }

    /// The operator that the writer uses and programs see.
    pub fn declared(self, fixity: Fixity) -> Option<Op> {
        self.read_as(fixity).filter(|op| !op.tolerated)
    }

    pub fn all_declared(self) -> impl Iterator<Item = Op> {
        self.0.into_iter().flatten().filter(|op| !op.tolerated)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Operators(IndexMap<Atom, Meanings, foldhash::fast::RandomState>);

impl Operators {
    pub fn standard(atoms: &mut Atoms) -> Self {
        let mut table = Operators(IndexMap::with_capacity_and_hasher(80, Default::default()));
        for (rows, tolerated) in [(STANDARD, false), (TOLERATED, true)] {
            for &(priority, specifier, names) in rows {
                for name in names.split(' ') {
                    table.set(atoms.intern_pinned(name), Op { priority, specifier, tolerated });
                }
            }
        }
        table
    }

    /// Declares an operator, or removes it if `priority` is 0. The name must be pinned.
    pub fn declare(&mut self, name: Atom, priority: u16, specifier: Specifier) {
        self.set(name, Op { priority, specifier, tolerated: false });
    }

    fn set(&mut self, name: Atom, op: Op) {
        self.0.entry(name).or_default().0[op.specifier.fixity() as usize] = (op.priority > 0).then_some(op);
    }

    #[inline]
    pub fn meanings(&self, name: Atom) -> Meanings {
        self.0.get(&name).copied().unwrap_or_default()
    }

    pub fn is_declared(&self, name: Atom) -> bool {
        self.meanings(name).all_declared().next().is_some()
    }

    pub fn all_declared(&self) -> impl Iterator<Item = (Atom, Op)> {
        self.0.iter().flat_map(|(&name, meanings)| meanings.all_declared().map(move |op| (name, op)))
    }
}
