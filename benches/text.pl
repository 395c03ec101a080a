% Times reading, writing and text, in any Prolog of this dialect:
%
%     ludolog --no-memo -g main -t halt benches/text.pl
%     swipl -O -g main -t halt benches/text.pl

main :-
    tmp_file(facts, File),
    forall(job(Name, File, Goal), report(Name, Goal)),
    delete_file(File).

report(Name, Goal) :-
    statistics(cputime, Start),
    (   \+ \+ Goal
    ->  statistics(cputime, End),
        format("~w~t~24|~3f~n", [Name, End-Start])
    ;   throw(failed(Name))
    ).

job(writeq_10_mb, File, with_file(File, write, write_facts)).
job(read_10_mb, File, with_file(File, read, read_terms)).
job(get_char_10_mb, File, with_file(File, read, read_chars)).
job(read_lines, File, with_file(File, read, read_lines)).
job(consult_10_mb, File, consult(File)).
job(write_and_nl, File, with_file(File, write, times(1000000, write_line))).
job(put_char, File, with_file(File, write, times(3000000, put_one))).
job(format, File, with_file(File, write, times(300000, format_line))).
job(format_columns, File, with_file(File, write, times(300000, format_row))).
job(format_to_atom, _, times(500000, format_atom, _)).
job(portray_clause, File, with_file(File, write, times(20000, portray))).
job(long_list_as_text, _, list_as_text(1000000)).
job(atom_concat, _, times(1000000, join_two, _)).
job(atomic_list_concat, _, times(300000, join_and_split, _)).
job(atom_chars, _, times(500000, spell, _)).
job(atom_length, _, times(3000000, measure, _)).
job(number_codes, _, times(1000000, spell_number, _)).
job(sub_atom, _, times(100000, search, _)).
job(split_string, _, times(500000, words, _)).
job(string_concat, _, times(1000000, join_strings, _)).
job(char_type, _, times(2000000, classify, _)).
job(term_to_atom, _, times(200000, reread, _)).
job(with_output_to, _, times(300000, capture, _)).

with_file(File, Mode, Goal) :-
    setup_call_cleanup(open(File, Mode, Stream), call(Goal, Stream), close(Stream)).

times(Count, Step, Stream) :-
    forall(between(1, Count, N), call(Step, N, Stream)).

write_facts(Out) :-
    times(160000, write_fact, Out).

write_fact(N, Out) :-
    writeq(Out, position(N, [N, 4, 7, x, o], 'Player one', score(-3)+1.5, "ab")),
    write(Out, '.\n').

read_terms(In) :- repeat, read(In, Term), Term == end_of_file, !.
read_chars(In) :- repeat, get_char(In, Char), Char == end_of_file, !.
read_lines(In) :- repeat, read_line_to_string(In, Line), Line == end_of_file, !.

write_line(N, Out) :- write(Out, N), write(Out, ' moves'), nl(Out).
put_one(_, Out) :- put_char(Out, x).
format_line(N, Out) :- format(Out, "~w plays ~d and ~a scores ~2f~n", [move(N), N, white, 1.5]).
format_row(N, Out) :- format(Out, "~w~t~12|~t~d~10+~n", [row, N]).
format_atom(N, _) :- format(atom(_), "cell_~w_~w", [N, x]).
portray(N, Out) :- portray_clause(Out, (wins(N, X) :- move(X, Y), \+ wins(N, Y))).

list_as_text(Length) :-
    numlist(1, Length, List),
    term_string(List, Text),
    term_string(Copy, Text),
    Copy == List.

join_two(N, _) :- atom_concat(node_, N, _).
join_and_split(N, _) :- atomic_list_concat([a, N, row, 7], -, Atom), atomic_list_concat(_, -, Atom).
spell(_, _) :- atom_chars(strategy, Chars), atom_chars(_, Chars), atom_codes(strategy, _).
measure(_, _) :- atom_length(strategy, _).
spell_number(N, _) :- number_codes(N, Codes), number_codes(_, Codes).
search(_, _) :- forall(sub_atom('the cat and the hat', _, 1, _, _), true), sub_atom('the cat', _, _, _, cat).
words(_, _) :- split_string("white plays e4 and wins", " ", "", _).
join_strings(_, _) :- string_concat("white ", "wins", String), string_length(String, _).
classify(_, _) :- char_type(a, alpha), code_type(0'7, digit(_)).
reread(N, _) :- term_to_atom(move(N, [a, b], 'X'), Atom), term_to_atom(_, Atom).
capture(N, _) :- with_output_to(string(_), write(N)).
