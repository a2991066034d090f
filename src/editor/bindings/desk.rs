//! The mouse and the pen, as motion of the view and as a pointer.

use crate::checked::Change;
use crate::editor::commands::{Command, LightCommand, Origin};
use crate::editor::tools::{Mode, Toolbox, Workbench};
use crate::editor::view::Anchor;
use crate::geometry::{Quat, Ray, Vec2, Vec3, unit};
use crate::input::{Input, Pointer};
use crate::paint::BrushKind;
use crate::scene::{Environment, Object, UndoGroup};

#[derive(Default)]
pub struct Mouse {
    /// Where in the view it took hold, and of what.
    grab: Option<(Vec2, Anchor)>,
    /// While it drags the sky.
    sky_drag: Option<UndoGroup>,
    /// What was in hand before the pen was turned over.
    set_aside: Option<BrushKind>,
}

impl Mouse {
    pub fn steer(&mut self, input: &Input, bench: &mut Workbench) {
        let Workbench { simulation, viewpoint, .. } = bench;
        let turn = input.steering.turn;
        if !simulation.is_on_foot() {
            self.steer_free_camera(input, bench);
        } else if input.steering.is_turning && simulation.hands.held(0).is_some() {
            simulation.hands.turn(0, Quat::from_scaled_axis(Vec3::new(-turn.y, turn.x, 0.0) * 2.0));
        } else if simulation.walker().area().is_none() {
            let (walker, _) = simulation.walker_mut();
            walker.turn(-turn.x);
            viewpoint.look_up(turn.y);
        }
    }

    /// Turning the pen over takes up the eraser, and turning it back the tool from before.
    pub fn follow_pen(&mut self, input: &Input, bench: &mut Workbench) {
        let kind = &mut bench.brushes.kind;
        if input.is_pen_inverted && self.set_aside.is_none() {
            self.set_aside = Some(std::mem::replace(kind, BrushKind::Eraser));
        } else if let Some(earlier) = self.set_aside.take_if(|_| !input.is_pen_inverted)
            && *kind == BrushKind::Eraser
        {
            *kind = earlier;
        }
    }

    /// One drag is one undo step.
    pub fn turn_sky(&mut self, input: &Input, bench: &Workbench) -> Option<(Command, Origin)> {
        self.sky_drag = input.steering.sky_turn.map(|_| self.sky_drag.unwrap_or_else(UndoGroup::fresh));
        let turn = input.steering.sky_turn.filter(|turn| *turn != 0.0)?;
        let degrees = (bench.scene().lighting.environment.rotation + turn.to_degrees() + 180.0).rem_euclid(360.0);
        let change = Change::<Environment>::of(|environment| environment.rotation = Some(degrees - 180.0));
        Some((LightCommand::Environment(change).into(), Origin::Person(self.sky_drag)))
    }

    fn steer_free_camera(&mut self, input: &Input, bench: &mut Workbench) {
        let is_flying = input.steering.is_turning && input.movement != Vec3::zeros();
        let grab = input.steering.grab.filter(|_| !is_flying);
        let kept = self.grab.filter(|(place, _)| Some(*place) == grab);
        self.grab = kept.or_else(|| grab.map(|place| (place, anchor_at(bench, place))));
        let mut camera = bench.viewpoint.camera;
        camera.steer(input, self.grab.map(|(_, anchor)| anchor));
        if is_flying || camera.is_orthographic || !enters_painted_model(bench, camera.pose.position) {
            bench.viewpoint.camera = camera;
        }
    }
}

fn anchor_at(bench: &Workbench, place: Vec2) -> Anchor {
    let (ray, camera) = (bench.viewpoint.view(&bench.simulation).ray(place), &bench.viewpoint.camera);
    let isolated = bench.project.paint_scope().filter(|_| bench.is_isolated());
    let is_seen = |object: &Object| isolated.as_ref().is_none_or(|scope| scope.contains(bench.scene(), object));
    match bench.layout().pick(bench.scene(), &ray, is_seen) {
        Some(picked) => Anchor::OnSurface(picked.point),
        None => Anchor::InAir(
            ray.meet_plane(camera.pivot(), camera.pose.forward()).map_or(camera.pivot(), |way| ray.at(way)),
        ),
    }
}

/// In Edit the camera may pass through walls, or it could not orbit in a room.
fn enters_painted_model(bench: &Workbench, to: Vec3) -> bool {
    let (from, scene) = (bench.viewpoint.camera.pose.position, bench.scene());
    let scope = bench.project.paint_scope().filter(|_| bench.mode() == Mode::Paint);
    let Some((direction, scope)) = unit(to - from).zip(scope) else { return false };
    let met = bench.layout().pick(scene, &Ray::new(from, direction), |object| scope.contains(scene, object));
    met.is_some_and(|met| met.distance < (to - from).norm())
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
            is_curved: true,
            ..bench.viewpoint.pointer_along(&bench.simulation, view.ray(cursor.place))
        };
        tools.point(bench, Some(pointer));
    }
}
