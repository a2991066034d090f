//! Where a preset sends its paint, in place of the active channel. Only this file knows what gravity paint is.

use crate::forces::Force;
use crate::material::Srgb;
use crate::paint::Brush;

/// Such paint goes onto whatever it meets, selected or not, and a stroke carries on from one object to the next.
#[derive(Debug, PartialEq)]
pub struct Destination {
    pub channel: &'static str,
    /// What it leaves in the channel.
    pub value: Srgb,
    /// The colour that stands for it on a paintball or a controller.
    pub shown_color: Srgb,
    /// The brush's diameter until the user chooses one, in the walker's heights.
    pub size: f32,
    pub hint: &'static str,
    pub description: &'static str,
}

impl Destination {
    pub const GRAVITY: Self = Self {
        channel: "gravity",
        value: Srgb::WHITE,
        shown_color: Srgb::hex(0x50ceed),
        size: 1.0,
        hint: "Drag to paint a path",
        description: "This paint pulls. Draw a path up any wall and walk it. Another preset goes back to colour.",
    };

    pub(super) fn of(brush: &Brush) -> Option<&'static Self> {
        brush.gravity.then_some(&Self::GRAVITY)
    }

    pub(super) fn remove_from(brush: &mut Brush) {
        brush.gravity = false;
    }

    /// The force that an object with these forces still needs, for a walker of this height.
    pub fn missing_force(&self, forces: &[Force], walker_height: f32) -> Option<Force> {
        let has_one = forces.iter().any(|force| force.paint.as_deref() == Some(self.channel));
        (!has_one).then(|| Force::of_paint(self.channel, walker_height))
    }
}
