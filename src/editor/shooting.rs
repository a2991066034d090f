//! Aiming and firing paintballs, and showing them.

use serde_json::json;

use super::figure::Prop;
use super::{Editor, Mode};
use crate::checked::{Keys, json_numbers, keys};
use crate::editor::tools::{Launcher, Scenery, Trajectory};
use crate::geometry::{Pose, Ray, Vec3, circle, unit, vector};
use crate::input::Pointer;
use crate::render::DrawList;
use crate::scene::Layout;

impl Editor {
    /// Whether the tool's button shoots now.
    pub fn is_armed(&self) -> bool {
        self.launcher.is_on && self.mode != Mode::Edit && self.hands.held(0).is_none()
    }

    pub fn launcher(&self) -> &Launcher {
        &self.launcher
    }

    /// Where a shot would start, with its velocity for a direction. It carries about seven of the user's heights.
    fn shot(&self) -> Option<Ray> {
        let pointer = self.pointer.filter(|_| self.is_armed())?;
        let height = match self.rig() {
            _ if self.run.is_on_foot => self.walker.settings().height,
            Some(rig) => rig.scale() * 1.8,
            None => self.camera.distance * 0.3,
        };
        let (ray, speed) = (pointer.ray?, (height * 75.0).sqrt());
        // From beside the eyes, or the arc would be seen end on.
        let eyes = if self.run.is_on_foot { self.eyes() } else { self.view().pose };
        let muzzle = pointer.tip.unwrap_or_else(|| eyes.point(vector![0.1, -0.08, -0.05] * height));
        let is_side_on = self.run.is_on_foot && self.walker.area().is_some() && pointer.tip.is_none();
        let aim = if is_side_on { eyes.ray() } else { ray }.at(height * 8.0);
        Some(Ray::new(muzzle, unit(aim - muzzle)? * speed))
    }

    fn trajectory(&self, shot: Ray) -> Trajectory {
        Trajectory::of(shot, self.world.field(), &Scenery::new(self.scene(), [&self.layout; 2]))
    }

    /// Answers where the arc says that it will land.
    pub(super) fn shoot(&mut self, shot: Ray) -> Keys {
        let (ink, landing) = (self.brush_tool.ink(), self.trajectory(shot).landing);
        let answer = json!({
            "radius": crate::checked::json_number(Launcher::radius(&ink)),
            "object": landing.and_then(|landing| self.scene().get(self.scene().get(landing.object)?.owner())).map(|owner| owner.name()),
            "landing": landing.map(|landing| json_numbers(&landing.placed(&self.layout).0)),
        });
        self.launcher.shoot(shot, ink, self.run.steps);
        keys(answer)
    }

    pub(super) fn pull_trigger(&mut self, pointer: Option<Pointer>) {
        let is_due = pointer.is_some_and(|pointer| pointer.is_pressed) && self.launcher.is_loaded(self.run.steps);
        if let Some(shot) = self.shot().filter(|_| is_due) {
            self.launcher.shoot(shot, self.brush_tool.ink(), self.run.steps);
            self.requests.extend(self.rig().map(|_| super::Request::Pulse { hand: 0, strength: 0.4 }));
        }
    }

    /// One step, after the world's own if that `has_stepped`.
    pub(super) fn fly_paintballs(&mut self, has_stepped: bool) {
        if self.launcher.count() > 0 {
            let scene = &self.document.scene;
            let layouts =
                [f32::from(!has_stepped), 1.0].map(|share| Layout::of(scene, |id| self.world.simulated(id, share)));
            self.launcher.step(self.world.field(), &Scenery::new(scene, layouts.each_ref()), |splash| {
                self.brush_tool.splash(splash)
            });
        }
    }

    pub(super) fn draw_paintballs(&self, list: &mut DrawList) {
        let mut prop = Prop { meshes: &mut list.meshes, pose: Pose::default(), scale: 1.0, casts_shadow: false };
        self.launcher
            .balls(self.run.share())
            .for_each(|(place, radius, color)| prop.ball(place, Vec3::repeat(radius), color));
        let Some(path) = self.shot().map(|shot| self.trajectory(shot)) else { return };
        let ink = self.brush_tool.ink();
        let ring = path
            .landing
            .map(|landing| landing.placed(&self.layout))
            .map(|(point, normal)| circle(point + normal * ink.brush.size * 0.02, normal, ink.brush.size / 2.0));
        let dashes = path.points.chunks(4).map(|dash| dash[..dash.len().min(3)].to_vec());
        for line in dashes.chain(ring) {
            list.overlay.line(line.iter().copied(), [0.0, 0.0, 0.0, 0.45], 4.5);
            list.overlay.line(line, ink.shown_color().linear(1.0), 2.5);
        }
    }
}
