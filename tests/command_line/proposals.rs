//! Proposals, from the command that makes them to the export that confirms them.

use crate::folder::{Folder, assert_says};
use serde_json::{Value, json};

fn clashes(report: &Value) -> &[Value] {
    report["clashes"].as_array().unwrap()
}

#[test]
fn a_deleted_element_is_listed_left_out_of_the_copy_and_confirmed_by_the_next_export() {
    let folder = Folder::new();
    folder.run("check void.ifc --save job.plenum", 1);
    let deleted = folder.json("delete job.plenum --element 0Beam00000000000000000 -o job.plenum", 0);
    assert_eq!(deleted, json!({"removed": ["0Beam00000000000000000"], "fixed": 1, "new": 0}));
    assert_eq!(folder.json("review job.plenum", 0)["statuses"]["fix-proposed"], 1);
    folder.run("check job.plenum", 0);

    let changes = folder.json("export job.plenum --changes changes.csv --ifc edited", 0);
    assert_eq!([&changes["changes"][0]["change"], &changes["changes"][0]["fix"]], [&json!("removed"), &json!(1)]);
    assert_says(&folder.read("changes.csv"), ",removed,1");
    assert!(!folder.read("edited/void.ifc").contains("0Beam00000000000000000"));
    assert_eq!(folder.read("void.ifc"), include_str!("../fixtures/void.ifc"));

    let review = folder.json("review job.plenum --replace void.ifc edited/void.ifc", 0);
    assert_eq!([&review["revision"]["adopted_removals"], &review["statuses"]["resolved"]], [1, 1]);
    assert!(!folder.read("job.plenum").contains("\"remove\""));
}

#[test]
fn a_locked_element_is_not_deleted_and_nothing_is_saved() {
    let folder = Folder::new();
    folder.write("job.plenum", r#"{"models": [{"path": "void.ifc", "locked": true}]}"#);
    let [_, error] = folder.run("delete job.plenum --element 0Beam00000000000000000 -o new.plenum", 2);
    assert_says(&error, "locked");
    assert!(!folder.path("new.plenum").exists());
}

#[test]
fn a_rigid_move_into_the_next_part_of_the_run_is_a_clash_in_the_project_and_in_the_copy() {
    let folder = Folder::new();
    let moved = folder.json("move void.ifc --element 0Duct00000000000000000 --by 0,200mm,0 --rigid -o job.plenum", 0);
    assert_eq!(moved["new"], 1);
    folder.run("export job.plenum --ifc edited", 0);
    for file in ["job.plenum", "edited/void.ifc"] {
        let report = folder.json(&format!("check {file}"), 1);
        let is_in_run = |clash: &&Value| ["a", "b"].iter().all(|side| clash[side]["class"] == "IfcFlowSegment");
        assert_eq!(clashes(&report).iter().filter(is_in_run).count(), 1, "{file}");
    }
}
