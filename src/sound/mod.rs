//! Sounds, and mixing them for two ears.
//!
//! The editor says in each frame what there is to hear, as it says what there is to see. A [`Mixer`] starts what is new in
//! that [`Soundscape`], moves what goes on, and stops what has gone.

mod mixer;
mod synthesis;

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use kira::sound::static_sound::StaticSoundData;
pub use mixer::{Mixer, Recorder};
pub use synthesis::BuiltIn;

use crate::geometry::{Pose, Vec3};

pub struct Sample {
    data: StaticSoundData,
    /// Where it was read from, and that file's bytes. `None` for one of our own.
    pub file: Option<(PathBuf, Arc<[u8]>)>,
}

#[derive(Default)]
pub struct Soundscape {
    pub ears: Pose,
    /// From 0 to 1.
    pub volume: f32,
    pub voices: Vec<Voice>,
}

/// One playing of a sample.
#[derive(Clone)]
pub struct Voice {
    /// The same for as long as it plays.
    pub id: u64,
    pub sample: Arc<Sample>,
    /// Where it is, and from how far it can be heard. Without that, it is in both ears alike.
    pub place: Option<(Vec3, f32)>,
    pub loudness: f32,
    pub pitch: f32,
    /// The seconds for which it has played. `None` if it plays over and over.
    pub age: Option<f32>,
}

impl Sample {
    /// Of a WAV, an Ogg Vorbis or an MP3 file.
    pub fn decode(source: PathBuf, bytes: Arc<[u8]>) -> Result<Self> {
        let data = StaticSoundData::from_cursor(Cursor::new(bytes.clone()))
            .map_err(|error| anyhow!("it is not a WAV, Ogg Vorbis or MP3 file of one or two channels ({error})"))?;
        ensure!(data.sample_rate > 0 && !data.frames.is_empty(), "it has no sound in it");
        ensure!(data.frames.iter().all(|frame| (frame.left + frame.right).is_finite()), "it is damaged");
        Ok(Self { data, file: Some((source, bytes)) })
    }

    pub fn seconds(&self) -> f32 {
        self.data.duration().as_secs_f32()
    }
}
