//! What a pointer does: [`Tool`], a folder for each tool, and the [`Toolbox`] that routes pointers to them.
//!
//! A tool is a state machine that sees a pointer in the world, and never a mouse or a controller. A gesture is one
//! transaction of the document, which its tool commits or rolls back as a whole.

mod brush;
mod carry;
mod frame;
mod grabbed;
pub mod hands;
mod launcher;
mod scatter;
mod toolbox;
mod workbench;

use std::any::Any;
use std::borrow::Cow;
use std::time::Instant;

pub use brush::BrushTool;
pub use frame::{DecalTool, FrameOptions, FrameTool, Pivot, Space, object_under};
pub use launcher::Launcher;
pub use scatter::ScatterBrush;
pub use toolbox::Toolbox;
pub use workbench::{Game, Mode, Remark, Workbench};

use crate::input::{Grips, Pointer};
use crate::material::Srgb;
use crate::render::DrawList;

/// The one accent colour, of the panels too.
pub const ACCENT: Srgb = Srgb::hex(0xffb454);
pub const AXIS_COLORS: [Srgb; 3] = [Srgb::hex(0xff7a85), Srgb::hex(0x8ee37a), Srgb::hex(0x6cb6ff)];

pub trait Tool: Any + Send + Sync {
    /// How much it wants the pointer now. The tool with the strongest claim is in hand.
    fn claim(&self, bench: &Workbench) -> Claim;

    /// One sample of the pointer. It is `None` while there is no pointer, or another tool is in hand.
    fn point(&mut self, bench: &mut Workbench, pointer: Option<&Pointer>);

    /// Whether it is in the middle of a gesture, which commands wait for.
    fn is_in_gesture(&self) -> bool;

    /// Takes back the gesture, if there is one.
    fn cancel(&mut self, bench: &mut Workbench);

    /// Called for every tool, in hand or not.
    fn draw(&self, bench: &Workbench, list: &mut DrawList);

    /// Asked only of the tool in hand.
    fn hint(&self, bench: &Workbench) -> Hint;

    /// The grip buttons of tracked hands, once a frame. `None` when the user leaves the headset.
    fn grip(&mut self, _bench: &mut Workbench, _grips: Option<&Grips>) {}

    /// Whether its gesture has hold of objects. Bodies then keep still, and a change of mode cancels it.
    fn holds_objects(&self) -> bool {
        false
    }

    /// Whether it is on something that it can work on. A controller pulses when that begins.
    fn is_touching(&self) -> bool {
        false
    }

    /// Once a frame, for work that is spread over frames.
    fn work(&mut self, _bench: &mut Workbench, _slice: &WorkSlice) {}

    /// What it is waiting for, and the share of that which is done.
    fn progress(&self) -> Option<(&'static str, f32)> {
        None
    }

    /// The scene has given way to another.
    fn start_over(&mut self) {}
}

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    None,
    /// It is this mode's own tool.
    Mode,
    /// The user has switched it on.
    Chosen,
    /// It has something in hand.
    Holding,
}

/// For the line at the foot of the window.
#[derive(Default)]
pub struct Hint {
    /// What a press would do, or what the gesture has done.
    pub action: Cow<'static, str>,
    pub keys: &'static str,
}

impl Hint {
    pub fn new(action: impl Into<Cow<'static, str>>, keys: &'static str) -> Self {
        Self { action: action.into(), keys }
    }
}

/// A tool's share of one frame.
pub struct WorkSlice {
    /// `None` for as long as it takes.
    pub deadline: Option<Instant>,
    /// Whether it may begin a gesture that no pointer asked for.
    pub may_begin: bool,
}

impl WorkSlice {
    pub fn has_time(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }
}
