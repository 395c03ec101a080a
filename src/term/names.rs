//! Atoms that Rust code names at compile time, through [`atom!`].

use super::Atom;

/// The atom with this text, which must be listed in [`NAMES`]. `atom!("[]")` is the empty list.
macro_rules! atom {
    ($text:expr) => {
        const { $crate::term::names::known($text) }
    };
}
pub(crate) use atom;

/// Finds a listed name; for any other, compilation stops here.
pub const fn known(text: &str) -> Atom {
    let text = text.as_bytes();
    let mut index = 0;
    loop {
        assert!(index < NAMES.len(), "add this atom to term::names::NAMES");
        let name = NAMES[index].as_bytes();
        let mut same = 0;
        while same < name.len() && name.len() == text.len() && name[same] == text[same] {
            same += 1;
        }
        if same == text.len() && same == name.len() {
            return Atom::from_index(index as u32);
        }
        index += 1;
    }
}

/// The first atoms of every engine. The empty list comes first, and differs from the atom `'[]'`.
#[rustfmt::skip]
pub const NAMES: &[&str] = &[
    // Syntax
    "[]", "[|]", "{}", "", ",", "|", ":-", "?-", "-->", "=>", ":", ".", "$VAR", "end_of_file",
    // Control
    "true", "false", "fail", "!", ";", "->", "*->", "\\+", "not", "call", "once", "ignore", "findall",
    "forall", "arg", "ground", "functor", "compare", "catch", "throw", "error", "context", "user", "system",
    // Comparisons and type tests
    "=", "\\=", "==", "\\==", "@<", "@>", "@=<", "@>=", "is", "=:=", "=\\=", "<", ">", "=<", ">=",
    "var", "nonvar", "atom", "number", "integer", "float", "atomic", "compound", "callable",
    // Arithmetic
    "+", "-", "*", "/", "//", "mod", "rem", "div", "min", "max", "<<", ">>", "/\\", "\\/", "xor", "\\",
    "**", "^", "gcd", "lcm", "rdiv", "atan2", "atan", "copysign", "log", "log2", "log10", "nexttoward",
    "getbit", "abs", "sign", "succ", "plus", "msb", "lsb", "popcount", "sqrt", "sin", "cos",
    "tan", "asin", "acos", "cot", "acot", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "exp",
    "truncate", "trunc", "round", "ceiling", "floor", "float_integer_part", "float_fractional_part",
    "rational", "rationalize", "numerator", "denominator", "random", "random_float", "eval", "pi", "e",
    "inf", "infinite", "nan", "epsilon", "max_integer", "min_integer", "max_tagged_integer",
    "min_tagged_integer", "cputime", "realtime",
    // The machine
    "att", "$wake", "$cleanup", "$cut", "$soft_cut", "$level", "$call", "$term", "exit", "exception",
    "external_exception", "$tabled", "fresh", "known", "setarg", "nb_setarg",
    // Loading and streams
    "module", "library", "include", "op", "as", "except", "base", "do", "term_expansion", "goal_expansion",
    "$stream", "portray",
];
