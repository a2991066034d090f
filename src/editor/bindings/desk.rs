//! The mouse and the pen, as motion of the view and as a pointer.

use crate::editor::tools::{Mode, Toolbox, Workbench};
use crate::geometry::{Quat, Vec3};
use crate::input::{Input, Pointer};

pub fn steer(input: &Input, bench: &mut Workbench) {
    let Workbench { simulation, viewpoint, .. } = bench;
    let turn = input.steering.turn;
    if !simulation.is_on_foot() {
        viewpoint.camera.steer(input);
    } else if input.steering.is_turning && simulation.hands.held(0).is_some() {
        simulation.hands.turn(0, Quat::from_scaled_axis(Vec3::new(-turn.y, turn.x, 0.0) * 2.0));
    } else if simulation.walker().area().is_none() {
        let (walker, _) = simulation.walker_mut();
        walker.turn(-turn.x);
        viewpoint.look_up(turn.y);
    }
}

/// In Walk mode the mouse steers, and the pointer is the middle of the view.
pub fn point(input: &Input, bench: &mut Workbench, tools: &mut Toolbox) {
    let view = bench.viewpoint.view(&bench.simulation);
    if bench.mode() == Mode::Walk {
        return tools.point(bench, Some(Pointer { is_pressed: input.is_using, ..Pointer::along(view.pose.ray()) }));
    }
    if input.cursors.is_empty() {
        tools.point(bench, None);
    }
    for cursor in &input.cursors {
        let pointer = Pointer {
            is_pressed: cursor.is_pressed,
            pressure: cursor.pressure,
            modifiers: input.modifiers,
            facing: view.pose.rotation,
            ..Pointer::along(view.ray(cursor.place))
        };
        tools.point(bench, Some(pointer));
    }
}
