% A grammar writes a document as JSON, and another reads it back.

:- set_prolog_flag(double_quotes, codes).

top :- answer(_).

answer(Size) :-
    document(5, Document),
    phrase(written(Document), Codes),
    (   between(1, 60, _), phrase(value(_), Codes), fail
    ;   phrase(value(Document), Codes)
    ),
    !,
    length(Codes, Size).

document(0, array([1234, text(leaf), true, null])) :- !.
document(Depth, object([name-text(node), depth-Depth, children-array([Child, Child, Child, Child])])) :-
    Below is Depth-1,
    document(Below, Child).

written(object(Pairs)) --> !, "{ ", items(Pairs), " }".
written(array(Items)) --> !, "[", items(Items), "]".
written(Key-Value) --> !, written(text(Key)), ": ", written(Value).
written(text(Atom)) --> !, [34], written(Atom), [34].
written(Atomic) --> { name(Atomic, Codes) }, codes(Codes).

items([Item]) --> !, written(Item).
items([Item|Items]) --> written(Item), ", ", items(Items).

codes([]) --> [].
codes([Code|Codes]) --> [Code], codes(Codes).

value(Value) --> spaces, bare(Value), spaces.

bare(object(Pairs)) --> "{", !, pairs(Pairs), "}".
bare(array(Items)) --> "[", !, values(Items), "]".
bare(text(Atom)) --> [34], !, until_quote(Codes), { atom_codes(Atom, Codes) }.
bare(true) --> "true", !.
bare(null) --> "null", !.
bare(Number) --> figure(First), figures(First, Number).

pairs([Key-Value|Pairs]) --> value(text(Key)), ":", value(Value), ( "," -> pairs(Pairs) ; { Pairs = [] } ).
values([Item|Items]) --> value(Item), ( "," -> values(Items) ; { Items = [] } ).

until_quote([]) --> [34], !.
until_quote([Code|Codes]) --> [Code], until_quote(Codes).

figures(N0, N) --> figure(D), !, { N1 is 10*N0+D }, figures(N1, N).
figures(N, N) --> [].

figure(D) --> [Code], { Code >= 0'0, Code =< 0'9, D is Code-0'0 }.

spaces --> " ", !, spaces.
spaces --> [].
