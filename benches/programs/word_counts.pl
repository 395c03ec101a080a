% Splits a text into atoms, and counts them by sorting.

top :- answer(_).

answer(Commonest) :-
    text(200000, 1, Text),
    findall(Best, (between(1, 6, _), commonest(Text, Best)), [Commonest|_]).

text(0, _, []) :- !.
text(N, Seed, [Char|Chars]) :-
    Next is (Seed*75+74) mod 65537,
    Place is Next mod 8,
    sub_atom('aeist  n', Place, 1, _, Char),
    M is N-1,
    text(M, Next, Chars).

commonest(Text, Best) :-
    words(Text, Words),
    msort(Words, Sorted),
    runs(Sorted, Runs),
    keysort(Runs, ByCount),
    last(ByCount, Best).

words([], []).
words([Char|Chars], Words) :-
    (   Char == ' '
    ->  words(Chars, Words)
    ;   letters(Chars, Letters, Rest),
        atom_chars(Word, [Char|Letters]),
        Words = [Word|More],
        words(Rest, More)
    ).

letters([Char|Chars], [Char|Letters], Rest) :- Char \== ' ', !, letters(Chars, Letters, Rest).
letters(Rest, [], Rest).

runs([], []).
runs([Word|Words], [Count-Word|Runs]) :- same(Words, Word, 1, Count, Rest), runs(Rest, Runs).

same([Word|Words], Word, Count0, Count, Rest) :- !, Count1 is Count0+1, same(Words, Word, Count1, Count, Rest).
same(Rest, _, Count, Count, Rest).
