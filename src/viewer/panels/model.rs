//! The model tree. Only the visible rows are drawn.

use crate::viewer::commands::{self, Menu};
use crate::viewer::session::Session;
use crate::viewer::session::tree::{LEAF_DEPTH, Node};
use crate::viewer::shell::Viewer;
use crate::viewer::{theme, widgets};
use crate::words::grouped;
use bevy_egui::egui::{self, Align, RichText, Ui};

/// A branch is drawn as hidden when this many of its elements, evenly spread, all are.
const SAMPLES: usize = 64;
const LOCK_WIDTH: f32 = 54.0;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ui.add(
        egui::TextEdit::singleline(&mut viewer.session.tree.search)
            .hint_text("Search names, ids and classes")
            .desired_width(f32::INFINITY),
    )
    .on_hover_text("Every word must be in a name, id, Tag, system or class");
    ui.horizontal(|ui| ["Hide", "Isolate", "Show all"].map(|label| commands::button(ui, viewer, Menu::View, label)));
    let session = &mut viewer.session;
    let scene = &session.workspace.scene;
    let removed: Vec<_> = scene.edits().iter().filter(|(_, edit)| edit.removed).map(|(&id, _)| id).collect();
    session.tree.refresh(scene.building(), &removed);
    if session.tree.rows.is_empty() {
        return widgets::hint(
            ui,
            if session.tree.search.is_empty() {
                "Open a model to see its elements here."
            } else {
                "No element matches the search."
            },
        );
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut area = egui::ScrollArea::vertical().id_salt("model").auto_shrink(false);
    if let Some(row) = session.tree.follow(scene.building(), session.selection.first().copied()) {
        area = widgets::scrolled_to(ui, area, row, theme::ROW);
    }
    area.show_rows(ui, theme::ROW, session.tree.rows.len(), |ui, visible| {
        let rows = session.tree.rows[visible].to_vec();
        rows.iter().for_each(|node| row(ui, session, node));
    });
}

fn row(ui: &mut Ui, session: &mut Session, node: &Node) {
    let (building, colours) = (session.workspace.scene.building().clone(), theme::palette(ui));
    let (first, is_leaf) = (session.tree.order[node.members.start], node.depth == LEAF_DEPTH);
    let name = match node.depth {
        0 => building.file(first).name(),
        1 => Some(building.storey_name(first)).filter(|name| !name.is_empty()).unwrap_or("No storey").into(),
        2 => building.class(first).name.clone(),
        _ => session.name(first),
    };
    let members = |session: &Session| session.tree.order[node.members.clone()].to_vec();
    let is_shown = session.tree.order[node.members.clone()]
        .iter()
        .step_by(node.members.len() / SAMPLES + 1)
        .any(|id| !session.hidden.contains(id));
    let response =
        widgets::row(ui, theme::ROW, &name, is_leaf && session.selection.iter().take(1000).any(|&id| id == first));
    let mut rest = response.rect.with_min_x(response.rect.min.x + node.depth as f32 * 12.0);
    let mut switch = |at_left: bool, width: f32, mark: RichText, tip: &str| {
        let (left, right) = rest.split_left_right_at_x(if at_left { rest.min.x + width } else { rest.max.x - width });
        let place;
        (place, rest) = if at_left { (left, right) } else { (right, left) };
        let switch = ui.interact(place, ui.id().with((node.depth, first, at_left, width as u32)), egui::Sense::click());
        switch.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{tip} {name}")));
        widgets::text_in(ui, place, Align::Center, mark, if switch.hovered() { colours.text } else { colours.quiet });
        switch.on_hover_text(tip).clicked()
    };
    if !is_leaf
        && switch(
            true,
            18.0,
            RichText::new(if node.is_open { "▼" } else { "▶" }).size(9.0),
            if node.is_open { "Fold" } else { "Unfold" },
        )
    {
        session.tree.toggle(&building, node);
    }
    if switch(
        false,
        22.0,
        RichText::new(if is_shown { "●" } else { "○" }).size(11.0),
        if is_shown { "Hide" } else { "Show" },
    ) {
        session.set_visible(members(session), !is_shown);
    }
    let file = building.element(first).file;
    let is_locked = session.workspace.locks.files.contains(&file);
    let lock =
        if is_locked { RichText::new("Locked").color(theme::ink(ui, theme::CLEARANCE)) } else { RichText::new("Lock") };
    if node.depth == 0 {
        if switch(false, LOCK_WIDTH, lock.small(), if is_locked { "Unlock" } else { "Lock" }) {
            session.toggle_file_lock(file);
        }
        let frame = rest.with_min_x(rest.max.x).with_max_x(rest.max.x + LOCK_WIDTH).shrink(2.0);
        ui.painter().rect_stroke(frame, 4, (1.0, colours.faint), egui::StrokeKind::Inside);
    }
    let count = if is_leaf { building.facts(first).authoring_id().into() } else { grouped(node.members.len() as u64) };
    let text = if node.depth == 0 { widgets::bold(&name) } else { RichText::new(&name) };
    widgets::left_and_right(
        ui,
        rest.with_max_x(rest.max.x - 4.0),
        (text, if is_shown { colours.text } else { colours.quiet }),
        (RichText::new(count).small(), colours.quiet),
    );
    if response.clicked() {
        session.select(&members(session), ui.input(|input| input.modifiers.command));
        session.tree.followed = session.selection.first().copied();
    }
    if response.on_hover_text("Click to select; double-click to frame").double_clicked() {
        session.frame_selection();
    }
}
