//! Handing pointers to the active tool, from the mouse and from a script.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::command::Drag;
use super::{Editor, Mode, Notice};
use crate::checked::Numbers;
use crate::editor::tools::{Remark, Workbench};
use crate::geometry::{Ray, Vec3, unit};
use crate::input::{Input, Modifiers, Pointer};

/// How near, in metres of the room, a hand must come to touch something.
pub const REACH: f32 = 0.05;

/// Borrows the parts of an editor that tools work on, and leaves the tools themselves free.
macro_rules! bench {
    ($editor:expr) => {
        &mut Workbench {
            document: &mut $editor.document,
            layout: &$editor.layout,
            world: &$editor.world,
            options: $editor.frame_options,
            selection: &mut $editor.selection,
        }
    };
}
pub(super) use bench;

impl Editor {
    /// Whether a tool is in the middle of something.
    pub fn is_gesturing(&self) -> bool {
        self.frame_tool.is_active() || self.carry.is_active() || self.brush_tool.is_active()
    }

    /// Whether paintballs have landed whose marks are not laid yet.
    pub fn is_splashing(&self) -> bool {
        self.brush_tool.is_splashing()
    }

    pub(super) fn point(&mut self, pointer: Option<Pointer>) {
        let is_armed = self.is_armed();
        match self.mode {
            // A paintball's mark has the one transaction.
            Mode::Edit if self.brush_tool.is_active() => {}
            Mode::Edit => self.frame_tool.update(bench!(self), pointer.as_ref()),
            Mode::Paint => self.brush_tool.update(bench!(self), pointer.as_ref().filter(|_| !is_armed)),
            Mode::Walk => {}
        }
        self.pointer = pointer;
        self.pull_trigger(pointer);
    }

    pub(super) fn use_mouse(&mut self, input: &Input) {
        let view = self.view();
        if self.mode == Mode::Walk {
            // The click that throws must not go on to shoot.
            let is_pressed = input.is_using
                && (!self.was_using || self.pointer.is_some_and(|last| last.is_pressed))
                && self.is_armed();
            self.use_desk_hand(input.is_using);
            return self.point(Some(Pointer { is_pressed, ..Pointer::along(view.pose.ray()) }));
        }
        for cursor in &input.cursors {
            self.point(Some(Pointer {
                is_pressed: cursor.is_pressed && (self.is_gesturing() || !self.is_editing_elsewhere()),
                pressure: cursor.pressure,
                modifiers: input.modifiers,
                facing: view.pose.rotation,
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

    /// Gives paint a seventh of a headset's frame, or half of a slow one.
    pub(super) fn lay_paint(&mut self, seconds: f32) {
        let deadline = Instant::now() + Duration::from_secs_f32((seconds / 2.0 - 0.004).clamp(0.0015, 0.1));
        let has_time = || seconds == 0.0 || Instant::now() < deadline;
        self.brush_tool.work(bench!(self), has_time);
        // Commands that waited for the last mark go first, or a long burst would shut them out.
        let is_free =
            !self.is_gesturing() && !self.is_editing_elsewhere() && (self.queue.is_empty() || !self.world.is_ready());
        while is_free && has_time() && self.brush_tool.begin_splash(bench!(self)) {
            self.brush_tool.work(bench!(self), has_time);
        }
        for remark in std::mem::take(&mut self.brush_tool.remarks) {
            match remark {
                Remark::Refused(error) => self.fail_stroke(error),
                Remark::Dropper(picked) => self.drop_color(&picked),
                remark => self.notices.extend(Notice::of_remark(self.scene(), remark)),
            }
        }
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
        let pressures = pressures(&drag.pressures, pointers.len())?;
        let (modifiers, real) = (
            Modifiers { from_centre: drag.from_centre, snap: drag.snap, straight: drag.straight || drag.add },
            self.pointer,
        );
        // A box that is dragged has its sides along the camera's, if the rays start there.
        let (view, first) = (self.view().pose, pointers[0]);
        let facing = if (first.eye - view.position).norm() < 1e-3 { view.rotation } else { first.facing };
        let away = Pointer { ray: None, tip: None, ..pointers[0] };
        self.point(Some(away));
        for (pointer, pressure) in pointers.into_iter().zip(pressures) {
            self.point(Some(Pointer { is_pressed: true, pressure, modifiers, facing, ..pointer }));
        }
        self.point(Some(away));
        self.pointer = real;
        Ok(())
    }

    /// What the frame would do, or is doing.
    pub fn frame_hint(&self) -> &str {
        self.frame_tool.hint(self.selection.active().is_some())
    }
}

/// One for each sample of a drag: those that are given, or else full.
pub(super) fn pressures(given: &[f32], samples: usize) -> Result<Vec<f32>> {
    crate::limits::SAMPLES.check(samples)?;
    ensure!(given.is_empty() || given.len() == samples, "`pressures` needs one number for each sample");
    ensure!(given.iter().all(|pressure| (0.0..=1.0).contains(pressure)), "`pressures` go from 0 to 1");
    Ok(if given.is_empty() { vec![1.0; samples] } else { given.to_vec() })
}
