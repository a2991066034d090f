//! The two controllers: one set of actions, bound for each kind that people own.

use anyhow::Result;
use openxr as xr;

use super::profiles::{PROFILES, Profile};
use super::space::{PlaySpace, pose_of};
use crate::geometry::vector;
use crate::input::Hand;

/// An analogue input is pressed above the first value, and stays so down to the second, so that it cannot flutter.
const TRIGGER: [f32; 2] = [0.12, 0.06];
const GRIP: [f32; 2] = [0.55, 0.35];
const SQUEEZE: [f32; 2] = [0.25, 0.08];

const SIDES: [&str; 2] = ["/user/hand/left", "/user/hand/right"];

pub struct Controllers {
    session: xr::Session<xr::Vulkan>,
    sides: [xr::Path; 2],
    aims: [xr::Space; 2],
    aim: xr::Action<xr::Posef>,
    trigger: xr::Action<f32>,
    grip: xr::Action<f32>,
    squeeze: xr::Action<f32>,
    hold: xr::Action<f32>,
    stick: xr::Action<xr::Vector2f>,
    /// The stick's click, and the lower and upper buttons.
    buttons: [xr::Action<bool>; 3],
    pulse: xr::Action<xr::Haptic>,
    set: xr::ActionSet,
    last: [Option<Hand>; 2],
}

impl Controllers {
    pub fn new(session: &xr::Session<xr::Vulkan>, mut enabled: xr::ExtensionSet) -> Result<Self> {
        let instance = session.instance();
        let sides = [instance.string_to_path(SIDES[0])?, instance.string_to_path(SIDES[1])?];
        let set = instance.create_action_set("sandbox", "Sandbox", 0)?;
        let aim = set.create_action::<xr::Posef>("aim", "Aim", &sides)?;
        let button = |name: &str, words: &str| set.create_action(name, words, &sides);
        let controllers = Self {
            session: session.clone(),
            sides,
            aims: [
                aim.create_space(session, sides[0], xr::Posef::IDENTITY)?,
                aim.create_space(session, sides[1], xr::Posef::IDENTITY)?,
            ],
            aim,
            trigger: set.create_action("trigger", "Use the tool", &sides)?,
            grip: set.create_action("grip", "Grab", &sides)?,
            squeeze: set.create_action("squeeze", "Grab by force", &sides)?,
            hold: set.create_action("hold", "Fingers on the grip", &sides)?,
            stick: set.create_action("stick", "Move or turn", &sides)?,
            buttons: [
                button("stick_click", "Run")?,
                button("lower", "Jump or undo")?,
                button("upper", "Eraser or redo")?,
            ],
            pulse: set.create_action("pulse", "Pulse", &sides)?,
            set,
            last: [None; 2],
        };
        for profile in PROFILES.iter().filter(|profile| profile.extension.is_none_or(|switch| *switch(&mut enabled))) {
            // A runtime need not know every kind.
            _ = controllers
                .suggest(profile)
                .inspect_err(|error| log::warn!("no bindings for {}: {error}", profile.name));
        }
        session.attach_action_sets(&[&controllers.set])?;
        Ok(controllers)
    }

    fn suggest(&self, profile: &Profile) -> xr::Result<()> {
        let instance = self.session.instance();
        let mut bindings = Vec::new();
        for (index, side) in SIDES.into_iter().enumerate() {
            let inputs = |names: &str| {
                let own = names.split('|').nth(index).unwrap_or(names).split('&').filter(|name| !name.is_empty());
                own.map(|name| instance.string_to_path(&format!("{side}/input/{name}"))).collect::<xr::Result<Vec<_>>>()
            };
            bindings.extend(inputs(profile.aim)?.into_iter().map(|path| xr::Binding::new(&self.aim, path)));
            bindings.extend(inputs(profile.stick)?.into_iter().map(|path| xr::Binding::new(&self.stick, path)));
            let levels = [&self.trigger, &self.grip, &self.squeeze, &self.hold];
            for (level, names) in levels.into_iter().zip([profile.trigger, profile.grip, profile.squeeze, profile.hold])
            {
                bindings.extend(inputs(names)?.into_iter().map(|path| xr::Binding::new(level, path)));
            }
            for (button, names) in self.buttons.iter().zip([profile.stick_click, profile.lower, profile.upper]) {
                bindings.extend(inputs(names)?.into_iter().map(|path| xr::Binding::new(button, path)));
            }
            bindings.push(xr::Binding::new(&self.pulse, instance.string_to_path(&format!("{side}/output/haptic"))?));
        }
        instance.suggest_interaction_profile_bindings(
            instance.string_to_path(&format!("/interaction_profiles/{}", profile.name))?,
            &bindings,
        )
    }

    /// Left and right. Without focus there are none.
    pub fn read(&mut self, space: &PlaySpace, time: xr::Time, has_focus: bool) -> Result<[Option<Hand>; 2]> {
        self.last = if has_focus {
            self.session.sync_actions(&[(&self.set).into()])?;
            [self.hand(0, space, time)?, self.hand(1, space, time)?]
        } else {
            [None; 2]
        };
        Ok(self.last)
    }

    fn hand(&self, index: usize, space: &PlaySpace, time: xr::Time) -> Result<Option<Hand>> {
        let (session, side, last) = (&self.session, self.sides[index], self.last[index].unwrap_or_default());
        let location = self.aims[index].locate(&space.space, time)?;
        let is_tracked = location
            .location_flags
            .contains(xr::SpaceLocationFlags::POSITION_VALID | xr::SpaceLocationFlags::ORIENTATION_VALID);
        let Some(aim) = pose_of(location.pose).filter(|_| is_tracked) else { return Ok(None) };
        let (trigger, stick) =
            (self.trigger.state(session, side)?.current_state, self.stick.state(session, side)?.current_state);
        let [stick_click, lower, upper] =
            self.buttons.each_ref().map(|button| button.state(session, side).is_ok_and(|state| state.current_state));
        Ok(Some(Hand {
            aim: space.within(aim),
            trigger: if trigger > TRIGGER[usize::from(last.trigger > 0.0)] { trigger.min(1.0) } else { 0.0 },
            grip: self.grip.state(session, side)?.current_state > GRIP[usize::from(last.grip)]
                || self.squeeze.state(session, side)?.current_state > SQUEEZE[usize::from(last.grip)],
            stick: vector![stick.x, stick.y].map(|push| if push.is_finite() { push } else { 0.0 }),
            stick_click,
            lower,
            upper,
            skeleton: None,
        }))
    }

    /// Whether a finger is on one of its controls.
    pub fn is_handled(&self, index: usize) -> bool {
        let is_on = |level: &xr::Action<f32>| {
            level.state(&self.session, self.sides[index]).is_ok_and(|own| own.current_state > 0.05)
        };
        self.last[index].is_some_and(|hand| hand.is_doing_something() || is_on(&self.grip) || is_on(&self.hold))
    }

    pub fn pulse(&self, index: usize, strength: f32) {
        let pulse = xr::HapticVibration::new()
            .amplitude(strength)
            .duration(xr::Duration::from_nanos(20_000_000))
            .frequency(xr::FREQUENCY_UNSPECIFIED);
        // A pulse that is lost does no harm, and a lost runtime shows in the next frame.
        _ = self.pulse.apply_feedback(&self.session, self.sides[index], &pulse);
    }
}
