//! The brush, the eraser, the fill and the eyedropper, on the model and in the UV view.

mod choices;
mod gesture;
mod splashes;

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Context, Error, Result, ensure};
pub use choices::Choices;
use gesture::{Brief, BrushGesture, InputSample, Targets};
pub use splashes::Splash;

use super::{Selection, Workbench, under_pointer};
use crate::forces::Force;
use crate::geometry::uv::Verdict;
use crate::geometry::{Affine, Ray, Vec2, Vec3, circle};
use crate::input::Pointer;
use crate::material::Srgb;
use crate::paint::{Brush, BrushKind, Channel, Ink, Tip};
use crate::render::Overlay;
use crate::scene::{CanvasRequest, ObjectId, Picked};

const MOST_RECENT_COLORS: usize = 12;

/// Something for the editor to tell the user, or to do.
pub enum Remark {
    /// For each material that got UVs for its paint, what its own were like and whether they were replaced.
    Prepared(ObjectId, Vec<(Verdict, bool)>),
    UnusableTriangles(usize),
    /// The press was on an object that is not selected.
    NotSelected(ObjectId),
    Refused(Error),
    /// The eyedropper is on this spot.
    Dropper(Picked),
}

#[derive(Default)]
pub struct BrushTool {
    pub kind: BrushKind,
    /// The brush's and the eraser's, each with the image that its tip names.
    pub brushes: [Brush; 2],
    pub tips: [Option<Arc<Tip>>; 2],
    pub choices: Choices,
    /// The latest first.
    pub recent_colors: Vec<Srgb>,
    /// The longest side that the graphics device can hold, once that is known.
    pub largest: Option<u32>,
    /// Only the selection is there to be pointed at.
    pub is_isolated: bool,
    pub remarks: Vec<Remark>,
    gesture: Option<BrushGesture>,
    targets: Targets,
    /// The marks of paintballs that are yet to be laid.
    splashes: VecDeque<Splash>,
    /// Input that came after a stroke ended, while its dabs were still being laid.
    waiting: Vec<Pointer>,
    /// The pointer in the last update, if it was pressed.
    pressed: Option<Pointer>,
    /// What makes one undo step of the strokes of one press, as a path goes from object to object.
    press: Option<crate::scene::UndoGroup>,
    /// The rest of this press does nothing.
    is_spent: bool,
    /// While a straight line is being aimed: its start.
    line: Option<Pointer>,
    /// Where the last stroke ended, on the surface.
    last_end: Option<Vec3>,
    /// What is under the brush, and whether paint can go there.
    spot: Option<(Picked, bool)>,
}

impl BrushTool {
    pub fn brush(&self) -> &Brush {
        &self.brushes[self.kind.settings_index()]
    }

    /// Whether the brush, and the eraser with it, work on gravity.
    pub fn is_gravity(&self) -> bool {
        self.brushes[0].gravity
    }

    /// What the tool in hand leaves.
    pub fn ink(&self) -> Ink {
        let (gravity, brush) = (self.is_gravity(), self.brush().clone());
        let brush = Brush { gravity, color: if gravity { Srgb::WHITE } else { brush.color }, ..brush };
        Ink { brush, kind: self.kind, tip: self.tips[self.kind.settings_index()].clone(), alpha_lock: false }
    }

    /// The one object that takes paint, if there is one. A path goes wherever it is pointed, and so does the first
    /// stroke while several objects are selected.
    fn only(&self, bench: &Workbench) -> Option<ObjectId> {
        let painting = self.gesture.as_ref().map(|gesture| gesture.brief.owner);
        let is_free = self.is_gravity() || bench.selection.all().len() > 1;
        if is_free && !self.is_isolated { painting } else { bench.selected_owner() }
    }

    pub fn request(&self, channel: &str) -> CanvasRequest {
        let plain = CanvasRequest::of(channel);
        CanvasRequest { largest: self.largest.unwrap_or(plain.largest), ..plain }
    }

    pub fn is_active(&self) -> bool {
        self.gesture.is_some() || !self.waiting.is_empty()
    }

    /// Whether a stroke in the UV view is waiting for its next points.
    pub fn is_held_in_image(&self) -> bool {
        self.gesture.as_ref().is_some_and(|gesture| gesture.is_held && gesture.brief.texture_set.is_some())
    }

    pub fn preparing(&self) -> Option<f32> {
        self.gesture.as_ref()?.preparing()
    }

    pub fn is_in_contact(&self) -> bool {
        self.pressed.is_some() && self.gesture.is_some() && self.spot.is_some_and(|spot| spot.1)
    }

    /// `None` while there is no pointer, which ends a stroke and keeps it.
    pub fn update(&mut self, bench: &mut Workbench, pointer: Option<&Pointer>) {
        let pressed = pointer.copied().filter(|pointer| pointer.is_pressed);
        let (scene, selected) = (&bench.document.scene, self.only(bench));
        let find = |only: Option<ObjectId>| {
            under_pointer(scene, bench.layout, pointer?, false, |object| only.is_none_or(|only| object.owner() == only))
        };
        let is_dropping = self.gesture.is_none()
            && (self.kind == BrushKind::Eyedropper || pointer.is_some_and(|pointer| pointer.modifiers.snap));
        let wanted = find(selected.filter(|_| !is_dropping || self.is_isolated));
        let other = (wanted.is_none() && selected.is_some() && !self.is_isolated).then(|| find(None)).flatten();
        self.spot = wanted.or(other).map(|picked| (picked, wanted.is_some()));
        if self.gesture.as_ref().is_some_and(|gesture| !gesture.is_held || gesture.brief.texture_set.is_some()) {
            if pressed.is_some() || self.waiting.last().is_some_and(|last| last.is_pressed) {
                self.waiting.push(pointer.copied().unwrap_or(Pointer::along(Ray::new(Vec3::zeros(), Vec3::y()))));
            }
            return;
        }
        let earlier = std::mem::replace(&mut self.pressed, pressed);
        if earlier.is_none() && pressed.is_some() {
            self.press = Some(crate::scene::UndoGroup::fresh());
        }
        match pressed {
            None => self.release(bench, earlier),
            Some(pointer) if is_dropping && self.line.is_none() => {
                // A hand's touch has no triangle, so it becomes a short ray.
                let ray_onto = |picked: Picked| {
                    bench.layout.pick(
                        scene,
                        &Ray::new(picked.point + picked.normal * pointer.reach, -picked.normal),
                        |object| object.id == picked.object,
                    )
                };
                self.remarks.extend(
                    wanted
                        .and_then(|picked| picked.triangle.map(|_| picked).or_else(|| ray_onto(picked)))
                        .map(Remark::Dropper),
                );
                self.is_spent = true;
            }
            Some(_) if self.is_spent || self.line.is_some() => {}
            Some(pointer) if earlier.is_none() && pointer.modifiers.straight => self.line = Some(pointer),
            Some(pointer) => {
                self.remarks.extend(
                    other
                        .and_then(|picked| scene.get(picked.object))
                        .filter(|_| earlier.is_none())
                        .map(|object| Remark::NotSelected(object.owner())),
                );
                self.advance(bench, earlier, pointer);
            }
        }
    }

    /// Takes the stroke from one pressed pointer on to the next, and begins it once it meets something.
    fn advance(&mut self, bench: &mut Workbench, from: Option<Pointer>, to: Pointer) {
        let mut samples = vec![to];
        let (scene, selected) = (&bench.document.scene, self.only(bench));
        let is_wanted = |object: &crate::scene::Object| selected.is_none_or(|only| object.owner() == only);
        let met = under_pointer(scene, bench.layout, &to, false, is_wanted);
        self.last_end = met.map(|picked| picked.point).or(self.last_end);
        if self.gesture.is_none() {
            // A quick stroke can cross a thing between two samples that both miss it.
            let crossed = from
                .into_iter()
                .flat_map(|from| rays_between(&from, &to))
                .find_map(|ray| bench.layout.pick(scene, &ray, is_wanted));
            let Some(owner) = met
                .filter(|_| self.is_gravity())
                .or(crossed)
                .or(met)
                .and_then(|picked| scene.get(picked.object))
                .map(|object| object.owner())
            else {
                return;
            };
            samples.splice(..0, from);
            if let Err(error) = self.begin(bench, owner, None) {
                self.remarks.push(Remark::Refused(error));
                self.is_spent = true;
            }
        }
        let Some(gesture) = &mut self.gesture else { return };
        let (start, now) = (gesture.brief.start.pose, bench.layout.placement(gesture.brief.owner).pose);
        let back = if now == start { Affine::default() } else { (start * now.inverse()).affine() };
        for pointer in samples {
            let moved = Pointer {
                ray: pointer.ray.map(|ray| back.ray(&ray)),
                tip: pointer.tip.map(|tip| back.point(tip)),
                ..pointer
            };
            gesture.take(InputSample::OnModel(moved), &mut self.targets);
        }
        // A path that has come to another object ends on this one, and takes up the same pointer again there.
        let scene = &bench.document.scene;
        let is_other =
            |object: &crate::scene::Object| object.owner() != gesture.brief.owner && !scene.is_locked(object.id);
        let front =
            || under_pointer(scene, bench.layout, &to, false, |_| true).and_then(|picked| scene.get(picked.object));
        if gesture.brief.ink.brush.gravity
            && !self.is_isolated
            && self.pressed.is_some()
            && front().is_some_and(is_other)
        {
            gesture.is_held = false;
            self.pressed = from.or(self.pressed);
            self.waiting.push(to);
        }
    }

    /// A straight line is laid now. One that was only a click goes on from the last stroke's end.
    fn release(&mut self, bench: &mut Workbench, last: Option<Pointer>) {
        if let Some((start, end)) = self.line.take().zip(last) {
            let onto = |point: Vec3| Pointer {
                ray: end.ray.map(|ray| Ray::new(ray.origin, (point - ray.origin).normalize())),
                tip: end.tip.map(|_| point),
                ..end
            };
            let start = self.last_end.filter(|_| (start.ray, start.tip) == (end.ray, end.tip)).map_or(start, onto);
            self.advance(bench, Some(start), end);
        }
        if std::mem::take(&mut self.is_spent) && self.kind == BrushKind::Eyedropper {
            self.kind = BrushKind::Brush;
        }
        self.gesture.iter_mut().for_each(|gesture| gesture.is_held = false);
    }

    fn begin(&mut self, bench: &mut Workbench, owner: ObjectId, texture_set: Option<usize>) -> Result<()> {
        let (ink, color) = (self.ink(), self.brush().color);
        self.open(bench, owner, ink, texture_set)?;
        if self.is_gravity() {
            self.choices.choose_channel(owner, Channel::GRAVITY);
        } else if self.kind != BrushKind::Eraser {
            self.recent_colors.retain(|recent| *recent != color);
            self.recent_colors.insert(0, color);
            self.recent_colors.truncate(MOST_RECENT_COLORS);
        }
        if bench.selected_owner() != Some(owner) {
            *bench.selection = Selection::of(owner);
        }
        Ok(())
    }

    /// Starts a gesture, and its transaction.
    fn open(&mut self, bench: &mut Workbench, id: ObjectId, ink: Ink, texture_set: Option<usize>) -> Result<()> {
        let scene = &bench.document.scene;
        let owner = scene.get(id).context("the object is gone")?;
        let request = self.request(if ink.brush.gravity { Channel::GRAVITY } else { self.choices.channel_name(owner) });
        let has_force = owner.properties.forces.iter().any(|force| force.paint.as_deref() == Some(Channel::GRAVITY));
        let force = (ink.brush.gravity && !has_force).then(|| Force::of_paint(Channel::GRAVITY, scene.player.height));
        let brief = Brief { owner: id, request, ink, start: bench.layout.placement(id), texture_set, burst: None };
        self.gesture = Some(BrushGesture::begin(brief, scene, &self.choices, &mut self.targets)?);
        bench.document.begin();
        if let Some(force) = force {
            bench.document.scene.edit(id).context("the object is gone")?.properties.forces.push(force);
        }
        Ok(())
    }

    /// Paints on one material's image of the selection. With `hold`, the next call goes on with the same stroke.
    pub fn drag_in_image(
        &mut self,
        bench: &mut Workbench,
        texture_set: usize,
        points: &[(Vec2, f32)],
        hold: bool,
    ) -> Result<()> {
        if self.gesture.is_none() && !points.is_empty() {
            let owner = bench.selected_owner().context("nothing is selected")?;
            ensure!(
                bench.document.scene.get(owner).is_some_and(|owner| texture_set < owner.slots.len()),
                "it has no material at index {texture_set}"
            );
            self.begin(bench, owner, Some(texture_set))?;
        }
        if let Some(gesture) = &mut self.gesture {
            points
                .iter()
                .for_each(|&(uv, pressure)| gesture.take(InputSample::InImage { uv, pressure }, &mut self.targets));
            gesture.is_held = hold;
        }
        Ok(())
    }

    /// Lays queued paint for as long as `has_time` allows, and commits a stroke that has ended.
    pub fn work(&mut self, bench: &mut Workbench, has_time: impl Fn() -> bool + Sync) {
        let Some(gesture) = self.gesture.take() else { return };
        let scene = &mut bench.document.scene;
        let prepared = gesture.when_prepared(scene, &self.choices, &mut self.targets, &mut self.remarks);
        match prepared.and_then(|mut gesture| Ok((gesture.work(scene, &mut self.targets, has_time)?, gesture))) {
            Ok((false, gesture)) => self.gesture = Some(gesture),
            Ok((true, gesture)) => {
                let label = match gesture.brief.ink.kind {
                    _ if gesture.brief.burst.is_some() => "Paintballs",
                    BrushKind::Eraser => "Erase",
                    BrushKind::Fill => "Fill",
                    BrushKind::Brush | BrushKind::Eyedropper => "Paint",
                };
                let press = self.press.filter(|_| gesture.brief.texture_set.is_none());
                bench.document.commit(label, gesture.brief.burst.or(press));
                std::mem::take(&mut self.waiting).iter().for_each(|pointer| self.update(bench, Some(pointer)));
            }
            Err(error) => {
                self.remarks.push(Remark::Refused(error));
                self.cancel(bench);
                bench.document.roll_back();
            }
        }
    }

    pub fn cancel(&mut self, bench: &mut Workbench) {
        (self.waiting, self.line, self.is_spent) = (Vec::new(), None, self.pressed.is_some());
        self.splashes.clear();
        if self.gesture.take().is_some() {
            bench.document.roll_back();
        }
    }

    /// The brush's outline on the surface. It is crossed out where paint cannot go.
    pub fn draw(&self, overlay: &mut Overlay, eye: Vec3) {
        let Some((Picked { point, normal, .. }, takes_paint)) = self.spot else { return };
        let is_round = matches!(self.kind, BrushKind::Brush | BrushKind::Eraser);
        let ring = circle(point, normal, if is_round { self.brush().size / 2.0 } else { (point - eye).norm() * 0.005 });
        let crossing = (!takes_paint).then(|| vec![ring[0], ring[ring.len() / 2]]);
        let aimed = self
            .line
            .and_then(|start| start.tip.or(start.ray.map(|ray| ray.at((point - ray.origin).norm()))))
            .map(|start| vec![start, point]);
        for line in [Some(ring), crossing, aimed].into_iter().flatten() {
            overlay.line(line.iter().copied(), [0.0, 0.0, 0.0, 0.6], 3.5);
            overlay.line(line, [1.0, 1.0, 1.0, if takes_paint { 1.0 } else { 0.5 }], 1.5);
        }
    }
}

fn rays_between(from: &Pointer, to: &Pointer) -> impl Iterator<Item = Ray> + use<> {
    const RAYS: u8 = 64;
    let part = |(from, to): (Ray, Ray)| {
        let shares = (0..RAYS).map(|ray| f32::from(ray) / f32::from(RAYS));
        shares
            .map(move |share| Ray::new(from.origin.lerp(&to.origin, share), from.direction.lerp(&to.direction, share)))
    };
    from.ray.zip(to.ray).filter(|(from, to)| from != to).into_iter().flat_map(part)
}
