//! Compiled arithmetic has short ways for floats and for integers of one or two words. They must agree with
//! the evaluation of an expression that is built at run time.

use crate::support::{answers, engine_with};

const PROGRAM: &str = r"
    kind([0, 1, -1, 2, -7, 63, 2**53+1, 2**60-1, -(2**60)]).
    kind([2**60, 2**63, -(2**63), 2**64-1, 2**127-1, -(2**127), 2**127, 3**90]).
    kind([2.5, -0.5, 0.0, -0.0, 0.49999999999999994, 1.0e18, -1.152921504606847e18, 1.0e308, inf]).

    % A fresh predicate for each kind of operands, so that native code is made for that kind alone.
    differs(Name, Arity, Call-Compiled-Evaluated) :-
        length(Kinds, Arity), maplist(kind, Kinds),
        length(Variables, Arity), Expression =.. [Name|Variables],
        gensym(calculate, Own), Head =.. [Own, Result|Variables],
        assertz((Head :- Result is Expression)),
        between(1, 2, _),
        maplist(value, Kinds, Variables), Call = Expression,
        \+ is_huge(Call),
        outcome(Head, Result, Compiled),
        outcome(evaluate(Call, Value), Value, Evaluated),
        Compiled \== Evaluated.

    value(Kind, Value) :- member(Expression, Kind), Value is Expression.

    evaluate(Expression, Value) :- Value is Expression.

    is_huge(Call) :- Call =.. [Name, _, Y], memberchk(Name, [<<, >>, **]), integer(Y), abs(Y) > 200.

    outcome(Goal, Value, Outcome) :-
        findall(Found, catch((Goal, Found = Value), error(Found, _), true), [Outcome]).
";

fn assert_agree(names: &str, arity: usize) {
    for tier in ["set_prolog_flag(jit, false)", "'$stress'(jit)"] {
        let goal = format!("{tier}, member(Name, [{names}]), differs(Name, {arity}, X)");
        assert_eq!(answers(&mut engine_with(PROGRAM), &goal), [""; 0]);
    }
}

#[test]
fn functions_of_one_number() {
    assert_agree(
        r"-, abs, \, msb, lsb, popcount, truncate, round, ceiling, floor, float, sqrt, exp, log, acos",
        1,
    );
}

#[test]
fn functions_of_two_numbers() {
    assert_agree(
        r"+, -, *, /, //, mod, rem, div, min, <<, >>, /\, \/, xor, **, gcd, atan2, copysign, log",
        2,
    );
}
