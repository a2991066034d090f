//! From sites on a light mesh to those on a dense one.
//!
//! A ray comes in from outside and takes the first front that it meets, so detail that floats over a surface is found. Rays
//! follow normals that are smoothed over hard edges too. Along the shading normals they would part there, and leave a line.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::{Shell, Site, Sitter};
use crate::geometry::{Mat3, Mesh, PACKET, Packet, Ray, Sought, Vec3, face_normal, unit};
use crate::paint::Piece;

pub const NOWHERE_NEAR: &str = "they are nowhere near each other; put both in one place";
/// The furthest that is searched unasked, in the light mesh's radii.
const MOST_SEARCHED: f32 = 0.3;

pub struct Projector<'a> {
    dense: &'a Shell,
    /// For each piece of the light mesh, and each of its vertices.
    outwards: Vec<(&'a Mesh, Vec<Vec3>)>,
    /// For each piece of the dense one.
    to_normals: Vec<Mat3>,
    pub distance: f32,
    has_met_any: AtomicBool,
}

impl<'a> Projector<'a> {
    pub fn new(sitter: &'a Sitter, dense: &'a Shell, distance: Option<f32>) -> Result<Self> {
        let light = &sitter.shell;
        let most = distance.unwrap_or(light.radius() * MOST_SEARCHED);
        ensure!(light.mesh.bounds().grown(most).overlaps(&dense.mesh.bounds()), NOWHERE_NEAR);
        let (_, distance) = rayon::join(|| dense.tracer(), || distance.or_else(|| gap_between(light, dense, most)));
        let mut smoothed = smoothed_normals(light).into_iter();
        let outwards = light
            .pieces
            .iter()
            .map(|piece| (&*piece.mesh, smoothed.by_ref().take(piece.mesh.positions.len()).collect()));
        Ok(Self {
            dense,
            outwards: outwards.collect(),
            to_normals: dense.pieces.iter().map(|piece| piece.placed.normal_matrix()).collect(),
            distance: distance.context(NOWHERE_NEAR)?,
            has_met_any: AtomicBool::new(false),
        })
    }

    pub fn has_met_any(&self) -> bool {
        self.has_met_any.load(Ordering::Relaxed)
    }

    pub fn project(&self, sites: &[Site]) -> Vec<Option<Site>> {
        let mut found = Vec::with_capacity(sites.len());
        for sites in sites.chunks(PACKET) {
            let mut packet = Packet::default();
            for (lane, site) in sites.iter().enumerate() {
                let (mesh, outwards) = &self.outwards[site.piece];
                let corners = mesh.triangles[site.triangle as usize].map(|vertex| outwards[vertex as usize]);
                let way = unit(Mat3::from_columns(&corners) * site.weights).filter(|way| way.dot(&site.face) > 0.1);
                let way = way.unwrap_or(site.normal);
                // Where it leans, a ray has further to go to get as far from the face.
                let reach = self.distance / way.dot(&site.face).max(0.5);
                packet.aim(lane, Ray::new(site.point + way * reach, -way), reach * 2.0);
            }
            let trace = |sought: Sought| self.dense.tracer().trace(&packet, sought);
            let fronts = trace(Sought::NearestFront);
            // A ray that meets no front may have met a face that is flipped.
            let backs = fronts.each().take(sites.len()).any(|hit| hit.is_none()).then(|| trace(Sought::Nearest));
            let hits = fronts.each().zip(backs.as_ref().unwrap_or(&fronts).each()).map(|(front, back)| front.or(back));
            found.extend(hits.zip(sites).enumerate().map(|(lane, (hit, site))| {
                hit.and_then(|(triangle, way)| self.site_on(triangle, packet.ray(lane), way, site))
            }));
        }
        self.has_met_any.fetch_or(found.iter().any(Option::is_some), Ordering::Relaxed);
        found
    }

    fn site_on(&self, triangle: u32, ray: Ray, way: f32, from: &Site) -> Option<Site> {
        let point = ray.at(way);
        let [a, b, c] = self.dense.mesh.corners(self.dense.mesh.triangles[triangle as usize]);
        let (across, (piece, triangle)) = ((b - a).cross(&(c - a)), self.dense.piece_of(triangle));
        let (face, Piece { mesh, placed }) = (unit(across)?, &self.dense.pieces[piece]);
        let [along, beside] =
            [(point - a).cross(&(c - a)), (b - a).cross(&(point - a))].map(|part| part.dot(&face) / across.dot(&face));
        // A shell turns a mirrored piece's triangles over.
        let weights = if placed.mirrors() {
            Vec3::new(1.0 - along - beside, beside, along)
        } else {
            Vec3::new(1.0 - along - beside, along, beside)
        };
        let vertices = mesh.triangles[triangle as usize];
        let normals = vertices.map(|vertex| mesh.normals.get(vertex as usize).copied().unwrap_or_default());
        let normal = unit(self.to_normals[piece] * (Mat3::from_columns(&normals) * weights)).unwrap_or(face);
        let face = face * -face.dot(&ray.direction).signum();
        Some(Site { point, normal: normal * normal.dot(&face).signum(), face, piece, triangle, weights, ..*from })
    }
}

/// Enough to reach the furthest of some of the dense mesh's vertices, leaving out those beyond `most`.
fn gap_between(light: &Shell, dense: &Shell, most: f32) -> Option<f32> {
    const PROBES: usize = 4096;
    let (surface, vertices) = (light.mesh.surface()?, &dense.mesh.positions);
    let probes = vertices.par_iter().step_by(vertices.len().div_ceil(PROBES).max(1));
    let furthest = probes.filter_map(|&vertex| Some(surface.closest(vertex, most)?.distance)).max_by(f32::total_cmp);
    Some(furthest.map_or(most, |furthest| furthest * 1.5 + light.radius() * 0.01))
}

/// For each vertex, the mean normal of all faces at its position, weighted by their angles there.
fn smoothed_normals(shell: &Shell) -> Vec<Vec3> {
    let (mesh, is_flipped) = (&shell.mesh, &shell.adjacency().is_flipped);
    let (welded, mut sums) = (Mesh::welded(mesh.positions.iter().copied()), vec![Vec3::zeros(); mesh.positions.len()]);
    for (&vertices, is_flipped) in mesh.triangles.iter().zip(is_flipped) {
        let corners = mesh.corners(vertices);
        let Some(face) = face_normal(corners).map(|face| if *is_flipped { -face } else { face }) else { continue };
        for (corner, vertex) in vertices.into_iter().enumerate() {
            let [along, across] = [1, 2].map(|step| corners[(corner + step) % 3] - corners[corner]);
            sums[welded[vertex as usize] as usize] += face * along.angle(&across);
        }
    }
    welded.into_iter().map(|first| unit(sums[first as usize]).unwrap_or_default()).collect()
}
