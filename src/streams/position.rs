//! Where a stream stands in its text.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub chars: usize,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 0.
    pub column: usize,
    /// The offset to come back to.
    pub bytes: usize,
}

impl Default for Position {
    fn default() -> Self {
        Position { chars: 0, line: 1, column: 0, bytes: 0 }
    }
}

impl Position {
    #[inline]
    pub fn advance(&mut self, text: &str) {
        self.bytes += text.len();
        // The next term of a file starts with the end of the line before.
        let rest = text.strip_prefix('\n');
        let text = rest.unwrap_or(text);
        if rest.is_some() {
            (self.chars, self.line, self.column) = (self.chars + 1, self.line + 1, 0);
        }
        if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
            self.chars += text.len();
            self.column += text.len();
            return;
        }
        for c in text.chars() {
            self.chars += 1;
            self.line += usize::from(c == '\n');
            self.column = column_after(self.column, c);
        }
    }
}

#[inline]
pub fn column_after(column: usize, c: char) -> usize {
    match c {
        '\n' | '\r' => 0,
        '\t' => (column | 7) + 1,
        '\x08' => column.saturating_sub(1),
        _ => column + 1,
    }
}
