//! The editor as a draw list: objects, previews, markers, the tools, the figure and the hands.

mod controllers;
mod field;
mod figure;
mod guide;
mod lighting;
mod markers;
mod objects;
mod previews;
mod prop;
mod sounds;

pub use field::field_reading;
pub use figure::FUEL_BLUE;
pub use objects::scene_alone;
use prop::Prop;
pub use sounds::soundscape;

use super::tools::{BrushTool, Mode, Toolbox, Workbench};
use super::tour::Tour;
use crate::geometry::{Pose, Vec3};
use crate::render::DrawList;

pub fn draw_list(bench: &Workbench, tools: &Toolbox, tour: &Tour) -> DrawList {
    let brushed = tools.get::<BrushTool>().scope_under_cursor(bench);
    let mut list =
        DrawList { focus: Some(bench.viewpoint.focus(&bench.simulation)), ..objects::as_edited(bench, brushed) };
    if !bench.is_isolated() && bench.game.is_none() {
        previews::draw(bench, tools, &mut list.overlay);
    }
    field::draw(bench, &mut list.overlay);
    if bench.mode() == Mode::Edit {
        markers::draw(bench, &mut list.overlay);
    }
    tools.draw(bench, &mut list);
    if let Some(target) = tour.target(bench) {
        guide::draw(bench, target, &mut list.overlay);
    }
    figure::draw(bench, &mut list);
    let mut prop =
        Prop { meshes: &mut list.meshes, pose: Pose::default(), scale: 1.0, casts_shadow: false, opacity: 1.0 };
    for (place, radius, color) in bench.simulation.paintballs.in_flight(bench.simulation.clock.share()) {
        prop.ball(place, Vec3::repeat(radius), color);
    }
    controllers::draw(bench, tools, &mut list);
    list
}
