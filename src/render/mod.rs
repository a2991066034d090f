//! A draw list into pixels, for one view or two.
//!
//! A frame draws the shadow maps that have changed, and a half-size survey for ambient occlusion and bloom. Then one
//! forward pass with MSAA draws meshes, the sky, what blends, and the overlay. Glass breaks that pass, to take a copy of
//! what is behind it. Each mesh is tone-mapped in its own shader, so edges are smoothed as they are shown, and unlit
//! colours are exact. Depth is reversed and has no far plane.
//!
//! Everything on the GPU is a cache of the draw list, so a renderer can be dropped at any time. A frame like the last
//! one makes no buffer, texture or bind group: it writes into those that it has.

mod billboards;
mod brdf_table;
mod cache;
mod canvas;
mod compiler;
mod copier;
mod crowds;
mod cursor;
mod depth_copier;
mod draw_list;
mod errand;
mod frame;
mod geometry;
mod gpu;
mod layouts;
mod lights;
mod maps;
mod materials;
mod memory;
mod meshes;
mod mip_level;
mod output;
mod overlay;
mod paint;
mod pipeline_key;
mod pipelines;
mod pyramid;
mod quality;
mod recorder;
mod renderer;
mod scene_passes;
mod scratch;
mod shadows;
mod skinning;
mod sky;
mod stream;
mod survey;
mod variant;
mod view;

pub use billboards::Billboard;
pub use copier::Copier;
pub use cursor::CursorDraw;
pub use draw_list::{Blob, Corner, DrawList, Focus, MeshDraw, Overlay, PaintDraw, Veil};
pub use gpu::{Gpu, PICTURE_FORMAT};
pub use lights::LightDraw;
pub use memory::Memory;
pub use quality::Quality;
pub use renderer::{DrawCalls, RenderTarget, Renderer};
pub use sky::{Backdrop, SkyDraw};
pub use view::{Slab, View};

#[cfg(test)]
mod reuse_tests;
#[cfg(test)]
mod tests;
