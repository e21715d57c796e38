//! Colours, type and frames: slate glass with one sea-blue accent.

use egui::{Color32, Context, FontId, Frame, Margin, RichText, Stroke, TextStyle, Ui, Vec2, vec2};

/// Points between the window's edge and what floats in it.
pub(super) const MARGIN: f32 = 12.0;

/// The width of a slider's handle, as a share of its height.
pub(super) const HANDLE_ASPECT: f32 = 0.45;

pub(super) const ACCENT: Color32 = Color32::from_rgb(110, 200, 240);
pub(super) const ALERT: Color32 = Color32::from_rgb(255, 140, 125);
/// Of the other case in a comparison. Every kind of eye can tell it from the accent.
pub(super) const OTHER_CASE: Color32 = Color32::from_rgb(240, 180, 90);
pub(super) const CONTROL: Color32 = Color32::from_rgb(42, 52, 66);
const HOVERED: Color32 = Color32::from_rgb(62, 77, 96);
const SELECTED: Color32 = Color32::from_rgb(30, 108, 150);
const TEXT: Color32 = Color32::from_rgb(214, 223, 233);
const GLASS: Color32 = Color32::from_rgba_premultiplied(15, 20, 28, 251);
pub(super) const EDGE: Color32 = Color32::from_rgb(50, 61, 76);

/// A window with less room, in logical pixels, has everything drawn this much smaller.
const ROOMY: Vec2 = vec2(900.0, 500.0);
const COMPACT_ZOOM: f32 = 0.75;

/// The zoom that suits the window's size.
pub(super) fn fitting_zoom(context: &Context) -> f32 {
    let size = (context.content_rect().size() * context.zoom_factor()).round();
    if size.x < ROOMY.x || size.y < ROOMY.y { COMPACT_ZOOM } else { 1.0 }
}

pub(in crate::viewer) fn context() -> Context {
    let context = Context::default();
    context.set_theme(egui::Theme::Dark);
    // On a slow adapter a press and its release can be a second apart, and animations only cost frames.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.all_styles_mut(|style| {
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.text_styles.extend([
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Heading, FontId::proportional(19.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]);
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 2.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.slider_rail_height = 4.0;
        paint(&mut style.visuals);
    });
    context
}

fn paint(visuals: &mut egui::Visuals) {
    let egui::style::Widgets { noninteractive, inactive, hovered, active, open } =
        &mut visuals.widgets;
    noninteractive.fg_stroke.color = TEXT;
    noninteractive.bg_stroke.color = EDGE;
    let states = [
        (inactive, CONTROL, TEXT),
        (open, CONTROL, TEXT),
        (hovered, HOVERED, Color32::WHITE),
        (active, SELECTED, Color32::WHITE),
    ];
    for (state, fill, text) in states {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, text);
        (state.bg_stroke, state.corner_radius, state.expansion) = (Stroke::NONE, 5.into(), 0.0);
    }
    (visuals.selection.bg_fill, visuals.selection.stroke.color) = (SELECTED, Color32::WHITE);
    (visuals.window_fill, visuals.window_stroke.color) = (GLASS.to_opaque(), EDGE);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: HANDLE_ASPECT };
}

pub(super) fn card() -> Frame {
    Frame::NONE.fill(GLASS).stroke((1.0, EDGE)).corner_radius(10).inner_margin(12)
}

pub(super) fn pill() -> Frame {
    Frame::NONE
        .fill(GLASS.gamma_multiply(0.75))
        .corner_radius(14)
        .inner_margin(Margin::symmetric(12, 4))
}

pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(
        RichText::new(title.to_uppercase()).size(11.0).extra_letter_spacing(1.2).color(ACCENT),
    );
}
