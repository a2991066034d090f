//! Roles, triggers, and what restarting puts back.

use crate::common::*;

/// A box that the walker passes through, so far ahead of the start.
fn ahead(name: &str, metres: f32, keys: &str) -> String {
    let shape = "shape = { kind = 'box', size = [2, 2, 0.2] }";
    format!("[[object]]\nname = '{name}'\n{shape}\nposition = [0, 1, {}]\nbody = 'none'\n{keys}\n", -metres)
}

fn on(occasion: &str, actions: &str) -> String {
    format!("trigger = [{{ on = '{occasion}', actions = [{actions}] }}]")
}

fn level_of(objects: &[String]) -> App {
    App::on_foot(&format!("{AT_ORIGIN}{FLOOR}{}", objects.concat()))
}

fn level(app: &mut App) -> Value {
    app.act("report")["level"].take()
}

#[test]
fn a_goal_waits_for_the_pickups_and_restart_puts_everything_back() {
    let coin = "[[object]]\nname = 'Coin'\nshape = { kind = 'sphere', radius = 0.3 }\nposition = [0, 1, -6]\nrole = 'pickup'\n";
    let mut app = level_of(&[ahead("Goal", 2.0, "role = 'goal'"), coin.into()]);
    assert!(app.walk([0.0, 1.0], 3.0).feet.z < -8.0);
    let gathered = level(&mut app);
    assert_eq!((&gathered["collected"], &gathered["total"], &gathered["won"]), (&json!(1), &json!(1), &json!(false)));
    assert_eq!(gathered["message"], "Collect 1 more first");
    app.walk([0.0, -1.0], 3.0);
    let won = level(&mut app);
    app.wait(1.0);
    assert_eq!((&won["won"], &level(&mut app)), (&json!(true), &won));
    app.act("restart");
    let fresh = json!({"collected": 0, "total": 1, "deaths": 0, "won": false, "seconds": 0.0, "message": null});
    assert_eq!((level(&mut app), app.act("report")["unsaved"].take()), (fresh, json!(false)));
}

#[test]
fn a_hazard_sends_the_walker_to_the_start_or_its_checkpoint() {
    let mut app = level_of(&[ahead("Fire", 2.0, "role = 'hazard'")]);
    assert!(app.walk([0.0, 1.0], 0.8).feet.z > -1.0);
    assert_eq!(level(&mut app)["deaths"], 1);
    let mut app = level_of(&[ahead("Flag", 3.0, "role = 'checkpoint'"), ahead("Fire", 6.0, "role = 'hazard'")]);
    while level(&mut app)["deaths"] == 0 {
        assert!(app.walk([0.0, 1.0], 0.01).feet.z > -6.0);
    }
    assert_near(app.wait(1.0).feet, [0.0, 0.0, -3.0], 0.05);
}

#[test]
fn a_fast_walker_never_misses_a_thin_trigger() {
    for speed in [61, 83, 97, 100] {
        let pane = |index: u8| {
            let name = format!("Pane {index}");
            ahead(&name, 8.0 + f32::from(index) * 1.37, "role = 'pickup'").replace("0.2]", "0.001]")
        };
        let panes: String = (0..12).map(pane).collect();
        let mut app = App::on_foot(&format!("{AT_ORIGIN}height = 0.3\nrun_speed = {speed}\n{FLOOR}{panes}"));
        while app.player().feet.z > -25.0 {
            app.step(json!({"do": "walk", "move": [0, 1], "run": true, "seconds": 0.03}));
        }
        assert_eq!(level(&mut app)["collected"], 12, "{speed}");
    }
}

#[test]
fn a_switch_turns_gravity_over_until_the_restart_whatever_the_floor_is_renamed_to() {
    let mut app = level_of(&[ahead("Switch", 1.5, &on("use", "{ do = 'flip', object = 'Floor' }"))]);
    app.step(json!({"do": "set", "object": "Floor", "name": "Ground"}));
    app.wait(0.1);
    assert!(app.probe([0.0, 1.0, 0.0]).y < 0.0);
    app.act("use");
    assert!(app.probe([0.0, 1.0, 0.0]).y > 0.0 && app.wait(0.5).up.y < 0.0);
    app.act("restart");
    assert!(app.probe([0.0, 1.0, 0.0]).y < 0.0);
}

#[test]
fn a_hidden_door_lets_the_walker_by_and_a_bridge_is_not_there_until_it_is_shown() {
    let wall = |name: &str, metres: f32, keys: &str| ahead(name, metres, keys).replace("body = 'none'\n", "");
    let mut app = level_of(&[
        wall("Behind", 1.5, "visible = false"),
        ahead("Plate", 4.0, &on("leave", "{ do = 'hide', object = 'Door' }, { do = 'show', object = 'Behind' }")),
        wall("Door", 7.0, ""),
    ]);
    assert!(app.walk([0.0, 1.0], 3.5).feet.z < -9.0);
    assert!(app.walk([0.0, -1.0], 4.0).feet.z < -1.5);
}

#[test]
fn a_paintball_sets_a_trigger_off_once() {
    let trigger =
        "trigger = [{ on = 'paintball', once = true, actions = [{ do = 'flip', object = 'Floor' }, { do = 'win' }] }]";
    let mut app = level_of(&[ahead("Target", 4.0, trigger)]);
    for _ in 0..2 {
        app.step(json!({"do": "shoot", "from": [0, 1, -2], "velocity": [0, 0, -40]}));
        app.wait(0.2);
        assert!(app.probe([0.0, 1.0, 0.0]).y > 0.0 && level(&mut app)["won"] == true);
    }
}

#[test]
fn triggers_that_set_each_other_off_for_ever_are_stopped_and_named() {
    let to = |name: &str| on("enter", &format!("{{ do = 'teleport', to = '{name}' }}"));
    let mut app = level_of(&[ahead("Here", 2.0, &to("There")), ahead("There", 9.0, &to("Here"))]);
    assert!(app.walk([0.0, 1.0], 5.0).feet.z < -10.0);
    assert!(level(&mut app)["message"].as_str().unwrap().ends_with("have been stopped: Here, There"));
}

#[test]
fn an_action_needs_its_object_and_can_be_nothing_but_an_action() {
    let folder = Folder::new();
    for (action, wanted) in [("{ do = 'hide', object = 'Dor' }", "Dor"), ("{ do = 'save', path = 'x' }", "save")] {
        let scene = folder.scene(&ahead("Door", 1.0, &on("enter", action)));
        let error = format!("{:#}", planetoid::Session::open(&[scene]).err().unwrap());
        assert!(error.contains(".toml") && error.contains(wanted), "{error}");
    }
}

#[test]
fn a_level_is_saved_whole_also_after_a_target_is_deleted() {
    let actions = "{ do = 'force', object = 'Floor', strength = 2.5 }, { do = 'hide', object = 'Gone' }, { do = 'sound', name = 'win' }";
    let mut app = level_of(&[ahead("Plate", 2.0, &on("enter", actions)), ahead("Gone", 20.0, "")]);
    let paths = ["level.toml", "level.planetoid"].map(|name| app.folder().path(name));
    app.step(json!({"do": "save", "path": paths[0]}));
    app.step(json!({"do": "delete", "object": "Gone"}));
    app.step(json!({"do": "save", "path": paths[1]}));
    for (path, warnings) in paths.iter().zip(0..) {
        assert_eq!(app.step(json!({"do": "open", "path": path}))["warnings"].as_array().unwrap().len(), warnings);
        app.mode("walk");
        app.walk([0.0, 1.0], 1.0);
        assert_near(app.probe([0.0, 1.0, 0.0]), [0.0, -2.5, 0.0], 1e-4);
    }
}
