//! The example level, played to its end; and a level that is exported as a game.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::*;

/// Plays by `walk` steps alone, as a person would steer, and keeps them.
struct Bot {
    app: App,
    steps: Vec<Value>,
}

impl Bot {
    fn take(&mut self, step: Value) {
        self.app.step(step.clone());
        self.steps.push(step);
    }

    fn go_to(&mut self, place: impl Into<Vec3>) {
        let place = place.into();
        for _ in 0..200 {
            let walker = self.app.editor().bench.simulation.walker();
            let (way, up, forward) = (place - walker.feet(), walker.up(), walker.forward());
            if (way - up * way.dot(&up)).norm() < 0.5 && way.norm() < 2.0 {
                return;
            }
            let turn = forward.cross(&way).dot(&up).atan2(forward.dot(&way)).to_degrees();
            let (movement, turn) = if walker.area().is_some() { ([1, 0], 0.0) } else { ([0, 1], turn) };
            self.take(json!({"do": "walk", "move": movement, "turn": turn, "run": true, "seconds": 0.1}));
        }
        panic!("{place:?} was not reached from {:?}: {}", self.app.player().feet, self.app.act("report")["level"]);
    }

    fn go_on(&mut self, movement: [i8; 2], jump: bool, seconds: f32) {
        self.take(json!({"do": "walk", "move": movement, "jump": jump, "run": true, "seconds": seconds}));
    }
}

fn play_expedition() -> Bot {
    let mut bot = Bot {
        app: App::open(&[concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/expedition.planetoid").into()]),
        steps: Vec::new(),
    };
    bot.app.mode("walk");
    for angle in (40..=345_u16).step_by(5).map(|degrees| f32::from(degrees).to_radians()) {
        let aside = 0.22 * (angle * 3.0).sin() * (angle / 2.0).sin();
        bot.go_to(vector![aside.tan(), angle.cos(), -angle.sin()] * 14.0 * aside.cos());
    }
    bot.go_to([0.0, 13.6, 3.0]);
    bot.go_on([0, 1], false, 1.0);
    bot.go_to([0.0, 28.0, 2.0]);
    bot.go_on([0, 1], false, 0.5);
    bot.go_to([0.0, 29.0, 0.0]);
    bot.go_on([0, 0], false, 0.5);
    bot.go_on([0, 0], true, 0.4);
    bot.go_on([0, 0], false, 1.5);
    for step in 1..=18_u8 {
        let [round, over] = [f32::from(step) * 10.0, (f32::from(step) * 11.25 - 90.0).min(90.0)].map(f32::to_radians);
        let out = 10.0 + 2.5 * over.cos();
        bot.go_to([out * round.sin(), 36.0 + 2.5 * over.sin(), -10.0 + out * round.cos()]);
    }
    bot.go_on([0, 0], false, 0.5);
    bot.go_on([0, 0], true, 0.4);
    bot.go_on([0, 0], false, 1.5);
    for place in [[0.0, 43.0, -23.5], [0.0, 50.5, -24.0]] {
        bot.go_to(place);
        bot.go_on([0, 1], false, 0.7);
    }
    bot.go_to([0.0, 51.0, -20.5]);
    bot.go_on([0, 1], false, 0.6);
    for share in (0..=90_u8).map(|step| f32::from(step) / 90.0) {
        let (sine, cosine) = (share * 5.0 * std::f32::consts::TAU).sin_cos();
        bot.go_to([4.0 * cosine - 60.0, 8.0 + 64.0 * share, 4.0 * sine - 60.0]);
    }
    bot.go_to([-57.2, 78.8, -60.0]);
    bot.go_on([0, 1], false, 0.8);
    bot.go_to([48.0, 47.0, -19.9]);
    bot.go_on([0, 1], true, 0.6);
    bot.go_to([48.0, 40.0, -46.0]);
    let ledges =
        [(-57.0, 40.0), (-65.0, 40.0), (-72.0, 40.7), (-79.0, 41.4), (-89.0, 40.0), (-96.0, 40.0), (-103.0, 40.7)];
    for (edge, height) in ledges.into_iter().chain(ledges.map(|(edge, height)| (edge - 55.0, height))) {
        bot.go_to([48.0, height, edge + 0.2]);
        bot.go_on([1, 0], true, 0.5);
    }
    bot.go_to([48.0, 40.0, -171.0]);
    bot
}

#[test]
fn the_example_is_won_by_walking_and_so_is_the_game_that_is_exported_from_it() {
    let Bot { mut app, steps } = play_expedition();
    let report = app.act("report");
    let level = &report["level"];
    say(&format!("the expedition: {level}"));
    assert!(level["won"] == true && level["deaths"] == 0 && level["collected"].as_u64().unwrap() > 25, "{level}");
    assert_eq!((&report["unsaved"], &report["undo"]), (&json!(false), &Value::Null));

    let folder = Folder::new();
    let script =
        |steps: &[Value]| folder.write("steps.jsonl", steps.iter().map(|step| format!("{step}\n")).collect::<String>());
    let run = |program: &Path, script: PathBuf| {
        let output = Command::new(program)
            .args(["--headless", "--script"])
            .arg(script)
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        Vec::from_iter(String::from_utf8(output.stdout).unwrap().lines().map(|line| line.parse::<Value>().unwrap()))
    };
    let exporting =
        [json!({"do": "example", "name": "expedition"}), json!({"do": "export", "path": "My trip", "game": true})];
    assert_eq!(run(env!("CARGO_BIN_EXE_planetoid").as_ref(), script(&exporting))[1]["ok"], true);
    // Nothing that it needs may lie outside its folder, wherever that is taken.
    std::fs::rename(folder.path("My trip"), folder.path("elsewhere")).unwrap();
    let program = folder.path(&format!("elsewhere/My trip{}", std::env::consts::EXE_SUFFIX));
    let after =
        [json!({"do": "report"}), json!({"do": "save", "path": "x.planetoid"}), json!({"do": "mode", "mode": "edit"})];
    let answers = run(&program, script(&[steps, after.into()].concat()));
    let [.., played, saving, editing] = answers.as_slice() else { panic!("{answers:?}") };
    assert_eq!((&played["level"], &saving["ok"], &editing["ok"]), (level, &json!(false), &json!(false)));
    assert!(!folder.path("x.planetoid").exists());
}
