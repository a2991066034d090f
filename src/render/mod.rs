//! A draw list into pixels, for one view or two.
//!
//! One forward pass with MSAA draws meshes, the sky, what is see-through, and then the overlay. Depth is reversed and
//! has no far plane. Everything on the GPU is a cache of the draw list, so a renderer can be dropped at any time.
//! A frame like the last one makes no buffer, texture or bind group: it writes into those that it has.

mod billboards;
mod cache;
mod copier;
mod cursor;
mod draw_list;
mod frame;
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
mod stream;
mod view;

pub use billboards::Billboard;
pub use copier::Copier;
pub use cursor::CursorDraw;
pub use draw_list::{Blob, Corner, DrawList, MeshDraw, Overlay, PaintDraw, Veil};
pub use gpu::{Gpu, PICTURE_FORMAT};
pub use lights::LightDraw;
pub use quality::Quality;
pub use renderer::{RenderTarget, Renderer};
pub use view::{Slab, View};

#[cfg(test)]
mod reuse_tests;
#[cfg(test)]
mod tests;
