//! An edited copy keeps all that its source had, and leaves nothing unused.

use crate::formats::ifc::placement::Placements;
use crate::formats::ifc::step::StepFile;
use crate::formats::ifc::units::Units;
use crate::geometry::Vec3;
use crate::model::Edit;
use crate::testing::*;

/// The second duct with a placement of its own, an axis, a layer, a port, and an opening with a lid in it.
fn furnished() -> String {
    let opening =
        box_product(120, "IFCOPENINGELEMENT", "hole", [0.9, 2.0, 3.0], [0.2; 3], "$,$").replace("(#13,", "(#100,");
    let lid = box_product(130, "IFCDOOR", "lid", [0.0, 0.0, 1.0], [0.2; 3], "$,$,$,$,$,$").replace("(#13,", "(#124,");
    let own = "#100=IFCLOCALPLACEMENT(#17,#4);#101=IFCCARTESIANPOINT((1.,4.,2.9));#102=IFCPOLYLINE((#41,#101));\
        #103=IFCSHAPEREPRESENTATION(#5,'Axis','Curve3D',(#102));#104=IFCPRESENTATIONLAYERASSIGNMENT('Air',$,(#44,#103,#34),$);\
        #105=IFCAXIS2PLACEMENT3D(#101,$,$);#106=IFCLOCALPLACEMENT(#100,#105);#107=IFCDISTRIBUTIONPORT('p',$,$,$,$,#106,$,$,$,$);\
        #108=IFCRELNESTS('n',$,$,$,#46,(#107));#109=IFCRELVOIDSELEMENT('v',$,$,$,#46,#127);\n";
    void_with(&[own, &opening, &lid].concat()).replace("#19,#45", "#100,#45").replace("$,$,(#44));", "$,$,(#103,#44));")
}

fn exported(model: &str, edit: Edit) -> StepFile {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&[write(folder.path(), "a.ifc", model)]);
    workspace.apply("Move", [(id(&workspace, "second"), edit)]);
    StepFile::parse(std::fs::read(&workspace.export_ifc(&folder.path().join("out")).unwrap()[0]).unwrap()).unwrap()
}

fn origin(step: &StepFile, product: u32) -> Vec3 {
    Placements::new(step, Units::read(step).unwrap()).world(step.get(product).at(5)).unwrap().unwrap().translation
}

#[test]
fn a_stretched_duct_keeps_its_axis_layer_ports_and_openings_and_nothing_is_orphaned() {
    let step = exported(&furnished(), Edit::NONE.with_ends_moved([Vec3::NEG_Z, Vec3::new(0.0, 3.0, -1.0)]));
    let used: Vec<u32> = step.all().flat_map(|(id, _)| step.references(id)).collect();
    assert!(used.iter().all(|&id| !step.type_of(id).is_empty()));
    let is_part = |name: &str| ["PLACEMENT", "SHAPE", "SOLID", "POLYLINE"].iter().any(|word| name.contains(word));
    assert_eq!(step.all().filter(|(id, name)| is_part(name) && !used.contains(id)).collect::<Vec<_>>(), []);

    let shapes: Vec<u32> = step.follow(step.get(46).at(6)).at(2).references().collect();
    assert_eq!(step.get(104).at(2).references().collect::<Vec<_>>(), [&[34], &shapes[..]].concat());
    let axis = step.follow(step.get(shapes[0]).at(3).at(0));
    assert_eq!(crate::formats::ifc::axes::vector(&step, axis.at(0).at(1)), Some(Vec3::new(1.0, 7.0, 2.9)));
    for part in [107, 127] {
        assert_eq!(step.follow(step.get(part).at(5)).at(0), step.get(46).at(5));
    }
    assert!(origin(&step, 107).distance(Vec3::new(1.0, 7.0, 5.9)) < 1e-9);
    // The lid is placed by way of the opening, and nobody moved it.
    assert!(origin(&step, 137).distance(Vec3::new(0.9, 2.0, 8.0)) < 1e-9);
}

#[test]
fn a_list_of_points_has_the_attributes_of_its_schema() {
    let bent = VOID.replace("'second:1003'", "'second flex'");
    for (schema, attributes) in [("'IFC4'", 1), ("'IFC4X3_ADD2'", 2)] {
        let step = exported(&bent.replace("'IFC4'", schema), Edit::NONE.with_ends_moved([Vec3::ZERO, Vec3::X]));
        assert_eq!(step.get(step.first("IFCCARTESIANPOINTLIST3D").unwrap()).items().len(), attributes);
    }
}

#[test]
fn a_stretched_duct_gets_its_new_length_and_one_that_shared_the_old_keeps_that() {
    let length =
        "#60=IFCPROPERTYSINGLEVALUE('Length',$,IFCLENGTHMEASURE(3.),$);#61=IFCPROPERTYSET('s',$,'Dimensions',$,(#60));";
    for (users, wanted) in [("#46", vec![5.0]), ("#36,#46", vec![3.0, 5.0])] {
        let model = void_with(&format!("{length}#62=IFCRELDEFINESBYPROPERTIES('r',$,$,$,({users}),#61);"));
        let step = exported(&model, Edit::NONE.with_ends_moved([Vec3::ZERO, Vec3::Y * 2.0]));
        let lengths = step.of_type("IFCPROPERTYSINGLEVALUE").filter_map(|id| step.attribute(id, 2).number());
        assert_eq!(Vec::from_iter(lengths), wanted);
        assert!(step.attribute(62, 4).references().all(|user| user == 36));
    }
}
