//! What a drag of a handle or of the body makes of an object.

use anyhow::Result;

use super::handle::{Frame, Role};
use super::mover::{self, Constraint};
use super::{Grabbable, slide};
use crate::editor::tools::grabbed::{Grabbed, Held};
use crate::editor::tools::{Pivot, Workbench};
use crate::geometry::{Quat, Ray, Transform, Vec3, flatten, signed_angle, tangent, turn_about, unit};
use crate::input::Pointer;
use crate::paint::Axis;
use crate::scene::{Object, Picked, hierarchy};

/// A ray within about this many radians of a line, or of a plane, cannot pick a point on it steadily.
const NEARLY_ALONG: f32 = 0.1;
const NEARLY_EDGE_ON: f32 = 0.15;

/// The part of the pointer that drags.
#[derive(Clone, Copy)]
pub enum Lever {
    Tip(Vec3),
    Ray(Ray),
}

impl Lever {
    /// The same part of the pointer, where it is now.
    pub fn now(self, pointer: &Pointer) -> Option<Self> {
        match self {
            Self::Tip(_) => pointer.tip.map(Self::Tip),
            Self::Ray(_) => pointer.ray.map(Self::Ray),
        }
    }

    /// How far it has taken a point. A ray takes it across the view, and along as far as its own origin goes.
    pub fn travel_to(self, now: Self, point: Vec3) -> Option<Vec3> {
        match (self, now) {
            (Self::Ray(start), Self::Ray(now)) => {
                let depth = (point - start.origin).dot(&start.direction);
                let ahead = Some(now.direction.dot(&start.direction)).filter(|ahead| *ahead > 0.1)?;
                Some(now.at(depth / ahead) - start.at(depth))
            }
            (Self::Tip(start), Self::Tip(now)) => Some(now - start),
            _ => None,
        }
    }
}

pub struct Drag {
    pub grabbed: Grabbed,
    frame: Frame,
    /// `None` for the body.
    pub grip: Option<Grabbable>,
    /// Those that a move is kept to.
    axes: Quat,
    /// Where a prop stood that slides over the ground.
    foot: Option<Vec3>,
    /// The point that was taken hold of, and the hand at that moment.
    point: Vec3,
    start: Lever,
}

impl Drag {
    /// `None` if nothing that is selected can move.
    pub fn new(bench: &Workbench, frame: Frame, grip: Option<Grabbable>, point: Vec3, start: Lever) -> Option<Self> {
        let (axes, foot) = (mover::axes_of(bench, &frame), slide::foot_of(bench, &frame));
        Some(Self { grabbed: Grabbed::new(bench)?, frame, grip, axes, foot, point, start })
    }

    /// Of a handle, on something that is no object.
    pub fn of(grabbed: Grabbed, frame: Frame, grip: Grabbable, point: Vec3, start: Lever) -> Self {
        Self { grabbed, frame, grip: Some(grip), axes: Quat::identity(), foot: None, point, start }
    }

    fn constraint(&self, bench: &Workbench) -> Option<Constraint> {
        let along = |axis: Option<Axis>| axis.map(|axis| Constraint::Along(axis as usize));
        let held = self.grip.and_then(Grabbable::mover).map(|mover| mover.constraint);
        along(bench.frame_options.lock).or(held).or(along(bench.frame_options.axis))
    }

    fn slides(&self, bench: &Workbench) -> bool {
        self.grip.is_none() && self.foot.is_some() && self.constraint(bench).is_none()
    }

    /// Attaches a prop that has slid to what it now stands on. On the same ground it stays in any group that it is in.
    pub fn attach_prop(&self, bench: &mut Workbench) -> Result<()> {
        let Some((prop, foot)) = bench.project.selected().zip(self.foot).filter(|_| self.slides(bench)) else {
            return Ok(());
        };
        let (id, own) = (prop.id, prop.properties.placed_under(&bench.layout().parent_of(prop)));
        let holder_at = |point: Vec3| {
            let is_other = |object: &Object| !bench.scene().is_within(object.id, id);
            bench.holder_of(bench.layout().touch(bench.scene(), point, 0.05, false, is_other)?.object)
        };
        let before = holder_at(foot).filter(|_| prop.parent.is_some()).map(|holder| holder.id);
        let now = holder_at(own.pose.point(self.grabbed.whole.world.pose.local_point(foot)));
        match now.filter(|now| Some(now.id) != before || prop.parent == before) {
            Some(holder) => holder.take(&mut bench.project.document.scene, id, &own),
            None => Ok(()),
        }
    }

    /// Whether the pointer has moved by more than the shake of a click.
    pub fn has_begun(&self, pointer: &Pointer) -> bool {
        let shake =
            if self.grip.is_some() { 1e-3 } else { 0.4 } * pointer.handle_angle * (self.point - pointer.eye).norm();
        self.start.now(pointer).and_then(|hand| self.travel(hand)).is_some_and(|way| way.norm() > shake)
    }

    /// The object's new transform, and words for it. `None` where the hand gives no answer, and the last one holds.
    pub fn result(&self, bench: &Workbench, pointer: &Pointer) -> Option<(Transform, String)> {
        let (hand, local, bounds, options) =
            (self.start.now(pointer)?, self.grabbed.whole.local, self.frame.bounds, bench.frame_options);
        let snap = |value: f32, step: f32| options.snapped(value, step, pointer);
        let pinned = |changed: Transform, anchor: Vec3| changed.pinned(anchor, local.point(anchor));
        let Some(handle) = self.grip.and_then(Grabbable::handle) else { return self.moved(bench, pointer, hand) };
        let anchor = match (options.pivot, handle.role()) {
            _ if pointer.modifiers.from_centre => bounds.centre(),
            (Pivot::Origin, _) => Vec3::zeros(),
            (Pivot::Centre, _) | (Pivot::Opposite, Role::Turn { .. }) => bounds.centre(),
            (Pivot::Opposite, _) => bounds.at(-handle.0),
        };
        let from = self.frame.placement.point(anchor);
        let factor = |from: Vec3, axis: Option<usize>| {
            Some(self.grabbed.limit(bench, snap(self.factor(hand, from, self.point)?, options.snap_factor), axis))
        };
        Some(match handle.role() {
            Role::Scale => {
                let factor = factor(from, None)?;
                (pinned(Transform { scale: local.scale * factor, ..local }, anchor), format!("Scaled × {factor:.2}"))
            }
            Role::Stretch { axis } => {
                // Only how far the anchor lies along the axis counts.
                let level = bounds.centre() + Vec3::ith(axis, (anchor - bounds.centre())[axis]);
                let (factor, mut scale) = (factor(self.frame.placement.point(level), Some(axis))?, local.scale);
                scale[axis] *= factor;
                (pinned(Transform { scale, ..local }, anchor), format!("Stretched × {factor:.2}"))
            }
            Role::Turn { axis } => {
                let centre = self.point - flatten(self.point - from, self.frame.axis(axis));
                let degrees = snap(self.angle(hand, centre, self.frame.axis(axis))?.to_degrees(), options.snap_degrees);
                let rotation =
                    Quat::new_normalize(*(local.rotation * turn_about(Vec3::ith(axis, 1.0), degrees.to_radians())));
                let mut turned = Transform { rotation, ..local };
                // A prop on a stretched holder keeps its own proportions.
                if options.slide {
                    let Held { world, parent, .. } = self.grabbed.whole;
                    turned.scale =
                        hierarchy::kept_scale(&parent, parent.child(&turned).pose, world.scale(), local.scale);
                }
                (pinned(turned, anchor), format!("Turned {degrees:.0}°"))
            }
        })
    }

    fn moved(&self, bench: &Workbench, pointer: &Pointer, hand: Lever) -> Option<(Transform, String)> {
        let (scene, options, whole) = (bench.scene(), bench.frame_options, self.grabbed.whole);
        let stand = |foot: Vec3, ground: Picked| {
            let name = scene.get(scene.get(ground.object)?.owner())?.name();
            Some((slide::stood_on(bench, whole, foot, &ground), format!("On {name}")))
        };
        if options.drop && self.grip.is_none() && options.lock.is_none() {
            let ground = bench.under(pointer, false, |object| !bench.project.selection.covers(scene, object.id))?;
            return stand(self.frame.at(-Vec3::y()), ground);
        }
        if let Some(foot) = self.foot.filter(|_| self.slides(bench)) {
            let ground = slide::ground_behind(bench, foot + self.travel(hand)?, pointer)?;
            let snapped = ground.point.map(|metres| options.snapped(metres, options.snap_metres, pointer));
            return stand(
                foot,
                slide::ground_near(bench, snapped, options.snap_metres)
                    .filter(|_| snapped != ground.point)
                    .unwrap_or(ground),
            );
        }
        let way = match self.constraint(bench) {
            Some(Constraint::Along(axis)) => {
                let line = self.axes * Vec3::ith(axis, 1.0);
                line * (along_line(hand, self.point, line)? - along_line(self.start, self.point, line)?)
            }
            Some(Constraint::Across(axis)) => {
                let normal = self.axes * Vec3::ith(axis, 1.0);
                on_plane(hand, self.point, normal)? - on_plane(self.start, self.point, normal)?
            }
            None => self.travel(hand)?,
        };
        let way =
            self.axes * (self.axes.inverse() * way).map(|metres| options.snapped(metres, options.snap_metres, pointer));
        let position = whole.local.position + whole.parent.affine().inverse()?.linear * way;
        let lock = options.lock.map(|axis| format!(" along {axis:?}")).unwrap_or_default();
        Some((Transform { position, ..whole.local }, format!("Moved {:.2} m{lock}", way.norm())))
    }

    fn travel(&self, hand: Lever) -> Option<Vec3> {
        self.start.travel_to(hand, self.point)
    }

    fn factor(&self, hand: Lever, from: Vec3, to: Vec3) -> Option<f32> {
        let line = unit(to - from)?;
        if let Lever::Ray(start) = self.start
            && start.direction.cross(&line).norm() < NEARLY_ALONG
        {
            let outwards = flatten(line, start.direction)
                .try_normalize(0.03)
                .unwrap_or_else(|| tangent(Vec3::new(1.0, 1.0, 0.0), start.direction));
            return Some(1.0 + self.travel(hand)?.dot(&outwards) / (to - from).norm());
        }
        Some(along_line(hand, from, line)? / along_line(self.start, from, line).filter(|start| *start > 0.0)?)
    }

    fn angle(&self, hand: Lever, centre: Vec3, axis: Vec3) -> Option<f32> {
        let spoke = flatten(self.point - centre, axis);
        if let Lever::Ray(start) = self.start
            && start.direction.dot(&axis).abs() < NEARLY_EDGE_ON
        {
            // The tangent as it lies across the view. Where it points at the eye, the near side follows the hand.
            let sideways = unit(start.direction.cross(&axis))?;
            let is_far_side = unit(axis.cross(&spoke))?.dot(&sideways) < -0.3;
            return Some(self.travel(hand)?.dot(&sideways) / spoke.norm() * if is_far_side { -1.0 } else { 1.0 });
        }
        let towards = |hand: Lever| {
            let way = match hand {
                Lever::Tip(tip) => tip - centre,
                // A ray that rises above the plane's horizon goes on from where it left it.
                Lever::Ray(ray) => {
                    ray.meet_plane(centre, axis).map_or(ray.direction * spoke.norm(), |far| ray.at(far) - centre)
                }
            };
            flatten(way, axis).try_normalize(spoke.norm() * 0.02)
        };
        Some(signed_angle(towards(self.start)?, towards(hand)?, axis))
    }
}

/// How far along a line, of unit direction, its closest point to the hand lies.
pub fn along_line(hand: Lever, from: Vec3, line: Vec3) -> Option<f32> {
    match hand {
        Lever::Tip(tip) => Some((tip - from).dot(&line)),
        Lever::Ray(ray) => {
            let across = flatten(line, ray.direction);
            let along = (ray.origin - from).dot(&across) / across.norm_squared();
            // Beyond the line's vanishing point, its closest point is behind the eye.
            (across.norm() > 0.01 && (from + line * along - ray.origin).dot(&ray.direction) > 0.0).then_some(along)
        }
    }
}

fn on_plane(hand: Lever, point: Vec3, normal: Vec3) -> Option<Vec3> {
    match hand {
        Lever::Tip(tip) => Some(point + flatten(tip - point, normal)),
        Lever::Ray(ray) => {
            ray.meet_plane(point, normal).filter(|_| ray.direction.dot(&normal).abs() > 0.02).map(|way| ray.at(way))
        }
    }
}
