//! Maps that are baked from a mesh: occlusion, curvature and the like.
//!
//! Each texel becomes a [`Site`] in the world. With a dense mesh to bake from, the sites are first moved onto that. A map
//! is then a function of sites, so every map can be taken from a dense mesh, and none knows of UVs.

mod curvature;
mod hemisphere;
mod projection;
mod shell;
mod site;
mod tangents;
mod tracks;

use anyhow::{Result, ensure};
pub(super) use curvature::Curvature;
pub(super) use hemisphere::{Hemisphere, scramble};
use image::RgbaImage;
use projection::Projector;
use serde::Deserialize;
pub use shell::Shell;
pub use site::Sitter;
pub(super) use site::{Site, grey};
use tangents::TangentFrames;
pub(super) use tracks::{Track, Tracks};

use crate::geometry::Vec3;
use crate::jobs::Progress;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum MeshMap {
    Occlusion,
    Curvature,
    Thickness,
    Position,
    WorldNormal,
    Id,
    Normal,
}

/// All that one map is baked from. It serves for any size.
pub struct Oven {
    pub map: MeshMap,
    pub sitter: Sitter,
    /// The mesh whose detail is taken, if that is not the sitter's own.
    pub dense: Option<Shell>,
    /// What occludes, if that is more than the mesh itself.
    pub surroundings: Option<Shell>,
    /// How far rays go. For normals, that is the way to the dense mesh.
    pub distance: Option<f32>,
}

impl Oven {
    /// How far the rays of this map go on an object of this radius, unless they are told.
    pub fn usual_distance(map: MeshMap, radius: f32) -> f32 {
        if map == MeshMap::Occlusion { radius * 2.0 } else { radius }
    }

    /// An image for each texture set, and the distance that was used.
    pub fn bake(&self, sizes: &[[u32; 2]], samples: u32, progress: &Progress) -> Result<(Vec<RgbaImage>, f32)> {
        let (map, sitter) = (self.map, &self.sitter);
        let (bounds, source) = (sitter.shell.mesh.bounds().or_unit(), self.dense.as_ref().unwrap_or(&sitter.shell));
        let casts_rays = matches!(map, MeshMap::Occlusion | MeshMap::Thickness);
        let reach = self.distance.unwrap_or(Self::usual_distance(map, bounds.radius()));
        let search = self.distance.filter(|_| !casts_rays);
        let (projector, frames) = rayon::join(
            || self.dense.as_ref().map(|dense| Projector::new(sitter, dense, search)).transpose(),
            || (map == MeshMap::Normal).then(|| TangentFrames::of(sitter)),
        );
        let projector = projector?;
        let hemisphere =
            casts_rays.then(|| Hemisphere::new(self.surroundings.as_ref().unwrap_or(source), samples, reach));
        let curvature = (map == MeshMap::Curvature).then(|| Curvature::new(source, sitter.edge_width(sizes)));
        let direction = |way: Vec3| site::color(way.add_scalar(1.0) / 2.0);
        let value = |own: &Site, site: &Site| match map {
            MeshMap::Occlusion => hemisphere.as_ref()?.openness(site).map(grey),
            MeshMap::Thickness => Some(grey(hemisphere.as_ref()?.thickness(site))),
            MeshMap::Curvature => Some(grey(0.5 + 0.5 * curvature.as_ref()?.at(site))),
            MeshMap::Position => {
                Some(site::color((site.point - bounds.min).zip_map(&bounds.half_size(), share_of_side)))
            }
            MeshMap::WorldNormal => Some(direction(site.normal)),
            MeshMap::Id => Some(color_of_part(site.piece)),
            MeshMap::Normal => Some(direction(frames.as_ref()?.local(own, site.normal))),
        };
        let flat = direction(Vec3::z());
        let shade = |sites: &[Site]| match &projector {
            None if map == MeshMap::Normal => vec![Some(flat); sites.len()],
            None => sites.iter().map(|site| value(site, site)).collect(),
            Some(projector) => {
                let missed = (map == MeshMap::Normal).then_some(flat);
                let found = sites.iter().zip(projector.project(sites));
                found.map(|(own, found)| found.map_or(missed, |site| value(own, &site))).collect()
            }
        };
        let images = sitter.shade(sizes, shade, progress)?;
        ensure!(projector.as_ref().is_none_or(Projector::has_met_any), projection::NOWHERE_NEAR);
        Ok((images, projector.filter(|_| !casts_rays).map_or(reach, |projector| projector.distance)))
    }
}

fn share_of_side(along: f32, half_side: f32) -> f32 {
    if half_side > 0.0 { along / half_side / 2.0 } else { 0.5 }
}

/// Hues a golden angle apart, so that parts which follow each other differ most.
fn color_of_part(index: usize) -> [u8; 4] {
    let hsl = color::OpaqueColor::<color::Hsl>::new([
        index as f32 * 137.508 % 360.0,
        85.0,
        [55.0, 35.0, 72.0][index / 5 % 3],
    ]);
    hsl.to_rgba8().to_u8_array()
}
