:- module(ordsets,
          [ is_ordset/1, list_to_ord_set/2, ord_empty/1, ord_memberchk/2,
            ord_add_element/3, ord_del_element/3, ord_selectchk/3,
            ord_subset/2, ord_seteq/2, ord_disjoint/2, ord_intersect/2, ord_intersect/3,
            ord_intersection/2, ord_intersection/3, ord_intersection/4,
            ord_union/2, ord_union/3, ord_union/4, ord_subtract/3, ord_symdiff/3
          ]).

/** <module> Sets as lists in the standard order of terms, without duplicates */

%!  is_ordset(@Term) is semidet.
%   Term is a list in strictly ascending order.
is_ordset(Term) :-
    is_list(Term),
    sort(Term, Sorted),
    Sorted == Term.

%!  list_to_ord_set(+List, -Set) is det.
%   Set has the elements of List.
list_to_ord_set(List, Set) :-
    sort(List, Set).

%!  ord_empty(?Set) is semidet.
%   Set has no element.
ord_empty([]).

%!  ord_memberchk(@Element, +Set) is semidet.
%   Element is in Set.
ord_memberchk(Element, [Head|Tail]) :-
    (   Element @> Head
    ->  ord_memberchk(Element, Tail)
    ;   Element == Head
    ).

%!  ord_add_element(+Set0, +Element, -Set) is det.
%   Set is Set0 with Element.
ord_add_element(Set0, Element, Set) :-
    ord_union(Set0, [Element], Set).

%!  ord_del_element(+Set0, +Element, -Set) is det.
%   Set is Set0 without Element.
ord_del_element(Set0, Element, Set) :-
    ord_subtract(Set0, [Element], Set).

%!  ord_selectchk(+Element, ?Set, ?Rest) is semidet.
%   Element is in Set, whose other elements are Rest.
ord_selectchk(Element, Set, Rest) :-
    (   is_list(Set)
    ->  ord_memberchk(Element, Set),
        ord_del_element(Set, Element, Rest)
    ;   \+ ord_memberchk(Element, Rest),
        ord_add_element(Rest, Element, Set)
    ).

%!  ord_subset(+Subset, +Set) is semidet.
%   Each element of Subset is in Set.
ord_subset(Subset, Set) :-
    ord_subtract(Subset, Set, []).

%!  ord_seteq(+Set1, +Set2) is semidet.
%   The two sets have the same elements.
ord_seteq(Set1, Set2) :-
    Set1 == Set2.

%!  ord_disjoint(+Set1, +Set2) is semidet.
%   The two sets have no element in common.
ord_disjoint(Set1, Set2) :-
    ord_intersection(Set1, Set2, []).

%!  ord_intersect(+Set1, +Set2) is semidet.
%   The two sets have an element in common.
ord_intersect(Set1, Set2) :-
    \+ ord_disjoint(Set1, Set2).

%!  ord_intersect(+Set1, +Set2, -Common) is det.
%   The older name of ord_intersection/3.
ord_intersect(Set1, Set2, Common) :-
    ord_intersection(Set1, Set2, Common).

%!  ord_intersection(+Sets, -Common) is det.
%   Common has the elements that are in each of Sets.
ord_intersection([], []).
ord_intersection([Set|Sets], Common) :-
    foldl(ord_intersection, Sets, Set, Common).

%!  ord_intersection(+Set1, +Set2, -Common) is det.
%   Common has the elements that are in both sets.
ord_intersection([], _, []).
ord_intersection([A|As], Set, Common) :-
    (   Set = [B|Bs]
    ->  compare(Order, A, B),
        (   Order == (<)
        ->  ord_intersection(As, Set, Common)
        ;   Order == (>)
        ->  ord_intersection([A|As], Bs, Common)
        ;   Common = [A|Rest],
            ord_intersection(As, Bs, Rest)
        )
    ;   Common = []
    ).

%!  ord_intersection(+Set1, +Set2, -Common, -Others) is det.
%   Common has the elements of Set2 that are in Set1, and Others the rest of Set2.
ord_intersection(Set1, Set2, Common, Others) :-
    ord_intersection(Set1, Set2, Common),
    ord_subtract(Set2, Set1, Others).

%!  ord_union(+Sets, -Union) is det.
%   Union has the elements of all Sets.
ord_union(Sets, Union) :-
    append(Sets, Elements),
    sort(Elements, Union).

%!  ord_union(+Set1, +Set2, -Union) is det.
%   Union has the elements of both sets.
ord_union([], Set, Set).
ord_union([A|As], Set, Union) :-
    (   Set = [B|Bs]
    ->  compare(Order, A, B),
        (   Order == (<)
        ->  Union = [A|Rest],
            ord_union(As, Set, Rest)
        ;   Order == (>)
        ->  Union = [B|Rest],
            ord_union([A|As], Bs, Rest)
        ;   Union = [A|Rest],
            ord_union(As, Bs, Rest)
        )
    ;   Union = [A|As]
    ).

%!  ord_union(+Set1, +Set2, -Union, -New) is det.
%   Union has the elements of both sets, and New those that only Set2 has.
ord_union(Set1, Set2, Union, New) :-
    ord_union(Set1, Set2, Union),
    ord_subtract(Set2, Set1, New).

%!  ord_subtract(+Set, +Unwanted, -Rest) is det.
%   Rest has the elements of Set that are not in Unwanted.
ord_subtract([], _, []).
ord_subtract([A|As], Unwanted, Rest) :-
    (   Unwanted = [B|Bs]
    ->  compare(Order, A, B),
        (   Order == (<)
        ->  Rest = [A|Others],
            ord_subtract(As, Unwanted, Others)
        ;   Order == (>)
        ->  ord_subtract([A|As], Bs, Rest)
        ;   ord_subtract(As, Bs, Rest)
        )
    ;   Rest = [A|As]
    ).

%!  ord_symdiff(+Set1, +Set2, -Difference) is det.
%   Difference has the elements that are in just one of the two sets.
ord_symdiff(Set1, Set2, Difference) :-
    ord_subtract(Set1, Set2, Only1),
    ord_subtract(Set2, Set1, Only2),
    ord_union(Only1, Only2, Difference).
