//! What the user holds in a headset: the controllers or bare hands, the pointing ray, the teleport arc and the fuel gauge.

use super::{FUEL_BLUE, Prop};
use crate::editor::tools::{ACCENT, Launcher, Mode, Toolbox, Workbench};
use crate::editor::view::TeleportArc;
use crate::geometry::{Pose, Vec3, circle, vector};
use crate::input::Skeleton;
use crate::material::Srgb;
use crate::render::{DrawList, MeshDraw, Overlay};

const SHELL: Srgb = Srgb::hex(0xd8dbe6);
const HANDLE: Srgb = Srgb::hex(0x444b63);

pub fn draw(bench: &Workbench, tools: &Toolbox, list: &mut DrawList) {
    let Some(play_space) = &bench.viewpoint.play_space else { return };
    let scale = play_space.rig.scale();
    let is_armed = tools.is_in_hand::<Launcher>(bench);
    list.veil = play_space.rig.veil();
    for hand in 0..2 {
        let Some(pose) = play_space.aim(hand) else { continue };
        let has_paint = hand == 0 && (bench.mode() == Mode::Paint || is_armed);
        let first = list.meshes.len();
        let mut prop = Prop { meshes: &mut list.meshes, pose, scale, casts_shadow: false, opacity: 1.0 };
        let tip = if has_paint { bench.brushes.paint().shown_color() } else { ACCENT };
        match play_space.headset.hands[hand].and_then(|own| Some((own.skeleton?, own.aim))) {
            Some((skeleton, aim)) => draw_hand(&mut prop, &skeleton, aim, tip),
            None => draw_controller(&mut prop, tip),
        }
        if let Some(walker) = bench.simulation.on_foot().filter(|walker| hand == 1 && walker.settings().jetpack) {
            draw_fuel(&mut prop, walker.fuel());
        }
        if hand == 0 && play_space.headset.is_hand_before_panels {
            draw_over_panels(list.meshes.split_off(first), bench.eye().position, &mut list.pointing);
        }
    }
    let is_pointing = play_space.headset.hands[0].is_some_and(|hand| hand.is_pointing());
    if let Some(arc) = &play_space.arc {
        draw_arc(&mut list.overlay, arc, scale);
    } else if let Some(ray) = play_space.aim(0).filter(|_| !is_pointing).map(|aim| aim.ray()) {
        let length = match play_space.headset.panel_distance {
            Some(metres) => metres * scale,
            None if bench.mode() == Mode::Walk || is_armed => 0.15 * scale,
            None => bench.layout().pick(bench.scene(), &ray, |_| true).map_or(5.0 * scale, |picked| picked.distance),
        };
        list.pointing.line([ray.origin, ray.at(length)], ACCENT.linear(0.8), 2.0);
    }
}

/// The panels are drawn over every mesh, so a nearer hand has to go among the things that point.
fn draw_over_panels(mut pieces: Vec<MeshDraw>, eye: Vec3, pointing: &mut Overlay) {
    let distance = |piece: &MeshDraw| (piece.placed.translation - eye).norm();
    pieces.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
    for piece in pieces {
        pointing.solid(&piece.mesh, &piece.placed, piece.factors.base_color, eye);
    }
}

fn draw_controller(prop: &mut Prop, tip: Srgb) {
    prop.limb(vector![0.0, 0.0, 0.012], vector![0.0, 0.0, 0.07], 0.006, SHELL);
    prop.limb(vector![0.0, -0.015, 0.085], vector![0.0, -0.065, 0.14], 0.017, HANDLE);
    prop.ball(vector![0.0, -0.003, 0.078], vector![0.027, 0.013, 0.032], SHELL);
    prop.ball(vector![0.0, 0.0, 0.006], Vec3::repeat(0.008), tip);
}

/// The joints are in the play space, where the prop's origin is at `aim`.
fn draw_hand(prop: &mut Prop, skeleton: &Skeleton, aim: Pose, tip: Srgb) {
    let mut bone =
        |from: Vec3, to: Vec3, radius: f32| prop.limb(aim.local_point(from), aim.local_point(to), radius, SHELL);
    for joints in (0..5).map(|finger| skeleton.finger(finger)) {
        bone(skeleton.wrist(), joints[0], 0.014);
        joints
            .windows(2)
            .zip([0.0125, 0.0095, 0.0085, 0.0075])
            .for_each(|(ends, radius)| bone(ends[0], ends[1], radius));
    }
    prop.ball(aim.local_point(skeleton.finger(1)[4]), Vec3::repeat(0.0085), tip);
}

fn draw_fuel(prop: &mut Prop, fuel: f32) {
    let (start, along) = (vector![-0.04, -0.02, 0.17], Vec3::x() * 0.08);
    let (track, bar) = (start - Vec3::y() * 0.004, start + Vec3::y() * 0.002);
    prop.limb(track, track + along, 0.009, Srgb::hex(0x20243a));
    prop.limb(bar, bar + along * fuel, 0.007, FUEL_BLUE);
}

fn draw_arc(overlay: &mut Overlay, arc: &TeleportArc, scale: f32) {
    let color = if arc.landing.is_some() { Srgb::hex(0x5fe3c0).linear(1.0) } else { Srgb::hex(0xff7a85).linear(0.6) };
    overlay.line(arc.points.iter().copied(), color, 3.0);
    if let Some((feet, normal)) = arc.landing {
        overlay.line(circle(feet + normal * 0.02, normal, 0.3 * scale), color, 3.0);
    }
}
