//! The statements of an OBJ file, as programs really write them.
//!
//! The crates for this have no smoothing groups, drop the line after a byte-order mark, or give too few UVs when only some
//! faces have them. Working round that took a parser anyway.

use std::borrow::Cow;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use crate::checked::LARGEST;
use crate::formats::stage::Stage;
use crate::formats::{far, files};
use crate::geometry::{Vec2, Vec3, is_finite};
use crate::limits;

/// Indices of a position, a UV and a normal, from 1. 0 is none.
pub type Corner = [u32; 3];

pub struct Face {
    pub corners: u32,
    /// `None` until the file names a smoothing group. 0 is flat.
    pub smoothing: Option<u32>,
}

/// The faces of one group that have one material.
#[derive(Default)]
pub struct Run {
    pub group: String,
    pub material: Option<String>,
    pub faces: Vec<Face>,
    pub corners: Vec<Corner>,
}

#[derive(Default)]
pub struct Parsed {
    pub positions: Vec<Vec3>,
    /// sRGB, for as many positions as come before the last one with a colour.
    pub colors: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    pub runs: Vec<Run>,
    pub libraries: Vec<String>,
    pub has_lines: bool,
    pub has_bad_normals: bool,
    pub map_origin: Option<[f64; 3]>,
}

#[derive(Default)]
struct Parser {
    parsed: Parsed,
    positions: Vec<[f64; 3]>,
    run: Run,
    smoothing: Option<u32>,
    triangles: usize,
}

pub fn parse(text: &str, stage: Stage) -> Result<Parsed> {
    check_size(text)?;
    let (mut parser, mut continued) = (Parser::default(), String::new());
    for (line, number) in files::lines(text).chain([""]).zip(1_u64..) {
        if number % 65_536 == 0 {
            let offset = line.as_ptr().addr().saturating_sub(text.as_ptr().addr());
            stage.reach(offset as f32 / text.len() as f32)?;
        }
        let line = line.trim_ascii();
        if let Some(start) = line.strip_suffix('\\').filter(|_| !line.starts_with('#')) {
            continued.extend([start, " "]);
            continue;
        }
        let line =
            if continued.is_empty() { Cow::Borrowed(line) } else { Cow::Owned(std::mem::take(&mut continued) + line) };
        parser.statement(&line).with_context(|| format!("line {number}"))?;
    }
    parser.end_run();
    let (positions, map_origin) = far::bring_points_near(&parser.positions)?;
    Ok(Parsed { positions, map_origin, ..parser.parsed })
}

/// Counts a text that is long enough to be past a limit, before any memory is spent on it.
fn check_size(text: &str) -> Result<()> {
    let (mut vertices, mut triangles) = (0_usize, 0_usize);
    if text.len() as u64 > 2 * limits::TRIANGLES.most {
        for line in files::lines(text) {
            let mut words = line.as_bytes().split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            match words.next() {
                Some(b"v") => vertices += 1,
                Some(b"f") => triangles += words.take_while(|word| word[0] != b'#').count().saturating_sub(2),
                _ => {}
            }
        }
    }
    limits::VERTICES.check(vertices).and(limits::TRIANGLES.check(triangles))
}

/// As many numbers as there are at the start, and how many that is.
fn numbers<const N: usize, T: FromStr + Default + Copy>(
    words: &str,
    least: usize,
    kind: &str,
) -> Result<([T; N], usize)> {
    let (mut values, mut count) = ([T::default(); N], 0);
    for (slot, value) in values.iter_mut().zip(words.split_ascii_whitespace().map_while(|word| word.parse().ok())) {
        (*slot, count) = (value, count + 1);
    }
    ensure!(count >= least, "`{kind}` needs {least} numbers");
    Ok((values, count))
}

/// A name may hold a `#`, as in `Material #25`. So after one, a comment needs a space on both sides of its `#`.
pub fn name_in(rest: &str) -> &str {
    rest.split(" # ").next().unwrap_or_default().trim()
}

/// The same, but any `#` that comes after a file's extension begins a comment.
pub fn file_in(rest: &str) -> &str {
    let name = name_in(rest);
    let has_extension =
        |file: &&str| file.rsplit_once('.').is_some_and(|(_, end)| end.chars().all(char::is_alphabetic));
    name.match_indices(" #").map(|(at, _)| name[..at].trim_end()).find(has_extension).unwrap_or(name)
}

impl Parser {
    fn end_run(&mut self) {
        let next = Run { group: self.run.group.clone(), material: self.run.material.clone(), ..Run::default() };
        self.parsed.runs.extend(Some(std::mem::replace(&mut self.run, next)).filter(|run| !run.faces.is_empty()));
    }

    fn statement(&mut self, line: &str) -> Result<()> {
        let (kind, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let name = || name_in(rest).to_owned();
        let words = memchr::memchr(b'#', rest.as_bytes()).map_or(rest, |comment| &rest[..comment]);
        match kind {
            "v" => {
                let ([x, y, z, red, green, blue], count) = numbers::<6, f64>(words, 3, kind)?;
                ensure!(
                    [x, y, z].iter().all(|part| part.abs() <= f64::from(LARGEST)),
                    "a vertex is not at a finite position within {LARGEST:e}"
                );
                if count == 6 {
                    self.parsed.colors.resize(self.positions.len(), Vec3::repeat(1.0));
                    self.parsed.colors.push(nalgebra::Vector3::new(red, green, blue).cast());
                }
                self.positions.push([x, y, z]);
                limits::VERTICES.check(self.positions.len())?;
            }
            "vt" => self.parsed.uvs.push(numbers::<2, f32>(words, 1, kind)?.0.into()),
            "vn" => {
                // Old C libraries print what is not a number in several ways, such as `-1.#IND00`.
                let read = numbers::<3, f32>(words, 3, kind).ok().map(|(parts, _)| Vec3::from(parts)).filter(is_finite);
                self.parsed.has_bad_normals |= read.is_none();
                self.parsed.normals.push(read.unwrap_or_default());
            }
            // ZBrush's polypaint: a mask and a colour in eight hex digits, for each vertex in turn.
            "#MRGB" => {
                let color =
                    |digits: &[u8; 8]| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok().map(u32::to_be_bytes);
                let colors =
                    rest.trim().as_bytes().as_chunks().0.iter().map(|digits| color(digits).unwrap_or([255; 4]));
                self.parsed.colors.extend(colors.map(|[_, parts @ ..]| Vec3::from(parts.map(f32::from)) / 255.0));
            }
            "f" => self.face(words)?,
            "s" => self.smoothing = Some(words.trim().parse().unwrap_or(u32::from(words.trim() == "on"))),
            "g" | "o" | "usemtl" => {
                self.end_run();
                limits::NODES.check(self.parsed.runs.len())?;
                if kind == "usemtl" { self.run.material = Some(name()) } else { self.run.group = name() }
            }
            "mtllib" => self.parsed.libraries.push(file_in(rest).into()),
            "l" | "p" => self.parsed.has_lines = true,
            _ => {}
        }
        Ok(())
    }

    fn face(&mut self, words: &str) -> Result<()> {
        let (counts, before) =
            ([self.positions.len(), self.parsed.uvs.len(), self.parsed.normals.len()], self.run.corners.len());
        for word in words.split_ascii_whitespace() {
            let mut corner = [0; 3];
            // Some exporters write indices of UVs or normals that they then leave out altogether.
            for (list, index) in word
                .split(['/'])
                .take(3)
                .enumerate()
                .filter(|(list, index)| *list == 0 || !index.is_empty() && counts[*list] > 0)
            {
                let index: i32 = index.parse().ok().with_context(|| format!("`{word}` is not a corner of a face"))?;
                let exists = (1..=counts[list]).contains(&(index.unsigned_abs() as usize));
                ensure!(exists, "`{word}` refers to a {} that does not exist", ["vertex", "UV", "normal"][list]);
                corner[list] =
                    if index < 0 { counts[list] as u32 + 1 - index.unsigned_abs() } else { index.unsigned_abs() };
            }
            self.run.corners.push(corner);
        }
        let corners = self.run.corners.len() - before;
        ensure!(corners >= 3, "a face needs three corners");
        self.triangles += corners - 2;
        self.run.faces.push(Face { corners: corners as u32, smoothing: self.smoothing });
        limits::FACE_CORNERS.check(corners).and(limits::TRIANGLES.check(self.triangles))
    }
}
