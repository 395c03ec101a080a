//! Queries, conversions and natives, as a host sees them.

use std::assert_matches;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ludolog::{Caller, Engine, Error, FromTerm, IntoTerm, Native, Result, Severity, Term};

use crate::support::{Captured, answers, engine_with};

fn round_trip<T: IntoTerm + FromTerm + Clone + PartialEq + std::fmt::Debug>(value: T, written: &str) {
    let mut prolog = Engine::new();
    let answer = prolog.query("Y = X").unwrap().bind("X", value.clone()).first().unwrap().unwrap();
    assert_eq!(answer.get::<Term>("Y").unwrap().to_string(), written);
    assert_eq!(answer.get::<T>("Y").unwrap(), value);
}

#[test]
fn values_go_in_and_come_back() {
    round_trip(i64::MIN, "-9223372036854775808");
    round_trip(u128::MAX, "340282366920938463463374607431768211455");
    round_trip(0.1, "0.1");
    round_trip(true, "true");
    round_trip("é'). halt(1".to_owned(), r"'é\'). halt(1'");
    round_trip(vec![(1, 'a', Some(2.5)), (2, 'B', None)], "[1-a-some(2.5),2-'B'-none]");
    round_trip(Term::compound("f", [Term::Var(0), Term::Var(1), Term::Var(0)]), "f(_0,_1,_0)");
}

#[test]
fn misreadings_are_errors() -> Result<()> {
    let mut prolog = Engine::new();
    let answer = prolog.query("X = 300, C = f(C)")?.first()?.unwrap();
    assert_matches!(answer.get::<u8>("X"), Err(Error::Type { expected: "uint8", .. }));
    assert_matches!(answer.get::<u8>("Y"), Err(Error::UnknownVariable(_)));
    assert_matches!(answer.get::<Term>("C"), Err(Error::Cyclic(_)));
    assert_matches!(prolog.query("X = 1")?.bind("Y", 1).holds(), Err(Error::UnknownVariable(_)));
    assert_matches!(prolog.query("foo(").err(), Some(Error::Syntax(_)));
    let goal = prolog.prepare("true")?;
    assert_matches!(Engine::new().run(&goal).holds(), Err(Error::OtherEngine));
    Ok(())
}

#[test]
fn answers_are_lazy_and_dropping_them_cuts() -> Result<()> {
    let output = Captured::default();
    let mut prolog = Engine::builder().output(output.clone()).build();
    let endless = prolog.query("setup_call_cleanup(true, between(1, inf, N), write(cut)), write(N)")?;
    assert_eq!(endless.into_iter().take(3).count(), 3);
    assert_eq!(output.take(), "123cut");
    Ok(())
}

#[test]
fn a_prepared_query_leaves_nothing_behind() -> Result<()> {
    let mut prolog = engine_with("pair(X, X-Name) :- atom_concat(n, X, Name).");
    let goal = prolog.prepare("pair(X, Pair)")?;
    for x in 0..200_000 {
        let pair: (u32, String) = prolog.run(&goal).bind("X", x).first()?.unwrap().get("Pair")?;
        assert_eq!(pair, (x, format!("n{x}")));
    }
    assert!(prolog.query("statistics(memory, [Bytes|_]), Bytes < 4_000_000")?.holds()?);
    Ok(())
}

#[test]
fn errors_carry_their_term_and_their_place() -> Result<()> {
    let mut prolog = Engine::new();
    let diagnostics =
        prolog.consult_named("game", "lone(X).\nbad :- .\nsize(N) :-\n  atom_length(_, N), N > 0.")?;
    let found: Vec<_> =
        diagnostics.iter().map(|d| (d.severity, d.location.as_ref().unwrap().line())).collect();
    assert_eq!(found, [(Severity::Warning, 1), (Severity::Error, 2)]);
    let Err(Error::Exception { term, location, .. }) = prolog.query("size(_)")?.holds() else { panic!() };
    assert!(term.to_string().starts_with("error(instantiation_error,"));
    assert_eq!(location.unwrap().to_string(), "game:3:1");
    assert_matches!(prolog.query("catch(halt(3), _, true)")?.holds(), Err(Error::Halt(3)));
    assert!(prolog.query("lone(a)")?.holds()?);
    Ok(())
}

#[test]
fn a_hundred_engines_move_to_threads_and_share_nothing() {
    let engines = (0..100).map(|n| (n, engine_with(&format!("n({n}). :- op(200, xf, !)."))));
    let threads: Vec<_> = engines
        .map(|(n, mut prolog)| (n, std::thread::spawn(move || answers(&mut prolog, "n(X)"))))
        .collect();
    threads.into_iter().for_each(|(n, thread)| assert_eq!(thread.join().unwrap(), [n.to_string()]));
}

#[test]
fn natives_check_their_arguments() -> Result<()> {
    let mut prolog = Engine::new();
    prolog.define("add", Native::function(|a: i32, b: i32| Ok(a + b)))?;
    assert_eq!(answers(&mut prolog, "add(1, 2, X), \\+ add(1, 2, 4)"), ["3"]);
    assert_eq!(answers(&mut prolog, "catch(add(_, 2, _), error(X, _), true)"), ["instantiation_error"]);
    let caught = "catch(add(a, 2, _), error(E, context(_:P, _)), X = E-P)";
    assert_eq!(answers(&mut prolog, caught), ["type_error(integer,a)-add/3"]);
    assert!(prolog.define("atom_length", Native::function(|_: Term| Ok(0))).is_err());
    Ok(())
}

#[test]
fn a_native_gives_back_the_variables_that_it_got() -> Result<()> {
    let mut prolog = Engine::new();
    prolog.define("either", Native::relation(|a: Term, b: Term| Ok([a, b])))?;
    assert_eq!(
        answers(
            &mut prolog,
            "either(f(A), B, Y), garbage_collect, Y = f(1), A-B = X, ignore(A = 0), ignore(B = 0)"
        ),
        ["1-0", "0-f(1)"]
    );
    Ok(())
}

#[test]
fn a_relation_is_lazy_and_ends_without_a_choice_point() -> Result<()> {
    let (mut prolog, made) = (Engine::new(), Arc::new(AtomicUsize::new(0)));
    let counter = made.clone();
    let naturals = move || {
        let counter = counter.clone();
        Ok((0..).inspect(move |_: &u64| _ = counter.fetch_add(1, Ordering::Relaxed)))
    };
    prolog.define("natural", Native::relation(naturals))?;
    prolog.define("below", Native::relation(|n: u8| Ok(0..n)))?;
    assert_eq!(answers(&mut prolog, "natural(X), X >= 2, !"), ["2"]);
    assert_eq!(made.load(Ordering::Relaxed), 3);
    let mut found = prolog.query("below(2, _)")?.into_iter();
    let more: Vec<_> = std::iter::from_fn(|| found.next().map(|_| found.may_have_more())).collect();
    assert_eq!(more, [true, false]);
    Ok(())
}

#[test]
fn errors_and_panics_of_natives_are_prolog_errors() -> Result<()> {
    let mut prolog = Engine::new();
    prolog.define("parse", Native::function(|text: String| text.parse::<u8>().map_err(Error::native)))?;
    prolog.define("refuse", Native::test(|| Err(Error::throw(Term::atom("no")))))?;
    prolog.define("third", Native::function(|items: Vec<u8>| Ok(items[2])))?;
    prolog.define("inverses", Native::relation(|| Ok([1, 0].into_iter().map(|n: i32| 1 / n))))?;
    assert_eq!(answers(&mut prolog, "catch(refuse, X, true)"), ["no"]);
    let names = "member(G, [parse(x, _), third([], _), (inverses(_), fail)]), \
                 catch(G, error(E, _), functor(E, X, 1))";
    assert_eq!(answers(&mut prolog, names), ["native_error", "native_panic", "native_panic"]);
    assert_eq!(answers(&mut prolog, "third([1, 2, 3], X)"), ["3"]);
    Ok(())
}

#[test]
fn natives_and_prolog_call_each_other() -> Result<()> {
    let mut prolog = engine_with("down(0, 0). down(N, D) :- N > 0, garbage_collect, M is N-1, deeper(M, D).");
    let deeper = |prolog: &mut Caller, n: u32| {
        let answer = prolog.query("down(N, D)")?.bind("N", n).first()?;
        answer.map(|answer| answer.get::<u32>("D").map(|depth| depth + 1)).transpose()
    };
    prolog.define("deeper", Native::relation(deeper))?;
    assert_eq!(answers(&mut prolog, "down(30, X)"), ["30"]);
    assert_eq!(answers(&mut prolog, "catch(down(5000, _), error(X, _), true)"), ["resource_error(nesting)"]);
    Ok(())
}

#[test]
fn a_native_replaces_a_hot_predicate() -> Result<()> {
    let mut prolog = engine_with(
        "weight(_, 1).
         total(0, 0) :- !.
         total(N, T) :- M is N-1, total(M, S), weight(N, W), T is S+W.",
    );
    assert_eq!(answers(&mut prolog, "total(100000, X)"), ["100000"]);
    for weight in [2, 3] {
        prolog.define("weight", Native::function(move |_: u32| Ok(weight)).pure())?;
        assert_eq!(answers(&mut prolog, "total(100000, X)"), [format!("{weight}00000")]);
    }
    Ok(())
}

#[test]
fn the_memo_skips_no_call_to_an_impure_native() -> Result<()> {
    let mut prolog = engine_with("tree(0) :- !, tick(_). tree(N) :- M is N-1, tree(M), tree(M), true.");
    let mut ticks = 0;
    prolog.define(
        "tick",
        Native::function(move || {
            ticks += 1;
            Ok(ticks)
        }),
    )?;
    assert_eq!(answers(&mut prolog, "tree(17), tick(X)"), [((1 << 17) + 1).to_string()]);
    Ok(())
}

#[cfg(feature = "serde")]
#[test]
fn structs_and_enums_are_compounds() -> Result<()> {
    use ludolog::Serde;
    use serde::{Deserialize, Serialize};

    #[derive(Serialize, Deserialize, PartialEq, Debug)]
    enum Turn {
        Pass,
        Swap(u8, u8),
        After(Box<Turn>),
    }
    #[derive(Serialize, Deserialize, PartialEq, Debug)]
    struct SavedGame {
        scores: std::collections::BTreeMap<String, (i32, bool)>,
        turns: Vec<Turn>,
        winner: Option<char>,
    }

    let turns = vec![Turn::Swap(1, 2), Turn::After(Box::new(Turn::Pass))];
    let game = SavedGame { scores: [("x".to_owned(), (3, true))].into(), turns, winner: None };
    let term = Term::serialized(&game)?;
    assert_eq!(term.to_string(), "saved_game([x-(3-true)],[swap(1,2),after(pass)],none)");
    assert_eq!(Serde::from_term(&term)?, Serde(game));
    assert_matches!(Serde::<Turn>::from_term(&Term::atom("resign")), Err(Error::Type { .. }));
    assert!(Serde::<Turn>::from_term(&Term::compound("swap", [1, 2, 3])).is_err());
    let deep = (0..100_000).fold(Term::atom("pass"), |turn, _| Term::compound("after", [turn]));
    assert_matches!(Serde::<Turn>::from_term(&deep), Err(Error::Conversion(_)));
    Ok(())
}
