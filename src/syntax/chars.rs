//! The classes of characters that the reader and the writer agree on.

/// Separates tokens. Includes the invisible characters that editors and slides leave behind.
pub fn is_layout(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{1a}' | '\u{200b}' | '\u{feff}')
}

/// Continues a name or a variable. Combining accents count, since macOS saves `é` as two characters.
#[inline]
pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '\u{300}'..='\u{36f}')
}

pub fn starts_variable(c: char) -> bool {
    c == '_' || c.is_uppercase()
}

pub fn starts_name(c: char) -> bool {
    c.is_alphabetic() && !c.is_uppercase()
}

/// Glues with its like into names such as `=..` and `→`.
#[inline]
pub fn is_symbol(c: char) -> bool {
    match c {
        '+' | '-' | '*' | '/' | '\\' | '^' | '<' | '>' | '=' | '~' | ':' | '.' | '?' | '@' | '#' | '&'
        | '$' => true,
        _ => !(c.is_ascii() || is_word(c) || is_layout(c) || c.is_control() || is_typographic_quote(c)),
    }
}

pub fn is_typographic_quote(c: char) -> bool {
    matches!(c, '‘' | '’' | '“' | '”' | '«' | '»')
}

/// Whether `name` must be quoted to read back as the same atom.
pub fn needs_quotes(name: &str) -> bool {
    match name.chars().next() {
        Some(first) if starts_name(first) => !name.chars().all(is_word),
        Some(first) if is_symbol(first) => {
            name == "." || name.starts_with("/*") || name.starts_with("./*") || !name.chars().all(is_symbol)
        }
        _ => !matches!(name, "!" | ";" | "{}"),
    }
}

pub fn is_variable_name(name: &str) -> bool {
    name.starts_with(starts_variable) && name.chars().all(is_word)
}
