//! A desktop with no Vulkan.

use crate::driver::Window;
use crate::workdays::orange;

#[test]
#[ignore = "needs Xvfb, xdotool and an OpenGL driver"]
fn with_opengl_alone_the_building_is_drawn_even_if_smoothing_was_on() {
    let mut window = Window::open(&["lesson"]);
    std::fs::create_dir_all(window.path("home/settings")).unwrap();
    std::fs::write(window.path("home/settings/settings.json"), r#"{"smooth": true}"#).unwrap();
    window.environment = vec![("VK_ICD_FILENAMES", "none"), ("VK_DRIVER_FILES", "none")];
    window.restart(&[]);
    window.click("Try the demo");
    window.see("Clash 5: hard conflict");
    assert!(orange(&window.screenshot("opengl")) > 20_000);
}
