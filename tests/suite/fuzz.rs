//! Any text, given to the reader, the loader and `format/2`. For a longer run:
//! `PROPTEST_CASES=1000000 cargo test --test suite fuzz`.

use ludolog::{Engine, Error, Limits, Term};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

const TOKENS: &str = "a X _ é É → 0 1 9 0' 0x 0b 16' 1r 1.0 1e e+ Inf NaN 99999999999999999999 ' \" ` '' \\ \\x \\u \\c \
    ( ) [ ] { } , | . .\n ! ; :- --> => - + \\+ = : ^ % /* */ \n \r \t \0 \u{a0} ‘ \u{301} not do mod dynamic f( \
    '$VAR'( if( endif module( foreach( #!";

const DIRECTIVES: &str = "~ ~ ~ ~ ~~ ~w ~t ~| ~+ ~` * : 0 1 2 16 400 70000 99999999999999999999 a c d D e f g i I k n N \
    p q r R s W @ | + t é \n \t \u{8}";

/// Mostly fragments that the syntax gives a meaning to, with any character now and then.
fn text(fragments: &'static str) -> impl Strategy<Value = String> {
    let known = select(fragments.split(' ').chain([" "; 8]).map(str::to_owned).collect::<Vec<_>>());
    vec(prop_oneof![20 => known, 1 => any::<char>().prop_map(String::from)], 0..16)
        .prop_map(|parts| parts.concat())
}

fn argument() -> impl Strategy<Value = Term> {
    prop_oneof![
        (-2..200i64).prop_map(Term::Int),
        any::<i128>().prop_map(ludolog::IntoTerm::into_term),
        proptest::num::f64::ANY.prop_map(Term::Float),
        select(&["true", "é\n", ""][..]).prop_map(Term::atom),
        vec(-1..300, 0..3).prop_map(Term::list),
        Just(Term::Var(0)),
    ]
}

fn engine() -> Engine {
    Engine::builder().limits(Limits::new().inferences(100_000).memory(8 << 20)).build()
}

proptest! {
    #[test]
    fn text_is_a_syntax_error_or_a_term_that_reads_back(text in text(TOKENS)) {
        let goal = "catch(term_string(T, Text), error(syntax_error(_), _), true), \
                    format(string(Again), '~k', [T]), term_string(U, Again), U =@= T";
        prop_assert!(engine().query(goal)?.bind("Text", Term::String(text)).holds()?);
    }

    #[test]
    fn any_program_loads_with_messages_that_render(clauses in vec(text(TOKENS), 1..4)) {
        for diagnostic in engine().consult_str(&clauses.join(".\n"))? {
            prop_assert!(diagnostic.render(false).contains(": "));
        }
    }

    #[test]
    fn format_writes_or_raises(format in text(DIRECTIVES), arguments in vec(argument(), 0..4)) {
        let mut prolog = engine();
        let query = prolog.query("format(string(_), Format, Arguments)")?.bind("Format", format);
        let outcome = query.bind("Arguments", arguments).holds();
        prop_assert!(matches!(outcome, Ok(true) | Err(Error::Exception { .. } | Error::Limit(_))), "{outcome:?}");
    }
}
