//! A play head. It reads ahead of itself on other threads, so that a window never waits for a file.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use super::interval::Laid;
use super::peaks::Scan;
use super::{Drift, Drifter, History, Interval, Playback};
use crate::diagnostic::{Error, Result};
use crate::world::{Flow, Shared};

/// Intervals that are kept: this one and the next.
const KEPT: usize = 2;

/// The flood at one moment.
pub struct Shown {
    /// Simulated seconds. While a file is being read, they are not yet those that were asked for.
    pub time: f64,
    pub interval: Arc<Interval>,
    /// Water is shown as soon as it is read, so after a long jump this is of another interval at first.
    pub history: Option<Arc<History>>,
    pub drifts: Vec<Drift>,
    pub is_exact: bool,
}

pub struct Player {
    playback: Shared<Playback>,
    drifters: Vec<Drifter>,
    intervals: Worker<Vec<Laid>, Interval>,
    histories: Worker<Scan, History>,
    last: Option<(Arc<Interval>, Option<Arc<History>>, f64)>,
}

impl Player {
    /// None for a flow that is solved.
    pub fn new(flow: &Flow, drifters: &[Drifter]) -> Option<Self> {
        Some(Self {
            playback: flow.playback.clone()?,
            drifters: drifters.to_vec(),
            intervals: Worker::new(Vec::new(), lay_interval),
            histories: Worker::new(
                Scan::new(drifters, flow.wet_depth, flow.duration),
                Scan::toward,
            ),
            last: None,
        })
    }

    /// If it `waits`, the result depends on the time alone. If not, it is the nearest that is to hand.
    pub fn seek(&mut self, time: f64, waits: bool) -> Result<Shown> {
        let playback = &self.playback;
        let (index, _) = playback.locate(time);
        let interval = self.intervals.get(playback, index, waits)?;
        let history = self.histories.get(playback, index, waits)?;
        let is_exact = interval.is_some() && history.is_some();
        let (last_interval, last_history, last_time) = match self.last.take() {
            Some(last) => last,
            None => match &interval {
                Some(interval) => (interval.clone(), None, time),
                None => (Arc::new(Interval::new(playback, [&playback.laid(0)?; 2])), None, 0.0),
            },
        };
        let (interval, time) = match interval {
            Some(interval) => (interval, time),
            None if time > last_time => (last_interval.clone(), last_interval.span[1].min(time)),
            None => (last_interval, last_time),
        };
        let history = history.or(last_history);
        let drift = |(number, drifter): (usize, &Drifter)| {
            let at_rest = [drifter.at_rest()];
            let track = history.as_ref().map_or((&at_rest[..], 0.0), |it| {
                (&it.tracks[number][..], super::share_of(it.span, time))
            });
            playback.drift(drifter, track, (&interval, interval.share(time)))
        };
        let drifts = self.drifters.iter().enumerate().map(drift).collect();
        self.last = Some((interval.clone(), history.clone(), time));
        Ok(Shown { time, interval, history, drifts, is_exact })
    }
}

/// `laid` keeps both of its ends, since the next interval, or the one before, shares one.
fn lay_interval(
    laid: &mut Vec<Laid>,
    playback: &Playback,
    index: usize,
) -> Result<Option<Interval>> {
    let ends = playback.ends(index);
    laid.retain(|it| ends.contains(&it.index));
    let [start, end] = ends.map(|end| {
        laid.iter().find(|it| it.index == end).cloned().map_or_else(|| playback.laid(end), Ok)
    });
    *laid = vec![start?, end?];
    Ok(Some(Interval::new(playback, [&laid[0], &laid[1]])))
}

/// Some of the work toward an interval's value, which it gives once that is whole.
type Work<S, T> = fn(&mut S, &Playback, usize) -> Result<Option<T>>;
/// The state that a job took, and what it made.
type Done<S, T> = (S, Result<Option<T>>);

/// Makes a value for the interval that is wanted, and then for the next. It does one job at once.
struct Worker<S, T> {
    work: Work<S, T>,
    /// The job that is under way has it.
    state: Option<S>,
    job: Option<(usize, Receiver<Done<S, T>>)>,
    /// With the newest last. An error is kept until its interval is wanted.
    made: Vec<(usize, Result<Arc<T>>)>,
}

impl<S: Send + 'static, T: Send + Sync + 'static> Worker<S, T> {
    fn new(state: S, work: Work<S, T>) -> Self {
        Self { work, state: Some(state), job: None, made: Vec::new() }
    }

    fn find(&self, index: usize) -> Option<Result<Arc<T>>> {
        self.made.iter().find(|it| it.0 == index).map(|it| it.1.clone())
    }

    fn get(
        &mut self,
        playback: &Shared<Playback>,
        index: usize,
        waits: bool,
    ) -> Result<Option<Arc<T>>> {
        self.receive(index, waits)?;
        while waits && self.find(index).is_none() {
            self.begin(playback, index, true);
            self.receive(index, true)?;
        }
        let intervals = (index..playback.seconds().len() - 1).skip(1).take(1);
        let missing = [index].into_iter().chain(intervals).find(|&it| self.find(it).is_none());
        if let Some(missing) = missing.filter(|_| !waits) {
            // A browser has no threads, so there it does a little in each frame.
            self.begin(playback, missing, cfg!(target_arch = "wasm32"));
            self.receive(index, false)?;
        }
        self.find(index).transpose()
    }

    /// Unless a job is under way.
    fn begin(&mut self, playback: &Shared<Playback>, index: usize, is_on_this_thread: bool) {
        let Some(mut state) = self.state.take() else { return };
        let ((sender, receiver), work, playback) = (channel(), self.work, playback.clone());
        let job = move || {
            let made = work(&mut state, &playback, index);
            drop(sender.send((state, made)));
        };
        self.job = Some((index, receiver));
        if is_on_this_thread { job() } else { drop(std::thread::spawn(job)) }
    }

    fn receive(&mut self, wanted: usize, waits: bool) -> Result<()> {
        let Some((index, receiver)) = &self.job else { return Ok(()) };
        let received =
            if waits { receiver.recv().map_err(TryRecvError::from) } else { receiver.try_recv() };
        let (state, made) = match received {
            Ok(done) => done,
            Err(TryRecvError::Empty) => return Ok(()),
            Err(TryRecvError::Disconnected) => {
                return Err(Error::new("a fault in eyewall stopped it reading flow.results"));
            }
        };
        self.made.extend(made.transpose().map(|made| (*index, made.map(Arc::new))));
        if self.made.len() > KEPT {
            drop(self.made.remove(usize::from(self.made[0].0 == wanted)));
        }
        (self.state, self.job) = (Some(state), None);
        Ok(())
    }
}
