//! Finding somewhere to stand.

use super::{STEP, World};
use crate::forces::{Neighbourhood, Receiver};
use crate::geometry::{Ray, Vec3, unit, vector};
use crate::scene::{Player, Scene};

/// Columns that are tried in each direction from the middle of the scene.
const RINGS: i16 = 8;
/// Surfaces that are looked through in one column.
const MOST_FLOORS: usize = 64;

impl World {
    pub fn gravity_at(&self, point: Vec3, player: &Player) -> Vec3 {
        self.field.pull(point, &player.receiver(), STEP, &mut Neighbourhood::default()).gravity
    }

    /// Which way is up for someone whose feet are at `feet`, and who has stood along `guess` so far.
    pub fn up_at(&self, feet: Vec3, guess: Vec3, player: &Player) -> Vec3 {
        let up_near = |point: Vec3| unit(-self.gravity_at(point, player));
        let near_feet = up_near(feet + guess * player.height * 0.02).unwrap_or(guess);
        up_near(feet + near_feet * player.height / 2.0).unwrap_or(near_feet)
    }

    /// Whether someone can stand upright on a spot with this normal.
    pub fn is_standable(&self, feet: Vec3, normal: Vec3, player: &Player) -> bool {
        let up = self.up_at(feet, normal, player);
        let has_room =
            |share: f32| self.clearance(feet + up * player.height * share, player.radius()) > player.radius() * 0.9;
        normal.dot(&up) >= player.slope_limit.to_radians().cos() && has_room(0.5) && has_room(0.8)
    }

    /// The scene's own start; or else the lowest floor near its middle, so that a level is not entered by its roof.
    pub fn start(&self, player: &Player) -> Vec3 {
        let above_all = || self.bounds.or_unit().at(Vec3::y());
        self.followed
            .as_ref()
            .and_then(Scene::start)
            .map(|start| start.position)
            .or_else(|| self.find_floor(player))
            .unwrap_or_else(above_all)
    }

    pub(super) fn find_floor(&self, player: &Player) -> Option<Vec3> {
        let bounds = self.bounds.or_unit();
        let top = bounds.max.y + player.height;
        let mut columns: Vec<[i16; 2]> = (-RINGS..=RINGS).flat_map(|x| (-RINGS..=RINGS).map(move |z| [x, z])).collect();
        columns.sort_by_key(|[x, z]| x * x + z * z);
        let floor_in = |[x, z]: [i16; 2]| {
            let place = bounds.at(vector![f32::from(x), 0.0, f32::from(z)] / f32::from(RINGS + 1));
            self.floor_below(vector![place.x, top, place.z], top - bounds.min.y + 1.0, player)
        };
        columns.into_iter().find_map(floor_in)
    }

    fn floor_below(&self, mut from: Vec3, depth: f32, player: &Player) -> Option<Vec3> {
        let (around, mut floors) = (self.around(from, depth), Vec::new());
        for _ in 0..MOST_FLOORS {
            let ray = Ray::new(from, -Vec3::y());
            let Some((hit, obstacle)) = around.cast_ray(&ray, depth) else { break };
            floors.extend(
                (hit.distance > 0.0 && obstacle.faces(&ray, depth)).then_some((ray.at(hit.distance), hit.normal)),
            );
            from = ray.at(hit.distance + player.height * 0.01);
        }
        let is_free = |&(feet, normal): &(Vec3, Vec3)| {
            self.is_standable(feet, normal, player) && self.way_out(feet + normal * player.height / 2.0).is_none()
        };
        floors.into_iter().rev().find(is_free).map(|(feet, _)| feet)
    }
}

impl Player {
    pub(super) fn receiver(&self) -> Receiver {
        Receiver { layer: self.layer, mass: self.mass, ..Receiver::default() }
    }
}
