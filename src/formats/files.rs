//! Bytes and text, from the disk or from the examples that are built in.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use unicode_normalization::UnicodeNormalization;

use crate::limits;
use crate::scene::FileStamp;

pub const BLEND: &str = "it is a Blender file, which Planetoid cannot read; in Blender, use File > Export > glTF 2.0";
pub const NO_FILE: &str = "it is a device or a pipe, not a file";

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
    "room.toml",
    "expedition.planetoid",
    "../assets/home.glb",
    "../assets/statue.glb",
    "../assets/crate.glb",
    "../assets/bowl.glb",
];

/// The name and the title of each built-in scene.
pub const EXAMPLES: [(&str, &str); 6] = [
    ("welcome", "Welcome"),
    ("expedition", "Expedition: a level to play"),
    ("gallery", "Gallery of forces"),
    ("side-on", "Side-on course"),
    ("orbits", "Orbits"),
    ("room", "The high door"),
];

pub fn example_path(name: &str) -> PathBuf {
    let found =
        EMBEDDED.iter().map(|(path, _)| *path).find(|path| path.split_once('.').is_some_and(|(stem, _)| stem == name));
    Path::new(BUILT_IN).join(found.unwrap_or(name))
}

pub fn is_built_in(path: &Path) -> bool {
    path.starts_with(BUILT_IN)
}

pub fn read(path: &Path) -> Result<Cow<'static, [u8]>> {
    read_within(path, &limits::FILE_BYTES)
}

pub fn read_within(path: &Path, limit: &limits::Limit) -> Result<Cow<'static, [u8]>> {
    if let Ok(inner) = path.strip_prefix(BUILT_IN) {
        let found = EMBEDDED.iter().find(|(name, _)| Path::new(name) == inner);
        return found.map(|(_, bytes)| Cow::Borrowed(*bytes)).context("there is no such built-in file");
    }
    let (file, length) = open(path, limit)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize).context("there is not enough memory for it")?;
    file.take(length).read_to_end(&mut bytes).map_err(plain)?;
    Ok(bytes.into())
}

/// A file on the disk, with its length.
pub fn open(path: &Path, limit: &limits::Limit) -> Result<(File, u64)> {
    let described = path.metadata().map_err(plain)?;
    ensure!(!described.is_dir(), "it is a folder");
    ensure!(described.is_file(), NO_FILE);
    limit.check(described.len())?;
    let mut file = File::open(path).map_err(plain)?;
    let mut start = Vec::new();
    (&file).take(described.len().min(32)).read_to_end(&mut start).map_err(plain)?;
    refuse_impostor(&start)?;
    file.rewind().map_err(plain)?;
    Ok((file, described.len()))
}

/// Files that people often have in the place of a model, whatever their names.
fn refuse_impostor(bytes: &[u8]) -> Result<()> {
    let known: [(&[u8], &str); 2] = [
        (
            b"version https://git-lfs",
            "it is a Git LFS pointer, not the file itself; run `git lfs pull`, or download the file",
        ),
        (b"BLENDER", BLEND),
    ];
    known.into_iter().find(|(start, _)| bytes.starts_with(start)).map_or(Ok(()), |(_, advice)| Err(anyhow!(advice)))
}

/// Without the operating system's error number, which means nothing to a user.
pub fn plain(error: std::io::Error) -> anyhow::Error {
    anyhow!("{}", error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase())
}

/// For what may be as large as a model.
pub fn read_long_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read(path)?).0.into_owned())
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_within(path, &limits::TEXT_BYTES)?).0.into_owned())
}

/// Text whose names are to match those of another file. Bytes that are not UTF-8 are of some code page that the file does
/// not name, so each becomes a letter of its own: names that differ stay different, and equal ones stay equal.
pub fn names_text(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, has_other_bytes) = encoding_rs::UTF_8.decode(bytes);
    if !has_other_bytes {
        return text;
    }
    let chunks = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).utf8_chunks();
    chunks.flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().copied().map(char::from))).collect()
}

/// `None` if it is not there.
pub fn stamp_of(path: &Path) -> Option<FileStamp> {
    let described = path.metadata().ok()?;
    Some((described.len(), described.modified().ok()?))
}

/// An error names its line.
pub fn read_toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read_text(path)?;
    toml::from_str(&text).map_err(|error| {
        let line = line_at(&text, error.span().unwrap_or_default().start);
        anyhow!("line {line}: {}", crate::checked::with_suggestion(error.message()))
    })
}

/// A carriage return by itself ends a line too. One before a line feed stays on its line.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let is_break = |&at: &usize| !text[at..].starts_with("\r\n");
    let (ends, mut start) = (memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).filter(is_break), 0);
    ends.chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Where a file is that `holder` names, with either kind of slash.
pub fn beside(holder: &Path, name: &str) -> PathBuf {
    let name = crate::checked::typed_path(name);
    if is_built_in(&name) {
        return name;
    }
    // A file that is saved through a link names others from where it really lies.
    let target = super::paths::link_target(holder).ok().filter(|target| target != holder);
    let beside_target = target.map(|target| target.with_file_name(&name)).filter(|path| path.exists());
    beside_target.unwrap_or_else(|| holder.with_file_name(name))
}

/// Where a file is that a model names. Its letter case and the composing of its accents may differ, and its folder may be
/// one of another machine.
pub fn find_beside(holder: &Path, name: &str) -> Result<PathBuf> {
    let name = name.replace('\\', "/");
    let name = name.strip_prefix("file://").unwrap_or(&name);
    ensure!(!name.contains("://"), "it is on a network, and Planetoid fetches nothing; put a copy beside the model");
    let folder = Path::new(".").join(holder).with_file_name("");
    let step = |folder: PathBuf, part: &str| {
        let plain = |name: &str| name.to_lowercase().nfc().collect::<String>();
        let is_alike =
            |entry: &std::fs::DirEntry| plain(&names_text(entry.file_name().as_encoded_bytes())) == plain(part);
        Some(folder.join(part))
            .filter(|path| path.exists())
            .or_else(|| Some(folder.read_dir().ok()?.flatten().find(is_alike)?.path()))
    };
    // On Windows, two slashes begin the name of another machine.
    let stated = || name.split('/').try_fold(if name.starts_with('/') { "/".into() } else { folder.clone() }, step);
    let on_drive = || Some(PathBuf::from(name)).filter(|path| path.is_absolute() && path.is_file());
    let found = (!name.starts_with("//")).then(|| on_drive().or_else(stated)).flatten();
    // Kits keep their images in a folder of this name, wherever their models say that they were.
    let by_name = |folder: PathBuf| step(folder, name.rsplit('/').next()?);
    found
        .or_else(|| by_name(folder.clone()))
        .or_else(|| by_name(step(folder.clone(), "textures")?))
        .context("no such file or directory")
}
