//! The brush and the eraser. The first stroke on a model waits, with its input kept, while a job makes it ready.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::{Workbench, under_pointer};
use crate::geometry::uv::Verdict;
use crate::geometry::{Affine, Placement, Ray, Vec3, circle};
use crate::input::Pointer;
use crate::jobs::Job;
use crate::paint::{Brush, BrushKind, Sheet, Stroke, Target};
use crate::render::Overlay;
use crate::scene::{CanvasRequest, ObjectId, Prepared, Scene};

/// Something that the user should hear about.
pub enum Remark {
    /// A model got its canvases. For each, what its own UVs were like and whether they were replaced.
    Prepared(ObjectId, Vec<(Verdict, bool)>),
    UnusableTriangles(usize),
    /// The press was on an object that is not selected.
    NotSelected(ObjectId),
}

/// A model that is ready for strokes, for as long as its sheets stay the same.
struct Ready {
    sheets: Vec<Sheet>,
    target: Target,
}

enum Stage {
    Preparing { job: Job<(Prepared, Ready)>, samples: Vec<Pointer> },
    Painting(Stroke),
}

struct Gesture {
    owner: ObjectId,
    /// Input is taken back to here, so that paint stays under the brush on a model that moves.
    start: Placement,
    brush: Brush,
    kind: BrushKind,
    stage: Stage,
    is_held: bool,
}

#[derive(Default)]
pub struct BrushTool {
    pub kind: BrushKind,
    /// By kind.
    pub brushes: [Brush; 2],
    gesture: Option<Gesture>,
    /// Input that came after a stroke ended, while its dabs were still being laid.
    waiting: Vec<Pointer>,
    ready: Option<Ready>,
    /// The pointer in the last update, if it was pressed.
    pressed: Option<Pointer>,
    is_cancelled: bool,
    /// The point and the normal under the brush, and whether paint can go there.
    spot: Option<(Vec3, Vec3, bool)>,
    pub remarks: Vec<Remark>,
}

impl BrushTool {
    pub fn brush(&self) -> &Brush {
        &self.brushes[self.kind as usize]
    }

    pub fn is_active(&self) -> bool {
        self.gesture.is_some() || !self.waiting.is_empty()
    }

    /// How far the model is from being ready, while a stroke waits for it.
    pub fn preparing(&self) -> Option<f32> {
        if let Stage::Preparing { job, .. } = &self.gesture.as_ref()?.stage { Some(job.share_done()) } else { None }
    }

    pub fn is_in_contact(&self) -> bool {
        self.gesture.as_ref().is_some_and(|gesture| gesture.is_held) && self.spot.is_some_and(|spot| spot.2)
    }

    /// `None` while there is no pointer, which ends a stroke and keeps it.
    pub fn update(&mut self, bench: &mut Workbench, pointer: Option<&Pointer>) {
        let is_pressed = pointer.is_some_and(|pointer| pointer.is_pressed);
        self.is_cancelled &= is_pressed;
        let scene = &bench.document.scene;
        let selected = bench.selection.and_then(|id| scene.get(id)).map(|object| object.owner());
        let find = |only: Option<ObjectId>| {
            under_pointer(scene, bench.layout, pointer?, false, |object| only.is_none_or(|only| object.owner() == only))
        };
        let (wanted, mut any) = (find(selected), None);
        if wanted.is_none() && selected.is_some() {
            any = find(None);
        }
        self.spot = wanted.or(any).map(|picked| (picked.point, picked.normal, wanted.is_some()));
        let owner_of = |picked: crate::scene::Picked| scene.get(picked.object).map(|object| object.owner());
        if self.gesture.as_ref().is_some_and(|gesture| !gesture.is_held) {
            let released = Pointer::along(Ray::new(Vec3::zeros(), Vec3::y()));
            if is_pressed || self.waiting.last().is_some_and(|last| last.is_pressed) {
                self.waiting.push(pointer.copied().unwrap_or(released));
            }
            return;
        }
        let earlier = std::mem::replace(&mut self.pressed, pointer.copied().filter(|_| is_pressed));
        if is_pressed && !self.is_cancelled && self.gesture.is_none() {
            // A quick stroke can cross a thing between two samples that both miss it.
            let between = earlier.zip(pointer).into_iter().flat_map(|(from, to)| rays_between(&from, to));
            let mut crossed = between.filter_map(|ray| {
                bench.layout.pick(scene, &ray, |object| selected.is_none_or(|only| object.owner() == only))
            });
            match crossed.next().or(wanted).and_then(owner_of) {
                Some(owner) => self.begin(bench, owner, earlier),
                None => {
                    self.remarks.extend(any.and_then(owner_of).filter(|_| earlier.is_none()).map(Remark::NotSelected))
                }
            }
        }
        let Some(gesture) = &mut self.gesture else { return };
        gesture.is_held = is_pressed;
        if let Some(pointer) = pointer.filter(|_| is_pressed) {
            let now = bench.layout.placement(gesture.owner).pose;
            let back = if now == gesture.start.pose {
                Affine::default()
            } else {
                (gesture.start.pose * now.inverse()).affine()
            };
            let sample = Pointer {
                ray: pointer.ray.map(|ray| back.ray(&ray)),
                tip: pointer.tip.map(|tip| back.point(tip)),
                ..*pointer
            };
            gesture.take(sample, self.ready.as_ref());
        }
    }

    fn begin(&mut self, bench: &mut Workbench, owner: ObjectId, lead_in: Option<Pointer>) {
        bench.selection.get_or_insert(owner);
        bench.document.begin();
        let (scene, start) = (&bench.document.scene, bench.layout.placement(owner));
        self.ready.take_if(|ready| scene.sheets(owner).is_none_or(|sheets| !Sheet::are_same(&sheets, &ready.sheets)));
        let stage = if self.ready.is_some() {
            Stage::Painting(new_stroke(scene, owner, *self.brush(), self.kind, &start))
        } else {
            let mut scene = scene.clone();
            let job = Job::spawn(move |progress| {
                let prepared = scene.prepare_canvas(owner, CanvasRequest::default(), progress)?;
                scene.adopt(&prepared)?;
                let sheets = scene.sheets(owner).context("it has no canvas")?;
                Ok((prepared, Ready { target: Target::new(&sheets).context("it has no surface to paint")?, sheets }))
            });
            Stage::Preparing { job, samples: Vec::new() }
        };
        let gesture = self.gesture.insert(Gesture {
            owner,
            start,
            brush: self.brushes[self.kind as usize],
            kind: self.kind,
            stage,
            is_held: true,
        });
        lead_in.into_iter().for_each(|sample| gesture.take(sample, self.ready.as_ref()));
    }

    /// Lays queued dabs for as long as `has_time` allows, and commits a stroke that has ended.
    pub fn work(&mut self, bench: &mut Workbench, has_time: impl Fn() -> bool) -> Result<()> {
        let Some(gesture) = self.gesture.take() else { return Ok(()) };
        let mut gesture = self.when_prepared(bench, gesture).inspect_err(|_| {
            bench.document.roll_back();
            self.waiting.clear();
            self.is_cancelled = true;
        })?;
        if let (Stage::Painting(stroke), Some(ready)) = (&mut gesture.stage, &mut self.ready) {
            for (slot, index, tile) in stroke.work(&mut ready.target, has_time) {
                if let Some(canvas) =
                    bench.document.scene.edit(gesture.owner).and_then(|owner| owner.slots[slot].canvas.as_mut())
                {
                    Arc::make_mut(&mut canvas.layer).set_tile(index, tile);
                }
            }
            if !gesture.is_held && stroke.is_drained() {
                bench.document.commit(if gesture.kind == BrushKind::Eraser { "Erase" } else { "Paint" }, None);
                std::mem::take(&mut self.waiting).iter().for_each(|pointer| self.update(bench, Some(pointer)));
                return Ok(());
            }
        }
        self.gesture = Some(gesture);
        Ok(())
    }

    fn when_prepared(&mut self, bench: &mut Workbench, gesture: Gesture) -> Result<Gesture> {
        let (job, samples) = match gesture.stage {
            Stage::Preparing { job, samples } if job.is_finished() => (job, samples),
            stage => return Ok(Gesture { stage, ..gesture }),
        };
        let (prepared, ready) = job.wait()?;
        bench.document.scene.adopt(&prepared)?;
        let unusable = ready.target.unusable_triangles();
        if !prepared.verdicts.is_empty() {
            self.remarks.push(Remark::Prepared(gesture.owner, prepared.verdicts));
        }
        self.remarks.extend((unusable > 0).then_some(Remark::UnusableTriangles(unusable)));
        let stroke = new_stroke(&bench.document.scene, gesture.owner, gesture.brush, gesture.kind, &gesture.start);
        let mut gesture = Gesture { stage: Stage::Painting(stroke), ..gesture };
        let ready = self.ready.insert(ready);
        samples.into_iter().for_each(|sample| gesture.take(sample, Some(ready)));
        Ok(gesture)
    }

    pub fn cancel(&mut self, bench: &mut Workbench) {
        self.waiting.clear();
        if self.gesture.take().is_some() {
            self.is_cancelled = true;
            bench.document.roll_back();
        }
    }

    /// The brush's outline on the surface. It is crossed out where paint cannot go.
    pub fn draw(&self, overlay: &mut Overlay) {
        let Some((point, normal, takes_paint)) = self.spot else { return };
        let ring = circle(point, normal, self.brush().size / 2.0);
        overlay.line(ring.iter().copied(), [0.0, 0.0, 0.0, 0.6], 3.5);
        overlay.line(ring.iter().copied(), [1.0, 1.0, 1.0, if takes_paint { 1.0 } else { 0.5 }], 1.5);
        if !takes_paint {
            overlay.line([ring[0], ring[ring.len() / 2]], [1.0, 1.0, 1.0, 0.5], 1.5);
        }
    }
}

impl Gesture {
    fn take(&mut self, sample: Pointer, ready: Option<&Ready>) {
        match (&mut self.stage, ready) {
            (Stage::Painting(stroke), Some(Ready { target, .. })) => {
                let touch = sample.tip.and_then(|tip| target.ray_from_touch(&self.start.affine(), tip, sample.reach));
                match touch.or(sample.ray) {
                    Some(ray) => stroke.extend(target, ray, sample.pressure),
                    None => stroke.lift(),
                }
            }
            (Stage::Preparing { samples, .. }, _) => samples.push(sample),
            (Stage::Painting(_), None) => {}
        }
    }
}

fn rays_between(from: &Pointer, to: &Pointer) -> impl Iterator<Item = Ray> + use<> {
    const RAYS: u8 = 64;
    let part = |(from, to): (Ray, Ray)| {
        let shares = (1..RAYS).map(|ray| f32::from(ray) / f32::from(RAYS));
        shares
            .map(move |share| Ray::new(from.origin.lerp(&to.origin, share), from.direction.lerp(&to.direction, share)))
    };
    from.ray.zip(to.ray).filter(|(from, to)| from != to).into_iter().flat_map(part)
}

fn new_stroke(scene: &Scene, owner: ObjectId, brush: Brush, kind: BrushKind, start: &Placement) -> Stroke {
    let canvases = scene.get(owner).into_iter().flat_map(|owner| &owner.slots).flat_map(|slot| &slot.canvas);
    Stroke::new(brush, kind, start.affine(), canvases.map(|canvas| (*canvas.layer).clone()).collect())
}
