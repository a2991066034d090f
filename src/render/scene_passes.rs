//! The passes that draw one view, or both eyes at once.

use wgpu::Face;

use super::billboards::Billboards;
use super::frame::{FrameBinding, FrameTextures};
use super::lights::Lamps;
use super::meshes::{Batch, Item};
use super::output::Output;
use super::overlay::OverlayBuffers;
use super::pipelines::Pipelines;
use super::pyramid::Pyramid;
use super::recorder::Recorder;
use super::scratch::{Scratch, Turn};
use super::sky::SkyTextures;
use super::survey::Survey;
use super::variant::Drawing;
use super::{DrawCalls, DrawList, Gpu, Quality, RenderTarget, Veil, View};

/// What is drawn over the meshes, in that order.
pub struct Foreground {
    pub overlay: OverlayBuffers,
    pub billboards: Billboards,
    pub pointing: OverlayBuffers,
}

/// A frame whose meshes, sky and shadows are on the GPU.
pub struct ScenePasses<'a> {
    pub gpu: &'a Gpu,
    pub quality: Quality,
    pub list: &'a DrawList,
    pub batch: &'a Batch,
    pub lamps: &'a Lamps,
    pub sky: &'a SkyTextures,
    pub foreground: &'a Foreground,
    /// With a screen buffer that has nothing in it.
    pub textures: FrameTextures,
}

/// Which of the dearer effects the views have any use for.
struct Effects {
    occlusion: bool,
    bloom: bool,
    /// The sides of glass that refract, each in a pass of its own. The back is drawn first, and shows through the front.
    glass: &'static [Face],
}

impl ScenePasses<'_> {
    /// Draws the target's views into its layers from `first_layer` on.
    pub fn record(
        &self,
        recorder: &mut Recorder,
        frame: &mut FrameBinding,
        scratch: &mut Scratch,
        target: &RenderTarget,
        first_layer: u32,
    ) -> DrawCalls {
        let (gpu, output, size) = (self.gpu, recorder.output, scratch.size);
        // A point or a line is a pixel wide at any distance, and what glows shows from afar.
        let may_vanish = |item: &Item| item.variant.is_solid() && !item.variant.emits;
        let is_seen = |item: &Item| {
            let is_tiny = |view: &View| may_vanish(item) && view.finds_tiny(&item.bounds, size.height);
            target.views.iter().any(|view| view.sees(&item.bounds) && !is_tiny(view))
        };
        let effects = self.effects(is_seen);
        let mut calls = DrawCalls::default();
        let mut textures = self.textures.clone();
        if effects.occlusion || effects.bloom {
            let survey = scratch.survey.get_or_insert_with(|| Survey::new(gpu, recorder.pipelines.layouts(), size));
            calls.survey = survey.draw(recorder, self.batch, is_seen);
            if effects.occlusion {
                survey.find_occlusion(recorder);
                textures.screen_buffer = survey.occlusion.source.clone();
            }
            if effects.bloom {
                survey.bloom.spread(recorder);
            }
        }

        let picture = match output.is_stereo {
            true => Gpu::whole_view("both eyes", target.texture),
            false => target.texture.create_view(&Gpu::layer(first_layer)),
        };
        let drawing = Drawing {
            is_coarse: !self.quality.has_effects(),
            has_soft_shadows: self.quality.has_soft_shadows(),
            has_lamps: !self.lamps.all.is_empty(),
            has_lamp_shadows: self.lamps.shadow_count > 0,
            is_occluded: effects.occlusion,
            ..Drawing::plain(output)
        };
        let sides = std::iter::once(None).chain(effects.glass.iter().copied().map(Some));
        for (index, refracting) in sides.enumerate() {
            if refracting.is_some() {
                let layouts = recorder.pipelines.layouts();
                let so_far = scratch.as_source(gpu, layouts, target.texture, first_layer);
                let behind = scratch.behind.get_or_insert_with(|| Pyramid::new(gpu, layouts, "behind glass", size, 4));
                behind.capture(recorder, &so_far);
                textures.screen_buffer = behind.whole.clone();
            }
            let turn = Turn { is_first: index == 0, is_last: index == effects.glass.len() };
            let (pass, pipelines) =
                (&mut scratch.begin_pass(recorder.encoder, output, &picture, turn), &mut *recorder.pipelines);
            pass.set_bind_group(0, &frame.with(gpu, pipelines.layouts(), textures.clone()), &[]);
            calls.views += self.draw_meshes(pass, pipelines, Drawing { refracting, ..drawing }, is_seen);
            if turn.is_last {
                let bloom = scratch.survey.as_ref().filter(|_| effects.bloom).map(|survey| &survey.bloom);
                self.draw_foreground(pass, pipelines, output, bloom);
            }
        }
        calls
    }

    fn effects(&self, is_seen: impl Fn(&Item) -> bool) -> Effects {
        let any = |has: fn(&Item) -> bool| {
            self.quality.has_effects() && self.batch.items().iter().any(|item| has(item) && is_seen(item))
        };
        Effects {
            occlusion: self.list.focus.is_some() && any(|item| item.variant.is_solid()),
            bloom: any(|item| item.variant.emits),
            glass: if any(|item| item.variant.is_glass && item.variant.double_sided) {
                &[Face::Back, Face::Front]
            } else if any(|item| item.variant.is_glass) {
                &[Face::Front]
            } else {
                &[]
            },
        }
    }

    /// What blends is drawn before glass that refracts, so that none of it is lost behind a pane.
    fn draw_meshes(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &mut Pipelines,
        drawing: Drawing,
        is_seen: impl Fn(&Item) -> bool,
    ) -> usize {
        if let Some(side) = drawing.refracting {
            let has_side = |item: &Item| item.variant.is_glass && (side == Face::Front || item.variant.double_sided);
            return self.batch.draw(pass, pipelines, drawing, |item| has_side(item) && is_seen(item));
        }
        let opaque = self.batch.draw(pass, pipelines, drawing, |item| !item.variant.is_see_through() && is_seen(item));
        self.sky.draw(pass, pipelines, drawing.output, self.list.sky.backdrop);
        let blends =
            |item: &Item| item.variant.is_see_through() && !(item.variant.is_glass && self.quality.has_effects());
        opaque + self.batch.draw(pass, pipelines, drawing, |item| blends(item) && is_seen(item))
    }

    fn draw_foreground(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &mut Pipelines,
        output: Output,
        bloom: Option<&Pyramid>,
    ) {
        if let Some(bloom) = bloom {
            let [.., key] = Pyramid::pipeline_keys(output);
            pipelines.cover(pass, &key, bloom.base_as_source());
        }
        self.foreground.overlay.draw(pass, pipelines, output);
        if self.list.veil != Veil::default() {
            self.sky.draw_veil(pass, pipelines, output);
        }
        self.foreground.billboards.draw(pass, pipelines, output);
        self.foreground.pointing.draw(pass, pipelines, output);
    }
}
