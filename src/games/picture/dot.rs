//! Pictures for Graphviz.

use super::{Node, Picture, Stroke, Tone};

impl Picture {
    pub fn to_dot(&self) -> String {
        let mut lines =
            vec!["digraph game {".to_owned(), r#"  node [fontname="monospace", penwidth=1.5];"#.to_owned()];
        if self.is_tree {
            lines.push("  ordering=out;\n  edge [arrowhead=none];".to_owned());
        }
        lines.extend(
            self.nodes.iter().enumerate().map(|(index, node)| format!("  n{index} [{}];", attributes(node))),
        );
        lines.extend(self.edges.iter().map(|edge| {
            let (colour, width) = (edge.stroke.colour(), edge.stroke.width());
            let style = if edge.stroke == Stroke::Pruned { "dashed" } else { "solid" };
            format!(
                r#"  n{} -> n{} [color="{colour}", penwidth={width}, style={style}];"#,
                edge.from, edge.to
            )
        }));
        lines.join("\n") + "\n}\n"
    }
}

fn attributes(node: &Node) -> String {
    // Graphviz also reads HTML entities in a plain label.
    let escape = |line: String| line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    let label = node.lines().map(escape).collect::<Vec<_>>().join(r"\n");
    let rounded = if node.round { ",rounded" } else { "" };
    let dashed = if node.tone == Tone::Pruned { ",dashed" } else { "" };
    let (fill, line, text) = (node.tone.fill(), node.tone.line(), node.tone.text());
    format!(
        r#"label="{label}", shape=box, style="filled{rounded}{dashed}", fillcolor="{fill}", color="{line}", fontcolor="{text}""#
    )
}
