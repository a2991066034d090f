//! Where a jump would go, found by letting a walker make it.

use super::{Intent, STEP, Walker, World};
use crate::geometry::{Vec2, Vec3};
use crate::scene::Player;

const LONGEST_SECONDS: f32 = 10.0;

/// At full speed, with forward held and no jetpack.
pub struct Jump {
    /// Of the feet, at each step.
    pub path: Vec<Vec3>,
    /// The feet and the way up, unless it never comes down.
    pub landing: Option<(Vec3, Vec3)>,
}

impl Jump {
    pub fn predict(world: &World, player: Player, feet: Vec3, up: Vec3, forward: Vec3, run: bool) -> Self {
        let player = Player { jetpack: false, ..player };
        let mut walker = Walker::new(world, player, feet, up, forward);
        let (ahead, leaps) = (Intent { movement: Vec2::y(), run, jump: false }, walker.leaps());
        walker.come_up_to_speed(ahead);
        let mut path = vec![walker.feet()];
        for step in 0..(LONGEST_SECONDS / STEP) as u32 {
            walker.advance(world, player, Intent { jump: step == 0, ..ahead });
            if walker.leaps() != leaps {
                break;
            }
            path.push(walker.feet());
            if walker.is_grounded() {
                return Self { path, landing: Some((walker.feet(), walker.up())) };
            }
        }
        Self { path, landing: None }
    }
}
