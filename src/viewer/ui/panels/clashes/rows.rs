//! One row of the clash list.

use crate::model::pair;
use crate::review::groups::{self, Group};
use crate::review::{Record, Status};
use crate::scene::{Check, Clash};
use crate::viewer::review::ListAction;
use crate::viewer::selection::{SelectionAction, Sight};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::grouped;
use bevy_egui::egui::{self, Align, Color32, Rect, RichText, Ui};

/// The room for a row's mark, and how far a group's members are set in.
const MARK: f32 = 17.0;
const NESTING: f32 = 14.0;
const GAP: f32 = 8.0;

pub struct Rows<'a> {
    pub controls: &'a Controls<'a, 'a>,
    pub sight: &'a Sight<'a>,
    pub check: &'a Check<'a>,
    pub is_dragging: bool,
}

fn small(text: &str) -> RichText {
    RichText::new(text).small()
}

/// Paints `text` at the right of `rect`, and returns what is left of that.
fn at_right(ui: &Ui, rect: Rect, text: impl Into<RichText>, colour: Color32) -> Rect {
    rect.with_max_x(rect.max.x - GAP - widgets::text_in(ui, rect, Align::Max, text, colour))
}

impl Rows<'_> {
    fn choose(&self, ui: &Ui, records: Vec<usize>) {
        if ui.input(|input| input.modifiers.command) && !self.sight.selection.clashes.is_empty() {
            self.controls.send(SelectionAction::ToggleClashes(records));
        } else {
            self.controls.send(ListAction::Open(records));
        }
    }

    /// The ledger waits for a drag to end, but the row follows the scene meanwhile.
    fn status(&self, ui: &Ui, record: &Record, live: Option<&Clash>) -> (&'static str, Color32) {
        let is_adrift = record.both().is_some_and(|both| self.sight.layout.building.are_adrift(both));
        match live {
            None if self.check.is_pending() && record.status.is_open() => ("pending", theme::ink(ui, theme::PENDING)),
            None if self.is_dragging && record.status.is_open() && !is_adrift => {
                ("cleared", theme::ink(ui, theme::GOOD))
            }
            Some(_) if self.is_dragging && record.status == Status::FixProposed => {
                ("back", theme::ink(ui, theme::HARD))
            }
            _ => (record.status.name(), theme::status(ui, record.status)),
        }
    }

    pub fn clash(&self, ui: &mut Ui, index: usize, is_in_group: bool) {
        let record = &self.sight.ledger.records[index];
        let building = &self.sight.layout.building;
        let colours = theme::palette(ui);
        let live = record.both().and_then(|[a, b]| self.check.clashes.get(pair(a, b)));
        let (status, status_colour) = self.status(ui, record, live);
        let is_adrift = record.both().is_some_and(|both| building.are_adrift(both));
        let is_unknown =
            record.status == Status::Missing || is_adrift || (self.check.is_pending() && record.status.is_open());
        let (tint, mark) = match live {
            Some(clash) => theme::kind(clash.kind()),
            None if is_unknown => (colours.quiet, "?"),
            None => (theme::GOOD, "✓"),
        };
        let size = live.map(|clash| match clash.measure {
            None => "…".into(),
            Some(measure) if measure.out_of_zone.is_some() => "in zone".into(),
            Some(measure) => self.controls.length(measure.size()),
        });
        let [a, b] = [&record.a, &record.b].map(|side| widgets::short_name(side.label()));
        let place = [groups::storey(building, record), &building.grid_crossing(record.point.into())].join(" ");

        let label = format!("#{} {a} × {b}: {status}", record.number);
        let response = widgets::row(ui, theme::TALL_ROW, &label, self.sight.selection.clashes.contains(&index));
        let indent = if is_in_group { NESTING } else { 0.0 };
        let (top, bottom) = widgets::two_lines(response.rect.with_min_x(response.rect.min.x + indent));
        widgets::text_in(ui, top, Align::Min, mark, theme::ink(ui, tint));
        let [top, bottom] = [top, bottom].map(|line| line.with_min_x(line.min.x + MARK));
        let top = at_right(ui, top, size.unwrap_or_default(), colours.text);
        widgets::name_in(ui, top, &format!("{}  {a}", record.number), |text| RichText::new(text), colours.text);
        let bottom = at_right(ui, bottom, small(status), status_colour);
        let before_place =
            at_right(ui, bottom.with_min_x(bottom.center().x + 20.0), small(place.trim()), colours.quiet);
        widgets::name_in(ui, bottom.with_max_x(before_place.max.x), &b, small, colours.quiet);
        if response.on_hover_text(format!("{a}\n{b}\n{place}")).clicked() {
            self.choose(ui, vec![index]);
        }
    }

    /// The status that all of the group have, or else how many are open.
    fn group_status(&self, ui: &Ui, group: &Group) -> (String, Color32) {
        let statuses: Vec<Status> =
            group.records.iter().map(|&index| self.sight.ledger.records[index].status).collect();
        let shared = |all: &[Status]| all.first().copied().filter(|first| all.iter().all(|other| other == first));
        if let Some(status) = shared(&statuses) {
            return (status.name().into(), theme::status(ui, status));
        }
        let open: Vec<Status> = statuses.into_iter().filter(|status| status.is_open()).collect();
        (format!("{} {}", open.len(), shared(&open).map_or("open", Status::name)), theme::palette(ui).quiet)
    }

    pub fn group(&self, ui: &mut Ui, group: &Group, is_unfolded: bool) {
        let colours = theme::palette(ui);
        let first = group.records[0];
        let (status, status_colour) = self.group_status(ui, group);
        let title: Vec<String> = group.title.split(" × ").map(widgets::short_name).collect();
        let chosen = &self.sight.selection.clashes;
        let is_chosen = chosen.len() == group.records.len() && chosen.contains(&first);
        let response = widgets::row(ui, theme::TALL_ROW, &format!("{}: {status}", title.join(" × ")), is_chosen);
        let (top, bottom) = widgets::two_lines(response.rect.with_min_x(response.rect.min.x + MARK));
        let count = grouped(group.records.len() as u64);
        widgets::left_and_right(ui, top, (widgets::bold(&title[0]), colours.text), (count, colours.text));
        widgets::left_and_right(
            ui,
            bottom,
            (small(&title[1..].join(" × ")), colours.quiet),
            (small(&status), status_colour),
        );
        let fold = response.rect.with_max_x(response.rect.min.x + 22.0);
        widgets::text_in(
            ui,
            fold,
            Align::Center,
            RichText::new(if is_unfolded { "▼" } else { "▶" }).size(9.0),
            colours.quiet,
        );
        if response.on_hover_text(title.join("\n")).clicked() {
            self.choose(ui, group.records.clone());
        }
        if ui
            .interact(fold, ui.id().with(first), egui::Sense::click())
            .on_hover_text("Show or hide its clashes")
            .clicked()
        {
            self.controls.send(ListAction::ToggleGroup(first));
        }
    }
}
