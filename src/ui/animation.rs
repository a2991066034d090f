//! The selected model's clips, with a play button and a time slider.

use egui::Ui;

use super::theme::Icon;
use super::{Desk, form};
use crate::editor::commands::{Animate, ModelCommand};

/// With more clips than this, the list has a field to search it.
const MOST_UNSEARCHED: usize = 12;

/// Nothing for a model without clips.
pub fn section(ui: &mut Ui, desk: &mut Desk, is_open: bool) {
    let Some(model) = desk.bench.project.selected_owner().filter(|model| !model.clips().is_empty()) else { return };
    let playback = model.properties.animation.as_ref();
    let clip = playback.and_then(|playback| model.find_clip(&playback.clip).ok());
    let now = desk.bench.layout().stance(model.id).and_then(|stance| stance.time()).unwrap_or(0.0);
    let mut asked = Animate::default();
    form::section(ui, "Animation", is_open, |ui| {
        form::row(ui, "Clip", |ui, label| {
            let is_playing = playback.is_some_and(|playback| playback.play);
            let (icon, words) =
                if is_playing { (Icon::Pause, "Pause the clip") } else { (Icon::Play, "Play the clip") };
            asked.play = form::icon_button(ui, icon, words, true).then_some(!is_playing);
            let names: Vec<&str> = model.clips().iter().map(|clip| clip.name.as_str()).collect();
            asked.clip = choose(ui, label, &names, clip.map(|clip| clip.name.as_str()));
        });
        if let Some(clip) = clip.filter(|clip| clip.duration > 0.0) {
            let mut time = now.min(clip.duration);
            form::slider(ui, "Time", &mut time, 0.0..=clip.duration, false, (1.0, " s"));
            asked.time = Some(time).filter(|time| *time != now.min(clip.duration));
        }
    });
    if asked != Animate::default() {
        desk.send(ModelCommand::Animate(asked));
    }
}

/// Returns the clip that was clicked. `Some(None)` is the rest pose.
fn choose(ui: &mut Ui, label: egui::Id, names: &[&str], chosen: Option<&str>) -> Option<Option<String>> {
    const AT_REST: &str = "Rest pose";
    let (search, mut clicked) = (label.with("search"), None);
    let list = egui::ComboBox::from_id_salt("clips").selected_text(chosen.unwrap_or(AT_REST)).truncate();
    let list =
        list.width(ui.available_width()).height(320.0).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let shown = list.show_ui(ui, |ui| {
        let mut sought: String = ui.data(|data| data.get_temp(search)).unwrap_or_default();
        if names.len() > MOST_UNSEARCHED {
            ui.add(egui::TextEdit::singleline(&mut sought).hint_text("Search"));
        } else {
            sought.clear();
        }
        let found = names.iter().copied().filter(|name| name.to_lowercase().contains(&sought.to_lowercase()));
        for name in std::iter::once(None).chain(found.map(Some)) {
            if ui.selectable_label(name == chosen, name.unwrap_or(AT_REST)).clicked() {
                clicked = Some(name.map(Into::into));
                ui.close();
            }
        }
        ui.data_mut(|data| data.insert_temp(search, sought));
    });
    shown.response.labelled_by(label);
    clicked
}
