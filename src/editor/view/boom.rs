//! The arm that holds a third-person camera behind the figure.
//!
//! A camera that is brought in only when something comes between must jump. So the arm's length goes by how near things
//! pass beside it: that distance changes no faster than the walker moves, and the length by a fixed multiple of it.

use crate::geometry::{Pose, Quat, Ray, Vec2, Vec3, turn_about, vector};
use crate::physics::World;

/// Metres of length that it gives up for each metre that an obstacle comes nearer: at most, and when it has time.
const STEEPEST: f32 = 14.0;
const GENTLEST: f32 = 7.0;
/// In the walker's heights: the room that the camera needs, and how fast it goes out and, by choice, comes in.
const MARGIN: f32 = 0.08;
const OUT_SPEED: f32 = 3.0;
const IN_SPEED: f32 = 6.0;
/// Radians a second.
const SWING_SPEED: f32 = 0.9;
/// Radians to either side: enough to look along a slot that the figure stands across.
const WIDEST_SWING: f32 = 1.7;
const PROBES: u8 = 24;

#[derive(Default)]
pub struct Boom {
    pub length: f32,
    /// Radians that it has slid to the side and upwards, round a wall or over a hill.
    swing: Vec2,
}

impl Boom {
    /// `neck` is level, and the arm is to rise from it by `elevation`. Returns the arm's rotation, with +Z along it.
    pub fn follow(
        &mut self,
        world: &World,
        neck: Pose,
        elevation: f32,
        wanted: f32,
        height: f32,
        seconds: f32,
    ) -> Quat {
        let rotation = |swing: Vec2| {
            neck.rotation * turn_about(Vec3::y(), swing.x) * turn_about(Vec3::x(), -(elevation + swing.y).min(1.5))
        };
        if wanted == 0.0 && self.length == 0.0 {
            self.swing = Vec2::zeros();
            return rotation(self.swing);
        }
        let (margin, reach) = (height * MARGIN, wanted.max(self.length));
        let arm = |swing: Vec2| Ray::new(neck.position, rotation(swing) * Vec3::z());
        let room = |swing: Vec2| allowed_lengths(world, &arm(swing), margin, reach);

        // It feels its way a little to each side, and leans back to the middle as far as it can afford to.
        let ease = (self.length / reach / 0.7).clamp(0.3, 1.0).powi(2);
        let worth = |swing: Vec2| room(swing)[1] / reach - (swing.norm_squared() * 0.25 + swing.x.abs() * 0.1) * ease;
        let [right, left, up, down] =
            [Vec2::x(), -Vec2::x(), Vec2::y(), -Vec2::y()].map(|way| worth(self.swing + way * 0.12));
        let mut pull = (vector![right - left, up - down] * 25.0).cap_magnitude(1.0);
        // In a cramped place there may be no gain nearby, so it looks all round for an opening.
        if self.length < wanted * 0.4 {
            let opening =
                |swing: Vec2| world.free_way(&arm(swing), margin, reach / 2.0) / reach * 2.0 - swing.norm() * 0.2;
            let all_round = (-5..=5_i8)
                .map(|step| f32::from(step) / 5.0 * WIDEST_SWING)
                .flat_map(|aside| [-0.3, 0.0, 0.5, 1.0].map(|up| vector![aside, up]));
            let best = all_round.map(|swing| (opening(swing), swing)).max_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((_, best)) = best.filter(|(width, _)| *width > opening(self.swing) + 0.15) {
                pull = ((best - self.swing) * 8.0).cap_magnitude(1.0);
            }
        }
        let swing = self.swing + pull * SWING_SPEED * seconds.min(0.05);
        self.swing = vector![swing.x.clamp(-WIDEST_SWING, WIDEST_SWING), swing.y.clamp(-0.3, 1.0)];

        let [most, comfortable] = room(self.swing);
        let way = comfortable.min(wanted) - self.length;
        let eased = self.length + way.clamp(-height * IN_SPEED * seconds, height * OUT_SPEED * seconds);
        self.length = world.free_way(&arm(self.swing), margin * 0.7, eased.min(most).max(0.0));
        rotation(self.swing)
    }
}

/// The longest that the arm may be, and the longest that leaves time to give way.
fn allowed_lengths(world: &World, arm: &Ray, margin: f32, reach: f32) -> [f32; 2] {
    let mut lengths = [reach; 2];
    for along in (0..=PROBES).map(|probe| f32::from(probe) / f32::from(PROBES) * reach) {
        if along >= lengths[0] {
            break;
        }
        // The figure itself keeps the arm's foot clear of walls, so the margin begins at nothing.
        let needed = margin * (along / margin / 6.0).min(1.0);
        let spare = (world.clearance(arm.at(along), needed + (reach - along) / GENTLEST) - needed).max(0.0);
        lengths = [lengths[0].min(along + spare * STEEPEST), lengths[1].min(along + spare * GENTLEST)];
    }
    lengths
}
