//! What shows where the brush is: the dab that it would leave, and the planes that mirror it.

use crate::editor::tools::{AXIS_COLORS, Workbench};
use crate::geometry::{Ray, Vec3, circle, shading, unit, weights_on};
use crate::input::Pointer;
use crate::paint::DabPreview;
use crate::render::{CursorDraw, DrawList, Overlay};
use crate::scene::Picked;

/// How much of the brush's colour shows before it is pressed.
const TINT: f32 = 0.35;

#[derive(Clone, Copy)]
pub struct Cursor {
    pub picked: Picked,
    pub takes_paint: bool,
    pub sight: Ray,
    /// The way that it last moved, and where it was then.
    pub heading: (Option<Vec3>, Vec3),
}

impl Cursor {
    pub fn new(
        bench: &Workbench,
        pointer: &Pointer,
        (picked, takes_paint): (Picked, bool),
        before: Option<Self>,
    ) -> Self {
        let touch = Ray::new(picked.point + picked.normal * pointer.reach, -picked.normal);
        let sight = pointer.ray.filter(|_| picked.triangle.is_some()).unwrap_or(touch);
        let (way, since) = before.map_or((None, picked.point), |before| before.heading);
        let has_moved = (picked.point - since).norm() > bench.brushes.in_hand().size * 0.1;
        let heading = if has_moved { (unit(picked.point - since), picked.point) } else { (way, since) };
        Self { picked, takes_paint, sight, heading }
    }

    /// Where no dab would be laid it is a small ring, which is crossed out if paint cannot go there.
    pub fn draw(&self, bench: &Workbench, is_pressed: bool, list: &mut DrawList) {
        if self.takes_paint && bench.brushes.kind.lays_dabs() {
            list.cursor = self.dab(bench, is_pressed);
            return;
        }
        let Picked { point, normal, .. } = self.picked;
        let ring = circle(point, normal, bench.gaze().handle_size(point) * if self.takes_paint { 0.7 } else { 2.0 });
        if !self.takes_paint {
            outline(&mut list.overlay, &[ring[0], ring[ring.len() / 2]]);
        }
        outline(&mut list.overlay, &ring);
    }

    fn dab(&self, bench: &Workbench, is_pressed: bool) -> Option<CursorDraw> {
        let (paint, owner) = (bench.brushes.paint(), bench.scene().get(self.picked.object)?.owner());
        let surface = (self.picked.point, self.smooth_normal(bench).unwrap_or(self.picked.normal));
        let to_world = bench.layout().placement(owner).affine();
        let dab = DabPreview::new(&paint.ink, &to_world, &self.sight, surface, self.heading.0)?;
        Some(CursorDraw { dab, tint: paint.shown_color().linear(if is_pressed { 0.0 } else { TINT }) })
    }

    fn smooth_normal(&self, bench: &Workbench) -> Option<Vec3> {
        let Picked { object, point, normal, triangle, .. } = self.picked;
        let (part, triangle) = triangle?;
        let (object, layout) = (bench.scene().get(object)?, bench.layout());
        let (mesh, placed) = (&layout.mesh(object, object.parts.get(part)?), layout.placement(object.id).affine());
        let corners = mesh.corners(*mesh.triangles.get(triangle as usize)?).map(|corner| placed.point(corner));
        let smooth_towards = |face: Vec3| {
            let normals = shading::corner_normals(mesh, triangle, &placed.normal_matrix(), face);
            normals.iter().zip(&weights_on(point, corners)).map(|(normal, weight)| normal * *weight).sum::<Vec3>()
        };
        // The picked normal faces the viewer, and the mesh's own may face away.
        let (front, back) = (smooth_towards(normal), -smooth_towards(-normal));
        unit(front + back - normal)
    }
}

/// White on black, so that it shows on any colour.
pub fn outline(overlay: &mut Overlay, points: &[Vec3]) {
    overlay.line(points.iter().copied(), [0.0, 0.0, 0.0, 0.6], 3.5);
    overlay.line(points.iter().copied(), [1.0; 4], 1.5);
}

/// A frame round the selection for each axis of symmetry.
pub fn draw_mirrors(bench: &Workbench, overlay: &mut Overlay) {
    let symmetry = &bench.brushes.in_hand().symmetry;
    let Some(owner) = bench.project.selected_owner().filter(|_| !symmetry.is_empty()) else { return };
    let bounds = bench.scene().own_bounds(owner.id).or_unit();
    let (bounds, placement) = (bounds.grown(bounds.radius() * 0.08), bench.layout().placement(owner.id));
    for axis in symmetry.iter().map(|&axis| axis as usize) {
        let on_plane = |corner: Vec3| placement.point(corner - Vec3::ith(axis, corner[axis]));
        for edge in bounds.edges().filter(|edge| edge.iter().all(|end| end[axis] > bounds.centre()[axis])) {
            overlay.line(edge.map(on_plane), AXIS_COLORS[axis].linear(0.8), 1.5);
        }
    }
}
