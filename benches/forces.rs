//! What forces cost beside rapier's own step: `cargo bench --features internals --bench forces`.
//!
//! 1,000 boxes lie on a floor that shakes to keep them awake. Three worlds are stepped in turn, so that the machine's moods touch
//! all alike: one with 100 producers over the boxes, one with 900 more that are out of range, and the first again,
//! which shows the noise.

use std::time::{Duration, Instant};

use planetoid::internals::*;

const STEPS: usize = 900;
const WARM_UP: usize = 90;
const SPACING: f32 = 3.0;

fn scene(producers: u16) -> Scene {
    let mut objects = Vec::new();
    let mut add =
        |properties: Properties| objects.push((Properties { name: objects.len().to_string(), ..properties }, None));
    let floor = Some(Shape::Box { size: [400.0, 1.0, 400.0] });
    add(Properties {
        shape: floor,
        position: -Vec3::y() * 0.5,
        body: BodyKind::Kinematic,
        travel: Vec3::x() * 0.05,
        period: 0.6,
        ..Properties::default()
    });
    add(Properties { forces: vec![Force::plain_gravity()], ..Properties::default() });
    for index in 0..1000_u16 {
        let position = vector![
            f32::from(index % 25) * 1.0 + 1.5,
            f32::from(index / 500) * 0.98 + 0.5,
            f32::from(index / 25 % 20) * 1.0 + 3.5
        ];
        add(Properties {
            shape: Some(Shape::Box { size: [0.98; 3] }),
            position,
            body: BodyKind::Dynamic,
            ..Properties::default()
        });
    }
    for index in 0..producers {
        let position = vector![
            f32::from(index % 10) * SPACING,
            3.5 + f32::from(index / 100) * 12.0,
            f32::from(index / 10 % 10) * SPACING
        ];
        let shape = Shape::ALL[[0, 1, 2, 4][usize::from(index % 4)]];
        let force = Force {
            shape: Some(shape),
            strength: 0.2,
            range: 0.1,
            falloff: 3.15,
            additive: index % 2 == 0,
            ..Force::default()
        };
        add(Properties { position, forces: vec![force], ..Properties::default() });
    }
    let mut scene = Scene::default();
    scene.add_all(objects);
    scene.refit_shapes();
    scene
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn in_range(world: &World, bodies: &[ObjectId]) -> f32 {
    let reaches = |producer: &Producer, point: Vec3| {
        let nearest =
            producer.solid.as_ref().and_then(|solid| solid.nearest(producer.pose().local_point(point), f32::MAX));
        nearest.zip(producer.reach()).is_some_and(|(nearest, reach)| nearest.distance.abs() < reach)
    };
    let around =
        |pose: Pose| world.field().producers().iter().filter(|producer| reaches(producer, pose.position)).count();
    bodies.iter().filter_map(|&id| world.simulated(id, 1.0)).map(around).sum::<usize>() as f32 / bodies.len() as f32
}

fn main() {
    let mut runs = [100, 1000, 100].map(|producers| {
        let (scene, mut world) = (scene(producers), World::default());
        world.follow(&scene);
        let bodies: Vec<ObjectId> =
            scene.owners().filter(|owner| owner.properties.body == BodyKind::Dynamic).map(|owner| owner.id).collect();
        (producers, world, bodies, Vec::new(), Vec::new())
    });
    for step in 0..WARM_UP + STEPS {
        for (_, world, _, forces, rapier) in &mut runs {
            let start = Instant::now();
            world.apply_forces();
            let between = Instant::now();
            world.move_bodies();
            if step >= WARM_UP {
                forces.push(between - start);
                rapier.push(between.elapsed());
            }
        }
    }
    println!("producers  in range  awake  forces ms  rapier ms  share");
    for (producers, world, bodies, forces, rapier) in runs {
        let (near, awake) = (in_range(&world, &bodies), bodies.iter().filter(|&&id| !world.is_asleep(id)).count());
        let (forces, rapier) = (median(forces), median(rapier));
        println!("{producers:9}  {near:8.1}  {awake:5}  {forces:9.3}  {rapier:9.3}  {:4.1}%", forces / rapier * 100.0);
    }
}
