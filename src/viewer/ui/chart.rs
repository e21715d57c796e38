//! The chart over the timeline's bar: one figure of the flood against time, for each case.

use egui::{
    Align2, Color32, ComboBox, FontId, Mesh, Pos2, Rangef, Response, RichText, Sense, Ui, pos2,
    vec2,
};

use super::marks;
use super::theme::{ACCENT, EDGE, OTHER_CASE};
use super::timeline::clock;
use crate::renderer::Case;
use crate::viewer::curves::{Curves, Quantity};
use crate::viewer::session::{Session, rounded};
use crate::viewer::simulate::area;

/// Points that it adds to the timeline's card.
pub(super) const HEIGHT: f32 = PLOT_HEIGHT + 32.0;
const PLOT_HEIGHT: f32 = 76.0;
/// A window with fewer points shows it only when asked to.
const LEAST_WINDOW_HEIGHT: f32 = 500.0;

/// Where scene times lie along the timeline's bar.
pub(super) struct TimeAxis {
    pub rail: Rangef,
    pub times: [f64; 2],
}

impl TimeAxis {
    pub(super) fn x_of(&self, time: f64) -> f32 {
        let [start, end] = self.times;
        self.rail.min + self.rail.span() * ((time - start) / (end - start)) as f32
    }

    fn time_at(&self, x: f32) -> f64 {
        let [start, end] = self.times;
        start + (end - start) * f64::from((x - self.rail.min) / self.rail.span()).clamp(0.0, 1.0)
    }
}

impl Quantity {
    fn name(&self) -> &str {
        match self {
            Self::Depth(name) | Self::Discharge(name) => name,
            Self::FloodedArea => "Flooded area",
            Self::WetBuildings => "Wet buildings",
        }
    }

    fn write(&self, value: f64) -> String {
        match self {
            Self::Depth(_) => format!("{value:.2} m"),
            Self::Discharge(_) => format!("{value:.*} m³/s", usize::from(value.abs() < 100.0)),
            Self::FloodedArea => area(value),
            Self::WetBuildings => format!("{value:.0}"),
        }
    }

    /// The least that its axis spans.
    fn least_span(&self) -> f64 {
        match self {
            Self::Depth(_) | Self::Discharge(_) => 0.1,
            Self::FloodedArea | Self::WetBuildings => 2.0,
        }
    }
}

/// Each case's caption, colour and curves.
fn cases(session: &Session) -> Vec<(Option<&str>, Color32, &Curves)> {
    let (world, chart) = (&session.world, &session.flow.chart);
    let other = world
        .compared
        .as_ref()
        .map(|it| (it.world.caption.as_deref(), OTHER_CASE, chart.of(Case::Other)));
    other.into_iter().chain([(world.caption.as_deref(), ACCENT, chart.of(Case::This))]).collect()
}

/// Lays out its heading, and gives the room for its plot, if it is to be shown.
pub(super) fn begin(ui: &mut Ui, session: &mut Session) -> Option<Response> {
    let (world, chart) = (&session.world, &mut session.flow.chart);
    let has_room = ui.ctx().content_rect().height() >= LEAST_WINDOW_HEIGHT;
    let is_recorded = !world.gauges.is_empty() || !world.sections.is_empty();
    chart.is_shown = world.flow.is_some() && chart.is_wanted.unwrap_or(has_room && is_recorded);
    let all = Some(Quantity::all(world)).filter(|_| chart.is_shown)?;
    if chart.followed != session.tools.selected {
        let (list, index) = session.tools.selected.rsplit_once('.').unwrap_or_default();
        let index = index.parse::<usize>().unwrap_or_default();
        let selected = match list {
            "flow.gauge" => world.gauges.get(index).map(|it| Quantity::Depth(it.name.clone())),
            "flow.section" => {
                world.sections.get(index).map(|it| Quantity::Discharge(it.name.clone()))
            }
            _ => chart.quantity.clone(),
        };
        // A new one is not in the world until that has loaded.
        if selected.is_some() {
            (chart.quantity, chart.followed) = (selected, session.tools.selected.clone());
        }
    }
    if chart.quantity.as_ref().is_none_or(|it| !all.contains(it)) {
        (chart.quantity, chart.followed) = (all.first().cloned(), String::new());
    }
    let mut quantity = chart.quantity.clone()?;
    ui.horizontal(|ui| {
        let chooser = ComboBox::from_id_salt("curve").width(128.0).truncate();
        ui.allocate_ui(vec2(128.0, 22.0), |ui| {
            chooser.selected_text(quantity.name()).show_ui(ui, |ui| {
                all.iter()
                    .for_each(|it| drop(ui.selectable_value(&mut quantity, it.clone(), it.name())));
            })
        });
        legend(ui, session, &quantity);
    });
    session.flow.chart.quantity = Some(quantity);
    Some(ui.allocate_response(vec2(ui.available_width(), PLOT_HEIGHT), Sense::click_and_drag()))
}

/// The figure now, and its peak once the whole curve is known. That is of the curve's points, and
/// `simulate`'s is of every step.
fn legend(ui: &mut Ui, session: &Session, quantity: &Quantity) {
    let cases = cases(session);
    let width = ui.available_width() / cases.len() as f32 - ui.spacing().item_spacing.x;
    for (caption, color, curves) in cases {
        let mut words = curves.now(quantity).map_or("–".to_owned(), |it| quantity.write(it));
        let water =
            matches!(quantity, Quantity::Depth(_)).then(|| curves.water_now(quantity.name()));
        if let Some(water) = water.flatten().filter(|it| it.is_wet() && caption.is_none()) {
            words += &format!(" deep, level {:.2} m", water.level);
            words.extend(water.speed.is_finite().then(|| format!(", {:.1} m/s", water.speed)));
        }
        let peak = curves
            .points(quantity)
            .into_iter()
            .rev()
            .max_by(|a, b| a[1].abs().total_cmp(&b[1].abs()));
        if let Some([time, peak]) = peak.filter(|it| curves.is_whole() && it[1] != 0.0) {
            words += &format!(", peak {}", quantity.write(peak));
            words.extend(caption.is_none().then(|| format!(" at {}", clock(time))));
        }
        let words = caption.map_or(words.clone(), |caption| format!("{caption}: {words}"));
        ui.allocate_ui(vec2(width, 22.0), |ui| {
            ui.set_min_width(width);
            ui.label(RichText::new(words).small().color(color))
        });
    }
}

/// A click or a drag on it goes to that time.
pub(super) fn paint(ui: &Ui, session: &mut Session, plot: &Response, axis: &TimeAxis) {
    if let Some(pointer) = plot.interact_pointer_pos().filter(|_| plot.clicked() || plot.dragged())
    {
        session.scrub(rounded(axis.time_at(pointer.x), 2));
    }
    let (Some(quantity), Some(keys)) =
        (&session.flow.chart.quantity, &session.world.scene.keys.flow)
    else {
        return;
    };
    if plot.hovered() && matches!(quantity, Quantity::Depth(_) | Quantity::Discharge(_)) {
        marks::point_out(ui.ctx(), session, quantity.name());
    }
    let curves = Vec::from_iter(
        cases(session)
            .into_iter()
            .map(|(_, color, it)| (color, it.points(quantity), it.now(quantity))),
    );
    let values = || curves.iter().flat_map(|it| &it.1).map(|point| point[1]);
    let (least, most) = (values().fold(0.0, f64::min), values().fold(0.0, f64::max));
    let step = round_above((most - least).max(quantity.least_span()) / 3.0);
    let low = (least / step + 0.05).floor().min(0.0) * step;
    let high = ((most / step - 0.05).ceil() * step).max(low + step);

    let (painter, rect) = (ui.painter(), plot.rect.shrink2(vec2(0.0, 6.0)));
    let y_of = |value: f64| rect.bottom() - rect.height() * ((value - low) / (high - low)) as f32;
    for value in (0..=((high - low) / step).round() as u32).map(|line| low + f64::from(line) * step)
    {
        painter.hline(axis.rail, y_of(value), (1.0, EDGE));
        let (at, color) = (pos2(axis.rail.min - 7.0, y_of(value)), ui.visuals().weak_text_color());
        painter.text(
            at,
            Align2::RIGHT_CENTER,
            quantity.write(value + 0.0),
            FontId::proportional(11.0),
            color,
        );
    }
    let now = axis.x_of(session.shot.time.clamp(axis.times[0], axis.times[1]));
    painter.vline(now, plot.rect.y_range(), (1.0, Color32::from_white_alpha(110)));
    for (color, points, value) in curves {
        let line = Vec::from_iter(
            points.iter().map(|&[time, value]| pos2(axis.x_of(time / keys.speed), y_of(value))),
        );
        painter.add(area_under(&line, y_of(0.0), color.gamma_multiply(0.16)));
        painter.line(line, (1.8, color));
        if let Some(value) = value {
            painter.circle_filled(pos2(now, y_of(value.clamp(low, high))), 3.5, color);
        }
    }
}

fn area_under(line: &[Pos2], floor: f32, color: Color32) -> Mesh {
    let mut mesh = Mesh::default();
    for (index, &point) in (0..).zip(line) {
        mesh.colored_vertex(point, color);
        mesh.colored_vertex(pos2(point.x, floor), color);
        if index > 0 {
            mesh.indices.extend([0, 1, 2, 1, 3, 2].map(|corner| 2 * index - 2 + corner));
        }
    }
    mesh
}

/// The least of 1, 2 and 5 times a power of ten that is no less.
fn round_above(value: f64) -> f64 {
    let power = 10_f64.powf(value.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|it| it * power >= value).unwrap_or(10.0) * power
}
