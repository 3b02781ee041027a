use crate::driver::Window;

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_scene_is_typed_and_reopened_and_an_exercise_is_marked() {
    let mut window = Window::open(&["lesson", "hierarchies"]);
    window.click("Whole level");
    window.click("Whole level");
    window.see("so the pair is pruned");
    window.screenshot("hierarchies");
    window.click("Type the scene");
    window.click("B middle Z");
    window.enter("3");
    window.see("and 0 exact tests");
    window.click("Save scene…");
    window.give_path("mine");
    window.see("Saved mine.plenum");

    window.restart(&["mine.plenum"]);
    window.see("1 box test and 0 exact tests");
    window.click("Learn");
    window.click("12. Exercises");
    window.click("The seed");
    window.enter("7");
    window.click("Your answer");
    window.enter("-0.57");
    window.see("✓ Right.");
    window.click("Save a worksheet…");
    window.give_path("sheet");
    window.see("Saved sheet.html");
}
