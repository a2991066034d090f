//! Which channel and which layer take paint. That is the user's place in the work, so undo leaves it alone.

use std::collections::HashMap;

use crate::paint::{Channel, Content, Layer, LayerId};
use crate::scene::{Object, ObjectId};

#[derive(Default)]
pub struct ActiveLayers {
    channels: HashMap<ObjectId, String>,
    /// The latest last. When the active layer goes, the one before it takes over.
    layers: Vec<LayerId>,
}

impl ActiveLayers {
    pub fn choose_channel(&mut self, owner: ObjectId, name: &str) {
        self.channels.insert(owner, name.into());
    }

    /// Objects that have this channel active go back to their base colour.
    pub fn leave_channel(&mut self, name: &str) {
        self.channels.retain(|_, chosen| chosen != name);
    }

    pub fn choose_layer(&mut self, id: LayerId) {
        self.layers.retain(|chosen| *chosen != id);
        self.layers.push(id);
    }

    /// The object may not have this channel yet.
    pub fn channel_name<'a>(&'a self, owner: &Object) -> &'a str {
        self.channels
            .get(&owner.id)
            .filter(|name| owner.channel(name).is_some())
            .map_or(Channel::BASE_COLOR, String::as_str)
    }

    pub fn layer<'a>(&self, channel: &'a Channel) -> Option<&'a Layer> {
        let chosen = self.layers.iter().rev().find_map(|&id| channel.get(id));
        chosen
            .or_else(|| channel.all().find(|layer| matches!(layer.content, Content::Pixels(_))))
            .or(channel.layers.first())
    }
}
