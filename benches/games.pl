% The cases of benches/games.rs. Each checks its answer and prints the seconds that its search took.

:- forall(member(Game, [chomp, puissance4, taquin, rubik]), use_module(library(games/Game), [])).

seconds(Goal, Seconds) :-
    get_time(Start),
    once(Goal),
    get_time(End),
    Seconds is End-Start.

case(Name) :-
    case(Name, Seconds),
    writeln(Seconds).

case(chomp, Seconds) :-
    chomp:genere(10, 12, Bar),
    seconds(findall(Next, chomp:coup_gagnant(Bar, Next), [_|_]), Seconds).
case(puissance4, Slowest) :-
    puissance4:depart(7, 6, Empty),
    self_play(Empty, Times),
    max_list(Times, Slowest).
case(taquin, Seconds) :-
    taquin:exemple_4x4(Start),
    length(Actions, 40),
    seconds(taquin:resout_natif(Start, Actions), Seconds).
case(rubik, Seconds) :-
    rubik:exemple(Cube),
    length(Actions, 6),
    seconds(rubik:resout_natif(Cube, Actions), Seconds).
case(attractor(Size), Seconds) :-
    set_random(seed(1)),
    Vertices is Size//4,
    findall(From-To,
            ( between(1, Vertices, From), between(1, 4, _), random_between(1, Vertices, To) ),
            Edges),
    random_numlist(0.5, 1, Vertices, Eve),
    random_numlist(0.01, 1, Vertices, Targets),
    seconds(attractor(Edges, Eve, Targets, Ranks, _), Seconds),
    length(Ranks, Attracted),
    Attracted > Vertices//2.

self_play(Pos, Times) :-
    (   seconds(puissance4:meilleur_coup(Pos, 10, Column, _), Seconds)
    ->  Times = [Seconds|Later],
        puissance4:joue(Pos, Column, Next),
        self_play(Next, Later)
    ;   Times = []
    ).
