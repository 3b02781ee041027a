//! The window, while someone else works on the same project.

use crate::driver::Window;

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn anothers_save_is_noticed_and_recovered_work_is_merged_with_it() {
    let mut window = Window::open(&[]);
    window.click("All");
    window.xdo("key ctrl+s");
    window.give_path("job");
    let review = |window: &Window, clash: &str, status: &str| {
        let output = window.plenum(&["review", "job.plenum", "--clash", clash, "--status", status]).output().unwrap();
        assert!(output.status.success());
    };
    review(&window, "7", "approved");
    window.see("job.plenum changed on disk");
    window.click("Reload");
    window.see("Concrete beam 900: approved");

    window.click("#1 Extract duct");
    window.xdo("key 4");
    let is_safe = |entry: std::fs::DirEntry| {
        std::fs::read_to_string(entry.path()).is_ok_and(|text| text.matches("approved_as").count() == 2)
    };
    window.until("the autosave", || {
        std::fs::read_dir(window.path("home/data/autosave")).ok()?.flatten().any(is_safe).then_some(())
    });
    review(&window, "1", "reviewed");
    review(&window, "7", "active");
    window.restart(&[]);
    assert!(window.label("unsaved work on ").contains("job.plenum"));
    window.click("Recover");
    window.xdo("key ctrl+s");
    window.see("clash 1 (approved here, reviewed there)");
    window.screenshot("conflict");
    window.click("Keep mine");
    window.click("All");
    window.see("Beam I400: approved");
    window.see("Concrete beam 900: active");
}
