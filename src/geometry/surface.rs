//! Exact ray and closest-point queries on triangles, through a bounding-volume tree.
//!
//! A point is inside when it lies behind the nearest face, edge or corner of a closed piece, judged by that feature's
//! angle-weighted normal (Bærentzen and Aanæs, 2005). Counting ray crossings was rejected: it calls the air of a room
//! solid. Each connected piece is closed or open by itself, so a loose quad does not hollow out a planet.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashMapExt};
use parry3d::query::PointQuery;
use parry3d::shape::{SharedShape, TriMesh};

use super::{Bounds, Mesh, Nearest, Ray, Vec3, unit};

#[derive(Clone)]
pub struct Surface {
    mesh: Arc<TriMesh>,
    sides: OnceLock<Arc<Sides>>,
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
        let vertices = mesh.positions.iter().map(|&position| position.into()).collect();
        Some(Self { mesh: Arc::new(TriMesh::new(vertices, mesh.triangles.clone()).ok()?), sides: OnceLock::new() })
    }

    /// The same triangles and tree, as a collider.
    pub fn collider(&self) -> SharedShape {
        SharedShape(self.mesh.clone())
    }

    pub fn bounds(&self) -> Bounds {
        self.mesh.bvh().root_aabb().into()
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.mesh.indices()[triangle as usize].map(|vertex| self.mesh.vertices()[vertex as usize].into())
    }

    /// The triangles whose bounds pass `test`, which must also pass any bounds around those.
    pub fn triangles_where(&self, test: impl Fn(Bounds) -> bool) -> impl Iterator<Item = u32> {
        self.mesh.bvh().leaves(move |node| test(node.aabb().into()))
    }

    /// The first hit. The back of a triangle counts only if `has_back` says so.
    pub fn cast_ray(&self, ray: &Ray, reach: f32, has_back: impl Fn(u32) -> bool) -> Option<Hit> {
        let query = parry3d::query::Ray::new(ray.origin.into(), ray.direction.into());
        let (triangle, distance) = self.mesh.bvh().cast_ray(&query, reach, |triangle, _| {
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
        let sides = self.sides();
        let corners = sides.triangles[triangle as usize];
        let normal = match feature {
            _ if !sides.closed[corners[0] as usize] => return Some(nearest),
            Feature::Face => face_normal(self.corners(triangle))?,
            Feature::Edge(edge) => sides.edges[&edge_key(corners[edge], corners[(edge + 1) % 3])].normal,
            Feature::Corner(corner) => sides.corners[corners[corner] as usize],
        };
        Some(if nearest.outward.dot(&normal) < 0.0 { nearest.inverted() } else { nearest })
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
        foothold(self.least(point, reach, |triangle| foothold(triangle).map(|(nearest, _)| nearest.distance.powi(2)))?)
    }

    /// Does ahead of time what the first call of `nearest` would have to.
    pub fn prepare_sides(&self) {
        self.sides();
    }

    pub fn has_sides(&self) -> bool {
        self.sides.get().is_some()
    }

    fn sides(&self) -> &Sides {
        self.sides.get_or_init(|| Arc::new(Sides::new(self)))
    }

    /// The triangle with the least `squared` distance, which must be no less than that of its bounds.
    fn least(&self, point: Vec3, reach: f32, squared: impl Fn(u32) -> Option<f32>) -> Option<u32> {
        let query: parry3d::math::Vector = point.into();
        let found = self.mesh.bvh().find_best(
            (reach * reach * 1.000_001).next_up().min(f32::MAX),
            |node, _| (node.mins() - query).max(query - node.maxs()).max(parry3d::math::Vector::ZERO).length_squared(),
            |triangle, _| squared(triangle),
        );
        found.map(|(triangle, _)| triangle)
    }

    fn closest_feature(&self, point: Vec3, reach: f32) -> Option<(Nearest, u32, Feature)> {
        // parry's test is the quicker, and ours says more.
        let squared = |triangle| {
            let (shape, query) = (self.mesh.triangle(triangle), point.into());
            let has_area = (1.1e-36..f32::INFINITY).contains(&shape.scaled_normal().length_squared());
            has_area.then(|| shape.project_local_point(query, true).point.distance_squared(query))
        };
        let triangle = self.least(point, reach, squared)?;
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

#[derive(Clone, Copy)]
enum Feature {
    Face,
    Edge(usize),
    Corner(usize),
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

/// What it takes to tell inside from outside. Indices are of welded vertices.
struct Sides {
    triangles: Vec<[u32; 3]>,
    corners: Vec<Vec3>,
    edges: HashMap<[u32; 2], Edge>,
    closed: Vec<bool>,
}

#[derive(Default)]
struct Edge {
    normal: Vec3,
    /// Triangles that run along the edge one way, less those that run the other way. Zero all over a closed piece.
    balance: i32,
}

fn edge_key(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

impl Sides {
    fn new(surface: &Surface) -> Self {
        // Exporters leave the two sides of a UV seam a rounding error apart.
        let grid = surface.bounds().radius().max(f32::MIN_POSITIVE) * 2e-6;
        let snapped =
            surface.mesh.vertices().iter().map(|&vertex| Vec3::from(vertex).map(|value| (value / grid).round()));
        let welded = Mesh::welded(snapped);
        let triangles: Vec<[u32; 3]> =
            surface.mesh.indices().iter().map(|triangle| triangle.map(|vertex| welded[vertex as usize])).collect();
        let mut corners = vec![Vec3::zeros(); welded.len()];
        let mut edges = HashMap::<[u32; 2], Edge>::new();
        let mut pieces = Pieces((0..welded.len() as u32).collect());
        for (triangle, index) in triangles.iter().zip(0..) {
            let points = surface.corners(index);
            let normal = face_normal(points).unwrap_or_default();
            for corner in 0..3 {
                let (next, last) = ((corner + 1) % 3, (corner + 2) % 3);
                let angle = (points[next] - points[corner]).angle(&(points[last] - points[corner]));
                corners[triangle[corner] as usize] += normal * angle;
                let edge = edges.entry(edge_key(triangle[corner], triangle[next])).or_default();
                edge.normal += normal;
                edge.balance += triangle[corner].cmp(&triangle[next]) as i32;
                pieces.join(triangle[corner], triangle[next]);
            }
        }
        let mut open = vec![false; welded.len()];
        for ([vertex, _], _) in edges.iter().filter(|(_, edge)| edge.balance != 0) {
            open[pieces.root(*vertex) as usize] = true;
        }
        let closed = (0..welded.len() as u32).map(|vertex| !open[pieces.root(vertex) as usize]).collect();
        Self { triangles, corners, edges, closed }
    }
}

/// A union-find forest of vertices.
struct Pieces(Vec<u32>);

impl Pieces {
    fn root(&mut self, mut vertex: u32) -> u32 {
        while self.0[vertex as usize] != vertex {
            self.0[vertex as usize] = self.0[self.0[vertex as usize] as usize];
            vertex = self.0[vertex as usize];
        }
        vertex
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
