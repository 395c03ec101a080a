:- module(ctypes,
          [ is_alnum/1, is_alpha/1, is_ascii/1, is_cntrl/1, is_csym/1, is_csymf/1, is_digit/1,
            is_endline/1, is_graph/1, is_lower/1, is_newline/1, is_period/1, is_punct/1, is_quote/1,
            is_space/1, is_upper/1, is_white/1, to_lower/2, to_upper/2, upper_lower/2
          ]).

/** <module> The older names for classes of characters */

%!  is_alnum(?Code) is nondet.
%   Code is a letter or a digit.
is_alnum(Code) :-
    code_type(Code, alnum).

%!  is_alpha(?Code) is nondet.
%   Code is a letter.
is_alpha(Code) :-
    code_type(Code, alpha).

%!  is_ascii(?Code) is nondet.
%   Code is in ASCII.
is_ascii(Code) :-
    code_type(Code, ascii).

%!  is_cntrl(?Code) is nondet.
%   Code is a control character.
is_cntrl(Code) :-
    code_type(Code, cntrl).

%!  is_csym(?Code) is nondet.
%   Code is a letter, a digit or `_`.
is_csym(Code) :-
    code_type(Code, csym).

%!  is_csymf(?Code) is nondet.
%   Code is a letter or `_`.
is_csymf(Code) :-
    code_type(Code, csymf).

%!  is_digit(?Code) is nondet.
%   Code is a digit.
is_digit(Code) :-
    code_type(Code, digit).

%!  is_endline(?Code) is nondet.
%   Code is the end of a line.
is_endline(Code) :-
    code_type(Code, end_of_line).

%!  is_graph(?Code) is nondet.
%   Code is visible.
is_graph(Code) :-
    code_type(Code, graph).

%!  is_lower(?Code) is nondet.
%   Code is a small letter.
is_lower(Code) :-
    code_type(Code, lower).

%!  is_newline(?Code) is nondet.
%   Code is a new line.
is_newline(Code) :-
    code_type(Code, newline).

%!  is_period(?Code) is nondet.
%   Code is the end of a sentence.
is_period(Code) :-
    code_type(Code, period).

%!  is_punct(?Code) is nondet.
%   Code is punctuation.
is_punct(Code) :-
    code_type(Code, punct).

%!  is_quote(?Code) is nondet.
%   Code is a quote.
is_quote(Code) :-
    code_type(Code, quote).

%!  is_space(?Code) is nondet.
%   Code is layout.
is_space(Code) :-
    code_type(Code, space).

%!  is_upper(?Code) is nondet.
%   Code is a capital.
is_upper(Code) :-
    code_type(Code, upper).

%!  is_white(?Code) is nondet.
%   Code is a space or a tab.
is_white(Code) :-
    code_type(Code, white).

%!  to_lower(+Code, -Lower) is det.
%   Lower is the small letter for Code, or else Code.
to_lower(Code, Lower) :-
    string_lower([Code], Text),
    string_codes(Text, [Lower]).

%!  to_upper(+Code, -Upper) is det.
%   Upper is the capital for Code, or else Code.
to_upper(Code, Upper) :-
    string_upper([Code], Text),
    string_codes(Text, [Upper]).

%!  upper_lower(?Upper, ?Lower) is nondet.
%   Upper is the capital of the small letter Lower.
upper_lower(Upper, Lower) :-
    code_type(Upper, upper(Lower)).
