//! The images of the channels that are on show. They derive from the scene, so undo need not keep them.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::material::Factors;
use crate::paint::{Channel, Composite, Raster, Role};
use crate::render::PaintDraw;
use crate::scene::canvas;
use crate::scene::{Object, ObjectId, Scene};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    /// Or its link, so that a forest of linked trees has one image.
    owner: ObjectId,
    /// What the object does to its materials.
    finish: [u32; 6],
    variant: Option<String>,
    channel: String,
    texture_set: usize,
    /// With the base layer in it, as the flat view and the UV view show it.
    is_whole: bool,
}

impl Key {
    fn new(owner: &Object, channel: &Channel, texture_set: usize, is_whole: bool) -> Self {
        let Factors { base_color: [red, green, blue, alpha], metallic, roughness, .. } =
            owner.properties.finish(owner.material(texture_set).factors);
        let finish =
            owner.link.map(|_| [red, green, blue, alpha, metallic, roughness].map(f32::to_bits)).unwrap_or_default();
        let variant = owner.link.and_then(|_| owner.properties.variant.clone());
        Self {
            owner: owner.link.unwrap_or(owner.id),
            finish,
            variant,
            channel: channel.name.clone(),
            texture_set,
            is_whole,
        }
    }
}

/// Each with its owner as that was when the image was last brought up to date.
#[derive(Default)]
pub struct Composites(HashMap<Key, (Composite, Arc<Object>)>);

impl Composites {
    pub fn of(scene: &Scene) -> Self {
        let mut composites = Self::default();
        composites.follow(scene, None);
        composites
    }

    /// Keeps every channel that drives a material or a force, and one that is wanted whole.
    pub fn follow(&mut self, scene: &Scene, whole: Option<(ObjectId, &str)>) {
        let mut earlier = Self(std::mem::take(&mut self.0));
        for owner in scene.owners() {
            for channel in &owner.channels {
                if channel.role() != Role::Mask || owner.pulling_channels().any(|name| name == channel.name) {
                    self.keep(&mut earlier, scene, owner, channel, false);
                }
                if whole == Some((owner.id, &channel.name)) {
                    self.keep(&mut earlier, scene, owner, channel, true);
                }
            }
        }
    }

    /// Brings a channel's images up to date, starting from the earlier ones where their base layer still holds.
    fn keep(&mut self, earlier: &mut Self, scene: &Scene, owner: &Arc<Object>, channel: &Arc<Channel>, is_whole: bool) {
        for texture_set in 0..owner.slots.len() {
            let key = Key::new(owner, channel, texture_set, is_whole);
            if self.0.contains_key(&key) {
                continue;
            }
            let has_same_base = |composite: &Composite| {
                let underlay = owner.underlay(channel.role(), texture_set);
                composite.base.is_of(
                    &underlay,
                    &canvas::pieces(scene, owner.id, texture_set),
                    channel.sizes[texture_set],
                )
            };
            let mut composite = match earlier.0.remove(&key) {
                Some((composite, seen)) if Arc::ptr_eq(&seen, owner) || has_same_base(&composite) => composite,
                _ => Composite::new(
                    Arc::new(canvas::base_layer(scene, owner, channel, texture_set)),
                    texture_set,
                    is_whole,
                ),
            };
            composite.follow(channel);
            self.0.insert(key, (composite, owner.clone()));
        }
    }

    pub fn get(&self, owner: &Object, channel: &Channel, texture_set: usize, is_whole: bool) -> Option<&Composite> {
        self.0.get(&Key::new(owner, channel, texture_set, is_whole)).map(|(composite, _)| composite)
    }

    /// One for each material; none if the object has no such channel.
    pub fn images(&self, owner: &Object, channel: &str) -> Vec<Arc<Raster>> {
        let image = |texture_set| Some(self.get(owner, owner.channel(channel)?, texture_set, false)?.raster.clone());
        (0..owner.slots.len()).map_while(image).collect()
    }

    pub fn draw(&self, owner: &Object, channel: &Channel, texture_set: usize, is_whole: bool) -> Option<PaintDraw> {
        let (composite, mut key) = (self.get(owner, channel, texture_set, is_whole)?, DefaultHasher::new());
        Key::new(owner, channel, texture_set, is_whole).hash(&mut key);
        Some(PaintDraw {
            key: key.finish(),
            raster: composite.raster.clone(),
            padding: composite.base.padding().clone(),
            covers: composite.covers(),
        })
    }
}
