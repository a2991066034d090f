//! Finding the loader, the runtime and the headset, and saying which of them is missing.

use anyhow::{Result, anyhow, ensure};
use openxr as xr;

const NO_LOADER: &str = if cfg!(windows) {
    "the OpenXR loader was not found. Build with `--features bundled-openxr`, as the download is built"
} else if cfg!(target_os = "macos") {
    "the OpenXR loader was not found, and macOS has no runtime for a headset"
} else {
    "the OpenXR loader was not found. Install it: sudo apt install libopenxr-loader1"
};
const NO_RUNTIME: &str =
    "no OpenXR runtime is running. Start SteamVR, Quest Link or Monado, and make it the active runtime";

/// With the extensions that are switched on.
pub fn connect() -> Result<(xr::Instance, xr::SystemId, xr::ExtensionSet)> {
    let (instance, extensions) = start()?;
    headset_of(&instance).map(|system| (instance, system, extensions))
}

/// The runtime, and then its headset if there is one to ask.
pub fn describe_headset() -> Vec<(&'static str, Result<String>)> {
    let instance = match start() {
        Ok((instance, _)) => instance,
        Err(error) => return vec![("runtime", Err(error))],
    };
    let runtime = instance.properties().map(|own| format!("{} {}", own.runtime_name, own.runtime_version));
    let headset = headset_of(&instance).and_then(|system| {
        let [width, height] = super::eyes::recommended_size(&instance, system)?;
        Ok(format!("{}, {width} by {height} for each eye", instance.system_properties(system)?.system_name))
    });
    vec![("runtime", runtime.map_err(Into::into)), ("headset", headset)]
}

fn start() -> Result<(xr::Instance, xr::ExtensionSet)> {
    let entry = load().ok_or_else(|| anyhow!(NO_LOADER))?;
    let mut offered = entry.enumerate_extensions().map_err(|_| anyhow!(NO_RUNTIME))?;
    ensure!(offered.khr_vulkan_enable2, "the OpenXR runtime cannot take Vulkan pictures (XR_KHR_vulkan_enable2)");
    let mut extensions = xr::ExtensionSet::default();
    extensions.khr_vulkan_enable2 = true;
    extensions.ext_hand_tracking = offered.ext_hand_tracking && !super::is_forced("no-hands");
    extensions.khr_composition_layer_depth = offered.khr_composition_layer_depth && !super::is_forced("no-depth");
    extensions.fb_passthrough = offered.fb_passthrough;
    for switch in super::profiles::PROFILES.iter().filter_map(|profile| profile.extension) {
        *switch(&mut extensions) = *switch(&mut offered);
    }
    let application = xr::ApplicationInfo {
        application_name: "Planetoid",
        api_version: xr::Version::new(1, 0, 0),
        ..Default::default()
    };
    entry.create_instance(&application, &extensions, &[], &()).map(|instance| (instance, extensions)).map_err(|error| {
        log::info!("xrCreateInstance: {error}");
        anyhow!(NO_RUNTIME)
    })
}

fn headset_of(instance: &xr::Instance) -> Result<xr::SystemId> {
    instance.system(xr::FormFactor::HEAD_MOUNTED_DISPLAY).map_err(explain_system)
}

fn explain_system(error: xr::sys::Result) -> anyhow::Error {
    match error {
        xr::sys::Result::ERROR_FORM_FACTOR_UNAVAILABLE | xr::sys::Result::ERROR_FORM_FACTOR_UNSUPPORTED => {
            anyhow!("the OpenXR runtime has no headset. Plug it in and wake it")
        }
        other => other.into(),
    }
}

#[cfg(feature = "bundled-openxr")]
fn load() -> Option<xr::Entry> {
    xr::Entry::linked(&()).ok()
}

/// Distributions ship the versioned name, and the plain one only with their headers.
#[cfg(not(feature = "bundled-openxr"))]
fn load() -> Option<xr::Entry> {
    // SAFETY: the library of either name is the OpenXR loader, and conforms to its specification.
    unsafe {
        xr::Entry::load(&()).or_else(|_| xr::Entry::load_from(std::path::Path::new("libopenxr_loader.so.1"), &()))
    }
    .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runtime_without_a_headset_says_so() {
        assert!(explain_system(xr::sys::Result::ERROR_FORM_FACTOR_UNAVAILABLE).to_string().contains("no headset"));
    }
}
