use std::collections::HashSet;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Barrier};
use std::thread::{self, ThreadId};

use anyhow::Context;
use rayon::prelude::*;

use super::*;

/// Every thread of the pool that a parallel section would use from here.
fn workers() -> HashSet<ThreadId> {
    in_parallel(2, || rayon::broadcast(|_| thread::current().id())).into_iter().collect()
}

#[test]
fn dropping_a_job_stops_it() {
    let (sender, receiver) = channel();
    drop(Job::spawn(move |progress| {
        while progress.reach(0.5).is_ok() {
            thread::yield_now();
        }
        Ok(sender.send("stopped")?)
    }));
    assert_eq!(receiver.recv(), Ok("stopped"));
}

#[test]
fn cancelling_is_known_by_its_type_under_any_context() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(progress.reach(0.5).unwrap_err().to_string(), "cancelled");
    assert!(progress.reach(0.5).context("duck.glb").unwrap_err().is::<Cancelled>());
    assert!(!anyhow::anyhow!("cancelled").is::<Cancelled>());
}

#[test]
fn progress_never_steps_back_or_passes_the_end() {
    let progress = Progress::default();
    let shown = [-0.0, 0.25, 0.7, 0.1, f32::NAN, -1.0, 0.8, 3.0].map(|share| {
        progress.reach(share).unwrap();
        progress.share_done()
    });
    assert_eq!(shown, [0.0, 0.25, 0.7, 0.7, 0.7, 0.7, 0.8, 1.0]);
}

#[test]
fn jobs_share_one_pool_and_the_frame_has_another() {
    let [first, second] = [(); 2].map(|()| Job::spawn(|_| Ok(workers())).wait().unwrap());
    assert_eq!(first, second);
    assert!(first.is_disjoint(&workers()));
}

#[test]
fn a_full_pool_holds_up_neither_the_frame_nor_serial_jobs_nor_freeing() {
    struct Reporter(Sender<ThreadId>);
    impl Drop for Reporter {
        fn drop(&mut self) {
            self.0.send(thread::current().id()).unwrap();
        }
    }

    let gate = Arc::new(Barrier::new(rayon::current_num_threads() + 1));
    let shared = gate.clone();
    let hog = Job::spawn(move |_| Ok(rayon::broadcast(|_| [shared.wait(), shared.wait()]).len()));
    gate.wait();

    let sum: u32 = in_parallel(100, || (1..=100).into_par_iter().sum());
    let nested = Job::spawn(|_| Job::spawn(|_| Ok("saved")).wait()).wait();
    let (sender, receiver) = channel();
    discard(Reporter(sender));
    let freed_on = receiver.recv();

    gate.wait();
    hog.wait().unwrap();
    assert_eq!((sum, nested.unwrap()), (5050, "saved"));
    assert_ne!(freed_on.unwrap(), thread::current().id());
}

#[test]
fn a_panic_becomes_an_error() {
    let job = Job::<()>::spawn(|_| panic!("on purpose"));
    assert_eq!(job.wait().unwrap_err().to_string(), "an internal error stopped the work");
    assert!(catch_panic(|| panic!("on purpose")).is_err());
    assert_eq!(catch_panic(|| 7).unwrap(), 7);
}
