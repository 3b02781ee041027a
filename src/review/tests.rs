use super::listing::filter::{Filter, Order};
use super::listing::groups::{Grouping, group};
use super::listing::list::trade_matrix;
use super::{Finder, Identity, Remembered, Status, framing::Framing};
use crate::geometry::Vec3;
use crate::model::{Edit, ElementId, Trade};
use crate::narrow_phase::Kind;
use crate::testing::*;
use crate::workspace::Workspace;

#[test]
fn a_move_proposes_a_fix_and_undo_brings_the_decision_back() {
    let mut workspace = typed(SIX);
    let statuses = |workspace: &mut Workspace| {
        workspace.settle();
        workspace.ledger().listed().map(|(_, record)| (record.number, record.status)).collect::<Vec<_>>()
    };
    workspace.ledger_mut().records[0].set_status(Status::Reviewed);
    workspace.apply("Move", [(id(&workspace, "D1"), Edit::NONE.moved(Vec3::Z * 0.3))]);
    assert_eq!(statuses(&mut workspace), [(1, Status::FixProposed), (2, Status::New), (3, Status::New)]);
    workspace.editor().undo();
    assert_eq!(statuses(&mut workspace), [(1, Status::Reviewed), (2, Status::New)]);

    // A looser tolerance hides a clash. It does not resolve it, and its number waits for it.
    let mut rules = workspace.layout().rules().clone();
    for (tolerance, listed) in [(0.25, 1), (0.001, 2)] {
        rules.limits.tolerance = tolerance;
        workspace.editor().change_rules("Tolerance", rules.clone());
        assert_eq!(statuses(&mut workspace), [(1, Status::Reviewed), (2, Status::New)][..listed]);
    }
}

#[test]
fn the_list_filters_sorts_groups_and_names_grid_crossings() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = demo(folder.path());
    let (ledger, building) = (workspace.ledger(), workspace.building());
    let count = |filter: Filter| filter.apply(ledger, building).len();
    assert_eq!(count(Filter { kinds: vec![Kind::Duplicate], ..Filter::default() }), 1);
    assert_eq!(count(Filter { search: "EXTRACT beam".into(), storey: Some("Level 2".into()), ..Filter::default() }), 3);
    assert_eq!(
        count(Filter { trades: [Some(Trade::Structure), Some(Trade::Ducts)], least_size: 0.09, ..Filter::default() }),
        4
    );
    assert_eq!(count(Filter { statuses: vec![Status::Approved], ..Filter::default() }), 0);
    assert!(
        Filter { order: Order::Size, ..Filter::default() }
            .apply(ledger, building)
            .is_sorted_by_key(|&index| -super::listing::severity::shared(building, &ledger.records[index]))
    );
    assert_eq!(group(ledger, building, 0..12, Grouping::Storey).len(), 2);
    assert_eq!(
        trade_matrix(ledger, building, Some(crate::model::Nature::Conflict))[Trade::Structure as usize]
            [Trade::Ducts as usize],
        5
    );
    assert_eq!(
        [Vec3::new(0.5, 0.5, 3.0), Vec3::new(14.0, 8.0, 0.0)].map(|point| building.grid_crossing(point)),
        ["A-1", "B-3"]
    );
    for record in &ledger.records {
        let eye = Framing::of(workspace.layout(), workspace.clashes(), record).eye();
        assert!(record.both().unwrap().iter().all(|&id| !workspace.layout().solid(id).contains(eye)));
    }
}

#[test]
fn one_run_against_one_obstacle_is_one_cause() {
    let workspace = typed(
        r#"{"elements": [{"class": "IfcDuctSegment", "min": [0, 0, 0], "max": [2, 0.4, 0.4]}, {"class": "IfcDuctSegment", "min": [2, 0, 0], "max": [4, 0.4, 0.4]},
        {"class": "IfcSlab", "min": [-1, -1, 0.3], "max": [5, 1, 1]}, {"class": "IfcColumn", "min": [1, 0.3, -1], "max": [1.2, 0.5, 0.3]}]}"#,
    );
    let sizes: Vec<usize> = group(workspace.ledger(), workspace.building(), 0..3, Grouping::Cause)
        .iter()
        .map(|group| group.records.len())
        .collect();
    assert_eq!(sizes, [2, 1]);
}

#[test]
fn an_approval_given_before_the_depth_is_known_holds() {
    let mut workspace = typed(SIX);
    workspace.apply("Move", [(id(&workspace, "D1"), Edit::NONE.moved(Vec3::Z * 0.3))]);
    workspace.scene.update(std::time::Duration::from_secs(3600));
    assert!(!workspace.scene.is_pending() && workspace.clashes().unmeasured() > 0);
    workspace.ledger_mut().records[2].set_status(Status::Approved);
    workspace.settle();
    let record = &workspace.ledger().records[2];
    assert!(record.status == Status::Approved && record.seen.size > 0.05, "{record:?}");
}

#[test]
fn a_decision_never_passes_to_another_element_with_the_same_tag() {
    let plates = |plates: &[(&str, f64)]| {
        let plate = |(id, x): &(&str, f64)| serde_json::json!({"id": id, "name": "plate:1234", "min": [x, 0, 0], "max": [x + 1.0, 1, 1]});
        typed(&serde_json::json!({"elements": plates.iter().map(plate).collect::<Vec<_>>()}).to_string())
    };
    let before = plates(&[("A", 0.0), ("B", 2.0), ("C", 4.0)]);
    let known = [0, 1].map(|id| Identity::of(before.building(), ElementId(id)));
    let find = |after: &Workspace, among: &[Identity]| {
        let remember = |identity| Remembered { identity, proposed: None, is_expected: true };
        Finder::new(after.building(), &among.iter().map(remember).collect::<Vec<_>>(), &[]).find(&known[1])
    };
    // B is gone. What is left is another plate: once beside A, and once alone under a new id.
    for after in [plates(&[("A", 0.0), ("C", 9.0)]), plates(&[("D", 9.0)])] {
        assert_eq!(find(&after, &known), None);
    }
    let after = plates(&[("D", 9.0)]);
    assert_eq!(find(&after, &known[1..]), Some(ElementId(0)));
}

#[test]
fn a_row_of_joists_is_one_group_by_run_and_all_ducts_in_joists_are_one_by_families() {
    let part = |class: &str, name: String, min: [f64; 3], max: [f64; 3]| serde_json::json!({"class": class, "name": name, "min": min, "max": max});
    let ducts =
        [0.0, 2.0].map(|y| part("IfcDuctSegment", format!("Duct:Plain:{y}"), [0.0, y, 0.0], [9.0, y + 0.4, 0.4]));
    let joists =
        [1.0, 2.0, 3.0].map(|x| part("IfcBeam", format!("Joist:14K:{x}"), [x, -1.0, 0.3], [x + 0.1, 5.0, 0.6]));
    let workspace = typed(&serde_json::json!({"elements": ([&ducts[..], &joists].concat())}).to_string());
    let groups = |grouping| group(workspace.ledger(), workspace.building(), 0..6, grouping);
    assert_eq!([Grouping::Cause, Grouping::Run, Grouping::Families].map(|by| groups(by).len()), [6, 2, 1]);
    assert_eq!(groups(Grouping::Families)[0].title, "Duct × Joist");
}
