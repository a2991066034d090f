//! Where every object of a scene is in the world, and what can be asked once that is known.

use std::sync::Arc;

use super::{Crowd, Object, ObjectId, Part, Scene, Scenery, Stance, Stances};
use crate::geometry::{Affine, Bounds, Copies, Mesh, Placement, Pose, Posing, Ray, Vec3, unit};

/// Objects that play has shown or hidden, whatever the scene says of them.
pub type Presence = foldhash::HashMap<ObjectId, bool>;

#[derive(Clone, Default)]
pub struct Layout {
    pub presence: Arc<Presence>,
    scenery: Arc<Scenery>,
    /// Of all that is in no crowd.
    placements: foldhash::HashMap<ObjectId, Placement>,
    stances: Stances,
    /// For the nodes whose meshes those bend.
    posings: foldhash::HashMap<ObjectId, Arc<Posing>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Picked {
    pub object: ObjectId,
    pub distance: f32,
    pub point: Vec3,
    /// On the side that was hit.
    pub normal: Vec3,
    /// Which of the object's parts a ray met, and which triangle of it.
    pub triangle: Option<(usize, u32)>,
}

impl Layout {
    /// With every rigged model at rest. `simulated` lays the poses of moving bodies over those that the user set. Their
    /// children go with them.
    pub fn of(scene: &Scene, simulated: impl Fn(ObjectId) -> Option<Pose>) -> Self {
        Self::posed(scene, simulated, Stances::default())
    }

    /// As a scene is seen before any time has passed.
    pub fn at_start(scene: &Scene) -> Self {
        Self::posed(scene, |_| None, super::stances(scene, &Stances::default(), |_| 0.0))
    }

    pub fn posed(scene: &Scene, simulated: impl Fn(ObjectId) -> Option<Pose>, stances: Stances) -> Self {
        let (mut layout, mut unplaced) = (Self { scenery: scene.scenery().clone(), ..Self::default() }, Vec::new());
        layout.placements.reserve(layout.scenery.notable.len());
        for object in scene.notable() {
            unplaced.extend(scene.lineage(object.id).take_while(|above| !layout.placements.contains_key(&above.id)));
            while let Some(object) = unplaced.pop() {
                if layout.placements.contains_key(&object.id) {
                    continue;
                }
                let set = object.properties.placed_under(&layout.parent_of(object));
                layout
                    .placements
                    .insert(object.id, Placement { pose: simulated(object.id).unwrap_or(set.pose), ..set });
                for (node, local, posing) in stances.get(&object.id).into_iter().flat_map(|stance| stance.nodes()) {
                    layout.placements.insert(node.id, layout.parent_of(node).child(local));
                    layout.posings.extend(posing.map(|posing| (node.id, posing.clone())));
                }
            }
        }
        Self { stances, ..layout }
    }

    /// Of one object, as the user set it.
    pub fn set_placement(scene: &Scene, id: ObjectId) -> Placement {
        let lineage: Vec<&Object> = scene.lineage(id).collect();
        lineage.iter().rfold(Placement::default(), |parent, object| object.properties.placed_under(&parent))
    }

    pub fn placement(&self, id: ObjectId) -> Placement {
        let in_crowd = || {
            let (holder, local) = self.scenery.local(id)?;
            Some(holder.map(|holder| self.placement(holder)).unwrap_or_default().carrying(&local))
        };
        self.placements.get(&id).copied().or_else(in_crowd).unwrap_or_default()
    }

    /// As [`Scene::is_shown`], but for what play has changed.
    pub fn shows(&self, scene: &Scene, object: &Object) -> bool {
        let is_present = |own: &Object| self.presence.get(&own.id).copied().unwrap_or(own.properties.visible);
        scene.lineage(object.id).take_while(|above| above.owner() == object.owner()).all(is_present)
    }

    /// The objects that draw something, but for those in crowds.
    pub fn shown<'a>(&self, scene: &'a Scene) -> impl Iterator<Item = &'a Object> {
        scene
            .notable()
            .map(|object| &**object)
            .filter(move |object| object.meshes().next().is_some() && self.shows(scene, object))
    }

    /// Those that are shown, each with the way from its copies' space into the world.
    pub fn crowds(&self) -> impl Iterator<Item = (&Crowd, Affine)> {
        let shown = self.scenery.crowds.iter().filter(|crowd| self.presence.get(&crowd.sample) != Some(&false));
        shown.map(|crowd| (crowd, crowd.holder.map(|holder| self.placement(holder)).unwrap_or_default().affine()))
    }

    /// All that is shown, with those of each crowd that `choose` picks. That is given the way from the world to the copies.
    fn shown_among<'a>(
        &self,
        scene: &'a Scene,
        choose: impl Fn(&Copies, Affine) -> Vec<usize>,
    ) -> impl Iterator<Item = &'a Object> {
        let chosen = self.crowds().flat_map(move |(crowd, to_world)| {
            to_world
                .inverse()
                .map(|inverse| choose(&crowd.copies, inverse))
                .into_iter()
                .flatten()
                .map(|index| crowd.members[index])
        });
        let members = chosen.flat_map(|id| scene.members(id)).map(|member| &**member);
        self.shown(scene).chain(members.filter(|member| scene.is_shown(member)))
    }

    fn shown_around<'a>(&self, scene: &'a Scene, point: Vec3, reach: f32) -> impl Iterator<Item = &'a Object> {
        self.shown_among(scene, move |copies, to_own| {
            copies.around(to_own.point(point), reach * to_own.linear.norm()).collect()
        })
    }

    /// Around all that is shown.
    pub fn whole_bounds(&self, scene: &Scene) -> Bounds {
        let crowds = self.crowds().map(|(crowd, to_world)| crowd.copies.bounds.transformed(&to_world));
        crowds.fold(self.bounds(self.shown(scene)), Bounds::union)
    }

    pub fn stances(&self) -> &Stances {
        &self.stances
    }

    pub fn has_stances(&self, stances: &Stances) -> bool {
        let has =
            |(id, stance): (&ObjectId, &Arc<Stance>)| self.stance(*id).is_some_and(|own| Arc::ptr_eq(own, stance));
        self.stances.len() == stances.len() && stances.iter().all(has)
    }

    pub fn stance(&self, owner: ObjectId) -> Option<&Arc<Stance>> {
        self.stances.get(&owner)
    }

    pub fn posing(&self, node: ObjectId) -> Option<&Arc<Posing>> {
        self.posings.get(&node)
    }

    /// A part's mesh as it is seen, in its node's space. The first call in each pose works out every vertex.
    pub fn mesh(&self, object: &Object, part: &Part) -> Arc<Mesh> {
        let stance = self.stance(object.owner()).filter(|_| part.mesh.binding.is_some());
        stance
            .and_then(|stance| stance.surface(object.id, &part.mesh))
            .map_or_else(|| part.mesh.clone(), |(mesh, _)| mesh)
    }

    /// Around one of an object's meshes, in that object's space.
    pub fn own_bounds(&self, object: &Object, mesh: &Mesh) -> Bounds {
        mesh.bounds_in(mesh.binding.as_ref().and_then(|_| self.posing(object.id)).map(|posing| &**posing))
    }

    pub fn parent_of(&self, object: &Object) -> Placement {
        object.parent.map(|parent| self.placement(parent)).unwrap_or_default()
    }

    /// The bounds of what these objects draw. They are exact for meshes that are not turned, and never too small.
    pub fn bounds<'a>(&self, objects: impl IntoIterator<Item = &'a Object>) -> Bounds {
        let of_object = |object: &'a Object| {
            let placed = self.placement(object.id).affine();
            object.meshes().map(move |mesh| self.own_bounds(object, mesh).transformed(&placed))
        };
        objects.into_iter().flat_map(of_object).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The same for an owner with the nodes of its model.
    pub fn bounds_of_members(&self, scene: &Scene, owner: ObjectId) -> Bounds {
        self.bounds(scene.members(owner).iter().map(|member| &**member))
    }

    /// The nearest drawn surface on a ray, among the objects that pass `filter`.
    pub fn pick(&self, scene: &Scene, ray: &Ray, filter: impl Fn(&Object) -> bool) -> Option<Picked> {
        let mut nearest: Option<Picked> = None;
        let near_ray = self.shown_among(scene, |copies, to_own| copies.along(to_own.ray(ray)).collect());
        for object in near_ray.filter(|object| filter(object)) {
            let placed = self.placement(object.id).affine();
            let Some(local) = placed.inverse().map(|inverse| inverse.ray(ray)) else { continue };
            for (index, part) in object.parts.iter().enumerate() {
                let has_back = scene.material_of(object, part).double_sided;
                let reach = nearest.map_or(f32::MAX, |nearest| nearest.distance);
                if part.mesh.binding.is_some() && !self.own_bounds(object, &part.mesh).grown(1e-4).meets(&local, reach)
                {
                    continue;
                }
                let mesh = self.mesh(object, part);
                if let Some(hit) = mesh.surface().and_then(|surface| surface.cast_ray(&local, reach, |_| has_back)) {
                    let normal = unit(placed.normal_matrix() * hit.normal).unwrap_or(-ray.direction);
                    let normal = normal * -normal.dot(&ray.direction).signum();
                    nearest = Some(Picked {
                        object: object.id,
                        distance: hit.distance,
                        point: ray.at(hit.distance),
                        normal,
                        triangle: Some((index, hit.triangle)),
                    });
                }
            }
        }
        nearest
    }

    /// The object whose drawn surface is nearest, within `reach`. It never has to find out what is inside.
    pub fn nearest_object(&self, scene: &Scene, point: Vec3, reach: f32) -> Option<ObjectId> {
        let gap = |object: &Object, part: &Part| {
            let placed = self.placement(object.id).affine();
            self.own_bounds(object, &part.mesh).transformed(&placed).grown(reach).contains(point).then_some(())?;
            let nearest = self.mesh(object, part).surface()?.closest(placed.inverse()?.point(point), f32::MAX)?;
            Some(((placed.point(nearest.point) - point).norm(), object.id))
        };
        let gaps = self.shown(scene).flat_map(|object| object.parts.iter().filter_map(move |part| gap(object, part)));
        gaps.filter(|(gap, _)| *gap <= reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    /// The nearest drawn surface within `reach` of a point. With `solid`, being inside an object counts as touching it.
    pub fn touch(
        &self,
        scene: &Scene,
        point: Vec3,
        reach: f32,
        solid: bool,
        filter: impl Fn(&Object) -> bool,
    ) -> Option<Picked> {
        let on_part = |object: &Object, part: &Part| {
            let placed = self.placement(object.id).affine();
            self.own_bounds(object, &part.mesh).transformed(&placed).grown(reach).contains(point).then_some(())?;
            let nearest = self.mesh(object, part).surface()?.nearest(placed.inverse()?.point(point), f32::MAX)?;
            let (on, normal) = (placed.point(nearest.point), unit(placed.normal_matrix() * nearest.outward)?);
            let distance = (on - point).norm();
            (distance <= reach || solid && nearest.distance < 0.0).then_some(Picked {
                object: object.id,
                distance,
                point: on,
                normal,
                triangle: None,
            })
        };
        let touched = self.shown_around(scene, point, reach).filter(|object| filter(object));
        let touched = touched.flat_map(|object| object.parts.iter().filter_map(move |part| on_part(object, part)));
        touched.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}
