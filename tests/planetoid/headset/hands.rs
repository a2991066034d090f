//! Bare hands, and a controller that is only held.

use super::*;

const OPEN: Option<[f32; 5]> = Some([0.0; 5]);
const PINCH: Option<[f32; 5]> = Some([0.0, 0.0, 0.0, 0.8, 0.7]);
const FIST: Option<[f32; 5]> = Some([1.0; 5]);
const POINTING: Option<[f32; 5]> = Some([1.0, 1.0, 1.0, 0.0, 0.5]);

impl Headset {
    /// Moves the right hand until the point that it works with is there.
    fn reach(&mut self, place: impl Into<Vec3>) {
        let now = vec3(&self.app.act("report")["hands"][0]["position"]);
        self.pose(|runtime| runtime.right.position += place.into() - now);
    }

    fn poke_panel(&mut self, point: [f32; 2]) {
        self.pose(|runtime| runtime.right.curls = POINTING);
        let carrier = vec3(&self.app.act("report")["hands"][1]["position"]);
        let (place, out) = self.on_panel(carrier, point);
        [0.04, 0.02, -0.01, 0.04].into_iter().for_each(|metres| self.reach(place + out * metres));
    }
}

#[test]
fn bare_hands_scale_an_object_paint_it_and_undo() {
    let Some(mut headset) = Headset::start(NEAR_CUBE) else { return };
    headset.pose(|runtime| {
        runtime.left = Controller { curls: FIST, ..Controller::at([-0.1, 1.2, -0.3]) };
        runtime.right = Controller { curls: PINCH, ..Controller::at([0.9, 1.2, 0.3]) };
    });
    headset.pose(|runtime| (runtime.left.curls, runtime.right.curls) = (OPEN, OPEN));
    assert_eq!(headset.app.act("report")["hands"][0]["bare"], true);
    headset.reach([0.1, 1.4, -0.9]);
    headset.pose(|runtime| runtime.left.position = runtime.right.position - Vec3::x() * 0.2);
    headset.pose(|runtime| (runtime.left.curls, runtime.right.curls) = (FIST, FIST));
    headset.pose(|runtime| runtime.left.position.x -= 0.1);
    headset.look("hands");
    headset.pose(|runtime| (runtime.left.curls, runtime.right.curls) = (OPEN, OPEN));
    let cube = headset.app.object("Cube");
    assert!(cube.scale.x > 1.3, "{}", cube.scale);

    headset.pose(|runtime| runtime.left.position = vector![-0.1, 1.2, -0.4]);
    headset.poke_panel([220.0, 22.0]);
    assert_eq!(headset.app.act("report")["mode"], "paint");
    headset.look("poking");
    let face = cube.position + cube.rotation * Vec3::z() * 0.2 * cube.scale.x;
    for offset in [[0.1, 0.0, 0.1], [0.1, 0.0, 0.0], [0.15, 0.0, 0.0], [0.15, 0.0, 0.1]] {
        headset.reach(face + cube.rotation * Vec3::from(offset));
    }
    headset.app.until("a stroke by the fingertip", |report| report["undo"] == "Paint");
    headset.poke_panel([277.0, 22.0]);
    assert_eq!(headset.app.act("report")["undo"], "Carry");

    headset.pose(|runtime| runtime.right.stick = [0.3, 0.0]);
    assert_eq!(headset.app.act("report")["hands"][0]["bare"], false, "a touch gives the controller the say again");
    headset.finish();
}

#[test]
fn a_controller_that_is_only_held_grabs_nothing_and_entering_starts_at_the_player() {
    let Some(mut headset) = Headset::start(NEAR_CUBE) else { return };
    headset.pose(|runtime| runtime.right = Controller::at([0.1, 1.4, -0.9]));
    headset.pose(|runtime| (runtime.right.is_held, runtime.right.curls) = (true, FIST));
    headset.pose(|runtime| runtime.right.position.x += 0.3);
    assert_near(headset.app.object("Cube").position, [0.0, 1.4, -1.0], 1e-4);

    headset.app.step(json!({"do": "vr", "on": false}));
    headset.runtime.head.position = vector![1.5, 1.6, 1.0];
    headset.runtime.send();
    headset.app.step(json!({"do": "vr", "on": true}));
    headset.focus();
    assert_near(headset.eye(), [0.0, 1.6, 0.0], 0.01);
    headset.finish();
}
