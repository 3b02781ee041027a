//! The demo's laboratory, where no plain move helps.

use crate::driver::Window;

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn an_offset_is_pulled_under_a_beam_and_a_duct_is_flattened() {
    let window = Window::open(&[]);
    window.see("20 clashes");
    window.list_issues();
    window.click("Laboratory supply");
    window.xdo("key j");
    window.pull("Offset along Z", [0, 60]);
    window.see("1 fixed, 0 new, 0 remaining");
    window.screenshot("offset");
    window.xdo("mouseup 1");
    window.see("19 clashes");

    window.click("Fume extract");
    window.see("Suggestion 1: Resize");
    window.xdo("key m w");
    window.screenshot("fix");
    window.click("Suggestion 1: Resize");
    window.see("18 clashes");
    window.click("Changes");
    assert!(window.label("Change: Duct 500 × 300").contains("with 4 new fittings"));
    window.screenshot("changes");
    window.click("Export drawings as PDF…");
    window.give_path("drawings.pdf");
    window.see("Wrote the drawings");
    assert!(std::fs::read(window.path("drawings.pdf")).unwrap().starts_with(b"%PDF"));
    window.click("Export a script for Revit…");
    window.give_path("revit");
    window.see("Wrote the script");
    assert!(window.path("revit/fixes.json").is_file());
    window.click("Fix 1");
    window.see("1 of 2 fixes redone");
    window.xdo("key ctrl+z");
    window.xdo("key ctrl+z");
    window.xdo("key ctrl+z");
    window.see("20 clashes");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn an_underside_is_typed_and_a_branch_is_redrawn_under_its_beam() {
    let window = Window::open(&[]);
    window.list_issues();
    window.click("Laboratory supply");
    window.xdo("key j");
    window.click("whole run");
    window.enter("2900");
    window.see("1 fixed, 0 new, 0 remaining");
    window.see("19 clashes");

    window.click("Issue 5:");
    window.xdo("key k");
    window.click("Along");
    let [x, y] = window.see("In the section: Leg 2");
    window.click("Draw a route");
    for [right, down] in [[-220, 0], [-160, 35], [80, 35], [140, 0]] {
        window.xdo(&format!("mousemove {} {}", x + right, y + down));
        window.xdo("click 1");
    }
    window.see("18 clashes");
    window.click("Changes");
    assert!(window.label("Change: Duct 500 × 300").contains("6620 mm +X, underside 2900 mm"));
    assert!(window.label("Change: Duct 400 × 300").contains("a new 30° elbow"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn an_offset_is_compared_and_the_whole_demo_is_resolved() {
    let window = Window::open(&[]);
    window.see("20 clashes");
    window.click("Changes");
    window.click("Resolve");
    window.see("16 before, 0 after");
    window.click("Offset down");
    window.see("19 clashes");
    window.see("The proposal from the side");
    window.screenshot("resolve");
    window.click("Before");
    window.see("20 clashes");
    window.click("Accept");
    window.see("1 accepted");
    window.click("Accept all");
    window.see("4 clashes");
    window.xdo("key ctrl+z");
    window.see("19 clashes");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_run_shows_its_joints_and_one_is_parted_by_hand() {
    let window = Window::open(&[]);
    window.list_issues();
    window.click("Laboratory supply");
    window.click("Element");
    window.see("Run: air");
    window.click(" joints");
    window.see("Their ports are connected");
    window.screenshot("run");
    window.click("Part…");
    window.click("Part these two");
    window.see("Open end of");
    window.xdo("key ctrl+z");
    window.see("Undone: Part");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_run_of_the_corridor_is_dragged_to_a_second_layer_in_its_cross_section() {
    let window = Window::open(&[]);
    window.list_issues();
    window.click("Corridor supply");
    window.xdo("key k");
    window.xdo("key j");
    window.pull("In the corridor: Corridor tray", [0, 55]);
    window.see("1 fixed, 0 new, 0 remaining");
    window.xdo("mouseup 1");
    window.see("Layer 2");
    window.screenshot("corridor");
}
