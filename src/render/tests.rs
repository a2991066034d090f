use std::sync::Arc;

use strum::VariantArray;
use wgpu::naga;

use super::pipeline_key::Shader;
use super::*;
use crate::geometry::shape;
use crate::geometry::{Affine, Pose, Quat, Shape, Vec3, vector};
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
    for shader in Shader::VARIANTS {
        assert!(
            [false, true].into_iter().all(|multiview| validated(&shader.source(multiview)).entry_points.len() >= 2)
        );
    }
    assert_eq!(validated(include_str!("../../shaders/depth_copy.wgsl")).entry_points.len(), 3);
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
        [size_of::<frame::FrameUniform>(), size_of::<materials::MaterialUniform>()]
    );
}

#[test]
fn each_eye_gets_its_own_view() {
    let gpu = Gpu::open(Gpu::new_instance(), None).unwrap();
    let material = Arc::new(Material::default());
    let factors = Factors { base_color: [1.0, 0.0, 0.0, 1.0], ..material.factors };
    let ball = MeshDraw {
        mesh: Arc::new(Shape::Sphere { radius: 0.2 }.mesh()),
        placed: Affine::default(),
        material,
        factors,
        paint: Default::default(),
        glow: None,
        posing: None,
        copies: None,
        casts_shadow: true,
        takes_cursor: false,
    };
    let list = DrawList { meshes: vec![ball], ..DrawList::default() };
    let views = [-0.5, 0.5].map(|x| {
        View::symmetric(Pose::new(vector![x, 0.0, 1.0], Quat::identity()), std::f32::consts::FRAC_PI_2, 1.0, 0.05)
    });
    let draw = |views: &[View]| {
        let texture = gpu.picture("test", [64, 64], views.len() as u32, PICTURE_FORMAT).unwrap();
        Renderer::new(&gpu, PICTURE_FORMAT).draw(
            &list,
            &RenderTarget { texture: &texture, depth: None, views, pixels_per_point: 1.0, billboards: &[] },
        );
        (0..views.len() as u32).map(|eye| gpu.read(&texture, eye).unwrap()).collect::<Vec<_>>()
    };
    let eyes = draw(&views);
    assert_eq!([0, 1].map(|eye| [16, 48].map(|x| eyes[eye][(x, 32)][0] > 150)), [[false, true], [true, false]]);
    // Mesa 22's software driver gets the sky of a second layer wrong, so the headset tests look at that one.
    assert!(eyes[0] == draw(&views[..1])[0]);
}

#[test]
fn what_repeats_is_one_call_what_is_behind_is_none_and_new_meshes_can_wait() {
    use std::sync::Arc;

    use super::{DrawList, Gpu, MeshDraw, PICTURE_FORMAT, RenderTarget, Renderer, View};
    use crate::geometry::{Affine, Vec3};
    use crate::material::Material;

    let (material, meshes) =
        (Arc::new(Material::default()), [1, 2, 3].map(|divisions| Arc::new(shape::ball_mesh(0.1, divisions))));
    let draw = |index: usize| MeshDraw {
        mesh: meshes[index % 3].clone(),
        placed: Affine { translation: Vec3::z() * [-5.0, -5.0, 5.0][index % 3], ..Affine::default() },
        material: material.clone(),
        factors: material.factors,
        paint: Default::default(),
        glow: None,
        posing: None,
        copies: None,
        casts_shadow: false,
        takes_cursor: false,
    };
    let (list, gpu) = (
        DrawList { meshes: (0..300).map(draw).collect(), ..DrawList::default() },
        Gpu::open(Gpu::new_instance(), None).unwrap(),
    );
    let (mut renderer, texture) =
        (Renderer::new(&gpu, PICTURE_FORMAT), gpu.picture("test", [16, 16], 1, PICTURE_FORMAT).unwrap());
    renderer.upload_budget = Some(std::time::Duration::ZERO);
    let calls = [(); 4].map(|()| {
        renderer.draw(
            &list,
            &RenderTarget {
                texture: &texture,
                depth: None,
                views: &[View::symmetric(Default::default(), 1.0, 1.0, 0.1)],
                pixels_per_point: 1.0,
                billboards: &[],
            },
        );
        renderer.draw_calls.views
    });
    assert_eq!(calls, [1, 2, 2, 2]);
}

#[test]
fn wgpus_default_limits_are_enough_and_a_mesh_may_outgrow_a_buffer() {
    let roomy = Gpu::open(Gpu::new_instance(), None).unwrap();
    let limits = wgpu::Limits { max_buffer_size: 1 << 16, ..wgpu::Limits::default() };
    let (device, queue) =
        pollster::block_on(roomy.adapter.request_device(&Gpu::wishes(wgpu::Features::empty(), limits))).unwrap();
    let least = Gpu::adopt(roomy.instance.clone(), roomy.adapter.clone(), device, queue);
    let material = Arc::new(Material::default());
    let ball = MeshDraw {
        mesh: Arc::new(Shape::Sphere { radius: 1.0 }.mesh()),
        placed: Affine { translation: vector![0.0, 0.0, -3.0], ..Affine::default() },
        factors: material.factors,
        material,
        paint: Default::default(),
        glow: None,
        posing: None,
        copies: None,
        casts_shadow: true,
        takes_cursor: false,
    };
    let (list, views) =
        (DrawList { meshes: vec![ball], ..DrawList::default() }, &[View::symmetric(Pose::default(), 1.0, 1.0, 0.1)]);
    let [whole, cut, rough] =
        [(&roomy, Quality::High), (&least, Quality::High), (&roomy, Quality::Auto)].map(|(gpu, quality)| {
            let (mut renderer, texture) =
                (Renderer::new(gpu, PICTURE_FORMAT), gpu.picture("test", [64, 64], 1, PICTURE_FORMAT).unwrap());
            renderer.set_quality(quality);
            renderer.draw(
                &list,
                &RenderTarget { texture: &texture, depth: None, views, pixels_per_point: 1.0, billboards: &[] },
            );
            (gpu.read(&texture, 0).unwrap(), renderer.draw_calls.views)
        });
    assert!(whole.1 == 1 && cut.1 > 1 && whole.0 == cut.0);
    let differing = whole.0.pixels().zip(rough.0.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 20).count();
    assert!(if roomy.is_software() { (10..300).contains(&differing) } else { differing == 0 }, "{differing}");
}

fn solid(shape: Shape, translation: Vec3, material: Material) -> MeshDraw {
    MeshDraw {
        mesh: Arc::new(shape.mesh()),
        placed: Affine { translation, ..Affine::default() },
        factors: material.factors,
        material: Arc::new(material),
        paint: Default::default(),
        glow: None,
        posing: None,
        copies: None,
        casts_shadow: false,
        takes_cursor: false,
    }
}

#[test]
fn a_live_frame_waits_for_no_pipeline_and_no_sky_and_then_catches_up() {
    let gpu = Gpu::open(Gpu::new_instance(), None).unwrap();
    let texture = gpu.picture("test", [32, 32], 1, PICTURE_FORMAT).unwrap();
    let views = &[View::symmetric(Pose::default(), 1.0, 1.0, 0.1)];
    let draw = |renderer: &mut Renderer, list: &DrawList| {
        renderer.draw(
            list,
            &RenderTarget { texture: &texture, depth: None, views, pixels_per_point: 1.0, billboards: &[] },
        );
        gpu.read(&texture, 0).unwrap()
    };
    let ball = |clearcoat: f32| {
        let mut material = Material::default();
        (material.extensions.clearcoat, material.factors.base_color) = (clearcoat, [1.0, 0.0, 0.0, 1.0]);
        solid(Shape::Sphere { radius: 1.0 }, vector![0.0, 0.0, -3.0], material)
    };
    let mut list = DrawList { meshes: vec![ball(0.0)], ..DrawList::default() };
    let mut renderer = Renderer::new(&gpu, PICTURE_FORMAT);
    renderer.is_live = true;
    draw(&mut renderer, &list);
    let waited_for = renderer.pipelines.waited_for;

    list.meshes = vec![ball(1.0)];
    list.sky.sky = crate::sky::Sky::BuiltIn(crate::sky::BuiltIn::Sunset);
    let mut picture = draw(&mut renderer, &list);
    assert!(renderer.is_behind && picture[(16, 16)][0] > 150 && picture[(16, 16)][1] < 90);
    while renderer.is_behind {
        picture = draw(&mut renderer, &list);
    }
    assert_eq!(renderer.pipelines.waited_for, waited_for);
    assert!(picture == draw(&mut Renderer::new(&gpu, PICTURE_FORMAT), &list));
}

#[test]
fn both_eyes_find_a_crease_equally_dark() {
    let gpu = Gpu::open(Gpu::new_instance(), None).unwrap();
    let mut grey = Material::default();
    grey.factors.base_color = [0.3, 0.3, 0.3, 1.0];
    let slab = |size: Vec3, at: Vec3| solid(Shape::Box { size: size.into() }, at, grey.clone());
    let meshes = vec![
        slab(vector![9.0, 9.0, 0.1], vector![0.0, 0.0, -2.05]),
        slab(vector![0.6, 0.4, 0.1], vector![0.0, 0.0, -1.95]),
    ];
    let mut list = DrawList { meshes, ..DrawList::default() };
    list.sky.sun = None;
    let wall_from = |list: &DrawList, eye: f32| {
        let view =
            View::symmetric(Pose::new(Vec3::x() * eye, Quat::identity()), std::f32::consts::FRAC_PI_2, 1.0, 0.05);
        let texture = gpu.picture("test", [400, 400], 1, PICTURE_FORMAT).unwrap();
        Renderer::new(&gpu, PICTURE_FORMAT).draw(
            list,
            &RenderTarget { texture: &texture, depth: None, views: &[view], pixels_per_point: 1.0, billboards: &[] },
        );
        // A metre of the wall is 100 pixels.
        let picture = gpu.read(&texture, 0).unwrap();
        (160..240).map(|x| picture[((x as f32 - eye * 100.0).round() as u32, 224)][1]).collect::<Vec<_>>()
    };
    let open = wall_from(&list, 0.03);
    list.focus = Some(Focus { centre: vector![0.0, 0.0, -2.0], radius: 2.0, contact: 0.9 });
    let [left, right] = [-0.03, 0.03].map(|eye| wall_from(&list, eye));
    assert!(right[40] + 5 < open[40], "{right:?} against {open:?}");
    assert!(left.iter().zip(&right).all(|(left, right)| left.abs_diff(*right) <= 4), "{left:?} {right:?}");
}

#[test]
fn a_compositor_gets_each_eyes_depth_and_an_alpha_that_is_clear_around_the_scene() {
    let gpu = Gpu::open(Gpu::new_instance(), None).unwrap();
    let wall = solid(Shape::Box { size: [1.0; 3] }, vector![0.0, 0.0, -2.5], Material::default());
    let sky = SkyDraw { backdrop: Backdrop::Clear, ..SkyDraw::default() };
    let list = DrawList { meshes: vec![wall], sky, ..DrawList::default() };
    let views = &[0.0, 2.0].map(|back| View::symmetric(Pose::new(Vec3::z() * back, Quat::identity()), 1.0, 1.0, 0.1));
    for (quality, multiview) in [(Quality::High, true), (Quality::High, false), (Quality::Low, true)] {
        let texture = &gpu.picture("test", [32, 32], 2, PICTURE_FORMAT).unwrap();
        let depth = gpu.picture("test", [32, 32], 2, output::DEPTH_FORMAT).unwrap();
        let mut renderer = Renderer::new(&gpu, PICTURE_FORMAT);
        renderer.multiview &= multiview;
        renderer.set_quality(quality);
        renderer
            .draw(&list, &RenderTarget { texture, depth: Some(&depth), views, pixels_per_point: 1.0, billboards: &[] });
        for (eye, distance) in [(0, 2.0), (1, 4.0)] {
            let depths = gpu.read(&depth, eye).unwrap();
            let [middle, corner] = [(16, 16), (0, 0)].map(|place| f32::from_le_bytes(depths[place].0));
            assert!((middle - 0.1 / distance).abs() < 1e-5 && corner == 0.0, "{middle}, {corner}");
        }
        // Mesa 22 gets the sky of a second layer wrong.
        let colors = gpu.read(texture, 0).unwrap();
        assert_eq!((colors[(16, 16)][3], colors[(0, 0)].0), (255, [0; 4]));
    }
}

#[test]
fn what_is_smaller_than_half_a_pixel_is_not_drawn() {
    let gpu = Gpu::open(Gpu::new_instance(), None).unwrap();
    let (texture, mut renderer) =
        (&gpu.picture("test", [100, 100], 1, PICTURE_FORMAT).unwrap(), Renderer::new(&gpu, PICTURE_FORMAT));
    let views = &[View::symmetric(Pose::default(), std::f32::consts::FRAC_PI_2, 1.0, 0.1)];
    for (distance, calls) in [(100.0, 1), (1000.0, 0)] {
        let ball = solid(Shape::Sphere { radius: 1.0 }, Vec3::z() * -distance, Material::default());
        let list = DrawList { meshes: vec![ball], ..DrawList::default() };
        renderer.draw(&list, &RenderTarget { texture, depth: None, views, pixels_per_point: 1.0, billboards: &[] });
        assert_eq!(renderer.draw_calls.views, calls);
    }
}
