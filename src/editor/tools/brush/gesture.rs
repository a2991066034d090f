//! One press of the brush. The first on a model waits, with its input kept, while a job makes the model ready.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::plan::{Canvas, Pass, Plan};
use super::targets::Targets;
use crate::editor::brushes::Paint;
use crate::editor::project::{ActiveLayers, PaintScope};
use crate::editor::tools::Remark;
use crate::geometry::{Affine, Placement, Ray, Vec2, Vec3};
use crate::input::Pointer;
use crate::jobs::Job;
use crate::paint::{
    Atlas, BaseLayer, BrushKind, Channel, Coat, Curve, Gravity, Ink, LayerId, PaintStack, PaintTarget, Picture,
    Pigment, Region, Retouch, Role, Stroke, TextureSet,
};
use crate::scene::{CanvasRequest, Object, Prepared, Scene, Stance, UndoGroup, canvas, links};

#[derive(Clone, Copy)]
pub enum InputSample {
    /// As it would be if the model had not moved since the press.
    OnModel(Pointer),
    InImage {
        uv: Vec2,
        pressure: f32,
        is_curved: bool,
    },
}

enum Stage {
    Preparing {
        job: Job<(Prepared, Vec<PaintTarget>)>,
        samples: Vec<InputSample>,
    },
    Painting {
        /// One for each resolution.
        pens: Vec<Pen>,
        layer: LayerId,
        /// With the channels that the stroke adds. It joins the scene with the first paint.
        stack: Option<PaintStack>,
    },
}

/// A stroke, and the curve that joins the samples for it.
struct Pen {
    stroke: Stroke,
    curve: Option<Curve>,
    /// For each of the stroke's coats.
    canvases: Vec<Canvas>,
}

impl Pen {
    fn take(&mut self, sample: InputSample, target: &PaintTarget, brief: &Brief) {
        let Brief { start, paint: Paint { ink, .. }, texture_set, .. } = brief;
        let (to_world, is_fill) = (start.affine(), ink.kind == BrushKind::Fill);
        // With no spacing, each sample is one dab, and there is no line to bend.
        let may_curve = ink.brush.spacing > 0.0;
        match sample {
            InputSample::InImage { uv, .. } if is_fill => {
                if let Some(location) = texture_set.and_then(|texture_set| target.location_at(texture_set, uv)) {
                    self.stroke.fill_from(target, location);
                }
            }
            InputSample::InImage { uv, pressure, is_curved } => {
                let ray = PaintTarget::flat_ray(target.texture_sets[0].size, uv);
                self.draw_to(target, ray, pressure, (is_curved && may_curve).then_some(1.0));
            }
            InputSample::OnModel(pointer) => {
                match pointer.tip.and_then(|tip| target.ray_from_touch(&to_world, tip, pointer.reach)).or(pointer.ray) {
                    Some(ray) if is_fill => {
                        if let Some(location) = target.location_on(&to_world, &ray) {
                            self.stroke.fill_from(target, location);
                        }
                    }
                    Some(ray) => {
                        let depth = (start.pose.position - ray.origin).norm().max(ink.brush.size);
                        self.draw_to(target, ray, pointer.pressure, (pointer.is_curved && may_curve).then_some(depth));
                    }
                    None => self.lift(target),
                }
            }
        }
    }

    /// With `depth`, which is about how far away the surface is, the line to here is a curve.
    fn draw_to(&mut self, target: &PaintTarget, ray: Ray, pressure: f32, depth: Option<f32>) {
        let rays = match depth {
            Some(depth) => self.curve.get_or_insert_with(|| Curve::new(depth)).extend(ray, pressure),
            None => vec![(ray, pressure)],
        };
        rays.into_iter().for_each(|(ray, pressure)| self.stroke.extend(target, ray, pressure));
    }

    fn lift(&mut self, target: &PaintTarget) {
        for (ray, pressure) in self.curve.iter_mut().flat_map(Curve::lift) {
            self.stroke.extend(target, ray, pressure);
        }
        self.stroke.lift();
    }
}

/// What a gesture is to do.
#[derive(Clone)]
pub struct Brief {
    pub scope: PaintScope,
    pub request: CanvasRequest,
    pub paint: Paint,
    pub start: Placement,
    pub stance: Option<Arc<Stance>>,
    /// In the UV view, the material that it shows.
    pub texture_set: Option<usize>,
    /// For a paintball's mark, what makes one undo step of it and its fellows.
    pub burst: Option<UndoGroup>,
    pub region: Option<Arc<Region>>,
    /// If the paint is wet.
    pub gravity: Option<Gravity>,
    /// For a clone.
    pub source: Option<Vec3>,
}

pub struct BrushGesture {
    pub brief: Brief,
    stage: Stage,
    pub is_held: bool,
}

impl Brief {
    /// The object and its active channel, once it has that.
    fn subject<'a>(&self, scene: &'a Scene) -> Option<(&'a Object, &'a Channel)> {
        let owner = scene.get(self.scope.owner)?;
        Some((owner, owner.paint.channel(&self.request.channel)?))
    }

    fn plan(&self, scene: &Scene, active: &ActiveLayers) -> Result<Plan> {
        let (owner, channel) = self.subject(scene).context("the channel is gone")?;
        Plan::new(&self.paint, owner, channel, active, self.start.scale())
    }

    /// For each pass.
    fn texture_sets(&self, scene: &Scene, plan: &Plan) -> Vec<Vec<TextureSet>> {
        let takes_paint = |id| scene.get(id).is_some_and(|node| self.scope.contains(scene, node));
        let of_pass = |pass: &Pass| {
            Some(canvas::texture_sets(
                scene,
                (scene.get(self.scope.owner)?, self.stance.as_deref()),
                &pass.sizes,
                takes_paint,
            ))
        };
        plan.passes.iter().filter_map(of_pass).collect()
    }

    /// A fill finds its triangles on the model even when it starts in the image.
    fn flat_set(&self) -> Option<usize> {
        self.texture_set.filter(|_| self.paint.ink.kind != BrushKind::Fill)
    }

    fn painting(&self, scene: &Scene, plan: Plan, targets: &mut Targets) -> Result<Stage> {
        if let Some(texture_set) = self.flat_set() {
            targets.choose_images(plan.passes.iter().map(|pass| pass.sizes[texture_set]));
        }
        let pens = plan.passes.iter().map(|pass| self.pen(scene, &plan, pass)).collect::<Option<_>>();
        Ok(Stage::Painting { pens: pens.context("the layer is gone")?, layer: plan.layer, stack: Some(plan.stack) })
    }

    fn pen(&self, scene: &Scene, plan: &Plan, pass: &Pass) -> Option<Pen> {
        let ((owner, active), layer) = (self.subject(scene)?, plan.stack.layers.get(plan.layer)?);
        let texture_sets = self.flat_set().map_or(0..owner.slots.len(), |only| only..only + 1);
        let atlas = |slot: usize| Atlas::shared(canvas::pieces(scene, owner.id, slot), pass.sizes[slot]);
        let coat = |(canvas, pigment, role): &(Canvas, Pigment, Role)| {
            let is_projected = matches!(pigment, Pigment::Projected(_));
            Some(Coat {
                pigment: pigment.clone(),
                is_height: *role == Role::Height,
                before: canvas.rasters(layer)?[texture_sets.clone()].to_vec(),
                atlases: texture_sets.clone().filter(|_| is_projected).map(atlas).collect(),
            })
        };
        let coats = pass.coats.iter().map(coat).collect::<Option<_>>()?;
        let mut ink = Ink { alpha_lock: layer.has_alpha_lock && !plan.is_on_mask, ..self.paint.ink.clone() };
        if plan.is_on_mask && ink.kind == BrushKind::Eraser {
            // It paints black.
            ink.kind = BrushKind::Brush;
        }
        let mut stroke = match self.flat_set() {
            None => Stroke::new(ink, self.start.affine(), coats),
            Some(texture_set) => {
                let texels = pass.sizes[texture_set][0] as f32 / active.sizes[texture_set][0] as f32;
                (ink.brush.size, ink.brush.symmetry) = (ink.brush.uv_size * texels, Vec::new());
                Stroke::new(ink, Affine::default(), coats)
            }
        };
        stroke.region = self.region.clone().map(|region| (region, texture_sets.clone().map(atlas).collect()));
        stroke.gravity = self.gravity.clone().filter(|_| self.flat_set().is_none());
        if self.paint.ink.kind.retouches() {
            let under = |(canvas, _, role): &(Canvas, Pigment, Role)| {
                let base = |slot| {
                    BaseLayer::new(owner.underlay(*role, slot), canvas::pieces(scene, owner.id, slot), pass.sizes[slot])
                };
                Picture(
                    texture_sets
                        .clone()
                        .map(|slot| (canvas.plies_under(&plan.stack, layer, slot), Arc::new(base(slot))))
                        .collect(),
                )
            };
            stroke.retouch = Some(Retouch::new(pass.coats.iter().map(under).collect(), self.source));
        }
        if self.paint.ink.kind == BrushKind::Fill {
            let seen =
                owner.paint.channel_of(Role::BaseColor).filter(|_| active.role == Role::Height).unwrap_or(active);
            let image = |slot| (owner.paint.plies(seen, slot), Arc::new(canvas::base_layer(scene, owner, seen, slot)));
            stroke = stroke.filling(Picture((0..owner.slots.len()).map(image).collect()));
        }
        Some(Pen { stroke, curve: None, canvases: pass.coats.iter().map(|(canvas, ..)| *canvas).collect() })
    }

    fn preparing(&self, scene: &Scene, active: &ActiveLayers) -> Stage {
        let (mut scene, brief, active) = (scene.clone(), self.clone(), active.clone());
        let job = Job::spawn(move |progress| {
            let prepared = canvas::prepare_canvas(&scene, brief.scope.owner, &brief.request, progress)?;
            canvas::adopt(&mut scene, &prepared)?;
            let passes = brief.texture_sets(&scene, &brief.plan(&scene, &active)?);
            let targets: Option<Vec<_>> = passes.into_iter().map(PaintTarget::new).collect();
            targets.iter().flatten().for_each(PaintTarget::prepare_padding);
            Ok((prepared, targets.context("it has no surface to paint")?))
        });
        Stage::Preparing { job, samples: Vec::new() }
    }
}

impl BrushGesture {
    pub fn begin(brief: Brief, scene: &Scene, active: &ActiveLayers, targets: &mut Targets) -> Result<Self> {
        ensure!(
            !scene.is_locked(brief.scope.owner),
            "{} is locked",
            scene.get(brief.scope.owner).map_or("it", |owner| owner.name())
        );
        let plan = brief.subject(scene).map(|_| brief.plan(scene, active)).transpose()?;
        let stage =
            match plan.filter(|plan| brief.flat_set().is_some() || targets.choose(&brief.texture_sets(scene, plan))) {
                Some(plan) => brief.painting(scene, plan, targets)?,
                None => brief.preparing(scene, active),
            };
        Ok(Self { brief, stage, is_held: true })
    }

    /// How far the model is from being ready, while the gesture waits for it.
    pub fn preparing(&self) -> Option<f32> {
        if let Stage::Preparing { job, .. } = &self.stage { Some(job.share_done()) } else { None }
    }

    pub fn take(&mut self, sample: InputSample, targets: &mut Targets) {
        match &mut self.stage {
            Stage::Preparing { samples, .. } => samples.push(sample),
            Stage::Painting { pens, .. } => {
                let targets = targets.in_use(self.brief.flat_set().is_some(), pens.len());
                pens.iter_mut().zip(targets).for_each(|(pen, target)| pen.take(sample, target, &self.brief));
            }
        }
    }

    /// Goes on from preparing to painting, once the job is done.
    pub fn when_prepared(
        self,
        scene: &mut Scene,
        active: &ActiveLayers,
        targets: &mut Targets,
        remarks: &mut Vec<Remark>,
    ) -> Result<Self> {
        let (job, samples) = match self.stage {
            Stage::Preparing { job, samples } if job.is_finished() => (job, samples),
            stage => return Ok(Self { stage, ..self }),
        };
        let (prepared, made) = job.wait()?;
        canvas::adopt(scene, &prepared)?;
        remarks.push(Remark::Prepared(self.brief.scope.owner, prepared.findings));
        remarks.extend(
            made.first().map(PaintTarget::unusable_triangles).filter(|count| *count > 0).map(Remark::UnusableTriangles),
        );
        targets.put_last(made);
        let mut gesture = Self { stage: self.brief.painting(scene, self.brief.plan(scene, active)?, targets)?, ..self };
        samples.into_iter().for_each(|sample| gesture.take(sample, targets));
        Ok(gesture)
    }

    /// Lays queued paint into the scene for as long as `has_time` allows. Returns whether the gesture is over.
    pub fn work(
        &mut self,
        scene: &mut Scene,
        targets: &mut Targets,
        has_time: impl Fn() -> bool + Sync,
    ) -> Result<bool> {
        let (Stage::Painting { pens, layer, stack }, flat_set) = (&mut self.stage, self.brief.flat_set()) else {
            return Ok(false);
        };
        let targets = targets.in_use(flat_set.is_some(), pens.len());
        for (pen, target) in pens.iter_mut().zip(targets) {
            if !self.is_held {
                pen.lift(target);
            }
            let tiles = pen.stroke.work(target, &has_time);
            if tiles.is_empty() {
                continue;
            }
            links::edit_paint(scene, self.brief.scope.owner, |own| {
                stack.take().into_iter().for_each(|readied| *own = readied);
                let layer = own.layers.get_mut(*layer)?;
                for (coat, canvas) in pen.canvases.iter().enumerate() {
                    let rasters = canvas.rasters_mut(layer).context("the channel is gone")?;
                    for tile in &tiles {
                        let raster = Arc::make_mut(&mut rasters[flat_set.unwrap_or(tile.texture_set)]);
                        raster.set_tile(tile.index, tile.texels[coat].clone());
                    }
                }
                Ok(())
            })?;
        }
        Ok(!self.is_held && pens.iter().all(|pen| pen.stroke.is_drained()))
    }
}
