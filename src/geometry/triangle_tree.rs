//! A bounding-volume tree over triangles.
//!
//! parry builds it, but over small clusters of neighbours along a Morton curve. With a leaf for each triangle, a large
//! mesh's tree takes five times the time and the memory.

use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};

use super::{Bounds, Ray, Vec3};

/// A mesh with no more triangles than this gets a leaf for each.
const SMALL_MESH: usize = 4096;
const MOST_IN_CLUSTER: usize = 8;
/// A sort key has this many bits for each axis, above those of the triangle's index.
const AXIS_BITS: u32 = 12;
const INDEX_BITS: u32 = u64::BITS - 3 * AXIS_BITS;

pub struct TriangleTree {
    clusters: Bvh,
    /// The triangles of cluster `n` are `order[starts[n]..starts[n + 1]]`.
    order: Vec<u32>,
    starts: Vec<u32>,
}

impl TriangleTree {
    pub fn new(positions: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let corners = |triangle: &u32| triangles[*triangle as usize].map(|vertex| positions[vertex as usize]);
        let count = triangles.len() as u32;
        let (order, starts): (Vec<u32>, Vec<u32>) = if triangles.len() <= SMALL_MESH {
            ((0..count).collect(), (0..=count).collect())
        } else {
            let keys = sorted_keys(positions, triangles);
            let mut starts = vec![0];
            cut(&keys, &mut starts);
            (keys.iter().map(|key| (key & ((1 << INDEX_BITS) - 1)) as u32).collect(), starts)
        };
        let bounds =
            |&[start, end]: &[u32; 2]| Bounds::of(order[start as usize..end as usize].iter().flat_map(corners)).into();
        let clusters = Bvh::from_iter(BvhBuildStrategy::Binned, starts.array_windows().map(bounds).enumerate());
        Self { clusters, order, starts }
    }

    pub fn bounds(&self) -> Bounds {
        self.clusters.root_aabb().into()
    }

    #[inline]
    fn cluster(&self, index: u32) -> impl Iterator<Item = u32> {
        self.order[self.starts[index as usize] as usize..self.starts[index as usize + 1] as usize].iter().copied()
    }

    /// The triangles whose bounds pass `test`, and some beside those. It must also pass any bounds around theirs.
    pub fn near(&self, test: impl Fn(Bounds) -> bool) -> impl Iterator<Item = u32> {
        self.clusters.leaves(move |node| test(node.aabb().into())).flat_map(|cluster| self.cluster(cluster))
    }

    /// The triangle that the ray meets first, as `distance` has it.
    pub fn first_on(&self, ray: &Ray, reach: f32, distance: impl Fn(u32) -> Option<f32>) -> Option<(f32, u32)> {
        let query = parry3d::query::Ray::new(ray.origin.into(), ray.direction.into());
        self.cheapest(reach, |node, best| node.cast_ray(&query, best), |triangle, _| distance(triangle))
    }

    /// The triangle with the least `squared` distance, which must be no less than that of its bounds. It is also given the
    /// least so far.
    pub fn nearest_to(&self, point: Vec3, reach: f32, squared: impl Fn(u32, f32) -> Option<f32>) -> Option<u32> {
        use parry3d::math::Vector;
        let (query, most): (Vector, f32) = (point.into(), (reach * reach * 1.000_001).next_up().min(f32::MAX));
        let to_box =
            |node: &BvhNode, _| (node.mins() - query).max(query - node.maxs()).max(Vector::ZERO).length_squared();
        self.cheapest(most, to_box, squared).map(|(_, triangle)| triangle)
    }

    #[inline]
    fn cheapest(
        &self,
        most: f32,
        of_node: impl Fn(&BvhNode, f32) -> f32,
        of_triangle: impl Fn(u32, f32) -> Option<f32>,
    ) -> Option<(f32, u32)> {
        let of_cluster = |cluster: u32, mut least: f32| {
            let mut best = None;
            for triangle in self.cluster(cluster) {
                if let Some(cost) = of_triangle(triangle, least).filter(|cost| *cost < least) {
                    (least, best) = (cost, Some((cost, triangle)));
                }
            }
            best
        };
        self.clusters.find_best(most, of_node, of_cluster).map(|(_, best)| best)
    }
}

/// For each triangle, its middle's place along the curve and then its index.
fn sorted_keys(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<u64> {
    const LAST_CELL: u32 = (1 << AXIS_BITS) - 1;
    let spread = |cell: u32| (0..AXIS_BITS).map(|bit| u64::from(cell >> bit & 1) << (3 * bit)).sum();
    let spread: Vec<u64> = (0..=LAST_CELL).map(spread).collect();
    let whole = Bounds::of(positions.iter().copied());
    let scale = LAST_CELL as f32 / (whole.max - whole.min).max();
    let key = |(&[a, b, c], index): (&[u32; 3], u64)| {
        let middle = (positions[a as usize] + positions[b as usize] + positions[c as usize]) / 3.0;
        let along = |axis: usize| spread[(((middle[axis] - whole.min[axis]) * scale) as u32).min(LAST_CELL) as usize];
        (along(0) | along(1) << 1 | along(2) << 2) << INDEX_BITS | index
    };
    let mut keys: Vec<u64> = triangles.iter().zip(0..).map(key).collect();
    keys.sort_unstable();
    keys
}

/// Halves a run where the curve makes its longest leap, until the parts are small. Adds the end of each.
fn cut(keys: &[u64], ends: &mut Vec<u32>) {
    match keys {
        [first, .., last] if keys.len() > MOST_IN_CLUSTER => {
            let bit = 1 << (first ^ last).ilog2();
            let (before, after) = keys.split_at(keys.partition_point(|key| key & bit == 0));
            cut(before, ends);
            cut(after, ends);
        }
        _ => ends.push(ends[ends.len() - 1] + keys.len() as u32),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Mesh, Surface};

    #[test]
    fn clusters_give_the_answers_that_a_leaf_for_each_triangle_gives() {
        let mut mesh = Mesh::default();
        mesh.add_grid(70, 70, |uv| (Vec3::new(uv.x, (uv.x * 9.0).sin() * uv.y * 0.2, uv.y), Vec3::y(), uv));
        let piece =
            |triangles: &[[u32; 3]]| Surface::new(&Mesh::new(mesh.positions.clone(), triangles.into())).unwrap();
        let (whole, pieces) = (piece(&mesh.triangles), Vec::from_iter(mesh.triangles.chunks(SMALL_MESH).map(piece)));
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let point = Vec3::from_fn(|_, _| random.f32() * 1.4 - 0.2);
            let ray = Ray::new(point, Vec3::from_fn(|_, _| random.f32() - 0.5).normalize());
            let answers = |surface: &Surface| {
                let hit = surface.cast_ray(&ray, 9.0, |_| true).map_or(9.0, |hit| hit.distance);
                nalgebra::Vector2::new(hit, surface.closest(point, 9.0).unwrap().distance)
            };
            let wanted = pieces.iter().map(answers).reduce(|a, b| a.inf(&b)).unwrap();
            assert!((answers(&whole) - wanted).amax() < 1e-5);
        }
    }
}
