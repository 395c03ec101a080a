//! Numbers as text: decimal, in a radix, character codes, rationals and floats.

use std::fmt::{self, Display};

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{consumed, opt, recognize, value};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::quoted::escape;
use crate::term::{Number, signal};

/// An integer with more digits than this takes long to read or write.
const MANY_DIGITS: usize = 200_000;

type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// Reads an unsigned number. Fails only on one that has no value, such as `1.0e999`.
#[inline]
pub(super) fn number(input: &str) -> Parsed<'_, Number> {
    // Most are a few digits that nothing can continue, and eighteen cannot overflow.
    let (leading, rest) = input.split_at(input.bytes().take_while(u8::is_ascii_digit).count());
    let goes_on = match *rest.as_bytes() {
        [b'.' | b' ', next, ..] => next.is_ascii_digit(),
        [next, ..] => next.is_ascii_alphabetic() || next == b'\'' || next == b'_',
        [] => false,
    };
    if goes_on || !(1..=18).contains(&leading.len()) {
        return any_number(input);
    }
    Ok((rest, Number::Int(leading.bytes().fold(0, |value, digit| 10 * value + i64::from(digit - b'0')))))
}

fn any_number(input: &str) -> Parsed<'_, Number> {
    alt((float, character_code, in_radix, rational, digits(10).map(|text| integer(text, 10)))).parse(input)
}

/// Digits, in groups as in `1_000_000` or `1 000 000`.
fn digits<'a>(radix: u32) -> impl Parser<&'a str, Output = &'a str, Error = ()> {
    let group = move || take_while1(move |c: char| c.is_digit(radix));
    let separators = if radix == 10 { "_ " } else { "_" };
    recognize((group(), many0_count((one_of(separators), group()))))
}

fn integer(digits: &str, radix: u32) -> Number {
    i64::from_str_radix(digits, radix).map_or_else(|_| IBig::from(natural(digits, radix)).into(), Number::Int)
}

fn natural(digits: &str, radix: u32) -> UBig {
    let digits = digits.replace(' ', "");
    signal::aside(digits.len() > MANY_DIGITS, move || UBig::from_str_radix(&digits, radix))
        .expect("the digits were checked against the radix")
}

fn character_code(input: &str) -> Parsed<'_, Number> {
    let (rest, _) = tag("0'").parse(input)?;
    let mut chars = rest.chars();
    let (rest, code) = match chars.next() {
        Some('\\') if !chars.as_str().starts_with('\n') => match escape(chars.as_str()) {
            Ok((rest, Some(code))) => (rest, code),
            _ => return Err(nom::Err::Failure(())),
        },
        Some('\'') => (chars.as_str().strip_prefix('\'').unwrap_or(chars.as_str()), '\''),
        Some(code) if code != '\\' && !code.is_control() => (chars.as_str(), code),
        _ => return Err(nom::Err::Error(())),
    };
    Ok((rest, Number::Int(u32::from(code).into())))
}

fn in_radix(input: &str) -> Parsed<'_, Number> {
    let stated = terminated(digit1, char('\''))
        .map_opt(|radix: &str| radix.parse().ok().filter(|radix| (2..=36).contains(radix)));
    let (rest, radix) =
        alt((value(2, tag("0b")), value(8, tag("0o")), value(16, tag("0x")), stated)).parse(input)?;
    digits(radix).map(|text| integer(text, radix)).parse(rest)
}

fn rational(input: &str) -> Parsed<'_, Number> {
    (digits(10), preceded(char('r'), digits(10)))
        .map_opt(|(above, below)| {
            let below = natural(below, 10);
            (!below.is_zero()).then(|| RBig::from_parts(natural(above, 10).into(), below).into())
        })
        .parse(input)
}

fn float(input: &str) -> Parsed<'_, Number> {
    let special = alt((value(f64::INFINITY, tag::<_, _, ()>("1.0Inf")), value(f64::NAN, tag("1.5NaN"))));
    if let Ok(parsed) = special.map(Number::Float).parse(input) {
        return Ok(parsed);
    }
    let exponent = (one_of("eE"), opt(one_of("+-")), digit1);
    let (rest, (text, (_, fraction, exponent))) =
        consumed((digit1, opt((char('.'), digit1)), opt(exponent))).parse(input)?;
    match text.parse::<f64>() {
        _ if fraction.is_none() && exponent.is_none() => Err(nom::Err::Error(())),
        Ok(float) if float.is_finite() => Ok((rest, Number::Float(float))),
        _ => Err(nom::Err::Failure(())),
    }
}

pub(super) fn negate(number: Number) -> Number {
    match number {
        Number::Int(value) => Number::Int(-value),
        Number::Big(value) => (-value).into(),
        Number::Rational(value) => (-*value).into(),
        Number::Float(value) => Number::Float(-value),
    }
}

/// The shortest text that reads back as the same number.
impl Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Number::Int(value) => value.fmt(out),
            Number::Big(ref value) if value.bit_len() > 3 * MANY_DIGITS => {
                let value = value.clone();
                out.write_str(&signal::aside(true, move || value.to_string()))
            }
            Number::Big(ref value) => value.fmt(out),
            Number::Rational(ref value) => write!(out, "{}r{}", value.numerator(), value.denominator()),
            Number::Float(value) if value.is_nan() => out.write_str("1.5NaN"),
            Number::Float(value) if value.is_infinite() => write!(out, "{:.1}Inf", value.signum()),
            Number::Float(value) if value == 0.0 || (1e-4..1e15).contains(&value.abs()) => {
                write!(out, "{value:?}")
            }
            Number::Float(value) => {
                let text = format!("{value:e}");
                let (digits, exponent) = text.split_once('e').ok_or(fmt::Error)?;
                let point = if digits.contains('.') { "" } else { ".0" };
                let sign = if exponent.starts_with('-') { "" } else { "+" };
                write!(out, "{digits}{point}e{sign}{exponent}")
            }
        }
    }
}
