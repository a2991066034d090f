//! What this machine has of all that Planetoid can use, and what to do about the rest.

use crate::host::describe_headset;
use crate::profile::Profile;
use crate::render::Gpu;

pub fn report() -> Vec<String> {
    let mut rows = vec![("planetoid", env!("CARGO_PKG_VERSION").to_owned())];
    match Gpu::open(Gpu::new_instance(), None) {
        Ok(gpu) => rows.extend(graphics(&gpu)),
        Err(error) => rows.push(("adapter", format!("missing: {error:#}"))),
    }
    if cfg!(target_os = "linux") {
        let named = ["WAYLAND_DISPLAY", "DISPLAY"]
            .into_iter()
            .find_map(|name| std::env::var(name).ok().filter(|own| !own.is_empty()));
        let advice =
            "missing: a window needs X11 or Wayland. `--headless`, `render`, `inspect` and `export` work without";
        rows.push(("display", named.unwrap_or(advice.into())));
    }
    let described = describe_headset().into_iter();
    rows.extend(described.map(|(what, found)| (what, found.unwrap_or_else(|error| format!("missing: {error:#}")))));
    let folder = Profile::of_user().map(|profile| profile.folder().display().to_string());
    rows.push((
        "settings",
        folder.unwrap_or("missing: there is no home folder, so nothing is kept or recovered".into()),
    ));
    rows.into_iter().map(|(what, found)| format!("{what:10} {found}")).collect()
}

fn graphics(gpu: &Gpu) -> Vec<(&'static str, String)> {
    let (info, limits) = (gpu.adapter.get_info(), gpu.device.limits());
    let eyes = if gpu.device.features().contains(Gpu::BOTH_EYES_AT_ONCE) {
        "both eyes in one pass"
    } else {
        "each eye in turn"
    };
    let (side, mebibytes) = (limits.max_texture_dimension_2d, limits.max_buffer_size >> 20);
    let mut rows = vec![
        ("adapter", format!("{}, through {:?}", info.name, info.backend)),
        ("driver", format!("{} {}", info.driver, info.driver_info)),
        ("limits", format!("textures of {side} pixels on a side, buffers of {mebibytes} MiB, {eyes}")),
    ];
    let advice =
        "it draws in software, which is too slow for a headset. If there is a graphics card, install its driver";
    rows.extend(gpu.is_software().then(|| ("speed", advice.into())));
    rows
}
