//! The clash in view: its sizes, and the decisions about it and any others chosen with it.

use crate::review::{Comment, Record, groups};
use crate::viewer::commands::{self, Menu};
use crate::viewer::shell::Viewer;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy_egui::egui::{self, RichText, Ui};

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ui.horizontal(|ui| ["Previous", "Next"].map(|label| commands::button(ui, viewer, Menu::Review, label)));
    let Some(record) =
        viewer.session.chosen.first().map(|&index| viewer.session.workspace.ledger.records[index].clone())
    else {
        widgets::hint(
            ui,
            "Click a clash in the list, or press N, to see it here. Then drag the duct, or its arrows, until the clash is gone.",
        );
        return of_selection(ui, viewer);
    };
    sizes(ui, viewer, &record);
    ui.horizontal_wrapped(|ui| {
        ["Suggest moves", "Explain this clash"].map(|label| commands::button(ui, viewer, Menu::Review, label))
    });
    let count = viewer.session.chosen.len();
    widgets::section(
        ui,
        &if count > 1 {
            format!("Decision for all {}", counted(count, "clash"))
        } else {
            format!("Status: {}", record.status.name())
        },
    );
    ui.horizontal_wrapped(|ui| {
        ["New", "Active", "Reviewed", "Approved"].map(|label| commands::button(ui, viewer, Menu::Review, label))
    });
    // The number is part of each field's identity, so half-typed text never lands on the next clash.
    ui.push_id(record.number, |ui| decisions(ui, viewer, &record));
}

/// The clashes of the selected element, as a way into the list from the view.
fn of_selection(ui: &mut Ui, viewer: &mut Viewer) {
    let (Some(id), session) = (viewer.session.selection.first().copied(), &mut viewer.session) else { return };
    let workspace = &session.workspace;
    let mut records: Vec<usize> =
        workspace.scene.clashes().of(id).filter_map(|(pair, _)| workspace.ledger.index_of(pair)).collect();
    records.sort_unstable();
    widgets::section(ui, &session.name(id));
    let covered = workspace.scene.checker().widest_clearance(id).is_some();
    ui.label(if workspace.scene.is_pending() {
        "Checking…".into()
    } else if covered {
        counted(workspace.scene.clashes().of(id).count(), "clash")
    } else {
        "No rule checks this element.".into()
    });
    for index in records.into_iter().take(40) {
        let record = &session.workspace.ledger.records[index];
        let other = if record.elements[0] == Some(id) { &record.b } else { &record.a };
        if ui
            .add(egui::Button::new(format!("#{} {}", record.number, widgets::short_name(other.label()))).truncate())
            .on_hover_text("Go to this clash")
            .clicked()
        {
            session.show_clashes(vec![index], &viewer.settings);
        }
    }
}

fn sizes(ui: &mut Ui, viewer: &mut Viewer, record: &Record) {
    let (session, units) = (&mut viewer.session, viewer.settings.units);
    let now = session.explanation().filter(|_| session.pair() == record.both());
    let (title, colour) = match now.as_ref().map(|now| now.kind) {
        Some(Some(kind)) => (kind.name(), theme::kind(kind).0),
        Some(None) => ("cleared", theme::GOOD),
        None => (record.status.name(), theme::palette(ui).quiet),
    };
    ui.label(RichText::new(format!("Clash {}: {title}", record.number)).heading().color(theme::ink(ui, colour)));
    for (side, (identity, id)) in ["A", "B"].into_iter().zip([&record.a, &record.b].into_iter().zip(record.elements)) {
        let button = egui::Button::selectable(
            id.is_some_and(|id| session.selection.contains(&id)),
            format!("{side}  {}", widgets::short_name(identity.label())),
        );
        if ui
            .add_enabled(id.is_some(), button.truncate())
            .on_hover_text(format!("{}, {}. Click to select it.", identity.class, identity.id))
            .clicked()
        {
            session.select(id.as_slice(), false);
        }
    }
    if let Some(measure) = now.map(|now| now.measure) {
        let figures = [
            ("Depth: the least way out", measure.depth()),
            ("Overlap: shared thickness", measure.overlap),
            ("Distance", measure.distance),
        ];
        figures
            .into_iter()
            .filter_map(|(name, size)| Some((name, size?)))
            .for_each(|(name, size)| widgets::fact(ui, name, units.show(size)));
        if let Some(by) = measure.escape {
            widgets::fact(ui, "A alone is freed by", units.show_move(by));
        }
        if measure.approximate {
            widgets::warning(ui, "Approximate: a mesh is open, so its inside is inferred.");
        }
    }
    let building = session.workspace.scene.building();
    let places = [
        ("Storey", groups::storey(building, record).into()),
        ("Grid", building.grid_crossing(record.point.into())),
        ("Rule", record.rule.clone()),
    ];
    places
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .for_each(|(name, value): (_, String)| widgets::fact(ui, name, value));
}

fn decisions(ui: &mut Ui, viewer: &mut Viewer, record: &Record) {
    let (session, author, width) = (&mut viewer.session, &mut viewer.settings.author, ui.available_width() - 84.0);
    let as_typed = |text: &str| Ok(text.trim().to_owned());
    let as_date = |text: &str| {
        Some(text.trim())
            .filter(|text| !text.is_empty())
            .map(str::parse::<jiff::civil::Date>)
            .transpose()
            .map_err(|_| "Write the date as 2027-01-31".to_owned())
    };
    egui::Grid::new("decisions").num_columns(2).show(ui, |ui| {
        ui.weak("Assignee");
        if let Some(name) = widgets::field(ui, "Who is to fix it", record.assignee.clone(), width, as_typed) {
            session.decide("Assign", |record| record.assignee.clone_from(&name));
        }
        ui.end_row();
        ui.weak("Due");
        let shown = record.due.map(|due| due.to_string()).unwrap_or_default();
        if let Some(due) = widgets::field(ui, "YYYY-MM-DD", shown, width, as_date) {
            session.decide("Set the due date", |record| record.due = due);
        }
        ui.end_row();
        ui.weak("Group");
        if let Some(name) = widgets::field(ui, "A name groups clashes by hand", record.group.clone(), width, as_typed) {
            session.decide("Group", |record| record.group.clone_from(&name));
        }
        ui.end_row();
        ui.weak("Your name");
        if let Some(name) = widgets::field(ui, "Signs your comments", author.clone(), width, as_typed) {
            *author = name;
        }
        ui.end_row();
    });
    widgets::section(ui, "Comments");
    record.comments.iter().for_each(|note| comment(ui, note));
    if let Some(text) =
        widgets::field(ui, "Add a comment, then Enter", String::new(), ui.available_width() - 8.0, as_typed)
            .filter(|text| !text.is_empty())
    {
        let note = Comment::now(author, &text);
        session.decide("Comment", |record| record.comments.push(note.clone()));
    }
}

pub fn comment(ui: &mut Ui, comment: &Comment) {
    ui.label(RichText::new(format!("{} {}", comment.date.strftime("%F"), comment.author)).small().weak());
    ui.add(egui::Label::new(&comment.text).wrap());
}
