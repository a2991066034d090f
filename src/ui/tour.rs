//! The tour's prompts, with the buttons of whatever is in the user's hands.

use egui::{Align, Layout, RichText, Ui};

use super::theme::{self, Icon};
use super::{Desk, form};
use crate::editor::commands::{AppCommand, TourAction};
use crate::editor::tour::Goal;

/// What to do, and how: at a keyboard, with a gamepad, and in a headset.
fn words(goal: Goal) -> (&'static str, [&'static str; 3]) {
    let by_mouse = |desk, headset| [desk, desk, headset];
    match goal {
        Goal::WalkUnder => (
            "Walk under the planet",
            [
                "Press <walk_mode>, then hold <forward>",
                "Press Start, then push the left stick",
                "Choose Walk on your wrist, then push that hand's stick",
            ],
        ),
        Goal::FlyToTorus => (
            "Fly to the golden ring",
            [
                "Walk until it is overhead, then hold <jump>",
                "Walk until it is overhead, then hold the south button",
                "Walk until it is overhead, then hold A",
            ],
        ),
        Goal::Throw => (
            "Throw a crate",
            [
                "<restart> takes you home. Click a crate, then click again",
                "Select takes you home. The right bumper lifts a crate, and throws it",
                "View > Restart takes you home. Grip a crate, swing and let go",
            ],
        ),
        Goal::PaintStatue => (
            "Paint the statue",
            by_mouse(
                "<restart> takes you home. Press <paint_mode>, then drag over it",
                "View > Restart takes you home. Choose Paint, point at it and pull the trigger",
            ),
        ),
        Goal::PaintWall => (
            "Paint a way up the tower",
            by_mouse(
                "Choose the Gravity preset, then drag up one side from the ground",
                "Choose the Gravity preset, then paint up one side from the ground",
            ),
        ),
        Goal::ClimbWall => (
            "Walk up your path",
            [
                "Press <walk_mode>, then walk into it",
                "Press Start, then walk into it",
                "Choose Walk, then walk into it",
            ],
        ),
        Goal::ResizeMoon => (
            "Resize the moon",
            by_mouse(
                "Press <edit_mode>, click the white moon, then drag a corner",
                "Choose Edit, point at the white moon, then drag a corner",
            ),
        ),
        Goal::Export => (
            "Export your paint",
            by_mouse("Select the statue, then press <export_png>", "Select the statue, then Files > Export PNG"),
        ),
        Goal::Weather => (
            "Give it a material",
            by_mouse("Under the layers, open Smart and click a ball", "Under the layers, open Smart and press a ball"),
        ),
        Goal::AddPickup => (
            "Begin a level",
            by_mouse(
                "Press <edit_mode>, right-click the grass, then Add here > Pickup",
                "Choose Edit, then Objects > Add > Pickup",
            ),
        ),
        Goal::Collect => (
            "Collect it",
            [
                "Press <walk_mode>, then walk into it",
                "Press Start, then walk into it",
                "Choose Walk, then walk into it",
            ],
        ),
        Goal::AddPlanet => (
            "Add a planet of your own",
            by_mouse(
                "Press <edit_mode>, right-click empty space, then Add here > Planet",
                "Choose Edit, then Objects > Add > Planet",
            ),
        ),
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(goal) = desk.editor.tour.goal() else { return };
    let (what, how) = words(goal);
    let device = if desk.bench.viewpoint.rig().is_some() { 2 } else { usize::from(desk.panels.uses_gamepad) };
    let card = egui::Frame::new().fill(theme::RAISED).stroke((1.0, theme::ACCENT)).corner_radius(8).inner_margin(8);
    card.show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(what).heading().color(theme::ACCENT));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for (icon, words, action) in
                    [(Icon::X, "End the tour", TourAction::End), (Icon::SkipForward, "Skip this", TourAction::Next)]
                {
                    desk.send_any(form::icon_button(ui, icon, words, true).then_some(AppCommand::Tour {
                        action,
                        building: false,
                        whole: true,
                    }));
                }
                let (number, count) = desk.editor.tour.progress();
                ui.weak(format!("{number} of {count}"));
            });
        });
        ui.label(super::form::spell(ui, how[device]));
    });
}

pub fn offer(ui: &mut Ui, desk: &mut Desk) {
    if ui.button("Take the tour").clicked() {
        desk.send(AppCommand::Tour { action: TourAction::Start, building: false, whole: true });
    }
}
