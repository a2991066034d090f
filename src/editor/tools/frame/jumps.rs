//! Where a jump and a running jump would go from the point under the pointer, the way that the pointer last moved.

use crate::editor::tools::Workbench;
use crate::geometry::{Vec3, circle, unit};
use crate::input::Pointer;
use crate::material::Srgb;
use crate::physics::Jump;
use crate::render::Overlay;

const COLORS: [Srgb; 2] = [Srgb::hex(0x5fe3c0), Srgb::hex(0xffd43b)];
const LOST: Srgb = Srgb::hex(0xff7a85);

pub struct JumpPreview {
    feet: Vec3,
    forward: Vec3,
    /// Where the pointer was when `forward` was last taken.
    since: Vec3,
    /// At a walk, and at a run.
    jumps: [Jump; 2],
}

impl JumpPreview {
    pub fn under(bench: &Workbench, pointer: &Pointer, before: Option<Self>) -> Option<Self> {
        let (world, player) = (bench.simulation.world(), bench.scene().player);
        let is_wanted = bench.viewpoint.options.jumps && world.is_ready() && !pointer.is_pressed;
        let ground = is_wanted.then(|| bench.under(pointer, false, |_| true))??;
        let (feet, across) = (ground.point, pointer.facing * Vec3::x());
        let (forward, since) = match before {
            Some(before) if before.feet == feet => return Some(before),
            Some(before) if (feet - before.since).norm() < pointer.handle_size(feet) * 3.0 => {
                (before.forward, before.since)
            }
            _ => (before.and_then(|before| unit(feet - before.since)).unwrap_or(across), feet),
        };
        let jumps = [false, true].map(|run| Jump::predict(world, player, feet, ground.normal, forward, run));
        Some(Self { feet, forward, since, jumps })
    }

    pub fn words(&self, bench: &Workbench) -> String {
        let [walking, running] = self.jumps.each_ref().map(|jump| match jump.landing {
            Some((feet, _)) => {
                bench.ground_at(feet).map_or("lands".into(), |ground| format!("lands on {}", ground.name()))
            }
            None => "is lost".into(),
        });
        format!("A jump {walking}; a running jump {running}")
    }

    pub fn draw(&self, bench: &Workbench, overlay: &mut Overlay) {
        for (jump, color) in self.jumps.iter().zip(COLORS) {
            overlay.line(jump.path.iter().copied(), jump.landing.map_or(LOST, |_| color).linear(1.0), 2.5);
            if let Some((feet, up)) = jump.landing {
                overlay.line(circle(feet, up, bench.scene().player.radius()), color.linear(1.0), 2.5);
            }
        }
    }
}
