//! meshopt's compressed buffer views.

use std::collections::HashMap;

use anyhow::{Context, Result};
use meshoptimizer_rs::codec::{BufferView, Filter, Mode};
use rayon::prelude::*;
use serde_json::Value;

use super::{Asset, list};
use crate::limits;

/// The two extensions have the same keys.
pub fn meshopt(holder: &Value) -> &Value {
    holder["extensions"].get("EXT_meshopt_compression").unwrap_or(&holder["extensions"]["KHR_meshopt_compression"])
}

pub fn unpack_views(asset: &Asset) -> Result<HashMap<usize, Vec<u8>>> {
    let packed: Vec<(usize, &Value)> =
        list(&asset.json["bufferViews"]).iter().map(meshopt).enumerate().filter(|(_, view)| view.is_object()).collect();
    let whole = |view: &Value, key: &str| view[key].as_u64().unwrap_or_default() as usize;
    limits::UNPACKED_BYTES.check(
        packed
            .iter()
            .map(|(_, view)| whole(view, "count") as u128 * whole(view, "byteStride").min(256) as u128)
            .sum::<u128>(),
    )?;
    let unpack = |view: &Value| {
        let bytes = asset
            .buffers
            .get(whole(view, "buffer"))
            .and_then(|buffer| buffer.get(whole(view, "byteOffset")..)?.get(..whole(view, "byteLength")));
        let (bytes, count, stride) =
            (bytes.context("its data is cut off")?, whole(view, "count"), whole(view, "byteStride"));
        // At its best, the codec spends a byte on a thousand.
        anyhow::ensure!(count.saturating_mul(stride) / 1100 <= bytes.len(), "its count is larger than its data");
        let (mode, filter) = (
            Mode::parse(view["mode"].as_str().unwrap_or_default())?,
            Filter::parse(view["filter"].as_str().unwrap_or("NONE"))?,
        );
        Ok(BufferView::new(mode, filter, count, stride)?.decode(bytes, &mut meshoptimizer_rs::Workspace::default())?)
    };
    let each = packed.into_par_iter().map(|(index, view)| {
        Ok((index, unpack(view).with_context(|| format!("the compressed buffer view {index} is damaged"))?))
    });
    each.collect()
}
