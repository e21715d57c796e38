//! A still, a clip, an export or a flood's figures that is being made, on a thread and a device of its own.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

use glam::UVec2;

use super::session::Session;
use super::simulate::{self, Figures};
use crate::diagnostic::{Error, Result};
use crate::export::write_pack;
use crate::offline::{self, Clip, Target};
use crate::quality::Quality;
use crate::renderer::Renderer;
use crate::shot::{Aim, Shot};
use crate::world::{Flight, World};

const FPS: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Product {
    Still,
    Clip,
    Export,
    Pack,
    Site,
    /// `simulate`.
    Figures,
}

/// What the user has asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct JobRequest {
    pub product: Product,
    pub size: UVec2,
    pub quality: Quality,
    /// Of a clip, which begins at time 0.
    pub seconds: f64,
    /// Whether a clip flies through the scene's views.
    pub flies: bool,
}

impl JobRequest {
    /// It draws nothing.
    pub(super) const FIGURES: Self = Self {
        product: Product::Figures,
        size: UVec2::ONE,
        quality: Quality::Low,
        seconds: 0.0,
        flies: false,
    };
}

#[derive(Default)]
struct JobProgress {
    done: AtomicU64,
    steps: AtomicU64,
    is_cancelled: AtomicBool,
    figures: OnceLock<Figures>,
}

pub(super) struct Job {
    pub path: PathBuf,
    state: Arc<JobProgress>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Job {
    /// It writes a new file beside the scene. Without ffmpeg, a clip is a folder of frames.
    pub(super) fn start(session: &Session, order: JobRequest) -> Result<Self> {
        let JobRequest { product, size, quality, seconds, flies } = order;
        let world = session.world.clone();
        let shot = Shot {
            size,
            quality,
            resolution: 1.0,
            samples: None,
            show: None,
            probe: None,
            ..session.shot.clone()
        };
        let mut start = Shot { interval: 1.0 / FPS, ..shot };
        if product == Product::Clip {
            start = Shot { time: 0.0, splashes: Vec::new(), called_strikes: Vec::new(), ..start };
            let view = start.view.as_deref();
            if flies {
                let leg = seconds / (world.scene.keys.view.len() + 1) as f64;
                start.aim = Aim::Flight(Arc::new(Flight::new(&world, view, 0.0, leg)?));
            } else if session.is_view_moving() {
                start.aim = Aim::View;
            }
        }
        let frames = 0..((seconds * FPS).round() as u32).max(1);
        let (extension, target) = match product {
            Product::Still => ("png", Some(Target::Png)),
            Product::Clip if offline::has_ffmpeg() => ("mp4", Some(Target::Video { frames })),
            Product::Clip => ("frames", Some(Target::Folder { frames, resume: false })),
            Product::Export => ("engine", None),
            Product::Pack => (crate::pack::EXTENSION, None),
            Product::Site => ("site", None),
            Product::Figures => ("results", None),
        };
        let (path, state) =
            (session.document.new_path(extension), Arc::new(JobProgress::default()));
        let (output, shared) = (path.clone(), state.clone());
        let other = session.document.new_path("before");
        let is_sent = matches!(product, Product::Pack | Product::Site);
        let sent = is_sent.then(|| session.scene_to_send()).transpose()?;
        let thread = std::thread::spawn(move || {
            let progress = &mut |done, steps| {
                shared.done.store(done, Relaxed);
                shared.steps.store(steps, Relaxed);
                // Once it is all done, there is nothing to gain by throwing it away.
                if shared.is_cancelled.load(Relaxed) && done < steps {
                    Err(Error::new("Cancelled"))
                } else {
                    Ok(())
                }
            };
            match target {
                Some(target) => target.write(
                    &mut Renderer::new()?.with_bake_cache(),
                    &Clip { world: &world, start, fps: FPS },
                    &output,
                    progress,
                ),
                None if let Some(scene) = sent => {
                    let world = World::reload(&scene, Some(&world), &|_| ())?;
                    if product == Product::Pack {
                        return progress(0, 1).and_then(|()| write_pack(&world, &output));
                    }
                    let start = Shot::new(&world, start.view.as_deref())?.at_time(start.time);
                    offline::export_site(&world, &start, None, &output, progress)
                }
                None if product == Product::Figures => {
                    simulate::run(&world, [&other, &output], progress)
                        .map(|figures| drop(shared.figures.set(figures)))
                }
                None => offline::export(&world, &start, &output, None, progress),
            }
        });
        Ok(Self { path, state, thread: Some(thread) })
    }

    /// From 0 to 1.
    pub(super) fn share_done(&self) -> f32 {
        self.state.done.load(Relaxed) as f32 / self.state.steps.load(Relaxed).max(1) as f32
    }

    /// It stops after the frame or the step that it is on.
    pub(super) fn cancel(&self) {
        self.state.is_cancelled.store(true, Relaxed);
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.state.is_cancelled.load(Relaxed)
    }

    /// What it found, if it ran `simulate`.
    pub(super) fn figures(&self) -> Option<Figures> {
        self.state.figures.get().cloned()
    }

    /// Its outcome, once it has ended.
    pub(super) fn poll(&mut self) -> Option<Result<()>> {
        let outcome = self.thread.take_if(|thread| thread.is_finished())?.join();
        Some(outcome.unwrap_or_else(|_| Err(Error::new("a fault in eyewall stopped it"))))
    }
}

impl Drop for Job {
    /// It is waited for, so that it takes its drafts away.
    fn drop(&mut self) {
        self.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;
    use crate::viewer::session::tests::open;

    #[test]
    fn a_pack_has_the_unsaved_edits_and_the_camera() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.toml"), "ocean = {}").unwrap();
        let mut session = open(Scene::open(folder.path().join("a.toml")).unwrap());
        session.edit(&[("wind.speed".to_owned(), 17.into())]).unwrap();
        session.shot.camera.position.y = 321.0;
        let order = JobRequest { product: Product::Pack, ..JobRequest::FIGURES };
        let mut job = Job::start(&session, order).unwrap();
        job.thread.take().unwrap().join().unwrap().unwrap();
        let sent = World::load(&Scene::open(folder.path().join("a.eyewall")).unwrap()).unwrap();
        assert_eq!(sent.scene.keys.wind.speed, 17.0);
        assert_eq!(sent.view(None, 0.0).unwrap().camera.position.y, 321.0);
    }

    #[test]
    fn a_cancelled_job_leaves_no_file() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.toml"), "").unwrap();
        let session = open(Scene::open(folder.path().join("a.toml")).unwrap());
        for product in [Product::Still, Product::Clip] {
            let order = JobRequest {
                product,
                size: UVec2::splat(16),
                quality: Quality::Low,
                seconds: 1e4,
                flies: false,
            };
            let path = Job::start(&session, order).unwrap().path.clone();
            assert!(!path.is_file(), "{path:?}");
        }
    }
}
