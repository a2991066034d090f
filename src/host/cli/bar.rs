//! A progress bar for long work, where standard error is a terminal.

use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::jobs::Progress;

/// Quicker work shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);
const PERIOD: Duration = Duration::from_millis(80);

pub fn with_bar<T>(words: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let (progress, (working, ended)) = (&Progress::default(), channel::<()>());
    let watch = move || {
        let goes_on = |wait: Duration| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
        if goes_on(PATIENCE) {
            let style = ProgressStyle::with_template("{msg} {bar:32} {percent:>3}% {elapsed}");
            let bar =
                ProgressBar::new(100).with_message(words).with_style(style.unwrap_or(ProgressStyle::default_bar()));
            while goes_on(PERIOD) {
                bar.set_position(bar.position().max((progress.share_done() * 100.0) as u64));
                bar.tick();
            }
            bar.finish_and_clear();
        }
    };
    std::thread::scope(|scope| {
        let _working = working;
        if std::io::stderr().is_terminal() {
            scope.spawn(watch);
        }
        work(progress)
    })
}
