//! [`Editor`], which owns the scene, the physics and the active tool, and [`Command`], which drives it.
//!
//! A window, a headset, a script and a test all call the same [`Editor::update`].

mod answers;
mod arranging;
mod brushes;
mod command;
mod composites;
mod dispatch;
mod edits;
mod field_view;
mod figure;
mod frame_times;
mod layering;
mod markers;
mod notice;
mod picture;
mod previews;
mod saving;
mod shooting;
mod simulation_loop;
mod tasks;
mod throwing;
mod tool_routing;
pub mod tools;
mod tour;
pub mod view;
mod vr_bindings;

use std::collections::VecDeque;

use anyhow::Result;
pub use arranging::Toward;
pub use command::{BrushKeys, Command, Component, ForceKeys, Mode, ObjectKeys, Select, UvDrag, ViewOptions};
pub use composites::Composites;
pub use frame_times::FrameTimes;
pub use layering::{LayerKeys, MoveLayer, NewLayer, OfLayer, Way};
pub use notice::{Notice, Request, Severity};
pub use picture::scene_alone;
pub use tour::{Goal, TourAction};

use crate::checked::Keys;
use crate::editor::tools::{BrushTool, Carry, FrameOptions, FrameTool, Hands, Launcher, Selection, Workbench};
use crate::editor::view::{FootCamera, FreeCamera, Rig};
use crate::formats::{Export, Opened};
use crate::geometry::{Quat, Vec3};
use crate::input::{Input, Pointer};
use crate::paint::Preset;
use crate::physics::{Intent, Walker, World};
use crate::profile::{Profile, Settings};
use crate::render::View;
use crate::scene::{Document, Layout, Object, Scene, UndoGroup};

pub const FUEL_BLUE: crate::material::Srgb = crate::material::Srgb::hex(0x3d9bff);

/// Who sent a command, and so who hears how it went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Edits that carry the same gesture make one undo step.
    Person(Option<UndoGroup>),
    Script,
}

pub struct Editor {
    document: Document,
    /// Where everything is drawn.
    layout: Layout,
    composites: Composites,
    selection: Selection,
    mode: Mode,
    options: ViewOptions,
    pub settings: Settings,

    world: World,
    walker: Walker,
    run: simulation_loop::Run,
    figure: figure::Figure,

    camera: FreeCamera,
    foot_camera: FootCamera,
    vr_bindings: Option<vr_bindings::VrBindings>,
    /// The view's width over its height.
    pub aspect: f32,
    /// The share of the view's height, from the top, that the scene must fit into.
    pub headroom: f32,
    /// The OpenXR session's state, as the host names it.
    pub xr_state: Option<&'static str>,

    frame_tool: FrameTool,
    frame_options: FrameOptions,
    carry: Carry,
    brush_tool: BrushTool,
    launcher: Launcher,
    hands: Hands,
    /// The last frame's `Input::is_using`.
    was_using: bool,
    tour: tour::Tour,
    /// Each brush fits itself to what is painted until the user gives it a size.
    is_sized: [bool; 2],
    pointer: Option<Pointer>,
    presets: Vec<Preset>,
    profile: Option<Profile>,
    last_export: Option<Export>,
    saving: saving::Saving,
    /// As the host lists them, the latest first.
    pub recent_files: Vec<std::path::PathBuf>,

    queue: VecDeque<(Command, Origin)>,
    tasks: Vec<(tasks::Task, Origin)>,
    frames: u64,
    pub frame_times: FrameTimes,
    /// For the host to take.
    pub answers: VecDeque<Result<Keys>>,
    pub notices: Vec<Notice>,
    pub requests: Vec<Request>,
}

impl Editor {
    pub fn new(opened: Opened) -> Self {
        let world = World::default();
        let mut editor = Self {
            walker: Walker::new(&world, opened.scene.player, Vec3::zeros(), Vec3::y(), -Vec3::z()),
            document: Document::new(opened.scene),
            layout: Layout::default(),
            composites: Composites::default(),
            selection: Selection::default(),
            mode: Mode::default(),
            options: ViewOptions::default(),
            settings: Settings::default(),
            world,
            run: simulation_loop::Run::default(),
            figure: figure::Figure::default(),
            camera: FreeCamera::default(),
            foot_camera: FootCamera::default(),
            vr_bindings: None,
            aspect: 16.0 / 9.0,
            headroom: 1.0,
            xr_state: None,
            frame_tool: FrameTool::default(),
            frame_options: FrameOptions::default(),
            carry: Carry::default(),
            brush_tool: BrushTool::default(),
            launcher: Launcher::default(),
            hands: Hands::default(),
            was_using: false,
            tour: tour::Tour::default(),
            is_sized: [false; 2],
            pointer: None,
            presets: Preset::built_in(),
            profile: None,
            last_export: None,
            saving: saving::Saving::default(),
            recent_files: Vec::new(),
            queue: VecDeque::new(),
            tasks: Vec::new(),
            frames: 0,
            frame_times: FrameTimes::default(),
            answers: VecDeque::new(),
            notices: opened.warnings.into_iter().map(|warning| Notice::new(Severity::Warning, warning)).collect(),
            requests: Vec::new(),
        };
        editor.saving.start_over(Some(&editor.document.scene), None);
        editor.arrive();
        editor
    }

    /// Starts afresh in a scene that has just taken the place of another.
    fn arrive(&mut self) {
        (self.selection, self.run.is_playing, self.run.is_on_foot) = (Selection::default(), false, false);
        self.mode = if self.mode == Mode::Walk { Mode::Edit } else { self.mode };
        (self.launcher, self.hands, self.tour) = Default::default();
        self.note_change(true);
        self.world.reset(&self.document.scene);
        self.refresh();
        self.camera = FreeCamera::default();
        match self.scene().camera {
            Some(shot) => self.camera = FreeCamera::looking_at(shot.eye.vector(), shot.target.vector()),
            None => self.camera.frame(self.layout.bounds(self.scene().shown()), self.aspect),
        }
        self.vr_bindings.iter_mut().for_each(vr_bindings::VrBindings::arrive);
        self.fit_brushes();
    }

    /// Brings all that derives from the scene up to date.
    fn refresh(&mut self) {
        if self.world.follow(&self.document.scene) {
            self.note_change(false);
        }
        let scene = &self.document.scene;
        self.layout = Layout::of(scene, |id| self.world.simulated(id, self.run.share()));
        self.selection.forget_missing(scene);
        let is_painting = self.mode == Mode::Paint;
        let whole = self
            .selection
            .active()
            .and_then(|id| scene.get(scene.get(id)?.owner()))
            .filter(|_| is_painting && (self.options.flat || self.options.uv));
        self.composites.follow(scene, whole.map(|owner| (owner.id, self.brush_tool.choices.channel_name(owner))));
        self.world.repaint(|id, channel| {
            scene.get(id).map(|owner| self.composites.images(owner, channel)).unwrap_or_default()
        });
        self.brush_tool.is_isolated = is_painting && self.options.isolate && self.selection.active().is_some();
        self.document.limit_to((self.settings.undo_budget as usize).saturating_mul(1 << 20));
    }

    /// One frame. With `input.seconds` at 0 no time passes, and paint takes as long as it needs.
    pub fn update(&mut self, input: &Input) {
        self.frames += u64::from(input.seconds > 0.0);
        self.finish_tasks();
        self.work_off_queue();
        let mut intent = Intent { movement: input.movement.xz(), run: input.run, jump: input.jump };
        match &input.headset {
            Some(headset) => self.move_in_headset(headset, input.seconds, &mut intent),
            None => self.move_on_desktop(input),
        }
        self.run_world(input.seconds, intent);
        self.refresh();
        self.follow_walker(input.seconds);
        match &input.headset {
            Some(headset) => self.use_hands(headset, input.seconds),
            None => self.use_mouse(input),
        }
        self.lay_paint(input.seconds);
        self.refresh();
        self.finish_tasks();
        self.follow_tour();
    }

    fn move_on_desktop(&mut self, input: &Input) {
        if self.vr_bindings.take().is_some() {
            self.carry.cancel(tool_routing::bench!(self));
            self.drop_all();
        }
        if !self.run.is_on_foot {
            self.camera.steer(input);
        } else if input.steering.is_turning && self.hands.held(0).is_some() {
            let turn = input.steering.turn * 2.0;
            self.hands.turn(0, Quat::from_scaled_axis(Vec3::new(-turn.y, turn.x, 0.0)));
        } else if self.walker.area().is_none() {
            self.walker.turn(-input.steering.turn.x);
            self.foot_camera.look_up(input.steering.turn.y);
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.document.scene
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn frame_options(&self) -> &FrameOptions {
        &self.frame_options
    }

    pub fn options(&self) -> &ViewOptions {
        &self.options
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// The active one of the selection.
    pub fn selected(&self) -> Option<&Object> {
        self.scene().get(self.selection.active()?)
    }

    /// The selection, or the model that it is a node of.
    pub fn selected_owner(&self) -> Option<&Object> {
        self.scene().get(self.selected()?.owner())
    }

    pub fn brush_tool(&self) -> &BrushTool {
        &self.brush_tool
    }

    pub fn composites(&self) -> &Composites {
        &self.composites
    }

    /// Tells it the longest side of a texture that the graphics device can hold.
    pub fn limit_textures(&mut self, side: u32) {
        self.brush_tool.largest = Some(side);
    }

    pub fn can_export_again(&self) -> bool {
        self.last_export.is_some()
    }

    /// While the user is on foot.
    pub fn walker(&self) -> Option<&Walker> {
        self.run.is_on_foot.then_some(&self.walker)
    }

    /// While the user is in a headset.
    pub fn rig(&self) -> Option<&Rig> {
        self.vr_bindings.as_ref().map(|vr_bindings| &vr_bindings.rig)
    }

    /// The desktop's view. In a headset, one from between the eyes.
    pub fn view(&self) -> View {
        match self.rig() {
            Some(rig) => View::symmetric(rig.head(), 1.2, self.aspect, rig.scale() * 0.03),
            None if self.run.is_on_foot => self.foot_camera.view(self.aspect),
            None => self.camera.view(self.aspect).squeezed_upwards(self.headroom),
        }
    }

    /// Whether the next frame may differ even without input.
    pub fn is_restless(&self) -> bool {
        self.is_running()
            || self.brush_tool.is_active()
            || self.brush_tool.is_splashing()
            || self.launcher.is_busy(self.run.steps)
            || !self.tasks.is_empty()
            || !self.queue.is_empty()
            || !self.world.is_ready()
    }
}
