//! Named brushes: those that are built in, and the picture of a stroke that shows each.

use std::sync::{Arc, LazyLock};

use super::{Brush, BrushKind, Coat, Ink, PaintTarget, Raster, Stroke, Tip};
use crate::geometry::{Affine, Vec2};
use crate::material::Srgb;

#[derive(Clone)]
pub struct Preset {
    pub name: String,
    pub brush: Brush,
    /// The image that `brush.tip` names.
    pub tip: Option<Arc<Tip>>,
    /// The user's own preset brings its colour and size. A built-in one leaves those as they are.
    pub is_own: bool,
}

impl Preset {
    pub fn built_in() -> Vec<Self> {
        static ALL: LazyLock<Vec<Preset>> = LazyLock::new(Preset::make_built_in);
        ALL.clone()
    }

    fn make_built_in() -> Vec<Self> {
        let round = Brush::default;
        let tipped = |tip: &str| Brush { tip: Some(tip.into()), ..round() };
        let brushes = [
            ("Round", round()),
            ("Gravity", Brush { gravity: true, hardness: 0.85, pressure_size: false, pressure_flow: false, ..round() }),
            ("Airbrush", Brush { hardness: 0.0, flow: 0.12, pressure_size: false, ..round() }),
            (
                "Ink",
                Brush {
                    hardness: 1.0,
                    spacing: 0.05,
                    pressure_flow: false,
                    pressure_curve: 1.6,
                    stabiliser: 1.0,
                    ..round()
                },
            ),
            (
                "Chisel",
                Brush { hardness: 1.0, spacing: 0.03, width: 0.22, angle: 45.0, pressure_flow: false, ..round() },
            ),
            (
                "Chalk",
                Brush { spacing: 0.3, flow: 0.8, jitter_tip_rotation: 1.0, pressure_size: false, ..tipped("chalk") },
            ),
            (
                "Dry brush",
                Brush { spacing: 0.025, flow: 0.4, follow: true, pressure_size: false, ..tipped("bristles") },
            ),
            (
                "Spatter",
                Brush {
                    spacing: 0.6,
                    scatter_across: 0.3,
                    jitter_size: 0.4,
                    jitter_tip_rotation: 1.0,
                    pressure_flow: false,
                    ..tipped("spatter")
                },
            ),
            (
                "Leaves",
                Brush {
                    spacing: 0.7,
                    count: 2,
                    follow: true,
                    scatter_across: 0.45,
                    scatter_along: 0.3,
                    jitter_size: 0.5,
                    jitter_angle: 0.4,
                    pressure_flow: false,
                    ..tipped("leaf")
                },
            ),
            (
                "Stars",
                Brush {
                    spacing: 1.1,
                    scatter_across: 0.4,
                    jitter_size: 0.6,
                    jitter_tip_rotation: 1.0,
                    pressure_flow: false,
                    ..tipped("star")
                },
            ),
        ];
        let preset = |(name, brush): (&str, Brush)| Self {
            name: name.into(),
            tip: brush.tip.as_deref().and_then(Tip::built_in).map(Arc::new),
            brush,
            is_own: false,
        };
        brushes.into_iter().map(preset).collect()
    }

    /// A white wave, pressed harder in its middle.
    pub fn preview(&self, size: [u32; 2]) -> Raster {
        const SAMPLES: u8 = 40;
        let (mut raster, height) = (Raster::new(size), size[1] as f32);
        let Some(mut target) = PaintTarget::flat(size) else { return raster };
        let brush = Brush { size: height * 0.5, stabiliser: 0.0, symmetry: Vec::new(), ..self.brush.clone() };
        let ink = Ink { brush, kind: BrushKind::Brush, tip: self.tip.clone(), alpha_lock: false };
        let mut stroke =
            Stroke::new(ink, Affine::default(), vec![Coat::of_color(Srgb::WHITE, vec![Arc::new(raster.clone())])]);
        for share in (0..=SAMPLES).map(|sample| f32::from(sample) / f32::from(SAMPLES)) {
            let uv = Vec2::new(0.08 + 0.84 * share, 0.5 - 0.17 * (share * std::f32::consts::TAU).sin());
            stroke.extend(&target, PaintTarget::flat_ray(size, uv), 0.25 + 0.75 * (share * std::f32::consts::PI).sin());
        }
        stroke.lift();
        for laid in stroke.work(&mut target, || true) {
            raster.set_tile(laid.index, laid.texels[0].clone());
        }
        raster
    }
}
