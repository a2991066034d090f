//! XInput's pens, which XWayland has too.

use winit::event::WindowEvent;
use x11rb::protocol::xinput::{ConnectionExt as _, Device, DeviceType, ValuatorMode};
use x11rb::protocol::xproto::{Atom, ConnectionExt as _};
use x11rb::rust_connection::RustConnection;

use super::Nib;

/// A connection of its own, and the name of the axis of pressure.
pub struct Tablets(Option<(RustConnection, Atom)>);

impl Default for Tablets {
    fn default() -> Self {
        let connect = || {
            let (server, _) = x11rb::connect(None).ok()?;
            server.xinput_xi_query_version(2, 0).ok()?.reply().ok()?;
            let pressure = server.intern_atom(false, b"Abs Pressure").ok()?.reply().ok()?.atom;
            Some((server, pressure))
        };
        Self(connect())
    }
}

impl Tablets {
    /// The pointer takes on the axes of whichever device moved it last. A touchpad has a pressure too, but moves by steps.
    pub fn nib(&self, _: &WindowEvent) -> Option<Nib> {
        let (server, pressure) = self.0.as_ref()?;
        let query = |device: u16| Some(server.xinput_xi_query_device(device).ok()?.reply().ok()?.infos);
        let pointer =
            query(Device::ALL_MASTER.into())?.into_iter().find(|own| own.type_ == DeviceType::MASTER_POINTER)?;
        let mut axes = pointer.classes.iter().filter_map(|class| Some((class.sourceid, class.data.as_valuator()?)));
        let (source, axis) = axes.find(|(_, axis)| axis.label == *pressure && axis.mode == ValuatorMode::ABSOLUTE)?;
        let [least, most, now] = [axis.min, axis.max, axis.value].map(|value| f64::from(value.integral));
        let name = String::from_utf8_lossy(&query(source)?.first()?.name).to_lowercase();
        (most > least).then(|| Nib { pressure: (now - least) / (most - least), is_eraser: name.contains("eraser") })
    }
}
