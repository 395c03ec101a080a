//! Where the nodes and edges of a picture go.

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
pub use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

use super::{Picture, Stroke};

const SIBLING_GAP: f64 = 12.0;
const LEVEL_GAP: f64 = 56.0;

/// An edge as a start point, then two control points and an end point for each cubic curve.
pub struct Curve {
    pub points: Vec<Point>,
    pub stroke: Stroke,
}

#[derive(Default)]
pub struct Layout {
    pub centres: Vec<Point>,
    pub curves: Vec<Curve>,
}

impl Layout {
    /// Leaves go side by side, and each parent above the middle of its children.
    pub fn of_tree(picture: &Picture, sizes: &[Point]) -> Layout {
        let children =
            |parent| picture.edges.iter().filter(move |edge| edge.from == parent).map(|edge| edge.to);
        let mut spans = vec![0.0; sizes.len()];
        for node in (0..sizes.len()).rev() {
            spans[node] =
                children(node).map(|child| spans[child]).sum::<f64>().max(sizes[node].x + SIBLING_GAP);
        }
        let level = sizes.iter().map(|size| size.y).fold(0.0, f64::max) + LEVEL_GAP;
        let mut centres = vec![Point::zero(); sizes.len()];
        for node in 0..sizes.len() {
            let mut left = centres[node].x - children(node).map(|child| spans[child]).sum::<f64>() / 2.0;
            for child in children(node) {
                centres[child] = Point::new(left + spans[child] / 2.0, centres[node].y + level);
                left += spans[child];
            }
        }
        let rim = |node: usize, side: f64| {
            Point::new(centres[node].x, centres[node].y + side * sizes[node].y / 2.0)
        };
        let curves = picture.edges.iter().map(|edge| {
            let (start, end) = (rim(edge.from, 1.0), rim(edge.to, -1.0));
            Curve { points: vec![start, start, end, end], stroke: edge.stroke }
        });
        Layout { curves: curves.collect(), centres }
    }

    /// A layered drawing, in which edges lead down wherever no cycle prevents it.
    pub fn of_graph(picture: &Picture, sizes: &[Point]) -> Layout {
        let mut graph = VisualGraph::new(Orientation::TopToBottom);
        let handles: Vec<_> = sizes
            .iter()
            .map(|&size| {
                graph.add_node(Element::create(
                    ShapeKind::new_box(""),
                    StyleAttr::simple(),
                    Orientation::LeftToRight,
                    size,
                ))
            })
            .collect();
        for edge in &picture.edges {
            // The line width is the one thing that reaches the backend, so it carries the stroke.
            let look = StyleAttr { line_width: edge.stroke as usize, ..StyleAttr::simple() };
            graph.add_edge(Arrow { look, ..Arrow::simple("") }, handles[edge.from], handles[edge.to]);
        }
        let mut layout = Layout::default();
        graph.do_it(false, false, false, &mut layout);
        layout.centres = handles.iter().map(|&handle| graph.pos(handle).center()).collect();
        layout
    }
}

/// Collects the routes of the edges; the nodes are drawn from their centres.
impl RenderBackend for Layout {
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        heads: (bool, bool),
        look: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        // The path is the start with its control point, then each further point after its own.
        let mut points = vec![path[0].0, path[0].1];
        for &(control, point) in &path[1..] {
            points.extend([control, point, point.add(point.sub(control))]);
        }
        points.pop();
        if heads.0 {
            points.reverse();
        }
        self.curves.push(Curve { points, stroke: Stroke::ALL[look.line_width] });
    }

    fn draw_rect(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>, _: Option<ClipHandle>) {}

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_text(&mut self, _: Point, _: &str, _: &StyleAttr) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
