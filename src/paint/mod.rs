//! Tiles, layers, materials, brushes, strokes and compositing.
//!
//! A brush that stamps in UV space breaks at every seam and stretches with the unwrap. This one is a shape in 3D:
//! each texel knows where it lies on the surface ([`SurfaceMap`]) and takes the paint that a dab has there, so seams
//! need no special case. It runs on the CPU over sparse tiles, which leaves the GPU to the eyes, makes undo a matter
//! of keeping old tiles, and gives the same pixels on every machine.

mod accumulator;
mod adjustment;
mod aim;
mod artwork;
mod atlas;
mod bake;
mod base_layer;
mod blend;
mod blocks;
mod brush;
mod channel;
mod coat;
mod composite;
mod coverage;
mod curve;
mod dab;
mod decal;
mod depth_map;
mod drip;
mod fill;
mod flatten;
mod footprint;
mod foundation;
mod generator;
pub mod height;
mod lanes;
mod layer;
mod layer_cache;
pub mod library;
mod mask;
mod material;
mod merge;
mod mesh_maps;
mod normals;
mod overlap;
mod padding;
mod path;
mod pattern;
mod pigment;
mod ply;
mod presets;
mod raster;
mod recipe;
mod region;
mod retouch;
mod role;
pub mod slopes;
mod smart;
mod stack;
mod stroke;
mod surface_map;
mod target;
mod tip;
mod transfer;
mod tree;

pub use adjustment::Adjustment;
pub use aim::DabPreview;
pub use artwork::{Artwork, Motif};
pub use atlas::Atlas;
pub use bake::bake;
pub use base_layer::{BaseLayer, Underlay};
pub use blend::Blend;
pub use brush::{Align, Axis, Brush, BrushKind, Extent};
pub use channel::{Channel, ChannelId};
pub use coat::Coat;
pub use composite::Composite;
pub use curve::Curve;
pub use decal::Decal;
pub use fill::Picture;
pub use flatten::{flatten, value_at};
pub use generator::{Generated, Generator, GeneratorKind, Gravity, Noise, NoisePattern, Weather};
pub use layer::{Content, Layer, LayerId, LayerSettings, Sheet};
pub use mask::Mask;
pub use material::{ChannelValue, PaintMaterial, Tiling};
pub use merge::{Bases, apply_mask, look_alike, merge_down};
pub use mesh_maps::{MeshMap, Oven, Shell, Sitter};
pub use normals::{lay_slopes, tangent_slopes};
pub use padding::Padding;
pub use pattern::Pattern;
pub use pigment::{Pigment, Projected};
pub use ply::Ply;
pub use presets::Preset;
pub use raster::{MAX_RESOLUTION, Raster, TILE, Tile};
pub use recipe::{ImageSource, Recipe};
pub use region::Region;
pub use retouch::Retouch;
pub use role::Role;
pub use smart::{SmartLayer, SmartMaterial, Wearer};
pub use stack::PaintStack;
pub use stroke::{Ink, Stroke};
pub use surface_map::{Piece, SurfaceMap};
pub use target::{PaintTarget, TextureSet};
pub use tip::{BUILT_IN_TIPS, Tip};
pub use transfer::{Projection, transfer};
pub use tree::{LayerTree, Place};

#[cfg(test)]
mod tests;
