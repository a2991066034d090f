//! New UVs, for meshes whose own cannot hold paint.
//!
//! The `uvunwrap` crate does all of it for a small model. Its packing would take a minute on a level, so a large model's
//! islands are nested here. Its flattening would take as long on a scan, so a dense model's islands are projected here too.

mod packing;
mod projection;

use anyhow::{Context, Result, ensure};
use uvunwrap::{Density, Options, Packing};

use super::uv::Patch;
use super::{Mesh, Vec2, Vec3};
use crate::jobs::Progress;

/// A model with more triangles than this is large.
const MOST_NESTED: usize = 8000;
/// One material's part of a model is dense if it has more than this.
const MOST_FLATTENED: usize = 200_000;

/// One mesh, cut into islands.
struct Cut {
    /// For each vertex, the mesh's own.
    sources: Vec<u32>,
    triangles: Vec<[u32; 3]>,
    uvs: Vec<Vec2>,
    /// For each vertex. The numbers are shared by all meshes that are unwrapped together.
    islands: Vec<Option<u32>>,
}

/// Copies of the meshes whose `paint_uvs` share one square of `resolution` texels without overlap. They are one
/// material's part of a model that has `model_triangles` in all.
pub fn unwrap(patches: &[Patch], resolution: u32, model_triangles: usize, progress: &Progress) -> Result<Vec<Mesh>> {
    let is_dense = patches.iter().map(|patch| patch.mesh.triangles.len()).sum::<usize>() > MOST_FLATTENED;
    let is_large = is_dense || model_triangles > MOST_NESTED;
    let too_many = || format!("its islands do not fit in {resolution} texels; choose a higher resolution");
    let mut cuts = match is_dense {
        true => projection::cut(patches, progress)?,
        false => flattened(patches, resolution, is_large, progress)?.with_context(too_many)?,
    };
    ensure!(!is_large || packing::pack(&mut cuts, resolution, progress)?, too_many());
    let unwrapped = |(patch, cut): (&Patch, Cut)| {
        let mut mesh = patch.mesh.reindexed(&cut.sources, cut.triangles);
        mesh.paint_uvs = cut.uvs;
        mesh
    };
    Ok(patches.iter().zip(cuts).map(unwrapped).collect())
}

/// Packed as well, unless the model `is_large`. `None` if they do not fit.
fn flattened(patches: &[Patch], resolution: u32, is_large: bool, progress: &Progress) -> Result<Option<Vec<Cut>>> {
    let placed =
        |patch: &Patch| patch.mesh.positions.iter().map(|&position| patch.placed.point(position).into()).collect();
    let positions: Vec<Vec<[f32; 3]>> = patches.iter().map(placed).collect();
    let placed = patches.iter().map(|patch| &patch.mesh.triangles).zip(&positions);
    let inputs: Vec<_> =
        placed.map(|(triangles, positions)| uvunwrap::MeshInput::new(positions, triangles.as_flattened())).collect();
    let options = if is_large {
        // The crate always packs, which at this scale takes no time.
        let density = Density::Fixed { texels_per_unit: 32.0 / area_of(patches).sqrt(), page_size: None };
        Options { density, padding: 0, packing: Packing::Fast, ..Options::default() }
    } else {
        let density = Density::Auto { page_size: resolution.clamp(256, 1024) };
        Options { density, packing: Packing::Shape, ..Options::default() }
    };
    let goes_on = |stage: uvunwrap::Progress| {
        progress.reach(stage.total.map_or(0.6, |total| 0.6 * stage.done as f32 / total.max(1) as f32)).is_ok()
    };
    let generated = uvunwrap::generate_with_progress(&inputs, &options, goes_on);
    // A cancelled unwrap must fail as `Cancelled`, and not with the unwrapper's own error for that.
    progress.reach(0.6)?;
    let atlas = generated.context("cannot make UVs")?;
    // The page is not square, and stretching it to fit would stretch the texels.
    let page = Vec2::new(atlas.width as f32, atlas.height as f32) / atlas.width.max(atlas.height).max(1) as f32;
    let cut = |mesh: &uvunwrap::OutputMesh| Cut {
        sources: mesh.vertices.iter().map(|vertex| vertex.xref).collect(),
        triangles: mesh.indices.as_chunks().0.to_vec(),
        uvs: mesh.vertices.iter().map(|vertex| page.component_mul(&Vec2::from(vertex.uv))).collect(),
        islands: mesh.vertices.iter().map(|vertex| vertex.chart).collect(),
    };
    Ok((is_large || atlas.page_count <= 1).then(|| atlas.meshes.iter().map(cut).collect()))
}

/// 1 if they have none.
fn area_of(patches: &[Patch]) -> f32 {
    let of_patch = |Patch { mesh, placed, .. }: &Patch| {
        let across = |[a, b, c]: [Vec3; 3]| (placed.linear * (b - a)).cross(&(placed.linear * (c - a)));
        mesh.triangles.iter().map(|&triangle| f64::from(across(mesh.corners(triangle)).norm()) / 2.0).sum::<f64>()
    };
    Some(patches.iter().map(of_patch).sum::<f64>() as f32).filter(|area| area.is_normal()).unwrap_or(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::uv::{Verdict, barycentric, doubled_area, judge};
    use crate::geometry::{Affine, Shape};

    /// Three turns of a ramp, each of which lies over the one before.
    #[test]
    fn a_dense_spiral_does_not_wind_over_itself() {
        let mut mesh = Mesh::default();
        mesh.add_grid(3000, 36, |uv| {
            let (sine, cosine) = (uv.x * 19.0).sin_cos();
            (Vec3::new(cosine, 0.0, sine) * (1.0 + uv.y * 0.4) + Vec3::y() * uv.x, Vec3::y(), uv)
        });
        let patch = Patch { mesh: &mesh, placed: Affine::default(), uvs: Vec::new() };
        let mesh = unwrap(&[patch], 512, usize::MAX, &Progress::default()).unwrap().remove(0);
        assert!(mesh.triangles.len() > MOST_FLATTENED && mesh.positions.len() < 120_000);
        let patch = Patch { mesh: &mesh, placed: Affine::default(), uvs: mesh.paint_uvs.clone() };
        assert_eq!(judge(&[patch]), Verdict::Sound);
    }

    #[test]
    fn islands_never_overlap_have_even_density_and_keep_a_gap() {
        let shapes = [Shape::ALL[0], Shape::Box { size: [1.0, 2.0, 5.0] }, Shape::ALL[2], Shape::ALL[4]];
        for (shape, model_triangles) in shapes.into_iter().flat_map(|shape| [(shape, 0), (shape, usize::MAX)]) {
            let mesh = shape.mesh();
            let patch = Patch { mesh: &mesh, placed: Affine::default(), uvs: Vec::new() };
            let mesh = unwrap(&[patch], 512, model_triangles, &Progress::default()).unwrap().remove(0);
            assert_eq!(
                judge(&[Patch { mesh: &mesh, placed: Affine::default(), uvs: mesh.paint_uvs.clone() }]),
                Verdict::Sound
            );
            let (mut places, mut densities) = (std::collections::HashMap::new(), Vec::new());
            for &triangle in &mesh.triangles {
                let (corners, uvs) =
                    (mesh.corners(triangle), triangle.map(|vertex| mesh.paint_uvs[vertex as usize] * 512.0));
                let area = (corners[1] - corners[0]).cross(&(corners[2] - corners[0])).norm();
                densities.extend((area > 1e-5).then(|| (doubled_area(uvs).abs() / area).sqrt()));
                let span = |axis: usize| {
                    uvs.iter().map(|uv| uv[axis] as i32).min().unwrap()
                        ..=uvs.iter().map(|uv| uv[axis] as i32).max().unwrap()
                };
                for (x, y) in span(0).flat_map(|x| span(1).map(move |y| (x, y))) {
                    let weights = barycentric(Vec2::new(x as f32 + 0.5, y as f32 + 0.5), uvs);
                    if weights.min() > 1e-3 {
                        assert!(
                            places
                                .insert(
                                    (x, y),
                                    corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z
                                )
                                .is_none(),
                            "{shape:?}"
                        );
                    }
                }
            }
            densities.sort_by(f32::total_cmp);
            let [low, middle, high] = [1, 50, 99].map(|percent| densities[densities.len() * percent / 100]);
            assert!(high / low < 1.6, "{shape:?}: from {low} to {high} texels a metre");
            // Texels that nearly touch are neighbours on the surface too.
            for ((x, y), place) in &places {
                let mut near = [(2, 0), (0, 2), (1, 1), (1, -1)]
                    .into_iter()
                    .filter_map(|(right, down)| places.get(&(x + right, y + down)));
                assert!(near.all(|other: &Vec3| (other - place).norm() * middle < 8.0), "{shape:?} at {x}, {y}");
            }
        }
    }
}
