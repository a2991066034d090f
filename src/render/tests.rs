use std::sync::Arc;

use wgpu::naga;

use super::pipelines::Shader;
use super::*;
use crate::geometry::{Affine, Pose, Quat, Shape, vector};
use crate::material::{Factors, Material};

fn validated(source: &str) -> naga::Module {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::all());
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    module
}

#[test]
fn every_shader_is_valid_for_one_view_and_for_two() {
    for shader in [Shader::Mesh, Shader::Screen, Shader::Overlay, Shader::Panel] {
        assert!(
            [false, true].into_iter().all(|multiview| validated(&shader.source(multiview)).entry_points.len() >= 2)
        );
    }
    assert_eq!(validated(include_str!("../../shaders/copy.wgsl")).entry_points.len(), 2);
}

#[test]
fn uniforms_have_the_same_size_in_rust_and_wgsl() {
    let module = validated(&Shader::Mesh.source(false));
    let size = |name: &str| {
        module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some(name)).unwrap().1.inner.size(module.to_ctx())
            as usize
    };
    assert_eq!(
        [size("Frame"), size("Material")],
        [size_of::<renderer::FrameUniform>(), size_of::<materials::MaterialUniform>()]
    );
}

#[test]
fn both_eyes_in_one_pass_are_the_same_as_each_in_turn() {
    let gpu = Gpu::open(Gpu::new_instance(), None).unwrap();
    let material = Arc::new(Material::default());
    let factors = Factors { base_color: [1.0, 0.0, 0.0, 1.0], ..material.factors };
    let ball = MeshDraw {
        mesh: Arc::new(Shape::Sphere { radius: 0.2 }.mesh()),
        placed: Affine::default(),
        material,
        factors,
        paint: None,
        casts_shadow: true,
    };
    let list = DrawList { meshes: vec![ball], ..DrawList::default() };
    let views = [-0.5, 0.5].map(|x| {
        View::symmetric(Pose::new(vector![x, 0.0, 1.0], Quat::identity()), std::f32::consts::FRAC_PI_2, 1.0, 0.05)
    });
    let draw = |multiview: bool| {
        let (mut renderer, texture) =
            (Renderer::new(&gpu, PICTURE_FORMAT), gpu.picture([64, 64], 2, PICTURE_FORMAT).unwrap());
        renderer.multiview &= multiview;
        renderer.draw(&list, &Target { texture: &texture, views: &views, pixels_per_point: 1.0, billboards: &[] });
        [0, 1].map(|eye| gpu.read(&texture, eye).unwrap())
    };
    let eyes = draw(true);
    assert_eq!(eyes.each_ref().map(|eye| [16, 48].map(|x| eye[(x, 32)][0] > 150)), [[false, true], [true, false]]);
    // Mesa 22's software driver resolves the sky wrongly in a second layer, so the headset tests compare that one.
    let in_turn = draw(false);
    assert!(eyes[0] == in_turn[0] && in_turn[1][(16, 32)][0] > 150 && in_turn[1][(48, 32)][0] < 150);
}
