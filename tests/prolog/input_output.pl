% Formats, terms as text, streams, dates and file names. Each expected value is also SWI-Prolog's.

:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).

:- begin_tests(input_output).

test(format, all(X == ['a and B c: \'B c\'\n'])) :- format(atom(X), "~a and ~w: ~q~n", [a, 'B c', 'B c']).
test(format(2), all(X == [hello])) :- format(atom(X), "~w", hello).
test(format(3), all(X == ['42 1,234,567 3.14'])) :- format(atom(X), "~d ~D ~2d", [42, 1234567, 314]).
test(format(4), all(X == ['3.14 2 2.0000 1.500000e+03 0.1'])) :-
    format(atom(X), "~2f ~0f ~4f ~e ~g", [3.14159, 2.5, 2, 1500.0, 0.1]).
test(format(5), all(X == ['0 0.2 0.33'])) :- format(atom(X), "~0f ~1f ~2f", [0.5, 0.25, 1r3]).
test(format(6), all(X == ['100 FF h---'])) :- format(atom(X), "~8r ~16R ~c~3c", [64, 255, 104, 0'-]).
test(format(7), all(X == ['hi shown ~'])) :- format(atom(X), "~s ~i~w ~~", [[104, 105], skipped, shown]).
test(format(8), all(X == [xxx])) :- format(atom(X), "~*c", [3, 0'x]).
test(format(9), all(X == ['left    right'])) :- format(atom(X), "~w~t~8|~w", [left, right]).
test(format(10), all(X == ['   right'])) :- format(atom(X), "~t~w~8|", [right]).
test(format(11), all(X == ['   mid   .'])) :- format(atom(X), "~t~w~t~9|.", [mid]).
test(format(12), all(X == [------------])) :- format(atom(X), "~`-t~12|", []).
test(format(13), all(X == ['   1  22'])) :- format(atom(X), "~t~d~4+~t~d~4+", [1, 22]).
test(format(14), all(X == ['overlongb   c'])) :- format(atom(X), "~w~t~4|~w~t~8|~w", [overlong, b, c]).
test(format(15), all(X == ['a\nb\nc'])) :- format(atom(X), "a~Nb~n~Nc", []).
test(format(16), all(X == ['\'A\'+"s" [a,\'B\']'])) :- format(atom(X), "~p ~k", ['A'+"s", [a, 'B']]).
test(format(17), all(X == ['<inside>'])) :- format(atom(X), "<~@>", [write(inside)]).
test(format(18), all(X == ['f(\'A\', 1+2)'])) :-
    format(atom(X), "~W", [f('A', 1+2), [quoted(true), spacing(next_argument)]]).
test(format(19), all(X == [[97]])) :- format(codes(X), "~w", [a]).
test(format(20), error(format('not enough arguments'))) :- format(atom(_), "~w ~w", [a]).
test(format(21), error(format('too many arguments'))) :- format(atom(_), "~w", [a, b]).
test(format(22), all(X == ['3'])) :- format(atom(X), "~d", [1+2]).
test(format(23), all(X == [str])) :- format(atom(X), "~s", ["str"]).
test(format(24), all(X == ['0.10000000000000000555'])) :- format(atom(X), "~20f", [0.1]).
test(format(25), all(X == ['-1,234'])) :- format(atom(X), "~D", [-1234]).
test(format(26), all(X == ['10000000000000000000000.00'])) :-
    format(atom(X), "~2f", [10000000000000000000000]).
test(write, all(X == ['a  b\n'])) :- with_output_to(atom(X), (write(a), tab(2), put_char(b), nl)).
test(writef, all(X == ['a and b\n'])) :- with_output_to(atom(X), writef('%w and %w\\n', [a, b])).
test(writef(2), all(X == ['a    |    b|'])) :- with_output_to(atom(X), writef('%5l|%5r|', [a, b])).
test(ansi_format, all(X == [plain])) :- with_output_to(atom(X), ansi_format([bold], "~w", [plain])).
test(print, all(X == ['[a,\'B\',"c"]'])) :- with_output_to(atom(X), print([a, 'B', "c"])).
test(write_canonical, all(X == ['-(-([a,\'B\'|A],A),_)'])) :-
    with_output_to(atom(X), write_canonical([a, 'B'|T]-T-_)).
test(write_term, all(X == ['[1,2|...]'])) :-
    with_output_to(atom(X), write_term([1, 2, 3, 4, 5], [max_depth(3)])).
test(write_term(2), all(X == ['f(g(h(...)))'])) :-
    with_output_to(atom(X), write_term(f(g(h(i(j)))), [max_depth(3)])).
test(write_term(3), all(X == ['+(1,*(2,3))'])) :-
    with_output_to(atom(X), write_term(1+2*3, [ignore_ops(true)])).
test(write_term(4), all(X == ['f(Name)'])) :-
    with_output_to(atom(X), write_term(f(V), [variable_names(['Name' = V])])).
test(writeq, all(X == ['f(B,Foo,\'$VAR\'(x))'])) :-
    with_output_to(atom(X), writeq(f('$VAR'(1), '$VAR'('Foo'), '$VAR'(x)))).
test(print(2), all(X == ['B1'])) :- with_output_to(atom(X), print('$VAR'(27))).
test(writeq(2), all(X == ['[- 1,- 1,- - 1,1- -1,-a,- -a,2-(3-4),(- 2)^2]'])) :-
    with_output_to(atom(X), writeq([- 1, -(1), -(-(1)), 1 - -1, -a, -(-a), 2-(3-4), -(2)^2])).
test(writeq(3), all(X == ['[(a:-b,c),(a;b),(a->b),\\+a,f(;),f((a,b)),{a}]'])) :-
    with_output_to(atom(X), writeq([(a:-b, c), (a;b), (a->b), \+a, f(;), f((a, b)), {a}])).
test(writeq(4), all(X == ['[a=b,a:b,a is b,1<2,a@<b,a mod b,[a]=[b],a-(-)]'])) :-
    with_output_to(atom(X), writeq([a=b, a:b, a is b, 1<2, a@<b, a mod b, [a]=[b], a- (-)])).
test(writeq(5), all(X == ['[- {a},1-{a},-[a],- (-),\\+ (a,b),10000000000.0,1.0e+20,1.0e-10]'])) :-
    with_output_to(atom(X), writeq([-({a}), 1-{a}, -[a], -(-), \+ (a, b), 1.0e10, 1.0e20, 1.0e-10])).
test(writeq(6), all(X == ['[f(:-),((:-):-(:-)),f((a:-b)),[a|b],- -a,\\a,@(a)]'])) :-
    with_output_to(atom(X), writeq([f(:-), (:-):-(:-), f(a:-b), [a|b], - - a, \ (a), @(a)])).
test(writeq(7), all(X == ['[1*(2+3),1*2+3,- 3*2,- (3*2),2** -1,a=..b,(a,b,c)]'])) :-
    with_output_to(atom(X), writeq([1*(2+3), (1*2)+3, -(3)*2, -(3*2), 2**(-1), a=..b, (a, b, c)])).
test(display, all(X == ['+(1,2)'])) :- with_output_to(atom(X), display(1+2)).
test(portray_clause, all(X == ['p(A) :-\n    \\+ ( q(A),\n         r\n       ),\n    (   s\n    ;   t\n    ->  u\n    ),\n    findall(B,\n            ( v(B),\n              w\n            ),\n            _).\n'])) :-
    with_output_to(atom(X), portray_clause((p(A) :- \+ (q(A), r), (s ; t -> u), findall(B, (v(B), w), _)))).
test(portray_clause(2), all(X == ['f(a+b, [x-1, y=2], -1, "s").\n'])) :-
    with_output_to(atom(X), portray_clause(f(a+b, [x-1, y= 2], -1, "s"))).
test(portray_clause(3), all(X == ['p(A, B) :-\n    A is B+1,\n    A>2,\n    !.\n'])) :-
    with_output_to(atom(X), portray_clause((p(A, B) :- A is B+1, A > 2, !))).
test(print(3), all(X == ['@(S_1,[S_1=f(S_1)])'])) :- Y = f(Y), with_output_to(atom(X), print(Y)).
test(read, all(X =@= [[a(1), b(VA, VA), end_of_file]])) :-
    open_string("a(1). b(Y, Y).", S), read(S, A), read(S, B), read(S, C), X = [A, B, C].
test(peek_char, all(X == [[a, a, 98, end_of_file]])) :-
    open_string("ab", S), peek_char(S, A), get_char(S, B), get_code(S, C), get_char(S, D), X = [A, B, C, D].
test(read_line_to_string, all(X == [["one", [116, 119, 111], end_of_file]])) :-
    open_string("one\r\ntwo", S), read_line_to_string(S, A), read_line_to_codes(S, B), read_line_to_string(S, C), X = [A, B, C].
test(read_term, all(X =@= [['A'=_, '_B'=VA]-['_B'=VA]])) :-
    open_string("f(A, _B, A).", S), read_term(S, _, [variable_names(Vs), singletons(Ss)]), X = Vs-Ss.
test(read(2), all(X == [c])) :-
    open_string("a b. c.", S), catch(read(S, _), error(syntax_error(_), _), true), read(S, X).
test(get, all(X == [120-32])) :- open_string("  x y", S), get(S, A), get0(S, B), X = A-B.
test(read_string, all(X == [44-"a"])) :- open_string("a,b", S), read_string(S, ",", "", End, T), X = End-T.
test(read(3), all(X == [' '])) :- open_string("a. b.", S), read(S, _), get_char(S, X).
test(read(4), all(X == [""])) :- open_string("a.\nb.", S), read(S, _), read_line_to_string(S, X).
test(current_input, all(X == [['Hello', ',', world, 12, '.']])) :-
    open_string("Hello, world 12.\n", S), current_input(I), set_input(S), readln(X), set_input(I).
test(stamp_date_time, all(X == [date(2000, 2, 29, 0, 0, 0.5, 0, 'UTC', -)])) :-
    stamp_date_time(951782400.5, X, 'UTC').
test(stamp_date_time(2), all(X == [date(1969, 12, 31, 23, 59, 59.0, 0, 'UTC', -)])) :-
    stamp_date_time(-1, X, 'UTC').
test(date_time_stamp, all(X == [1709208000.0])) :- date_time_stamp(date(2024, 2, 29, 12, 0, 0, 0, -, -), X).
test(format_time, all(X == ['2024-02-29 12:05:09 Thu Feb 29'])) :-
    format_time(atom(X), '%F %T %a %b %e', date(2024, 2, 29, 12, 5, 9, 0, 'UTC', -)).
test(day_of_the_week, all(X == [6])) :- day_of_the_week(date(2000, 1, 1), X).
test(file_name_extension, all(X == ['dir.d/game'-pl])) :-
    file_name_extension(B, E, 'dir.d/game.pl'), X = B-E.
test(file_name_extension(2), all(X == ['game.pl'])) :- file_name_extension(game, pl, X).
test(file_base_name, all(X == ['b.pl'])) :- file_base_name('/a/b.pl', X).
test(file_directory_name, all(X == ['/a'])) :- file_directory_name('/a/b.pl', X).
test(directory_file_path, all(X == ['/a/b.pl'])) :- directory_file_path('/a', 'b.pl', X).
test(wildcard_match) :- wildcard_match("*.p?", 'game.pl').

test(sequence, all(X == [[1, 2, 3]])) :- phrase(sequence(integer, ",", X), `1,2,3`, _).
test(sequence(2), all(X == [`12`, `1`, []])) :- phrase(sequence(digit, X), `12a`, _).

:- end_tests(input_output).
