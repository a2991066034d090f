//! What makes a scene a level: roles, triggers, sounds and the player's figure.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Object, Scene};
use crate::checked::{self, Keys};
use crate::forces::Force;
use crate::sound::BuiltIn;

/// What happens when the walker touches an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LevelRole {
    Pickup,
    Hazard,
    Checkpoint,
    Goal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    #[default]
    Enter,
    Leave,
    Use,
    Paintball,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Trigger {
    pub on: Occasion,
    pub once: bool,
    pub actions: Vec<Action>,
}

/// None of them reads or writes a file: a sound's is read with the scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    Flip {
        object: String,
        #[serde(default)]
        index: usize,
    },
    Force(ForceAction),
    Show {
        object: String,
    },
    Hide {
        object: String,
    },
    Teleport {
        to: String,
    },
    Say {
        text: String,
    },
    Sound(Sound),
    Win {},
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ForceAction {
    pub object: String,
    #[serde(default)]
    pub index: usize,
    /// The force's keys that it changes.
    #[serde(flatten)]
    pub keys: Keys,
}

/// On an object it plays over and over, and in an action once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sound {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<BuiltIn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(deserialize_with = "checked::within::<0, 4, 1, _>")]
    pub volume: f32,
    /// The metres from which it can be heard.
    #[serde(deserialize_with = "checked::positive")]
    pub range: f32,
    /// It is heard alike everywhere.
    pub music: bool,
}

impl Default for Sound {
    fn default() -> Self {
        Self { name: None, path: None, volume: 1.0, range: 60.0, music: false }
    }
}

/// Makes a model the player's figure. A clip that is left out is found by its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Avatar {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idle: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub walk: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jump: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fall: Option<String>,
    /// It faces -Z, and not +Z as glTF would have it.
    pub turned: bool,
}

impl Sound {
    pub fn built_in(name: BuiltIn) -> Self {
        Self { name: Some(name), ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<()> {
        ensure!(self.name.is_some() != self.path.is_some(), "a sound takes either `name` or `path`");
        Ok(())
    }
}

impl Action {
    /// The name of the object that it acts on.
    pub fn target(&self) -> Option<&str> {
        match self {
            Self::Flip { object, .. }
            | Self::Show { object }
            | Self::Hide { object }
            | Self::Teleport { to: object } => Some(object),
            Self::Force(action) => Some(&action.object),
            Self::Say { .. } | Self::Sound(_) | Self::Win {} => None,
        }
    }

    pub fn target_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Flip { object, .. }
            | Self::Show { object }
            | Self::Hide { object }
            | Self::Teleport { to: object } => Some(object),
            Self::Force(action) => Some(&mut action.object),
            Self::Say { .. } | Self::Sound(_) | Self::Win {} => None,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        match self {
            Self::Sound(sound) => sound.check(),
            Self::Force(ForceAction { keys, .. }) => {
                let names_file = keys.contains_key("model") || keys.contains_key("within");
                ensure!(!names_file, "an action cannot change a force's `model` or `within`");
                checked::patched(&Force::default(), keys).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Fails unless the scene has what it acts on.
    pub fn check_in(&self, scene: &Scene) -> Result<()> {
        let Some(name) = self.target() else { return Ok(()) };
        let owner = scene.get(scene.find(name)?.owner()).context("the object is gone")?;
        if let Self::Flip { index, .. } | Self::Force(ForceAction { index, .. }) = self {
            ensure!(*index < owner.properties.forces.len(), "{name} has no force at index {index}");
        }
        Ok(())
    }
}

impl Avatar {
    pub const MOVEMENTS: [&str; 5] = ["Idle", "Walk", "Run", "Jump", "Fall"];

    /// In the order of [`Self::MOVEMENTS`].
    pub fn named_mut(&mut self) -> [&mut Option<String>; 5] {
        [&mut self.idle, &mut self.walk, &mut self.run, &mut self.jump, &mut self.fall]
    }

    /// The index of the clip for each movement. One that has none takes the most alike.
    pub fn clips(&self, model: &Object) -> [Option<usize>; 5] {
        const WORDS: [&[&str]; 5] = [
            &["idle", "stand", "survey", "static"],
            &["walk"],
            &["run", "sprint", "jog"],
            &["jump_start", "jump"],
            &["fall", "jump_idle", "jump_loop", "air"],
        ];
        let names = Vec::from_iter(
            model.clips().iter().map(|clip| clip.name.rsplit('|').next().unwrap_or_default().to_lowercase()),
        );
        let with_word = |word: &&str| {
            let is_word_at = |name: &str, at: usize| !name[..at].ends_with(char::is_alphabetic);
            let rank = |(index, name): (usize, &String)| {
                Some((name.match_indices(*word).find(|(at, _)| is_word_at(name, *at))?.0, name.len(), index))
            };
            names.iter().enumerate().filter_map(rank).min().map(|(.., index)| index)
        };
        let chosen = [&self.idle, &self.walk, &self.run, &self.jump, &self.fall];
        let [idle, walk, run, jump, fall] = std::array::from_fn(|movement| {
            let named =
                chosen[movement].as_ref().and_then(|name| model.clips().element_offset(model.find_clip(name).ok()?));
            named.or_else(|| WORDS[movement].iter().find_map(with_word))
        });
        [idle, walk.or(run).or(idle), run.or(walk).or(idle), jump.or(fall).or(idle), fall.or(jump).or(idle)]
    }
}

/// What is wrong with each action that cannot be carried out, with the name of its object.
pub fn faults(scene: &Scene) -> impl Iterator<Item = String> {
    scene.owners().flat_map(move |owner| {
        let errors = owner.properties.actions().filter_map(|action| action.check_in(scene).err());
        errors.map(|error| format!("object \"{}\": trigger: {error}", owner.name()))
    })
}

/// Makes the actions that named an object go on acting on it.
pub fn follow_renaming(scene: &mut Scene, old: &str, new: &str) {
    let names_it = |owner: &Object| owner.properties.actions().any(|action| action.target() == Some(old));
    for id in Vec::from_iter(scene.owners().filter(|owner| old != new && names_it(owner)).map(|owner| owner.id)) {
        let targets = scene.edit(id).into_iter().flat_map(|owner| owner.properties.targets());
        targets.filter(|target| *target == old).for_each(|target| *target = new.into());
    }
}

/// The model that is the player's figure.
pub fn avatar(scene: &Scene) -> Option<(&Object, &Avatar)> {
    scene.notable().find_map(|object| Some((&**object, object.properties.avatar.as_ref()?)))
}
