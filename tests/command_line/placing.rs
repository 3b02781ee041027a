//! `plenum align`, and a clearance that is too wide.

use crate::folder::{Folder, assert_says};

#[test]
fn a_model_far_above_makes_the_check_incomplete_until_it_is_aligned() {
    let folder = Folder::new();
    let void = folder.read("void.ifc");
    folder.write("beam.ifc", &void.replace("#19,#35", "#19,$").replace("#19,#45", "#19,$"));
    let ducts = void.replace("#19,#25", "#19,$");
    folder
        .write("ducts.ifc", &ducts.replace("#10=IFCCARTESIANPOINT((0.,0.,0.))", "#10=IFCCARTESIANPOINT((0.,0.,31.))"));
    assert_says(
        &folder.run("check beam.ifc ducts.ifc --save job.plenum", 1)[1],
        "ducts.ifc: its extent meets no other",
    );
    assert_says(&folder.run("align job.plenum", 0)[0], "--by 0,0,-31   levels 1 storey with beam.ifc");

    folder.run("align job.plenum --model ducts.ifc --by 0,0,0", 0);
    folder.run("check job.plenum", 0);
    assert_says(&folder.run("align job.plenum --model ducts.ifc --by 0,0,-31", 0)[0], "Saved, with 1 clash.");
    assert_says(&folder.run("info job.plenum", 0)[0], "by hand");
    assert_eq!(folder.json("check job.plenum", 1)["clashes"][0]["depth"], 0.1);

    folder.run("align job.plenum --model ducts --reset", 0);
    assert_eq!(folder.json("align job.plenum", 0)["models"][1]["adrift"], true);
    assert_says(&folder.run("align job.plenum --model other.ifc --by 1,0,0", 2)[1], "does not name one model");
}

#[test]
fn a_clearance_that_reaches_everything_is_named_and_hard_clashes_are_still_found() {
    let folder = Folder::new();
    folder.run("generate --elements 2000 -o hospital", 0);
    let hard = |report: &serde_json::Value| {
        report["clashes"].as_array().unwrap().iter().filter(|clash| clash["kind"] == "hard").count()
    };
    let wide = folder.json("check hospital/*.ifc --clearance 50m", 1);
    assert_says(wide["warnings"][0].as_str().unwrap(), "the clearance of 50 m");
    assert_eq!(hard(&wide), hard(&folder.json("check hospital/*.ifc", 1)));
}
