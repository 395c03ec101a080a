:- module(pairs,
          [ pairs_keys_values/3, pairs_keys/2, pairs_values/2,
            group_pairs_by_key/2, transpose_pairs/2, map_list_to_pairs/3
          ]).

/** <module> Lists of Key-Value pairs */

:- meta_predicate map_list_to_pairs(2, +, -).

%!  pairs_keys_values(?Pairs, ?Keys, ?Values) is det.
%   Keys and Values are the two sides of Pairs; one of the three must be a list.
pairs_keys_values(Pairs, Keys, Values) :-
    (   nonvar(Pairs)
    ->  true
    ;   is_list(Keys)
    ->  same_length(Keys, Pairs)
    ;   same_length(Values, Pairs)
    ),
    sides(Pairs, Keys, Values).

sides([], [], []).
sides([Key-Value|Pairs], [Key|Keys], [Value|Values]) :-
    sides(Pairs, Keys, Values).

%!  pairs_keys(?Pairs, ?Keys) is det.
%   Keys are the left sides of Pairs.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :-
    pairs_keys(Pairs, Keys).

%!  pairs_values(?Pairs, ?Values) is det.
%   Values are the right sides of Pairs.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :-
    pairs_values(Pairs, Values).

%!  group_pairs_by_key(+Pairs, -Groups) is det.
%   Groups has a pair Key-Values for each run of Pairs with the same key.
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    run_values(Pairs, Key, Values, Rest),
    group_pairs_by_key(Rest, Groups).

run_values(Pairs, Key, Values, Rest) :-
    (   Pairs = [Next-Value|Tail],
        Next == Key
    ->  Values = [Value|Others],
        run_values(Tail, Key, Others, Rest)
    ;   Values = [],
        Rest = Pairs
    ).

%!  transpose_pairs(+Pairs, -Transposed) is det.
%   Transposed has each of Pairs turned round, sorted by its new key.
transpose_pairs(Pairs, Transposed) :-
    sides(Pairs, Keys, Values),
    pairs_keys_values(Turned, Values, Keys),
    keysort(Turned, Transposed).

%!  map_list_to_pairs(:KeyOf, +Values, -Pairs) is det.
%   Pairs has Key-Value for each of Values, where call(KeyOf, Value, Key).
map_list_to_pairs(KeyOf, Values, Pairs) :-
    keyed(Values, KeyOf, Pairs).

keyed([], _, []).
keyed([Value|Values], KeyOf, [Key-Value|Pairs]) :-
    call(KeyOf, Value, Key),
    keyed(Values, KeyOf, Pairs).
