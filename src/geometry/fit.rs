//! Laying a newer version of a model over the older, though it was scaled, moved or turned upright in between.

use super::{Affine, Bounds, Mat3, Mesh, Surface, Vec3, turn_about};

const SAMPLES: usize = 400;
/// From metres to centimetres, millimetres and inches.
const UNITS: [f32; 4] = [1.0, 100.0, 1000.0, 39.370_08];

/// From the space of `new` into that of `old`. It is no move at all unless one brings them much closer.
pub fn fit(new: &Mesh, old: &Mesh, surface: &Surface) -> Affine {
    let (stride, radius) = (new.triangles.len().div_ceil(SAMPLES).max(1), old.bounds().radius());
    let middle = |&triangle: &[u32; 3]| new.corners(triangle).iter().sum::<Vec3>() / 3.0;
    let samples: Vec<Vec3> = new.triangles.iter().step_by(stride).map(middle).collect();
    let gap = |moved: &Affine| {
        let of_sample = |&point: &Vec3| {
            let point = moved.point(point);
            surface.closest(point, radius).map_or(radius, |nearest| (nearest.point - point).norm())
        };
        // A model that is shrunk to a speck on the old surface lies close to it too.
        let shrinking = (radius - new.bounds().transformed(moved).radius()).max(0.0);
        (samples.iter().map(of_sample).sum::<f32>() / samples.len() as f32 + shrinking * 0.1) / radius
    };
    if let Some(exact) = by_corners(new, old) {
        return exact;
    }
    if has_stayed(new, old) {
        return Affine::default();
    }
    let better = |(best, least): (Affine, f32), guess: Affine| {
        Some((guess, gap(&guess))).filter(|(_, own)| *own < least * 0.3 - 1e-4).unwrap_or((best, least))
    };
    guesses(new.bounds(), old.bounds()).fold((Affine::default(), gap(&Affine::default())), better).0
}

/// The scale, turn and move that take each corner to its like, if the triangles are the same ones in the same order. A
/// symmetric model fits itself in several ways, and only this tells which was meant (Umeyama, 1991).
fn by_corners(new: &Mesh, old: &Mesh) -> Option<Affine> {
    (new.triangles.len() == old.triangles.len()).then_some(())?;
    let stride = new.triangles.len().div_ceil(SAMPLES).max(1);
    let corners =
        |mesh: &Mesh| Vec::from_iter(mesh.triangles.iter().step_by(stride).flat_map(|own| mesh.corners(*own)));
    let (from, to) = (corners(new), corners(old));
    let [from_middle, to_middle] = [&from, &to].map(|points| points.iter().sum::<Vec3>() / points.len() as f32);
    let covariance: Mat3 = from.iter().zip(&to).map(|(a, b)| (b - to_middle) * (a - from_middle).transpose()).sum();
    let svd = (covariance / covariance.amax()).try_svd(true, true, f32::EPSILON, 100)?;
    let (left, right) = svd.u.zip(svd.v_t)?;
    let turn = left * Mat3::from_diagonal(&Vec3::new(1.0, 1.0, (left * right).determinant().signum())) * right;
    let spread =
        |points: &[Vec3], middle: Vec3| points.iter().map(|own| (own - middle).norm_squared()).sum::<f32>().sqrt();
    let linear = turn * (spread(&to, to_middle) / spread(&from, from_middle));
    let found = Affine { linear, translation: to_middle - linear * from_middle };
    let fits = |moved: &Affine| {
        from.iter().zip(&to).all(|(a, b)| (moved.point(*a) - b).norm() <= old.bounds().radius() * 1e-3)
    };
    [Affine::default(), found].into_iter().find(fits)
}

/// Whether half of the smaller mesh's vertices are just where the other has one, as when a piece is added or taken away.
fn has_stayed(new: &Mesh, old: &Mesh) -> bool {
    let places = |mesh: &Mesh| foldhash::HashSet::from_iter(mesh.positions.iter().map(|own| own.map(f32::to_bits)));
    let (new, old) = (places(new), places(old));
    new.intersection(&old).count() * 2 > new.len().min(old.len())
}

/// The likeliest first.
fn guesses(new: Bounds, old: Bounds) -> impl Iterator<Item = Affine> {
    let turns = [0.0, 1.0, -1.0]
        .map(|way| turn_about(Vec3::x(), way * std::f32::consts::FRAC_PI_2).to_rotation_matrix().into_inner());
    let in_units = turns
        .into_iter()
        .flat_map(|turn| UNITS.into_iter().flat_map(move |unit| [turn * unit, turn / unit]))
        .map(Affine::from);
    let centred = move |linear: Mat3| Affine { linear, translation: old.centre() - linear * new.centre() };
    let stretched = move |turn: Mat3| {
        let sizes = old
            .half_size()
            .zip_map(&(turn * new.half_size()).abs(), |old, new| if new > 0.0 { old / new } else { 1.0 });
        Mat3::from_diagonal(&sizes) * turn
    };
    let evenly = turns.map(|turn| turn * (old.radius() / new.radius()));
    in_units.chain(turns.into_iter().chain(evenly).chain(turns.map(stretched)).map(centred))
}
