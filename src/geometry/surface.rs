//! Exact ray and closest-point queries on triangles, through a bounding-volume tree.

use std::sync::{Arc, OnceLock};

use parry3d::query::PointQuery;
use parry3d::shape::{SharedShape, Triangle};

use super::sides::{Feature, Sides};
use super::triangle_tree::TriangleTree;
use super::{Affine, Bounds, Mesh, Nearest, Ray, Vec3, unit};

#[derive(Clone)]
pub struct Surface(Arc<Shared>);

struct Shared {
    positions: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    tree: TriangleTree,
    /// These two take several times the time and the memory of the rest, and most surfaces need neither.
    sides: OnceLock<Sides>,
    collider: OnceLock<SharedShape>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub distance: f32,
    /// Of the face's front, whichever side was hit.
    pub normal: Vec3,
    /// Of a mesh; otherwise 0.
    pub triangle: u32,
}

impl Surface {
    /// `None` for a mesh without triangles.
    pub fn new(mesh: &Mesh) -> Option<Self> {
        Self::of_triangles(mesh.positions.clone(), mesh.triangles.clone())
    }

    /// Several placed meshes as one, as `Mesh::merged` has them. One that lies where it is shares its own.
    pub fn merged(parts: &[(&Mesh, Affine)]) -> Option<Self> {
        match parts {
            [(mesh, placed)] if *placed == Affine::default() => mesh.surface().cloned(),
            _ => {
                let Mesh { positions, triangles, .. } = Mesh::merged(parts.iter().copied());
                Self::of_triangles(positions, triangles)
            }
        }
    }

    fn of_triangles(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Option<Self> {
        let tree = (!triangles.is_empty()).then(|| TriangleTree::new(&positions, &triangles))?;
        Some(Self(Arc::new(Shared { positions, triangles, tree, sides: OnceLock::new(), collider: OnceLock::new() })))
    }

    /// The same triangles, for rapier. The first call is slow for a large mesh.
    pub fn collider(&self) -> &SharedShape {
        self.0.collider.get_or_init(|| {
            let vertices = self.0.positions.iter().map(|&position| position.into()).collect();
            SharedShape::trimesh(vertices, self.0.triangles.clone()).expect("a surface has triangles")
        })
    }

    pub fn has_collider(&self) -> bool {
        self.0.collider.get().is_some()
    }

    pub fn bounds(&self) -> Bounds {
        self.0.tree.bounds()
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        let ([a, b, c], positions) = (self.0.triangles[triangle as usize], &self.0.positions);
        [positions[a as usize], positions[b as usize], positions[c as usize]]
    }

    /// The triangles whose bounds pass `test`, and some beside those. It must also pass any bounds around theirs.
    pub fn triangles_where(&self, test: impl Fn(Bounds) -> bool) -> impl Iterator<Item = u32> {
        self.0.tree.near(test)
    }

    /// The first hit. The back of a triangle counts only if `has_back` says so.
    pub fn cast_ray(&self, ray: &Ray, reach: f32, has_back: impl Fn(u32) -> bool) -> Option<Hit> {
        let (distance, triangle) = self.0.tree.first_on(ray, reach, |triangle| {
            let (distance, is_front) = cross_triangle(ray, self.corners(triangle))?;
            (is_front || has_back(triangle)).then_some(distance)
        })?;
        Some(Hit { distance, triangle, normal: face_normal(self.corners(triangle))? })
    }

    /// The closest point within `reach`, taking the surface as a thin sheet with no inside.
    pub fn closest(&self, point: Vec3, reach: f32) -> Option<Nearest> {
        self.closest_feature(point, reach).map(|(nearest, ..)| nearest)
    }

    /// The triangle that the closest point within `reach` lies on, and the weights of its corners there.
    pub fn closest_triangle(&self, point: Vec3, reach: f32) -> Option<(u32, Vec3)> {
        let (nearest, triangle, _) = self.closest_feature(point, reach)?;
        Some((triangle, weights_on(nearest.point, self.corners(triangle))))
    }

    /// The closest point within `reach`, from inside or outside.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<Nearest> {
        let (nearest, triangle, feature) = self.closest_feature(point, reach)?;
        let face = face_normal(self.corners(triangle))?;
        let is_inside =
            self.sides().outward(triangle, feature, face).is_some_and(|out| nearest.outward.dot(&out) < 0.0);
        Some(if is_inside { nearest.inverted() } else { nearest })
    }

    /// The closest point, its triangle, and whether `point` lies behind that. Unlike `nearest`, it knows nothing of the
    /// triangle's neighbours, and so may be wrong beside an edge that is sharper than a right angle.
    pub fn closest_side(&self, point: Vec3) -> Option<(Nearest, u32, bool)> {
        let (nearest, triangle, _) = self.closest_feature(point, f32::MAX)?;
        Some((nearest, triangle, nearest.outward.dot(&face_normal(self.corners(triangle))?) < -1e-3))
    }

    /// Like `closest`, but among the spots that have a value, and that the point lies straight above: over a face, or
    /// off an outward edge or corner. Nearer surface that has no value hides nothing.
    pub fn nearest_foothold<T>(
        &self,
        point: Vec3,
        reach: f32,
        has_back: impl Fn(u32) -> bool,
        value: impl Fn(u32, Vec3) -> Option<T>,
    ) -> Option<(Nearest, T)> {
        let foothold = |triangle: u32| {
            let (nearest, feature) = self.nearest_on(triangle, point).filter(|(found, _)| found.distance <= reach)?;
            let corners = self.corners(triangle);
            let value = value(triangle, weights_on(nearest.point, corners))?;
            // Just off a crease, or off the seam of two faces in one plane, some other spot is nearer.
            let lift = nearest.distance * 0.01;
            let stands_out = || self.closest(nearest.point + nearest.outward * lift, lift * 0.995).is_none();
            let is_in_sight =
                || self.cast_ray(&Ray::new(point, -nearest.outward), nearest.distance * 0.99, |_| true).is_none();
            let is_facing = nearest.outward.dot(&face_normal(corners)?) > -1e-3 || has_back(triangle) && is_in_sight();
            (is_facing && (matches!(feature, Feature::Face) || stands_out())).then_some((nearest, value))
        };
        let squared = |triangle, _| foothold(triangle).map(|(nearest, _)| nearest.distance.powi(2));
        foothold(self.0.tree.nearest_to(point, reach, squared)?)
    }

    /// Does ahead of time what the first call of `nearest` would have to.
    pub fn prepare_sides(&self) {
        self.sides();
    }

    pub fn has_sides(&self) -> bool {
        self.0.sides.get().is_some()
    }

    fn sides(&self) -> &Sides {
        self.0.sides.get_or_init(|| Sides::new(&self.0.positions, &self.0.triangles, self.bounds()))
    }

    fn closest_feature(&self, point: Vec3, reach: f32) -> Option<(Nearest, u32, Feature)> {
        // parry's test is the quicker, and ours says more.
        let query: parry3d::math::Vector = point.into();
        let squared = |triangle: u32, least: f32| {
            let [a, b, c] = self.corners(triangle);
            let shape @ Triangle { a, b, c } = Triangle::new(a.into(), b.into(), c.into());
            let to_box = (a.min(b).min(c) - query).max(query - a.max(b).max(c)).max(parry3d::math::Vector::ZERO);
            let has_area = || (1.1e-36..f32::INFINITY).contains(&shape.scaled_normal().length_squared());
            (to_box.length_squared() < least && has_area())
                .then(|| shape.project_local_point(query, true).point.distance_squared(query))
        };
        let triangle = self.0.tree.nearest_to(point, reach, squared)?;
        self.nearest_on(triangle, point).map(|(nearest, feature)| (nearest, triangle, feature))
    }

    fn nearest_on(&self, triangle: u32, point: Vec3) -> Option<(Nearest, Feature)> {
        let corners = self.corners(triangle);
        let ((on, feature), normal) = (closest_on_triangle(point, corners)?, face_normal(corners)?);
        let away = point - on;
        // Over a face its normal is exact, where the difference of two near points is mostly rounding.
        let outward = match feature {
            Feature::Face => normal * if away.dot(&normal) < -1e-7 { -1.0 } else { 1.0 },
            _ => away.try_normalize(1e-6).unwrap_or(normal),
        };
        Some((Nearest { point: on, distance: away.norm(), outward }, feature))
    }
}

/// `None` if the triangle has no area.
pub fn face_normal([a, b, c]: [Vec3; 3]) -> Option<Vec3> {
    unit((b - a).cross(&(c - a)))
}

/// The weights of a triangle's corners that give a point in its plane.
pub fn weights_on(point: Vec3, [a, b, c]: [Vec3; 3]) -> Vec3 {
    let normal = face_normal([a, b, c]).unwrap_or_default();
    let areas = Vec3::from([[b, c], [c, a], [a, b]].map(|[from, to]| (from - point).cross(&(to - point)).dot(&normal)));
    areas / areas.sum()
}

/// How far from `from` to `to`, 0 to 1, the point of that segment lies that is closest to `point`.
#[inline]
pub fn closest_on_segment(point: Vec3, from: Vec3, to: Vec3) -> f32 {
    let along = to - from;
    ((point - from).dot(&along) / along.norm_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// `None` for a triangle without area: its neighbours have the same points.
#[inline]
fn closest_on_triangle(point: Vec3, corners: [Vec3; 3]) -> Option<(Vec3, Feature)> {
    let normal = face_normal(corners)?;
    let mut best: Option<(f32, Vec3, Feature)> = None;
    for edge in 0..3 {
        let (from, to) = (corners[edge], corners[(edge + 1) % 3]);
        if (to - from).cross(&(point - from)).dot(&normal) >= 0.0 {
            continue;
        }
        let (on, feature) = match closest_on_segment(point, from, to) {
            0.0 => (from, Feature::Corner(edge)),
            1.0 => (to, Feature::Corner((edge + 1) % 3)),
            share => (from.lerp(&to, share), Feature::Edge(edge)),
        };
        let distance = (point - on).norm_squared();
        if best.is_none_or(|(least, ..)| distance < least) {
            best = Some((distance, on, feature));
        }
    }
    let on_face = || (point - normal * (point - corners[0]).dot(&normal), Feature::Face);
    Some(best.map_or_else(on_face, |(_, on, feature)| (on, feature)))
}

/// Möller and Trumbore's test, with a little slack so that no ray slips between two triangles.
fn cross_triangle(ray: &Ray, [a, b, c]: [Vec3; 3]) -> Option<(f32, bool)> {
    const SLACK: f32 = 1e-5;
    let (ab, ac, from_a) = (b - a, c - a, ray.origin - a);
    let (p, q) = (ray.direction.cross(&ac), from_a.cross(&ab));
    let determinant = ab.dot(&p);
    let (u, v, distance) =
        (from_a.dot(&p) / determinant, ray.direction.dot(&q) / determinant, ac.dot(&q) / determinant);
    (u >= -SLACK && v >= -SLACK && u + v <= 1.0 + SLACK && distance >= 0.0).then_some((distance, determinant > 0.0))
}
