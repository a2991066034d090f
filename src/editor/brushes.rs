//! The brushes' settings and presets, the eyedropper, and strokes in the UV view.

use anyhow::{Context, Result, anyhow, ensure};

use super::command::{BrushKeys, UvDrag};
use super::tool_routing::{bench, pressures};
use super::{Editor, Mode, Notice, Severity};
use crate::checked;
use crate::editor::tools::Workbench;
use crate::geometry::{Vec2, weights_on};
use crate::material::Srgb;
use crate::paint::{Brush, BrushKind, Channel, Composite, Preset, Role};
use crate::profile::{Profile, read_tip};
use crate::scene::{Object, Picked};

impl Editor {
    pub(super) fn set_brush(&mut self, BrushKeys { tool, keys }: &BrushKeys) -> Result<()> {
        let kind = tool.unwrap_or(self.brush_tool.kind);
        let index = kind.settings_index();
        let brush: Brush = checked::patched(&self.brush_tool.brushes[index], keys)?;
        if keys.contains_key("tip") {
            self.brush_tool.tips[index] = brush.tip.as_deref().map(read_tip).transpose()?;
        }
        // An eraser has no use for a colour of its own.
        if keys.contains_key("color") {
            self.brush_tool.brushes[0].color = brush.color;
        }
        self.is_sized[index] |= keys.contains_key("size");
        let was_gravity = self.brush_tool.is_gravity();
        (self.brush_tool.kind, self.brush_tool.brushes[index]) = (kind, brush);
        self.follow_gravity_brush(was_gravity, keys.contains_key("size"));
        Ok(())
    }

    /// A path needs another size than a line does, and colour does not belong in its channel.
    pub(super) fn follow_gravity_brush(&mut self, was_gravity: bool, is_sized: bool) {
        if was_gravity != self.brush_tool.is_gravity() {
            self.is_sized = [is_sized, false];
            self.brush_tool.choices.leave_channel(Channel::GRAVITY);
            self.fit_brushes();
        }
    }

    /// Gives the brushes a round size that suits the view and the selection.
    pub(super) fn fit_brushes(&mut self) {
        let by_view = match self.rig() {
            Some(rig) => rig.scale() * 0.06,
            None if self.run.is_on_foot => self.scene().player.height * 0.1,
            None => self.camera.distance * 0.025,
        };
        let members = self.selected().map(|object| self.scene().members(object.owner())).unwrap_or_default();
        let bounds = self.layout.bounds(members.iter().map(|member| &**member));
        let size = if bounds.is_empty() { by_view } else { by_view.min(bounds.radius() * 0.2) }.max(1e-4);
        let size = if self.brush_tool.is_gravity() { self.scene().player.height } else { size };
        let digit = 10_f32.powf(size.log10().floor());
        for (brush, _) in self.brush_tool.brushes.iter_mut().zip(self.is_sized).filter(|(_, is_sized)| !is_sized) {
            brush.size = (size / digit).round() * digit;
        }
    }

    /// Reads the user's own presets, and keeps later ones in the same place.
    pub fn use_profile(&mut self, profile: Profile) {
        for preset in profile.presets() {
            match preset {
                Ok(preset) => self.presets.push(preset),
                Err(error) => self.notices.push(Notice { severity: Severity::Warning, ..Notice::error(&error) }),
            }
        }
        self.profile = Some(profile);
    }

    pub fn presets(&self) -> &[Preset] {
        &self.presets
    }

    /// The user's own comes before a built-in one of the same name.
    pub(super) fn apply_preset(&mut self, name: &str) -> Result<()> {
        let unknown =
            || anyhow!(checked::unknown("preset", name, self.presets.iter().map(|preset| preset.name.as_str())));
        let preset = self.presets.iter().rfind(|preset| preset.name == name).ok_or_else(unknown)?;
        let tool = &mut self.brush_tool;
        let (was_gravity, is_own) = (tool.is_gravity(), preset.is_own);
        tool.kind = if tool.kind == BrushKind::Eraser && !preset.brush.gravity { tool.kind } else { BrushKind::Brush };
        let index = tool.kind.settings_index();
        let Brush { color, size, uv_size, symmetry, fill, .. } = tool.brushes[index].clone();
        let brush = Brush { symmetry, fill, ..preset.brush.clone() };
        (tool.brushes[index], tool.tips[index]) =
            (if preset.is_own { brush } else { Brush { color, size, uv_size, ..brush } }, preset.tip.clone());
        self.is_sized[index] |= is_own;
        self.follow_gravity_brush(was_gravity, is_own);
        Ok(())
    }

    fn profile(&self) -> Result<&Profile> {
        self.profile.as_ref().context("there is no folder of the user's own to keep presets in")
    }

    pub(super) fn save_preset(&mut self, name: &str) -> Result<()> {
        ensure!(!name.trim().is_empty(), "a preset needs a name");
        let tool = &self.brush_tool;
        let preset = Preset {
            name: name.into(),
            brush: tool.brush().clone(),
            tip: tool.tips[tool.kind.settings_index()].clone(),
            is_own: true,
        };
        let kept = self.profile()?.keep_preset(&preset)?;
        self.presets.retain(|other| !other.is_own || other.name != name);
        self.presets.push(kept);
        Ok(())
    }

    pub(super) fn delete_preset(&mut self, name: &str) -> Result<()> {
        self.profile()?.delete_preset(name)?;
        self.presets.retain(|other| !other.is_own || other.name != name);
        Ok(())
    }

    pub(super) fn drag_in_image(&mut self, drag: &UvDrag) -> Result<()> {
        ensure!(self.mode == Mode::Paint, "the UV view is painted in `paint` mode");
        ensure!(
            drag.points.iter().flat_map(|point| point.0).all(|part| part.abs() <= 100.0),
            "`points` are UVs, which go from 0 to 1"
        );
        let points: Vec<(Vec2, f32)> = drag
            .points
            .iter()
            .map(|point| point.vector())
            .zip(pressures(&drag.pressures, drag.points.len())?)
            .collect();
        if self.brush_tool.kind != BrushKind::Eyedropper || self.brush_tool.is_held_in_image() {
            return self.brush_tool.drag_in_image(bench!(self), drag.material, &points, drag.hold);
        }
        let owner = self.selected_owner().context("nothing is selected")?;
        self.take_color(points.last().and_then(|(uv, _)| {
            self.value_in_image(owner, self.brush_tool.choices.channel_name(owner), drag.material, *uv)
        }));
        self.brush_tool.kind = if drag.hold { BrushKind::Eyedropper } else { BrushKind::Brush };
        Ok(())
    }

    fn take_color(&mut self, value: Option<[u8; 4]>) {
        if let Some([red, green, blue, _]) = value.filter(|value| value[3] > 0) {
            self.brush_tool.brushes[0].color = Srgb([red, green, blue]);
        }
    }

    fn value_in_image(&self, owner: &Object, channel: &str, texture_set: usize, uv: Vec2) -> Option<[u8; 4]> {
        let channel = owner.channel(channel).filter(|channel| texture_set < channel.sizes.len())?;
        let shown =
            [false, true].into_iter().find_map(|is_whole| self.composites.get(owner, channel, texture_set, is_whole));
        Some(Composite::value_at(
            channel,
            shown.map(|shown| &*shown.base).unwrap_or(&self.scene().base_layer(owner, channel, texture_set)),
            texture_set,
            uv,
        ))
    }

    /// Takes the value, unlit, that any object has in the channel that is being painted.
    pub(super) fn drop_color(&mut self, picked: &Picked) {
        let value = || {
            let (object, (part, triangle)) = (self.scene().get(picked.object)?, picked.triangle?);
            let (owner, part, placement) =
                (self.scene().get(object.owner())?, &object.parts[part], self.layout.placement(object.id));
            let vertices = part.mesh.triangles[triangle as usize];
            let weights = weights_on(picked.point, part.mesh.corners(vertices).map(|corner| placement.point(corner)));
            let uv = (0..3)
                .filter_map(|corner| Some(part.mesh.paint_uvs.get(vertices[corner] as usize)? * weights[corner]))
                .sum();
            let name = self.brush_tool.choices.channel_name(self.selected_owner().unwrap_or(owner));
            // Where it is bare, a texel that several triangles share cannot speak for this one.
            let shown = owner.channel(name).and_then(|channel| self.composites.get(owner, channel, part.slot, false));
            let is_bare = shown.is_some_and(|shown| !shown.covers() && shown.raster.sample(uv)[3] == 0);
            self.value_in_image(owner, name, part.slot, uv)
                .filter(|_| !is_bare)
                .or_else(|| Some(owner.underlay(Role::of(name), part.slot).at(&part.mesh, triangle, weights)))
        };
        self.take_color(value());
    }
}
