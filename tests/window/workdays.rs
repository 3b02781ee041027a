//! The designer's, the reviewer's and the instructor's day, on the demo.

use crate::driver::Window;

/// How many pixels in the middle of the view have the colour of a hard clash.
pub fn orange(screen: &[u8]) -> usize {
    let is_in_view = |index: usize| (330..940).contains(&(index % 1280)) && (200..620).contains(&(index / 1280));
    screen
        .chunks(3)
        .enumerate()
        .filter(|(index, rgb)| is_in_view(*index) && rgb[0] > 150 && rgb[0] / 2 > rgb[1] && rgb[2] < 70)
        .count()
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_designer_drags_a_duct_out_of_a_beam_and_hands_the_change_back() {
    let window = Window::open(&[]);
    window.see("20 clashes");
    assert!(orange(&window.screenshot("demo")) > 500);
    window.click("Model");
    window.click("Lock structure.ifc");
    window.see("Unlock structure.ifc");
    window.click("Clashes");
    window.click("plumbing.ifc");
    window.see("6 open in 4 decisions");
    window.click("plumbing.ifc");
    window.click("Try the demo");
    window.see("Hard conflict");
    assert!(orange(&window.screenshot("clash")) > 20_000);
    window.xdo("key k");
    window.see("mm above Level 2");
    window.xdo("key k");

    window.pull("Move along Z", [0, 58]);
    window.see("1 fixed, 0 new, 0 remaining");
    assert!(orange(&window.screenshot("drag")) < 2000);
    window.xdo("key Escape");
    window.xdo("mouseup 1");
    window.see("20 clashes");
    window.pull("Move along Z", [0, 58]);
    window.xdo("mouseup 1");
    window.see("19 clashes");
    window.xdo("key ctrl+z");
    window.see("20 clashes");
    assert!(orange(&window.screenshot("clash")) > 20_000);

    window.xdo("key g");
    window.enter("z-200");
    window.see("19 clashes");
    window.list_issues();
    window.click("Issue 3:");
    window.see("Issue 3: Duct");
    window.see("Fix for issue 3");
    window.click("More fixes");
    window.see("Only this clash");
    window.xdo("mousemove 1100 200");
    while window.see("Where it fits")[1] > 600 {
        window.xdo("click 5");
    }
    let [x, y] = window.see("Where it fits");
    window.xdo(&format!("mousemove {x} {}", y + 30));
    window.xdo("click 1");
    window.see("18 clashes");
    window.xdo("key ctrl+z");
    window.xdo("key w");
    window.xdo("click --repeat 20 4");
    window.click("Suggestion 1: Move down");
    window.see("18 clashes");
    window.click("Changes");
    window.see("Move it down 200 mm");
    window.click("Clashes");
    window.click("Resolve");
    window.click("Proposal 1:");
    window.click("Accept all");
    window.click("Done");
    window.see("4 clashes");
    window.click("Export change list as CSV…");
    window.see("No file dialog service");
    window.xdo("key Return");
    assert!(std::fs::read_to_string(window.path("changes.csv")).unwrap().contains(",0,0,-200,0,"));

    // The author makes the changes, and the next export confirms them.
    window.click("Export edited IFC…");
    window.give_path("edited");
    window.click("File");
    window.click("Replace a model");
    window.click("hvac.ifc…");
    window.give_path("edited/hvac.ifc");
    window.click("Clashes");
    window.see("Beam I400: resolved");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_reviewer_decides_by_keyboard_survives_a_crash_and_takes_a_new_export() {
    let mut window = Window::open(&[]);
    window.see("20 clashes");
    window.xdo("key F2");
    window.see("The extent of every model meets");
    window.click("Close");
    window.click("Model");
    window.click("Rules");
    window.click("Add a rule");
    window.click("Remove Everything");
    window.see("9 clashes");
    window.xdo("key ctrl+z");
    window.click("Clashes");
    window.list_issues();
    ["n", "4", "n", "3"].into_iter().for_each(|key| window.xdo(&format!("key {key}")));
    window.click("Issue");
    window.click("Add a comment, then Enter");
    window.enter("Sleeve");
    window.see("15 open");
    window.screenshot("review");
    // A file that is still being written has no ending, and would be lost with the program.
    let is_safe = |entry: std::fs::DirEntry| {
        entry.path().extension().is_some_and(|ending| ending == "plenum")
            && std::fs::read_to_string(entry.path()).is_ok_and(|text| text.contains("Sleeve"))
    };
    window.until("the autosave", || {
        std::fs::read_dir(window.path("home/data/autosave")).ok()?.flatten().any(is_safe).then_some(())
    });
    window.restart(&[]);
    assert!(window.label("unsaved work on ").contains(".ifc"));
    window.click("Recover");
    // What is approved has gone to the end of the list.
    window.xdo("mousemove 150 500 click --repeat 10 5");
    window.see("Beam I400: approved");
    window.xdo("click --repeat 10 4");

    window.xdo("key ctrl+s");
    window.give_path("job");
    for (command, name) in [("Export BCF 2.1…", "clashes.bcf"), ("Export HTML report…", "clashes.html")] {
        window.click("Export");
        window.click(command);
        window.give_path(name);
        window.see(&format!("Wrote 16 clashes to {name}"));
    }
    window.click("Export");
    window.click("Export clashes as CSV…");
    window.give_path("clashes.html");
    window.see("Replace this file?");
    window.click("Cancel");
    assert!(std::fs::read_to_string(window.path("clashes.html")).unwrap().contains("</span> Sleeve</p>"));

    let model = window.path("home/data/demo/architecture.ifc");
    std::fs::write(&model, std::fs::read_to_string(&model).unwrap() + "\n").unwrap();
    window.click("Reload");
    window.see("0 new, 20 persisting");
    window.see("Concrete beam 900: reviewed");

    // The meeting, and what goes out after it.
    window.click("Issue 3:");
    window.xdo("key a F11");
    window.click("Who is to fix it");
    window.enter("Ventilation");
    window.xdo("key shift+d");
    window.see("Measured: no gap");
    window.xdo("key shift+i");
    window.enter("Hatch");
    window.see("2 of 2");
    window.xdo("key F11");
    window.click("Trend");
    window.see("Round 1: 15 open");
    window.click("Openings");
    window.click("Export openings as IFC voids…");
    window.give_path("voids");
    window.see("Wrote 3 openings to voids.ifc");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn an_instructor_drags_a_rectangle_and_then_explains_a_real_clash() {
    let window = Window::open(&["lesson", "shadows"]);
    window.see("gap 0.09 m");
    window.click("Show all");
    window.screenshot("lesson");
    window.pull("Drag B", [-60, 40]);
    window.xdo("mouseup 1");
    window.see("The shadows overlap on every axis");
    window.click("Hide the answer");
    window.click("No");
    window.xdo("key --repeat 4 --delay 200 space");
    window.see("|d · L| = |");
    window.see("What do you think?");
    window.xdo("key a");
    window.see("✓ Right.");
    window.click("Export view as PNG…");
    window.give_path("view");
    window.see("Saved view.png");
    assert!(std::fs::metadata(window.path("view.png")).unwrap().len() > 5000);

    window.click("Back to the model");
    window.click("Try the demo");
    window.see("20 clashes");
    window.xdo("key n");
    window.click("Show to a class");
    window.click("Hide the answer");
    window.see("Is there a gap on the chosen axis?");
    window.xdo("key F11");
    window.xdo("key a");
    window.see("To part the shadows, push = ");
    window.screenshot("class");
    window.xdo("key x");
    window.click("To the end");
    window.see("the real shapes need a move of 160 mm");

    window.click("Learn");
    window.click("Exercises");
    window.click("Save a worksheet");
    window.give_path("homework");
    window.see("Saved homework.html");
}
