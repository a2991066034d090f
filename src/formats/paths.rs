//! Which file a path really names, and the way from a folder to a file.

use std::io;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The path itself or, if it is a symbolic link, where that leads. Nothing need be there yet.
pub fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = path.with_file_name(path.read_link()?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Absolute, and without links or `..`. Folders that do not exist yet are taken as the plain ones that they will be.
pub fn real(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in std::path::absolute(Path::new(".").join(path))?.components() {
        match component {
            Component::ParentDir => _ = real.pop(),
            Component::Normal(name) => {
                real.push(name);
                real = dunce::canonicalize(&real).unwrap_or(real);
            }
            root => real.push(root),
        }
    }
    Ok(real)
}

/// The folder that the file lies in, or will once it is written.
pub fn real_folder_of(file: &Path) -> io::Result<PathBuf> {
    let mut folder = real(&link_target(file)?)?;
    folder.pop();
    Ok(folder)
}

/// Both are absolute. A file on another drive keeps its whole path.
pub fn way_from(folder: &Path, file: &Path) -> PathBuf {
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let levels_up = if shared == 0 { 0 } else { folder.components().count() - shared };
    std::iter::repeat_n(Component::ParentDir, levels_up).chain(file.components().skip(shared)).collect()
}
