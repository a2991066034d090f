//! One press of the brush. The first on a model waits, with its input kept, while a job makes the model ready.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::editor::project::{ActiveLayers, PaintScope};
use crate::editor::tools::Remark;
use crate::geometry::{Affine, Placement, Ray, Vec2};
use crate::input::Pointer;
use crate::jobs::Job;
use crate::paint::{BrushKind, Channel, Content, Curve, Ink, LayerId, PaintTarget, Picture, Stroke, TextureSet};
use crate::scene::canvas;
use crate::scene::links;
use crate::scene::{CanvasRequest, Prepared, Scene, UndoGroup};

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

/// What strokes need, kept from one to the next.
#[derive(Default)]
pub struct Targets {
    /// The latest last. Paintballs go from one object to another all the time.
    models: Vec<PaintTarget>,
    image: Option<PaintTarget>,
}

impl Targets {
    const MOST_MODELS: usize = 8;

    /// Only the latest keeps its texels, which is most of the memory.
    fn put_last(&mut self, model: PaintTarget) {
        self.models.last_mut().into_iter().for_each(PaintTarget::forget_texels);
        self.models.drain(..self.models.len().saturating_sub(Self::MOST_MODELS - 1));
        self.models.push(model);
    }

    /// Returns whether there is one for these texture sets.
    fn choose(&mut self, texture_sets: &[TextureSet]) -> bool {
        let found = self.models.iter().rposition(|model| TextureSet::are_same(texture_sets, &model.texture_sets));
        if let Some(index) = found.filter(|index| index + 1 < self.models.len()) {
            let model = self.models.remove(index);
            self.put_last(model);
        }
        found.is_some()
    }
}

enum Stage {
    Preparing { job: Job<(Prepared, PaintTarget)>, samples: Vec<InputSample> },
    Painting { pen: Box<Pen>, layer: LayerId },
}

/// A stroke, and the curve that joins the samples for it.
struct Pen {
    stroke: Stroke,
    curve: Option<Curve>,
}

impl Pen {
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
    pub ink: Ink,
    pub start: Placement,
    /// In the UV view, the material that it shows.
    pub texture_set: Option<usize>,
    /// For a paintball's mark, what makes one undo step of it and its fellows.
    pub burst: Option<UndoGroup>,
}

pub struct BrushGesture {
    pub brief: Brief,
    stage: Stage,
    pub is_held: bool,
}

/// The layer of a channel that this kind of brush would work on, or why there is none.
pub fn layer_for(kind: BrushKind, channel: &Channel, active: &ActiveLayers) -> Result<LayerId> {
    let layer = channel.check_paintable(active.layer(channel).map(|layer| layer.id))?;
    ensure!(
        !layer.settings.alpha_lock || kind != BrushKind::Eraser,
        "{} has its alpha locked, so it cannot be erased",
        layer.name()
    );
    Ok(layer.id)
}

impl Brief {
    /// The layer that takes the paint, or why none does.
    fn layer(&self, scene: &Scene, active: &ActiveLayers) -> Result<Option<LayerId>> {
        let channel = scene.get(self.scope.owner).and_then(|owner| owner.channel(&self.request.channel));
        channel.map(|channel| layer_for(self.ink.kind, channel, active)).transpose()
    }

    fn texture_sets(&self, scene: &Scene) -> Option<Vec<TextureSet>> {
        let owner = scene.get(self.scope.owner)?;
        let takes_paint = |id| scene.get(id).is_some_and(|node| self.scope.contains(scene, node));
        Some(canvas::texture_sets(scene, owner, owner.channel(&self.request.channel)?, takes_paint))
    }

    /// A fill finds its triangles on the model even when it starts in the image.
    fn flat_set(&self) -> Option<usize> {
        self.texture_set.filter(|_| self.ink.kind != BrushKind::Fill)
    }

    fn painting(&self, scene: &Scene, active: &ActiveLayers, targets: &mut Targets) -> Result<Stage> {
        let owner = scene.get(self.scope.owner).context("the object is gone")?;
        let channel = owner.channel(&self.request.channel).context("the channel is gone")?;
        let layer = channel.check_paintable(self.layer(scene, active)?)?;
        let mut ink = Ink { alpha_lock: layer.settings.alpha_lock, ..self.ink.clone() };
        ink.brush.color = channel.role().ink(ink.brush.color);
        let mut stroke = match self.flat_set() {
            None => Stroke::new(ink, self.start.affine(), layer.rasters().to_vec()),
            Some(texture_set) => {
                if targets.image.as_ref().is_none_or(|image| image.texture_sets[0].size != channel.sizes[texture_set]) {
                    targets.image = PaintTarget::flat(channel.sizes[texture_set]);
                }
                (ink.brush.size, ink.brush.symmetry) = (ink.brush.uv_size, Vec::new());
                Stroke::new(ink, Affine::default(), vec![layer.rasters()[texture_set].clone()])
            }
        };
        if self.ink.kind == BrushKind::Fill {
            let bases = (0..owner.slots.len()).map(|slot| Arc::new(canvas::base_layer(scene, owner, channel, slot)));
            stroke = stroke.filling(Picture { channel: channel.clone(), bases: bases.collect() });
        }
        Ok(Stage::Painting { pen: Box::new(Pen { stroke, curve: None }), layer: layer.id })
    }

    fn target<'a>(&self, targets: &'a mut Targets) -> Option<&'a mut PaintTarget> {
        if self.flat_set().is_some() { targets.image.as_mut() } else { targets.models.last_mut() }
    }
}

impl BrushGesture {
    pub fn begin(brief: Brief, scene: &Scene, active: &ActiveLayers, targets: &mut Targets) -> Result<Self> {
        ensure!(
            !scene.is_locked(brief.scope.owner),
            "{} is locked",
            scene.get(brief.scope.owner).map_or("it", |owner| owner.name())
        );
        brief.layer(scene, active)?;
        let is_ready = |texture_sets: Vec<TextureSet>| brief.flat_set().is_some() || targets.choose(&texture_sets);
        let stage = if brief.texture_sets(scene).is_some_and(is_ready) {
            brief.painting(scene, active, targets)?
        } else {
            let (mut scene, brief) = (scene.clone(), brief.clone());
            let job = Job::spawn(move |progress| {
                let prepared = canvas::prepare_canvas(&scene, brief.scope.owner, &brief.request, progress)?;
                canvas::adopt(&mut scene, &prepared)?;
                let target = brief.texture_sets(&scene).and_then(PaintTarget::new);
                Ok((prepared, target.context("it has no surface to paint")?))
            });
            Stage::Preparing { job, samples: Vec::new() }
        };
        Ok(Self { brief, stage, is_held: true })
    }

    /// How far the model is from being ready, while the gesture waits for it.
    pub fn preparing(&self) -> Option<f32> {
        if let Stage::Preparing { job, .. } = &self.stage { Some(job.share_done()) } else { None }
    }

    pub fn take(&mut self, sample: InputSample, targets: &mut Targets) {
        let (pen, target) = match (&mut self.stage, self.brief.target(targets)) {
            (Stage::Preparing { samples, .. }, _) => return samples.push(sample),
            (Stage::Painting { pen, .. }, Some(target)) => (pen, &*target),
            (Stage::Painting { .. }, None) => return,
        };
        let Brief { start, ink, texture_set, .. } = &self.brief;
        let (to_world, is_fill) = (start.affine(), ink.kind == BrushKind::Fill);
        // With no spacing, each sample is one dab, and there is no line to bend.
        let may_curve = ink.brush.spacing > 0.0;
        match sample {
            InputSample::InImage { uv, .. } if is_fill => {
                if let Some(location) = texture_set.and_then(|texture_set| target.location_at(texture_set, uv)) {
                    pen.stroke.fill_from(target, location);
                }
            }
            InputSample::InImage { uv, pressure, is_curved } => {
                let ray = PaintTarget::flat_ray(target.texture_sets[0].size, uv);
                pen.draw_to(target, ray, pressure, (is_curved && may_curve).then_some(1.0));
            }
            InputSample::OnModel(pointer) => {
                match pointer.tip.and_then(|tip| target.ray_from_touch(&to_world, tip, pointer.reach)).or(pointer.ray) {
                    Some(ray) if is_fill => {
                        if let Some(location) = target.location_on(&to_world, &ray) {
                            pen.stroke.fill_from(target, location);
                        }
                    }
                    Some(ray) => {
                        let depth = (start.pose.position - ray.origin).norm().max(ink.brush.size);
                        pen.draw_to(target, ray, pointer.pressure, (pointer.is_curved && may_curve).then_some(depth));
                    }
                    None => pen.lift(target),
                }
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
        let (prepared, target) = job.wait()?;
        canvas::adopt(scene, &prepared)?;
        remarks.push(Remark::Prepared(self.brief.scope.owner, prepared.findings));
        remarks.extend(Some(target.unusable_triangles()).filter(|count| *count > 0).map(Remark::UnusableTriangles));
        targets.put_last(target);
        let mut gesture = Self { stage: self.brief.painting(scene, active, targets)?, ..self };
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
        let (Stage::Painting { pen, layer }, Some(target)) = (&mut self.stage, self.brief.target(targets)) else {
            return Ok(false);
        };
        if !self.is_held {
            pen.lift(target);
        }
        let tiles = pen.stroke.work(target, has_time);
        if !tiles.is_empty() {
            links::edit_channel(scene, self.brief.scope.owner, &self.brief.request.channel, |channel| {
                if let Content::Pixels(rasters) = &mut channel.get_mut(*layer)?.content {
                    for (texture_set, index, tile) in tiles {
                        Arc::make_mut(&mut rasters[self.brief.flat_set().unwrap_or(texture_set)]).set_tile(index, tile);
                    }
                }
                Ok(())
            })?;
        }
        Ok(!self.is_held && pen.stroke.is_drained())
    }
}
