use crate::folder::{Folder, assert_says};
use serde_json::json;

/// Three lights in one slab, and a duct in a column.
fn folder() -> Folder {
    let folder = Folder::new();
    let element =
        |id: &str, class: &str, min: [f64; 3], max: [f64; 3]| json!({"id": id, "class": class, "min": min, "max": max});
    let mut elements = vec![
        element("slab", "IfcSlab", [0.0, 0.0, 3.0], [10.0, 10.0, 3.2]),
        element("column", "IfcColumn", [0.8, 0.8, 0.0], [1.2, 1.2, 3.0]),
        element("duct", "IfcDuctSegment", [0.0, 0.95, 2.0], [3.0, 1.05, 2.1]),
    ];
    elements.extend(
        [3.0, 5.0, 7.0].map(|x| element(&format!("light-{x}"), "IfcLightFixture", [x, 5.0, 2.8], [x + 0.6, 5.6, 3.4])),
    );
    folder.write("scene.json", &json!({"elements": elements}).to_string());
    folder.run("check scene.json --save job.plenum", 1);
    folder
}

#[test]
fn a_pattern_is_listed_and_decided_whole() {
    let folder = folder();
    let patterns = json!([{"number": 1, "title": "Light in slab, 3 times", "issues": [2, 3, 4]}]);
    assert_eq!(folder.json("check job.plenum", 1)["patterns"], patterns);
    let [table, _] = folder.run("check job.plenum --group pattern", 1);
    let starts = Vec::from_iter(table.lines().skip(1).take(2).map(|line| line.split("  ").next().unwrap()));
    assert_eq!(starts, ["Issue 1", "Pattern 1"]);

    assert_eq!(folder.json("review job.plenum --pattern 1 --status approved", 0)["statuses"]["approved"], 3);
    assert_says(&folder.run("review job.plenum --pattern 2 --status approved", 2)[1], "no pattern number 2");
}

#[test]
fn a_pattern_an_element_and_a_family_are_set_aside_and_brought_back() {
    let folder = folder();
    for (chosen, count) in [("--pattern 1", 3), ("--element column", 1), ("--family IfcLightFixture", 3)] {
        folder.run(&format!("review job.plenum {chosen} --aside misplaced"), 0);
        let report = folder.json("check job.plenum --nature aside", 1);
        assert_eq!(report["stats"]["natures"]["aside"], count, "{chosen}");
        assert_says(report["clashes"][0]["why"].as_str().unwrap(), "Reason: misplaced");
        assert_says(&folder.run("check job.plenum --format csv", 1)[0], "Reason: misplaced");

        folder.run(&format!("review job.plenum {chosen} --aside="), 0);
        assert_eq!(folder.json("check job.plenum", 1)["stats"]["natures"]["conflict"], 4, "{chosen}");
    }
    assert_says(
        &folder.run("review job.plenum --family Pendant --aside misplaced", 2)[1],
        "no element is of the family",
    );
}
