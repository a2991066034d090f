//! The desktop's camera on foot: from the eyes, from behind the figure, or from a side-on area's own point.

use crate::geometry::{Pose, Ray, Vec3, smoothstep, turn_about, unit, vector};
use crate::physics::{SideOnArea, Walker, World};
use crate::render::View;

const VIEW_ANGLE: f32 = 65.0 * std::f32::consts::PI / 180.0;
const GLIDE_SECONDS: f32 = 0.8;

/// In the walker's heights, from its middle.
const EYE_LEVEL: f32 = 0.4;
const BOOM: f32 = 2.3;

#[derive(Default)]
pub struct FootCamera {
    pitch: f32,
    /// How far the camera is drawn back from the eyes, in metres.
    boom: f32,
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
        walker.stance(share)
            * Pose::new(Vec3::y() * walker.settings().height * EYE_LEVEL, turn_about(Vec3::x(), self.pitch))
    }

    pub fn look_up(&mut self, radians: f32) {
        self.pitch = (self.pitch + radians).clamp(-1.55, 1.55);
    }

    pub fn follow(&mut self, world: &World, walker: &Walker, share: f32, third_person: bool, seconds: f32) {
        let (stance, height) = (walker.stance(share), walker.settings().height);
        let margin = height * 0.08;
        let neck = world.free_way(&Ray::new(stance.position, stance.up()), margin, height * EYE_LEVEL);
        let eyes = stance * Pose::new(Vec3::y() * neck, turn_about(Vec3::x(), self.pitch));
        let back = Ray::new(eyes.position, eyes.rotation * unit(vector![0.0, 0.2, 1.0]).unwrap_or_default());
        let wanted = if third_person { height * BOOM } else { 0.0 };
        // It eases out, but a wall brings it in at once.
        let eased = self.boom + (wanted - self.boom).clamp(-height * 8.0 * seconds, height * 4.0 * seconds);
        self.boom = if eased > 0.0 { world.free_way(&back, margin, eased) } else { 0.0 };
        let towards_figure = turn_about(Vec3::x(), -0.14 * self.boom / (height * BOOM));
        (self.pose, self.height) = (Pose::new(back.at(self.boom), eyes.rotation * towards_figure), height);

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
