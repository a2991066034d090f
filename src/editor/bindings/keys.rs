//! What each key does when it goes down, in the table that the sheet of controls shows.
//!
//! Keys that are held, such as WASD, are part of the frame's input, and are only listed here. The chords are the stock
//! ones: a [`Keymap`] has the user's.

use super::actions::{self, Action, Binding, Dialog, Situation, change_view, send};
use crate::checked::Change;
use crate::editor::commands::{
    AppCommand, BrushCommand, FileCommand, LayerCommand, ModelCommand, SceneCommand, SimulationCommand, ToolCommand,
    ViewCommand,
};
use crate::editor::tools::{FrameOptions, Mode, hands};
use crate::editor::view::Side;
use crate::input::{Assignment, Chord, Key, Keymap, NamedKey};
use crate::paint::{Axis, Brush, BrushKind};

/// A row of the sheet of controls, with the chords that it stands for.
pub struct Control {
    pub meaning: &'static str,
    /// For what is held or dragged, and so is no chord.
    gesture: &'static str,
    shortcuts: &'static [Shortcut],
}

struct Shortcut {
    name: &'static str,
    chord: Chord,
    /// It goes on while the key is held.
    repeats: bool,
    /// Without one, its key is held.
    binding: Option<Binding>,
}

const fn keys(meaning: &'static str, shortcuts: &'static [Shortcut]) -> Control {
    Control { meaning, gesture: "", shortcuts }
}

const fn gesture(meaning: &'static str, gesture: &'static str) -> Control {
    Control { meaning, gesture, shortcuts: &[] }
}

const fn key(name: &'static str, key: Key, binding: Binding) -> Shortcut {
    Shortcut { name, chord: Chord::plain(key), repeats: false, binding: Some(binding) }
}

const fn plain(name: &'static str, character: char, binding: Binding) -> Shortcut {
    key(name, Key::Character(character), binding)
}

const fn held(name: &'static str, character: char) -> Shortcut {
    Shortcut { name, chord: Chord::plain(Key::Character(character)), repeats: false, binding: None }
}

const fn ctrl(name: &'static str, character: char, binding: Binding) -> Shortcut {
    let mut shortcut = plain(name, character, binding);
    shortcut.chord.command = true;
    shortcut
}

impl Shortcut {
    fn all() -> impl Iterator<Item = &'static Self> {
        CONTROLS.iter().flat_map(|(_, controls)| *controls).flat_map(|control| control.shortcuts)
    }

    const fn shifted(mut self) -> Self {
        self.chord.shift = true;
        self
    }

    const fn repeating(mut self) -> Self {
        self.repeats = true;
        self
    }
}

impl Control {
    pub fn assignments<'a>(&self, keymap: &'a Keymap) -> impl Iterator<Item = &'a Assignment> {
        self.shortcuts.iter().filter_map(|shortcut| keymap.get(shortcut.name))
    }

    /// As the sheet shows them. Modifiers that all of its chords share are written once.
    pub fn keys(&self, keymap: &Keymap) -> String {
        let all = Vec::from_iter(self.assignments(keymap));
        let modifiers = |own: &Assignment| own.chord.map(Chord::modifiers);
        let are_shared = all.iter().all(|own| modifiers(own) == modifiers(all[0]));
        let name = |(index, own): (usize, &&Assignment)| match own.chord {
            Some(chord) if index > 0 && are_shared => chord.key.to_string(),
            _ => own.keys(),
        };
        self.gesture.to_owned() + &Vec::from_iter(all.iter().enumerate().map(name)).join(", ")
    }
}

pub fn stock() -> Keymap {
    let assign = |&Shortcut { name, chord, binding, .. }: &Shortcut| Assignment {
        name,
        stock: chord,
        chord: Some(chord),
        is_held: binding.is_none(),
    };
    Keymap::new(Shortcut::all().map(assign).collect())
}

/// Of the shortcuts for one chord, the first that means something now is taken.
pub const CONTROLS: [(&str, &[Control]); 5] =
    [("Everywhere", EVERYWHERE), ("Edit", EDIT), ("The view", VIEW), ("Paint", PAINT), ("Walk", WALK)];

const EVERYWHERE: &[Control] = &[
    keys(
        "Edit, Walk, Paint",
        &[
            plain("edit_mode", '1', |_| send(ToolCommand::Mode { mode: Mode::Edit })),
            plain("walk_mode", '2', |_| send(ToolCommand::Mode { mode: Mode::Walk })),
            plain("paint_mode", '3', |_| send(ToolCommand::Mode { mode: Mode::Paint })),
        ],
    ),
    keys(
        "New, open, save",
        &[
            ctrl("new", 'N', |_| send(FileCommand::New {})),
            ctrl("open", 'O', |_| Some(Action::Open(Dialog::Open))),
            ctrl("save", 'S', |_| Some(Action::Open(Dialog::Save))),
        ],
    ),
    keys("Save as", &[ctrl("save_as", 'S', |_| Some(Action::Open(Dialog::SaveAs))).shifted()]),
    keys(
        "Add a model, reload it",
        &[
            ctrl("add_model", 'I', |_| Some(Action::Open(Dialog::Import))),
            ctrl("reload_model", 'R', |_| send(ModelCommand::RELOAD_SELECTION)),
        ],
    ),
    keys("Export PNG", &[ctrl("export_png", 'E', |_| Some(Action::Open(Dialog::ExportPng)))]),
    keys("Export again", &[ctrl("export_again", 'E', |_| send(FileCommand::ExportAgain {})).shifted()]),
    keys(
        "Undo, redo",
        &[
            ctrl("undo", 'Z', |_| send(FileCommand::Undo {})).repeating(),
            ctrl("redo", 'Y', |_| send(FileCommand::Redo {})).repeating(),
        ],
    ),
    keys("Redo", &[ctrl("redo_too", 'Z', |_| send(FileCommand::Redo {})).shifted().repeating()]),
    keys("Duplicate the object or layer", &[ctrl("duplicate", 'D', |now| duplicate(now, false))]),
    keys("Delete the object or layer", &[key("delete", Key::Named(NamedKey::Delete), delete)]),
    keys(
        "Play or pause",
        &[plain("play", 'P', |now| send(SimulationCommand::Simulate { on: !now.bench.simulation.is_playing }))],
    ),
    keys(
        "Cancel",
        &[key("cancel", Key::Named(NamedKey::Escape), |now| {
            actions::toggle_pause(now).or_else(|| send(AppCommand::Cancel {}))
        })],
    ),
    keys("This sheet", &[key("controls", Key::Function(1), |_| Some(Action::Open(Dialog::Help)))]),
    keys("Quit", &[ctrl("quit", 'Q', |_| send(AppCommand::Quit {}))]),
];

const EDIT: &[Control] = &[
    gesture("Select more, or with a box", "Shift"),
    gesture("Scale from the centre; snap", "Alt; Ctrl"),
    gesture("The menu of what is there", "Right click"),
    keys(
        "Keep a drag to an axis",
        &[
            plain("keep_to_x", 'X', |now| lock(now, Axis::X)),
            plain("keep_to_y", 'Y', |now| lock(now, Axis::Y)),
            plain("keep_to_z", 'Z', |now| lock(now, Axis::Z)),
        ],
    ),
    keys(
        "Copy, cut, paste",
        &[
            ctrl("copy", 'C', |now| on_selection(now, SceneCommand::Copy {})),
            ctrl("cut", 'X', |now| on_selection(now, SceneCommand::Cut {})),
            ctrl("paste", 'V', |now| now.in_mode(Mode::Edit, SceneCommand::Paste {})),
        ],
    ),
    keys(
        "Select all, group",
        &[
            ctrl("select_all", 'A', |now| now.in_mode(Mode::Edit, SceneCommand::SelectAll {})),
            ctrl("group", 'G', |now| on_selection(now, SceneCommand::Group { name: None })),
        ],
    ),
    keys("Duplicate linked", &[ctrl("duplicate_linked", 'D', |now| duplicate(now, true)).shifted()]),
    keys(
        "Where jumps would go",
        &[plain("show_jumps", 'J', |now| now.in_mode(Mode::Edit, change_view(now, |options| options.jumps ^= true)))],
    ),
];

const VIEW: &[Control] = &[
    gesture("Orbit; with Walk's keys, fly", "Right drag"),
    keys("Fly down, up", &[held("fly_down", 'Q'), held("fly_up", 'E')]),
    gesture("Pan, as with Shift + right drag", "Middle drag"),
    gesture("Zoom", "Wheel, pinch"),
    gesture("Turn the sky", "Ctrl+right drag"),
    keys("Frame the selection", &[plain("frame", 'F', |_| send(ViewCommand::Frame {}))]),
    keys(
        "From the front, right, top",
        &[
            plain("look_from_front", '4', |now| look_from(now, Side::Front)),
            plain("look_from_right", '5', |now| look_from(now, Side::Right)),
            plain("look_from_top", '6', |now| look_from(now, Side::Top)),
        ],
    ),
    keys(
        "From the back, left, bottom",
        &[
            plain("look_from_back", '4', |now| look_from(now, Side::Back)).shifted(),
            plain("look_from_left", '5', |now| look_from(now, Side::Left)).shifted(),
            plain("look_from_bottom", '6', |now| look_from(now, Side::Bottom)).shifted(),
        ],
    ),
    keys(
        "Orthographic, wireframe",
        &[plain("orthographic", 'O', toggle_orthographic), plain("wireframe", 'Z', toggle_wireframe)],
    ),
];

const PAINT: &[Control] = &[
    keys(
        "Brush, eraser, fill, pick",
        &[
            plain("brush", 'B', |now| now.in_mode(Mode::Paint, BrushCommand::take_up(BrushKind::Brush))),
            plain("eraser", 'E', actions::toggle_eraser),
            plain("fill", 'K', |now| now.in_mode(Mode::Paint, BrushCommand::take_up(BrushKind::Fill))),
            plain("eyedropper", 'I', |now| now.in_mode(Mode::Paint, BrushCommand::take_up(BrushKind::Eyedropper))),
        ],
    ),
    keys(
        "Smaller, larger",
        &[
            plain("smaller_brush", '[', |now| resize_brush(now, 0.8)).repeating(),
            plain("larger_brush", ']', |now| resize_brush(now, 1.25)).repeating(),
        ],
    ),
    gesture("Straight line; pick a colour", "Shift; Ctrl"),
    keys("Symmetry", &[plain("symmetry", 'X', toggle_symmetry)]),
    keys(
        "UV view",
        &[plain("uv_view", 'U', |now| now.in_mode(Mode::Paint, change_view(now, |options| options.uv ^= true)))],
    ),
];

const WALK: &[Control] = &[
    keys("Walk", &[held("forward", 'W'), held("left", 'A'), held("back", 'S'), held("right", 'D')]),
    gesture("Run", "Shift"),
    keys("Jump; hold to fly", &[Shortcut { chord: Chord::plain(Key::Named(NamedKey::Space)), ..held("jump", ' ') }]),
    gesture("Use, pick up; throw", "Click"),
    gesture("Turn what you hold", "Right drag"),
    keys("Use; put it down", &[plain("use", 'E', use_or_put_down)]),
    keys(
        "Paintballs",
        &[plain("paintballs", 'Q', |now| actions::toggle_launcher(now).filter(|_| now.bench.mode() != Mode::Edit))],
    ),
    keys("Third person", &[plain("third_person", 'V', actions::toggle_third_person)]),
    keys("Reverse gravity, side-on", &[plain("reverse_gravity", 'G', actions::reverse_gravity)]),
    keys(
        "Restart",
        &[plain("restart", 'R', |now| now.bench.simulation.on_foot().and(send(SimulationCommand::Restart {})))],
    ),
    keys("Play from here", &[plain("play_from_here", '2', play_from_here).shifted()]),
];

/// Shift is also for running, so a chord with it that means nothing of its own is taken without it.
pub fn action(keymap: &Keymap, chord: Chord, is_repeat: bool, now: Situation) -> Option<Action> {
    let find = |chord: Chord| {
        let matching = Shortcut::all().filter(|row| keymap.get(row.name).is_some_and(|own| own.chord == Some(chord)));
        matching.filter(|row| row.repeats || !is_repeat).find_map(|row| row.binding?(now))
    };
    find(chord).or_else(|| find(Chord { shift: false, ..chord }))
}

fn on_selection(now: Situation, command: SceneCommand) -> Option<Action> {
    now.bench.project.selected().and(now.in_mode(Mode::Edit, command))
}

/// A second press frees the drag again.
fn lock(now: Situation, axis: Axis) -> Option<Action> {
    let lock = Some(axis).filter(|axis| now.bench.frame_options.lock != Some(*axis));
    let change = Change::<FrameOptions>::of(|options| options.lock = Some(lock));
    now.in_mode(Mode::Edit, ToolCommand::FrameOptions(change)).filter(|_| now.tools.hold_objects())
}

fn use_or_put_down(now: Situation) -> Option<Action> {
    match hands::usable(now.bench, &now.bench.gaze()) {
        Some(_) => send(ToolCommand::Use { object: None }),
        None => now.in_mode(Mode::Walk, ToolCommand::PutDown {}),
    }
}

fn play_from_here(now: Situation) -> Option<Action> {
    send(SimulationCommand::PlayFromHere { position: None }).filter(|_| now.bench.mode() != Mode::Walk)
}

fn toggle_wireframe(now: Situation) -> Option<Action> {
    send(change_view(now, |options| options.wireframe ^= true)).filter(|_| !now.bench.simulation.is_on_foot())
}

/// In Paint, what is in hand is a layer.
fn duplicate(now: Situation, linked: bool) -> Option<Action> {
    let project = &now.bench.project;
    match now.bench.mode() {
        Mode::Paint => project.active_layer().and(send(LayerCommand::DuplicateLayer { layer: None })),
        Mode::Edit | Mode::Walk => project.selected().and(send(SceneCommand::Duplicate { object: None, linked })),
    }
}

fn delete(now: Situation) -> Option<Action> {
    let project = &now.bench.project;
    match now.bench.mode() {
        Mode::Paint => project.active_layer().and(send(LayerCommand::DeleteLayer { layer: None })),
        Mode::Edit => project.selected().and(send(SceneCommand::Delete { object: None })),
        Mode::Walk => None,
    }
}

fn look_from(now: Situation, side: Side) -> Option<Action> {
    send(ViewCommand::look_from(side)).filter(|_| now.bench.mode() != Mode::Walk)
}

fn toggle_orthographic(now: Situation) -> Option<Action> {
    send(ViewCommand::orthographic(!now.bench.viewpoint.camera.is_orthographic))
        .filter(|_| now.bench.mode() != Mode::Walk)
}

/// From none to left and right, and from any to none.
fn toggle_symmetry(now: Situation) -> Option<Action> {
    let symmetry = if now.bench.brushes.in_hand().symmetry.is_empty() { vec![Axis::X] } else { Vec::new() };
    now.in_mode(Mode::Paint, BrushCommand::change(Change::<Brush>::of(|brush| brush.symmetry = Some(symmetry))))
}

/// Over the UV view, its size there.
fn resize_brush(now: Situation, factor: f32) -> Option<Action> {
    let Brush { size, uv_size, .. } = *now.bench.brushes.in_hand();
    let change = if now.is_over_image {
        Change::<Brush>::of(|brush| brush.uv_size = Some((uv_size * factor).clamp(1.0, 16384.0)))
    } else {
        Change::<Brush>::of(|brush| brush.size = Some((size * factor).clamp(1e-4, 1e4)))
    };
    send(BrushCommand::change(change)).filter(|_| now.bench.mode() != Mode::Edit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_is_taken_is_lost_to_its_old_owners_and_stock_brings_it_back() {
        let mut keymap = stock();
        let losers = keymap.bind("brush", Some("e")).unwrap();
        assert_eq!(Vec::from_iter(losers.iter().map(|loser| loser.name)), ["fly_up", "eraser", "use"]);
        assert_eq!(keymap.spell("<brush>, <eraser>, <walking>, <save_as>"), "E, none, WASD, Ctrl+Shift+S");
        assert_eq!(stock().with_changes(&keymap.changes()).unwrap(), keymap);
        for name in ["eraser", "use", "fly_up", "brush"] {
            keymap.bind(name, None).unwrap();
        }
        assert_eq!(keymap, stock());
    }

    #[test]
    fn chords_are_read_as_people_type_them() {
        for (typed, meant) in
            [(" shift + CTRL + k", "Ctrl+Shift+K"), ("Cmd++", "Ctrl++"), ("pageup", "PageUp"), ("f5", "F5")]
        {
            assert_eq!(typed.parse::<Chord>().unwrap().to_string(), meant);
        }
        for (name, key, cause) in [
            ("erasor", "N", "eraser"),
            ("eraser", "Alt+N", "only Ctrl and Shift"),
            ("eraser", "Ctrl+", "is no key"),
            ("eraser", "Escape", "always cancels"),
            ("jump", "Shift+J", "is held"),
        ] {
            let error = stock().bind(name, Some(key)).map(drop).unwrap_err();
            assert!(format!("{error:#}").contains(cause), "{error:#}");
        }
    }
}
