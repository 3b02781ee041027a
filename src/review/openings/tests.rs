use super::{Cover, Openings, Schedule};
use crate::formats::ifc::write::voids;
use crate::geometry::modelling::boolean::{Operator, combine};
use crate::geometry::primitives::{Profile, cuboid};
use crate::geometry::{Soup, Vec3};
use crate::model::length::Units;
use crate::model::{Edit, Nature};
use crate::narrow_phase::{self, Limits};
use crate::testing::*;
use crate::workspace::Workspace;

fn schedule(workspace: &Workspace) -> Schedule {
    Schedule::new(workspace.layout(), workspace.ledger(), &Openings::of(workspace.layout(), workspace.clashes()))
}

fn sizes(keys: &str, services: &[String]) -> Vec<String> {
    let hosts = [
        boxed("wall", "Wall", [0.0, -0.1, 0.0], [9.0, 0.1, 3.0]),
        boxed("slab", "Slab", [0.0, 2.0, 3.0], [9.0, 9.0, 3.25]),
    ];
    let workspace = typed(&scene_of(keys, &[&hosts, services].concat()));
    let mut sizes =
        Vec::from_iter(schedule(&workspace).entries.iter().map(|entry| entry.opening.show_size(Units::Millimetres)));
    sizes.sort();
    sizes
}

fn across(id: &str, radius: f64, x: f64) -> String {
    piped(id, radius, [x, -1.0, 2.0], [x, 1.0, 2.0])
}

#[test]
fn an_opening_is_the_outline_with_its_gap_rounded_up() {
    assert_eq!(sizes("", &[boxed("duct", "DuctSegment", [1.0, -1.0, 2.0], [1.6, 1.0, 2.301])]), ["650 × 360"]);
    assert_eq!(sizes("", &[across("pipe", 0.05, 1.0)]), ["Ø150"]);
    assert_eq!(sizes(r#""opening_oversize": "50 mm","#, &[across("pipe", 0.057, 1.0)]), ["Ø220"]);
    assert_eq!(sizes(r#""clearance": 0.04,"#, &[across("pipe", 0.05, 1.0)]), ["Ø180"]);
    // At 45° it takes 100 √2 of each face, and travels 200 between them.
    assert_eq!(sizes("", &[piped("pipe", 0.05, [1.0, -1.0, 2.0], [3.0, 1.0, 2.0])]), ["400 × 150"]);
    let turned = r#"{"id": "riser", "class": "IfcDuctSegment", "center": [4, 5, 3], "half_size": [0.3, 0.15, 2], "rotation": [0, 0, 30]}"#;
    assert_eq!(sizes("", &[turned.into()]), ["650 × 350"]);
    let lagging = piped("insulation", 0.08, [1.0, -1.0, 2.0], [1.0, 1.0, 2.0])
        .replace(r#""IfcPipeSegment""#, r#""IfcCovering", "name": "Insulation""#);
    assert_eq!(sizes("", &[across("pipe", 0.05, 1.0), lagging]), ["Ø210"]);
}

#[test]
fn openings_merge_when_less_than_100_mm_would_stand_between_them() {
    assert_eq!(sizes("", &[across("a", 0.05, 1.0), across("b", 0.05, 1.25)]), ["Ø150"; 2]);
    assert_eq!(sizes("", &[across("a", 0.05, 1.0), across("c", 0.05, 1.48), across("b", 0.05, 1.24)]), ["630 × 150"]);
    assert_eq!(sizes(r#""opening_merge": 0,"#, &[across("a", 0.05, 1.0), across("b", 0.05, 1.2)]), ["Ø150"; 2]);
    let halves =
        [[-1.0, 0.0], [0.0, 1.0]].map(|[from, to]| piped(&from.to_string(), 0.05, [1.0, from, 2.0], [1.0, to, 2.0]));
    assert_eq!(sizes(r#""opening_merge": 0,"#, &halves), ["Ø150"]);
}

#[test]
fn cutting_the_openings_frees_every_service_and_they_follow_its_moves() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut entries = vec![boxed("wall", "Wall", [0.0, -0.15, 0.0], [12.0, 0.15, 6.0])];
    for index in 0..24 {
        let middle = Vec3::new(1.0 + 10.0 * random.f64(), 0.0, 1.0 + 4.0 * random.f64());
        let way = Vec3::Y + vector(&mut random).with_y(0.0) * f64::from(index % 2) * 0.7;
        entries.push(piped(
            &index.to_string(),
            0.02 + 0.1 * random.f64(),
            (middle - way).into(),
            (middle + way).into(),
        ));
    }
    let mut workspace = typed(&scene_of("", &entries));
    let mut kept_up = Openings::of(workspace.layout(), workspace.clashes());
    for _ in 0..6 {
        let mover = id(&workspace, &random.u32(..24).to_string());
        workspace.apply("Move", [(mover, Edit::NONE.moved(vector(&mut random) * 0.3))]);
        workspace.settle();
        kept_up.update(workspace.layout(), workspace.clashes(), [mover]);
        assert!(kept_up.iter().eq(Openings::of(workspace.layout(), workspace.clashes()).iter()));
    }
    assert_eq!(workspace.clashes().count_of(Nature::Penetration), 24);
    let cutter = |opening: &super::Opening| -> Soup {
        let depth = opening.obb.axis(2) * opening.obb.half.z;
        let tube =
            || Profile::circle(opening.obb.half.x, 32).extrude(opening.obb.center - depth, opening.obb.center + depth);
        if opening.is_round { tube() } else { cuboid(&opening.obb) }
    };
    let cutters: Vec<Soup> = kept_up.iter().map(cutter).collect();
    let cuts = Vec::from_iter(cutters.iter().map(|cutter| (Operator::Difference, cutter)));
    let wall = solid(&[combine(&block_soup([0.0, -0.15, 0.0], [12.0, 0.15, 6.0]), &cuts).unwrap()]);
    for id in workspace.building().ids().skip(1) {
        let limits = Limits { tolerance: 0.001, clearance: 0.012 };
        assert_eq!(narrow_phase::verdict(workspace.layout().solid(id), &wall, false, limits), None);
    }
}

fn job(provisions: &str) -> String {
    let duct = |id: u32, x: f64| {
        box_product(id, "IFCDUCTSEGMENT", "it''s \\X2\\00E4\\X0\\", [x, -1.0, 2.0], [0.4, 2.0, 0.3], "$,$")
    };
    let wall = box_product(100, "IFCWALL", "wall", [10.0, -0.1, 0.0], [9.0, 0.2, 3.0], "$,$");
    void_with(&[wall, duct(110, 11.0), duct(120, 13.0), duct(130, 15.0), provisions.into()].concat())
}

#[test]
fn provisions_are_covered_too_small_or_unused() {
    let void = |id: u32, at: [f64; 3], size: [f64; 3]| {
        box_product(id, "IFCBUILDINGELEMENTPROXY", "void", at, size, "$,.PROVISIONFORVOID.")
    };
    let provisions = [
        void(200, [10.95, -0.15, 1.95], [0.5, 0.3, 0.4]),
        void(210, [13.1, -0.15, 1.95], [0.5, 0.3, 0.4]),
        void(220, [17.0, -0.15, 1.95], [0.5, 0.3, 0.4]),
    ];
    let folder = tempfile::tempdir().unwrap();
    let schedule = schedule(&open(&[write(folder.path(), "a.ifc", job(&provisions.concat()))]));
    assert_eq!(
        Vec::from_iter(schedule.entries.iter().map(|entry| entry.opening.cover)),
        [Cover::Covered, Cover::TooSmall, Cover::None]
    );
    assert_eq!(schedule.provisions, [Cover::Covered, Cover::TooSmall, Cover::Unused]);
}

#[test]
fn a_ladder_tray_gets_one_opening_for_both_its_rails() {
    let tray = box_product(200, "IFCCABLECARRIERSEGMENT", "tray", [17.0, -1.5, 1.0], [0.02, 3.0, 0.1], "$,$");
    let others = "#210=IFCCARTESIANPOINT((0.58,0.,0.));#211=IFCAXIS2PLACEMENT3D(#210,$,$);#212=IFCBLOCK(#211,0.02,3.,0.1);\
        #213=IFCCARTESIANPOINT((0.02,0.5,0.));#214=IFCAXIS2PLACEMENT3D(#213,$,$);#215=IFCBLOCK(#214,0.56,0.2,0.05);";
    let folder = tempfile::tempdir().unwrap();
    let model = job(&(tray.replace("(#203)", "(#203,#212,#215)") + others));
    let entries = schedule(&open(&[write(folder.path(), "a.ifc", model)])).entries;
    assert_eq!(
        Vec::from_iter(entries.iter().skip(3).map(|entry| entry.opening.show_size(Units::Millimetres))),
        ["650 × 150"]
    );
}

#[test]
fn exported_provisions_cover_their_openings_in_every_schema_and_frame() {
    let map =
        "#300=IFCPROJECTEDCRS('EPSG:25832',$,$,$,$,$,$);#301=IFCMAPCONVERSION(#5,#300,5.E5,54.E5,90.,0.6,0.8,1.);";
    let models = [
        job(""),
        surveyed(&job("")),
        in_feet(&job("")),
        job(map),
        job("").replace("'IFC4'", "'IFC2X3'"),
        job("").replace("'IFC4'", "'IFC4X3_ADD2'"),
    ];
    for model in models {
        let folder = tempfile::tempdir().unwrap();
        let [source, target] = [write(folder.path(), "a.ifc", &model), folder.path().join("voids.ifc")];
        let workspace = open(std::slice::from_ref(&source));
        let save = |path| voids::save(workspace.building(), workspace.ledger(), &schedule(&workspace).entries, path);
        save(&target).unwrap();
        save(&target).unwrap();
        let other = write(folder.path(), "other.ifc", VOID);
        assert!(save(&source).is_err() && save(&other).is_err());

        let both = open(&[source, target]);
        assert_eq!(schedule(&both).provisions, [Cover::Covered; 3]);
        assert!(
            both.work().is_complete() && both.clashes().len() == workspace.clashes().len(),
            "{:?}",
            both.work().warnings()
        );
    }
}

#[test]
fn a_pipe_that_crosses_a_layered_wall_twice_gets_two_openings_through_all_of_it() {
    let layer = |id: u32, y: f64, thickness: f64| {
        box_product(id, "IFCBUILDINGELEMENTPART", "layer", [10.0, y, 0.0], [9.0, thickness, 3.0], "$,$")
    };
    let whole = "#150=IFCWALL('0Wall00000000000000000',$,'wall',$,$,#19,$,$,$);\
        #151=IFCRELAGGREGATES('0Rel000000000000000000',$,$,$,#150,(#107,#117));";
    let pipe = box_product(120, "IFCPIPESEGMENT", "pipe", [11.0, -1.0, 2.0], [1.0; 3], "$,$").replace(
        "IFCCSGSOLID(#122)",
        "IFCSWEPTDISKSOLIDPOLYGONAL(#160,0.025,$,$,$,0.1);#160=IFCPOLYLINE((#161,#162,#163,#164));\
         #161=IFCCARTESIANPOINT((0.,0.,0.));#162=IFCCARTESIANPOINT((0.,2.,0.));\
         #163=IFCCARTESIANPOINT((2.,2.,0.));#164=IFCCARTESIANPOINT((2.,0.,0.))",
    );
    let column = box_product(130, "IFCCOLUMN", "column", [12.9, -0.1, 0.0], [0.2, 0.2, 3.0], "$,$");
    let folder = tempfile::tempdir().unwrap();
    let model = void_with(&[layer(100, -0.1, 0.1), layer(110, 0.05, 0.15), whole.into(), pipe, column].concat());
    let entries = schedule(&open(&[write(folder.path(), "a.ifc", model)])).entries;
    let facts = |entry: &super::Entry| {
        let depth = Units::Millimetres.show(entry.opening.size().z);
        format!(
            "{} by {depth}, {} hosts, {} conflicts",
            entry.opening.show_size(Units::Millimetres),
            entry.opening.hosts().len(),
            entry.conflicts.len()
        )
    };
    let found = std::collections::BTreeSet::from_iter(entries.iter().map(facts));
    assert_eq!(Vec::from_iter(found), ["Ø100 by 300 mm, 2 hosts, 0 conflicts", "Ø100 by 300 mm, 2 hosts, 1 conflicts"]);
    assert_ne!(entries[0].mark, entries[1].mark);
}
