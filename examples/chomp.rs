//! Solves Chomp in Prolog, then with `move/2` in Rust, then with `gagne/1` too:
//! `cargo run --release --example chomp`.

use std::time::Instant;

use ludolog::{Engine, Native};

/// A position lists the lengths of its rows. Whoever eats the last square loses.
const RULES: &str = r"
    gagne(Rows) :- sum_list(Rows, 0), !.
    gagne(Rows) :- move(Rows, Next), \+ gagne(Next), !.

    move([Row|Rows], [Kept|Shortened]) :-
        Longest is Row-1, between(0, Longest, Kept), shorten(Rows, Kept, Shortened).
    move([Row|Rows], [Row|Next]) :- move(Rows, Next).

    shorten([], _, []).
    shorten([Row|Rows], Most, [Kept|Shortened]) :- Kept is min(Row, Most), shorten(Rows, Most, Shortened).

    winning_moves(Rows, Moves) :- findall(Next, (move(Rows, Next), \+ gagne(Next)), Moves).
";

type Rows = [u8; 4];

fn moves(rows: Rows) -> impl Iterator<Item = Rows> {
    let bites = rows.into_iter().enumerate();
    bites.flat_map(|(first, row)| (0..row).map(move |kept| (first, kept))).map(move |(first, kept)| {
        let mut next = rows;
        next[first..].iter_mut().for_each(|row| *row = kept.min(*row));
        next
    })
}

fn wins(rows: Rows) -> bool {
    rows.iter().all(|&row| row == 0) || moves(rows).any(|next| !wins(next))
}

fn solve(prolog: &mut Engine, title: &str) -> ludolog::Result<Vec<Rows>> {
    let started = Instant::now();
    let answer = prolog.query("winning_moves(Rows, Moves)")?.bind("Rows", [6; 4]).first()?;
    let moves: Vec<Rows> = answer.map_or(Ok(Vec::new()), |answer| answer.get("Moves"))?;
    println!("{title:<28}{:>10.1?}  {moves:?}", started.elapsed());
    Ok(moves)
}

fn main() -> ludolog::Result<()> {
    // Without the memo, all three search the same tree.
    let mut prolog = Engine::builder().memo(false).build();
    prolog.consult_str(RULES)?;
    let expected = solve(&mut prolog, "all in Prolog")?;

    // Each position now crosses between the two languages, which costs more than so small a predicate saves.
    prolog.define("move", Native::relation(|rows: Rows| Ok(moves(rows))).pure())?;
    assert_eq!(solve(&mut prolog, "move/2 in Rust")?, expected);

    prolog.define("gagne", Native::test(|rows: Rows| Ok(wins(rows))).pure())?;
    assert_eq!(solve(&mut prolog, "move/2 and gagne/1 in Rust")?, expected);

    let mut remembering = Engine::new();
    remembering.consult_str(RULES)?;
    assert_eq!(solve(&mut remembering, "all in Prolog, with the memo")?, expected);
    Ok(())
}
