//! Graphs and trees as DOT or SVG text.

mod dot;
mod layout;
mod svg;
mod terms;

pub use terms::BUILTINS;

const INK: &str = "#263238";

/// What a colour says about a node.
#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Won,
    Lost,
    Max,
    Min,
    Pruned,
}

impl Tone {
    fn fill(self) -> &'static str {
        match self {
            Tone::Plain | Tone::Pruned => "#ffffff",
            Tone::Won => "#cdeccf",
            Tone::Lost => "#ffd9d4",
            Tone::Max => "#ffe8bf",
            Tone::Min => "#d4e7fb",
        }
    }

    fn line(self) -> &'static str {
        match self {
            Tone::Plain => "#607d8b",
            Tone::Won => "#2e7d32",
            Tone::Lost => "#c62828",
            Tone::Max => "#c77700",
            Tone::Min => "#1565c0",
            Tone::Pruned => "#a8b3b9",
        }
    }

    fn text(self) -> &'static str {
        if self == Tone::Pruned { "#8a979e" } else { INK }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stroke {
    Pruned,
    Plain,
    /// A move of the strategy.
    Bold,
}

impl Stroke {
    const ALL: [Stroke; 3] = [Stroke::Pruned, Stroke::Plain, Stroke::Bold];

    fn colour(self) -> &'static str {
        match self {
            Stroke::Pruned => Tone::Pruned.line(),
            Stroke::Plain => "#8799a3",
            Stroke::Bold => INK,
        }
    }

    fn width(self) -> f64 {
        if self == Stroke::Bold { 2.8 } else { 1.2 }
    }
}

pub struct Node {
    /// One line or several.
    pub label: String,
    /// A bold line under the label, or nothing.
    pub note: String,
    pub tone: Tone,
    pub round: bool,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub stroke: Stroke,
}

pub struct Picture {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Sample nodes that explain the colours and shapes.
    pub legend: Vec<Node>,
    /// Whether it is a tree whose nodes come in preorder, to be drawn with its children in that order.
    pub is_tree: bool,
}

impl Node {
    /// The lines to show. Control characters have no place in either format.
    fn lines(&self) -> impl Iterator<Item = String> {
        self.label.lines().chain(self.note.lines()).map(|line| line.replace(char::is_control, " "))
    }
}
