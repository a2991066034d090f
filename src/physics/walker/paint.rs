//! The walker on gravity paint: knowing that it is, and stepping off a painted wall onto a bare floor.
//!
//! At the foot of a wall the paint's pull still wins, so the floor is a wall to the walker. Pushing against it
//! makes the walker let go of all paint, until that is out of reach or the walker turns back to it.

use super::body::Body;
use crate::forces::{Neighbourhood, Receiver};
use crate::geometry::{Ray, Vec3, unit};
use crate::physics::world::receiver_of;
use crate::physics::{STEP, World};
use crate::scene::Player;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Cling {
    /// Paint makes no difference here.
    #[default]
    Free,
    /// Paint holds it where it could not stand otherwise.
    Held,
    Released,
}

impl Cling {
    pub fn receiver(self, player: &Player) -> Receiver {
        Receiver { ignores_paint: self == Self::Released, ..receiver_of(player) }
    }

    /// After one more step. `wish` is the velocity that the user asks for.
    pub fn next(self, body: &Body, world: &World, wish: Vec3, near: &mut Neighbourhood) -> Self {
        if !world.field().has_paint() {
            return Self::Free;
        }
        let mut gravity_when =
            |cling: Self| world.field().pull(body.centre, &cling.receiver(&body.settings), STEP, near).gravity;
        let painted = gravity_when(Self::Held);
        let bare = gravity_when(Self::Released);
        let way = unit(wish);
        let steepest = body.settings.slope_limit.to_radians().cos();
        let is_bare_floor = |normal: Vec3| unit(-bare).is_some_and(|up| normal.dot(&up) >= steepest);
        let meets_floor = |way: Vec3| {
            let ahead = world.cast_ray(&Ray::new(body.centre, way), body.settings.height * 0.4);
            ahead.is_some_and(|hit| is_bare_floor(hit.normal))
        };
        let turns_back = |way: Vec3| {
            body.is_grounded() && is_bare_floor(body.up()) && unit(painted).is_some_and(|down| down.dot(&way) > 0.5)
        };
        match self {
            _ if painted == bare => Self::Free,
            Self::Released if !way.is_some_and(turns_back) => Self::Released,
            _ if is_bare_floor(body.up()) => Self::Free,
            _ if body.is_grounded() && way.is_some_and(meets_floor) => Self::Released,
            _ => Self::Held,
        }
    }
}
