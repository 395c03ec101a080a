:- module(dcg_basics,
          [ string//1, string_without//2, remainder//1, eos//0, eol//0,
            blank//0, blanks//0, white//0, whites//0, blanks_to_nl//0, nonblank//1, nonblanks//1,
            digit//1, digits//1, xdigit//1, xdigits//1,
            integer//1, xinteger//1, number//1, float//1,
            alpha_to_lower//1, csym//1, csymf//1, prolog_var_name//1, atom//1
          ]).

/** <module> Grammar rules for common pieces of text, as lists of codes */

%!  string(-Codes)// is nondet.
%   Any Codes, shortest first.
string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%!  string_without(+Stops, -Codes)// is det.
%   The longest run of Codes that holds none of Stops.
string_without(Stops, Codes) -->
    {   string(Stops)
    ->  string_codes(Stops, StopCodes)
    ;   StopCodes = Stops
    },
    longest(none_of(StopCodes), Codes).

none_of(Stops, Code) --> [Code], { \+ memberchk(Code, Stops) }.

longest(Element, Items) -->
    (   call(Element, Item)
    ->  { Items = [Item|Rest] },
        longest(Element, Rest)
    ;   { Items = [] }
    ).

typed(Type, Code) --> [Code], { code_type(Code, Type) }.

%!  remainder(-Codes)// is det.
%   All the Codes that are left.
remainder(Codes, Codes, []).

%!  eos// is semidet.
%   The end of the input.
eos([], []).

%!  eol// is semidet.
%   The end of a line or of the input.
eol --> ( "\n" ; "\r\n" ; eos ), !.

%!  blank// is semidet.
%   One layout character.
blank --> [Code], { nonvar(Code), code_type(Code, space) }.

%!  blanks// is det.
%   Any layout.
blanks --> ( blank -> blanks ; [] ).

%!  white// is semidet.
%   One space or tab.
white --> [Code], { nonvar(Code), code_type(Code, white) }.

%!  whites// is det.
%   Any spaces and tabs.
whites --> ( white -> whites ; [] ).

%!  blanks_to_nl// is semidet.
%   Layout up to the end of the line or of the input.
blanks_to_nl --> ( "\n" -> [] ; blank -> blanks_to_nl ; eos ).

%!  nonblank(?Code)// is semidet.
%   One visible character.
nonblank(Code) --> typed(graph, Code).

%!  nonblanks(?Codes)// is det.
%   The longest run of visible characters.
nonblanks(Codes) --> run(nonblank, Codes).

%!  digit(?Code)// is semidet.
%   One decimal digit.
digit(Code) --> typed(digit, Code).

%!  digits(?Codes)// is det.
%   The longest run of decimal digits.
digits(Codes) --> run(digit, Codes).

% Unlike longest//2 this takes given Items too, so that it can generate.
run(Element, [Item|Items]) --> call(Element, Item), !, run(Element, Items).
run(_, []) --> [].

%!  xdigit(-Weight)// is semidet.
%   One hexadecimal digit, worth Weight.
xdigit(Weight) --> typed(xdigit(Weight), _).

%!  xdigits(-Weights)// is det.
%   The longest run of hexadecimal digits.
xdigits(Weights) --> run(xdigit, Weights).

%!  integer(?Integer)// is semidet.
%   An Integer in decimal, with or without a sign.
integer(Integer) -->
    (   { nonvar(Integer) }
    ->  formatted("~d", Integer)
    ;   signed_digits(Codes),
        { number_codes(Integer, Codes) }
    ).

signed_digits(Codes) -->
    (   "-"
    ->  { Codes = [0'-, First|Rest] }
    ;   ( "+" -> [] ; [] ),
        { Codes = [First|Rest] }
    ),
    digits([First|Rest]).

%!  xinteger(?Integer)// is semidet.
%   An Integer in hexadecimal.
xinteger(Integer) -->
    (   { nonvar(Integer) }
    ->  formatted("~16r", Integer)
    ;   xdigits([First|Rest]),
        { foldl(shift_in, Rest, First, Integer) }
    ).

shift_in(Weight, Value0, Value) :-
    Value is Value0*16+Weight.

%!  number(?Number)// is semidet.
%   An integer or a float.
number(Number) -->
    (   { nonvar(Number) }
    ->  formatted("~w", Number)
    ;   signed_digits(Whole),
        (   ".", digits([Digit|Digits])
        ->  { Fraction = [0'., Digit|Digits] }
        ;   { Fraction = [] }
        ),
        (   ( "e" ; "E" ), signed_digits(Power)
        ->  { Exponent = [0'e|Power] }
        ;   { Exponent = [] }
        ),
        { append([Whole, Fraction, Exponent], Codes),
          number_codes(Number, Codes)
        }
    ).

%!  float(?Float)// is semidet.
%   A number, as a Float.
float(Float) -->
    (   { nonvar(Float) }
    ->  formatted("~w", Float)
    ;   number(Number),
        { Float is float(Number) }
    ).

%!  alpha_to_lower(?Lower)// is semidet.
%   One letter, digit or underscore, whose lower case is Lower.
alpha_to_lower(Lower) -->
    [Code],
    {   var(Code)
    ->  Code = Lower
    ;   code_type(Code, alpha),
        char_code(Char, Code),
        downcase_atom(Char, Small),
        atom_codes(Small, [Lower])
    }.

%!  csym(?Code)// is semidet.
%   One letter, digit or underscore.
csym(Code) --> typed(csym, Code).

%!  csymf(?Code)// is semidet.
%   One letter or underscore.
csymf(Code) --> typed(csymf, Code).

%!  prolog_var_name(-Name)// is semidet.
%   The Name of a Prolog variable.
prolog_var_name(Name) -->
    csymf(First),
    { First == 0'_ -> true ; code_type(First, upper) },
    longest(csym, Rest),
    { atom_codes(Name, [First|Rest]) }.

%!  atom(+Atom)// is det.
%   Generates the text of Atom.
atom(Atom) --> { nonvar(Atom) }, formatted("~w", Atom).

formatted(Format, Value, Codes, Rest) :-
    format(codes(Text), Format, [Value]),
    append(Text, Rest, Codes).
