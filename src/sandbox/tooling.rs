//! Handing pointers to the active tool, from the mouse and from a script.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::command::{BrushKeys, Drag};
use super::{Mode, Notice, Sandbox};
use crate::checked::{self, Numbers};
use crate::geometry::{Ray, Vec3, unit};
use crate::input::{Input, Modifiers, Pointer};
use crate::paint::BrushKind;
use crate::tools::Workbench;

/// How near, in metres of the room, a hand must come to touch something.
pub const REACH: f32 = 0.05;

/// Borrows the parts of a sandbox that tools work on, and leaves the tools themselves free.
macro_rules! bench {
    ($sandbox:expr) => {
        &mut Workbench {
            document: &mut $sandbox.document,
            layout: &$sandbox.layout,
            selection: &mut $sandbox.selection,
        }
    };
}
pub(super) use bench;

impl Sandbox {
    /// Whether a tool is in the middle of something.
    pub fn is_gesturing(&self) -> bool {
        self.frame_tool.is_active() || self.carry.is_active() || self.brush_tool.is_active()
    }

    pub(super) fn point(&mut self, pointer: Option<Pointer>) {
        match self.mode {
            Mode::Edit => self.frame_tool.update(bench!(self), pointer.as_ref()),
            Mode::Paint => self.brush_tool.update(bench!(self), pointer.as_ref()),
            Mode::Walk => {}
        }
        self.pointer = pointer;
    }

    pub(super) fn use_mouse(&mut self, input: &Input) {
        let view = self.view();
        for cursor in &input.cursors {
            self.point(Some(Pointer {
                is_pressed: cursor.is_pressed,
                modifiers: input.modifiers,
                ..Pointer::along(view.ray(cursor.place))
            }));
        }
        if input.cursors.is_empty() {
            self.point(None);
        }
    }

    pub(super) fn cancel_gestures(&mut self) {
        self.frame_tool.cancel(bench!(self));
        self.carry.cancel(bench!(self));
    }

    /// Gives paint a quarter of a headset's frame, or half of a slow one.
    pub(super) fn lay_paint(&mut self, seconds: f32) {
        let deadline = Instant::now() + Duration::from_secs_f32((seconds / 2.0 - 0.003).clamp(0.003, 0.1));
        if let Err(error) = self.brush_tool.work(bench!(self), || seconds == 0.0 || Instant::now() < deadline) {
            self.fail_stroke(error);
        }
        let remarks = self.brush_tool.remarks.drain(..);
        self.notices.extend(remarks.filter_map(|remark| Notice::of_remark(&self.document.scene, remark)));
    }

    pub(super) fn drag(&mut self, drag: &Drag) -> Result<()> {
        ensure!(self.mode != Mode::Walk, "there is no tool to drag in walk mode");
        let along = |&Numbers([x, y, z, across, up, along]): &Numbers<6>| {
            let direction = unit(Vec3::new(across, up, along)).context("a ray's direction cannot be zero")?;
            Ok(Pointer::along(Ray::new(Vec3::new(x, y, z), direction)))
        };
        let reach = if self.mode == Mode::Paint { REACH.max(self.brush_tool.brush().size / 2.0) } else { REACH };
        let pointers: Vec<Pointer> = match (drag.rays.as_slice(), drag.points.as_slice()) {
            (rays @ [_, ..], []) => rays.iter().map(along).collect::<Result<_>>()?,
            ([], points @ [first, ..]) => points
                .iter()
                .map(|point| Pointer::at(point.vector(), reach, first.vector() + Vec3::z() * 0.1))
                .collect(),
            _ => bail!("a drag needs either `rays` or `points`"),
        };
        ensure!(
            drag.pressures.is_empty() || drag.pressures.len() == pointers.len(),
            "`pressures` needs one number for each sample"
        );
        ensure!(drag.pressures.iter().all(|pressure| (0.0..=1.0).contains(pressure)), "`pressures` go from 0 to 1");
        let (modifiers, real) = (Modifiers { from_centre: drag.from_centre, snap: drag.snap }, self.pointer);
        let away = Pointer { ray: None, tip: None, ..pointers[0] };
        self.point(Some(away));
        for (index, pointer) in pointers.into_iter().enumerate() {
            self.point(Some(Pointer {
                is_pressed: true,
                pressure: drag.pressures.get(index).copied().unwrap_or(1.0),
                modifiers,
                ..pointer
            }));
        }
        self.point(Some(away));
        self.pointer = real;
        Ok(())
    }

    pub(super) fn set_brush(&mut self, BrushKeys { tool, keys }: &BrushKeys) -> Result<()> {
        let kind = tool.unwrap_or(self.brush_tool.kind);
        let brush = checked::patched(&self.brush_tool.brushes[kind as usize], keys)?;
        (self.brush_tool.kind, self.brush_tool.brushes[kind as usize]) = (kind, brush);
        self.is_sized[kind as usize] |= keys.contains_key("size");
        // An eraser has no use for a colour of its own.
        if keys.contains_key("color") {
            self.brush_tool.brushes[BrushKind::Brush as usize].color = brush.color;
        }
        Ok(())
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
        let digit = 10_f32.powf(size.log10().floor());
        for (brush, _) in self.brush_tool.brushes.iter_mut().zip(self.is_sized).filter(|(_, is_sized)| !is_sized) {
            brush.size = (size / digit).round() * digit;
        }
    }

    /// What the frame would do, or is doing.
    pub fn frame_hint(&self) -> &str {
        self.frame_tool.hint(self.selection.is_some())
    }
}
