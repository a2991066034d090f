//! Aiming and firing paintballs. Their flight is the simulation's, and their marks are the brush's.

use super::{Claim, Hint, Mode, Remark, Tool, Workbench};
use crate::geometry::{Ray, circle, unit, vector};
use crate::input::Pointer;
use crate::render::DrawList;

#[derive(Default)]
pub struct Launcher {
    /// The tool's button shoots, and the arc shows.
    pub is_on: bool,
    /// While it is in hand.
    aim: Option<Pointer>,
}

impl Tool for Launcher {
    fn claim(&self, bench: &Workbench) -> Claim {
        if self.is_on && bench.mode() != Mode::Edit { Claim::Chosen } else { Claim::None }
    }

    fn point(&mut self, bench: &mut Workbench, pointer: Option<&Pointer>) {
        self.aim = pointer.copied();
        let step = bench.simulation.clock.steps();
        if pointer.is_some_and(|pointer| pointer.is_pressed)
            && bench.simulation.paintballs.is_loaded(step)
            && let Some(shot) = self.shot(bench)
        {
            bench.simulation.shoot(shot, bench.brushes.paint());
            bench.remarks.push(Remark::Pulse { hand: 0, strength: 0.4 });
        }
    }

    fn is_in_gesture(&self) -> bool {
        false
    }

    fn cancel(&mut self, _: &mut Workbench) {}

    /// The arc in dashes, and a ring of the brush's size where it ends.
    fn draw(&self, bench: &Workbench, list: &mut DrawList) {
        let Some(shot) = self.shot(bench) else { return };
        let path = bench.simulation.trajectory(bench.scene(), shot);
        let paint = bench.brushes.paint();
        let size = paint.ink.brush.size;
        let ring = path.landing.map(|landing| {
            let (point, normal) = landing.placed(bench.layout());
            circle(point + normal * size * 0.02, normal, size / 2.0)
        });
        let dashes = path.points.chunks(4).map(|dash| dash[..dash.len().min(3)].to_vec());
        for line in dashes.chain(ring) {
            list.overlay.line(line.iter().copied(), [0.0, 0.0, 0.0, 0.45], 4.5);
            list.overlay.line(line, paint.shown_color().linear(1.0), 2.5);
        }
    }

    fn hint(&self, bench: &Workbench) -> Hint {
        let keys = match bench.mode() {
            Mode::Walk => {
                "<paintballs>: back to your hands     <smaller_brush> <larger_brush>: size     <paint_mode>: choose the brush     Esc: free the mouse"
            }
            Mode::Edit | Mode::Paint => {
                "<paintballs>: back to the brush     <smaller_brush> <larger_brush>: size     <eraser>: eraser"
            }
        };
        Hint::new("Press to shoot", keys)
    }

    fn start_over(&mut self) {
        *self = Self::default();
    }
}

impl Launcher {
    /// Where a shot would start, with its velocity for a direction. It carries about seven of the user's heights.
    fn shot(&self, bench: &Workbench) -> Option<Ray> {
        let pointer = self.aim.filter(|_| self.claim(bench) != Claim::None)?;
        let walker = bench.simulation.on_foot();
        let height = match (walker, bench.viewpoint.rig()) {
            (Some(walker), _) => walker.settings().height,
            (None, Some(rig)) => rig.scale() * 1.8,
            (None, None) => bench.viewpoint.camera.distance * 0.3,
        };
        let eyes = if walker.is_some() { bench.viewpoint.walker_eyes(&bench.simulation) } else { bench.eye() };
        // From beside the eyes, or the arc would be seen end on.
        let muzzle = pointer.tip.unwrap_or_else(|| eyes.point(vector![0.1, -0.08, -0.05] * height));
        let is_side_on = walker.is_some_and(|walker| walker.area().is_some()) && pointer.tip.is_none();
        let sight = if is_side_on { eyes.ray() } else { pointer.ray? };
        let speed = (height * 75.0).sqrt();
        Some(Ray::new(muzzle, unit(sight.at(height * 8.0) - muzzle)? * speed))
    }
}
