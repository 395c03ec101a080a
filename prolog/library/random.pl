:- module(random,
          [ random/1, random/3, random_between/3, random_member/2, random_select/3,
            random_permutation/2, random_subseq/3, random_numlist/4, randseq/3, randset/3,
            maybe/0, maybe/1, maybe/2
          ]).

/** <module> Random choices, which set_random(seed(N)) makes repeatable */

%!  random(-Float) is det.
%   Float is a random number between 0 and 1.
random(Float) :-
    Float is random_float.

%!  random(+Low, +High, -Number) is semidet.
%   Number is at least Low and less than High: an integer if both are, else a float.
random(Low, High, Number) :-
    (   integer(Low),
        integer(High)
    ->  Low < High,
        Number is Low+random(High-Low)
    ;   must_be(number, Low),
        must_be(number, High),
        Number is Low+(High-Low)*random_float
    ).

%!  random_between(+Low, +High, -Integer) is semidet.
%   Integer is a random integer from Low to High.
random_between(Low, High, Integer) :-
    (   integer(Low),
        integer(High)
    ->  Low =< High,
        Integer is Low+random(High-Low+1)
    ;   must_be(integer, Low),
        must_be(integer, High)
    ).

%!  random_member(-Element, +List) is semidet.
%   Element is a random element of List.
random_member(Element, List) :-
    random_index(List, Index),
    nth0(Index, List, Element).

random_index(List, Index) :-
    must_be(list, List),
    length(List, Length),
    Length > 0,
    Index is random(Length).

%!  random_select(?Element, ?List, ?Rest) is semidet.
%   Taking Element from a random place in List leaves Rest; List or Rest must be a list.
random_select(Element, List, Rest) :-
    (   is_list(List)
    ->  random_index(List, Index)
    ;   random_index([Element|Rest], Index)
    ),
    nth0(Index, List, Element, Rest).

%!  random_permutation(?List, ?Shuffled) is det.
%   Shuffled has the elements of List in a random order; one of the two must be a list.
random_permutation(List, Shuffled) :-
    (   is_list(List)
    ->  shuffle(List, Shuffled)
    ;   is_list(Shuffled)
    ->  shuffle(Shuffled, List)
    ;   must_be(list, List)
    ).

shuffle(List, Shuffled) :-
    map_list_to_pairs(random_key, List, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Shuffled).

random_key(_, Key) :-
    Key is random_float.

%!  random_subseq(+List, -Kept, -Left) is det.
%   Each element of List goes to Kept or to Left, on the toss of a coin.
random_subseq(List, Kept, Left) :-
    partition(chosen(0.5), List, Kept, Left).

%!  random_numlist(+Probability, +Low, +High, -List) is det.
%   List has each integer from Low to High with that Probability.
random_numlist(Probability, Low, High, List) :-
    findall(N, (between(Low, High, N), maybe(Probability)), List).

chosen(Probability, _) :-
    maybe(Probability).

%!  randseq(+Count, +Max, -List) is semidet.
%   List has Count different integers from 1 to Max, in a random order.
randseq(Count, Max, List) :-
    randset(Count, Max, Set),
    shuffle(Set, List).

%!  randset(+Count, +Max, -Set) is semidet.
%   Set has Count different integers from 1 to Max, in ascending order.
randset(Count, Max, Set) :-
    must_be(nonneg, Count),
    Count =< Max,
    First is Max-Count+1,
    findall(Bound, between(First, Max, Bound), Bounds),
    empty_assoc(Empty),
    foldl(draw, Bounds, Empty, Drawn),
    assoc_to_keys(Drawn, Set).

% Floyd's sampling: one draw for each element, however large the range.
draw(Bound, Drawn0, Drawn) :-
    random_between(1, Bound, Number),
    (   get_assoc(Number, Drawn0, _)
    ->  put_assoc(Bound, Drawn0, true, Drawn)
    ;   put_assoc(Number, Drawn0, true, Drawn)
    ).

%!  maybe is semidet.
%   Succeeds one time in two.
maybe :-
    maybe(1, 2).

%!  maybe(+Probability) is semidet.
%   Succeeds with that Probability.
maybe(Probability) :-
    must_be(between(0.0, 1.0), Probability),
    random_float < Probability.

%!  maybe(+K, +N) is semidet.
%   Succeeds K times in N.
maybe(K, N) :-
    must_be(between(0, N), K),
    random(N) < K.
