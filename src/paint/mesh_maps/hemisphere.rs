//! Rays over the half of space that a site faces, as many in each direction as the cosine says.

use std::f32::consts::{PI, TAU};

use super::{Shell, Site};
use crate::geometry::{PACKET, Packet, Ray, Sought, Vec3, perpendicular};

pub struct Hemisphere<'a> {
    shell: &'a Shell,
    /// About +Z, for each texel of a square of four. Each packet's lie in one sector, so that they stay together.
    directions: [Vec<Vec3>; 4],
    reach: f32,
}

/// From 0 to 1, and as unlike its neighbours' as can be: Jimenez 2014, interleaved gradient noise.
pub fn scramble([x, y]: [u32; 2]) -> f32 {
    (52.982_918 * (0.067_110_56 * x as f32 + 0.005_837_15 * y as f32).fract()).fract()
}

impl<'a> Hemisphere<'a> {
    /// `samples` is rounded up to whole packets.
    pub fn new(shell: &'a Shell, samples: u32, reach: f32) -> Self {
        let count = (samples as usize).next_multiple_of(PACKET);
        let spiral = |offset: f32| {
            let turn = |index: usize| index as f32 * PI * (3.0 - 5.0_f32.sqrt()) % TAU;
            let mut order = Vec::from_iter(0..count);
            order.sort_by(|a, b| turn(*a).total_cmp(&turn(*b)));
            let direction = |index: usize| {
                let area = (index as f32 + offset) / count as f32;
                Vec3::new(turn(index).cos() * area.sqrt(), turn(index).sin() * area.sqrt(), (1.0 - area).sqrt())
            };
            order.into_iter().map(direction).collect()
        };
        shell.tracer();
        Self { shell, directions: [0.125, 0.625, 0.875, 0.375].map(spiral), reach }
    }

    /// `side` is 1 for outwards and -1 for inwards. A ray that the smooth normal sends under the face is mirrored in it.
    fn packets(&self, site: &Site, side: f32, first_reach: f32) -> impl Iterator<Item = Packet> {
        let (normal, face, [x, y]) = (site.normal * side, site.face * side, site.pixel);
        let (level, (sine, cosine)) = (perpendicular(normal), (scramble(site.pixel) * TAU).sin_cos());
        let right = level * cosine + normal.cross(&level) * sine;
        let (up, origin) = (normal.cross(&right), site.lifted(face, self.reach.min(self.shell.radius())));
        self.directions[(y % 2 * 2 + x % 2) as usize].chunks(PACKET).enumerate().map(move |(index, directions)| {
            let mut packet = Packet::default();
            for (lane, local) in directions.iter().enumerate() {
                let way = right * local.x + up * local.y + normal * local.z;
                let ray = Ray::new(origin, way - face * (2.0 * way.dot(&face).min(0.0)));
                packet.aim(lane, ray, if index == 0 { first_reach } else { self.reach });
            }
            packet
        })
    }

    /// The share of rays that meet nothing. A site that is buried in another part has none: it cannot be seen, and its
    /// black would bleed out along the line where the two parts touch.
    pub fn openness(&self, site: &Site) -> Option<f32> {
        let (tracer, mut packets) = (self.shell.tracer(), self.packets(site, 1.0, f32::MAX));
        let probe = packets.next()?;
        let hits = tracer.trace(&probe, Sought::Nearest);
        if hits.each().all(|hit| hit.is_some()) {
            let exits = hits
                .each()
                .flatten()
                .zip(0..)
                .filter(|&((triangle, _), lane)| self.shell.is_left_by(triangle, &probe.ray(lane)));
            (exits.count() < 2).then_some(())?;
        }
        let first = hits.each().filter(|hit| hit.is_none_or(|(_, distance)| distance > self.reach)).count();
        let rest: usize =
            packets.map(|packet| tracer.trace(&packet, Sought::Any).each().filter(Option::is_none).count()).sum();
        Some((first + rest) as f32 / self.directions[0].len() as f32)
    }

    /// How far rays go inwards, as a share of their reach.
    pub fn thickness(&self, site: &Site) -> f32 {
        let way = |packet: Packet| -> f32 {
            self.shell
                .tracer()
                .trace(&packet, Sought::Nearest)
                .each()
                .map(|hit| hit.map_or(self.reach, |(_, way)| way))
                .sum()
        };
        self.packets(site, -1.0, self.reach).map(way).sum::<f32>() / self.reach / self.directions[0].len() as f32
    }
}
