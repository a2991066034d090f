//! Which of the mesh shader's parts a mesh needs. Leaving out the rest matters most without a GPU.

use super::MeshDraw;
use super::geometry::BUFFERS;
use super::materials::own_occlusion_map;
use super::output::{Attachments, Output};
use super::pipeline_key::{PipelineKey, Shader};
use crate::geometry::Topology;
use crate::material::{Alpha, MapKind};
use crate::paint::Role;

/// All that a mesh decides of its pipeline.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variant {
    is_blended: bool,
    is_cut_out: bool,
    is_unlit: bool,
    has_base_map: bool,
    has_other_maps: bool,
    has_extension_maps: bool,
    has_own_occlusion_map: bool,
    has_paint: bool,
    has_other_paint: bool,
    has_height: bool,
    has_glow: bool,
    has_cursor: bool,
    has_clearcoat: bool,
    has_sheen: bool,
    pub is_glass: bool,
    has_iridescence: bool,
    has_anisotropy: bool,
    pub emits: bool,
    pub double_sided: bool,
    pub is_posed: bool,
    mirrored: bool,
    topology: Topology,
}

/// All that a pass decides of it.
#[derive(Clone, Copy)]
pub struct Drawing {
    pub output: Output,
    pub is_coarse: bool,
    pub has_soft_shadows: bool,
    pub has_lamps: bool,
    pub has_lamp_shadows: bool,
    /// The screen buffer has ambient occlusion.
    pub is_occluded: bool,
    /// The screen buffer has the picture so far, and this side of glass is drawn.
    pub refracting: Option<wgpu::Face>,
}

impl Drawing {
    pub fn plain(output: Output) -> Self {
        Self {
            output,
            is_coarse: false,
            has_soft_shadows: false,
            has_lamps: false,
            has_lamp_shadows: false,
            is_occluded: false,
            refracting: None,
        }
    }
}

impl Variant {
    pub fn of(draw: &MeshDraw) -> Self {
        let (material, extensions) = (&draw.material, &draw.material.extensions);
        let has_map = |kind: MapKind| material.map(kind).is_some();
        Self {
            is_blended: draw.factors.alpha == Alpha::Blend,
            is_cut_out: matches!(draw.factors.alpha, Alpha::Mask(_)),
            is_unlit: material.unlit,
            has_base_map: has_map(MapKind::BaseColor),
            has_other_maps: MapKind::CORE.into_iter().skip(1).any(has_map),
            has_extension_maps: MapKind::of_extensions().any(has_map),
            has_own_occlusion_map: own_occlusion_map(material).is_some(),
            has_paint: draw.paint[0].is_some(),
            has_other_paint: draw.paint[1..Role::Height as usize].iter().any(Option::is_some),
            has_height: draw.paint[Role::Height as usize].is_some(),
            has_glow: draw.glow.is_some(),
            has_cursor: draw.takes_cursor,
            has_clearcoat: extensions.clearcoat > 0.0,
            has_sheen: extensions.sheen_color != [0.0; 3],
            is_glass: extensions.transmission > 0.0 && !material.unlit,
            has_iridescence: extensions.iridescence > 0.0,
            has_anisotropy: extensions.anisotropy > 0.0,
            emits: !material.unlit && (material.emissive != [0.0; 3] || draw.paint[Role::Emissive as usize].is_some()),
            double_sided: material.double_sided,
            is_posed: draw.pose().is_some(),
            mirrored: draw.is_mirrored(),
            topology: draw.mesh.indices().0,
        }
    }

    pub fn is_see_through(self) -> bool {
        self.is_blended || self.is_glass
    }

    /// Whether it may hide the sky from its neighbours. Glass does so where it is dark.
    pub fn is_solid(self) -> bool {
        !self.is_blended && self.topology == Topology::Triangles
    }

    pub fn pipeline_key(self, drawing: Drawing) -> PipelineKey {
        let attachments = drawing.output.attachments;
        // Each switch is on only in the passes that look at it, so that plain meshes share their other pipelines.
        let is_shown = matches!(attachments, Attachments::Scene { .. });
        let is_shadow = attachments == Attachments::Shadow;
        let is_shaded = is_shown && !self.is_unlit;
        let reads_color = is_shown || self.is_cut_out || self.is_see_through();
        let reads_emission = is_shaded || attachments == Attachments::Survey && self.emits;
        let switches = [
            ("is_cut_out", self.is_cut_out),
            ("is_blended", self.is_blended),
            ("is_posed", self.is_posed),
            ("is_wire", self.topology != Topology::Triangles),
            ("is_unlit", self.is_unlit && !is_shadow),
            ("has_base_map", self.has_base_map && reads_color),
            ("has_paint", self.has_paint && reads_color),
            ("has_other_maps", self.has_other_maps && (reads_emission || self.is_glass)),
            ("has_other_paint", self.has_other_paint && reads_emission),
            ("has_extension_maps", self.has_extension_maps && (is_shaded || self.is_glass)),
            ("has_own_occlusion_map", self.has_own_occlusion_map && is_shaded),
            ("has_height", self.has_height && is_shaded),
            ("has_glow", self.has_glow && is_shown),
            ("has_cursor", self.has_cursor && is_shown),
            ("has_clearcoat", self.has_clearcoat && is_shaded),
            ("has_sheen", self.has_sheen && is_shaded),
            ("has_transmission", self.is_glass),
            ("has_iridescence", self.has_iridescence && is_shaded),
            ("has_anisotropy", self.has_anisotropy && is_shaded),
            ("is_coarse", drawing.is_coarse && is_shaded && !self.has_other_maps && !self.has_other_paint),
            ("has_soft_shadows", drawing.has_soft_shadows && is_shaded),
            ("has_lamps", drawing.has_lamps && is_shaded),
            ("has_lamp_shadows", drawing.has_lamp_shadows && is_shaded),
            ("is_occluded", drawing.is_occluded && is_shaded && !self.is_see_through()),
            ("refracts", drawing.refracting.is_some()),
        ];
        let blends = is_shown && (self.is_blended || self.is_glass && drawing.refracting.is_none());
        PipelineKey {
            fragment: match attachments {
                Attachments::Shadow => (self.is_cut_out || self.is_see_through()).then_some("shadow"),
                Attachments::Survey => Some("survey"),
                Attachments::Scene { .. } | Attachments::Buffer => Some("fragment"),
            },
            constants: switches.map(|(name, is_on)| (name, if is_on { 100 } else { 0 })).into(),
            buffers: BUFFERS,
            primitive: self.primitive(drawing),
            writes_depth: !blends,
            blends,
            ..PipelineKey::new(Shader::Mesh, drawing.output)
        }
    }

    /// Shadows cull too: a roof that is only drawn from within lets the sun in, as it lets the eye.
    fn primitive(self, drawing: Drawing) -> wgpu::PrimitiveState {
        wgpu::PrimitiveState {
            topology: match self.topology {
                Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                Topology::Points => wgpu::PrimitiveTopology::PointList,
            },
            front_face: if self.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: match drawing.refracting {
                Some(wgpu::Face::Back) => Some(wgpu::Face::Front),
                Some(wgpu::Face::Front) => Some(wgpu::Face::Back),
                None => (!self.double_sided).then_some(wgpu::Face::Back),
            },
            ..Default::default()
        }
    }
}
