:- module(sort, [predsort/3]).

/** <module> Sorting by a predicate */

:- meta_predicate predsort(3, +, -).

%!  predsort(:Compare, +List, -Sorted) is semidet.
%   Sorts List by call(Compare, Order, A, B), keeping the first of elements that compare as `=`.
predsort(Compare, List, Sorted) :-
    length(List, Length),
    sort_front(Length, Compare, List, _, Result),
    !,
    Sorted = Result.

% Sorted has the first Count elements of List, and Rest the others.
sort_front(Count, Compare, List, Rest, Sorted) :-
    (   Count > 1
    ->  Half is Count//2,
        Others is Count-Half,
        sort_front(Half, Compare, List, Middle, Left),
        sort_front(Others, Compare, Middle, Rest, Right),
        merged(Left, Right, Compare, Sorted)
    ;   Count =:= 1
    ->  List = [Only|Rest],
        Sorted = [Only]
    ;   Sorted = []
    ).

merged([], Right, _, Right).
merged([A|As], Right, Compare, Sorted) :-
    (   Right = [B|Bs]
    ->  call(Compare, Order, A, B),
        merged(Order, A, As, B, Bs, Compare, Sorted)
    ;   Sorted = [A|As]
    ).

merged(<, A, As, B, Bs, Compare, [A|Sorted]) :-
    merged(As, [B|Bs], Compare, Sorted).
merged(=, A, As, _, Bs, Compare, Sorted) :-
    merged([A|As], Bs, Compare, Sorted).
merged(>, A, As, B, Bs, Compare, [B|Sorted]) :-
    merged([A|As], Bs, Compare, Sorted).
