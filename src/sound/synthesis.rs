//! Our own sounds, made of sines and filtered noise.

use std::f32::consts::TAU;
use std::sync::{Arc, Once, OnceLock};

use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::Sample;

const RATE: f32 = 44_100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
pub enum BuiltIn {
    Step,
    Jump,
    Landing,
    Jetpack,
    Impact,
    Paintball,
    Splat,
    Pickup,
    Checkpoint,
    Hazard,
    Win,
    Gravity,
    Switch,
    Teleport,
    Hum,
    Music,
}

/// A quick rise, and a fall by a factor of e in `decay` seconds.
fn struck(time: f32, decay: f32) -> f32 {
    if time < 0.0 { 0.0 } else { (time / 0.003).min(1.0) * (-time / decay).exp() }
}

/// From one pitch towards another, most of the way within `glide` seconds.
fn sweep(time: f32, [from, to]: [f32; 2], glide: f32) -> f32 {
    (TAU * (to * time + (from - to) * glide * (1.0 - (-time / glide).exp()))).sin()
}

/// Soft bells, one after another. Each is so many semitones above middle C.
fn chimes(time: f32, notes: &[i8], apart: f32, decay: f32) -> f32 {
    let bell = |(index, &note): (usize, &i8)| {
        let (time, pitch) = (time - index as f32 * apart, 261.63 * (f32::from(note) / 12.0).exp2());
        let is_sounding = (0.0..decay * 8.0).contains(&time);
        let partial = |times: f32| (TAU * pitch * times * time).sin() * struck(time, decay / times) / (times * times);
        if is_sounding { partial(1.0) + partial(2.0) + partial(3.0) } else { 0.0 }
    };
    notes.iter().enumerate().map(bell).sum()
}

/// Four slow arpeggios. The last one's ring is heard under the first, so that it has no seam.
fn music(time: f32) -> f32 {
    const TUNE: [i8; 32] = [
        0, 7, 12, 16, 19, 16, 14, 7, -3, 4, 9, 12, 16, 12, 11, 4, -7, 0, 5, 9, 16, 12, 9, 5, -5, 2, 7, 11, 14, 19, 14,
        11,
    ];
    [time, time + 16.0]
        .map(|time| chimes(time, &TUNE, 0.5, 0.6) + chimes(time, &[-12, -15, -19, -17], 4.0, 1.4))
        .iter()
        .sum()
}

static MADE: [OnceLock<Arc<Sample>>; BuiltIn::VARIANTS.len()] = [const { OnceLock::new() }; _];

impl BuiltIn {
    pub fn sample(self) -> Arc<Sample> {
        MADE[self as usize].get_or_init(|| Arc::new(self.synthesised())).clone()
    }

    /// Has another thread make them all, since the longer ones would hold up a frame.
    pub fn prepare_all() {
        static BEGUN: Once = Once::new();
        // Not in the jobs' pool, where they would wait for a bake.
        BEGUN.call_once(|| _ = std::thread::spawn(|| Self::VARIANTS.iter().for_each(|sound| _ = sound.sample())));
    }

    pub fn is_ready(self) -> bool {
        MADE[self as usize].get().is_some()
    }

    /// Its length in seconds, the hertz above which its noise falls off, and its wave, given the time and that noise.
    fn recipe(self) -> (f32, f32, fn(f32, f32) -> f32) {
        match self {
            Self::Step => {
                (0.14, 900.0, |time, noise| (noise + sweep(time, [150.0, 70.0], 0.02) * 0.5) * struck(time, 0.022))
            }
            Self::Jump => {
                (0.3, 1500.0, |time, noise| (sweep(time, [200.0, 520.0], 0.1) + noise * 0.5) * struck(time, 0.05))
            }
            Self::Landing => {
                (0.35, 500.0, |time, noise| (noise + sweep(time, [120.0, 45.0], 0.04)) * struck(time, 0.06))
            }
            Self::Jetpack => (1.5, 1100.0, |time, noise| noise * (0.9 + 0.1 * (TAU * 22.0 * time).sin())),
            Self::Impact => (0.3, 1400.0, |time, noise| {
                noise * struck(time, 0.015)
                    + ((TAU * 140.0 * time).sin() + (TAU * 317.0 * time).sin() * 0.5) * struck(time, 0.05)
            }),
            Self::Paintball => {
                (0.18, 2500.0, |time, noise| (sweep(time, [620.0, 160.0], 0.025) + noise) * struck(time, 0.03))
            }
            Self::Splat => {
                (0.25, 2200.0, |time, noise| noise * (struck(time, 0.025) + struck(time - 0.05, 0.03) * 0.4))
            }
            Self::Pickup => (0.8, 0.0, |time, _| chimes(time, &[23, 28], 0.07, 0.13)),
            Self::Checkpoint => (1.4, 0.0, |time, _| chimes(time, &[12, 16, 19], 0.1, 0.22)),
            Self::Hazard => (0.7, 700.0, |time, noise| {
                ((sweep(time, [420.0, 70.0], 0.15) * 3.0).tanh() + noise) * struck(time, 0.13)
            }),
            Self::Win => (3.0, 0.0, |time, _| chimes(time, &[7, 12, 16, 19, 24, 19, 24, 28], 0.13, 0.36)),
            Self::Gravity => (0.9, 400.0, |time, noise| {
                (sweep(time, [70.0, 240.0], 0.4) * 0.6 + noise) * (time / 0.9 * TAU / 2.0).sin().powi(2)
            }),
            Self::Switch => (0.25, 5000.0, |time, noise| {
                (noise + (TAU * 900.0 * time).sin()) * (struck(time, 0.008) + struck(time - 0.07, 0.015))
            }),
            Self::Teleport => (0.8, 0.0, |time, _| {
                (sweep(time, [300.0, 1500.0], 0.3) + sweep(time, [310.0, 1130.0], 0.25)) * struck(time, 0.15)
            }),
            Self::Hum => {
                (2.0, 0.0, |time, _| [110.0, 110.5, 165.0, 220.0].iter().map(|pitch| (TAU * pitch * time).sin()).sum())
            }
            Self::Music => (16.0, 0.0, |time, _| music(time)),
        }
    }

    fn synthesised(self) -> Sample {
        const PEAK: f32 = 0.6;
        let (seconds, cutoff, wave) = self.recipe();
        let (mut random, mut noise, follow) =
            (fastrand::Rng::with_seed(self as u64), 0.0, 1.0 - (-TAU * cutoff / RATE).exp());
        let at = |index: usize| {
            noise += (random.f32() * 2.0 - 1.0 - noise) * follow;
            wave(index as f32 / RATE, noise / follow.sqrt().max(1e-3))
        };
        let levels: Vec<f32> = (0..(seconds * RATE) as usize).map(at).collect();
        let gain = PEAK / levels.iter().fold(0.0, |peak: f32, level| peak.max(level.abs()));
        let frames = levels.into_iter().map(|level| Frame::from_mono(level * gain)).collect();
        Sample {
            data: StaticSoundData { sample_rate: RATE as u32, frames, settings: Default::default(), slice: None },
            file: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sound_is_loud_enough_and_ends_or_loops_without_a_click() {
        for &sound in BuiltIn::VARIANTS {
            let levels = Vec::from_iter(sound.sample().data.frames.iter().map(|frame| frame.left));
            assert!(
                levels.iter().all(|level| level.abs() <= 0.61) && levels.iter().any(|level| level.abs() > 0.5),
                "{sound:?}"
            );
            assert!(sound == BuiltIn::Jetpack || (levels[0] - levels[levels.len() - 1]).abs() < 0.03, "{sound:?}");
        }
    }
}
