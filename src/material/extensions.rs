//! What glTF's `KHR_materials_*` extensions add to a material. Each number has the meaning that it has there.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extensions {
    pub ior: f32,
    pub specular: f32,
    pub specular_color: [f32; 3],
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub clearcoat_normal_scale: f32,
    pub sheen_color: [f32; 3],
    pub sheen_roughness: f32,
    pub transmission: f32,
    /// In the mesh's own units. With none, it is a thin sheet that bends no light.
    pub thickness: f32,
    pub attenuation_color: [f32; 3],
    /// In metres. 0 stands for no attenuation.
    pub attenuation_distance: f32,
    pub iridescence: f32,
    pub iridescence_ior: f32,
    /// In nanometres.
    pub thinnest_film: f32,
    pub thickest_film: f32,
    pub anisotropy: f32,
    /// In radians, from the tangent.
    pub anisotropy_rotation: f32,
}

impl Default for Extensions {
    fn default() -> Self {
        Self {
            ior: 1.5,
            specular: 1.0,
            specular_color: [1.0; 3],
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            sheen_color: [0.0; 3],
            sheen_roughness: 0.0,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_color: [1.0; 3],
            attenuation_distance: 0.0,
            iridescence: 0.0,
            iridescence_ior: 1.3,
            thinnest_film: 100.0,
            thickest_film: 400.0,
            anisotropy: 0.0,
            anisotropy_rotation: 0.0,
        }
    }
}
