use std::f32::consts::PI;

use strum::VariantArray;

use super::*;
use crate::geometry::vector;

fn image(width: usize, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> SkyImage {
    SkyImage::new(Panorama::new(width, Panorama::for_each_direction(width, radiance)), Vec::new(), PathBuf::new())
}

/// Each texel of an octahedral map, with its direction.
fn texels(map: &HalfImage) -> impl Iterator<Item = (Vec3, Vec3)> {
    let side = map.size[0] as usize;
    map.texels.iter().enumerate().map(move |(index, texel)| {
        let place = [index % side, index / side].map(|along| along as f32 / (side - 1) as f32);
        (octahedral::direction_at(place), Vec3::from_fn(|part, _| texel[part].to_f32()))
    })
}

/// What white shows in each direction, under the sky and its sun.
fn white_under(sky: BuiltIn) -> Vec<Vec3> {
    let (sun, sky) = (sky.sun(), Sky::BuiltIn(sky));
    let lit = |(normal, light): (Vec3, Vec3)| light + sun.illuminance / PI * normal.dot(&sun.direction).max(0.0);
    texels(sky.filtered().reflections.last().unwrap()).map(lit).collect()
}

#[test]
fn a_direction_comes_back_from_its_place() {
    for direction in Panorama::for_each_direction(32, |direction| direction) {
        assert!((octahedral::direction_at(octahedral::place_of(direction)) - direction).norm() < 1e-5);
    }
}

#[test]
fn a_sky_that_is_brighter_on_top_gives_the_irradiance_that_the_integral_does() {
    let sky = image(64, |direction| Vec3::repeat(1.0 + direction.y));
    assert_eq!(sky.sun, None);
    for (normal, light) in texels(sky.filtered.reflections.last().unwrap()) {
        assert!((light.x - (1.0 + normal.y * 2.0 / 3.0)).abs() < 0.01, "{light} at {normal}");
    }
}

#[test]
fn a_sun_is_found_with_all_of_its_light_and_a_window_is_none() {
    let towards = vector![-0.6, 0.64, 0.48];
    let disc = |radius: f32, radiance: f32| {
        image(1500, |direction| Vec3::repeat(if (direction - towards).norm() < radius { radiance } else { 0.5 }))
    };
    let sunny = disc(0.02, 3000.0);
    let sun = sunny.sun.unwrap();
    assert!((sun.direction - towards).norm() < 2e-3 && (sun.radius - 0.02).abs() < 3e-3, "{sun:?}");
    assert!((sun.illuminance.y / (3000.0 * PI * 0.02 * 0.02) - 1.0).abs() < 0.05, "{sun:?}");
    assert!((sunny.mean_luminance - 0.5).abs() < 0.01);
    assert_eq!(disc(0.4, 30.0).sun, None);
}

#[test]
fn a_second_sun_fades_evenly_and_bad_texels_leave_no_mark() {
    let mut texels_of_sky = vec![Vec3::repeat(0.5); 1024 * 512];
    for (index, bad) in [f32::NAN, -3.0, f32::NEG_INFINITY].into_iter().enumerate() {
        texels_of_sky[1024 * 300 + 100 * (index + 1)] = Vec3::repeat(bad);
    }
    texels_of_sky[1024 * 100 + 200] = Vec3::repeat(400_000.0);
    texels_of_sky[1024 * 200 + 700] = Vec3::repeat(100_000.0);
    let panorama = Panorama::new(1024, texels_of_sky);
    let second = panorama.samples()[1024 * 200 + 700].direction;
    let sky = SkyImage::new(panorama, Vec::new(), PathBuf::new());
    assert!(sky.filtered.backdrop.texels.iter().flatten().all(|value| value.is_finite() && value.to_f32() >= 0.5));
    for map in &sky.filtered.reflections[1..] {
        let mut outwards: Vec<_> =
            texels(map).map(|(direction, light)| ((direction - second).norm(), light.x)).collect();
        outwards.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut dimmest = f32::MAX;
        for (_, light) in outwards {
            assert!(light > 0.49 && light < dimmest * 1.15, "{light} beyond {dimmest}, in a map of {:?}", map.size);
            dimmest = dimmest.min(light);
        }
    }
}

#[test]
fn no_built_in_sky_leaves_a_side_in_the_dark() {
    for &sky in BuiltIn::VARIANTS {
        let darkest = white_under(sky).into_iter().map(luminance).fold(f32::MAX, f32::min);
        assert!(darkest > 0.27, "{sky:?}: {darkest}");
    }
}

#[test]
fn white_is_white_from_every_side_in_the_studio() {
    for shown in white_under(BuiltIn::Studio) {
        assert!(shown.max() == shown.min() && (0.66..1.15).contains(&shown.x), "{shown}");
    }
}
