//! The walker on gravity paint: knowing that it is, and stepping off a painted wall onto a bare floor.
//!
//! At the foot of a wall the paint still has the last word, so the floor is a wall to the walker. Pushing against it
//! makes the walker let go of all paint, until that is out of reach or the walker turns back to it.

use super::Walker;
use crate::forces::Receiver;
use crate::geometry::{Ray, Vec3, unit};
use crate::physics::{STEP, World};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Cling {
    /// Paint makes no difference here.
    #[default]
    Free,
    /// Paint holds it where it could not stand otherwise.
    Held,
    Released,
}

impl Walker {
    /// Whether it stands where only paint can hold it.
    pub fn is_held_by_paint(&self) -> bool {
        self.cling == Cling::Held && self.is_grounded()
    }

    pub(super) fn receiver(&self) -> Receiver {
        Receiver { ignores_paint: self.cling == Cling::Released, ..self.settings.receiver() }
    }

    /// `wish` is the velocity that the user asks for.
    pub(super) fn cling_or_let_go(&mut self, world: &World, wish: Vec3) {
        if !world.field.has_paint() {
            return self.cling = Cling::Free;
        }
        let [painted, bare] = [false, true].map(|ignores_paint| {
            world
                .field
                .pull(self.centre, &Receiver { ignores_paint, ..self.settings.receiver() }, STEP, &mut self.near)
                .gravity
        });
        let (way, steepest) = (unit(wish), self.settings.slope_limit.to_radians().cos());
        let is_bare_floor = |normal: Vec3| unit(-bare).is_some_and(|up| normal.dot(&up) >= steepest);
        let meets_floor = |way: Vec3| {
            world
                .cast_ray(&Ray::new(self.centre, way), self.settings.height * 0.4)
                .is_some_and(|hit| is_bare_floor(hit.normal))
        };
        let turns_back = |way: Vec3| {
            self.is_grounded() && is_bare_floor(self.up()) && unit(painted).is_some_and(|down| down.dot(&way) > 0.5)
        };
        self.cling = match self.cling {
            _ if painted == bare => Cling::Free,
            Cling::Released if !way.is_some_and(turns_back) => Cling::Released,
            _ if is_bare_floor(self.up()) => Cling::Free,
            _ if self.is_grounded() && way.is_some_and(meets_floor) => Cling::Released,
            _ => Cling::Held,
        };
    }
}
