:- module(assoc,
          [ empty_assoc/1, is_assoc/1, get_assoc/3, get_assoc/5, gen_assoc/3, put_assoc/4,
            del_assoc/4, del_min_assoc/4, del_max_assoc/4, min_assoc/3, max_assoc/3,
            list_to_assoc/2, ord_list_to_assoc/2,
            assoc_to_list/2, assoc_to_keys/2, assoc_to_values/2, map_assoc/2, map_assoc/3
          ]).

/** <module> Maps from keys to values, as AVL trees

A tree is `t` or `t(Key, Value, Balance, Left, Right)`. Balance points at the taller side:
`<` for Left, `>` for Right, and `-` if they are level.
*/

:- meta_predicate
    map_assoc(1, ?),
    map_assoc(2, ?, ?).

%!  empty_assoc(?Assoc) is semidet.
%   Assoc has no key.
empty_assoc(t).

%!  is_assoc(@Term) is semidet.
%   Term is a balanced tree with its keys in order.
is_assoc(Term) :-
    checked_height(Term, _),
    assoc_to_keys(Term, Keys),
    is_ordset(Keys).

checked_height(Tree, Height) :-
    nonvar(Tree),
    (   Tree = t(_, _, Balance, Left, Right)
    ->  checked_height(Left, LeftHeight),
        checked_height(Right, RightHeight),
        Lean is RightHeight-LeftHeight,
        balance(Lean, Expected),
        Balance == Expected,
        Height is max(LeftHeight, RightHeight)+1
    ;   Tree == t,
        Height = 0
    ).

balance(-1, <).
balance(0, -).
balance(1, >).

need_assoc(Tree) :-
    (   var(Tree)
    ->  instantiation_error(Tree)
    ;   Tree = t(_, _, _, _, _)
    ->  true
    ;   Tree == t
    ->  true
    ;   type_error(assoc, Tree)
    ).

%!  get_assoc(+Key, +Assoc, -Value) is semidet.
%   Assoc maps Key to Value.
get_assoc(Key, Assoc, Value) :-
    need_assoc(Assoc),
    lookup(Assoc, Key, Value).

lookup(t(K, V, _, Left, Right), Key, Value) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  lookup(Left, Key, Value)
    ;   Order == (>)
    ->  lookup(Right, Key, Value)
    ;   Value = V
    ).

%!  get_assoc(+Key, +Assoc0, ?Old, -Assoc, ?New) is semidet.
%   Assoc0 maps Key to Old, and Assoc is the same with New in its place.
get_assoc(Key, Assoc0, Old, Assoc, New) :-
    get_assoc(Key, Assoc0, Old),
    put_assoc(Key, Assoc0, New, Assoc).

%!  gen_assoc(?Key, +Assoc, ?Value) is nondet.
%   Assoc maps Key to Value, with keys in ascending order.
gen_assoc(Key, Assoc, Value) :-
    (   ground(Key)
    ->  get_assoc(Key, Assoc, Value)
    ;   need_assoc(Assoc),
        entry(Assoc, Key, Value)
    ).

entry(t(K, V, _, Left, Right), Key, Value) :-
    (   entry(Left, Key, Value)
    ;   Key = K,
        Value = V
    ;   entry(Right, Key, Value)
    ).

%!  put_assoc(+Key, +Assoc0, +Value, -Assoc) is det.
%   Assoc is Assoc0 with Key mapped to Value.
put_assoc(Key, Assoc0, Value, Assoc) :-
    need_assoc(Assoc0),
    insert(Assoc0, Key, Value, Assoc, _).

% Change, here and below, is how the height of the tree changed: `taller`, `same` or `shorter`.
insert(t, Key, Value, t(Key, Value, -, t, t), taller).
insert(t(K, V, Balance, Left, Right), Key, Value, Tree, Change) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  insert(Left, Key, Value, NewLeft, Below),
        left_changed(Below, Balance, K, V, NewLeft, Right, Tree, Change)
    ;   Order == (>)
    ->  insert(Right, Key, Value, NewRight, Below),
        right_changed(Below, Balance, K, V, Left, NewRight, Tree, Change)
    ;   Tree = t(K, Value, Balance, Left, Right),
        Change = same
    ).

left_changed(same, Balance, K, V, Left, Right, t(K, V, Balance, Left, Right), same).
left_changed(taller, Balance, K, V, Left, Right, Tree, Change) :-
    lean_left(Balance, K, V, Left, Right, Tree),
    after_growth(Balance, Change).
left_changed(shorter, Balance, K, V, Left, Right, Tree, Change) :-
    lean_right(Balance, K, V, Left, Right, Tree),
    after_loss(Tree, Change).

right_changed(same, Balance, K, V, Left, Right, t(K, V, Balance, Left, Right), same).
right_changed(taller, Balance, K, V, Left, Right, Tree, Change) :-
    lean_right(Balance, K, V, Left, Right, Tree),
    after_growth(Balance, Change).
right_changed(shorter, Balance, K, V, Left, Right, Tree, Change) :-
    lean_left(Balance, K, V, Left, Right, Tree),
    after_loss(Tree, Change).

after_growth(-, taller).
after_growth(>, same).
after_growth(<, same).

after_loss(t(_, _, Balance, _, _), Change) :-
    (   Balance == (-)
    ->  Change = shorter
    ;   Change = same
    ).

% Left has gained one level on Right since the node had the given balance.
lean_left(>, K, V, Left, Right, t(K, V, -, Left, Right)).
lean_left(-, K, V, Left, Right, t(K, V, <, Left, Right)).
lean_left(<, K, V, t(LK, LV, Balance, A, B), Right, Tree) :-
    rotate_right(Balance, LK, LV, A, B, K, V, Right, Tree).

lean_right(<, K, V, Left, Right, t(K, V, -, Left, Right)).
lean_right(-, K, V, Left, Right, t(K, V, >, Left, Right)).
lean_right(>, K, V, Left, t(RK, RV, Balance, B, C), Tree) :-
    rotate_left(Balance, K, V, Left, B, RK, RV, C, Tree).

% The rotations take their parts in key order: A, K1, B, K2, C.
rotate_right(<, K1, V1, A, B, K2, V2, C, t(K1, V1, -, A, t(K2, V2, -, B, C))).
rotate_right(-, K1, V1, A, B, K2, V2, C, t(K1, V1, >, A, t(K2, V2, <, B, C))).
rotate_right(>, K1, V1, A, B, K2, V2, C, Tree) :-
    lift_middle(B, K1, V1, A, K2, V2, C, Tree).

rotate_left(>, K1, V1, A, B, K2, V2, C, t(K2, V2, -, t(K1, V1, -, A, B), C)).
rotate_left(-, K1, V1, A, B, K2, V2, C, t(K2, V2, <, t(K1, V1, >, A, B), C)).
rotate_left(<, K1, V1, A, B, K2, V2, C, Tree) :-
    lift_middle(B, K1, V1, A, K2, V2, C, Tree).

lift_middle(t(K, V, Balance, B1, B2), K1, V1, A, K2, V2, C,
            t(K, V, -, t(K1, V1, Balance1, A, B1), t(K2, V2, Balance2, B2, C))) :-
    shared_balance(Balance, Balance1, Balance2).

shared_balance(>, <, -).
shared_balance(-, -, -).
shared_balance(<, -, >).

%!  del_assoc(+Key, +Assoc0, ?Value, -Assoc) is semidet.
%   Assoc0 maps Key to Value, and Assoc has its other keys.
del_assoc(Key, Assoc0, Value, Assoc) :-
    need_assoc(Assoc0),
    remove(Assoc0, Key, Value, Assoc, _).

remove(t(K, V, Balance, Left, Right), Key, Value, Tree, Change) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  remove(Left, Key, Value, NewLeft, Below),
        left_changed(Below, Balance, K, V, NewLeft, Right, Tree, Change)
    ;   Order == (>)
    ->  remove(Right, Key, Value, NewRight, Below),
        right_changed(Below, Balance, K, V, Left, NewRight, Tree, Change)
    ;   min_assoc(Right, NextKey, NextValue)
    ->  Value = V,
        remove(Right, NextKey, _, NewRight, Below),
        right_changed(Below, Balance, NextKey, NextValue, Left, NewRight, Tree, Change)
    ;   Value = V,
        Tree = Left,
        Change = shorter
    ).

%!  del_min_assoc(+Assoc0, ?Key, ?Value, -Assoc) is semidet.
%   Key is the least key of Assoc0, and Assoc has the others.
del_min_assoc(Assoc0, Key, Value, Assoc) :-
    min_assoc(Assoc0, Key, Value),
    remove(Assoc0, Key, _, Assoc, _).

%!  del_max_assoc(+Assoc0, ?Key, ?Value, -Assoc) is semidet.
%   Key is the greatest key of Assoc0, and Assoc has the others.
del_max_assoc(Assoc0, Key, Value, Assoc) :-
    max_assoc(Assoc0, Key, Value),
    remove(Assoc0, Key, _, Assoc, _).

%!  min_assoc(+Assoc, -Key, -Value) is semidet.
%   Key is the least key of Assoc, and maps to Value.
min_assoc(t(K, V, _, Left, _), Key, Value) :-
    (   Left == t
    ->  Key = K,
        Value = V
    ;   min_assoc(Left, Key, Value)
    ).

%!  max_assoc(+Assoc, -Key, -Value) is semidet.
%   Key is the greatest key of Assoc, and maps to Value.
max_assoc(t(K, V, _, _, Right), Key, Value) :-
    (   Right == t
    ->  Key = K,
        Value = V
    ;   max_assoc(Right, Key, Value)
    ).

%!  list_to_assoc(+Pairs, -Assoc) is det.
%   Assoc has the Key-Value Pairs.
%   @error domain_error if a key occurs twice.
list_to_assoc(Pairs, Assoc) :-
    must_be(list, Pairs),
    keysort(Pairs, Sorted),
    (   tree_of_ordered(Sorted, Tree)
    ->  Assoc = Tree
    ;   domain_error(unique_key_pairs, Pairs)
    ).

%!  ord_list_to_assoc(+Pairs, -Assoc) is det.
%   Assoc has the Key-Value Pairs, whose keys are in ascending order.
%   @error domain_error if they are not.
ord_list_to_assoc(Pairs, Assoc) :-
    must_be(list, Pairs),
    (   tree_of_ordered(Pairs, Tree)
    ->  Assoc = Tree
    ;   domain_error(key_ordered_pairs, Pairs)
    ).

tree_of_ordered(Pairs, Tree) :-
    pairs_keys(Pairs, Keys),
    is_ordset(Keys),
    length(Pairs, Count),
    build(Count, Pairs, [], Tree, _).

build(0, Pairs, Pairs, t, 0) :-
    !.
build(Count, Pairs, Rest, t(K, V, Balance, Left, Right), Height) :-
    RightCount is (Count-1)//2,
    LeftCount is Count-1-RightCount,
    build(LeftCount, Pairs, [K-V|Middle], Left, LeftHeight),
    build(RightCount, Middle, Rest, Right, RightHeight),
    Lean is RightHeight-LeftHeight,
    balance(Lean, Balance),
    Height is LeftHeight+1.

%!  assoc_to_list(+Assoc, -Pairs) is det.
%   Pairs has each Key-Value of Assoc, in ascending order of keys.
assoc_to_list(Assoc, Pairs) :-
    need_assoc(Assoc),
    entries(Assoc, Pairs, []).

entries(t, Pairs, Pairs).
entries(t(K, V, _, Left, Right), Pairs, Rest) :-
    entries(Left, Pairs, [K-V|Middle]),
    entries(Right, Middle, Rest).

%!  assoc_to_keys(+Assoc, -Keys) is det.
%   Keys has the keys of Assoc in ascending order.
assoc_to_keys(Assoc, Keys) :-
    assoc_to_list(Assoc, Pairs),
    pairs_keys(Pairs, Keys).

%!  assoc_to_values(+Assoc, -Values) is det.
%   Values has the values of Assoc, in the order of their keys.
assoc_to_values(Assoc, Values) :-
    assoc_to_list(Assoc, Pairs),
    pairs_values(Pairs, Values).

%!  map_assoc(:Test, +Assoc) is semidet.
%   Each value of Assoc passes Test.
map_assoc(Test, Assoc) :-
    assoc_to_values(Assoc, Values),
    maplist(Test, Values).

%!  map_assoc(:Goal, +Assoc0, -Assoc) is nondet.
%   Assoc has the keys of Assoc0, with values given by call(Goal, Old, New).
map_assoc(Goal, Assoc0, Assoc) :-
    need_assoc(Assoc0),
    mapped(Assoc0, Goal, Assoc).

mapped(t, _, t).
mapped(t(K, V0, Balance, Left0, Right0), Goal, t(K, V, Balance, Left, Right)) :-
    mapped(Left0, Goal, Left),
    call(Goal, V0, V),
    mapped(Right0, Goal, Right).
