use super::{Draft, Workspace};
use crate::formats::project::Project;
use crate::formats::{bcf, change_page};
use crate::model::length::Units;
use crate::model::{Nature, pair};
use crate::resolve::Mode;
use crate::resolve::fixes::{FixRequest, rank};
use crate::resolve::targets;
use crate::review::Status;
use crate::review::listing::Scope;
use crate::review::listing::groups::Grouping;
use crate::testing::*;
use std::path::Path;
use std::sync::atomic::AtomicBool;

const WALL: (&str, &str, [f64; 3], [f64; 3]) = ("IFCWALL", "wall", [2.0, -4.0, 0.0], [0.2, 8.0, 4.0]);

/// The duct dips under its beam, and its penetration of the wall is approved. It is saved as `job.plenum`.
fn dipped(folder: &Path, edit: fn(String) -> String) -> Workspace {
    let mut workspace = open(&[write(folder, "a.ifc", edit(held_duct(&[beam_at(6.0, 3.2), WALL])))]);
    for record in workspace.ledger_mut().records.iter_mut().filter(|record| record.seen.nature == Nature::Penetration) {
        record.set_status(Status::Approved);
    }
    let [element, beam] = ["duct", "beam"].map(|name| id(&workspace, name));
    let fix_request = FixRequest::new(element, vec![pair(element, beam)], Mode::Connected, 1.0);
    let best = rank(workspace.layout(), &fix_request, &AtomicBool::new(false)).fixes.remove(0);
    workspace.editor().propose_plan("Fix", &best.plan);
    workspace.settle();
    workspace.save(&folder.join("job.plenum")).unwrap();
    workspace
}

fn statuses(workspace: &Workspace) -> Vec<(u32, Status)> {
    workspace.ledger().listed().map(|(_, record)| (record.number, record.status)).collect()
}

#[test]
fn a_clash_keeps_its_number_and_approval_when_its_duct_is_cut_saved_and_made_whole_again() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = dipped(folder.path(), |model| model);
    assert_eq!(statuses(&workspace), [(1, Status::FixProposed), (2, Status::Approved)]);
    let mut reopened = open(&[folder.path().join("job.plenum")]);
    assert_eq!(statuses(&reopened), statuses(&workspace));
    reopened.editor().withdraw("Withdraw", &[1]);
    reopened.settle();
    assert_eq!(statuses(&reopened), [(1, Status::New), (2, Status::Approved)]);
}

#[test]
fn the_edited_model_has_a_whole_run_in_any_schema_and_unit_and_confirms_the_fix() {
    let edits: [fn(String) -> String; 4] = [
        |model| model,
        |model| surveyed(&model),
        |model| model.replace("'IFC4'", "'IFC4X3_ADD2'"),
        |model| {
            model
                .replace("'IFC4'", "'IFC2X3'")
                .replace("IFCDUCTSEGMENT", "IFCFLOWSEGMENT")
                .replace("IFCFAN", "IFCFLOWMOVINGDEVICE")
        },
    ];
    for edit in edits {
        let folder = tempfile::tempdir().unwrap();
        let workspace = dipped(folder.path(), edit);
        let copy = workspace.export_ifc(&folder.path().join("out")).unwrap();
        let exported = open(&copy);
        let run = joined_to(exported.layout(), id(&exported, "first fan"));
        assert_eq!(run.len(), joined_to(workspace.layout(), id(&workspace, "first fan")).len());
        assert_eq!(run.iter().filter(|&&id| exported.building().class(id).is("IfcDuctFitting")).count(), 4);

        std::fs::copy(&copy[0], folder.path().join("a.ifc")).unwrap();
        let confirmed = open(&[folder.path().join("job.plenum")]);
        assert_eq!(statuses(&confirmed), [(1, Status::Resolved), (2, Status::Approved)]);
        assert!(confirmed.work().proposals.is_empty() && confirmed.work().document.held.is_empty());
    }
}

#[test]
fn an_export_with_elbows_of_its_own_confirms_the_fix_and_one_at_another_height_does_not() {
    for (underside, is_confirmed) in [(2.775, true), (2.9, false)] {
        let folder = tempfile::tempdir().unwrap();
        dipped(folder.path(), |model| model);
        let own = ("IFCDUCTSEGMENT", "lowered", [5.0, 0.0, underside], [2.3, 0.4, 0.4]);
        write(
            folder.path(),
            "a.ifc",
            held_duct(&[beam_at(6.0, 3.2), WALL, own]).replacen("10.0,0.4,0.4", "3.0,0.4,0.4", 1),
        );
        let next = open(&[folder.path().join("job.plenum")]);
        assert!(next.work().proposals.is_empty());
        assert_eq!(next.work().document.held.is_empty(), is_confirmed);
        assert_eq!(statuses(&next)[0].1 == Status::Resolved, is_confirmed);
    }
}

#[test]
fn a_fix_is_one_entry_in_words_on_the_page_and_in_its_topic() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = dipped(folder.path(), |model| model.replace("'duct'", "'duct <b>'"));
    let fixes = workspace.work().instructions(Units::Millimetres);
    assert_eq!((fixes.len(), fixes[0].purpose(), fixes[0].steps.len()), (1, "Clears clash #1".into(), 1));
    let text = fixes[0].steps[0].text();
    let expected = [
        "Reroute it, with 4 new fittings.",
        "Lengths are in plan, between the corners of the centreline.",
        "Start at A1, on the fan (first fan). That point stays where it is. In the finished run it is at X 1000 mm, \
         Y 200 mm in its model, 3300 mm at world Z.",
    ];
    assert_eq!(fixes[0].steps[0].sentences[..3], expected);
    assert_eq!(text.matches("a new 30° elbow of radius 600 mm").count(), 4, "{text}");
    assert!(text.contains("563 mm +X and down 325 mm") && text.contains("underside 2775 mm"), "{text}");

    let handover = workspace.work().handover(&Scope::all(workspace.ledger()), Units::Millimetres);
    let page = String::from_utf8(change_page::write(&handover)).unwrap();
    assert!(page.contains("<svg") && page.contains(">↓ 325<") && !page.contains("<b>"));
    let archive = bcf::write(&workspace.work().report([0], Grouping::None), bcf::Version::V2_1).unwrap();
    assert!(bcf::read(&archive).unwrap()[0].description.contains(&text));
}

#[test]
fn a_damaged_part_is_refused_or_loads() {
    let folder = tempfile::tempdir().unwrap();
    dipped(folder.path(), |model| model);
    let path = folder.path().join("job.plenum");
    let text = std::fs::read_to_string(&path).unwrap();
    let error =
        Project::parse(&text.replacen("\"of\": 0", "\"of\": 7", 1).replacen("\"of\":0", "\"of\":7", 1)).unwrap_err();
    assert!(error.contains("part 0"), "{error}");
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..fuzz_rounds(300) {
        std::fs::write(&path, mutated(text.as_bytes(), &mut random)).unwrap();
        Draft::of_files(std::slice::from_ref(&path)).and_then(|draft| Workspace::open(draft, &Default::default())).ok();
    }
}

#[test]
fn a_penetration_that_went_down_with_its_duct_keeps_its_number_and_approval_in_the_next_export() {
    let folder = tempfile::tempdir().unwrap();
    let wall = ("IFCWALL", "wall", [6.5, -4.0, 0.0], [0.1, 8.0, 4.0]);
    let mut workspace =
        open(&[write(folder.path(), "a.ifc", held_duct(&[beam_at(6.0, 3.0), beam_at(6.8, 3.0), wall]))]);
    let duct = id(&workspace, "duct");
    let clashes = targets(workspace.layout(), duct).into_iter().map(|beam| pair(duct, beam)).collect();
    let fix_request = FixRequest::new(duct, clashes, Mode::Connected, 1.0);
    let plan = rank(workspace.layout(), &fix_request, &AtomicBool::new(false)).fixes.remove(0).plan;
    workspace.editor().propose_plan("Fix", &plan);
    workspace.settle();
    let in_wall =
        workspace.ledger_mut().records.iter_mut().find(|record| record.b.name == "wall" && record.a.name == "duct");
    in_wall.unwrap().set_status(Status::Approved);
    workspace.save(&folder.path().join("job.plenum")).unwrap();
    let copy = workspace.export_ifc(&folder.path().join("out")).unwrap();

    std::fs::copy(&copy[0], folder.path().join("a.ifc")).unwrap();
    let confirmed = open(&[folder.path().join("job.plenum")]);
    assert_eq!(statuses(&confirmed), [(1, Status::Resolved), (2, Status::Resolved), (3, Status::Approved)]);
}

#[test]
fn in_the_edited_model_the_parts_have_their_straights_name_and_properties_and_their_own_lengths() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = dipped(folder.path(), |model| {
        let sets = "#900=IFCPROPERTYSINGLEVALUE('FireRating',$,IFCLABEL('EI60'),$);#901=IFCPROPERTYSET('f',$,'Fire',$,(#900));\
    #902=IFCDUCTSEGMENTTYPE('t',$,'Rated',$,$,(#901),$,$,$,.RIGIDSEGMENT.);#903=IFCRELDEFINESBYTYPE('r',$,$,$,(#107),#902);\
    #904=IFCQUANTITYLENGTH('Length',$,$,10.,$);#905=IFCQUANTITYAREA('OuterSurfaceArea',$,$,16.,$);\
    #906=IFCELEMENTQUANTITY('q',$,'Qto',$,$,(#904,#905));#907=IFCRELDEFINESBYPROPERTIES('p',$,$,$,(#107),#906);\n#100=";
        model.replace("#100=", sets)
    });
    let edited = open(&workspace.export_ifc(&folder.path().join("out")).unwrap());
    let building = edited.building();
    let parts = Vec::from_iter(building.ids().filter(|&id| building.label(id) == "duct"));
    let mut length = 0.0;
    for &id in &parts {
        let sets =
            building.facts(id).property_sets.iter().map(|&set| &building.files[0].model.property_sets[set as usize]);
        let values: std::collections::BTreeMap<String, String> = sets.flat_map(|set| set.values.clone()).collect();
        let [own, area] = ["Length", "OuterSurfaceArea"].map(|name| values[name].parse::<f64>().unwrap());
        assert_eq!(values["FireRating"], "EI60");
        assert_near(area, 1.6 * own, 1e-4);
        assert_near(own, building.element(id).spine.map_or(own, |spine| spine.length()), 1e-4);
        length += own;
    }
    assert!(parts.len() >= 7 && length > 10.01 && length < 11.0, "{} parts, {length} m", parts.len());
}
