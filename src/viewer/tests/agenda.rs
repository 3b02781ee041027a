use super::harness::{Viewer, key_events};
use crate::geometry::Vec3;
use crate::model::{Proposals, Trade};
use crate::review::listing::issue_fields::today;
use crate::review::meeting::Subject;
use crate::review::{Choice, Status};
use crate::testing::{beam_at, held_duct, write};
use crate::viewer::camera::View;
use crate::viewer::command::Command;
use crate::viewer::dialog::{DialogAction, Purpose};
use crate::viewer::drag::Handles;
use crate::viewer::review::{ClashList, Decision};
use crate::viewer::selection::Selection;
use bevy_egui::egui::{Key, Modifiers};
use jiff::ToSpan;

fn listed(viewer: &Viewer) -> Vec<Subject> {
    viewer.get::<ClashList>().items.iter().map(|item| item.subject(viewer.ledger())).collect()
}

fn chosen(viewer: &Viewer) -> Vec<Subject> {
    viewer.get::<Selection>().subjects(viewer.ledger())
}

fn row(viewer: &Viewer, subject: Subject) -> String {
    viewer.row(&format!("{subject}: "))
}

/// The first three of the demo's issues are on its agenda.
fn with_agenda() -> (Viewer, [Subject; 3]) {
    let mut viewer = Viewer::demo();
    let three: [Subject; 3] = listed(&viewer)[..3].try_into().unwrap();
    viewer.click(&row(&viewer, three[0]));
    viewer.click_with(Modifiers::SHIFT, &row(&viewer, three[2]));
    viewer.key(Key::A);
    (viewer, three)
}

#[test]
fn a_range_goes_on_the_agenda_and_is_given_an_owner_and_a_date_together() {
    let (mut viewer, three) = with_agenda();
    assert_eq!(viewer.ledger().meeting.agenda, three);
    viewer.click("Issue");
    viewer.click("Who is to fix it");
    viewer.enter("Vent Ltd");
    viewer.click("Pick a date");
    viewer.click("In a week");
    viewer.click("Pick a priority");
    viewer.click("High");
    let list = viewer.get::<ClashList>();
    let decided = |item: &&crate::review::listing::Item| {
        let own = item.issue_fields(viewer.ledger());
        (own.owner().as_str(), own.priority, own.due) == ("Vent Ltd", "High", Some(today() + 7.days()))
    };
    assert_eq!(Vec::from_iter(list.items.iter().filter(decided).map(|item| item.subject(viewer.ledger()))), three);
    assert!(viewer.shows("; Vent Ltd · High due "));
}

#[test]
fn the_agenda_is_stepped_through_in_its_own_order() {
    let (mut viewer, [a, b, c]) = with_agenda();
    viewer.open_tab("Meeting");
    let [from, to] = [c, a].map(|subject| viewer.find(&row(&viewer, subject)));
    viewer.pull(from, [0.0, to.y - from.y]);
    viewer.click(&row(&viewer, a));
    viewer.input(key_events(Modifiers::ALT, Key::ArrowDown));
    assert_eq!(viewer.ledger().meeting.agenda, [c, b, a]);
    assert!(viewer.get::<Proposals>().is_empty());
    for next in [c, b, a, c] {
        viewer.key(Key::N);
        assert_eq!(chosen(&viewer), [next]);
    }
    viewer.ctrl(Key::Z);
    assert_eq!(viewer.ledger().meeting.agenda, [c, a, b]);
}

#[test]
fn an_issue_on_the_agenda_opens_at_its_worst_clash() {
    let beams = [beam_at(4.0, 3.45), ("IFCBEAM", "deeper", [5.0, -4.0, 3.25], [0.3, 8.0, 0.75])];
    let mut viewer = Viewer::on(|folder| vec![write(folder, "a.ifc", held_duct(&beams))]);
    viewer.key(Key::N);
    let from_list = viewer.get::<Selection>().clashes.clone();
    assert_eq!(from_list.len(), 2);
    viewer.key(Key::A);
    viewer.open_tab("Meeting");
    viewer.key(Key::N);
    assert_eq!(viewer.get::<Selection>().clashes, from_list);
}

#[test]
fn the_list_groups_and_filters_by_owner_and_a_filter_is_saved() {
    let mut viewer = Viewer::demo();
    viewer.act(Decision::DefaultOwner(Trade::Ducts, "Vent Ltd".into()));
    viewer.key(Key::N);
    viewer.act(Decision::Set(Choice::Assignee("Steelworks".into())));
    viewer.act(Decision::Set(Choice::Due(Some(today() - 1.day()))));
    let late = chosen(&viewer);
    viewer.key(Key::Escape);
    viewer.click("Filter and sort");
    viewer.click("Group by issue");
    viewer.click("Group by owner");
    assert!(viewer.has_label("Steelworks") && viewer.has_label("Vent Ltd"));

    viewer.open_tab("Meeting");
    viewer.click("Trend");
    assert!(viewer.shows("Now: 9 open"));
    viewer.click("List what is overdue");
    assert_eq!(listed(&viewer), late);
    viewer.click("Saved filters");
    viewer.click("Save this filter…");
    viewer.enter("Late");
    viewer.click("Clear filters");
    assert_eq!(listed(&viewer).len(), 9);
    viewer.click("Saved filters");
    viewer.click("Late");
    assert_eq!(listed(&viewer), late);
}

#[test]
fn an_export_takes_the_agenda_or_the_selection() {
    let (mut viewer, three) = with_agenda();
    let exported = |viewer: &mut Viewer, scope: Command| {
        let path = viewer.folder.path().join(format!("{scope:?}.csv"));
        viewer.act(scope);
        viewer.act(DialogAction::Use(Purpose::Csv, vec![path.clone()]));
        csv::Reader::from_path(path).unwrap().records().count()
    };
    let sizes = three.map(|subject| subject.records(viewer.ledger()).len());
    assert_eq!(exported(&mut viewer, Command::TakeAgenda), sizes.iter().sum::<usize>());
    assert!(viewer.shows("of the agenda to"));
    viewer.click(&row(&viewer, three[1]));
    assert_eq!(exported(&mut viewer, Command::TakeSelection), sizes[1]);
    assert_eq!(exported(&mut viewer, Command::TakeList), 9);
}

#[test]
fn nothing_moves_in_meeting_mode_and_decisions_are_still_made() {
    let (mut viewer, three) = with_agenda();
    viewer.click(&row(&viewer, three[2]));
    viewer.key(Key::PageUp);
    let edits = |viewer: &Viewer| format!("{:?}", Vec::from_iter(viewer.layout().edits()));
    let before_meeting = edits(&viewer);
    assert!(!viewer.get::<Proposals>().is_empty());
    viewer.key(Key::F11);
    viewer.key(Key::N);
    assert!(viewer.shows("1 of 3") && !viewer.has_label("Clashes") && viewer.get::<Handles>().0.is_empty());

    let point = Vec3::from_array(viewer.get::<Selection>().clash_in_view(viewer.ledger()).unwrap().seen.point);
    let before = viewer.get::<View>().camera;
    viewer.pull(viewer.get::<View>().lens().project(point), [60.0, 40.0]);
    assert_ne!(viewer.get::<View>().camera, before);
    for key in [Key::PageUp, Key::ArrowLeft, Key::Delete, Key::G, Key::Enter] {
        viewer.key(key);
    }
    viewer.ctrl(Key::Z);
    assert!(viewer.shows("leave meeting mode first"));
    assert_eq!(edits(&viewer), before_meeting);

    let status = |viewer: &Viewer| viewer.get::<Selection>().clash_in_view(viewer.ledger()).unwrap().status;
    viewer.key(Key::Num4);
    assert_eq!(status(&viewer), Status::Approved);
    viewer.ctrl(Key::Z);
    assert_eq!(status(&viewer), Status::New);
    viewer.click("Leave meeting mode");
    assert!(viewer.has_label("Clashes"));
}
