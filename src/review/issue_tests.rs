use super::listing::filter::{Filter, Order};
use super::listing::groups::Grouping;
use super::{Cause, Choice, Entry, Record, Status};
use crate::geometry::Vec3;
use crate::model::{Edit, Nature, pair};
use crate::testing::*;
use crate::workspace::Workspace;

fn record<'a>(workspace: &'a Workspace, a: &str, b: &str) -> &'a Record {
    &workspace.ledger().records[workspace.ledger().index_of(pair(id(workspace, a), id(workspace, b))).unwrap()]
}

fn issues(workspace: &Workspace) -> Vec<(u32, String, usize)> {
    let report = workspace.work().report(workspace.ledger().listed().map(|(index, _)| index), Grouping::Issue);
    report.groups().filter_map(|group| Some((group.issue?, group.title.clone(), group.records.len()))).collect()
}

/// A duct of three lengths in five joists, and a small pipe beside it in the same joists.
fn joists() -> Vec<String> {
    let joist = |k: u32| {
        boxed(
            &format!("joist {k}"),
            "Beam",
            [0.7 + 1.2 * f64::from(k), -2.0, 2.9],
            [0.8 + 1.2 * f64::from(k), 2.0, 3.3],
        )
    };
    let duct = |k: u32| {
        boxed(&format!("duct {k}"), "DuctSegment", [2.1 * f64::from(k), 0.0, 2.7], [2.1 * f64::from(k + 1), 0.4, 3.0])
    };
    (0..5).map(joist).chain((0..3).map(duct)).chain([piped("pipe", 0.02, [0.0, 1.0, 3.0], [6.0, 1.0, 3.0])]).collect()
}

#[test]
fn one_run_in_a_row_of_joists_is_one_issue_and_the_worst_comes_first() {
    let workspace = typed(&scene_of("", &joists()));
    assert_eq!(issues(&workspace), [(1, "Duct 400 × 300 in 5 beams".into(), 5), (2, "Pipe Ø40 in 5 beams".into(), 5)]);
}

#[test]
fn a_riser_is_not_lumped_with_the_ducts_that_graze_its_slab() {
    let entries = [
        boxed("slab", "Slab", [0.0, -3.0, 3.0], [8.0, 3.0, 3.2]),
        boxed("riser", "DuctSegment", [-0.2, 0.0, 3.02], [0.2, 0.4, 6.0]),
        boxed("elbow", "DuctFitting", [-0.2, 0.0, 2.62], [0.2, 0.4, 3.02]),
        boxed("level", "DuctSegment", [0.2, 0.0, 2.62], [5.0, 0.4, 3.02]),
        piped("stack", 0.05, [4.0, -1.0, -0.4], [4.0, -1.0, 6.0]),
    ];
    let workspace = typed(&scene_of("", &entries));
    let [riser, elbow, level, stack] =
        ["riser", "elbow", "level", "stack"].map(|name| record(&workspace, name, "slab").issue_now());
    assert!(riser.is_some() && level.is_some() && riser != level && elbow == level && stack.is_none());

    // The way out for the stack is metres long, but it shares no more than its own width.
    let by_size = Filter { order: Order::Size, least_size: 0.101, ..Filter::default() };
    assert!(record(&workspace, "stack", "slab").seen.size > 2.0);
    let listed = by_size.apply(workspace.ledger(), workspace.building());
    assert_eq!(Vec::from_iter(listed.iter().map(|&index| workspace.ledger().records[index].a.id.as_str())), ["riser"]);
}

#[test]
fn issues_keep_their_numbers_through_a_fix_and_a_new_export() {
    let folder = tempfile::tempdir().unwrap();
    let products = |first: u32, has_large: bool| {
        let large = box_product(first, "IFCDUCTSEGMENT", "large", [20.0, 0.0, 0.0], [0.8, 5.0, 0.6], "$,$");
        let small = box_product(first + 10, "IFCPIPESEGMENT", "small", [22.0, 0.0, 0.5], [0.05, 5.0, 0.05], "$,$");
        let girder = box_product(first + 20, "IFCBEAM", "girder", [19.0, 2.0, 0.3], [9.0, 0.3, 0.6], "$,$");
        let late = box_product(first + 30, "IFCDUCTSEGMENT", "late", [25.0, 0.0, 0.0], [1.2, 5.0, 0.8], "$,$");
        void_with(&[if has_large { large } else { late }, small, girder].concat())
    };
    let project = folder.path().join("job.plenum");
    let mut workspace = open(&[write(folder.path(), "a.ifc", products(100, true))]);
    let numbers = |workspace: &Workspace, names: [&str; 2]| names.map(|name| record(workspace, name, "girder").issue);
    assert_eq!(numbers(&workspace, ["large", "small"]), [Some(1), Some(3)]);
    workspace.apply("Move", [(id(&workspace, "large"), Edit::NONE.moved(Vec3::NEG_Z))]);
    workspace.settle();
    assert_eq!(numbers(&workspace, ["large", "small"]), [Some(1), Some(3)]);
    workspace.save(&project).unwrap();

    write(folder.path(), "a.ifc", products(200, false));
    let revised = open(&[project]);
    assert_eq!(numbers(&revised, ["late", "small"]), [Some(4), Some(3)]);
    assert_eq!(Vec::from_iter(issues(&revised).iter().map(|issue| issue.0)), [4, 2, 3, 1]);
}

#[test]
fn a_nature_set_by_hand_is_saved_merged_and_undone() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "job.plenum", scene_of("", &joists()));
    open(std::slice::from_ref(&path)).save(&path).unwrap();
    let [mut ours, mut theirs] = [(); 2].map(|()| open(std::slice::from_ref(&path)));
    let index = ours.ledger().index_of_number(record(&ours, "duct 0", "joist 0").number).unwrap();
    let entry = Entry::now("", Choice::Nature(Some(Nature::Penetration)), Cause::Decision);
    ours.editor().review("Nature", &[index], |ledger| _ = ledger.decide_on(index, entry));
    ours.settle();
    assert_eq!(
        (ours.ledger().records[index].seen.nature, ours.clashes().count_of(Nature::Conflict)),
        (Nature::Penetration, 9)
    );
    let mut rules = theirs.layout().rules().clone();
    rules.set_nature(["IfcBeam", "IfcPipeSegment"], Some(Nature::Seated));
    theirs.editor().change_rules("Nature", rules);
    theirs.settle();
    ours.save(&path).unwrap();
    theirs.save(&path).unwrap();

    let both = open(&[path]);
    assert_eq!(
        [Nature::Conflict, Nature::Penetration, Nature::Seated].map(|nature| both.clashes().count_of(nature)),
        [4, 1, 5]
    );
    ours.editor().undo();
    ours.settle();
    assert_eq!(ours.ledger().records[index].issue_now(), Some(1));
}

#[test]
fn an_approved_penetration_that_becomes_a_conflict_is_open_again() {
    let entries = [
        boxed("wall", "Wall", [0.0, -0.1, 0.0], [6.0, 0.1, 3.0]),
        boxed("duct", "DuctSegment", [1.0, -2.0, 2.6], [1.4, 2.0, 2.9]),
    ];
    let mut workspace = typed(&scene_of("", &entries));
    workspace.ledger_mut().records[0].set_status(Status::Approved);
    let mut status_when_raised = |by: f64| {
        workspace.apply("Move", [(id(&workspace, "duct"), Edit::NONE.moved(Vec3::Z * by))]);
        workspace.settle();
        workspace.ledger().records[0].status
    };
    assert_eq!([0.05, 0.2, 0.08].map(&mut status_when_raised), [Status::Approved, Status::Active, Status::Approved]);
}
