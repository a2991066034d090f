//! A pipeline's description into a pipeline, on any thread.

use std::sync::OnceLock;

use strum::VariantArray;

use super::layouts::Layouts;
use super::output::{Attachments, DEPTH_FORMAT, LIGHT_FORMAT, NORMAL_FORMAT};
use super::pipeline_key::{PipelineKey, Shader};

pub struct Compiler {
    device: wgpu::Device,
    pub layouts: Layouts,
    /// Of the picture.
    pub format: wgpu::TextureFormat,
    /// For one view, and for two.
    modules: [[OnceLock<wgpu::ShaderModule>; 2]; Shader::VARIANTS.len()],
}

impl Compiler {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        Self { device: device.clone(), layouts: Layouts::new(device), format, modules: Default::default() }
    }

    pub fn compile(&self, key: &PipelineKey) -> wgpu::RenderPipeline {
        let attachments = key.output.attachments;
        let label = format!("{:?}: {} into {attachments:?}", key.shader, key.fragment.unwrap_or(key.vertex));
        log::trace!("graphics: compiling {label}");
        let module = self.module(key.shader, key.output.is_stereo);
        let constants: Vec<_> = key.constants.iter().map(|&(name, value)| (name, f64::from(value) / 100.0)).collect();
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let formats: &[_] = match attachments {
            Attachments::Scene { .. } => &[self.format],
            Attachments::Survey => &[NORMAL_FORMAT, LIGHT_FORMAT],
            Attachments::Shadow => &[],
            Attachments::Buffer => &[LIGHT_FORMAT],
        };
        let blend = key.blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let targets: Vec<_> =
            formats.iter().map(|&format| Some(wgpu::ColorTargetState { blend, ..format.into() })).collect();
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&self.layout(&label, key)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(key.vertex),
                compilation_options: options.clone(),
                buffers: key.buffers,
            },
            fragment: key.fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options.clone(),
                targets: &targets,
            }),
            primitive: key.primitive,
            depth_stencil: (attachments != Attachments::Buffer).then(|| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(key.writes_depth),
                depth_compare: Some(key.depth_test),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if let Attachments::Scene { samples } = attachments { samples } else { 1 },
                ..Default::default()
            },
            multiview_mask: key.output.multiview_mask(),
            cache: None,
        })
    }

    fn module(&self, shader: Shader, is_stereo: bool) -> &wgpu::ShaderModule {
        self.modules[shader as usize][usize::from(is_stereo)].get_or_init(|| {
            let source = wgpu::ShaderSource::Wgsl(shader.source(is_stereo).into());
            self.device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&format!("{shader:?}")), source })
        })
    }

    fn layout(&self, label: &str, key: &PipelineKey) -> wgpu::PipelineLayout {
        let Layouts { frame, bare_frame, material, paint, skinning, picture, layered, survey } = &self.layouts;
        let frame = if matches!(key.output.attachments, Attachments::Scene { .. }) { frame } else { bare_frame };
        let bind_group_layouts: &[_] = match key.shader {
            Shader::Mesh => &[Some(frame), Some(material), Some(paint), Some(skinning)],
            Shader::Panel | Shader::Screen => &[Some(frame), Some(picture)],
            Shader::Overlay => &[Some(frame)],
            Shader::Occlusion => &[Some(frame), Some(survey)],
            Shader::Pyramid => &[Some(frame), Some(layered)],
        };
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts,
            ..Default::default()
        })
    }
}
