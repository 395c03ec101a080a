:- module(occurs,
          [ sub_term/2, sub_var/2, contains_term/2, contains_var/2, free_of_term/2, free_of_var/2,
            occurrences_of_term/3, occurrences_of_var/3
          ]).

/** <module> Find and count subterms */

%!  sub_term(?Sub, +Term) is nondet.
%   Sub unifies with Term or with a term inside it.
sub_term(Term, Term).
sub_term(Sub, Term) :-
    compound(Term),
    arg(_, Term, Argument),
    sub_term(Sub, Argument).

%!  sub_var(@Sub, @Term) is nondet.
%   Sub is identical to Term or to a term inside it.
sub_var(Sub, Term) :-
    sub_term(Found, Term),
    Found == Sub.

%!  contains_term(?Sub, +Term) is semidet.
%   Sub unifies with a subterm of Term.
contains_term(Sub, Term) :-
    once(sub_term(Sub, Term)).

%!  contains_var(@Sub, @Term) is semidet.
%   Sub is identical to a subterm of Term.
contains_var(Sub, Term) :-
    once(sub_var(Sub, Term)).

%!  free_of_term(@Sub, @Term) is semidet.
%   Sub unifies with no subterm of Term.
free_of_term(Sub, Term) :-
    \+ sub_term(Sub, Term).

%!  free_of_var(@Sub, @Term) is semidet.
%   Sub is identical to no subterm of Term.
free_of_var(Sub, Term) :-
    \+ sub_var(Sub, Term).

%!  occurrences_of_term(@Sub, @Term, -Count) is det.
%   Count subterms of Term unify with Sub.
occurrences_of_term(Sub, Term, Count) :-
    aggregate_all(count, sub_term(Sub, Term), Count).

%!  occurrences_of_var(@Sub, @Term, -Count) is det.
%   Count subterms of Term are identical to Sub.
occurrences_of_var(Sub, Term, Count) :-
    aggregate_all(count, sub_var(Sub, Term), Count).
