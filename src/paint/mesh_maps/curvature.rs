//! Curvature as the sum of the folds near a site.
//!
//! A mesh bends only at its edges, so each edge spreads its angle over the surface beside it. A sharp one reaches a fixed
//! width, which draws the edges of a box. A gentle one reaches across its triangles, so a coarse ball shows no facets.
//! Working from vertex normals was rejected: it finds nothing on a model that is shaded flat.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use super::{Shell, Site, Track, Tracks};
use crate::geometry::{Fold, Vec3, smoothstep};

/// In radians. Between these two, a fold goes from gentle to sharp.
const GENTLE: [f32; 2] = [0.35, 0.6];

pub struct Curvature(Tracks);

impl Curvature {
    pub fn new(shell: &Shell, width: f32) -> Self {
        let (mut tracks, mut gathered) = (Vec::new(), BTreeMap::<_, (Vec3, Vec3, f32, f32)>::new());
        for Fold { ends, angle, normal, width: room } in shell.adjacency().folds(&shell.mesh) {
            let sharpness = smoothstep((angle.abs() - GENTLE[0]) / (GENTLE[1] - GENTLE[0]));
            let radius = width + (room * 2.0 - width).clamp(0.0, width * 8.0) * (1.0 - sharpness);
            let (weight, length) = (angle / FRAC_PI_2 * width / radius, (ends[1] - ends[0]).norm());
            if radius > width || length > width / 3.0 {
                tracks.push(Track { ends, radius, weight, normal });
                continue;
            }
            // A dense mesh has thousands of folds near each site. Those in one cell that face alike become one.
            let middle = (ends[0] + ends[1]) / 2.0;
            let cell: [i32; 3] = (middle / width * 3.0).map(|along| along.floor() as i32).into();
            let side: [bool; 3] = normal.map(|part| part > 0.0).into();
            let (middles, normals, lengths, bend) = gathered.entry((cell, side)).or_default();
            (*middles, *normals) = (*middles + middle * length, *normals + normal * length);
            (*lengths, *bend) = (*lengths + length, *bend + weight * length);
        }
        tracks.extend(gathered.into_values().map(|(middles, normals, lengths, bend)| {
            let (middle, half) = (middles / lengths, Vec3::x() * width / 20.0);
            Track {
                ends: [middle - half, middle + half],
                radius: width,
                weight: bend * 10.0 / width,
                normal: normals / lengths,
            }
        }));
        Self(Tracks::new(tracks))
    }

    /// From -1 in a square crease, through 0 where it is flat, to 1 on a square edge.
    pub fn at(&self, site: &Site) -> f32 {
        self.0.sum_at(site).clamp(-1.0, 1.0)
    }
}
