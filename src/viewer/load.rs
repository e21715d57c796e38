//! Long work on another thread, such as loading a world, so that the window keeps drawing.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use crate::diagnostic::{Error, Result};
use crate::renderer::Renderer;
use crate::scene::Scene;
use crate::world::World;

/// A load that ends sooner is not worth mentioning.
const NOTICEABLE: Duration = Duration::from_millis(300);

enum News<T> {
    Stage(String),
    Done(Box<Result<T>>),
}

/// Dropping it abandons the result.
pub(super) struct Load<T = World> {
    news: Receiver<News<T>>,
    stage: String,
    began: Instant,
}

impl Load {
    /// It shares with `previous` what has not changed, which makes most edits instant.
    pub(super) fn start(scene: &Scene, previous: Option<&World>) -> Self {
        let (scene, previous) = (scene.clone(), previous.cloned());
        Self::of("loading", move |on_stage| {
            let world = World::reload(&scene, previous.as_ref(), on_stage)?;
            Renderer::check(&world).map(|()| world)
        })
    }
}

impl<T: Send + 'static> Load<T> {
    /// `work` may name each later stage as it comes to it.
    pub(super) fn of(
        stage: &str,
        work: impl FnOnce(&(dyn Fn(&str) + Sync)) -> Result<T> + Send + 'static,
    ) -> Self {
        let (sender, news) = channel();
        std::thread::spawn(move || {
            let outcome = work(&|stage| drop(sender.send(News::Stage(stage.to_owned()))));
            drop(sender.send(News::Done(Box::new(outcome))));
        });
        Self { news, stage: stage.to_owned(), began: Instant::now() }
    }

    /// The outcome, if it comes before the load is `patience` old.
    pub(super) fn finish(&mut self, patience: Duration) -> Option<Result<T>> {
        loop {
            match self.news.recv_timeout(patience.saturating_sub(self.began.elapsed())) {
                Ok(News::Stage(stage)) => self.stage = stage,
                Ok(News::Done(outcome)) => return Some(*outcome),
                Err(RecvTimeoutError::Timeout) => return None,
                Err(RecvTimeoutError::Disconnected) => {
                    return Some(Err(Error::new(format!(
                        "a fault in eyewall stopped it {}",
                        self.stage
                    ))));
                }
            }
        }
    }

    pub(super) fn progress(&self) -> Option<String> {
        let elapsed = self.began.elapsed();
        (elapsed > NOTICEABLE).then(|| format!("{}… {} s", self.stage, elapsed.as_secs()))
    }
}
