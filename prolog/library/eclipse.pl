:- module(eclipse,
          [ lib/1, max/3, min/3, printf/2, printf/3, cputime/1, append_strings/3,
            concat_string/2, concat_strings/3, concat_atoms/3, join_string/3, string_list/2,
            setval/2, getval/2, incval/1, decval/1, flush/1, compile/1,
            nth/3, nonmember/2, dim/2
          ]).

/** <module> The predicates of ECLiPSe that its students use */

:- meta_predicate lib(:), compile(:).

%!  lib(:Library) is det.
%   Loads `library(Library)`. What `listut` holds is always there.
lib(Module:Library) :-
    (   Library == listut
    ->  true
    ;   use_module(Module:library(Library))
    ).

%!  compile(:Files) is det.
%   The same as consult/1.
compile(Files) :-
    consult(Files).

%!  max(+X, +Y, ?Max) is semidet.
%   Max is the larger of the values of X and Y.
max(X, Y, Max) :-
    Max is max(X, Y).

%!  min(+X, +Y, ?Min) is semidet.
%   Min is the smaller of the values of X and Y.
min(X, Y, Min) :-
    Min is min(X, Y).

%!  cputime(-Seconds) is det.
%   Seconds is the processor time used so far.
cputime(Seconds) :-
    Seconds is cputime.

%!  append_strings(?Front, ?Back, ?String) is nondet.
%   The same as string_concat/3.
append_strings(Front, Back, String) :-
    string_concat(Front, Back, String).

%!  concat_strings(+Front, +Back, -String) is det.
%   String is Front followed by Back.
concat_strings(Front, Back, String) :-
    string_concat(Front, Back, String).

%!  concat_atoms(+Front, +Back, -Atom) is det.
%   Atom is Front followed by Back.
concat_atoms(Front, Back, Atom) :-
    atom_concat(Front, Back, Atom).

%!  concat_string(+List, -String) is det.
%   String is the atomic items of List, end to end.
concat_string(List, String) :-
    join_string(List, "", String).

%!  join_string(+List, +Glue, -String) is det.
%   String is the atomic items of List, with Glue between them.
join_string(List, Glue, String) :-
    atomic_list_concat(List, Glue, Atom),
    atom_string(Atom, String).

%!  string_list(?String, ?Codes) is det.
%   The same as string_codes/2.
string_list(String, Codes) :-
    string_codes(String, Codes).

%!  setval(+Name, +Value) is det.
%   The same as nb_setval/2.
setval(Name, Value) :-
    nb_setval(Name, Value).

%!  getval(+Name, -Value) is det.
%   Value is a copy of the global variable Name.
getval(Name, Value) :-
    nb_getval(Name, Stored),
    copy_term(Stored, Value).

%!  incval(+Name) is det.
%   Adds one to the global variable Name.
incval(Name) :-
    add_to(Name, 1).

%!  decval(+Name) is det.
%   Takes one from the global variable Name.
decval(Name) :-
    add_to(Name, -1).

add_to(Name, Step) :-
    nb_getval(Name, Old),
    New is Old+Step,
    nb_setval(Name, New).

%!  nth(?Index, ?List, ?Element) is nondet.
%   The same as nth1/3.
nth(Index, List, Element) :-
    nth1(Index, List, Element).

%!  nonmember(@Element, +List) is semidet.
%   Element unifies with no element of List.
nonmember(Element, List) :-
    \+ memberchk(Element, List).

%!  dim(?Array, ?Dimensions) is semidet.
%   Array is nested `[]` compounds of the sizes in Dimensions.
dim(Array, [Size|Sizes]) :-
    compound_name_arity(Array, [], Size),
    compound_name_arguments(Array, [], Rows),
    (   Sizes = [],
        \+ ( Rows = [Row|_], compound(Row), compound_name_arity(Row, [], _) )
    ->  true
    ;   maplist(row_of(Sizes), Rows)
    ).

row_of(Sizes, Row) :-
    dim(Row, Sizes).

%!  flush(+Stream) is det.
%   Flushes Stream, which may be `output`, `stdout`, `error` or `stderr`.
flush(Name) :-
    stream_named(Name, Stream),
    flush_output(Stream).

stream_named(Name, Stream) :-
    (   Name == output
    ->  current_output(Stream)
    ;   Name == stdout
    ->  Stream = user_output
    ;   ( Name == error ; Name == stderr )
    ->  Stream = user_error
    ;   Stream = Name
    ).

%!  printf(+Format, +Arguments) is det.
%   Writes Format, with directives such as `%w`, `%5d`, `%-8s`, `%.2f` and `%n` standing for Arguments.
printf(Format, Arguments) :-
    printf(output, Format, Arguments).

%!  printf(+Stream, +Format, +Arguments) is det.
%   Like printf/2, to Stream.
printf(Name, Format, Arguments) :-
    stream_named(Name, Stream),
    string_chars(Format, Chars),
    (   is_list(Arguments)
    ->  List = Arguments
    ;   List = [Arguments]
    ),
    print_chars(Chars, Stream, List).

print_chars([], _, Arguments) :-
    (   Arguments == []
    ->  true
    ;   throw(error(format('too many arguments'), context(printf/2, _)))
    ).
print_chars([Char|Chars], Stream, Arguments0) :-
    (   Char \== '%'
    ->  put_char(Stream, Char),
        print_chars(Chars, Stream, Arguments0)
    ;   directive(Padding, Width, Digits, Letter, Arguments0, Arguments1, Chars, Rest),
        conversion(Letter, Digits, Format, Values, Arguments1, Arguments)
    ->  format(string(Text), Format, Values),
        format(string(Padded), Padding, [Text, Width]),
        write(Stream, Padded),
        print_chars(Rest, Stream, Arguments)
    ;   throw(error(format('a directive is unknown or has no argument'), context(printf/2, _)))
    ).

directive(Padding, Width, Digits, Letter, Arguments0, Arguments) -->
    padding(Padding),
    count(Width, Arguments0, Arguments1),
    (   ['.']
    ->  count(Digits, Arguments1, Arguments)
    ;   { Digits = 6, Arguments = Arguments1 }
    ),
    [Letter].

padding("~s~t~*|") --> [-], !.
padding("~`0t~s~*|") --> ['0'], !.
padding("~t~s~*|") --> [].

count(Count, [Count|Arguments], Arguments) --> [*], !.
count(Count, Arguments, Arguments) --> digits(0, Count).

digits(Number0, Number) -->
    (   [Char],
        { char_type(Char, digit(Digit)) }
    ->  { Number1 is Number0*10+Digit },
        digits(Number1, Number)
    ;   { Number = Number0 }
    ).

conversion(Letter, _, Format, []) -->
    { memberchk(Letter-Format, [n-"~n", t-"\t", b-"", '%'-"%"]) }.
conversion(Letter, _, Format, [Value]) -->
    [Value],
    { memberchk(Letter-Format, [w-"~w", a-"~w", s-"~w", d-"~d", q-"~q", p-"~p", k-"~k", c-"~c",
                                x-"~16r", 'X'-"~16R", o-"~8r", i-"~i"]) }.
conversion(Letter, Digits, Format, [Digits, Value]) -->
    [Value],
    { memberchk(Letter-Format, [f-"~*f", e-"~*e", g-"~*g"]) }.
