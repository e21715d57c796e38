//! Long work on another thread, such as loading a world, so that the window keeps drawing.

use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError, channel};
use std::time::Duration;

use web_time::Instant;

use super::platform::{self, IN_BROWSER};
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
        let names_model =
            |it: &Scene| it.keys.paths().iter().any(|path| it.locate(path).is_builtin());
        let needs_models = IN_BROWSER
            && (names_model(&scene)
                || matches!(scene.compared(), Ok(Some((it, _))) if names_model(&it)));
        Self::spawn("loading", needs_models, move |on_stage| {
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
        Self::spawn(stage, false, work)
    }

    fn spawn(
        stage: &str,
        needs_models: bool,
        work: impl FnOnce(&(dyn Fn(&str) + Sync)) -> Result<T> + Send + 'static,
    ) -> Self {
        let (sender, news) = channel();
        platform::spawn(needs_models, move |readiness| {
            let on_stage = |stage: &str| drop(sender.send(News::Stage(stage.to_owned())));
            let outcome = readiness.and_then(|()| work(&on_stage));
            drop(sender.send(News::Done(Box::new(outcome))));
        });
        Self { news, stage: stage.to_owned(), began: Instant::now() }
    }

    /// The outcome, if it comes before the load is `patience` old.
    pub(super) fn finish(&mut self, patience: Duration) -> Option<Result<T>> {
        loop {
            match self.receive(patience.saturating_sub(self.began.elapsed())) {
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

    fn receive(&self, wait: Duration) -> Result<News<T>, RecvTimeoutError> {
        match self.news.try_recv() {
            Ok(news) => Ok(news),
            Err(TryRecvError::Disconnected) => Err(RecvTimeoutError::Disconnected),
            Err(TryRecvError::Empty) if IN_BROWSER => Err(RecvTimeoutError::Timeout),
            Err(TryRecvError::Empty) => self.news.recv_timeout(wait),
        }
    }

    pub(super) fn progress(&self) -> Option<String> {
        let elapsed = self.began.elapsed();
        (elapsed > NOTICEABLE).then(|| format!("{}… {} s", self.stage, elapsed.as_secs()))
    }
}
