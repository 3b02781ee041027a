//! Which files a command replaces, and which it leaves alone.

use crate::folder::{Folder, assert_says};

#[test]
fn an_edited_copy_replaces_only_one_that_was_written_there_and_never_changed() {
    let folder = Folder::new();
    folder.run("check void.ifc --save job.plenum", 1);
    folder.run("export job.plenum --ifc out", 0);
    for by in ["0,0,-0.2", "0,0,-0.1"] {
        folder.run(&format!("move job.plenum --element first --by {by} -o job.plenum"), 0);
        folder.run("export job.plenum --ifc out", 0);
    }
    let by_hand = folder.read("out/void.ifc").replace("Level 2", "Level 3");
    for (name, text) in [("out", by_hand), ("archive", folder.read("void.ifc"))] {
        std::fs::create_dir_all(folder.path(name)).unwrap();
        folder.write(&format!("{name}/void.ifc"), &text);
        assert_says(&folder.run(&format!("export job.plenum --ifc {name}"), 2)[1], "never writes over");
        assert_eq!(folder.read(&format!("{name}/void.ifc")), text);
    }
}

#[test]
fn copies_of_models_whose_names_differ_only_by_case_get_names_that_differ_by_more() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("b")).unwrap();
    folder.write("b/Void.ifc", &folder.read("void.ifc"));
    folder.run("check void.ifc b/Void.ifc --save job.plenum", 1);
    let written = folder.json("export job.plenum --ifc out", 0)["written"].to_string();
    assert!(written.contains("void.ifc") && written.contains("Void-2.ifc"), "{written}");
}

#[test]
fn provisions_that_somebody_has_edited_are_not_replaced() {
    let folder = Folder::new();
    folder.write(
        "void.ifc",
        &folder
            .read("void.ifc")
            .replace("IFCBEAM", "IFCWALL")
            .replace("#7,0.5)", "#7,3.)")
            .replace("(0.,0.,3.)", "(0.,0.,1.)"),
    );
    for _ in 0..2 {
        folder.run("openings void.ifc -o voids.ifc", 0);
    }
    folder.write("voids.ifc", &folder.read("voids.ifc").replace("'Site'", "'Ours'"));
    assert_says(&folder.run("openings void.ifc -o voids.ifc", 2)[1], "never writes over");
}

#[test]
fn a_clash_is_printed_from_a_read_only_project() {
    let folder = Folder::new();
    folder.run("check void.ifc --save job.plenum", 1);
    let mut permissions = std::fs::metadata(folder.path("job.plenum")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("job.plenum"), permissions).unwrap();
    assert_says(&folder.run("review job.plenum --clash 1", 0)[0], "Clash 1 is new");
    assert_says(&folder.run("review job.plenum --clash 1 --status approved", 2)[1], "read-only");
}

#[test]
fn two_models_that_have_moved_are_found_one_at_a_time() {
    let folder = Folder::new();
    folder.write("b.ifc", &folder.read("void.ifc").replace("(1.,-1.,2.9)", "(2.,-1.,2.9)"));
    folder.run("check void.ifc b.ifc --save job.plenum", 1);
    folder.run("review job.plenum --clash 1 --comment kept", 0);
    let before = folder.json("review job.plenum", 0);
    for name in ["void.ifc", "b.ifc"] {
        std::fs::rename(folder.path(name), folder.path(&format!("new-{name}"))).unwrap();
    }
    let [said, warned] = folder.run("review job.plenum --replace void.ifc new-void.ifc", 0);
    assert_says(&said, "not checked");
    assert_says(&warned, "--replace b.ifc");
    assert_eq!(folder.json("review job.plenum --replace b.ifc new-b.ifc", 0), before);
    assert_says(&folder.read("job.plenum"), "kept");
}
