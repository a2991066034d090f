//! The most that Planetoid takes. Each is checked before the memory or the time is spent.

use anyhow::{Error, Result, anyhow};

pub struct Limit {
    pub most: u64,
    what: &'static str,
}

pub const FILE_BYTES: Limit = Limit { most: 4 << 30, what: "bytes in a file" };
pub const TEXT_BYTES: Limit = Limit { most: 64 << 20, what: "bytes in a scene file, a preset or a material file" };
pub const SOUND_BYTES: Limit = Limit { most: 64 << 20, what: "bytes in a sound's file" };
pub const UNPACKED_BYTES: Limit = Limit { most: 8 << 30, what: "bytes once unpacked" };
/// All that may be unpacked, with room for the archive's own headers.
pub const PROJECT_BYTES: Limit = Limit { most: 9 << 30, what: "bytes in a project" };
pub const DRACO_BYTES: Limit = Limit { most: 2 << 30, what: "bytes in the vertices of one Draco primitive" };
pub const CONTENTS_BYTES: Limit = Limit { most: 256 << 20, what: "bytes in a project's description" };
pub const TRIANGLES: Limit = Limit { most: 30_000_000, what: "triangles" };
pub const VERTICES: Limit = Limit { most: 40_000_000, what: "vertices" };
pub const FACE_CORNERS: Limit = Limit { most: 100_000, what: "corners on one face" };
pub const NODES: Limit = Limit { most: 200_000, what: "nodes" };
pub const JOINTS: Limit = Limit { most: 65_536, what: "joints in a skin" };
pub const POSED: Limit = Limit { most: 4_000_000, what: "joints and morph targets on all of a file's nodes" };
pub const MORPHED_VERTICES: Limit = Limit { most: 50_000_000, what: "vertices in all of a file's morph targets" };
pub const KEYS: Limit = Limit { most: 200_000_000, what: "numbers in all of a file's clips" };
pub const NESTING: Limit = Limit { most: 1000, what: "levels of nesting" };
pub const IMAGE_SIDE: Limit = Limit { most: 16_384, what: "pixels on a side" };
pub const PIXELS: Limit = Limit { most: 4 << 30, what: "pixels in all of a file's images" };
pub const JSON_VALUES: Limit = Limit { most: 8_000_000, what: "values in a glTF file's JSON" };
pub const LAYERS: Limit = Limit { most: 1024, what: "layers in a channel" };
pub const FOLDERS: Limit = Limit { most: 16, what: "folders around a layer" };
pub const BAKE_SAMPLES: Limit = Limit { most: 4096, what: "samples for each texel of a bake" };
pub const LETTERS: Limit = Limit { most: 200, what: "letters in a decal" };
pub const LINE_BYTES: Limit = Limit { most: 16 << 20, what: "bytes in a script's line" };
pub const SAMPLES: Limit = Limit { most: 100_000, what: "samples in one step" };

impl Limit {
    pub fn check(&self, count: impl TryInto<u64>) -> Result<()> {
        let count = count.try_into().unwrap_or(u64::MAX);
        if count <= self.most { Ok(()) } else { Err(self.refusal()) }
    }

    pub fn refusal(&self) -> Error {
        anyhow!("it goes past the limit of {} {}", self.most, self.what)
    }
}
