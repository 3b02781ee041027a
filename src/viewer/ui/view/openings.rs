//! Openings, drawn in their hosts.

use crate::geometry::lines::sides;
use crate::review::openings::{Cover, Opening, Openings};
use crate::viewer::edit::Tally;
use crate::viewer::pen::Pen;
use crate::viewer::review::ShownSchedule;
use crate::viewer::selection::SelectionContext;
use crate::viewer::settings::LeftTab;
use crate::viewer::theme;
use crate::viewer::ui::controls::Controls;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;

/// They are drawn by the processor, so only this many are: those nearest to the middle of the view.
const MOST_DRAWN: usize = 600;

#[derive(SystemParam)]
pub struct DrawnOpenings<'w> {
    context: SelectionContext<'w>,
    openings: Res<'w, Openings>,
    shown: Res<'w, ShownSchedule>,
    tally: Option<Res<'w, Tally>>,
}

impl DrawnOpenings<'_> {
    /// Those of what is selected or dragged; or all of them while the schedule is shown and none is chosen.
    pub fn draw(&self, pen: &Pen, controls: &Controls) {
        let SelectionContext { selection, ledger, .. } = &self.context;
        let in_view = self.context.clash_in_view().and_then(|record| self.openings.for_clash(record.both()?));
        let shows_all = controls.settings.left == LeftTab::Openings && selection.clashes.is_empty();
        let mut drawn: Vec<&Opening> = Vec::new();
        if shows_all {
            drawn.extend(self.openings.iter());
        } else {
            let dragged = self.tally.iter().flat_map(|tally| &tally.touched);
            for &id in selection.elements.iter().chain(dragged).take(MOST_DRAWN) {
                drawn.extend(
                    self.openings.for_service(id).chain(self.openings.in_host(&self.context.layout.building, id)),
                );
            }
        }
        let distance = |opening: &Opening| opening.obb.center.distance_squared(pen.lens.camera.target);
        drawn.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        drawn.dedup();
        let is_cut_away =
            |opening: &Opening| self.context.cutaway.section.is_some_and(|kept| !kept.contains(opening.obb.center));
        for opening in drawn.into_iter().filter(|own| Some(*own) != in_view && !is_cut_away(own)).take(MOST_DRAWN) {
            outline(pen, opening, 1.0);
        }
        if let Some(opening) = in_view {
            for rim in opening.rims() {
                pen.fill(&rim, theme::veil(theme::OPENING, 0.08));
            }
            outline(pen, opening, 2.2);
            let top = opening.obb.center + opening.obb.axis(1) * opening.obb.half.y;
            pen.label(
                top,
                &format!("{}  {}", opening.mark(ledger), opening.show_size(controls.units())),
                theme::OPENING,
            );
        }
        self.provisions(pen, in_view, shows_all);
    }

    /// Those of the opening in view, or else all that need attention.
    fn provisions(&self, pen: &Pen, in_view: Option<&Opening>, shows_all: bool) {
        let all = self.context.layout.building.provisions();
        let covers = self.shown.schedule.provisions.iter().zip(all);
        let wanting =
            covers.filter(|(cover, _)| shows_all && **cover != Cover::Covered).map(|(cover, own)| (*cover, own));
        let met = in_view
            .into_iter()
            .flat_map(|opening| opening.provisions.iter().map(|&index| (opening.cover, &all[index])));
        for (cover, provision) in wanting.chain(met).take(MOST_DRAWN) {
            pen.wire(&provision.solid, 1.4, if cover == Cover::Covered { theme::GOOD } else { theme::CLEARANCE });
        }
    }
}

fn outline(pen: &Pen, opening: &Opening, width: f32) {
    let [near, far] = opening.rims();
    for side in sides(&near).chain(sides(&far)) {
        pen.line(side, width, theme::OPENING);
    }
    for corner in (0..near.len()).step_by(near.len() / 4) {
        pen.line([near[corner], far[corner]], width, theme::OPENING);
    }
}
