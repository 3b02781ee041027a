//! Messages above the view.

use crate::viewer::shell::Viewer;
use crate::viewer::theme;
use bevy_egui::egui::{self, Ui};

/// A strip with some text and buttons. Returns the button pressed.
fn strip(ui: &mut Ui, colour: egui::Color32, text: &str, buttons: &[&str]) -> Option<usize> {
    let frame = egui::Frame::new()
        .fill(theme::palette(ui).panel.lerp_to_gamma(colour, 0.22))
        .inner_margin(egui::Margin::symmetric(10, 5));
    let pressed = |ui: &mut Ui| {
        (0..buttons.len()).rev().filter(|&index| ui.button(buttons[index]).clicked()).collect::<Vec<_>>().pop()
    };
    frame.show(ui, |ui| egui::Sides::new().shrink_left().wrap().show(ui, |ui| ui.label(text), pressed).1).inner
}

/// Notices lie over the top of the view, so that one arriving does not shift the picture.
pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let (changed, view) = (viewer.watcher.changed(), ui.available_rect_before_wrap());
    if viewer.session.drag.is_some() || viewer.screenshot.is_some() || (changed.is_empty() && viewer.notice.is_none()) {
        return;
    }
    // A click on mere news goes through to the view, like the click that clears it.
    let has_buttons = !changed.is_empty() || viewer.notice.as_ref().is_some_and(|notice| notice.is_error);
    egui::Area::new("notices".into()).fixed_pos(view.min).interactable(has_buttons).fade_in(false).show(
        ui.ctx(),
        |ui| {
            ui.set_width(view.width());
            ui.spacing_mut().item_spacing.y = 0.0;
            if let Some(notice) = &viewer.notice
                && strip(
                    ui,
                    if notice.is_error { theme::HARD } else { theme::SELECTED },
                    &format!("{}{}", if notice.is_error { "⚠ " } else { "" }, notice.text),
                    if notice.is_error { &["Dismiss"] } else { &[] },
                )
                .is_some()
            {
                viewer.notice = None;
            }
            let names: Vec<_> =
                changed.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).collect();
            if let Some(pressed) = (!names.is_empty())
                .then(|| {
                    strip(ui, theme::CLEARANCE, &format!("{} changed on disk.", names.join(", ")), &["Reload", "Later"])
                })
                .flatten()
            {
                viewer.watcher.dismiss();
                if pressed == 0 {
                    viewer.reload(|_| Ok(()));
                }
            }
        },
    );
}
