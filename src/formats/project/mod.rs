//! The `.planetoid` project: a ZIP archive with the scene file, and every mesh, image and layer that it needs.
//!
//! Nothing is ever unpacked to the disk, so no name in an archive can reach outside it. Models are not kept as glTF,
//! because a trip through that would not give back the same nodes, UV sets and numbers. The archive is streamed both
//! ways, so a project takes little memory beyond its scene's.
//!
//! The writer gives its description to the same code that opens one, so it cannot write what would be refused.

mod assemble;
mod assemble_paint;
mod belongings_entry;
mod convert;
mod describe_paint;
mod mend;
mod mesh_entry;
mod output;
mod paint_records;
mod read;
mod records;
mod sources;
mod version_1;
mod write;

pub use read::read;
pub use write::write;

use crate::paint::Tile;

const SCENE: &str = "scene.toml";
const CONTENTS: &str = "contents.json";
/// The folder that the project was saved in. Only one that names files has it, and the first release wrote none.
const FOLDER: &str = "folder.txt";
/// Where the user was in their work. A project is whole without it.
const WORKSPACE: &str = "workspace.json";

/// What a layer's strip of tiles counts for against the limit on unpacked bytes.
fn unpacked_strip_bytes(entry_bytes: u64, tiles: usize) -> u64 {
    entry_bytes.max((tiles * size_of::<Tile>()) as u64)
}
