//! What the page and the viewer tell each other. web/page/types.d.ts has the same types.

use std::path::PathBuf;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::camera::Camera;
use crate::diagnostic::{Error, Result, suggest};
use crate::options::Options;
use crate::quality::Quality;
use crate::shot::Aim;
use crate::viewer::app::App;
use crate::viewer::fly_camera::{kept_in_bounds, turn};
use crate::viewer::keys::Action;
use crate::viewer::screen::FRAMES_IN_FLIGHT;

#[derive(Deserialize)]
pub(super) struct Settings {
    view: Option<String>,
    time: f64,
    quality: Option<String>,
    /// Effects.
    off: Vec<String>,
}

impl Settings {
    pub(super) fn options(self) -> Result<Options> {
        let Self { view, time, quality, off } = self;
        let find = |name: String| {
            Quality::ALL.into_iter().find(|it| it.name() == name).ok_or_else(|| {
                let hint = suggest(&name, Quality::ALL.map(Quality::name));
                Error::new(format!("there is no quality called {name}; {hint}"))
            })
        };
        let quality = quality.map(find).transpose()?;
        Ok(Options { view, time, quality, off, ..Options::default() })
    }
}

/// Position, and then bearing, pitch and field of view in degrees.
type Pose = [f64; 6];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Command {
    /// One past the last is the scene's own camera.
    View(usize),
    Camera(Pose),
    Time(f64),
    Paused(bool),
    Lightning(bool),
    Panel(bool),
    DynamicResolution(bool),
    Open(PathBuf),
}

impl Command {
    pub(super) fn apply(self, app: &mut App) {
        app.wake();
        let Some(session) = &mut app.session else { return };
        match self {
            Self::View(number) => app.act(Action::GoToView(number)),
            Self::Camera([x, y, z, yaw, pitch, fov]) => {
                let position = kept_in_bounds(DVec3::new(x, y, z), &session.world);
                let fov = fov.clamp(1.0, 170.0) as f32;
                let mut camera = Camera { position, yaw: 0.0, pitch: 0.0, fov };
                let angles = [yaw, -pitch].map(|it| (it % 360.0).to_radians() as f32);
                turn(&mut camera, angles.into());
                (session.shot.camera, session.shot.aim) = (camera, Aim::Steered);
            }
            Self::Time(time) => session.scrub(time),
            Self::Paused(is_paused) if is_paused != session.is_paused => session.toggle_pause(),
            Self::Lightning(is_on) => session.switch("lightning", is_on),
            Self::Panel(is_open) if is_open != app.interface.is_panel_open => {
                app.act(Action::Panel);
            }
            Self::DynamicResolution(is_on) => app.resolution.is_on = is_on,
            Self::Open(path) => app.act(Action::Open(path)),
            Self::Paused(_) | Self::Panel(_) => {}
        }
    }
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct State {
    scene: String,
    /// Whether that scene's picture is on screen, and no other is being opened.
    is_ready: bool,
    /// Whether it is paused, and has all of its samples.
    is_settled: bool,
    /// Why no picture can be drawn.
    error: Option<String>,
    views: Vec<String>,
    view: Option<String>,
    /// Once the visitor has left the view.
    camera: Option<Pose>,
    time: f64,
    /// The time that the flow is hurrying to.
    sought: Option<f64>,
    end: Option<f64>,
    is_paused: bool,
    is_panel_open: bool,
    flood: Option<Flood>,
}

#[derive(PartialEq, Serialize)]
struct Flood {
    /// Simulated seconds.
    time: f64,
    duration: f64,
    date: Option<String>,
    /// Depth and speed under the pointer.
    reading: Option<[f32; 2]>,
}

impl State {
    pub(super) fn of(app: &App) -> Option<Self> {
        let session = app.session.as_ref()?;
        let (shot, world) = (&session.shot, &session.world);
        let is_settled = app.pace.is_still_complete
            && session.is_paused
            && session.flow.sought.is_none()
            && !app.is_loading()
            && app.screen.is_idle();
        let Camera { position: DVec3 { x, y, z }, yaw, pitch, fov } = shot.camera;
        let pose = [x, y, z, yaw.to_degrees().into(), pitch.to_degrees().into(), fov.into()];
        let time = world.flow_time(shot.time);
        let flood = world.flow.as_ref().map(|flow| Flood {
            time,
            duration: flow.duration,
            date: flow
                .start
                .map(|it| it.with_seconds(it.seconds() + time).0.format("%F %R").to_string()),
            reading: session.flow.reading.map(|it| [it.depth, it.speed]),
        });
        Some(Self {
            scene: session.document.origin().name(),
            is_ready: app.opening.is_none() && (app.pace.pictures > FRAMES_IN_FLIGHT || is_settled),
            is_settled,
            error: app.frame_error.as_ref().map(Error::to_string),
            views: Vec::from_iter(world.scene.keys.view.iter().map(|view| view.name.clone())),
            view: shot.view.clone(),
            camera: (shot.aim == Aim::Steered).then_some(pose),
            time: shot.time,
            sought: session.flow.sought,
            end: session.end(),
            is_paused: session.is_paused,
            is_panel_open: app.interface.is_panel_open,
            flood,
        })
    }

    pub(super) fn json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}
