use super::Project;
use crate::formats::writing;
use crate::testing::*;
use std::io::Write;

#[test]
fn notepad_encodings_and_typed_lengths_read_alike() {
    let (folder, text) = (tempfile::tempdir().unwrap(), SIX.replace("beam B1", "Träger").replace('\n', "\r\n"));
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    let refusal = Project::read(&write(folder.path(), "a.JSON", latin1)).unwrap_err().to_string();
    assert!(refusal.contains("a.JSON: line 2 is not UTF-8"), "{refusal}");
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        utf16,
        text.replace("[6, 0.3, 3.5]", r#"["6000 mm", "0,3 m", 3.5]"#).into_bytes(),
    ] {
        assert_eq!(Project::read(&write(folder.path(), "a.JSON", bytes)).unwrap(), Project::parse(&text).unwrap());
    }
    assert_eq!(Project::parse(r#"{"units": "mm", "clearance": 50}"#).unwrap().rule_set().limits.clearance, 0.05);
}

#[test]
fn a_model_path_typed_on_windows_opens_anywhere() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("models")).unwrap();
    write(&folder.path().join("models"), "void.ifc", VOID);
    let project = write(folder.path(), "job.plenum", r#"{"models": ["models\\void.ifc"]}"#);
    assert_eq!(open(&[project]).scene.clashes().len(), 1);
}

#[test]
fn a_typed_class_may_have_spaces_and_an_unknown_one_is_warned_about() {
    let with_class =
        |class: &str| typed(&format!(r#"{{"elements": [{{"class": "{class}", "min": [0,0,0], "max": [1,1,1]}}]}}"#));
    let known = with_class(" ifcbeam ");
    assert_eq!(
        (known.building().class(crate::model::ElementId(0)).name.as_str(), known.work().warnings().len()),
        ("IfcBeam", 0)
    );
    assert!(with_class("IfcBaem").work().warnings()[0].contains("`IfcBaem` is not an IFC class"));
}

#[test]
fn a_bad_project_names_its_cause() {
    let cases = [
        (SIX.replace("\"max\": [13", "\"maks\": [13"), "unknown key `maks`"),
        (SIX.replace("\"max\": [13", "\"maks\": [13"), "line 6"),
        (SIX.replace("\"version\": 1", "\"version\": 4, \"later\": 1"), "newer Plenum"),
        (SIX.replace("[13,", "[-13,"), "element `B2`: `max` must exceed"),
        (SIX.replace("[13,", "[1e999,"), "out of range"),
        (SIX.replace("\"D2\"", "\"D1\""), "two elements have the id `D1`"),
        (SIX[..200].into(), "cut short"),
        (r#"{"elements": [{"hull": [[0,0,0],[1,0,0],[0,1,0],[1,1,0]]}]}"#.into(), "flat"),
        (r#"{"elements": [{"center": [0,0,0], "half_size": [1,1]}]}"#.into(), "three coordinates"),
        (r#"{"tolerance": "-1mm"}"#.into(), "negative"),
        (r#"{"tolerance": "1,000 mm"}"#.into(), "ambiguous"),
        (r#"{"units": "m", "units": "mm"}"#.into(), "repeated key `units`"),
        (r#"{"version": "1"}"#.into(), "`version`: "),
        (r#"{"elements": [{"id": "A", "name": null}]}"#.into(), "`name`: "),
        (
            r#"{"elements": [{"min": [0,0], "max": [1,1]}, {"min": [0,0,0], "max": [1,1,1]}]}"#.into(),
            "all plan or all 3D",
        ),
        (r#"{"proposals": [{"number": 1, "operations": [{"shift": {}}]}]}"#.into(), "unknown word `shift`"),
        (r#"{"proposals": [{"number": 4294967295, "operations": []}]}"#.into(), "too large"),
        (r#"{"version": 1, "clashes": [], "stats": {}}"#.into(), "a report from `plenum check`"),
    ];
    for (text, cause) in cases {
        assert!(Project::parse(&text).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn a_damaged_project_is_refused_or_saves_and_reads_back() {
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    let hull = r#"{"elements":[{"hull":[[0,0,0],[1,0,0],[0,1,0],[0,0,1],[1,1,1]]},{"center":[0,0,0],"half_size":[1,1,1],"rotation":[1,2,3]}]}"#;
    for seed in [
        SIX,
        hull,
        include_str!("../../../tests/fixtures/version-1.plenum"),
        include_str!("../../../tests/fixtures/version-2.plenum"),
        include_str!("../../../tests/fixtures/version-3.plenum"),
    ]
    .into_iter()
    .cycle()
    .take(fuzz_rounds(6000))
    {
        if let Ok(mut project) = Project::parse(&String::from_utf8_lossy(&mutated(seed.as_bytes(), &mut random))) {
            project.models.clear();
            let text = String::from_utf8(project.to_bytes(std::path::Path::new(""))).unwrap();
            assert_eq!(typed(&text).scene.building().id_count(), project.elements.len());
            accepted += 1;
        }
    }
    assert!(accepted > 50, "{accepted}");
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "job.plenum", SIX);
    let failure =
        writing::write_with(&path, |file| file.write_all(b"{half").and(Err(std::io::ErrorKind::StorageFull.into())))
            .unwrap_err();
    assert!(failure.to_string().contains("job.plenum: could not be written"));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    let mut permissions = std::fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    assert!(writing::write(&path, b"{}").unwrap_err().to_string().contains("read-only"));
    assert_eq!(std::fs::read_to_string(path).unwrap(), SIX);
}

#[test]
fn a_rename_is_tried_again_while_the_file_is_held_and_a_flush_that_is_not_offered_is_no_failure() {
    use std::io::ErrorKind::{PermissionDenied, StorageFull, Unsupported};
    let minute = std::time::Duration::from_secs(60);
    let mut outcomes = [Err(PermissionDenied.into()), Err(std::io::Error::from_raw_os_error(32)), Ok(())].into_iter();
    assert!(writing::patiently(minute, || outcomes.next().unwrap()).is_ok());
    assert!(writing::patiently(minute, || Err(StorageFull.into())).is_err());
    assert!(writing::is_unsupported(&Unsupported.into()) && !writing::is_unsupported(&StorageFull.into()));
}
