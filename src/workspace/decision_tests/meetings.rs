//! Agendas, raised issues, views and the trend, over savers, BCF and new exports.

use super::exchanging::{exported, import, minutes_on};
use super::job::*;
use crate::formats::bcf::Version;
use crate::formats::html;
use crate::formats::picture::{MARK_COLOUR, decode};
use crate::geometry::Vec3;
use crate::model::Trade;
use crate::review::listing::Scope;
use crate::review::listing::issue_fields::today;
use crate::review::listing::trend::Trend;
use crate::review::meeting::{Holder, Mark, SavedView, Shape, Subject};
use crate::review::{Choice, Status, Topic};
use crate::workspace::Workspace;
use jiff::ToSpan;

fn subject(workspace: &Workspace, place: usize) -> Subject {
    Subject::around(workspace.at(place))
}

fn put_on_agenda(workspace: &mut Workspace, place: usize) {
    let subject = subject(workspace, place);
    workspace.editor().review("Agenda", &[], |ledger| ledger.meeting.put_on_agenda([subject]));
}

fn raise(workspace: &mut Workspace, title: &str) {
    workspace.editor().review("Raise", &[], |ledger| {
        let subject = ledger.raise(Topic::raised("Chair", title));
        ledger.remember(subject, SavedView::looking(Vec3::splat(9.0), Vec3::ZERO));
        ledger.meeting.put_on_agenda([subject]);
    });
}

/// Looks at the clash from the south, with a cloud round it.
fn mark_up(workspace: &mut Workspace, place: usize) -> SavedView {
    let (subject, point) = (subject(workspace, place), Vec3::from_array(workspace.at(place).seen.point));
    let view = SavedView::looking(point - Vec3::Y * 3.0, point).unwrap();
    let [from, to] = [-0.5, 0.5].map(|by| (point + Vec3::new(by, 0.0, by)).to_array());
    let mark =
        Mark { on: Holder::Subject(subject), shape: Shape::Cloud, from, to, axes: [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]] };
    workspace.editor().review("Draw", &[], |ledger| {
        ledger.remember(subject, Some(view.clone()));
        ledger.meeting.marks.push(mark);
    });
    view
}

#[test]
fn two_savers_keep_each_others_agenda_views_and_raised_issues() {
    let job = Job::new();
    let [mut first, mut second] = [job.open(), job.open()];
    put_on_agenda(&mut first, 2);
    raise(&mut first, "One");
    let view = mark_up(&mut first, 2);
    put_on_agenda(&mut second, 0);
    raise(&mut second, "Two");
    job.save(first);
    job.save(second);

    let both = job.open();
    let ledger = both.ledger();
    let topics = Vec::from_iter(ledger.topics.iter().map(|topic| Subject::Issue(topic.number)));
    assert!(topics.len() == 2 && topics[0] != topics[1], "{topics:?}");
    for subject in topics.into_iter().chain([0, 2].map(|place| subject(&both, place))) {
        assert!(ledger.meeting.agenda.contains(&subject), "{subject} is not in {:?}", ledger.meeting.agenda);
        assert!(subject.topic(ledger).is_none() || ledger.view_of(subject).is_some());
    }
    assert_eq!((ledger.view_of(subject(&both, 2)), ledger.meeting.marks.len()), (Some(&view), 1));
}

#[test]
fn the_agenda_and_the_view_follow_an_issue_into_a_new_export() {
    let job = Job::new();
    job.change(|workspace| {
        put_on_agenda(workspace, 1);
        mark_up(workspace, 1);
    });
    let renamed = three(|index| Part { id: format!("new{index}"), ..duct(index) });
    let next = job.replace("hvac.ifc", &model(&renamed));
    assert_eq!(next.ledger().meeting.agenda, [subject(&next, 1)]);
    assert!(next.ledger().view_of(subject(&next, 1)).is_some());
}

#[test]
fn bcf_carries_the_particulars_and_the_view_both_ways() {
    for version in [Version::V2_1, Version::V3_0] {
        let job = Job::new();
        let mut workspace = job.open();
        let due = today() + 7.days();
        let choices = [Choice::Title("A dip".into()), Choice::Priority("High".into()), Choice::labels("site, fire")];
        for choice in choices.into_iter().chain([Choice::Assignee("Vent".into()), Choice::Due(Some(due))]) {
            workspace.decide(0, choice);
        }
        let view = mark_up(&mut workspace, 0);
        let mut topic = exported(&workspace, version).into_iter().find(|topic| topic.title.contains("A dip")).unwrap();
        assert_eq!((topic.details.priority.as_str(), topic.assignee.as_str(), topic.due), ("High", "Vent", Some(due)));
        assert!(["site", "fire"].iter().all(|label| topic.details.labels.contains(&label.to_string())));
        assert!(Vec3::from_array(topic.viewpoints[0].eye).distance(view.viewpoint.eye.into()) < 1e-6);
        assert!(!topic.viewpoints[0].lines.is_empty());

        let mut other_copy = job.open();
        import(&mut other_copy, std::slice::from_ref(&topic));
        let sent = other_copy.ledger().view_of(subject(&other_copy, 0)).unwrap();
        assert!(Vec3::from_array(sent.viewpoint.eye).distance(view.viewpoint.eye.into()) < 1e-6);

        topic.title = "A deeper dip".into();
        topic.details.priority = "Low".into();
        topic.details.labels.retain(|label| label != "fire");
        topic.details.modified = Some(minutes_on(5));
        topic.assignee = "Steel".into();
        topic.due = Some(due + 7.days());
        import(&mut workspace, &[topic]);
        let record = workspace.at(0);
        let heading = workspace.ledger().heading_of(record);
        assert_eq!((heading.title.as_str(), heading.priority.as_str()), ("A deeper dip", "Low"));
        assert_eq!((&heading.labels[..], record.decided.assignee.as_str()), (&["site".to_owned()][..], "Steel"));
        assert_eq!(record.decided.due, Some(due + 7.days()));
        assert_eq!(workspace.ledger().view_of(subject(&workspace, 0)), Some(&view));
    }
}

#[test]
fn a_mark_is_in_the_picture_of_its_own_issue_only() {
    let mut workspace = Job::new().open();
    mark_up(&mut workspace, 0);
    let has_mark = |place: usize| {
        let work = workspace.work();
        let report = work.minutes_on(&Scope::of(work.ledger, &[subject(&workspace, place)]));
        let (_, rgb) = decode(&report.picture(&report.items[0]).unwrap()).unwrap();
        rgb.as_chunks::<3>().0.contains(&MARK_COLOUR)
    };
    assert!(has_mark(0) && !has_mark(1));
}

#[test]
fn the_trend_counts_what_was_open_after_each_round_and_what_is_overdue() {
    let job = Job::new();
    job.change(|workspace| workspace.decide(1, Choice::Due(Some(today() - 1.day()))));
    let lowered = |index: usize| duct(index).moved(Vec3::NEG_Z);
    job.replace("hvac.ifc", &model(&[lowered(0), duct(1), duct(2)]));
    let workspace = job.change(|workspace| workspace.decide(2, Choice::Status(Status::Approved)));
    let trend = Trend::of(workspace.ledger(), today());
    let counts =
        trend.points.iter().map(|point| (point.name.as_str(), point.open[Trade::Ducts as usize], point.overdue));
    assert_eq!(Vec::from_iter(counts), [("Start", 3, 0), ("Round 1", 2, 1), ("Now", 1, 1)]);
    assert_eq!(trend.overdue_issues, 1);
}

fn duct_through_joists() -> Workspace {
    Job::of(&[("hvac.ifc", model(&[duct(0)])), ("steel.ifc", joists(3))]).open()
}

#[test]
fn the_picture_of_an_issue_colours_the_clash_that_its_view_looks_at() {
    let mut workspace = duct_through_joists();
    for index in 0..3 {
        let record = workspace.ledger().records[index].clone();
        let point = Vec3::from_array(record.seen.point);
        workspace
            .editor()
            .remember_view(Subject::around(&record), SavedView::looking(point - Vec3::ONE, point).unwrap());
        let report = workspace.work().minutes_on(&Scope::all(workspace.ledger()));
        assert_eq!(report.shot(&report.items[0]).unwrap().clash.unwrap().0.number, record.number);
    }
}

#[test]
fn the_minutes_give_a_comment_on_a_whole_issue_once() {
    let mut workspace = duct_through_joists();
    let all = Scope::all(workspace.ledger());
    workspace.editor().comment(&all, &crate::review::Comment::now("Chair", "Dip <all> three"));
    let report = workspace.work().minutes_on(&all);
    assert_eq!((all.records.len(), report.items.len()), (3, 1));
    let page = String::from_utf8(html::write(&report).unwrap()).unwrap();
    assert_eq!(page.matches("Dip &lt;all&gt; three").count(), 1);
}

fn joists(count: usize) -> String {
    let joist = |index| Part {
        id: format!("joist{index}"),
        tag: format!("30{index}"),
        ..beam(0).moved(Vec3::NEG_Y * index as f64)
    };
    model(&Vec::from_iter((0..count).map(joist)))
}

/// The duct under three joists, cut so that the last joist meets a piece that is joined to nothing.
fn severed_duct() -> String {
    let [before, after] = duct(0).cut_at(-1.4, "rest");
    model(&[
        Part { id: "stub".into(), tag: "stub".into(), ..before.moved(Vec3::new(0.05, -0.1, 0.0)) },
        Part { id: duct(0).id, tag: duct(0).tag, ..after },
    ])
}

#[test]
fn an_issue_that_our_export_split_stays_split_when_someone_else_has_saved() {
    let job = Job::of(&[("hvac.ifc", model(&[duct(0)])), ("steel.ifc", joists(3))]);
    let path = job.write("next.ifc", &severed_duct());
    let mut ours = job.open_after(|draft| draft.replace(std::path::Path::new("hvac.ifc"), &path).unwrap());
    ours.settle();
    let issues = |workspace: &Workspace| Vec::from_iter(workspace.ledger().records.iter().map(|record| record.issue));
    let split = issues(&ours);
    assert!(split.len() == 3 && split.contains(&Some(1)) && split.contains(&Some(2)), "{split:?}");
    ours.editor().review("Agenda", &[], |ledger| ledger.meeting.put_on_agenda([Subject::Issue(2)]));
    job.change(|theirs| raise(theirs, "Takes number 2"));
    job.save(ours);

    let both = job.open();
    assert_eq!(
        issues(&both),
        Vec::from_iter(split.iter().map(|issue| issue.map(|old| if old == 2 { 3 } else { old })))
    );
    assert_eq!(both.ledger().meeting.agenda, [Subject::Issue(2), Subject::Issue(3)]);
}

#[test]
fn what_we_prepared_follows_an_issue_that_their_export_joined_to_another() {
    let job = Job::of(&[("hvac.ifc", model(&[duct(0)])), ("steel.ifc", joists(3))]);
    job.replace("hvac.ifc", &severed_duct());
    let mut ours = job.open();
    let view = SavedView::looking(Vec3::splat(9.0), Vec3::ZERO);
    ours.editor().review("Prepare", &[], |ledger| {
        ledger.meeting.put_on_agenda([Subject::Issue(2)]);
        ledger.remember(Subject::Issue(2), view.clone());
    });
    let theirs = job.replace("hvac", &model(&[duct(0)]));
    assert!(Subject::Issue(2).records(theirs.ledger()).is_empty(), "{:#?}", theirs.overview());
    job.save(ours);

    let both = job.open();
    assert_eq!(both.ledger().meeting.agenda, [Subject::Issue(1)]);
    assert_eq!(both.ledger().view_of(Subject::Issue(1)), view.as_ref());
}

#[test]
fn a_conflict_that_an_export_adds_to_an_issue_has_its_owner_and_date() {
    let job = Job::of(&[("hvac.ifc", model(&[duct(0)])), ("steel.ifc", joists(1))]);
    let due = today() - 1.day();
    job.change(|workspace| {
        workspace.decide(0, Choice::Assignee("Vent".into()));
        workspace.decide(0, Choice::Due(Some(due)));
    });
    let next = job.replace("steel.ifc", &joists(2));
    let added = &next.ledger().records[1];
    assert_eq!((added.issue, added.decided.assignee.as_str(), added.decided.due), (Some(1), "Vent", Some(due)));
    assert_eq!(Trend::of(next.ledger(), today()).points[1].overdue, 2);
}

#[test]
fn an_issue_without_a_view_is_seen_in_that_of_one_of_its_conflicts() {
    let mut workspace = duct_through_joists();
    let record = workspace.ledger().records[2].clone();
    let view = SavedView::looking(Vec3::from_array(record.seen.point) - Vec3::ONE, record.seen.point.into()).unwrap();
    workspace.editor().remember_view(Subject::Clash(record.number), view.clone());
    let report = workspace.work().minutes_on(&Scope::all(workspace.ledger()));
    assert_eq!(report.items[0].view(workspace.ledger()).unwrap().0, &view);
    assert_eq!(report.shot(&report.items[0]).unwrap().clash.unwrap().0.number, record.number);
}

#[test]
fn a_resolved_conflict_that_was_saved_without_a_trade_is_counted_for_its_own() {
    let job = Job::new();
    let mut workspace = job.replace("hvac.ifc", &model(&[duct(0).moved(Vec3::NEG_Z), duct(1), duct(2)]));
    workspace.ledger_mut().records[0].seen.trade = None;
    workspace.save(&job.path).unwrap();
    assert_eq!(Trend::of(job.open().ledger(), today()).points[0].open[Trade::Ducts as usize], 3);
}

#[test]
fn a_title_stays_with_both_parts_of_a_split_issue_and_is_undone_and_merged_as_the_issues_own() {
    let job = Job::of(&[("hvac.ifc", model(&[duct(0)])), ("steel.ifc", joists(3))]);
    let set = |workspace: &mut Workspace, choice: Choice| {
        workspace.editor().decide("Decide", &Scope { records: vec![1], ..Scope::default() }, "", &choice);
    };
    let [mut ours, mut theirs] = [job.open(), job.open()];
    set(&mut ours, Choice::Title("A dip".into()));
    set(&mut ours, Choice::Title("A slip".into()));
    ours.editor().undo();
    set(&mut theirs, Choice::Priority("High".into()));
    job.save(theirs);
    let id = job.save(ours).ledger().issues.all()[0].id.clone();
    let split = job.replace("hvac", &severed_duct());
    let ledger = split.ledger();
    assert_eq!((ledger.issues.all().len(), &ledger.issues.all()[0].id), (2, &id));
    for heading in ledger.records.iter().map(|record| ledger.heading_of(record)) {
        assert_eq!((heading.title.as_str(), heading.priority.as_str()), ("A dip", "High"));
    }
}
