//! What each key does when it goes down. Those that are held, such as WASD, are part of the frame's input.

use super::actions::{self, Action, Binding, Dialog, Situation, change_view, send};
use crate::checked::Change;
use crate::editor::commands::{
    AppCommand, BrushCommand, FileCommand, LayerCommand, SceneCommand, SimulationCommand, ToolCommand, ViewCommand,
};
use crate::editor::tools::Mode;
use crate::editor::view::Side;
use crate::input::{Chord, Key};
use crate::paint::{Axis, Brush, BrushKind};

struct Shortcut {
    chord: Chord,
    /// It goes on while the key is held.
    repeats: bool,
    binding: Binding,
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

/// Of the rows for one chord, the first that means something now is taken.
const SHORTCUTS: &[Shortcut] = &[
    ctrl('N', |_| send(FileCommand::New {})),
    ctrl('O', |_| Some(Action::Open(Dialog::Open))),
    ctrl('I', |_| Some(Action::Open(Dialog::Import))),
    ctrl('S', |_| Some(Action::Open(Dialog::Save))),
    ctrl('S', |_| Some(Action::Open(Dialog::SaveAs))).shifted(),
    ctrl('E', |_| Some(Action::Open(Dialog::ExportPng))),
    ctrl('E', |_| send(FileCommand::ExportAgain {})).shifted(),
    ctrl('R', |_| send(FileCommand::Reload { object: None })),
    ctrl('Q', |_| send(AppCommand::Quit {})),
    ctrl('Z', |_| send(FileCommand::Undo {})).repeating(),
    ctrl('Z', |_| send(FileCommand::Redo {})).shifted().repeating(),
    ctrl('Y', |_| send(FileCommand::Redo {})).repeating(),
    ctrl('D', |now| duplicate(now, false)),
    ctrl('D', |now| duplicate(now, true)).shifted(),
    key(Key::Delete, delete),
    key(Key::Escape, |_| send(AppCommand::Cancel {})),
    key(Key::Function(1), |_| Some(Action::Open(Dialog::Help))),
    plain('1', |_| send(ToolCommand::Mode { mode: Mode::Edit })),
    plain('2', |_| send(ToolCommand::Mode { mode: Mode::Walk })),
    plain('2', |now| {
        send(SimulationCommand::PlayFromHere { position: None }).filter(|_| now.bench.mode() != Mode::Walk)
    })
    .shifted(),
    plain('3', |_| send(ToolCommand::Mode { mode: Mode::Paint })),
    plain('4', |now| look_from(now, Side::Front)),
    plain('4', |now| look_from(now, Side::Back)).shifted(),
    plain('5', |now| look_from(now, Side::Right)),
    plain('5', |now| look_from(now, Side::Left)).shifted(),
    plain('6', |now| look_from(now, Side::Top)),
    plain('6', |now| look_from(now, Side::Bottom)).shifted(),
    plain('O', toggle_orthographic),
    plain('Z', |now| {
        send(change_view(now, |options| options.wireframe ^= true)).filter(|_| !now.bench.simulation.is_on_foot())
    }),
    plain('X', toggle_symmetry),
    plain('F', |_| send(ViewCommand::Frame {})),
    plain('P', |now| send(SimulationCommand::Simulate { on: !now.bench.simulation.is_playing })),
    plain('V', actions::toggle_third_person),
    plain('R', |now| now.bench.simulation.on_foot().and(send(SimulationCommand::Restart {}))),
    plain('G', actions::reverse_gravity),
    plain('E', |now| now.in_mode(Mode::Walk, ToolCommand::PutDown {})),
    plain('Q', |now| actions::toggle_launcher(now).filter(|_| now.bench.mode() != Mode::Edit)),
    plain('B', |now| now.in_mode(Mode::Paint, BrushCommand::take_up(BrushKind::Brush))),
    plain('E', actions::toggle_eraser),
    plain('K', |now| now.in_mode(Mode::Paint, BrushCommand::take_up(BrushKind::Fill))),
    plain('I', |now| now.in_mode(Mode::Paint, BrushCommand::take_up(BrushKind::Eyedropper))),
    plain('U', |now| now.in_mode(Mode::Paint, change_view(now, |options| options.uv ^= true))),
    plain('[', |now| resize_brush(now, 0.8)).repeating(),
    plain(']', |now| resize_brush(now, 1.25)).repeating(),
];

/// Shift is also for running, so a chord with it that means nothing of its own is taken without it.
pub fn action(chord: Chord, is_repeat: bool, now: Situation) -> Option<Action> {
    let find = |chord: Chord| {
        let rows = SHORTCUTS.iter().filter(|row| row.chord == chord && (row.repeats || !is_repeat));
        rows.into_iter().find_map(|row| (row.binding)(now))
    };
    find(chord).or_else(|| find(Chord { shift: false, ..chord }))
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
