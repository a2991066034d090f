//! The editor as a draw list.

use std::sync::{Arc, LazyLock};

use super::figure::Prop;
use super::{Composites, Editor, Mode};
use crate::editor::tools::ACCENT;
use crate::geometry::{Mesh, Pose, Vec3, circle, vector};
use crate::input::Pointer;
use crate::material::{Alpha, Material, Srgb};
use crate::paint::{Channel, Role};
use crate::render::{DrawList, LightDraw, MeshDraw};
use crate::scene::{Layout, LightKind, Object, Part, Scene};

/// With no handles, previews or figure.
pub fn scene_alone(scene: &Scene, layout: &Layout, composites: &Composites) -> DrawList {
    DrawList {
        meshes: scene.shown().flat_map(|object| draws_of(scene, layout, composites, object, None)).collect(),
        lights: lights_of(scene, layout),
        ..DrawList::default()
    }
}

fn lights_of(scene: &Scene, layout: &Layout) -> Vec<LightDraw> {
    let draw = |object: &Arc<Object>| {
        let (light, pose) =
            (object.properties.light.filter(|_| scene.is_shown(object))?, layout.placement(object.id).pose);
        let color = Vec3::from_column_slice(&light.color.linear(1.0)[..3]) * light.intensity;
        Some(match light.kind {
            LightKind::Directional => LightDraw::directional(pose, color),
            LightKind::Point => LightDraw::point(pose, color, light.range),
            LightKind::Spot => LightDraw::point(pose, color, light.range)
                .within_cone(light.inner_angle.to_radians(), light.outer_angle.to_radians()),
        })
    };
    scene.objects().iter().filter_map(draw).collect()
}

/// With a `flat` channel, that alone and unlit.
fn draws_of(
    scene: &Scene,
    layout: &Layout,
    composites: &Composites,
    object: &Object,
    flat: Option<&Channel>,
) -> Vec<MeshDraw> {
    static UNLIT: LazyLock<Arc<Material>> = LazyLock::new(|| Arc::new(Material { unlit: true, ..Material::default() }));
    let owner = scene.get(object.owner()).unwrap_or(object);
    let draw = |part: &Part| {
        let (material, mut factors) = flat.map_or_else(
            || (&owner.slots[part.slot].material, scene.factors_of(object, part)),
            |_| (&*UNLIT, UNLIT.factors),
        );
        let paint = Role::DRIVING.map(|(role, name)| match flat {
            Some(channel) => composites.draw(owner, channel, part.slot, true).filter(|_| role == Role::BaseColor),
            None => composites.draw(owner, owner.channel(name)?, part.slot, false),
        });
        // Base colour has an alpha, even where the material had no use for one.
        if flat.is_none() && factors.alpha == Alpha::Opaque && paint[0].as_ref().is_some_and(|paint| paint.covers) {
            factors.alpha = Alpha::Mask(0.5);
        }
        MeshDraw {
            mesh: part.mesh.clone(),
            placed: layout.placement(object.id).affine(),
            material: material.clone(),
            factors,
            paint,
            glow: owner
                .pulling_channels()
                .filter(|_| flat.is_none())
                .find_map(|name| composites.draw(owner, owner.channel(name)?, part.slot, false)),
            casts_shadow: true,
        }
    };
    let draw_wire = |mesh: &Arc<Mesh>| MeshDraw {
        mesh: mesh.clone(),
        placed: layout.placement(object.id).affine(),
        material: UNLIT.clone(),
        factors: UNLIT.factors,
        paint: Default::default(),
        glow: None,
        casts_shadow: false,
    };
    object.parts.iter().map(draw).chain(object.wires.iter().map(draw_wire)).collect()
}

impl Editor {
    /// The point that the user attends to, and about how much of the world around it they see.
    pub(super) fn focus(&self) -> (Vec3, f32) {
        match self.rig() {
            _ if self.run.is_on_foot => (self.walker.feet(), self.walker.settings().height * 7.0),
            Some(rig) => (rig.head().position, rig.scale() * 6.0),
            None => (self.camera.pivot(), self.camera.distance * 0.7),
        }
    }

    pub fn draw_list(&self) -> DrawList {
        let is_selected = |object: &Object| self.selected().is_some_and(|selected| selected.owner() == object.owner());
        let flat = self
            .active_channel()
            .filter(|_| self.mode == Mode::Paint && self.options.flat)
            .map(|(_, channel)| &**channel);
        let shown = self.scene().shown().filter(|object| !self.brush_tool.is_isolated || is_selected(object));
        let meshes = shown.flat_map(|object| {
            draws_of(self.scene(), &self.layout, &self.composites, object, flat.filter(|_| is_selected(object)))
        });
        let mut list = DrawList {
            meshes: meshes.collect(),
            lights: lights_of(self.scene(), &self.layout),
            focus: Some(self.focus()),
            ..DrawList::default()
        };
        let eye = self.view().pose;
        if !self.brush_tool.is_isolated {
            self.draw_previews(&mut list.overlay);
        }
        self.draw_field(&mut list.overlay);
        match self.mode {
            Mode::Edit => {
                let handle_angle = if self.rig().is_some() { Pointer::HEADSET_HANDLE } else { Pointer::DESKTOP_HANDLE };
                let pointer = Pointer { handle_angle, facing: eye.rotation, ..Pointer::along(eye.ray()) };
                self.draw_markers(&mut list.overlay, &pointer);
                self.frame_tool.draw(
                    &mut list.overlay,
                    (self.scene(), &self.layout, &self.world),
                    &self.selection,
                    &pointer,
                );
            }
            Mode::Paint => self.brush_tool.draw(&mut list.overlay, eye.position),
            Mode::Walk => {}
        }
        let (stance, height) = (self.walker.stance(self.run.share()), self.walker.settings().height);
        let is_apart = || (eye.position - stance.point(Vec3::y() * height * 0.4)).norm() > height * 0.45;
        if self.run.is_on_foot && self.rig().map_or_else(is_apart, |rig| rig.shows_figure()) {
            self.figure.draw(&mut list.meshes, &self.walker, stance);
        }
        self.draw_paintballs(&mut list);
        self.draw_hands(&mut list);
        list
    }

    fn draw_hands(&self, list: &mut DrawList) {
        let Some(held) = &self.vr_bindings else { return };
        let scale = held.rig.scale();
        list.veil = held.rig.veil();
        for (hand, aim) in (0..2).filter_map(|hand| Some((hand, held.aim(hand)?))) {
            let tip = if hand == 0 && (self.mode == Mode::Paint || self.is_armed()) {
                self.brush_tool.ink().shown_color()
            } else {
                ACCENT
            };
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
            let is_short = self.mode == Mode::Walk || self.is_armed();
            let pointed =
                || self.layout.pick(self.scene(), &ray, |_| true).map(|picked| picked.distance).filter(|_| !is_short);
            let reach = held.headset.panel_distance.map(|metres| metres * scale).or_else(pointed);
            let length = reach.unwrap_or(if is_short { 0.15 } else { 5.0 } * scale);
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
