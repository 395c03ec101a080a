//! Pictures as the library describes them.

use super::{Edge, Node, Picture, Stroke, Tone};
use crate::games::parts;
use crate::machine::{Arg, Machine, builtins};
use crate::term::{Atom, Cell, Error, Result, View};

builtins! {
    /// '$picture'(+Format, +Kind, +Nodes, +Edges, +Legend, -Text) is det.
    /// Text is the `svg` or `dot` of a `tree` or a `graph`.
    pure det "$picture"(m, format: Atom, kind: Atom, nodes: Vec<Node>, edges: Vec<Edge>, legend: Vec<Node>, text: Cell) {
        if nodes.is_empty() || edges.iter().any(|edge| edge.from.max(edge.to) >= nodes.len()) {
            return Err(Error::domain("picture", m.arg(2)).with_message("there is nothing to draw"));
        }
        let picture = Picture { nodes, edges, legend, is_tree: m.heap.atoms.text(kind) == "tree" };
        let drawn = if m.heap.atoms.text(format) == "dot" { picture.to_dot() } else { picture.to_svg() };
        let drawn = m.heap.string(&drawn);
        Ok(m.heap.unify(text, drawn))
    }
}

fn text(m: &Machine, cell: Cell) -> Result<&str> {
    match m.heap.view(cell) {
        View::Atom(atom) => Ok(m.heap.atoms.text(atom)),
        View::Str(text) => Ok(text),
        _ => Err(Error::expected("text", cell)),
    }
}

/// `node(Label, Note, Tone, Shape)`.
impl Arg for Node {
    fn read(m: &mut Machine, cell: Cell) -> Result<Node> {
        let [label, note, tone, shape] = parts(&m.heap, cell)?;
        let tone = match text(m, tone)? {
            "won" => Tone::Won,
            "lost" => Tone::Lost,
            "max" => Tone::Max,
            "min" => Tone::Min,
            "pruned" => Tone::Pruned,
            _ => Tone::Plain,
        };
        Ok(Node {
            label: text(m, label)?.into(),
            note: text(m, note)?.into(),
            tone,
            round: text(m, shape)? == "round",
        })
    }
}

/// `edge(From, To, Stroke)`, with nodes counted from 1.
impl Arg for Edge {
    fn read(m: &mut Machine, cell: Cell) -> Result<Edge> {
        let [from, to, stroke] = parts(&m.heap, cell)?;
        let stroke = match text(m, stroke)? {
            "bold" => Stroke::Bold,
            "pruned" => Stroke::Pruned,
            _ => Stroke::Plain,
        };
        Ok(Edge {
            from: usize::read(m, from)?.wrapping_sub(1),
            to: usize::read(m, to)?.wrapping_sub(1),
            stroke,
        })
    }
}
