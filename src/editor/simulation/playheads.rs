//! How long each model has been playing its clip.

use crate::scene::{self, Object, ObjectId, Playback, Scene, Stances};

#[derive(Default)]
pub struct Playheads {
    seconds: f64,
    /// What each is playing, and since when.
    playing: foldhash::HashMap<ObjectId, (Playback, f64)>,
}

impl Playheads {
    pub fn advance(&mut self, seconds: f32) {
        self.seconds += f64::from(seconds);
    }

    pub fn is_playing(&self) -> bool {
        !self.playing.is_empty()
    }

    /// A model whose clip or time has been set since the last call starts from there.
    pub fn stances(&mut self, scene: &Scene, before: &Stances) -> Stances {
        let playback_of = |id: &ObjectId| scene.get(*id)?.properties.animation.as_ref();
        self.playing.retain(|id, (playback, _)| playback_of(id) == Some(playback));
        scene::stances(scene, before, |owner: &Object| {
            let Some(playback) = &owner.properties.animation else { return 0.0 };
            self.seconds - self.playing.entry(owner.id).or_insert_with(|| (playback.clone(), self.seconds)).1
        })
    }
}
