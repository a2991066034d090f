//! A little paint on a texture that tiles, as a thin skin over the bare surface.
//!
//! glTF has one map for each property, so paint is usually baked into the material's own. But a ground whose texture
//! repeats a hundred times has more texels than any one image could hold, and would come out as a blur. There the material
//! is left as it is, and the painted triangles are written a second time, just above themselves and blended.

use std::sync::Arc;

use image::{GrayImage, RgbaImage};

use crate::formats::baker::Baker;
use crate::geometry::uv::doubled_area;
use crate::geometry::{Mesh, Vec2, face_normal};
use crate::material::Alpha;
use crate::paint::{Ply, Role, TILE};
use crate::scene::PaintUvs;

/// Baking may lose a map no more than this share of its texels.
const MOST_LOST: f32 = 0.75;
/// Whoever picks a smaller image than this has asked for the blur.
const LEAST_SIDE: u32 = 2048;
/// Blended surfaces cost more and cast no shadows, so with more of the image painted than this, it is baked all the same.
const MOST_COVERED: f32 = 0.25;
/// How far above the surface it lies, in the mesh's radii.
const LIFT: f32 = 5e-5;

pub struct Overlay {
    size: [u32; 2],
    /// Whether each tile has paint, row by row.
    tiles: Vec<bool>,
}

impl Overlay {
    /// With its base colour, whose alpha is how much it covers. `None` where baking serves.
    pub fn of(baker: &Baker) -> Option<(Self, RgbaImage)> {
        let (slot, size) = (&baker.owner.slots[baker.slot], baker.painted_size(&Role::DRIVING)?);
        let painted = || Role::DRIVING.into_iter().filter_map(|role| baker.painted(role));
        let can_lie_over = slot.paint_uvs == Some(PaintUvs::New)
            && slot.material.variants.is_empty()
            && baker.pieces().iter().all(|piece| piece.mesh.binding.is_none())
            && baker.owner.properties.finish(slot.material.factors).alpha == Alpha::Opaque
            && painted().all(|channel| Ply::lie_on_base(&baker.plies(channel)));
        if !can_lie_over || !painted().any(|channel| would_blur(baker, channel.role, channel.sizes[baker.slot])) {
            return None;
        }
        let coverage = baker.coverage(&Role::DRIVING, size);
        let covered = coverage.iter().filter(|alpha| **alpha > 0).count();
        (covered as f32 <= coverage.len() as f32 * MOST_COVERED)
            .then(|| (Self::around(&coverage), color_of(baker, &coverage)))
    }

    fn around(coverage: &GrayImage) -> Self {
        let [across, down] = [coverage.width(), coverage.height()].map(|side| side.div_ceil(TILE));
        let mut tiles = vec![false; (across * down) as usize];
        for (x, y, _) in coverage.enumerate_pixels().filter(|(.., alpha)| alpha[0] > 0) {
            tiles[(y / TILE * across + x / TILE) as usize] = true;
        }
        Self { size: coverage.dimensions().into(), tiles }
    }

    fn touches(&self, [a, b, c]: [Vec2; 3]) -> bool {
        let tile = |uv: Vec2, axis: usize| ((uv[axis] * self.size[axis] as f32) as u32).min(self.size[axis] - 1) / TILE;
        let [columns, mut rows] = [0, 1].map(|axis| tile(a.inf(&b).inf(&c), axis)..=tile(a.sup(&b).sup(&c), axis));
        rows.any(|row| columns.clone().any(|column| self.tiles[(row * self.size[0].div_ceil(TILE) + column) as usize]))
    }

    /// Those of a mesh's triangles that have paint, lifted. `None` if none has.
    pub fn mesh_over(&self, mesh: &Mesh) -> Option<Arc<Mesh>> {
        let has_paint = |triangle: &&[u32; 3]| {
            self.touches(triangle.map(|vertex| mesh.paint_uvs.get(vertex as usize).copied().unwrap_or_default()))
        };
        let sources: Vec<u32> = mesh.triangles.iter().filter(has_paint).flatten().copied().collect();
        let triangles = (0..sources.len() as u32 / 3).map(|index| [0, 1, 2].map(|corner| index * 3 + corner));
        let (mut skin, lift) = (mesh.reindexed(&sources, triangles.collect()), mesh.bounds().radius() * LIFT);
        for (corners, first) in skin.positions.as_chunks_mut::<3>().0.iter_mut().zip((0..).step_by(3)) {
            let face = face_normal(*corners).unwrap_or_default();
            (0..3).for_each(|corner| corners[corner] += skin.normals.get(first + corner).unwrap_or(&face) * lift);
        }
        (!sources.is_empty()).then(|| Arc::new(skin))
    }
}

/// Whether the material's own map for a role shows many more texels on the surface than an image of this size would.
fn would_blur(baker: &Baker, role: Role, [width, height]: [u32; 2]) -> bool {
    let kind = if role == Role::Height { Role::Normal } else { role }.map_kind();
    let Some(map) = kind.and_then(|kind| baker.owner.material(baker.slot).map(kind)) else { return false };
    let area = |mesh: &Mesh, uvs: &[Vec2]| {
        let corners =
            |triangle: &[u32; 3]| triangle.map(|vertex| uvs.get(vertex as usize).copied().unwrap_or_default());
        mesh.triangles.iter().map(|triangle| doubled_area(corners(triangle)).abs()).sum::<f32>()
    };
    let meshes = || baker.pieces().iter().map(|piece| &*piece.mesh);
    let own = meshes().map(|mesh| area(mesh, &map.uvs_on(mesh))).sum::<f32>() * map.image.pixels.len() as f32 / 4.0;
    let texels = (width * height).max(LEAST_SIDE * LEAST_SIDE) as f32;
    meshes().map(|mesh| area(mesh, &mesh.paint_uvs)).sum::<f32>() * texels < own * (1.0 - MOST_LOST)
}

/// Blending will thin the paint by the coverage, so here it is as thick as that leaves right.
fn color_of(baker: &Baker, coverage: &GrayImage) -> RgbaImage {
    let mut color = baker.image(Role::BaseColor, coverage.dimensions().into());
    let alone = baker.painted(Role::BaseColor).map(|channel| baker.paint_alone(channel));
    let alone = alone.filter(|alone| alone.dimensions() == color.dimensions());
    for (x, y, pixel) in color.enumerate_pixels_mut() {
        let alpha = coverage[(x, y)][0];
        if let Some(paint) = alone.as_ref().map(|alone| alone[(x, y)]).filter(|paint| paint[3] > 0) {
            let share = f32::from(paint[3]) / f32::from(alpha);
            (0..3).for_each(|part| {
                pixel[part] = (f32::from(pixel[part]) * (1.0 - share) + f32::from(paint[part]) * share) as u8
            });
        }
        pixel[3] = alpha;
    }
    color
}
