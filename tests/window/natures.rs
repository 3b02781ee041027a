//! Natures and openings in the real window.

use crate::driver::Window;

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn openings_follow_a_drag_and_are_exported_as_provisions() {
    let window = Window::open(&[]);
    window.see("16 issues");
    window.see("Ducts on Level 2 are 60 to 160 mm too high for the beams");
    window.click("Openings");
    window.xdo("key n");
    window.see("Opening O-10: 700 × 350");
    window.screenshot("openings");
    let before = window.label("Opening O-10  ");
    window.xdo("key 4");
    window.see(&before.replace("new", "approved"));

    window.click("Take equipment");
    window.pull("Move along Z", [0, 150]);
    window.see("0 fixed");
    window.xdo("key Escape");
    window.xdo("mouseup 1");

    window.click("Export openings as IFC voids…");
    window.give_path("voids");
    window.see("Wrote 3 openings to voids.ifc");
    window.xdo("key ctrl+shift+o");
    window.give_path("voids.ifc");
    window.see("Provisions: 3 covered, 0 too small, 0 unused");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn issues_are_chosen_by_a_box_in_plan_and_set_aside_from_the_list() {
    let window = Window::open(&[]);
    window.see("16 issues");
    window.xdo("key y");
    for line in [
        "mousemove 330 80",
        "keydown shift",
        "mousedown 1",
        "mousemove 600 400",
        "mousemove 940 680",
        "mouseup 1",
        "keyup shift",
    ] {
        window.xdo(line);
    }
    window.see("Decision for all");
    window.xdo("key Escape");

    window.xdo("key ctrl+a");
    window.xdo("key 4");
    window.see("Mark these as approved?");
    window.screenshot("bulk");
    window.click("Cancel");
    window.xdo("key Escape");

    let [x, y] = window.see("Issue 15:");
    window.xdo(&format!("mousemove {x} {y}"));
    window.xdo("click 3");
    window.see("Select all");
    window.xdo("key Escape");
    window.xdo("key 5");
    window.enter("Old");
    window.see("Reason: Old");
    window.see("15 issues");
    window.click("Bring back");
    window.see("16 issues");
}
