//! The rules of a level: what touching a pickup, a hazard, a checkpoint, a goal or a trigger does.

use std::collections::{BTreeSet, HashSet};

use super::changes::Changes;
use crate::checked;
use crate::forces::Force;
use crate::geometry::Vec3;
use crate::physics::{STEP, Touch};
use crate::scene::{Action, LevelRole, Object, ObjectId, Occasion, Scene, Sound};
use crate::sound::BuiltIn;

/// In the walker's radii: the gap at which it touches a sensor, and that at which it has left it.
const TOUCHING: f32 = 0.15;
pub const CLEAR: f32 = 0.5;

/// What the rules ask of the rest of the simulation.
pub enum Effect {
    /// From that object.
    Sound(Sound, ObjectId),
    /// To an object, with the heading if that is not the object's own.
    Teleport(ObjectId, Option<Vec3>),
    BackToStart,
}

#[derive(Default)]
pub struct Level {
    pub changes: Changes,
    pub effects: Vec<Effect>,
    pub deaths: u32,
    pub has_won: bool,
    /// The last thing said, and for how many seconds it has been.
    pub message: Option<(String, f32)>,
    /// What the user has yet to be warned of.
    pub warnings: Vec<String>,
    steps: u32,
    collected: HashSet<ObjectId>,
    /// With the heading that the walker had there.
    checkpoint: Option<(ObjectId, Vec3)>,
    inside: BTreeSet<ObjectId>,
    /// By their object and their index, the triggers that act no more.
    spent: HashSet<(ObjectId, usize)>,
}

impl Level {
    pub fn collected(&self) -> usize {
        self.collected.len()
    }

    pub fn total(scene: &Scene) -> usize {
        scene.notable_owners().filter(|owner| owner.properties.role == Some(LevelRole::Pickup)).count()
    }

    /// On foot, until the win.
    pub fn seconds(&self) -> f32 {
        self.steps as f32 * STEP
    }

    pub fn checkpoint(&self) -> Option<ObjectId> {
        self.checkpoint.map(|(id, _)| id)
    }

    pub(super) fn tick(&mut self) {
        self.steps += u32::from(!self.has_won);
        self.message.iter_mut().for_each(|(_, age)| *age += STEP);
    }

    /// Acts on what the walker has come into or left. Returns the objects whose triggers that set off.
    pub(super) fn meet(&mut self, scene: &Scene, touches: &[Touch], heading: Vec3) -> Vec<ObjectId> {
        let radius = scene.player.radius();
        let mut acted = Vec::new();
        self.inside.retain(|id| self.changes.is_present(*id));
        for touch in touches.iter().filter(|touch| touch.least_gap <= radius * TOUCHING) {
            let is_new = self.changes.is_present(touch.id) && self.inside.insert(touch.id);
            if let Some(object) = scene.get(touch.id).filter(|_| is_new) {
                self.enter(scene, object, heading);
                acted.extend(self.set_off(scene, object, Occasion::Enter).then_some(touch.id));
            }
        }
        let mut goals = self.inside.iter().filter_map(|id| scene.get(*id));
        if let Some(goal) =
            goals.find(|own| own.properties.role == Some(LevelRole::Goal) && self.lacking(scene, own) == 0)
        {
            self.win(goal.id);
        }
        let is_near = |id: &ObjectId| touches.iter().any(|touch| touch.id == *id && touch.gap < radius * CLEAR);
        for id in Vec::from_iter(self.inside.extract_if(.., |id| !is_near(id))) {
            acted
                .extend(scene.get(id).is_some_and(|object| self.set_off(scene, object, Occasion::Leave)).then_some(id));
        }
        acted
    }

    fn lacking(&self, scene: &Scene, goal: &Object) -> usize {
        goal.properties
            .needs
            .map_or_else(|| Self::total(scene), |needs| needs as usize)
            .saturating_sub(self.collected())
    }

    fn enter(&mut self, scene: &Scene, object: &Object, heading: Vec3) {
        match object.properties.role {
            Some(LevelRole::Pickup) => {
                self.changes.set_present(scene, object.id, false, &self.collected);
                self.collected.insert(object.id);
                self.sound(BuiltIn::Pickup, object.id);
            }
            Some(LevelRole::Hazard) if !self.has_won => {
                self.deaths += 1;
                self.sound(BuiltIn::Hazard, object.id);
                let checkpoint = self.checkpoint.filter(|(id, _)| scene.get(*id).is_some());
                self.effects
                    .push(checkpoint.map_or(Effect::BackToStart, |(id, heading)| Effect::Teleport(id, Some(heading))));
            }
            Some(LevelRole::Checkpoint) if self.checkpoint() != Some(object.id) => {
                self.checkpoint = Some((object.id, heading));
                self.sound(BuiltIn::Checkpoint, object.id);
            }
            Some(LevelRole::Goal) if self.lacking(scene, object) > 0 => {
                self.say(format!("Collect {} more first", self.lacking(scene, object)))
            }
            _ => {}
        }
    }

    /// Whether this object has a trigger that the occasion would set off.
    pub fn awaits(&self, object: &Object, occasion: Occasion) -> bool {
        let mut triggers = object.properties.trigger.iter().enumerate();
        self.changes.is_present(object.id)
            && triggers.any(|(index, trigger)| trigger.on == occasion && !self.spent.contains(&(object.id, index)))
    }

    /// Returns whether any trigger acted.
    pub(super) fn set_off(&mut self, scene: &Scene, object: &Object, occasion: Occasion) -> bool {
        let mut has_acted = false;
        for (index, trigger) in object.properties.trigger.iter().enumerate() {
            if trigger.on == occasion && !self.spent.contains(&(object.id, index)) {
                self.spent.extend(trigger.once.then_some((object.id, index)));
                trigger.actions.iter().for_each(|action| self.act(scene, object.id, action));
                has_acted = true;
            }
        }
        has_acted
    }

    /// One whose object has been deleted does nothing.
    fn act(&mut self, scene: &Scene, source: ObjectId, action: &Action) {
        let target = action.target().and_then(|name| scene.find(name).ok());
        match (action, target, target.and_then(|target| scene.get(target.owner()))) {
            (Action::Flip { index, .. }, _, Some(owner)) => {
                self.changes.change_force(owner, *index, |force| Some(Force { invert: !force.invert, ..force.clone() }))
            }
            (Action::Force(action), _, Some(owner)) => {
                self.changes.change_force(owner, action.index, |force| checked::patched(force, &action.keys).ok())
            }
            (Action::Show { .. }, Some(target), _) => self.changes.set_present(scene, target.id, true, &self.collected),
            (Action::Hide { .. }, Some(target), _) => {
                self.changes.set_present(scene, target.id, false, &self.collected)
            }
            (Action::Teleport { .. }, Some(target), _) => {
                self.effects.push(Effect::Teleport(target.id, None));
                self.sound(BuiltIn::Teleport, source);
            }
            (Action::Say { text }, ..) => self.say(text.clone()),
            (Action::Sound(sound), ..) => self.effects.push(Effect::Sound(sound.clone(), source)),
            (Action::Win {}, ..) => self.win(source),
            _ => {}
        }
    }

    /// Switches off these objects' triggers until the next restart, and names them.
    pub(super) fn stop_runaways(&mut self, scene: &Scene, runaways: &BTreeSet<ObjectId>) {
        let objects = || runaways.iter().filter_map(|id| scene.get(*id));
        self.spent.extend(objects().flat_map(|own| (0..own.properties.trigger.len()).map(|index| (own.id, index))));
        let names = Vec::from_iter(objects().map(Object::name)).join(", ");
        let words = format!("These triggers set each other off for ever, and have been stopped: {names}");
        self.warnings.push(words.clone());
        self.say(words);
    }

    fn win(&mut self, source: ObjectId) {
        if !std::mem::replace(&mut self.has_won, true) {
            self.sound(BuiltIn::Win, source);
        }
    }

    fn say(&mut self, words: String) {
        self.message = Some((words, 0.0));
    }

    /// In both ears, wherever the walker is by then.
    fn sound(&mut self, name: BuiltIn, source: ObjectId) {
        self.effects.push(Effect::Sound(Sound { music: true, volume: 0.7, ..Sound::built_in(name) }, source));
    }
}
