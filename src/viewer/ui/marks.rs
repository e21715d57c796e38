//! What the tools draw over the picture: handles, the line so far, and the lake that a click would make.

use egui::{Color32, Context, Id, LayerId, Mesh, Order, Painter, Pos2, Stroke};
use glam::{Vec2, Vec3};

use super::theme::{ACCENT, ALERT, pill};
use super::water_tab::measure;
use crate::viewer::session::Session;
use crate::viewer::tools::lake::Proposal;

pub(super) fn show(context: &Context, session: &Session) {
    let size = context.content_rect().size();
    let (view, tools) = (session.view(Vec2::new(size.x, size.y)), &session.tools);
    let painter = context.layer_painter(LayerId::new(Order::Background, Id::unique("marks")));
    let seen = |point: Vec3| view.pixel_of(point).map(|it| Pos2::new(it.x, it.y));
    let ring = |at: Pos2, color: Color32| {
        painter.circle_stroke(at, 7.0, (4.0, Color32::from_black_alpha(140)));
        painter.circle_stroke(at, 7.0, (2.0, color));
    };
    for handle in tools.shows_handles.then(|| session.handles()).into_iter().flatten() {
        let color = if handle.owner == tools.selected { ACCENT } else { Color32::WHITE };
        seen(handle.point.as_vec3()).inspect(|&at| ring(at, color));
    }
    let mut line = Vec::from_iter(tools.line.iter().filter_map(|point| seen(point.as_vec3())));
    line.iter().for_each(|&at| ring(at, ACCENT));
    line.extend(tools.hover.and_then(|(point, _)| seen(point.as_vec3())));
    painter.line(line, Stroke::new(2.5, ACCENT));
    if let Some(proposal) =
        tools.preview.shown.as_ref().filter(|_| !session.document.is_mid_gesture())
    {
        flood(&painter, proposal, seen);
        caption(context, proposal);
    }
}

/// It shows through hills, so that none of its reach is hidden.
fn flood(painter: &Painter, proposal: &Proposal, seen: impl Fn(Vec3) -> Option<Pos2>) {
    let (lake, mut mesh) = (&proposal.trial.lake, Mesh::default());
    let color = if proposal.runs_off() { ALERT } else { ACCENT }.gamma_multiply(0.55);
    let points = lake
        .mesh
        .vertices
        .iter()
        .map(|it| seen(Vec3::new(it.place[0], lake.level() as f32, it.place[1])));
    let points = Vec::from_iter(points);
    points.iter().for_each(|point| mesh.colored_vertex(point.unwrap_or_default(), color));
    let whole = lake
        .mesh
        .indices
        .as_chunks::<3>()
        .0
        .iter()
        .filter(|it| it.iter().all(|&it| points[it as usize].is_some()));
    mesh.indices = whole.flatten().copied().collect();
    painter.add(mesh);
}

fn caption(context: &Context, proposal: &Proposal) {
    let (Some(pointer), lake) = (context.pointer_latest_pos(), &proposal.trial.lake) else {
        return;
    };
    let spill = match proposal.trial.spill_level {
        _ if proposal.runs_off() => "\nIt would run off the map: draw a dam first".to_owned(),
        Some(level) => format!("\nIt spills at {level:.1} m"),
        None => String::new(),
    };
    let area = egui::Area::new(Id::unique("proposal"))
        .order(Order::Tooltip)
        .interactable(false)
        .fade_in(false);
    area.fixed_pos(pointer + egui::vec2(18.0, 14.0)).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        pill().show(ui, |ui| {
            ui.strong(format!("Floods {} at {:.1} m{spill}", measure(lake.area(), 2), lake.level()))
        });
    });
}
