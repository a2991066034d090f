//! Punctual lights as the shader takes them. They cast no shadows.

use bytemuck::{Pod, Zeroable};

use crate::geometry::{Pose, Vec3};

/// In a scene with more, those that shine most on where the user is looking.
pub const MOST_LIGHTS: usize = 16;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct LightDraw {
    position: Vec3,
    /// 0 for a light without end, and -1 for one that is infinitely far away.
    inverse_range: f32,
    direction: Vec3,
    /// With `cone_offset`, takes the cosine from the axis to 0 at the outer angle and 1 at the inner.
    cone_scale: f32,
    color: Vec3,
    cone_offset: f32,
}

impl LightDraw {
    /// `color` is linear, in lux.
    pub fn directional(pose: Pose, color: Vec3) -> Self {
        Self { inverse_range: -1.0, ..Self::point(pose, color, 0.0) }
    }

    /// `color` is linear, in candelas. A range of 0 has no end.
    pub fn point(pose: Pose, color: Vec3, range: f32) -> Self {
        let inverse_range = if range > 0.0 { range.recip() } else { 0.0 };
        Self {
            position: pose.position,
            inverse_range,
            direction: pose.forward(),
            cone_scale: 0.0,
            color,
            cone_offset: 1.0,
        }
    }

    /// In radians from its axis.
    pub fn within_cone(self, inner: f32, outer: f32) -> Self {
        let cone_scale = (inner.cos() - outer.cos()).max(1e-3).recip();
        Self { cone_scale, cone_offset: -outer.cos() * cone_scale, ..self }
    }

    pub(super) fn strongest(lights: &[Self], focus: Vec3) -> Vec<Self> {
        let strength = |light: &Self| {
            let is_directional = light.inverse_range < 0.0;
            let falloff = if is_directional { 1.0 } else { (light.position - focus).norm_squared().max(1.0) };
            light.color.max() / falloff
        };
        let mut lights = lights.to_vec();
        lights.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        lights.truncate(MOST_LIGHTS);
        lights
    }
}
