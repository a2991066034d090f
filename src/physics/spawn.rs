//! Finding somewhere to stand.

use super::World;
use crate::geometry::{Ray, Vec3, vector};
use crate::scene::Player;

/// Columns that are tried in each direction from the middle of the scene.
const RINGS: i16 = 8;
/// Surfaces that are looked through in one column.
const MOST_FLOORS: usize = 64;

/// The lowest floor in the column nearest the middle of the scene that has one.
pub fn find_floor(world: &World, player: &Player) -> Option<Vec3> {
    let bounds = world.bounds().or_unit();
    let top = bounds.max.y + player.height;
    let mut columns: Vec<[i16; 2]> = (-RINGS..=RINGS).flat_map(|x| (-RINGS..=RINGS).map(move |z| [x, z])).collect();
    columns.sort_by_key(|[x, z]| x * x + z * z);
    let floor_in = |[x, z]: [i16; 2]| {
        let place = bounds.at(vector![f32::from(x), 0.0, f32::from(z)] / f32::from(RINGS + 1));
        floor_below(world, vector![place.x, top, place.z], top - bounds.min.y + 1.0, player)
    };
    columns.into_iter().find_map(floor_in)
}

fn floor_below(world: &World, mut from: Vec3, depth: f32, player: &Player) -> Option<Vec3> {
    let around = world.around(from, depth);
    let mut floors = Vec::new();
    for _ in 0..MOST_FLOORS {
        let ray = Ray::new(from, -Vec3::y());
        let Some((hit, obstacle)) = around.cast_ray(&ray, depth) else { break };
        if hit.distance > 0.0 && obstacle.faces(&ray, depth) {
            floors.push((ray.at(hit.distance), hit.normal));
        }
        from = ray.at(hit.distance + player.height * 0.01);
    }
    let is_free = |&(feet, normal): &(Vec3, Vec3)| {
        let middle = feet + normal * player.height / 2.0;
        world.is_standable(feet, normal, player) && world.around(middle, 0.0).way_out(middle).is_none()
    };
    floors.into_iter().rev().find(is_free).map(|(feet, _)| feet)
}
