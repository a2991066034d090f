//! New UVs, for meshes whose own cannot hold paint.
//!
//! Cutting islands is quick, and packing them is not. A small model's are nested by their shapes, in a search for the
//! largest scale that fits. On a level that would take a minute, so a large model's go into rows by their boxes.

use anyhow::{Context, Result, ensure};
use uvunwrap::{Density, Options, Packing};

use super::uv::Patch;
use super::{Bounds, Mesh, Vec2, Vec3};
use crate::jobs::Progress;

/// A model with more triangles than this is large.
const MOST_NESTED: usize = 8000;
/// One with more than this gets more seams.
const MOST_CURVED: usize = 300_000;
/// Texels between two islands, as the crate leaves them too.
const GAP: f32 = 4.0;

/// Copies of the meshes whose `paint_uvs` share one square of `resolution` texels without overlap. They are one
/// material's part of a model that has `model_triangles` in all.
pub fn unwrap(patches: &[Patch], resolution: u32, model_triangles: usize, progress: &Progress) -> Result<Vec<Mesh>> {
    let placed =
        |patch: &Patch| patch.mesh.positions.iter().map(|&position| patch.placed.point(position).into()).collect();
    let positions: Vec<Vec<[f32; 3]>> = patches.iter().map(placed).collect();
    let placed = || patches.iter().map(|patch| &patch.mesh.triangles).zip(&positions);
    let inputs: Vec<_> =
        placed().map(|(triangles, positions)| uvunwrap::MeshInput::new(positions, triangles.as_flattened())).collect();
    let (is_large, page_size) = (model_triangles > MOST_NESTED, resolution.clamp(256, 1024));
    let options = if is_large {
        // The crate always packs, which at this scale takes no time.
        let areas = placed().flat_map(|(triangles, positions)| {
            let corners =
                triangles.iter().map(|triangle| triangle.map(|vertex| Vec3::from(positions[vertex as usize])));
            corners.map(|[a, b, c]| f64::from((b - a).cross(&(c - a)).norm()) / 2.0)
        });
        let area = Some(areas.sum::<f64>() as f32).filter(|area| area.is_normal()).unwrap_or(1.0);
        let density = Density::Fixed { texels_per_unit: 32.0 / area.sqrt(), page_size: None };
        // Flatter islands are quicker to flatten.
        let max_chart_angle = if model_triangles > MOST_CURVED { 30.0 } else { Options::default().max_chart_angle };
        Options { density, max_chart_angle, padding: 0, packing: Packing::Fast, ..Options::default() }
    } else {
        Options { density: Density::Auto { page_size }, packing: Packing::Shape, ..Options::default() }
    };
    let goes_on = |stage: uvunwrap::Progress| {
        progress.reach(stage.total.map_or(0.9, |total| 0.9 * stage.done as f32 / total.max(1) as f32)).is_ok()
    };
    let generated = uvunwrap::generate_with_progress(&inputs, &options, goes_on);
    // A cancelled unwrap must fail as `Cancelled`, and not with the unwrapper's own error for that.
    progress.reach(0.9)?;
    let mut atlas = generated.context("cannot make UVs")?;
    // The page is not square, and stretching it to fit would stretch the texels.
    let page = Vec2::new(atlas.width as f32, atlas.height as f32) / atlas.width.max(atlas.height).max(1) as f32;
    let mut vertices: Vec<_> = atlas.meshes.iter_mut().flat_map(|mesh| &mut mesh.vertices).collect();
    vertices.iter_mut().for_each(|vertex| vertex.uv = page.component_mul(&Vec2::from(vertex.uv)).into());
    let fits =
        if is_large { repack(&mut vertices, GAP / resolution.clamp(256, 2048) as f32) } else { atlas.page_count <= 1 };
    ensure!(fits, "its islands do not fit in {resolution} texels; choose a higher resolution");
    let unwrapped = |(patch, output): (&Patch, &uvunwrap::OutputMesh)| {
        let sources: Vec<u32> = output.vertices.iter().map(|vertex| vertex.xref).collect();
        let mut mesh = patch.mesh.reindexed(&sources, output.indices.as_chunks().0.to_vec());
        mesh.paint_uvs = output.vertices.iter().map(|vertex| vertex.uv.into()).collect();
        mesh
    };
    Ok(patches.iter().zip(&atlas.meshes).map(unwrapped).collect())
}

/// Lays the islands on their long sides, in rows by height, as large as the square allows. Returns whether they fit.
fn repack(vertices: &mut [&mut uvunwrap::OutputVertex], gap: f32) -> bool {
    let count = vertices.iter().filter_map(|vertex| vertex.chart).max().map_or(0, |last| last as usize + 1);
    let mut boxes = vec![Bounds::EMPTY; count];
    for (island, uv) in vertices.iter().filter_map(|vertex| Some((vertex.chart? as usize, Vec2::from(vertex.uv)))) {
        boxes[island] = boxes[island].union(Bounds::of([uv.push(0.0)]));
    }
    let extent = |bounds: &Bounds| (bounds.max - bounds.min).xy().sup(&Vec2::zeros());
    let sizes: Vec<Vec2> = boxes.iter().map(extent).map(|size| Vec2::new(size.max(), size.min())).collect();
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| sizes[b].y.total_cmp(&sizes[a].y));
    let corners_at = |scale: f32| {
        let (mut corners, mut next, mut bottom) = (vec![Vec2::zeros(); count], Vec2::zeros(), 0.0_f32);
        for &island in &order {
            let size = (sizes[island] * scale).add_scalar(gap);
            next = if next.x + size.x > 1.0 { Vec2::new(0.0, bottom) } else { next };
            (corners[island], bottom) = (next.add_scalar(gap / 2.0), bottom.max(next.y + size.y));
            next.x += size.x;
        }
        (bottom <= 1.0).then_some(corners)
    };
    let (mut scale, mut too_large) = (0.0, (1.0 - gap) / sizes.iter().fold(1e-9, |longest, size| size.x.max(longest)));
    for _ in 0..16 {
        let middle = f32::midpoint(scale, too_large);
        *(if corners_at(middle).is_some() { &mut scale } else { &mut too_large }) = middle;
    }
    let Some(corners) = corners_at(scale).filter(|_| scale > 0.0) else { return false };
    for vertex in vertices {
        let Some(island) = vertex.chart.map(|island| island as usize) else { continue };
        let (within, size) = (Vec2::from(vertex.uv) - boxes[island].min.xy(), extent(&boxes[island]));
        let turned = if size.y > size.x { Vec2::new(size.y - within.y, within.x) } else { within };
        vertex.uv = (corners[island] + turned * scale).into();
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::uv::{Verdict, barycentric, doubled_area, judge};
    use crate::geometry::{Affine, Shape};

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
