//! Noticing that a model's file has changed.
//!
//! It asks the disk now and then. The system's notifications would not do: they miss network drives, and say nothing of
//! when a program has finished writing.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::formats::stamp_of;
use crate::scene::{FileStamp, Scene};

/// A file is read once it has stayed the same for so long.
const PERIOD: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct LiveLink {
    looked: Option<Instant>,
    has_files: bool,
    /// The version of each that has been dealt with, so that neither an undo nor a damaged file has it read again.
    handled: HashMap<PathBuf, FileStamp>,
    /// Those that have changed, and since when they have been as they are.
    settling: HashMap<PathBuf, (FileStamp, Instant)>,
}

impl LiveLink {
    /// Returns the files that have changed and come to rest. Unless it `must`, it looks only when that is due.
    pub fn look(&mut self, scene: &Scene, now: Instant, must: bool) -> Vec<PathBuf> {
        if !must && self.looked.is_some_and(|looked| now < looked + PERIOD) {
            return Vec::new();
        }
        let sources = scene.notable_owners().filter_map(|owner| owner.source.as_ref());
        let as_read: BTreeMap<&Path, FileStamp> = sources.filter_map(|own| Some((&*own.path, own.stamp?))).collect();
        let (before, mut settled) = (std::mem::take(&mut self.settling), Vec::new());
        (self.looked, self.has_files) = (Some(now), !as_read.is_empty());
        for (path, read) in as_read {
            let Some(stamp) = stamp_of(path).filter(|stamp| *stamp != read && self.handled.get(path) != Some(stamp))
            else {
                continue;
            };
            let since = before.get(path).filter(|(earlier, _)| *earlier == stamp).map_or(now, |(_, since)| *since);
            if now >= since + PERIOD {
                self.handled.insert(path.into(), stamp);
                settled.push(path.into());
            } else {
                self.settling.insert(path.into(), (stamp, since));
            }
        }
        settled
    }

    /// For a file that Planetoid has written itself.
    pub fn accept(&mut self, path: &Path) {
        self.handled.extend(stamp_of(path).map(|stamp| (path.to_owned(), stamp)));
    }

    pub fn is_settling(&self) -> bool {
        !self.settling.is_empty()
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.looked.filter(|_| self.has_files).map(|looked| looked + PERIOD)
    }
}
