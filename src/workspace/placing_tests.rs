//! Where models stand: by their files, and by hand.

use super::{Draft, Workspace};
use crate::formats::ifc::Loader;
use crate::geometry::Vec3;
use crate::model::length::Units;
use crate::model::placing::alignment::advise;
use crate::model::{Edit, Placement};
use crate::resolve::{Mode, Plan};
use crate::review::Status;
use crate::testing::*;
use std::path::{Path, PathBuf};

const GRID: &str = "#200=IFCCARTESIANPOINT((0.,0.));#201=IFCCARTESIANPOINT((9.,0.));#202=IFCCARTESIANPOINT((0.,6.));\
    #203=IFCCARTESIANPOINT((9.,6.));#204=IFCPOLYLINE((#200,#201));#205=IFCPOLYLINE((#202,#203));#206=IFCPOLYLINE((#200,#202));\
    #207=IFCGRIDAXIS('A',#204,.T.);#208=IFCGRIDAXIS('B',#205,.T.);#209=IFCGRIDAXIS('1',#206,.T.);\
    #210=IFCGRID('g',$,$,$,$,#13,$,(#207,#208),(#209),$,$);";

fn without(model: &str, products: &[&str]) -> String {
    model.lines().filter(|line| !products.iter().any(|start| line.starts_with(start))).collect::<Vec<_>>().join("\n")
}

fn beam(entities: &str) -> String {
    without(&void_with(entities), &["#36=", "#46="])
}

fn ducts(entities: &str) -> String {
    without(&void_with(entities), &["#26="])
}

fn both(folder: &Path, models: [String; 2]) -> Vec<PathBuf> {
    ["beam.ifc", "ducts.ifc"].into_iter().zip(models).map(|(name, text)| write(folder, name, text)).collect()
}

#[track_caller]
fn assert_in_place(workspace: &Workspace) {
    let [beam, duct] = ["Träger", "first"].map(|name| workspace.building().element(id(workspace, name)).solid.obb);
    assert!(beam.center.distance(duct.center) - Vec3::new(1.0, 0.0, 0.35).length() < 2e-4, "{beam:?} {duct:?}");
    assert_near(workspace.clashes().iter().next().unwrap().1.measure.unwrap().size(), 0.1, 2e-4);
    assert!(workspace.work().is_complete());
}

fn on_map(numbers: &str) -> String {
    format!("#70=IFCPROJECTEDCRS('EPSG:25832',$,$,$,$,$,$);#71=IFCMAPCONVERSION(#5,#70,{numbers});")
}

#[test]
fn files_are_aligned_by_whatever_they_say_in_either_order() {
    let mapped = beam(&on_map("500000.,5400000.,0.,0.6,0.8,1."));
    let in_properties = |model: String, east: &str| {
        let set = format!(
            "#70=IFCPROPERTYSINGLEVALUE('Eastings',$,IFCLENGTHMEASURE({east}),$);#71=IFCPROPERTYSINGLEVALUE('Northings',$,IFCLENGTHMEASURE(7.),$);\
             #72=IFCPROPERTYSET('m',$,'ePset_MapConversion',$,(#70,#71));#50="
        );
        model.replace("'IFC4'", "'IFC2X3'").replace("#50=", &set)
    };
    let system = "#70=IFCCARTESIANPOINT((0.,40.,0.));#71=IFCAXIS2PLACEMENT3D(#70,$,#8);";
    let cases = [
        ([mapped.clone(), shifted(&ducts(""), "500000.,5400000.,0.", "0.6,0.8")], "at its own map coordinates"),
        ([mapped, ducts("")], "in the same coordinates as beam.ifc"),
        (
            [
                beam(&on_map("500000.,0.,0.,1.,0.,0.9996")),
                shifted(&ducts(&on_map("500999.6,0.,0.,1.,0.,0.9996")), "-1000.,0.,0.", "1.,0."),
            ],
            "by its IfcMapConversion",
        ),
        (
            [in_properties(beam(""), "100."), shifted(&in_properties(ducts(""), "160."), "-60.,0.,0.", "1.,0.")],
            "by its ePSet_MapConversion",
        ),
        (
            [beam(""), shifted(&ducts(system), "-40.,0.,0.", "0.,-1.").replace("1.E-05,#4", "1.E-05,#71")],
            "by its WorldCoordinateSystem",
        ),
    ];
    for (models, words) in cases {
        let folder = tempfile::tempdir().unwrap();
        let mut paths = both(folder.path(), models);
        let workspace = open(&paths);
        assert_eq!(workspace.building().files[1].placing.describe(Units::Metres), words);
        assert_in_place(&workspace);
        paths.reverse();
        assert_in_place(&open(&paths));
    }
}

#[test]
fn grids_slabs_and_storeys_suggest_the_place() {
    let slabs = box_product(100, "IFCSLAB", "slab", [-4.0, -3.0, 3.8], [9.0, 6.0, 0.2], "$,$")
        + &box_product(110, "IFCSLAB", "landing", [5.0, -3.0, 3.8], [2.0, 1.0, 0.2], "$,$");
    for (shared, origin, x, reason) in [
        (GRID, "80.,-7.,31.", "-0.6,0.8", "matches 2 grid crossings with beam.ifc, and levels 1 storey"),
        (&slabs, "80.,-7.,31.", "-0.6,0.8", "matches 2 floor slabs with beam.ifc"),
        ("", "0.,0.,31.", "1.,0.", "levels 1 storey with beam.ifc"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut workspace = open(&both(folder.path(), [beam(shared), shifted(&ducts(shared), origin, x)]));
        assert_eq!((workspace.building().adrift(), workspace.work().is_complete()), (&[1][..], false));
        let best = advise(workspace.building(), 1).suggestions.remove(0);
        assert_eq!((best.reason.as_str(), best.meets), (reason, true));
        workspace.editor().place(1, Some(best.placement));
        workspace.settle();
        assert!(clash_names(&workspace).contains(&"Träger 'A' / first: hard".into()) && workspace.work().is_complete());
        assert!(advise(workspace.building(), 1).suggestions.is_empty());
    }
}

#[test]
fn a_placement_is_saved_and_undone_and_is_no_design_change() {
    let folder = tempfile::tempdir().unwrap();
    let paths = both(folder.path(), [beam(""), ducts("")]);
    let mut workspace = open(&paths);
    let [first, second] = ["first", "second"].map(|name| id(&workspace, name));
    workspace.apply(
        "Move",
        Plan::whole(workspace.layout(), &[first], Vec3::new(0.0, 0.2, 0.05), Mode::Connected).unwrap().edits,
    );
    workspace.settle();
    workspace.editor().review("Approve", &[0], |ledger| ledger.records[0].set_status(Status::Approved));
    let copy = |workspace: &Workspace| {
        std::fs::read_to_string(&workspace.export_ifc(&folder.path().join("out")).unwrap()[1]).unwrap()
    };
    let before = (copy(&workspace), workspace.layout().solid(second).obb);

    workspace.editor().place(1, Some(Placement { by: [0.0, 1.0, -1.0], turn: 90.0, ..Placement::default() }));
    workspace.settle();
    let project = folder.path().join("job.plenum");
    workspace.save(&project).unwrap();
    for workspace in [&workspace, &open(&[project])] {
        let center = before.1.center;
        assert!(
            workspace.layout().solid(second).obb.center.distance(Vec3::new(-center.y, center.x + 1.0, center.z - 1.0))
                < 1e-6
        );
        assert_eq!((workspace.work().changes().len(), workspace.ledger().listed().count()), (2, 0));
        assert_eq!((workspace.work().warnings(), copy(workspace)), (vec![], before.0.clone()));
    }
    workspace.editor().undo();
    workspace.settle();
    assert!(workspace.layout().solid(second).obb.center.distance(before.1.center) < 1e-9);
    assert_eq!(workspace.ledger().listed().map(|(_, record)| record.status).collect::<Vec<_>>(), [Status::Approved]);
}

#[test]
fn a_model_that_drifts_away_resolves_nothing_until_it_is_placed_or_confirmed() {
    for (by, status) in
        [([0.0, 0.0, -30.0], Status::Reviewed), ([0.0, 0.0, -30.5], Status::Resolved), ([0.0; 3], Status::Resolved)]
    {
        let folder = tempfile::tempdir().unwrap();
        let mut workspace = open(&both(folder.path(), [beam(""), ducts("")]));
        workspace.editor().review("Decide", &[0], |ledger| ledger.records[0].set_status(Status::Reviewed));
        let project = folder.path().join("job.plenum");
        workspace.save(&project).unwrap();
        write(folder.path(), "ducts.ifc", shifted(&ducts(""), "0.,0.,30.", "1.,0."));

        let mut workspace = open(std::slice::from_ref(&project));
        assert_eq!((workspace.ledger().records[0].status, workspace.work().is_complete()), (Status::Reviewed, false));
        assert_eq!(workspace.work().document.summary.unwrap().resolved, 0);
        workspace.editor().place(1, Some(Placement { by, ..Placement::default() }));
        workspace.settle();
        workspace.save(&project).unwrap();
        for workspace in [&workspace, &open(&[project])] {
            assert_eq!((workspace.ledger().records[0].status, workspace.work().is_complete()), (status, true));
        }
    }
}

#[test]
fn a_version_1_move_applies_though_its_element_is_meshed_better_unless_it_was_held() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&[write(folder.path(), "a.ifc", VOID)]);
    let first = id(&workspace, "first");
    workspace.apply("Move", [(first, Edit::NONE.moved(Vec3::NEG_Z * 0.2))]);
    workspace.settle();
    for (is_held, has_clash) in [(false, true), (false, false), (true, true)] {
        let mut project = workspace.work().project();
        project.proposals.clear();
        project.clashes.truncate(usize::from(has_clash));
        let pinched = Some([0.95, -1.0, 6.85, 1.05, 1.0, 6.95]);
        project.moves[0].element.bounds = pinched;
        project.clashes.iter_mut().filter(|_| !is_held).for_each(|record| record.a.bounds = pinched);
        let text =
            String::from_utf8(project.to_bytes(folder.path())).unwrap().replace("\"version\": 3", "\"version\": 1");
        let draft = Draft::of_files(&[write(folder.path(), "old.plenum", text)]).unwrap();
        let again = Workspace::open(draft, &Loader::default()).unwrap();
        assert_eq!(again.layout().edit(first).offset.z, if is_held { 0.0 } else { -0.2 });
    }
}
