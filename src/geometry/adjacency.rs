//! Which triangles share an edge, and what follows from that: which are turned the wrong way, and which shells are closed.

use foldhash::HashMap;

use super::{Mesh, Vec3, face_normal};

/// Edge `n` of a triangle runs from its corner `n` to the next.
pub struct Adjacency {
    /// For each edge of each triangle, the one other triangle that has it, and whether the two are wound against each other.
    across: Vec<[Option<(u32, bool)>; 3]>,
    /// For each triangle, whether it faces the other way than the rest of its shell.
    pub is_flipped: Vec<bool>,
    /// For each triangle, whether its shell has no border.
    pub is_closed: Vec<bool>,
}

/// A triangle, one of its edges, and whether that runs towards the later vertex.
type HalfEdge = (usize, usize, bool);

/// An edge at which two triangles meet at an angle.
pub struct Fold {
    pub ends: [Vec3; 2],
    /// In radians, and below zero where it is concave.
    pub angle: f32,
    pub normal: Vec3,
    /// How far the narrower triangle reaches from it.
    pub width: f32,
}

impl Adjacency {
    /// Corners at one position are one corner.
    pub fn of(mesh: &Mesh) -> Self {
        let (welded, count) = (Mesh::welded(mesh.positions.iter().copied()), mesh.triangles.len());
        let sound = (0..count).filter(|&triangle| face_normal(mesh.corners(mesh.triangles[triangle])).is_some());
        let mut sharing: HashMap<[u32; 2], (u32, [HalfEdge; 2])> = HashMap::default();
        for (triangle, edge) in sound.flat_map(|triangle| [0, 1, 2].map(|edge| (triangle, edge))) {
            let [from, to] = [edge, (edge + 1) % 3].map(|corner| welded[mesh.triangles[triangle][corner] as usize]);
            let (users, first_two) = sharing.entry([from.min(to), from.max(to)]).or_default();
            first_two[usize::from(*users > 0)] = (triangle, edge, from < to);
            *users += 1;
        }
        let (mut across, mut has_border) = (vec![[None; 3]; count], vec![false; count]);
        for (users, [a, b]) in sharing.into_values() {
            for ((own, edge, rises), (other, _, other_rises)) in [(a, b), (b, a)].into_iter().filter(|_| users == 2) {
                across[own][edge] = Some((other as u32, rises == other_rises));
            }
            // Where parts touch along an edge, it has more than two triangles and is still no border.
            if users == 1 {
                has_border[a.0] = true;
            }
        }
        let mut adjacency = Self { across, is_flipped: vec![false; count], is_closed: vec![false; count] };
        let mut is_met = vec![false; count];
        for start in 0..count {
            let shell = adjacency.flood(start, &mut is_met);
            let is_closed = shell.len() > 3 && shell.iter().all(|&triangle| !has_border[triangle]);
            let turns = adjacency.faces_inwards(mesh, &shell);
            for triangle in shell {
                adjacency.is_flipped[triangle] ^= turns;
                adjacency.is_closed[triangle] = is_closed;
            }
        }
        adjacency
    }

    /// The triangles that are joined to one, which are marked as flipped if they disagree with it.
    fn flood(&mut self, start: usize, is_met: &mut [bool]) -> Vec<usize> {
        let (mut shell, mut done) =
            (Vec::from_iter((!std::mem::replace(&mut is_met[start], true)).then_some(start)), 0);
        while let Some(&triangle) = shell.get(done) {
            for (other, disagrees) in self.across[triangle].into_iter().flatten() {
                if !std::mem::replace(&mut is_met[other as usize], true) {
                    self.is_flipped[other as usize] = self.is_flipped[triangle] ^ disagrees;
                    shell.push(other as usize);
                }
            }
            done += 1;
        }
        shell
    }

    /// A clear majority of the area decides, since a room faces inwards and is right to. Without one, the volume does.
    fn faces_inwards(&self, mesh: &Mesh, shell: &[usize]) -> bool {
        let (mut areas, mut volume) = ([0.0; 2], 0.0);
        for &triangle in shell {
            let ([a, b, c], is_flipped) = (mesh.corners(mesh.triangles[triangle]), self.is_flipped[triangle]);
            let across = (b - a).cross(&(c - a));
            areas[usize::from(is_flipped)] += across.norm();
            volume +=
                across.dot(&(a - mesh.corners(mesh.triangles[shell[0]])[0])) * if is_flipped { -1.0 } else { 1.0 };
        }
        let is_clear = areas[0] > areas[1] * 2.5 || areas[1] > areas[0] * 2.5 || volume == 0.0;
        if is_clear { areas[1] > areas[0] } else { volume < 0.0 }
    }

    pub fn folds<'a>(&'a self, mesh: &'a Mesh) -> impl Iterator<Item = Fold> {
        let edges = (0..mesh.triangles.len()).flat_map(|triangle| [0, 1, 2].map(|edge| (triangle, edge)));
        edges.filter_map(|(own, edge)| {
            let other = self.across[own][edge].map(|(other, _)| other as usize).filter(|other| *other > own)?;
            let [near, far] = [own, other].map(|triangle| mesh.corners(mesh.triangles[triangle]));
            let side = |triangle: usize| if self.is_flipped[triangle] { -1.0 } else { 1.0 };
            let normals = [face_normal(near)? * side(own), face_normal(far)? * side(other)];
            let ends = [near[edge], near[(edge + 1) % 3]];
            let way = (ends[1] - ends[0]) * side(own);
            let angle = (normals[0].cross(&normals[1]).dot(&way) / way.norm()).atan2(normals[0].dot(&normals[1]));
            let [near, far] = [near, far].map(|[a, b, c]| (b - a).cross(&(c - a)).norm() / way.norm());
            let normal = (normals[0] + normals[1]).try_normalize(1e-4).unwrap_or_default();
            (angle.abs() > 1e-3).then_some(Fold { ends, angle, normal, width: near.min(far) })
        })
    }
}
