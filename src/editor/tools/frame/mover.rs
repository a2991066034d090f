//! The arrows and squares beside the frame, which move the selection along one axis or in one plane.

use super::handle::Frame;
use super::options::Space;
use crate::editor::tools::{AXIS_COLORS, Workbench};
use crate::geometry::{Quat, Vec3, turn_between, unit};
use crate::input::Pointer;
use crate::material::Srgb;
use crate::render::{Corner, Overlay};

/// In handles' sizes beyond the frame: an arrow's tail and its tip, and the middle of a square.
const ARROW: [f32; 2] = [3.0, 11.0];
const SQUARE: f32 = 5.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    Along(usize),
    /// In the plane that this axis stands on.
    Across(usize),
}

#[derive(Clone, Copy)]
pub struct Mover {
    pub constraint: Constraint,
    axes: Quat,
    /// Where its sign begins and ends. A square is one point.
    ends: [Vec3; 2],
}

pub fn axes_of(bench: &Workbench, frame: &Frame) -> Quat {
    let own = frame.placement.pose;
    match bench.frame_options.space {
        Space::World => Quat::identity(),
        Space::Own => own.rotation,
        Space::Gravity => {
            let pull = bench.simulation.world().gravity_at(frame.at(Vec3::zeros()), &bench.scene().player);
            turn_between(own.up(), unit(-pull).unwrap_or(own.up()), own.forward()) * own.rotation
        }
    }
}

impl Mover {
    /// All but those that are seen end-on or edge-on, and could not be dragged.
    pub fn all(bench: &Workbench, frame: &Frame, pointer: &Pointer) -> Vec<Self> {
        let (axes, centre) = (axes_of(bench, frame), frame.at(Vec3::zeros()));
        let (size, room) = (pointer.handle_size(centre), frame.room(pointer));
        let sight = unit(centre - pointer.eye).unwrap_or_default();
        let way = |axis: usize| axes * Vec3::ith(axis % 3, 1.0);
        let extent =
            |axis: usize| (frame.placement.pose.rotation.inverse() * way(axis)).abs().dot(&room).max(size * 5.0);
        let arrow = |axis: usize| {
            let ends = ARROW.map(|beyond| centre + way(axis) * (extent(axis) + beyond * size));
            (way(axis).dot(&sight).abs() < 0.95).then_some(Self { constraint: Constraint::Along(axis), axes, ends })
        };
        let square = |axis: usize| {
            let middle = centre
                + [axis + 1, axis + 2]
                    .map(|side| way(side) * (extent(side) + SQUARE * size * 0.7))
                    .iter()
                    .sum::<Vec3>();
            (way(axis).dot(&sight).abs() > 0.25).then_some(Self {
                constraint: Constraint::Across(axis),
                axes,
                ends: [middle; 2],
            })
        };
        let all = (0..3).filter_map(arrow).chain((0..3).filter_map(square));
        all.filter(|mover| bench.frame_options.movers && !frame.is_over_middle(mover.ends[1], pointer)).collect()
    }

    /// Where it can be taken hold of.
    pub fn grips(self) -> impl Iterator<Item = Vec3> {
        [0.25, 0.45, 0.65, 0.85].into_iter().map(move |share| self.ends[0].lerp(&self.ends[1], share))
    }

    pub fn words(self) -> String {
        match self.constraint {
            Constraint::Along(axis) => format!("Drag to move along {}", ["X", "Y", "Z"][axis]),
            Constraint::Across(axis) => format!("Drag to move along {}", ["Y and Z", "X and Z", "X and Y"][axis]),
        }
    }

    pub fn draw(self, overlay: &mut Overlay, pointer: &Pointer, is_lit: bool) {
        let (Constraint::Along(axis) | Constraint::Across(axis)) = self.constraint;
        let (color, [tail, tip]) = (if is_lit { Srgb::WHITE } else { AXIS_COLORS[axis] }, self.ends);
        let [along, first, second] =
            [0, 1, 2].map(|next| self.axes * Vec3::ith((axis + next) % 3, pointer.handle_size(tip)));
        let mut fill = |corners: &[Vec3], alpha: f32| {
            // Both ways round, so that it shows from either side.
            let both = corners.iter().chain(corners.iter().rev());
            overlay.corners.extend(both.map(|&position| Corner { position, color: color.linear(alpha) }));
        };
        if self.constraint == Constraint::Along(axis) {
            let (base, wing) =
                (tip - along * 3.0, unit(along.cross(&(tip - pointer.eye))).unwrap_or_default() * along.norm() * 1.2);
            fill(&[tip, base + wing, base - wing], 1.0);
            overlay.line([tail, base], color.linear(1.0), 3.0);
        } else {
            let [a, b, c, d] =
                [first + second, first - second, -first - second, second - first].map(|corner| tip + corner * 1.5);
            fill(&[a, b, c, a, c, d], 0.4);
            overlay.line([a, b, c, d, a], color.linear(1.0), 1.5);
        }
    }
}
