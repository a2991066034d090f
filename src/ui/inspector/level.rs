//! What an object does in a level: its role, its triggers and its sound.

use egui::Ui;
use serde_json::json;
use strum::VariantArray;

use crate::checked::keys;
use crate::scene::{Action, ForceAction, LevelRole, Object, Occasion, Properties, Scene, Sound, Trigger};
use crate::sound::BuiltIn;
use crate::ui::purpose::Purpose;
use crate::ui::theme::{self, Icon, worded};
use crate::ui::{Desk, form};

pub fn show(ui: &mut Ui, desk: &mut Desk, object: &Object, properties: &mut Properties) {
    use LevelRole::{Checkpoint, Goal, Hazard, Pickup};
    let roles = [
        (None, "None"),
        (Some(Pickup), "Pickup"),
        (Some(Hazard), "Hazard"),
        (Some(Checkpoint), "Checkpoint"),
        (Some(Goal), "Goal"),
    ];
    form::choice(ui, "Role", &mut properties.role, &roles);
    if properties.role == Some(Goal) {
        let mut needs_all = properties.needs.is_none();
        form::row(ui, "", |ui, _| ui.checkbox(&mut needs_all, "Waits for every pickup"));
        let mut needs = properties.needs.unwrap_or_default() as f32;
        if !needs_all {
            form::number(ui, "Needs", &mut needs, " pickups", 0.0..=1e5);
        }
        properties.needs = (!needs_all).then_some(needs.round() as u32);
    }
    let mut place = 0;
    properties.trigger.retain_mut(|own| {
        place += 1;
        ui.push_id(place, |ui| card(ui, |ui| trigger(ui, desk, object, place - 1, own))).inner
    });
    properties.sound.take_if(|own| {
        !card(ui, |ui| {
            let is_kept = heading(ui, "Plays over and over", "Remove the sound");
            sound(ui, desk, own, Purpose::Sound { object: object.name().into(), action: None });
            is_kept
        })
    });
    ui.horizontal(|ui| {
        if ui.button(worded(Icon::Zap, "Add trigger")).clicked() {
            properties.trigger.push(Trigger::default());
        }
        if properties.sound.is_none() && ui.button(worded(Icon::Volume2, "Add sound")).clicked() {
            properties.sound = Some(Sound::built_in(BuiltIn::Hum));
        }
    });
}

fn card<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    egui::Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(6).show(ui, contents).inner
}

/// With a button that removes what it heads. Returns whether that is kept.
fn heading(ui: &mut Ui, words: &str, removing: &str) -> bool {
    let sides = egui::Sides::new().show(ui, |ui| ui.strong(words), |ui| form::icon_button(ui, Icon::X, removing, true));
    !sides.1
}

/// Returns whether it is kept.
fn trigger(ui: &mut Ui, desk: &mut Desk, object: &Object, place: usize, trigger: &mut Trigger) -> bool {
    let is_kept = heading(ui, "Trigger", "Remove the trigger");
    let occasions = [
        (Occasion::Enter, "The walker enters"),
        (Occasion::Leave, "The walker leaves"),
        (Occasion::Use, "It is used"),
        (Occasion::Paintball, "A paintball hits"),
    ];
    form::choice(ui, "When", &mut trigger.on, &occasions);
    form::row(ui, "", |ui, _| ui.checkbox(&mut trigger.once, "Only once"));
    let mut count = 0;
    trigger.actions.retain_mut(|own| {
        let purpose = Purpose::Sound { object: object.name().into(), action: Some([place, count]) };
        count += 1;
        ui.separator();
        ui.push_id(count, |ui| action(ui, desk, own, purpose)).inner
    });
    ui.menu_button(worded(Icon::Plus, "Add action"), |ui| {
        for action in new_actions(desk.bench.scene(), object) {
            let button =
                ui.add_enabled(action.check_in(desk.bench.scene()).is_ok(), egui::Button::new(title_of(&action)));
            trigger.actions.extend(button.on_disabled_hover_text("The scene has no force").clicked().then_some(action));
        }
    });
    is_kept
}

/// One of each kind, on the nearest object that it can act on.
fn new_actions(scene: &Scene, source: &Object) -> [Action; 8] {
    let place = |object: &Object| crate::scene::Layout::set_placement(scene, object.id).pose.position;
    let nearest = |has_force: bool| {
        let others = targets(scene, has_force)
            .filter(|other| has_force || other.id != source.id && Some(other.id) != source.parent);
        let nearest =
            others.min_by(|a, b| (place(a) - place(source)).norm().total_cmp(&(place(b) - place(source)).norm()));
        nearest.unwrap_or(source).name().to_owned()
    };
    [
        Action::Flip { object: nearest(true), index: 0 },
        Action::Force(ForceAction { object: nearest(true), index: 0, keys: keys(json!({ "enabled": false })) }),
        Action::Show { object: nearest(false) },
        Action::Hide { object: nearest(false) },
        Action::Teleport { to: nearest(false) },
        Action::Say { text: "Hello".into() },
        Action::Sound(Sound::built_in(BuiltIn::Switch)),
        Action::Win {},
    ]
}

fn targets(scene: &Scene, has_force: bool) -> impl Iterator<Item = &Object> {
    let owners = scene.notable_owners().map(|owner| &**owner);
    owners.filter(move |own| !own.properties.scattered && (!has_force || !own.properties.forces.is_empty()))
}

fn title_of(action: &Action) -> &'static str {
    match action {
        Action::Flip { .. } => "Flip a force",
        Action::Force(_) => "Set a force",
        Action::Show { .. } => "Show",
        Action::Hide { .. } => "Hide",
        Action::Teleport { .. } => "Teleport",
        Action::Say { .. } => "Say",
        Action::Sound(_) => "Play a sound",
        Action::Win {} => "Win",
    }
}

/// Returns whether it is kept.
fn action(ui: &mut Ui, desk: &mut Desk, action: &mut Action, purpose: Purpose) -> bool {
    let (scene, is_kept) = (desk.bench.scene(), heading(ui, title_of(action), "Remove the action"));
    if let Err(error) = action.check_in(scene) {
        ui.colored_label(theme::ERROR, error.to_string());
    }
    let is_of_force = matches!(action, Action::Flip { .. } | Action::Force(_));
    if let Some(target) = action.target_mut() {
        let options = Vec::from_iter(targets(scene, is_of_force).map(|own| (own.name().to_owned(), own.name())));
        form::choice(ui, "Object", target, &options);
    }
    let forces = action.target().and_then(|name| scene.find(name).ok()).map_or(0, |own| own.properties.forces.len());
    if let Action::Flip { index, .. } | Action::Force(ForceAction { index, .. }) = action {
        let numbers = Vec::from_iter((1..=forces).map(|number| number.to_string()));
        if forces > 1 || *index > 0 {
            form::choice(ui, "Force", index, &Vec::from_iter(numbers.iter().map(String::as_str).enumerate()));
        }
    }
    match action {
        Action::Force(ForceAction { keys, .. }) => {
            for (key, label, words) in
                [("enabled", "Switch it", ["On", "Off"]), ("invert", "Turn it", ["Over", "Upright"])]
            {
                let mut value = keys.get(key).and_then(|value| value.as_bool());
                form::choice(
                    ui,
                    label,
                    &mut value,
                    &[(None, "As it is"), (Some(true), words[0]), (Some(false), words[1])],
                );
                match value {
                    Some(value) => keys.insert(key.into(), value.into()),
                    None => keys.remove(key),
                };
            }
        }
        Action::Say { text } => form::text(ui, "Words", text).into_iter().for_each(|typed| *text = typed),
        Action::Sound(own) => sound(ui, desk, own, purpose),
        _ => {}
    }
    is_kept
}

fn sound(ui: &mut Ui, desk: &mut Desk, sound: &mut Sound, purpose: Purpose) {
    let path = sound.path.clone();
    let own = path.as_deref().map(|path| (None, path.rsplit(['/', '\\']).next().unwrap_or(path)));
    let options =
        Vec::from_iter(own.into_iter().chain(BuiltIn::VARIANTS.iter().map(|&name| (Some(name), name.into()))));
    form::choice(ui, "Sound", &mut sound.name, &options);
    sound.path.take_if(|_| sound.name.is_some());
    if sound.name.is_none() && desk.bench.scene().sample_of(sound).is_none() {
        ui.colored_label(theme::ERROR, "This file could not be read");
    }
    if form::row(ui, "", |ui, _| ui.button(worded(Icon::FolderOpen, "Your own…")).clicked()) {
        desk.browse(purpose);
    }
    form::slider(ui, "Volume", &mut sound.volume, 0.0..=2.0, false, (100.0, " %"));
    form::row(ui, "", |ui, _| ui.checkbox(&mut sound.music, "Heard everywhere"));
    if !sound.music {
        form::number(ui, "Range", &mut sound.range, " m", 0.1..=1e5);
    }
}
