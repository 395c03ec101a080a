:- module('$files',
          [ file_name_extension/3, directory_file_path/3, absolute_file_name/3, access_file/2,
            exists_source/1, expand_file_name/2, wildcard_match/2, same_file/2, tmp_file_stream/3,
            make_directory_path/1, copy_stream_data/2, copy_file/2, pwd/0, cd/1, ls/0
          ]).

/** <module> Names of files, and searches for them */

%!  file_name_extension(?Base, ?Extension, ?Name) is semidet.
%   Name is Base with this Extension. Either Name or both others must be bound.
file_name_extension(Base, Extension, Name) :-
    (   nonvar(Base), nonvar(Extension)
    ->  dotted(Extension, Suffix),
        (   sub_atom(Base, _, _, 0, Suffix)
        ->  atom_string(Name, Base)
        ;   atom_concat(Base, Suffix, Name)
        )
    ;   nonvar(Extension)
    ->  dotted(Extension, Suffix),
        atom_concat(Base, Suffix, Name)
    ;   file_base_name(Name, Last),
        atomic_list_concat([_|Parts], '.', Last),
        (   last(Parts, Found)
        ->  Extension = Found
        ;   Extension = ''
        ),
        file_name_extension(Stem, Extension, Name),
        Base = Stem
    ).

dotted(Extension, Suffix) :-
    (   ( atom_length(Extension, 0) ; sub_atom(Extension, 0, _, _, '.') )
    ->  Suffix = Extension
    ;   atom_concat('.', Extension, Suffix)
    ).

%!  directory_file_path(?Folder, ?File, ?Path) is semidet.
%   Path leads to File in Folder. Either Path or both others must be bound.
directory_file_path(Folder, File, Path) :-
    (   ( var(Folder) ; var(File) )
    ->  file_directory_name(Path, Folder),
        file_base_name(Path, File)
    ;   ( is_absolute_file_name(File) ; Folder == '.' )
    ->  Path = File
    ;   sub_atom(Folder, _, _, 0, /)
    ->  atom_concat(Folder, File, Path)
    ;   atomic_list_concat([Folder, File], /, Path)
    ).

%!  absolute_file_name(+File, -Path, +Options) is semidet.
%   Like absolute_file_name/2, under `extensions/1`, `file_type/1`, `access/1`, `relative_to/1` and
%   `file_errors(fail)`.
%   @error existence_error(source_sink, File) if no file fits.
absolute_file_name(File, Path, Options) :-
    (   candidate(File, Options, Candidate),
        option(access(Mode), Options, none),
        access_file(Candidate, Mode),
        (   option(file_type(directory), Options)
        ->  ( Mode == none -> true ; exists_directory(Candidate) )
        ;   ( Mode == none -> true ; \+ exists_directory(Candidate) )
        )
    ->  Path = Candidate
    ;   \+ option(file_errors(fail), Options),
        existence_error(source_sink, File)
    ).

candidate(File, Options, Path) :-
    (   option(extensions(Extensions), Options)
    ->  true
    ;   option(file_type(Type), Options),
        memberchk(Type, [prolog, source])
    ->  Extensions = [pl, '']
    ;   Extensions = ['']
    ),
    start_folder(Options, Folder),
    (   is_absolute_file_name(File)
    ->  absolute_file_name(File, Base)
    ;   absolute_file_name(Folder/File, Base)
    ),
    member(Extension, Extensions),
    file_name_extension(Base, Extension, Path).

start_folder(Options, Folder) :-
    (   option(relative_to(Place), Options)
    ->  (   exists_directory(Place)
        ->  Folder = Place
        ;   file_directory_name(Place, Folder)
        )
    ;   prolog_load_context(directory, Folder)
    ;   Folder = '.'
    ).

%!  access_file(+File, +Mode) is semidet.
%   File exists, for `read` and `exist`, or its folder does, for `write` and `append`. `none` always holds.
access_file(File, Mode) :-
    must_be(oneof([none, read, exist, execute, search, write, append]), Mode),
    (   Mode == none
    ->  true
    ;   memberchk(Mode, [write, append])
    ->  file_directory_name(File, Folder),
        exists_directory(Folder)
    ;   exists_file(File)
    ->  true
    ;   exists_directory(File)
    ).

%!  exists_source(+Source) is semidet.
%   consult/1 would find Source.
exists_source(Source) :-
    (   Source = library(Name)
    ->  '$has_library'(Name)
    ;   absolute_file_name(Source, _, [file_type(prolog), access(read), file_errors(fail)])
    ).

%!  expand_file_name(+Pattern, -Paths) is det.
%   Paths are the files that match Pattern, whose last part may hold `*` and `?`.
expand_file_name(Pattern, Paths) :-
    directory_file_path(Folder, Last, Pattern),
    (   ( sub_atom(Last, _, _, _, *) ; sub_atom(Last, _, _, _, ?) )
    ->  findall(Path,
                ( exists_directory(Folder),
                  directory_files(Folder, Names),
                  member(Name, Names),
                  \+ sub_atom(Name, 0, _, _, '.'),
                  wildcard_match(Last, Name),
                  directory_file_path(Folder, Name, Path)
                ),
                Paths)
    ;   atom_string(Path, Pattern),
        Paths = [Path]
    ).

%!  wildcard_match(+Pattern, +Text) is semidet.
%   Text matches Pattern, in which `*` stands for any characters and `?` for one.
wildcard_match(Pattern, Text) :-
    string_chars(Pattern, Wanted),
    string_chars(Text, Chars),
    once(matches(Wanted, Chars)).

matches([], []).
matches([*|Wanted], Chars) :-
    !,
    append(_, Rest, Chars),
    matches(Wanted, Rest).
matches([First|Wanted], [Char|Chars]) :-
    ( First == ? -> true ; First == Char ),
    matches(Wanted, Chars).

%!  same_file(+File1, +File2) is semidet.
%   Both have the same absolute path.
same_file(File1, File2) :-
    absolute_file_name(File1, Path),
    absolute_file_name(File2, Path).

%!  tmp_file_stream(+Encoding, -File, -Stream) is det.
%   Stream writes a new temporary File. Encoding may also be `text` or `binary`.
tmp_file_stream(Encoding, File, Stream) :-
    tmp_file(stream, File),
    (   Encoding == binary
    ->  open(File, write, Stream, [type(binary)])
    ;   open(File, write, Stream, [encoding(Encoding)])
    ).

%!  make_directory_path(+Folder) is det.
%   Makes Folder and the folders above it, where they are missing.
make_directory_path(Folder) :-
    (   exists_directory(Folder)
    ->  true
    ;   file_directory_name(Folder, Parent),
        make_directory_path(Parent),
        make_directory(Folder)
    ).

%!  copy_stream_data(+In, +Out) is det.
%   Writes to Out all that is left of In.
copy_stream_data(In, Out) :-
    (   stream_property(In, type(binary))
    ->  repeat,
        get_byte(In, Byte),
        (   Byte == -1
        ->  !
        ;   put_byte(Out, Byte),
            fail
        )
    ;   read_string(In, _, Text),
        write(Out, Text)
    ).

%!  copy_file(+From, +To) is det.
%   Writes the bytes of the file From to the file To.
copy_file(From, To) :-
    setup_call_cleanup(
        open(From, read, In, [type(binary)]),
        setup_call_cleanup(open(To, write, Out, [type(binary)]), copy_stream_data(In, Out), close(Out)),
        close(In)).

%!  pwd is det.
%   Prints the working directory.
pwd :-
    working_directory(Folder, Folder),
    writeln(Folder).

%!  cd(+Folder) is det.
%   Makes Folder the working directory.
cd(Folder) :-
    working_directory(_, Folder).

%!  ls is det.
%   Prints the names in the working directory.
ls :-
    expand_file_name(*, Names),
    maplist(writeln, Names).
