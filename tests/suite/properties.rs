//! What must hold of any term. `PROPTEST_CASES=100000` searches for longer.

use std::time::Duration;

use ludolog::{Engine, Error, Limits, Term};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{answers, engine_with};

const NAMES: [&str; 22] = [
    "a", "b", "op", "A b", "", "-", "+", "*", "=", ":-", "\\+", "\\", ",", "|", ";", "{}", "[]", ".", "mod",
    "é", "\n'", "dynamic",
];

fn name() -> impl Strategy<Value = &'static str> {
    select(&NAMES[..])
}

fn term(variables: usize) -> impl Strategy<Value = Term> {
    let leaf = prop_oneof![
        4 => name().prop_map(Term::atom),
        3 => (-2..3i64).prop_map(Term::Int),
        1 => any::<i128>().prop_map(ludolog::IntoTerm::into_term),
        1 => prop_oneof![any::<f64>(), (-2..3).prop_map(f64::from)].prop_map(Term::Float),
        1 => name().prop_map(|text| Term::String(text.to_owned())),
        1 => (0..=variables).prop_map(|number| if number == 0 { Term::list([0; 0]) } else { Term::Var(number) }),
    ];
    leaf.prop_recursive(4, 16, 3, |part| {
        prop_oneof![
            6 => (name(), vec(part.clone(), 1..3)).prop_map(|(name, args)| Term::compound(name, args)),
            1 => vec(part.clone(), 2).prop_map(|pair| Term::compound("[|]", pair)),
            1 => vec(part, 0..4).prop_map(Term::list),
        ]
    })
}

fn operator() -> impl Strategy<Value = Term> {
    let priority = select(&[0, 200, 400, 700, 999, 1000, 1200][..]);
    (priority, select(&["xfx", "xfy", "yfx", "fy", "fx", "xf", "yf"][..]), name()).prop_map(
        |(priority, kind, name)| {
            Term::compound("op", [Term::Int(priority), Term::atom(kind), Term::atom(name)])
        },
    )
}

const LAWS: &str = r#"
    reads_back(Operators, Term, Verdict) :-
        forall(member(Operator, Operators), catch(Operator, error(permission_error(_, _, _), _), true)),
        (   member(Format, ["~q", "~k"]),
            format(string(Text), Format, [Term]),
            \+ ( catch(term_string(Read, Text), _, fail), Read =@= Term )
        ->  Verdict = Text
        ;   Verdict = same
        ).

    :- dynamic row/3.
    indexes_agree(Rows, Erased, Patterns) :-
        forall(nth1(N, Rows, A-B), assertz(row(N, A, B))),
        findall(row(N, A, B), ( nth1(N, Rows, A-B), N mod Erased =\= 0 ), Kept),
        forall(member(A-B, Patterns), ignore(row(_, A, B))),
        forall(( row(N, _, _), N mod Erased =:= 0 ), retract(row(N, _, _))),
        forall(( ( member(A0-B0, Patterns) ; member(A0-B0, Rows) ),
                 member(A-B, [A0-B0, A0-_, _-B0])
               ),
               ( findall(N, row(N, A, B), Found), findall(N, member(row(N, A, B), Kept), Found) )).

    order_is_consistent(Terms) :-
        msort(Terms, Sorted),
        same_length(Terms, Sorted),
        forall(( append(_, [A|Later], Sorted), member(B, Later) ),
               ( A == B -> compare(=, A, B) ; compare(<, A, B), compare(>, B, A), A @< B )),
        sort(Terms, Set),
        list_to_set(Sorted, Distinct),
        Distinct == Set,
        predsort(compare, Terms, Chosen),
        Chosen == Set,
        pairs_keys_values(Pairs, Terms, Terms),
        keysort(Pairs, ByKey),
        pairs_values(ByKey, Values),
        Values == Sorted.
"#;

proptest! {
    #[test]
    fn what_writeq_writes_reads_back(operators in vec(operator(), 0..6), term in term(3)) {
        let mut prolog = engine_with(LAWS);
        let query = prolog.query("reads_back(Operators, Term, Verdict)")?.bind("Operators", operators);
        prop_assert_eq!(query.bind("Term", term).first()?.unwrap().get::<Term>("Verdict")?, Term::atom("same"));
    }

    #[test]
    fn indexes_find_what_a_scan_finds(
        rows in vec((term(2), term(2)), 0..40),
        erased in 2..9,
        patterns in vec((term(2), term(2)), 4),
    ) {
        let mut prolog = engine_with(LAWS);
        let query = prolog.query("indexes_agree(Rows, Erased, Patterns)")?.bind("Rows", rows);
        prop_assert!(query.bind("Erased", erased).bind("Patterns", patterns).holds()?);
    }

    #[test]
    fn sorting_follows_the_standard_order(terms in vec(term(3), 0..24)) {
        prop_assert!(engine_with(LAWS).query("order_is_consistent(Terms)")?.bind("Terms", terms).holds()?);
    }
}

const ARGUMENTS: &str = r#"
    odd(_). odd(a). odd(''). odd([]). odd("é~w"). odd(0). odd(1). odd(-1). odd(2.5). odd(1r3).
    odd(9223372036854775807). odd(-100000000000000000000000). odd(f(_)). odd(f()). odd(a/1). odd(a-b). odd(_:_).
    odd([a|_]). odd([a|b]). odd([1, 2]). odd([_]). odd([f(a)]). odd(user_output). odd((a, 1)).
    odd(Cycle) :- Cycle = f(Cycle).
    odd(Cycle) :- Cycle = [a|Cycle].
    odd(Cycle) :- Cycle = (Cycle, Cycle).
    odd(Cycle) :- Cycle = Cycle/Cycle.
    odd(Frozen) :- freeze(Frozen, fail).

    misuse(Name, Arity, Seed) :-
        set_random(seed(Seed)),
        findall(Odd, odd(Odd), Odds),
        length(Arguments, Arity),
        maplist(pick(Odds), Arguments),
        Goal =.. [Name|Arguments],
        forall(limit(3, Goal), true).

    pick(Odds, Odd) :- random_member(Odd, Odds).
"#;

/// A panic fails the test by itself.
#[test]
fn no_builtin_panics_or_hangs_on_wrong_arguments() {
    let builtins = answers(&mut Engine::new(), "current_predicate(system:N/A), X = [A, N]");
    assert!(builtins.len() > 300);
    for builtin in builtins {
        let (arity, name) = builtin[1..builtin.len() - 1].split_once(',').unwrap();
        let mut prolog = engine_with(ARGUMENTS);
        let goal = prolog.prepare(&format!("misuse(({name}), {arity}, Seed)")).unwrap();
        // Only a sleep needs the clock to end it.
        let time = if name == "sleep" { Duration::from_millis(1) } else { Duration::MAX };
        prolog.set_limits(Limits::new().inferences(100_000).memory(4 << 20).time(time));
        let rounds = ProptestConfig::default().cases.min(100u32.saturating_pow(arity.parse().unwrap()));
        for seed in 0..rounds {
            let outcome = prolog.run(&goal).bind("Seed", seed).holds();
            let is_prologs =
                matches!(outcome, Ok(_) | Err(Error::Exception { .. } | Error::Halt(_) | Error::Limit(_)));
            assert!(is_prologs, "{name}/{arity} with seed {seed}: {outcome:?}");
        }
        assert_eq!(answers(&mut prolog, "X is 1+1"), ["2"], "after {name}/{arity}");
    }
}
