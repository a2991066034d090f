//! What each kind of generator measures, from 0 to 1.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::sync::Arc;

use anyhow::Result;
use image::{RgbaImage, imageops};

use super::{Generator, GeneratorKind, Noise, runoff};
use crate::geometry::{Bounds, PACKET, Packet, Ray, Sought, Vec2, Vec3, perpendicular, smoothstep};
use crate::jobs::Progress;
use crate::paint::Raster;
use crate::paint::mesh_maps::{Curvature, Hemisphere, Shell, Site, Sitter, grey, scramble};

/// The unit way of falling at a point in the world.
pub type Gravity = Arc<dyn Fn(Vec3) -> Vec3 + Send + Sync>;

type Measure<'a> = Box<dyn Fn(&Site) -> Option<f32> + Sync + 'a>;

/// Signals are smooth, and the noise gives the detail.
const MOST_SIGNAL_SIDE: u32 = 1024;
/// How far from straight down snow falls, as a slope.
const DRIFT: f32 = 0.12;

/// One object, and all that its generators go by.
pub struct Weather<'a> {
    sitter: Sitter,
    gravity: &'a Gravity,
    /// All that is shown.
    shelter: &'a Shell,
    /// Several generators of one kind share theirs.
    signals: HashMap<(GeneratorKind, Vec<[u32; 2]>), Vec<Raster>>,
}

impl<'a> Weather<'a> {
    pub fn new(sitter: Sitter, gravity: &'a Gravity, shelter: &'a Shell) -> Self {
        Self { sitter, gravity, shelter, signals: HashMap::new() }
    }

    /// For each material, at these sizes.
    pub fn generate(
        &mut self,
        generator: &Generator,
        sizes: &[[u32; 2]],
        progress: &Progress,
    ) -> Result<Vec<Arc<Raster>>> {
        let key =
            (generator.kind, Vec::from_iter(sizes.iter().map(|size| size.map(|side| side.min(MOST_SIGNAL_SIDE)))));
        if !self.signals.contains_key(&key) {
            self.signals.insert(key.clone(), self.signal(generator.kind, &key.1, &progress.part(0, 2))?);
        }
        let (signals, to_world) = (&self.signals[&key], self.sitter.to_world);
        // In metres, but along the object's own axes, so that the noise stays on it as it moves.
        let turn = to_world.decomposed().rotation.inverse();
        let own = |point: Vec3| turn * (point - to_world.translation);
        let bounds = Bounds::of(self.sitter.shell.mesh.positions.iter().map(|&point| own(point))).or_unit();
        let size = if generator.size > 0.0 { generator.size } else { bounds.radius() * 0.15 };
        let noise = Noise::new(generator.pattern, size, generator.seed, bounds.half_size());
        let texel = |site: &Site| {
            let uv = Vec2::from_fn(|axis, _| (site.pixel[axis] as f32 + 0.5) / sizes[site.texture_set][axis] as f32);
            let [signal, ..] = signals[site.texture_set].sample_within(uv);
            Some([
                signal,
                if signal == 0 { 0 } else { (noise.at(own(site.point), turn * site.normal) * 255.0 + 0.5) as u8 },
                0,
                255,
            ])
        };
        let images = self.sitter.shade(sizes, |sites| sites.iter().map(texel).collect(), &progress.part(1, 2))?;
        Ok(images.iter().zip(sizes).map(|(image, &size)| Arc::new(Raster::of_image(image, size))).collect())
    }

    fn signal(&self, kind: GeneratorKind, sizes: &[[u32; 2]], progress: &Progress) -> Result<Vec<Raster>> {
        let shell = &self.sitter.shell;
        let curvature = || Curvature::new(shell, self.sitter.edge_width(sizes));
        let measure: Measure = match kind {
            GeneratorKind::Noise => Box::new(|_| Some(1.0)),
            GeneratorKind::Edges => {
                let curvature = curvature();
                Box::new(move |site| Some(curvature.at(site) * 1.3))
            }
            GeneratorKind::Cavities => {
                let (curvature, hemisphere) = (curvature(), Hemisphere::new(shell, 16, shell.radius() * 0.25));
                Box::new(move |site| Some(((1.0 - hemisphere.openness(site)?) * 1.6).max(-curvature.at(site) * 1.3)))
            }
            GeneratorKind::Settled => Box::new(|site| Some(self.settled(site))),
            GeneratorKind::Runoff => {
                let streaks = runoff::streaks(shell, self.gravity);
                Box::new(move |site| Some(1.0 - (streaks.sum_at(site) * -1.5).exp()))
            }
        };
        let images =
            self.sitter.shade(sizes, |sites| sites.iter().map(|site| measure(site).map(grey)).collect(), progress)?;
        // Neighbours cast other rays, so their mean has no grain.
        let smoothed =
            |image: RgbaImage| if kind == GeneratorKind::Cavities { imageops::blur(&image, 1.0) } else { image };
        Ok(images.into_iter().zip(sizes).map(|(image, &size)| Raster::of_image(&smoothed(image), size)).collect())
    }

    /// How squarely the site faces what falls, times the share of that which reaches it.
    fn settled(&self, site: &Site) -> f32 {
        let size = self.sitter.shell.radius();
        let (origin, up) = (site.lifted(site.face, size), -(self.gravity)(site.lifted(site.face, size * 20.0)));
        let facing = site.normal.dot(&up);
        if facing <= 0.0 {
            return 0.0;
        }
        let (right, mut packet) = (perpendicular(up), Packet::default());
        for lane in 0..PACKET {
            let (sine, cosine) = (lane as f32 * 2.4 + scramble(site.pixel) * TAU).sin_cos();
            let aside = (right * cosine + up.cross(&right) * sine) * DRIFT * (lane as f32 / PACKET as f32).sqrt();
            let way = up + aside;
            packet.aim(lane, Ray::new(origin, way - site.face * (2.0 * way.dot(&site.face).min(0.0))), f32::MAX);
        }
        let hits = Vec::from_iter(self.shelter.tracer().trace(&packet, Sought::Nearest).each().flatten());
        // What lies overhead is no shelter if nothing falls from there to here: another world, or the far side of a ring.
        let falls_from =
            |way: f32| [0.5, 0.95].iter().all(|share| (self.gravity)(origin + up * way * *share).dot(&up) < -0.7);
        let is_sheltered = hits.iter().map(|(_, way)| *way).reduce(f32::min).is_some_and(falls_from);
        facing * if is_sheltered { smoothstep(1.0 - hits.len() as f32 / PACKET as f32) } else { 1.0 }
    }
}
