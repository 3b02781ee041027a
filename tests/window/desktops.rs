//! Desktops with no Vulkan, and with no X11.

use crate::driver::Window;
use crate::workdays::orange;
use std::process::{Child, Command, Stdio};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and an OpenGL driver"]
fn with_opengl_alone_the_building_is_drawn_even_if_smoothing_was_on() {
    let mut window = Window::open(&["lesson"]);
    std::fs::create_dir_all(window.path("home/settings")).unwrap();
    std::fs::write(window.path("home/settings/settings.json"), r#"{"smooth": true}"#).unwrap();
    window.environment = vec![("VK_ICD_FILENAMES", "none"), ("VK_DRIVER_FILES", "none")];
    window.restart(&[]);
    window.click("Try the demo");
    window.see("Hard conflict");
    assert!(orange(&window.screenshot("opengl")) > 20_000);
}

#[test]
#[ignore = "needs Xvfb, xdotool, Weston and a Vulkan driver"]
fn a_wayland_desktop_without_xwayland_opens_the_demo() {
    let window = Window::open(&["lesson"]);
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--use-pixman", "--shell=kiosk-shell.so", "--socket=desktop"]);
    let _weston = Running(weston.env("XDG_RUNTIME_DIR", window.path("")).stderr(Stdio::null()).spawn().unwrap());
    window.until("Weston's socket", || window.path("desktop").exists().then_some(()));

    let widgets = window.path("on-wayland.json");
    let mut plenum = window.plenum(&[]);
    plenum.env_remove("DISPLAY").env("WAYLAND_DISPLAY", "desktop").env("PLENUM_WIDGETS", &widgets);
    let _plenum = Running(plenum.spawn().unwrap());
    window.until("the demo's clashes", || {
        let state: serde_json::Value = serde_json::from_slice(&std::fs::read(&widgets).ok()?).ok()?;
        (state["busy"] == false && state["frame"].as_u64() > Some(5) && state.to_string().contains("20 clashes"))
            .then_some(())
    });
}
