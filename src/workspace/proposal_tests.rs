//! Proposals: making, undoing, saving, exporting and confirming them.

use super::{Draft, Workspace};
use crate::formats::ifc::{self, Loader, class_named};
use crate::formats::project::Project;
use crate::formats::{csv, generate::Hospital};
use crate::geometry::{Aabb, Obb, Solid, Vec3};
use crate::model::network::Joint;
use crate::model::rules::{Rule, Rules, Set};
use crate::model::{Edit, ElementId, Operation, Role, Trade, pair};
use crate::narrow_phase::Kind;
use crate::progress::Progress;
use crate::resolve::{Mode, Plan, removal};
use crate::review::Status;
use crate::scene::Layout;
use crate::testing::*;
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

fn name(layout: &Layout, id: ElementId) -> String {
    layout.building.facts(id).id.clone()
}

fn names(layout: &Layout, both: [ElementId; 2]) -> BTreeSet<String> {
    both.map(|id| name(layout, id)).into()
}

/// All that a user could see of a project, by the elements' own ids.
#[derive(Debug, PartialEq)]
struct State {
    /// In tenths of a millimetre.
    boxes: BTreeMap<String, [[i64; 3]; 2]>,
    clashes: BTreeMap<BTreeSet<String>, Kind>,
    joints: BTreeSet<BTreeSet<String>>,
    changes: BTreeMap<String, (&'static str, Option<u32>)>,
    open: BTreeSet<BTreeSet<String>>,
    fix_proposed: BTreeSet<BTreeSet<String>>,
}

impl State {
    /// The lines in which two states differ, since the whole of one is too long to read.
    fn differences(&self, other: &Self) -> Vec<String> {
        let [own, other] = [self, other].map(|state| {
            let text = format!("{state:?}");
            BTreeSet::from_iter(text.split_inclusive(['}', ']', ')']).map(String::from))
        });
        own.symmetric_difference(&other).cloned().collect()
    }
}

fn state(workspace: &mut Workspace) -> State {
    workspace.settle();
    let layout = workspace.layout();
    let corners = |bounds: Aabb| [bounds.min, bounds.max].map(|at| (at * 1e4 + 0.37).floor().as_i64vec3().to_array());
    let joints = layout.present().flat_map(|id| layout.joints_of(id)).map(|(_, joint)| joint.elements);
    let with_status = |wanted: fn(Status) -> bool| {
        let records = workspace.ledger().listed().filter(|(_, record)| wanted(record.status));
        records.map(|(_, record)| names(layout, record.both().unwrap())).collect()
    };
    let changes = workspace.work().changes().into_iter();
    State {
        boxes: layout.present().map(|id| (name(layout, id), corners(layout.solid(id).tight_bounds()))).collect(),
        clashes: workspace.clashes().iter().map(|(pair, clash)| (names(layout, pair), clash.kind())).collect(),
        joints: joints.filter(|&[a, b]| layout.joins(a, b)).map(|both| names(layout, both)).collect(),
        changes: changes.map(|change| (name(layout, change.element), (change.kind.name(), change.fix))).collect(),
        open: with_status(Status::is_open),
        fix_proposed: with_status(|status| status == Status::FixProposed),
    }
}

/// Every pair, with no index, no entities, and rule masks made afresh.
fn brute_force(layout: &Layout) -> BTreeMap<BTreeSet<String>, Kind> {
    let building = &layout.building;
    let checker = crate::model::rules::checker::Checker::new(building, layout.rules().clone());
    let solids: Vec<_> = layout.present().map(|id| (id, layout.edit(id).solid(building.element(id)))).collect();
    let mut found = BTreeMap::new();
    for (place, (a, one)) in solids.iter().enumerate() {
        for (b, other) in &solids[place + 1..] {
            if let Some(finding) = checker.clash(building, [*a, *b], [one, other], |a, b| layout.joins(a, b)) {
                found.insert(names(layout, [*a, *b]), finding.verdict.kind);
            }
        }
    }
    found
}

fn random_operations(workspace: &mut Workspace, random: &mut Rng) -> Vec<Operation> {
    let layout = workspace.layout().clone();
    let building = &layout.building;
    let services: Vec<ElementId> = layout.present().filter(|&id| building.element(id).role != Role::Other).collect();
    let added: Vec<ElementId> = layout.present().filter(|&id| building.is_added(id)).collect();
    let any = random.choice(layout.present().collect::<Vec<_>>()).unwrap();
    let service = *random.choice(&services).unwrap();
    let drawn = random.choice(&added).copied();
    let center = layout.solid(service).obb.center;
    match (random.u8(..9), drawn) {
        (0, _) => removal(&layout, &[any]).unwrap(),
        (1, _) => removal(&layout, &[drawn.unwrap_or(service)]).unwrap(),
        (2, _) => {
            Plan::furthest(&layout, &[service], Vec3::Z * (random.f64() - 0.5) * 0.4, Mode::Connected).operations()
        }
        (3, _) => {
            Plan::furthest(&layout, &[drawn.unwrap_or(service), any], vector(random) * 0.3, Mode::Rigid).operations()
        }
        (4, Some(id)) => vec![Operation::Reshape(id, vector(random).abs() * 0.5 + 0.05)],

        (choice, _) => {
            let obb = Obb::new(center + vector(random) * 0.2, vector(random).abs() * 0.4 + 0.05, turn(random));
            let class = class_named(if random.bool() { "IfcDuctFitting" } else { "IfcBeam" });
            let id = workspace.editor().reserve_typed(vec![("Part".into(), class, Solid::cuboid(obb))])[0];
            let mut operations = vec![Operation::Add(id)];
            if choice == 6 {
                let own = building.element(service).solid.obb.center;
                let points = [layout.edit(service).point(building.element(service), own), own];
                operations.push(Operation::Join(Joint::made([id, service], points, false)));
            } else if choice == 7 {
                operations.extend(removal(&layout, &[service]).unwrap());
            }
            operations
        }
    }
}

#[test]
fn random_proposals_match_brute_force_and_a_reload_and_are_undone_and_redone_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let models = Hospital::wards().write(folder.path()).unwrap();
    let loader = Loader { cache: Some(folder.path().join("cache")), ..Loader::default() };
    let path = folder.path().join("job.plenum");
    let ducts = Rule { sets: [Set::of_trade(Trade::Ducts), Set::default()], ..Rule::default() };
    let mut kinds_saved = BTreeSet::new();
    for (seed, rules) in [Rules::default(), Rules { rules: vec![ducts], ..Rules::default() }].into_iter().enumerate() {
        let mut random = Rng::with_seed(seed as u64);
        let mut draft = Draft::of_files(&models).unwrap();
        draft.project.set_rules(&rules);
        let mut workspace = Workspace::open(draft, &loader).unwrap();
        // The state after each step of the history, and how many of the steps are done.
        let mut states = vec![state(&mut workspace)];
        let mut done = 0;
        for _ in 0..fuzz_rounds(40) {
            let choice = random.u8(..8);
            if choice < 2 && done > 0 {
                workspace.editor().undo();
                done -= 1;
            } else if choice < 4 && done + 1 < states.len() {
                workspace.editor().redo();
                done += 1;
            } else {
                let operations = random_operations(&mut workspace, &mut random);
                workspace.editor().preview(&operations);
                workspace.scene.update(std::time::Duration::ZERO);
                let is_made = match choice {
                    4 => workspace.editor().withdraw("Withdraw", &[random.u32(1..6)]),
                    _ => workspace.editor().propose("Propose", &operations),
                };
                workspace.editor().end_preview();
                if is_made {
                    done += 1;
                    states.truncate(done);
                    states.push(state(&mut workspace));
                }
            }
            let now = state(&mut workspace);
            assert!(now == states[done], "{:?}", now.differences(&states[done]));
            assert_eq!(now.clashes, brute_force(workspace.layout()));

            let layout = workspace.layout();
            let around = Aabb::around(layout.building.bounds().center(), vector(&mut random).abs() * 6.0);
            let near: Vec<ElementId> =
                layout.present().filter(|&id| layout.solid(id).obb.aabb().overlaps(&around)).collect();
            assert_eq!((layout.near(&around), layout.present_count()), (near, now.boxes.len()));

            workspace.work().project().save(&path).unwrap();
            let mut reloaded = Workspace::open(Draft::of_files(std::slice::from_ref(&path)).unwrap(), &loader).unwrap();
            let again = state(&mut reloaded);
            assert!(again == now, "{:?}", again.differences(&now));
            assert_eq!(reloaded.work().warnings(), Vec::<String>::new());
            let text = std::fs::read_to_string(&path).unwrap();
            kinds_saved.extend(
                ["move", "add", "remove", "reshape", "join"]
                    .into_iter()
                    .filter(|kind| text.contains(&format!("{{\"{kind}\":"))),
            );
        }
    }
    assert_eq!(kinds_saved.len(), 5, "{kinds_saved:?}");
}

fn numbers_and_sizes(workspace: &Workspace) -> Vec<(u32, usize)> {
    workspace.work().proposals.iter().map(|proposal| (proposal.number, proposal.operations.len())).collect()
}

#[test]
fn a_proposal_absorbs_those_that_share_an_element_and_moving_back_leaves_none() {
    let mut workspace = typed(SIX);
    let [duct, other, pipe] = ["D1", "D2", "P1"].map(|name| id(&workspace, name));
    let up = Edit::NONE.moved(Vec3::Z);
    for id in [duct, other, pipe] {
        workspace.apply("Move", [(id, up)]);
    }
    workspace.apply("Move", [(pipe, up.moved(Vec3::X)), (duct, up.moved(Vec3::X))]);
    assert_eq!(numbers_and_sizes(&workspace), [(1, 2), (2, 1)]);
    workspace.apply("Move", [(other, up.moved(Vec3::NEG_Z))]);
    assert_eq!(numbers_and_sizes(&workspace), [(1, 2)]);
    assert!(!workspace.apply("Move", [(other, Edit::NONE)]));
    workspace.editor().withdraw("Withdraw", &[1]);
    assert_eq!(workspace.layout().edits().count(), 0);
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

#[test]
fn the_joined_moves_of_a_version_1_project_become_one_proposal() {
    let workspace = open(&[fixture("version-1.plenum")]);
    assert_eq!(numbers_and_sizes(&workspace), [(1, 2)]);
    let saved: serde_json::Value = serde_json::from_slice(&workspace.work().project().to_bytes(Path::new(""))).unwrap();
    assert_eq!((&saved["version"], saved["moves"].as_array().unwrap().len()), (&3.into(), 2));
    assert_eq!(saved["proposals"][0]["operations"][1]["move"]["id"], saved["moves"][1]["element"]["id"]);
}

#[test]
fn the_version_2_fixture_opens_whole() {
    let path = fixture("version-2.plenum");
    let workspace = open(std::slice::from_ref(&path));
    let folder = path.parent().unwrap();
    let as_json = |project: Project| serde_json::from_slice::<serde_json::Value>(&project.to_bytes(folder)).unwrap();
    assert_eq!(as_json(workspace.work().project()), as_json(Project::read(&path).unwrap()));
    let (ledger, first) = (workspace.ledger(), &workspace.ledger().records[0]);
    let heading = ledger.heading_of(first);
    assert_eq!(
        (heading.title.as_str(), heading.priority.as_str(), &heading.labels[..]),
        ("Dip under the beam", "High", &["site".to_owned()][..])
    );
    assert_eq!((ledger.history_of(first).len(), ledger.issues.all().len()), (5, 2));
    assert!(!workspace.layout().joins(id(&workspace, "first"), id(&workspace, "second")));
    assert_eq!(workspace.work().project().joints.len(), 1);
    let changes: Vec<_> = workspace.work().changes().iter().map(|change| (change.kind.name(), change.fix)).collect();
    assert_eq!(
        changes,
        [("removed", Some(2)), ("moved", Some(1)), ("moved", Some(1)), ("resized", Some(3)), ("added", Some(1))]
    );
}

#[test]
fn an_offset_of_version_2_opens_with_every_part_in_place_and_is_saved_with_its_centreline() {
    let workspace = open(&[fixture("version-2-offset.plenum")]);
    let layout = workspace.layout();
    let parts = layout.present().filter(|&id| layout.part(id).is_some());
    let undersides = Vec::from_iter(parts.map(|id| (layout.solid(id).tight_bounds().min.z * 1000.0).round()));
    assert_eq!(undersides, [6700.0, 6664.0, 6575.0, 6575.0, 6575.0, 6664.0, 6700.0]);
    assert_eq!(workspace.ledger().records[0].status, Status::FixProposed);

    let saved: serde_json::Value = serde_json::from_slice(&workspace.work().project().to_bytes(&fixture(""))).unwrap();
    let corners = saved["proposals"][0]["operations"][0]["refit"]["centrelines"][0].as_array().unwrap();
    let heights = Vec::from_iter(corners.iter().map(|corner| corner[2].as_f64().unwrap()));
    assert_eq!(heights, [6.9, 6.9, 6.775, 6.775, 6.9, 6.9]);
}

#[test]
fn the_version_3_fixture_is_saved_again_as_it_is() {
    let path = fixture("version-3.plenum");
    let saved = open(std::slice::from_ref(&path)).work().project().to_bytes(path.parent().unwrap());
    assert_eq!(String::from_utf8(saved).unwrap(), std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"));
}

#[test]
fn a_script_may_add_to_moves_or_take_from_them() {
    let mut project = Project::read(&fixture("version-2.plenum")).unwrap();
    let mut other = project.moves.remove(0);
    other.by = [0.0, 0.0, -1.0];
    project.proposals[0].operations.retain(|operation| !format!("{operation:?}").contains("0Duct"));
    project.moves = vec![other];
    let workspace = Workspace::open(Draft::of_project(project, None), &Loader::default()).unwrap();
    let offsets = ["first", "second"].map(|name| workspace.layout().edit(id(&workspace, name)).offset);
    assert_eq!(offsets, [Vec3::NEG_Z, Vec3::ZERO]);
}

/// The workspace with its one model swapped for `text`.
fn with_export(workspace: &Workspace, folder: &Path, text: &str) -> Workspace {
    let mut draft = Draft::of_work(workspace.work());
    let key = draft.project.models[0].key.clone();
    draft.replace(Path::new(&key), &write(folder, "next.ifc", format!("{text}\n"))).unwrap();
    Workspace::open(draft, &Loader::default()).unwrap()
}

#[test]
fn a_proposal_that_no_longer_fits_is_held_whole_and_applies_again_when_it_does() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&[write(folder.path(), "void.ifc", VOID)]);
    let plan =
        Plan::whole(workspace.layout(), &[id(&workspace, "first")], Vec3::NEG_Z * 0.15, Mode::Connected).unwrap();
    workspace.apply("Move", plan.edits);
    workspace.settle();
    let held = with_export(&workspace, folder.path(), &VOID.replace("(1.,1.,2.9)", "(1.,2.,2.9)"));
    assert_eq!((held.layout().edits().count(), held.ledger().records[0].status), (0, Status::Active));
    assert!(held.work().warnings()[0].contains("the rest of fix 1 waits"));
    assert_eq!(numbers_and_sizes(&with_export(&held, folder.path(), VOID)), [(1, 2)]);
}

/// The fixture with a copy of its beam.
fn with_twin() -> String {
    VOID.replace("#30=", "#27=IFCBEAM('0Twin00000000000000000',$,'twin',$,$,#19,#25,'1009',$);\n#30=")
}

fn without(model: &str, entity: &str) -> String {
    model.lines().filter(|line| !line.starts_with(entity)).collect::<Vec<_>>().join("\n")
}

#[test]
fn an_export_confirms_the_removal_of_a_duplicate_and_its_twin_is_never_removed_instead() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&[write(folder.path(), "void.ifc", with_twin())]);
    let twin = id(&workspace, "twin");
    workspace.editor().propose("Delete", &[Operation::Remove(twin)]);
    workspace.settle();
    let statuses = |workspace: &Workspace| {
        let mut statuses: Vec<Status> = workspace.ledger().listed().map(|(_, record)| record.status).collect();
        statuses.sort();
        statuses
    };
    assert_eq!(statuses(&workspace), [Status::New, Status::FixProposed, Status::FixProposed]);

    let edited = std::fs::read_to_string(&workspace.export_ifc(&folder.path().join("out")).unwrap()[0]).unwrap();
    let anonymous = edited.replace("0Beam0", "1Beam0").replace("'1001'", "$");
    for export in [&edited, &anonymous, &without(&with_twin(), "#26=")] {
        let revised = with_export(&workspace, folder.path(), export);
        let summary = revised.work().document.summary.unwrap();
        assert_eq!((summary.adopted_removals, summary.resolved, summary.missing, summary.new), (1, 2, 0, 0));
        let again = Workspace::open(Draft::of_work(revised.work()), &Loader::default()).unwrap();
        for workspace in [revised, again] {
            assert_eq!(statuses(&workspace), [Status::Active, Status::Resolved, Status::Resolved]);
            assert_eq!((workspace.layout().present_count(), workspace.work().project().proposals.len()), (3, 0));
        }
    }
    let ignored = with_export(&workspace, folder.path(), &with_twin());
    assert_eq!(statuses(&ignored), [Status::Active, Status::FixProposed, Status::FixProposed]);
}

#[test]
fn an_element_that_only_failed_to_load_does_not_count_as_removed() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&[write(folder.path(), "void.ifc", VOID)]);
    let beam = id(&workspace, "Träger");
    workspace.editor().propose("Delete", &[Operation::Remove(beam)]);
    workspace.settle();
    let broken = with_export(&workspace, folder.path(), &without(VOID, "#20="));
    assert_eq!((broken.ledger().records[0].status, broken.work().project().proposals.len()), (Status::Missing, 1));
}

#[test]
fn removals_are_in_the_change_list_and_leave_the_edited_copies_sound() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = demo(folder.path());
    let [duct, wall, moved] = ["Supply duct", "Partition", "Extract duct"].map(|name| id(&workspace, name));
    let (_, joint) = workspace.layout().joints_of(moved).next().unwrap();
    let parted = joint.pair();
    let operations = removal(workspace.layout(), &[duct, wall]).unwrap();
    workspace.editor().propose("Delete", &operations);

    workspace.apply("Move", [(moved, Edit::NONE.moved(Vec3::NEG_Z * 0.9))]);
    let before = state(&mut workspace);

    let list = String::from_utf8(csv::write(&crate::formats::tables::changes(
        workspace.layout(),
        &workspace.work().changes(),
    )))
    .unwrap();
    assert!(list.lines().next().unwrap().ends_with(",Change,Fix,Room"));
    assert_eq!((list.matches(",removed,1,\r\n").count(), list.matches(",moved,2,\r\n").count()), (operations.len(), 1));

    let copies = workspace.export_ifc(&folder.path().join("out")).unwrap();
    let mut again = open(&copies);
    assert!(again.work().is_complete());
    let after = state(&mut again);
    assert!(after.boxes == before.boxes && after.clashes == before.clashes, "{:?}", after.differences(&before));
    let [a, b] = parted.map(|one| id(&again, &name(workspace.layout(), one)));
    assert!(!again.layout().joins(a, b) && pair(a, b) == [a, b]);
    for copy in copies {
        let text = std::fs::read_to_string(copy).unwrap();
        let number = |text: &str| text.chars().take_while(char::is_ascii_digit).collect::<String>();
        let defined: BTreeSet<String> = text.lines().filter_map(|line| line.strip_prefix('#')).map(number).collect();
        assert!(text.split('#').skip(1).all(|rest| defined.contains(&number(rest))), "a reference dangles");
        assert!(!text.contains(&name(workspace.layout(), wall)) && !text.contains(",(),"));
    }
}

#[test]
fn a_removal_takes_what_only_its_element_used() {
    let folder = tempfile::tempdir().unwrap();
    let styled = VOID
        .replace("#50=", "#47=IFCSTYLEDITEM(#23,(),$);\n#48=IFCPRESENTATIONLAYERASSIGNMENT('A',$,(#24,#34),$);\n#50=");
    let mut workspace = open(&[write(folder.path(), "void.ifc", &styled)]);
    let beam = id(&workspace, "Träger");
    workspace.editor().propose("Delete", &[Operation::Remove(beam)]);
    let text = std::fs::read_to_string(&workspace.export_ifc(&folder.path().join("out")).unwrap()[0]).unwrap();
    let numbers = styled.lines().filter_map(|line| Some(line.split_once('=')?.0));
    let gone: Vec<&str> = numbers.filter(|number| !text.contains(&format!("{number}="))).collect();
    assert_eq!(gone, ["#20", "#21", "#22", "#23", "#24", "#25", "#26", "#47", "#53", "#54", "#55"]);
    assert!(text.contains("('A',$,(#34),$)") && text.contains("$,(#36,#46),#18)"));
}

#[test]
fn a_cancelled_export_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = open(&[write(folder.path(), "void.ifc", VOID)]);
    let progress = Progress::default();
    progress.cancel();
    let result = ifc::export(workspace.layout(), &folder.path().join("out"), &progress);
    assert!(matches!(result, Err(crate::error::Error::Cancelled)) && !folder.path().join("out").exists());
}
