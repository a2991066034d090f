//! Finding somewhere to stand: on the largest connected floor with headroom, near its middle, facing open space.

use std::collections::HashMap;

use super::World;
use crate::geometry::{Ray, Vec3, tangent, turn_about, unit, vector};
use crate::scene::Player;

/// Columns that are tried in each direction from the middle of the scene.
const RINGS: i16 = 17;
/// Surfaces that are looked through in one column.
const MOST_SURFACES: usize = 64;
/// What a spot counts for that has another floor below it. A building's roof is a little larger than its rooms.
const ROOF_WEIGHT: f32 = 0.4;
const NEIGHBOURS: [[i16; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

struct Spot {
    column: [i16; 2],
    feet: Vec3,
    weight: f32,
    /// The spots that can be walked to from here.
    links: Vec<usize>,
}

pub fn find_floor(world: &World, player: &Player) -> Option<Vec3> {
    let mut spots = survey(world, player);
    link(world, player, &mut spots);
    let area = |floor: &Vec<usize>| floor.iter().map(|&index| spots[index].weight).sum::<f32>();
    // Of floors as large as each other, the last is taken, and the survey began in the middle.
    let largest = floors(&spots).into_iter().rev().max_by(|a, b| area(a).total_cmp(&area(b)))?;
    let best = largest.into_iter().min_by_key(|&index| (spots[index].links.len() < NEIGHBOURS.len(), index))?;
    Some(spots[best].feet)
}

/// Along -Z if there is room that way, and otherwise where there is most.
pub fn open_heading(world: &World, player: &Player, feet: Vec3) -> Vec3 {
    const WAYS: u8 = 16;
    let up = world.up_at(feet, Vec3::y(), player);
    let (eyes, ahead) = (feet + up * player.height * 0.9, tangent(-Vec3::z(), up));
    let room = |way: &Vec3| world.free_way(&Ray::new(eyes, *way), player.radius() * 0.5, player.height * 20.0);
    if room(&ahead) > player.height * 4.0 {
        return -Vec3::z();
    }
    let ways = (0..WAYS).map(|way| turn_about(up, f32::from(way) / f32::from(WAYS) * std::f32::consts::TAU) * ahead);
    ways.map(|way| (room(&way), way)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(ahead, |(_, way)| way)
}

/// From the middle outwards, and in each column from the bottom up.
fn survey(world: &World, player: &Player) -> Vec<Spot> {
    let bounds = world.bounds().or_unit();
    let top = bounds.max.y + player.height;
    // Every query goes through all obstacles, so a crowded scene gets a coarser grid.
    let stride = (world.obstacle_count() / 500 + 1).isqrt().min(RINGS as usize / 2) as i16;
    let rings = RINGS / stride;
    let mut columns: Vec<[i16; 2]> = (-rings..=rings).flat_map(|x| (-rings..=rings).map(move |z| [x, z])).collect();
    columns.sort_by_key(|[x, z]| x * x + z * z);
    let spots_in = |column: [i16; 2]| {
        let place = bounds.at(vector![f32::from(column[0]), 0.0, f32::from(column[1])] / f32::from(rings + 1));
        let floors = floors_below(world, vector![place.x, top, place.z], top - bounds.min.y + 1.0, player);
        let spot = move |(storey, feet)| Spot {
            column,
            feet,
            weight: if storey == 0 { 1.0 } else { ROOF_WEIGHT },
            links: Vec::new(),
        };
        floors.into_iter().rev().enumerate().map(spot)
    };
    columns.into_iter().flat_map(spots_in).collect()
}

/// Top first. What lies under the back of another floor, with no ceiling between, is under the map.
fn floors_below(world: &World, mut from: Vec3, depth: f32, player: &Player) -> Vec<Vec3> {
    let around = world.around(from - Vec3::y() * depth / 2.0, depth / 2.0);
    let (mut floors, mut is_underground) = (Vec::new(), false);
    for _ in 0..MOST_SURFACES {
        let ray = Ray::new(from, -Vec3::y());
        let Some((hit, obstacle)) = around.cast_ray(&ray, depth) else { break };
        let is_floor = hit.distance > 0.0 && obstacle.faces(&ray, depth);
        if is_floor && !is_underground {
            floors.push((ray.at(hit.distance), hit.normal));
        }
        is_underground = is_floor;
        from = ray.at(hit.distance + player.height * 0.01);
    }
    let is_free = |&(feet, normal): &(Vec3, Vec3)| {
        let middle = feet + normal * player.height / 2.0;
        world.is_standable(feet, normal, player) && world.around(middle, 0.0).way_out(middle).is_none()
    };
    floors.into_iter().filter(is_free).map(|(feet, _)| feet).collect()
}

/// Neighbours are joined if the way between them is not too steep, and nothing stands in it.
fn link(world: &World, player: &Player, spots: &mut [Spot]) {
    let mut columns: HashMap<[i16; 2], Vec<usize>> = HashMap::new();
    for (index, spot) in spots.iter().enumerate() {
        columns.entry(spot.column).or_default().push(index);
    }
    let is_walkable = |from: Vec3, to: Vec3| {
        let (way, waist) = (to - from, from + Vec3::y() * player.height / 2.0);
        way.y.abs() <= way.xz().norm() * player.slope_limit.to_radians().tan() + player.height * 0.25
            && unit(way).is_some_and(|direction| world.cast_ray(&Ray::new(waist, direction), way.norm()).is_none())
    };
    for index in 0..spots.len() {
        let [x, z] = spots[index].column;
        let beside = NEIGHBOURS.iter().filter_map(|[east, south]| columns.get(&[x + east, z + south])).flatten();
        for &other in beside.filter(|other| **other > index) {
            if is_walkable(spots[index].feet, spots[other].feet) {
                spots[index].links.push(other);
                spots[other].links.push(index);
            }
        }
    }
}

/// The groups of spots that are joined.
fn floors(spots: &[Spot]) -> Vec<Vec<usize>> {
    let mut is_taken = vec![false; spots.len()];
    let flood = |first: usize| {
        let (mut floor, mut front) = (Vec::new(), vec![first]);
        while let Some(index) = front.pop() {
            if !std::mem::replace(&mut is_taken[index], true) {
                floor.push(index);
                front.extend(&spots[index].links);
            }
        }
        floor
    };
    (0..spots.len()).map(flood).filter(|floor| !floor.is_empty()).collect()
}
