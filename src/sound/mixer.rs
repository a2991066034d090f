//! Playing a soundscape through kira: to the sound card, or into a WAV.

use std::collections::HashMap;
use std::io::Cursor;
use std::time::Duration;

use anyhow::{Result, anyhow};
use kira::backend::{Backend, Renderer};
use kira::listener::ListenerHandle;
use kira::sound::static_sound::StaticSoundHandle;
use kira::track::{SpatialTrackBuilder, SpatialTrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, DefaultBackend, Tween};

use super::{Soundscape, Voice};

/// Of a recording.
const SAMPLE_RATE: u32 = 48_000;
/// A voice is at its loudest within this share of its range.
const NEAR: f32 = 0.05;

pub struct Mixer<B: Backend = DefaultBackend> {
    manager: AudioManager<B>,
    /// Made where the ears first are, so that it does not glide there from the origin.
    listener: Option<ListenerHandle>,
    /// `None` for one that found no room, and is not tried again.
    playing: HashMap<u64, Option<(StaticSoundHandle, Option<SpatialTrackHandle>)>>,
}

fn decibels(amplitude: f32) -> Decibels {
    Decibels((20.0 * amplitude.log10()).max(Decibels::SILENCE.0))
}

fn over(milliseconds: u64) -> Tween {
    Tween { duration: Duration::from_millis(milliseconds), ..Tween::default() }
}

impl Mixer {
    pub fn on_sound_card() -> Result<Self> {
        AudioManager::new(AudioManagerSettings::default()).map(Self::new).map_err(|error| anyhow!("{error}"))
    }
}

impl<B: Backend> Mixer<B> {
    fn new(manager: AudioManager<B>) -> Self {
        Self { manager, listener: None, playing: HashMap::new() }
    }

    pub fn follow(&mut self, Soundscape { ears, volume, voices }: &Soundscape) {
        let (position, rotation) = (<[f32; 3]>::from(ears.position), <[f32; 4]>::from(ears.rotation.coords));
        match &mut self.listener {
            Some(listener) => {
                listener.set_position(position, over(10));
                listener.set_orientation(rotation, over(10));
                self.manager.main_track().set_volume(decibels(*volume), over(10));
            }
            None => {
                self.listener = self.manager.add_listener(position, rotation).ok();
                self.manager.main_track().set_volume(decibels(*volume), over(0));
            }
        }
        let mut earlier = std::mem::take(&mut self.playing);
        for voice in voices {
            let mut handles = earlier.remove(&voice.id).unwrap_or_else(|| self.start(voice));
            if let Some((sound, track)) = &mut handles {
                sound.set_volume(decibels(voice.loudness), over(10));
                if let Some((track, (place, _))) = track.as_mut().zip(voice.place) {
                    track.set_position(<[f32; 3]>::from(place), over(10));
                }
            }
            self.playing.insert(voice.id, handles);
        }
        earlier.into_values().flatten().for_each(|(mut sound, _)| sound.stop(over(80)));
    }

    fn start(&mut self, voice: &Voice) -> Option<(StaticSoundHandle, Option<SpatialTrackHandle>)> {
        let data = voice.sample.data.volume(decibels(voice.loudness)).playback_rate(f64::from(voice.pitch));
        let data = match voice.age {
            // What began in the last frame is heard from its start.
            Some(age) => data.start_position(f64::from(if age < 0.1 { 0.0 } else { age * voice.pitch })),
            None => data.loop_region(..).fade_in_tween(over(40)),
        };
        let Some((place, range)) = voice.place else { return Some((self.manager.play(data).ok()?, None)) };
        let builder = SpatialTrackBuilder::new().distances((range * NEAR, range)).persist_until_sounds_finish(true);
        let listener = self.listener.as_ref()?.id();
        let mut track = self.manager.add_spatial_sub_track(listener, <[f32; 3]>::from(place), builder).ok()?;
        Some((track.play(data).ok()?, Some(track)))
    }
}

/// In the place of a sound card.
struct Tape(Option<std::sync::Mutex<Renderer>>);

impl Backend for Tape {
    type Settings = ();
    type Error = std::convert::Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Self::Error> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        self.0 = Some(renderer.into());
        Ok(())
    }
}

pub struct Recorder {
    mixer: Mixer<Tape>,
    seconds: f64,
    /// Left and right in turn.
    samples: Vec<f32>,
}

impl Default for Recorder {
    fn default() -> Self {
        let Ok(manager) = AudioManager::new(AudioManagerSettings::default());
        Self { mixer: Mixer::new(manager), seconds: 0.0, samples: Vec::new() }
    }
}

impl Recorder {
    pub fn record(&mut self, soundscape: &Soundscape, seconds: f64) {
        self.mixer.follow(soundscape);
        self.seconds += seconds;
        let start = self.samples.len();
        self.samples.resize(2 * (self.seconds * f64::from(SAMPLE_RATE)).round() as usize, 0.0);
        if let Some(Ok(renderer)) = self.mixer.manager.backend_mut().0.as_mut().map(std::sync::Mutex::get_mut) {
            renderer.on_start_processing();
            renderer.process(&mut self.samples[start..], 2);
        }
    }

    /// In stereo, with 16 bits.
    pub fn into_wav(self) -> Result<Vec<u8>> {
        let sample_format = hound::SampleFormat::Int;
        let format = hound::WavSpec { channels: 2, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format };
        let mut bytes = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut bytes, format)?;
        self.samples.iter().try_for_each(|sample| writer.write_sample((sample * f32::from(i16::MAX)) as i16))?;
        writer.finalize()?;
        Ok(bytes.into_inner())
    }
}
