use super::*;
use crate::geometry::{Mesh, Shape, smoothstep, unit, vector};
use crate::material::Srgb;
use crate::paint::blocks::{SIDE, of_tile, start_of};
use crate::paint::coverage::StrokeCoverage;
use crate::paint::raster::{TILE_TEXELS, over};
use crate::paint::target::TileId;
use crate::paint::{Brush, BrushKind, Coat, Ink, Piece, Raster, Stroke, TextureSet};

const SIZE: [u32; 2] = [200, 136];

/// The kernel for one texel, as plainly as it can be said.
fn reference(dab: &Dab, position: Vec3, normal: Vec3, size: f32) -> f32 {
    let (place, normal, blur) = (dab.frame.point(position), dab.normals * normal, (size * dab.scale).min(1.0));
    let cell = place.xy().map(|at| (((at + 1.0) * CELLS as f32 / 2.0) as usize).min(CELLS - 1));
    let slack = (0.1 + 1.5 * (normal.xy().norm() / normal.z.abs()).min(8.0)) * 2.0 / CELLS as f32;
    if place.xy().norm() >= 1.0 + blur / 2.0 * dab.hardness
        || !(dab.near..=REACH).contains(&place.z)
        || normal.z >= -0.01 * normal.norm()
        || place.z > dab.depths.as_ref().unwrap().at(cell.y * CELLS + cell.x) + slack
    {
        return 0.0;
    }
    let on_tip = dab.to_tip * place.xy();
    if let Some(tip) = &dab.tip {
        return tip.at(on_tip, blur * std::f32::consts::SQRT_2) * dab.flow;
    }
    let blur = blur * (dab.to_tip.tr_mul(&on_tip).norm() / on_tip.norm()).max(1.0);
    let outer = 1.0 + blur / 2.0 * dab.hardness;
    smoothstep((outer - on_tip.norm()) / (outer - dab.hardness).max(blur)) * dab.flow
}

/// A torus hides parts of itself, and the box shares its texels.
fn target(size: [u32; 2]) -> PaintTarget {
    let piece = |mesh: Mesh| Piece { mesh: Arc::new(mesh), placed: Affine::default() };
    let shapes = [Shape::Torus { radius: 1.0, tube: 0.4 }, Shape::Box { size: [0.5; 3] }];
    PaintTarget::new(vec![TextureSet {
        pieces: shapes.map(|shape| piece(shape.mesh())).into(),
        nodes: vec![Some(0); 2],
        size,
        double_sided: false,
    }])
    .unwrap()
}

fn rays() -> impl Iterator<Item = Ray> {
    (0..40).map(|step| Ray::new(vector![step as f32 * 0.06 - 1.2, 1.0, 3.0], unit(vector![0.02, -1.0, -2.7]).unwrap()))
}

fn ink(brush: Brush) -> Ink {
    Ink {
        tip: brush.tip.as_deref().and_then(Tip::built_in).map(Arc::new),
        brush,
        kind: BrushKind::Brush,
        alpha_lock: false,
    }
}

#[test]
fn the_kernel_is_within_one_level_of_the_reference_and_the_same_at_every_width() {
    let (target, under) = (target(SIZE), [20, 200, 90, 140]);
    let plain = Brush { color: Srgb([250, 10, 130]), size: 0.9, flow: 0.4, opacity: 0.9, ..Brush::default() };
    let squashed = Brush { width: 0.3, angle: 30.0, hardness: 1.0, ..plain.clone() };
    for ink in
        [Brush { hardness: 0.0, ..plain.clone() }, squashed, Brush { tip: Some("star".into()), ..plain }].map(ink)
    {
        let mark = ink.brush.marks(1.0, 0).next().unwrap();
        let to_world = Mat3::from_diagonal(&vector![1.2, 1.0, 0.9]).into();
        let dab = |ray: Ray| {
            Dab::new(&target, &to_world, &ray, ray.direction.cross(&Vec3::y()).normalize(), &mark, ink.tip.clone())
        };
        let dabs: Vec<Dab> = rays().filter_map(dab).collect();
        let (dabs, mut painted): (Vec<&Dab>, _) = (dabs.iter().collect(), 0);
        for blocks in
            (0..target.map(0).tile_count()).map(|tile| of_tile(target.map(0), &target.texture_sets[0], tile, false))
        {
            let (mut widest, mut narrowest, mut laid) =
                (StrokeCoverage::bare(&blocks), StrokeCoverage::bare(&blocks), [0.0_f32; TILE_TEXELS]);
            widest.stamp(&blocks, &dabs);
            narrowest.stamp_inline(&blocks, &dabs);
            assert!(widest == narrowest);
            for (block, lane) in blocks.iter().flat_map(|block| (0..LANES).map(move |lane| (block, lane))) {
                let normal = Vec3::from_fn(|axis, _| block.normals[axis][lane]);
                let bare: f32 = dabs
                    .iter()
                    .map(|dab| 1.0 - reference(dab, block.position(lane), normal, block.sizes[lane]))
                    .product();
                let texel = &mut laid[start_of(block.square, lane / SIDE) + lane % SIDE];
                *texel = texel.max(1.0 - bare);
            }
            let mut before = Raster::new([1, 1]);
            before.set_tile(0, Arc::new([under; TILE_TEXELS]));
            let (coat, first) =
                (Coat::of_color(ink.brush.color, vec![Arc::new(before)]), TileId { texture_set: 0, tile: 0 });
            for (texel, laid) in coat.laid(first, &widest.alphas(ink.brush.opacity), &ink).iter().zip(laid) {
                let wanted = over(ink.brush.color.0, laid * ink.brush.opacity, under);
                assert!(texel.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 1), "{texel:?} is not {wanted:?}");
                painted += usize::from(*texel != under);
            }
        }
        assert!(painted > 1000, "{painted}");
    }
}

#[test]
fn a_dab_that_draws_no_depths_paints_what_it_would_with_them() {
    let mark = Brush { size: 0.25, hardness: 1.0, ..Brush::default() }.marks(1.0, 0).next().unwrap();
    let raised = |ray: Ray| (0..6).map(move |row| Ray::new(ray.origin + Vec3::y() * row as f32 * 0.13, ray.direction));
    let (mut clear, mut drawn) = (0, 0);
    for target in [SIZE, [1024; 2]].map(target) {
        let (map, set) = (target.map(0), &target.texture_sets[0]);
        let tiles = Vec::from_iter((0..map.tile_count()).map(|tile| of_tile(map, set, tile, false)));
        let coverage = |dab: &Dab| {
            Vec::from_iter(tiles.iter().map(|blocks| {
                let mut coverage = StrokeCoverage::bare(blocks);
                coverage.stamp(blocks, &[dab]);
                coverage
            }))
        };
        let dab = |ray: Ray| Dab::new(&target, &Affine::default(), &ray, Vec3::x(), &mark, None);
        for mut dab in rays().flat_map(raised).filter_map(dab) {
            if !dab.depths.as_ref().unwrap().is_clear() {
                drawn += 1;
                continue;
            }
            let without = coverage(&dab);
            dab.depths = Some(DepthMap::of(&dab.triangles_in_sight(&target, 1.01), dab.near));
            assert!(coverage(&dab) == without);
            clear += 1;
        }
    }
    assert!(clear > 20 && drawn > 20, "{clear} and {drawn}");
}

#[test]
fn a_stroke_is_the_same_on_any_number_of_threads_and_with_any_time_for_a_frame() {
    let images = [(1, true), (5, true), (3, false)].map(|(threads, has_time)| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let (mut target, mut raster) = (target(SIZE), Raster::new(SIZE));
            let brush = Brush { size: 0.5, flow: 0.3, jitter_size: 0.5, ..Brush::default() };
            let coat = Coat::of_color(brush.color, vec![Arc::new(raster.clone())]);
            let mut stroke = Stroke::new(ink(brush), Affine::default(), vec![coat]);
            rays().for_each(|ray| stroke.extend(&target, ray, 1.0));
            while !stroke.is_drained() {
                stroke
                    .work(&mut target, || has_time)
                    .into_iter()
                    .for_each(|laid| raster.set_tile(laid.index, laid.texels[0].clone()));
            }
            raster.to_image()
        })
    });
    assert!(images[0].pixels().any(|pixel| pixel[3] > 200) && images[0] == images[1] && images[0] == images[2]);
}
