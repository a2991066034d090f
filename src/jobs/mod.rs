//! Work on other threads, with progress and cancelling.
//!
//! There are two pools. All jobs share rayon's global one, and the frame has the other, so a stroke never queues behind
//! an unwrap. A job's serial part has a plain thread that only lends work to the pool. Running whole jobs in the pool
//! was rejected: a worker that waits in a join takes up whatever is queued, so a save could lie buried under a long
//! unwrap on one stack, and as many long jobs as there are cores would keep all others from starting.

mod job;
mod progress;
mod threads;

pub use job::{Job, catch_panic};
pub use progress::{Cancelled, Progress};
pub use threads::{discard, in_parallel};

#[cfg(test)]
mod tests;
