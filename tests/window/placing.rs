//! Placing a model, and an access zone, in the real window.

use crate::driver::Window;

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_model_far_above_is_placed_and_a_box_becomes_a_zone() {
    let mut window = Window::open(&[]);
    assert!(window.plenum(&["generate", "--elements", "300", "-o", "job"]).output().unwrap().status.success());
    let models =
        std::fs::read_dir(window.path("job")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let ducts =
        format!("job/{}", models.into_iter().find(|name| name.contains("hvac") || name.contains("duct")).unwrap());
    // The model's WorldCoordinateSystem lifts it.
    let text = std::fs::read_to_string(window.path(&ducts)).unwrap();
    let context = text.lines().find(|line| line.contains("=IFCGEOMETRICREPRESENTATIONCONTEXT(")).unwrap();
    let system = context.rsplit(',').nth(1).unwrap();
    let lifted = context.replace(&format!(",{system},"), ",#9000001,")
        + "\n#9000001=IFCAXIS2PLACEMENT3D(#9000002,$,$);\n#9000002=IFCCARTESIANPOINT((0.,0.,30.));";
    std::fs::write(window.path(&ducts), text.replace(context, &lifted)).unwrap();

    window.restart(&["job/*.ifc"]);
    window.see("the check is incomplete");
    window.click("Place it");
    window.screenshot("placing");
    window.click("Place it so");
    window.see("by hand");
    window.click("Done");
    assert!(!window.label(" clashes").contains("incomplete"));

    window.xdo("key ctrl+b");
    window.click("Element");
    window.click("Access zone");
    window.see("Access zone 1");
}
