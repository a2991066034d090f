//! Brush tips: an image's alpha in place of the round one. The built-in ones are drawn here.

use std::f32::consts::TAU;

use image::{GrayImage, RgbaImage, imageops};

use crate::geometry::{Vec2, smoothstep};

const SIDE: u32 = 256;

pub const BUILT_IN_TIPS: [&str; 6] = ["chalk", "bristles", "spatter", "leaf", "star", "square"];

/// A square, and halves of it down to one texel, so that a small dab does not sparkle.
pub struct Tip(Vec<GrayImage>);

impl Tip {
    pub const SIDE: u32 = SIDE;

    pub fn full_size(&self) -> &GrayImage {
        &self.0[0]
    }

    fn new(full: GrayImage) -> Self {
        let halve = |larger: &GrayImage| {
            (larger.width() > 1).then(|| imageops::thumbnail(larger, larger.width() / 2, larger.width() / 2))
        };
        Self(std::iter::successors(Some(full), halve).collect())
    }

    /// By its alpha; or, if it is opaque all over, by how dark it is. It keeps its proportions.
    pub fn of_image(image: &RgbaImage) -> Self {
        let has_alpha = image.pixels().any(|pixel| pixel[3] < 255);
        let ink =
            |x, y| [if has_alpha { image[(x, y)][3] } else { 255 - image::Pixel::to_luma(&image[(x, y)])[0] }].into();
        let [width, height] =
            [image.width(), image.height()].map(|side| (side * SIDE / image.width().max(image.height()).max(1)).max(1));
        let fitted = imageops::resize(
            &GrayImage::from_fn(image.width(), image.height(), ink),
            width,
            height,
            imageops::FilterType::Triangle,
        );
        let mut square = GrayImage::new(SIDE, SIDE);
        imageops::replace(&mut square, &fitted, i64::from(SIDE - width) / 2, i64::from(SIDE - height) / 2);
        Self::new(square)
    }

    /// Black, with the tip as its alpha.
    pub fn to_image(&self) -> RgbaImage {
        RgbaImage::from_fn(SIDE, SIDE, |x, y| [0, 0, 0, self.0[0][(x, y)][0]].into())
    }

    pub fn built_in(name: &str) -> Option<Self> {
        let mut random = fastrand::Rng::with_seed(5);
        let mut dots = |count: usize, least: f32, most: f32| -> Vec<(Vec2, f32, f32)> {
            let dot = |_| {
                let (radius, (sine, cosine)) =
                    (least + (most - least) * random.f32().powi(3), (random.f32() * TAU).sin_cos());
                (Vec2::new(cosine, sine) * random.f32().sqrt() * (0.98 - radius), radius, random.f32())
            };
            (0..count).map(dot).collect()
        };
        let cover: fn(Vec2) -> f32 = match name {
            "chalk" => return Some(Self::speckled(&dots(260, 0.02, 0.09), 0.2)),
            "bristles" => return Some(Self::speckled(&dots(34, 0.04, 0.1), 0.35)),
            "spatter" => return Some(Self::speckled(&dots(16, 0.03, 0.24), 1.0)),
            "leaf" => |at| {
                edge(0.46 * (0.95 - at.x * at.x) * (1.0 - 0.3 * at.x) - at.y.abs())
                    * (1.0 - 0.7 * edge(0.02 - at.y.abs()) * edge(0.7 - at.x))
            },
            "star" => |at| {
                let (sine, cosine) =
                    ((at.x.atan2(-at.y) + TAU / 10.0).rem_euclid(TAU / 5.0) - TAU / 10.0).abs().sin_cos();
                edge(0.37 - at.norm() * (0.38 * cosine + 0.925 * sine))
            },
            "square" => |at| edge(0.98 - at.amax()),
            _ => return None,
        };
        Some(Self::new(GrayImage::from_fn(SIDE, SIDE, |x, y| [byte_of(cover(place_of(x, y)))].into())))
    }

    /// Each dot has a centre, a radius, and a chance that says how much stronger than `faintest` it is.
    fn speckled(dots: &[(Vec2, f32, f32)], faintest: f32) -> Self {
        let (mut image, texel_at) = (GrayImage::new(SIDE, SIDE), |at: f32| ((at + 1.0) * SIDE as f32 / 2.0) as u32);
        for &(centre, radius, chance) in dots {
            let reach = radius + 0.02;
            let span = |middle: f32| texel_at(middle - reach)..(texel_at(middle + reach) + 1).min(SIDE);
            for (x, y) in span(centre.y).flat_map(|y| span(centre.x).map(move |x| (x, y))) {
                let cover = edge(radius - (place_of(x, y) - centre).norm()) * (faintest + (1.0 - faintest) * chance);
                image[(x, y)][0] = image[(x, y)][0].max(byte_of(cover));
            }
        }
        Self::new(image)
    }

    /// From (-1, -1) at the top left to (1, 1), as seen by a texel of width `blur`.
    pub(super) fn at(&self, place: Vec2, blur: f32) -> f32 {
        let level = &self.0[(((blur * SIDE as f32 / 2.0) as u32).max(1).ilog2() as usize).min(self.0.len() - 1)];
        let at = (place.add_scalar(1.0) * level.width() as f32 / 2.0).add_scalar(-0.5);
        let (corner, share) = (at.map(f32::floor), at.map(|at| at - at.floor()));
        let texel = |x: f32, y: f32| {
            level.get_pixel_checked(x as i32 as u32, y as i32 as u32).map_or(0.0, |texel| f32::from(texel[0]) / 255.0)
        };
        let row = |y: f32| texel(corner.x, y) * (1.0 - share.x) + texel(corner.x + 1.0, y) * share.x;
        row(corner.y) * (1.0 - share.y) + row(corner.y + 1.0) * share.y
    }
}

fn place_of(x: u32, y: u32) -> Vec2 {
    Vec2::new(x as f32, y as f32).map(|texel| (texel + 0.5) / SIDE as f32 * 2.0 - 1.0)
}

/// The cover of a place that lies so far inside an outline.
fn edge(inside: f32) -> f32 {
    smoothstep(inside * 60.0 + 0.5)
}

fn byte_of(cover: f32) -> u8 {
    (cover * 255.0).round() as u8
}
