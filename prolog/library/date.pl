:- module(date,
          [stamp_date_time/3, date_time_stamp/2, date_time_value/3, day_of_the_week/2, format_time/3]).

/** <module> Dates, as `date(Year, Month, Day, Hour, Minute, Second, Offset, Zone, DST)`

Local time is UTC.
*/

%!  stamp_date_time(+Stamp, -Date, +Zone) is det.
%   Date is the time Stamp of get_time/1. Zone is `'UTC'`, `local` or the seconds west of Greenwich.
stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, Second, Offset, Name, -), Zone) :-
    (   integer(Zone)
    ->  Offset = Zone,
        Name = (-)
    ;   Offset = 0,
        Name = 'UTC'
    ),
    Minutes is floor(Stamp-Offset) div 60,
    Second is float(Stamp-Offset-60*Minutes),
    Minute is Minutes mod 60,
    Hour is Minutes div 60 mod 24,
    Days is Minutes div 1440,
    Latest is 1971 + max(Days div 365, Days div 366),
    once(( between(0, inf, Back),
           Year is Latest-Back,
           between(1, 12, MonthsBack),
           Month is 13-MonthsBack,
           day_number(Year, Month, 1, First),
           First =< Days
         )),
    Day is Days-First+1.

% Days since the start of 1970. Years are counted from March, so that a leap day comes last.
day_number(Year, Month, Day, Days) :-
    Y is Year + (Month-3) div 12,
    M is (Month-3) mod 12,
    Days is 365*Y + Y div 4 - Y div 100 + Y div 400 + (153*M+2) div 5 + Day - 719469.

%!  date_time_stamp(+Date, -Stamp) is det.
%   Stamp is the time of Date, which may also be `date(Year, Month, Day)`. Unbound fields count as 0.
date_time_stamp(date(Year, Month, Day), Stamp) :-
    !,
    date_time_stamp(date(Year, Month, Day, 0, 0, 0, 0, -, -), Stamp).
date_time_stamp(date(Year, Month, Day, H0, M0, S0, Offset0, _, _), Stamp) :-
    maplist(or_zero, [H0, M0, S0, Offset0], [Hour, Minute, Second, Offset]),
    day_number(Year, Month, Day, Days),
    Stamp is float(((Days*24 + Hour)*60 + Minute)*60 + Second + Offset).

or_zero(Field, Value) :-
    (   var(Field)
    ->  Value = 0
    ;   Value = Field
    ).

%!  date_time_value(?Key, +Date, ?Value) is nondet.
%   Date has this `year`, `month`, `day`, `hour`, `minute`, `second`, `utc_offset`, `date` or `time`.
date_time_value(Key, date(Y, M, D, H, Mn, S, Offset, _, _), Value) :-
    Fields = [ year-Y, month-M, day-D, hour-H, minute-Mn, second-S, utc_offset-Offset,
               date-date(Y, M, D), time-time(H, Mn, S) ],
    (   nonvar(Key)
    ->  memberchk(Key-Value, Fields)
    ;   member(Key-Value, Fields)
    ).

%!  day_of_the_week(+Date, -Day) is det.
%   `date(Year, Month, Day)` falls on this Day, from 1 for Monday to 7.
day_of_the_week(date(Year, Month, Day), Weekday) :-
    day_number(Year, Month, Day, Days),
    Weekday is (Days+3) mod 7 + 1.

%!  format_time(+Output, +Format, +Time) is det.
%   Writes a stamp or a date as format/3 would. In Format, `%Y`, `%y`, `%m`, `%d`, `%e`, `%H`, `%M`, `%S`,
%   `%F`, `%T`, `%R`, `%D`, `%X`, `%c`, `%a`, `%A`, `%b`, `%B`, `%u`, `%s`, `%z` and `%Z` mean what they do in C.
format_time(Output, Format, Time) :-
    (   number(Time)
    ->  stamp_date_time(Time, Date, local)
    ;   date_time_stamp(Time, Stamp),
        (   arg(7, Time, Offset), integer(Offset)
        ->  stamp_date_time(Stamp, Date, Offset)
        ;   stamp_date_time(Stamp, Date, local)
        )
    ),
    string_chars(Format, Chars),
    format(Output, "~@", [write_time(Chars, Date)]).

write_time([], _).
write_time([Char|Chars], Date) :-
    (   Char == '%',
        Chars = [Letter|Rest]
    ->  (   field(Letter, Date)
        ->  write_time(Rest, Date)
        ;   domain_error(time_format, Letter)
        )
    ;   put_char(Char),
        write_time(Chars, Date)
    ).

field(Letter, Date) :-
    shorthand(Letter, Format),
    string_chars(Format, Chars),
    write_time(Chars, Date).
field('%', _) :- put_char('%').
field('Y', Date) :- arg(1, Date, Year), write(Year).
field(y, Date) :- arg(1, Date, Year), two_digits(Year mod 100).
field(m, Date) :- arg(2, Date, Month), two_digits(Month).
field(d, Date) :- arg(3, Date, Day), two_digits(Day).
field(e, Date) :- arg(3, Date, Day), format("~|~t~d~2+", [Day]).
field('H', Date) :- arg(4, Date, Hour), two_digits(Hour).
field('M', Date) :- arg(5, Date, Minute), two_digits(Minute).
field('S', Date) :- arg(6, Date, Second), two_digits(floor(Second)).
field(u, Date) :- weekday(Date, Day), write(Day).
field('A', Date) :- day_name(Date, Name), write(Name).
field(a, Date) :- day_name(Date, Name), abridged(Name).
field('B', Date) :- month_name(Date, Name), write(Name).
field(b, Date) :- month_name(Date, Name), abridged(Name).
field(s, Date) :- date_time_stamp(Date, Stamp), format("~d", [floor(Stamp)]).
field('Z', Date) :- arg(8, Date, Zone), write(Zone).
field(z, Date) :-
    arg(7, Date, West),
    ( West > 0 -> write(-) ; write(+) ),
    two_digits(abs(West) // 3600),
    two_digits(abs(West) // 60 mod 60).

shorthand('F', "%Y-%m-%d").
shorthand('T', "%H:%M:%S").
shorthand('X', "%T").
shorthand('R', "%H:%M").
shorthand('D', "%m/%d/%y").
shorthand(c, "%a %b %e %T %Y").

two_digits(Expression) :-
    format("~|~`0t~d~2+", [Expression]).

abridged(Name) :-
    sub_atom(Name, 0, 3, _, Start),
    write(Start).

weekday(Date, Weekday) :-
    date_time_value(date, Date, Day),
    day_of_the_week(Day, Weekday).

day_name(Date, Name) :-
    weekday(Date, Day),
    nth1(Day, ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'], Name).

month_name(Date, Name) :-
    arg(2, Date, Month),
    nth1(Month, [ 'January', 'February', 'March', 'April', 'May', 'June', 'July', 'August',
                  'September', 'October', 'November', 'December' ], Name).
