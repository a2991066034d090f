//! Throwing and shooting with controllers.

use std::time::{Duration, Instant};

use super::Headset;
use crate::common::*;

#[test]
fn a_grip_throws_with_the_hands_own_velocity() {
    let ball = "[[object]]\nname = 'Ball'\nshape = { kind = 'sphere', radius = 0.1 }\nposition = [0.2, 1.3, -0.35]\nbody = 'dynamic'\nreceives_forces = false\n";
    let Some(mut headset) = Headset::start(&format!("{AT_ORIGIN}{FLOOR}{ball}")) else { return };
    headset.app.mode("walk");
    headset.pose(|runtime| runtime.right.grip = 1.0);
    headset.app.until("a hold", |report| report["player"]["holding"] == "Ball");
    headset.pose(|runtime| runtime.right.position.y += 0.2);
    headset.app.until("a lift", |report| (vec3(&report["objects"][1]["position"]).y - 1.5).abs() < 0.01);

    // The hand goes on at half a metre a second until the program has seen it open.
    let (start, from, mut opened) = (Instant::now(), headset.runtime.right.position, None);
    let (runtime, app) = (&mut headset.runtime, &mut headset.app);
    let is_open = std::sync::atomic::AtomicBool::new(false);
    std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            app.frames(4);
            is_open.store(true, std::sync::atomic::Ordering::Relaxed);
            app.until("a throw", |report| report["player"]["holding"].is_null());
            opened = Some(vec3(&app.act("report")["objects"][1]["velocity"]));
        });
        while !watcher.is_finished() {
            runtime.right.position = from + Vec3::x() * 0.5 * start.elapsed().as_secs_f32();
            runtime.right.grip = f32::from(!is_open.load(std::sync::atomic::Ordering::Relaxed));
            runtime.send();
            std::thread::sleep(Duration::from_millis(2));
        }
    });
    // Frames in software are uneven, so the speed is only roughly the hand's.
    let velocity = opened.unwrap();
    assert!((0.05..5.0).contains(&velocity.x) && velocity.yz().norm() < 0.01, "{velocity}");
    headset.finish();
}

#[test]
fn b_arms_the_trigger_and_a_burst_marks_the_wall() {
    let wall = "[[object]]\nname = 'Wall'\nshape = { kind = 'box', size = [4, 3, 0.2] }\nposition = [0, 1.5, -3]\n";
    let Some(mut headset) = Headset::start(&format!("{AT_ORIGIN}{FLOOR}{wall}")) else { return };
    headset.app.mode("walk");
    headset.app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.4}));
    headset.tap(|runtime, is_down| runtime.right.b = is_down);
    assert!(count(&headset.look("arc"), is_red) > 30);
    headset.pose(|runtime| runtime.right.trigger = 1.0);
    headset.app.until("a mark", |report| report["undo"] == "Paintballs");
    headset.pose(|runtime| runtime.right.trigger = 0.0);
    headset.app.until("the last ball", |report| report["paintballs"] == 0);
    headset.app.select("Wall");
    assert!(count(&headset.app.export(), is_red) > 2000);
    assert_eq!([(); 2].map(|()| headset.app.act("undo")["step"].clone()), [json!("Paintballs"), Value::Null]);
    headset.finish();
}
