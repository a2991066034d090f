//! What each key does when it goes down, in the table that the sheet of controls shows.
//!
//! Keys that are held, such as WASD, are part of the frame's input, and are only listed here.

use super::actions::{self, Action, Binding, Dialog, Situation, change_view, send};
use crate::checked::Change;
use crate::editor::commands::{
    AppCommand, BrushCommand, FileCommand, LayerCommand, ModelCommand, SceneCommand, SimulationCommand, ToolCommand,
    ViewCommand,
};
use crate::editor::tools::{FrameOptions, Mode, hands};
use crate::editor::view::Side;
use crate::input::{Chord, Key};
use crate::paint::{Axis, Brush, BrushKind};

/// A row of the sheet of controls, with the chords that it stands for.
pub struct Control {
    pub meaning: &'static str,
    /// For what is held or dragged, and so is no chord.
    gesture: &'static str,
    shortcuts: &'static [Shortcut],
}

struct Shortcut {
    chord: Chord,
    /// It goes on while the key is held.
    repeats: bool,
    binding: Binding,
}

const fn keys(meaning: &'static str, shortcuts: &'static [Shortcut]) -> Control {
    Control { meaning, gesture: "", shortcuts }
}

const fn gesture(meaning: &'static str, gesture: &'static str) -> Control {
    Control { meaning, gesture, shortcuts: &[] }
}

const fn key(key: Key, binding: Binding) -> Shortcut {
    Shortcut { chord: Chord { key, command: false, shift: false }, repeats: false, binding }
}

const fn plain(character: char, binding: Binding) -> Shortcut {
    key(Key::Character(character), binding)
}

const fn ctrl(character: char, binding: Binding) -> Shortcut {
    let mut shortcut = plain(character, binding);
    shortcut.chord.command = true;
    shortcut
}

impl Shortcut {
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
    /// As the sheet shows them. Modifiers that all of its chords share are written once.
    pub fn keys(&self) -> String {
        let shared = self.shortcuts.first().map(|first| first.chord.modifiers());
        let name = |(index, Shortcut { chord, .. }): (usize, &Shortcut)| {
            let is_repeated = index > 0 && Some(chord.modifiers()) == shared;
            format!("{}{}", if is_repeated { "" } else { chord.modifiers() }, chord.key)
        };
        self.gesture.to_owned() + &Vec::from_iter(self.shortcuts.iter().enumerate().map(name)).join(", ")
    }
}

/// Of the shortcuts for one chord, the first that means something now is taken.
pub const CONTROLS: [(&str, &[Control]); 5] =
    [("Everywhere", EVERYWHERE), ("Edit", EDIT), ("The view", VIEW), ("Paint", PAINT), ("Walk", WALK)];

const EVERYWHERE: &[Control] = &[
    keys(
        "Edit, Walk, Paint",
        &[
            plain('1', |_| send(ToolCommand::Mode { mode: Mode::Edit })),
            plain('2', |_| send(ToolCommand::Mode { mode: Mode::Walk })),
            plain('3', |_| send(ToolCommand::Mode { mode: Mode::Paint })),
        ],
    ),
    keys(
        "New, open, save",
        &[
            ctrl('N', |_| send(FileCommand::New {})),
            ctrl('O', |_| Some(Action::Open(Dialog::Open))),
            ctrl('S', |_| Some(Action::Open(Dialog::Save))),
        ],
    ),
    keys("Save as", &[ctrl('S', |_| Some(Action::Open(Dialog::SaveAs))).shifted()]),
    keys(
        "Add a model, reload it",
        &[ctrl('I', |_| Some(Action::Open(Dialog::Import))), ctrl('R', |_| send(ModelCommand::RELOAD_SELECTION))],
    ),
    keys("Export PNG", &[ctrl('E', |_| Some(Action::Open(Dialog::ExportPng)))]),
    keys("Export again", &[ctrl('E', |_| send(FileCommand::ExportAgain {})).shifted()]),
    keys(
        "Undo, redo",
        &[ctrl('Z', |_| send(FileCommand::Undo {})).repeating(), ctrl('Y', |_| send(FileCommand::Redo {})).repeating()],
    ),
    keys("Redo", &[ctrl('Z', |_| send(FileCommand::Redo {})).shifted().repeating()]),
    keys("Duplicate the object or layer", &[ctrl('D', |now| duplicate(now, false))]),
    keys("Delete the object or layer", &[key(Key::Delete, delete)]),
    keys(
        "Play or pause",
        &[plain('P', |now| send(SimulationCommand::Simulate { on: !now.bench.simulation.is_playing }))],
    ),
    keys("Cancel", &[key(Key::Escape, |now| actions::toggle_pause(now).or_else(|| send(AppCommand::Cancel {})))]),
    keys("This sheet", &[key(Key::Function(1), |_| Some(Action::Open(Dialog::Help)))]),
    keys("Quit", &[ctrl('Q', |_| send(AppCommand::Quit {}))]),
];

const EDIT: &[Control] = &[
    gesture("Select more, or with a box", "Shift"),
    gesture("Scale from the centre; snap", "Alt; Ctrl"),
    gesture("The menu of what is there", "Right click"),
    keys(
        "Keep a drag to an axis",
        &[
            plain('X', |now| lock(now, Axis::X)),
            plain('Y', |now| lock(now, Axis::Y)),
            plain('Z', |now| lock(now, Axis::Z)),
        ],
    ),
    keys(
        "Copy, cut, paste",
        &[
            ctrl('C', |now| on_selection(now, SceneCommand::Copy {})),
            ctrl('X', |now| on_selection(now, SceneCommand::Cut {})),
            ctrl('V', |now| now.in_mode(Mode::Edit, SceneCommand::Paste {})),
        ],
    ),
    keys(
        "Select all, group",
        &[
            ctrl('A', |now| now.in_mode(Mode::Edit, SceneCommand::SelectAll {})),
            ctrl('G', |now| on_selection(now, SceneCommand::Group { name: None })),
        ],
    ),
    keys("Duplicate linked", &[ctrl('D', |now| duplicate(now, true)).shifted()]),
    keys(
        "Where jumps would go",
        &[plain('J', |now| now.in_mode(Mode::Edit, change_view(now, |options| options.jumps ^= true)))],
    ),
];

const VIEW: &[Control] = &[
    gesture("Orbit; with WASD, Q, E, fly", "Right drag"),
    gesture("Pan, as with Shift + right drag", "Middle drag"),
    gesture("Zoom", "Wheel, pinch"),
    gesture("Turn the sky", "Ctrl+right drag"),
    keys("Frame the selection", &[plain('F', |_| send(ViewCommand::Frame {}))]),
    keys(
        "From the front, right, top",
        &[
            plain('4', |now| look_from(now, Side::Front)),
            plain('5', |now| look_from(now, Side::Right)),
            plain('6', |now| look_from(now, Side::Top)),
        ],
    ),
    keys(
        "From the back, left, bottom",
        &[
            plain('4', |now| look_from(now, Side::Back)).shifted(),
            plain('5', |now| look_from(now, Side::Left)).shifted(),
            plain('6', |now| look_from(now, Side::Bottom)).shifted(),
        ],
    ),
    keys("Orthographic, wireframe", &[plain('O', toggle_orthographic), plain('Z', toggle_wireframe)]),
];

const PAINT: &[Control] = &[
    keys(
        "Brush, eraser, fill, pick",
        &[
            plain('B', |now| now.in_mode(Mode::Paint, BrushCommand::take_up(BrushKind::Brush))),
            plain('E', actions::toggle_eraser),
            plain('K', |now| now.in_mode(Mode::Paint, BrushCommand::take_up(BrushKind::Fill))),
            plain('I', |now| now.in_mode(Mode::Paint, BrushCommand::take_up(BrushKind::Eyedropper))),
        ],
    ),
    keys(
        "Smaller, larger",
        &[plain('[', |now| resize_brush(now, 0.8)).repeating(), plain(']', |now| resize_brush(now, 1.25)).repeating()],
    ),
    gesture("Straight line; pick a colour", "Shift; Ctrl"),
    keys("Symmetry", &[plain('X', toggle_symmetry)]),
    keys("UV view", &[plain('U', |now| now.in_mode(Mode::Paint, change_view(now, |options| options.uv ^= true)))]),
];

const WALK: &[Control] = &[
    gesture("Walk, run", "WASD, Shift"),
    gesture("Jump; hold to fly", "Space"),
    gesture("Use, pick up; throw", "Click"),
    gesture("Turn what you hold", "Right drag"),
    keys("Use; put it down", &[plain('E', use_or_put_down)]),
    keys("Paintballs", &[plain('Q', |now| actions::toggle_launcher(now).filter(|_| now.bench.mode() != Mode::Edit))]),
    keys("Third person", &[plain('V', actions::toggle_third_person)]),
    keys("Reverse gravity, side-on", &[plain('G', actions::reverse_gravity)]),
    keys("Restart", &[plain('R', |now| now.bench.simulation.on_foot().and(send(SimulationCommand::Restart {})))]),
    keys("Play from here", &[plain('2', play_from_here).shifted()]),
];

/// Shift is also for running, so a chord with it that means nothing of its own is taken without it.
pub fn action(chord: Chord, is_repeat: bool, now: Situation) -> Option<Action> {
    let find = |chord: Chord| {
        let all = CONTROLS.iter().flat_map(|(_, controls)| *controls).flat_map(|control| control.shortcuts);
        all.filter(|row| row.chord == chord && (row.repeats || !is_repeat)).find_map(|row| (row.binding)(now))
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
