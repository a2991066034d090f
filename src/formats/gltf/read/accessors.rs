//! Typed arrays out of buffers, with every offset checked.

use ::gltf::json::accessor::{ComponentType, Type};
use ::gltf::json::buffer::View;
use ::gltf::json::validation::Checked;
use ::gltf::json::{Accessor, Index};
use anyhow::{Context, Result, bail, ensure};
use bytemuck::pod_read_unaligned as read;

use super::{Asset, item};

/// An accessor without a buffer view costs a file nothing, so its count needs a limit of its own.
const MOST_ZEROS: u64 = 4_000_000;

pub fn view<'a>(asset: &'a Asset, index: Index<View>) -> Result<&'a [u8]> {
    if let Some(unpacked) = asset.unpacked.get(&index.value()) {
        return Ok(unpacked);
    }
    let view = item(&asset.root.buffer_views, index, "buffer view")?;
    let buffer = asset.buffers.get(view.buffer.value()).context("it refers to a buffer that it does not have")?;
    let rest = buffer.get(view.byte_offset.unwrap_or_default().0 as usize..);
    rest.and_then(|rest| rest.get(..view.byte_length.0 as usize))
        .with_context(|| format!("its data is cut off: buffer view {} lies beyond the end", index.value()))
}

/// Components that the accessor lacks are 1, which makes RGB into RGBA.
pub fn floats<const N: usize>(asset: &Asset, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
    let is_normalized = item(&asset.root.accessors, index, "accessor")?.normalized;
    elements(asset, index, 0.0, 1.0, |kind, bytes| {
        let value = match kind {
            ComponentType::F32 => return read(bytes),
            ComponentType::I8 => read::<i8>(bytes).into(),
            ComponentType::I16 => read::<i16>(bytes).into(),
            ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => unsigned(bytes) as f32,
        };
        if is_normalized { normalized(value, kind) } else { value }
    })
}

/// The components of a scalar or a vector, however many that has, one element after another.
pub fn numbers(asset: &Asset, index: Index<Accessor>) -> Result<Vec<f32>> {
    Ok(match item(&asset.root.accessors, index, "accessor")?.type_ {
        Checked::Valid(Type::Vec3) => floats::<3>(asset, index)?.into_flattened(),
        Checked::Valid(Type::Vec4) => floats::<4>(asset, index)?.into_flattened(),
        _ => floats::<1>(asset, index)?.into_flattened(),
    })
}

pub fn indices(asset: &Asset, index: Index<Accessor>) -> Result<Vec<u32>> {
    Ok(elements::<u32, 1>(asset, index, 0, 0, |_, bytes| unsigned(bytes))?.into_flattened())
}

fn elements<T: Copy, const N: usize>(
    asset: &Asset,
    index: Index<Accessor>,
    zero: T,
    lacking: T,
    convert: impl Fn(ComponentType, &[u8]) -> T,
) -> Result<Vec<[T; N]>> {
    let accessor = item(&asset.root.accessors, index, "accessor")?;
    let (Checked::Valid(kind), Checked::Valid(shape)) = (accessor.component_type, accessor.type_) else {
        bail!("accessor {} has an unknown type", index.value());
    };
    let (kind, width, count) = (kind.0, shape.multiplicity(), accessor.count.0);
    ensure!(
        accessor.buffer_view.is_some() || count <= MOST_ZEROS,
        "accessor {} has {count} elements and no data; the limit is {MOST_ZEROS}",
        index.value()
    );
    let size = kind.size();
    let element = |bytes: &[u8]| {
        std::array::from_fn(|at| if at < width { convert(kind, &bytes[at * size..][..size]) } else { lacking })
    };
    let mut elements: Vec<[T; N]> = match accessor.buffer_view {
        Some(view) => {
            run(asset, view, accessor.byte_offset.unwrap_or_default().0, count, size * width)?.map(element).collect()
        }
        None => vec![[zero; N]; count as usize],
    };
    if let Some(sparse) = &accessor.sparse {
        let (places, values) = (&sparse.indices, &sparse.values);
        let Checked::Valid(place_kind) = places.component_type else { bail!("a sparse index has an unknown type") };
        let places = run(asset, places.buffer_view, places.byte_offset.0, sparse.count.0, place_kind.0.size())?;
        let values = run(asset, values.buffer_view, values.byte_offset.0, sparse.count.0, size * width)?;
        for (place, value) in places.zip(values) {
            *elements.get_mut(unsigned(place) as usize).context("a sparse index is out of range")? = element(value);
        }
    }
    Ok(elements)
}

/// The bytes of each of `count` elements.
fn run<'a>(
    asset: &'a Asset,
    view: Index<View>,
    offset: u64,
    count: u64,
    size: usize,
) -> Result<impl Iterator<Item = &'a [u8]>> {
    let stride =
        item(&asset.root.buffer_views, view, "buffer view")?.byte_stride.map_or(0, |stride| stride.0).max(size);
    let bytes = self::view(asset, view)?.get(offset as usize..).unwrap_or_default();
    let held = bytes.len().checked_sub(size).map_or(0, |rest| rest / stride + 1);
    ensure!(count <= held as u64, "its data is cut off: buffer view {} is too short", view.value());
    Ok(bytes.chunks(stride).take(count as usize).map(move |element| &element[..size]))
}

fn unsigned(little_endian: &[u8]) -> u32 {
    little_endian.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

/// A whole number as a share of the largest of its kind.
pub fn normalized(value: f32, kind: ComponentType) -> f32 {
    let largest: f32 = match kind {
        ComponentType::I8 => i8::MAX.into(),
        ComponentType::U8 => u8::MAX.into(),
        ComponentType::I16 => i16::MAX.into(),
        ComponentType::U16 => u16::MAX.into(),
        ComponentType::U32 | ComponentType::F32 => return value,
    };
    (value / largest).max(-1.0)
}
