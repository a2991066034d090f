//! Indexed triangles, lines or points, with the attributes that drawing and painting need.

use std::sync::{Arc, OnceLock};

use foldhash::HashMapExt;

use super::{Affine, Binding, Bounds, Posing, Surface, Vec2, Vec3};

/// How many of a model's own UV sets are kept.
pub const UV_SETS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topology {
    Triangles,
    Lines,
    Points,
}

/// An attribute is either empty or as long as `positions`. A mesh does not change once it is shared.
#[derive(Clone, Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    /// Without them, each triangle is shaded flat.
    pub normals: Vec<Vec3>,
    /// For the normal map, with the bitangent's sign. Without them, the shader makes do.
    pub tangents: Vec<[f32; 4]>,
    pub uvs: [Vec<Vec2>; UV_SETS],
    /// Where the paint lies: a copy of one of `uvs`, or an unwrap.
    pub paint_uvs: Vec<Vec2>,
    /// Linear RGBA.
    pub colors: Vec<[f32; 4]>,
    pub triangles: Vec<[u32; 3]>,
    /// A wire has one of these two in place of triangles.
    pub lines: Vec<[u32; 2]>,
    pub points: Vec<u32>,
    /// If joints or morph targets move it.
    pub binding: Option<Box<Binding>>,
    pub(super) bounds: OnceLock<Bounds>,
    pub(super) surface: OnceLock<Option<Surface>>,
    pub(super) wireframe: OnceLock<Arc<Mesh>>,
}

pub(super) fn picked<T: Copy>(values: &[T], sources: &[u32]) -> Vec<T> {
    sources.iter().filter_map(|&source| values.get(source as usize).copied()).collect()
}

impl Mesh {
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    pub fn of_points(positions: Vec<Vec3>) -> Self {
        Self { points: (0..positions.len() as u32).collect(), ..Self::new(positions, Vec::new()) }
    }

    /// The positions and triangles of several placed meshes as one, in order, with mirrored ones facing outwards.
    pub fn merged<'a>(parts: impl IntoIterator<Item = (&'a Mesh, Affine)>) -> Self {
        let mut merged = Self::default();
        for (mesh, placed) in parts {
            let (first, mirrors) = (merged.positions.len() as u32, placed.mirrors());
            merged.positions.extend(mesh.positions.iter().map(|&position| placed.point(position)));
            let wound = mesh.triangles.iter().map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] });
            merged.triangles.extend(wound.map(|triangle| triangle.map(|vertex| first + vertex)));
        }
        merged
    }

    /// What it is made of, and the corners of each in turn.
    pub fn indices(&self) -> (Topology, &[u32]) {
        match (self.lines.as_flattened(), self.points.as_slice()) {
            ([], []) => (Topology::Triangles, self.triangles.as_flattened()),
            ([], points) => (Topology::Points, points),
            (ends, _) => (Topology::Lines, ends),
        }
    }

    pub fn is_wire(&self) -> bool {
        self.indices().0 != Topology::Triangles
    }

    pub fn bounds(&self) -> Bounds {
        *self.bounds.get_or_init(|| Bounds::of(self.positions.iter().copied()))
    }

    /// The tree that answers ray and closest-point queries. The first call builds it, which is slow for a large mesh.
    pub fn surface(&self) -> Option<&Surface> {
        self.surface.get_or_init(|| Surface::new(self)).as_ref()
    }

    /// The edges of its triangles, as lines.
    pub fn wireframe(&self) -> &Arc<Self> {
        self.wireframe.get_or_init(|| {
            let lines = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
            Arc::new(Self { lines, binding: self.binding.clone(), ..Self::new(self.positions.clone(), Vec::new()) })
        })
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|vertex| self.positions[vertex as usize])
    }

    pub fn byte_size(&self) -> usize {
        let uvs: usize = self.uvs.iter().chain([&self.paint_uvs]).map(|set| size_of_val(set.as_slice())).sum();
        let others = 24 * self.positions.len() + 16 * (self.colors.len() + self.tangents.len());
        uvs + others + size_of_val(self.indices().1) + self.binding.as_deref().map_or(0, Binding::byte_size)
    }

    /// Its binding, if this moves it.
    pub fn bound_to(&self, posing: &Posing) -> Option<&Binding> {
        self.binding.as_deref().filter(|binding| binding.suits(posing))
    }

    /// Its triangles, fixed in a pose. `None` if that does not move it.
    pub fn posed(&self, posing: &Posing) -> Option<Self> {
        let vertices = self.bound_to(posing)?.posed(posing);
        let Self { uvs, paint_uvs, colors, triangles, .. } = self;
        let (uvs, paint_uvs, colors, triangles) = (uvs.clone(), paint_uvs.clone(), colors.clone(), triangles.clone());
        Some(Self { uvs, paint_uvs, colors, triangles, ..vertices })
    }

    /// In a pose, or without one at rest.
    pub fn bounds_in(&self, posing: Option<&Posing>) -> Bounds {
        posing.and_then(|posing| Some(self.bound_to(posing)?.bounds(posing))).unwrap_or_else(|| self.bounds())
    }

    /// A mesh whose vertex `i` is a copy of this one's vertex `sources[i]`.
    pub fn reindexed(&self, sources: &[u32], triangles: Vec<[u32; 3]>) -> Self {
        Self {
            normals: picked(&self.normals, sources),
            tangents: picked(&self.tangents, sources),
            uvs: self.uvs.each_ref().map(|set| picked(set, sources)),
            paint_uvs: picked(&self.paint_uvs, sources),
            colors: picked(&self.colors, sources),
            binding: self.binding.as_ref().map(|binding| Box::new(binding.reindexed(sources))),
            ..Self::new(picked(&self.positions, sources), triangles)
        }
    }

    /// With only these of its triangles, and the vertices that they use.
    pub fn with_only(&self, triangles: impl Iterator<Item = [u32; 3]>) -> Self {
        let (mut sources, mut places) = (Vec::new(), foldhash::HashMap::default());
        let mut place = |vertex: u32| {
            *places.entry(vertex).or_insert_with(|| {
                sources.push(vertex);
                sources.len() as u32 - 1
            })
        };
        let triangles = triangles.map(|triangle| triangle.map(&mut place)).collect();
        self.reindexed(&sources, triangles)
    }

    /// For each vertex, the first one at the same position.
    pub fn welded(positions: impl Iterator<Item = Vec3>) -> Vec<u32> {
        let mut first = foldhash::HashMap::with_capacity(positions.size_hint().0);
        // Adding zero turns -0 into +0.
        let key = |position: Vec3| [position.x, position.y, position.z].map(|value| (value + 0.0).to_bits());
        positions.zip(0..).map(|(position, vertex)| *first.entry(key(position)).or_insert(vertex)).collect()
    }

    /// Adds a grid of quads. `vertex` gives the position, normal and UV at (0..1, 0..1); the normal is along `v × u`.
    pub fn add_grid(&mut self, columns: u32, rows: u32, vertex: impl Fn(Vec2) -> (Vec3, Vec3, Vec2)) {
        let first = self.positions.len() as u32;
        let places =
            |last: u32| (0..=rows - last).flat_map(move |row| (0..=columns - last).map(move |column| (column, row)));
        for (column, row) in places(0) {
            let (position, normal, uv) = vertex(Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32));
            self.positions.push(position);
            self.normals.push(normal);
            self.uvs[0].push(uv);
        }
        for (column, row) in places(1) {
            let (a, b) = (first + row * (columns + 1) + column, first + (row + 1) * (columns + 1) + column);
            self.triangles.extend([[a, b, b + 1], [a, b + 1, a + 1]]);
        }
    }
}
