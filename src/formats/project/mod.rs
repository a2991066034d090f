//! The `.planetoid` project: a ZIP archive with the scene file, and every mesh, image and layer that it needs.
//!
//! Nothing is ever unpacked to the disk, so no name in an archive can reach outside it. Models are not kept as glTF,
//! because a trip through that would not give back the same nodes, UV sets and numbers.

mod read;
mod records;
mod write;

pub use read::read;
pub use write::project_bytes;

const SCENE: &str = "scene.toml";
const CONTENTS: &str = "contents.json";
