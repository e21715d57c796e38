//! The queue of pipelines that workers compile, so that the thread that declares frames need not.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

#[cfg(target_arch = "wasm32")]
use super::browser::Worker;
use super::locked;
use super::pipelines::LazyPipeline;
#[cfg(not(target_arch = "wasm32"))]
use super::worker::Worker;

#[derive(Default)]
pub(super) struct Compiler {
    queue: Arc<Mutex<VecDeque<Arc<LazyPipeline>>>>,
    /// Each ends when it finds the queue empty.
    workers: Vec<Worker>,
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

    /// Starts workers for what is queued, and says whether any is at work.
    pub(super) fn poll(&mut self) -> bool {
        self.workers.retain(|worker| !worker.is_finished());
        if !locked(&self.queue).is_empty() {
            for _ in self.workers.len()..Worker::most() {
                let queue = self.queue.clone();
                let next = move || locked(&queue).pop_front();
                self.workers.extend(Worker::start(std::iter::from_fn(next)));
            }
        }
        !self.workers.is_empty()
    }
}

impl Drop for Compiler {
    /// A driver may crash if the process ends while it compiles.
    fn drop(&mut self) {
        locked(&self.queue).clear();
        self.workers.drain(..).for_each(Worker::join);
    }
}
