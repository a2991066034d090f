//! The user's room behind the scene: through a blend mode where the runtime has one, and else through Meta's own layer.

use anyhow::{Context, Result};
use openxr::{self as xr, EnvironmentBlendMode as Blend};

pub struct Passthrough {
    /// With the room hidden, as far as the headset can hide it.
    closed: Blend,
    open: Option<Blend>,
    has_layer: bool,
    cameras: Option<Cameras>,
    is_on: bool,
}

impl Passthrough {
    pub fn new(offered: &[Blend], has_layer: bool) -> Result<Self> {
        let first = |wanted: &[Blend]| wanted.iter().copied().find(|blend| offered.contains(blend));
        let closed = first(&[Blend::OPAQUE, Blend::ALPHA_BLEND, Blend::ADDITIVE]);
        let open = first(&[Blend::ALPHA_BLEND, Blend::ADDITIVE]);
        Ok(Self {
            closed: closed.context("the headset cannot show pictures")?,
            open,
            has_layer,
            cameras: None,
            is_on: false,
        })
    }

    pub fn is_offered(&self) -> bool {
        self.open.is_some() || self.has_layer
    }

    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// After an error it is off.
    pub fn switch(&mut self, session: &xr::Session<xr::Vulkan>, is_wanted: bool) -> Result<()> {
        let is_wanted = is_wanted && self.is_offered();
        if !is_wanted {
            self.cameras = None;
        } else if self.open.is_none() && !self.is_on {
            self.cameras = Some(Cameras::start(session)?);
        }
        self.is_on = is_wanted;
        Ok(())
    }

    pub fn blend(&self) -> Blend {
        self.open.filter(|_| self.is_on).unwrap_or(self.closed)
    }

    /// For the scene's layer.
    pub fn flags(&self) -> xr::CompositionLayerFlags {
        match self.is_on {
            true => xr::CompositionLayerFlags::BLEND_TEXTURE_SOURCE_ALPHA,
            false => xr::CompositionLayerFlags::EMPTY,
        }
    }

    /// To go under the scene's.
    pub fn layer(&self) -> Option<&xr::CompositionLayerBase<'_, xr::Vulkan>> {
        let cameras = self.cameras.as_ref()?;
        // SAFETY: every layer begins with the base's fields, and this one's handle lives for as long as it is borrowed.
        Some(unsafe { &*std::ptr::from_ref(&cameras.description).cast() })
    }
}

/// They run for as long as this lasts.
struct Cameras {
    description: xr::sys::CompositionLayerPassthroughFB,
    _layer: xr::PassthroughLayerFB,
    _feature: xr::Passthrough,
}

impl Cameras {
    fn start(session: &xr::Session<xr::Vulkan>) -> Result<Self> {
        let running = xr::PassthroughFlagsFB::IS_RUNNING_AT_CREATION;
        let feature = session.create_passthrough(running)?;
        let layer =
            session.create_passthrough_layer(&feature, running, xr::PassthroughLayerPurposeFB::RECONSTRUCTION)?;
        let description = xr::sys::CompositionLayerPassthroughFB {
            ty: xr::sys::CompositionLayerPassthroughFB::TYPE,
            next: std::ptr::null(),
            flags: xr::CompositionLayerFlags::BLEND_TEXTURE_SOURCE_ALPHA,
            space: Default::default(),
            layer_handle: layer.as_raw(),
        };
        Ok(Self { description, _layer: layer, _feature: feature })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_room_is_offered_only_where_it_can_be_shown_and_is_hidden_until_then() {
        assert!(!Passthrough::new(&[Blend::OPAQUE], false).unwrap().is_offered());
        assert!(Passthrough::new(&[Blend::OPAQUE], true).unwrap().is_offered());
        let both = Passthrough::new(&[Blend::ALPHA_BLEND, Blend::OPAQUE], false).unwrap();
        assert_eq!((both.is_offered(), both.blend()), (true, Blend::OPAQUE));
        assert_eq!(Passthrough { is_on: true, ..both }.blend(), Blend::ALPHA_BLEND);
    }
}
