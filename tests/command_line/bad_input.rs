//! Bad files and bad requests get their cause, and nothing is lost.

use crate::folder::{Folder, assert_says, finish};
use std::process::Stdio;

#[test]
fn a_bad_file_exits_2_with_its_name_and_the_cause() {
    let folder = Folder::new();
    let (model, scene) = (folder.read("void.ifc"), folder.read("six.json"));
    let cases = [
        ("empty.ifc", "", "the file is empty"),
        ("empty.plenum", "", "the file is empty"),
        ("cut.ifc", &model[..700], "the file is cut short"),
        ("page.ifc", "<!DOCTYPE html><html>", "this is a web page"),
        ("pointer.ifc", "version https://git-lfs.github.com/spec/v1", "this is a Git LFS pointer"),
        ("later.plenum", r#"{"version": 4}"#, "it is a version 4 project, from a newer Plenum"),
        ("endless.json", &scene.replace("[13,", "[1e999,"), "this is not valid JSON: number out of range at line 6"),
        ("negative.json", &scene.replace("[13,", "[-13,"), "element `B2`: `max` must exceed `min`"),
        (
            "flat.json",
            r#"{"elements": [{"hull": [[0,0,0],[1,0,0],[0,1,0],[1,1,0]]}]}"#,
            "element `element 1`: its hull is flat",
        ),
        ("a.rvt", "x", "this is a Revit file, which Plenum cannot read; export it as IFC"),
        ("a.NWD", "x", "this is a Navisworks file, which Plenum cannot read; export it as IFC"),
        ("a.dwg", "x", "this is a DWG or DXF drawing, which Plenum cannot read; export it as IFC"),
        ("a.ifcXML", "x", "this is an ifcXML file, which Plenum cannot read; export it as IFC"),
    ];
    for (name, text, cause) in cases {
        folder.write(name, text);
        assert_says(&folder.run(&format!("check {name}"), 2)[1], &format!("{name}: {cause}"));
    }
}

#[test]
fn a_bad_request_exits_2_and_an_incomplete_check_is_never_clean() {
    let folder = Folder::new();
    folder.write("rules.json", r#"{"rules": [{"name": "Stairs", "a": {"classes": ["IfcStair"]}}]}"#);
    let cases = [
        ("check absent.ifc", 2, "absent.ifc"),
        ("check six.json --tolerance 5", 2, "has no unit"),
        ("check six.json -o report.docx", 2, "cannot write that kind of file"),
        ("explain six.json --pair B1 X9", 2, "`X9`"),
        ("check void.ifc --rules rules.json", 1, "set A matches no element"),
    ];
    for (line, status, cause) in cases {
        assert_says(&folder.run(line, status)[1], cause);
    }
}

#[test]
fn no_output_takes_the_place_of_a_model_or_of_another_project() {
    let folder = Folder::new();
    folder.write("renamed.csv", &folder.read("void.ifc"));
    folder.write("rules.json", r#"{"rules": [{"name": "All"}]}"#);
    folder.run("move void.ifc --element first --by 0,0,-0.1 -o job.plenum", 0);
    folder.run("generate --elements 200 -o .", 0);
    folder.run("generate --elements 200 --seed 2 -o .", 0);
    assert_says(&folder.run("generate --elements 5 -o .", 2)[1], "an earlier, larger hospital");
    folder.write("hvac.ifc", &folder.read("hvac.ifc").replace("'Hospital'", "'Mine'"));

    let kept = || {
        ["void.ifc", "renamed.csv", "six.json", "rules.json", "hvac.ifc", "structure.ifc"].map(|name| folder.read(name))
    };
    let before = kept();
    for line in [
        "check six.json -o void.ifc",
        "check six.json -o renamed.csv",
        "check six.json --save void.ifc",
        "move six.json --element D1 --by 0,0,1 -o void.ifc",
        "export job.plenum --changes renamed.csv",
        "export job.plenum --ifc .",
        "generate --elements 200 --seed 3 -o .",
    ] {
        assert_says(&folder.run(line, 2)[1], "never writes over a model");
    }
    assert_says(&folder.run("check void.ifc -o six.json", 2)[1], "take the place of a project");
    for project in ["six.json", "rules.json"] {
        assert_says(&folder.run(&format!("check void.ifc --save {project}"), 2)[1], "which saving would discard");
    }
    assert!(kept() == before);
}

#[test]
fn an_archive_is_never_unpacked_onto_the_disk() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("a/b")).unwrap();
    let mut archive = zip::ZipWriter::new(std::fs::File::create(folder.path("a/b/model.ifczip")).unwrap());
    for name in ["../escaped.ifc", "../../escaped.txt"] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, folder.read("void.ifc").as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    assert_says(&finish(folder.command("check model.ifczip").current_dir(folder.path("a/b")), 1)[0], "1 clash");
    assert_eq!(["a", "a/b"].map(|name| std::fs::read_dir(folder.path(name)).unwrap().count()), [1, 1]);
    assert!(!folder.path("escaped.txt").exists());
}

#[test]
fn a_clash_marked_resolved_by_hand_is_warned_about() {
    let folder = Folder::new();
    folder.run("check void.ifc --save job.plenum", 1);
    folder.run("review job.plenum --clash 1 --status resolved", 0);
    assert_says(&folder.run("check job.plenum", 0)[1], "clash 1 is marked resolved, but is still in the models");
}

#[test]
fn a_closed_pipe_is_not_a_panic() {
    let folder = Folder::new();
    let mut child = folder.command("check void.ifc").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
}
