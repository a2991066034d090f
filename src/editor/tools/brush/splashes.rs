//! The marks that paintballs leave. Each is a gesture of one dab, and waits its turn.

use super::{BrushTool, InputSample};
use crate::editor::tools::Workbench;
use crate::geometry::{Ray, Vec3, unit};
use crate::input::Pointer;
use crate::paint::Ink;
use crate::scene::{ObjectId, UndoGroup};

/// While an object is being made ready, marks beyond these are lost.
const MOST_WAITING: usize = 256;

pub struct Splash {
    pub object: ObjectId,
    /// In the object's own space, so that a mark that has to wait goes along with it.
    pub point: Vec3,
    pub normal: Vec3,
    pub ink: Ink,
    pub burst: UndoGroup,
}

impl BrushTool {
    pub fn splash(&mut self, splash: Splash) {
        self.splashes.extend((self.splashes.len() < MOST_WAITING).then_some(splash));
    }

    pub fn is_splashing(&self) -> bool {
        !self.splashes.is_empty() || self.gesture.as_ref().is_some_and(|gesture| gesture.brief.burst.is_some())
    }

    /// Begins the next mark, unless the brush is in use. Returns whether it did. What is locked takes none, silently.
    pub fn begin_splash(&mut self, bench: &mut Workbench) -> bool {
        while !self.is_active()
            && let Some(Splash { object, point, normal, ink, burst }) = self.splashes.pop_front()
        {
            let (placed, lift) = (bench.layout.placement(object).affine(), ink.brush.size / 2.0);
            let Some((object, normal)) = bench.document.scene.get(object).zip(unit(placed.normal_matrix() * normal))
            else {
                continue;
            };
            if self.open(bench, object.owner(), ink, None).is_ok()
                && let Some(gesture) = &mut self.gesture
            {
                let ray = Ray::new(placed.point(point) + normal * lift, -normal);
                gesture.take(InputSample::OnModel(Pointer::along(ray)), &mut self.targets);
                (gesture.is_held, gesture.brief.burst) = (false, Some(burst));
                return true;
            }
        }
        false
    }
}
