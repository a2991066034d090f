//! egui panels that read the editor and return commands.
//!
//! Each panel is a function of a `Ui` and a [`Desk`], and does not know where it is. `window` and `wrist` only
//! arrange them.

mod add_menu;
mod animation;
mod bars;
mod browser;
mod color;
mod desk;
mod dropped;
mod file_question;
mod form;
mod frame_times;
mod game;
mod gizmo;
mod heads_up;
mod help;
mod inspector;
mod key_list;
mod keyboard;
mod keypad;
mod menus;
mod notices;
mod number;
mod object_menu;
mod objects;
mod painting;
pub mod placards;
mod purpose;
mod quantity;
mod questions;
mod shelf;
mod shortcuts;
mod texture_export;
mod theme;
mod tour;
mod window;
mod wrist;

use desk::Desk;
pub use file_question::{Choice, FileQuestion};
pub use shortcuts::key_of;
pub use theme::new_context;
pub use wrist::WRIST_SIZE;

use crate::editor::commands::{AppCommand, BakeKeys, SceneCommand};
use crate::editor::{Command, Editor, Mode, Notice, Origin};
use crate::input::Assignment;
use crate::scene::UndoGroup;

/// What the panels remember between frames. None of it is the user's work.
#[derive(Default)]
pub struct Panels {
    pub browser: browser::Browsing,
    notices: notices::Notices,
    /// What the user asked for, while they are asked about it.
    held_back: Option<(questions::Question, Command)>,
    is_asking: bool,
    /// A panel on the wrist has keys of its own.
    is_on_wrist: bool,
    search: String,
    /// The three scale fields change each by itself.
    is_scale_free: bool,
    shows_help: bool,
    /// The sheet of controls is turned to the list in which they are changed.
    shows_keys: bool,
    /// What the next key is for.
    rebinding: Option<Assignment>,
    shows_walker: bool,
    shows_bake: bool,
    bake: BakeKeys,
    /// A smart material's name.
    dropped: dropped::Dropped<String>,
    tab: wrist::Tab,
    page: game::Page,
    shelf: shelf::Shelf,
    covering: inspector::Covering,
    lens: painting::uv_view::Lens,
    /// In a headset, the panels stay where they are in the room.
    pub is_pinned: bool,
    /// The mouse steers the walker.
    pub is_mouse_captured: bool,
    /// A gamepad was touched more lately than the mouse or the keyboard.
    pub uses_gamepad: bool,
    /// In a window, where the scene is not covered; on the wrist, what the panels cover.
    pub area: Option<egui::Rect>,
    group: UndoGroup,
}

impl Panels {
    pub fn notify(&mut self, notice: Notice) {
        self.notices.add(notice);
    }

    /// Whether a dialog has the keyboard.
    pub fn is_modal(&self) -> bool {
        self.browser.open.is_some() || self.shows_help || self.is_asking || self.rebinding.is_some()
    }

    pub fn ask_to_quit(&mut self, editor: &mut Editor) {
        let mut desk = Desk::new(editor, self);
        desk.send(AppCommand::Quit {});
        for command in desk.into_commands() {
            editor.send(command, Origin::Person(None));
        }
    }

    pub fn show_in_window(&mut self, ui: &mut egui::Ui, editor: &mut Editor) {
        self.show(ui, editor, if editor.bench.game.is_some() { game::in_window } else { window::show });
        let is_split = editor.bench.mode() == Mode::Paint && editor.bench.viewpoint.options.uv;
        editor.bench.viewpoint.headroom = self
            .area
            .filter(|_| is_split)
            .map_or(1.0, |free| ((free.top() + free.bottom()) / ui.ctx().content_rect().height()).clamp(0.1, 1.0));
    }

    pub fn show_on_wrist(&mut self, ui: &mut egui::Ui, editor: &mut Editor) {
        self.is_on_wrist = true;
        form::hide_shortcuts(ui);
        self.show(ui, editor, if editor.bench.game.is_some() { game::on_wrist } else { wrist::show });
    }

    fn show(&mut self, ui: &mut egui::Ui, editor: &mut Editor, arrange: fn(&mut egui::Ui, &mut Desk)) {
        // All that one press of a button or one typed number changes is one undo step.
        if ui.input(|input| input.pointer.any_pressed() || input.key_pressed(egui::Key::Tab)) {
            self.group = UndoGroup::fresh();
        }
        // Only now and then, to leave the cores to the generators.
        if editor.bench.project.generators.stale_owners().next().is_some() {
            ui.ctx().request_repaint_after_secs(0.25);
        }
        form::use_keymap(ui, &editor.preferences.keymap);
        let mut desk = Desk::new(editor, self);
        arrange(ui, &mut desk);
        desk.panels.is_asking = desk.has_question();
        for command in desk.into_commands() {
            // Ctrl+V is not heard while the system's clipboard is empty.
            if matches!(command, Command::Scene(SceneCommand::Copy {} | SceneCommand::Cut {})) {
                ui.ctx().copy_text(editor.bench.project.selected().map_or("Planetoid", |object| object.name()).into());
            }
            editor.send(command, Origin::Person(Some(self.group)));
            ui.ctx().request_repaint();
        }
    }
}

#[cfg(test)]
mod desk_tests;
#[cfg(test)]
mod material_tests;
#[cfg(test)]
mod tests;
