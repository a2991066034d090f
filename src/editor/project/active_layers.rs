//! Which channel and which layer take paint. That is the user's place in the work, so undo leaves it alone.

use std::collections::HashMap;

use crate::paint::{Channel, Content, Layer, LayerId, PaintStack};
use crate::scene::{Object, ObjectId};

#[derive(Clone, Default)]
pub struct ActiveLayers {
    channels: HashMap<ObjectId, String>,
    /// The latest last. When the active layer goes, the one before it takes over.
    layers: Vec<LayerId>,
    /// The object whose layer was chosen more lately than a channel. That layer is active even if it lacks the channel.
    picked_on: Option<ObjectId>,
    /// The layer whose mask takes the paint while it is active.
    masked: Option<LayerId>,
}

impl ActiveLayers {
    pub fn choose_channel(&mut self, owner: ObjectId, name: &str) {
        self.channels.insert(owner, name.into());
        self.picked_on = None;
    }

    /// For a model that has taken the place of another.
    pub fn hand_over(&mut self, old: ObjectId, new: ObjectId) {
        self.channels.extend(self.channels.get(&old).cloned().map(|name| (new, name)));
        self.picked_on = self.picked_on.map(|id| if id == old { new } else { id });
    }

    /// Objects that have this channel active go back to their base colour.
    pub fn leave_channel(&mut self, name: &str) {
        self.channels.retain(|_, chosen| chosen != name);
        self.picked_on = None;
    }

    pub fn choose_layer(&mut self, owner: ObjectId, id: LayerId) {
        self.layers.retain(|chosen| *chosen != id);
        self.layers.push(id);
        self.picked_on = Some(owner);
        self.masked.take_if(|masked| *masked != id);
    }

    pub fn edit_mask(&mut self, owner: ObjectId, id: LayerId, is_on: bool) {
        self.choose_layer(owner, id);
        self.masked = is_on.then_some(id);
    }

    pub fn edits_mask_of(&self, layer: &Layer) -> bool {
        self.masked == Some(layer.id) && layer.mask.is_some()
    }

    /// The object may not have this channel yet.
    pub fn channel_name<'a>(&'a self, owner: &Object) -> &'a str {
        self.channels
            .get(&owner.id)
            .filter(|name| owner.paint.channel(name).is_some())
            .map_or(Channel::BASE_COLOR, String::as_str)
    }

    pub fn layer<'a>(&self, owner: &'a Object) -> Option<&'a Layer> {
        let picked = self.layers.last().filter(|_| self.picked_on == Some(owner.id));
        picked
            .and_then(|&id| owner.paint.layers.get(id))
            .or_else(|| self.layer_in(&owner.paint, owner.paint.channel(self.channel_name(owner))?))
    }

    /// In one channel's own list.
    pub fn layer_in<'a>(&self, stack: &'a PaintStack, channel: &Channel) -> Option<&'a Layer> {
        let own = || stack.layers.all().filter(|layer| layer.has(channel.id));
        let chosen = self.layers.iter().rev().find_map(|&id| own().find(|layer| layer.id == id));
        chosen.or_else(|| own().find(|layer| layer.content == Content::Pixels)).or_else(|| own().next())
    }
}
