//! The small astronaut who stands for the walker when it is seen from outside.

use super::Prop;
use crate::editor::tools::{ACCENT, Workbench};
use crate::geometry::{Pose, Vec3, looking, smoothstep, turn_about, vector};
use crate::material::Srgb;
use crate::render::{Blob, DrawList};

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
    let mut prop = Prop { meshes: &mut list.meshes, pose, scale: height, casts_shadow: true, opacity };
    prop.limb(vector![0.0, -0.04, 0.0], vector![0.0, 0.12, 0.0], 0.115, SUIT);
    prop.ball(vector![0.0, 0.36, 0.0], Vec3::repeat(0.14), SUIT);
    prop.ball(vector![0.0, 0.36, -0.058], vector![0.108, 0.085, 0.1], Srgb::hex(0x1b2140));
    for side in [-1.0, 1.0] {
        let swung =
            |amount: f32, length: f32| turn_about(Vec3::x(), gait.leg_angle() * amount * side) * -Vec3::y() * length;
        let (hip, shoulder) = (vector![side * 0.06, -0.12, 0.0], vector![side * 0.14, 0.15, 0.0]);
        let (foot, hand) = (hip + swung(1.0, 0.33), shoulder + swung(-0.8, 0.22) + Vec3::x() * side * 0.035);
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
