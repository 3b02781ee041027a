//! The program on a machine with little memory, a full disk, a terminal, or no display.

use crate::folder::{Folder, assert_says, finish};
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

/// `plenum LINE`, after the shell has run `setup`.
fn after(folder: &Folder, setup: &str, line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{setup}; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_plenum")]);
    command.current_dir(folder.path("")).env("PLENUM_HOME", folder.path("home"));
    command
}

/// Each process gets 1 GB of memory and 20 s of processor time. Threads reserve memory, so there are two.
fn capped(folder: &Folder, line: &str) -> Command {
    after(folder, "ulimit -d 1000000; ulimit -t 20; export RAYON_NUM_THREADS=2 PLENUM_MESH_STACK=16384", line)
}

#[test]
fn files_past_the_limits_are_refused_under_a_cap_on_memory_and_time() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.ifc")).unwrap().set_len(3 << 30).unwrap();
    let mut archive = zip::ZipWriter::new(std::fs::File::create(folder.path("bomb.ifczip")).unwrap());
    archive.start_file("a.ifc", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&vec![b' '; 40 << 20]).unwrap();
    archive.finish().unwrap();
    let brackets = format!("#7=IFCDIRECTION({}", "(".repeat(5_000_000));
    folder.write("deep.ifc", &folder.read("void.ifc").replace("#7=IFCDIRECTION(", &brackets));
    folder.write("deep.plenum", &format!(r#"{{"elements": {}"#, "[".repeat(5_000_000)));
    let cases = [
        ("huge.ifc", "limit of 2 GiB"),
        ("bomb.ifczip", "500 times its packed size"),
        ("deep.ifc", "limit of 32"),
        ("deep.plenum", "cut short"),
    ];
    for (name, cause) in cases {
        let [_, message] = finish(&mut capped(&folder, &format!("check {name}")), 2);
        assert_says(&message, name);
        assert_says(&message, cause);
    }
}

/// Meshing this element would take 2.6 GB.
#[test]
fn an_element_past_the_triangle_limit_is_listed_under_the_cap_and_the_rest_are_checked() {
    let folder = Folder::new();
    let faces = format!(
        "#90=IFCCARTESIANPOINTLIST3D(((0.,0.,0.),(1.,0.,0.),(0.,1.,0.)));#91=IFCTRIANGULATEDFACESET(#90,$,$,({}(1,2,3)),$);#50=",
        "(1,2,3),".repeat(5_000_000)
    );
    let model = folder.read("void.ifc").replace("'SweptSolid',(#43)", "'Tessellation',(#91)").replace("#50=", &faces);
    folder.write("heavy.ifc", &model);
    let [report, _] = finish(&mut capped(&folder, "check heavy.ifc"), 1);
    assert_says(&report, "more triangles than the limit of 5 million");
    assert_says(&report, "1 clash (1 hard), 1 open, among 2 elements");
}

#[test]
fn thousands_of_coincident_elements_give_a_result_under_the_cap() {
    let folder = Folder::new();
    let boxes = vec![r#"{"min": [0, 0, 0], "max": [1, 1, 1]}"#; 5000].join(",");
    folder.write("stack.json", &format!(r#"{{"elements": [{boxes}]}}"#));
    assert_says(&finish(&mut capped(&folder, "check stack.json"), 1)[0], "4,999 duplicate");
}

/// With this little stack, the library overflows on an ordinary model.
#[test]
fn a_stack_overflow_in_the_ifc_library_is_an_ordinary_error() {
    let folder = Folder::new();
    // Only what follows an alignment goes to the library.
    folder.write("void.ifc", &folder.read("void.ifc").replace("#19=IFCLOCALPLACEMENT", "#19=IFCLINEARPLACEMENT"));
    let [_, message] = finish(folder.command("check void.ifc").env("PLENUM_MESH_STACK", "24"), 2);
    assert_says(&message, "void.ifc: the IFC library ran out of stack");
}

/// Commands that each write over a file in `out`, with that file.
const WRITERS: [(&str, &str); 5] = [
    ("review out/job.plenum --clash 1 --comment Seen", "out/job.plenum"),
    ("check void.ifc -o out/report.html", "out/report.html"),
    ("check void.ifc -o out/report.bcf", "out/report.bcf"),
    ("export out/job.plenum --changes out/changes.csv", "out/changes.csv"),
    ("export out/job.plenum --ifc out", "out/void.ifc"),
];

/// Runs every writer as `hindered` has it, and checks the message and that `out` is as it was.
fn assert_nothing_is_lost(cause: &str, hindered: impl Fn(&Folder, &str) -> Command) {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.run("move void.ifc --element first --by 0,0,-0.05 -o out/job.plenum", 0);
    WRITERS.iter().for_each(|(line, _)| _ = folder.command(line).output().unwrap());
    // A file that would come out the same is not written again.
    folder.run("move out/job.plenum --element first --by 0,0,-0.01 -o out/job.plenum", 0);
    let contents = || {
        let paths = std::fs::read_dir(folder.path("out")).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect::<std::collections::BTreeMap<_, _>>()
    };
    let before = contents();
    assert_eq!(before.len(), WRITERS.len() + 1, "with the receipt for the copy");
    for (line, name) in WRITERS {
        let [_, message] = finish(&mut hindered(&folder, line), 2);
        assert_says(&message, &format!("{name}: could not be written ({cause}"));
        assert!(contents() == before, "{line}");
    }
    std::fs::set_permissions(folder.path("out"), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn a_disk_that_takes_no_more_leaves_every_old_file_whole() {
    assert_nothing_is_lost("File too large", |folder, line| after(folder, "trap '' XFSZ; ulimit -f 0", line));
    assert_says(&Folder::new().run("check six.json -o /dev/full", 2)[1], "No space left on device");
}

#[test]
fn a_read_only_folder_leaves_every_old_file_whole() {
    const CAP_DAC_OVERRIDE: libc::c_ulong = 1;
    assert_nothing_is_lost("Permission denied", |folder, line| {
        let mut command = after(folder, "chmod a-w out", line);
        // Root writes anywhere unless it gives this up. For other users the call fails, and is not needed.
        let give_up_overriding = || {
            // SAFETY: the call takes only numbers.
            unsafe { libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) };
            Ok(())
        };
        // SAFETY: the closure makes one system call, and neither allocates nor locks.
        unsafe { command.pre_exec(give_up_overriding) };
        command
    });
}

/// The file size limit kills the program part of the way through its write.
#[test]
fn a_save_killed_halfway_leaves_the_project_whole_and_the_next_one_tidies_up() {
    let folder = Folder::new();
    folder.run("check six.json --save job.plenum", 1);
    let before = folder.read("job.plenum");
    let status = after(&folder, "ulimit -f 1", "review job.plenum --clash 1 --status approved").status().unwrap();
    assert_eq!((status.code(), folder.read("job.plenum")), (None, before));
    assert_eq!(folder.hidden_files().len(), 2);
    folder.run("review job.plenum --clash 1 --status approved", 0);
    assert_eq!(folder.hidden_files(), Vec::<String>::new());
}

#[test]
fn progress_shows_on_a_terminal_and_nowhere_else() {
    let folder = Folder::new();
    let (mut screen, mut terminal) = (0, 0);
    let size = libc::winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: the pointers are valid or null, and each new descriptor gets one owner.
    let [mut screen, terminal] = unsafe {
        assert_eq!(libc::openpty(&mut screen, &mut terminal, std::ptr::null_mut(), std::ptr::null(), &size), 0);
        [screen, terminal].map(|descriptor| std::fs::File::from_raw_fd(descriptor))
    };
    let mut command = folder.command("check void.ifc");
    let [report, _] = finish(command.env("TERM", "xterm").stderr(terminal.try_clone().unwrap()), 1);
    // The line marks the end, so that reading stops whether or not there was a bar.
    (&terminal).write_all(b"$").unwrap();
    let mut shown = Vec::new();
    while !shown.ends_with(b"$") {
        let mut piece = [0; 4096];
        let length = screen.read(&mut piece).unwrap();
        shown.extend(&piece[..length]);
    }
    assert_says(&String::from_utf8_lossy(&shown), "% ");
    assert_eq!(folder.run("check void.ifc", 1), [report, String::new()]);
}

#[test]
fn the_cache_goes_in_the_usual_folder() {
    let folder = Folder::new();
    let mut command = folder.command("check void.ifc");
    finish(command.env_remove("PLENUM_HOME").env_remove("XDG_CACHE_HOME").env("HOME", folder.path("user")), 1);
    let entries = std::fs::read_dir(folder.path("user/.cache/plenum")).unwrap();
    let mut endings: Vec<_> = entries.map(|entry| entry.unwrap().path().extension().unwrap().to_owned()).collect();
    endings.sort();
    assert_eq!(endings, ["meshes", "results"]);
}

#[test]
fn with_no_display_one_sentence_points_to_check() {
    let [_, message] = Folder::new().run("void.ifc", 2);
    assert_says(&message, "`plenum check`");
    assert_eq!(message.lines().count(), 1);
}
