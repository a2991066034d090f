//! What `report` answers.

use serde_json::{Value, json};

use crate::checked::{Keys, json_number as number, json_numbers as numbers, keys};
use crate::editor::simulation::Level;
use crate::editor::tools::{Workbench, hands};
use crate::editor::tour::Tour;
use crate::editor::view::Rig;
use crate::paint::Recipe;
use crate::scene::{Object, ObjectId};

pub fn report(bench: &Workbench, tour: &Tour) -> Keys {
    let Workbench { project, simulation, viewpoint, brushes, .. } = bench;
    let name = |id: ObjectId| bench.scene().get(id).map(Object::name);
    let (walker, eye, brush) = (simulation.walker(), bench.eye(), brushes.in_hand());
    let level = &simulation.level;
    keys(json!({
        "mode": bench.mode(),
        "frame": simulation.clock.frames(),
        "time": simulation.clock.seconds(),
        "xr": viewpoint.xr_state,
        "selected": Vec::from_iter(project.selection.all().iter().filter_map(|&id| name(id))),
        "objects": objects(bench),
        "player": {
            "position": numbers(&walker.feet()),
            "up": numbers(&walker.up()),
            "forward": numbers(&walker.forward()),
            "grounded": walker.is_grounded(),
            "on_paint": walker.is_held_by_paint(),
            "holding": hands::held(bench).map(Object::name),
            "fuel": number(walker.fuel()),
            "side_on": walker.area().and_then(|area| name(area.id)),
        },
        "camera": {
            "eye": numbers(&eye.position),
            "forward": numbers(&eye.forward()),
            "up": numbers(&eye.up()),
            "scale": number(viewpoint.rig().map_or(1.0, Rig::scale)),
            "orthographic": viewpoint.view(simulation).orthographic.is_some(),
        },
        "brush": { "tool": brushes.kind, "size": number(brush.size), "color": brush.color,
            "material": brushes.material().map(|material| Recipe::of(material)),
            "source": brushes.source.as_ref().map(numbers), "limited": brushes.limit.is_some() },
        "level": {
            "collected": level.collected(),
            "total": Level::total(bench.scene()),
            "deaths": level.deaths,
            "won": level.has_won,
            "seconds": number(level.seconds()),
            "message": level.message.as_ref().map(|(words, _)| words),
        },
        "hands": ([0, 1].map(|hand| tracked_hand(bench, hand))),
        "paintballs": simulation.paintballs.count(),
        "tour": tour.goal(),
        "undo": project.document.undo_label(),
        "unsaved": project.is_unsaved(),
    }))
}

fn tracked_hand(bench: &Workbench, hand: usize) -> Option<Value> {
    let play_space = bench.viewpoint.play_space.as_ref()?;
    Some(
        json!({ "position": numbers(&play_space.aim(hand)?.position), "bare": play_space.headset.hands[hand]?.skeleton.is_some() }),
    )
}

fn objects(bench: &Workbench) -> Value {
    let world = bench.simulation.world();
    let layout = bench.simulation.stepped_layout(bench.scene());
    let describe = |object: &Object| {
        let placement = layout.placement(object.id);
        let mut described = json!({
            "name": object.name(),
            "parent": object.parent.and_then(|parent| bench.scene().get(parent)).map(Object::name),
            "position": numbers(&placement.pose.position),
            "rotation": numbers(&placement.pose.rotation.coords),
            "scale": numbers(&placement.scale()),
            "visible": layout.shows(bench.scene(), object),
        });
        if let Some(velocity) = world.velocity(object.id) {
            described["velocity"] = numbers(&velocity);
            described["asleep"] = world.is_asleep(object.id).into();
        }
        if !object.variant_names().is_empty() {
            described["variants"] = json!(object.variant_names());
            described["variant"] = json!(object.properties.variant);
        }
        described
    };
    bench.scene().objects().iter().map(|object| describe(object)).collect()
}
