//! Small signs, in Edit mode, for what has no surface: lights, forces by themselves, sounds and the player's start; and
//! lines from triggers to what they act on.

use crate::editor::tools::{AXIS_COLORS, Workbench};
use crate::geometry::{Pose, Vec3, circle, vector};
use crate::material::Srgb;
use crate::render::Overlay;
use crate::scene::{Light, LightKind};

const TRIGGER: Srgb = Srgb::hex(0xff8ad8);
const START: Srgb = Srgb::hex(0x5fe3c0);

pub fn draw(bench: &Workbench, overlay: &mut Overlay) {
    let (scene, pointer) = (bench.scene(), bench.gaze());
    if scene.objects().is_empty() {
        draw_grid(overlay);
    }
    if let Some(pose) = bench.simulation.unmarked_start(scene).or(scene.objects().is_empty().then(Pose::default)) {
        draw_start(overlay, pose, scene.player.height);
    }
    draw_triggers(bench, overlay);
    for object in scene.notable().filter(|object| object.has_marker() && scene.is_shown(object)) {
        let (pose, properties) = (bench.layout().placement(object.id).pose, &object.properties);
        let size = pointer.handle_size(pose.position) * 1.6;
        let across = |x: f32, y: f32| pose.position + pointer.facing * vector![x, y, 0.0] * size;
        if let Some(light) = properties.light {
            let color = light.color.linear(1.0);
            overlay.line(circle(pose.position, pointer.facing * Vec3::z(), size * 0.7), color, 2.0);
            for (sine, cosine) in (0..8_u8).map(|ray| (f32::from(ray) * std::f32::consts::FRAC_PI_4).sin_cos()) {
                overlay.line([1.1, 1.7].map(|out| across(cosine * out, sine * out)), color, 1.5);
            }
            if bench.project.selection.contains(object.id) {
                draw_beam(overlay, pose, &light);
            }
        } else if properties.start {
            draw_start(overlay, pose, scene.player.height);
        } else if let Some(Ok(index)) =
            properties.forces.first().map(|force| scene.force_types.index_of(&force.type_name))
        {
            let diamond = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0), (1.0, 0.0)];
            overlay.line(diamond.map(|(x, y)| across(x, y)), scene.force_types.all()[index].color.linear(1.0), 2.0);
        } else if properties.sound.is_some() {
            for out in [0.4, 0.9, 1.4] {
                let wave = (-4..=4_i8)
                    .map(|step| (f32::from(step) * 0.2).sin_cos())
                    .map(|(sine, cosine)| across(cosine * out - 0.6, sine * out));
                overlay.line(wave, TRIGGER.linear(1.0), 2.0);
            }
        } else {
            overlay.line(circle(pose.position, pointer.facing * Vec3::z(), size), TRIGGER.linear(1.0), 2.0);
        }
    }
}

/// Those of the selection, and those that act on it, stand out.
fn draw_triggers(bench: &Workbench, overlay: &mut Overlay) {
    let (scene, selection) = (bench.scene(), &bench.project.selection);
    let place = |id| bench.layout().placement(id).pose.position;
    for source in
        scene.notable_owners().filter(|owner| !owner.properties.trigger.is_empty() && !owner.properties.scattered)
    {
        for target in source.properties.actions().filter_map(|action| scene.find(action.target()?).ok()) {
            let (strength, width) =
                if selection.contains(source.id) || selection.contains(target.id) { (1.0, 2.5) } else { (0.45, 1.5) };
            let (from, to) = (place(source.id), place(target.id));
            let tip = (to - from).cap_magnitude(bench.gaze().handle_size(to) * 8.0);
            overlay.line([from, to - tip], TRIGGER.linear(strength), width);
            overlay.arrow(to - tip, tip, TRIGGER.linear(strength), width);
        }
    }
}

/// Squares of a metre on the ground plane, which fade away from the origin.
fn draw_grid(overlay: &mut Overlay) {
    const REACH: i8 = 12;
    for (line, step) in (-REACH..=REACH).flat_map(|line| (-REACH..REACH).map(move |step| (line, step))) {
        let (across, along) = (f32::from(line), f32::from(step));
        let strength = (1.0 - across.hypot(along + 0.5) / f32::from(REACH)).max(0.0);
        for (axis, other) in [(0, 2), (2, 0)] {
            let color = if line == 0 { AXIS_COLORS[axis].linear(strength) } else { Srgb::WHITE.linear(strength * 0.2) };
            overlay.line([along, along + 1.0].map(|end| Vec3::ith(axis, end) + Vec3::ith(other, across)), color, 1.0);
        }
    }
}

fn draw_beam(overlay: &mut Overlay, pose: Pose, light: &Light) {
    let (color, length) = (light.color.linear(0.6), if light.range > 0.0 { light.range } else { 3.0 });
    match light.kind {
        LightKind::Directional => overlay.arrow(pose.position, pose.forward() * 3.0, color, 1.5),
        LightKind::Point => {
            (0..3).for_each(|axis| overlay.line(circle(pose.position, Vec3::ith(axis, 1.0), light.range), color, 1.5))
        }
        LightKind::Spot => {
            let (sine, cosine) = light.outer_angle.to_radians().sin_cos();
            let rim = circle(pose.ray().at(length * cosine), pose.forward(), length * sine);
            rim.iter().step_by(rim.len() / 4).for_each(|&end| overlay.line([pose.position, end], color, 1.5));
            overlay.line(rim, color, 1.5);
        }
    }
}

/// A figure as tall as the walker, on a ring, with an arrow for the way that it faces.
fn draw_start(overlay: &mut Overlay, pose: Pose, height: f32) {
    let (color, at) = (START.linear(1.0), |x: f32, y: f32| pose.point(vector![x, y, 0.0] * height));
    overlay.line(circle(at(0.0, 0.01), pose.up(), height * 0.2), color, 2.0);
    overlay.line(circle(at(0.0, 0.91), pose.forward(), height * 0.09), color, 2.0);
    overlay.line([at(-0.1, 0.0), at(0.0, 0.45), at(0.1, 0.0)], color, 2.0);
    overlay.line([at(-0.16, 0.5), at(0.0, 0.76), at(0.16, 0.5)], color, 2.0);
    overlay.line([at(0.0, 0.45), at(0.0, 0.82)], color, 2.0);
    overlay.arrow(at(0.0, 0.01), pose.forward() * height * 0.45, color, 2.0);
}
