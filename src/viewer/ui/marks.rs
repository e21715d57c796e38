//! What is drawn over the picture: handles, the parts of a flood, the line so far, the lake that a
//! click would make, and the water under the pointer.

use egui::{
    Align2, Color32, Context, FontId, Id, LayerId, Mesh, Order, Painter, Pos2, Rect, Stroke,
};
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::theme::{ACCENT, ALERT, pill};
use super::water_tab::measure;
use crate::camera::View;
use crate::viewer::session::Session;
use crate::viewer::tools::Tool;
use crate::viewer::tools::items::Handle;
use crate::viewer::tools::lake::Proposal;
use crate::world::Moment;

const SHADE: Color32 = Color32::from_black_alpha(140);
/// Each stretch of a line is laid on the ground in so many pieces.
const PIECES: u32 = 12;
/// Along each side of the survey.
const EDGE_DOTS: u32 = 160;

/// One pane of the window.
struct Canvas<'a> {
    painter: Painter,
    view: View,
    now: Moment<'a>,
}

impl<'a> Canvas<'a> {
    /// This scene's is the last.
    fn all(context: &Context, session: &'a Session) -> Vec<Self> {
        let size = context.content_rect().size();
        let painter = context.layer_painter(LayerId::new(Order::Background, Id::unique("marks")));
        let panes = session.panes(Vec2::new(size.x, size.y)).into_iter().map(|(_, pane)| {
            let [corner, size] = [pane.corner, pane.size].map(|it| it.as_vec2());
            let rect = Rect::from_min_size(corner.to_array().into(), size.to_array().into());
            Self {
                painter: painter.with_clip_rect(rect),
                view: session.view(size),
                now: session.now(),
            }
        });
        panes.collect()
    }

    fn seen(&self, point: Vec3) -> Option<Pos2> {
        self.view.pixel_of(point).map(|it| self.painter.clip_rect().min + egui::vec2(it.x, it.y))
    }

    fn on_ground(&self, place: DVec2) -> Option<Pos2> {
        self.seen(place.as_vec2().extend(self.now.surface_at(place.as_vec2())).xzy())
    }

    fn ring(&self, at: Pos2, color: Color32) {
        self.painter.circle_stroke(at, 7.0, (4.0, SHADE));
        self.painter.circle_stroke(at, 7.0, (2.0, color));
    }

    fn name(&self, at: Pos2, name: &str) {
        let words = self.painter.layout_no_wrap(
            name.to_owned(),
            FontId::proportional(12.0),
            Color32::WHITE,
        );
        let rect = Align2::CENTER_TOP.anchor_size(at + egui::vec2(0.0, 14.0), words.size());
        self.painter.rect_filled(
            rect.expand2(egui::vec2(5.0, 2.0)),
            4,
            Color32::from_black_alpha(170),
        );
        self.painter.galley(rect.min, words, Color32::WHITE);
    }

    fn stroke(&self, points: Vec<Pos2>, color: Color32) {
        self.painter.line(points.clone(), Stroke::new(4.5, SHADE));
        self.painter.line(points, Stroke::new(2.0, color));
    }

    fn line(&self, places: &[DVec2], color: Color32) {
        for &[from, to] in places.array_windows() {
            let pieces = (0..=PIECES).map(|it| from.lerp(to, f64::from(it) / f64::from(PIECES)));
            self.stroke(pieces.filter_map(|place| self.on_ground(place)).collect(), color);
        }
    }

    /// The land that is drawn beyond it is invented, and no flood reaches that.
    fn survey_edge(&self) {
        let half = self.now.world.half_size().as_dvec2();
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]
            .map(|it| half * DVec2::from(it));
        for &[from, to] in corners.array_windows().filter(|[from, to]| from != to) {
            let places =
                (0..=EDGE_DOTS).map(|it| from.lerp(to, f64::from(it) / f64::from(EDGE_DOTS)));
            for at in places.filter_map(|place| self.on_ground(place)) {
                self.painter.circle(at, 1.5, Color32::WHITE, (1.0, SHADE));
            }
        }
    }

    /// From the middle of a section, toward the side that counts as positive.
    fn arrow(&self, places: &[DVec2], color: Color32) -> Option<()> {
        let &[from, to] = places.array_windows().nth(places.len().checked_sub(2)? / 2)?;
        let middle = from.midpoint(to);
        let foot = self.on_ground(middle)?;
        let level = self.now.surface_at(middle.as_vec2());
        let ahead = (middle + (to - from).perp() * 0.05).as_vec2().extend(level).xzy();
        let way = (self.seen(ahead)? - foot).normalized();
        let tip = foot + way * 26.0;
        self.stroke(vec![foot, tip], color);
        self.stroke(
            vec![tip - way * 8.0 + way.rot90() * 6.0, tip, tip - way * 8.0 - way.rot90() * 6.0],
            color,
        );
        Some(())
    }
}

pub(super) fn show(context: &Context, session: &Session) {
    let (tools, canvases) = (&session.tools, Canvas::all(context, session));
    if let Some(canvas) = canvases.last().filter(|_| tools.shows_handles) {
        let color = |owner: &str| if owner == tools.selected { ACCENT } else { Color32::WHITE };
        if tools.current().is_some() {
            canvas.survey_edge();
        }
        for (owner, places) in session.flood_lines() {
            canvas.line(&places, color(&owner));
            if owner.starts_with("flow.section") {
                canvas.arrow(&places, color(&owner));
            }
        }
        for Handle { owner, point, .. } in session.handles() {
            canvas.seen(point.as_vec3()).inspect(|&at| canvas.ring(at, color(&owner)));
        }
        for (name, place) in session.named_places() {
            canvas.on_ground(place).inspect(|&at| canvas.name(at, name));
        }
    }
    let proposal = tools.preview.shown.as_ref().filter(|_| !session.document.is_mid_gesture());
    let hover = tools.hover.map(|(point, _)| point);
    let line = Vec::from_iter(tools.line.iter().copied().chain(hover).map(DVec3::xz));
    for canvas in &canvases {
        canvas.line(&line, ACCENT);
        if tools.current() == Some(Tool::Section) {
            canvas.arrow(&line, ACCENT);
        }
        let points = tools.line.iter().filter_map(|point| canvas.seen(point.as_vec3()));
        points.for_each(|at| canvas.ring(at, ACCENT));
        proposal.inspect(|it| flood(&canvas.painter, it, |point| canvas.seen(point)));
    }
    proposal.inspect(|it| caption(context, it));
}

/// Shows where a gauge or a section is.
pub(super) fn point_out(context: &Context, session: &Session, name: &str) {
    for (name, place) in session.named_places().into_iter().filter(|(it, _)| *it == name) {
        for canvas in Canvas::all(context, session) {
            if let Some(at) = canvas.on_ground(place) {
                canvas.ring(at, ACCENT);
                canvas.name(at, name);
            }
        }
    }
}

pub(super) fn water_at_pointer(context: &Context, session: &Session) {
    let is_pressed = context.input(|input| input.pointer.any_down());
    let is_free = !is_pressed && session.tools.preview.shown.is_none();
    if let Some(water) = session.flow.reading.filter(|it| it.depth > 0.0 && is_free) {
        let speed = session.flood_has_speeds().then(|| format!(", {:.1} m/s", water.speed));
        at_pointer(context, format!("{:.2} m deep{}", water.depth, speed.unwrap_or_default()));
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
    let lake = &proposal.trial.lake;
    let spill = match proposal.trial.spill_level {
        _ if proposal.runs_off() => "\nIt would run off the map: draw a dam first".to_owned(),
        Some(level) => format!("\nIt spills at {level:.1} m"),
        None => String::new(),
    };
    at_pointer(
        context,
        format!("Floods {} at {:.1} m{spill}", measure(lake.area(), 2), lake.level()),
    );
}

fn at_pointer(context: &Context, words: String) {
    let Some(pointer) = context.pointer_latest_pos() else { return };
    let area = egui::Area::new(Id::unique("at the pointer"))
        .order(Order::Tooltip)
        .interactable(false)
        .fade_in(false);
    area.fixed_pos(pointer + egui::vec2(18.0, 14.0)).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        pill().show(ui, |ui| ui.strong(words));
    });
}
