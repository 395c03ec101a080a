:- module(solution_sequences,
          [ limit/2, offset/2, call_nth/2, distinct/1, distinct/2, order_by/2, group_by/4,
            findnsols/4
          ]).

/** <module> Cut, filter and order the solutions of a goal */

:- meta_predicate
    findnsols(+, ?, 0, -),
    limit(+, 0),
    offset(+, 0),
    call_nth(0, ?),
    distinct(0),
    distinct(?, 0),
    order_by(+, 0),
    group_by(?, ?, 0, -).

%!  limit(+Count, :Goal) is nondet.
%   The first Count solutions of Goal; Count may be `infinite`.
limit(Count, Goal) :-
    (   Count == infinite
    ->  call(Goal)
    ;   Count > 0,
        numbered_solution(Goal, Nth),
        (   Nth >= Count
        ->  !
        ;   true
        )
    ).

%!  offset(+Count, :Goal) is nondet.
%   The solutions of Goal after the first Count.
offset(Count, Goal) :-
    must_be(nonneg, Count),
    numbered_solution(Goal, Nth),
    Nth > Count.

%!  call_nth(:Goal, ?Nth) is nondet.
%   Goal has succeeded for the Nth time.
call_nth(Goal, Nth) :-
    (   var(Nth)
    ->  numbered_solution(Goal, Nth)
    ;   must_be(nonneg, Nth),
        Nth > 0,
        numbered_solution(Goal, Nth),
        !
    ).

numbered_solution(Goal, Nth) :-
    duplicate_term(count(0), Counter),
    call(Goal),
    arg(1, Counter, Before),
    Count is Before+1,
    '$nb_assign'(1, Counter, Count),
    Nth = Count.

%!  distinct(:Goal) is nondet.
%   The solutions of Goal, each once.
distinct(Goal) :-
    term_variables(Goal, Witness),
    distinct(Witness, Goal).

%!  distinct(?Witness, :Goal) is nondet.
%   The solutions of Goal that give Witness a value that it has not had before.
distinct(Witness, Goal) :-
    duplicate_term(seen(empty), Seen),
    call(Goal),
    copy_term_nat(Witness, Copy),
    numbervars(Copy, 0, _, [functor_name('$distinct')]),
    term_hash(Copy, Hash),
    add_new(Seen, 1, Hash, Copy).

% A search tree on the bits of the hash, grown in place so that it outlives backtracking.
add_new(Parent, Slot, Hash, Term) :-
    arg(Slot, Parent, Node),
    (   Node = node(_, _, Known)
    ->  Known \== Term,
        Side is (Hash /\ 1)+1,
        Rest is Hash >> 1,
        add_new(Node, Side, Rest, Term)
    ;   '$nb_assign'(Slot, Parent, node(empty, empty, Term))
    ).

%!  order_by(+Orders, :Goal) is nondet.
%   The solutions of Goal, sorted by a list of `asc(Term)` and `desc(Term)`.
order_by(Orders, Goal) :-
    must_be(list, Orders),
    maplist(order_key, Orders, Directions, Keys),
    term_variables(Goal, Variables),
    Row =.. [row, Variables|Keys],
    findall(Row, Goal, Rows),
    sort_rows(Directions, 2, Rows, Sorted),
    member(Row, Sorted).

order_key(Order, Direction, Key) :-
    must_be(nonvar, Order),
    (   Order = asc(Key)
    ->  Direction = (@=<)
    ;   Order = desc(Key)
    ->  Direction = (@>=)
    ;   domain_error(order_specifier, Order)
    ).

% The sort is stable, so the first key is sorted on last.
sort_rows([], _, Rows, Rows).
sort_rows([Direction|Directions], Column, Rows, Sorted) :-
    Next is Column+1,
    sort_rows(Directions, Next, Rows, ByLaterKeys),
    sort(Column, Direction, ByLaterKeys, Sorted).

%!  group_by(+By, +Template, :Goal, -Bag) is nondet.
%   Bag has Template for the solutions of Goal that share one value of By.
group_by(By, Template, Goal, Bag) :-
    findall(By-Template, Goal, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    member(By-Bag, Groups).

%!  findnsols(+Count, ?Template, :Goal, -List) is multi.
%   Like findall/3 for the first Count solutions, and for the next Count on backtracking.
findnsols(Count, Template, Goal, List) :-
    must_be(positive_integer, Count),
    copy_term(Template-Goal, Item-Search),
    duplicate_term(chunk(0, slots(_)), Chunk),
    (   call_cleanup(Search, IsLast = true),
        add_to_chunk(Chunk, Item, Size),
        (   IsLast == true
        ->  !
        ;   Size =:= Count
        )
    ;   true
    ),
    Chunk = chunk(Filled, Slots),
    findall(Found, ( between(1, Filled, Place), arg(Place, Slots, Found) ), Items),
    '$nb_assign'(1, Chunk, 0),
    List = Items.

% The slots double when they are full, so that few items are copied again.
add_to_chunk(Chunk, Item, Size) :-
    Chunk = chunk(Filled, Slots),
    Size is Filled+1,
    '$nb_assign'(1, Chunk, Size),
    (   '$nb_assign'(Size, Slots, Item)
    ->  true
    ;   Slots =.. [Name|Items],
        length(Free, Filled),
        append(Items, [Item|Free], All),
        Larger =.. [Name|All],
        '$nb_assign'(2, Chunk, Larger)
    ).
