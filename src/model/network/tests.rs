use super::ends::Meeting;
use super::{Evidence, Fit, Graph, Node, Run, ServiceKind, Tie, TieScope, ends};
use crate::geometry::primitives::Profile;
use crate::geometry::{Pose, Quat, Soup, Vec3};
use crate::model::length::Units;
use crate::model::naming::sized_noun;
use crate::model::{Building, Construct, ElementId, File, Role, Side, Trade};
use crate::testing::*;
use crate::workspace::{Draft, Workspace};

fn duct(id: &str, from: f64, to: f64) -> String {
    boxed(id, "DuctSegment", [from, -0.2, 3.0], [to, 0.2, 3.3])
}

fn round(id: &str, class: &str, radius: f64, from: [f64; 3], to: [f64; 3]) -> String {
    piped(id, radius, from, to).replace("IfcPipeSegment", &format!("Ifc{class}"))
}

fn along_x(id: &str, class: &str, radius: f64, [from, to]: [f64; 2]) -> String {
    round(id, class, radius, [from, 0.0, 3.0], [to, 0.0, 3.0])
}

/// The scene turned and taken to survey coordinates, with some of its shapes replaced.
fn building_of(entries: &[String], shapes: &[(&str, Soup)]) -> Building {
    let workspace = typed(&scene_of("", entries));
    let building = workspace.building();
    let pose = Pose::from_parts(Vec3::new(5e5, 54e5, 90.0), Quat::from_rotation_z(0.6));
    let solid_of = |id: ElementId| match shapes.iter().find(|(name, _)| *name == building.facts(id).id) {
        Some((_, soup)) => solid(std::slice::from_ref(soup)).placed(&pose),
        None => building.element(id).solid.placed(&pose),
    };
    Building::new(vec![(File::clone(&building.files[0]), building.ids().map(solid_of).collect())])
}

fn joints(building: &Building) -> Vec<(&str, &str, Fit)> {
    let named = |joint: &super::Joint| {
        let [a, b] = joint.pair().map(|id| building.label(id));
        (a, b, joint.fit)
    };
    let mut all: Vec<_> = building.network.joints.iter().map(named).collect();
    all.sort_by_key(|&(a, b, _)| (a, b));
    all
}

#[track_caller]
fn assert_joints(entries: &[String], expected: &[(&str, &str, Fit)]) {
    assert_eq!(joints(&building_of(entries, &[])), expected);
}

fn open_ends(building: &Building, name: &str) -> usize {
    ends(building, id_in(building, name)).iter().filter(|end| end.is_open()).count()
}

#[test]
fn lengths_in_line_are_joined_by_how_far_apart_they_stand() {
    let fits = [
        (0.0, Some(Fit::Butts)),
        (0.008, Some(Fit::Gasket)),
        (-0.04, Some(Fit::PushedIn)),
        (-1.0, Some(Fit::Overlaps)),
        (0.25, Some(Fit::MissingLength)),
        (1.5, None),
    ];
    for (gap, fit) in fits {
        assert_joints(
            &[duct("a", 0.0, 3.0), duct("b", 3.0 + gap, 7.0)],
            &Vec::from_iter(fit.map(|fit| ("a", "b", fit))),
        );
    }
    let beside = boxed("b", "DuctSegment", [0.0, 0.2, 3.0], [3.0, 0.6, 3.3]);
    assert_joints(&[duct("a", 0.0, 3.0), beside], &[]);
}

#[test]
fn a_socket_lies_between_its_pipes_and_a_wide_coupling_is_mounted_round_their_joint() {
    let pipes =
        |gap: f64| [along_x("a", "PipeSegment", 0.05, [0.0, 2.0]), along_x("b", "PipeSegment", 0.05, [2.0 + gap, 4.0])];
    let socket = along_x("socket", "PipeFitting", 0.06, [1.95, 2.06]);
    assert_joints(
        &[&pipes(0.01)[..], &[socket]].concat(),
        &[("a", "socket", Fit::PushedIn), ("b", "socket", Fit::PushedIn)],
    );

    let ring = along_x("ring", "PipeFitting", 0.2, [1.97, 2.03]);
    let building = building_of(&[&pipes(0.0)[..], &[ring]].concat(), &[]);
    assert_eq!(joints(&building), [("a", "b", Fit::Butts), ("a", "ring", Fit::Mounted)]);
    let runs = Run::all_through(&building, building.ids());
    assert_eq!((runs.len(), runs[0].members().count(), open_ends(&building, "ring")), (1, 3, 0));
}

#[test]
fn a_branch_sits_on_its_main_with_a_takeoff_without_one_or_short_of_a_missing_one() {
    let main = duct("main", 0.0, 6.0);
    let branch = |from: f64| boxed("branch", "DuctSegment", [2.0, from, 3.05], [2.2, 3.0, 3.25]);
    let takeoff = boxed("takeoff", "DuctFitting", [2.0, 0.194, 3.05], [2.2, 0.3, 3.25]);
    assert_joints(
        &[main.clone(), branch(0.3), takeoff],
        &[("branch", "takeoff", Fit::Butts), ("main", "takeoff", Fit::Side)],
    );
    assert_joints(&[main.clone(), branch(0.2)], &[("main", "branch", Fit::Side)]);
    assert_joints(&[main.clone(), branch(0.0)], &[("main", "branch", Fit::Side)]);
    assert_joints(&[main.clone(), branch(0.3)], &[("main", "branch", Fit::MissingTakeoff)]);
    // What goes on through, or is of another trade, is no branch.
    assert_joints(&[main.clone(), branch(-0.15)], &[]);
    assert_joints(&[main, piped("pipe", 0.03, [2.0, 3.0, 3.15], [2.0, 0.2, 3.15])], &[]);
}

#[test]
fn branches_that_stop_short_of_a_short_main_are_its_branches_and_make_no_corner_or_line() {
    let plenum = boxed("plenum", "DuctSegment", [0.0, -0.25, 3.0], [1.0, 0.25, 3.4]);
    let left = boxed("left", "DuctSegment", [0.5, 0.35, 3.1], [0.9, 3.0, 3.3]);
    let right = boxed("right", "DuctSegment", [0.5, -3.0, 3.1], [0.9, -0.35, 3.3]);
    let upper = boxed("upper", "DuctSegment", [0.55, -0.15, 3.5], [0.85, 0.15, 5.0]);
    let joints = ["left", "right", "upper"].map(|branch| ("plenum", branch, Fit::MissingTakeoff));
    assert_joints(&[plenum, left, right, upper], &joints);
}

#[test]
fn a_missing_elbow_or_tee_is_a_doubtful_joint_and_the_centreline_turns_at_its_corner() {
    let first = piped("a", 0.02, [0.0, 0.0, 3.0], [1.95, 0.0, 3.0]);
    let second = piped("b", 0.02, [2.0, 0.05, 3.0], [2.0, 3.0, 3.0]);
    let workspace = typed(&scene_of("", &[first.clone(), second.clone()]));
    assert!(workspace.building().network.joints[0].is_doubtful());
    let run = Run::through(workspace.layout(), ElementId(0)).unwrap();
    assert_eq!(run.nodes, [Node::OpenEnd; 2]);
    let corners = [[0.0, 0.0, 3.0], [2.0, 0.0, 3.0], [2.0, 3.0, 3.0]].map(Vec3::from);
    assert_eq!(run.centreline.points.len(), 3);
    assert!(run.centreline.points.iter().zip(corners).all(|(found, wanted)| found.distance(wanted) < 1e-6));

    let building = building_of(&[first, second, piped("c", 0.02, [2.05, 0.0, 3.0], [4.0, 0.0, 3.0])], &[]);
    assert_eq!(["a", "b", "c"].map(|name| open_ends(&building, name)), [1; 3]);
    assert_eq!(Run::all_through(&building, building.ids()).len(), 3);
}

#[test]
fn a_missing_elbow_belongs_to_the_last_length_before_it() {
    let entries = [
        piped("a", 0.25, [0.0, 0.0, 3.0], [3.3, 0.0, 3.0]),
        piped("b", 0.2, [3.4, 0.0, 3.0], [3.78, 0.0, 3.0]),
        piped("c", 0.2, [4.0, 0.22, 3.0], [4.0, 3.0, 3.0]),
    ];
    assert_joints(&entries, &[("a", "b", Fit::MissingLength), ("b", "c", Fit::MissingBend)]);
}

#[test]
fn a_tray_does_not_end_at_a_light_nor_does_a_duct_face_one_that_it_misses() {
    let light = || boxed("light", "LightFixture", [4.0, -0.6, 2.9], [4.7, 0.7, 3.5]);
    let carrier = |half: f64| boxed("carrier", "CableCarrierSegment", [0.0, -half, 3.0], [4.0, half, 3.03]);
    assert_joints(&[carrier(0.15), light()], &[]);
    assert_joints(&[carrier(0.015), light()], &[("carrier", "light", Fit::EndsIn)]);
    for (y, count) in [(0.0, 1), (0.29, 0)] {
        let round_light = round("light", "LightFixture", 0.3, [4.45, y, 2.7], [4.45, y, 3.6]);
        let building = building_of(&[duct("duct", 0.0, 4.0), round_light], &[]);
        assert_eq!(building.network.facings(id_in(&building, "duct")).len(), count);
    }
}

#[test]
fn whatever_a_run_ends_at_is_its_plant_and_a_proxy_takes_its_trade() {
    let entries = [
        duct("duct", 0.0, 4.0),
        boxed("unit", "BuildingElementProxy", [-1.0, -0.6, 2.8], [0.0, 0.5, 3.5]),
        boxed("light", "LightFixture", [4.0, -0.6, 2.9], [4.6, 0.7, 3.5]),
        boxed("beside", "BuildingElementProxy", [1.0, 0.2, 3.0], [2.0, 0.8, 3.3]),
    ];
    let building = building_of(&entries, &[]);
    assert_eq!(joints(&building), [("duct", "unit", Fit::EndsIn)]);
    let [duct, unit, light] = ["duct", "unit", "light"].map(|name| id_in(&building, name));
    assert_eq!((building.element(unit).role, building.element(unit).trade), (Role::Equipment, Trade::Ducts));
    assert_eq!(building.side(unit), Side::Service);
    let meetings: Vec<Meeting> = ends(&building, duct).iter().map(|end| end.meets).collect();
    assert!(meetings.contains(&Meeting::Plant(unit)) && meetings.contains(&Meeting::Open { faces: Some(light) }));

    let ground = boxed("ground", "BuildingElementProxy", [-20.0, -20.0, 0.0], [20.0, 20.0, 5.0]);
    assert_joints(&[entries[0].clone(), ground], &[]);
}

#[test]
fn flanged_lengths_and_ladders_are_straights_of_their_own_size_and_a_u_is_not() {
    let flange = |from: f64| block_soup([from, -0.23, 2.97], [from + 0.03, 0.23, 3.33]);
    let flanged = Soup::of_all(&[flange(0.0), block_soup([0.03, -0.2, 3.0], [1.47, 0.2, 3.3]), flange(1.47)]);
    let rail = |y: f64| block_soup([0.0, y, 1.0], [3.0, y + 0.02, 1.1]);
    let mut ladder = vec![rail(-0.2), rail(0.18)];
    ladder.extend(
        (0..10).map(|rung| 0.14 + 0.3 * f64::from(rung)).map(|x| block_soup([x, -0.18, 1.0], [x + 0.02, 0.18, 1.02])),
    );
    let leg = |y: f64| pipe(0.02, [0.0, y, 0.0], [3.0, y, 0.0]);
    let u = Soup::of_all(&[
        leg(-0.2),
        leg(0.2),
        pipe(0.02, [2.98, -0.2, 0.0], [2.98, 0.2, 0.0]),
        pipe(0.03, [1.0, -0.2, 0.0], [1.0, 0.2, 0.0]),
    ]);
    let entries = [
        duct("flanged", 0.0, 1.5),
        boxed("ladder", "CableCarrierSegment", [0.0; 3], [1.0; 3]),
        boxed("u", "PipeSegment", [5.0; 3], [6.0; 3]),
    ];
    let building = building_of(&entries, &[("flanged", flanged), ("ladder", Soup::of_all(&ladder)), ("u", u)]);
    let words =
        ["flanged", "ladder", "u"].map(|name| sized_noun(&building, id_in(&building, name), Units::Millimetres));
    assert_eq!(words, ["duct 400 × 300", "tray 400 × 100", "pipe"]);
}

#[test]
fn a_short_duct_between_missing_elbows_runs_along_its_short_side() {
    let entries = [
        boxed("stub", "DuctSegment", [0.0, -0.2, 3.0], [0.1, 0.2, 3.3]),
        boxed("next", "DuctSegment", [0.125, 0.225, 3.0], [0.525, 4.0, 3.3]),
    ];
    assert_joints(&entries, &[("stub", "next", Fit::MissingBend)]);
}

#[test]
fn rounded_vertices_leave_a_pipe_one_size_and_exact_sizes_stay_apart() {
    let mut random = fastrand::Rng::with_seed(3);
    let names: Vec<String> = (0..40).map(|number| format!("pipe {number}")).collect();
    let entries: Vec<String> = names.iter().map(|name| boxed(name, "PipeSegment", [0.0; 3], [1.0; 3])).collect();
    let mut rounded = |place: usize| {
        let from = Vec3::new(0.0, place as f64, 0.0) + vector(&mut random) * 0.1;
        let mut soup = Profile::circle(0.04445, 24).extrude(from, from + Vec3::new(2.0, random.f64() * 0.3, 0.0));
        soup.vertices.iter_mut().for_each(|vertex| *vertex = (*vertex * 1000.0).round() / 1000.0);
        soup
    };
    let shapes: Vec<(&str, Soup)> =
        names.iter().enumerate().map(|(place, name)| (name.as_str(), rounded(place))).collect();
    let building = building_of(&entries, &shapes);
    for id in building.ids() {
        assert_eq!(sized_noun(&building, id, Units::Millimetres), "pipe Ø89");
    }

    let exact = building_of(
        &[along_x("a", "PipeSegment", 0.0075, [0.0, 1.0]), along_x("b", "PipeSegment", 0.008, [1.0, 2.0])],
        &[],
    );
    assert_eq!(
        Vec::from_iter(exact.ids().map(|id| sized_noun(&exact, id, Units::Millimetres))),
        ["pipe Ø15", "pipe Ø16"]
    );
}

#[test]
fn a_service_is_decided_by_all_the_evidence_in_its_system() {
    let kind_of = |radius: f64, name: &str, drop: f64, start: (&str, &str)| {
        let entries = [
            along_x("level", "PipeSegment", radius, [0.0, 4.0]),
            piped(name, radius, [4.0, 0.0, 3.0], [8.0, 0.0, 3.0 - drop]),
            boxed(start.1, start.0, [-0.5, -0.3, 2.7], [0.0, 0.2, 3.2]),
        ];
        typed(&scene_of("", &entries)).layout().service_kind(ElementId(0))
    };
    assert_eq!(kind_of(0.055, "next", 0.0, ("SanitaryTerminal", "s")), ServiceKind::Drain);
    assert_eq!(kind_of(0.008, "next", 0.0, ("SanitaryTerminal", "s")), ServiceKind::Pressure);
    assert_eq!(kind_of(0.016, "next", 0.0, ("WasteTerminal", "s")), ServiceKind::Drain);
    assert_eq!(kind_of(0.055, "next", 0.0, ("BuildingElementProxy", "thing")), ServiceKind::Drain);
    assert_eq!(kind_of(0.008, "next", 0.0, ("BuildingElementProxy", "thing")), ServiceKind::Unknown);
    assert_eq!(kind_of(0.055, "next", 0.0, ("Pump", "s")), ServiceKind::Pressure);
    assert_eq!(kind_of(0.055, "PVC DWV", 0.0, ("Pump", "s")), ServiceKind::Drain);
    assert_eq!(kind_of(0.055, "next", 0.3, ("Pump", "s")), ServiceKind::Drain);
    assert_eq!(kind_of(0.025, "next", 0.04, ("FireSuppressionTerminal", "s")), ServiceKind::Pressure);
}

#[test]
fn the_kind_of_a_system_makes_a_level_pipe_a_drain() {
    let folder = tempfile::tempdir().unwrap();
    let model = model_of(&[("IFCPIPESEGMENT", "pipe", [0.0; 3], [4.0, 0.1, 0.1])]);
    for (kind, expected) in
        [("SEWAGE", ServiceKind::Drain), ("HEATING", ServiceKind::Pressure), ("NOTDEFINED", ServiceKind::Unknown)]
    {
        let system = format!(
            "#900=IFCDISTRIBUTIONSYSTEM('s',$,'SW 1',$,$,$,.{kind}.);\n#901=IFCRELASSIGNSTOGROUP('r',$,$,$,(#107),$,#900);\nENDSEC;\nEND"
        );
        let workspace = open(&[write(folder.path(), "a.ifc", model.replace("ENDSEC;\nEND", &system))]);
        assert_eq!(workspace.layout().service_kind(ElementId(0)), expected);
    }
}

#[test]
fn a_cover_with_no_type_rides_on_its_run_and_is_no_ceiling() {
    let entries = [
        duct("duct", 0.0, 6.0),
        boxed("mat", "Covering", [0.0, -0.25, 2.95], [4.0, 0.25, 3.35]),
        boxed("ceiling", "Covering", [0.0, -2.0, 2.6], [6.0, 2.0, 2.63]),
        boxed("actuator", "Actuator", [5.0, 0.2, 3.1], [5.2, 0.3, 3.2]),
    ];
    let building = building_of(&entries, &[]);
    let [duct, mat, ceiling, actuator] = ["duct", "mat", "ceiling", "actuator"].map(|name| id_in(&building, name));
    assert_eq!((building.insulation_on(duct), building.mount(actuator)), (&[mat][..], Some(duct)));
    assert_eq!([mat, ceiling].map(|id| building.element(id).construct), [Construct::Other, Construct::Ceiling]);
}

/// Two ducts in each of two files, of which the first file's have ports, connected as `ports` says.
fn in_two_files(folder: &std::path::Path, ports: [u32; 2]) -> Workspace {
    let length = |name, from: f64| ("IFCDUCTSEGMENT", name, [from, 0.0, 3.0], [2.0, 0.4, 0.3]);
    let [a, b] = ports.map(|place| 107 + 10 * place);
    let connection = format!(
        "#900=IFCDISTRIBUTIONPORT('p',$,$,$,$,$,$,$,$,$);#901=IFCDISTRIBUTIONPORT('q',$,$,$,$,$,$,$,$,$);\
         #902=IFCRELNESTS('m',$,$,$,#{a},(#900));#903=IFCRELNESTS('n',$,$,$,#{b},(#901));\
         #904=IFCRELCONNECTSPORTS('c',$,$,$,#900,#901,$);\nENDSEC;\nEND"
    );
    let first = model_of(&[length("a", 0.0), length("b", 2.0), length("c", 4.0)]).replace("ENDSEC;\nEND", &connection);
    open(&[write(folder, "a.ifc", first), write(folder, "b.ifc", model_of(&[length("d", 6.0)]))])
}

#[test]
fn each_end_is_decided_by_itself_whatever_ports_its_file_has() {
    let folder = tempfile::tempdir().unwrap();
    let evidence = |workspace: &Workspace| {
        assert_eq!(
            joints(workspace.building()),
            [("a", "b", Fit::Butts), ("b", "c", Fit::Butts), ("c", "d", Fit::Butts)]
        );
        [0, 1, 2]
            .map(|first| workspace.building().network.between(ElementId(first), ElementId(first + 1)).unwrap().evidence)
    };
    assert_eq!(evidence(&in_two_files(folder.path(), [0, 1])), [Evidence::Ports, Evidence::Shape, Evidence::Shape]);
    // Ports that skip a length say no more than the shapes do.
    assert_eq!(evidence(&in_two_files(folder.path(), [0, 2])), [Evidence::Shape; 3]);
}

#[test]
fn joining_and_parting_by_hand_are_saved_and_undone() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = in_two_files(folder.path(), [0, 1]);
    let [a, b, c, d] = [0, 1, 2, 3].map(ElementId);
    assert!(workspace.editor().tie([a, b], TieScope::Elements, Some(Tie::Parted)).unwrap());
    workspace.settle();
    assert!(!workspace.layout().joins(a, b) && workspace.layout().joins(b, c));
    assert_eq!(ends(workspace.layout(), a).iter().filter(|end| end.meets == Meeting::Open { faces: None }).count(), 2);

    workspace.editor().tie([c, d], TieScope::Families, Some(Tie::Parted)).unwrap();
    workspace.editor().tie([b, c], TieScope::Elements, Some(Tie::Joined)).unwrap();
    workspace.settle();
    let path = folder.path().join("job.plenum");
    workspace.save(&path).unwrap();
    let again = Workspace::open(Draft::of_files(&[path]).unwrap(), &Default::default()).unwrap();
    for building in [workspace.building(), again.building()] {
        assert_eq!(joints(building), [("b", "c", Fit::Butts)]);
        assert_eq!(building.network.joints[0].evidence, Evidence::User);
    }
    for _ in 0..3 {
        workspace.editor().undo();
    }
    assert_eq!(workspace.building().network.joints.len(), 3);
    assert!(workspace.editor().tie([a, a], TieScope::Elements, Some(Tie::Joined)).is_err());
}

#[test]
fn two_families_that_are_joined_by_hand_meet_wherever_an_open_end_is_near() {
    let unit = |name: &str, y: f64| boxed(name, "UnitaryEquipment", [-1.0, y - 0.5, 2.8], [-0.1, y + 0.5, 3.5]);
    let supply = |name: &str, y: f64| boxed(name, "DuctSegment", [0.0, y - 0.2, 3.0], [3.0, y + 0.2, 3.3]);
    let mut workspace =
        typed(&scene_of("", &[supply("a", 0.0), unit("unit a", 0.0), supply("b", 5.0), unit("unit b", 5.0)]));
    assert!(workspace.building().network.joints.is_empty());
    workspace.editor().tie([ElementId(0), ElementId(1)], TieScope::Families, Some(Tie::Joined)).unwrap();
    assert_eq!(joints(workspace.building()), [("a", "unit a", Fit::Apart), ("b", "unit b", Fit::Apart)]);
    assert!(workspace.building().network.joints.iter().all(|joint| !joint.is_doubtful()));
}

#[test]
fn the_demo_gives_the_same_joints_without_its_ports_and_each_part_is_in_one_run() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = demo(folder.path());
    let building = workspace.building();
    let mut rest = building.loaded();
    let without_ports = building.files.iter().map(|file| {
        let model = crate::model::Model { ports: Vec::new(), ..(*file.model).clone() };
        let own = rest.split_off(..model.facts.len()).unwrap().iter();
        let solids = own.map(|element| element.solid.placed(&file.world_from_file().inverse())).collect();
        (File { model: model.into(), ..File::clone(file) }, solids)
    });
    let by_shape = Building::new(without_ports.collect());
    let pairs = |building: &Building| {
        std::collections::BTreeSet::from_iter(building.network.joints.iter().map(super::Joint::pair))
    };
    assert!(building.network.joints.iter().filter(|joint| joint.evidence == Evidence::Ports).count() > 50);
    assert_eq!(pairs(building), pairs(&by_shape));

    let runs = Run::all_through(building, building.ids());
    let mut members: Vec<ElementId> = runs.iter().flat_map(Run::members).collect();
    members.sort_unstable();
    assert_eq!(members, Vec::from_iter(building.ids().filter(|&id| building.element(id).role.is_part())));
    for run in &runs {
        assert!(run.members().all(|id| Run::through(building, id).is_some_and(|same| same.path == run.path)));
    }
}
