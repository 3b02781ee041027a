use super::{Draft, FirstCheck, Workspace};
use crate::broad_phase::Method;
use crate::error::Error;
use crate::formats::generate::Hospital;
use crate::formats::ifc::{Loader, class_named};
use crate::formats::project::Project;
use crate::geometry::Vec3;
use crate::model::rules::Rules;
use crate::model::{Edit, ElementId};
use crate::narrow_phase::Limits;
use crate::review::{Status, Summary};
use crate::scene::{Locks, Scene};
use crate::testing::*;
use std::path::Path;

/// Reviews the fixture with `decide`, saves, and swaps in `export` under another name.
fn revised(
    decide: impl FnOnce(&mut Workspace),
    export: impl FnOnce(&Workspace, &Path) -> String,
) -> (Workspace, Summary) {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&[write(folder.path(), "void.ifc", VOID)]);
    decide(&mut workspace);
    workspace.settle();
    workspace.save(&folder.path().join("job.plenum")).unwrap();
    let mut draft = Draft::of_files(&[folder.path().join("job.plenum")]).unwrap();
    draft
        .replace(Path::new("void.ifc"), &write(folder.path(), "week 2.ifc", export(&workspace, folder.path()) + "\n"))
        .unwrap();
    let revised = Workspace::open(draft, &Loader::default()).unwrap();
    let summary = revised.work().document.summary.unwrap();
    (revised, summary)
}

fn new_ids(model: &str) -> String {
    model.replace("0Duct0", "1Duct0").replace("0Beam0", "1Beam0").replace("0Next0", "1Next0")
}

#[test]
fn every_change_of_status_across_an_export() {
    let at_height = |z: &str| VOID.replace("(1.,-1.,2.9)", &format!("(1.,-1.,{z})"));
    let cases = [
        (Status::New, VOID.into(), Status::Active),
        (Status::Reviewed, new_ids(&at_height("2.95")), Status::Reviewed),
        (Status::Approved, new_ids(VOID).replace("'1001'", "$").replace("'1002'", "$"), Status::Approved),
        (Status::Approved, at_height("2.905"), Status::Approved),
        (Status::Approved, at_height("3.05"), Status::Active),
        (Status::Resolved, VOID.into(), Status::Active),
        (Status::Active, at_height("2.5"), Status::Resolved),
        (Status::Approved, VOID.lines().filter(|line| !line.starts_with("#36=")).collect(), Status::Missing),
    ];
    for (index, (before, export, after)) in cases.into_iter().enumerate() {
        let (workspace, summary) =
            revised(|workspace| workspace.ledger_mut().records[0].set_status(before), |_, _| export);
        let found: Vec<_> = workspace
            .ledger()
            .listed()
            .map(|(_, record)| (record.number, record.status, record.stable_key()))
            .collect();
        assert_eq!(
            found,
            [(1, after, "void#0Beam00000000000000000 void#0Duct00000000000000000".into())],
            "case {index}"
        );
        assert_eq!(summary.persisting + summary.resolved + summary.missing, 1);
    }
}

#[test]
fn a_proposed_move_is_confirmed_kept_or_held_but_never_applied_twice() {
    let lower = |workspace: &mut Workspace| {
        _ = workspace.apply("Move", [(id(workspace, "first"), Edit::NONE.moved(Vec3::NEG_Z * 0.15))])
    };
    let adopt = |workspace: &Workspace, folder: &Path| {
        std::fs::read_to_string(&workspace.export_ifc(&folder.join("out")).unwrap()[0]).unwrap()
    };
    let state = |(workspace, summary): (Workspace, Summary)| {
        (
            workspace.ledger().records[0].status,
            workspace.layout().edits().count(),
            workspace.work().project().moves.len(),
            summary.adopted_moves,
        )
    };
    assert_eq!(state(revised(lower, adopt)), (Status::Resolved, 0, 0, 1));
    assert_eq!(
        state(revised(lower, |workspace, folder| new_ids(&adopt(workspace, folder)).replace("'1002'", "$"))),
        (Status::Resolved, 0, 0, 1)
    );
    assert_eq!(state(revised(lower, |_, _| VOID.into())), (Status::FixProposed, 1, 1, 0));
    assert_eq!(state(revised(lower, |_, _| VOID.replace("(1.,-1.,2.9)", "(2.,-1.,2.9)"))), (Status::Active, 0, 1, 0));
}

#[test]
fn the_version_1_fixture_opens_whole() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-1.plenum");
    let (saved, workspace) = (Project::read(&path).unwrap(), open(&[path]));
    let again = workspace.work().project();
    // A clash's point is measured afresh, and may be another point of the same overlap. Its nature is new.
    let without_points = |project: &Project| {
        let mut clashes = serde_json::to_value(project).unwrap()["clashes"].take();
        for clash in clashes.as_array_mut().unwrap() {
            for key in ["point", "approved_at", "approved_hole", "nature", "issue", "trade"] {
                clash[key] = serde_json::Value::Null;
            }
        }
        clashes
    };
    assert_eq!(without_points(&again), without_points(&saved));
    let numbered = crate::review::Topic { number: 3, ..saved.topics[0].clone() };
    assert_eq!((&again.moves, &again.topics[..]), (&saved.moves, &[numbered][..]));
    assert_eq!((&again.elements, &again.rules, &again.locked), (&saved.elements, &saved.rules, &saved.locked));
    assert_eq!(
        workspace.ledger().listed().map(|(_, record)| record.status).collect::<Vec<_>>(),
        [Status::FixProposed, Status::Approved]
    );
}

#[test]
fn saving_never_discards_decisions_and_a_lost_model_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let (model, path) = (write(folder.path(), "void.ifc", VOID), folder.path().join("job.plenum"));
    let mut first = open(std::slice::from_ref(&model));
    first.ledger_mut().records[0].set_status(Status::Approved);
    first.save(&path).unwrap();
    assert!(typed(SIX).save(&path).unwrap_err().to_string().contains("decisions"));
    assert!(first.save(&model).unwrap_err().to_string().contains("never writes over a model"));
    std::fs::remove_file(model).unwrap();
    assert!(matches!(
        Workspace::open(Draft::of_files(&[path]).unwrap(), &Loader::default()),
        Err(Error::ModelMoved { .. })
    ));
}

#[test]
fn a_fix_is_resolved_by_an_export_swapped_in_without_closing_the_project() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&[write(folder.path(), "void.ifc", VOID)]);
    workspace.apply("Move", [(id(&workspace, "first"), Edit::NONE.moved(Vec3::NEG_Z * 0.15))]);
    workspace.settle();
    let export = workspace.export_ifc(&folder.path().join("out")).unwrap().remove(0);
    let mut draft = Draft::of_work(workspace.work());
    draft.replace(Path::new("void"), &export).unwrap();
    let revised = Workspace::open(draft, &Loader::default()).unwrap();
    assert_eq!(
        (revised.ledger().records[0].status, revised.work().document.summary.unwrap().resolved),
        (Status::Resolved, 1)
    );
}

#[test]
fn a_clash_that_an_adopted_move_made_is_new_in_that_export() {
    let clear = VOID.replace("(1.,-1.,2.9)", "(1.,-1.,2.5)");
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&[write(folder.path(), "void.ifc", clear)]);
    workspace.apply("Move", [(id(&workspace, "first"), Edit::NONE.moved(Vec3::Z * 0.4))]);
    workspace.settle();
    let mut draft = Draft::of_work(workspace.work());
    draft.replace(Path::new("void"), &write(folder.path(), "next.ifc", VOID)).unwrap();
    let revised = Workspace::open(draft, &Loader::default()).unwrap();
    assert_eq!(revised.work().document.summary, Some(Summary { new: 1, adopted_moves: 1, ..Summary::default() }));
    assert_eq!(revised.ledger().records[0].status, Status::New);
}

#[test]
fn moves_decisions_rules_locks_and_added_boxes_are_undone_and_redone_in_order() {
    let mut workspace = typed(SIX);
    let with_tolerance = |tolerance: f64| Rules { limits: Limits { tolerance, clearance: 0.0 }, ..Rules::default() };
    let steps: [&dyn Fn(&mut Workspace); 5] = [
        &|work| _ = work.editor().review("Approve", &[1], |ledger| ledger.records[1].set_status(Status::Approved)),
        &|work| _ = work.apply("Move", [(id(work, "D1"), Edit::NONE.moved(Vec3::NEG_Z))]),
        &|work| _ = work.editor().change_rules("Type", with_tolerance(0.25)),
        &|work| _ = work.editor().change_locks("Lock", Locks { elements: [ElementId(0)].into(), ..Locks::default() }),
        &|work| {
            _ = work
                .editor()
                .add_typed("Add", vec![("Box".into(), class_named("IfcWall"), block([-50.0; 3], [50.0; 3]))])
        },
    ];
    let state = |work: &mut Workspace| {
        work.settle();
        let listed: Vec<_> = work.ledger().listed().map(|(_, record)| (record.number, record.status)).collect();
        (listed, work.layout().rules().clone(), work.layout().locks.clone())
    };
    let mut states = vec![state(&mut workspace)];
    for step in steps {
        step(&mut workspace);
        states.push(state(&mut workspace));
    }
    assert!(states.windows(2).all(|pair| pair[0] != pair[1]));
    for wanted in states.iter().rev().skip(1) {
        workspace.editor().undo();
        assert_eq!(state(&mut workspace), *wanted);
    }
    for wanted in &states[1..] {
        workspace.editor().redo();
        assert_eq!(state(&mut workspace), *wanted);
    }
}

#[test]
fn wildcards_that_no_shell_has_filled_in_are() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["b.IFC", "a.ifc", "._a.ifc", "notes.txt"] {
        write(folder.path(), name, VOID);
    }
    let models = Draft::of_files(&[folder.path().join("*.ifc")]).unwrap().project.models;
    assert_eq!(models.iter().map(|model| model.key.as_str()).collect::<Vec<_>>(), ["a", "b"]);
    assert!(Draft::of_files(&[folder.path().join("*.ifczip")]).unwrap_err().to_string().contains("no file matches"));
}

#[test]
fn a_first_check_lists_its_issues_before_the_other_clashes_are_measured() {
    let folder = tempfile::tempdir().unwrap();
    let whole = open(&Hospital::wards().write(folder.path()).unwrap());
    let issues = |workspace: &Workspace| {
        let conflicts = workspace.ledger().records.iter().filter(|record| record.issue_now().is_some());
        Vec::from_iter(conflicts.map(|record| (record.number, record.issue, record.seen.size.to_bits())))
    };
    let mut early = Workspace::over(Scene::new(whole.layout().clone(), Method::default()));
    early.scene.app.init_resource::<FirstCheck>();
    // With no budget, a frame does one pair.
    while early.ledger().records.is_empty() {
        early.scene.update(std::time::Duration::ZERO);
    }
    assert!(early.clashes().unmeasured() > 0 && issues(&early).len() > 5);
    assert_eq!(issues(&early), issues(&whole));
    early.settle();
    let sizes = |workspace: &Workspace| {
        Vec::from_iter(workspace.ledger().records.iter().map(|record| (record.number, record.seen.size.to_bits())))
    };
    assert_eq!(sizes(&early), sizes(&whole));
}
