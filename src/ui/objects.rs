//! The scene's objects as a tree.

use std::collections::HashMap;

use egui::{Align, Button, Layout, Ui};

use super::theme::{Icon, glyph, worded};
use super::{Desk, add_menu, form, object_menu};
use crate::checked::Change;
use crate::editor::commands::{SceneCommand, ViewCommand};
use crate::scene::links;
use crate::scene::{Object, ObjectId, Properties};

const ROW_HEIGHT: f32 = 22.0;

struct Row<'a> {
    object: &'a Object,
    depth: u16,
    /// `None` without children.
    is_open: Option<bool>,
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal(|ui| {
        ui.menu_button(worded(Icon::Plus, "Add"), |ui| add_menu::show(ui, desk, desk.bench.eye().ray()));
        if desk.panels.is_on_wrist {
            ui.menu_button("Edit", |ui| object_menu::show(ui, desk));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let selected = desk.bench.project.selected();
            if form::icon_button(ui, Icon::Trash2, "Delete the selection (<delete>)", selected.is_some()) {
                desk.send(SceneCommand::Delete { object: None });
            }
            if form::icon_button(ui, Icon::Focus, "Frame the selection (<frame>)", true) {
                desk.send(ViewCommand::Frame {});
            }
        });
    });
    ui.add(egui::TextEdit::singleline(&mut desk.panels.search).hint_text("Search").desired_width(f32::INFINITY));
    ui.spacing_mut().item_spacing.y = 1.0;
    let rows = visible_rows(ui, desk);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
        rows[range].iter().for_each(|row| _ = ui.push_id(row.object.id, |ui| show_row(ui, desk, row, &rows)));
    });
}

fn openness(id: ObjectId) -> egui::Id {
    egui::Id::unique(("open", id))
}

/// Depth first. What holds the selection is open until the user closes it. A search gives a flat list.
fn visible_rows<'a>(ui: &Ui, desk: &Desk<'a>) -> Vec<Row<'a>> {
    let scene = desk.bench.scene();
    let sought = desk.panels.search.trim().to_lowercase();
    if !sought.is_empty() {
        let found = scene.objects().iter().filter(|object| object.name().to_lowercase().contains(&sought));
        return found.map(|object| Row { object, depth: 0, is_open: None }).collect();
    }
    let mut children: HashMap<Option<ObjectId>, Vec<&Object>> = HashMap::new();
    // Scattered copies would bury the rest, and a search still finds them.
    let is_listed = |object: &&std::sync::Arc<Object>| {
        !object.properties.scattered || desk.bench.project.selection.contains(object.id)
    };
    scene.notable().rev().filter(is_listed).for_each(|object| children.entry(object.parent).or_default().push(object));
    let below =
        |id: Option<ObjectId>, depth: u16| children.get(&id).into_iter().flatten().map(move |object| (*object, depth));
    let (mut rows, mut pending) = (Vec::new(), Vec::from_iter(below(None, 0)));
    while let Some((object, depth)) = pending.pop() {
        let holds_selection = || {
            desk.bench
                .project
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

fn show_row(ui: &mut Ui, desk: &mut Desk, &Row { object, depth, is_open }: &Row, rows: &[Row]) {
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
                desk.send(SceneCommand::set(name, Change::<Properties>::of(|set| set.visible = Some(!visible))));
            }
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                let is_selected = desk.bench.project.selection.contains(object.id);
                let icon = icon_of(object, links::twins(desk.bench.scene(), object).next().is_some());
                let response = ui.add(
                    Button::selectable(is_selected, worded(icon, name)).truncate().sense(egui::Sense::click_and_drag()),
                );
                drag_and_drop(ui, desk, object, &response);
                if response.clicked() || response.secondary_clicked() && !is_selected {
                    desk.send(selecting(desk, rows, object, ui.input(|input| input.modifiers)));
                }
                response.context_menu(|ui| object_menu::in_context(ui, desk));
                if response.double_clicked() {
                    desk.send(ViewCommand::Frame {});
                }
            });
        });
    });
}

/// Ctrl adds a row or takes it away. Shift takes all rows from the active one, which stays active, to this.
fn selecting(desk: &Desk, rows: &[Row], clicked: &Object, modifiers: egui::Modifiers) -> SceneCommand {
    let row_of = |id: ObjectId| rows.iter().position(|row| row.object.id == id);
    let range =
        desk.bench.project.selection.active().and_then(row_of).zip(row_of(clicked.id)).filter(|_| modifiers.shift);
    let Some((active, end)) = range else {
        return SceneCommand::Select {
            object: Some(clicked.name().into()),
            objects: Vec::new(),
            toggle: modifiers.command,
        };
    };
    let others = (active.min(end)..=active.max(end)).filter(|row| *row != active);
    let name = |row: usize| rows[row].object.name().to_owned();
    SceneCommand::Select { object: Some(name(active)), objects: others.map(name).collect(), toggle: false }
}

/// An object that is dropped on another becomes its child; on its own parent, it leaves that parent. One of the selection
/// takes the rest along.
fn drag_and_drop(ui: &Ui, desk: &mut Desk, object: &Object, response: &egui::Response) {
    response.dnd_set_drag_payload(object.id);
    let scene = desk.bench.scene();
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
        let selection = &desk.bench.project.selection;
        let moved = if selection.contains(dragged.id) { selection.roots(scene).collect() } else { vec![dragged.id] };
        let moved = moved.into_iter().filter(|id| *id != object.id).filter_map(|id| scene.get(id));
        desk.send(SceneCommand::Reparent {
            object: None,
            objects: moved.map(|moved| moved.name().into()).collect(),
            parent: parent.map(|parent| parent.name().into()),
        });
    }
}

fn icon_of(object: &Object, is_linked: bool) -> Icon {
    let properties = &object.properties;
    match properties.shape {
        _ if properties.locked => Icon::Lock,
        _ if is_linked => Icon::Link,
        Some(shape) => add_menu::icon_of_shape(&shape),
        None if properties.light.is_some() => Icon::Lightbulb,
        None if properties.start => Icon::PersonStanding,
        None if properties.side_on.is_some() => Icon::GalleryHorizontal,
        None if object.model.is_some() => Icon::Triangle,
        None if !object.is_model && !properties.forces.is_empty() => Icon::Magnet,
        None => Icon::Package,
    }
}
