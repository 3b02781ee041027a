//! A firm's usual tests, from the project's keys to the clashes and their fixes.

use super::{Keep, room_to_build};
use crate::formats::project::Project;
use crate::geometry::Vec3;
use crate::model::floors::Level;
use crate::model::length::Units;
use crate::model::{Edit, Nature, Trade};
use crate::resolve::batch::{Order, resolve};
use crate::resolve::{AllowedKind, Mode};
use crate::review::Status;
use crate::review::listing::filter::Filter;
use crate::review::listing::groups::{Grouping, group};
use crate::review::listing::headline::headline;
use crate::testing::*;
use crate::workspace::{Draft, Workspace};
use tempfile::TempDir;

type Block = (&'static str, &'static str, [f64; 3], [f64; 3]);

const FLOOR: Block = ("IFCSLAB", "floor", [0.0, -4.0, -0.2], [12.0, 8.0, 0.2]);
const SOFFIT: Block = ("IFCSLAB", "soffit", [0.0, -4.0, 4.0], [12.0, 8.0, 0.2]);
const TRAY: Block = ("IFCCABLECARRIERSEGMENT", "tray", [5.0, -3.0, 2.5], [0.4, 6.0, 0.1]);
const ABOVE_TRAYS: &str = r#"{"name": "Trays", "a": {"kinds": ["tray"]}, "clearance": "300 mm", "direction": "above"}"#;
const HEADROOM: &str = r#"{"name": "Headroom", "headroom": "2300 mm", "rooms": ["Hallway"]}"#;

/// The models, with a project that has these keys.
fn job(models: &[String], keys: &str) -> (Workspace, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let mut paths = Vec::from_iter(
        models.iter().zip(0..).map(|(model, index)| write(folder.path(), &format!("{index}.ifc"), model)),
    );
    paths.push(write(folder.path(), "rules.plenum", format!("{{{keys}}}")));
    (open(&paths), folder)
}

fn under_rule(blocks: &[Block], rule: &str) -> Workspace {
    job(&[model_of(blocks)], &format!(r#""rules": [{rule}]"#)).0
}

fn along_x(class: &'static str, name: &'static str, [y, z]: [f64; 2], size: f64) -> Block {
    (class, name, [1.0, y, z], [10.0, size, size])
}

/// A floor with a hallway from x = 4 to 6, and a store beside it.
fn with_rooms(blocks: &[Block]) -> String {
    let hallway = box_product(9000, "IFCSPACE", "A1", [4.0, -4.0, 0.0], [2.0, 8.0, 2.6], "'Hallway',.ELEMENT.,$,$");
    let store = box_product(9010, "IFCSPACE", "A2", [6.2, -4.0, 0.0], [5.8, 8.0, 2.6], "'Store',.ELEMENT.,$,$");
    let model = model_of(&[&[FLOOR, SOFFIT], blocks].concat());
    model.replace("ENDSEC;\nEND-ISO", &format!("{hallway}{store}ENDSEC;\nEND-ISO"))
}

fn conflicts(workspace: &Workspace) -> Vec<String> {
    let building = workspace.building();
    let own = workspace.clashes().iter().filter(|(_, clash)| clash.nature() == Nature::Conflict);
    let mut sentences =
        Vec::from_iter(own.map(|(_, clash)| clash.judgement.elements.map(|id| building.label(id)).join(" / ")));
    sentences.sort();
    sentences
}

fn resolve_all(workspace: &mut Workspace) -> usize {
    let goals = workspace.ledger().listed().filter_map(|(_, record)| record.goal(workspace.building())).collect();
    let order = Order::new(workspace.layout(), goals, Mode::Connected, 1.0, AllowedKind::ALL.into());
    let resolution = resolve(workspace.layout().clone(), &order, &Default::default());
    workspace.editor().propose_steps("Resolve", &Vec::from_iter(&resolution.fixes));
    workspace.settle();
    resolution.fixes.len()
}

#[test]
fn ducts_are_checked_against_structure_at_ten_millimetres() {
    let blocks = [
        beam_at(6.0, 3.4),
        along_x("IFCDUCTSEGMENT", "grazes", [0.0, 3.108], 0.3),
        along_x("IFCDUCTSEGMENT", "cuts", [1.0, 3.115], 0.3),
        along_x("IFCPIPESEGMENT", "pipe", [2.0, 3.5], 0.1),
    ];
    let rule = r#"{"a": {"trades": ["ducts"]}, "b": {"trades": ["structure"]}, "tolerance": "10 mm"}"#;
    assert_eq!(clash_names(&under_rule(&blocks, rule)), ["beam / cuts: hard"]);
}

#[test]
fn pipes_keep_away_from_trays() {
    let blocks = [
        TRAY,
        along_x("IFCPIPESEGMENT", "near", [0.0, 2.26], 0.1),
        along_x("IFCPIPESEGMENT", "far", [1.0, 2.25], 0.1),
        along_x("IFCDUCTSEGMENT", "duct", [2.0, 2.61], 0.3),
    ];
    let rule = r#"{"a": {"trades": ["pipes"]}, "b": {"kinds": ["tray"]}, "clearance": "150 mm"}"#;
    assert_eq!(clash_names(&under_rule(&blocks, rule)), ["near / tray: clearance"]);
}

#[test]
fn only_what_is_over_a_tray_must_keep_the_room_above_it_and_the_ordinary_check_stays_on() {
    let blocks = [
        TRAY,
        along_x("IFCDUCTSEGMENT", "over", [0.0, 2.8], 0.3),
        along_x("IFCDUCTSEGMENT", "high", [1.0, 2.9], 0.3),
        along_x("IFCDUCTSEGMENT", "under", [2.0, 2.1], 0.3),
        ("IFCDUCTSEGMENT", "beside", [5.4, -3.0, 2.65], [0.3, 2.0, 0.3]),
        ("IFCCOLUMN", "column", [8.0, 2.0, 0.0], [0.3, 0.3, 4.0]),
    ];
    let workspace = under_rule(&blocks, ABOVE_TRAYS);
    assert_eq!(conflicts(&workspace), ["over / tray", "under / column"]);
    let [over, tray] = ["over", "tray"].map(|name| id(&workspace, name));
    let measure = workspace.clashes().measure([over, tray]).unwrap();
    assert_near(measure.size(), 0.2, 1e-6);
    assert_near(measure.contacts[0].z, 2.8, 1e-6);
    let below = under_rule(&blocks, &ABOVE_TRAYS.replace("above", "below"));
    assert_eq!(conflicts(&below), ["under / column", "under / tray"]);
}

#[test]
fn the_room_above_boxes_agrees_with_their_bounds_as_they_are_dragged() {
    let mut random = fastrand::Rng::with_seed(34);
    let mut workspace = under_rule(&[TRAY, ("IFCFAN", "fan", [0.0; 3], [0.5; 3])], ABOVE_TRAYS);
    let fan = id(&workspace, "fan");
    let mut found = 0;
    for _ in 0..200 {
        let to = Vec3::new(5.0, 0.0, 2.6) + vector(&mut random) * Vec3::new(0.8, 4.0, 0.6);
        workspace.apply("Drag", [(fan, Edit::NONE.moved(to))]);
        workspace.settle();
        let is_over = (4.502..5.398).contains(&to.x) && (-3.498..2.998).contains(&to.y);
        assert_eq!(workspace.clashes().len(), usize::from(is_over && (2.0..2.9).contains(&to.z)), "{to}");
        found += workspace.clashes().len();
    }
    assert!((30..170).contains(&found));
}

#[test]
fn a_fix_keeps_the_room_above_a_tray() {
    let tray = ("IFCCABLECARRIERSEGMENT", "tray", [5.0, -4.0, 2.7], [0.4, 8.0, 0.1]);
    let blocks = [tray, ("IFCFAN", "fan", [5.0, 4.0, 2.7], [0.4, 0.3, 0.3])];
    let mut workspace = job(&[held_duct(&blocks)], &format!(r#""rules": [{}]"#, ABOVE_TRAYS.replace("300", "400"))).0;
    assert_eq!(conflicts(&workspace), ["duct / tray"]);
    assert_eq!((resolve_all(&mut workspace), conflicts(&workspace)), (1, Vec::new()));
    assert_eq!(workspace.ledger().records[0].status, Status::FixProposed);
}

#[test]
fn a_dip_under_a_beam_leaves_the_headroom() {
    let duct = [
        ("IFCDUCTSEGMENT", "duct", [1.0, 0.0, 2.5], [10.0, 0.4, 0.4]),
        ("IFCFAN", "fan", [0.5, 0.0, 2.5], [0.5, 0.4, 0.4]),
        ("IFCFAN", "fan", [11.0, 0.0, 2.5], [0.5, 0.4, 0.4]),
        beam_at(5.0, 2.65),
    ];
    let [free, held] = ["", HEADROOM].map(|rule| {
        let (mut workspace, _folder) = job(&[with_rooms(&duct)], &format!(r#""rules": [{rule}]"#));
        assert_eq!((resolve_all(&mut workspace), conflicts(&workspace)), (1, Vec::new()));
        let layout = workspace.layout();
        layout.bounds_of(layout.pieces(id(&workspace, "duct"))).min.z
    });
    assert!(free < 2.25 && held >= 2.3 - 1e-6, "{free} {held}");
}

#[test]
fn small_pipes_are_left_out_through_a_named_set() {
    let blocks = [
        beam_at(6.0, 3.4),
        along_x("IFCPIPESEGMENT", "small", [0.0, 3.5], 0.022),
        along_x("IFCPIPESEGMENT", "at the limit", [1.0, 3.5], 0.025),
        along_x("IFCDUCTSEGMENT", "thin duct", [2.0, 3.5], 0.02),
    ];
    let keys = r#""units": "mm", "sets": {"Sized": {"except": {"trades": ["pipes"], "size_below": 25}}},
        "rules": [{"a": {"set": "Sized"}, "b": {"set": "Sized"}}]"#;
    let (workspace, _folder) = job(&[model_of(&blocks)], keys);
    assert_eq!(clash_names(&workspace), ["at the limit / beam: hard", "beam / thin duct: hard"]);
    let saved = String::from_utf8(workspace.work().project().to_bytes("".as_ref())).unwrap();
    assert_eq!(Project::parse(&saved).unwrap().rule_set(), *workspace.layout().rules());
    let large = r#"{"a": {"size_from": "25 mm", "size_below": "1 m"}}"#;
    assert_eq!(clash_names(&under_rule(&blocks, large)), ["at the limit / beam: hard"]);
}

#[test]
fn nothing_is_checked_within_one_file() {
    let structure = model_of(&[beam_at(6.0, 3.4), ("IFCCOLUMN", "column", [6.0, 3.0, 0.0], [0.3, 0.3, 4.0])]);
    let ducts =
        model_of(&[along_x("IFCDUCTSEGMENT", "duct", [0.0, 3.3], 0.3), ("IFCFAN", "fan", [2.0, 0.1, 3.2], [0.5; 3])]);
    let models = [structure, ducts];
    assert_eq!(job(&models, "").0.clashes().len(), 3);
    assert_eq!(clash_names(&job(&models, r#""rules": [{"between_files": true}]"#).0), ["beam / duct: hard"]);
}

#[test]
fn what_hangs_too_low_in_a_hallway_is_a_conflict_in_that_room() {
    let model = with_rooms(&[
        along_x("IFCDUCTSEGMENT", "low duct", [0.0, 2.2], 0.3),
        along_x("IFCDUCTSEGMENT", "high duct", [1.0, 2.3], 0.3),
        ("IFCDUCTSEGMENT", "in the store", [7.0, 2.0, 2.0], [4.0, 0.3, 0.3]),
        ("IFCWALL", "wall", [3.8, 2.0, 0.0], [0.2, 2.0, 4.0]),
        ("IFCSWITCHINGDEVICE", "switch", [4.0, 3.0, 1.2], [0.05, 0.1, 0.1]),
        ("IFCPIPESEGMENT", "riser", [5.0, -3.0, 0.0], [0.1, 0.1, 4.0]),
        ("IFCLIGHTFIXTURE", "pendant", [4.8, -2.0, 2.1], [0.4, 0.4, 0.2]),
        ("IFCSLAB", "same floor", [4.0, -4.0, -0.02], [2.0, 8.0, 0.02]),
    ]);
    let (workspace, _folder) = job(std::slice::from_ref(&model), &format!(r#""rules": [{HEADROOM}]"#));
    assert_eq!(conflicts(&workspace), ["low duct / floor", "pendant / floor"]);
    let (building, ledger) = (workspace.building(), workspace.ledger());
    let in_hallway = Filter { room: Some("Hallway A1".into()), nature: Some(Nature::Conflict), ..Filter::default() };
    let listed = in_hallway.apply(ledger, building);
    let said = |&index: &usize| {
        (headline(building, &[&ledger.records[index]], Units::Millimetres), ledger.records[index].seen.size)
    };
    let mut said = Vec::from_iter(listed.iter().map(said));
    said.sort_by(|a, b| a.0.cmp(&b.0));
    assert_eq!(said, [("Duct 300 × 300 hangs too low".into(), 2.2), ("Light hangs too low".into(), 2.1)]);
    assert_eq!(
        Vec::from_iter(group(ledger, building, listed, Grouping::Room).into_iter().map(|group| group.title)),
        ["Hallway A1"]
    );
    assert_eq!(
        [[8.0, 0.0, 3.5], [6.15, 0.0, 1.0], [8.0, 0.0, -1.0]].map(|at| building.room_name(at.into())),
        ["Store A2", "Store A2", ""]
    );

    let (everywhere, _folder) = job(&[model], r#""rules": [{"headroom": 2.3}]"#);
    assert_eq!(conflicts(&everywhere), ["in the store / floor", "low duct / floor", "pendant / floor"]);
}

#[test]
fn a_low_run_is_found_between_walls_and_over_a_screed_that_the_rule_leaves_out() {
    let mut blocks = vec![FLOOR, ("IFCDUCTSEGMENT", "duct", [-0.2, 0.0, 2.0], [12.4, 0.3, 0.3])];
    blocks
        .extend([0.0, 2.0, 4.0, 8.0, 10.0, 12.0].map(|x| ("IFCWALL", "wall", [x - 0.1, -4.0, 0.05], [0.2, 8.0, 3.0])));
    blocks.push(("IFCSLAB", "screed", [0.0, -4.0, 0.0], [12.0, 8.0, 0.05]));
    assert_eq!(conflicts(&under_rule(&blocks, r#"{"headroom": 2.3}"#)), ["duct / screed"]);
    assert_eq!(conflicts(&under_rule(&blocks, r#"{"headroom": 2.3, "a": {"names": ["floor"]}}"#)), ["duct / floor"]);
}

#[test]
fn a_template_named_first_replaces_rules_of_its_names_and_changes_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, keys: &str, trade: &str, rule: &str| {
        let sets = format!(r#""sets": {{"Services": {{"trades": ["{trade}"]}}}}"#);
        let rules = format!(
            r#"[{{"name": "{trade}", "a": {{"set": "Services"}}}}, {{"name": "Shared", "a": {{"trades": ["other"]}}{rule}}}]"#
        );
        write(folder.path(), name, format!(r#"{{{keys} {sets}, "rules": {rules}}}"#))
    };
    let blocks = [
        beam_at(6.0, 3.4),
        along_x("IFCDUCTSEGMENT", "duct", [0.0, 3.3], 0.3),
        along_x("IFCPIPESEGMENT", "pipe", [2.0, 3.5], 0.1),
    ];
    let firm = file("firm.plenum", r#""template": true,"#, "pipes", r#", "between_files": true"#);
    let workspace =
        open(&[firm, file("job.plenum", "", "ducts", ""), write(folder.path(), "a.ifc", model_of(&blocks))]);
    assert_eq!(clash_names(&workspace), ["beam / duct: hard", "beam / pipe: hard"]);
    let rules = &workspace.layout().rules().rules;
    assert_eq!((rules.len(), rules[1].between_files), (3, true));
}

#[test]
fn two_wings_with_the_same_storeys_give_levels_that_can_be_saved() {
    let wing = model_of(&[TRAY]);
    let (workspace, _folder) = job(&[wing.clone(), shifted(&wing, "1.,0.,1.5", "1.,0.")], "");
    let names = Vec::from_iter(workspace.building().floors.to_levels().into_iter().map(|level| level.name));
    assert_eq!(names, ["Level 2", "Level 2 (2)"]);
}

#[test]
fn a_rule_that_checks_less_than_it_says_makes_the_check_incomplete() {
    for (rule, cause) in [
        (r#"{"a": {"classes": ["IfcSlab", "IfcBeam, IfcColumn"]}}"#, "no class is `IfcBeam, IfcColumn`"),
        (r#"{"headroom": 2.3, "rooms": ["Lobby"]}"#, "no room is named Lobby"),
        (r#"{"between_files": true}"#, "there is one file"),
    ] {
        let (workspace, _folder) = job(&[with_rooms(&[TRAY])], &format!(r#""rules": [{rule}]"#));
        assert!(workspace.work().shortfalls().concat().contains(cause), "{cause}");
    }
}

#[test]
fn faulty_sets_and_levels_are_refused() {
    for (keys, cause) in [
        (r#""rules": [{"a": {"set": "Big"}}]"#, "no set `Big`"),
        (r#""sets": {"A": {"except": {"set": "B"}}, "B": {"set": "A"}}"#, "refers to itself"),
        (r#""rules": [{"headroom": 2, "direction": "above"}]"#, "can have no `clearance` or `direction`"),
        (r#""rules": [{"rooms": ["Hall"]}]"#, "only a rule with `headroom`"),
        (r#""levels": [{"name": "A", "elevation": 0}, {"name": "A", "elevation": 3}]"#, "two levels"),
    ] {
        assert!(Project::parse(&format!("{{{keys}}}")).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn each_switch_for_room_to_build_finds_its_own_kind() {
    let (mut workspace, _folder) = job(
        &[with_rooms(&[
            ("IFCCABLECARRIERSEGMENT", "tray", [1.0, -3.0, 2.5], [0.4, 6.0, 0.1]),
            ("IFCBUILDINGELEMENTPROXY", "Panelboard", [8.0, 0.0, 1.0], [0.5, 0.2, 0.8]),
            ("IFCFIRESUPPRESSIONTERMINAL", "Sprinkler", [10.0, 0.1, 3.4], [0.04; 3]),
            along_x("IFCDUCTSEGMENT", "duct", [0.0, 2.8], 0.3),
            ("IFCLIGHTFIXTURE", "pendant", [4.8, -2.0, 2.1], [0.4, 0.4, 0.2]),
        ])],
        "",
    );
    let mut rules = workspace.layout().rules().clone();
    rules.rules = room_to_build::rules(workspace.building()).into();
    assert!(rules.checks_everything() && rules.rules.iter().all(|rule| rule.keeps != Keep::AllRound));
    workspace.editor().change_rules("Switch on", rules);
    workspace.settle();
    assert_eq!(conflicts(&workspace), ["duct / Panelboard", "duct / Sprinkler", "duct / tray", "pendant / floor"]);
}

#[test]
fn a_template_starts_a_job_and_is_never_saved_over() {
    let keys = format!(
        r#""rules": [{ABOVE_TRAYS}], "fix_limits": {{"gap": 0.04}}, "trades": [{{"family": "IfcFan", "trade": "pipes"}}],
           "meeting": {{"default_owners": {{"ducts": "HVAC"}}}}, "levels": [{{"name": "Ground", "elevation": 0}}]"#
    );
    let (first, folder) = job(&[model_of(&[TRAY])], &keys);
    let template = folder.path().join("firm.plenum");
    first.work().project().save_as_template(&template).unwrap();
    assert!(first.work().project().save_as_template(&folder.path().join("rules.plenum")).is_err());

    let model = write(folder.path(), "next.ifc", model_of(&[TRAY, ("IFCFAN", "fan", [5.0, 0.0, 2.7], [0.4; 3])]));
    let mut draft = Draft::of_files(std::slice::from_ref(&model)).unwrap();
    draft.use_template(&template).unwrap();
    for next in [open(&[template.clone(), model]), Workspace::open(draft, &Default::default()).unwrap()] {
        assert_eq!((next.layout().rules(), &next.work().document.path), (first.layout().rules(), &None));
        assert_eq!((next.building().files.len(), conflicts(&next)), (1, vec!["fan / tray".into()]));
        assert_eq!(next.building().element(id(&next, "fan")).trade, Trade::Pipes);
        assert_eq!(next.ledger().meeting.default_owners[&Trade::Ducts], "HVAC");
        assert!(next.building().floors.chosen().is_empty() && next.work().save(&template, None).is_err());
    }
}

#[test]
fn levels_are_guessed_from_slabs_until_the_user_sets_them() {
    let model = model_of(&[FLOOR, SOFFIT, ("IFCSLAB", "landing", [0.0, 0.0, 1.8], [1.0, 1.0, 0.2]), TRAY]);
    let (mut workspace, folder) =
        job(&[model.replace("(0.,0.,4.)", "(0.,0.,0.)").replace(".ELEMENT.,4.)", ".ELEMENT.,$)")], "");
    let levels = |workspace: &Workspace| {
        Vec::from_iter(workspace.building().floors.distinct().into_iter().map(|floor| (floor.level, floor.is_guessed)))
    };
    assert_eq!(levels(&workspace), [(0.0, true), (4.2, true)]);
    workspace.editor().change_levels("Set", vec![Level { name: "Ground".into(), elevation: 0.05 }]);
    workspace.settle();
    let path = folder.path().join("job.plenum");
    workspace.work().save(&path, None).unwrap();
    let reopened = open(&[path]);
    assert_eq!(levels(&reopened), [(0.05, false)]);
    assert_eq!(reopened.building().floor(id(&reopened, "tray")).unwrap().name, "Ground");
    workspace.editor().undo();
    assert_eq!(levels(&workspace), [(0.0, true), (4.2, true)]);
}
