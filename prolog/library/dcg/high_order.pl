:- module(dcg_high_order, [sequence//2, sequence//3, optional//2]).

/** <module> Grammar rules that repeat other rules */

:- meta_predicate sequence(3, ?, ?, ?), sequence(3, //, ?, ?, ?), optional(//, //, ?, ?).

%!  sequence(:Element, ?List)// is nondet.
%   Element describes each item of List in turn. Longer lists come first.
sequence(Element, [Item|Items]) -->
    call(Element, Item),
    sequence(Element, Items).
sequence(_, []) -->
    [].

%!  sequence(:Element, :Separator, ?List)// is nondet.
%   Like sequence//2, with Separator between the items.
sequence(Element, Separator, List) -->
    (   { List = [Item|Items] },
        call(Element, Item)
    *-> (   Separator,
            { Items = [_|_] }
        ->  sequence(Element, Separator, Items)
        ;   { Items = [] }
        )
    ;   { List = [] }
    ).

%!  optional(:Match, :Default)// is nondet.
%   Match if it is there, or else Default.
optional(Match, Default) -->
    (   Match
    ->  []
    ;   Default
    ).
