//! What stands for the walker when it is seen from outside: the scene's avatar, or else a small astronaut.

use super::{Prop, objects};
use crate::editor::simulation::Gait;
use crate::editor::tools::{ACCENT, Workbench};
use crate::geometry::{Pose, Transform, Vec3, looking, smoothstep, turn_about, vector};
use crate::material::{Alpha, Srgb};
use crate::physics::Walker;
use crate::render::{Blob, DrawList};
use crate::scene::{Avatar, Object, Stance, level};

pub const FUEL_BLUE: Srgb = Srgb::hex(0x3d9bff);
const SUIT: Srgb = Srgb::hex(0xf2f0ea);
const TRIM: Srgb = Srgb::hex(0x444b63);

/// Near the camera it fades, so that it never hides the view.
pub fn draw(bench: &Workbench, list: &mut DrawList) {
    let Some(walker) = bench.simulation.on_foot() else { return };
    let (stance, gait, height) = (bench.simulation.stance(), bench.simulation.gait(), walker.settings().height);
    let opacity = match bench.viewpoint.rig() {
        Some(rig) => f32::from(rig.shows_figure()),
        None => smoothstep((bench.eye().position - stance.point(Vec3::y() * height * 0.4)).norm() / height / 0.6 - 0.8),
    };
    if opacity > 0.0 || !walker.is_grounded() {
        let ground = bench.simulation.world().ground_below(stance.position, -walker.up(), walker.settings());
        list.blob = ground.map(|(centre, _)| Blob { centre, radius: height * 0.3 });
    }
    if opacity == 0.0 {
        return;
    }
    let pose = Pose::new(stance.position, looking(gait.facing(walker, stance.up()), stance.up()));
    match level::avatar(bench.scene()) {
        Some(avatar) => draw_avatar(bench, avatar, pose, opacity, list),
        None => draw_astronaut(
            Prop { meshes: &mut list.meshes, pose, scale: height, casts_shadow: true, opacity },
            walker,
            gait,
        ),
    }
}

/// As tall as the walker, whose middle is at `pose`.
fn draw_avatar(bench: &Workbench, (model, avatar): (&Object, &Avatar), pose: Pose, opacity: f32, list: &mut DrawList) {
    let (scene, gait) = (bench.scene(), bench.simulation.gait());
    let (bounds, height) = (scene.own_bounds(model.id).or_unit(), scene.player.height);
    let scale = height / (bounds.max.y - bounds.min.y).max(1e-6);
    let turn = turn_about(Vec3::y(), if avatar.turned { 0.0 } else { std::f32::consts::PI });
    let standing = Pose::new(Vec3::y() * (-height / 2.0 - bounds.min.y * scale), turn);
    let moment = |(movement, (clip, weight)): (usize, (Option<usize>, f32))| {
        (clip, clip.map_or(0.0, |clip| gait.time_in(movement, model.clips()[clip].duration)), weight)
    };
    let stance =
        Stance::blended(scene, model, avatar.clips(model).into_iter().zip(gait.movements()).enumerate().map(moment));
    for mut draw in
        objects::posed_model(bench, model, stance.as_ref(), Transform::even(pose * standing, scale).affine())
    {
        if opacity < 1.0 {
            (draw.factors.alpha, draw.factors.base_color[3]) = (Alpha::Blend, draw.factors.base_color[3] * opacity);
        }
        list.meshes.push(draw);
    }
}

/// It breathes as it stands, leans into a run, reaches up in a jump and spreads its arms in a fall.
fn draw_astronaut(mut prop: Prop, walker: &Walker, gait: &Gait) {
    let [idle, _, run, jump, fall] = gait.movements();
    let breath = idle * (gait.seconds() * 2.2).sin();
    prop.pose = prop.pose * Pose::new(Vec3::zeros(), turn_about(Vec3::x(), -0.2 * run));
    prop.limb(vector![0.0, -0.04, 0.0], vector![0.0, 0.12, 0.0], 0.115 + 0.003 * breath, SUIT);
    prop.ball(vector![0.0, 0.36, 0.0], Vec3::repeat(0.14), SUIT);
    prop.ball(vector![0.0, 0.36, -0.058], vector![0.108, 0.085, 0.1], Srgb::hex(0x1b2140));
    for side in [-1.0, 1.0] {
        let swung =
            |forward: f32, out: f32| turn_about(Vec3::x(), forward) * turn_about(Vec3::z(), out * side) * -Vec3::y();
        let (stride, flutter) = (gait.leg_angle() * side, fall * (gait.seconds() * 11.0 + side).sin() * 0.15);
        let leg = swung(stride + jump * (0.15 + 0.55 * side) + flutter, 0.2 * fall) * (0.33 - 0.05 * jump);
        let arm = swung(-0.8 * stride + jump * (1.0 - 1.5 * side), 0.04 * breath + 1.7 * fall + flutter) * 0.22;
        let (hip, shoulder) = (vector![side * 0.06, -0.12, 0.0], vector![side * 0.14, 0.15, 0.0]);
        let (foot, hand) = (hip + leg, shoulder + arm + Vec3::x() * side * 0.035);
        prop.limb(hip, foot, 0.05, SUIT);
        prop.ball(foot + vector![0.0, -0.008, -0.02], vector![0.058, 0.045, 0.08], TRIM);
        prop.limb(shoulder, hand, 0.04, SUIT);
        prop.ball(hand, Vec3::repeat(0.047), TRIM);
        if walker.settings().jetpack {
            prop.limb(vector![side * 0.05, 0.0, 0.14], vector![side * 0.05, 0.15, 0.14], 0.05, ACCENT);
        }
        if walker.is_thrusting() {
            prop.ball(vector![side * 0.05, -0.14, 0.14], vector![0.03, 0.11, 0.03], FUEL_BLUE);
        }
    }
}
