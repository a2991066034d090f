//! The document (objects, materials, paint and forces) and its history.
//!
//! A [`Scene`] is a value that is cheap to clone: objects, meshes, images and tiles sit behind `Arc`. Undo keeps
//! earlier values, so no edit needs an inverse; jobs take a clone to another thread; and physics and the renderer find
//! what changed by comparing identities, so nothing has to remember a dirty flag.

pub mod baking;
mod belongings;
pub mod canvas;
mod clip;
mod edit_kind;
pub mod exposure;
pub mod hierarchy;
mod history;
mod layout;
pub mod level;
mod light;
mod lighting;
pub mod limits;
pub mod links;
mod model;
mod object;
mod objects;
mod perch;
pub mod player;
pub mod reload;
mod rig;
pub mod scatter;
mod scenery;
pub mod size;
mod stance;
mod udim;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
pub use belongings::{Belongings, Carried, NodeIdentity};
pub use canvas::{CanvasRequest, PaintUvs, Prepared, UvChoice};
pub use clip::{Clip, Interpolation, Property, Track};
pub use edit_kind::EditKind;
pub use history::{Document, UndoGroup};
pub use layout::{Layout, Picked, Presence};
pub use level::{Action, Avatar, ForceAction, LevelRole, Occasion, Sound, Trigger};
pub use light::{Light, LightKind};
pub use lighting::{Background, Environment, Lighting, SkyName, SunSettings};
pub use model::{Attachment, FileStamp, Model, Node, Physics, Source, StandIn};
pub use object::{BodyKind, ColliderKind, Object, ObjectId, Part, Properties, SideOn, Slot};
use objects::Objects;
pub use perch::Perch;
pub use player::{Player, Shot};
pub use rig::{Deformer, Playback, Rig, Skin};
pub use scenery::{Crowd, Scenery};
pub use stance::{Stance, Stances, stances};

use crate::checked;
use crate::checked::Names;
use crate::forces::{Force, ForceKind, ForceTypes};
use crate::geometry::{Affine, Bounds, Placement, Transform, Vec3};
use crate::material::{Factors, Material};
use crate::sound::Sample;

#[derive(Clone, Default)]
pub struct Scene {
    /// In the order of the tree and of the file. A model's nodes follow it, each after its parent.
    objects: Objects,
    pub player: Player,
    /// Where the editor's camera starts. Without it, the whole scene is framed.
    pub camera: Option<Shot>,
    pub lighting: Lighting,
    pub force_types: Arc<ForceTypes>,
    /// The meshes that forces name in their `model` key.
    pub stand_ins: BTreeMap<String, StandIn>,
    /// By a sound's `path`. One that could not be read is not here.
    pub sounds: BTreeMap<String, Arc<Sample>>,
}

impl Scene {
    pub fn objects(&self) -> &[Arc<Object>] {
        &self.objects
    }

    /// The objects that are not nodes of a model. Only these have bodies, forces and paint.
    pub fn owners(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.objects.iter().filter(|object| object.model.is_none())
    }

    pub fn scenery(&self) -> &Arc<Scenery> {
        self.objects.scenery()
    }

    /// All objects but those in the [scenery](Scenery)'s crowds.
    pub fn notable(&self) -> impl DoubleEndedIterator<Item = &Arc<Object>> {
        self.scenery().notable.iter().map(|&place| &self.objects[place])
    }

    /// Whether a prop that is put on it should stay there, and not go on to the ground behind it.
    pub fn can_be_stood_on(&self, object: &Object) -> bool {
        let own = &self.get(object.owner()).unwrap_or(object).properties;
        own.body != BodyKind::None || !own.is_sensor() && !own.scattered
    }

    pub fn notable_owners(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.notable().filter(|object| object.model.is_none())
    }

    /// Those of them that have paint or a rig, which every frame has to look after.
    pub fn elaborate_owners(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.objects.elaborate().iter().map(|&place| &self.objects[place])
    }

    /// Whether no object has been touched since one was cloned from the other.
    pub fn shares_objects_with(&self, other: &Self) -> bool {
        self.objects.is_clone_of(&other.objects)
    }

    /// `None` if its file could not be read.
    pub fn sample_of(&self, sound: &Sound) -> Option<Arc<Sample>> {
        sound.name.map(|name| name.sample()).or_else(|| self.sounds.get(sound.path.as_ref()?).cloned())
    }

    fn index_of(&self, id: ObjectId) -> Option<usize> {
        self.objects.place_of(id)
    }

    pub fn get(&self, id: ObjectId) -> Option<&Object> {
        self.index_of(id).map(|index| &*self.objects[index])
    }

    pub fn find(&self, name: &str) -> Result<&Object> {
        let names = || self.objects.iter().map(|object| object.name());
        let index = names()
            .position(|known| known == name)
            .ok_or_else(|| anyhow!(checked::unknown("object", name, names())))?;
        Ok(&self.objects[index])
    }

    /// An owner and the nodes of its model.
    pub fn members(&self, owner: ObjectId) -> &[Arc<Object>] {
        let from = &self.objects[self.index_of(owner).unwrap_or(self.objects.len())..];
        &from[..from.iter().take_while(|object| object.owner() == owner).count()]
    }

    /// The object itself, then its parent, and so on.
    pub fn lineage(&self, id: ObjectId) -> impl Iterator<Item = &Object> {
        std::iter::successors(self.get(id), |object| self.get(object.parent?))
    }

    pub fn is_within(&self, id: ObjectId, ancestor: ObjectId) -> bool {
        self.lineage(id).any(|object| object.id == ancestor)
    }

    /// Hiding a model or a node hides its nodes, but not objects that were attached to it.
    pub fn is_shown(&self, object: &Object) -> bool {
        self.lineage(object.id)
            .take_while(|above| above.owner() == object.owner())
            .all(|above| above.properties.visible)
    }

    /// A lock is on a model as a whole.
    pub fn is_locked(&self, id: ObjectId) -> bool {
        self.get(id).and_then(|object| self.get(object.owner())).is_some_and(|owner| owner.properties.locked)
    }

    pub fn edit(&mut self, id: ObjectId) -> Option<&mut Object> {
        let index = self.index_of(id)?;
        if let Some(model) = self.objects[index].model {
            let owner = self.edit(model)?;
            owner.source.iter_mut().for_each(|source| source.is_intact = false);
            owner.has_edited_nodes = true;
        }
        Some(Arc::make_mut(&mut self.objects[index]))
    }

    /// Adds an object with these properties and, as its children, the model's nodes. Names are made unique.
    pub fn add(&mut self, properties: Properties, model: Option<Arc<Model>>) -> ObjectId {
        self.add_all(vec![(properties, model)])[0]
    }

    fn names(&self) -> Names {
        Names::of(self.objects.iter().map(|object| object.name()))
    }

    /// Adds objects that a file names together, so that no node takes a name that a later object has.
    pub fn add_all(&mut self, objects: Vec<(Properties, Option<Arc<Model>>)>) -> Vec<ObjectId> {
        let mut names = self.names();
        let claimed: Vec<String> = objects.iter().map(|(properties, _)| names.claim(&properties.name)).collect();
        let add = |((properties, model), name): ((Properties, Option<Arc<Model>>), String)| {
            model::insert(self, Properties { name, ..properties }, model.as_deref(), &mut names)
        };
        objects.into_iter().zip(claimed).map(add).collect()
    }

    /// Adds copies of these objects of another scene, or of this one. Returns the copies' ids, in order.
    pub fn add_copies(&mut self, originals: &[Arc<Object>]) -> Vec<ObjectId> {
        self.add_named_copies(originals, &mut self.names())
    }

    /// Copies' actions act on the copies of what they named.
    fn add_named_copies(&mut self, originals: &[Arc<Object>], names: &mut Names) -> Vec<ObjectId> {
        let (first, mut renamed) = (self.objects.len(), HashMap::new());
        let ids: BTreeMap<ObjectId, ObjectId> = originals.iter().map(|object| (object.id, ObjectId::fresh())).collect();
        let mut links = BTreeMap::new();
        let copied = |id: ObjectId| ids.get(&id).copied().unwrap_or(id);
        for original in originals {
            let mut copy = Object::clone(original);
            (copy.id, copy.parent, copy.model) = (copied(copy.id), copy.parent.map(copied), copy.model.map(copied));
            copy.link = copy.link.map(|link| *links.entry(link).or_insert_with(ObjectId::fresh));
            // A copy of `Tree 2` is `Tree 3`, not `Tree 2 2`.
            let stem =
                checked::without_number(original.name()).filter(|stem| names.has(stem) && names.has(original.name()));
            copy.properties.name = names.claim(stem.unwrap_or(original.name()));
            renamed.insert(original.name(), copy.properties.name.clone());
            self.objects.push(Arc::new(copy));
        }
        for copy in self.objects[first..].iter_mut().filter(|copy| !copy.properties.trigger.is_empty()) {
            for target in Arc::make_mut(copy).properties.targets() {
                *target = renamed.get(target.as_str()).unwrap_or(target).clone();
            }
        }
        originals.iter().map(|original| copied(original.id)).collect()
    }

    /// Adds all of another scene's objects, with the force types and stand-ins that they need.
    pub fn merge(&mut self, other: &Self) -> Result<Vec<ObjectId>> {
        let defaults = ForceTypes::default();
        for defined in other.force_types.all().iter().filter(|defined| !defaults.all().contains(defined)) {
            Arc::make_mut(&mut self.force_types).define(defined.clone())?;
        }
        self.stand_ins.extend(other.stand_ins.clone());
        self.sounds.extend(other.sounds.clone());
        Ok(self.add_copies(other.objects()))
    }

    /// These objects and all below them, where they are. What holds them stays only as a bare transform.
    pub fn excerpt(&self, chosen: &[ObjectId]) -> Self {
        let holders: HashSet<ObjectId> =
            chosen.iter().flat_map(|&id| self.lineage(id)).map(|object| object.id).collect();
        let keep = |object: &Arc<Object>| {
            if self.lineage(object.id).any(|above| chosen.contains(&above.id)) {
                return Some(object.clone());
            }
            let own = &object.properties;
            let mut properties = Properties {
                color: own.color,
                opacity: own.opacity,
                roughness: own.roughness,
                metallic: own.metallic,
                variant: own.variant.clone(),
                shear: own.shear,
                ..Properties::named(&own.name)
            };
            properties.set_transform(own.transform());
            holders
                .contains(&object.id)
                .then(|| Arc::new(Object { properties, parts: Vec::new(), wires: Vec::new(), ..Object::clone(object) }))
        };
        Self {
            objects: self.objects.iter().filter_map(keep).collect(),
            player: Player { position: None, ..self.player },
            ..self.clone()
        }
    }

    /// An object that has a surface; or, if it only holds others, the one of those that has.
    pub fn paintable(&self, owner: ObjectId) -> ObjectId {
        let has_surface = |id: &ObjectId| self.members(*id).iter().any(|member| !member.parts.is_empty());
        if has_surface(&owner) {
            return owner;
        }
        let mut held =
            self.owners().map(|other| other.id).filter(|other| self.is_within(*other, owner)).filter(has_surface);
        match (held.next(), held.next()) {
            (Some(only), None) => only,
            _ => owner,
        }
    }

    /// Removes an object and all below it.
    pub fn remove(&mut self, id: ObjectId) {
        // Without one of its nodes, a model differs from its file, which `edit` notes.
        self.edit(id);
        // Twins have to have the same nodes.
        if let Some(model) = self.get(id).and_then(|node| node.model).and_then(|model| self.edit(model)) {
            model.link = None;
        }
        let doomed: HashSet<ObjectId> =
            self.objects.iter().map(|object| object.id).filter(|&other| self.is_within(other, id)).collect();
        let owner = self.get(id).map(Object::owner);
        self.objects.retain(|object| !doomed.contains(&object.id));
        // A model's last mesh takes along the forces that had its shape, since no file can hold those.
        if let Some(owner) = owner.and_then(|owner| self.get(owner)) {
            let (id, mut forces) = (owner.id, owner.properties.forces.clone());
            forces.retain(|force| self.check_force(id, force).is_ok());
            if let Some(owner) = self.edit(id) {
                owner.properties.forces = forces;
            }
        }
    }

    /// Many at once, each with all below it. They must be owners.
    pub fn remove_owners(&mut self, owners: &HashSet<ObjectId>) {
        let is_doomed = |object: &&Arc<Object>| self.lineage(object.id).any(|above| owners.contains(&above.id));
        let doomed: HashSet<ObjectId> = self.objects.iter().filter(is_doomed).map(|object| object.id).collect();
        if !doomed.is_empty() {
            self.objects.retain(|object| !doomed.contains(&object.id));
        }
    }

    pub fn set_parent(&mut self, id: ObjectId, parent: Option<ObjectId>) -> Result<()> {
        ensure!(
            parent.is_none_or(|parent| !self.is_within(parent, id)),
            "an object cannot be its own parent or ancestor"
        );
        crate::limits::NESTING.check(parent.map_or(0, |parent| self.lineage(parent).count()))?;
        if let Some(object) = self.edit(id) {
            object.parent = parent;
        }
        Ok(())
    }

    /// Checks a force against the object that holds it and the scene's types.
    pub fn check_force(&self, holder: ObjectId, force: &Force) -> Result<()> {
        force.check()?;
        self.force_types.index_of(&force.type_name)?;
        let has_own =
            self.members(holder).iter().any(|member| member.properties.shape.is_some() || !member.parts.is_empty());
        let has_stand_in = force.shape.is_some() || force.model.is_some();
        ensure!(
            has_own || has_stand_in || !force.has_shape(),
            "this force needs a `shape`, because its object has none"
        );
        ensure!(
            has_own || force.kind != ForceKind::Collider,
            "a collider force needs an object with a shape or a model"
        );
        Ok(())
    }

    /// Remakes the meshes of built-in shapes whose dimensions changed, and of capsules whose scale did.
    pub fn refit_shapes(&mut self) {
        let layout = Layout::of(self, |_| None);
        for object in self.objects.iter_mut() {
            let scale = layout.placement(object.id).scale().abs();
            let wanted = object.properties.shape.map(|shape| match shape {
                crate::geometry::Shape::Capsule { .. } if scale.min() > 0.0 => (shape, scale / scale.max()),
                _ => (shape, Vec3::repeat(1.0)),
            });
            let fits = match (wanted, object.fitted) {
                (Some((shape, ratio)), Some((made, made_ratio))) => shape == made && (ratio - made_ratio).amax() < 1e-5,
                (wanted, made) => wanted.is_none() && made.is_none(),
            };
            if !fits {
                Arc::make_mut(object).fit(wanted);
            }
        }
    }

    /// Whether nothing differs. Objects are compared by identity first, so this is quick.
    pub fn is_same(&self, other: &Self) -> bool {
        self.lighting == other.lighting && self.matches(other, Object::is_same)
    }

    pub fn is_same_but_paint_and_light(&self, other: &Self) -> bool {
        self.matches(other, Object::is_same_but_paint)
    }

    fn matches(&self, other: &Self, is_alike: fn(&Object, &Object) -> bool) -> bool {
        let same = |(a, b): (&Arc<Object>, &Arc<Object>)| Arc::ptr_eq(a, b) || is_alike(a, b);
        self.objects.len() == other.objects.len()
            && self.player == other.player
            && self.force_types == other.force_types
            && (self.objects.is_clone_of(&other.objects) || self.objects.iter().zip(other.objects()).all(same))
    }

    /// Where a model with this map origin belongs, beside one that the scene has from the same map.
    pub fn place_on_map(&self, origin: [f64; 3]) -> Option<Transform> {
        const SAME_MAP: f32 = 5000.0;
        self.owners().filter(|owner| owner.parent.is_none()).find_map(|owner| {
            let (other, placed) = (owner.belongings.map_origin?, owner.properties.transform());
            let apart = Vec3::from_fn(|axis, _| (origin[axis] - other[axis]) as f32);
            (apart.norm() < SAME_MAP).then(|| Transform { position: placed.point(apart), ..placed })
        })
    }

    /// Counts every instance, and shapes that have no mesh yet.
    pub fn triangle_count(&self) -> usize {
        let of_object = |object: &Arc<Object>| match object.properties.shape {
            Some(shape) if object.parts.is_empty() => shape.triangle_count(),
            _ => object.parts.iter().map(|part| part.mesh.triangles.len()).sum(),
        };
        self.objects.iter().map(of_object).sum()
    }

    /// The objects that draw something.
    pub fn shown(&self) -> impl Iterator<Item = &Object> {
        self.objects()
            .iter()
            .map(|object| &**object)
            .filter(|object| object.meshes().next().is_some() && self.is_shown(object))
    }

    pub fn material_of<'a>(&'a self, object: &'a Object, part: &Part) -> &'a Material {
        self.get(object.owner()).unwrap_or(object).material(part.slot)
    }

    /// The factors of a part's material, as its model changes them.
    pub fn factors_of(&self, object: &Object, part: &Part) -> Factors {
        self.get(object.owner()).unwrap_or(object).properties.finish(self.material_of(object, part).factors)
    }

    /// The parts of an object and of the nodes below it, each with where it lies in that object's own space.
    pub fn parts_within(&self, id: ObjectId) -> Vec<(&Object, &Part, Affine)> {
        let mut placements = HashMap::new();
        let mut parts = Vec::new();
        for member in self.get(id).map(|object| self.members(object.owner())).unwrap_or_default() {
            let below = || {
                placements.get(&member.parent?).map(|parent: &Placement| parent.child(&member.properties.transform()))
            };
            if let Some(placement) = if member.id == id { Some(Placement::default()) } else { below() } {
                placements.insert(member.id, placement);
                parts.extend(member.parts.iter().map(|part| (&**member, part, placement.affine())));
            }
        }
        parts
    }

    /// The box around the surface of an object and of the nodes below it, in its own space.
    pub fn own_bounds(&self, id: ObjectId) -> Bounds {
        let parts = self.parts_within(id).into_iter();
        parts.map(|(_, part, placed)| part.mesh.bounds().transformed(&placed)).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The bounds of every vertex, as set. This takes a pass over all of them.
    pub fn exact_bounds(&self) -> Bounds {
        let layout = Layout::of(self, |_| None);
        Bounds::of(self.objects().iter().flat_map(|object| {
            let placed = layout.placement(object.id).affine();
            object.meshes().flat_map(|mesh| &mesh.positions).map(move |&position| placed.point(position))
        }))
    }
}
