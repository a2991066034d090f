//! A frame's input into pointers, motion and commands. What each key and button does is a table.

mod actions;
mod controllers;
mod desk;
pub mod gamepad;
pub mod keys;

pub use actions::{Action, Dialog, Situation};
use controllers::Controllers;

use super::commands::{Command, Origin};
use super::tools::{Toolbox, Workbench};
use crate::input::Input;
use crate::physics::Intent;
use crate::profile::Settings;

#[derive(Default)]
pub struct Bindings {
    /// While the user is in a headset.
    controllers: Option<Controllers>,
    mouse: desk::Mouse,
}

impl Bindings {
    /// Before the world steps: moves the viewpoint. Returns what the walker is to do, and the commands of buttons.
    pub fn steer(
        &mut self,
        input: &Input,
        bench: &mut Workbench,
        tools: &mut Toolbox,
        settings: &Settings,
    ) -> (Intent, Vec<(Command, Origin)>) {
        let mut intent = Intent { movement: input.movement.xz(), run: input.run, jump: input.jump };
        let Some(headset) = &input.headset else {
            if self.controllers.take().is_some() {
                bench.viewpoint.play_space = None;
                tools.grip(bench, None);
            }
            self.mouse.steer(input, bench);
            self.mouse.follow_pen(input, bench);
            return (intent, Vec::from_iter(self.mouse.turn_sky(input, bench)));
        };
        let controllers = self.controllers.get_or_insert_default();
        controllers.track(headset, bench, input.seconds);
        controllers.steer(bench, settings, input.seconds, &mut intent);
        let commands = controllers.commands(Situation::new(bench, tools));
        (intent, commands.into_iter().map(|command| (command, Origin::Person(None))).collect())
    }

    /// After it has stepped: hands the tools their pointer and the grips.
    pub fn point(&mut self, input: &Input, bench: &mut Workbench, tools: &mut Toolbox) {
        match &mut self.controllers {
            Some(controllers) => controllers.point(bench, tools, input.seconds),
            None => desk::point(input, bench, tools),
        }
    }
}
