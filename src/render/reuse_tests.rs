//! What a frame makes on the GPU, and what it finds there already.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;

use super::*;
use crate::geometry::shape;
use crate::geometry::{Affine, Mesh, Pose, Quat, Shape, Vec2, Vec3, vector};
use crate::material::{Image, Map, Material};
use crate::paint::{BaseLayer, Piece, Raster, Role, Underlay};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const NOTHING: [&str; 0] = [];

/// Two eyes that are drawn in turn, so that a frame has two passes into its views.
struct Stage {
    gpu: Gpu,
    renderer: Renderer,
    texture: wgpu::Texture,
}

impl Stage {
    fn new() -> Self {
        let gpu = Gpu::open(Gpu::new_instance(), None).unwrap();
        let mut renderer = Renderer::new(&gpu, PICTURE_FORMAT);
        renderer.multiview = false;
        renderer.set_quality(Quality::Low);
        Self { texture: gpu.picture("test", [64, 64], 2, PICTURE_FORMAT).unwrap(), renderer, gpu }
    }

    /// Returns the labels of what the frame made.
    fn draw(&mut self, list: &DrawList, billboards: &[Billboard]) -> Vec<String> {
        let eye = |x| View::symmetric(Pose::new(vector![x, 0.0, 2.0], Quat::identity()), 1.2, 1.0, 0.05);
        let views = &[eye(-0.3), eye(0.3)];
        self.gpu.made.lock().unwrap().clear();
        self.renderer.draw(
            list,
            &RenderTarget { texture: &self.texture, depth: None, views, pixels_per_point: 1.0, billboards },
        );
        self.gpu.made.lock().unwrap().clone()
    }

    fn eyes(&self) -> [RgbaImage; 2] {
        [0, 1].map(|eye| self.gpu.read(&self.texture, eye).unwrap())
    }

    fn filled(&self, color: wgpu::Color) -> wgpu::Texture {
        let picture = self.gpu.picture("test", [4, 4], 1, PICTURE_FORMAT).unwrap();
        let mut encoder = self.gpu.encoder("test");
        drop(Gpu::plain_pass("test", &mut encoder, &Gpu::stored_view(&picture), wgpu::LoadOp::Clear(color)));
        self.gpu.queue.submit([encoder.finish()]);
        picture
    }
}

fn textured(image: &Arc<Image>) -> Arc<Material> {
    let mut material = Material::default();
    material.maps[0] = Some(Map::new(image.clone()));
    Arc::new(material)
}

fn green() -> Arc<Image> {
    Arc::new(Image { pixels: RgbaImage::from_pixel(8, 8, [0, 255, 0, 255].into()), file: None })
}

fn draw_of(mesh: &Arc<Mesh>, material: &Arc<Material>, x: f32) -> MeshDraw {
    MeshDraw {
        mesh: mesh.clone(),
        placed: Affine { translation: Vec3::x() * x, ..Affine::default() },
        material: material.clone(),
        factors: material.factors,
        paint: Default::default(),
        glow: None,
        posing: None,
        copies: None,
        casts_shadow: true,
        takes_cursor: false,
    }
}

/// A square so small on screen that it shows the padded mipmaps. Its paint UVs span a quarter of the raster, from
/// `left` on.
fn painted_square(left: f32, raster: &Arc<Raster>) -> DrawList {
    let mut mesh = Mesh::default();
    mesh.add_grid(1, 1, |uv| (vector![uv.x - 0.5, 0.5 - uv.y, 0.0] * 0.15, Vec3::z(), uv));
    mesh.paint_uvs = mesh.uvs[0].iter().map(|uv| Vec2::new(left + uv.x / 4.0, uv.y)).collect();
    let (mesh, material) = (Arc::new(mesh), Arc::new(Material { double_sided: true, ..Material::default() }));
    let underlay = Underlay { role: Role::BaseColor, material: material.clone(), factors: material.factors };
    let base = BaseLayer::new(underlay, vec![Piece { mesh: mesh.clone(), placed: Affine::default() }], raster.size());
    let mut draw = draw_of(&mesh, &material, 0.0);
    draw.paint[0] = Some(PaintDraw {
        key: 1,
        raster: raster.clone(),
        padding: base.atlas.padding().clone(),
        covers: false,
        metres_per_unit: 1.0,
        is_draft: false,
    });
    DrawList { meshes: vec![draw], ..DrawList::default() }
}

fn red_on_the_left() -> Arc<Raster> {
    let image = RgbaImage::from_fn(512, 512, |x, _| if x < 128 { [255, 0, 0, 255] } else { [0; 4] }.into());
    Arc::new(Raster::of_image(&image, [512; 2]))
}

#[test]
fn a_frame_in_which_everything_moves_makes_nothing_and_looks_as_a_first_frame_would() {
    let (ball, material) = (Arc::new(Shape::Sphere { radius: 0.3 }.mesh()), textured(&green()));
    let list = |x: f32, lines: u8| {
        let mut list = DrawList { meshes: vec![draw_of(&ball, &material, x)], ..DrawList::default() };
        for line in 0..lines {
            list.overlay.line([vector![x, 0.5, 0.0], vector![f32::from(line) - 2.0, 1.0, 0.0]], RED, 2.0);
        }
        list.overlay.solid(&shape::ball_mesh(0.1, 1), &Affine::default(), RED, Vec3::z());
        list.pointing.line([Vec3::zeros(), vector![x, -1.0, 0.0]], RED, 2.0);
        list
    };
    let [used, fresh] = [&[(-0.5, 5), (0.0, 1), (0.5, 2)][..], &[(0.5, 2)]].map(|frames| {
        let mut stage = Stage::new();
        let panels = [wgpu::Color::BLUE, wgpu::Color::GREEN].map(|color| stage.filled(color));
        for (frame, &(x, lines)) in frames.iter().enumerate() {
            let billboard = |picture, left: f32| Billboard {
                picture: Gpu::stored_view(picture),
                corners: [(0.0, -0.6), (0.4, -0.6), (0.0, -1.0), (0.4, -1.0)].map(|(x, y)| vector![left + x, y, 0.0]),
            };
            let made = stage.draw(&list(x, lines), &[billboard(&panels[0], x - 1.2), billboard(&panels[1], x)]);
            assert!(frame == 0 || made.is_empty(), "{made:?}");
            assert!(stage.renderer.draw_calls.shadows > 0);
        }
        stage.eyes()
    });
    assert!(used == fresh && used[0] != used[1]);
    for color in [[0, 0, 255, 255], [0, 255, 0, 255]] {
        assert!(used[0].pixels().filter(|pixel| pixel.0 == color).count() > 40);
    }
}

#[test]
fn a_stream_grows_when_it_must_and_gives_back_only_what_is_large() {
    let mut stage = Stage::new();
    let mut made_for = |segments: usize| {
        let mut list = DrawList::default();
        list.overlay.line(std::iter::repeat_n(Vec3::z() * 9.0, segments + 1), RED, 1.0);
        stage.draw(&list, &[]).iter().filter(|label| *label == "overlay segments").count()
    };
    assert_eq!([10, 1000, 1100, 0, 1000, 100_000, 10, 10].map(&mut made_for), [0, 1, 0, 0, 0, 1, 1, 0]);
}

#[test]
fn meshes_textures_and_paint_that_were_out_of_sight_are_not_sent_again() {
    let mut stage = Stage::new();
    let mut list = painted_square(0.0, &red_on_the_left());
    list.meshes.push(draw_of(&Arc::new(shape::ball_mesh(0.3, 2)), &textured(&green()), 0.6));
    stage.draw(&list, &[]);
    let before = stage.eyes();

    stage.draw(&DrawList::default(), &[]);
    assert_eq!(stage.draw(&list, &[]), NOTHING);

    for _ in 0..20 {
        stage.draw(&DrawList::default(), &[]);
    }
    assert_eq!(stage.draw(&list, &[]), ["paint maps"; 2]);
    assert!(stage.eyes() == before);
}

#[test]
fn a_material_that_arrives_later_shares_its_image_and_the_renderer_keeps_no_mesh_alive() {
    let (mut stage, image, ball) = (Stage::new(), green(), Arc::new(shape::ball_mesh(0.3, 2)));
    let mut list = DrawList { meshes: vec![draw_of(&ball, &textured(&image), 0.0)], ..DrawList::default() };
    for _ in 0..3 {
        stage.draw(&list, &[]);
    }
    list.meshes.push(draw_of(&ball, &textured(&image), 0.6));
    assert_eq!(stage.draw(&list, &[]), ["material"; 2]);
    drop(list);
    assert_eq!([Arc::strong_count(&ball), Arc::strong_count(&image)], [1, 1]);
}

#[test]
fn kept_paint_that_comes_back_on_other_uvs_leaves_no_ghost() {
    let (raster, mut used, mut fresh) = (red_on_the_left(), Stage::new(), Stage::new());
    used.draw(&painted_square(0.0, &raster), &[]);
    let on_paint = used.eyes();
    used.draw(&DrawList::default(), &[]);
    for stage in [&mut used, &mut fresh] {
        stage.draw(&painted_square(0.5, &raster), &[]);
    }
    assert!(used.eyes() == fresh.eyes() && used.eyes() != on_paint);
}

#[test]
fn the_mirror_binds_each_image_of_a_swapchain_once() {
    let stage = Stage::new();
    let (gpu, mut copier) = (&stage.gpu, Copier::new(&stage.gpu, PICTURE_FORMAT));
    let images = [wgpu::Color::RED, wgpu::Color::GREEN, wgpu::Color::BLUE].map(|color| stage.filled(color));
    let mirror = stage.filled(wgpu::Color::BLACK);
    for image in images.iter().cycle().take(9) {
        let mut encoder = gpu.encoder("test");
        copier.copy(&mut encoder, &image.create_view(&Gpu::layer(0)), &Gpu::whole_view("test", &mirror));
        gpu.queue.submit([encoder.finish()]);
        assert!(gpu.read(&mirror, 0).unwrap() == gpu.read(image, 0).unwrap());
    }
    assert_eq!(gpu.made.lock().unwrap().iter().filter(|label| *label == "copy source").count(), 3);
}

/// wgpu does not give labels back, so this reads the source.
#[test]
fn everything_on_the_gpu_has_a_label() {
    let mut paths = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
    while let Some(path) = paths.pop() {
        if let Ok(entries) = path.read_dir() {
            paths.extend(entries.map(|entry| entry.unwrap().path()));
            continue;
        }
        let text: String = std::fs::read_to_string(&path).unwrap().split_whitespace().collect();
        if path.ends_with("reuse_tests.rs") || !text.contains("wgpu::") {
            continue;
        }
        for unlabelled in ["label:None", "create_view(&Default::default())", "_encoder(&Default::default())"] {
            assert!(!text.contains(unlabelled), "{unlabelled} in {}", path.display());
        }
        for kind in ["Sampler", "TextureView", "RenderPass", "PipelineLayout", "CommandEncoder"] {
            for fields in text.split(&format!("{kind}Descriptor{{")).skip(1) {
                assert!(fields.starts_with("label:"), "a {kind} in {}", path.display());
            }
        }
    }
}

#[test]
fn a_draft_stays_on_show_until_all_of_the_real_image_is_sent() {
    let gpu = Gpu::open(Gpu::new_instance(), None).unwrap();
    let (mut renderer, texture) =
        (Renderer::new(&gpu, PICTURE_FORMAT), gpu.picture("test", [64, 64], 1, PICTURE_FORMAT).unwrap());
    renderer.is_live = true;
    let views = &[View::symmetric(Pose::new(Vec3::z(), Quat::identity()), 0.5, 1.0, 0.1)];
    let mut draw = |list: &DrawList| {
        renderer.draw(
            list,
            &RenderTarget { texture: &texture, depth: None, views, pixels_per_point: 1.0, billboards: &[] },
        );
        (gpu.read(&texture, 0).unwrap()[(32, 32)], renderer.is_behind)
    };
    let even = |side: u32, color: [u8; 4]| {
        painted_square(0.7, &Arc::new(Raster::of_image(&RgbaImage::from_pixel(side, side, color.into()), [side; 2])))
    };
    let (mut drafted, real) = (even(64, [255, 0, 0, 255]), even(2048, [0, 0, 255, 255]));
    drafted.meshes[0].paint[0].as_mut().unwrap().is_draft = true;
    let (of_draft, mut is_behind) = draw(&drafted);
    assert!(is_behind && of_draft[0] > of_draft[2]);
    while is_behind {
        let pixel;
        (pixel, is_behind) = draw(&real);
        assert!(if is_behind { pixel == of_draft } else { pixel[2] > pixel[0] + 100 }, "{pixel:?}");
    }
}
