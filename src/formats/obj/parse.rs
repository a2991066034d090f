//! The statements of an OBJ file, as programs really write them.
//!
//! tobj, which reads the MTL, has no smoothing groups, drops the line after a byte-order mark, and gives too few UVs
//! when only some faces have them. Working round that took a parser anyway.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};

use crate::checked::LARGEST;
use crate::formats::stage::Stage;
use crate::geometry::{Vec2, Vec3};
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
}

#[derive(Default)]
struct Parser {
    parsed: Parsed,
    run: Run,
    smoothing: Option<u32>,
    triangles: usize,
}

pub fn parse(text: &str, stage: Stage) -> Result<Parsed> {
    check_size(text)?;
    let (mut parser, mut continued) = (Parser::default(), String::new());
    for (line, number) in text.lines().flat_map(|line| line.split(['\r'])).chain([""]).zip(1_u64..) {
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
    Ok(parser.parsed)
}

/// Counts a text that is long enough to be past a limit, before any memory is spent on it.
fn check_size(text: &str) -> Result<()> {
    let (mut vertices, mut triangles) = (0_usize, 0_usize);
    if text.len() as u64 > 2 * limits::TRIANGLES.most {
        for line in text.as_bytes().split(|byte| matches!(byte, b'\n' | b'\r')) {
            let mut words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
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
fn numbers<const N: usize>(words: &str, least: usize, kind: &str) -> Result<([f32; N], usize)> {
    let (mut values, mut count) = ([0.0; N], 0);
    for (slot, value) in values.iter_mut().zip(words.split_ascii_whitespace().map_while(|word| word.parse().ok())) {
        (*slot, count) = (value, count + 1);
    }
    ensure!(count >= least, "`{kind}` needs {least} numbers");
    Ok((values, count))
}

impl Parser {
    fn end_run(&mut self) {
        let next = Run { group: self.run.group.clone(), material: self.run.material.clone(), ..Run::default() };
        self.parsed.runs.extend(Some(std::mem::replace(&mut self.run, next)).filter(|run| !run.faces.is_empty()));
    }

    fn statement(&mut self, line: &str) -> Result<()> {
        let (kind, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        // A name may hold a `#`, so there a comment needs a space before it.
        let (name, words) = (
            || rest.split(" #").next().unwrap_or_default().trim().to_owned(),
            rest.split(['#']).next().unwrap_or_default(),
        );
        match kind {
            "v" => {
                let ([x, y, z, red, green, blue], count) = numbers(words, 3, kind)?;
                ensure!(
                    [x, y, z].iter().all(|part| part.abs() <= LARGEST),
                    "a vertex is not at a finite position within {LARGEST:e}"
                );
                if count == 6 {
                    self.parsed.colors.resize(self.parsed.positions.len(), Vec3::repeat(1.0));
                    self.parsed.colors.push(Vec3::new(red, green, blue));
                }
                self.parsed.positions.push(Vec3::new(x, y, z));
                limits::VERTICES.check(self.parsed.positions.len())?;
            }
            "vt" => self.parsed.uvs.push(numbers(words, 1, kind)?.0.into()),
            "vn" => self.parsed.normals.push(numbers(words, 3, kind)?.0.into()),
            "f" => self.face(words)?,
            "s" => self.smoothing = Some(words.trim().parse().unwrap_or(u32::from(words.trim() == "on"))),
            "g" | "o" | "usemtl" => {
                self.end_run();
                limits::NODES.check(self.parsed.runs.len())?;
                if kind == "usemtl" { self.run.material = Some(name()) } else { self.run.group = name() }
            }
            "mtllib" => self.parsed.libraries.push(name()),
            "l" | "p" => self.parsed.has_lines = true,
            _ => {}
        }
        Ok(())
    }

    fn face(&mut self, words: &str) -> Result<()> {
        let (counts, before) =
            ([self.parsed.positions.len(), self.parsed.uvs.len(), self.parsed.normals.len()], self.run.corners.len());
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
