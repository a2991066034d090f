//! The scene's objects as a tree, and the menu that adds more.

use std::collections::HashMap;

use egui::{Align, Button, Layout, Ui};
use serde_json::{Value, json};

use super::browser::Purpose;
use super::theme::{Icon, glyph, worded};
use super::{Desk, form};
use crate::checked::keys;
use crate::editor::{Command, ObjectKeys, Select};
use crate::geometry::Shape;
use crate::scene::{Object, ObjectId};

const ROW_HEIGHT: f32 = 22.0;

struct Row<'a> {
    object: &'a Object,
    depth: u16,
    /// `None` without children.
    is_open: Option<bool>,
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal(|ui| {
        ui.menu_button(worded(Icon::Plus, "Add"), |ui| add_menu(ui, desk));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let selected = desk.editor.selected();
            if form::icon_button(ui, Icon::Trash2, "Delete the selection (Delete)", selected.is_some()) {
                desk.send(Command::Delete { object: None });
            }
            if form::icon_button(ui, Icon::Focus, "Frame the selection (F)", true) {
                desk.send(Command::Frame {});
            }
        });
    });
    ui.add(egui::TextEdit::singleline(&mut desk.panels.search).hint_text("Search").desired_width(f32::INFINITY));
    ui.spacing_mut().item_spacing.y = 1.0;
    let rows = visible_rows(ui, desk);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
        rows[range].iter().for_each(|row| _ = ui.push_id(row.object.id, |ui| show_row(ui, desk, row)));
    });
}

fn openness(id: ObjectId) -> egui::Id {
    egui::Id::unique(("open", id))
}

/// Depth first. What holds the selection is open until the user closes it. A search gives a flat list.
fn visible_rows<'a>(ui: &Ui, desk: &Desk<'a>) -> Vec<Row<'a>> {
    let scene = desk.editor.scene();
    let sought = desk.panels.search.trim().to_lowercase();
    if !sought.is_empty() {
        let found = scene.objects().iter().filter(|object| object.name().to_lowercase().contains(&sought));
        return found.map(|object| Row { object, depth: 0, is_open: None }).collect();
    }
    let mut children: HashMap<Option<ObjectId>, Vec<&Object>> = HashMap::new();
    scene.objects().iter().rev().for_each(|object| children.entry(object.parent).or_default().push(object));
    let below =
        |id: Option<ObjectId>, depth: u16| children.get(&id).into_iter().flatten().map(move |object| (*object, depth));
    let (mut rows, mut pending) = (Vec::new(), Vec::from_iter(below(None, 0)));
    while let Some((object, depth)) = pending.pop() {
        let holds_selection = || {
            desk.editor
                .selected()
                .and_then(|selected| selected.parent)
                .is_some_and(|parent| scene.is_within(parent, object.id))
        };
        let is_open = children
            .contains_key(&Some(object.id))
            .then(|| ui.data(|data| data.get_temp(openness(object.id))).unwrap_or_else(holds_selection));
        pending.extend(below(Some(object.id), depth.saturating_add(1)).filter(|_| is_open == Some(true)));
        rows.push(Row { object, depth, is_open });
    }
    rows
}

fn show_row(ui: &mut Ui, desk: &mut Desk, &Row { object, depth, is_open }: &Row) {
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 3.0);
        ui.add_space(f32::from(depth.min(6)) * 10.0);
        match is_open {
            Some(is_open)
                if form::icon_button(
                    ui,
                    if is_open { Icon::ChevronDown } else { Icon::ChevronRight },
                    "Show or hide its children",
                    true,
                ) =>
            {
                ui.data_mut(|data| data.insert_temp(openness(object.id), !is_open));
            }
            Some(_) => {}
            None => _ = ui.add_visible(false, Button::new(glyph(Icon::ChevronRight))),
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (name, visible) = (object.name(), object.properties.visible);
            if form::icon_button(
                ui,
                if visible { Icon::Eye } else { Icon::EyeOff },
                if visible { "Hide" } else { "Show" },
                true,
            ) {
                desk.send(Command::Set(ObjectKeys { object: name.into(), keys: keys(json!({ "visible": !visible })) }));
            }
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                let is_selected = desk.editor.selection().contains(object.id);
                let icon = icon_of(object, desk.editor.scene().twins(object).next().is_some());
                let response = ui.add(
                    Button::selectable(is_selected, worded(icon, name)).truncate().sense(egui::Sense::click_and_drag()),
                );
                drag_and_drop(ui, desk, object, &response);
                if response.clicked() {
                    let toggle = ui.input(|input| input.modifiers.shift || input.modifiers.command);
                    desk.send(Command::Select(Select { object: Some(name.into()), toggle, ..Select::default() }));
                }
                if response.double_clicked() {
                    desk.send(Command::Frame {});
                }
            });
        });
    });
}

/// An object that is dropped on another becomes its child; on its own parent, it leaves that parent.
fn drag_and_drop(ui: &Ui, desk: &mut Desk, object: &Object, response: &egui::Response) {
    response.dnd_set_drag_payload(object.id);
    let scene = desk.editor.scene();
    let Some(dragged) = response
        .dnd_hover_payload::<ObjectId>()
        .and_then(|id| scene.get(*id))
        .filter(|dragged| dragged.id != object.id)
    else {
        return;
    };
    ui.painter().rect_stroke(response.rect, 4.0, (2.0, super::theme::ACCENT), egui::StrokeKind::Inside);
    if response.dnd_release_payload::<ObjectId>().is_some() {
        let parent = if dragged.parent == Some(object.id) {
            object.parent.and_then(|above| scene.get(above))
        } else {
            Some(object)
        };
        desk.send(Command::Reparent {
            object: dragged.name().into(),
            parent: parent.map(|parent| parent.name().into()),
        });
    }
}

fn icon_of(object: &Object, is_linked: bool) -> Icon {
    let properties = &object.properties;
    match properties.shape {
        _ if properties.locked => Icon::Lock,
        _ if is_linked => Icon::Link,
        Some(shape) => icon_of_shape(&shape),
        None if properties.light.is_some() => Icon::Lightbulb,
        None if properties.start => Icon::PersonStanding,
        None if properties.side_on.is_some() => Icon::GalleryHorizontal,
        None if object.model.is_some() => Icon::Triangle,
        None if !object.is_model && !properties.forces.is_empty() => Icon::Magnet,
        None => Icon::Package,
    }
}

fn icon_of_shape(shape: &Shape) -> Icon {
    match shape {
        Shape::Sphere { .. } => Icon::Circle,
        Shape::Box { .. } => Icon::Box,
        Shape::Capsule { .. } => Icon::Pill,
        Shape::Plane { .. } => Icon::Square,
        Shape::Torus { .. } => Icon::Torus,
    }
}

fn add_menu(ui: &mut Ui, desk: &mut Desk) {
    let mut offer = |ui: &mut Ui, icon: Icon, name: &str, mut object: Value| {
        if ui.button(worded(icon, name)).clicked() {
            object["name"] = name.into();
            desk.send(Command::Add(keys(object)));
        }
    };
    Shape::ALL.iter().for_each(|shape| {
        offer(ui, icon_of_shape(shape), shape.label(), json!({ "shape": shape, "color": "#c9cede" }))
    });
    ui.separator();
    let (ball, cube) =
        (json!({ "kind": "sphere", "radius": 3 }), |side: f32| json!({ "kind": "box", "size": [side, side, side] }));
    offer(ui, Icon::Globe, "Planet", json!({ "shape": ball, "color": "#88aa66", "force": [{ "falloff": 3 }] }));
    offer(ui, Icon::Package, "Crate", json!({ "shape": cube(0.8), "color": "#c08a52", "body": "dynamic" }));
    offer(ui, Icon::Magnet, "Zone", json!({ "force": [{ "kind": "zone", "shape": cube(4.0), "preview": true }] }));
    let field =
        json!({ "kind": "zone", "shape": cube(4.0), "direction": [0, 1, 0], "override": true, "preview": true });
    offer(ui, Icon::ArrowUpDown, "Gravity field", json!({ "force": [field] }));
    offer(ui, Icon::Magnet, "Point force", json!({ "force": [{ "kind": "point", "preview": true }] }));
    offer(ui, Icon::ArrowDown, "Global gravity", json!({ "force": [{ "kind": "global" }] }));
    offer(ui, Icon::GalleryHorizontal, "Side-on area", json!({ "side_on": {} }));
    ui.separator();
    let down = [-std::f32::consts::FRAC_1_SQRT_2, 0.0, 0.0, std::f32::consts::FRAC_1_SQRT_2];
    offer(ui, Icon::Lightbulb, "Lamp", json!({ "light": { "color": "#ffe2b8" } }));
    offer(
        ui,
        Icon::Flashlight,
        "Spotlight",
        json!({ "light": { "kind": "spot", "intensity": 20, "inner_angle": 25, "outer_angle": 35 }, "rotation": down }),
    );
    offer(ui, Icon::PersonStanding, "Player's start", json!({ "start": true }));
    ui.separator();
    if ui.button(worded(Icon::FolderOpen, "Model…")).clicked() {
        desk.browse(Purpose::Import);
    }
}
