//! What a model brings from its file besides meshes and materials, and takes along when it is exported.

use std::sync::Arc;

use serde_json::Value;

use super::Rig;

#[derive(Clone, Default)]
pub struct Belongings {
    pub rig: Option<Arc<Rig>>,
    /// Its file has a rig, and it comes from a project that did not keep that.
    pub lacks_rig: bool,
    pub carried: Option<Arc<Carried>>,
    /// Where its own origin lies in its file, if that is too far out for an `f32`.
    pub map_origin: Option<[f64; 3]>,
}

/// The parts of a glTF file that Planetoid has no use for. Only the glTF reader and writer look inside.
#[derive(Default)]
pub struct Carried {
    /// Laid out as the file was, so that its indices still hold.
    pub json: Value,
    /// What that has in the place of buffer views.
    pub blobs: Vec<Vec<u8>>,
    /// In words, what the file had that cannot be carried.
    pub lost: Vec<String>,
}

/// What a node is in its model's file, whatever a scene has had to call it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeIdentity {
    pub number: usize,
    /// It may be empty, or the same as another's.
    pub name: String,
}

impl Carried {
    pub fn byte_size(&self) -> usize {
        self.blobs.iter().map(Vec::len).sum()
    }
}
