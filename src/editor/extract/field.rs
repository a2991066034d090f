//! A slice of space filled with arrows of the blended field.

use crate::editor::tools::{Toolbox, Workbench};
use crate::forces::{Neighbourhood, Producer, Receiver};
use crate::geometry::{Vec3, unit};
use crate::physics::STEP;
use crate::render::{Focus, Overlay};
use crate::scene::ObjectId;

/// Arrows from the middle of the slice to its edge.
const HALF_WIDTH: i16 = 16;

/// It passes through where the user is looking, across the axis that they look along most.
struct Slice {
    middle: Vec3,
    axis: usize,
    spacing: f32,
}

impl Slice {
    /// `None` while the field view is off.
    fn of(bench: &Workbench) -> Option<Self> {
        if !bench.viewpoint.options.field {
            return None;
        }
        let eye = bench.eye();
        let axis = eye.forward().iamax();
        let Focus { centre: focus, radius, .. } = bench.viewpoint.focus(&bench.simulation);
        let is_inside = bench.viewpoint.rig().is_some() || bench.simulation.is_on_foot();
        let (mut middle, cells) = if is_inside { (eye.ray().at(radius * 0.4), 24.0) } else { (focus, 13.0) };
        // In steps of √2, and on a grid, so that the arrows stand still while the view moves.
        let spacing = ((radius / cells).log2() * 2.0).round().exp2().sqrt();
        for other in (0..3).filter(|&other| other != axis || is_inside) {
            middle[other] = (middle[other] / spacing).round() * spacing;
        }
        Some(Self { middle, axis, spacing })
    }
}

/// The blended vector and the producer that wins, for the type that the field view shows.
fn sample<'a>(bench: &'a Workbench, point: Vec3, near: &mut Neighbourhood) -> Option<(Vec3, &'a Producer)> {
    let (field, receiver) = (bench.simulation.world().field(), Receiver::default());
    let shown = bench.viewpoint.options.field_type.as_ref();
    let force_type = shown.and_then(|name| bench.scene().force_types.index_of(name).ok());
    let winner = field.winner(point, &receiver, force_type, near)?;
    let vector = match force_type {
        Some(force_type) => field.value(point, &receiver, force_type, near),
        None => field.pull(point, &receiver, STEP, near).total,
    };
    Some((vector, winner))
}

pub fn draw(bench: &Workbench, overlay: &mut Overlay) {
    let Some(Slice { middle, axis, spacing }) = Slice::of(bench) else { return };
    let steps = |side: usize| {
        (-HALF_WIDTH..=HALF_WIDTH).map(move |step| Vec3::ith((axis + side) % 3, f32::from(step) * spacing))
    };
    let near = &mut Neighbourhood::default();
    for point in steps(1).flat_map(|across| steps(2).map(move |along| middle + across + along)) {
        let Some((vector, winner)) = sample(bench, point, near) else { continue };
        let Some(force_type) = bench.scene().force_types.all().get(winner.force_type) else { continue };
        // Ordinary gravity fills two thirds of a cell, and nothing overflows it.
        let way = unit(vector).unwrap_or_default() * spacing * 0.95 * vector.norm() / (vector.norm() + 4.0);
        overlay.arrow(point - way / 2.0, way, force_type.color.linear(0.9), 1.5);
    }
}

/// Words for the field where the pointer meets the slice.
pub fn field_reading(bench: &Workbench, tools: &Toolbox) -> Option<String> {
    let slice = Slice::of(bench)?;
    let ray = tools.pointer()?.ray?;
    let point = ray.at(ray.meet_plane(slice.middle, Vec3::ith(slice.axis, 1.0))?);
    let Some((vector, winner)) = sample(bench, point, &mut Neighbourhood::default()) else {
        return Some("No force here".into());
    };
    let unit = if bench.viewpoint.options.field_type.is_some() { "" } else { " m/s²" };
    Some(format!("{} wins: {:.2}{unit}", bench.scene().get(ObjectId(winner.owner))?.name(), vector.norm()))
}
