//! Tests that use Planetoid as people and programs do: through its command line, its steps, a window and a headset.

mod arranging;
mod brushes;
mod command_line;
mod common;
mod editing;
mod forces;
mod found;
mod frame;
mod headset;
mod layers;
mod layout;
mod limits;
mod live;
mod models;
mod monado;
mod painting;
mod pictures;
mod play;
mod saving;
mod scene_files;
mod scene_limits;
mod sources;
mod stored_names;
mod walker;
mod window;
mod worlds;
