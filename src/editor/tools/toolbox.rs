//! All of the tools, and which of them gets the pointer.

use std::any::Any;

use super::{Hint, Mode, Tool, WorkSlice, Workbench};
use crate::input::{Grips, Pointer};
use crate::render::DrawList;

pub struct Toolbox {
    tools: Vec<Box<dyn Tool>>,
    pointer: Option<Pointer>,
    /// The tool that the press began with. One that comes into hand later sees no press, so the click that throws a
    /// crate does not go on to shoot.
    pressed_with: Option<usize>,
}

impl Default for Toolbox {
    fn default() -> Self {
        let tools: Vec<Box<dyn Tool>> = vec![
            Box::<super::frame::FrameTool>::default(),
            Box::<super::carry::CarryTool>::default(),
            Box::<super::brush::BrushTool>::default(),
            Box::<super::frame::DecalTool>::default(),
            Box::<super::scatter::ScatterTool>::default(),
            Box::<super::hands::HandsTool>::default(),
            Box::<super::launcher::Launcher>::default(),
        ];
        Self { tools, pointer: None, pressed_with: None }
    }
}

impl Toolbox {
    pub fn get<T: Tool>(&self) -> &T {
        let found = self.tools.iter().find_map(|tool| (&**tool as &dyn Any).downcast_ref());
        found.expect("every tool has its line in the toolbox")
    }

    pub fn get_mut<T: Tool>(&mut self) -> &mut T {
        let found = self.tools.iter_mut().find_map(|tool| (&mut **tool as &mut dyn Any).downcast_mut());
        found.expect("every tool has its line in the toolbox")
    }

    /// Of equal claims, the later in the list wins.
    fn in_hand(&self, bench: &Workbench) -> usize {
        (0..self.tools.len()).max_by_key(|&index| self.tools[index].claim(bench)).unwrap_or_default()
    }

    pub fn is_in_hand<T: Tool>(&self, bench: &Workbench) -> bool {
        (&*self.tools[self.in_hand(bench)] as &dyn Any).is::<T>()
    }

    /// The user's own, as it last was.
    pub fn pointer(&self) -> Option<&Pointer> {
        self.pointer.as_ref()
    }

    pub fn point(&mut self, bench: &mut Workbench, pointer: Option<Pointer>) {
        self.pointer = pointer;
        self.route(bench, pointer);
    }

    /// A whole gesture from a script, which leaves the user's own pointer where it is.
    pub fn play(&mut self, bench: &mut Workbench, pointers: impl IntoIterator<Item = Pointer>) {
        for pointer in pointers {
            self.route(bench, Some(pointer));
        }
    }

    fn route(&mut self, bench: &mut Workbench, pointer: Option<Pointer>) {
        bench.modifiers = pointer.map(|pointer| pointer.modifiers).unwrap_or_default();
        let in_hand = self.in_hand(bench);
        let is_pressed = pointer.is_some_and(|pointer| pointer.is_pressed);
        self.pressed_with = is_pressed.then(|| self.pressed_with.unwrap_or(in_hand));
        let pointer = pointer.map(|pointer| Pointer { is_pressed: self.pressed_with == Some(in_hand), ..pointer });
        for (index, tool) in self.tools.iter_mut().enumerate() {
            tool.point(bench, pointer.as_ref().filter(|_| index == in_hand));
        }
    }

    /// While one tool has hold of objects, no other can take any.
    pub fn grip(&mut self, bench: &mut Workbench, grips: Option<&Grips>) {
        let is_holding = self.hold_objects();
        for tool in self.tools.iter_mut().filter(|tool| tool.holds_objects() || !is_holding || grips.is_none()) {
            tool.grip(bench, grips);
        }
    }

    pub fn is_in_gesture(&self) -> bool {
        self.tools.iter().any(|tool| tool.is_in_gesture())
    }

    pub fn hold_objects(&self) -> bool {
        self.tools.iter().any(|tool| tool.holds_objects())
    }

    pub fn is_touching(&self) -> bool {
        self.tools.iter().any(|tool| tool.is_touching())
    }

    pub fn cancel(&mut self, bench: &mut Workbench) {
        for tool in &mut self.tools {
            tool.cancel(bench);
        }
    }

    /// Puts back what is being moved. A stroke is left to end, and is kept.
    pub fn let_go_of_objects(&mut self, bench: &mut Workbench) {
        for tool in self.tools.iter_mut().filter(|tool| tool.holds_objects()) {
            tool.cancel(bench);
        }
    }

    pub fn work(&mut self, bench: &mut Workbench, slice: &WorkSlice) {
        let slice = WorkSlice { may_begin: slice.may_begin && !self.hold_objects(), ..*slice };
        for tool in &mut self.tools {
            tool.work(bench, &slice);
        }
    }

    pub fn progress(&self) -> Option<(&'static str, f32)> {
        self.tools.iter().find_map(|tool| tool.progress())
    }

    pub fn draw(&self, bench: &Workbench, list: &mut DrawList) {
        for tool in &self.tools {
            tool.draw(bench, list);
        }
    }

    pub fn hint(&self, bench: &Workbench) -> Hint {
        self.tools[self.in_hand(bench)].hint(bench)
    }

    /// Paint keeps the viewpoint that the user came with.
    pub fn set_mode(&mut self, bench: &mut Workbench, mode: Mode) {
        self.point(bench, None);
        bench.mode = mode;
        if mode != Mode::Walk {
            bench.simulation.drop_all();
        }
        bench.set_on_foot(mode == Mode::Walk || mode == Mode::Paint && bench.simulation.is_on_foot());
        bench.fit_brushes();
    }

    /// Starts afresh in a scene that has just taken the place of another.
    pub fn start_over(&mut self, bench: &mut Workbench) {
        bench.start_over();
        for tool in &mut self.tools {
            tool.start_over();
        }
    }
}
