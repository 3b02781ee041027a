//! The selected run: what it carries, its joints and open ends, and joining or parting by hand.

use crate::model::naming::{noun, sized_noun};
use crate::model::network::{Joint, Node, OpenEnd, Run, Tie, TieScope};
use crate::model::{Building, ElementId};
use crate::viewer::edit::EditAction;
use crate::viewer::inspect::SelectedRuns;
use crate::viewer::paint::Hover;
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::{capitalised, counted};
use bevy_egui::egui::{self, RichText, Ui};

/// No more rows of a kind than this are listed.
const MOST_ROWS: usize = 60;

pub fn show(ui: &mut Ui, controls: &Controls, selection: &[ElementId], selected: &SelectedRuns) {
    let building = &controls.layout.building;
    let title = match selected.runs[..] {
        [] if selected.joints.is_empty() && ties_of(building, selection).is_empty() => return,
        [] => "Joints".into(),
        [ref run] => format!("Run: {}", controls.layout.service_kind(run.path[0]).words().to_lowercase()),
        _ => counted(selected.runs.len(), "run"),
    };
    egui::CollapsingHeader::new(title).id_salt("run").default_open(true).show_unindented(ui, |ui| {
        if let [run] = &selected.runs[..] {
            facts(ui, controls, run);
        }
        if let &[a, b] = selection {
            selected_pair(ui, controls, [a, b]);
        }
        for end in selected.open_ends.iter().take(MOST_ROWS) {
            open_end(ui, controls, end);
        }
        for (both, scope, tie) in ties_of(building, selection) {
            tie_by_hand(ui, controls, both, scope, tie);
        }
        let doubtful = selected.joints.iter().filter(|(joint, _)| joint.is_doubtful()).count();
        let doubts = if doubtful > 0 { format!(", {doubtful} in doubt") } else { String::new() };
        let title = counted(selected.joints.len(), "joint") + &doubts;
        egui::CollapsingHeader::new(title).id_salt("joints").show_unindented(ui, |ui| {
            for (joint, _) in selected.joints.iter().take(MOST_ROWS) {
                joint_row(ui, controls, joint);
            }
            if selected.joints.len() > MOST_ROWS {
                widgets::hint(ui, "Select fewer elements to see the rest.");
            }
        });
    });
}

fn facts(ui: &mut Ui, controls: &Controls, run: &Run) {
    let building = &controls.layout.building;
    let sizes = run.sizes(building, controls.units());
    match &sizes[..] {
        [] => {}
        [only] => widgets::fact(ui, "Size", only),
        [first, .., last] => widgets::fact(ui, "Size", format!("{first} to {last}")),
    }
    widgets::fact(ui, "Length", controls.length(run.centreline.length()));
    for (name, node) in ["From", "To"].into_iter().zip(run.nodes) {
        widgets::fact(ui, name, node_words(controls, node));
    }
    for &id in &run.centreline.unread {
        widgets::hint(ui, &format!("The course through {} cannot be read, so it only moves whole.", controls.name(id)));
    }
}

fn node_words(controls: &Controls, node: Node) -> String {
    let building = &controls.layout.building;
    match node {
        Node::Tee(_) => "a tee".into(),
        Node::Takeoff(host) => format!("the side of {}", sized_noun(building, host, controls.units())),
        Node::Terminal(id) | Node::Plant(id) => noun(building, id),
        Node::Cap => "a cap".into(),
        Node::OpenEnd => "an open end".into(),
        Node::Ring => "round a ring".into(),
    }
}

/// Two lines of text with a control on their right. While the pointer is on them, the view shows the elements.
fn row(ui: &mut Ui, controls: &Controls, elements: &[ElementId], lines: [RichText; 2], control: impl FnOnce(&mut Ui)) {
    let [title, detail] = lines;
    let shown = ui.scope(|ui| {
        egui::Sides::new().shrink_left().wrap().show(ui, |ui| ui.label(title), control);
        ui.add(egui::Label::new(detail.weak()).wrap());
    });
    if shown.response.contains_pointer() {
        controls.offer(Hover { obstacles: elements.to_vec(), ..Hover::default() });
    }
}

fn pair_words(controls: &Controls, both: [ElementId; 2]) -> String {
    let [a, b] = both.map(|id| sized_noun(&controls.layout.building, id, controls.units()));
    format!("{} and {b}", capitalised(&a))
}

/// A menu that joins or parts the two, or their families.
fn tie_menu(ui: &mut Ui, controls: &Controls, both: [ElementId; 2], label: &str, ties: &[Tie]) {
    let building = &controls.layout.building;
    let refusal = building.why_not_tied(both).map(|cause| capitalised(&cause));
    let [a, b] = both.map(|id| building.family(id));
    ui.menu_button(label, |ui| {
        for &tie in ties {
            let verb = if tie == Tie::Joined { "Join" } else { "Part" };
            let choices = [
                (TieScope::Elements, format!("{verb} these two"), "Only these two elements".into()),
                (TieScope::Families, format!("{verb} their families"), format!("Wherever {a} meets {b}")),
            ];
            for (scope, label, tip) in choices {
                if widgets::menu_entry(ui, refusal.is_none(), &label, "", refusal.as_ref().unwrap_or(&tip)) {
                    controls.send(EditAction::Tie(both, scope, Some(tie)));
                }
            }
        }
    });
}

fn selected_pair(ui: &mut Ui, controls: &Controls, both: [ElementId; 2]) {
    let building = &controls.layout.building;
    if building.why_not_tied(both).is_some() {
        return;
    }
    let joint = building.network.between(both[0], both[1]);
    let lines = [pair_words(controls, both), joint.map_or("They are not joined".into(), Joint::reason)];
    let (label, tie) = if joint.is_some() { ("Part…", Tie::Parted) } else { ("Join…", Tie::Joined) };
    row(ui, controls, &[], lines.map(RichText::new), |ui| tie_menu(ui, controls, both, label, &[tie]));
}

fn open_end(ui: &mut Ui, controls: &Controls, end: &OpenEnd) {
    let building = &controls.layout.building;
    let title = format!("Open end of {}", sized_noun(building, end.element, controls.units()));
    let detail = match end.faces {
        Some(other) => format!("It faces {}. No fix parts them.", controls.name(other)),
        None => "Resolve leaves it where it is. To join it, Ctrl+click what it meets.".into(),
    };
    let lines =
        [RichText::new(title).color(theme::ink(ui, theme::CLEARANCE)), widgets::for_platform(ui, &detail).into()];
    let elements = Vec::from_iter(end.faces.into_iter().chain([end.element]));
    row(ui, controls, &elements, lines, |ui| {
        if let Some(other) = end.faces {
            tie_menu(ui, controls, [end.element, other], "Join…", &[Tie::Joined]);
        }
    });
}

fn joint_row(ui: &mut Ui, controls: &Controls, joint: &Joint) {
    let mut title = RichText::new(pair_words(controls, joint.elements));
    let mut detail = joint.reason() + ".";
    let (label, ties) = if joint.is_doubtful() {
        title = title.color(theme::ink(ui, theme::CLEARANCE));
        detail += " Resolve leaves it where it is.";
        ("Settle…", &[Tie::Joined, Tie::Parted][..])
    } else {
        ("Part…", &[Tie::Parted][..])
    };
    row(ui, controls, &joint.elements, [title, detail.into()], |ui| {
        tie_menu(ui, controls, joint.elements, label, ties)
    });
}

/// What the user has said of the first selected element or its family, each with two elements that it is about.
fn ties_of(building: &Building, selection: &[ElementId]) -> Vec<([ElementId; 2], TieScope, Tie)> {
    let chosen = building.chosen_joints();
    let own = building.origin(selection[0]);
    let pairs = chosen.pairs.iter().filter(|(pair, _)| pair.contains(&own));
    let mut ties: Vec<_> = pairs.map(|(&pair, &tie)| (pair, TieScope::Elements, tie)).collect();
    for (names, tie) in chosen.families() {
        let Some(side) = names.iter().position(|name| name == building.family(own)) else { continue };
        let other = building.loaded_ids().find(|&id| id != own && building.family(id) == names[1 - side]);
        ties.extend(other.map(|other| ([own, other], TieScope::Families, tie)));
    }
    ties
}

fn tie_by_hand(ui: &mut Ui, controls: &Controls, both: [ElementId; 2], scope: TieScope, tie: Tie) {
    let title = if tie == Tie::Joined { "Joined by hand" } else { "Parted by hand" };
    let [a, b] = both.map(|id| controls.layout.building.family(id));
    let (detail, elements) = match scope {
        TieScope::Elements => (pair_words(controls, both), &both[..]),
        TieScope::Families => (format!("Wherever {a} meets {b}"), &[][..]),
    };
    row(ui, controls, elements, [title.into(), detail.into()], |ui| {
        if widgets::button(ui, true, "Reset", "Leave it to the ports and shapes again").clicked() {
            controls.send(EditAction::Tie(both, scope, None));
        }
    });
}
