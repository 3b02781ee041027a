//! Every kind of handle, pulled with the mouse.

use crate::driver::Window;

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn rings_turn_knobs_resize_squares_cut_and_a_slide_stops_at_contact() {
    let window = Window::open(&["lesson"]);
    let scene = r#"{"elements": [{"id": "crate", "min": [0, 0, 1], "max": [1, 1, 2]}, {"id": "floor", "min": [-1, -1, 0], "max": [2, 2, 0.2]}]}"#;
    std::fs::write(window.path("scene.plenum"), scene).unwrap();
    window.xdo("key ctrl+o");
    window.give_path("scene.plenum");
    window.click("Model");
    window.click("Search names");
    window.enter("crate");
    window.click("crate");
    let saved = || {
        window.xdo("mouseup 1");
        window.xdo("key ctrl+s");
        window.see("Saved");
        serde_json::from_slice::<serde_json::Value>(&std::fs::read(window.path("scene.plenum")).unwrap()).unwrap()
    };

    window.xdo("key t");
    window.pull("Move along Z", [0, 260]);
    let lowered = saved()["moves"][0]["by"][2].as_f64().unwrap();
    assert!((lowered + 0.8).abs() < 0.0011, "{lowered}");
    window.see("0 clashes");

    window.xdo("key s");
    window.pull("Resize + Z", [0, -50]);
    let element = &saved()["elements"][0];
    assert!(
        (element["min"][2].as_f64().unwrap() - 0.2).abs() < 0.0011 && element["max"][2].as_f64().unwrap() > 1.3,
        "{element}"
    );

    window.xdo("key r");
    window.pull("Turn about Z", [-50, 10]);
    let degrees = saved()["elements"][0]["rotation"][2].as_f64().unwrap();
    assert!(degrees.abs() >= 5.0 && degrees % 5.0 == 0.0, "{degrees}");

    window.xdo("key Escape");
    window.xdo("key b");
    let before = window.see("Section +Z");
    window.pull("Section +Z", [0, 40]);
    window.xdo("mouseup 1");
    window.xdo("mousemove 5 5");
    assert!((window.see("Section +Z")[1] - before[1] - 40).abs() <= 3);
}
