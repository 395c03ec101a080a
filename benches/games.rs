//! Times the native searches: `cargo bench --bench games [-- COURSE]`.
//!
//! Given a folder with the course's `minmax.pl` and `aetoile.pl`, it also runs the native searches on
//! their rules, beside `swipl -O` running their own.

use std::path::Path;
use std::process::Command;

const LUDOLOG: &str = env!("CARGO_BIN_EXE_ludolog");
const RUNS: usize = 3;

/// A title, a case of `games.pl`, and the seconds that it should take at most.
const CASES: [(&str, &str, f64); 4] = [
    ("Chomp 10x12, all winning moves", "chomp", 5.0),
    ("Puissance 4 at depth 10, slowest move of a game", "puissance4", 1.0),
    ("4x4 taquin, 40 moves from its goal", "taquin", 5.0),
    ("Rubik's cube, 6 moves from solved", "rubik", 5.0),
];

/// One search on the course's rules, done both ways.
struct Race {
    file: &'static str,
    /// What SWI-Prolog lacks to run the file.
    setup: &'static str,
    own: &'static str,
    native: &'static str,
    target: u32,
}

const RACES: [Race; 2] = [
    Race {
        file: "minmax.pl",
        setup: "assertz((max(A,B,C) :- C is max(A,B))), assertz((min(A,B,C) :- C is min(A,B)))",
        own: "depart(P), minmax(j,9,P,V), V == 0",
        native: "depart(P), alphabeta(move,h,P,9,_,V,[final(final)]), V == 0",
        target: 300,
    },
    Race {
        file: "aetoile.pl",
        setup: "true",
        own: "with_output_to(string(_), resout([[e,f,g],[d,vide,h],[c,b,a]]))",
        native: "astar(rule,heuristique,final_state,[[e,f,g],[d,vide,h],[c,b,a]],_,C), C == 30",
        target: 20,
    },
];

/// The least of the times that fresh processes print for a goal.
fn seconds(program: &[&str], file: &Path, goal: &str) -> f64 {
    let run = |_| {
        let mut command = Command::new(program[0]);
        let output = command.args(&program[1..]).args(["-q", "-g", goal, "-t", "halt"]).arg(file).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {}: {error}", program[0]));
        let printed = String::from_utf8_lossy(&output.stdout).trim().parse();
        printed.unwrap_or_else(|_| panic!("{goal} went wrong: {}", String::from_utf8_lossy(&output.stderr)))
    };
    (0..RUNS).map(run).fold(f64::INFINITY, f64::min)
}

fn timed(setup: &str, goal: &str) -> String {
    format!("{setup}, get_time(T0), {goal}, get_time(T1), T is T1-T0, writeln(T)")
}

fn main() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/games.pl");
    let case = |name: &str| seconds(&[LUDOLOG], &cases, &format!("case({name})"));
    for (title, name, target) in CASES {
        println!("{title:50} {:7.3} s  (target {target} s)", case(name));
    }
    for edges in [250_000, 500_000, 1_000_000, 2_000_000] {
        let (title, time) = (format!("Attractor, {edges} edges"), case(&format!("attractor({edges})")));
        println!("{title:50} {time:7.3} s  ({:.0} ns an edge)", time * 1e9 / f64::from(edges));
    }
    let Some(course) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) else { return };
    for Race { file, setup, own, native, target } in RACES {
        let path = Path::new(&course).join(file);
        let theirs = seconds(&["swipl", "-O"], &path, &timed(setup, own));
        let ours = seconds(&[LUDOLOG], &path, &timed("use_module(library(games))", native));
        println!("{file:50} {ours:7.3} s  ({:.0}x swipl's {theirs:.3} s; target {target}x)", theirs / ours);
    }
}
