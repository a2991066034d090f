//! What there is to draw, with nothing of the document in it.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::geometry::{Affine, Bounds, Copies, Mesh, Posing, Vec3, perpendicular, unit};
use crate::material::{Factors, Material};
use crate::paint::{Padding, Raster};

/// Linear, with straight alpha.
pub type Rgba = [f32; 4];

#[derive(Default)]
pub struct DrawList {
    pub meshes: Vec<MeshDraw>,
    pub lights: Vec<super::LightDraw>,
    pub sky: super::SkyDraw,
    pub overlay: Overlay,
    /// A controller's ray, which is drawn over the panels too.
    pub pointing: Overlay,
    /// Without one, there is no ambient occlusion.
    pub focus: Option<Focus>,
    pub veil: Veil,
    pub cursor: Option<super::CursorDraw>,
    pub blob: Option<Blob>,
}

/// Where the user is looking, and at what scale.
#[derive(Clone, Copy)]
pub struct Focus {
    pub centre: Vec3,
    /// About how much of the world around it they see, which gets the sharpest shadows.
    pub radius: f32,
    /// From how far one surface hides the sky from another.
    pub contact: f32,
}

/// A soft shadow that no light casts, on every surface within a ball. It shows where the walker will come down.
#[derive(Clone, Copy)]
pub struct Blob {
    pub centre: Vec3,
    pub radius: f32,
}

pub struct MeshDraw {
    pub mesh: Arc<Mesh>,
    pub placed: Affine,
    /// Without one, the mesh is at rest.
    pub posing: Option<Arc<Posing>>,
    /// It is drawn once for each of these, with `placed` before that and the affine after.
    pub copies: Option<(Arc<Copies>, Affine)>,
    pub material: Arc<Material>,
    pub factors: Factors,
    /// For each role that drives the material.
    pub paint: [Option<PaintDraw>; 7],
    /// Where gravity is painted.
    pub glow: Option<PaintDraw>,
    pub casts_shadow: bool,
    pub takes_cursor: bool,
}

impl MeshDraw {
    pub(super) fn bounds(&self) -> Bounds {
        match &self.copies {
            Some((copies, to_world)) => copies.bounds.transformed(to_world),
            None => self.mesh.bounds_in(self.posing.as_deref()).transformed(&self.placed),
        }
    }

    pub(super) fn is_mirrored(&self) -> bool {
        self.placed.mirrors() != self.copies.as_ref().is_some_and(|(_, to_world)| to_world.mirrors())
    }

    /// Its posing, if that moves it.
    pub(super) fn pose(&self) -> Option<&Arc<Posing>> {
        self.posing.as_ref().filter(|posing| self.mesh.bound_to(posing).is_some())
    }
}

pub struct PaintDraw {
    /// The same from frame to frame, so that only the tiles that changed are sent again.
    pub key: u64,
    pub raster: Arc<Raster>,
    pub padding: Arc<Padding>,
    /// It takes the place of the material's own value, rather than lying over it.
    pub covers: bool,
    /// For height, whose raster has slopes.
    pub metres_per_unit: f32,
    /// A coarse image, for as long as the real one is being made.
    pub is_draft: bool,
}

/// Darkness over the view, each from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Veil {
    pub fade: f32,
    pub vignette: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Segment {
    pub ends: [Vec3; 2],
    pub color: Rgba,
    /// In points, at any distance.
    pub width: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    pub position: Vec3,
    pub color: Rgba,
}

/// Lines and small solids over the scene, dimmer where something hides them.
#[derive(Default)]
pub struct Overlay {
    pub segments: Vec<Segment>,
    pub corners: Vec<Corner>,
}

impl Overlay {
    pub fn line(&mut self, points: impl IntoIterator<Item = Vec3>, color: Rgba, width: f32) {
        let mut previous = None;
        for point in points {
            if let Some(start) = previous {
                self.segments.push(Segment { ends: [start, point], color, width });
            }
            previous = Some(point);
        }
    }

    pub fn arrow(&mut self, from: Vec3, way: Vec3, color: Rgba, width: f32) {
        let Some(direction) = unit(way) else { return };
        let (tip, aside) = (from + way, perpendicular(direction) * way.norm() * 0.14);
        self.line([from, tip], color, width);
        for barb in [aside, direction.cross(&aside)] {
            self.line([tip - way * 0.32 + barb, tip, tip - way * 0.32 - barb], color, width);
        }
    }

    /// A convex mesh, shaded as if lit from over the shoulder of `eye`.
    pub fn solid(&mut self, mesh: &Mesh, placed: &Affine, color: Rgba, eye: Vec3) {
        let to_eye = unit(eye - placed.translation).unwrap_or_default();
        let light = unit(to_eye + Vec3::new(0.2, 0.5, 0.1)).unwrap_or_default();
        let normals = placed.normal_matrix();
        self.corners.extend(mesh.triangles.iter().flatten().map(|&vertex| {
            let normal = unit(normals * mesh.normals[vertex as usize]).unwrap_or_default();
            let shade = 0.3 + 0.7 * normal.dot(&light).max(0.0);
            let [red, green, blue, alpha] = color;
            Corner {
                position: placed.point(mesh.positions[vertex as usize]),
                color: [red * shade, green * shade, blue * shade, alpha],
            }
        }));
    }
}
