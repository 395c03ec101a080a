//! Pictures that any browser or slide program shows.

use super::layout::{Curve, Layout, Point};
use super::{Node, Picture, Stroke, Tone};

const FONT_SIZE: f64 = 16.0;
const CHAR_WIDTH: f64 = 0.61 * FONT_SIZE;
const LINE_HEIGHT: f64 = 1.2 * FONT_SIZE;
const MARGIN: f64 = 20.0;
const DASHES: &str = r#" stroke-dasharray="5 4""#;

impl Picture {
    pub fn to_svg(&self) -> String {
        let sizes: Vec<Point> = self.nodes.iter().map(size).collect();
        let mut layout =
            if self.is_tree { Layout::of_tree(self, &sizes) } else { Layout::of_graph(self, &sizes) };
        layout.curves.sort_by_key(|curve| curve.stroke);
        let mut placed: Vec<(&Node, Point)> = self.nodes.iter().zip(layout.centres).collect();

        let (low, high) = bounds(&placed, &layout.curves);
        let legend_width: f64 = self.legend.iter().map(|node| size(node).x + MARGIN).sum();
        let mut left = (low.x + high.x - legend_width + MARGIN) / 2.0;
        for node in &self.legend {
            placed.push((node, Point::new(left + size(node).x / 2.0, high.y + 2.5 * MARGIN)));
            left += size(node).x + MARGIN;
        }

        let (low, high) = bounds(&placed, &layout.curves);
        let (x, y) = (low.x - MARGIN, low.y - MARGIN);
        let (width, height) = (high.x + MARGIN - x, high.y + MARGIN - y);
        let mut parts = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="{x:.0} {y:.0} {width:.0} {height:.0}" font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="{FONT_SIZE}" text-anchor="middle">"#
            ),
            format!(r#"<rect x="{x:.0}" y="{y:.0}" width="{width:.0}" height="{height:.0}" fill="white"/>"#),
        ];
        parts.extend(Stroke::ALL.map(arrowhead));
        parts.extend(layout.curves.iter().map(|curve| draw_curve(curve, !self.is_tree)));
        parts.extend(placed.iter().map(|&(node, centre)| draw_node(node, centre)));
        parts.join("\n") + "\n</svg>\n"
    }
}

fn size(node: &Node) -> Point {
    let columns = node.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    let height = node.lines().count().max(1) as f64 * LINE_HEIGHT + 16.0;
    Point::new((columns as f64 * CHAR_WIDTH + 22.0).max(LINE_HEIGHT + 16.0), height)
}

/// The corners of the smallest rectangle that holds everything.
fn bounds(nodes: &[(&Node, Point)], curves: &[Curve]) -> (Point, Point) {
    let corners =
        nodes.iter().flat_map(|(node, centre)| [-0.5, 0.5].map(|side| centre.add(size(node).scale(side))));
    let points = corners.chain(curves.iter().flat_map(|curve| curve.points.iter().copied()));
    points.fold((Point::splat(f64::MAX), Point::splat(f64::MIN)), |(low, high), point| {
        (
            Point::new(low.x.min(point.x), low.y.min(point.y)),
            Point::new(high.x.max(point.x), high.y.max(point.y)),
        )
    })
}

fn arrowhead(stroke: Stroke) -> String {
    let (id, colour, size) = (stroke as usize, stroke.colour(), 6.0 + 2.5 * stroke.width());
    format!(
        r#"<marker id="head{id}" viewBox="0 0 10 10" refX="8" refY="5" markerUnits="userSpaceOnUse" markerWidth="{size}" markerHeight="{size}" orient="auto"><path d="M0 1 L10 5 L0 9 z" fill="{colour}"/></marker>"#
    )
}

fn draw_curve(Curve { points, stroke }: &Curve, directed: bool) -> String {
    let points: Vec<String> = points.iter().map(|point| format!("{:.1},{:.1}", point.x, point.y)).collect();
    let (start, rest, colour, width) = (&points[0], points[1..].join(" "), stroke.colour(), stroke.width());
    let dashes = if *stroke == Stroke::Pruned { DASHES } else { "" };
    let head =
        if directed { format!(r#" marker-end="url(#head{})""#, *stroke as usize) } else { String::new() };
    format!(
        r#"<path d="M{start} C{rest}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}{head}/>"#
    )
}

fn draw_node(node: &Node, centre: Point) -> String {
    let Point { x: width, y: height } = size(node);
    let (x, y, radius) = (centre.x - width / 2.0, centre.y - height / 2.0, if node.round { 17 } else { 2 });
    let (fill, line, ink) = (node.tone.fill(), node.tone.line(), node.tone.text());
    let dashes = if node.tone == Tone::Pruned { DASHES } else { "" };
    let mut text = format!(
        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}" fill="{fill}" stroke="{line}" stroke-width="1.6"{dashes}/>"#
    );
    for (row, line) in node.lines().enumerate() {
        let line = line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let weight = if row < node.label.lines().count() { "" } else { r#" font-weight="bold""# };
        let baseline = y + 4.0 + (row + 1) as f64 * LINE_HEIGHT;
        text += &format!(
            r#"<text x="{:.1}" y="{baseline:.1}" fill="{ink}" xml:space="preserve"{weight}>{line}</text>"#,
            centre.x
        );
    }
    text
}
