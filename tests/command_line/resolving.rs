use crate::folder::{Folder, assert_says};
use serde_json::{Value, json};

#[test]
fn a_conflict_is_resolved_saved_and_not_tried_again() {
    let folder = Folder::new();
    let done = folder.json("resolve void.ifc -o job.plenum", 0);
    assert_eq!([&done["before"], &done["after"], &done["unresolved"]], [&json!(1), &json!(0), &json!([])]);
    let fix = &done["fixes"][0];
    assert_eq!([&fix["kind"], &fix["clears"], &fix["added"]], [&json!("offset"), &json!([1]), &json!(9)]);
    assert_eq!(folder.json("check job.plenum", 0)["clashes"][0]["status"], "fix-proposed");
    assert_says(&folder.run("resolve job.plenum -o job.plenum", 0)[0], "0 conflicts before and 0 after");
    assert_says(&folder.run("resolve void.ifc -o job.plenum", 2)[1], "already holds decisions");
}

#[test]
fn what_is_locked_approved_ruled_out_or_out_of_time_is_left_alone() {
    let folder = Folder::new();
    let cause = |flags: &str| -> Value {
        let done = folder.json(&format!("resolve void.ifc {flags} -o job.plenum"), 1);
        assert_eq!(done["fixes"], json!([]));
        done["unresolved"][0]["cause"].clone()
    };
    assert_eq!(cause("--lock void.ifc"), "locked");
    assert_eq!(cause("--allow resizes --reach 10mm"), "out_of_reach");
    assert_eq!(cause("--time 0"), "stopped");
    assert_eq!(folder.json("resolve void.ifc --element 1003 -o job.plenum", 0)["before"], 0);
    folder.run("review job.plenum --clash 1 --status approved", 0);
    assert_eq!(folder.json("resolve job.plenum -o job.plenum", 0)["fixes"], json!([]));
}

#[test]
fn bad_requests_fail_before_the_search() {
    let folder = Folder::new();
    for (flags, words) in [
        ("--time soon -o job.plenum", "no length of time"),
        ("--time -5s -o job.plenum", "no length of time"),
        ("--lock other.ifc -o job.plenum", "other.ifc"),
        ("-o nowhere/job.plenum", "nowhere"),
    ] {
        assert_says(&folder.run(&format!("resolve void.ifc {flags}"), 2)[1], words);
    }
}

#[test]
fn a_run_is_levelled_and_says_what_that_fixed() {
    let folder = Folder::new();
    let done = folder.json("level void.ifc --element first --underside 2500mm -o job.plenum", 0);
    assert_eq!([&done["fixed"], &done["new"], &done["fittings"]], [&json!(1), &json!(0), &json!(4)]);
    assert_eq!(folder.json("check job.plenum", 0)["clashes"][0]["status"], "fix-proposed");
    folder.run("export job.plenum --changes changes.csv", 0);
    assert_says(&folder.read("changes.csv"), ",2500,,2900,");

    // The straight has been cut, and still answers to its name.
    folder.run("level job.plenum --element 1002 --top 3100mm -o job.plenum", 0);
    assert_eq!(folder.json("check job.plenum", 1)["clashes"][0]["status"], "new");
    assert_says(&folder.run("level void.ifc --element 1001 --top 3m -o other.plenum", 2)[1], "no part of a duct");
    folder.run("level void.ifc --element first -o other.plenum", 2);
}
