:- module('$loops', [do/2]).

/** <module> The logical loops of ECLiPSe

A loop is a predicate of two clauses: one that stops, and one that runs the body and goes round. Each
iterator adds arguments to them. In a file, the loader has each loop compiled so by `compile_loops/3`.
*/

:- meta_predicate do(?, 0).

%!  do(+Iterators, :Body) is nondet.
%   Runs Body for each step of `foreach/2`, `foreacharg/2,3`, `for/3,4`, `count/3`, `fromto/4` and
%   `param/N`, written `( Iterators do Body )`.
do(Iterators, Body) :-
    loop(Iterators, Body, Before, Start, Stop, Round),
    copy_term(Stop-Round, Template),
    call(Before),
    iterate(Start, Template).

iterate(Arguments, Template) :-
    copy_term(Template, Stop-round(Current, Body, Next)),
    (   Arguments = Stop
    ->  true
    ;   Arguments = Current,
        call(Body),
        iterate(Next, Template)
    ).

% Clauses are Clause without its loops, then the predicates that they became. Their names start with Prefix.
compile_loops(Prefix, (Head :- Body0), [(Head :- Body)|Clauses]) :-
    compiled(Body0, Body, Prefix, Clauses, []).

compiled(Goal, Goal, _) -->
    { var(Goal) },
    !.
compiled(do(Iterators, Body0), (Before, Call), Prefix) -->
    { nonvar(Iterators) },
    !,
    compiled(Body0, Body, Prefix),
    { loop(Iterators, Body, Before, Start, Stop, round(Current, Step, Next)),
      gensym(Prefix, Name),
      maplist(goal(Name), [Start, Stop, Current, Next], [Call, Last, Head, Again])
    },
    [(Last :- !), (Head :- Step, Again)].
compiled(Goal0, Goal, Prefix) -->
    { Goal0 =.. [Name|Goals0],
      length(Goals0, Arity),
      memberchk(Name/Arity, [(',')/2, (;)/2, (->)/2, (*->)/2, (\+)/1, not/1, once/1, forall/2])
    },
    !,
    all_compiled(Goals0, Goals, Prefix),
    { Goal =.. [Name|Goals] }.
compiled(Goal, Goal, _) --> [].

all_compiled([], [], _) --> [].
all_compiled([Goal0|Goals0], [Goal|Goals], Prefix) -->
    compiled(Goal0, Goal, Prefix),
    all_compiled(Goals0, Goals, Prefix).

goal(Name, Arguments, Goal) :-
    Goal =.. [Name|Arguments].

loop(Iterators, Body, Before, Start, Stop, round(Current, (Step, Body), Next)) :-
    iterator(Iterators, Before, Step, Arguments, []),
    maplist(argument, Arguments, Start, Stop, Current, Next).

argument(argument(Start, Stop, Current, Next), Start, Stop, Current, Next).

% Before runs once, and Step before the body of each round.
iterator(Iterator, _, _) -->
    { var(Iterator), instantiation_error(Iterator) }.
iterator((First, Second), (Before1, Before2), (Step1, Step2)) -->
    !,
    iterator(First, Before1, Step1),
    iterator(Second, Before2, Step2).
iterator(foreach(Element, List), true, true) -->
    !,
    [argument(List, [], [Element|Rest], Rest)].
iterator(fromto(First, In, Out, Last), true, true) -->
    !,
    ending(First, In, Out, Last).
iterator(foreacharg(Element, Term), Before, Step) -->
    !,
    iterator(foreacharg(Element, Term, _), Before, Step).
iterator(foreacharg(Element, Term, Index), (functor(Term, _, Arity), Before), (arg(Index, Same, Element), Step)) -->
    !,
    [argument(Term, _, Same, Same)],
    iterator(for(Index, 1, Arity), Before, Step).
iterator(count(Index, Min, Max), First is Min-1, Index is Previous+1) -->
    !,
    ending(First, Previous, Index, Max).
iterator(for(Index, Min, Max), Before, Step) -->
    !,
    iterator(for(Index, Min, Max, 1), Before, Step).
iterator(for(Index, Min, Max, By), Before, Next is Index+Same) -->
    !,
    { Before = (First is Min, Stride is By, Last is First+Stride*max(0, (Max-First) div Stride+1)) },
    [argument(Stride, _, Same, Same)],
    ending(First, Index, Next, Last).
iterator(Iterator, true, true) -->
    { Iterator =.. [param|Parameters] },
    !,
    parameters(Parameters).
iterator(Iterator, _, _) -->
    { domain_error(iterator, Iterator) }.

% An argument that goes from First to Last.
ending(First, Current, Next, Last) -->
    [argument(First, End, Current, Next), argument(Last, End, Same, Same)].

parameters([]) --> [].
parameters([Parameter|Parameters]) -->
    [argument(Parameter, _, Parameter, Parameter)],
    parameters(Parameters).
