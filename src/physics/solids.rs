//! The solids that colliders and forces share, kept for as long as what they were made from stays the same.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::geometry::volume;
use crate::geometry::{Affine, Mat3, Mesh, Pose, Quat, Shape, Solid, Surface, Volume};
use crate::jobs::{self, Job, Progress};
use crate::scene::{BodyKind, ColliderKind, Object, ObjectId, Scene};

/// A solid of more triangles than this is built away from the frame.
const MOST_TRIANGLES_AT_ONCE: usize = 6000;

/// What a solid is wanted for, beyond rays and contacts. For a mesh, each takes more time than all the rest.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Nothing,
    Inside,
    Collider,
}

impl Need {
    fn is_met_by(self, solid: &Solid) -> bool {
        match self {
            Self::Nothing => true,
            Self::Inside => solid.surface().is_none_or(Surface::has_sides),
            Self::Collider => solid.has_collider(),
        }
    }

    fn meet(self, solid: &Solid) {
        match self {
            Self::Nothing => {}
            Self::Inside => solid.surface().into_iter().for_each(Surface::prepare_sides),
            Self::Collider => _ = solid.collider(),
        }
    }
}

#[derive(Clone)]
enum Source {
    Shape(Shape),
    Meshes(Vec<(Arc<Mesh>, Affine)>),
    Volumes(Vec<(Volume, Option<Arc<Mesh>>)>),
}

/// All that a solid depends on.
#[derive(Clone)]
pub struct SolidKey {
    source: Source,
    stretch: Mat3,
    /// `Auto` is the source as it is drawn.
    fit: ColliderKind,
}

impl SolidKey {
    pub fn of_shape(shape: Shape, stretch: Mat3) -> Self {
        Self { source: Source::Shape(shape), stretch, fit: ColliderKind::Auto }
    }

    pub fn of_mesh(mesh: Arc<Mesh>, stretch: Mat3) -> Self {
        Self { source: Source::Meshes(vec![(mesh, Affine::default())]), stretch, fit: ColliderKind::Auto }
    }

    pub fn of_volumes(scene: &Scene, volumes: &[Volume], stretch: Mat3) -> Self {
        let with_mesh = |volume: &Volume| {
            (
                volume.clone(),
                volume.model.as_ref().and_then(|name| scene.stand_ins.get(name)).map(|own| own.mesh.clone()),
            )
        };
        Self { source: Source::Volumes(volumes.iter().map(with_mesh).collect()), stretch, fit: ColliderKind::Auto }
    }

    /// The object as it is drawn, with all of its nodes.
    pub fn of_drawn(scene: &Scene, object: &Object, stretch: Mat3) -> Self {
        object
            .properties
            .shape
            .map_or_else(|| Self::of_triangles(scene, object, stretch), |shape| Self::of_shape(shape, stretch))
    }

    /// The same, but by its triangles even if it is a built-in shape.
    pub fn of_triangles(scene: &Scene, object: &Object, stretch: Mat3) -> Self {
        let parts = scene.parts_within(object.id).into_iter().map(|(_, part, placed)| (part.mesh.clone(), placed));
        Self { source: Source::Meshes(parts.collect()), stretch, fit: ColliderKind::Auto }
    }

    pub fn of_collider(scene: &Scene, object: &Object, stretch: Mat3) -> Self {
        let properties = &object.properties;
        if !properties.collider_shapes.is_empty() {
            let fit = if properties.body == BodyKind::Dynamic { ColliderKind::Compound } else { ColliderKind::Auto };
            return Self { fit, ..Self::of_volumes(scene, &properties.collider_shapes, stretch) };
        }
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
        Self { fit, ..Self::of_drawn(scene, object, stretch) }
    }

    fn is_same(&self, other: &Self) -> bool {
        let same_source = match (&self.source, &other.source) {
            (Source::Shape(a), Source::Shape(b)) => a == b,
            (Source::Meshes(a), Source::Meshes(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| Arc::ptr_eq(&a.0, &b.0) && a.1.is_near(&b.1))
            }
            (Source::Volumes(a), Source::Volumes(b)) => {
                a.iter().map(|(volume, _)| volume).eq(b.iter().map(|(volume, _)| volume))
            }
            _ => false,
        };
        same_source && self.fit == other.fit && Affine::from(self.stretch).is_near(&other.stretch.into())
    }

    fn is_large(&self) -> bool {
        let triangles = match &self.source {
            Source::Shape(_) => 0,
            Source::Meshes(meshes) => meshes.iter().map(|(mesh, _)| mesh.triangles.len()).sum(),
            Source::Volumes(volumes) => {
                volumes.iter().map(|(_, mesh)| mesh.as_ref().map_or(12, |mesh| mesh.triangles.len())).sum()
            }
        };
        triangles > MOST_TRIANGLES_AT_ONCE
    }

    pub fn build(&self) -> Option<Arc<Solid>> {
        let stretch = Affine::from(self.stretch);
        let meshes = match &self.source {
            Source::Shape(shape) if self.fit == ColliderKind::Auto => {
                return Solid::of_shape(shape, &self.stretch).map(Arc::new);
            }
            Source::Volumes(volumes) => {
                return volume::solid_of(volumes, self.stretch, self.fit == ColliderKind::Compound).map(Arc::new);
            }
            Source::Shape(shape) => vec![(Arc::new(shape.mesh_under(self.stretch.diagonal())), stretch)],
            Source::Meshes(meshes) => meshes.iter().map(|(mesh, placed)| (mesh.clone(), stretch * *placed)).collect(),
        };
        let parts = Vec::from_iter(meshes.iter().map(|(mesh, placed)| (&**mesh, *placed)));
        let whole = || Mesh::merged(parts.iter().copied());
        let solid = match self.fit {
            ColliderKind::Auto | ColliderKind::Mesh => Surface::merged(&parts).map(Solid::of_surface),
            ColliderKind::Hull => Solid::hull(&whole().positions),
            ColliderKind::Compound => {
                let hulls = meshes
                    .iter()
                    .filter_map(|(mesh, placed)| Solid::hull(&Mesh::merged([(&**mesh, *placed)]).positions));
                Solid::union(hulls.map(|hull| (Pose::default(), hull)).collect())
            }
            fitted => {
                let bounds = whole().bounds();
                let piece = Solid::of_shape(&fitted.around(bounds)?, &Mat3::identity())?;
                Solid::union(vec![(Pose::new(bounds.centre(), Quat::identity()), piece)])
            }
        };
        solid.map(Arc::new)
    }
}

struct Made {
    owner: ObjectId,
    key: SolidKey,
    solid: Option<Arc<Solid>>,
}

/// Ask for every solid between `begin` and `end`. Those that nobody asked for are dropped.
#[derive(Default)]
pub struct Solids {
    kept: BTreeMap<ObjectId, Vec<Made>>,
    earlier: BTreeMap<ObjectId, Vec<Made>>,
    /// Each with its solid, if only what is needed of that is missing.
    missing: Vec<(Made, Vec<Need>)>,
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
        let Some(finished) = self.job.take_if(|job| job.is_finished()) else { return };
        for made in finished.wait().unwrap_or_default() {
            self.earlier.entry(made.owner).or_default().push(made);
        }
    }

    /// `None` if there is nothing to make it of, or while it is being built.
    pub fn get(&mut self, owner: ObjectId, key: SolidKey, need: Need) -> Option<Arc<Solid>> {
        let find = |shelf: &BTreeMap<ObjectId, Vec<Made>>| {
            shelf.get(&owner)?.iter().rfind(|made| made.key.is_same(&key)).map(|made| made.solid.clone())
        };
        let (kept, is_large) = (find(&self.kept), key.is_large());
        let is_kept = kept.is_some();
        let known = kept.or_else(|| find(&self.earlier)).or_else(|| (!is_large).then(|| key.build()));
        if let Some(solid) = known.clone().filter(|_| !is_kept) {
            self.kept.entry(owner).or_default().push(Made { owner, key: key.clone(), solid });
        }
        match known {
            Some(solid) if !is_large || solid.as_ref().is_none_or(|solid| need.is_met_by(solid)) => return solid,
            _ => match self.missing.iter_mut().find(|(made, _)| made.owner == owner && made.key.is_same(&key)) {
                Some((_, needs)) => needs.push(need),
                None => self.missing.push((Made { owner, key, solid: known.flatten() }, vec![need])),
            },
        }
        None
    }

    pub fn end(&mut self) {
        let unwanted = std::mem::take(&mut self.earlier);
        if unwanted.values().flatten().any(|made| made.key.is_large()) {
            jobs::discard(unwanted);
        }
        let missing = std::mem::take(&mut self.missing);
        if self.job.is_none() && !missing.is_empty() {
            self.job = Some(Job::spawn(move |progress| build_all(missing, progress)));
        }
    }
}

fn build_all(missing: Vec<(Made, Vec<Need>)>, progress: &Progress) -> anyhow::Result<Vec<Made>> {
    let count = missing.len();
    let mut made = Vec::new();
    for (Made { owner, key, solid }, needs) in missing {
        progress.reach(made.len() as f32 / count as f32)?;
        // Whatever goes wrong with one mesh, the world must not wait for it for ever.
        let built = jobs::catch_panic(|| {
            solid.or_else(|| key.build()).inspect(|solid| needs.iter().for_each(|need| need.meet(solid)))
        });
        made.push(Made { owner, key, solid: built.unwrap_or(None) });
    }
    Ok(made)
}
