//! Loads a world on another thread, so that the window keeps drawing.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use crate::diagnostic::{Error, Result};
use crate::scene::Scene;
use crate::world::World;

/// A load that ends sooner is not worth mentioning.
const NOTICEABLE: Duration = Duration::from_millis(300);

enum News {
    Stage(String),
    Done(Box<Result<World>>),
}

/// Dropping it abandons the result.
pub(super) struct Load {
    news: Receiver<News>,
    stage: String,
    began: Instant,
}

impl Load {
    /// It shares with `previous` what has not changed, which makes most edits instant.
    pub(super) fn start(scene: &Scene, previous: Option<&World>) -> Self {
        let (sender, news) = channel();
        let (scene, previous) = (scene.clone(), previous.cloned());
        std::thread::spawn(move || {
            let on_stage = |stage: &str| drop(sender.send(News::Stage(stage.to_owned())));
            let world = World::reload(&scene, previous.as_ref(), &on_stage);
            drop(sender.send(News::Done(Box::new(world))));
        });
        Self { news, stage: "loading".to_owned(), began: Instant::now() }
    }

    /// The outcome, if it comes before the load is `patience` old.
    pub(super) fn finish(&mut self, patience: Duration) -> Option<Result<World>> {
        loop {
            match self.news.recv_timeout(patience.saturating_sub(self.began.elapsed())) {
                Ok(News::Stage(stage)) => self.stage = stage,
                Ok(News::Done(world)) => return Some(*world),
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
