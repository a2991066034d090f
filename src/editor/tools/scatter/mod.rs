//! The scatter brush, which plants copies of an object where it is dragged, or erases them.

use macro_rules_attribute::macro_rules_derive;
use serde::{Deserialize, Serialize};

use super::{ACCENT, Claim, Hint, Mode, Remark, Tool, Workbench};
use crate::checked::{self, Patchable};
use crate::geometry::{Ray, Vec3, circle, turn_between, vector};
use crate::input::Pointer;
use crate::material::Srgb;
use crate::render::DrawList;
use crate::scene::scatter::{self, Planting, Spot, Upright};
use crate::scene::{EditKind, Layout, Object, ObjectId, Picked};

/// Of the places that one dab tries.
const MOST_TRIES: f32 = 48.0;

#[macro_rules_derive(Patchable!)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScatterBrush {
    /// What it plants. Without that, it is put away.
    pub object: Option<String>,
    #[serde(deserialize_with = "checked::positive")]
    pub radius: f32,
    #[serde(deserialize_with = "checked::optional_not_negative")]
    pub spacing: Option<f32>,
    #[serde(deserialize_with = "checked::sizes")]
    pub scale: [f32; 2],
    pub up: Upright,
    pub solid: bool,
    pub erase: bool,
}

impl Default for ScatterBrush {
    fn default() -> Self {
        Self {
            object: None,
            radius: 2.0,
            spacing: None,
            scale: [0.8, 1.2],
            up: Upright::Gravity,
            solid: false,
            erase: false,
        }
    }
}

impl ScatterBrush {
    pub fn planting(&self, original: ObjectId) -> Planting {
        Planting { original, spacing: self.spacing, scale: self.scale, up: self.up, is_solid: self.solid }
    }
}

#[derive(Default)]
pub struct ScatterTool {
    under: Option<Picked>,
    /// In a drag, where its last dab was, if it has had one.
    drag: Option<Option<Vec3>>,
    /// Each dab's seed.
    dabs: u64,
}

/// What the brush plants, while it is in hand.
pub(super) fn original(bench: &Workbench) -> Option<ObjectId> {
    Some(bench.scene().find(bench.scatter_brush.object.as_ref()?).ok()?.owner())
}

fn is_erasing(bench: &Workbench) -> bool {
    bench.scatter_brush.erase != bench.modifiers.snap
}

impl Tool for ScatterTool {
    fn claim(&self, bench: &Workbench) -> Claim {
        if bench.mode() == Mode::Edit && original(bench).is_some() { Claim::Chosen } else { Claim::None }
    }

    fn point(&mut self, bench: &mut Workbench, pointer: Option<&Pointer>) {
        let (scene, original) = (bench.scene(), original(bench));
        let is_ground = |object: &Object| {
            !scene.lineage(object.id).any(|above| above.properties.scattered || Some(above.id) == original)
        };
        self.under = pointer.and_then(|pointer| bench.under(pointer, false, is_ground));
        if !pointer.is_some_and(|pointer| pointer.is_pressed) {
            if self.drag.take().is_some() {
                bench.commit(if is_erasing(bench) { EditKind::Unscatter } else { EditKind::Scatter }, None);
            }
            return;
        }
        if self.drag.is_none() && bench.project.is_free() {
            bench.project.document.begin();
            self.drag = Some(None);
        }
        let Some(((under, original), last)) = self.under.zip(original).zip(self.drag.as_mut()) else { return };
        if last.is_none_or(|last| (last - under.point).norm() > bench.scatter_brush.radius / 3.0) {
            (*last, self.dabs) = (Some(under.point), self.dabs + 1);
            if let Err(error) = dab(bench, original, under, &mut fastrand::Rng::with_seed(self.dabs)) {
                bench.remarks.push(Remark::Refused(error));
            }
            bench.refresh();
        }
    }

    fn is_in_gesture(&self) -> bool {
        self.drag.is_some()
    }

    fn holds_objects(&self) -> bool {
        self.is_in_gesture()
    }

    fn is_touching(&self) -> bool {
        self.under.is_some()
    }

    /// With no drag to take back, the brush is put away.
    fn cancel(&mut self, bench: &mut Workbench) {
        match self.drag.take() {
            Some(_) => bench.project.document.roll_back(),
            None => bench.scatter_brush.object = None,
        }
    }

    fn draw(&self, bench: &Workbench, list: &mut DrawList) {
        let Some(under) = self.under.filter(|_| self.claim(bench) != Claim::None) else { return };
        let (radius, color) =
            (bench.scatter_brush.radius, if is_erasing(bench) { Srgb::hex(0xff7a85) } else { ACCENT });
        list.overlay.line(
            circle(under.point + under.normal * radius * 0.03, under.normal, radius),
            color.linear(1.0),
            2.0,
        );
    }

    fn hint(&self, bench: &Workbench) -> Hint {
        let (verb, name) = (if is_erasing(bench) { "erase" } else { "plant" }, bench.scatter_brush.object.as_deref());
        Hint::new(
            format!("Drag to {verb} copies of {}", name.unwrap_or_default()),
            "Ctrl: erase     Esc: put the brush away",
        )
    }
}

fn dab(bench: &mut Workbench, original: ObjectId, under: Picked, random: &mut fastrand::Rng) -> anyhow::Result<()> {
    let (scene, radius) = (bench.scene(), bench.scatter_brush.radius);
    let holder = scene.get(under.object).map_or(under.object, Object::owner);
    // Simulation may have moved the ground from where it was set.
    let as_set = Layout::set_placement(scene, holder).pose * bench.layout().placement(holder).pose.inverse();
    if is_erasing(bench) {
        let middle = as_set.point(under.point);
        scatter::erase(&mut bench.project.document.scene, Some(original), |_, _, foot| {
            (foot - middle).norm() <= radius
        });
        return Ok(());
    }
    let planting = bench.scatter_brush.planting(original);
    let tries = (radius / planting.spacing_in(scene)).powi(2).mul_add(2.0, 1.0).min(MOST_TRIES) as usize;
    let turn = turn_between(Vec3::y(), under.normal, Vec3::x());
    let spot = |_| {
        let (out, (sine, cosine)) = (random.f32().sqrt(), (random.f32() * std::f32::consts::TAU).sin_cos());
        let above = under.point + turn * vector![cosine * out, 1.0, sine * out] * radius;
        let met = bench.layout().pick(scene, &Ray::new(above, -under.normal), |object| object.owner() == holder)?;
        (met.distance < radius * 2.0)
            .then(|| Spot { point: as_set.point(met.point), normal: as_set.rotation * met.normal })
    };
    let spots: Vec<Spot> = (0..tries).filter_map(spot).collect();
    let (world, player, back) = (bench.simulation.world(), scene.player, as_set.inverse());
    let up_at =
        |spot: &Spot| as_set.rotation * world.up_at(back.point(spot.point), back.rotation * spot.normal, &player);
    planting.plant(&mut bench.project.document.scene, holder, (spots.into_iter(), tries), up_at, random).map(drop)
}
