//! `desktop` (winit), `xr` (OpenXR) and `headless`: input in, pictures out.

pub mod cli;
pub mod desktop;
mod headless;
mod painter;
mod screen;
pub mod script;
mod xr;

pub use headless::Headless;
pub use xr::describe_headset;

/// In points.
const WINDOW_SIZE: [u32; 2] = [1280, 720];
