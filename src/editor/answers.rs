//! What `report` and `probe` answer.

use anyhow::Result;
use serde_json::{Value, json};

use super::Editor;
use super::command::Probe;
use crate::checked::{Keys, json_number as number, json_numbers as numbers, keys};
use crate::forces::{Neighbourhood, Receiver};
use crate::physics::STEP;
use crate::scene::{Layout, ObjectId};

impl Editor {
    pub(super) fn report(&mut self) -> Keys {
        self.settle_walker();
        let (scene, walker) = (self.scene(), &self.walker);
        let layout = Layout::of(scene, |id| self.world.simulated(id, 1.0));
        let describe = |object: &std::sync::Arc<crate::scene::Object>| {
            let placement = layout.placement(object.id);
            let mut described = json!({
                "name": object.name(),
                "position": numbers(&placement.pose.position),
                "rotation": numbers(&placement.pose.rotation.coords),
                "scale": numbers(&placement.scale()),
            });
            if let Some(velocity) = self.world.velocity(object.id) {
                (described["velocity"], described["asleep"]) =
                    (numbers(&velocity), self.world.is_asleep(object.id).into());
            }
            described
        };
        let eye = self.view().pose;
        keys(json!({
            "mode": self.mode,
            "frame": self.frames,
            "time": self.run.steps as f64 / f64::from(STEP.recip().round()),
            "xr": self.xr_state,
            "selected": Vec::from_iter(self.selection.all().iter().filter_map(|&id| scene.get(id)).map(|object| object.name())),
            "objects": scene.objects().iter().map(describe).collect::<Value>(),
            "player": {
                "position": numbers(&walker.feet()),
                "up": numbers(&walker.up()),
                "forward": numbers(&walker.forward()),
                "grounded": walker.is_grounded(),
                "on_paint": walker.is_held_by_paint(),
                "holding": self.held().map(|object| object.name()),
                "fuel": number(walker.fuel()),
                "side_on": walker.area().and_then(|area| scene.get(area.id)).map(|object| object.name()),
            },
            "camera": {
                "eye": numbers(&eye.position),
                "forward": numbers(&eye.forward()),
                "up": numbers(&eye.up()),
                "scale": number(self.rig().map_or(1.0, |rig| rig.scale())),
            },
            "brush": { "tool": self.brush_tool.kind, "size": number(self.brush_tool.brush().size), "color": self.brush_tool.brush().color },
            "paintballs": self.launcher.count(),
            "tour": self.tour.goal(),
            "undo": self.document.undo_label(),
            "unsaved": self.is_unsaved(),
        }))
    }

    pub(super) fn probe(&self, probe: &Probe) -> Result<Keys> {
        let (field, point, near) = (self.world.field(), probe.point.vector(), &mut Neighbourhood::default());
        let receiver = Receiver { layer: probe.layer, ..Receiver::default() };
        let force_type = probe.type_name.as_ref().map(|name| self.scene().force_types.index_of(name)).transpose()?;
        let winner = field
            .winner(point, &receiver, force_type, near)
            .and_then(|producer| self.scene().get(ObjectId(producer.owner)));
        let mut answer = json!({
            "acceleration": numbers(&field.pull(point, &receiver, STEP, near).total),
            "winner": winner.map(|object| object.name()),
        });
        if let Some(force_type) = force_type {
            answer["value"] = numbers(&field.value(point, &receiver, force_type, near));
        }
        Ok(keys(answer))
    }
}
