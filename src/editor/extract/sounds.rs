//! The editor as a soundscape.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;

use crate::editor::tools::Workbench;
use crate::geometry::Pose;
use crate::scene::{Object, Sound};
use crate::sound::{BuiltIn, Soundscape, Voice};

const JETPACK: u64 = 0;

/// Objects are heard while the world runs, or someone listens.
pub fn soundscape(bench: &Workbench, volume: f32) -> Soundscape {
    let (scene, simulation) = (bench.scene(), &bench.simulation);
    let mut ears = bench.eye();
    if simulation.is_on_foot() {
        ears = Pose::new(bench.viewpoint.walker_eyes(simulation).position, ears.rotation);
    }
    let is_paused = bench.game.as_ref().is_some_and(|game| game.is_paused);
    // Only a recording waits for our own sounds to be made.
    let is_ready = |sound: &&Sound| bench.recording.is_some() || sound.name.is_none_or(BuiltIn::is_ready);
    let voice_of = |owner: &Object| {
        let sound = owner.properties.sound.as_ref().filter(|sound| sound.music || !is_paused).filter(is_ready)?;
        let sample = scene.sample_of(sound).filter(|_| simulation.level.changes.is_present(owner.id))?;
        let place = (!sound.music).then(|| (bench.layout().placement(owner.id).pose.position, sound.range));
        // A new sample is a new voice.
        let id = FixedState::default().hash_one((owner.id, Arc::as_ptr(&sample), sound.music));
        Some(Voice { id, sample, place, loudness: sound.volume, pitch: 1.0, age: None })
    };
    let mut voices = simulation.noises.voices().to_vec();
    if simulation.is_running() || bench.recording.is_some() {
        BuiltIn::prepare_all();
        voices.extend(scene.notable_owners().filter_map(|owner| voice_of(owner)));
    }
    if simulation.on_foot().is_some_and(|walker| walker.is_thrusting()) && !is_paused {
        voices.push(Voice {
            id: JETPACK,
            sample: BuiltIn::Jetpack.sample(),
            place: None,
            loudness: 0.35,
            pitch: 1.0,
            age: None,
        });
    }
    Soundscape { ears, volume, voices }
}
