//! The images of the channels that are on show. They derive from the scene, so undo need not keep them.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::live_composite::LiveComposite;
use crate::material::Factors;
use crate::paint::{BaseLayer, Channel, ChannelId, LayerId, Ply, Raster, Role};
use crate::render::PaintDraw;
use crate::scene::canvas;
use crate::scene::{Object, ObjectId, Scene};

/// What an image is of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    /// As it lies over the material.
    Channel(ChannelId),
    /// With the base layer in it, as the flat view and the UV view show it.
    WholeChannel(ChannelId),
    Mask(LayerId),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    /// Or its link, so that a forest of linked trees has one image.
    owner: ObjectId,
    /// What the object does to its materials.
    finish: [u32; 6],
    variant: Option<String>,
    subject: Subject,
    texture_set: usize,
}

impl Key {
    fn new(owner: &Object, subject: Subject, texture_set: usize) -> Self {
        let Factors { base_color: [red, green, blue, alpha], metallic, roughness, .. } =
            owner.properties.finish(owner.material(texture_set).factors);
        let finish =
            owner.link.map(|_| [red, green, blue, alpha, metallic, roughness].map(f32::to_bits)).unwrap_or_default();
        let variant = owner.link.and_then(|_| owner.properties.variant.clone());
        Self { owner: owner.link.unwrap_or(owner.id), finish, variant, subject, texture_set }
    }
}

impl Subject {
    /// The role, the size and the plies of one material's image.
    fn of(self, owner: &Object, texture_set: usize) -> Option<(Role, [u32; 2], Vec<Ply>)> {
        match self {
            Self::Channel(id) | Self::WholeChannel(id) => {
                let channel = owner.paint.channels.iter().find(|channel| channel.id == id)?;
                Some((channel.role, channel.sizes[texture_set], owner.paint.plies(channel, texture_set)))
            }
            Self::Mask(id) => {
                let mask = owner.paint.layers.get(id)?.mask.as_ref()?;
                Some((Role::Free, mask.rasters[texture_set].size(), Ply::of_mask(id, mask, texture_set)))
            }
        }
    }
}

#[derive(Default)]
pub struct Composites {
    /// Each with its owner as that was when the image was last brought up to date.
    images: HashMap<Key, (LiveComposite, Arc<Object>)>,
    /// The one that is shown by itself.
    alone: Option<Subject>,
    /// Someone is watching, so a large change is made beside the frames.
    pub may_lag: bool,
}

impl Composites {
    pub fn of(scene: &Scene) -> Self {
        let mut composites = Self::default();
        composites.follow(scene, None);
        composites
    }

    /// One channel's image on each material, whether or not it drives anything.
    pub fn of_channel(scene: &Scene, owner: &Object, channel: &Channel) -> Vec<Arc<Raster>> {
        let key = |texture_set| Key::new(owner, Subject::Channel(channel.id), texture_set);
        let image = |texture_set| {
            Some(Self::default().brought_up_to_date(None, scene, owner, &key(texture_set))?.fine().raster.clone())
        };
        (0..owner.slots.len()).map_while(image).collect()
    }

    /// Keeps every channel that drives a material or a force, and one image that is wanted `alone`.
    pub fn follow(&mut self, scene: &Scene, alone: Option<(ObjectId, Subject)>) {
        let mut earlier = std::mem::take(&mut self.images);
        self.alone = alone.map(|(_, subject)| subject);
        for owner in scene.elaborate_owners().filter(|owner| !owner.paint.channels.is_empty()) {
            // Also for a force that is off, since a trigger may switch it on.
            let is_shown = |channel: &&Channel| {
                channel.role != Role::Free
                    || owner.properties.forces.iter().any(|force| force.paint.as_ref() == Some(&channel.name))
            };
            let channels = owner.paint.channels.iter().filter(is_shown).map(|channel| Subject::Channel(channel.id));
            let subjects = channels.chain(alone.filter(|(id, _)| *id == owner.id).map(|(_, subject)| subject));
            // A pattern stays where it is when a node moves through it, and that does not change the owner.
            let has_patterns = owner.paint.patterns().next().is_some();
            for key in subjects.flat_map(|subject| (0..owner.slots.len()).map(move |set| Key::new(owner, subject, set)))
            {
                if self.images.contains_key(&key) {
                    continue;
                }
                let image = match earlier.remove(&key) {
                    Some((image, seen)) if Arc::ptr_eq(&seen, owner) && !has_patterns && !image.is_behind() => {
                        Some(image)
                    }
                    kept => self.brought_up_to_date(kept.map(|(image, _)| image), scene, owner, &key),
                };
                self.images.extend(image.map(|image| (key, (image, owner.clone()))));
            }
        }
    }

    fn brought_up_to_date(
        &self,
        kept: Option<LiveComposite>,
        scene: &Scene,
        owner: &Object,
        key: &Key,
    ) -> Option<LiveComposite> {
        let (role, size, plies) = key.subject.of(owner, key.texture_set)?;
        let (underlay, pieces) =
            (owner.underlay(role, key.texture_set), canvas::pieces(scene, owner.id, key.texture_set));
        let mut image = match kept {
            Some(image) if image.base().is_of(&underlay, &pieces, size) => image,
            Some(mut image) => {
                image.rebase(BaseLayer::new(underlay, pieces, size));
                image
            }
            None => {
                LiveComposite::new(BaseLayer::new(underlay, pieces, size), !matches!(key.subject, Subject::Channel(_)))
            }
        };
        image.follow(plies, self.may_lag);
        Some(image)
    }

    pub fn is_behind(&self) -> bool {
        self.images.values().any(|(image, _)| image.is_behind())
    }

    pub fn alone(&self) -> Option<Subject> {
        self.alone
    }

    fn get(&self, owner: &Object, subject: Subject, texture_set: usize) -> Option<&LiveComposite> {
        self.images.get(&Key::new(owner, subject, texture_set)).map(|(image, _)| image)
    }

    /// At its full size.
    pub fn raster(&self, owner: &Object, subject: Subject, texture_set: usize) -> Option<&Arc<Raster>> {
        Some(&self.get(owner, subject, texture_set)?.fine().raster)
    }

    /// One for each material; none if the object has no such channel. Height is no mask for a force.
    pub fn images(&self, owner: &Object, channel: &str) -> Vec<Arc<Raster>> {
        let channel = owner.paint.channel(channel).filter(|channel| channel.role != Role::Height);
        let image = |texture_set| self.raster(owner, Subject::Channel(channel?.id), texture_set).cloned();
        (0..owner.slots.len()).map_while(image).collect()
    }

    pub fn draw(&self, owner: &Object, subject: Subject, texture_set: usize) -> Option<PaintDraw> {
        let (image, mut key) = (self.get(owner, subject, texture_set)?, DefaultHasher::new());
        let shown = image.draft().unwrap_or(image.fine());
        Key::new(owner, subject, texture_set).hash(&mut key);
        Some(PaintDraw {
            key: key.finish(),
            raster: shown.raster.clone(),
            padding: shown.base.atlas.padding().clone(),
            covers: shown.covers(),
            metres_per_unit: 1.0,
            is_draft: image.draft().is_some(),
        })
    }
}
