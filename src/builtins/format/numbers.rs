//! Numbers as the directives of `format/2` write them.

use dashu_base::{Abs, Signed};
use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::term::Number;

/// Rust refuses a greater precision, and no float has that many digits.
const MAX_PRECISION: usize = 2000;

/// An integer, with its last `decimals` digits after a point and the others in groups of three.
pub fn decimal(integer: &str, decimals: usize, separator: Option<char>) -> String {
    let digits = integer.trim_start_matches('-');
    let mut text = integer[..integer.len() - digits.len()].to_owned();
    let digits = "0".repeat((decimals + 1).saturating_sub(digits.len())) + digits;
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    for (index, digit) in whole.char_indices() {
        text.extend(separator.filter(|_| index > 0 && (whole.len() - index).is_multiple_of(3)));
        text.push(digit);
    }
    if decimals > 0 { text + "." + fraction } else { text }
}

/// `~Nf`. Integers and rationals are exact.
pub fn fixed(number: &Number, decimals: usize) -> String {
    if let Number::Int(value) = number {
        return format!("{value}{}{}", if decimals > 0 { "." } else { "" }, "0".repeat(decimals));
    }
    match (number, number_if_exact(number)) {
        (_, Some(exact)) => {
            let scaled = (exact.clone().abs() * IBig::from(10).pow(decimals)).round();
            let sign = if exact.is_negative() { "-" } else { "" };
            decimal(&format!("{sign}{scaled}"), decimals, None)
        }
        (Number::Float(float), _) if float.is_finite() => {
            let shown = decimals.min(MAX_PRECISION);
            format!("{float:.shown$}") + &"0".repeat(decimals - shown)
        }
        _ => number.to_f64().to_string().to_lowercase(),
    }
}

fn number_if_exact(number: &Number) -> Option<RBig> {
    if let Number::Float(_) = number { None } else { number.to_rational() }
}

/// `~Ne`, as C writes it.
pub fn exponential(float: f64, decimals: usize) -> String {
    match split_exponent(float, decimals) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => float.to_string().to_lowercase(),
    }
}

/// `~Ng`, as C writes it: the shorter of the two other forms, without final zeros.
pub fn general(float: f64, significant: usize) -> String {
    let significant = significant.clamp(1, MAX_PRECISION);
    let trim = |digits: &str| {
        if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
            .to_owned()
    };
    match split_exponent(float, significant - 1) {
        Some((_, exponent)) if (-4..significant as i32).contains(&exponent) => {
            trim(&fixed(&Number::Float(float), (significant as i32 - 1 - exponent) as usize))
        }
        Some((digits, exponent)) => format!("{}e{exponent:+03}", trim(&digits)),
        None => float.to_string().to_lowercase(),
    }
}

fn split_exponent(float: f64, decimals: usize) -> Option<(String, i32)> {
    let text = format!("{float:.*e}", decimals.min(MAX_PRECISION));
    let (digits, exponent) = text.split_once('e')?;
    Some((digits.to_owned(), exponent.parse().ok()?))
}
