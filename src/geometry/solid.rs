//! A shape with its scale baked in. Forces, the walker and rapier all ask the same solid, so they agree.

use std::f32::consts::TAU;

use parry3d::shape::SharedShape;

use super::{Bounds, Hit, Mat3, Mesh, Pose, Ray, Shape, Surface, Vec3, unit, vector};

/// The point of a surface that is closest to some other point.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    pub point: Vec3,
    /// Negative inside.
    pub distance: f32,
    /// The unit direction in which `distance` grows.
    pub outward: Vec3,
}

impl Nearest {
    fn new(from: Vec3, distance: f32, outward: Vec3) -> Self {
        Self { point: from - outward * distance, distance, outward }
    }

    /// On a ball. Where every direction is equally near, `tie` is taken.
    fn on_ball(from: Vec3, centre: Vec3, radius: f32, tie: Vec3) -> Self {
        let length = (from - centre).norm();
        Self::new(from, length - radius, if length > 1e-12 { (from - centre) / length } else { tie })
    }

    fn on_box(from: Vec3, half_size: Vec3) -> Self {
        let beyond = from.abs() - half_size;
        if beyond.max() > 1e-6 {
            return Self::on_ball(from, from.sup(&-half_size).inf(&half_size), 0.0, Vec3::y());
        }
        let axis = beyond.imax();
        Self::new(from, beyond[axis], Vec3::ith(axis, from[axis].signum()))
    }

    pub(super) fn inverted(self) -> Self {
        Self { distance: -self.distance, outward: -self.outward, ..self }
    }

    pub fn placed(self, pose: &Pose) -> Self {
        Self { point: pose.point(self.point), outward: pose.rotation * self.outward, ..self }
    }
}

#[derive(Clone)]
pub(super) enum Form {
    Exact(Shape),
    Mesh(Surface),
    Union(Vec<(Pose, Solid)>),
}

#[derive(Clone)]
pub struct Solid {
    pub(super) form: Form,
    /// Without one, it is its surface's.
    collider: Option<SharedShape>,
    bounds: Bounds,
}

impl Solid {
    fn new(form: Form, collider: SharedShape) -> Self {
        Self { form, bounds: collider.compute_local_aabb().into(), collider: Some(collider) }
    }

    /// By its formula where the stretch leaves it a built-in shape, and by its mesh otherwise.
    pub fn of_shape(shape: &Shape, stretch: &Mat3) -> Option<Self> {
        let scale = stretch.diagonal();
        let is_sheared = (stretch - Mat3::from_diagonal(&scale)).amax() > 1e-5 * scale.amax();
        let Some(exact) = shape.scaled(scale).filter(|_| !is_sheared) else {
            let scale = Vec3::from_fn(|axis, _| stretch.column(axis).norm());
            return Self::of_mesh(&Mesh::merged([(&shape.mesh_under(scale), (*stretch).into())]));
        };
        let collider = match exact {
            Shape::Sphere { radius } => SharedShape::ball(radius),
            Shape::Box { size: [x, y, z] } => SharedShape::cuboid(x / 2.0, y / 2.0, z / 2.0),
            Shape::Capsule { radius, height } => SharedShape::capsule_y((height / 2.0 - radius).max(0.0), radius),
            Shape::Plane { .. } => Surface::new(&exact.mesh())?.collider().clone(),
            Shape::Torus { radius, tube } => ring_of_capsules(radius, tube),
        };
        let solid = Self::new(Form::Exact(exact), collider);
        if matches!(exact, Shape::Plane { .. }) && scale.y < 0.0 {
            let overturned = Pose::new(Vec3::zeros(), super::turn_about(Vec3::x(), TAU / 2.0));
            return Some(Self { form: Form::Union(vec![(overturned, solid.clone())]), ..solid });
        }
        Some(solid)
    }

    pub fn of_mesh(mesh: &Mesh) -> Option<Self> {
        Surface::new(mesh).map(Self::of_surface)
    }

    pub fn of_surface(surface: Surface) -> Self {
        Self { bounds: surface.bounds(), form: Form::Mesh(surface), collider: None }
    }

    /// The convex hull. Flat points have none, and get a thin one.
    pub fn hull(points: &[Vec3]) -> Option<Self> {
        let bounds = Bounds::of(points.iter().copied());
        let hull_of = |points: Vec<parry3d::math::Vector>| {
            let collider = SharedShape::convex_hull(&points)?;
            let (vertices, triangles) = collider.as_convex_polyhedron()?.to_trimesh();
            let surface = Surface::new(&Mesh::new(vertices.into_iter().map(Vec3::from).collect(), triangles))?;
            let has_volume = collider.mass_properties(1.0).mass() > 1e-5 * bounds.radius().powi(3);
            has_volume.then(|| Self::new(Form::Mesh(surface), collider))
        };
        let skin = bounds.radius().max(0.01) * 0.005;
        let thickened =
            |point: &Vec3| [0, 1, 2].map(|axis| [-skin, skin].map(|by| (point + Vec3::ith(axis, by)).into()));
        (!points.is_empty()).then_some(())?;
        hull_of(points.iter().map(|&point| point.into()).collect())
            .or_else(|| hull_of(points.iter().flat_map(thickened).flatten().collect()))
    }

    /// Several convex solids as one.
    pub fn union(pieces: Vec<(Pose, Solid)>) -> Option<Self> {
        let colliders: Vec<_> = pieces.iter().map(|(pose, piece)| ((*pose).into(), piece.collider().clone())).collect();
        (!pieces.is_empty()).then(|| Self::new(Form::Union(pieces), SharedShape::compound(colliders)))
    }

    /// Its triangles, if it was made from a mesh.
    pub fn surface(&self) -> Option<&Surface> {
        if let Form::Mesh(surface) = &self.form { Some(surface) } else { None }
    }

    /// The first call is slow for a large mesh.
    pub fn collider(&self) -> &SharedShape {
        self.collider.as_ref().or_else(|| Some(self.surface()?.collider())).expect("only a mesh is without one")
    }

    /// Whether `collider` would answer at once.
    pub fn has_collider(&self) -> bool {
        self.collider.is_some() || self.surface().is_some_and(Surface::has_collider)
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The closest point, as forces see it: a plane is only there for points above its rectangle, and a closed mesh
    /// has an inside. A mesh is not searched beyond `reach`; other answers may lie further.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<Nearest> {
        match &self.form {
            Form::Exact(Shape::Plane { size: [x, z] }) => {
                let is_above = point.y >= 0.0 && point.x.abs() <= x / 2.0 && point.z.abs() <= z / 2.0;
                is_above.then(|| Nearest::new(point, point.y, Vec3::y()))
            }
            Form::Exact(shape) => Some(nearest_on_shape(shape, point)),
            Form::Mesh(surface) => surface.nearest(point, reach),
            Form::Union(pieces) => nearest_piece(pieces, point, |piece, point| piece.nearest(point, f32::MAX)),
        }
    }

    /// The closest point within `reach`, as something that bumps into it sees it: sheets have two sides.
    pub fn contact(&self, point: Vec3, reach: f32) -> Option<Nearest> {
        match &self.form {
            Form::Exact(shape) => Some(nearest_on_shape(shape, point)),
            Form::Mesh(surface) if self.collider.as_ref().is_some_and(|own| own.is_convex()) => {
                surface.nearest(point, f32::MAX)
            }
            Form::Mesh(surface) => surface.closest(point, reach),
            Form::Union(pieces) => nearest_piece(pieces, point, |piece, point| piece.contact(point, reach)),
        }
        .filter(|nearest| nearest.distance <= reach)
    }

    pub fn cast_ray(&self, ray: &Ray, reach: f32) -> Option<Hit> {
        if let Form::Mesh(surface) = &self.form {
            return surface.cast_ray(ray, reach, |_| true);
        }
        let query = parry3d::query::Ray::new(ray.origin.into(), ray.direction.into());
        let hit = self.collider().cast_local_ray_and_get_normal(&query, reach, true)?;
        Some(Hit {
            triangle: 0,
            distance: hit.time_of_impact,
            normal: unit(hit.normal.into()).unwrap_or(-ray.direction),
        })
    }
}

fn nearest_piece(
    pieces: &[(Pose, Solid)],
    point: Vec3,
    query: impl Fn(&Solid, Vec3) -> Option<Nearest>,
) -> Option<Nearest> {
    let each = pieces.iter().filter_map(|(pose, piece)| Some(query(piece, pose.local_point(point))?.placed(pose)));
    each.min_by(|a, b| a.distance.total_cmp(&b.distance))
}

fn nearest_on_shape(shape: &Shape, point: Vec3) -> Nearest {
    match *shape {
        Shape::Sphere { radius } => Nearest::on_ball(point, Vec3::zeros(), radius, Vec3::y()),
        Shape::Box { size } => Nearest::on_box(point, Vec3::from(size) / 2.0),
        Shape::Capsule { radius, height } => {
            let half_length = (height / 2.0 - radius).max(0.0);
            Nearest::on_ball(point, Vec3::y() * point.y.clamp(-half_length, half_length), radius, Vec3::x())
        }
        Shape::Plane { size: [x, z] } => {
            let on = vector![point.x.clamp(-x / 2.0, x / 2.0), 0.0, point.z.clamp(-z / 2.0, z / 2.0)];
            Nearest::on_ball(point, on, 0.0, Vec3::y())
        }
        Shape::Torus { radius, tube } => {
            let spoke = unit(vector![point.x, 0.0, point.z]).unwrap_or(Vec3::x());
            Nearest::on_ball(point, spoke * radius, tube, Vec3::y())
        }
    }
}

/// Unlike a mesh, this is round and has a volume, so a torus can be a dynamic body and things roll on it.
fn ring_of_capsules(radius: f32, tube: f32) -> SharedShape {
    const LINKS: u16 = 64;
    let on_ring = |link: u16| {
        let (sine, cosine) = (f32::from(link) * TAU / f32::from(LINKS)).sin_cos();
        (vector![sine, 0.0, cosine] * radius).into()
    };
    let link = |link| (Pose::default().into(), SharedShape::capsule(on_ring(link), on_ring(link + 1), tube));
    SharedShape::compound((0..LINKS).map(link).collect())
}

#[cfg(test)]
#[path = "solid_tests.rs"]
mod tests;
