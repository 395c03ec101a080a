:- module(readutil,
          [ read_line_to_codes/3, read_stream_to_codes/2, read_file_to_string/3,
            read_file_to_codes/3, read_file_to_terms/3, readln/1
          ]).

/** <module> Read whole lines and files */

%!  read_line_to_codes(+Stream, -Codes, ?Tail) is det.
%   Codes is the next line with its newline, ending in Tail; at the end of the stream Tail is `[]`.
read_line_to_codes(Stream, Codes, Tail) :-
    read_string(Stream, "\n", "", End, Line),
    (   End == -1
    ->  Tail = [],
        string_codes(Line, Codes)
    ;   format(codes(Codes, Tail), "~s~n", [Line])
    ).

%!  read_stream_to_codes(+Stream, -Codes) is det.
%   Codes is all that is left of Stream.
read_stream_to_codes(Stream, Codes) :-
    read_string(Stream, _, String),
    string_codes(String, Codes).

%!  read_file_to_string(+File, -String, +Options) is det.
%   String is the text of File. Options are those of open/4.
read_file_to_string(File, String, Options) :-
    setup_call_cleanup(open(File, read, Stream, Options), read_string(Stream, _, String), close(Stream)).

%!  read_file_to_codes(+File, -Codes, +Options) is det.
%   Codes is the text of File. Options are those of open/4.
read_file_to_codes(File, Codes, Options) :-
    read_file_to_string(File, String, Options),
    string_codes(String, Codes).

%!  read_file_to_terms(+File, -Terms, +Options) is det.
%   Terms are the clauses of File, as data. Options are those of open/4.
read_file_to_terms(File, Terms, Options) :-
    setup_call_cleanup(open(File, read, Stream, Options), read_terms(Stream, Read), close(Stream)),
    Terms = Read.

read_terms(Stream, Terms) :-
    read(Stream, Term),
    (   Term == end_of_file
    ->  Terms = []
    ;   Terms = [Term|Rest],
        read_terms(Stream, Rest)
    ).

%!  readln(-Words) is det.
%   Words are the words, numbers and punctuation marks of the next line of the current input.
readln(Words) :-
    current_input(Stream),
    read_line_to_codes(Stream, Codes),
    (   Codes == end_of_file
    ->  Words = [end_of_file]
    ;   words(Read, Codes, []),
        Words = Read
    ).

words(Words) -->
    [Code],
    !,
    (   { code_type(Code, space) }
    ->  words(Words)
    ;   (   { code_type(Code, csym) }
        ->  word(Code, Codes)
        ;   { Codes = [] }
        ),
        { name(Word, [Code|Codes]), Words = [Word|Rest] },
        words(Rest)
    ).
words([]) --> [].

% A dot between two digits belongs to the number.
word(Last, [0'., Digit|Codes]) -->
    ".",
    [Digit],
    { code_type(Last, digit), code_type(Digit, digit) },
    !,
    word(Digit, Codes).
word(_, [Code|Codes]) -->
    [Code],
    { code_type(Code, csym) },
    !,
    word(Code, Codes).
word(_, []) --> [].
