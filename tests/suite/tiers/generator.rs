//! Random programs that end: each predicate's first argument counts down.

use fastrand::Rng;

/// This many programs in a row share an engine.
pub const BATCH: usize = 20;
const PREDICATES: usize = 3;
const VARIABLES: [&str; 5] = ["X", "Y", "A", "B", "C"];
/// Around the limits of a cell and of a machine word.
const EDGES: [&str; 9] = [
    "1152921504606846975",
    "-1152921504606846976",
    "1152921504606846976",
    "9223372036854775807",
    "-9223372036854775808",
    "1073741824",
    "-7",
    "2.5",
    "1.0e308",
];

pub struct Generator {
    random: Rng,
    /// Each program draws on some features only, or few would be pure or free of errors.
    has_effects: bool,
    has_errors: bool,
    has_coroutines: bool,
    /// It is the same for a whole batch, since it makes the engine cautious for good.
    has_setarg: bool,
    /// Whether the clause being written may call the program's own predicates.
    recurses: bool,
}

impl Generator {
    pub fn program(seed: u64) -> String {
        let mut random = Rng::with_seed(seed);
        let [has_effects, has_errors, has_coroutines] = [3, 3, 5].map(|odds| random.u8(..odds) == 0);
        let has_setarg = (seed / BATCH as u64).is_multiple_of(3);
        let mut generator =
            Generator { random, has_effects, has_errors, has_coroutines, has_setarg, recurses: false };
        let predicates: String = (0..PREDICATES).map(|index| generator.predicate(index)).collect();
        let queries: String = (0..4).map(|_| generator.query()).collect();
        format!(
            ":- style_check(-singleton).\n:- dynamic fact/1.\nfact(1).\nfact(f(_)).\nleaf(0).\nleaf(a).\n{predicates}{queries}"
        )
    }

    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.random.usize(..choices.len())].to_owned()
    }

    fn variable(&mut self) -> String {
        self.pick(&VARIABLES)
    }

    /// For a result that would be an error in ISO Prolog, and not in others, if it were bound.
    fn new_variable(&mut self) -> String {
        format!("R{}", self.random.u32(..))
    }

    fn term(&mut self, depth: u32) -> String {
        match self.random.u8(..if depth == 0 { 9 } else { 12 }) {
            0..=5 => self.variable(),
            6 => self.pick(&["0", "1", "2"]),
            7 => self.pick(&["a", "b", "[]", "_"]),
            8 => self.pick(&["1.5", "\"s\"", "1152921504606846976", "f(1)", "[1,2,3,4,5]"]),
            9 => format!("f({})", self.term(depth - 1)),
            10 => format!("g({},{})", self.term(depth - 1), self.term(depth - 1)),
            _ => format!("[{}|{}]", self.term(depth - 1), self.term(depth - 1)),
        }
    }

    fn expression(&mut self, depth: u32) -> String {
        match self.random.u8(..if depth == 0 { 5 } else { 11 }) {
            0 | 1 => "N".to_owned(),
            2 if self.has_errors => self.variable(),
            2 | 3 => self.pick(&["1", "2", "3", "8"]),
            4 => format!("({})", self.pick(if self.has_errors { &EDGES } else { &EDGES[..7] })),
            5 => format!(
                "{}({})",
                self.pick(&["-", "abs", "sign", "\\", "truncate"]),
                self.expression(depth - 1)
            ),
            6 => format!(
                "({} {})",
                self.expression(depth - 1),
                self.pick(&["<< N", ">> N", "<< 61", "// 3", "mod 4", "rem -3", "div 5", "mod -7"])
            ),
            7 if self.has_errors => format!(
                "{}({},{})",
                self.pick(&["/", "//", "mod", "rem", "div"]),
                self.expression(depth - 1),
                self.expression(depth - 1)
            ),
            _ => {
                let function = self.pick(&["+", "-", "*", "+", "-", "*", "min", "max", "/\\", "\\/", "xor"]);
                format!("{function}({},{})", self.expression(depth - 1), self.expression(depth - 1))
            }
        }
    }

    fn call(&mut self) -> String {
        let (name, first, second) = (self.random.usize(..PREDICATES), self.term(1), self.term(0));
        match self.random.u8(..8) {
            0 => format!("call(p{name}(M),{first},{second})"),
            _ => format!("p{name}(M,{first},{second})"),
        }
    }

    fn simple_goal(&mut self) -> String {
        let (left, right) = (self.variable(), self.term(2));
        match self.random.u8(..if self.has_setarg && self.has_effects { 28 } else { 24 }) {
            24.. => self.assignment(&left),
            0..=7 if self.recurses => self.call(),
            0..=2 | 8 | 9 => format!("{left} = {right}"),
            3 | 10 => format!("{left} {} {right}", self.pick(&["\\=", "==", "\\=="])),
            4 | 11 => format!(
                "{}({left})",
                self.pick(&[
                    "var",
                    "nonvar",
                    "\\+ atom",
                    "\\+ integer",
                    "atomic",
                    "\\+ compound",
                    "\\+ number"
                ])
            ),
            5 | 12 => format!("{left} is {}", self.expression(2)),
            6 | 13 => format!(
                "{} {} {}",
                self.expression(1),
                self.pick(&["<", "=<", ">=", "=\\="]),
                self.expression(1)
            ),
            7 | 14 => format!("member({left},[{},{right}])", self.term(1)),
            15 => self.pick(&["!", "!", "true", "fail"]),
            16 => format!("{}({left})", self.pick(&["fact", "leaf"])),
            17 => format!("between(0,N,{})", if self.has_errors { &left } else { "_" }),
            18 if self.random.bool() => {
                format!("(nonvar({left}) -> functor({left},{},{}) ; true)", self.term(0), self.variable())
            }
            18 if self.random.bool() => format!(
                "(ground({left}-{right}), acyclic_term({left}-{right}) -> compare({new},{left},{right}), {} = {new} ; true)",
                self.variable(),
                new = self.new_variable()
            ),
            18 => {
                format!("(ground({left}-{right}), acyclic_term({left}-{right}) -> {left} @=< {right} ; true)")
            }
            19 => format!(
                "({}({right},{new}), {left} = {new})",
                self.pick(&["copy_term", "term_variables"]),
                new = self.new_variable()
            ),
            20 | 21 if self.has_effects => self.effect(left, right),
            20 | 22 if self.has_coroutines => match self.random.u8(..4) {
                0 => format!("dif({left},{right})"),
                _ => format!("freeze({left},{})", self.simple_goal()),
            },
            23 if self.has_errors => format!("throw(ball({right}))"),
            _ => format!("arg({},g({left},{right}),{})", self.pick(&["1", "N", "_"]), self.variable()),
        }
    }

    fn assignment(&mut self, variable: &str) -> String {
        format!("(compound({variable}) -> {}(1,{variable},7) ; true)", self.pick(&["setarg", "nb_setarg"]))
    }

    fn effect(&mut self, variable: String, term: String) -> String {
        match self.random.u8(..6) {
            0 => format!("{}(fact(N))", self.pick(&["asserta", "assertz"])),
            1 => format!("retract(fact({variable}))"),
            2 => format!("flag(count,{variable}0,{variable}0+1)"),
            3 => "setup_call_cleanup(true,member(_,[1,2]),show(cleanup))".to_owned(),
            _ => format!("show({term})"),
        }
    }

    fn goal(&mut self, depth: u32) -> String {
        if depth == 0 || self.random.u8(..3) > 0 {
            return self.simple_goal();
        }
        let [first, second, third] = [2, 2, 1].map(|most| self.goals(most, depth - 1));
        match self.random.u8(..12) {
            0 | 1 => format!("({first} ; {second})"),
            2 | 3 => format!("({first} -> {second} ; {third})"),
            4 => format!("({first} *-> {second} ; {third})"),
            5 | 6 => format!("\\+ ({first})"),
            7 => format!("{}(({first}))", self.pick(&["once", "ignore", "call"])),
            8 => format!(
                "(findall({},({first}),{list}), {} = {list})",
                self.term(1),
                self.variable(),
                list = self.new_variable()
            ),
            9 => format!("forall(({first}),({second}))"),
            10 => format!("catch(({first}),{},({third}))", self.pick(&["_", "ball(A)", "error(_,_)"])),
            _ => format!("({first} -> {second})"),
        }
    }

    fn goals(&mut self, most: usize, depth: u32) -> String {
        (0..self.random.usize(1..=most)).map(|_| self.goal(depth)).collect::<Vec<_>>().join(", ")
    }

    fn predicate(&mut self, index: usize) -> String {
        let mut text =
            if self.random.u8(..5) == 0 { format!(":- dynamic p{index}/3.\n") } else { String::new() };
        for _ in 0..self.random.usize(2..=3) {
            self.recurses = self.random.bool();
            let guard = if self.recurses { "N > 0, M is N-1, " } else { "" };
            text +=
                &format!("p{index}(N,{},{}) :- {guard}{}.\n", self.term(1), self.term(0), self.goals(3, 2));
        }
        text
    }

    /// A goal that may change the program, or its own argument, between two answers.
    fn query(&mut self) -> String {
        let after = match self.random.u8(..40) {
            0..=3 => "(fact(3) -> true ; assertz(fact(3)))".to_owned(),
            4 => "abolish(leaf/1), assertz(leaf(1))".to_owned(),
            5..=15 if self.has_setarg => self.assignment("T"),
            16..=25 if self.has_setarg => self.assignment("Y"),
            _ => "true".to_owned(),
        };
        let (name, depth) = (self.random.usize(..PREDICATES), self.random.u8(1..=4));
        format!(
            "query(T-Y, (T = {}, p{name}({depth},T,Y), {after})).\n",
            self.pick(&["f(_)", "g(1,_)", "f(f(a))", "[_|_]"])
        )
    }
}
