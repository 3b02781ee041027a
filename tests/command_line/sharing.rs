//! One project, with several people and several weeks' files.

use crate::folder::{Folder, assert_says};
use serde_json::{Value, json};
use std::process::Stdio;

#[test]
fn ten_reviews_at_once_are_all_kept() {
    let folder = Folder::new();
    let duct = |x: u32| json!({"class": "IfcDuctSegment", "min": [x, -1, 0], "max": [f64::from(x) + 0.4, 1, 0.4]});
    let beam = json!({"class": "IfcBeam", "min": [-1, 0, 0.3], "max": [11, 0.3, 1]});
    folder.write("ten.json", &json!({"elements": Vec::from_iter((0..10).map(duct).chain([beam]))}).to_string());
    folder.run("check ten.json --save job.plenum", 1);
    let start = |number: u32| {
        let line = format!("review job.plenum --clash {number} --status approved --comment {number}");
        folder.command(&line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut program in Vec::from_iter((1..=10).map(start)) {
        assert!(program.wait().unwrap().success());
    }
    let report = folder.json("check job.plenum", 0);
    for clash in report["clashes"].as_array().unwrap() {
        assert_eq!(clash["comments"][0]["text"], clash["number"].to_string());
        assert_eq!(clash["history"][0]["set"], json!({"status": "approved"}));
    }
    assert_eq!(folder.hidden_files(), Vec::<String>::new());
}

#[test]
fn rules_from_a_second_file_are_added_once_and_follow_its_edits() {
    for files in ["job.plenum rules.plenum", "rules.plenum job.plenum"] {
        let folder = Folder::new();
        folder.run("check void.ifc --save job.plenum", 1);
        folder.run("review job.plenum --clash 1 --status reviewed", 0);
        let rules_after = |clearance: &str| {
            let named = json!({"name": "Beams", "b": {"classes": ["IfcBeam"]}, "clearance": clearance});
            folder.write("rules.plenum", &json!({"rules": [named, {"a": {"trades": ["ducts"]}}]}).to_string());
            folder.run(&format!("check {files} --save job.plenum"), 1);
            serde_json::from_str::<Value>(&folder.read("job.plenum")).unwrap()["rules"].as_array().unwrap().clone()
        };
        assert_eq!([(); 3].map(|()| rules_after("50 mm").len()), [2; 3]);
        if files.starts_with("job") {
            let edited = rules_after("80 mm");
            assert_eq!((edited.len(), &edited[0]["clearance"]), (2, &json!(0.08)));
        }
    }
}

#[test]
fn a_wrong_file_is_swapped_in_with_a_warning_and_a_lost_model_can_be_removed() {
    let folder = Folder::new();
    folder.run("check void.ifc six.json --save job.plenum", 1);
    let upstairs = folder
        .read("void.ifc")
        .replace("(0.,0.,4.)", "(0.,0.,40.)")
        .replace("'0Duct", "'1Duct")
        .replace("'0Beam", "'1Beam");
    folder.write("upstairs.ifc", &upstairs);
    assert_says(
        &folder.run("review job.plenum --replace void.ifc upstairs.ifc", 0)[1],
        "upstairs.ifc: it may be the wrong file",
    );

    std::fs::remove_file(folder.path("upstairs.ifc")).unwrap();
    assert_says(&folder.run("check job.plenum", 2)[1], "--remove");
    assert_eq!(folder.json("review job.plenum --remove upstairs.ifc", 0)["statuses"]["missing"], 2);
    assert_eq!(folder.json("review job.plenum --add void.ifc", 0)["statuses"]["missing"], 1);
    let [rounds, _] = folder.run("review job.plenum", 0);
    assert_says(&rounds, "upstairs.ifc: 1 new, 2 persisting, 0 resolved, 1 missing");
    assert_says(&rounds, "void removed");
}

#[test]
fn an_import_says_what_it_changed_clash_by_clash() {
    let folder = Folder::new();
    folder.run("check six.json --save ours.plenum", 1);
    folder.write("theirs.plenum", &folder.read("ours.plenum"));
    folder.run("review theirs.plenum --clash 2 --status approved --assignee Steel", 0);
    folder.run("check theirs.plenum -o theirs.bcf", 1);
    assert_says(
        &folder.run("review ours.plenum --import theirs.bcf", 0)[0],
        "Clash 2: new → approved; assigned to Steel",
    );
    assert_eq!(folder.json("review ours.plenum --import theirs.bcf", 0)["imports"][0]["updates"], json!([]));
}
