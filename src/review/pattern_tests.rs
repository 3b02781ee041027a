use super::listing::Scope;
use super::listing::filter::Filter;
use super::listing::groups::Group;
use super::{Choice, Status};
use crate::model::{AsideSubject, Nature};
use crate::testing::*;
use crate::workspace::Workspace;

const TOO_HIGH: &str = "Pattern 1: Ducts are 100 to 300 mm too high for the beams";
const COLUMN: &str = "Issue 1: Duct 100 × 100 in column";
const LIGHTS: &str = "Pattern 2: Pendant Light in slab, 40 times";

fn groups(workspace: &Workspace, search: &str) -> Vec<Group> {
    let (ledger, building) = (workspace.ledger(), workspace.building());
    let filter = Filter { nature: Some(Nature::Conflict), search: search.into(), ..Filter::default() };
    let items = Scope::filtered(ledger, building, &filter).by_pattern(ledger, building);
    items.iter().filter_map(|item| item.group().cloned()).collect()
}

fn rows(workspace: &Workspace, search: &str) -> Vec<String> {
    groups(workspace, search).iter().map(|group| format!("{}: {}", group.name().unwrap(), group.title)).collect()
}

fn decide(workspace: &mut Workspace, search: &str, choice: Choice) {
    let scope = Scope { records: groups(workspace, search).remove(0).records, ..Scope::default() };
    workspace.editor().decide("Decide", &scope, "", &choice);
    workspace.settle();
}

#[test]
fn issues_that_repeat_are_patterns_and_a_column_comes_before_any_number_of_lights() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&[write(folder.path(), "a.ifc", storey_with_patterns())]);
    assert_eq!(rows(&workspace, ""), [TOO_HIGH, COLUMN, LIGHTS]);

    decide(&mut workspace, "pattern 1", Choice::Status(Status::Approved));
    assert_eq!(rows(&workspace, ""), [COLUMN, LIGHTS, TOO_HIGH]);
    decide(&mut workspace, "pattern 1", Choice::Aside("The beams are old".into()));
    assert_eq!(rows(&workspace, ""), [COLUMN, LIGHTS], "deciding renumbers nothing");
}

#[test]
fn a_resolved_pattern_claims_no_height_from_where_its_runs_are_now() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&[write(folder.path(), "a.ifc", storey_with_patterns())]);
    for index in groups(&workspace, "pattern 1").remove(0).records {
        workspace.ledger_mut().records[index].status = Status::Resolved;
    }
    let rows = rows(&workspace, "beams");
    assert!(rows.len() == 1 && rows[0].ends_with("Ducts in beams, 3 times"), "{rows:?}");
}

#[test]
fn a_search_finds_the_words_of_any_row() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = open(&[write(folder.path(), "a.ifc", storey_with_patterns())]);
    for (search, row) in [
        ("Issue 1", COLUMN),
        ("too high", TOO_HIGH),
        ("beams", TOO_HIGH),
        ("600 × 400", TOO_HIGH),
        ("40 times", LIGHTS),
    ] {
        assert_eq!(rows(&workspace, search), [row], "{search}");
    }
    assert_eq!(rows(&workspace, "issue 2"), ["Issue 2: Duct 600 × 400 in beam"]);
}

#[test]
fn an_element_that_meets_all_kinds_of_things_is_their_cause() {
    let mut entries = vec![boxed("misplaced", "Column", [0.0, 0.0, 0.0], [0.5, 0.5, 20.0])];
    for place in 1..=9 {
        let [z, half] = [2.0 * f64::from(place), 0.02 * f64::from(place)];
        entries.push(boxed(
            &format!("duct {place}"),
            "DuctSegment",
            [-2.0, 0.25 - half, z],
            [2.0, 0.25 + half, z + 0.1],
        ));
    }
    assert_eq!(rows(&typed(&scene_of("", &entries)), ""), ["Pattern 1: One column is in 9 issues"]);
}

#[test]
fn what_is_set_aside_is_undone_saved_and_follows_a_new_export() {
    let folder = tempfile::tempdir().unwrap();
    let model = storey_with_patterns();
    let mut workspace = open(&[write(folder.path(), "a.ifc", &model)]);
    let column = AsideSubject::Element(id(&workspace, "column"));
    decide(&mut workspace, "pattern 1", Choice::Aside("The beams are old".into()));
    workspace.editor().set_aside([column, AsideSubject::Family("Pendant Light".into())], "Drawn wrongly");
    workspace.settle();
    assert_eq!([Nature::Aside, Nature::Conflict].map(|nature| workspace.clashes().count_of(nature)), [44, 0]);
    workspace.editor().undo();
    workspace.settle();
    assert_eq!(rows(&workspace, ""), [COLUMN, LIGHTS]);
    workspace.editor().redo();
    workspace.settle();
    let project = folder.path().join("job.plenum");
    workspace.work().save(&project, None).unwrap();

    let more = [
        box_product(900, "IFCLIGHTFIXTURE", "Pendant Light:600:1002", [20.0, 2.0, 3.7], [0.6, 0.6, 0.6], "$,$"),
        box_product(910, "IFCDUCTSEGMENT", "new in column", [9.0, 1.15, 1.0], [3.0, 0.1, 0.1], "$,$"),
        box_product(920, "IFCDUCTSEGMENT", "new in beam", [0.0, 7.0, 3.2], [6.0, 0.6, 0.4], "$,$"),
    ];
    write(folder.path(), "a.ifc", model.replace("#100=", &(more.concat() + "#100=")));
    let again = open(&[project]);
    assert_eq!([Nature::Aside, Nature::Conflict].map(|nature| again.clashes().count_of(nature)), [46, 1]);
    let reasons = again.ledger().listed().filter_map(|(_, record)| record.why_aside(again.layout()));
    assert_eq!(reasons.filter(|reason| *reason == "The beams are old").count(), 3);
}

#[test]
fn an_issue_is_framed_whole() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = open(&[write(folder.path(), "a.ifc", held_duct(&[2.0, 6.0, 10.0].map(|x| beam_at(x, 3.3))))]);
    let report = workspace.work().report(0..3, super::listing::groups::Grouping::Issue);
    let framing = report.framing(report.groups().next().unwrap());
    for record in &workspace.ledger().records {
        assert!(
            framing.target.distance(record.seen.point.into()) < framing.radius
                && framing.section.contains(record.seen.point.into())
        );
    }
    assert!(framing.direction.x.abs() < 0.4, "the run is not seen end on");
}
