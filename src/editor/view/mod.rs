//! Where the user is: the free camera, on foot, or in a headset's play space.

mod foot_camera;
mod free_camera;
mod rig;
mod stick;
mod teleport;

pub use foot_camera::FootCamera;
pub use free_camera::FreeCamera;
pub use rig::Rig;
pub use stick::{Stick, StickUse};
pub use teleport::TeleportArc;
