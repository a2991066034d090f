//! Which channel is painted, how it is seen, and the way out.

use egui::{Button, Ui};

use crate::editor::commands::{LayerCommand, ViewCommand};
use crate::editor::view::ViewOptions;
use crate::paint::{Channel, MAX_RESOLUTION, Role};
use crate::scene::{Object, PaintUvs, UvChoice};
use crate::ui::browser::Purpose;
use crate::ui::theme::{Icon, glyph, worded};
use crate::ui::{Desk, form};

fn canvas(channel: &str, resolution: Option<u32>, uv: Option<UvChoice>) -> LayerCommand {
    LayerCommand::Canvas { object: None, channel: Some(channel.into()), resolution, uv }
}

pub fn show(ui: &mut Ui, desk: &mut Desk, owner: &Object) {
    let active = desk.bench.project.active.channel_name(owner);
    form::row(ui, "Channel", |ui, label| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let list = egui::ComboBox::from_id_salt("channels")
            .selected_text(active)
            .width(ui.available_width() - 32.0)
            .height(320.0)
            .truncate();
        list.show_ui(ui, |ui| list_channels(ui, desk, owner, active)).response.labelled_by(label);
        let more = ui.button(glyph(Icon::Settings2)).on_hover_text("The channel's name, resolution and UVs");
        more.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Channel settings"));
        egui::Popup::from_toggle_button_response(&more)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| {
                ui.set_width(284.0);
                settings(ui, desk, owner, active);
            });
    });
    let form = |_: &mut Desk, options: &mut ViewOptions| {
        form::switches(
            ui,
            [
                (&mut options.flat, "Flat", "Show this channel alone, unlit"),
                (&mut options.isolate, "Isolate", "Hide all but the selection"),
                (&mut options.uv, "UV view", "Show this channel as an image that can be painted (U)"),
            ],
        );
    };
    desk.change(&desk.bench.viewpoint.options, form, ViewCommand::View);
}

fn list_channels(ui: &mut Ui, desk: &mut Desk, owner: &Object, active: &str) {
    for channel in &owner.channels {
        if ui.selectable_label(channel.name == active, &channel.name).clicked() {
            desk.send(canvas(&channel.name, None, None));
        }
    }
    let is_free = |name: &String| owner.channel(name).is_none();
    let mask = (1..).map(|number| if number == 1 { "mask".into() } else { format!("mask {number}") }).find(is_free);
    for name in Role::DRIVING.map(|(_, name)| name.to_owned()).into_iter().filter(is_free).chain(mask) {
        if ui.add(Button::selectable(false, worded(Icon::Plus, &name))).clicked() {
            desk.send(canvas(&name, None, None));
        }
    }
}

fn settings(ui: &mut Ui, desk: &mut Desk, owner: &Object, active: &str) {
    let channel: Option<&Channel> = owner.channel(active).map(|channel| &**channel);
    if channel.is_some() {
        desk.send_any(form::text(ui, "Name", active).map(|name| LayerCommand::RenameChannel { channel: None, name }));
    }
    let size = channel.map(|channel| channel.sizes[0]);
    ui.weak(
        size.map_or("Resolution, in pixels".into(), |[width, height]| format!("Resolution: {width} × {height} px")),
    );
    ui.horizontal(|ui| {
        for side in (9..=MAX_RESOLUTION.ilog2()).map(|power| 1 << power) {
            if ui.add(Button::new(side.to_string()).selected(size == Some([side; 2]))).clicked() {
                desk.send(canvas(active, Some(side), None));
            }
        }
    });
    if owner.properties.shape.is_none() {
        let is_new = owner.slots.iter().any(|slot| slot.paint_uvs == Some(PaintUvs::New));
        ui.weak(if is_new { "The paint has UVs of its own" } else { "The paint lies on the model's own UVs" });
        ui.horizontal(|ui| {
            for (words, choice, enabled) in
                [("Unwrap", UvChoice::Unwrap, true), ("Use the model's own", UvChoice::Keep, is_new)]
            {
                if ui
                    .add_enabled(enabled, Button::new(words))
                    .on_hover_text("The paint of every channel is carried over")
                    .clicked()
                {
                    desk.send(canvas(active, None, Some(choice)));
                }
            }
        });
    }
    ui.separator();
    if ui.add_enabled(channel.is_some(), Button::new(worded(Icon::Trash2, "Delete this channel"))).clicked() {
        desk.send(LayerCommand::DeleteChannel { channel: None });
        ui.close();
    }
}

pub fn exports(ui: &mut Ui, desk: &mut Desk) {
    ui.columns_const(|[left, right]: &mut [Ui; 2]| {
        for (ui, words, purpose) in
            [(left, "Export PNG", Purpose::ExportPng), (right, "Export GLB", Purpose::ExportGlb)]
        {
            if ui.add_sized([ui.available_width(), 24.0], Button::new(worded(Icon::Download, words))).clicked() {
                desk.browse(purpose);
            }
        }
    });
}
