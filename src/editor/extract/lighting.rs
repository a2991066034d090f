//! The scene's sky, sun and lamps.

use std::sync::Arc;

use crate::geometry::{Quat, Vec3, turn_about};
use crate::render::{Backdrop, LightDraw, SkyDraw};
use crate::scene::{Background, Layout, LightKind, Lighting, Object, Scene};
use crate::sky::BuiltIn;

/// `upright` takes +Y to the walker's up.
pub fn sky(lighting: &Lighting, upright: Quat) -> SkyDraw {
    let environment = &lighting.environment;
    let turn = turn_about(Vec3::y(), environment.rotation.to_radians());
    SkyDraw {
        sky: lighting.sky.clone(),
        turn: if lighting.sky.built_in().is_some_and(BuiltIn::follows_up) { upright * turn } else { turn },
        intensity: environment.intensity,
        sun: lighting.shining_sun(),
        exposure: environment.exposure.unwrap_or_default().exp2(),
        backdrop: match environment.background {
            Background::Sky => Backdrop::Sky,
            Background::Blurred => Backdrop::Blurred,
            Background::Color(color) => Backdrop::Color(color.linear_rgb()),
        },
    }
}

pub fn lamps(scene: &Scene, layout: &Layout) -> Vec<LightDraw> {
    let draw = |object: &Arc<Object>| {
        let light = object.properties.light.filter(|_| layout.shows(scene, object))?;
        let (pose, color) = (layout.placement(object.id).pose, light.color.linear_rgb() * light.intensity);
        let draw = match light.kind {
            LightKind::Directional => LightDraw::directional(pose, color),
            LightKind::Point => LightDraw::point(pose, color, light.range),
            LightKind::Spot => LightDraw::point(pose, color, light.range)
                .within_cone(light.inner_angle.to_radians(), light.outer_angle.to_radians()),
        };
        Some(draw.casting_shadows(light.shadows))
    };
    scene.notable().filter_map(draw).collect()
}
