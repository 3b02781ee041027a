//! What IFC and STEP allow, and few files do.

use crate::model::ElementId;
use crate::testing::*;
use crate::workspace::Workspace;
use std::io::Write;

fn opened(text: &str) -> Workspace {
    let folder = tempfile::tempdir().unwrap();
    open(&[write(folder.path(), "a.ifc", text)])
}

#[test]
fn an_apostrophe_after_a_shift_is_a_section_sign() {
    for (written, name) in
        [(r"to \S\' 14", "to § 14"), (r"\S\', 2 \S\'", "§, 2 §"), (r"to \S\'' 14", "to § 14"), (r"\S\d", "ä")]
    {
        let workspace = opened(&VOID.replace("'first'", &format!("'{written}'")));
        assert_eq!((workspace.building().label(ElementId(1)), workspace.clashes().len()), (name, 1));
    }
}

#[test]
fn a_unit_may_be_a_complex_instance_with_its_classes_in_any_order() {
    for unit in [
        "(IFCNAMEDUNIT(*,.LENGTHUNIT.)IFCSIUNIT(.DECI.,.METRE.))",
        "( IFCSIUNIT(.DECI.,.METRE.) IFCNAMEDUNIT(*,.LENGTHUNIT.) )",
    ] {
        let workspace = opened(&VOID.replace("IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)", unit));
        assert_eq!(workspace.building().files[0].model.unit, 0.1);
    }
}

#[test]
fn the_members_of_a_complex_property_are_the_sets_own_even_in_a_cycle() {
    let nested = void_with("#60=IFCCOMPLEXPROPERTY('a',$,'a',(#61));#61=IFCCOMPLEXPROPERTY('b',$,'b',(#53,#60));");
    let workspace = opened(&nested.replace("$,(#53));", "$,(#60));"));
    assert_eq!(workspace.building().files[0].model.property_sets[0].values, [("LoadBearing".into(), "true".into())]);
}

#[test]
fn a_projection_does_not_clash_with_its_own_element() {
    let corbel = box_product(100, "IFCPROJECTIONELEMENT", "corbel", [-2.0, 0.0, 7.1], [0.3; 3], "$,$");
    assert_eq!(opened(&void_with(&corbel)).clashes().len(), 2);
    assert_eq!(opened(&void_with(&(corbel + "#110=IFCRELPROJECTSELEMENT('p',$,$,$,#26,#107);"))).clashes().len(), 1);
}

#[test]
fn a_rigid_operation_puts_a_model_on_the_map() {
    let shift = "#60=IFCPROJECTEDCRS('EPSG:25832',$,$,$,$,$,#1);#61=IFCRIGIDOPERATION(#5,#60,IFCLENGTHMEASURE(7.),IFCLENGTHMEASURE(8.),9.);";
    let workspace = opened(&void_with(shift));
    assert_eq!(workspace.building().files[0].model.georeference.map.as_ref().unwrap().origin, [7.0, 8.0, 9.0]);
}

#[test]
fn what_a_mac_packs_beside_a_model_is_no_second_model() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [("._a.ifc", "attributes"), ("a.ifc", VOID), ("__MACOSX/._a.ifc", "attributes")] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(open(&[write(folder.path(), "a.ifczip", archive.finish().unwrap().into_inner())]).clashes().len(), 1);
}
