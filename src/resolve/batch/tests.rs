use super::{Order, PendingFixes, PlannedFix, Unresolved, Why, advise, resolve, work_by_trade};
use crate::formats::generate::Hospital;
use crate::geometry::Vec3;
use crate::model::network::{Graph, ends};
use crate::model::rules::{Rule, Rules, Set};
use crate::model::{Edit, Nature, Refit, Trade, pair};
use crate::progress::Progress;
use crate::resolve::fixes::{FixKind, FixRequest};
use crate::resolve::{AllowedKind, Cause, Mode, opened_joints};
use crate::review::Status;
use crate::testing::*;
use crate::workspace::Workspace;
use std::sync::atomic::AtomicBool;

pub(super) type Block = (&'static str, &'static str, [f64; 3], [f64; 3]);

pub(super) fn opened(model: String) -> Workspace {
    let folder = tempfile::tempdir().unwrap();
    open(&[write(folder.path(), "a.ifc", model)])
}

pub(super) fn order(workspace: &Workspace) -> Order {
    let goals = workspace.ledger().listed().filter_map(|(_, record)| record.goal(workspace.building())).collect();
    Order::new(workspace.layout(), goals, Mode::Connected, 1.0, AllowedKind::ALL.into())
}

pub(super) fn solve(workspace: &Workspace, order: &Order) -> (Vec<PlannedFix>, Vec<Unresolved>) {
    let found = resolve(workspace.layout().clone(), order, &Progress::default());
    (found.fixes, found.unresolved)
}

pub(super) fn make(workspace: &mut Workspace, steps: &[PlannedFix]) -> Vec<bool> {
    let made = workspace.editor().propose_steps("Resolve", &Vec::from_iter(steps));
    workspace.settle();
    made
}

pub(super) fn conflicts(workspace: &Workspace) -> usize {
    workspace.clashes().count_of(Nature::Conflict)
}

/// Along X from 1 to 11, 80 mm square, between two pumps.
pub(super) fn held_pipe(name: &'static str, y: f64, z: f64) -> [Block; 3] {
    [
        ("IFCPIPESEGMENT", name, [1.0, y, z], [10.0, 0.08, 0.08]),
        ("IFCPUMP", "pump", [0.7, y, z], [0.3, 0.08, 0.08]),
        ("IFCPUMP", "pump", [11.0, y, z], [0.3, 0.08, 0.08]),
    ]
}

#[test]
fn the_demo_is_cleared_as_one_undo_step_and_alike_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&Hospital::demo().write(folder.path()).unwrap());
    let order = order(&workspace);
    let [(steps, left), (again, _)] = [1, 3].map(|count| {
        let layout = workspace.layout().clone();
        rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(|| {
            let found = resolve(layout, &order, &Progress::default());
            (found.fixes, found.unresolved)
        })
    });
    assert_eq!(left, []);
    assert!(steps.iter().map(|step| &step.fix.plan).eq(again.iter().map(|step| &step.fix.plan)));
    assert_eq!(steps.iter().map(|step| step.goals.len()).sum::<usize>(), order.goals.len());

    let before = conflicts(&workspace);
    assert!(make(&mut workspace, &steps).into_iter().all(|was_made| was_made));
    assert_eq!(conflicts(&workspace), before - order.goals.len());
    assert!(opened_joints(workspace.layout(), workspace.layout().present()).is_empty());
    assert!(
        workspace.work().changes().iter().all(|change| workspace.building().element(change.element).trade.is_service())
    );
    workspace.editor().undo();
    workspace.settle();
    assert_eq!(conflicts(&workspace), before);
}

#[test]
fn a_straight_that_is_moved_and_then_replaced_stands_alike_in_the_planning_copy_and_in_the_project() {
    let mut workspace = opened(model_of(&held_pipe("pipe", 2.0, 3.4)));
    let pipe = id(&workspace, "pipe");
    workspace.apply("Move", [(pipe, Edit::NONE.moved(Vec3::Y))]);
    let refit = Refit { removed: vec![pipe], ..Refit::default() };
    let mut copy = workspace.layout().clone();
    copy.assume_refit(&refit);
    let (_, operations) = workspace.layout().clone().reserve_refit(&refit);
    assert!(workspace.editor().propose("Offset", &operations));
    assert_eq!(copy.edit(pipe), workspace.layout().edit(pipe));
}

#[test]
fn parallel_pipes_dip_side_by_side_and_each_is_a_fix_of_its_own() {
    let pipes = [held_pipe("first", 2.0, 3.4), held_pipe("second", 2.2, 3.45), held_pipe("third", 2.4, 3.4)].concat();
    let mut workspace = opened(model_of(&[&pipes[..], &[beam_at(6.0, 3.3)]].concat()));
    let (steps, left) = solve(&workspace, &order(&workspace));
    assert_eq!((steps.len(), steps[0].goals.len(), left.len()), (3, 1, 0));
    assert_eq!(work_by_trade(workspace.building(), &steps)[&Trade::Pipes].fittings, 12);
    assert_near(steps[0].side_view.y.abs(), 1.0, 1e-9);
    make(&mut workspace, &steps);
    assert_eq!((conflicts(&workspace), workspace.work().proposals.iter().count()), (0, 3));
}

#[test]
fn a_pipe_that_clashes_with_nothing_makes_way_unless_it_is_locked() {
    let walls = [-0.25, 0.6].map(|y| ("IFCWALL", "wall", [0.0, y, 0.0], [12.0, 0.1, 4.0]));
    let ceiling = ("IFCCOVERING", "ceiling", [0.0, -4.0, 2.78], [12.0, 8.0, 0.02]);
    let mut workspace =
        opened(held_duct(&[&held_pipe("pipe", 0.16, 2.95)[..], &[beam_at(6.0, 3.3), ceiling], &walls].concat()));
    let order = Order { allowed_kinds: vec![AllowedKind::Offsets], ..order(&workspace) };
    let (steps, _) = solve(&workspace, &order);
    assert_eq!(steps[0].making_way[0].element, id(&workspace, "pipe"));
    let work = work_by_trade(workspace.building(), &steps);
    assert_eq!([Trade::Ducts, Trade::Pipes].map(|trade| work[&trade].fittings), [4, 4]);

    let mut locks = workspace.layout().locks.clone();
    locks.elements.insert(id(&workspace, "pipe"));
    workspace.editor().change_locks("Lock", locks);
    assert_eq!(make(&mut workspace, &steps), [false]);
    let (none, left) = solve(&workspace, &order);
    assert!(
        none.is_empty() && left[0].why.limits().iter().any(|limit| limit.element == id(&workspace, "pipe")),
        "{left:?}"
    );
    workspace.editor().undo();
    assert_eq!(make(&mut workspace, &steps), [true]);
    assert_eq!(conflicts(&workspace), 0);
}

#[test]
fn a_run_makes_way_though_no_rule_checks_it_and_one_with_the_right_of_way_is_asked_last() {
    let walls = [-0.25, 0.6].map(|y| ("IFCWALL", "wall", [0.0, y, 0.0], [12.0, 0.1, 4.0]));
    let ceiling = ("IFCCOVERING", "ceiling", [0.0, -4.0, 2.2], [12.0, 8.0, 0.02]);
    let large = [
        ("IFCDUCTSEGMENT", "large", [1.0, -0.1, 2.7], [10.0, 0.6, 0.35]),
        ("IFCFAN", "fan", [0.5, -0.1, 2.7], [0.5, 0.6, 0.35]),
        ("IFCFAN", "fan", [11.0, -0.1, 2.7], [0.5, 0.6, 0.35]),
    ];
    let mut workspace = opened(held_duct(&[&large[..], &[beam_at(6.0, 3.2), ceiling], &walls].concat()));
    let of_class = |class: &str| Set { classes: vec![class.into()], ..Set::default() };
    let rule = Rule { name: "Beams".into(), sets: ["IfcDuctSegment", "IfcBeam"].map(of_class), ..Rule::default() };
    workspace.editor().change_rules("Rules", Rules { rules: vec![rule], ..Rules::default() });
    let [duct, beam] = ["duct", "beam"].map(|name| id(&workspace, name));
    let fix_request = FixRequest::new(duct, vec![pair(duct, beam)], Mode::Connected, 0.5);
    let fixes = |fix_request: &FixRequest| advise(workspace.layout(), fix_request, &AtomicBool::new(false)).fixes;
    let fix = &fixes(&fix_request)[0];
    assert!(fix.is_complete() && fix.is_out_of_turn && fix.runs_making_way == 1, "{fix:?}");
    assert!(fixes(&FixRequest { may_go_out_of_turn: false, ..fix_request }).is_empty());
}

#[test]
fn only_what_is_open_allowed_and_not_refused_is_proposed() {
    let mut workspace = opened(held_duct(&[beam_at(6.0, 3.35)]));
    let all = order(&workspace);
    let (first, _) = solve(&workspace, &all);
    assert_eq!(first[0].fix.kind, FixKind::Offset);
    let (other, _) = solve(&workspace, &Order { refused: first, ..all.clone() });
    assert!(matches!(other[0].fix.kind, FixKind::Resize(_)));
    let (none, left) = solve(&workspace, &Order { allowed_kinds: vec![AllowedKind::Moves], ..all.clone() });
    assert!(none.is_empty() && left[0].why.limits().iter().any(|limit| limit.cause == Cause::NotAllowed), "{left:?}");

    let stopped = Progress::default();
    stopped.cancel();
    let found = resolve(workspace.layout().clone(), &all, &stopped);
    assert!(found.was_stopped && found.fixes.is_empty() && found.unresolved[0].why == Why::Stopped);
    workspace.ledger_mut().records[0].set_status(Status::Approved);
    assert_eq!(order(&workspace).goals, []);
}

#[test]
fn a_step_that_cuts_the_parts_of_another_rests_on_it_and_is_made_only_after_it() {
    let column = ("IFCCOLUMN", "column", [9.0, 0.3, 0.0], [0.3, 0.3, 4.0]);
    let pipe = held_pipe("pipe", 3.0, 3.4);
    let beam = ("IFCBEAM", "beam", [3.0, -4.0, 3.3], [0.3, 6.0, 0.7]);
    let other_beam = ("IFCBEAM", "other beam", [6.0, 2.0, 3.3], [0.3, 2.0, 0.7]);
    let mut workspace = opened(held_duct(&[&pipe[..], &[beam, other_beam, column]].concat()));
    let mut first = order(&workspace);
    first.goals.retain(|goal| goal.origins.contains(&id(&workspace, "beam")));
    let (mut steps, _) = solve(&workspace, &first);
    let (dipped, _) = steps[0].fix.plan.carried_out(workspace.layout());
    steps.extend(resolve(dipped, &order(&workspace), &Progress::default()).fixes);
    assert_eq!(steps.len(), 3);
    let mut pending_fixes = PendingFixes::default();
    for step in &steps {
        pending_fixes.push(step.clone());
    }
    assert_eq!([1, 2, 3].map(|number| pending_fixes.with_foundations(number)), [vec![1], vec![1, 2], vec![3]]);
    assert_eq!(pending_fixes.with_dependents(1), [1, 2]);

    assert_eq!(make(&mut workspace, &steps[1..]), [false, true]);
    assert_eq!(
        workspace.editor().preview_steps(&[&steps[0], &steps[1]]).map(|changed| changed.is_empty()),
        Some(false)
    );
    assert_eq!(make(&mut workspace, &steps[..2]), [true, true]);
    assert_eq!(conflicts(&workspace), 0);
}

/// A duct from X = 1 to 11 in a beam, with a fan at its first end only, and more boxes.
fn half_held(others: &[Block]) -> Workspace {
    let blocks = [
        ("IFCDUCTSEGMENT", "duct", [1.0, 0.0, 3.1], [10.0, 0.4, 0.4]),
        ("IFCBUILDINGELEMENTPROXY", "heat pump", [0.0, -0.3, 2.9], [1.0, 0.9, 0.7]),
        ("IFCSLAB", "soffit", [0.0, -4.0, 4.0], [14.0, 8.0, 0.2]),
        beam_at(6.0, 3.4),
    ];
    opened(model_of(&[&blocks, others].concat()))
}

fn open_ends(workspace: &Workspace) -> Vec<Vec3> {
    let layout = workspace.layout();
    layout.present().flat_map(|id| ends(layout, id)).filter(|end| end.is_open()).map(|end| end.at).collect()
}

#[test]
fn a_duct_dips_and_stays_on_a_proxy_and_its_open_end_stays_where_it_is() {
    let mut workspace = half_held(&[]);
    let before = open_ends(&workspace);
    let (steps, left) = solve(&workspace, &order(&workspace));
    assert_eq!((make(&mut workspace, &steps), left.len(), conflicts(&workspace)), (vec![true], 0, 0));
    let after = open_ends(&workspace);
    assert!(before.len() == 1 && after.len() == 1 && after[0].distance(before[0]) < 1e-9);
    assert_eq!(workspace.layout().neighbours(id(&workspace, "heat pump")).count(), 1);
}

#[test]
fn no_fix_takes_an_end_off_what_it_faces_or_moves_a_doubtful_joint() {
    let stub = ("IFCDUCTSEGMENT", "duct", [5.9, 0.0, 3.1], [0.5, 0.4, 0.4]);
    let beyond = [
        (("IFCLIGHTFIXTURE", "light", [6.5, -0.1, 3.0], [0.6, 0.6, 0.6]), Cause::Unjoined),
        (("IFCDUCTSEGMENT", "next", [6.425, 0.425, 3.1], [0.4, 3.0, 0.4]), Cause::OpenEnd),
    ];
    for (other, cause) in beyond {
        let flexible = ("IFCDUCTSEGMENT", "flex", [3.0, 0.0, 3.1], [2.9, 0.4, 0.4]);
        let fan = ("IFCFAN", "fan", [2.5, 0.0, 3.1], [0.5, 0.4, 0.4]);
        let workspace = opened(model_of(&[stub, other, flexible, fan, beam_at(6.0, 3.4)]));
        let (steps, left) = solve(&workspace, &order(&workspace));
        assert!(steps.is_empty(), "{}", steps[0].fix.summary(Default::default()));
        assert!(left[0].why.limits().iter().any(|limit| limit.cause == cause), "{:?}", left[0].why);
    }
}

#[test]
fn no_elbow_stands_in_a_socket() {
    let sockets = [
        ("IFCDUCTFITTING", "socket", [6.4, -0.01, 3.09], [0.2, 0.42, 0.42]),
        ("IFCDUCTSEGMENT", "first", [1.0, 0.0, 3.1], [5.49, 0.4, 0.4]),
        ("IFCDUCTSEGMENT", "second", [6.51, 0.0, 3.1], [4.49, 0.4, 0.4]),
        ("IFCFAN", "fan", [0.5, 0.0, 3.1], [0.5, 0.4, 0.4]),
        ("IFCFAN", "fan", [11.0, 0.0, 3.1], [0.5, 0.4, 0.4]),
        ("IFCSLAB", "soffit", [0.0, -4.0, 4.0], [14.0, 8.0, 0.2]),
        beam_at(6.0, 3.4),
    ];
    let mut workspace = opened(model_of(&sockets));
    let (steps, _) = solve(&workspace, &order(&workspace));
    make(&mut workspace, &steps);
    let layout = workspace.layout();
    let neighbours: Vec<_> =
        layout.neighbours(id(&workspace, "socket")).map(|id| layout.building.element(id).role).collect();
    assert_eq!((conflicts(&workspace), neighbours), (0, vec![crate::model::Role::Straight; 2]));
}
