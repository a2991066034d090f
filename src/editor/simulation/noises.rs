//! The sounds that things make as they happen: steps, landings, impacts and the like.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Gait;
use crate::geometry::Vec3;
use crate::physics::{STEP, Walker, World};
use crate::scene::ObjectId;
use crate::sound::{BuiltIn, Sample, Voice};

const MOST_VOICES: usize = 32;
/// The metres from which an impact or a paintball can be heard.
const RANGE: f32 = 45.0;
/// A body whose velocity changes by this many metres a second in one step has hit something.
const SOFTEST_IMPACT: f32 = 1.2;
/// Below this cosine between one step's gravity and the next's, another field has taken over.
const GRAVITY_TURN: f32 = 0.3;

/// It goes on through restarts, so that the mixer takes no new voice for an old one.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

#[derive(Default)]
pub struct Noises {
    voices: Vec<Voice>,
    /// In the step before.
    velocities: foldhash::HashMap<ObjectId, Vec3>,
    footfalls: u32,
    /// The walker's generation, its speed upwards while in the air, and its up.
    walker: Option<(u32, Option<f32>, Vec3)>,
}

impl Noises {
    pub fn voices(&self) -> &[Voice] {
        &self.voices
    }

    pub fn play(&mut self, sample: Arc<Sample>, place: Option<(Vec3, f32)>, loudness: f32, pitch: f32) {
        if self.voices.len() == MOST_VOICES {
            self.voices.remove(0);
        }
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        self.voices.push(Voice { id, sample, place, loudness, pitch, age: Some(0.0) });
    }

    pub fn play_at(&mut self, sound: BuiltIn, place: Vec3, loudness: f32) {
        self.play(sound.sample(), Some((place, RANGE)), loudness, 1.0);
    }

    pub(super) fn tick(&mut self) {
        self.voices.iter_mut().filter_map(|voice| voice.age.as_mut()).for_each(|age| *age += STEP);
        self.voices.retain(|voice| voice.age.is_some_and(|age| age * voice.pitch < voice.sample.seconds()));
    }

    pub(super) fn hear_bodies(&mut self, world: &World) {
        let earlier = std::mem::take(&mut self.velocities);
        let mut loudest: Option<(f32, Vec3)> = None;
        for (id, place, velocity) in world.loose_bodies() {
            self.velocities.insert(id, velocity);
            let jolt = earlier.get(&id).map_or(0.0, |before| (velocity - before).norm());
            if jolt > loudest.map_or(SOFTEST_IMPACT, |(most, _)| most) {
                loudest = Some((jolt, place));
            }
        }
        if let Some((jolt, place)) = loudest {
            self.play_at(BuiltIn::Impact, place, (jolt / 8.0).min(1.0));
        }
    }

    pub(super) fn hear_walker(&mut self, walker: &Walker, generation: u32, gait: &Gait) {
        let (up, rise) = (walker.up(), (!walker.is_grounded()).then(|| walker.velocity().dot(&walker.up())));
        let earlier = self.walker.replace((generation, rise, up)).filter(|(known, ..)| *known == generation);
        let has_stepped = std::mem::replace(&mut self.footfalls, gait.footfalls()) != gait.footfalls();
        let Some((_, earlier_rise, earlier_up)) = earlier else { return };
        match (earlier_rise, rise) {
            (None, None) if has_stepped => {
                self.play(BuiltIn::Step.sample(), None, 0.3, [0.94, 1.05, 1.0][self.footfalls as usize % 3])
            }
            (None, Some(rise)) if rise > 1.0 => self.play(BuiltIn::Jump.sample(), None, 0.35, 1.0),
            (Some(rise), None) if rise < -1.5 => {
                self.play(BuiltIn::Landing.sample(), None, (-rise / 10.0).min(1.0), 1.0)
            }
            _ => {}
        }
        let gravity = || BuiltIn::Gravity.sample();
        if up.dot(&earlier_up) < GRAVITY_TURN && !self.voices.iter().any(|voice| Arc::ptr_eq(&voice.sample, &gravity()))
        {
            self.play(gravity(), None, 0.6, 1.0);
        }
    }
}
