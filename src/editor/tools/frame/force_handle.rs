//! Handles on the selection's forces: how far each reaches, and a zone's size and direction.

use std::sync::LazyLock;

use super::drag::{Lever, along_line};
use crate::editor::project::Selection;
use crate::editor::tools::Workbench;
use crate::forces::{Force, ForceKind, Producer};
use crate::geometry::outline;
use crate::geometry::shape;
use crate::geometry::{Mesh, Pose, Quat, Transform, Vec3, unit};
use crate::input::Pointer;
use crate::material::Srgb;
use crate::physics::World;
use crate::render::Overlay;
use crate::scene::{Object, ObjectId, Scene};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Range,
    Falloff,
    Size { axis: usize },
    Direction,
}

/// It sits at the end of a rod, whose length or direction is the setting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ForceHandle {
    pub owner: ObjectId,
    /// Which of the owner's forces it is on.
    pub force: usize,
    pub setting: Setting,
    base: Vec3,
    way: Vec3,
    length: f32,
    color: Srgb,
}

impl ForceHandle {
    /// Only an object that is selected alone has them.
    pub fn all(scene: &Scene, world: &World, selection: &Selection) -> Vec<Self> {
        let Some(owner) = <[ObjectId; 1]>::try_from(selection.all()).ok().and_then(|[id]| scene.get(id)) else {
            return Vec::new();
        };
        let producers = world.field().producers().iter().filter(|producer| producer.owner == owner.id.0).enumerate();
        let usable = producers.filter(|(_, producer)| producer.settings.enabled && !owner.properties.locked);
        usable.flat_map(|(index, producer)| Self::of(scene, owner, index, producer)).collect()
    }

    fn of(scene: &Scene, owner: &Object, force: usize, producer: &Producer) -> Vec<Self> {
        let (pose, settings, mut force_handles) = (producer.pose(), &producer.settings, Vec::new());
        let color = scene.force_types.all().get(producer.force_type).map_or(Srgb::WHITE, |own| own.color);
        let mut add = |setting: Setting, base: Vec3, way: Vec3, length: f32| {
            let force_handle = Self {
                owner: owner.id,
                force,
                setting,
                base: pose.point(base),
                way: pose.rotation * way,
                length,
                color,
            };
            force_handles.extend((length > 0.0).then_some(force_handle));
        };
        let side = producer
            .solid
            .as_ref()
            .map_or(Some((Vec3::zeros(), Vec3::x())), |solid| outline::landmarks(solid).first().copied());
        if let Some((on, outward)) = side.filter(|_| producer.solid.is_some() || settings.kind == ForceKind::Point) {
            add(Setting::Range, on, outward, producer.range);
            add(Setting::Falloff, on + outward * producer.range, outward, settings.falloff);
        }
        let half_size = producer.solid.as_ref().map_or(Vec3::repeat(1.0), |solid| solid.bounds().half_size());
        // The frame itself sizes a shape that it is drawn around.
        if settings.has_shape() && settings.shape.is_some() && !scene.own_bounds(owner.id).is_empty() {
            (0..3).for_each(|axis| add(Setting::Size { axis }, Vec3::zeros(), Vec3::ith(axis, 1.0), half_size[axis]));
        }
        if settings.kind == ForceKind::Zone || settings.kind == ForceKind::Global && settings.preview {
            let way = pose.rotation.inverse() * producer.direction() * producer.signed_strength().signum();
            add(Setting::Direction, Vec3::zeros(), way, half_size.dot(&way.abs()) + half_size.mean() * 0.6);
        }
        force_handles
    }

    pub fn point(&self) -> Vec3 {
        self.base + self.way * self.length
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (self.owner, self.force, self.setting) == (other.owner, other.force, other.setting)
    }

    pub fn words(&self) -> &'static str {
        match self.setting {
            Setting::Range => "Drag to set the force's range",
            Setting::Falloff => "Drag to set the force's falloff",
            Setting::Size { .. } => "Drag to size the force's shape",
            Setting::Direction => "Drag to point the force",
        }
    }

    pub fn draw(&self, overlay: &mut Overlay, pointer: &Pointer, is_lit: bool) {
        static BALL: LazyLock<Mesh> = LazyLock::new(|| shape::ball_mesh(1.0, 1));
        match self.setting {
            Setting::Direction => overlay.arrow(self.base, self.way * self.length, self.color.linear(0.8), 1.5),
            _ => overlay.line([self.base, self.point()], self.color.linear(if is_lit { 1.0 } else { 0.5 }), 1.5),
        }
        let tilted = Quat::from_euler_angles(0.6, 0.0, std::f32::consts::FRAC_PI_4);
        let size = pointer.handle_size(self.point()) * if is_lit { 2.0 } else { 1.5 };
        let color = if is_lit { Srgb::WHITE } else { self.color };
        overlay.solid(
            &BALL,
            &Transform::even(Pose::new(self.point(), tilted), size).affine(),
            color.linear(1.0),
            pointer.eye,
        );
    }
}

pub struct ForceHandleDrag {
    pub force_handle: ForceHandle,
    pub start: Lever,
    pub before: Force,
}

impl ForceHandleDrag {
    /// Sets the force as the hand has it, and returns words for that. `None` where the hand gives no answer.
    pub fn follow(&self, bench: &mut Workbench, pointer: &Pointer) -> Option<String> {
        let (ForceHandle { owner, base, way, length, .. }, hand, mut force) =
            (self.force_handle, self.start.now(pointer)?, self.before.clone());
        let options = bench.frame_options;
        let pulled = || {
            let metres = length + along_line(hand, base, way)? - along_line(self.start, base, way)?;
            Some(options.snapped(metres, options.snap_metres, pointer).clamp(0.01, 1e6))
        };
        let words = match self.force_handle.setting {
            Setting::Range => {
                force.range *= pulled()? / length;
                format!("Range {:.2} m", pulled()?)
            }
            Setting::Falloff => {
                force.falloff = pulled()?;
                format!("Falloff {:.2} m", force.falloff)
            }
            Setting::Size { axis } => {
                force.shape = Some(force.shape?.stretched(axis, pulled()? / length));
                format!("Size {:.2} m", pulled()? * 2.0)
            }
            Setting::Direction => {
                let towards = unit(way * length + self.start.travel_to(hand, self.force_handle.point())?)?;
                let own_axes =
                    if force.world_axes { Quat::identity() } else { bench.layout().placement(owner).pose.rotation };
                let sign = force.strength.signum() * if force.invert { -1.0 } else { 1.0 };
                force.direction =
                    unit((own_axes.inverse() * towards * sign).map(|part| options.snapped(part, 1.0, pointer)))?;
                format!("Turned {:.0}°", way.angle(&(own_axes * force.direction * sign)).to_degrees())
            }
        };
        *bench.project.document.scene.edit(owner)?.properties.forces.get_mut(self.force_handle.force)? = force;
        Some(words)
    }
}
