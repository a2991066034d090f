//! One object of a scene.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Context, Result, ensure};
use macro_rules_attribute::macro_rules_derive;
use serde::{Deserialize, Serialize};

use super::{
    Action, Avatar, Belongings, Clip, LevelRole, Light, NodeIdentity, PaintUvs, Playback, Sound, Source, Trigger,
};
use crate::checked::{self, Numbers, Patchable};
use crate::forces::{Force, ForceKind, LayerIndex};
use crate::geometry::{Bounds, Mesh, Placement, Quat, Shape, Transform, Vec3, Volume};
use crate::material::{Alpha, Factors, Material, Srgb};
use crate::paint::{PaintStack, Role, Underlay};

/// Never used twice, so an id from before an undo or from another scene cannot name the wrong object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub u32);

impl ObjectId {
    pub(super) fn fresh() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BodyKind {
    Fixed,
    Dynamic,
    Kinematic,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ColliderKind {
    /// The shape or the mesh as it is drawn; for a dynamic model, its hull.
    Auto,
    Mesh,
    Hull,
    /// A hull for each mesh of the model.
    Compound,
    Box,
    Sphere,
    Capsule,
}

impl ColliderKind {
    /// For the kinds that are a simple shape, the one that fits these bounds.
    pub fn around(self, bounds: Bounds) -> Option<Shape> {
        let size = (bounds.half_size() * 2.0).map(|side| side.max(1e-3));
        match self {
            _ if bounds.is_empty() => None,
            Self::Box => Some(Shape::Box { size: size.into() }),
            Self::Sphere => Some(Shape::Sphere { radius: size.max() / 2.0 }),
            Self::Capsule => Some(Shape::Capsule { radius: size.x.max(size.z) / 2.0, height: size.y }),
            Self::Auto | Self::Mesh | Self::Hull | Self::Compound => None,
        }
    }
}

/// A box in which the walker keeps to the object's XY plane and is seen from the side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SideOn {
    #[serde(deserialize_with = "checked::sizes")]
    pub size: [f32; 3],
    /// In the object's space.
    pub camera: Numbers<3>,
}

impl SideOn {
    /// In the object's own space.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(Vec3::zeros(), Vec3::from(self.size) / 2.0)
    }
}

impl Default for SideOn {
    fn default() -> Self {
        Self { size: [12.0, 6.0, 3.0], camera: Numbers([0.0, 0.0, 10.0]) }
    }
}

/// The keys of an object that stand alike in a scene file, a script step and the inspector.
#[macro_rules_derive(Patchable!)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Properties {
    pub name: String,
    pub shape: Option<Shape>,
    #[serde(with = "checked::vector")]
    pub position: Vec3,
    #[serde(with = "checked::rotation")]
    pub rotation: Quat,
    #[serde(with = "checked::vector")]
    pub scale: Vec3,
    /// X along Y, X along Z and Y along Z. It gets one by leaving a parent that stretched it while it was turned.
    #[serde(with = "checked::vector")]
    pub shear: Vec3,
    pub visible: bool,
    /// The pointer passes through it, and it takes no paint.
    pub locked: bool,
    /// Multiplies the base colour.
    pub color: Srgb,
    #[serde(deserialize_with = "checked::share")]
    pub opacity: f32,
    /// In place of the materials' own factors.
    #[serde(deserialize_with = "checked::optional_share")]
    pub roughness: Option<f32>,
    #[serde(deserialize_with = "checked::optional_share")]
    pub metallic: Option<f32>,
    /// Which of its model's material variants it wears.
    pub variant: Option<String>,
    /// Without one, its model is in its rest pose.
    pub animation: Option<Playback>,
    pub body: BodyKind,
    pub collider: ColliderKind,
    /// If there are any, these collide in place of what is drawn.
    pub collider_shapes: Vec<Volume>,
    #[serde(deserialize_with = "checked::positive")]
    pub mass: f32,
    #[serde(deserialize_with = "checked::within::<0, 10, 1, _>")]
    pub friction: f32,
    /// The share of its speed that it keeps in a bounce.
    #[serde(deserialize_with = "checked::share")]
    pub bounce: f32,
    /// What a dynamic body starts with.
    #[serde(with = "checked::vector")]
    pub velocity: Vec3,
    pub layer: LayerIndex,
    pub receives_forces: bool,
    /// On what it feels of gravity.
    #[serde(deserialize_with = "checked::finite")]
    pub gravity_factor: f32,
    pub ignore_masks: bool,
    /// Degrees a second about a kinematic object's own axes.
    #[serde(with = "checked::vector")]
    pub spin: Vec3,
    /// How far a kinematic object goes, along its own axes, before it comes back.
    #[serde(with = "checked::vector")]
    pub travel: Vec3,
    /// Seconds there and back.
    #[serde(deserialize_with = "checked::positive")]
    pub period: f32,
    pub side_on: Option<SideOn>,
    pub light: Option<Light>,
    /// The walker starts here, facing along -Z, unless the scene names a position.
    pub start: bool,
    pub role: Option<LevelRole>,
    /// How many pickups a goal waits for. Without it, all.
    pub needs: Option<u32>,
    pub trigger: Vec<Trigger>,
    pub sound: Option<Sound>,
    pub avatar: Option<Avatar>,
    /// It was planted as one of many, and the scatter brush can erase it.
    pub scattered: bool,
    #[serde(rename = "force")]
    pub forces: Vec<Force>,
}

impl Default for Properties {
    fn default() -> Self {
        Self {
            name: String::new(),
            shape: None,
            position: Vec3::zeros(),
            rotation: Quat::identity(),
            scale: Vec3::repeat(1.0),
            shear: Vec3::zeros(),
            visible: true,
            locked: false,
            color: Srgb::WHITE,
            opacity: 1.0,
            roughness: None,
            metallic: None,
            variant: None,
            animation: None,
            body: BodyKind::Fixed,
            collider: ColliderKind::Auto,
            collider_shapes: Vec::new(),
            mass: 1.0,
            friction: 0.7,
            bounce: 0.0,
            velocity: Vec3::zeros(),
            layer: LayerIndex::default(),
            receives_forces: true,
            gravity_factor: 1.0,
            ignore_masks: false,
            spin: Vec3::zeros(),
            travel: Vec3::zeros(),
            period: 6.0,
            side_on: None,
            light: None,
            start: false,
            role: None,
            needs: None,
            trigger: Vec::new(),
            sound: None,
            avatar: None,
            scattered: false,
            forces: Vec::new(),
        }
    }
}

impl Properties {
    /// Whether it pulls towards its own surface, as a planet does.
    pub fn is_world(&self) -> bool {
        let follows_surface =
            |force: &Force| !matches!(force.kind, ForceKind::Global | ForceKind::Zone | ForceKind::Point);
        self.forces.iter().any(|force| follows_surface(force) && force.paint.is_none())
    }

    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn transform(&self) -> Transform {
        Transform { position: self.position, rotation: self.rotation, scale: self.scale }
    }

    pub fn placed_under(&self, parent: &Placement) -> Placement {
        parent.sheared_child(&self.transform(), self.shear)
    }

    pub fn set_transform(&mut self, transform: Transform) {
        Transform { position: self.position, rotation: self.rotation, scale: self.scale } = transform;
    }

    pub fn check(&self) -> Result<()> {
        ensure!(!self.name.trim().is_empty(), "an object needs a `name`");
        let mut volumes = self.collider_shapes.iter().chain(self.forces.iter().flat_map(|force| &force.within));
        ensure!(
            volumes.all(|volume| volume.shape.is_some() != volume.model.is_some()),
            "a volume takes either `shape` or `model`"
        );
        self.sound.iter().try_for_each(Sound::check)?;
        self.actions().try_for_each(Action::check).context("trigger")
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.trigger.iter().flat_map(|trigger| &trigger.actions)
    }

    /// The names of the objects that its actions act on.
    pub fn targets(&mut self) -> impl Iterator<Item = &mut String> {
        self.trigger.iter_mut().flat_map(|trigger| &mut trigger.actions).filter_map(Action::target_mut)
    }

    /// Of its own sound, and of its actions'.
    pub fn sound_paths(&mut self) -> impl Iterator<Item = &mut String> {
        let actions = self.trigger.iter_mut().flat_map(|trigger| &mut trigger.actions);
        let played = actions.filter_map(|action| if let Action::Sound(sound) = action { Some(sound) } else { None });
        self.sound.iter_mut().chain(played).filter_map(|sound| sound.path.as_mut())
    }

    /// Whether the walker's touch, or its use, does something.
    pub fn is_sensor(&self) -> bool {
        self.role.is_some() || !self.trigger.is_empty()
    }

    /// A trigger that is a faint haze shows where it is to the designer, and not to the player.
    pub fn is_only_for_editing(&self) -> bool {
        !self.trigger.is_empty() && self.role.is_none() && self.body == BodyKind::None && self.opacity <= 0.25
    }

    /// The names of the meshes that its forces and colliders use.
    pub fn stand_ins(&mut self) -> impl Iterator<Item = &mut String> {
        let of_forces = self
            .forces
            .iter_mut()
            .flat_map(|force| force.within.iter_mut().map(|volume| &mut volume.model).chain([&mut force.model]));
        of_forces.chain(self.collider_shapes.iter_mut().map(|volume| &mut volume.model)).flatten()
    }

    /// A material's factors as this object changes them.
    pub fn finish(&self, factors: Factors) -> Factors {
        let tint = self.color.linear(self.opacity);
        Factors {
            base_color: std::array::from_fn(|channel| factors.base_color[channel] * tint[channel]),
            metallic: self.metallic.unwrap_or(factors.metallic),
            roughness: self.roughness.unwrap_or(factors.roughness),
            alpha: if self.opacity < 1.0 { Alpha::Blend } else { factors.alpha },
        }
    }
}

/// A mesh, and which of its owner's slots gives its material.
#[derive(Clone)]
pub struct Part {
    pub mesh: Arc<Mesh>,
    pub slot: usize,
}

/// One of an owner's materials.
#[derive(Clone)]
pub struct Slot {
    pub material: Arc<Material>,
    /// `None` until the object is first made ready for paint.
    pub paint_uvs: Option<PaintUvs>,
    /// The number of its tile, if the material has a slot for each.
    pub udim: Option<u16>,
}

impl Slot {
    pub fn new(material: Arc<Material>) -> Self {
        Self { material, paint_uvs: None, udim: None }
    }

    /// Nothing, or its tile as that ends a name.
    pub fn ending(&self) -> String {
        self.udim.map(|tile| format!(".{tile}")).unwrap_or_default()
    }

    pub fn name(&self) -> String {
        self.material.name.clone() + &self.ending()
    }
}

#[derive(Clone)]
pub struct Object {
    pub id: ObjectId,
    pub properties: Properties,
    pub parent: Option<ObjectId>,
    /// The model that this is a node of.
    pub model: Option<ObjectId>,
    pub parts: Vec<Part>,
    /// Lines and points. They are drawn unlit in their vertices' colours, and nothing touches them.
    pub wires: Vec<Arc<Mesh>>,
    /// It has nodes.
    pub is_model: bool,
    /// Empty in a node.
    pub slots: Vec<Slot>,
    /// It covers all of its materials and nodes.
    pub paint: Arc<PaintStack>,
    /// The smart material that its scene file gave it, with its paint as that left it.
    pub smart: Option<(String, Arc<PaintStack>)>,
    pub source: Option<Source>,
    pub belongings: Belongings,
    /// The user has changed one of its nodes, and so perhaps moved a joint.
    pub has_edited_nodes: bool,
    /// Only in a node.
    pub identity: Option<NodeIdentity>,
    /// The same in all objects that share their mesh and paint. It names none of them.
    pub link: Option<ObjectId>,
    /// The shape and proportions that `parts` was made for.
    pub(super) fitted: Option<(Shape, Vec3)>,
}

impl Object {
    pub(super) fn new(id: ObjectId, properties: Properties) -> Self {
        let slots = vec![Slot::new(Arc::default())];
        Self {
            id,
            properties,
            parent: None,
            model: None,
            is_model: false,
            parts: Vec::new(),
            wires: Vec::new(),
            slots,
            paint: Arc::default(),
            smart: None,
            source: None,
            belongings: Belongings::default(),
            has_edited_nodes: false,
            identity: None,
            link: None,
            fitted: None,
        }
    }

    pub fn name(&self) -> &str {
        &self.properties.name
    }

    /// Its model if it is a node, and otherwise itself.
    pub fn owner(&self) -> ObjectId {
        self.model.unwrap_or(self.id)
    }

    /// All that it draws.
    pub fn meshes(&self) -> impl Iterator<Item = &Arc<Mesh>> {
        self.parts.iter().map(|part| &part.mesh).chain(&self.wires)
    }

    pub fn without_paint(&self) -> Self {
        Self { paint: Arc::default(), ..self.clone() }
    }

    /// The smart material that is all of its paint, so that a scene file can name that.
    pub fn only_smart_material(&self) -> Option<&str> {
        self.smart.as_ref().filter(|(_, stack)| *stack == self.paint).map(|(name, _)| name.as_str())
    }

    /// By the user.
    pub fn is_painted(&self) -> bool {
        self.only_smart_material().is_none()
            && self.paint.channels.iter().any(|channel| self.paint.is_painted_in(channel))
    }

    /// The names of the channels that its forces keep to.
    pub fn pulling_channels(&self) -> impl Iterator<Item = &str> {
        self.properties.forces.iter().filter(|force| force.enabled).filter_map(|force| force.paint.as_deref())
    }

    /// Whether it is shown by a sign in Edit mode, having no surface to click on.
    pub fn has_marker(&self) -> bool {
        let properties = &self.properties;
        let is_local = |force: &Force| {
            force.kind == ForceKind::Point || force.shape.is_some() || force.model.is_some() || !force.within.is_empty()
        };
        properties.light.is_some()
            || properties.start
            || properties.shape.is_none()
                && !self.is_model
                && (properties.forces.iter().any(is_local) || properties.is_sensor() || properties.sound.is_some())
    }

    pub(super) fn fit(&mut self, wanted: Option<(Shape, Vec3)>) {
        self.parts = wanted
            .map(|(shape, ratio)| Part { mesh: Arc::new(shape.mesh_under(ratio)), slot: 0 })
            .into_iter()
            .collect();
        self.fitted = wanted;
    }

    pub(super) fn has_same_meshes(&self, other: &Self) -> bool {
        self.meshes().map(Arc::as_ptr).eq(other.meshes().map(Arc::as_ptr))
    }

    pub(super) fn is_same_but_paint(&self, other: &Self) -> bool {
        (self.id, self.parent, self.link, &self.properties) == (other.id, other.parent, other.link, &other.properties)
            && self.has_same_meshes(other)
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.is_same_but_paint(other) && (Arc::ptr_eq(&self.paint, &other.paint) || self.paint == other.paint)
    }

    /// In the variant that it wears.
    pub fn material(&self, slot: usize) -> &Arc<Material> {
        self.slots[slot].material.in_variant(self.properties.variant.as_deref())
    }

    pub fn variant_names(&self) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        let names = self.slots.iter().flat_map(|slot| &slot.material.variants).map(|(name, _)| name.as_str());
        names.filter(|name| seen.insert(*name)).collect()
    }

    /// Fails unless its model has a variant of this name.
    pub fn check_variant(&self, name: &str) -> Result<()> {
        let names = self.variant_names();
        ensure!(!names.is_empty(), "{} has no material variants", self.name());
        ensure!(names.contains(&name), checked::unknown("variant", name, names));
        Ok(())
    }

    pub fn clips(&self) -> &[Clip] {
        self.belongings.rig.as_ref().map_or(&[], |rig| &rig.clips)
    }

    pub fn find_clip(&self, name: &str) -> Result<&Clip> {
        let rig = self.belongings.rig.as_ref().filter(|rig| !rig.clips.is_empty());
        rig.with_context(|| format!("{} has no animation clips", self.name()))?.find_clip(name)
    }

    pub fn underlay(&self, role: Role, slot: usize) -> Underlay {
        let material = self.material(slot).clone();
        Underlay { role, factors: self.properties.finish(material.factors), material }
    }
}
