:- module(heaps,
          [ empty_heap/1, singleton_heap/3, is_heap/1, heap_size/2,
            add_to_heap/4, get_from_heap/4, delete_from_heap/4, merge_heaps/3,
            min_of_heap/3, min_of_heap/5, list_to_heap/2, heap_to_list/2
          ]).

/** <module> Priority queues, as pairing heaps

A heap is `heap(Tree, Size)`, and a tree is `nil` or `t(Key, Priority, Subtrees)`. The least
priority in the standard order of terms comes out first.
*/

%!  empty_heap(?Heap) is semidet.
%   Heap has no element.
empty_heap(heap(nil, 0)).

%!  singleton_heap(?Heap, ?Priority, ?Key) is semidet.
%   Heap holds Key alone, at Priority.
singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).

%!  is_heap(@Term) is semidet.
%   Term is a heap.
is_heap(Term) :-
    subsumes_term(heap(_, _), Term),
    Term = heap(Tree, _),
    (   Tree == nil
    ->  true
    ;   subsumes_term(t(_, _, _), Tree),
        arg(2, Tree, Priority),
        ordered_from(Priority, Tree)
    ).

ordered_from(Least, Tree) :-
    nonvar(Tree),
    Tree = t(_, Priority, Subtrees),
    Least @=< Priority,
    is_list(Subtrees),
    maplist(ordered_from(Priority), Subtrees).

%!  heap_size(+Heap, -Size) is det.
%   Heap has Size elements.
heap_size(heap(_, Size), Size).

%!  add_to_heap(+Heap0, +Priority, ?Key, -Heap) is det.
%   Heap is Heap0 with Key at Priority.
add_to_heap(heap(Tree0, Size0), Priority, Key, heap(Tree, Size)) :-
    link(Tree0, t(Key, Priority, []), Tree),
    Size is Size0+1.

%!  get_from_heap(+Heap0, ?Priority, ?Key, -Heap) is semidet.
%   Key has the least Priority in Heap0, and Heap holds the other elements.
get_from_heap(heap(t(Key, Priority, Subtrees), Size0), Priority, Key, heap(Tree, Size)) :-
    link_all(Subtrees, Tree),
    Size is Size0-1.

%!  delete_from_heap(+Heap0, -Priority, +Key, -Heap) is semidet.
%   Heap is Heap0 without the first element that unifies with Key, which had Priority.
delete_from_heap(Heap0, Priority, Key, Heap) :-
    get_from_heap(Heap0, Least, First, Rest),
    (   Least-First = Priority-Key
    ->  Heap = Rest
    ;   delete_from_heap(Rest, Priority, Key, Others),
        add_to_heap(Others, Least, First, Heap)
    ).

%!  merge_heaps(+Heap1, +Heap2, -Heap) is det.
%   Heap has the elements of both heaps.
merge_heaps(heap(Tree1, Size1), heap(Tree2, Size2), heap(Tree, Size)) :-
    link(Tree1, Tree2, Tree),
    Size is Size1+Size2.

%!  min_of_heap(+Heap, ?Priority, ?Key) is semidet.
%   Key has the least Priority in Heap.
min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).

%!  min_of_heap(+Heap, ?Priority1, ?Key1, ?Priority2, ?Key2) is semidet.
%   Key1 and Key2 have the two least priorities in Heap.
min_of_heap(Heap, Priority1, Key1, Priority2, Key2) :-
    get_from_heap(Heap, Priority1, Key1, Rest),
    min_of_heap(Rest, Priority2, Key2).

%!  list_to_heap(+Pairs, -Heap) is det.
%   Heap has the Priority-Key Pairs.
list_to_heap(Pairs, Heap) :-
    must_be(list, Pairs),
    foldl(add_pair, Pairs, heap(nil, 0), Heap).

add_pair(Priority-Key, Heap0, Heap) :-
    add_to_heap(Heap0, Priority, Key, Heap).

%!  heap_to_list(+Heap, -Pairs) is det.
%   Pairs has each Priority-Key of Heap, least priority first.
heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Key, Rest)
    ->  Pairs = [Priority-Key|Others],
        heap_to_list(Rest, Others)
    ;   Pairs = []
    ).

link(nil, Tree, Tree).
link(t(Key1, Priority1, Subtrees1), Tree2, Tree) :-
    Tree1 = t(Key1, Priority1, Subtrees1),
    (   Tree2 = t(Key2, Priority2, Subtrees2)
    ->  (   Priority1 @< Priority2
        ->  Tree = t(Key1, Priority1, [Tree2|Subtrees1])
        ;   Tree = t(Key2, Priority2, [Tree1|Subtrees2])
        )
    ;   Tree = Tree1
    ).

% Linking two by two first is what keeps removal logarithmic on average.
link_all([], nil).
link_all([First|Trees], Tree) :-
    (   Trees = [Second|Others]
    ->  link(First, Second, Pair),
        link_all(Others, Rest),
        link(Pair, Rest, Tree)
    ;   Tree = First
    ).
