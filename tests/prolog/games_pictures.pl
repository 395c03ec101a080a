% Pictures, as the text of their files.

:- begin_tests(pictures).

picture(Draw, Extension, Text) :-
    tmp_file(picture, Base),
    file_name_extension(Base, Extension, File),
    call(Draw, File, []),
    read_file_to_string(File, Text, [encoding(utf8)]),
    delete_file(File).

occurrences(Text, Part, Count) :-
    aggregate_all(count, sub_string(Text, _, _, _, Part), Count).

take(From, To) :-
    between(1, 2, Taken),
    To is From-Taken,
    To >= 0.

branch(Children, Child) :-
    is_list(Children),
    member(Child, Children).

test(positions, Edges-Winning == 7-3) :-
    picture(draw_positions(take, 4), dot, Text),
    occurrences(Text, " -> ", Edges),
    occurrences(Text, "penwidth=2.8", Winning).

test(arena_with_cycles, Ranked == 2) :-
    picture(draw_arena([a-b, b-a, a-c, b-b, c-a], [a], [c]), svg, Text),
    occurrences(Text, ">rank ", Ranked).

test(single_position, Count == 1) :-
    picture(draw_positions(take, 0), svg, Text),
    occurrences(Text, ">0</text>", Count).

test(pruned_tree, Pruned-Bounds == 2-1) :-
    picture(draw_minmax(branch, =, [[3, 12, 8], [2, 4, 6], [14, 5, 1]], 2), svg, Text),
    occurrences(Text, ">?<", Pruned),
    occurrences(Text, ">≤2<", Bounds).

test(labels_stay_text, forall(member(Format-Escaped, [ svg-"&lt;b&gt;\"&amp;\\",
                                                       dot-"<b>\\\"&amp;\\\\" ]))) :-
    picture(draw_positions(branch, '<b>"&\\'), Format, Text),
    occurrences(Text, Escaped, 1).

test(too_large, error(representation_error(picture_size))) :-
    picture(draw_positions(succ, 0), svg, _).

test(unknown_format, error(domain_error(svg_or_dot_file, _))) :-
    picture(draw_positions(take, 2), png, _).

:- end_tests(pictures).
