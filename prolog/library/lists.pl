:- module(lists,
          [ append/2, append/3, prefix/2, member/2, last/2, nextto/3, reverse/2,
            nth0/3, nth1/3, nth0/4, nth1/4, same_length/2, proper_length/2,
            select/3, selectchk/3, select/4, selectchk/4, delete/3,
            permutation/2, subseq/3, flatten/2, clumped/2, numlist/3,
            sum_list/2, sumlist/2, max_list/2, min_list/2,
            max_member/2, min_member/2, max_member/3, min_member/3,
            is_set/1, list_to_set/2, intersection/3, union/3, subset/2, subtract/3
          ]).

/** <module> Lists

The predicates that programs call in their inner loops are written so that the first argument
selects the clause, and check their arguments only once the usual case has been ruled out.
*/

:- meta_predicate
    max_member(2, -, +),
    min_member(2, -, +).

%!  member(?Element, ?List) is nondet.
%   Element is in List.
member(Element, [Head|Tail]) :-
    member_(Tail, Head, Element).

% Looking one cell ahead leaves no choice point on the last element.
member_(_, Element, Element).
member_([Head|Tail], _, Element) :-
    member_(Tail, Head, Element).

%!  append(?Front, ?Back, ?List) is nondet.
%   List is Front followed by Back.
append([], List, List).
append([Head|Front], Back, [Head|List]) :-
    append(Front, Back, List).

%!  append(+Lists, ?List) is nondet.
%   List is all of Lists, end to end.
append(Lists, List) :-
    need_list(Lists),
    append_(Lists, List).

append_([], []).
append_([Front|Lists], List) :-
    append(Front, Back, List),
    append_(Lists, Back).

need_list(List) :-
    (   is_list(List)
    ->  true
    ;   must_be(list, List)
    ).

%!  prefix(?Front, ?List) is nondet.
%   List starts with Front.
prefix(Front, List) :-
    append(Front, _, List).

%!  last(?List, ?Last) is semidet.
%   Last is the last element of List.
last([Head|Tail], Last) :-
    last_(Tail, Head, Last).

last_([], Last, Last).
last_([Head|Tail], _, Last) :-
    last_(Tail, Head, Last).

%!  nextto(?Left, ?Right, ?List) is nondet.
%   Right comes straight after Left in List.
nextto(Left, Right, [Left, Right|_]).
nextto(Left, Right, [_|Tail]) :-
    nextto(Left, Right, Tail).

%!  reverse(?List, ?Reversed) is semidet.
%   Reversed has the elements of List in the opposite order.
reverse(List, Reversed) :-
    (   is_list(List)
    ->  reverse_onto(List, [], Reversed)
    ;   same_length(List, Reversed),
        reverse_onto(List, [], Reversed)
    ).

reverse_onto([], Reversed, Reversed).
reverse_onto([Head|Tail], Seen, Reversed) :-
    reverse_onto(Tail, [Head|Seen], Reversed).

%!  nth0(?Index, ?List, ?Element) is nondet.
%   Element is at Index in List, counting from 0.
%   @error type_error if Index is neither unbound nor an integer.
nth0(Index, List, Element) :-
    (   integer(Index),
        Index >= 0
    ->  element_at(Index, List, Element)
    ;   var(Index)
    ->  List = [Head|Tail],
        each_element(Tail, Head, Element, 0, Index)
    ;   \+ integer(Index),
        type_error(integer, Index)
    ).

%!  nth1(?Index, ?List, ?Element) is nondet.
%   Element is at Index in List, counting from 1.
%   @error type_error if Index is neither unbound nor an integer.
nth1(Index, List, Element) :-
    (   integer(Index),
        Index > 0
    ->  Skip is Index-1,
        element_at(Skip, List, Element)
    ;   var(Index)
    ->  List = [Head|Tail],
        each_element(Tail, Head, Element, 1, Index)
    ;   \+ integer(Index),
        type_error(integer, Index)
    ).

element_at(Skip, [Head|Tail], Element) :-
    (   Skip =:= 0
    ->  Element = Head
    ;   Left is Skip-1,
        element_at(Left, Tail, Element)
    ).

each_element(_, Element, Element, Index, Index).
each_element([Head|Tail], _, Element, Here, Index) :-
    Next is Here+1,
    each_element(Tail, Head, Element, Next, Index).

%!  nth0(?Index, ?List, ?Element, ?Rest) is nondet.
%   Taking Element from List at Index, counting from 0, leaves Rest.
nth0(Index, List, Element, Rest) :-
    (   var(Index)
    ->  take_each(List, Element, Rest, 0, Index)
    ;   must_be(nonneg, Index),
        take_at(Index, List, Element, Rest)
    ).

%!  nth1(?Index, ?List, ?Element, ?Rest) is nondet.
%   Taking Element from List at Index, counting from 1, leaves Rest.
nth1(Index, List, Element, Rest) :-
    (   var(Index)
    ->  take_each(List, Element, Rest, 1, Index)
    ;   must_be(positive_integer, Index),
        Skip is Index-1,
        take_at(Skip, List, Element, Rest)
    ).

take_at(Skip, [Head|Tail], Element, Rest) :-
    (   Skip =:= 0
    ->  Element = Head,
        Rest = Tail
    ;   Rest = [Head|Others],
        Left is Skip-1,
        take_at(Left, Tail, Element, Others)
    ).

take_each([Element|Rest], Element, Rest, Index, Index).
take_each([Head|Tail], Element, [Head|Rest], Here, Index) :-
    Next is Here+1,
    take_each(Tail, Element, Rest, Next, Index).

%!  same_length(?List1, ?List2) is nondet.
%   The two lists have as many elements.
same_length([], []).
same_length([_|Tail1], [_|Tail2]) :-
    same_length(Tail1, Tail2).

%!  proper_length(@List, -Length) is semidet.
%   List is a proper list of Length elements.
proper_length(List, Length) :-
    is_list(List),
    length(List, Length).

%!  select(?Element, ?List, ?Rest) is nondet.
%   Taking one Element from List leaves Rest.
select(Element, [Head|Tail], Rest) :-
    select_(Tail, Head, Element, Rest).

select_(Rest, Element, Element, Rest).
select_([Next|Tail], Head, Element, [Head|Rest]) :-
    select_(Tail, Next, Element, Rest).

%!  selectchk(+Element, +List, -Rest) is semidet.
%   Rest is List without the first element that unifies with Element.
selectchk(Element, List, Rest) :-
    select(Element, List, Others),
    !,
    Rest = Others.

%!  select(?Old, ?OldList, ?New, ?NewList) is nondet.
%   NewList is OldList with one Old replaced by New.
select(Old, OldList, New, NewList) :-
    replace_one(OldList, Old, New, NewList).

replace_one([Old|Tail], Old, New, [New|Tail]).
replace_one([Head|OldTail], Old, New, [Head|NewTail]) :-
    replace_one(OldTail, Old, New, NewTail).

%!  selectchk(?Old, ?OldList, ?New, ?NewList) is semidet.
%   NewList is OldList with its first Old replaced by New.
selectchk(Old, OldList, New, NewList) :-
    replace_one(OldList, Old, New, NewList),
    !.

%!  delete(+List, @Element, -Rest) is det.
%   Rest has the elements of List that do not unify with Element.
delete([], _, []).
delete([Head|Tail], Element, Rest) :-
    (   Head \= Element
    ->  Rest = [Head|Others]
    ;   Rest = Others
    ),
    delete(Tail, Element, Others).

%!  permutation(?List, ?Permuted) is nondet.
%   Permuted has the elements of List in some order.
permutation(List, Permuted) :-
    (   is_list(List)
    ->  true
    ;   must_be(list_or_partial_list, List),
        must_be(list_or_partial_list, Permuted)
    ),
    (   is_list(Permuted)
    ->  same_length(Permuted, List)
    ;   same_length(List, Permuted)
    ),
    permutation_(List, Permuted).

permutation_([], []).
permutation_(List, [First|Permuted]) :-
    select(First, List, Rest),
    permutation_(Rest, Permuted).

%!  subseq(?List, ?Kept, ?Left) is nondet.
%   Kept and Left share out the elements of List, in order.
subseq([], [], []).
subseq([Head|Tail], Kept, [Head|Left]) :-
    subseq(Tail, Kept, Left).
subseq([Head|Tail], [Head|Kept], Left) :-
    subseq(Tail, Kept, Left).

%!  flatten(+Nested, -Flat) is det.
%   Flat has the leaves of the nested lists in Nested, from left to right.
flatten(Nested, Flat) :-
    leaves(Nested, Leaves, []),
    Flat = Leaves.

leaves(Term, Leaves, Rest) :-
    (   var(Term)
    ->  Leaves = [Term|Rest]
    ;   Term = [Head|Tail]
    ->  leaves(Head, Leaves, Middle),
        leaves(Tail, Middle, Rest)
    ;   Term == []
    ->  Leaves = Rest
    ;   Leaves = [Term|Rest]
    ).

%!  clumped(+Items, -Runs) is det.
%   Runs has a pair Item-Count for each run of identical Items.
clumped([], []).
clumped([Item|Items], [Item-Count|Runs]) :-
    run_length(Items, Item, 1, Count, Rest),
    clumped(Rest, Runs).

run_length(Items, Item, Count0, Count, Rest) :-
    (   Items = [Next|Tail],
        Next == Item
    ->  Count1 is Count0+1,
        run_length(Tail, Item, Count1, Count, Rest)
    ;   Count = Count0,
        Rest = Items
    ).

%!  numlist(+Low, +High, -List) is semidet.
%   List has the integers from Low to High; fails if High is less than Low.
numlist(Low, High, List) :-
    (   integer(Low),
        integer(High)
    ->  Low =< High,
        numlist_(Low, High, List)
    ;   must_be(integer, Low),
        must_be(integer, High)
    ).

numlist_(Low, High, [Low|List]) :-
    (   Low =:= High
    ->  List = []
    ;   Next is Low+1,
        numlist_(Next, High, List)
    ).

%!  sum_list(+Numbers, -Sum) is det.
%   Sum is the total of Numbers.
sum_list(Numbers, Sum) :-
    sum_list_(Numbers, 0, Sum).

sum_list_([], Sum, Sum).
sum_list_([Number|Numbers], Sum0, Sum) :-
    Sum1 is Sum0+Number,
    sum_list_(Numbers, Sum1, Sum).

%!  sumlist(+Numbers, -Sum) is det.
%   The older name of sum_list/2.
sumlist(Numbers, Sum) :-
    sum_list_(Numbers, 0, Sum).

%!  max_list(+Numbers, -Max) is semidet.
%   Max is the largest of Numbers; fails on the empty list.
max_list([Number|Numbers], Max) :-
    max_list_(Numbers, Number, Max).

max_list_([], Max, Max).
max_list_([Number|Numbers], Max0, Max) :-
    Max1 is max(Max0, Number),
    max_list_(Numbers, Max1, Max).

%!  min_list(+Numbers, -Min) is semidet.
%   Min is the smallest of Numbers; fails on the empty list.
min_list([Number|Numbers], Min) :-
    min_list_(Numbers, Number, Min).

min_list_([], Min, Min).
min_list_([Number|Numbers], Min0, Min) :-
    Min1 is min(Min0, Number),
    min_list_(Numbers, Min1, Min).

%!  max_member(-Max, +List) is semidet.
%   Max is the last element of List in the standard order of terms.
max_member(Max, List) :-
    max_member(@=<, Max, List).

%!  min_member(-Min, +List) is semidet.
%   Min is the first element of List in the standard order of terms.
min_member(Min, List) :-
    min_member(@=<, Min, List).

%!  max_member(:AtMost, -Max, +List) is semidet.
%   Max is the largest element of List, where call(AtMost, X, Y) orders two elements.
max_member(AtMost, Max, [Head|Tail]) :-
    max_member_(Tail, AtMost, Head, Max).

max_member_([], _, Max, Max).
max_member_([Head|Tail], AtMost, Max0, Max) :-
    (   call(AtMost, Head, Max0)
    ->  max_member_(Tail, AtMost, Max0, Max)
    ;   max_member_(Tail, AtMost, Head, Max)
    ).

%!  min_member(:AtMost, -Min, +List) is semidet.
%   Min is the smallest element of List, where call(AtMost, X, Y) orders two elements.
min_member(AtMost, Min, [Head|Tail]) :-
    min_member_(Tail, AtMost, Head, Min).

min_member_([], _, Min, Min).
min_member_([Head|Tail], AtMost, Min0, Min) :-
    (   call(AtMost, Min0, Head)
    ->  min_member_(Tail, AtMost, Min0, Min)
    ;   min_member_(Tail, AtMost, Head, Min)
    ).

%!  is_set(@List) is semidet.
%   List is a proper list with no two identical elements.
is_set(List) :-
    is_list(List),
    sort(List, Sorted),
    same_length(List, Sorted).

%!  list_to_set(+List, -Set) is det.
%   Set has the first of each group of identical elements of List, in order.
list_to_set(List, Set) :-
    need_list(List),
    numbered(List, 0, Numbered),
    sort(1, @<, Numbered, Firsts),
    sort(2, @<, Firsts, InOrder),
    numbered_elements(InOrder, Set).

numbered([], _, []).
numbered([Head|Tail], Index, [Head-Index|Numbered]) :-
    Next is Index+1,
    numbered(Tail, Next, Numbered).

numbered_elements([], []).
numbered_elements([Head-_|Numbered], [Head|Tail]) :-
    numbered_elements(Numbered, Tail).

%!  intersection(+Set1, +Set2, -Common) is det.
%   Common has the elements of Set1 that unify with one of Set2.
intersection([], _, Common) :-
    !,
    Common = [].
intersection([Head|Tail], Set, Common) :-
    (   memberchk(Head, Set)
    ->  Common = [Head|Rest]
    ;   Common = Rest
    ),
    intersection(Tail, Set, Rest).

%!  union(+Set1, +Set2, -Union) is det.
%   Union is the elements of Set1 that are not in Set2, followed by Set2.
union([], Set, Union) :-
    !,
    Union = Set.
union([Head|Tail], Set, Union) :-
    (   memberchk(Head, Set)
    ->  Union = Rest
    ;   Union = [Head|Rest]
    ),
    union(Tail, Set, Rest).

%!  subset(+Subset, +Set) is semidet.
%   Each element of Subset unifies with one of Set.
subset([], _) :-
    !.
subset([Head|Tail], Set) :-
    memberchk(Head, Set),
    subset(Tail, Set).

%!  subtract(+Set, +Unwanted, -Rest) is det.
%   Rest has the elements of Set that unify with none of Unwanted.
subtract([], _, Rest) :-
    !,
    Rest = [].
subtract([Head|Tail], Unwanted, Rest) :-
    (   memberchk(Head, Unwanted)
    ->  Rest = Others
    ;   Rest = [Head|Others]
    ),
    subtract(Tail, Unwanted, Others).
