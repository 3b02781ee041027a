//! The window among other scripts, other screens, bad files and missing drivers.

use crate::driver::Window;

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn names_in_other_scripts_are_drawn_with_their_own_letters() {
    let mut window = Window::open(&["lesson"]);
    let mut picture = |name: &str| {
        let part =
            |id: &str, x: f64| serde_json::json!({"id": id, "name": name, "min": [x, 0, 0], "max": [x + 1.0, 1, 1]});
        let scene = serde_json::json!({"elements": [part("a", 0.0), part("b", 0.5)]});
        std::fs::write(window.path("scene.plenum"), scene.to_string()).unwrap();
        window.restart(&["scene.plenum"]);
        window.see(name);
        window.screenshot("scripts")
    };
    // Letters that no font has all come out as one box, so two such names give one picture.
    assert!(picture("\u{10fff0}\u{10fff1}") == picture("\u{10fff0}\u{10fff2}"));
    for [one, other] in [["风管", "横梁"], ["קורה", "צנור"], ["Труба", "Балка"]] {
        assert!(picture(one) != picture(other), "{one}");
    }
    picture("\u{10fff0}");
    window.see("no installed font has U+10FFF0");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn bad_files_and_a_stack_overflow_in_the_ifc_library_leave_unsaved_work_alone() {
    let mut window = Window::open(&[]);
    // The demo is in the cache by now, so only a model that is new meets the small stack.
    window.see("20 clashes");
    window.environment.push(("PLENUM_MESH_STACK", "24"));
    window.restart(&[]);
    window.xdo("key n");
    window.xdo("key g");
    window.enter("z-200");
    // Only what follows an alignment goes to the library.
    let civil = include_str!("../fixtures/void.ifc").replace("#19=IFCLOCALPLACEMENT", "#19=IFCLINEARPLACEMENT");
    std::fs::write(window.path("void.ifc"), civil).unwrap();
    std::fs::write(window.path("page.ifc"), "<!DOCTYPE html><html>").unwrap();
    for (name, message) in
        [("v*.ifc", "void.ifc: the IFC library ran out of stack"), ("page.ifc", "page.ifc: this is a web page")]
    {
        window.xdo("key ctrl+shift+o");
        window.give_path(name);
        window.see(message);
        window.see("19 clashes");
    }
    window.xdo("key ctrl+z");
    window.see("20 clashes");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn the_theme_and_layout_are_remembered_and_double_scale_doubles_them() {
    let mut window = Window::open_on([2560, 1440], &[]);
    window.click("Display");
    window.click("Dark theme");
    window.click("Model");
    window.click("Rules");
    let [view, _] = window.see("3D view");
    for line in ["mousemove 310 600", "mousedown 1", "mousemove 340 600", "mousemove 410 600", "mouseup 1"] {
        window.xdo(line);
    }
    let ([moved, _], [_, height]) = (window.see("3D view"), window.see("Add a rule"));
    assert!((moved - view - 50).abs() <= 2, "{view} {moved}");

    window.environment.push(("WINIT_X11_SCALE_FACTOR", "2"));
    window.restart(&[]);
    let doubled = [window.see("3D view")[0], window.see("Add a rule")[1]];
    assert!(
        (doubled[0] - 2 * moved).abs() <= 4 && (doubled[1] - 2 * height).abs() <= 6,
        "{doubled:?} {moved} {height}"
    );
    let corner = &window.screenshot("light")[3 * (2560 * 10 + 2500)..][..3];
    assert!(corner.iter().all(|&part| part > 220), "{corner:?}");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn no_graphics_adapter_gives_one_sentence_and_an_idle_window_stops_drawing() {
    let window = Window::open(&[]);
    window.see("20 clashes");
    let frames = window.rest();
    std::thread::sleep(std::time::Duration::from_secs(3));
    assert!(window.rest() <= frames + 3, "an idle window kept drawing");

    let without_drivers =
        ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"].map(|name| (name, "none"));
    let output = window.plenum(&[]).envs(without_drivers).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), message.lines().count()), (Some(2), 1), "{message}");
    assert!(message.contains("no graphics adapter") && message.contains("`plenum check`"));
}
