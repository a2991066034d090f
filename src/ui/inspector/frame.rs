//! How a drag of the frame behaves.

use egui::Ui;

use crate::editor::commands::ToolCommand;
use crate::editor::tools::{FrameOptions, Pivot, Space};
use crate::paint::Axis;
use crate::ui::{Desk, form};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let form = |_: &mut Desk, options: &mut FrameOptions| {
        form::switches(
            ui,
            [
                (
                    &mut options.drop,
                    "Drop to the surface",
                    "A move slides it over what is under the pointer, upright against gravity",
                ),
                (&mut options.slide, "Props slide", "What stands on a surface stays on it, and is attached to it"),
                (&mut options.movers, "Arrows", "Arrows and squares beside the frame move it along its axes"),
                (&mut options.snap, "Snap", "Ctrl turns this over"),
            ],
        );
        form::choice(
            ui,
            "Axes",
            &mut options.space,
            &[(Space::World, "The world's"), (Space::Own, "Its own"), (Space::Gravity, "Gravity's")],
        );
        form::choice(
            ui,
            "Move along",
            &mut options.axis,
            &[(None, "The view"), (Some(Axis::X), "X"), (Some(Axis::Y), "Y"), (Some(Axis::Z), "Z")],
        );
        form::choice(
            ui,
            "Pivot",
            &mut options.pivot,
            &[(Pivot::Opposite, "The opposite side"), (Pivot::Centre, "The centre"), (Pivot::Origin, "Its origin")],
        );
        form::number(ui, "Move step", &mut options.snap_metres, " m", 0.001..=1e4);
        form::number(ui, "Turn step", &mut options.snap_degrees, "°", 0.1..=180.0);
        form::number(ui, "Scale step", &mut options.snap_factor, " ×", 0.001..=10.0);
        form::number(ui, "Smallest", &mut options.smallest, " ×", 1e-6..=options.largest);
        form::number(ui, "Largest", &mut options.largest, " ×", options.smallest..=1e6);
    };
    desk.change(&desk.bench.frame_options, form, ToolCommand::FrameOptions);
}
