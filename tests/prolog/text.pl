% Atoms, strings and characters. Each expected value is also SWI-Prolog's.

:- begin_tests(text).

test(atom_length, all(X == [5])) :- atom_length(héllo, X).
test(atom_length(2), all(X == [3])) :- atom_length(123, X).
test(atom_chars, all(X == ['42'])) :- atom_chars(X, ['4', '2']).
test(atom_chars(2), all(X == [['1', '.', '5']])) :- atom_chars(1.5, X).
test(atom_codes, all(X == [abc])) :- atom_codes(X, "abc").
test(atom_string, all(X == ["42"])) :- atom_string(42, X).
test(atom_number, all(X == [26])) :- atom_number('0x1A', X).
test(atom_number(2), fail) :- atom_number('3 apples', _).
test(atom_number(3), all(X == [-150.0])) :- atom_number('-1.5e2', X).
test(atom_number(4), all(X == [3])) :- atom_number('+3', X).
test(atom_to_term, all(X =@= [p(VA, VB, VA)-['A'=VA, 'B'=VB]])) :-
    atom_to_term('p(A, B, A)', T, Bs), X = T-Bs.
test(number_codes, all(X == [12])) :- number_codes(X, " 12").
test(number_codes(2), error(syntax_error(illegal_number))) :- number_codes(_, "12a").
test(number_string, fail) :- number_string(_, "4 x").
test(term_to_atom, all(X == ['f(\'A\',"s",[1])'])) :- term_to_atom(f('A', "s", [1]), X).
test(term_to_atom(2), all(X =@= [a+VA*VA])) :- term_to_atom(X, 'a+B*B').
test(term_string, all(X =@= [foo(_)])) :- term_string(X, "foo(Y)").
test(name, all(X == [12])) :- name(X, "12").
test(name(2), all(X == [[97, 98, 99]])) :- name(abc, X).
test(upcase_atom, all(X == ['ÉTÉ X'])) :- upcase_atom('été x', X).
test(string_lower, all(X == ["été"])) :- string_lower("ÉTÉ", X).
test(atom_concat, all(X == [''-ab, a-b, ab-''])) :- atom_concat(A, B, ab), X = A-B.
test(atom_concat(2), all(X == [a])) :- atom_concat(X, 2, a2).
test(atom_concat(3), all(X == ['12'])) :- atom_concat(1, 2, X).
test(string_concat, all(X == ["a"])) :- string_concat(X, "b", ab).
test(string_concat(2), all(X == ["a1"])) :- string_concat(a, 1, X).
test(sub_atom, all(X == [ell])) :- sub_atom(hello, 1, 3, _, X).
test(sub_atom(2), all(X == [1, 3])) :- sub_atom(banana, X, _, _, ana).
test(sub_atom(3), all(X == [ab, bc])) :- sub_atom(abc, _, 2, _, X).
test(sub_atom(4), all(X == [é])) :- sub_atom(été, _, 1, 0, X).
test(sub_string, all(X == ["world"])) :- sub_string("hello world", 6, _, 0, X).
test(atomic_list_concat, all(X == ['ab12.5'])) :- atomic_list_concat([a, "b", 1, 2.5], X).
test(atomic_list_concat(2), all(X == [[a, b, '3']])) :- atomic_list_concat(X, ', ', 'a, b, 3').
test(atomic_list_concat(3), error(instantiation_error)) :- atomic_list_concat([a, _], _).
test(atomic_list_concat(4), all(X == [b])) :- atomic_list_concat([a, X], -, 'a-b').
test(atomic_list_concat(5), all(X == [['']])) :- atomic_list_concat(X, ' ', '').
test(split_string, all(X == [["", "a", "", "b"]])) :- split_string("/a//b", "/", "", X).
test(split_string(2), all(X == [["a", "b"]])) :- split_string(" a , b ", ",", " ", X).
test(split_string(3), all(X == [["a b"]])) :- split_string("  a b  ", "", " ", X).
test(split_string(4), all(X == [["a", "b"]])) :- split_string("//a//b//", "/", "/", X).
test(split_string(5), all(X == [["a", "b"]])) :- split_string("a  b", " ", " ", X).
test(split_string(6), all(X == [[""]])) :- split_string("", ",", "", X).
test(string_chars, all(X == ["ab"])) :- string_chars(X, [a, b]).
test(string_codes, all(X == [[49, 50]])) :- string_codes(12, X).
test(string_code, all(X == [98])) :- string_code(2, "abc", X).
test(string_to_atom, all(X == [abc])) :- string_to_atom("abc", X).
test(string_length, all(X == [2])) :- string_length([a, b], X).
test(string_lines, all(X == ["a\nb\n"])) :- string_lines(X, ["a", "b"]).
test(text_to_string, all(X == ["hi"])) :- text_to_string([h, i], X).
test(normalize_space, all(X == ['a b'])) :- normalize_space(atom(X), "  a   b ").
test(char_code, all(X == [é])) :- char_code(X, 233).
test(char_type, all(X == ['7'])) :- char_type(X, digit(7)).
test(char_type(2), all(X == [7])) :- char_type('7', digit(X)).
test(char_type(3)) :- char_type(a, alpha).
test(char_type(4), fail) :- char_type('_', alpha).
test(char_type(5), fail) :- char_type('3', alpha).
test(char_type(6), all(X == ['A'])) :- char_type(X, upper(a)).
test(char_type(7), all(X == [a])) :- char_type('A', upper(X)).
test(char_type(8), all(X == ['A'])) :- char_type(a, lower(X)).
test(char_type(9), all(X == [a])) :- char_type(X, to_lower(a)).
test(char_type(10), all(X == ['A'])) :- char_type(X, to_upper(a)).
test(char_type(11), all(X == ['A'])) :- char_type(a, to_lower(X)).
test(char_type(12), all(X == [a])) :- char_type(a, to_upper(X)).
test(char_type(13), all(X == ['A'])) :- char_type('A', to_lower(X)).
test(char_type(14), all(X == [a])) :- char_type('A', to_upper(X)).
test(code_type, all(X == [15])) :- code_type(0'f, xdigit(X)).
test(code_type(2), all(X == [51])) :- code_type(X, digit(3)).
test(to_upper, all(X == [65])) :- to_upper(0'a, X).
test(is_alpha, fail) :- is_alpha(0'_).
test(atom_length(3), all(X == [1])) :- atom_length([a], X).
test(atom_string(2), all(X == [ab])) :- atom_string(X, [a, b]).
test(sformat, all(X == ["a"])) :- sformat(X, "~w", [a]).
test(concat_atom, all(X == ['a-b'])) :- concat_atom([a, b], -, X).

:- end_tests(text).
