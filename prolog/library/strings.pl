:- module(strings,
          [ string_lines/2, atomics_to_string/2, atomics_to_string/3, atomic_concat/3, text_concat/3,
            get_string_code/3, term_string/3, write_length/3
          ]).

/** <module> More ways to build and take apart text */

%!  string_lines(?String, ?Lines) is det.
%   String is made of Lines, each followed by a new line.
string_lines(String, Lines) :-
    (   var(String)
    ->  must_be(list, Lines),
        append(Lines, [""], Parts),
        atomics_to_string(Parts, "\n", String)
    ;   split_string(String, "\n", "\r", Parts),
        (   append(Found, [""], Parts)
        ->  Lines = Found
        ;   Lines = Parts
        )
    ).

%!  atomics_to_string(+List, -String) is det.
%   Like atomic_list_concat/2, for a string.
atomics_to_string(List, String) :-
    atomics_to_string(List, '', String).

%!  atomics_to_string(+List, +Separator, -String) is det.
%   Like atomic_list_concat/3, for a string.
atomics_to_string(List, Separator, String) :-
    atomic_list_concat(List, Separator, Atom),
    atom_string(Atom, String).

%!  atomic_concat(+Front, +Back, -Atom) is det.
%   Atom is the text of Front followed by that of Back.
atomic_concat(Front, Back, Atom) :-
    atomic_list_concat([Front, Back], Atom).

%!  text_concat(?Front, ?Back, ?Text) is nondet.
%   Like atom_concat/3, but gives strings or lists if it is given one.
text_concat(Front, Back, Text) :-
    (   ( string(Front) ; string(Back) ; string(Text) )
    ->  string_concat(Front, Back, Text)
    ;   ( is_list(Front) ; is_list(Back) ; is_list(Text) )
    ->  append(Front, Back, Text)
    ;   atom_concat(Front, Back, Text)
    ).

%!  get_string_code(+Index, +String, -Code) is det.
%   Like string_code/3.
%   @error domain_error if String has no character at Index.
get_string_code(Index, String, Code) :-
    (   string_code(Index, String, Found)
    ->  Code = Found
    ;   string_length(String, Length),
        domain_error(between(1, Length), Index)
    ).

%!  term_string(?Term, ?String, +Options) is det.
%   Like term_string/2, with the options of read_term/2 or of write_term/2.
term_string(Term, String, Options) :-
    (   var(String)
    ->  format(string(String), "~W", [Term, [quoted(true)|Options]])
    ;   read_term_from_atom(String, Term, Options)
    ).

%!  write_length(@Term, -Length, +Options) is det.
%   write_term/2 writes Length characters for Term.
write_length(Term, Length, Options) :-
    format(string(Text), "~W", [Term, Options]),
    string_length(Text, Length).
