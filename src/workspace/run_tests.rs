use crate::geometry::Vec3;
use crate::model::Trade;
use crate::model::length::Units;
use crate::resolve::{Mode, Plan};
use crate::review::Status;
use crate::review::listing::headline::headline;
use crate::scene::Locks;
use crate::testing::*;

#[test]
fn plant_that_is_exported_as_a_proxy_holds_the_duct_that_its_port_is_connected_to() {
    let ports = "#900=IFCDISTRIBUTIONPORT('900',$,$,$,$,$,$,$,$,$);#901=IFCDISTRIBUTIONPORT('901',$,$,$,$,$,$,$,$,$);\
        #902=IFCRELNESTS('902',$,$,$,#107,(#900));#903=IFCRELNESTS('903',$,$,$,#117,(#901));\
        #904=IFCRELCONNECTSPORTS('904',$,$,$,#900,#901,$);\n#100=";
    let folder = tempfile::tempdir().unwrap();
    let model = held_duct(&[]).replace("IFCFAN", "IFCBUILDINGELEMENTPROXY").replace("#100=", ports);
    let workspace = open(&[write(folder.path(), "a.ifc", model)]);
    let [duct, plant] = ["duct", "first fan"].map(|name| id(&workspace, name));
    let limit = Plan::whole(workspace.layout(), &[duct], Vec3::Z * 0.2, Mode::Connected).unwrap_err();
    assert_eq!((limit.element, workspace.building().element(plant).trade), (plant, Trade::Ducts));
}

#[test]
fn an_issue_is_named_after_its_worst_clashes_that_are_left() {
    let folder = tempfile::tempdir().unwrap();
    let mut workspace = open(&[write(folder.path(), "a.ifc", held_duct(&[3.0, 5.0, 7.0].map(|x| beam_at(x, 3.2))))]);
    workspace.ledger_mut().records[0].status = Status::Resolved;
    let records = Vec::from_iter(&workspace.ledger().records);
    assert_eq!(headline(workspace.building(), &records, Units::Millimetres), "Duct 400 × 400 in 2 beams");
}

#[test]
fn a_project_whose_locks_would_be_lost_is_not_saved_over() {
    let folder = tempfile::tempdir().unwrap();
    let models = [write(folder.path(), "a.ifc", held_duct(&[]))];
    let path = folder.path().join("job.plenum");
    let mut locked = open(&models);
    locked.editor().change_locks("Lock", Locks { files: [0].into(), ..Locks::default() });
    locked.save(&path).unwrap();
    assert!(open(&models).save(&path).unwrap_err().to_string().contains("locks"));
}
