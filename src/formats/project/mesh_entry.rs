//! A mesh as an entry of a project: its arrays, each after its length in bytes.
//!
//! One with a binding goes on with its stored positions, normals and tangents, its sets of influences, an empty array,
//! and three arrays for each morph target.

use std::io::{Read, Take, Write};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, cast_slice};

use crate::geometry::{Binding, Mesh, MorphTarget, is_finite};
use crate::limits;

/// So much is read or written between two reports of progress.
const CHUNK_BYTES: usize = 4 << 20;

fn arrays(mesh: &Mesh) -> Vec<&[u8]> {
    let mut arrays = vec![
        cast_slice(&mesh.positions),
        cast_slice(&mesh.normals),
        cast_slice(&mesh.uvs[0]),
        cast_slice(&mesh.uvs[1]),
        cast_slice(&mesh.uvs[2]),
        cast_slice(&mesh.paint_uvs),
        cast_slice(&mesh.colors),
        cast_slice(&mesh.triangles),
        cast_slice(&mesh.tangents),
        cast_slice(&mesh.lines),
        cast_slice(&mesh.points),
    ];
    if let Some(binding) = &mesh.binding {
        arrays.extend([cast_slice(&binding.positions), cast_slice(&binding.normals), cast_slice(&binding.tangents)]);
        arrays.extend(binding.influences.iter().map(|set| cast_slice(set)).chain([[].as_slice()]));
        arrays.extend(binding.targets.iter().flat_map(MorphTarget::arrays).map(|moves| cast_slice(moves)));
    }
    arrays
}

pub fn size(mesh: &Mesh) -> u64 {
    arrays(mesh).iter().map(|array| (size_of::<u64>() + array.len()) as u64).sum()
}

/// `advance` hears of each run of bytes, and may end the work.
pub fn write(mesh: &Mesh, entry: &mut impl Write, mut advance: impl FnMut(usize) -> Result<()>) -> Result<()> {
    for array in arrays(mesh) {
        entry.write_all(&(array.len() as u64).to_le_bytes())?;
        for chunk in array.chunks(CHUNK_BYTES) {
            entry.write_all(chunk)?;
            advance(chunk.len())?;
        }
    }
    Ok(())
}

/// `size` is what the archive states for the entry. `advance` is as in [`write`].
pub fn read(name: &str, entry: impl Read, size: u64, advance: impl FnMut(usize) -> Result<()>) -> Result<Mesh> {
    let mut arrays = Arrays { name, rest: entry.take(size), advance };
    let mut mesh = Mesh::new(arrays.required()?, Vec::new());
    mesh.normals = arrays.required()?;
    mesh.uvs = [arrays.required()?, arrays.required()?, arrays.required()?];
    mesh.paint_uvs = arrays.required()?;
    mesh.colors = arrays.required()?;
    mesh.triangles = arrays.required()?;
    mesh.tangents = arrays.optional()?;
    mesh.lines = arrays.optional()?;
    mesh.points = arrays.optional()?;
    mesh.binding = arrays.binding()?;
    // The archive compares its checksum only at the entry's end.
    let mut rest = arrays.rest.into_inner().take(size);
    std::io::copy(&mut rest, &mut std::io::sink()).with_context(|| damaged(name))?;
    ensure!(is_sound(&mesh), damaged(name));
    Ok(mesh)
}

fn damaged(name: &str) -> String {
    format!("it is damaged: {name} is no mesh")
}

struct Arrays<'a, R, F> {
    name: &'a str,
    rest: Take<R>,
    advance: F,
}

impl<R: Read, F: FnMut(usize) -> Result<()>> Arrays<'_, R, F> {
    fn required<T: Pod>(&mut self) -> Result<Vec<T>> {
        let mut length = [0; 8];
        self.rest.read_exact(&mut length).with_context(|| damaged(self.name))?;
        let length = u64::from_le_bytes(length);
        ensure!(length <= self.rest.limit() && length.is_multiple_of(size_of::<T>() as u64), damaged(self.name));
        let count = usize::try_from(length)? / size_of::<T>();
        let mut items = Vec::new();
        items.try_reserve_exact(count).context("there is not enough memory for it")?;
        while items.len() < count {
            let start = items.len();
            items.resize(count.min(start + CHUNK_BYTES / size_of::<T>()), T::zeroed());
            let chunk: &mut [u8] = bytemuck::cast_slice_mut(&mut items[start..]);
            self.rest.read_exact(chunk).with_context(|| damaged(self.name))?;
            (self.advance)(chunk.len())?;
        }
        Ok(items)
    }

    fn binding(&mut self) -> Result<Option<Box<Binding>>> {
        if self.rest.limit() == 0 {
            return Ok(None);
        }
        let mut binding = Box::<Binding>::default();
        (binding.positions, binding.normals, binding.tangents) = (self.required()?, self.required()?, self.required()?);
        while let Some(set) = Some(self.required()?).filter(|set| !set.is_empty()) {
            binding.influences.push(set);
        }
        while self.rest.limit() > 0 {
            binding.targets.push(MorphTarget::new([self.required()?, self.required()?, self.required()?]));
            limits::MORPHED_VERTICES.check(binding.targets.len() * binding.positions.len().max(16))?;
        }
        Ok(Some(binding))
    }

    /// Empty if the entry has ended.
    fn optional<T: Pod>(&mut self) -> Result<Vec<T>> {
        if self.rest.limit() == 0 { Ok(Vec::new()) } else { self.required() }
    }
}

/// Whether its arrays agree with each other, and its positions are finite.
pub fn is_sound(mesh: &Mesh) -> bool {
    let vertices = mesh.positions.len();
    let others = [mesh.normals.len(), mesh.paint_uvs.len(), mesh.colors.len(), mesh.tangents.len()];
    let mut attribute_lengths = mesh.uvs.iter().map(Vec::len).chain(others);
    let (_, indices) = mesh.indices();
    let has_one_topology = indices.len() == 3 * mesh.triangles.len() + 2 * mesh.lines.len() + mesh.points.len();
    has_one_topology
        && attribute_lengths.all(|length| length == 0 || length == vertices)
        && indices.iter().all(|&vertex| (vertex as usize) < vertices)
        && mesh.positions.iter().all(is_finite)
        && mesh.binding.as_ref().is_none_or(|binding| is_binding_sound(binding, vertices))
}

fn is_binding_sound(binding: &Binding, vertices: usize) -> bool {
    let moves = || binding.targets.iter().flat_map(MorphTarget::arrays);
    let mut optional = moves().map(Vec::len).chain([binding.normals.len(), binding.tangents.len()]);
    binding.influences.iter().map(Vec::len).chain([binding.positions.len()]).all(|length| length == vertices)
        && optional.all(|length| length == 0 || length == vertices)
        && moves().flatten().chain(&binding.positions).all(is_finite)
}
