//! A channel: one property of an object's surface, at a resolution of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Result, ensure};

use super::{Raster, Role};

/// Never used twice, so it outlasts renaming.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChannelId(u32);

#[derive(Clone, PartialEq)]
pub struct Channel {
    pub id: ChannelId,
    pub name: String,
    pub role: Role,
    /// For each of the object's materials.
    pub sizes: Vec<[u32; 2]>,
}

impl Channel {
    pub const BASE_COLOR: &str = "base_color";

    pub fn new(name: &str, role: Role, sizes: Vec<[u32; 2]>) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self { id: ChannelId(NEXT.fetch_add(1, Ordering::Relaxed)), name: name.into(), role, sizes }
    }

    pub fn check_name(name: &str) -> Result<()> {
        ensure!(!name.trim().is_empty(), "a channel needs a name");
        Ok(())
    }

    pub fn blank(&self) -> Vec<Arc<Raster>> {
        self.sizes.iter().map(|&size| Arc::new(Raster::new(size))).collect()
    }
}
