//! What lasts from frame to frame, and the order of one frame.

use std::time::Duration;

use super::billboards::Billboards;
use super::cursor::TipBuffer;
use super::frame::{FrameBinding, FrameTextures, FrameUniform};
use super::lights::Lamps;
use super::meshes::Meshes;
use super::output::{Attachments, LIGHT_FORMAT, Layered, Output};
use super::overlay::OverlayBuffers;
use super::pipelines::Pipelines;
use super::pyramid::Pyramid;
use super::recorder::Recorder;
use super::scene_passes::{Foreground, ScenePasses};
use super::scratch::Scratch;
use super::shadows::Shadows;
use super::sky::{Skies, SkyTextures};
use super::survey::Survey;
use super::{Billboard, DrawList, Gpu, Quality, View};

/// What to draw into, and from where.
pub struct RenderTarget<'a> {
    /// With a layer for each view.
    pub texture: &'a wgpu::Texture,
    /// Gets the depth too: `near` over the distance along each view. It is `Depth32Float`, and as large as `texture`.
    pub depth: Option<&'a wgpu::Texture>,
    pub views: &'a [View],
    pub pixels_per_point: f32,
    pub billboards: &'a [Billboard],
}

/// Of meshes.
#[derive(Clone, Copy, Debug, Default)]
pub struct DrawCalls {
    #[cfg_attr(not(feature = "internals"), expect(dead_code, reason = "only the benchmarks read it"))]
    pub shadows: usize,
    pub survey: usize,
    pub views: usize,
}

pub struct Renderer {
    gpu: Gpu,
    quality: Quality,
    pub(super) pipelines: Pipelines,
    meshes: Meshes,
    skies: Skies,
    foreground: Foreground,
    shadows: Shadows,
    tip: TipBuffer,
    /// Stands in for the screen buffer in a pass that has none.
    blank: wgpu::TextureView,
    /// One for each view that is drawn by itself, or one for both.
    frames: Vec<FrameBinding>,
    scratch: Option<Scratch>,
    /// The kinds of picture that a first frame has been drawn of.
    begun: Vec<(Quality, Output)>,
    /// Two views share their passes. Otherwise each eye is drawn in turn.
    pub multiview: bool,
    /// Someone is watching, so only the first frame at each quality waits for a shader or a sky. The others do without.
    pub is_live: bool,
    /// How long a frame may spend on sending new meshes. Left out, all are sent at once.
    pub upload_budget: Option<Duration>,
    /// In the last frame.
    pub draw_calls: DrawCalls,
    /// The last frame did without something that is on its way, so another should follow.
    pub is_behind: bool,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let quality = Quality::High;
        Self {
            gpu: gpu.clone(),
            quality,
            pipelines: Pipelines::new(gpu, format),
            meshes: Meshes::new(gpu),
            skies: Skies::new(),
            foreground: Foreground {
                overlay: OverlayBuffers::new(gpu, "overlay segments", "overlay solids"),
                billboards: Billboards::new(gpu),
                pointing: OverlayBuffers::new(gpu, "pointing segments", "pointing solids"),
            },
            shadows: Shadows::new(gpu, quality.shadow_side(), 0),
            tip: TipBuffer::new(gpu),
            blank: Layered::new(gpu, "no screen buffer", Default::default(), LIGHT_FORMAT).source,
            frames: Vec::new(),
            scratch: None,
            begun: Vec::new(),
            multiview: gpu.device.features().contains(Gpu::BOTH_EYES_AT_ONCE),
            is_live: false,
            upload_budget: None,
            draw_calls: DrawCalls::default(),
            is_behind: false,
        }
    }

    /// It is high until this is called.
    pub fn set_quality(&mut self, quality: Quality) {
        let quality = quality.on(&self.gpu);
        if quality != self.quality {
            self.quality = quality;
            self.shadows = Shadows::new(&self.gpu, quality.shadow_side(), 0);
            self.scratch = None;
        }
    }

    pub fn draw(&mut self, list: &DrawList, target: &RenderTarget) {
        let Some(eye) = target.views.first().map(|view| view.pose.position) else { return };
        let attachments = Attachments::Scene { samples: self.quality.samples() };
        let output = Output { attachments, is_stereo: self.multiview && target.views.len() == 2 };
        let may_wait = self.begin(output);

        let (gpu, layouts) = (&self.gpu, self.pipelines.layouts());
        let sky = self.skies.get(gpu, &layouts.picture, &list.sky.sky, may_wait);
        self.meshes.paint.begin_frame(may_wait);
        let batch = self.meshes.prepare(gpu, layouts, &list.meshes, eye, self.upload_budget);
        self.foreground.overlay.write(gpu, &list.overlay);
        self.foreground.billboards.prepare(gpu, layouts, target.billboards);
        self.foreground.pointing.write(gpu, &list.pointing);
        if let Some(tip) = list.cursor.as_ref().and_then(|cursor| cursor.dab.tip.as_ref()) {
            self.tip.write(gpu, tip);
        }

        let mut encoder = gpu.encoder("frame");
        let focus = list.focus.map_or(eye, |focus| focus.centre);
        let lamps = Lamps::choose(&list.lights, focus, list.sky.exposure, self.quality.most_lamp_shadows());
        let shadows = self.shadows.update(gpu, &mut encoder, &mut self.pipelines, (list, &batch), &lamps);
        self.draw_calls = DrawCalls { shadows, ..DrawCalls::default() };

        let textures = FrameTextures {
            sky_atlas: sky.atlas.clone(),
            shadow_maps: self.shadows.maps.clone(),
            screen_buffer: self.blank.clone(),
            tip: self.tip.buffer.clone(),
        };
        let (quality, foreground) = (self.quality, &self.foreground);
        let passes = ScenePasses { gpu, quality, list, batch: &batch, lamps: &lamps, sky: &sky, foreground, textures };
        let views_at_once = if output.is_stereo { 2 } else { 1 };
        let size = wgpu::Extent3d { depth_or_array_layers: views_at_once as u32, ..target.texture.size() };
        let keeps_depth = target.depth.is_some();
        self.scratch.take_if(|scratch| scratch.size != size || scratch.depth_copier.is_some() != keeps_depth);
        let scratch = self
            .scratch
            .get_or_insert_with(|| Scratch::new(gpu, size, self.pipelines.format(), quality.samples(), keeps_depth));
        self.frames
            .resize_with(target.views.len() / views_at_once, || FrameBinding::new(gpu, self.pipelines.layouts()));
        for ((views, frame), layer) in target.views.chunks(views_at_once).zip(&mut self.frames).zip(0..) {
            let target = RenderTarget { views, ..*target };
            frame.write(gpu, &FrameUniform::of_views(list, &target, &lamps, self.shadows.uniform));
            let bare_frame = &frame.bare.clone();
            let recorder = &mut Recorder { encoder: &mut encoder, pipelines: &mut self.pipelines, output, bare_frame };
            let calls = passes.record(recorder, frame, scratch, &target, layer);
            if let Some((copier, depth)) = scratch.depth_copier.as_ref().zip(target.depth) {
                copier.copy(&mut encoder, depth, layer);
            }
            self.draw_calls.survey += calls.survey;
            self.draw_calls.views += calls.views;
            frame.end_frame();
        }
        gpu.queue.submit([encoder.finish()]);
        self.pipelines.end_frame();
        self.is_behind = self.pipelines.misses() > 0 || sky.sky != list.sky.sky || self.meshes.paint.shows_drafts();
    }

    /// Returns whether this frame may wait. A first one orders all that later ones could need, whatever their meshes.
    fn begin(&mut self, output: Output) -> bool {
        let is_first = self.is_live && !self.begun.contains(&(self.quality, output));
        if is_first {
            self.begun.push((self.quality, output));
            let mut keys = vec![Billboards::pipeline_key(output)];
            keys.extend(SkyTextures::pipeline_keys(output));
            keys.extend(OverlayBuffers::pipeline_keys(output).into_iter().flatten());
            if self.quality.has_effects() {
                keys.extend(Survey::pipeline_keys(output).into_iter().chain(Pyramid::pipeline_keys(output)));
            }
            keys.iter().for_each(|key| self.pipelines.order(key));
        }
        let may_wait = is_first || !self.is_live;
        self.pipelines.begin_frame(may_wait);
        may_wait
    }
}
