//! Which channel is painted, how it is seen, and the way out.

use egui::{Button, Ui};

use super::{words_for, words_of};
use crate::checked;
use crate::editor::commands::{BrushCommand, LayerCommand, MaterialChoice, ViewCommand};
use crate::editor::view::ViewOptions;
use crate::paint::{Channel, MAX_RESOLUTION, Role};
use crate::scene::{Object, PaintUvs, UvChoice};
use crate::ui::purpose::Purpose;
use crate::ui::theme::{Icon, glyph, worded};
use crate::ui::{Desk, form};

fn canvas(channel: &str, resolution: Option<u32>, uv: Option<UvChoice>) -> LayerCommand {
    LayerCommand::Canvas { object: None, channel: Some(channel.into()), resolution, uv, height: false }
}

pub fn show(ui: &mut Ui, desk: &mut Desk, owner: &Object) {
    let active = desk.bench.project.active.channel_name(owner);
    let chosen = match desk.bench.brushes.material() {
        Some(_) => "All channels".into(),
        None => format!("{} alone", owner.paint.channel(active).map_or(words_of(Role::BaseColor), words_for)),
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let list = egui::ComboBox::from_id_salt("channels")
            .selected_text(chosen)
            .width(ui.available_width() - 32.0)
            .height(320.0)
            .truncate();
        let list = list.show_ui(ui, |ui| list_channels(ui, desk, owner, active)).response;
        list.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, "Channel"));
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
                (&mut options.uv, "UV view", "Show this channel as an image that can be painted (<uv_view>)"),
            ],
        );
    };
    desk.change(&desk.bench.viewpoint.options, form, ViewCommand::View);
}

fn list_channels(ui: &mut Ui, desk: &mut Desk, owner: &Object, active: &str) {
    let (stack, brushes) = (&owner.paint, &desk.bench.brushes);
    let all = ui.selectable_label(brushes.material().is_some(), "All channels");
    if all.on_hover_text("The whole stack, and a brush that lays a material").clicked() {
        desk.send(BrushCommand::hold(Some(MaterialChoice::Ready(brushes.last_material().clone()))));
        desk.send_any(stack.channel(Channel::BASE_COLOR).map(|channel| canvas(&channel.name, None, None)));
    }
    ui.separator();
    let mut alone = None;
    for channel in &stack.channels {
        if ui.selectable_label(brushes.material().is_none() && channel.name == active, words_for(channel)).clicked() {
            alone = Some(canvas(&channel.name, None, None));
        }
    }
    let free_name =
        |stem: &str| checked::Names::of(stack.channels.iter().map(|channel| channel.name.as_str())).claim(stem);
    for role in Role::DRIVING.into_iter().filter(|role| stack.channel_of(*role).is_none()).chain([Role::Free]) {
        if ui.add(Button::selectable(false, worded(Icon::Plus, words_of(role)))).clicked() {
            let channel = Some(free_name(if role == Role::Free { "mask" } else { role.name() }));
            alone = Some(LayerCommand::Canvas {
                object: None,
                channel,
                resolution: None,
                uv: None,
                height: role == Role::Height,
            });
        }
    }
    if let Some(command) = alone {
        desk.send(BrushCommand::hold(None));
        desk.send(command);
    }
}

fn settings(ui: &mut Ui, desk: &mut Desk, owner: &Object, active: &str) {
    let (channel, is_all) = (owner.paint.channel(active), desk.bench.brushes.material().is_some());
    if channel.is_some() && !is_all {
        desk.send_any(form::text(ui, "Name", active).map(|name| LayerCommand::RenameChannel { channel: None, name }));
    }
    let size = channel.map(|channel| channel.sizes[0]);
    ui.weak(
        size.map_or("Resolution, in pixels".into(), |[width, height]| format!("Resolution: {width} × {height} px")),
    );
    ui.horizontal(|ui| {
        for side in (9..=MAX_RESOLUTION.ilog2()).map(|power| 1 << power) {
            if ui.add(Button::new(side.to_string()).selected(size == Some([side; 2]))).clicked() {
                let others =
                    owner.paint.channels.iter().filter(|own| is_all && own.role != Role::Free && own.name != active);
                others
                    .map(|own| own.name.as_str())
                    .chain([active])
                    .for_each(|name| desk.send(canvas(name, Some(side), None)));
            }
        }
    });
    if owner.properties.shape.is_none() {
        let is_new = owner.slots.iter().any(|slot| slot.paint_uvs == Some(PaintUvs::New));
        ui.weak(if is_new { "The paint has UVs of its own" } else { "The paint lies on the model's own UVs" });
        ui.horizontal(|ui| {
            for (words, choice, enabled) in [
                ("Unwrap", UvChoice::Unwrap, true),
                ("Use the model's own", UvChoice::Keep, is_new),
                ("UDIM", UvChoice::Udim, true),
            ] {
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
    if !is_all && ui.add_enabled(channel.is_some(), Button::new(worded(Icon::Trash2, "Delete this channel"))).clicked()
    {
        desk.send(LayerCommand::DeleteChannel { channel: None });
        ui.close();
    }
}

pub fn exports(ui: &mut Ui, desk: &mut Desk) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let ways = [("Textures", Purpose::ExportTextures), ("GLB", Purpose::ExportGlb), ("PNG", Purpose::ExportPng)];
    ui.columns_const(|columns: &mut [Ui; 3]| {
        for (ui, (words, purpose)) in columns.iter_mut().zip(ways) {
            let button = ui.add_sized([ui.available_width(), 24.0], Button::new(worded(Icon::Download, words)));
            if button.on_hover_text(purpose.title()).clicked() {
                desk.browse(purpose);
            }
        }
    });
}
