//! Tiles, brushes, strokes and baking.
//!
//! A brush that stamps in UV space breaks at every seam and stretches with the unwrap. This one is a shape in 3D:
//! each texel knows where it lies on the surface ([`SurfaceMap`]) and takes the paint that a dab has there, so seams
//! need no special case. It runs on the CPU over sparse tiles, which leaves the GPU to the eyes, makes undo a matter
//! of keeping old tiles, and gives the same pixels on every machine.

mod bake;
mod brush;
mod dab;
mod layer;
mod stroke;
mod surface_map;
mod target;

pub use bake::{bake, transfer};
pub use brush::{Brush, BrushKind};
pub use layer::{Layer, MAX_RESOLUTION, TILE, Tile};
pub use stroke::Stroke;
pub use surface_map::{Piece, SurfaceMap};
pub use target::{Sheet, Target};

#[cfg(test)]
mod tests;
