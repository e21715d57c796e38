//! A thread that compiles pipelines.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::pipelines::LazyPipeline;

const MOST_THREADS: usize = 4;
/// A main thread's, since drivers' compilers recurse deeply.
const STACK_BYTES: usize = 8 << 20;

pub(super) struct Worker(JoinHandle<()>);

impl Worker {
    /// The other cores are left to the frames.
    pub(super) fn most() -> usize {
        thread::available_parallelism().map_or(1, |cores| cores.get() / 2).clamp(1, MOST_THREADS)
    }

    pub(super) fn start(
        pipelines: impl Iterator<Item = Arc<LazyPipeline>> + Send + 'static,
    ) -> Option<Self> {
        let work = || pipelines.for_each(|pipeline| _ = pipeline.get());
        thread::Builder::new().stack_size(STACK_BYTES).spawn(work).ok().map(Self)
    }

    pub(super) fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    pub(super) fn join(self) {
        drop(self.0.join());
    }
}
