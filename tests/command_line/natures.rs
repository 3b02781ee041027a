//! Natures, issues and `plenum openings`.

use crate::folder::{Folder, assert_says};
use serde_json::json;

const SCENE: &str = r#"{"elements": [
    {"id": "=wall", "class": "IfcWall", "min": [0, -0.1, 0], "max": [6, 0.1, 3]},
    {"id": "duct", "class": "IfcDuctSegment", "min": [1, -2, 2], "max": [1.6, 4, 2.3]},
    {"id": "first", "class": "IfcBeam", "min": [0, 1, 2.2], "max": [3, 1.2, 2.6]},
    {"id": "second", "class": "IfcBeam", "min": [0, 2, 2.2], "max": [3, 2.2, 2.6]}]}"#;

#[test]
fn check_lists_and_exits_by_the_natures_asked_for() {
    let folder = Folder::new();
    folder.write("job.json", SCENE);
    let all = folder.json("check job.json --save job.plenum", 1);
    let fields = |report: &serde_json::Value| {
        json!(Vec::from_iter(
            report["clashes"].as_array().unwrap().iter().map(|clash| json!([clash["nature"], clash["issue"]]))
        ))
    };
    assert_eq!(fields(&all), json!([["penetration", null], ["conflict", 1], ["conflict", 1]]));
    assert_eq!(all["issues"][0]["title"], "Duct 600 × 300 in 2 beams");
    assert_eq!(fields(&folder.json("check job.plenum --nature seated,fabric", 0)), json!([]));
    assert_says(&folder.run("check job.plenum --nature conflict --group issue", 1)[0], "Duct 600 × 300 in 2 beams");
    assert_says(&folder.run("check job.plenum --nature clash", 2)[1], "penetration");

    folder.run("review job.plenum --issue 1 --status approved", 0);
    folder.run("check job.plenum --nature conflict", 0);
    folder.run("check job.plenum", 1);
    folder.run("review job.plenum --clash 2 --nature penetration --families", 0);
    assert_eq!(folder.json("openings job.plenum", 0)["openings"].as_array().unwrap().len(), 3);
    folder.run("review job.plenum --clash 2 --nature auto --families", 0);
    assert_eq!(fields(&folder.json("check job.plenum", 1)), fields(&all));
    assert_says(&folder.run("review job.plenum --issue 9 --status approved", 2)[1], "no issue number 9");
}

#[test]
fn openings_come_as_a_table_json_csv_and_ifc() {
    let folder = Folder::new();
    folder.write("job.json", SCENE);
    let opening = &folder.json("openings job.json", 0)["openings"][0];
    let facts = ["shape", "center", "width", "height", "diameter", "depth"].map(|key| &opening[key]);
    assert_eq!(json!(facts), json!(["rectangle", [1.3, 0.0, 2.15], 0.65, 0.35, null, 0.2]));
    assert_eq!([&opening["host"]["id"], &opening["services"][0]["id"]], ["=wall", "duct"]);
    assert_says(&folder.run("openings job.json --oversize 50mm", 0)[0], "700 × 400");

    folder.run("openings job.json -o openings.csv", 0);
    assert_says(&folder.read("openings.csv"), "O-1,new,'=wall,'=wall,job.json,,,rectangle,650,350,,200,2150,world Z");
    folder.run("openings job.json -o voids.ifc", 0);
    assert_says(&folder.run("openings job.json voids.ifc", 0)[0], "1 covered, 0 too small, 0 unused");
    assert_says(&folder.run("openings job.json voids.ifc --oversize 50mm", 0)[0], "0 covered, 1 too small");
    assert_says(&folder.run("openings job.json -o void.ifc", 2)[1], "never writes over a model");
    assert_says(&folder.run("openings job.json -o openings.pdf", 2)[1], "cannot write that kind");
}
