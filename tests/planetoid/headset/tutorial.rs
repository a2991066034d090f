//! The steps of `docs/tutorials/headset.md`, whose pictures these are.

use super::*;

#[test]
fn the_first_ten_minutes() {
    let Some(mut headset) = Headset::start_with("", |_| Vec::new()) else { return };
    let rest = |runtime: &mut Monado| {
        (runtime.left, runtime.right) = (Controller::at([0.14, 1.2, -0.55]), Controller::at([0.3, 1.25, -0.35]));
        runtime.head.rotation = Quat::from_scaled_axis(Vec3::x() * -0.3);
    };
    headset.pose(rest);
    headset.look("headset-1");

    let before = headset.eye();
    headset.pose(|runtime| runtime.right.grip = 1.0);
    headset.pose(|runtime| runtime.right.position.z += 0.2);
    headset.pose(rest);
    assert!((headset.eye() - before).norm() > 0.15);

    headset.press_panel([140.0, 22.0]);
    assert_eq!(headset.app.act("report")["mode"], "walk");
    let start = headset.app.player().feet;
    headset.pose(|runtime| runtime.left.stick = [-0.4, 0.6]);
    headset.app.until("a step", |report| (vec3(&report["player"]["position"]) - start).norm() > 0.2);
    headset.pose(rest);
    headset.app.act("restart");

    headset.press_panel([220.0, 22.0]);
    headset.app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.2}));
    headset.pose(|runtime| {
        runtime.head.rotation = Quat::from_scaled_axis(Vec3::y() * 0.4) * runtime.head.rotation;
        runtime.left.position = vector![0.12, 1.15, -0.62];
        runtime.right.position = vector![-0.25, 1.3, -0.3];
        runtime.right.aim_at([-1.75, 0.3, -2.4]);
    });
    headset.pose(|runtime| runtime.right.trigger = 1.0);
    headset.pose(|runtime| runtime.right.aim_at([-1.55, 0.6, -2.5]));
    headset.pose(|runtime| runtime.right.trigger = 0.0);
    headset.app.until("a stroke", |report| report["undo"] == "Paint" && report["selected"] == json!(["Statue"]));
    eventually("the paint", || count(&headset.look("headset-2"), is_red) > 30);
    headset.finish();
}
