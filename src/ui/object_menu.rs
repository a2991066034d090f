//! What can be done to the selection: in the Edit menu, and on a right click in the list or in the view.

use egui::{Id, Popup, PopupAnchor, PopupKind, Rect, SetOpenCommand, Ui};

use super::menus::offer;
use super::{Desk, add_menu};
use crate::editor::Command;
use crate::editor::commands::{SceneCommand, SimulationCommand, Toward, ViewCommand};
use crate::editor::tools::object_under;
use crate::geometry::{Ray, vector};
use crate::scene::Object;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let selected = desk.bench.project.selected();
    let on_selection = |command: SceneCommand| selected.map(|_| command);
    for (words, shortcut, command) in [
        ("Copy", "<copy>", on_selection(SceneCommand::Copy {})),
        ("Cut", "<cut>", on_selection(SceneCommand::Cut {})),
        ("Paste", "<paste>", desk.bench.clipboard.as_ref().map(|_| SceneCommand::Paste {})),
        ("Duplicate", "<duplicate>", on_selection(SceneCommand::Duplicate { object: None, linked: false })),
        (
            "Duplicate linked",
            "<duplicate_linked>",
            on_selection(SceneCommand::Duplicate { object: None, linked: true }),
        ),
        ("Group", "<group>", on_selection(SceneCommand::Group { name: None })),
        ("Detach from its parent", "", detaching(desk)),
        ("Delete", "<delete>", on_selection(SceneCommand::Delete { object: None })),
        ("Select all", "<select_all>", Some(SceneCommand::SelectAll {})),
    ] {
        offer(ui, desk, words, shortcut, command);
    }
}

fn detaching(desk: &Desk) -> Option<SceneCommand> {
    let selected = desk.bench.project.selection.all().iter().filter_map(|&id| desk.bench.scene().get(id));
    let attached = selected.filter(|object| object.model.is_none() && object.parent.is_some());
    let objects: Vec<String> = attached.map(|object| object.name().into()).collect();
    (!objects.is_empty()).then_some(SceneCommand::Reparent { object: None, objects, parent: None })
}

/// Nothing, for an object that has no surface to stand on.
pub fn make_planet(ui: &mut Ui, desk: &mut Desk, object: &Object) {
    if desk.bench.scene().own_bounds(object.id).is_empty() {
        return;
    }
    ui.menu_button("Make it a planet", |ui| {
        for (toward, words) in
            [(Toward::Surface, "Gravity toward its surface"), (Toward::Centre, "Gravity toward its centre")]
        {
            if ui.button(words).clicked() {
                desk.send(SceneCommand::MakePlanet { object: object.name().into(), toward, make_room: true });
            }
        }
    });
}

/// With what only a right click has.
pub fn in_context(ui: &mut Ui, desk: &mut Desk) {
    show(ui, desk);
    ui.separator();
    offer(ui, desk, "Frame the selection", "<frame>", Some(ViewCommand::Frame {}));
    if let Some(owner) = desk.bench.project.selected_owner() {
        make_planet(ui, desk, owner);
    }
}

/// A right click that does not become an orbit selects what is there, and opens the menu.
pub fn in_view(ui: &Ui, desk: &mut Desk, free: Rect) {
    let (id, context) = (Id::unique("view menu"), ui.ctx());
    let is_free = |place: &egui::Pos2| {
        free.contains(*place) && context.layer_id_at(*place).is_none_or(|layer| layer.order == egui::Order::Background)
    };
    let is_still = |input: &egui::InputState| input.pointer.secondary_clicked() && input.keys_down.is_empty();
    let clicked = ui.input(|input| input.pointer.interact_pos().filter(|_| is_still(input))).filter(is_free);
    if let Some(place) = clicked {
        let place = (place - context.content_rect().center()) / context.content_rect().size() * 2.0;
        let ray = desk.editor.view().ray(vector![place.x, -place.y]);
        ui.data_mut(|data| data.insert_temp(id, ray));
        let (scene, selection) = (desk.bench.scene(), &desk.bench.project.selection);
        let pointer = desk.bench.viewpoint.pointer_along(&desk.bench.simulation, ray);
        let picked = object_under(desk.bench, &pointer).and_then(|id| scene.get(id));
        let other = picked.filter(|picked| !selection.contains(picked.id) && !selection.contains(picked.owner()));
        desk.send_any(other.and_then(|other| scene.get(other.owner())).map(|owner| Command::select(owner.name())));
    }
    let Some(ray) = ui.data(|data| data.get_temp::<Ray>(id)) else { return };
    let menu = Popup::new(id, context.clone(), PopupAnchor::PointerFixed, ui.layer_id()).kind(PopupKind::Menu);
    let menu =
        menu.layout(egui::Layout::top_down_justified(egui::Align::Min)).style(egui::containers::menu::menu_style);
    menu.open_memory(clicked.map(|_| SetOpenCommand::Bool(true))).show(|ui| {
        ui.menu_button("Add here", |ui| add_menu::show(ui, desk, ray));
        let ground = desk.bench.layout().pick(desk.bench.scene(), &ray, |_| true);
        let play = ground.map(|ground| SimulationCommand::PlayFromHere { position: Some(ground.point.into()) });
        offer(ui, desk, "Play from here", "", play);
        ui.separator();
        in_context(ui, desk);
    });
}
