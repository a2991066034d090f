//! What tools and commands work on.

use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Error;

use super::{FrameOptions, ScatterBrush};
use crate::editor::brushes::{Brushes, Library};
use crate::editor::project::Project;
use crate::editor::simulation::Simulation;
use crate::editor::view::{Side, Viewpoint};
use crate::geometry::{Bounds, Pose, Vec3};
use crate::input::{Modifiers, Pointer};
use crate::scene::canvas::UvFinding;
use crate::scene::hierarchy::{self, Clipping, Holder};
use crate::scene::{EditKind, Layout, Object, ObjectId, Picked, Scene, UndoGroup};
use crate::sound::Recorder;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Edit,
    Walk,
    Paint,
}

/// Something that has happened in a tool, for the editor to pass on to the user, the script or the tour.
pub enum Remark {
    /// An object has been made ready for paint.
    Prepared(ObjectId, Vec<UvFinding>),
    UnusableTriangles(usize),
    /// The press was on an object that is not selected.
    NotSelected(ObjectId),
    /// The gesture could not be carried out, and has changed nothing.
    Refused(Error),
    Threw,
    /// For a controller, if there is one. The tool hand is 0, and the strength is from 0 to 1.
    Pulse {
        hand: usize,
        strength: f32,
    },
}

/// A level that is being played, with no editor.
pub struct Game {
    pub title: String,
    pub is_paused: bool,
    /// A restart goes back to it, so that paintballs leave no lasting mark.
    pub as_opened: Scene,
}

pub struct Workbench {
    pub project: Project,
    pub simulation: Simulation,
    pub viewpoint: Viewpoint,
    pub brushes: Brushes,
    pub library: Library,
    pub frame_options: FrameOptions,
    pub scatter_brush: ScatterBrush,
    /// The models that are at hand to be added.
    pub shelf: Vec<PathBuf>,
    pub game: Option<Game>,
    /// While a script listens. The lock only makes it fit to be shared between threads.
    pub recording: Option<Mutex<Recorder>>,
    /// It outlasts the scene.
    pub clipboard: Option<Clipping>,
    /// Changed by `Toolbox::set_mode`.
    pub(super) mode: Mode,
    /// Those of the latest pointer, which a claim may depend on.
    pub modifiers: Modifiers,
    pub remarks: Vec<Remark>,
}

impl Workbench {
    pub fn new(scene: Scene) -> Self {
        let mut bench = Self {
            simulation: Simulation::new(scene.player),
            project: Project::new(scene),
            viewpoint: Viewpoint::default(),
            brushes: Brushes::default(),
            library: Library::default(),
            frame_options: FrameOptions::default(),
            scatter_brush: ScatterBrush::default(),
            shelf: Vec::new(),
            game: None,
            recording: None,
            clipboard: None,
            mode: Mode::default(),
            modifiers: Modifiers::default(),
            remarks: Vec::new(),
        };
        bench.start_over();
        bench
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn scene(&self) -> &Scene {
        self.project.scene()
    }

    pub fn layout(&self) -> &Layout {
        self.simulation.layout()
    }

    /// Where the user looks from.
    pub fn eye(&self) -> Pose {
        self.viewpoint.view(&self.simulation).pose
    }

    /// A pointer from the eye through the middle of the view, for drawing things at the size of handles.
    pub fn gaze(&self) -> Pointer {
        let eye = self.eye();
        self.viewpoint.pointer_along(&self.simulation, eye.ray())
    }

    /// What the pointer touches, or else what it points at. With `solid`, a hand inside an object touches it.
    /// Where surfaces coincide, as a fresh duplicate's does with its original's, it is the selected one.
    pub fn under(&self, pointer: &Pointer, solid: bool, filter: impl Fn(&Object) -> bool) -> Option<Picked> {
        let (scene, layout, selection) = (self.scene(), self.layout(), &self.project.selection);
        let nearest = |filter: &dyn Fn(&Object) -> bool| {
            let touched = pointer.tip.and_then(|tip| layout.touch(scene, tip, pointer.reach, solid, filter));
            touched.or_else(|| layout.pick(scene, &pointer.ray?, filter))
        };
        let any = nearest(&filter)?;
        if selection.all().is_empty() || selection.covers(scene, any.object) {
            return Some(any);
        }
        let selected = nearest(&|object| filter(object) && selection.covers(scene, object.id));
        let coincides =
            |selected: &Picked| (selected.point - any.point).norm() <= (any.distance + any.point.amax()) * 1e-6;
        selected.filter(coincides).or(Some(any))
    }

    /// What a thing belongs to that stands on this surface.
    pub fn holder_of(&self, surface: ObjectId) -> Option<Holder> {
        hierarchy::holder_of(self.scene(), surface).map(|id| Holder { id, seen: self.layout().placement(id) })
    }

    /// The model or shape that feet here would stand on.
    pub fn ground_at(&self, feet: Vec3) -> Option<&Object> {
        let scene = self.scene();
        scene.get(scene.get(self.layout().nearest_object(scene, feet, scene.player.radius() * 2.0)?)?.owner())
    }

    /// Whether only the selection is there to be seen and pointed at.
    pub fn is_isolated(&self) -> bool {
        self.mode == Mode::Paint && self.viewpoint.options.isolate && self.project.selection.active().is_some()
    }

    /// Ends a gesture's transaction.
    pub fn commit(&mut self, kind: EditKind, group: Option<UndoGroup>) {
        if let Err(error) = self.project.document.commit(kind, group) {
            self.remarks.push(Remark::Refused(error));
        }
    }

    /// Brings all that derives from the scene up to date.
    pub fn refresh(&mut self) {
        let options = &self.viewpoint.options;
        let is_painting = self.mode == Mode::Paint;
        self.project.refresh(is_painting && options.mask, is_painting && (options.flat || options.uv));
        let (scene, composites) = (self.project.scene(), &self.project.composites);
        self.simulation.follow(scene);
        self.viewpoint.follow_scene(scene, &self.simulation);
        self.simulation
            .repaint(|id, channel| scene.get(id).map(|owner| composites.images(owner, channel)).unwrap_or_default());
    }

    /// As `refresh`, and waits for the paint that is being composited beside the frames.
    pub fn refresh_fully(&mut self) {
        let may_lag = std::mem::take(&mut self.project.composites.may_lag);
        self.refresh();
        self.project.composites.may_lag = may_lag;
    }

    /// For a scene that has taken the place of another.
    pub(super) fn start_over(&mut self) {
        self.project.selection = Default::default();
        (self.brushes.source, self.brushes.limit) = (None, None);
        if self.mode == Mode::Walk {
            self.mode = Mode::Edit;
        }
        self.simulation.start_over(self.project.scene());
        self.refresh();
        self.viewpoint.start_over(self.project.scene(), &self.simulation);
        self.fit_brushes();
    }

    pub fn set_on_foot(&mut self, is_on_foot: bool) {
        self.simulation.set_on_foot(self.project.scene(), is_on_foot);
    }

    /// Makes sure that the walker stands somewhere, and that the camera on foot is that walker's.
    pub fn settle_walker(&mut self) {
        self.simulation.settle_walker(self.project.scene());
        self.viewpoint.meet_walker(&self.simulation);
    }

    /// Of the selection; or, with none, of everything.
    fn subject_bounds(&self) -> Bounds {
        let (scene, selection) = (self.scene(), &self.project.selection);
        let framed = scene.shown().filter(|object| selection.all().is_empty() || selection.covers(scene, object.id));
        let bounds = self.layout().bounds(framed);
        match selection.active().filter(|_| bounds.is_empty()) {
            Some(id) => bounds.or_unit().grown(2.0).transformed(&self.layout().placement(id).affine()),
            None => bounds,
        }
    }

    /// Brings the selection into view; or, with none, everything.
    pub fn frame_selection(&mut self) {
        if self.mode != Mode::Walk {
            self.set_on_foot(false);
            self.viewpoint.frame(self.subject_bounds());
            self.fit_brushes();
        }
    }

    pub fn look_from(&mut self, side: Side) {
        if self.mode != Mode::Walk {
            self.set_on_foot(false);
            self.viewpoint.look_from(side, self.subject_bounds());
        }
    }

    /// Gives the brushes a size that suits the view and the selection, unless the user has sized them.
    pub fn fit_brushes(&mut self) {
        let walker_height = self.scene().player.height;
        if let Some(destination) = self.brushes.destination() {
            return self.brushes.fit(destination.size * walker_height);
        }
        let by_view = match self.viewpoint.rig() {
            Some(rig) => rig.scale() * 0.06,
            None if self.simulation.is_on_foot() => walker_height * 0.1,
            None => self.viewpoint.camera.distance * 0.025,
        };
        let owner = self.project.selected().map(|object| object.owner());
        let bounds = owner.map_or(Bounds::EMPTY, |owner| self.layout().bounds_of_members(self.scene(), owner));
        let size = if bounds.is_empty() { by_view } else { by_view.min(bounds.radius() * 0.2) };
        self.brushes.fit(size.max(1e-4));
    }
}
