//! Long walks round every kind of world, and through real levels.

use crate::common::*;

fn planet(body: &str) -> String {
    format!("[[object]]\nname = 'World'\n{body}\nforce = [{{ range = 30 }}]\n")
}

/// Two minutes with turns. Returns the path.
fn wander(name: &str, app: &mut App) -> Vec<Vec3> {
    const SLICE: f32 = 0.1;
    let (mut random, mut path) = (fastrand::Rng::with_seed(3), Vec::new());
    let (mut aloft, mut longest_aloft, mut least_way, mut least_up) = (0.0_f32, 0.0_f32, f32::MAX, 1.0_f32);
    app.mode("walk");
    let first_up = app.wait(2.0).up;
    for leg in 0..40 {
        app.step(json!({"do": "walk", "turn": random.f32() * 140.0 - 70.0}));
        let (start, mut furthest) = (app.player().feet, 0.0_f32);
        for _ in 0..30 {
            let player = app.walk([0.0, 1.0], SLICE);
            assert!(
                path.last().is_none_or(|last: &Vec3| (player.feet - last).norm() < 2.5),
                "{name}: it leapt in leg {leg}"
            );
            // Gravity points away from the surface inside a world, so this also shows that it has not fallen in.
            let middle = player.feet + player.up * 0.9;
            assert!(app.step(json!({"do": "probe", "point": middle.as_slice()}))["winner"] == "World");
            aloft = if player.is_grounded { 0.0 } else { aloft + SLICE };
            (longest_aloft, least_up) = (longest_aloft.max(aloft), least_up.min(player.up.dot(&first_up)));
            furthest = furthest.max((player.feet - start).norm());
            path.push(player.feet);
        }
        least_way = least_way.min(furthest);
    }
    println!("{name}: aloft for at most {longest_aloft:.1} s, at least {least_way:.1} m in every 3 s");
    assert!(longest_aloft < 0.55, "{name}: aloft for {longest_aloft} s");
    assert!(least_way > 1.5, "{name}: stuck within {least_way} m");
    assert!(least_up < -0.9, "{name}: it never got underneath");
    path
}

#[test]
fn two_minutes_on_each_shape_keep_to_its_surface() {
    type Distance = fn(Vec3) -> f32;
    let shapes: [(&str, Distance); 5] = [
        ("{ kind = 'sphere', radius = 5 }", |point| point.norm() - 5.0),
        ("{ kind = 'box', size = [8, 4, 6] }", |point| (point.abs() - vector![4.0, 2.0, 3.0]).max()),
        ("{ kind = 'capsule', radius = 2, height = 10 }", |point| {
            (point - Vec3::y() * point.y.clamp(-3.0, 3.0)).norm() - 2.0
        }),
        ("{ kind = 'torus', radius = 5, tube = 1.5 }", |point| (point.xz().norm() - 5.0).hypot(point.y) - 1.5),
        ("{ kind = 'sphere', radius = 3 }\nscale = [2, 1, -1.5]", |point| {
            (point.component_div(&vector![2.0, 1.0, 1.5])).norm() - 3.0
        }),
    ];
    for (shape, distance) in shapes {
        let path = wander(shape, &mut App::of(&planet(&format!("shape = {shape}"))));
        let worst = path.into_iter().map(|feet| distance(feet).abs()).fold(0.0, f32::max);
        // Up is read before each step of 3.3 cm, so on a sharp edge the feet are that far ahead of it.
        assert!(worst < 0.04, "{shape}: {worst} m off the surface");
    }
}

#[test]
fn two_minutes_on_real_models_at_planet_size() {
    for (model, scale) in [
        ("obj/Spot/spot_triangulated.obj", 12.0),
        ("obj/Koala/koala_low_resolution.obj", 2.5),
        ("gltf/Duck/glTF-Binary/Duck.glb", 12.0),
    ] {
        if let Some(path) = sample(model) {
            wander(model, &mut App::of(&planet(&format!("model = '{}'\nscale = {:?}", path.display(), [scale; 3]))));
        }
    }
}

#[test]
fn the_same_script_gives_the_same_path_twice() {
    let run = || {
        let mut app = App::open(&[]);
        app.mode("walk");
        let legs = [-30, 10, 120, 45]
            .map(|turn| json!({"do": "walk", "move": [0, 1], "turn": turn, "jump": turn == 45, "seconds": 2}));
        legs.map(|leg| (app.step(leg), app.act("report")))
    };
    assert_eq!(run(), run());
}

#[test]
fn the_path_leads_under_the_home_planet_and_back() {
    let mut app = App::open(&[]);
    app.mode("walk");
    let under = app.walk([0.0, 1.0], 7.25);
    assert!(under.is_grounded);
    assert_near(under.feet, [0.0, -6.0, 0.0], 0.3);
    assert_near(under.up, [0.0, -1.0, 0.0], 0.05);
    assert_near(app.walk([0.0, 1.0], 7.25).feet, [0.0, 6.0, 0.0], 0.5);
}

#[test]
fn it_jumps_from_one_world_to_the_next() {
    let moon =
        "[[object]]\nname = 'Moon'\nshape = { kind = 'box', size = [4, 4, 4] }\nposition = [0, 8.5, 0]\nforce = [{}]\n";
    let mut app = App::on_foot(&format!(
        "[player]\nposition = [0, 3, 0]\n{}{moon}",
        planet("shape = { kind = 'sphere', radius = 3 }")
    ));
    app.jump(0.1);
    let player = app.wait(2.0);
    assert!(player.is_grounded && player.up.y < -0.999);
    assert_near(player.feet, [0.0, 6.5, 0.0], 0.01);
}

#[test]
fn lost_in_space_it_comes_back() {
    let mut app =
        App::on_foot("[[object]]\nname = 'Moon'\nshape = { kind = 'sphere', radius = 3 }\nforce = [{ range = 2 }]\n");
    assert!(app.jump(2.0).feet.y > 6.0);
    let player = app.wait(12.0);
    assert!(player.is_grounded);
    assert_near(player.feet, [0.0, 3.0, 0.0], 0.01);
}

#[test]
fn a_world_that_is_grown_over_it_does_not_bury_it() {
    let mut app = App::open(&[]);
    app.mode("walk");
    app.walk([0.0, 1.0], 5.0);
    app.mode("edit");
    app.step(json!({"do": "set", "object": "Home", "scale": [1.3, 1.3, 1.3]}));
    app.mode("walk");
    let player = app.wait(1.0);
    assert!(player.is_grounded && (player.feet.norm() - 7.8).abs() < 0.1, "{player:?}");
}

#[test]
fn in_the_orbits_scene_moons_keep_their_distance_and_the_walker_its_planet() {
    let mut app = App::example("orbits");
    app.mode("walk");
    for _ in 0..12 {
        let player = app.wait(5.0);
        assert!(player.is_grounded && ((player.feet - app.object("Green planet").position).norm() - 3.0).abs() < 0.01);
        for (moon, radius) in [("Inner moon", 7.0), ("Tilted moon", 9.0), ("Lost crate", 10.5)] {
            let distance = app.object(moon).position.norm();
            assert!((distance - radius).abs() < 0.02, "{moon}: {distance}");
        }
    }
}

#[test]
fn the_side_on_course_can_be_finished() {
    let mut app = App::example("side-on");
    app.mode("walk");
    app.step(json!({"do": "walk", "turn": -90}));
    let go_to =
        |app: &mut App, x: f32| assert!((0..200).any(|_| app.walk([0.0, 1.0], 0.05).feet.x >= x), "short of {x}");
    let flip = |app: &mut App| {
        app.wait(0.3);
        app.act("reverse_gravity");
        assert!(app.wait(1.5).is_grounded);
    };
    go_to(&mut app, -15.7);
    flip(&mut app);
    go_to(&mut app, -5.8);
    flip(&mut app);
    go_to(&mut app, -1.0);
    assert!((0..200).any(|_| app.wait(0.05).is_grounded && app.object("Ferry").position.x < 1.45));
    go_to(&mut app, 1.2);
    assert!((0..200).any(|_| app.wait(0.05).feet.x > 7.0));
    flip(&mut app);
    go_to(&mut app, 14.0);
    flip(&mut app);
    go_to(&mut app, 20.0);
}

#[test]
fn real_stairs_can_be_climbed_at_a_walk_and_at_a_run() {
    for (model, start, turn, top) in [
        ("gltf/Zdm2Level/zdm2.glb", [0.0, -6.82, -8.4], 180, -3.62),
        ("gltf/Zdm2Level/zdm2.glb", [-0.8, -4.42, -1.0], 90, -0.32),
        ("gltf/KayKitDungeon/stairs.gltf.glb", [0.0, 0.0, 5.5], 0, 4.0),
        ("obj/KayKitDungeon/stairs.obj", [0.0, 0.0, 5.5], 0, 4.0),
    ] {
        let Some(path) = sample(model) else { continue };
        for run in [false, true] {
            let ground =
                if start[1] == 0.0 { FLOOR } else { "[[object]]\nname = 'Gravity'\nforce = [{ kind = 'global' }]\n" };
            let mut app = App::on_foot(&format!(
                "[player]\nposition = {start:?}\n{ground}[[object]]\nname = 'Level'\nmodel = '{}'\n",
                path.display()
            ));
            app.step(json!({"do": "walk", "turn": turn}));
            let has_arrived = (0..100).any(|_| {
                app.step(json!({"do": "walk", "move": [0, 1], "run": run, "seconds": 0.05}));
                let player = app.player();
                assert!(player.is_grounded, "{model}: {player:?}");
                player.feet.y > top - 0.06
            });
            assert!(has_arrived, "{model}: {:?}", app.player());
        }
    }
}

#[test]
fn a_level_is_entered_by_its_floor_and_holds_a_long_walk() {
    let Some(path) = sample("gltf/Zdm2Level/zdm2.glb") else { return };
    let (mut app, mut random) = (App::open(&[path]), fastrand::Rng::with_seed(1));
    app.mode("walk");
    let start = app.wait(0.5);
    assert!(start.is_grounded && start.feet.y < 0.0, "{start:?}");
    let mut furthest = 0.0_f32;
    for _ in 0..60 {
        app.step(
            json!({"do": "walk", "move": [0, 1], "turn": random.f32() * 240.0 - 120.0, "run": true, "seconds": 2}),
        );
        assert!(app.player().feet.y > -11.0, "{:?}", app.player());
        furthest = furthest.max((app.player().feet - start.feet).norm());
    }
    assert!(furthest > 15.0, "{furthest}");
}

#[test]
fn the_walker_and_its_start_go_with_a_world_that_is_moved_or_shrunk() {
    let mut app = App::open(&[]);
    app.step(json!({"do": "set", "object": "Home", "position": [60, 0, 0], "scale": [0.5, 0.5, 0.5]}));
    app.mode("walk");
    assert_near(app.wait(0.5).feet, [60.0, 3.0, 0.0], 0.05);
    let under = app.walk([0.0, 1.0], 4.0).feet;
    app.mode("edit");
    app.step(json!({"do": "set", "object": "Home", "position": [60, 40, 0]}));
    app.mode("walk");
    assert_near(app.wait(0.5).feet, under + Vec3::y() * 40.0, 0.05);
}
