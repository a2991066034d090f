//! What a drag of a handle or of the body makes of an object.

use super::handle::{Frame, Handle, Role};
use crate::geometry::{Quat, Ray, Transform, Vec3, flatten, signed_angle, tangent, turn_about, unit};
use crate::input::Pointer;
use crate::tools::grabbed::Grabbed;

/// A ray within about this many radians of a line, or of a plane, cannot pick a point on it steadily.
const NEARLY_ALONG: f32 = 0.1;
const NEARLY_EDGE_ON: f32 = 0.15;

/// The steps that snapping takes.
const SNAP_FACTOR: f32 = 0.1;
const SNAP_DEGREES: f32 = 15.0;
const SNAP_METRES: f32 = 0.25;

#[derive(Clone, Copy)]
pub enum Hand {
    Tip(Vec3),
    Ray(Ray),
}

pub struct Drag {
    pub grabbed: Grabbed,
    frame: Frame,
    /// `None` for the body.
    pub handle: Option<Handle>,
    /// The point that was taken hold of, and the hand at that moment.
    point: Vec3,
    start: Hand,
}

impl Drag {
    pub fn new(grabbed: Grabbed, frame: Frame, handle: Option<Handle>, point: Vec3, start: Hand) -> Self {
        Self { grabbed, frame, handle, point, start }
    }

    /// The same part of the pointer that took hold.
    fn hand(&self, pointer: &Pointer) -> Option<Hand> {
        match self.start {
            Hand::Tip(_) => pointer.tip.map(Hand::Tip),
            Hand::Ray(_) => pointer.ray.map(Hand::Ray),
        }
    }

    /// Whether the pointer has moved by more than the shake of a click.
    pub fn has_begun(&self, pointer: &Pointer) -> bool {
        let shake =
            if self.handle.is_some() { 1e-3 } else { 0.4 } * pointer.handle_angle * (self.point - pointer.eye).norm();
        self.hand(pointer).and_then(|hand| self.travel(hand)).is_some_and(|way| way.norm() > shake)
    }

    /// The object's new transform, and words for it. `None` where the hand gives no answer, and the last one holds.
    pub fn result(&self, pointer: &Pointer) -> Option<(Transform, String)> {
        let (hand, local, bounds) = (self.hand(pointer)?, self.grabbed.local, self.frame.bounds);
        let snap = |value: f32, step: f32| if pointer.modifiers.snap { (value / step).round() * step } else { value };
        let pinned = |changed: Transform, place: Vec3| changed.pinned(bounds.at(place), local.point(bounds.at(place)));
        let Some(handle) = self.handle else {
            let way = self.travel(hand)?.map(|metres| snap(metres, SNAP_METRES));
            let position = local.position + self.grabbed.parent.affine().inverse()?.linear * way;
            return Some((Transform { position, ..local }, format!("Moved {:.2} m", way.norm())));
        };
        let anchor = if pointer.modifiers.from_centre { Vec3::zeros() } else { -handle.0 };
        let factor = |size: f32| Some(Grabbed::limit(snap(self.factor(hand, handle, anchor)?, SNAP_FACTOR), size));
        Some(match handle.role() {
            Role::Scale => {
                let factor = factor(local.scale.amax())?;
                (pinned(Transform { scale: local.scale * factor, ..local }, anchor), format!("Scaled × {factor:.2}"))
            }
            Role::Stretch { axis } => {
                let (factor, mut scale) = (factor(local.scale[axis])?, local.scale);
                scale[axis] *= factor;
                (pinned(Transform { scale, ..local }, anchor), format!("Stretched × {factor:.2}"))
            }
            Role::Turn { axis } => {
                let degrees = snap(self.angle(hand, self.frame.axis(axis))?.to_degrees(), SNAP_DEGREES);
                let turned = local.rotation * turn_about(Vec3::ith(axis, 1.0), degrees.to_radians());
                (
                    pinned(Transform { rotation: Quat::new_normalize(*turned), ..local }, Vec3::zeros()),
                    format!("Turned {degrees:.0}°"),
                )
            }
        })
    }

    /// How far the hand has taken the point. A ray takes it across the view, and along as far as its own origin goes.
    fn travel(&self, hand: Hand) -> Option<Vec3> {
        match (self.start, hand) {
            (Hand::Ray(start), Hand::Ray(now)) => {
                let depth = (self.point - start.origin).dot(&start.direction);
                let ahead = Some(now.direction.dot(&start.direction)).filter(|ahead| *ahead > 0.1)?;
                Some(now.at(depth / ahead) - start.at(depth))
            }
            (Hand::Tip(start), Hand::Tip(now)) => Some(now - start),
            _ => None,
        }
    }

    fn factor(&self, hand: Hand, handle: Handle, anchor: Vec3) -> Option<f32> {
        let (from, to) = (self.frame.at(anchor), self.frame.at(handle.0));
        let line = unit(to - from)?;
        if let Hand::Ray(start) = self.start
            && start.direction.cross(&line).norm() < NEARLY_ALONG
        {
            let outwards = flatten(line, start.direction)
                .try_normalize(0.03)
                .unwrap_or_else(|| tangent(Vec3::new(1.0, 1.0, 0.0), start.direction));
            return Some(1.0 + self.travel(hand)?.dot(&outwards) / (to - from).norm());
        }
        let along = |hand: Hand| match hand {
            Hand::Tip(tip) => Some((tip - from).dot(&line)),
            Hand::Ray(ray) => {
                let across = flatten(line, ray.direction);
                let along = (ray.origin - from).dot(&across) / across.norm_squared();
                // Beyond the line's vanishing point, its closest point is behind the eye.
                (across.norm() > 0.01 && (from + line * along - ray.origin).dot(&ray.direction) > 0.0).then_some(along)
            }
        };
        Some(along(hand)? / along(self.start).filter(|start| *start > 0.0)?)
    }

    fn angle(&self, hand: Hand, axis: Vec3) -> Option<f32> {
        let centre = self.frame.at(Vec3::zeros());
        let spoke = flatten(self.point - centre, axis);
        if let Hand::Ray(start) = self.start
            && start.direction.dot(&axis).abs() < NEARLY_EDGE_ON
        {
            // The tangent as it lies across the view. Where it points at the eye, the near side follows the hand.
            let sideways = unit(start.direction.cross(&axis))?;
            let is_far_side = unit(axis.cross(&spoke))?.dot(&sideways) < -0.3;
            return Some(self.travel(hand)?.dot(&sideways) / spoke.norm() * if is_far_side { -1.0 } else { 1.0 });
        }
        let towards = |hand: Hand| {
            let way = match hand {
                Hand::Tip(tip) => tip - centre,
                // A ray that rises above the plane's horizon goes on from where it left it.
                Hand::Ray(ray) => {
                    ray.meet_plane(centre, axis).map_or(ray.direction * spoke.norm(), |far| ray.at(far) - centre)
                }
            };
            flatten(way, axis).try_normalize(spoke.norm() * 0.02)
        };
        Some(signed_angle(towards(self.start)?, towards(hand)?, axis))
    }
}
