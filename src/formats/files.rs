//! Bytes, text and images, from the disk or from the examples that are built in.

use std::borrow::Cow;
use std::io::{Cursor, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use atomic_write_file::AtomicWriteFile;
use image::{ImageFormat, RgbaImage};

use crate::material::Image;

/// The folder that built-in files seem to be in.
const BUILT_IN: &str = "<built in>";

macro_rules! embedded {
    ($($path:literal),* $(,)?) => { [$(($path, include_bytes!(concat!("../../scenes/", $path)) as &[u8])),*] };
}

const EMBEDDED: &[(&str, &[u8])] = &embedded![
    "welcome.toml",
    "gallery.toml",
    "side-on.toml",
    "orbits.toml",
    "../assets/home.glb",
    "../assets/statue.glb",
    "../assets/crate.glb",
    "../assets/bowl.glb",
];

/// The name and the title of each built-in scene.
pub const EXAMPLES: [(&str, &str); 4] =
    [("welcome", "Welcome"), ("gallery", "Gallery of forces"), ("side-on", "Side-on course"), ("orbits", "Orbits")];

pub fn example_path(name: &str) -> PathBuf {
    Path::new(BUILT_IN).join(format!("{name}.toml"))
}

pub fn is_built_in(path: &Path) -> bool {
    path.starts_with(BUILT_IN)
}

pub fn read(path: &Path) -> Result<Cow<'static, [u8]>> {
    if let Ok(inner) = path.strip_prefix(BUILT_IN) {
        let found = EMBEDDED.iter().find(|(name, _)| Path::new(name) == inner);
        return found.map(|(_, bytes)| Cow::Borrowed(*bytes)).context("there is no such built-in file");
    }
    std::fs::read(path).map(Cow::Owned).map_err(plain)
}

/// Without the operating system's error number, which means nothing to a user.
pub fn plain(error: std::io::Error) -> anyhow::Error {
    anyhow!("{}", error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase())
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read(path)?).0.into_owned())
}

/// Where a file is that `holder` names, with either kind of slash.
pub fn beside(holder: &Path, name: &str) -> PathBuf {
    let name = PathBuf::from(name.replace('\\', "/"));
    if is_built_in(&name) { name } else { holder.with_file_name(name) }
}

pub fn decode_image(bytes: &[u8]) -> Result<Image> {
    let format = image::guess_format(bytes).map_err(|_| anyhow!("it is not a PNG, JPEG or WebP image"))?;
    let pixels = image::load_from_memory_with_format(bytes, format)?.into_rgba8();
    Ok(Image { pixels, file: matches!(format, ImageFormat::Png | ImageFormat::Jpeg).then(|| bytes.to_vec()) })
}

pub fn read_image(path: &Path) -> Result<RgbaImage> {
    read(path)
        .and_then(|bytes| decode_image(&bytes))
        .map(|image| image.pixels)
        .with_context(|| path.display().to_string())
}

pub fn encode_png(pixels: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    pixels.write_to(&mut bytes, ImageFormat::Png)?;
    Ok(bytes.into_inner())
}

pub fn write_png(path: &Path, pixels: &RgbaImage) -> Result<()> {
    anyhow::ensure!(
        super::extension_of(path) == "png",
        "{}: a picture is written as PNG, so its name must end in .png",
        path.display()
    );
    write(path, &encode_png(pixels)?)
}

/// Replaces the file as a whole or not at all, making its folder if need be.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    patiently(replace).map_err(plain).with_context(|| format!("cannot write {}", path.display()))
}

/// Tries again for most of a second while another program holds the file.
fn patiently(mut replace: impl FnMut() -> std::io::Result<()>) -> std::io::Result<()> {
    // A virus scanner or a sync program holds a file for a moment, which Windows reports in either of these ways.
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &std::io::Error| {
        matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
            || cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    let mut result = replace();
    for milliseconds in [20, 50, 100, 200, 400] {
        if result.as_ref().is_err_and(is_held) {
            std::thread::sleep(std::time::Duration::from_millis(milliseconds));
            result = replace();
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_file_is_tried_again_and_a_full_disk_is_not() {
        for (kind, wanted) in [(ErrorKind::ResourceBusy, 3), (ErrorKind::StorageFull, 1)] {
            let mut tries = 0;
            _ = patiently(|| {
                tries += 1;
                if tries < 3 { Err(kind.into()) } else { Ok(()) }
            });
            assert_eq!(tries, wanted);
        }
    }
}
