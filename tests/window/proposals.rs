//! Adding and removing elements, quick hands, and a lost graphics device.

use crate::driver::Window;

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn the_duplicate_column_is_deleted_and_the_next_export_confirms_it() {
    let window = Window::open(&[]);
    window.click("1 duplicate");
    window.click("#20 Column");
    window.click("Delete");
    window.see("Column 400x400: fix-proposed");
    window.click("Changes");
    assert!(window.label("Change: Column").contains("Delete it"));
    window.screenshot("removal");
    window.click("Export edited IFC…");
    window.give_path("edited");
    window.click("File");
    window.click("Replace a model");
    window.click("structure.ifc…");
    window.give_path("edited/structure.ifc");
    window.see("1 proposed removal confirmed");
    window.click("Clashes");
    window.see("Column 400x400: resolved");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn adding_a_box_draws_no_chunk_and_gives_the_picture_that_drawing_them_all_does() {
    let window = Window::open(&[]);
    window.see("20 clashes");
    // With a section box on, the rest is not ghosted to show the new box, which would change the whole view.
    let at_first = window.chunks_drawn();
    window.xdo("key b");
    window.until("the cut to be drawn", || (window.chunks_drawn() > at_first).then(|| window.rest()));
    let before = window.chunks_drawn();
    window.xdo("key ctrl+b");
    window.see("551 elements");
    window.xdo("key Escape");
    let patched = window.screenshot("patched");
    assert_eq!(window.chunks_drawn(), before);
    window.xdo("key o");
    window.xdo("key o");
    assert!(window.chunks_drawn() > before);
    // An edge that two slabs share takes the shade of whichever is drawn last.
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 15);
    let different = patched.chunks(3).zip(window.screenshot("redrawn").chunks(3)).filter(differs).count();
    assert!(different < 200, "{different} pixels differ");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_press_or_a_click_in_the_instant_that_the_pointer_arrives_goes_where_it_is() {
    let window = Window::open(&[]);
    window.click("Try the demo");
    window.click("Changes");
    for _ in 0..4 {
        let [x, y] = window.see("Move along Z");
        window.xdo(&format!(
            "mousemove {x} {y} mousedown 1 mousemove {} {} mouseup 1 mousemove 700 600",
            x + 25,
            y + 50
        ));
        let change = window.label("Change: Duct 350 × 300");
        assert!(change.contains("Move it down") && change.contains(" mm. Underside"), "{change}");
        window.xdo("key ctrl+z");
        window.click("Element");
        let [x, y] = window.see("Clash");
        window.xdo(&format!("mousemove {x} {y} click 1 mousemove 700 600"));
        window.see("Shadows of their boxes");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn losing_the_graphics_device_keeps_the_work_and_says_what_happened() {
    let mut window = Window::open(&[]);
    window.click("Try the demo");
    window.xdo("key g");
    window.enter("z-200");
    window.see("19 clashes");
    window.lose_device();
    window.see("The graphics device stopped working");
    window.see("19 clashes");
    assert!(window.screenshot("recovered").chunks(3).any(|rgb| rgb[0] > 150 && rgb[2] < 70));

    // A second loss so soon ends the program, and the work waits for the next start.
    window.lose_device();
    assert_eq!(window.exit_status(), Some(2));
    window.restart(&[]);
    window.click("Recover");
    window.see("19 clashes");
}
