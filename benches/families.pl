% One job for each family of builtins. job(Name, Size, Answer) does work in proportion to Size.

:- dynamic counter/1, queued/1, fact/3, loaded/2.

% family(Name, Size): the large input. The small one is a hundredth of it, done a hundred times.
family(counter, 300000).
family(queue, 300000).
family(facts, 100000).
family(findall, 1000000).
family(bagof, 200000).
family(setof, 200000).
family(sorting, 300000).
family(lists, 500000).
family(assoc, 100000).
family(atoms, 200000).
family(strings, 200000).
family(format, 200000).
family(write_read, 100000).
family(closures, 1000000).
family(lambdas, 200000).
family(exceptions, 300000).
family(big_integers, 30000).
family(terms, 500000).
family(globals, 1000000).
family(dif, 100000).
family(freeze, 300000).
family(tabling, 100000).
family(live_heap, 1000000).
family(consult, 200000).

job(counter, N, Count) :-
    assertz(counter(0)),
    forall(between(1, N, _), (retract(counter(I)), J is I+1, assertz(counter(J)))),
    retract(counter(Count)).
job(queue, N, Sum) :-
    forall(between(1, N, I), assertz(queued(I))),
    drain(0, Sum).
job(facts, N, Count) :-
    forall(between(1, N, I), (J is I*7, K is I mod 1000, assertz(fact(I, key(J), K)))),
    aggregate_all(count, (between(1, N, I), fact(I, Key, _), fact(_, Key, _) ; between(0, 999, K), fact(_, _, K)), Count),
    retractall(fact(_, _, _)).
job(findall, N, Length) :-
    findall(I-f(I), between(1, N, I), Pairs),
    length(Pairs, Length).
job(bagof, N, Count) :-
    aggregate_all(count, bagof(I, in_group(N, I, _Group), _), Count).
job(setof, N, Count) :-
    setof(Group-Members, setof(I, in_group(N, I, Group), Members), Groups),
    length(Groups, Count).
job(sorting, N, Least) :-
    findall(Key-f(I), (between(1, N, I), scrambled(I, Key)), Pairs),
    keysort(Pairs, _), msort(Pairs, _), sort(2, @>=, Pairs, _),
    pairs_keys(Pairs, Keys), sort(Keys, [Least|_]).
job(lists, N, Sum-Last) :-
    numlist(1, N, List), reverse(List, Reversed), append(List, Reversed, Both),
    nth1(N, Both, Last), memberchk(N, Both), select(N, Both, Rest), !,
    flatten([Rest], Flat), delete(Flat, 1, Kept), max_list(Kept, _), sum_list(Kept, Sum).
job(assoc, N, Count) :-
    findall(Key, (between(1, N, I), scrambled(I, Key)), Keys),
    empty_assoc(Empty),
    foldl(put_key, Keys, Empty, Assoc),
    aggregate_all(count, (member(Key, Keys), get_assoc(Key, Assoc, _)), Count).
job(atoms, N, Sum) :-
    aggregate_all(sum(Length), (between(1, N, I), atom_work(I, Length)), Sum).
job(strings, N, Sum) :-
    aggregate_all(sum(Length), (between(1, N, I), string_work(I, Length)), Sum).
job(format, N, Length) :-
    with_output_to(string(Text), forall(between(1, N, I), format("~w ~a~t~20|~d ~2f ~q~n", [f(I), row, I, I, 'A b']))),
    string_length(Text, Length).
job(write_read, N, Count) :-
    with_file(Out, forall(between(1, N, I), (writeq(Out, row(I, 'An atom', [a+b*I, "text"])), write(Out, '.\n'))), File),
    setup_call_cleanup(open(File, read, In), count_terms(In, 0, Count), close(In)),
    delete_file(File).
job(closures, N, Sum) :-
    numlist(1, N, List), maplist(added(1), List, Next), include(<(5), Next, Kept), foldl(added, Kept, 0, Sum).
job(lambdas, N, Sum) :-
    numlist(1, N, List), maplist([X, Y]>>(Y is 2*X), List, Doubled), foldl([X, S0, S]>>(S is S0+X), Doubled, 0, Sum).
job(exceptions, N, Count) :-
    aggregate_all(count, (between(1, N, I), catch(throw(ball(I)), ball(_), true), catch(_ is I/0, error(_, _), true)), Count).
job(big_integers, N, Rest) :-
    aggregate_all(sum(R), (between(1, N, I), X is (3**200+I)**3, R is gcd(X, 6**90)+X//7**150 mod 1000), Rest).
job(terms, N, Count) :-
    aggregate_all(count, (between(1, N, I), term_work(I)), Count).
job(globals, N, Count) :-
    nb_setval(count, 0),
    forall(between(1, N, _), (nb_getval(count, I), J is I+1, nb_setval(count, J), flag(count, K, K+1))),
    nb_getval(count, Count).
job(dif, N, Count) :-
    aggregate_all(count, (between(1, N, I), dif(X, Y), dif(f(X, Z), f(I, a)), X = I, Y = 0, member(Z, [a, b])), Count).
job(freeze, N, Last) :-
    chain(N, 0, First, Last),
    First = go.
job(tabling, N, Count) :-
    abolish_all_tables,
    aggregate_all(count, reaches(N, 1, _), Reached),
    forall(between(1, N, I), collatz(I, _)),
    collatz(N, Steps),
    Count is Reached+Steps.
job(live_heap, N, Length) :-
    findall(node(I, [I]), between(1, N, I), Live),
    churn(N),
    length(Live, Length).
job(consult, N, Count) :-
    with_file(Out, forall(between(1, N, I), format(Out, "loaded(~d, entry('Name ~d', [alpha, beta])).~n", [I, I])), File),
    consult(File),
    delete_file(File),
    aggregate_all(count, retract(loaded(_, _)), Count).

drain(Sum0, Sum) :- ( retract(queued(I)) -> Sum1 is Sum0+I, drain(Sum1, Sum) ; Sum = Sum0 ).

scrambled(I, Key) :- Key is I*7919 mod 1000003.

in_group(N, I, Group) :- between(1, N, I), Group is I*7919 mod (N//4).

put_key(Key, Assoc0, Assoc) :- put_assoc(Key, Assoc0, Key, Assoc).

atom_work(I, Length) :-
    atom_concat(item_, I, Atom), atom_codes(Atom, Codes), atom_codes(Same, Codes), upcase_atom(Same, Upper),
    sub_atom(Upper, 5, _, 0, Digits), atom_number(Digits, I), atomic_list_concat([Atom, Digits], -, Joined),
    atom_length(Joined, Length).

string_work(I, Length) :-
    number_string(I, Digits), string_concat("one, two, ", Digits, Text), split_string(Text, ",", " ", [_, Two|_]),
    string_upper(Two, Upper), sub_string(Text, 0, 3, _, _), string_codes(Upper, Codes), length(Codes, Length).

term_work(I) :-
    Term =.. [f, I, X, g(X)], functor(Term, Name, Arity), functor(Blank, Name, Arity),
    copy_term(Term, Blank), term_variables(Blank, [_]), arg(3, Blank, Inner), compound(Inner).

with_file(Out, Goal, File) :-
    tmp_file(bench, File),
    setup_call_cleanup(open(File, write, Out), Goal, close(Out)).

count_terms(In, Count0, Count) :-
    read(In, Term),
    ( Term == end_of_file -> Count = Count0 ; Count1 is Count0+1, count_terms(In, Count1, Count) ).

added(A, B, C) :- C is A+B.

chain(0, _, Last, Last) :- !.
chain(N, _, First, Last) :- freeze(First, Next = First), M is N-1, chain(M, N, Next, Last).

:- table reaches/3, collatz/2.

reaches(N, From, To) :- reaches(N, From, Via), step(N, Via, To).
reaches(N, From, To) :- step(N, From, To).

step(N, From, To) :- ( To is (From+1) mod N ; To is 2*From mod N ).

collatz(1, 0).
collatz(N, Steps) :- N > 1, ( N mod 2 =:= 0 -> M is N//2 ; M is 3*N+1 ), collatz(M, Fewer), Steps is Fewer+1.

churn(0) :- !.
churn(N) :- length(List, 10), maplist(=(N), List), M is N-1, churn(M).
