//! Meshes, shapes, rays, closest points, UV analysis and unwrapping.

mod adjacency;
mod binding;
mod bounds;
mod copies;
mod fit;
mod math;
mod mesh;
pub mod outline;
pub mod shading;
pub mod shape;
mod sides;
mod solid;
mod surface;
mod tracer;
mod transform;
mod triangle_tree;
mod trickle;
mod unwrap;
pub mod uv;
pub mod volume;

pub use adjacency::{Adjacency, Fold};
pub use binding::{Binding, MorphTarget, Posing, Weighing, at_rest};
pub use bounds::Bounds;
pub use copies::Copies;
pub use fit::fit;
pub use math::*;
pub use mesh::{Mesh, Topology, UV_SETS};
pub use outline::circle;
pub use shape::Shape;
pub use solid::{Nearest, Solid};
#[cfg(feature = "internals")]
pub use surface::closest_on_segment;
pub use surface::{Hit, Surface, face_normal, weights_on};
pub use tracer::{PACKET, Packet, Sought, Tracer};
pub use transform::{Affine, Placement, Pose, Transform};
pub use trickle::{Droplet, trickle};
pub use unwrap::unwrap;
pub use volume::Volume;
