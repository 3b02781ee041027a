use crate::driver::Window;

/// How many bytes of the 3D view differ by more than a shade. The key plan and the panels are left out.
fn difference(window: &Window, before: &[u8], name: &str) -> usize {
    let [x, y] = window.see("3D view").map(|middle| middle as usize);
    let now = window.screenshot(name);
    let rows = (y - 150..y + 150).map(|row| 3 * (row * 1280 + x - 150));
    rows.flat_map(|start| start..start + 900).filter(|&index| now[index].abs_diff(before[index]) > 8).count()
}

/// Leaves the pointer where it raises no tooltip, and returns the screen.
fn picture(window: &Window, name: &str) -> Vec<u8> {
    window.xdo("mousemove 900 8");
    window.screenshot(name)
}

fn orbit(window: &Window, right: i32) {
    let [x, y] = window.see("3D view");
    window.xdo(&format!("mousemove {x} {y} mousedown 3"));
    window.xdo(&format!("mousemove {} {}", x + right, y + 20));
    window.xdo("mouseup 3");
}

fn draw(window: &Window, keys: &str, by: [i32; 2]) {
    window.xdo(&format!("key {keys}"));
    window.pull("3D view", by);
    window.xdo("mouseup 1 key Escape");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_coordinator_builds_an_agenda_raises_an_issue_and_finds_every_view_again() {
    let mut window = Window::open(&[]);
    window.see("20 clashes");
    window.list_issues();
    window.xdo("key n");
    let framed = picture(&window, "meeting-framed");
    orbit(&window, 70);
    draw(&window, "shift+c", [-130, -90]);
    window.xdo("key a");
    window.click("Issue");
    window.click("Who is to fix it");
    window.enter("Ventilation");
    window.click("Pick a date");
    window.click("In a week");
    let mut views = vec![picture(&window, "meeting-first")];
    assert!(difference(&window, &framed, "meeting-first") > 10_000);

    window.xdo("key n");
    orbit(&window, -60);
    window.xdo("key b shift+d a");
    views.push(picture(&window, "meeting-second"));

    window.xdo("key Escape i f");
    draw(&window, "shift+a", [-80, 50]);
    window.xdo("key shift+i");
    window.enter("Hanger");
    views.push(picture(&window, "meeting-raised"));

    window.xdo("key Escape alt+h Home shift+v");
    window.enter("Whole");
    let named = picture(&window, "meeting-named");
    window.xdo("key ctrl+s");
    window.give_path("job");
    window.see("Saved");

    window.restart(&["job.plenum"]);
    window.open_tab("Meeting");
    window.see("3 issues, 2 without owner or date");
    for (index, view) in views.iter().enumerate() {
        window.xdo("key n");
        window.xdo("mousemove 900 8");
        assert!(difference(&window, view, &format!("reopened-{index}")) < 300, "view {index} has changed");
    }
    window.xdo("key p p");
    picture(&window, "agenda");
    window.open_tab("Meeting");
    window.click("Views");
    window.click("Whole");
    assert!(difference(&window, &named, "views") < 300);

    window.xdo("key F11 n");
    window.see("1 of 3");
    window.pull("3D view", [25, 0]);
    window.xdo("mouseup 1 key Prior");
    picture(&window, "meeting");
    window.click("Leave meeting mode");
    window.see("20 clashes");
    window.click("Export");
    window.click("Take the agenda");
    window.click("Export");
    window.click("Export Excel workbook…");
    window.give_path("agenda");
    window.see("and 1 other issue of the agenda to agenda.xlsx");
}
