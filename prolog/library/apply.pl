:- module(apply,
          [ maplist/2, maplist/3, maplist/4, maplist/5, maplist/6, maplist/7,
            foldl/4, foldl/5, foldl/6, scanl/4,
            include/3, exclude/3, sublist/3, partition/4, partition/5, convlist/3
          ]).

/** <module> Apply a predicate to the elements of lists */

:- meta_predicate
    maplist(1, ?),
    maplist(2, ?, ?),
    maplist(3, ?, ?, ?),
    maplist(4, ?, ?, ?, ?),
    maplist(5, ?, ?, ?, ?, ?),
    maplist(6, ?, ?, ?, ?, ?, ?),
    foldl(3, ?, +, -),
    foldl(4, ?, ?, +, -),
    foldl(5, ?, ?, ?, +, -),
    scanl(3, ?, +, -),
    include(1, +, -),
    exclude(1, +, -),
    sublist(1, +, -),
    partition(1, +, -, -),
    partition(2, +, -, -, -),
    convlist(2, +, -).

%!  maplist(:Goal, ?As) is nondet.
%   call(Goal, A) holds of each element of the list.
maplist(Goal, As) :-
    maplist_(As, Goal).

maplist_([], _).
maplist_([A|As], Goal) :-
    call(Goal, A),
    maplist_(As, Goal).

%!  maplist(:Goal, ?As, ?Bs) is nondet.
%   call(Goal, A, B) holds of the elements at each place in the lists.
maplist(Goal, As, Bs) :-
    maplist_(As, Bs, Goal).

maplist_([], [], _).
maplist_([A|As], [B|Bs], Goal) :-
    call(Goal, A, B),
    maplist_(As, Bs, Goal).

%!  maplist(:Goal, ?As, ?Bs, ?Cs) is nondet.
%   call(Goal, A, B, C) holds of the elements at each place in the lists.
maplist(Goal, As, Bs, Cs) :-
    maplist_(As, Bs, Cs, Goal).

maplist_([], [], [], _).
maplist_([A|As], [B|Bs], [C|Cs], Goal) :-
    call(Goal, A, B, C),
    maplist_(As, Bs, Cs, Goal).

%!  maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds) is nondet.
%   call(Goal, A, B, C, D) holds of the elements at each place in the lists.
maplist(Goal, As, Bs, Cs, Ds) :-
    maplist_(As, Bs, Cs, Ds, Goal).

maplist_([], [], [], [], _).
maplist_([A|As], [B|Bs], [C|Cs], [D|Ds], Goal) :-
    call(Goal, A, B, C, D),
    maplist_(As, Bs, Cs, Ds, Goal).

%!  maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Es) is nondet.
%   call(Goal, A, B, C, D, E) holds of the elements at each place in the lists.
maplist(Goal, As, Bs, Cs, Ds, Es) :-
    maplist_(As, Bs, Cs, Ds, Es, Goal).

maplist_([], [], [], [], [], _).
maplist_([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], Goal) :-
    call(Goal, A, B, C, D, E),
    maplist_(As, Bs, Cs, Ds, Es, Goal).

%!  maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Es, ?Fs) is nondet.
%   call(Goal, A, B, C, D, E, F) holds of the elements at each place in the lists.
maplist(Goal, As, Bs, Cs, Ds, Es, Fs) :-
    maplist_(As, Bs, Cs, Ds, Es, Fs, Goal).

maplist_([], [], [], [], [], [], _).
maplist_([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], [F|Fs], Goal) :-
    call(Goal, A, B, C, D, E, F),
    maplist_(As, Bs, Cs, Ds, Es, Fs, Goal).

%!  foldl(:Goal, ?As, +State0, -State) is nondet.
%   call(Goal, A, S0, S) on the elements from left to right leads from State0 to State.
foldl(Goal, As, S0, S) :-
    foldl_(As, Goal, S0, S).

foldl_([], _, S, S).
foldl_([A|As], Goal, S0, S) :-
    call(Goal, A, S0, S1),
    foldl_(As, Goal, S1, S).

%!  foldl(:Goal, ?As, ?Bs, +State0, -State) is nondet.
%   call(Goal, A, B, S0, S) on the elements from left to right leads from State0 to State.
foldl(Goal, As, Bs, S0, S) :-
    foldl_(As, Bs, Goal, S0, S).

foldl_([], [], _, S, S).
foldl_([A|As], [B|Bs], Goal, S0, S) :-
    call(Goal, A, B, S0, S1),
    foldl_(As, Bs, Goal, S1, S).

%!  foldl(:Goal, ?As, ?Bs, ?Cs, +State0, -State) is nondet.
%   call(Goal, A, B, C, S0, S) on the elements from left to right leads from State0 to State.
foldl(Goal, As, Bs, Cs, S0, S) :-
    foldl_(As, Bs, Cs, Goal, S0, S).

foldl_([], [], [], _, S, S).
foldl_([A|As], [B|Bs], [C|Cs], Goal, S0, S) :-
    call(Goal, A, B, C, S0, S1),
    foldl_(As, Bs, Cs, Goal, S1, S).

%!  scanl(:Goal, ?List, +State0, -States) is nondet.
%   States has State0 and each state that foldl/4 goes through.
scanl(Goal, List, S0, [S0|States]) :-
    scanl_(List, Goal, S0, States).

scanl_([], _, _, []).
scanl_([Head|Tail], Goal, S0, [S|States]) :-
    call(Goal, Head, S0, S),
    scanl_(Tail, Goal, S, States).

%!  include(:Test, +List, -Kept) is det.
%   Kept has the elements of List that pass Test.
include(Test, List, Kept) :-
    partition_(List, Test, Kept, _).

%!  sublist(:Test, +List, -Kept) is det.
%   The older name of include/3.
sublist(Test, List, Kept) :-
    partition_(List, Test, Kept, _).

%!  exclude(:Test, +List, -Left) is det.
%   Left has the elements of List that fail Test.
exclude(Test, List, Left) :-
    partition_(List, Test, _, Left).

%!  partition(:Test, +List, -Kept, -Left) is det.
%   Kept has the elements of List that pass Test, and Left the others.
partition(Test, List, Kept, Left) :-
    partition_(List, Test, Kept, Left).

partition_([], _, [], []).
partition_([Head|Tail], Test, Kept, Left) :-
    (   call(Test, Head)
    ->  Kept = [Head|Rest],
        partition_(Tail, Test, Rest, Left)
    ;   Left = [Head|Rest],
        partition_(Tail, Test, Kept, Rest)
    ).

%!  partition(:Compare, +List, -Less, -Equal, -Greater) is semidet.
%   Shares out List by the order, `<`, `=` or `>`, that call(Compare, Element, Order) gives.
partition(Compare, List, Less, Equal, Greater) :-
    three_ways(List, Compare, Less, Equal, Greater).

three_ways([], _, [], [], []).
three_ways([Head|Tail], Compare, Less, Equal, Greater) :-
    call(Compare, Head, Order),
    (   Order == (<)
    ->  Less = [Head|Rest],
        three_ways(Tail, Compare, Rest, Equal, Greater)
    ;   Order == (=)
    ->  Equal = [Head|Rest],
        three_ways(Tail, Compare, Less, Rest, Greater)
    ;   Order == (>)
    ->  Greater = [Head|Rest],
        three_ways(Tail, Compare, Less, Equal, Rest)
    ;   must_be(oneof([<, =, >]), Order)
    ).

%!  convlist(:Goal, +List, -Results) is det.
%   Results has the first result of call(Goal, Element, Result) for each element that has one.
convlist(Goal, List, Results) :-
    convlist_(List, Goal, Results).

convlist_([], _, []).
convlist_([Head|Tail], Goal, Results) :-
    (   call(Goal, Head, Result)
    ->  Results = [Result|Rest]
    ;   Results = Rest
    ),
    convlist_(Tail, Goal, Rest).
