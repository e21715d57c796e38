//! The panel's tab for what comes in and what goes out.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Button, DragValue, ProgressBar, Ui};
use glam::UVec2;

use super::form::row;
use super::panel::WIDTH;
use super::theme::section;
use crate::quality::Quality;
use crate::scene::builtin_scenes;
use crate::viewer::job::{Job, JobRequest, Product};
use crate::viewer::keys::Action;
use crate::viewer::session::Session;

const HEIGHTS: [u32; 4] = [360, 720, 1080, 2160];
const USUAL_SECONDS: f64 = 10.0;

/// What the user has not chosen follows the window and the scene.
#[derive(Default)]
pub(super) struct FileTab {
    height: Option<u32>,
    quality: Option<Quality>,
    seconds: Option<f64>,
    flies: bool,
    pub last_made: Option<String>,
}

impl FileTab {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        job: Option<&Job>,
        recent: &[PathBuf],
    ) -> Option<Action> {
        section(ui, "Make");
        let made = match job {
            Some(job) => progress(ui, job),
            None => self.order(ui, session).map(Action::Make),
        };
        if let Some(words) = &self.last_made {
            ui.small(words);
        }
        section(ui, "Open");
        let browse = Button::new("Scene, terrain, map or model…").shortcut_text("Ctrl+O");
        let mut opened = ui.add_sized([WIDTH, 26.0], browse).clicked().then_some(Action::Browse);
        ui.horizontal_wrapped(|ui| {
            for (name, _) in builtin_scenes().filter(|(name, _)| ui.button(*name).clicked()) {
                opened = Some(Action::Open(name.into()));
            }
        });
        for path in recent {
            let name = Button::new(path.file_name().unwrap_or_default().to_string_lossy())
                .frame(false)
                .truncate();
            if ui.add(name).on_hover_text(path.display().to_string()).clicked() {
                opened = Some(Action::Open(path.clone()));
            }
        }
        made.or(opened)
    }

    fn order(&mut self, ui: &mut Ui, session: &Session) -> Option<JobRequest> {
        let products = [
            (Product::Still, "A PNG of this moment, beside the scene"),
            (Product::Clip, "A video from time 0; or, without ffmpeg, a folder of frames"),
            (Product::Export, "A folder for Blender, Godot, Unity or Unreal"),
        ];
        let made = buttons(ui, &products);
        let mut seconds =
            self.seconds.or(session.end().filter(|&end| end > 0.0)).unwrap_or(USUAL_SECONDS);
        let has_views = !session.keys().view.is_empty();
        row(ui, "Clip", "", |ui| {
            let length =
                DragValue::new(&mut seconds).range(0.03..=36_000.0).speed(0.1).suffix(" s");
            self.seconds = ui.add(length).changed().then_some(seconds).or(self.seconds);
            ui.add_enabled(
                has_views,
                egui::Checkbox::new(&mut self.flies, "Fly through the views"),
            );
        });
        row(ui, "Size", "", |ui| {
            ui.spacing_mut().button_padding.x = 3.0;
            ui.selectable_value(&mut self.height, None, "window");
            HEIGHTS.into_iter().for_each(|it| {
                drop(ui.selectable_value(&mut self.height, Some(it), it.to_string()))
            });
        });
        let quality =
            self.quality.unwrap_or(session.shot.quality.clamp(Quality::Medium, Quality::High));
        row(ui, "Quality", "", |ui| {
            ui.spacing_mut().button_padding.x = 3.0;
            for other in Quality::ALL
                .into_iter()
                .filter(|it| ui.selectable_label(*it == quality, it.name()).clicked())
            {
                self.quality = Some(other);
            }
        });
        let size = self.height.map_or(session.shot.size, |it| UVec2::new(it * 16 / 9, it));
        section(ui, "Send");
        let products = [
            (Product::Pack, "One file with the scene and all that it reads"),
            (Product::Site, "A folder for any web host, which plays the scene from this moment"),
        ];
        let product = made.or(buttons(ui, &products))?;
        Some(JobRequest { product, size, quality, seconds, flies: self.flies && has_views })
    }
}

/// A row of them, each with its hint. Gives the one that was clicked.
fn buttons(ui: &mut Ui, products: &[(Product, &str)]) -> Option<Product> {
    let size = [WIDTH / products.len() as f32 - 4.0, 28.0];
    let row = ui.horizontal(|ui| {
        products.iter().fold(None, |clicked, &(product, hint)| {
            let button =
                ui.add_sized(size, Button::new(format!("{product:?}"))).on_hover_text(hint);
            clicked.or(button.clicked().then_some(product))
        })
    });
    row.inner
}

pub(super) fn progress(ui: &mut Ui, job: &Job) -> Option<Action> {
    ui.ctx().request_repaint_after(Duration::from_millis(500));
    let name = job.path.file_name().unwrap_or_default().display();
    ui.add(
        ProgressBar::new(job.share_done())
            .text(format!("{name}, {:.0}%", job.share_done() * 100.0)),
    );
    let button = Button::new(if job.is_cancelled() { "Stopping…" } else { "Cancel" });
    ui.add_enabled(!job.is_cancelled(), button).clicked().then_some(Action::Cancel)
}
