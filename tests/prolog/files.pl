% Files and folders, in a temporary folder.

:- use_module(library(dcg/basics)).

in_new_folder(Goal) :-
    tmp_file(tests, Folder),
    make_directory(Folder),
    setup_call_cleanup(working_directory(Old, Folder), once(Goal), leave(Old, Folder)).

leave(Old, Folder) :-
    expand_file_name(*, Files),
    maplist(delete_file, Files),
    working_directory(_, Old),
    delete_directory(Folder).

save(File, Mode, Text) :-
    setup_call_cleanup(open(File, Mode, Out), write(Out, Text), close(Out)).

:- begin_tests(files).

test(append, Text-Size == "éa"-3) :-
    in_new_folder(( save(f, write, é), save(f, append, a),
                    read_file_to_string(f, Text, []), size_file(f, Size) )).
test(tell_and_see, Terms == [f('A', "b"), end_of_file]) :-
    in_new_folder(( tell(f), portray_clause(f('A', "b")), told,
                    see(f), read(First), read(Second), seen, Terms = [First, Second] )).
test(bytes, Bytes == [0, 255, -1]) :-
    in_new_folder(( open(f, write, Out, [type(binary)]), put_byte(Out, 0), put_byte(Out, 255), close(Out),
                    copy_file(f, g),
                    open(g, read, In, [type(binary)]), length(Bytes, 3), maplist(get_byte(In), Bytes),
                    close(In) )).
test(reposition, Again == b) :-
    in_new_folder(( save(f, write, 'a. b. c.'), open(f, read, In), read(In, _),
                    stream_property(In, position(Place)), read(In, _),
                    set_stream_position(In, Place), read(In, Again), close(In) )).
test(rename, Found == ['b.pl']) :-
    in_new_folder(( save(a, write, ''), rename_file(a, 'b.pl'), \+ exists_file(a), exists_source(b),
                    expand_file_name('*.pl', Found) )).
test(grammar, N == 42) :-
    in_new_folder(( save(f, write, '42\n'), phrase_from_file((integer(N), blanks), f) )).
test(missing, error(existence_error(source_sink, missing))) :-
    in_new_folder(open(missing, read, _)).
test(environment, Value == set) :-
    setenv('LUDOLOG_TEST', set),
    getenv('LUDOLOG_TEST', Value).
test(char_conversion, Term == f(b, 'a')) :-
    open_string("f(a, 'a').", In),
    char_conversion(a, b),
    setup_call_cleanup(set_prolog_flag(char_conversion, true), read(In, Term),
                       set_prolog_flag(char_conversion, false)).

:- end_tests(files).
