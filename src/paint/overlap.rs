//! Whether the triangles under a projected dab can hide each other, told from their edges alone.
//!
//! The number of triangles over a point changes only across an edge that has no partner on its other side. So if every
//! edge near the dab has one, and a single triangle is over the middle, the dab sees one sheet, and needs no depths.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::lanes::{max, min};
use crate::geometry::uv::doubled_area;
use crate::geometry::{Vec2, Vec3};

/// Of triangles in the dab's frame, within a square about its axis that reaches so far each way.
pub(super) fn is_one_sheet(triangles: &[[Vec3; 3]], reach: f32) -> bool {
    // Partners run opposite ways, so they cancel in a sum of hashes.
    let (mut unpartnered, mut over_middle) = (0_u64, 0);
    for [a, b, c] in triangles {
        let [a, b, c] = [a.xy(), b.xy(), c.xy()];
        let edges = if doubled_area([a, b, c]) > 0.0 { [[a, b], [b, c], [c, a]] } else { [[a, c], [c, b], [b, a]] };
        over_middle += usize::from(edges.iter().all(|[from, to]| from.perp(to) >= 0.0));
        for [from, to] in edges.into_iter().filter(|edge| may_cross_square(edge, reach)) {
            unpartnered = unpartnered.wrapping_add(hash(from, to)).wrapping_sub(hash(to, from));
        }
    }
    unpartnered == 0 && over_middle == 1
}

fn may_cross_square([from, to]: &[Vec2; 2], reach: f32) -> bool {
    max(min(from.x, to.x), min(from.y, to.y)) <= reach && min(max(from.x, to.x), max(from.y, to.y)) >= -reach
}

fn hash(from: Vec2, to: Vec2) -> u64 {
    FixedState::default().hash_one((from.x.to_bits(), from.y.to_bits(), to.x.to_bits(), to.y.to_bits()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two triangles, from `left` to `right` across and well past the dab up and down.
    fn strip(left: f32, right: f32, depth: f32) -> Vec<[Vec3; 3]> {
        let [a, b, c, d] =
            [(left, -2.0), (right, -2.0), (right, 3.0), (left, 3.0)].map(|(x, y)| Vec3::new(x, y, depth));
        vec![[a, b, c], [a, c, d]]
    }

    #[test]
    fn strips_that_meet_are_one_sheet_whichever_way_they_face() {
        assert!(is_one_sheet(&[strip(-2.0, 0.5, 0.0), strip(0.5, 2.0, 0.0)].concat(), 1.0));
        assert!(is_one_sheet(&[strip(0.5, -2.0, 0.0), strip(0.5, 2.0, 0.0)].concat(), 1.0));
    }

    #[test]
    fn a_second_sheet_a_fold_a_rim_or_a_sliver_is_noticed() {
        let whole = || strip(-2.0, 2.0, 0.0);
        assert!(!is_one_sheet(&[whole(), strip(-2.0, 2.0, 1.0)].concat(), 1.0));
        assert!(!is_one_sheet(&[strip(-2.0, 0.5, 0.0), strip(0.5, 0.25, 0.0), strip(0.25, 2.0, 0.0)].concat(), 1.0));
        assert!(!is_one_sheet(&strip(-2.0, 0.5, 0.0), 1.0));
        assert!(!is_one_sheet(&[whole(), strip(0.7, 0.7001, 1.0)].concat(), 1.0));
    }
}
