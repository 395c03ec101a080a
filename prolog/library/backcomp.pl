:- module(backcomp,
          [ concat_atom/2, concat_atom/3, concat/3, string_to_atom/2, string_to_list/2,
            sformat/2, sformat/3, write_ln/1, flush/0, checklist/2, merge/3, merge_set/3,
            atom_prefix/2
          ]).

/** <module> Older names that programs and textbooks still use */

:- meta_predicate checklist(1, ?), sformat(-, +, :).

%!  concat_atom(+List, -Atom) is det.
%   The older name of atomic_list_concat/2.
concat_atom(List, Atom) :-
    atomic_list_concat(List, Atom).

%!  concat_atom(?List, +Separator, ?Atom) is det.
%   The older name of atomic_list_concat/3.
concat_atom(List, Separator, Atom) :-
    atomic_list_concat(List, Separator, Atom).

%!  concat(?Front, ?Back, ?Atom) is nondet.
%   The older name of atom_concat/3.
concat(Front, Back, Atom) :-
    atom_concat(Front, Back, Atom).

%!  string_to_atom(?String, ?Atom) is det.
%   The same as atom_string/2 with its arguments swapped.
string_to_atom(String, Atom) :-
    atom_string(Atom, String).

%!  string_to_list(?String, ?Codes) is det.
%   The older name of string_codes/2.
string_to_list(String, Codes) :-
    string_codes(String, Codes).

%!  sformat(-String, +Format) is det.
%   String is what format/1 would write.
sformat(String, Format) :-
    format(string(String), Format, []).

%!  sformat(-String, +Format, :Arguments) is det.
%   String is what format/2 would write.
sformat(String, Format, Arguments) :-
    format(string(String), Format, Arguments).

%!  write_ln(@Term) is det.
%   The older name of writeln/1.
write_ln(Term) :-
    writeln(Term).

%!  flush is det.
%   The older name of flush_output/0.
flush :-
    flush_output.

%!  checklist(:Goal, ?List) is nondet.
%   The older name of maplist/2.
checklist(Goal, List) :-
    maplist(Goal, List).

%!  merge(+Sorted1, +Sorted2, -Sorted) is det.
%   Sorted has the elements of both lists in standard order, duplicates included.
merge(Sorted1, Sorted2, Sorted) :-
    append(Sorted1, Sorted2, Both),
    msort(Both, Sorted).

%!  merge_set(+Set1, +Set2, -Set) is det.
%   The older name of ord_union/3.
merge_set(Set1, Set2, Set) :-
    ord_union(Set1, Set2, Set).

%!  atom_prefix(+Atom, +Prefix) is semidet.
%   Atom starts with Prefix.
atom_prefix(Atom, Prefix) :-
    sub_atom(Atom, 0, _, _, Prefix).
