:- module(arithmetic, [divmod/4, abs/2, truncate/2, rational/3]).

/** <module> Arithmetic as relations */

%!  divmod(+Dividend, +Divisor, -Quotient, -Remainder) is det.
%   Quotient and Remainder are those of `div` and `mod`.
divmod(Dividend, Divisor, Quotient, Remainder) :-
    Quotient is Dividend div Divisor,
    Remainder is Dividend mod Divisor.

%!  abs(+Expression, -Value) is det.
%   Value is `abs(Expression)`.
abs(Expression, Value) :-
    Value is abs(Expression).

%!  truncate(+Expression, -Integer) is det.
%   Integer is `truncate(Expression)`.
truncate(Expression, Integer) :-
    Integer is truncate(Expression).

%!  rational(@Term, -Numerator, -Denominator) is semidet.
%   Term is the integer or the fraction Numerator/Denominator, in lowest terms.
rational(Term, Numerator, Denominator) :-
    rational(Term),
    Numerator is numerator(Term),
    Denominator is denominator(Term).
