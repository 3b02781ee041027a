use crate::folder::{Folder, assert_says};
use serde_json::json;

#[test]
fn the_network_lists_runs_joints_and_open_ends_and_two_ends_are_parted_by_hand() {
    let folder = Folder::new();
    let network = folder.json("network void.ifc", 0);
    let run = &network["runs"][0];
    assert_eq!([&run["service"], &run["centreline"]], [&json!("air"), &json!([[1.0, -1.0, 6.9], [1.0, 4.0, 6.9]])]);
    assert_eq!([&run["members"][0]["name"], &network["joints"][0]["evidence"]], [&json!("first"), &json!("shape")]);
    assert_eq!(network["open_ends"].as_array().unwrap().len(), 2);
    assert_says(&folder.run("network void.ifc", 0)[0], "1 system, 1 run and 2 open ends");

    folder.run("network void.ifc --part first 1003 -o job.plenum", 0);
    assert_eq!(folder.json("network job.plenum", 0)["joints"], json!([]));
    let joined = folder.json("network job.plenum --join first 1003 --families -o job.plenum", 0);
    assert_eq!(joined["joints"][0]["evidence"], "user");
    assert_says(&folder.run("network job.plenum --join first 1001 -o job.plenum", 2)[1], "no run can end at");
    assert_says(&folder.run("network job.plenum --join first 1003", 2)[1], "--output");
}

#[test]
fn a_move_and_a_suggestion_say_that_they_move_open_ends() {
    let folder = Folder::new();
    assert_says(
        &folder.run("move void.ifc --element first --by 0,0,-0.2 -o job.plenum", 0)[0],
        "It moves 2 open ends.",
    );
    assert_eq!(folder.json("suggest void.ifc --element first", 0)["suggestions"][0]["open_ends"], 2);
}
