//! Commands on the program as a whole: settings, the headset, the tour, and what scripts ask about it.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use strum::VariantNames;

use super::{Origin, Outcome, Parts, Request, file, report};
use crate::checked::{self, Change};
use crate::editor::tour::{Route, Tour};
use crate::profile::Settings;

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum AppCommand {
    Settings(Change<Settings>),
    /// With no `key`, the stock one; and with no `shortcut` either, all of those.
    Bind {
        shortcut: Option<String>,
        key: Option<String>,
    },
    Vr {
        on: bool,
    },
    Tour {
        #[serde(default)]
        action: TourAction,
        /// It ends with adding a planet.
        #[serde(default)]
        building: bool,
        /// It is the one that a person gets.
        #[serde(default)]
        whole: bool,
    },
    /// Of a game.
    Pause {
        on: bool,
    },
    /// Of gestures and jobs.
    Cancel {},
    Report {},
    Screenshot {
        #[serde(deserialize_with = "checked::path")]
        path: PathBuf,
    },
    Quit {},
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TourAction {
    /// In a fresh welcome scene.
    #[default]
    Start,
    Next,
    End,
}

impl AppCommand {
    pub(super) fn run(self, parts: &mut Parts, origin: Origin) -> Result<Outcome> {
        let Parts { bench, tools, tour, preferences, tasks, outbox } = parts;
        match self {
            Self::Settings(change) => {
                preferences.settings = change.applied_to(&preferences.settings)?;
                outbox.requests.push(Request::KeepSettings(preferences.settings));
            }
            Self::Bind { shortcut: None, key } => {
                ensure!(key.is_none(), "`key` needs the `shortcut` that it is for");
                preferences.keymap.reset();
                outbox.requests.push(Request::KeepKeys);
            }
            Self::Bind { shortcut: Some(name), key } => {
                let losers = preferences.keymap.bind(&name, key.as_deref())?;
                outbox.requests.push(Request::KeepKeys);
                let warnings =
                    Vec::from_iter(losers.iter().map(|loser| format!("\"{}\" has no key now", loser.title())));
                return Ok(Outcome::Done(outbox.warn(&warnings)));
            }
            Self::Vr { on } => {
                outbox.requests.push(Request::Vr(on, origin));
                return Ok(Outcome::Deferred);
            }
            Self::Tour { action: TourAction::Start, building, whole } => {
                let route = match (whole, building) {
                    (true, _) => Route::Whole,
                    (false, true) => Route::Building,
                    (false, false) => Route::Basics,
                };
                return Ok(file::open_tour(&bench.project, route));
            }
            Self::Tour { action: TourAction::Next, .. } => tour.reach(tour.goal().context("there is no tour")?),
            Self::Tour { action: TourAction::End, .. } => **tour = Tour::default(),
            Self::Pause { on } => bench.game.as_mut().context("only `planetoid play` has a pause menu")?.is_paused = on,
            Self::Cancel {} => {
                tools.cancel(bench);
                tasks.cancel_jobs(outbox);
            }
            Self::Report {} => {
                bench.settle_walker();
                return Ok(Outcome::Done(report::report(bench, tour)));
            }
            Self::Screenshot { path } => {
                bench.refresh_fully();
                outbox.requests.push(Request::Screenshot(path, origin));
                return Ok(Outcome::Deferred);
            }
            Self::Quit {} => outbox.requests.push(Request::Quit),
        }
        Ok(Outcome::done())
    }
}
