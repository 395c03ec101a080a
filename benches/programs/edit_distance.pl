% The edit distance of two words, one row of the table at a time.

top :- answer(_).

answer(Distances) :-
    findall(Distance, (between(1, 12, Seed), word(400, Seed, A), word(400, 77, B), distance(A, B, Distance)), Distances).

word(0, _, []) :- !.
word(N, Seed, [Letter|Letters]) :-
    Next is (Seed*75+74) mod 65537,
    Letter is 0'a+Next mod 5,
    M is N-1,
    word(M, Next, Letters).

distance(A, B, Distance) :-
    first_row(B, 0, Row0),
    rows(A, B, Row0, Row),
    last(Row, Distance).

first_row([], N, [N]).
first_row([_|Letters], N, [N|Row]) :- M is N+1, first_row(Letters, M, Row).

rows([], _, Row, Row).
rows([Letter|Letters], Word, [Corner|Above], Row) :-
    Left is Corner+1,
    cells(Word, Letter, Corner, Above, Left, Cells),
    rows(Letters, Word, [Left|Cells], Row).

cells([], _, _, [], _, []).
cells([Other|Word], Letter, Corner, [Up|Above], Left, [Cell|Cells]) :-
    ( Other == Letter -> Cell = Corner ; Cell is 1+min(Corner, min(Up, Left)) ),
    cells(Word, Letter, Up, Above, Cell, Cells).
