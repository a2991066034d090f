//! The frame, the hands, the brush and the launcher: a state machine each.
//!
//! A gesture is one transaction of the document, which its tool commits or rolls back as a whole.

mod brush;
mod carry;
mod frame;
mod grabbed;
mod hands;
mod launcher;
mod selection;

pub use brush::{BrushTool, Remark};
pub use carry::Carry;
pub use frame::{FrameOptions, FrameTool, Pivot};

pub use hands::Hands;
pub use launcher::{Launcher, Scenery, Trajectory};
pub use selection::Selection;

use crate::input::Pointer;
use crate::material::Srgb;
use crate::physics::World;
use crate::scene::{Document, Layout, Object, ObjectId, Picked, Scene};

/// The one accent colour, of the panels too.
pub const ACCENT: Srgb = Srgb::hex(0xffb454);

/// What a tool works on.
pub struct Workbench<'a> {
    pub document: &'a mut Document,
    pub layout: &'a Layout,
    pub world: &'a World,
    pub options: FrameOptions,
    pub selection: &'a mut Selection,
}

impl Workbench<'_> {
    fn selected_owner(&self) -> Option<ObjectId> {
        self.document.scene.get(self.selection.active()?).map(Object::owner)
    }
}

/// What the pointer touches, or else what it points at. With `solid`, a hand inside an object touches it.
pub fn under_pointer(
    scene: &Scene,
    layout: &Layout,
    pointer: &Pointer,
    solid: bool,
    filter: impl Fn(&Object) -> bool,
) -> Option<Picked> {
    let touched = pointer.tip.and_then(|tip| layout.touch(scene, tip, pointer.reach, solid, &filter));
    touched.or_else(|| layout.pick(scene, &pointer.ray?, &filter))
}
