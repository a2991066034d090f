//! The solids that colliders and forces share, kept for as long as what they were made from stays the same.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::geometry::{Affine, Bounds, Mat3, Mesh, Pose, Quat, Shape, Solid};
use crate::jobs::Job;
use crate::scene::{BodyKind, ColliderKind, Object, ObjectId, Scene};

/// A solid of more triangles than this is built away from the frame.
const MOST_TRIANGLES_AT_ONCE: usize = 6000;

#[derive(Clone)]
enum Source {
    Shape(Shape),
    Meshes(Vec<(Arc<Mesh>, Affine)>),
}

/// All that a solid depends on.
#[derive(Clone)]
pub struct Recipe {
    source: Source,
    stretch: Mat3,
    /// `Auto` is the source as it is drawn.
    fit: ColliderKind,
}

impl Recipe {
    pub fn of_shape(shape: Shape, stretch: Mat3) -> Self {
        Self { source: Source::Shape(shape), stretch, fit: ColliderKind::Auto }
    }

    pub fn of_mesh(mesh: Arc<Mesh>, stretch: Mat3) -> Self {
        Self { source: Source::Meshes(vec![(mesh, Affine::default())]), stretch, fit: ColliderKind::Auto }
    }

    /// The object as it is drawn, with all of its nodes.
    pub fn of_look(scene: &Scene, object: &Object, stretch: Mat3) -> Self {
        let parts = || scene.parts_within(object.id).into_iter().map(|(_, part, placed)| (part.mesh.clone(), placed));
        let source = object.properties.shape.map_or_else(|| Source::Meshes(parts().collect()), Source::Shape);
        Self { source, stretch, fit: ColliderKind::Auto }
    }

    pub fn of_collider(scene: &Scene, object: &Object, stretch: Mat3) -> Self {
        let properties = &object.properties;
        // Two hollow meshes do not collide well, so what tumbles gets a volume.
        let is_hollow = match properties.shape {
            Some(Shape::Torus { .. }) => false,
            Some(Shape::Plane { .. }) | None => true,
            Some(shape) => shape.scaled(stretch.diagonal()).is_none(),
        };
        let fit = match properties.collider {
            ColliderKind::Auto if properties.body == BodyKind::Dynamic && is_hollow => ColliderKind::Hull,
            ColliderKind::Mesh if properties.shape.is_none() => ColliderKind::Auto,
            chosen => chosen,
        };
        Self { fit, ..Self::of_look(scene, object, stretch) }
    }

    fn is_same(&self, other: &Self) -> bool {
        let same_source = match (&self.source, &other.source) {
            (Source::Shape(a), Source::Shape(b)) => a == b,
            (Source::Meshes(a), Source::Meshes(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| Arc::ptr_eq(&a.0, &b.0) && a.1.is_near(&b.1))
            }
            _ => false,
        };
        same_source && self.fit == other.fit && Affine::from(self.stretch).is_near(&other.stretch.into())
    }

    fn is_large(&self) -> bool {
        let Source::Meshes(meshes) = &self.source else { return false };
        meshes.iter().map(|(mesh, _)| mesh.triangles.len()).sum::<usize>() > MOST_TRIANGLES_AT_ONCE
    }

    fn stretched_meshes(&self) -> Vec<Mesh> {
        let stretch = Affine::from(self.stretch);
        match &self.source {
            Source::Shape(shape) => vec![Mesh::merged([(&shape.mesh_under(self.stretch.diagonal()), stretch)])],
            Source::Meshes(meshes) => {
                meshes.iter().map(|(mesh, placed)| Mesh::merged([(&**mesh, stretch * *placed)])).collect()
            }
        }
    }

    fn build(&self) -> Option<Arc<Solid>> {
        if let (Source::Shape(shape), ColliderKind::Auto) = (&self.source, self.fit) {
            return Solid::of_shape(shape, &self.stretch).map(Arc::new);
        }
        let meshes = self.stretched_meshes();
        let whole = Mesh::merged(meshes.iter().map(|mesh| (mesh, Affine::default())));
        let (bounds, size) = (whole.bounds(), (whole.bounds().half_size() * 2.0).map(|side| side.max(1e-3)));
        let solid = match self.fit {
            ColliderKind::Auto | ColliderKind::Mesh => Solid::of_mesh(&whole),
            ColliderKind::Hull => Solid::hull(&whole.positions),
            ColliderKind::Compound => {
                let hulls = meshes.iter().filter_map(|mesh| Solid::hull(&mesh.positions));
                Solid::union(hulls.map(|hull| (Pose::default(), hull)).collect())
            }
            ColliderKind::Box => centred_in(bounds, Shape::Box { size: size.into() }),
            ColliderKind::Sphere => centred_in(bounds, Shape::Sphere { radius: size.max() / 2.0 }),
            ColliderKind::Capsule => {
                centred_in(bounds, Shape::Capsule { radius: size.x.max(size.z) / 2.0, height: size.y })
            }
        };
        solid.map(Arc::new)
    }
}

fn centred_in(bounds: Bounds, shape: Shape) -> Option<Solid> {
    let piece = Solid::of_shape(&shape, &Mat3::identity()).filter(|_| !bounds.is_empty())?;
    Solid::union(vec![(Pose::new(bounds.centre(), Quat::identity()), piece)])
}

struct Made {
    owner: ObjectId,
    recipe: Recipe,
    solid: Option<Arc<Solid>>,
}

/// Ask for every solid between `begin` and `end`. Those that nobody asked for are dropped.
#[derive(Default)]
pub struct Solids {
    kept: BTreeMap<ObjectId, Vec<Made>>,
    earlier: BTreeMap<ObjectId, Vec<Made>>,
    /// Each with whether it will be asked about inside and outside.
    missing: Vec<(ObjectId, Recipe, bool)>,
    job: Option<Job<Vec<Made>>>,
}

impl Solids {
    pub fn is_building(&self) -> bool {
        self.job.is_some()
    }

    pub fn has_news(&self) -> bool {
        self.job.as_ref().is_some_and(Job::is_finished)
    }

    pub fn begin(&mut self) {
        self.earlier = std::mem::take(&mut self.kept);
        for made in self.job.take_if(|job| job.is_finished()).and_then(|job| job.wait().ok()).unwrap_or_default() {
            self.earlier.entry(made.owner).or_default().push(made);
        }
    }

    /// `None` if there is nothing to make it of, or while it is being built.
    pub fn get(&mut self, owner: ObjectId, recipe: Recipe, needs_sides: bool) -> Option<Arc<Solid>> {
        let find = |shelf: &BTreeMap<ObjectId, Vec<Made>>| {
            shelf.get(&owner)?.iter().find(|made| made.recipe.is_same(&recipe)).map(|made| made.solid.clone())
        };
        if let Some(solid) = find(&self.kept) {
            return solid;
        }
        let Some(solid) = find(&self.earlier).or_else(|| (!recipe.is_large()).then(|| recipe.build())) else {
            match self.missing.iter_mut().find(|(other, known, _)| *other == owner && known.is_same(&recipe)) {
                Some((.., sides)) => *sides |= needs_sides,
                None => self.missing.push((owner, recipe, needs_sides)),
            }
            return None;
        };
        self.kept.entry(owner).or_default().push(Made { owner, recipe, solid: solid.clone() });
        solid
    }

    pub fn end(&mut self) {
        self.earlier.clear();
        let missing = std::mem::take(&mut self.missing);
        if self.job.is_none() && !missing.is_empty() {
            let make = |(owner, recipe, needs_sides): (ObjectId, Recipe, bool)| {
                // Whatever goes wrong with one mesh, the world must not wait for it for ever.
                let solid = Job::spawn({
                    let recipe = recipe.clone();
                    move |_| Ok(recipe.build().inspect(|solid| _ = needs_sides.then(|| solid.prepare())))
                });
                Made { owner, recipe, solid: solid.wait().ok().flatten() }
            };
            self.job = Some(Job::spawn(move |_| Ok(missing.into_iter().map(make).collect())));
        }
    }
}
