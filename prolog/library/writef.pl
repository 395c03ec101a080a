:- module(writef, [writef/1, writef/2, swritef/2, swritef/3]).

/** <module> Formatted output in the Edinburgh style */

%!  writef(+Format) is det.
%   The same as writef/2 with no arguments.
writef(Format) :-
    writef(Format, []).

%!  writef(+Format, +Arguments) is det.
%   Writes Format, with `%w`, `%d`, `%p`, `%s`, `%n`, `%r`, `%Nl`, `%Nr` and `%Nc` standing for Arguments.
writef(Format, Arguments) :-
    string_codes(Format, Codes),
    write_codes(Codes, Arguments).

%!  swritef(-String, +Format) is det.
%   String is what writef/1 would write.
swritef(String, Format) :-
    swritef(String, Format, []).

%!  swritef(-String, +Format, +Arguments) is det.
%   String is what writef/2 would write.
swritef(String, Format, Arguments) :-
    with_output_to(string(String), writef(Format, Arguments)).

write_codes([], _).
write_codes([Code|Codes], Arguments0) :-
    (   Code == 0'%,
        directive(Arguments0, Arguments, Goal, Codes, Rest)
    ->  call(Goal),
        write_codes(Rest, Arguments)
    ;   Code == 0'\\,
        escape(Meant, Codes, Rest)
    ->  put_code(Meant),
        write_codes(Rest, Arguments0)
    ;   put_code(Code),
        write_codes(Codes, Arguments0)
    ).

directive([Term|Rest], Rest, write(Term)) --> ( "w" ; "d" ).
directive([Term|Rest], Rest, print(Term)) --> "p".
directive([Text|Rest], Rest, format("~s", [Text])) --> "s".
directive([Code|Rest], Rest, put(Code)) --> "n".
directive([Term, Times|Rest], Rest, forall(between(1, Times, _), write(Term))) --> "r".
directive(Rest, Rest, ttyflush) --> "f".
directive([Term|Rest], Rest, padded(Format, Term, Width)) --> natural(Width), alignment(Format).

alignment("~w~t~*|") --> ( "l" ; "L" ).
alignment("~t~w~*|") --> ( "r" ; "R" ).
alignment("~t~w~t~*|") --> ( "c" ; "C" ).

padded(Format, Term, Width) :-
    format(string(Text), Format, [Term, Width]),
    write(Text).

escape(0'\n) --> ( "n" ; "l" ).
escape(0'\r) --> "r".
escape(0'\t) --> "t".
escape(0'%) --> "%".
escape(0'\\) --> "\\".
escape(Code) --> natural(Code).

natural(Number) -->
    digit(Digit),
    more_digits(Digit, Number).

more_digits(Number0, Number) -->
    (   digit(Digit)
    ->  { Number1 is Number0*10+Digit },
        more_digits(Number1, Number)
    ;   { Number = Number0 }
    ).

digit(Digit) -->
    [Code],
    { code_type(Code, digit(Digit)) }.
