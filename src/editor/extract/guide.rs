//! What shows the way to the tour's target: a ring round it, or an arrow while it is out of view.

use crate::editor::tools::{ACCENT, Workbench};
use crate::geometry::{Bounds, Vec2, circle};
use crate::render::Overlay;

/// Tangents of angles from the middle of the view: beyond which a thing counts as out of it, and the arrow's two ends.
const EDGE: f32 = 0.44;
const ARROW: [f32; 2] = [0.2, 0.3];

pub fn draw(bench: &Workbench, target: Bounds, overlay: &mut Overlay) {
    let view = bench.viewpoint.view(&bench.simulation);
    let (seen, color) = (view.pose.local_point(target.centre()), ACCENT.linear(1.0));
    if seen.norm() < target.radius() * 1.2 || view.orthographic.is_some() {
        return;
    }
    if seen.xy().norm() < -seen.z * EDGE {
        let towards = (target.centre() - view.pose.position).normalize();
        return overlay.line(circle(target.centre(), towards, target.radius()), ACCENT.linear(0.8), 2.0);
    }
    // Eyes in a headset have to converge on it, so there it is at arm's length.
    let depth = bench.viewpoint.rig().map_or(view.near * 4.0, |rig| rig.scale());
    let way = seen.xy().try_normalize(1e-6).unwrap_or(Vec2::x());
    let at =
        |along: f32, aside: f32| view.pose.point((way * along + Vec2::new(-way.y, way.x) * aside).push(-1.0) * depth);
    for (color, width) in [([0.0, 0.0, 0.0, 0.6], 8.0), (color, 5.0)] {
        overlay.line([at(ARROW[0], 0.0), at(ARROW[1], 0.0)], color, width);
        overlay.line([at(ARROW[1] - 0.03, 0.03), at(ARROW[1], 0.0), at(ARROW[1] - 0.03, -0.03)], color, width);
    }
}
