//! Judging whether UVs can hold paint.

use super::{Affine, Mesh, Vec2, Vec3};

/// A mesh, where it lies in its model, and the UVs in question (empty if it has none).
pub struct Patch<'a> {
    pub mesh: &'a Mesh,
    pub placed: Affine,
    pub uvs: Vec<Vec2>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Sound,
    /// Sound, but parts of the surface share texels, as mirrored halves do.
    Overlapping,
    /// Much of the surface shares its texels several times over, as the swatches of a palette are shared.
    Shared,
    Missing,
    Collapsed,
    Tiling,
}

/// Twice the signed area of a triangle.
pub fn doubled_area([a, b, c]: [Vec2; 3]) -> f32 {
    (b - a).perp(&(c - a))
}

/// The weights of a triangle's corners that give `point`.
pub fn barycentric(point: Vec2, [a, b, c]: [Vec2; 3]) -> Vec3 {
    Vec3::new(doubled_area([point, b, c]), doubled_area([a, point, c]), doubled_area([a, b, point]))
        / doubled_area([a, b, c])
}

/// Judges patches that would share one texture.
pub fn judge(patches: &[Patch]) -> Verdict {
    if patches.iter().any(|patch| patch.uvs.is_empty()) {
        return Verdict::Missing;
    }
    let mut triangles = Vec::new();
    for patch in patches {
        for &triangle in &patch.mesh.triangles {
            let [a, b, c] = patch.mesh.corners(triangle).map(|corner| patch.placed.point(corner));
            let uvs = triangle.map(|vertex| patch.uvs[vertex as usize]);
            let uv_area = Some(doubled_area(uvs).abs() / 2.0).filter(|area| area.is_finite()).unwrap_or(0.0);
            triangles.push((uvs, uv_area, (b - a).cross(&(c - a)).norm() / 2.0));
        }
    }
    let area: f32 = triangles.iter().map(|(.., area)| area).sum();
    let uv_area: f32 = triangles.iter().map(|(_, uv_area, _)| uv_area).sum();
    // Surface with a hundredth of the mean texel density could not show a stroke.
    let is_starved = |own_uv_area: f32, own_area: f32| own_uv_area * area <= 0.01 * uv_area * own_area;
    let starved: f32 = triangles.iter().filter(|(_, uv, own)| is_starved(*uv, *own)).map(|(.., own)| own).sum();
    if uv_area < 0.01 || starved > 0.25 * area {
        return Verdict::Collapsed;
    }
    if uv_area > 4.5 {
        return Verdict::Tiling;
    }
    match mean_layers(triangles.iter().filter(|(_, uv_area, _)| *uv_area > 0.0).map(|(uvs, ..)| *uvs)) {
        layers if layers > 4.5 => Verdict::Tiling,
        _ if crowded_share(&triangles) > 0.25 => Verdict::Shared,
        layers if layers > 1.05 => Verdict::Overlapping,
        _ => Verdict::Sound,
    }
}

/// The share of the surface whose texels lie in three places or more. Mirrored halves make only two.
///
/// It is measured on the surface and not in the image, where a palette's crowded islands are specks. Each triangle comes
/// with its area in UVs and its own area.
fn crowded_share(triangles: &[([Vec2; 3], f32, f32)]) -> f32 {
    const PROBES: usize = 1024;
    const GRID: i32 = 64;
    let cell = |x: i32, y: i32| (y.rem_euclid(GRID) * GRID + x.rem_euclid(GRID)) as usize;
    let usable = || triangles.iter().filter(|(_, uv_area, _)| *uv_area > 0.0);
    let spacing = usable().map(|(.., area)| f64::from(*area)).sum::<f64>() / PROBES as f64;

    // Evenly over the surface, each with how many triangles lie on its UV.
    let mut probes: Vec<Vec<(Vec2, u32)>> = vec![Vec::new(); (GRID * GRID) as usize];
    let mut random = fastrand::Rng::with_seed(1);
    let (mut passed, mut placed) = (0.0, 0);
    for &([a, b, c], _, area) in usable() {
        passed += f64::from(area);
        while placed < PROBES && (placed as f64 + 0.5) * spacing < passed {
            let (outward, across) = (random.f32().sqrt(), random.f32());
            let uv = a.lerp(&b.lerp(&c, across), outward).map(|part| part.rem_euclid(1.0) * GRID as f32);
            probes[cell(uv.x as i32, uv.y as i32)].push((uv.map(f32::fract), 0));
            placed += 1;
        }
    }
    for (uvs, ..) in usable() {
        let corners = uvs.map(|uv| (uv - uvs[0].map(f32::floor)) * GRID as f32);
        for (x, y) in cells_under(corners, GRID) {
            for (within, count) in &mut probes[cell(x, y)] {
                *count += u32::from(barycentric(Vec2::new(x as f32, y as f32) + *within, corners).min() > 0.0);
            }
        }
    }
    probes.iter().flatten().filter(|(_, count)| *count >= 3).count() as f32 / PROBES as f32
}

/// The cells of the box around a triangle, as far as four repeats of a grid of this side each way.
fn cells_under(corners: [Vec2; 3], side: i32) -> impl Iterator<Item = (i32, i32)> {
    let span = move |axis: usize| {
        let [a, b, c] = corners.map(|corner| corner[axis].clamp(-4.0 * side as f32, 4.0 * side as f32));
        a.min(b).min(c).floor() as i32..a.max(b).max(c).ceil() as i32
    };
    span(1).flat_map(move |y| span(0).map(move |x| (x, y)))
}

/// How many triangles lie on a used point of the wrapped UV square, on average.
fn mean_layers(triangles: impl Iterator<Item = [Vec2; 3]>) -> f32 {
    const GRID: i32 = 128;
    let mut layers = vec![0_u32; (GRID * GRID) as usize];
    for uvs in triangles {
        let corners = uvs.map(|uv| (uv - uvs[0].map(f32::floor)) * GRID as f32);
        for (x, y) in cells_under(corners, GRID) {
            // Off centre, so that samples do not fall on the diagonals of regular grids.
            if barycentric(Vec2::new(x as f32 + 0.47, y as f32 + 0.56), corners).min() > 0.0 {
                layers[(y.rem_euclid(GRID) * GRID + x.rem_euclid(GRID)) as usize] += 1;
            }
        }
    }
    layers.iter().sum::<u32>() as f32 / layers.iter().filter(|&&count| count > 0).count().max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Shape;

    fn verdict(mesh: &Mesh, change: impl Fn(&Vec2) -> Vec2) -> Verdict {
        judge(&[Patch { mesh, placed: Affine::default(), uvs: mesh.paint_uvs.iter().map(change).collect() }])
    }

    #[test]
    fn built_in_shapes_have_sound_uvs() {
        for shape in Shape::ALL {
            assert_eq!(verdict(&shape.mesh(), |uv| *uv), Verdict::Sound, "{shape:?}");
        }
    }

    #[test]
    fn each_kind_of_uvs_gets_its_verdict() {
        let cube = Shape::ALL[1].mesh();
        assert_eq!(verdict(&cube, |uv| uv.add_scalar(3.0)), Verdict::Sound);
        assert_eq!(verdict(&cube, |uv| Vec2::new(uv.x, (uv.y - 0.5).abs())), Verdict::Overlapping);
        assert_eq!(verdict(&cube, |uv| Vec2::new(0.3, uv.y)), Verdict::Collapsed);
        assert_eq!(verdict(&cube, |uv| uv * 8.0), Verdict::Tiling);
        assert_eq!(verdict(&Mesh::new(cube.positions, cube.triangles), |uv| *uv), Verdict::Missing);
    }
}
