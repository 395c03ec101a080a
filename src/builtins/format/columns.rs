//! The text that `format/2` is building, with its column stops.

use compact_str::CompactString;
use smallvec::SmallVec;

use crate::streams::column_after;

pub struct Columns {
    pub text: String,
    /// How much of `text` is counted in `column`.
    measured: usize,
    column: usize,
    /// The column of the last stop, from which `~+` counts.
    stop: usize,
    /// Where `~t` came since the last stop, and with which character.
    fills: SmallVec<(usize, char), 2>,
}

impl Columns {
    pub fn starting_at(column: usize) -> Self {
        Columns { text: String::with_capacity(64), measured: 0, column, stop: 0, fills: SmallVec::new() }
    }

    pub fn column(&mut self) -> usize {
        let fresh = &self.text[self.measured..];
        if let Some(newline) = fresh.rfind('\n') {
            self.stop = 0;
            self.fills.retain(|&(at, _)| at > self.measured + newline);
        }
        self.column = fresh.chars().fold(self.column, column_after);
        self.measured = self.text.len();
        self.column
    }

    pub fn last_stop(&mut self) -> usize {
        self.column();
        self.stop
    }

    pub fn fill_with(&mut self, c: char) {
        self.fills.push((self.text.len(), c));
    }

    /// Pads the text since the last stop so that it ends at `target`. One that is too long counts as ending
    /// there, so the next columns keep their widths.
    pub fn stop_at(&mut self, target: usize) {
        let padding = target.saturating_sub(self.column());
        if self.fills.is_empty() {
            self.fill_with(' ');
        }
        let (share, extra) = (padding / self.fills.len(), padding % self.fills.len());
        for (from_last, (at, c)) in self.fills.drain(..).rev().enumerate() {
            let fill: CompactString =
                std::iter::repeat_n(c, share + usize::from(from_last < extra)).collect();
            self.text.insert_str(at, &fill);
        }
        self.measured = self.text.len();
        (self.column, self.stop) = (target, target);
    }
}
