:- module('$matrices', [transpose/2]).

/** <module> Matrices, as lists of rows */

%!  transpose(+Rows, -Columns) is semidet.
%   Columns are the columns of the matrix Rows; fails if its rows differ in length.
transpose(Rows, Columns) :-
    must_be(list, Rows),
    (   Rows = [First|_]
    ->  must_be(list, First),
        columns(First, Rows, Columns)
    ;   Columns = []
    ).

columns([], Rows, []) :-
    maplist(=([]), Rows).
columns([_|Left], Rows, [Column|Columns]) :-
    first_column(Rows, Column, Rests),
    columns(Left, Rests, Columns).

first_column([], [], []).
first_column([[Cell|Rest]|Rows], [Cell|Column], [Rest|Rests]) :-
    first_column(Rows, Column, Rests).
