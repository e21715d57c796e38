//! Threads that compile pipelines, so that the thread that declares frames need not.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::locked;
use super::pipelines::LazyPipeline;

const MOST_THREADS: usize = 4;
/// A main thread's, since drivers' compilers recurse deeply.
const STACK_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Compiler {
    queue: Arc<Mutex<VecDeque<Arc<LazyPipeline>>>>,
    /// Each ends when it finds the queue empty.
    threads: Vec<JoinHandle<()>>,
}

impl Compiler {
    /// Urgent ones go before all that are queued.
    pub(super) fn enqueue<'a>(
        &mut self,
        pipelines: impl DoubleEndedIterator<Item = &'a Arc<LazyPipeline>>,
        is_urgent: bool,
    ) {
        let missing = pipelines.filter(|it| !it.is_compiled()).cloned();
        let mut queue = locked(&self.queue);
        match is_urgent {
            true => missing.rev().for_each(|it| queue.push_front(it)),
            false => queue.extend(missing),
        }
        drop(queue);
        self.poll();
    }

    /// Starts threads for what is queued, and says whether any is at work.
    pub(super) fn poll(&mut self) -> bool {
        self.threads.retain(|thread| !thread.is_finished());
        if !locked(&self.queue).is_empty() {
            // The other cores are left to the frames.
            let most = thread::available_parallelism().map_or(1, |cores| cores.get() / 2);
            for _ in self.threads.len()..most.clamp(1, MOST_THREADS) {
                let queue = self.queue.clone();
                let work = move || {
                    let next = || locked(&queue).pop_front();
                    std::iter::from_fn(next).for_each(|pipeline| _ = pipeline.get());
                };
                self.threads.extend(thread::Builder::new().stack_size(STACK_BYTES).spawn(work));
            }
        }
        !self.threads.is_empty()
    }
}

impl Drop for Compiler {
    /// A driver may crash if the process ends while it compiles.
    fn drop(&mut self) {
        locked(&self.queue).clear();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
