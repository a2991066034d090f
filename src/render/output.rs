//! What a pass draws into.

use wgpu::TextureFormat;

use super::Gpu;

pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub const NORMAL_FORMAT: TextureFormat = TextureFormat::Rgb10a2Unorm;
pub const LIGHT_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attachments {
    /// The picture, and its depth.
    Scene { samples: u32 },
    /// Normals, bloom and depth.
    Survey,
    /// Depth alone.
    Shadow,
    /// One texture of [`LIGHT_FORMAT`].
    Buffer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Output {
    pub attachments: Attachments,
    /// Two views share the pass, each in a layer of its own.
    pub is_stereo: bool,
}

impl Output {
    pub const SHADOW: Self = Self { attachments: Attachments::Shadow, is_stereo: false };

    /// For the same views.
    pub fn with(self, attachments: Attachments) -> Self {
        Self { attachments, ..self }
    }

    pub fn multiview_mask(self) -> Option<std::num::NonZeroU32> {
        std::num::NonZeroU32::new(0b11).filter(|_| self.is_stereo)
    }

    pub fn begin_pass<'a>(
        self,
        label: &str,
        encoder: &'a mut wgpu::CommandEncoder,
        color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
        depth_stencil_attachment: Option<wgpu::RenderPassDepthStencilAttachment>,
    ) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments,
            depth_stencil_attachment,
            multiview_mask: self.multiview_mask(),
            ..Default::default()
        })
    }
}

/// All zeros. For depth, which is reversed, that is infinitely far away.
pub fn cleared<V: Default>() -> wgpu::Operations<V> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(V::default()), store: wgpu::StoreOp::Store }
}

pub fn color_attachment(
    view: &wgpu::TextureView,
    ops: wgpu::Operations<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

pub fn depth_attachment(
    view: &wgpu::TextureView,
    ops: wgpu::Operations<f32>,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops: Some(ops), stencil_ops: None })
}

/// One level of a texture with a layer for each view, to draw into and then to read.
pub struct Layered {
    pub target: wgpu::TextureView,
    pub source: wgpu::TextureView,
}

impl Layered {
    pub fn new(gpu: &Gpu, label: &'static str, size: wgpu::Extent3d, format: TextureFormat) -> Self {
        Self::level_of(&Self::texture(gpu, label, size, format, 1), 0)
    }

    pub fn texture(
        gpu: &Gpu,
        label: &'static str,
        size: wgpu::Extent3d,
        format: TextureFormat,
        mip_level_count: u32,
    ) -> wgpu::Texture {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        gpu.texture(&wgpu::TextureDescriptor {
            size,
            mip_level_count,
            ..Gpu::plain_texture(label, [1, 1], format, usage)
        })
    }

    pub fn level_of(texture: &wgpu::Texture, base_mip_level: u32) -> Self {
        let view = |dimension| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                label: Some("one level"),
                dimension,
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        Self { target: view(None), source: view(Some(wgpu::TextureViewDimension::D2Array)) }
    }
}
