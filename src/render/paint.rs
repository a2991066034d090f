//! The paint that meshes are drawn with.
//!
//! A change to a whole image is more than a frame can send. Such a change comes after a draft, which stays on show while
//! the real image is sent, a little in each frame.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::cache::{Cache, IDLE_BYTES};
use super::canvas::Canvas;
use super::mip_level::Texels;
use super::{Gpu, MeshDraw, PaintDraw, maps};
use crate::material::Sampler;
use crate::paint::Role;

/// For sending what lies under drafts, a frame gets a quarter of the time since the last one, within these.
const LEAST_TIME: Duration = Duration::from_millis(2);
const MOST_TIME: Duration = Duration::from_millis(60);

pub struct Paint {
    /// A raster of another size is another texture.
    canvases: Cache<(u64, [u32; 2], Texels), Canvas>,
    /// By the key of the paint that each stands in for, with whether this frame has drawn it.
    drafts: HashMap<u64, (wgpu::TextureView, bool)>,
    bound: Cache<[wgpu::TextureView; 8], wgpu::BindGroup>,
    sampler: wgpu::Sampler,
    blank: wgpu::TextureView,
    last_frame: Instant,
    deadline: Option<Instant>,
}

impl Paint {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            canvases: Cache::new(IDLE_BYTES),
            drafts: HashMap::new(),
            // No budget, because a bind group that outlasted its canvases would keep their textures alive.
            bound: Cache::new(0),
            sampler: maps::sampler(gpu, "paint", Sampler::default(), maps::ANISOTROPY),
            blank: Canvas::new(gpu, [1, 1], Texels::Premultiplied).view,
            last_frame: Instant::now(),
            deadline: None,
        }
    }

    pub fn begin_frame(&mut self, may_wait: bool) {
        let now = Instant::now();
        let time = ((now - std::mem::replace(&mut self.last_frame, now)) / 4).clamp(LEAST_TIME, MOST_TIME);
        self.deadline = (!may_wait).then(|| now + time);
    }

    /// Whether the last frame drew any.
    pub fn shows_drafts(&self) -> bool {
        !self.drafts.is_empty()
    }

    pub fn bind(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, draw: &MeshDraw) -> wgpu::BindGroup {
        let views: [_; 8] = std::array::from_fn(|binding| {
            let kind = if binding == Role::Height as usize { Texels::Slopes } else { Texels::Premultiplied };
            match draw.paint.get(binding).unwrap_or(&draw.glow) {
                Some(paint) => self.view_of(gpu, paint, kind),
                None => self.blank.clone(),
            }
        });
        let resources =
            views.iter().map(wgpu::BindingResource::TextureView).chain([wgpu::BindingResource::Sampler(&self.sampler)]);
        self.bound.get(views.clone(), || gpu.bind("paint maps", layout, resources)).clone()
    }

    fn view_of(&mut self, gpu: &Gpu, paint: &PaintDraw, kind: Texels) -> wgpu::TextureView {
        let PaintDraw { key, raster, padding, is_draft, .. } = paint;
        let canvas = self.canvases.get((*key, raster.size(), kind), || Canvas::new(gpu, raster.size(), kind));
        let draft = self.drafts.remove(key).filter(|_| !is_draft);
        // Of the many meshes that may share it, only the first sends any.
        let has_had_its_turn = draft.as_ref().is_some_and(|(_, is_drawn)| *is_drawn);
        let deadline = self.deadline.filter(|_| draft.is_some());
        let is_whole = !has_had_its_turn && canvas.follow(gpu, raster, padding, deadline);
        let view = draft.filter(|_| !is_whole).map_or_else(|| canvas.view.clone(), |(view, _)| view);
        if *is_draft || !is_whole {
            self.drafts.insert(*key, (view.clone(), true));
        }
        view
    }

    pub fn end_frame(&mut self) {
        self.drafts.retain(|_, (_, is_drawn)| std::mem::take(is_drawn));
        self.canvases.end_frame(|_| true, Canvas::bytes);
        self.bound.end_frame(|_| true, |_| 0);
    }
}
