//! An OpenXR session: its life cycle, and one frame of it.

mod controllers;
mod eyes;
mod hands;
mod life;
mod passthrough;
mod placards;
mod profiles;
mod runtime;
mod sheet;
mod space;
mod swapchain;
mod vulkan;
mod wrist;

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use life::{Life, Step};
use openxr as xr;
pub use runtime::describe_headset;

use super::screen::Screen;
use crate::editor::{Editor, Notice};
use crate::geometry::Transform;
use crate::input::{Headset, Input};
use crate::profile::Settings;
use crate::render::{Backdrop, Gpu, PICTURE_FORMAT, View};

const VIEW_TYPE: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;

/// How a frame went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Drawn,
    /// The runtime paced it, but there was nothing to show.
    Skipped,
    /// The session is not running, as when the headset is off.
    Idle,
    /// The user has left through the runtime.
    Ended,
}

/// The fields are in the order in which they must be dropped.
pub struct Vr {
    wrist: wrist::Wrist,
    placards: placards::Placards,
    eyes: eyes::Eyes,
    controllers: controllers::Controllers,
    hands: [hands::BareHand; 2],
    passthrough: passthrough::Passthrough,
    space: space::PlaySpace,
    stream: xr::FrameStream<xr::Vulkan>,
    waiter: xr::FrameWaiter,
    session: xr::Session<xr::Vulkan>,
    gpu: Gpu,
    life: Life,
    /// The head stays where it was last seen while it is not tracked.
    headset: Option<Headset>,
    last_time: Option<xr::Time>,
    /// How long the runtime held the last frame back.
    pub waited: Duration,
}

/// Whether `PLANETOID_XR` lists this way round a runtime's or a driver's fault.
fn is_forced(name: &str) -> bool {
    std::env::var("PLANETOID_XR").is_ok_and(|names| names.split(',').any(|listed| listed.trim() == name))
}

impl Vr {
    pub fn start() -> Result<Self> {
        let (instance, system, extensions) = runtime::connect()?;
        let blends = instance.enumerate_environment_blend_modes(system, VIEW_TYPE)?;
        let passthrough = passthrough::Passthrough::new(&blends, extensions.fb_passthrough)?;
        let (gpu, session, waiter, stream) = vulkan::start_session(&instance, system)?;
        Ok(Self {
            wrist: wrist::Wrist::new(&gpu)?,
            placards: placards::Placards::new(&gpu)?,
            eyes: eyes::Eyes::new(&gpu, &session, system)?,
            controllers: controllers::Controllers::new(&session, extensions)?,
            hands: [xr::Hand::LEFT, xr::Hand::RIGHT].map(|side| hands::BareHand::new(&session, side)),
            space: space::PlaySpace::new(&session, is_forced("seated"))?,
            stream,
            waiter,
            session,
            gpu,
            passthrough,
            life: Life::default(),
            headset: None,
            last_time: None,
            waited: Duration::ZERO,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Lets the window draw with the headset's renderer, so that the scene is on the GPU only once.
    pub fn lend_renderer<T>(&mut self, screen: &mut Screen, draw: impl FnOnce(&mut Screen) -> T) -> T {
        if self.eyes.format != PICTURE_FORMAT {
            return draw(screen);
        }
        std::mem::swap(&mut screen.renderer, &mut self.eyes.renderer);
        let result = draw(screen);
        std::mem::swap(&mut screen.renderer, &mut self.eyes.renderer);
        result
    }

    pub fn notify(&mut self, notice: Notice) {
        self.placards.notify(notice.clone());
        self.wrist.panels.notify(notice);
    }

    /// The tool hand is 0.
    pub fn pulse(&self, hand: usize, strength: f32, settings: &Settings) {
        if self.life.has_focus() {
            self.controllers.pulse(if settings.left_handed { hand } else { 1 - hand }, strength);
        }
    }

    /// Returns whether the session goes on.
    fn hear_runtime(&mut self) -> Result<bool> {
        let mut buffer = xr::EventDataBuffer::new();
        while let Some(event) = self.session.instance().poll_event(&mut buffer)? {
            match event {
                xr::Event::SessionStateChanged(change) => match self.life.enter(change.state()) {
                    Step::Begin => _ = self.session.begin(VIEW_TYPE)?,
                    Step::End => _ = self.session.end()?,
                    Step::Leave => return Ok(false),
                    Step::Lose => bail!("the headset was lost"),
                    Step::Stay => {}
                },
                xr::Event::InstanceLossPending(_) => bail!("the runtime is closing"),
                xr::Event::ReferenceSpaceChangePending(change) => self.space.recentre_at(change.change_time()),
                _ => {}
            }
        }
        Ok(true)
    }

    /// Updates the editor with the headset's input beside the desk's, and draws it. The left eye also goes to `mirror`.
    pub fn frame(&mut self, editor: &mut Editor, mut input: Input, mirror: Option<&mut Screen>) -> Result<Pace> {
        if !self.hear_runtime()? {
            return Ok(Pace::Ended);
        }
        editor.bench.viewpoint.xr_state = Some(self.life.name());
        if !self.life.is_running() {
            self.last_time = None;
            editor.update(&Input {
                headset: self.headset.map(|last| Headset { head: last.head, ..Headset::default() }),
                ..input
            });
            return Ok(Pace::Idle);
        }
        let (before, frame) = (Instant::now(), self.waiter.wait()?);
        self.waited = before.elapsed();
        self.stream.begin()?;
        let time = frame.predicted_display_time;
        input.seconds = space::seconds_between(self.last_time.replace(time), &frame);
        let (flags, views) = self.session.locate_views(VIEW_TYPE, time, &self.space.space)?;
        let eyes = space::eyes_of(flags, &views);
        if eyes.is_none() {
            self.space.do_without_stage_if_unusable(&self.session, time)?;
        }
        self.read_input(editor, eyes.as_ref(), time, input.seconds)?;
        editor.update(&Input { headset: self.headset, ..input });
        self.follow_passthrough(editor);
        let Some((eyes, rig)) = eyes.zip(editor.bench.viewpoint.rig()).filter(|_| frame.should_render) else {
            self.stream.end(time, self.passthrough.blend(), &[])?;
            return Ok(Pace::Skipped);
        };
        let (place, near): (Transform, f32) = (rig.place, eyes[0].near);
        let eyes = eyes.map(|eye| View {
            pose: place.pose(self.space.within(eye.pose)),
            near: eye.near * place.scale.x,
            ..eye
        });
        let mirror = mirror.map(|screen| screen.backdrop(self.eyes.size)).transpose()?;
        self.eyes.renderer.set_quality(editor.preferences.settings.quality);
        let billboards = Vec::from_iter(self.placards.billboards(&place).chain(self.wrist.billboard(&place)));
        let mut list = editor.draw_list();
        if self.passthrough.is_on() {
            list.sky.backdrop = Backdrop::Clear;
        }
        self.eyes.draw(&list, &eyes, &billboards, mirror.as_ref())?;
        self.eyes.with_layer_views(&views, near, |views| {
            let scene = xr::CompositionLayerProjection::new().layer_flags(self.passthrough.flags());
            let (scene, room) = (scene.space(&self.space.space).views(views), self.passthrough.layer());
            let layers = Vec::from_iter(room.into_iter().chain([&*scene]));
            self.stream.end(time, self.passthrough.blend(), &layers)
        })?;
        Ok(Pace::Drawn)
    }

    fn follow_passthrough(&mut self, editor: &mut Editor) {
        let viewpoint = &mut editor.bench.viewpoint;
        viewpoint.has_passthrough = self.passthrough.is_offered();
        if let Err(error) = self.passthrough.switch(&self.session, viewpoint.options.passthrough) {
            viewpoint.options.passthrough = false;
            editor.outbox.notices.push(Notice::error(&error.context("the headset cannot show the room")));
        }
    }

    fn read_input(
        &mut self,
        editor: &mut Editor,
        eyes: Option<&[View; 2]>,
        time: xr::Time,
        seconds: f32,
    ) -> Result<()> {
        let seen = eyes.map(|[left, right]| left.pose.blend(&right.pose, 0.5));
        let is_recentred = seen.is_some_and(|head| self.space.recentre_if_due(time, head));
        let Some(head) = seen.map(|head| self.space.within(head)).or(self.headset.map(|last| last.head)) else {
            return Ok(());
        };
        let controllers = self.controllers.read(&self.space, time, self.life.has_focus())?;
        let [left, right] = [0, 1].map(|side| {
            let controller = (controllers[side], self.controllers.is_handled(side));
            self.hands[side].or_controller(&self.space, time, head, controller).filter(|_| self.life.has_focus())
        });
        let hands = if editor.preferences.settings.left_handed { [left, right] } else { [right, left] };
        let mut headset = Headset { head, hands, is_recentred, ..Headset::default() };
        if self.wrist.update(&mut headset, editor, seconds) {
            self.pulse(0, 0.15, &editor.preferences.settings);
        }
        self.placards.update(&headset, editor, seconds);
        self.headset = Some(headset);
        Ok(())
    }
}
