//! A slice of space filled with arrows of the blended field.

use super::Editor;
use crate::forces::{Neighbourhood, Producer, Receiver};
use crate::geometry::{Vec3, unit};
use crate::physics::STEP;
use crate::render::Overlay;
use crate::scene::ObjectId;

/// Arrows from the middle of the slice to its edge.
const HALF_WIDTH: i16 = 16;

/// It passes through where the user is looking, across the axis that they look along most.
struct Slice {
    middle: Vec3,
    axis: usize,
    spacing: f32,
}

impl Editor {
    fn slice(&self) -> Option<Slice> {
        self.options.field.then_some(())?;
        let (eye, (focus, radius)) = (self.view().pose, self.focus());
        let is_inside = self.rig().is_some() || self.run.is_on_foot;
        let (mut middle, axis) = (if is_inside { eye.ray().at(radius * 0.4) } else { focus }, eye.forward().iamax());
        // In steps, so that the arrows stand still while the view moves.
        let spacing = (radius / if is_inside { 24.0 } else { 13.0 }).log2().mul_add(2.0, 0.5).floor().exp2().sqrt();
        for other in (0..3).filter(|&other| other != axis || is_inside) {
            middle[other] = (middle[other] / spacing).round() * spacing;
        }
        Some(Slice { middle, axis, spacing })
    }

    /// The blended vector and the producer that wins, for what the field view shows.
    fn sample(&self, point: Vec3, near: &mut Neighbourhood) -> Option<(Vec3, &Producer)> {
        let (field, receiver) = (self.world.field(), Receiver::default());
        let force_type = self.options.field_type.as_ref().and_then(|name| self.scene().force_types.index_of(name).ok());
        let winner = field.winner(point, &receiver, force_type, near)?;
        let vector = match force_type {
            Some(force_type) => field.value(point, &receiver, force_type, near),
            None => field.pull(point, &receiver, STEP, near).total,
        };
        Some((vector, winner))
    }

    pub(super) fn draw_field(&self, overlay: &mut Overlay) {
        let Some(Slice { middle, axis, spacing }) = self.slice() else { return };
        let steps = |side: usize| {
            (-HALF_WIDTH..=HALF_WIDTH).map(move |step| Vec3::ith((axis + side) % 3, f32::from(step) * spacing))
        };
        let near = &mut Neighbourhood::default();
        for point in steps(1).flat_map(|across| steps(2).map(move |along| middle + across + along)) {
            let Some((vector, winner)) = self.sample(point, near) else { continue };
            let Some(force_type) = self.scene().force_types.all().get(winner.force_type) else { continue };
            // Ordinary gravity fills two thirds of a cell, and nothing overflows it.
            let way = unit(vector).unwrap_or_default() * spacing * 0.95 * vector.norm() / (vector.norm() + 4.0);
            overlay.arrow(point - way / 2.0, way, force_type.color.linear(0.9), 1.5);
        }
    }

    /// Words for the field where the pointer meets the slice.
    pub fn field_reading(&self) -> Option<String> {
        let slice = self.slice()?;
        let ray = if self.mode == super::Mode::Walk && self.rig().is_none() {
            self.view().pose.ray()
        } else {
            self.pointer?.ray?
        };
        let point = ray.at(ray.meet_plane(slice.middle, Vec3::ith(slice.axis, 1.0))?);
        let Some((vector, winner)) = self.sample(point, &mut Neighbourhood::default()) else {
            return Some("No force here".into());
        };
        let unit = if self.options.field_type.is_some() { "" } else { " m/s²" };
        Some(format!("{} wins: {:.2}{unit}", self.scene().get(ObjectId(winner.owner))?.name(), vector.norm()))
    }
}
