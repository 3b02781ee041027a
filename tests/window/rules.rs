//! A firm's usual tests, its template and the levels, set up in the real window.

use crate::driver::Window;
use serde_json::{Value, json};

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn six_usual_tests_are_set_up_and_saved_as_a_template() {
    let window = Window::open(&[]);
    window.click("Model");
    window.click("Rules");
    window.click("Room above trays");
    window.click("Headroom in corridors");

    window.click("Add a rule");
    window.click("Usual tolerance");
    window.enter("10");
    window.click("Set A:");
    window.screenshot("rules");
    window.click("Set A:");

    window.click("Add a rule");
    for (set, kind) in [("Set A:", "pipe"), ("Set B:", "tray,cable")] {
        window.click(set);
        window.click("+ kind");
        window.enter(kind);
        window.click(set);
    }
    window.click("Usual clearance");
    window.enter("150");

    window.click("Everything");
    window.click("Only between files");
    window.click("Checked:");
    window.click("Except");
    window.click_lowest("Pipes");
    window.click_lowest("under");
    window.enter("25");
    window.click("Everything");

    window.click("Save as template");
    window.give_path("firm");
    window.see("Saved");
    let template: Value = serde_json::from_slice(&std::fs::read(window.path("firm.plenum")).unwrap()).unwrap();
    let sized = json!({"except": {"trades": ["pipes"], "size_below": 0.025}});
    let wanted = json!([
        {"name": "Room above trays", "a": {"kinds": ["tray", "tray fitting"]}, "b": {}, "clearance": 0.3, "direction": "above"},
        {"name": "Headroom in corridors", "a": {}, "b": {}, "headroom": 2.3, "rooms": ["corridor"]},
        {"name": "Ducts against structure", "a": {"trades": ["ducts"]}, "b": {"trades": ["structure"]}, "tolerance": 0.01},
        {"name": "New rule", "a": {"kinds": ["pipe"]}, "b": {"kinds": ["tray", "cable"]}, "clearance": 0.15},
        {"name": "Everything", "a": sized, "b": sized, "between_files": true},
    ]);
    assert_eq!(template["rules"], wanted);

    window.click("Levels");
    window.click("Add a level");
    window.see("set by hand");
}
