//! What the commands print, for input whose answers are known.

use crate::folder::{Folder, assert_says};
use serde_json::{Value, json};

fn rounded(value: &Value, places: i32) -> f64 {
    (value.as_f64().unwrap() * 10f64.powi(places)).round() / 10f64.powi(places)
}

#[test]
fn one_sorted_list_makes_five_tests_and_finds_two_pairs() {
    let report = Folder::new().json("check six.json --broad-phase sweep", 1);
    let clashes: Vec<_> = report["clashes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|c| json!([c["a"]["id"], c["b"]["id"], c["depth"], c["move"]]))
        .collect();
    assert_eq!(json!(clashes), json!([["D1", "B1", 0.3, [0.0, 0.0, 0.3]], ["D2", "B2", 0.2, [0.0, 0.0, 0.2]]]));
    assert_eq!(["box_tests", "all_pairs", "candidates"].map(|name| report["stats"][name].clone()), [5, 15, 2]);
}

#[test]
fn explain_gives_the_worked_numbers_in_plan() {
    let folder = Folder::new();
    let cases = [
        ([6.0, 4.0, 60.0], [0.865, 1.6, 1.507, 0.775], [0.865, 1.958, 1.507, 0.775], Value::Null),
        ([7.0, 4.6, 60.0], [-0.28, 1.6, 0.487, 0.209], [-0.28, 2.011, 0.487, 0.209], json!("A1")),
        ([6.4, 5.4, 30.0], [0.013, 0.575, -0.093, 1.2], [0.013, 0.575, -0.093, 1.365], json!("B1")),
    ];
    for ([x, y, angle], overlaps, pushes, gap) in cases {
        let a = json!({"id": "A", "center": [3.4, 3.2], "half_size": [2.2, 0.8], "rotation": 20});
        folder.write(
            "plan.json",
            &json!({"elements": [a, {"id": "B", "center": [x, y], "half_size": [1.3, 0.6], "rotation": angle}]})
                .to_string(),
        );
        let table = folder.json("explain plan.json --pair A B", 0);
        let column = |name: &str| [0, 1, 2, 3].map(|row| rounded(&table["axes"][row][name], 3));
        assert_eq!((column("overlap"), column("push"), &table["separating_axis"]), (overlaps, pushes, &gap));
        if gap.is_null() {
            assert_eq!(
                (rounded(&folder.json("check plan.json", 1)["clashes"][0]["depth"], 3), &table["deciding_axis"]),
                (0.775, &json!("B2"))
            );
        }
    }
}

#[test]
fn explain_gives_the_worked_numbers_in_space() {
    let folder = Folder::new();
    for (center, verdict, row, push, gaps) in [
        ([0.0, 0.0, 0.3], "hard", 7, 0.2438, 0),
        ([0.0, -1.0, 0.3], "apart", 7, -0.5122, 1),
        ([0.0, 0.0, 1.6], "apart", 2, -0.1686, 2),
    ] {
        let duct = json!({"id": "B", "center": center, "half_size": [0.1, 1.5, 0.1], "rotation": [45, 0, 30]});
        folder.write(
            "space.json",
            &json!({"elements": [{"id": "A", "center": [0, 0, 0], "half_size": [2, 0.15, 0.3]}, duct]}).to_string(),
        );
        let table = folder.json("explain space.json --pair A B", 0);
        assert_eq!((&table["verdict"], &table["deciding_axis"]), (&json!(verdict), &table["axes"][row]["name"]));
        assert_eq!((rounded(&table["axes"][row]["push"], 4), &table["axes"][7]["name"]), (push, &json!("Ax x By")));
        assert_eq!(
            table["axes"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|axis| axis["push"].as_f64().is_some_and(|push| push < 0.0))
                .count()
                .min(2),
            gaps
        );
        if gaps == 0 {
            let clash = &folder.json("check space.json", 1)["clashes"][0];
            assert_eq!(
                [&clash["depth"], &clash["overlap"], &table["axes"][3]["overlap"]].map(|size| rounded(size, 4)),
                [0.2438, 0.2, 0.2]
            );
        }
    }
}

#[test]
fn a_fix_goes_from_suggestion_to_confirmed_export() {
    let folder = Folder::new();
    assert_eq!(folder.json("info void.ifc", 0)["files"][0]["joints"]["inferred"], 1);
    assert_eq!(folder.json("suggest void.ifc --element first", 0)["suggestions"][0]["move"], json!([0.0, 0.0, -0.125]));
    assert_eq!(folder.json("sweep six.json --element P1 --by 6,0,0 --by -0,0,-1", 1)["hits"][0]["distance"], 6.1);
    assert_eq!(folder.json("move void.ifc --element void.ifc#1002 --by 0,0,-100mm -o job.plenum", 0)["fixed"], 1);
    folder.run("review job.plenum --clash 1 --comment Lowered", 0);
    assert_eq!(folder.json("check void.ifc --save job.plenum", 0)["clashes"][0]["comments"][0]["text"], "Lowered");
    folder.run("export job.plenum --changes changes.csv --ifc out", 0);
    assert!(
        folder.read("changes.csv").contains(
            "1002,0Duct00000000000000000,first,,Level 2,,void.ifc,0,0,-100,0,0,0,0,2700,2600,3100,3000,storey"
        )
    );
    assert_eq!(folder.json("review job.plenum --replace void.ifc out/void.ifc", 0)["revision"]["adopted_moves"], 2);
    assert_eq!(folder.json("check job.plenum", 0)["clashes"][0]["status"], "resolved");
}

#[test]
fn every_command_has_an_example_and_every_shell_has_completions() {
    let folder = Folder::new();
    let [help, _] = folder.run("--help", 0);
    assert_says(&help, "Examples:");
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|name| *name != "help").collect();
    assert_eq!(commands.len(), 18);
    for name in commands {
        assert_says(&folder.run(&format!("{name} --help"), 0)[0], &format!("\n  plenum {name} "));
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_says(&folder.run(&format!("completions {shell}"), 0)[0], "clearance");
    }
    assert_eq!(folder.json("lesson --list", 0)["lessons"].as_array().unwrap().len(), 12);
}

#[test]
fn a_negative_move_is_not_taken_for_a_flag() {
    let moved = Folder::new().json("move six.json --element D1 --by -1,0,-2in -o job.plenum", 0);
    assert_eq!(moved["move"], json!([-1.0, 0.0, -0.0508]));
}
