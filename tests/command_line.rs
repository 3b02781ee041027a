//! The `plenum` program, run as a script would run it.

use serde_json::{Value, json};
use std::process::{Command, Stdio};

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("six.json", include_str!("fixtures/six.json"));
        folder.write("void.ifc", include_str!("fixtures/void.ifc"));
        folder
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plenum"));
        command
            .args(line.split(' '))
            .current_dir(self.0.path())
            .env("PLENUM_HOME", self.0.path().join("home"))
            .env_remove("DISPLAY");
        command
    }

    /// Checks the exit status, and returns all that was printed.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> [String; 2] {
        let output = self.command(line).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(output.status.code(), Some(status), "{line}: {texts:?}");
        texts
    }

    #[track_caller]
    fn json(&self, line: &str, status: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json"), status)[0]).unwrap()
    }
}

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
    assert_eq!(folder.json("suggest void.ifc --element first", 0)["suggestions"][0]["move"], json!([0.0, 0.0, -0.1]));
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
fn errors_exit_2_and_an_incomplete_check_is_never_clean() {
    let folder = Folder::new();
    folder.write("cut.ifc", &folder.read("void.ifc")[..700]);
    folder.write("rules.json", r#"{"rules": [{"name": "Stairs", "a": {"classes": ["IfcStair"]}}]}"#);
    let cases = [
        ("check cut.ifc", 2, "cut.ifc: the file is cut short"),
        ("check absent.ifc", 2, "absent.ifc"),
        ("check six.json --tolerance 5", 2, "has no unit"),
        ("check six.json -o void.ifc", 2, "never writes over a model"),
        ("check void.ifc -o six.json", 2, "take the place of a project"),
        ("explain six.json --pair B1 X9", 2, "`X9`"),
        ("check void.ifc --rules rules.json", 1, "set A matches no element"),
        ("void.ifc", 2, "plenum check"),
    ];
    for (line, status, cause) in cases.into_iter().filter(|(line, ..)| *line != "void.ifc" || cfg!(target_os = "linux"))
    {
        assert!(folder.run(line, status)[1].contains(cause), "{line}");
    }
    assert!(
        folder.run("--help", 0)[0].contains("Examples:")
            && folder.run("completions bash", 0)[0].contains("--clearance")
    );
    assert_eq!(folder.json("lesson --list", 0)["lessons"].as_array().unwrap().len(), 9);
}

#[test]
fn a_closed_pipe_is_not_a_panic() {
    let folder = Folder::new();
    let mut child = folder.command("check void.ifc").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
}

/// The file size limit kills the program part of the way through its write.
#[cfg(unix)]
#[test]
fn a_save_killed_halfway_leaves_the_project_whole() {
    let folder = Folder::new();
    folder.run("check six.json --save job.plenum", 1);
    let (before, script) =
        (folder.read("job.plenum"), "ulimit -f 1; exec \"$0\" review job.plenum --clash 1 --status approved");
    let status = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_plenum")])
        .current_dir(folder.0.path())
        .status()
        .unwrap();
    assert_eq!((status.code(), folder.read("job.plenum")), (None, before));
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_past_the_size_limit_is_refused_under_a_memory_cap() {
    let folder = Folder::new();
    std::fs::File::create(folder.0.path().join("huge.ifc")).unwrap().set_len(3 << 30).unwrap();
    let script = "ulimit -v 2000000; ulimit -t 10; exec \"$0\" check huge.ifc";
    let output = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_plenum")])
        .current_dir(folder.0.path())
        .output()
        .unwrap();
    assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("limit of 2 GiB"));
}
