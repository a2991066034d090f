use std::sync::Arc;

use image::RgbaImage;

use super::*;
use crate::geometry::{Affine, Mat3, Mesh, Ray, Shape, Vec2, Vec3, vector};
use crate::material::{Material, Srgb};

const SIZE: [u32; 2] = [256; 2];

fn red() -> Brush {
    Brush { color: Srgb([200, 30, 40]), size: 0.4, hardness: 1.0, ..Brush::default() }
}

fn base_color() -> Channel {
    Channel::new(Channel::BASE_COLOR, Role::BaseColor, vec![SIZE])
}

struct Easel {
    pieces: Vec<Piece>,
    layer: Raster,
    to_world: Affine,
}

impl Easel {
    fn new(mesh: Mesh) -> Self {
        let pieces = vec![Piece { mesh: Arc::new(mesh), placed: Affine::default() }];
        Self { pieces, layer: Raster::new(SIZE), to_world: Affine::default() }
    }

    /// Two metres square.
    fn floor() -> Self {
        Self::new(Shape::ALL[3].mesh())
    }

    fn target(&self) -> PaintTarget {
        PaintTarget::new(vec![TextureSet {
            pieces: self.pieces.clone(),
            nodes: vec![Some(0); self.pieces.len()],
            size: SIZE,
            double_sided: true,
        }])
        .unwrap()
    }

    fn stroke(&mut self, brush: Brush, kind: BrushKind, rays: impl IntoIterator<Item = Ray>) {
        let mut target = self.target();
        let coat = Coat::of_color(brush.color, vec![Arc::new(self.layer.clone())]);
        let ink =
            Ink { tip: brush.tip.as_deref().and_then(Tip::built_in).map(Arc::new), brush, kind, alpha_lock: false };
        let mut stroke = Stroke::new(ink, self.to_world, vec![coat]);
        rays.into_iter().for_each(|ray| stroke.extend(&target, ray, 1.0));
        stroke.lift();
        for laid in stroke.work(&mut target, || true) {
            self.layer.set_tile(laid.index, laid.texels[0].clone());
        }
    }

    fn paint(&mut self, brush: Brush, points: &[[f32; 2]]) {
        self.stroke(brush, BrushKind::Brush, points.iter().map(|&[x, z]| down_at(x, z)));
    }

    fn base_layer(&self) -> BaseLayer {
        let material = Arc::new(Material::default());
        BaseLayer::new(
            Underlay { role: Role::BaseColor, factors: material.factors, material },
            self.pieces.clone(),
            SIZE,
        )
    }

    fn painted_layer(&self, channel: &Channel) -> Layer {
        let mut layer = Layer::in_channel("", Content::Pixels, channel);
        layer.sheets[0].rasters = vec![Arc::new(self.layer.clone())];
        layer
    }

    fn baked(&self) -> RgbaImage {
        let channel = base_color();
        let layers = [self.painted_layer(&channel), Layer::in_channel("", Content::Base, &channel)];
        bake(&Ply::of(&layers, &channel, 0), &self.base_layer())
    }

    /// The position and alpha of every texel.
    fn texels(&self) -> Vec<(Vec3, u8)> {
        let map = SurfaceMap::new(&self.pieces, SIZE);
        let alpha =
            |tile: usize, texel: u16| self.layer.tiles()[tile].as_ref().map_or(0, |tile| tile[texel as usize][3]);
        let samples =
            (0..map.tile_count()).flat_map(|tile| map.samples(tile).into_iter().map(move |sample| (tile, sample)));
        samples.map(|(tile, at)| (map.facets[at.facet as usize].position(at.weights), alpha(tile, at.texel))).collect()
    }
}

fn down_at(x: f32, z: f32) -> Ray {
    Ray::new(vector![x, 3.0, z], -Vec3::y())
}

#[test]
fn a_hard_opaque_dab_is_exactly_the_chosen_colour_and_size() {
    let mut easel = Easel::floor();
    easel.paint(red(), &[[0.0, 0.0]]);
    assert_eq!(easel.baked()[(128, 128)].0, [200, 30, 40, 255]);
    let area: f32 = easel.texels().iter().map(|&(_, alpha)| f32::from(alpha) / 255.0).sum::<f32>() / 128.0 / 128.0;
    assert!((area / (std::f32::consts::PI * 0.04) - 1.0).abs() < 0.03, "{area}");
}

#[test]
fn both_sides_of_a_seam_between_unequal_islands_agree() {
    let mut mesh = Mesh::default();
    for (left, corner, side) in [(-1.0, 0.05, 0.6), (0.0, 0.75, 0.2)] {
        mesh.add_grid(1, 1, |at| (vector![left + at.x, 0.0, at.y - 0.5], Vec3::y(), (at * side).add_scalar(corner)));
    }
    mesh.paint_uvs = mesh.uvs[0].clone();
    let mut easel = Easel::new(mesh);
    easel.paint(Brush { hardness: 0.0, size: 0.8, ..red() }, &[[0.0, 0.0]]);
    for (position, alpha) in easel.texels() {
        let wanted = crate::geometry::smoothstep(1.0 - position.norm() / 0.4) * 255.0;
        assert!((f32::from(alpha) - wanted).abs() <= 1.0, "{position:?}");
    }
}

#[test]
fn a_line_is_the_same_from_two_samples_or_two_hundred() {
    let images = [2, 200].map(|count| {
        let mut easel = Easel::floor();
        let points: Vec<_> = (0..count).map(|index| [-0.7 + 1.4 * index as f32 / (count - 1) as f32, 0.1]).collect();
        easel.paint(Brush { hardness: 0.3, flow: 0.3, ..red() }, &points);
        easel.baked()
    });
    assert!(images[0][(128, 140)][1] < 100);
    assert!(images[0].iter().zip(images[1].iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn opacity_limits_a_stroke_but_not_two() {
    let faint = Brush { opacity: 0.3, ..red() };
    let mut easel = Easel::floor();
    easel.paint(faint.clone(), &[[-0.5, 0.0], [0.5, 0.0], [0.0, 0.5], [0.0, -0.5]]);
    assert_eq!(easel.layer.texel(128, 128)[3], 77);
    easel.paint(faint, &[[0.0, 0.0]]);
    assert_eq!(easel.layer.texel(128, 128)[3], 130);
}

#[test]
fn softly_erased_white_over_white_has_no_rim() {
    let mut easel = Easel::floor();
    easel.paint(Brush { color: Srgb::WHITE, size: 1.0, ..red() }, &[[0.0, 0.0]]);
    easel.stroke(Brush { hardness: 0.0, ..red() }, BrushKind::Eraser, [down_at(0.0, 0.0)]);
    assert!(easel.layer.texel(128, 128)[3] < 5);
    assert!(easel.baked().iter().all(|&value| value == 255));
}

#[test]
fn the_back_of_a_thin_slab_is_untouched_by_a_slanted_dab() {
    let mut easel = Easel::new(Shape::Box { size: [2.0, 0.001, 2.0] }.mesh());
    easel.stroke(red(), BrushKind::Brush, [Ray::new(vector![-2.0, 1.0, 0.0], vector![2.0, -1.0, 0.0].normalize())]);
    let painted: Vec<_> = easel.texels().into_iter().filter(|&(_, alpha)| alpha > 0).collect();
    assert!(painted.len() > 100 && painted.iter().all(|(position, _)| position.y > 0.0));
}

#[test]
fn surface_that_is_hidden_from_the_brush_stays_bare() {
    let mut mesh = Mesh::default();
    for (y, side, corner) in [(0.0, 2.0, 0.02), (0.02, 0.2, 0.52)] {
        let place = |at: Vec2| vector![(at.x - 0.5) * side, y, (at.y - 0.5) * side];
        mesh.add_grid(1, 1, |at| (place(at), Vec3::y(), (at * 0.45).add_scalar(corner)));
    }
    mesh.paint_uvs = mesh.uvs[0].clone();
    let mut easel = Easel::new(mesh);
    easel.paint(red(), &[[0.0, 0.0]]);
    for (position, alpha) in easel.texels().into_iter().filter(|(position, _)| position.y == 0.0) {
        assert!(position.amax() > 0.08 || alpha == 0, "under the roof at {position:?}");
        assert!(position.amax() < 0.11 || position.norm() > 0.18 || alpha == 255, "beside the roof at {position:?}");
    }
}

#[test]
fn a_dab_stays_round_on_a_stretched_and_mirrored_model() {
    let mut easel = Easel { to_world: Mat3::from_diagonal(&vector![-2.0, 1.0, 0.5]).into(), ..Easel::floor() };
    easel.paint(red(), &[[0.0, 0.0]]);
    for (position, alpha) in easel.texels() {
        let from_centre = easel.to_world.point(position).norm();
        assert!((from_centre - 0.2).abs() < 0.02 || (alpha == 255) == (from_centre < 0.2));
    }
}

#[test]
fn a_filled_cube_is_padded_to_every_texel() {
    let mut easel = Easel::new(Shape::ALL[1].mesh());
    for side in (0..6).map(|side| Vec3::ith(side / 2, if side % 2 == 0 { 1.0 } else { -1.0 })) {
        easel.stroke(Brush { size: 4.0, ..red() }, BrushKind::Brush, [Ray::new(side * 5.0, -side)]);
    }
    assert!(easel.baked().pixels().all(|pixel| pixel.0 == [200, 30, 40, 255]));
}

#[test]
fn broken_uv_triangles_are_counted_and_the_rest_takes_paint() {
    let mut mesh = Shape::ALL[1].mesh();
    mesh.paint_uvs[0].x = f32::NAN;
    mesh.paint_uvs[4..8].fill(Vec2::zeros());
    let mut easel = Easel::new(mesh);
    assert_eq!(easel.target().unusable_triangles(), 4);
    easel.paint(Brush { size: 4.0, ..red() }, &[[0.0, 0.0]]);
    assert!(
        easel.texels().iter().all(|&(position, alpha)| position.y < 1.0 || position.xz().amax() > 0.99 || alpha == 255)
    );
}

#[test]
fn paint_keeps_its_place_at_another_resolution() {
    let mut easel = Easel::floor();
    easel.paint(red(), &[[0.5, -0.5]]);
    let (layers, smaller) = ([Arc::new(easel.layer)], Atlas::shared(easel.pieces.clone(), [100, 100]));
    let moved = transfer(&layers, Role::BaseColor, &easel.pieces, &smaller, &Default::default()).unwrap().remove(0);
    assert_eq!((moved.texel(75, 25), moved.texel(25, 25)), ([200, 30, 40, 255], [0; 4]));
}

#[test]
fn a_touch_from_beside_the_rim_of_a_sheet_paints_it() {
    for height in [0.0, 0.004] {
        let mut easel = Easel::floor();
        let ray = easel.target().ray_from_touch(&Affine::default(), vector![1.01, height, 0.0], 0.03);
        easel.stroke(red(), BrushKind::Brush, ray);
        assert_eq!(easel.layer.texel(250, 128), [200, 30, 40, 255], "at {height}");
    }
}

#[test]
fn a_composite_keeps_up_with_any_change_to_the_stack_and_spares_what_is_untouched() {
    let (base, mut random) = (Arc::new(Easel::floor().base_layer()), fastrand::Rng::with_seed(1));
    let channel = base_color();
    let blots = [-0.3, 0.0, 0.2].map(|x| {
        let mut easel = Easel::floor();
        easel.paint(Brush { hardness: 0.2, color: Srgb([random.u8(..), 90, 200]), ..red() }, &[[x, 0.1]]);
        easel.painted_layer(&channel)
    });
    let mut layers = vec![Layer::in_channel("", Content::Base, &channel)];
    let mut composite = Composite::new(base.clone(), false);
    for step in 0..300 {
        let blot = blots[random.usize(..3)].duplicate();
        let [this, that] = [(); 2].map(|()| random.usize(..layers.len()));
        match random.u8(..12) {
            0 => layers.insert(this, blot),
            1 => layers.insert(this, Layer::in_channel("", Content::Folder(vec![blot]), &channel)),
            2 => layers.swap(this, that),
            3 => layers[this].is_visible ^= true,
            4 => layers[this].opacity = [1.0, 0.5][random.usize(..2)],
            5 => layers[this].sheets[0].blend = [Blend::Normal, Blend::Multiply][random.usize(..2)],
            6 => {
                let material =
                    Arc::new(PaintMaterial::of([(Role::BaseColor, ChannelValue::Color(Srgb([random.u8(..); 3])))]));
                layers.insert(
                    this,
                    Layer::in_channel("", Content::Fill { material, scale: Vec3::repeat(1.0) }, &channel),
                );
            }
            7 => {
                let painted = &blot.sheets[0].rasters[0];
                let rasters = vec![if random.bool() { painted.clone() } else { Arc::new(painted.thinned([100, 70])) }];
                layers[this].mask =
                    layers[this].mask.is_none().then(|| Mask { rasters, ..Mask::new(random.bool(), &[]) });
            }
            8 => layers[this].sheets[0].adjustment.hue = [0.0, 90.0][random.usize(..2)],
            _ if layers[this].content != Content::Base => _ = layers.remove(this),
            _ => {}
        }
        let plies = Ply::of(&layers, &channel, 0);
        composite.follow(plies.clone());
        let afresh = flatten(&plies, &base, Ply::lie_on_base(&plies));
        assert!(composite.raster.to_image() == afresh.to_image(), "after step {step}");

        let (before, blank) = (composite.raster.clone(), Layer::in_channel("", Content::Pixels, &channel));
        composite.follow([Ply::of(&[blank], &channel, 0), plies].concat());
        assert!(composite.raster == before, "an empty layer remade tiles after step {step}");
    }
}

#[test]
fn a_fill_takes_under_a_mebibyte_with_its_composites() {
    let (sizes, mut stack) = (vec![[4096; 2]], PaintStack::default());
    stack.add_canvas(Channel::new(Channel::BASE_COLOR, Role::BaseColor, sizes.clone())).unwrap();
    let before = stack.clone();
    for opacity in [1.0, 0.5] {
        let fill = Layer { opacity, ..Layer::new("Fill", Content::Pixels) };
        let id = fill.id;
        stack.layers.insert(fill, Place::Top).unwrap();
        stack.fill(id, Arc::new(PaintMaterial::usual()), Vec3::repeat(1.0), &sizes).unwrap();
    }
    let underlay = Easel::floor().base_layer().underlay;
    let flat = flatten(&stack.plies(&stack.channels[0], 0), &BaseLayer::new(underlay, Vec::new(), sizes[0]), true);
    let tiles: std::collections::HashSet<_> = flat.tiles().iter().flatten().map(Arc::as_ptr).collect();
    assert!(tiles.len() == 1 && stack.bytes_beyond(Some(&before)) < 4096);
}

#[test]
fn every_image_of_the_library_repeats_without_a_seam() {
    for pattern in library::built_in().iter().flat_map(|(_, material)| material.images()) {
        let pixels = pattern.pixels().to_luma8();
        let step = |from: u32, to: u32| {
            let across = (0..512).map(|y| pixels[(from, y)][0].abs_diff(pixels[(to, y)][0]));
            let down = (0..512).map(|x| pixels[(x, from)][0].abs_diff(pixels[(x, to)][0]));
            across.chain(down).map(u32::from).sum::<u32>()
        };
        let steepest = (0..511).map(|from| step(from, from + 1)).max().unwrap();
        assert!(step(511, 0) <= steepest * 5 / 4, "{}", pattern.name);
    }
}

#[test]
fn blocks_hold_every_sample_to_the_last_bit() {
    let easel = Easel::new(Shape::ALL[1].mesh());
    let (map, nodes) = (SurfaceMap::new(&easel.pieces, SIZE), vec![Some(0)]);
    let set = TextureSet { pieces: easel.pieces, nodes, size: SIZE, double_sided: true };
    let mut count = 0;
    for tile in 0..map.tile_count() {
        let blocks = blocks::of_tile(&map, &set, tile, false);
        for sample in map.samples(tile) {
            let (square, lane) = blocks::square_of(sample.texel.into());
            let position = map.facets[sample.facet as usize].position(sample.weights);
            assert!(blocks.iter().any(|block| block.square == square && block.position(lane) == position));
            count += 1;
        }
    }
    assert!(count > 30_000, "{count}");
}

#[test]
fn a_deep_stack_of_faint_layers_shows_as_it_is_exported_however_it_was_built() {
    let (mut easel, channel) = (Easel::floor(), base_color());
    let mut composite = Composite::new(Arc::new(easel.base_layer()), false);
    let mut layers = vec![Layer::in_channel("", Content::Base, &channel)];
    for index in 0..60 {
        // Twice, a change below puts what has been kept out of date.
        layers[0].is_visible &= index != 40;
        if index == 30 {
            layers[25].opacity = 0.0;
        }
        easel.layer = Raster::new(SIZE);
        layers.insert(0, easel.painted_layer(&channel));
        composite.follow(Ply::of(&layers, &channel, 0));
        easel.paint(Brush { color: Srgb([index * 4, 250 - index * 4, 9]), opacity: 0.03, ..red() }, &[[0.2, 0.2]]);
        layers[0].sheets[0].rasters = vec![Arc::new(easel.layer.clone())];
        composite.follow(Ply::of(&layers, &channel, 0));
    }
    let whole = flatten(&Ply::of(&layers, &channel, 0), &composite.base, true).to_image();
    assert!(whole.pixels().any(|pixel| pixel[3] > 200));
    let differences = composite.raster.to_image().iter().zip(whole.iter()).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(differences <= Some(1), "{differences:?}");
}

#[test]
fn a_decal_of_no_size_is_refused_since_no_project_could_hold_it() {
    let placed = crate::geometry::Transform { scale: Vec3::z(), ..Default::default() };
    let artwork = Arc::new(Artwork::of_text("A").unwrap());
    assert!(Decal::new(artwork, &placed, &Affine::default()).is_err_and(|error| error.to_string().contains("no size")));
}
