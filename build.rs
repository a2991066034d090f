//! What a Windows program needs beside its code: an icon, a manifest, and what the OpenXR loader links to.

use std::env;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=packaging");
    let is = |name: &str, value: &str| env::var(name).is_ok_and(|own| own == value);
    if !is("CARGO_CFG_TARGET_OS", "windows") {
        return Ok(());
    }
    // The main thread gets the 8 MiB of stack that it has on Linux and macOS.
    if is("CARGO_CFG_TARGET_ENV", "msvc") {
        println!("cargo::rustc-link-arg=/STACK:8388608");
    } else {
        println!("cargo::rustc-link-arg=-Wl,--stack,8388608");
        if is("CARGO_FEATURE_BUNDLED_OPENXR", "1") {
            for argument in "-Wl,-Bstatic -lstdc++ -lpthread -lgcc_eh -lgcc -lmingwex -lmsvcrt -lkernel32".split(' ') {
                println!("cargo::rustc-link-arg={argument}");
            }
        }
    }
    winresource::WindowsResource::new()
        .set("ProductName", "Planetoid")
        .set("FileDescription", "Planetoid")
        .set_icon("packaging/planetoid.ico")
        .set_manifest_file("packaging/planetoid.manifest")
        .compile()
}
