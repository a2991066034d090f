//! The sandbox as a draw list.

use super::figure::Prop;
use super::{Mode, Sandbox};
use crate::geometry::{Pose, Vec3, circle, vector};
use crate::input::Pointer;
use crate::material::Srgb;
use crate::render::{DrawList, MeshDraw, PaintDraw};
use crate::scene::{Layout, Object, Part, Scene};
use crate::tools::ACCENT;

/// With no handles, previews or figure.
pub fn scene_alone(scene: &Scene, layout: &Layout) -> DrawList {
    let draw = |object: &Object, part: &Part| {
        let slot = scene.slot_of(object, part);
        MeshDraw {
            mesh: part.mesh.clone(),
            placed: layout.placement(object.id).affine(),
            material: slot.material.clone(),
            factors: scene.factors_of(object, part),
            paint: slot
                .canvas
                .as_ref()
                .map(|canvas| PaintDraw { canvas: (object.owner().0, part.slot), layer: canvas.layer.clone() }),
            casts_shadow: true,
        }
    };
    let meshes = scene.shown().flat_map(|object| object.parts.iter().map(move |part| draw(object, part)));
    DrawList { meshes: meshes.collect(), ..DrawList::default() }
}

impl Sandbox {
    /// The point that the user attends to, and about how much of the world around it they see.
    pub(super) fn focus(&self) -> (Vec3, f32) {
        match self.rig() {
            _ if self.run.is_on_foot => (self.walker.feet(), self.walker.settings().height * 7.0),
            Some(rig) => (rig.head().position, rig.scale() * 6.0),
            None => (self.camera.pivot(), self.camera.distance * 0.7),
        }
    }

    pub fn draw_list(&self) -> DrawList {
        let mut list = DrawList { focus: Some(self.focus()), ..scene_alone(self.scene(), &self.layout) };
        let eye = self.view().pose;
        self.draw_previews(&mut list.overlay);
        self.draw_field(&mut list.overlay);
        match (self.mode, self.selection) {
            (Mode::Edit, Some(id)) => {
                let handle_angle = if self.rig().is_some() { Pointer::HEADSET_HANDLE } else { Pointer::DESKTOP_HANDLE };
                self.frame_tool.draw(
                    &mut list.overlay,
                    self.scene(),
                    &self.layout,
                    id,
                    &Pointer { handle_angle, ..Pointer::along(eye.ray()) },
                );
            }
            (Mode::Paint, _) => self.brush_tool.draw(&mut list.overlay),
            _ => {}
        }
        let (stance, height) = (self.walker.stance(self.run.share()), self.walker.settings().height);
        let is_apart = || (eye.position - stance.point(Vec3::y() * height * 0.4)).norm() > height * 0.45;
        if self.run.is_on_foot && self.rig().map_or_else(is_apart, |rig| rig.shows_figure()) {
            self.figure.draw(&mut list.meshes, &self.walker, stance);
        }
        self.draw_hands(&mut list);
        list
    }

    fn draw_hands(&self, list: &mut DrawList) {
        let Some(held) = &self.handheld else { return };
        let scale = held.rig.scale();
        list.veil = held.rig.veil();
        for (hand, aim) in (0..2).filter_map(|hand| Some((hand, held.aim(hand)?))) {
            let tip = if hand == 0 && self.mode == Mode::Paint { self.brush_tool.brush().color } else { ACCENT };
            let mut prop = Prop { meshes: &mut list.meshes, pose: aim, scale, casts_shadow: false };
            prop.limb(vector![0.0, 0.0, 0.012], vector![0.0, 0.0, 0.07], 0.006, Srgb::hex(0xd8dbe6));
            prop.limb(vector![0.0, -0.015, 0.085], vector![0.0, -0.065, 0.14], 0.017, Srgb::hex(0x444b63));
            prop.ball(vector![0.0, -0.003, 0.078], vector![0.027, 0.013, 0.032], Srgb::hex(0xd8dbe6));
            prop.ball(vector![0.0, 0.0, 0.006], Vec3::repeat(0.008), tip);
            if hand == 1 && self.run.is_on_foot && self.walker.settings().jetpack {
                self.draw_wrist_fuel(list, aim, scale);
            }
        }
        if let Some(arc) = &held.arc {
            let color =
                if arc.landing.is_some() { Srgb::hex(0x5fe3c0).linear(1.0) } else { Srgb::hex(0xff7a85).linear(0.6) };
            list.overlay.line(arc.points.iter().copied(), color, 3.0);
            arc.landing.into_iter().for_each(|(feet, normal)| {
                list.overlay.line(circle(feet + normal * 0.02, normal, 0.3 * scale), color, 3.0)
            });
        } else if let Some(ray) = held.aim(0).map(|aim| aim.ray()) {
            let pointed = || {
                self.layout
                    .pick(self.scene(), &ray, |_| true)
                    .map(|picked| picked.distance)
                    .filter(|_| self.mode != Mode::Walk)
            };
            let reach = held.headset.panel_distance.map(|metres| metres * scale).or_else(pointed);
            let length = reach.unwrap_or(if self.mode == Mode::Walk { 0.15 } else { 5.0 } * scale);
            list.pointing.line([ray.origin, ray.at(length)], ACCENT.linear(0.8), 2.0);
        }
    }

    fn draw_wrist_fuel(&self, list: &mut DrawList, aim: Pose, scale: f32) {
        let mut prop = Prop { meshes: &mut list.meshes, pose: aim, scale, casts_shadow: false };
        let (start, along) = (vector![-0.04, -0.02, 0.17], Vec3::x() * 0.08);
        prop.limb(start - Vec3::y() * 0.004, start + along - Vec3::y() * 0.004, 0.009, Srgb::hex(0x20243a));
        prop.limb(
            start + Vec3::y() * 0.002,
            start + along * self.walker.fuel() + Vec3::y() * 0.002,
            0.007,
            super::FUEL_BLUE,
        );
    }
}
