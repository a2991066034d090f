//! The one place where a command is checked and carried out.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;

use super::command::Walk;
use super::tasks::{Arrival, Outcome, Task};
use super::tool_routing::bench;
use super::{Command, Editor, Mode, Origin, Request, TourAction, ViewOptions};
use crate::checked::{self, Keys, keys};
use crate::editor::tools::{FrameOptions, Workbench};
use crate::editor::view::FreeCamera;
use crate::formats::{EXAMPLES, Export, example_path};
use crate::geometry::{Ray, rotation_of};
use crate::physics::Intent;
use crate::profile::RecoveryCopy;
use crate::scene::{CanvasRequest, Document, Scene, Shot};

impl Editor {
    pub(super) fn execute(&mut self, command: Command, origin: Origin) -> Result<Outcome> {
        let group = if let Origin::Person(group) = origin { group } else { None };
        match command {
            Command::Mode { mode } => self.set_mode(mode),
            Command::Select(select) => self.select(&select)?,
            Command::Camera(shot) => self.place_camera(shot)?,
            Command::Frame {} => self.frame_selection(),
            Command::View(keys) => {
                let options: ViewOptions = checked::patched(&self.options, &keys)?;
                options.field_type.as_ref().map(|name| self.scene().force_types.index_of(name)).transpose()?;
                self.options = options;
            }
            Command::Settings(keys) => {
                self.settings = checked::patched(&self.settings, &keys)?;
                self.requests.push(Request::KeepSettings(self.settings));
            }
            Command::Vr { on } => return Ok(self.request(Request::Vr(on, origin))),

            Command::FrameOptions(keys) => {
                let options: FrameOptions = checked::patched(&self.frame_options, &keys)?;
                self.frame_options = options.check().map(|()| options)?;
            }
            Command::Drag(drag) => {
                self.drag(&drag)?;
                return Ok(Outcome::Started(Task::Stroke));
            }
            Command::Cancel {} => {
                self.cancel_gestures();
                self.brush_tool.cancel(bench!(self));
                self.cancel_jobs();
            }
            Command::Undo {} => return Ok(self.travel(Document::undo)),
            Command::Redo {} => return Ok(self.travel(Document::redo)),

            Command::Add(keys) => return self.add(&keys).map(Outcome::Done),
            Command::Set(change) => self.set(&change, group)?,
            Command::Delete { object } => self.delete(object.as_deref())?,
            Command::Duplicate { object, linked } => {
                return self.duplicate(object.as_deref(), linked).map(Outcome::Done);
            }
            Command::MakeUnique { object } => self.make_unique(object.as_deref())?,
            Command::Reparent { object, parent } => self.reparent(&object, parent.as_deref())?,
            Command::MakePlanet { object, toward } => self.make_planet(&object, toward)?,
            Command::AddForce(change) => self.add_force(&change)?,
            Command::Force(change) => self.change_force(&change, group)?,
            Command::RemoveForce { object, index } => self.remove_force(&object, index)?,
            Command::Flip { object, index } => self.flip(&object, index)?,
            Command::ForceType(keys) => self.define_type(&keys, group)?,
            Command::Player(keys) => self.edit("Player", group, |scene| {
                scene.player = checked::patched(&scene.player, &keys)?;
                if keys.contains_key("position") {
                    scene.move_start_marker();
                }
                Ok(())
            })?,

            Command::Canvas { object, channel, resolution, uv } => {
                let named = object.map(|name| self.scene().find(&name)).transpose()?;
                let owner = named
                    .or(self.selected())
                    .and_then(|object| self.scene().get(self.scene().paintable(object.owner())))
                    .context("a canvas needs an `object`, or a selection")?;
                let plain =
                    self.brush_tool.request(channel.as_deref().unwrap_or(self.brush_tool.choices.channel_name(owner)));
                let request = CanvasRequest { resolution, uv, ..plain };
                return request.check().map(|()| Outcome::Started(self.start_canvas(owner.id, request, None)));
            }
            Command::RenameChannel { channel, name } => self.replace_channel(channel.as_deref(), Some(&name))?,
            Command::DeleteChannel { channel } => self.replace_channel(channel.as_deref(), None)?,
            Command::AddLayer(new) => return self.add_layer(new),
            Command::SelectLayer { layer } => _ = self.activate(self.layer_named(Some(&layer))?.id),
            Command::SetLayer(change) => self.set_layer(&change, group)?,
            Command::DuplicateLayer(of) => return self.duplicate_layer(&of).map(Outcome::Done),
            Command::DeleteLayer(of) => self.delete_layer(&of)?,
            Command::MergeDown(of) => return self.merge_down(&of),
            Command::MoveLayer(change) => self.move_layer(&change)?,
            Command::Layers {} => return self.describe_layers().map(Outcome::Done),
            Command::Brush(change) => self.set_brush(&change)?,
            Command::Preset { name } => self.apply_preset(&name)?,
            Command::SavePreset { name } => self.save_preset(&name)?,
            Command::DeletePreset { name } => self.delete_preset(&name)?,
            Command::UvDrag(drag) => {
                return self
                    .drag_in_image(&drag)
                    .map(|()| if drag.hold { Outcome::Requested } else { Outcome::Started(Task::Stroke) });
            }

            Command::Walk(walk) => return self.walk(&walk).map(Outcome::Started),
            Command::Wait { seconds } => return Ok(Outcome::Started(Task::hold(None, seconds))),
            Command::Simulate { on } => self.run.is_playing = on,
            Command::Reset {} => self.world.reset(&self.document.scene),
            Command::Keep {} => self.keep()?,
            Command::Restart {} => {
                self.world.reset(&self.document.scene);
                self.run.restart();
            }
            Command::PlayFromHere { position } => self.play_from(position)?,
            Command::ReverseGravity {} => ensure!(
                self.run.is_on_foot && self.walker.reverse_gravity(),
                "gravity can be reversed only in a side-on area"
            ),
            Command::Push { object, vector, type_name } => {
                let types = &self.scene().force_types;
                let mode = types.all()[types.index_of(type_name.as_deref().unwrap_or("impulse"))?].mode;
                let id = self.scene().find(&object)?.owner();
                self.world.push(id, vector.vector(), mode).context(object)?;
            }

            Command::PickUp { object } => self.pick_up(object.as_deref())?,
            Command::TurnHeld { degrees } => self.turn_held(rotation_of(degrees.vector()))?,
            Command::Throw { velocity } => self.throw(velocity.map(|velocity| velocity.vector()))?,
            Command::PutDown {} => self.drop_all(),
            Command::Launcher { on } => self.launcher.is_on = on,
            Command::Shoot { from, velocity } => {
                return Ok(Outcome::Done(self.shoot(Ray::new(from.vector(), velocity.vector()))));
            }
            Command::Tour { action: TourAction::Start } => {
                return Ok(Outcome::Started(Task::open(&example_path("welcome"), Arrival::Touring)));
            }
            Command::Tour { action: TourAction::Next } => {
                self.tour.reach(self.tour.goal().context("there is no tour")?)
            }
            Command::Tour { action: TourAction::End } => self.tour = Default::default(),
            Command::Probe(probe) => return self.probe(&probe).map(Outcome::Done),
            Command::Report {} => return Ok(Outcome::Done(self.report())),

            Command::Open { path } => return Ok(Outcome::Started(Task::open(&path, Arrival::Replacing))),
            Command::New {} => {
                self.replace_scene(Scene::default());
                self.set_mode(Mode::Edit);
                self.saving.start_over(Some(&self.document.scene), None);
            }
            Command::Save { path, then } => return self.start_save(path, then).map(Outcome::Started),
            Command::Recover {} => return self.start_recovery().map(Outcome::Started),
            Command::DeclineRecovery { discard } => {
                self.offer_recovery();
                self.saving.offered.take().filter(|_| discard).into_iter().for_each(RecoveryCopy::discard);
            }
            Command::Import { path } => return Ok(Outcome::Started(Task::open(&path, Arrival::Added))),
            Command::Example { name } => {
                let names = EXAMPLES.map(|(name, _)| name);
                names
                    .contains(&name.as_str())
                    .then_some(())
                    .ok_or_else(|| anyhow!(checked::unknown("example", &name, names)))?;
                return Ok(Outcome::Started(Task::open(&example_path(&name), Arrival::Replacing)));
            }
            Command::Reload { object } => return self.start_reload(object.as_deref()).map(Outcome::Started),
            Command::Export { path, pack, selection } => {
                let only = if selection { self.subjects(None)?.all().to_vec() } else { Vec::new() };
                let active =
                    self.selected_owner().map(|owner| (owner.id, self.brush_tool.choices.channel_name(owner).into()));
                return Ok(Outcome::Started(self.start_export(Export { path, active, pack, only })));
            }
            Command::ExportAgain {} => {
                return Ok(Outcome::Started(
                    self.start_export(self.last_export.clone().context("nothing has been exported yet")?),
                ));
            }
            Command::Screenshot { path } => return Ok(self.request(Request::Screenshot(path, origin))),
            Command::Quit {} => self.requests.push(Request::Quit),
        }
        Ok(Outcome::Done(Keys::new()))
    }

    fn request(&mut self, request: Request) -> Outcome {
        self.requests.push(request);
        Outcome::Requested
    }

    /// Paint keeps the viewpoint that the user came with.
    pub(super) fn set_mode(&mut self, mode: Mode) {
        self.point(None);
        self.mode = mode;
        if mode != Mode::Walk {
            self.drop_all();
        }
        self.set_on_foot(mode == Mode::Walk || mode == Mode::Paint && self.run.is_on_foot);
        self.fit_brushes();
    }

    fn place_camera(&mut self, Shot { eye, target }: Shot) -> Result<()> {
        ensure!(eye != target, "`eye` and `target` cannot be the same point");
        self.camera = FreeCamera::looking_at(eye.vector(), target.vector());
        self.set_on_foot(self.mode == Mode::Walk);
        Ok(())
    }

    /// Or everything, without one.
    pub(super) fn frame_selection(&mut self) {
        if self.mode == Mode::Walk {
            return;
        }
        let scene = self.scene();
        let mut bounds = self.layout.bounds(
            scene.shown().filter(|object| self.selection.all().is_empty() || self.selection.covers(scene, object.id)),
        );
        if let Some(id) = self.selection.active().filter(|_| bounds.is_empty()) {
            bounds = bounds.or_unit().grown(2.0).transformed(&self.layout.placement(id).affine());
        }
        self.set_on_foot(false);
        match &mut self.vr_bindings {
            Some(vr_bindings) => vr_bindings.rig.frame(bounds),
            None => self.camera.frame(bounds, self.aspect),
        }
        self.fit_brushes();
    }

    fn travel(&mut self, through_history: fn(&mut Document) -> Option<&'static str>) -> Outcome {
        let label = through_history(&mut self.document);
        if label == Some(super::edits::OPEN) {
            // Save must not write this scene over the other one's file.
            self.saving.start_over(None, None);
            self.arrive();
        }
        Outcome::Done(keys(json!({ "step": label })))
    }

    fn walk(&mut self, walk: &Walk) -> Result<Task> {
        ensure!(self.run.is_on_foot, "the user is not on foot; switch to `walk` mode first");
        self.settle_walker();
        self.walker.turn((walk.turn % 360.0).to_radians());
        self.foot_camera.look_up(walk.look.to_radians());
        let movement = walk.movement.map(|movement| movement.vector()).unwrap_or_default();
        Ok(Task::hold(Some(Intent { movement, run: walk.run, jump: walk.jump }), walk.seconds))
    }
}
