//! The counts at the foot of the window, and the notices above the view.

use crate::model::Trade;
use crate::model::length::{counted, grouped};
use crate::narrow_phase::Kind;
use crate::review::list::trade_matrix;
use crate::viewer::session::Session;
use crate::viewer::settings::LeftTab;
use crate::viewer::shell::Viewer;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, RichText, Ui};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Figures that take a pass over everything, and so are kept until the review changes.
pub struct Overview {
    pub open: usize,
    pub approximate: usize,
    pub is_complete: bool,
    pub warnings: Vec<String>,
    pub trades: Vec<Trade>,
    pub storeys: Vec<String>,
    pub matrix: [[usize; Trade::ALL.len()]; Trade::ALL.len()],
}

pub fn overview(session: &mut Session) -> Arc<Overview> {
    let workspace = &session.workspace;
    session.derived.overview.get(session.list.revision, || {
        let building = workspace.scene.building();
        let storeys = building.files.iter().flat_map(|file| &file.model.storeys).map(|storey| storey.name.clone());
        Overview {
            open: workspace.ledger.open_count(),
            approximate: workspace.scene.clashes().approximate_count(),
            is_complete: workspace.is_complete(),
            warnings: workspace.warnings(),
            trades: building.trades(),
            storeys: storeys.collect::<BTreeSet<_>>().into_iter().collect(),
            matrix: trade_matrix(&workspace.ledger, building),
        }
    })
}

pub fn bar(ui: &mut Ui, viewer: &mut Viewer) {
    let overview = overview(&mut viewer.session);
    let scene = &viewer.session.workspace.scene;
    let (clashes, building) = (scene.clashes(), scene.building());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 14.0;
        if scene.is_pending() {
            ui.label(
                widgets::bold(format!("Checking… {} pending", counted(scene.pending_tests(), "pair")))
                    .color(theme::ink(ui, theme::PENDING)),
            );
        } else {
            ui.label(widgets::bold(
                counted(clashes.len(), "clash")
                    + if overview.is_complete { "" } else { " found; the check is incomplete" },
            ));
        }
        for kind in Kind::ALL.into_iter().filter(|&kind| clashes.count(kind) > 0) {
            let (colour, mark) = theme::kind(kind);
            ui.label(
                RichText::new(format!("{mark} {} {}", grouped(clashes.count(kind) as u64), kind.name()))
                    .color(theme::ink(ui, colour)),
            );
        }
        let loaded = building.elements.len() - scene.edits().values().filter(|edit| edit.removed).count();
        let coverage = format!(
            "{} · {} approximate · {} ignored · {} not checked",
            counted(loaded, "element"),
            grouped(overview.approximate as u64),
            grouped(clashes.dropped_total() as u64),
            grouped(building.skipped_count() as u64)
        );
        let mut wants_details = ui
            .add(egui::Button::new(RichText::new(coverage).weak()).frame(false))
            .on_hover_text("Show what was and was not checked")
            .clicked();
        if !overview.warnings.is_empty() {
            let text = RichText::new(format!("⚠ {}", counted(overview.warnings.len(), "warning")))
                .color(theme::ink(ui, theme::CLEARANCE));
            wants_details |=
                ui.add(egui::Button::new(text).frame(false)).on_hover_text(overview.warnings.join("\n")).clicked();
        }
        if wants_details {
            viewer.settings.left = LeftTab::Rules;
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.weak("F1 lists the controls"));
    });
}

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
pub fn notices(ui: &mut Ui, viewer: &mut Viewer) {
    let (changed, view) = (viewer.watcher.changed(), ui.available_rect_before_wrap());
    if viewer.session.drag.is_some() || viewer.screenshot.is_some() || (changed.is_empty() && viewer.notice.is_none()) {
        return;
    }
    egui::Area::new("notices".into()).fixed_pos(view.min).fade_in(false).show(ui.ctx(), |ui| {
        ui.set_width(view.width());
        ui.spacing_mut().item_spacing.y = 0.0;
        if let Some(notice) = &viewer.notice
            && strip(
                ui,
                if notice.is_error { theme::HARD } else { theme::SELECTED },
                &format!("{}{}", if notice.is_error { "⚠ " } else { "" }, notice.text),
                &["Dismiss"],
            )
            .is_some()
        {
            viewer.notice = None;
        }
        let names: Vec<_> = changed.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).collect();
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
    });
}
