pub mod checked;
pub mod forces;
pub mod formats;
pub mod geometry;
pub mod jobs;
pub mod material;
pub mod paint;
pub mod scene;
