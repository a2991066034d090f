//! The threads that last: the frame's pool, and one that frees memory.

use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::mpsc::{Sender, channel};

use rayon::{ThreadPool, ThreadPoolBuilder};

thread_local! {
    static IS_JOB: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn mark_as_job() {
    IS_JOB.set(true);
}

/// Runs a section that shares out `parts` pieces of work with rayon, in the pool of whoever calls: a job's or the
/// frame's. Any such section that a frame can reach belongs in here, or the frame would wait for the jobs' pool.
pub fn in_parallel<T: Send>(parts: usize, section: impl FnOnce() -> T + Send) -> T {
    static FRAME_POOL: LazyLock<Option<ThreadPool>> =
        LazyLock::new(|| ThreadPoolBuilder::new().thread_name(|index| format!("frame {index}")).build().ok());

    let has_pool = IS_JOB.get() || rayon::current_thread_index().is_some();
    // rayon does a single piece on the calling thread, which is quicker than waking another.
    if has_pool || parts <= 1 {
        return section();
    }
    match &*FRAME_POOL {
        Some(pool) => pool.install(section),
        None => section(),
    }
}

/// Drops a value on another thread, because giving much memory back to the system takes longer than a frame.
pub fn discard(value: impl Send + 'static) {
    // Not the jobs' pool, where the memory would stay taken for as long as that is busy.
    static DISCARDED: LazyLock<Sender<Box<dyn Send>>> = LazyLock::new(|| {
        let (sender, receiver) = channel();
        _ = std::thread::Builder::new().name("discard".into()).spawn(move || receiver.into_iter().for_each(drop));
        sender
    });

    // If that thread is missing, the value comes back in the error and is dropped here.
    _ = DISCARDED.send(Box::new(value));
}
