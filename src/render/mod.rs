//! A draw list into pixels, for one view or two.
//!
//! One forward pass with MSAA draws meshes, the sky, what is see-through, and then the overlay. Depth is reversed and
//! has no far plane. Everything on the GPU is a cache of the draw list, so a renderer can be dropped at any time.

mod cache;
mod copier;
mod draw_list;
mod gpu;
mod lights;
mod materials;
mod meshes;
mod overlay;
mod paint;
mod pipelines;
mod quality;
mod renderer;
mod screen;
mod shadows;
mod view;

pub use copier::Copier;
pub use draw_list::{DrawList, MeshDraw, Overlay, PaintDraw, Veil};
pub use gpu::{Gpu, PICTURE_FORMAT};
pub use lights::LightDraw;
pub use quality::Quality;
pub use renderer::{RenderTarget, Renderer};
pub use screen::Billboard;
pub use view::View;

#[cfg(test)]
mod tests;
