//! Plans, sections and measuring in the real window.

use crate::driver::Window;

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_plan_is_opened_a_duct_is_dragged_in_a_section_and_its_gap_is_measured() {
    let window = Window::open(&[]);
    window.click("Plan");
    window.click("Plan of Level 2");
    assert!(window.label("Tag: ").contains("  u/s "));
    window.screenshot("plan");
    window.click("Marker of issue 1");
    window.see("Hard conflict");
    window.click("The building in 3D");
    assert!(window.label("Key plan: ").ends_with("Level 2"));

    window.xdo("key k");
    window.see("Duct 350 × 300, underside 3460 mm above Level 2");
    window.pull("The run in the section", [0, 26]);
    window.see("1 fixed, 0 new, 0 remaining");
    window.screenshot("section");
    window.xdo("key Escape");
    window.xdo("mouseup 1");
    window.see("20 clashes");
    window.click("Close");

    // The duct is 160 mm into the beam.
    window.xdo("key shift+d");
    window.see("Measured: no gap");
    window.xdo("key g");
    window.enter("z-200");
    window.see("Measured: 40 mm");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn one_key_makes_the_building_solid_and_the_palette_switches_shading() {
    let window = Window::open(&[]);
    window.see("Marker of issue");
    let light = |name: &str| window.screenshot(name).into_iter().map(u64::from).sum::<u64>();
    window.xdo("key Home");
    let see_through = light("see-through");
    window.xdo("key u");
    let solid = light("solid");
    assert!(solid > see_through + see_through / 20, "{see_through} {solid}");

    window.xdo("key ctrl+k");
    window.see("Type a command");
    window.enter("smooth");
    assert_ne!(light("shaded"), solid);
    window.see("20 clashes");
}
