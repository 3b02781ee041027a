//! What is material and what is not, and the facts that rules and lists go by.

use crate::geometry::Vec3;
use crate::model::{ChosenTrades, Edit, Trade};
use crate::testing::*;
use crate::workspace::Workspace;

const DUCT_IN_BEAM: &str = "Träger 'A' / first: hard";

fn opened(model: String) -> Workspace {
    let folder = tempfile::tempdir().unwrap();
    open(&[write(folder.path(), "a.ifc", model)])
}

fn reasons(workspace: &Workspace) -> Vec<&str> {
    workspace.building().files[0].model.skipped.iter().map(|skipped| skipped.reason.as_str()).collect()
}

/// A metre cube at x = 10, with a second shape of this identifier beside it, which a pipe reaches 0.2 into.
fn unit_with(identifier: &str) -> String {
    let unit =
        box_product(100, "IFCBOILER", "unit", [10.0, 0.0, 0.0], [1.0; 3], "$,$").replace("(#105));", "(#105,#113));");
    let beside = format!(
        "#110=IFCCARTESIANPOINT((1.,0.,0.));#111=IFCAXIS2PLACEMENT3D(#110,$,$);#112=IFCBLOCK(#111,1.,1.,1.);\
         #113=IFCSHAPEREPRESENTATION(#5,'{identifier}','CSG',(#112));"
    );
    void_with(
        &(unit + &beside + &box_product(120, "IFCPIPESEGMENT", "pipe", [11.8, -1.0, 0.4], [0.1, 3.0, 0.1], "$,$")),
    )
}

#[test]
fn every_body_is_material_and_nothing_else_is() {
    for (identifier, more) in
        [("Body", "pipe / unit: hard"), ("Clearance", "pipe / unit: clearance"), ("Lighting", ""), ("Box", "")]
    {
        let workspace = opened(unit_with(identifier));
        assert_eq!(clash_names(&workspace).join(""), format!("{DUCT_IN_BEAM}{more}"));
        assert!(workspace.work().is_complete());
    }
}

#[test]
fn an_access_zone_goes_with_its_element_and_a_hard_clash_outranks_it() {
    let mut workspace = opened(unit_with("Clearance"));
    let [unit, pipe] = ["unit", "pipe"].map(|name| id(&workspace, name));
    let measure = workspace.clashes().measure([pipe, unit]).unwrap();
    assert!(measure.out_of_zone.unwrap().distance(Vec3::X * 0.2) < 1e-9 && measure.distance == Some(0.0));
    for (by, kinds) in [(-0.3, vec![]), (0.5, vec!["clearance"]), (1.0, vec!["hard"])] {
        workspace.apply("Move", [(unit, Edit::NONE.moved(Vec3::X * by))]);
        workspace.settle();
        assert_eq!(workspace.clashes().of(pipe).map(|(_, clash)| clash.kind().name()).collect::<Vec<_>>(), kinds);
        assert_eq!(workspace.layout().clashing_with(pipe).len(), kinds.len());
    }
}

#[test]
fn markers_are_not_material() {
    let around_duct =
        |class: &str, rest: &str| box_product(100, class, "marker", [0.5, 2.0, 6.0], [1.0, 1.0, 2.0], rest);
    let revit_set = "#110=IFCPROPERTYSET('s',$,'Pset_ProvisionForVoid',$,(#53));#111=IFCRELDEFINESBYPROPERTIES('r',$,$,$,(#107),#110);";
    for (entities, more) in [
        (around_duct("IFCVIRTUALELEMENT", "$,.CLEARANCE."), "marker / second:1003: clearance"),
        (around_duct("IFCVIRTUALELEMENT", "$,.BOUNDARY."), ""),
        (around_duct("IFCBUILDINGELEMENTPROXY", "$,.PROVISIONFORVOID."), ""),
        (around_duct("IFCBUILDINGELEMENTPROXY", "$,$").replace("'marker',$,$", "'marker',$,'ProvisionForVoid'"), ""),
        (around_duct("IFCBUILDINGELEMENTPROXY", "$,$") + revit_set, "marker / second:1003: hard"),
    ] {
        assert_eq!(clash_names(&opened(void_with(&entities))).join(""), format!("{DUCT_IN_BEAM}{more}"));
    }
    let drawn = typed(
        r#"{"elements": [{"id": "a", "min": [0,0,0], "max": [2,2,2], "zone": true}, {"id": "b", "min": [0,0,0], "max": [1,1,1], "zone": true},
            {"id": "in", "min": [1.5,0,0], "max": [3,1,1]}, {"id": "on", "min": [0,0,2], "max": [1,1,3]}]}"#,
    );
    assert_eq!(clash_names(&drawn), ["a / in: clearance"]);
}

#[test]
fn open_terrain_has_no_inside_but_what_passes_through_it_clashes() {
    let pit = "#102=IFCTRIANGULATEDFACESET(#110,$,$,((1,2,5),(2,3,5),(3,4,5),(4,1,5)),$);\
        #110=IFCCARTESIANPOINTLIST3D(((0.,0.,0.),(4.,0.,0.),(4.,4.,0.),(0.,4.,0.),(2.,2.,-6.)));";
    let terrain = box_product(100, "IFCGEOGRAPHICELEMENT", "ground", [20.0, 0.0, 0.0], [1.0; 3], "$,.TERRAIN.")
        .replace("#102=IFCBLOCK(#4,1.0,1.0,1.0);", pit);
    let in_air = box_product(120, "IFCPUMP", "pump", [21.9, 1.9, -3.0], [0.2; 3], "$,$");
    let through = box_product(130, "IFCPILE", "pile", [20.5, 1.9, -3.0], [0.2, 0.2, 4.0], "$,$,$");
    assert_eq!(clash_names(&opened(void_with(&(terrain + &in_air + &through)))), [DUCT_IN_BEAM, "ground / pile: hard"]);
}

#[test]
fn what_is_left_out_makes_the_check_incomplete() {
    let product = |class: &str| box_product(100, class, "thing", [20.0, 0.0, 0.0], [1.0; 3], "$,$");
    let ends = "#102=IFCTRIANGULATEDFACESET(#110,$,$,((1,2,3),(4,5,6)),$);\
        #110=IFCCARTESIANPOINTLIST3D(((0.,0.,0.),(1.,0.,0.),(0.,1.,0.),(0.,0.,3.),(1.,0.,3.),(0.,1.,3.)));";
    let bad_opening = box_product(120, "IFCOPENINGELEMENT", "hole", [20.0, 0.0, 0.0], [0.0; 3], "$,$")
        + "#130=IFCRELVOIDSELEMENT('v',$,$,$,#107,#127);";
    for (model, reason) in [
        (
            void_with(&product("IFCWALL").replace("'Body','CSG'", "'Box','BoundingBox'")),
            "only the Box representation #105",
        ),
        (void_with(&product("IFCDUCTWIDGET")), "IFCDUCTWIDGET #107, is in no version"),
        (void_with(&product("IFCDUCTSEGMENT").replace("#102=IFCBLOCK(#4,1.0,1.0,1.0);", ends)), "such as its two ends"),
        (void_with(&(product("IFCWALL") + &bad_opening)), "only part of it is checked: IfcBlock #122"),
        (VOID.repeat(2), "two files were pasted together"),
    ] {
        let workspace = opened(model);
        assert!(matches!(reasons(&workspace)[..], [only] if only.contains(reason)), "{:?}", reasons(&workspace));
        assert!(!workspace.work().is_complete());
    }
    assert!(opened(format!("{VOID}\n/* signed #1 by IT */\0\u{1a}")).work().is_complete());
}

#[test]
fn an_element_on_a_grid_stands_at_its_crossing_and_can_be_moved() {
    let grid = "#200=IFCCARTESIANPOINT((30.,0.));#201=IFCCARTESIANPOINT((30.,9.));#202=IFCPOLYLINE((#200,#201));\
        #203=IFCCIRCLE(#4,50.);#204=IFCTRIMMEDCURVE(#203,(IFCPARAMETERVALUE(0.)),(IFCPARAMETERVALUE(1.5)),.T.,.PARAMETER.);\
        #205=IFCGRIDAXIS('A',#202,.T.);#206=IFCGRIDAXIS('1',#204,.T.);#207=IFCGRID('g',$,$,$,$,#17,$,(#205),(#206),$,$);\
        #208=IFCVIRTUALGRIDINTERSECTION((#205,#206),(-10.,0.,1.));";
    for placement in ["#104=IFCGRIDPLACEMENT(#208,$);", "#104=IFCGRIDPLACEMENT(#17,#208,$);"] {
        let column = box_product(100, "IFCCOLUMN", "column", [0.0; 3], [2.0, 1.0, 3.0], "$,$");
        let folder = tempfile::tempdir().unwrap();
        let model = void_with(&(column.replace("#104=IFCLOCALPLACEMENT(#13,#101);", placement) + grid));
        let mut workspace = open(&[write(folder.path(), "a.ifc", model)]);
        let center = |workspace: &Workspace| workspace.layout().solid(id(workspace, "column")).obb.center;
        assert!(center(&workspace).distance(Vec3::new(39.5, 31.0, 6.5)) < 1e-4, "{}", center(&workspace));
        workspace.apply("Move", [(id(&workspace, "column"), Edit::NONE.moved(Vec3::X))]);
        let again = open(&workspace.export_ifc(&folder.path().join("out")).unwrap());
        assert!(center(&again).distance(center(&workspace)) < 1e-6);
    }
}

#[test]
fn what_stands_along_an_alignment_is_made_by_the_library_with_a_warning() {
    let along = "#104=IFCLINEARPLACEMENT($,#110,$);#110=IFCAXIS2PLACEMENTLINEAR(#111,$,$);\
        #111=IFCPOINTBYDISTANCEEXPRESSION(IFCLENGTHMEASURE(20.),$,$,$,#112);#112=IFCPOLYLINE((#3,#113));\
        #113=IFCCARTESIANPOINT((100.,0.,0.));";
    let sign = box_product(100, "IFCSIGN", "sign", [0.0; 3], [1.0; 3], "$,$")
        .replace("#104=IFCLOCALPLACEMENT(#13,#101);", along);
    let workspace = opened(void_with(&sign).replace("'IFC4'", "'IFC4X3_ADD2'"));
    assert!(workspace.layout().solid(id(&workspace, "sign")).obb.center.distance(Vec3::new(20.5, 0.5, 0.5)) < 1e-4);
    assert!(workspace.work().is_complete() && workspace.work().warnings()[0].contains("1 element along an alignment"));
}

fn members(model: &str, set: &str) -> Vec<String> {
    let workspace = opened(model.into());
    let set = set_of(set);
    let building = workspace.building();
    building
        .ids()
        .filter(|&id| set.holds(building, &Default::default(), id))
        .map(|id| building.label(id).into())
        .collect()
}

#[test]
fn a_part_takes_its_wholes_class_and_properties_and_an_own_property_overrides() {
    let model = void_with(
        &(box_product(100, "IFCBUILDINGELEMENTPART", "layer", [20.0, 0.0, 0.0], [1.0; 3], "$,$")
            + "#110=IFCSLAB('w',$,'whole',$,$,#19,$,$,$);#111=IFCRELAGGREGATES('a',$,$,$,#110,(#107));\
               #112=IFCPROPERTYSINGLEVALUE('LoadBearing',$,IFCBOOLEAN(.F.),$);#113=IFCPROPERTYSINGLEVALUE('Fire',$,IFCLABEL('F90'),$);\
               #114=IFCPROPERTYSET('p',$,'Pset_BeamCommon',$,(#112,#113));#115=IFCBEAMTYPE('t',$,'T',$,$,(#114),$,$,$,.BEAM.);\
               #116=IFCRELDEFINESBYTYPE('d',$,$,$,(#26,#110),#115);"),
    );
    assert_eq!(members(&model, r#"{"classes": ["ifcslab"], "trades": ["STRUCTURE"]}"#), ["layer"]);
    assert_eq!(members(&model, r#"{"properties": ["loadbearing=FALSE"]}"#), ["layer"]);
    assert_eq!(members(&model, r#"{"properties": ["LoadBearing=true"]}"#), ["Träger 'A'"]);
    assert_eq!(members(&model, r#"{"properties": ["Fire=f90"]}"#), ["Träger 'A'", "layer"]);
}

#[test]
fn a_trade_comes_from_class_system_and_joints_before_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let untyped = VOID.replace("(#36,#46),#50", "(),#50");
    let system =
        "#60=IFCDISTRIBUTIONSYSTEM('s',$,'S1',$,$,$,.SEWAGE.);#61=IFCRELASSIGNSTOGROUP('g',$,$,$,(#36),$,#60);#50=";
    for (file, model, trade) in [
        ("a.ifc", VOID.replace("second:1003", "second pipe"), Trade::Ducts),
        ("a.ifc", VOID.replace("(#36,#46),#50", "(#36),#50").replace("second:1003", "second pipe"), Trade::Ducts),
        ("a.ifc", untyped.replace("#50=", system).replace("second:1003", "second duct"), Trade::Pipes),
        ("ducts.ifc", untyped.replace("'first'", "'Tuber\\X\\EDa'"), Trade::Pipes),
        ("Haus_Lüftung.ifc", untyped.replace("second:1003", "second reduction"), Trade::Ducts),
        ("a.ifc", untyped.replace("second:1003", "second reduction"), Trade::Other),
    ] {
        let workspace = open(&[write(folder.path(), file, &model)]);
        assert_eq!(workspace.building().element(id(&workspace, "second")).trade, trade, "{file}");
    }
}

#[test]
fn a_chosen_trade_holds_for_rules_and_is_saved_and_undone() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.ifc", VOID);
    let rules = r#"{"models": ["a.ifc"], "rules": [{"a": {"trades": ["pipes"]}, "b": {"classes": ["IfcBeam"]}}]}"#;
    let project = write(folder.path(), "job.plenum", rules);
    let mut workspace = open(std::slice::from_ref(&project));
    assert!(workspace.clashes().is_empty());
    let chosen = ChosenTrades {
        files: [(0, Trade::Other)].into(),
        families: [("second".into(), Trade::Electrical)].into(),
        elements: [(id(&workspace, "first"), Trade::Pipes)].into(),
    };
    workspace.editor().change_trades("Trade", chosen);
    workspace.settle();
    workspace.save(&project).unwrap();
    let trades =
        |workspace: &Workspace| Vec::from_iter(workspace.building().loaded().iter().map(|element| element.trade));
    for workspace in [&workspace, &open(&[project])] {
        assert_eq!(
            (trades(workspace), workspace.clashes().len()),
            (vec![Trade::Other, Trade::Pipes, Trade::Electrical], 1)
        );
    }
    workspace.editor().undo();
    workspace.settle();
    assert_eq!(
        (trades(&workspace), workspace.clashes().len()),
        (vec![Trade::Structure, Trade::Ducts, Trade::Ducts], 0)
    );
}

#[test]
fn a_clash_is_in_the_storey_at_its_height_and_storeys_sort_by_height() {
    let workspace = opened(void_with(
        "#60=IFCBUILDINGSTOREY('a',$,'Attic',$,$,#13,$,$,.ELEMENT.,6.5);#61=IFCBUILDINGSTOREY('z',$,'Zero',$,$,#13,$,$,.ELEMENT.,0.);",
    ));
    let building = workspace.building();
    assert_eq!(
        (workspace.ledger().records[0].storey(building), building.storey_name(id(&workspace, "first"))),
        ("Attic", "Level 2")
    );
    let mut names = ["", "Attic", "Level 2", "Unknown", "Zero"];
    names.sort_by_key(|name| building.floors.sort_key(name));
    assert_eq!(names, ["Zero", "Level 2", "Attic", "Unknown", ""]);
}
