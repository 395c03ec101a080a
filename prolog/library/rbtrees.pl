:- module(rbtrees,
          [ rb_new/1, rb_empty/1, is_rbtree/1, rb_lookup/3, rb_in/3, rb_insert/4, rb_insert_new/4,
            rb_update/4, rb_update/5, rb_delete/3, rb_delete/4, rb_min/3, rb_max/3, rb_del_min/4,
            rb_del_max/4, rb_visit/2, rb_keys/2, rb_size/2, rb_map/3, list_to_rbtree/2,
            ord_list_to_rbtree/2
          ]).

/** <module> The names of red-black trees, for the balanced trees of library(assoc) */

:- meta_predicate rb_map(+, 2, -).

%!  rb_new(-Tree) is det.
%!  rb_empty(?Tree) is semidet.
%   Tree has no key.
rb_new(Tree) :-
    empty_assoc(Tree).

rb_empty(Tree) :-
    empty_assoc(Tree).

%!  is_rbtree(@Term) is semidet.
%   Term is such a tree.
is_rbtree(Term) :-
    is_assoc(Term).

%!  rb_lookup(+Key, -Value, +Tree) is semidet.
%   Key has this Value in Tree.
rb_lookup(Key, Value, Tree) :-
    get_assoc(Key, Tree, Value).

%!  rb_in(?Key, ?Value, +Tree) is nondet.
%   Like rb_lookup/3, for each Key in order.
rb_in(Key, Value, Tree) :-
    gen_assoc(Key, Tree, Value).

%!  rb_insert(+Tree0, +Key, ?Value, -Tree) is det.
%   Tree is Tree0 where Key has this Value.
rb_insert(Tree0, Key, Value, Tree) :-
    put_assoc(Key, Tree0, Value, Tree).

%!  rb_insert_new(+Tree0, +Key, ?Value, -Tree) is semidet.
%   Like rb_insert/4, but fails if Tree0 has Key.
rb_insert_new(Tree0, Key, Value, Tree) :-
    \+ get_assoc(Key, Tree0, _),
    put_assoc(Key, Tree0, Value, Tree).

%!  rb_update(+Tree0, +Key, ?New, -Tree) is semidet.
%!  rb_update(+Tree0, +Key, ?Old, ?New, -Tree) is semidet.
%   Tree is Tree0 where the Old value of Key is replaced with New.
rb_update(Tree0, Key, New, Tree) :-
    rb_update(Tree0, Key, _, New, Tree).

rb_update(Tree0, Key, Old, New, Tree) :-
    get_assoc(Key, Tree0, Old, Tree, New).

%!  rb_delete(+Tree0, +Key, -Tree) is semidet.
%!  rb_delete(+Tree0, +Key, ?Value, -Tree) is semidet.
%   Tree is Tree0 without Key, which had this Value.
rb_delete(Tree0, Key, Tree) :-
    rb_delete(Tree0, Key, _, Tree).

rb_delete(Tree0, Key, Value, Tree) :-
    del_assoc(Key, Tree0, Value, Tree).

%!  rb_min(+Tree, -Key, -Value) is semidet.
%!  rb_max(+Tree, -Key, -Value) is semidet.
%   Key is the first, or the last, of Tree.
rb_min(Tree, Key, Value) :-
    min_assoc(Tree, Key, Value).

rb_max(Tree, Key, Value) :-
    max_assoc(Tree, Key, Value).

%!  rb_del_min(+Tree0, -Key, -Value, -Tree) is semidet.
%!  rb_del_max(+Tree0, -Key, -Value, -Tree) is semidet.
%   Tree is Tree0 without its first, or its last, Key.
rb_del_min(Tree0, Key, Value, Tree) :-
    del_min_assoc(Tree0, Key, Value, Tree).

rb_del_max(Tree0, Key, Value, Tree) :-
    del_max_assoc(Tree0, Key, Value, Tree).

%!  rb_visit(+Tree, -Pairs) is det.
%   Pairs are the `Key-Value` of Tree, in order.
rb_visit(Tree, Pairs) :-
    assoc_to_list(Tree, Pairs).

%!  rb_keys(+Tree, -Keys) is det.
%   Keys are those of Tree, in order.
rb_keys(Tree, Keys) :-
    assoc_to_keys(Tree, Keys).

%!  rb_size(+Tree, -Count) is det.
%   Tree has Count keys.
rb_size(Tree, Count) :-
    assoc_to_keys(Tree, Keys),
    length(Keys, Count).

%!  rb_map(+Tree0, :Goal, -Tree) is semidet.
%   Tree has the keys of Tree0, and call(Goal, Old, New) holds of their values.
rb_map(Tree0, Goal, Tree) :-
    map_assoc(Goal, Tree0, Tree).

%!  list_to_rbtree(+Pairs, -Tree) is det.
%!  ord_list_to_rbtree(+Pairs, -Tree) is det.
%   Tree has these `Key-Value` pairs, which the second takes sorted.
list_to_rbtree(Pairs, Tree) :-
    sort(1, @<, Pairs, Sorted),
    ord_list_to_assoc(Sorted, Tree).

ord_list_to_rbtree(Pairs, Tree) :-
    ord_list_to_assoc(Pairs, Tree).
