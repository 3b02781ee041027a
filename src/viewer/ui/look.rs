//! Keeping egui's fonts, theme and zoom in step with the settings.

use crate::viewer::action::Action;
use crate::viewer::meeting_mode::MeetingMode;
use crate::viewer::projector::Projector;
use crate::viewer::settings::{Settings, SettingsAction};
use crate::viewer::style;
use bevy::ecs::prelude::*;
use bevy_egui::{EguiContext, egui};

/// Meeting mode draws everything this much larger.
const MEETING_ZOOM: f32 = 1.4;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Look {
    is_dark: bool,
    is_large: bool,
    magnification: f32,
}

pub(super) fn dress(
    mut context: Single<&mut EguiContext>,
    settings: Res<Settings>,
    projector: Res<Projector>,
    mode: Res<MeetingMode>,
    mut worn: Local<Option<Look>>,
    mut actions: MessageWriter<Action>,
) {
    let context = context.get_mut();
    let magnification = if mode.0 && !projector.is_large { MEETING_ZOOM } else { 1.0 };
    if worn.is_none() {
        style::set_fonts(context, &[]);
        context.options_mut(|options| {
            // A field hands over its text on the press, before the click can go to another clash.
            options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
            // On a slow display a press and its release can be seconds apart.
            options.input_options.max_click_duration = f64::INFINITY;
        });
    }
    if worn.is_none_or(|worn| worn.magnification != magnification) {
        context.set_zoom_factor(settings.zoom * magnification);
    } else if !mode.0 && context.zoom_factor() != settings.zoom {
        actions.write(SettingsAction::Zoom(context.zoom_factor()).into());
    }
    let look = Look { is_dark: projector.is_dark(settings.dark), is_large: projector.is_large, magnification };
    if *worn != Some(look) {
        style::apply(context, look.is_dark, look.is_large);
        *worn = Some(look);
    }
}
