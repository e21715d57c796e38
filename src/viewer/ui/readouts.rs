//! Which way the camera faces, how large things are, and where the pointer is.

use egui::{Align2, Color32, FontId, RichText, Shape, Ui, Vec2, vec2};
use glam::Vec3Swizzles;

use super::theme::{ALERT, pill};
use crate::camera::ScaleBar;
use crate::viewer::session::Session;
use crate::world::bearing_of_north;

/// A window with fewer points has no room for them.
const LEAST_HEIGHT: f32 = 320.0;
const LONGEST_BAR: f32 = 110.0;

/// `texel` is what a texture on show holds under the pointer.
pub(super) fn show(ui: &mut Ui, session: &Session, texel: Option<&str>) {
    let window = ui.ctx().content_rect().size();
    if window.y < LEAST_HEIGHT {
        return;
    }
    let height = session.pane_size(glam::Vec2::new(window.x, window.y)).y;
    let (camera, world) = (session.shot.camera, &session.world);
    let hover = session.tools.hover.map(|(point, _)| point);
    let measured = hover.or_else(|| Some(session.now().pick(camera.position, camera.forward())?.0));
    pill().show(ui, |ui| {
        ui.horizontal(|ui| {
            compass(ui, camera.yaw - bearing_of_north(world.survey.as_deref()).to_radians());
            if let Some(point) = measured {
                let depth = (point - camera.position).as_vec3().dot(camera.forward());
                scale(ui, 2.0 * depth * (camera.fov.to_radians() / 2.0).tan() / height);
            }
        });
    });
    let mut lines = Vec::from_iter(texel.map(str::to_owned));
    if let Some(point) = hover.filter(|_| texel.is_none()) {
        let (place, survey) = (point.xz(), world.survey.as_deref());
        let ground = survey.and_then(|it| it.height_near(place)).map(f64::from);
        let still = session.tools.hover.and_then(|(_, body)| body.map(|_| point.y));
        let flood = session.flow.reading.map(|it| (it.depth > 0.0).then_some(f64::from(it.level)));
        let level = flood.unwrap_or(still);
        // A flood's depth is beside the pointer.
        let depth = ground.zip(still).filter(|_| flood.is_none());
        let depth = depth.map(|(bed, level)| format!(", {:.1} m deep", (level - bed).max(0.0)));
        let elevation = level.or(ground).unwrap_or(point.y);
        lines.push(format!(
            "x {:.0}, z {:.0}, elevation {elevation:.1} m{}",
            place.x,
            place.y,
            depth.unwrap_or_default()
        ));
        let map = survey.and_then(|it| it.map(place)).filter(|it| it.abs().max_element() > 360.0);
        lines.extend(map.map(|it| format!("east {:.0}, north {:.0}", it.x, it.y)));
        lines.extend(
            survey
                .and_then(|it| it.lon_lat(place))
                .map(|it| format!("lon {:.5}, lat {:.5}", it.x, it.y)),
        );
    }
    if !lines.is_empty() {
        pill().show(ui, |ui| ui.label(RichText::new(lines.join("\n")).small()));
    }
}

fn compass(ui: &mut Ui, bearing: f32) {
    let (_, rect) = ui.allocate_space(Vec2::splat(40.0));
    let (north, middle) = (vec2(-bearing.sin(), -bearing.cos()), rect.center());
    for (tip, color) in [(north, ALERT), (-north, Color32::GRAY)] {
        let corners = [tip * 10.0, tip.rot90() * -3.5, tip.rot90() * 3.5].map(|it| middle + it);
        ui.painter().add(Shape::convex_polygon(corners.into(), color, egui::Stroke::NONE));
    }
    ui.painter().text(
        middle + north * 16.0,
        Align2::CENTER_CENTER,
        "N",
        FontId::proportional(11.0),
        Color32::WHITE,
    );
}

/// True at the pointer, or else in the middle of the picture.
fn scale(ui: &mut Ui, metres_per_point: f32) {
    let bar = ScaleBar::fitting(metres_per_point, LONGEST_BAR);
    let (_, rect) = ui.allocate_space(vec2(LONGEST_BAR, 40.0));
    let (half, middle) = (bar.length / 2.0, rect.center() + vec2(0.0, 9.0));
    let ends = [vec2(-half, -5.0), vec2(-half, 0.0), vec2(half, 0.0), vec2(half, -5.0)];
    ui.painter().line(ends.map(|it| middle + it).into(), (1.5, Color32::WHITE));
    ui.painter().text(
        middle - vec2(0.0, 4.0),
        Align2::CENTER_BOTTOM,
        bar.caption,
        FontId::proportional(12.0),
        Color32::WHITE,
    );
}
