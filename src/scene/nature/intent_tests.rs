//! What is by design, and what only looks like it.

use super::reason::Reason::*;
use super::tests::{check, duct, elsewhere, reason, wall};
use crate::geometry::Vec3;
use crate::geometry::modelling::boolean::{Operator, combine};
use crate::model::rules::Ignore;
use crate::model::{Edit, Nature};

use crate::testing::*;
use crate::workspace::Workspace;

fn opened(model: &str) -> Workspace {
    let folder = tempfile::tempdir().unwrap();
    open(&[write(folder.path(), "a.ifc", model)])
}

#[test]
fn a_pipe_is_embedded_only_if_its_whole_section_is_in_a_wall_or_floor() {
    let entries = [
        wall(),
        piped("laid", 0.02, [0.5, 0.0, 1.0], [2.0, 0.0, 1.0]),
        boxed("elbow", "PipeFitting", [2.0, -0.02, 0.98], [2.04, 0.02, 1.02]),
        piped("turning out", 0.02, [2.02, 0.02, 1.0], [2.02, 0.6, 1.0]),
        piped("half out", 0.02, [0.5, 0.1, 2.0], [2.0, 0.1, 2.0]),
        piped("over the top", 0.05, [3.0, 0.0, 3.03], [5.0, 0.0, 3.03]),
        piped("blind", 0.02, [3.0, 0.0, 1.0], [3.0, 0.6, 1.0]),
        duct("duct", [3.5, -0.05, 2.0], [5.5, 0.05, 2.2]),
        boxed("screed", "Slab", [0.0, 1.0, -0.05], [6.0, 5.0, 0.0]),
        boxed("floor", "Slab", [0.0, 1.0, -0.25], [6.0, 5.0, -0.05]),
        piped("in both layers", 0.02, [1.0, 2.0, -0.05], [5.0, 2.0, -0.05]),
        boxed("pad", "Slab", [7.5, 0.0, -0.6], [9.9, 2.4, 0.0]),
        piped("in the pad", 0.02, [7.0, 0.7, -0.3], [11.0, 0.7, -0.3]),
    ];
    let expected = [
        ("laid", "wall", LaidIn),
        ("elbow", "wall", LaidIn),
        ("turning out", "wall", LaidIn),
        ("half out", "wall", RunsAlong),
        ("over the top", "wall", RunsAlong),
        ("blind", "wall", StopsShort),
        ("duct", "wall", RunsAlong),
        ("in both layers", "screed", LaidIn),
        ("in both layers", "floor", LaidIn),
        ("in the pad", "pad", RunsAlong),
    ];
    check("", &entries, &expected);
}

#[test]
fn a_body_of_earth_is_the_ground_and_a_volume_that_stands_on_the_floor_is_not() {
    let with = |corner: [f64; 3], size: [f64; 3]| {
        let workspace = opened(&model_of(&[
            ("IFCBUILDINGELEMENTPROXY", "thing", corner, size),
            ("IFCSLAB", "floor", [0.0, 0.0, -0.2], [10.0, 10.0, 0.2]),
            ("IFCWALL", "wall", [0.0, 0.0, 0.0], [10.0, 0.2, 3.0]),
            ("IFCDUCTSEGMENT", "duct", [2.0, 2.0, corner[2] + 1.0], [15.0, 0.4, 0.4]),
        ]));
        reason(&workspace, "thing", "duct").nature()
    };
    assert_eq!(with([-9.0, -9.0, -4.2], [30.0, 30.0, 4.0]), Nature::Embedded);
    assert_eq!(with([12.0, 0.0, -4.2], [10.0, 9.0, 3.0]), Nature::Conflict, "a tank beside it");
    assert_eq!(with([0.0, 0.0, 0.0], [10.0, 10.0, 3.0]), Nature::Conflict);
}

#[test]
fn a_hanger_grips_its_duct_and_a_rod_through_one_is_a_conflict() {
    let entries = [
        duct("duct", [0.0, -0.2, 2.5], [6.0, 0.2, 2.8]),
        duct("other", [0.0, 0.22, 3.0], [6.0, 0.6, 3.2]),
        boxed("beam", "Beam", [2.8, -2.0, 3.5], [3.2, 2.0, 3.9]),
        boxed("hanger", "BuildingElementProxy", [2.98, -0.26, 2.46], [3.02, 0.26, 3.55]),
    ];
    let workspace = typed(&scene_of("", &entries));
    assert_eq!(reason(&workspace, "hanger", "duct").nature(), Nature::Conflict, "as a solid plate");

    let [plate, inside] = [([2.98, -0.26, 2.46], [3.02, 0.26, 3.55]), ([2.0, -0.25, 2.505], [4.0, 0.25, 4.0])]
        .map(|(min, max)| block_soup(min, max));
    let hung = elsewhere(&workspace, &[("hanger", combine(&plate, &[(Operator::Difference, &inside)]).unwrap())]);
    assert_eq!([reason(&hung, "hanger", "duct"), reason(&hung, "hanger", "beam")], [Grips, Anchored]);
    assert_eq!(reason(&hung, "hanger", "other").nature(), Nature::Conflict);
}

#[test]
fn a_coupling_in_a_beam_is_no_hanger() {
    let entries = [
        piped("pipe", 0.05, [0.0, 0.0, 3.0], [3.0, 0.0, 3.0]),
        boxed("coupling", "PipeFitting", [1.98, -0.08, 2.92], [2.02, 0.08, 3.08]),
        boxed("beam", "Beam", [1.8, -2.0, 3.06], [2.2, 2.0, 3.5]),
    ];
    let [outside, bore] =
        [(0.08, 0.02), (0.07, 0.1)].map(|(radius, half)| pipe(radius, [2.0 - half, 0.0, 3.0], [2.0 + half, 0.0, 3.0]));
    let ring = combine(&outside, &[(Operator::Difference, &bore)]).unwrap();
    let workspace = elsewhere(&typed(&scene_of("", &entries)), &[("coupling", ring)]);
    assert_eq!(reason(&workspace, "coupling", "beam"), TakesNoOpening);
}

#[test]
fn a_sleeve_lines_its_opening_and_a_box_beside_the_wall_does_not() {
    let entries = [
        wall(),
        piped("pipe", 0.03, [1.0, -2.0, 1.0], [1.0, 2.0, 1.0]),
        boxed("sleeve", "BuildingElementProxy", [0.92, -0.11, 0.92], [1.08, 0.11, 1.08]),
        piped("other pipe", 0.03, [3.0, -2.0, 1.0], [3.0, 2.0, 1.0]),
        boxed("box", "BuildingElementProxy", [2.92, 0.05, 0.92], [3.08, 0.27, 1.08]),
    ];
    check(
        "",
        &entries,
        &[("sleeve", "wall", LinesOpening), ("sleeve", "pipe", Sleeves), ("box", "other pipe", Unknown)],
    );
    let workspace = typed(&scene_of("", &entries));
    let openings = crate::review::openings::Openings::of(workspace.layout(), workspace.clashes());
    assert_near(openings.for_service(id(&workspace, "pipe")).next().unwrap().size().x, 0.21, 1e-9);
}

#[test]
fn a_pipe_ends_in_its_fixture_or_goes_on_through_it() {
    let entries = [
        boxed("basin", "SanitaryTerminal", [0.0, 0.0, 0.7], [0.6, 0.5, 0.9]),
        piped("tail", 0.008, [0.2, 0.1, 0.2], [0.2, 0.1, 0.85]),
        piped("passing", 0.008, [0.4, 0.1, 0.2], [0.4, 0.1, 2.0]),
        boxed("radiator", "SpaceHeater", [3.0, 0.0, 0.2], [4.0, 0.1, 0.9]),
        piped("right down it", 0.008, [3.5, 0.05, 0.21], [3.5, 0.05, 2.0]),
    ];
    check(
        r#""ignore": {"joined": false},"#,
        &entries,
        &[("tail", "basin", EndsAt), ("passing", "basin", Unrelated), ("right down it", "radiator", GoesOnThrough)],
    );
}

#[test]
fn a_conduit_lies_along_in_its_tray_and_not_across_it() {
    let conduit = |name, from, to| piped(name, 0.02, from, to).replace("PipeSegment", "CableCarrierSegment");
    let entries = [
        boxed("tray", "CableCarrierSegment", [0.0, -0.15, 3.0], [6.0, 0.15, 3.1]),
        conduit("along", [1.0, 0.05, 3.05], [3.0, 0.05, 3.05]),
        conduit("across", [5.0, -1.0, 3.05], [5.0, 1.0, 3.05]),
    ];
    check("", &entries, &[("along", "tray", LiesInTray), ("across", "tray", Unrelated)]);
}

#[test]
fn a_lift_or_a_bulky_proxy_in_the_frame_is_a_conflict_in_a_file_of_fabric() {
    let workspace = opened(&model_of(&[
        ("IFCBEAM", "beam", [0.0, 0.0, 3.0], [12.0, 0.3, 0.6]),
        ("IFCBUILDINGELEMENTPROXY", "WSHP", [1.0, -0.3, 2.8], [1.2, 0.6, 0.45]),
        ("IFCTRANSPORTELEMENT", "car", [4.0, -1.0, 1.0], [2.0, 2.0, 2.4]),
        ("IFCBUILDINGELEMENTPROXY", "purlin", [8.0, -3.0, 3.5], [0.2, 6.0, 0.2]),
    ]));
    assert_eq!(
        ["WSHP", "car", "purlin"].map(|name| reason(&workspace, name, "beam")),
        [CouldBePlant, CouldBePlant, BothFabric]
    );
}

#[test]
fn an_ignore_rule_drops_no_conflict_between_connected_ports_or_in_one_assembly() {
    let model = model_of(&[
        ("IFCDUCTSEGMENT", "main", [0.0, 0.0, 3.0], [8.0, 0.4, 0.4]),
        ("IFCDUCTSEGMENT", "doubled", [5.0, 0.0, 3.0], [8.0, 0.4, 0.4]),
        ("IFCPIPESEGMENT", "pipe", [2.0, -2.0, 3.2], [0.05, 4.0, 0.05]),
        ("IFCPUMP", "pump", [19.8, 0.0, 0.0], [0.4, 0.4, 0.4]),
        ("IFCFAN", "fan", [20.0, 0.0, 0.0], [1.0, 1.0, 1.0]),
        ("IFCBUILDINGELEMENTPROXY", "guard", [20.5, 0.2, 0.2], [1.0, 0.5, 0.5]),
    ]);
    let relations = "#80=IFCDISTRIBUTIONPORT('p1',$,$,$,$,$,$,$,$,$);\n#81=IFCDISTRIBUTIONPORT('p2',$,$,$,$,$,$,$,$,$);\n\
        #82=IFCRELNESTS('n1',$,$,$,#107,(#80));\n#83=IFCRELNESTS('n2',$,$,$,#117,(#81));\n\
        #84=IFCRELCONNECTSPORTS('c',$,$,$,#80,#81,$);\n#85=IFCELEMENTASSEMBLY('rack',$,$,$,$,$,$,$,$,$);\n\
        #86=IFCRELAGGREGATES('a',$,$,$,#85,(#107,#127,#137,#147,#157));\n#100=";
    let mut workspace = opened(&model.replace("#100=", relations));
    assert_eq!(clash_names(&workspace), ["doubled / main: hard", "fan / pump: hard", "main / pipe: hard"]);
    assert_eq!([workspace.clashes().count_of(Nature::Conflict), workspace.clashes().dropped(Ignore::Assembly)], [3, 1]);

    workspace.apply("Move", [(id(&workspace, "pipe"), Edit::NONE.moved(Vec3::Z))]);
    workspace.settle();
    assert_eq!(workspace.ledger().listed().filter(|(_, record)| record.status.is_gone()).count(), 1);
}

#[test]
fn what_is_to_be_demolished_is_no_obstacle() {
    for (name, value, is_demolished) in [
        ("Status", "DEMOLISH", true),
        ("Phase Demolished", "New Construction", true),
        ("Renovation Status", "To Be Demolished", true),
        ("Status", "EXISTING", false),
        ("Phase Demolished", "None", false),
    ] {
        let status = format!(
            "#80=IFCPROPERTYSINGLEVALUE('{name}',$,IFCLABEL('{value}'),$);\n#81=IFCPROPERTYSET('s',$,'Any',$,(#80));\n\
            #82=IFCRELDEFINESBYPROPERTIES('r',$,$,$,(#157),#81);\n#100="
        );
        let workspace = opened(&held_duct(&[beam_at(6.0, 3.3)]).replace("#100=", &status));
        let counts = [workspace.clashes().dropped(Ignore::Demolished), workspace.clashes().count_of(Nature::Conflict)];
        assert_eq!(counts, if is_demolished { [1, 0] } else { [0, 1] }, "{name}: {value}");
    }
}
