//! Tiles, layers, brushes, strokes and compositing.
//!
//! A brush that stamps in UV space breaks at every seam and stretches with the unwrap. This one is a shape in 3D:
//! each texel knows where it lies on the surface ([`SurfaceMap`]) and takes the paint that a dab has there, so seams
//! need no special case. It runs on the CPU over sparse tiles, which leaves the GPU to the eyes, makes undo a matter
//! of keeping old tiles, and gives the same pixels on every machine.

mod accumulator;
mod aim;
mod bake;
mod base_layer;
mod blocks;
mod brush;
mod channel;
mod composite;
mod coverage;
mod curve;
mod dab;
mod fill;
mod footprint;
mod lanes;
mod layer;
mod layer_cache;
mod padding;
mod path;
mod presets;
mod projection;
mod raster;
mod role;
mod stroke;
mod surface_map;
mod target;
mod tip;

pub use aim::DabPreview;
pub use bake::{bake, transfer};
pub use base_layer::{BaseLayer, Underlay};
pub use brush::{Align, Axis, Brush, BrushKind, Extent};
pub use channel::{Channel, Place};
pub use composite::{Composite, composite_alike, flatten, merge_down};
pub use curve::Curve;
pub use fill::Picture;
pub use layer::{Blend, Content, Layer, LayerId, LayerSettings};
pub use padding::Padding;
pub use presets::Preset;
pub use projection::Projection;
pub use raster::{MAX_RESOLUTION, Raster, TILE, Tile};
pub use role::Role;
pub use stroke::{Ink, Stroke};
pub use surface_map::{Piece, SurfaceMap};
pub use target::{PaintTarget, TextureSet};
pub use tip::{BUILT_IN_TIPS, Tip};

#[cfg(test)]
mod tests;
