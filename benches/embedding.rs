//! What it costs to cross between Rust and Prolog: `cargo bench --bench embedding`.

use std::hint::black_box;
use std::time::Instant;

use ludolog::{Engine, Native, Result};

const PROGRAM: &str = "
    next(X, Y) :- Y is X+1.
    idle(0) :- !.
    idle(N) :- M is N-1, idle(M).
    calls(0) :- !.
    calls(N) :- next(N, _), M is N-1, calls(M).
";

/// The nanoseconds for each of the `count` operations of `batch`, in the best of five runs.
fn nanoseconds(count: u32, mut batch: impl FnMut(u32) -> Result<()>) -> Result<f64> {
    (0..5).try_fold(f64::INFINITY, |best, _| {
        let started = Instant::now();
        batch(count)?;
        Ok(best.min(started.elapsed().as_secs_f64() * 1e9 / f64::from(count)))
    })
}

fn first_query() -> Result<Engine> {
    let mut prolog = Engine::new();
    assert!(prolog.query("X is 1+1")?.holds()?);
    Ok(prolog)
}

/// What a call to `next/2` adds to a loop.
fn call_cost(prolog: &mut Engine) -> Result<f64> {
    let mut time =
        |goal| nanoseconds(3_000_000, |count| prolog.query(goal)?.bind("N", count).holds().map(drop));
    Ok(time("calls(N)")? - time("idle(N)")?)
}

/// Only Linux tells it this way.
fn resident_kilobytes() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
}

fn main() -> Result<()> {
    let before = resident_kilobytes();
    let engines = (0..100).map(|_| first_query()).collect::<Result<Vec<_>>>()?;
    if let Some((before, after)) = before.zip(resident_kilobytes()) {
        println!("{:<34}{:>10} kB", "resident memory of an engine", (after - before) / engines.len());
    }
    drop(engines);

    let mut prolog = Engine::builder().jit(false).memo(false).build();
    prolog.consult_str(PROGRAM)?;
    let interpreted = call_cost(&mut prolog)?;
    let report = |title: &str, time: f64| {
        println!("{title:<34}{time:>10.1} ns {:>10.1} interpreted calls", time / interpreted);
    };
    report("an interpreted call", interpreted);
    report(
        "a new engine with its first query",
        nanoseconds(500, |count| (0..count).try_for_each(|_| first_query().map(drop)))?,
    );

    let mut prolog = Engine::new();
    prolog.consult_str(PROGRAM)?;
    let goal = prolog.prepare("next(X, Y)")?;
    let mut ask = |x: u32| prolog.run(&goal).bind("X", x).first()?.expect("an answer").get::<u32>("Y");
    report(
        "a prepared query from Rust",
        nanoseconds(1_000_000, |count| (0..count).try_for_each(|x| ask(x).map(|y| _ = black_box(y))))?,
    );

    prolog.define("next", Native::function(|x: i64| Ok(x + 1)))?;
    report("a call to a native", call_cost(&mut prolog)?);
    Ok(())
}
