//! The sound card, which is opened when there is first something to hear.

use crate::editor::{Editor, Severity};
use crate::sound::Mixer;

#[derive(Default)]
pub enum Speakers {
    #[default]
    Unopened,
    Open(Box<Mixer>),
    Missing,
}

impl Speakers {
    pub fn follow(&mut self, editor: &mut Editor) {
        let soundscape = editor.soundscape();
        if matches!(self, Self::Unopened) && !soundscape.voices.is_empty() && soundscape.volume > 0.0 {
            *self = Mixer::on_sound_card().map(Box::new).map_or_else(
                |error| {
                    log::info!("{error}");
                    editor.outbox.tell(Severity::Warning, "There is no sound device, so nothing will be heard");
                    Self::Missing
                },
                Self::Open,
            );
        }
        if let Self::Open(mixer) = self {
            mixer.follow(&soundscape);
        }
    }
}
