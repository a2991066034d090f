//! Ending in good order when the system says so, as at a shutdown or on Ctrl+C.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// `wake` is to make the event loop look at `is_requested`. A second signal ends the program at once, in case that
/// loop is stuck.
pub fn listen(wake: impl Fn() + Send + 'static) {
    let listening = ctrlc::set_handler(move || {
        if IS_REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
        wake();
    });
    if let Err(error) = listening {
        log::info!("a signal will end the program without a last recovery copy: {error}");
    }
}

pub fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::Relaxed)
}
