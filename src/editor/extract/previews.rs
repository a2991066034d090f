//! Lines that show where each producer acts, and which way.

use crate::editor::tools::{FrameTool, Mode, Toolbox, Workbench};
use crate::forces::{ForceKind, Producer};
use crate::geometry::outline;
use crate::geometry::{Vec3, circle, turn_about};
use crate::material::Srgb;
use crate::render::Overlay;
use crate::scene::ObjectId;

const DISABLED: Srgb = Srgb::hex(0x9a9a9a);
const SIDE_ON: Srgb = Srgb::hex(0xf5e27a);

pub fn draw(bench: &Workbench, tools: &Toolbox, overlay: &mut Overlay) {
    let world = bench.simulation.world();
    let (shows_all, is_editing) = (bench.viewpoint.options.previews, bench.mode() == Mode::Edit);
    let tuned = tools.get::<FrameTool>().tuned();
    let is_selected = |producer: &Producer| is_editing && bench.project.selection.contains(ObjectId(producer.owner));
    let is_shown =
        |producer: &Producer| shows_all || producer.settings.preview || tuned == Some(ObjectId(producer.owner));
    let producers = world.field().producers();
    let has_focus = producers.iter().any(|producer| is_shown(producer) && is_selected(producer));
    let mut counts = vec![0; bench.scene().force_types.all().len()];
    for producer in producers {
        let of_type = bench.scene().force_types.all().get(producer.force_type).zip(counts.get_mut(producer.force_type));
        let own = of_type.map(|(force_type, count)| varied(force_type.color, std::mem::replace(count, *count + 1)));
        if is_shown(producer) {
            let (first, color) =
                (overlay.segments.len(), own.filter(|_| producer.settings.enabled).unwrap_or(DISABLED));
            preview(overlay, producer, color);
            for segment in overlay.segments[first..].iter_mut().filter(|_| has_focus) {
                if is_selected(producer) { segment.width *= 1.5 } else { segment.color[3] *= 0.3 }
            }
        }
    }
    for area in world.side_on_areas() {
        if shows_all || is_editing && bench.project.selection.contains(area.id) {
            for edge in area.bounds.edges() {
                overlay.line(edge.map(|end| area.pose.point(end)), SIDE_ON.linear(0.8), 1.5);
            }
            overlay.arrow(area.eye, (area.pose.position - area.eye) * 0.2, SIDE_ON.linear(1.0), 2.0);
        }
    }
}

/// A type's first force has its colour. Each further one has the hue turned by the golden angle, far from all before it.
fn varied(Srgb(color): Srgb, index: u32) -> Srgb {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let turned =
        turn_about(Vec3::repeat(1.0).normalize(), index as f32 * GOLDEN_ANGLE) * Vec3::from(color.map(f32::from));
    Srgb(turned.map(|level| level.round() as u8).into())
}

/// The shape in a strong line, the full-strength shell in a plain one, and the end of the falloff in dashes.
fn preview(overlay: &mut Overlay, producer: &Producer, color: Srgb) {
    let pose = producer.pose();
    let shell = |distance: f32| match (&producer.solid, producer.settings.kind) {
        (Some(solid), _) => outline::outline(solid, distance),
        (None, ForceKind::Point) => (0..3).map(|axis| circle(Vec3::zeros(), Vec3::ith(axis, 1.0), distance)).collect(),
        (None, _) => Vec::new(),
    };
    for (distance, alpha, width) in
        [(0.0, 1.0, 2.0), (producer.range, 0.7, 1.5)].into_iter().take(if producer.range > 0.0 { 2 } else { 1 })
    {
        shell(distance)
            .into_iter()
            .for_each(|line| overlay.line(line.into_iter().map(|point| pose.point(point)), color.linear(alpha), width));
    }
    for line in producer.reach().filter(|reach| *reach > producer.range).map(shell).unwrap_or_default() {
        let dashes = if line.len() == 2 { 8 } else { 1 };
        for (ends, dash) in line.windows(2).flat_map(|ends| (0..dashes).map(move |dash| (ends, dash))) {
            let at = |share: f32| pose.point(ends[0].lerp(&ends[1], (dash as f32 + share) / dashes as f32));
            overlay.line([at(0.0), at(0.5)], color.linear(0.5), 1.5);
        }
    }
    for line in producer.confines().map(|within| outline::outline(within, 0.0)).unwrap_or_default() {
        overlay.line(line.into_iter().map(|point| pose.point(point)), color.linear(0.7), 1.5);
    }
    let sign = if producer.signed_strength() == 0.0 { 0.0 } else { producer.signed_strength().signum() };
    for (middle, way) in arrows(producer) {
        overlay.arrow(middle - way * sign / 2.0, way * sign, color.linear(1.0), 2.0);
    }
}

/// The middle of each arrow, and its length and direction.
fn arrows(producer: &Producer) -> Vec<(Vec3, Vec3)> {
    let (pose, extent) = (producer.pose(), producer.reach().unwrap_or(producer.range));
    let extent = if producer.range > 0.0 { producer.range } else { extent };
    let inwards = |(point, outward): (Vec3, Vec3)| {
        (pose.point(point + outward * extent * 0.6), pose.rotation * -outward * extent * 0.5)
    };
    match (producer.settings.kind, &producer.solid) {
        (ForceKind::Global, _) => vec![(pose.position, producer.direction() * 2.0)],
        (ForceKind::Point, _) => {
            (0..6).map(|side| (Vec3::zeros(), Vec3::ith(side / 2, [1.0, -1.0][side % 2]))).map(inwards).collect()
        }
        (ForceKind::Zone, Some(solid)) => {
            let (bounds, way) = (solid.bounds(), producer.direction());
            let length =
                bounds.half_size().dot(&(pose.rotation.inverse() * way).abs()).min(bounds.half_size().mean()) * 0.9;
            vec![(pose.point(bounds.centre()), way * length)]
        }
        (_, solid) => solid.iter().flat_map(|solid| outline::landmarks(solid)).map(inwards).collect(),
    }
}
