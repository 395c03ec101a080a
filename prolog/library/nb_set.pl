:- module(nb_set, [empty_nb_set/1, add_nb_set/2, add_nb_set/3, size_nb_set/2, nb_set_to_list/2, gen_nb_set/2]).

/** <module> Sets that backtracking does not undo */

%!  empty_nb_set(-Set) is det.
%   Set is a new, empty set.
empty_nb_set(nb_set(Buckets, 0)) :-
    buckets(8, Buckets).

buckets(Count, Buckets) :-
    length(Lists, Count),
    maplist(=([]), Lists),
    Buckets =.. [buckets|Lists].

%!  add_nb_set(@Term, +Set) is det.
%   Adds a copy of Term, unless Set holds a variant of it.
add_nb_set(Term, Set) :-
    add_nb_set(Term, Set, _).

%!  add_nb_set(@Term, +Set, ?IsNew) is semidet.
%   Like add_nb_set/2, where IsNew is `true` or `false`. With `false`, nothing is added.
add_nb_set(Term, Set, IsNew) :-
    Set = nb_set(Buckets, Size),
    bucket(Term, Buckets, Place, Members),
    (   member(Member, Members),
        Member =@= Term
    ->  IsNew = false
    ;   IsNew = true,
        nb_setarg(Place, Buckets, [Term|Members]),
        Larger is Size+1,
        nb_setarg(2, Set, Larger),
        (   functor(Buckets, _, Size)
        ->  grow(Set, Size)
        ;   true
        )
    ).

bucket(Term, Buckets, Place, Members) :-
    copy_term_nat(Term, Key),
    numbervars(Key),
    term_hash(Key, Hash),
    functor(Buckets, _, Count),
    Place is Hash mod Count + 1,
    arg(Place, Buckets, Members).

grow(Set, Size) :-
    Count is 4*Size,
    buckets(Count, Buckets),
    nb_set_to_list(Set, Terms),
    maplist(place(Buckets), Terms),
    nb_setarg(1, Set, Buckets).

place(Buckets, Term) :-
    bucket(Term, Buckets, Place, Members),
    setarg(Place, Buckets, [Term|Members]).

%!  size_nb_set(+Set, -Size) is det.
%   Set has Size members.
size_nb_set(nb_set(_, Size), Size).

%!  nb_set_to_list(+Set, -List) is det.
%   List has the members of Set in the standard order.
nb_set_to_list(nb_set(Buckets, _), List) :-
    Buckets =.. [_|Lists],
    append(Lists, Members),
    sort(Members, List).

%!  gen_nb_set(+Set, ?Member) is nondet.
%   Member is in Set.
gen_nb_set(Set, Member) :-
    nb_set_to_list(Set, Members),
    member(Member, Members).
