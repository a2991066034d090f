//! The desktop's camera on foot: from the eyes, from behind the figure, or from a side-on area's own point.

use super::boom::Boom;
use crate::geometry::{Pose, Ray, Vec3, smoothstep, turn_about, unit};
use crate::physics::{SideOnArea, Walker, World};
use crate::render::View;

const VIEW_ANGLE: f32 = 65.0 * std::f32::consts::PI / 180.0;
const GLIDE_SECONDS: f32 = 0.8;

/// In the walker's heights, from its middle.
const EYE_LEVEL: f32 = 0.4;
const BOOM: f32 = 2.3;
/// Radians that the boom rises when the view is level, and the least: it never goes far under the figure.
const ELEVATION: [f32; 2] = [0.2, -0.12];
/// High in the air: how many times longer the boom is, and the radians that the view tips towards the ground.
const FLIGHT: (f32, f32) = (1.7, 0.55);

#[derive(Default)]
pub struct FootCamera {
    pitch: f32,
    boom: Boom,
    /// From 0 in the first person to 1 in the third, where the boom needs more room under a ceiling than eyes do.
    outside: f32,
    /// From 0 on the ground or in a jump to 1 high above it.
    flight: f32,
    /// The area that it is gliding to or from, and how far it has got.
    glide: Option<(SideOnArea, f32)>,
    pose: Pose,
    height: f32,
}

impl FootCamera {
    /// Tipped down as far as it takes to have the horizon in view, which on a small world is a long way.
    pub fn starting(world: &World, walker: &Walker) -> Self {
        let height = walker.settings().height;
        let eyes =
            |pitch: f32| walker.stance(1.0) * Pose::new(Vec3::y() * height * EYE_LEVEL, turn_about(Vec3::x(), pitch));
        let dips = (0..24_u8).map(|step| f32::from(step) * -0.05).rev();
        let horizon = dips.take_while(|&pitch| world.cast_ray(&eyes(pitch).ray(), height * 8.0).is_some()).last();
        Self { pitch: horizon.map_or(0.0, |horizon| (horizon + 0.25).min(0.0)), ..Self::default() }
    }

    /// Where it would be in the first person, if no ceiling were in the way.
    pub fn eyes(&self, walker: &Walker, share: f32) -> Pose {
        walker.smooth_stance(share)
            * Pose::new(Vec3::y() * walker.settings().height * EYE_LEVEL, turn_about(Vec3::x(), self.pitch))
    }

    pub fn look_up(&mut self, radians: f32) {
        self.pitch = (self.pitch + radians).clamp(-1.55, 1.55);
    }

    pub fn follow(&mut self, world: &World, walker: &Walker, share: f32, third_person: bool, seconds: f32) {
        let (stance, height) = (walker.smooth_stance(share), walker.settings().height);
        self.outside += (f32::from(third_person) - self.outside).clamp(-seconds * 3.0, seconds * 3.0);
        let middle = walker.stance(share).position;
        let to_eyes = stance.point(Vec3::y() * height * EYE_LEVEL) - middle;
        // Far enough from the origin, the eyes and the middle round to one place.
        let upwards = unit(to_eyes).unwrap_or(stance.up());
        let headroom =
            world.free_way(&Ray::new(middle, upwards), height * (0.08 + 0.08 * self.outside), to_eyes.norm());
        let neck = Pose::new(middle + upwards * headroom, stance.rotation);

        let altitude = || world.ground_below(middle, -walker.up(), walker.settings()).map_or(f32::MAX, |(_, way)| way);
        let flight =
            if third_person && !walker.is_grounded() { smoothstep((altitude() / height - 1.3) / 3.0) } else { 0.0 };
        self.flight += (flight - self.flight) * (seconds * 2.0).min(1.0);
        let pitch = (self.pitch - FLIGHT.1 * self.flight).max(-1.55);
        let elevation = (ELEVATION[0] - pitch).max(ELEVATION[1]);
        let wanted = if third_person { height * BOOM * (1.0 + (FLIGHT.0 - 1.0) * self.flight) } else { 0.0 };
        let arm = self.boom.follow(world, neck, elevation, wanted, height, seconds);

        // It looks just over the head. Once the boom is as low as it goes, the view goes on up to the sky without it.
        let over_head = arm * turn_about(Vec3::x(), pitch + elevation - ELEVATION[0] + 0.1);
        let first_person = neck.rotation * turn_about(Vec3::x(), pitch);
        let share_out = smoothstep(self.boom.length / height);
        let position = neck.position + arm * Vec3::z() * self.boom.length;
        self.pose = Pose::new(position, first_person).blend(&Pose::new(position, over_head), share_out);
        self.height = height;

        let progress = self.glide.map_or(0.0, |(_, progress)| progress);
        self.glide = match (walker.area(), self.glide) {
            (Some(&area), Some((from, _))) if from.id != area.id => {
                let eye = from.eye.lerp(&area.eye, (seconds * 4.0).min(1.0));
                Some((if (eye - area.eye).norm() < 0.01 { area } else { SideOnArea { eye, ..from } }, progress))
            }
            (Some(&area), _) => Some((area, (progress + seconds / GLIDE_SECONDS).min(1.0))),
            (None, glide) => {
                glide.map(|(area, _)| (area, progress - seconds / GLIDE_SECONDS)).filter(|glide| glide.1 > 0.0)
            }
        };
        if let Some((area, progress)) = self.glide {
            let target = area.pose.position.lerp(&stance.position, 0.5);
            self.pose = self.pose.blend(&area.camera(target), smoothstep(progress));
        }
    }

    pub fn view(&self, aspect: f32) -> View {
        View::symmetric(self.pose, VIEW_ANGLE, aspect, self.height.max(0.01) * 0.02)
    }
}
