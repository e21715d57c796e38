//! Giving freed memory back to the system.
//!
//! Loading a world and compiling its shaders leave holes among the allocations that last. glibc
//! keeps their pages, so a process that opens one scene after another grows though nothing leaks.

use crate::world::World;

/// The first frame of a world frees the last one's bakes, and the driver lets go of them in the next.
const SETTLED_FRAME: u32 = 3;

#[derive(Default)]
pub(super) struct Trimmer {
    /// What tells one load from another.
    world: (u64, Option<u64>),
    frames: u32,
}

impl Trimmer {
    pub(super) fn on_frame(&mut self, world: &World) {
        let world = (world.models.id, world.ground.as_ref().map(|ground| ground.id));
        if std::mem::replace(&mut self.world, world) != world {
            self.frames = 0;
        }
        self.frames = self.frames.saturating_add(1);
        if self.frames == SETTLED_FRAME {
            trim();
        }
    }
}

fn trim() {
    // SAFETY: it takes no pointer, and locks each arena that it works on.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
