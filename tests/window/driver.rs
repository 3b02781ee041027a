//! Runs the real window under Xvfb, and drives it with real mouse and key events.

use serde_json::Value;
use std::cell::Cell;
use std::io::BufRead;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(40);

pub struct Window {
    folder: tempfile::TempDir,
    display: String,
    server: Child,
    program: Option<Child>,
    /// The frame at which the window was last found to rest.
    rested_at: Cell<Option<u64>>,
    /// Variables for the next start of the program.
    pub environment: Vec<(&'static str, &'static str)>,
}

impl Window {
    pub fn open(arguments: &[&str]) -> Self {
        Self::open_on([1280, 720], arguments)
    }

    pub fn open_on([width, height]: [u32; 2], arguments: &[&str]) -> Self {
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", &format!("{width}x{height}x24"), "-noreset"])
            .stdout(Stdio::piped())
            .spawn()
            .expect("Xvfb is installed");
        let number = std::io::BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let mut window = Self {
            folder: tempfile::tempdir().unwrap(),
            display: format!(":{number}"),
            server,
            program: None,
            rested_at: Cell::new(None),
            environment: Vec::new(),
        };
        // Pictures for the manual are worth the slower, smoother drawing.
        if std::env::var_os("PLENUM_SCREENSHOTS").is_some() {
            std::fs::create_dir_all(window.path("home/settings")).unwrap();
            std::fs::write(window.path("home/settings/settings.json"), r#"{"smooth": true, "author": ""}"#).unwrap();
        }
        window.restart(arguments);
        window
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn plenum(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plenum"));
        command
            .args(arguments)
            .current_dir(self.folder.path())
            .env("DISPLAY", &self.display)
            .env("PLENUM_HOME", self.path("home"));
        // With no session bus and no zenity there is no file dialog, so paths are typed.
        command
            .env("XDG_RUNTIME_DIR", self.folder.path())
            .env("PLENUM_WIDGETS", self.path("widgets.json"))
            .env("PATH", "")
            .envs(self.environment.iter().copied())
            .env_remove("DBUS_SESSION_BUS_ADDRESS");
        command
    }

    fn kill(&mut self) {
        if let Some(mut program) = self.program.take() {
            program.kill().and_then(|()| program.wait()).ok();
        }
    }

    /// Kills the program as a crash would, and starts it again.
    pub fn restart(&mut self, arguments: &[&str]) {
        self.kill();
        self.rested_at.set(None);
        std::fs::remove_file(self.path("widgets.json")).ok();
        self.program = Some(self.plenum(arguments).spawn().unwrap());
        self.see("Help");
        self.xdo("search --sync --name Plenum windowfocus --sync");
    }

    pub fn until<T>(&self, what: &str, mut found: impl FnMut() -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            if let Some(value) = found() {
                return value;
            }
            assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}: {:?}", self.state());
            std::thread::sleep(Duration::from_millis(40));
        }
    }

    fn state(&self) -> Option<Value> {
        serde_json::from_slice(&std::fs::read(self.path("widgets.json")).ok()?).ok()
    }

    /// Waits until the window has stopped drawing, and returns how many frames it has drawn.
    pub fn rest(&self) -> u64 {
        let frames = self.until("the window to rest", || {
            let before = self.state().filter(|state| state["busy"] == false)?;
            std::thread::sleep(Duration::from_millis(350));
            (self.state()? == before).then(|| before["frame"].as_u64())?
        });
        self.rested_at.set(Some(frames));
        frames
    }

    /// Waits for a widget with this label, or else one that contains it.
    fn widget(&self, label: &str) -> Value {
        self.until(label, || {
            if self.state()?["frame"].as_u64() != self.rested_at.get() {
                self.rest();
            }
            let state = self.state()?;
            let find = |fits: &dyn Fn(&str) -> bool| {
                state["widgets"].as_array()?.iter().find(|widget| widget["label"].as_str().is_some_and(fits))
            };
            find(&|text| text == label).or_else(|| find(&|text| text.contains(label))).cloned()
        })
    }

    /// Waits for a widget, and returns its middle.
    pub fn see(&self, label: &str) -> [i32; 2] {
        let rect = &self.widget(label)["rect"];
        [0, 1].map(|k| ((rect[k].as_f64().unwrap() + rect[k + 2].as_f64().unwrap()) / 2.0) as i32)
    }

    /// Waits for a widget, and returns the whole of its label.
    pub fn label(&self, part: &str) -> String {
        self.widget(part)["label"].as_str().unwrap().into()
    }

    pub fn chunks_drawn(&self) -> u64 {
        self.until("the count of chunks", || self.state()?["chunks_drawn"].as_u64())
    }

    /// Destroys the program's graphics device, in a frame that the pointer causes.
    pub fn lose_device(&self) {
        std::fs::write(self.path("widgets.lose"), "").unwrap();
        let nudge =
            Command::new("xdotool").args(["mousemove_relative", "9", "9"]).env("DISPLAY", &self.display).status();
        assert!(nudge.unwrap().success());
    }

    /// Waits for the program to end.
    pub fn exit_status(&mut self) -> Option<i32> {
        let mut program = self.program.take().unwrap();
        self.until("the program to end", || program.try_wait().unwrap()).code()
    }

    pub fn xdo(&self, line: &str) {
        assert!(
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).status().unwrap().success()
        );
        self.rest();
    }

    pub fn click(&self, label: &str) {
        let [x, y] = self.see(label);
        self.xdo(&format!("mousemove {x} {y}"));
        self.xdo("click 1");
    }

    /// Of several widgets with one label, clicks the lowest in the left panel.
    pub fn click_lowest(&self, label: &str) {
        self.see(label);
        let state = self.until("the widgets", || self.state());
        let named = state["widgets"].as_array().unwrap().iter().filter(|widget| widget["label"] == label);
        let corners = named.map(|widget| [0, 1].map(|k| widget["rect"][k].as_f64().unwrap() as i32));
        let [x, y] = corners.filter(|[x, _]| *x < 280).max_by_key(|[_, y]| *y).unwrap();
        self.xdo(&format!("mousemove {} {}", x + 8, y + 8));
        self.xdo("click 1");
    }

    /// Clicks the tab of this name on the left. A menu can have the same name.
    pub fn open_tab(&self, name: &str) {
        let [_, y] = self.see("Openings");
        let state = self.until("the widgets", || self.state());
        let is_tab = |widget: &&Value| {
            widget["label"] == name
                && (widget["rect"][1].as_f64() < Some(y.into()))
                && widget["rect"][3].as_f64() > Some(y.into())
        };
        let left = state["widgets"].as_array().unwrap().iter().find(is_tab).unwrap()["rect"][0].as_f64().unwrap();
        self.xdo(&format!("mousemove {} {y}", left as i32 + 20));
        self.xdo("click 1");
    }

    /// Gives each issue a row, where the window opens on patterns.
    pub fn list_issues(&self) {
        for label in ["Filter and sort", "Group by pattern", "Group by issue", "Filter and sort"] {
            self.click(label);
        }
    }

    /// Presses on a widget and pulls, leaving the button down.
    pub fn pull(&self, label: &str, [right, down]: [i32; 2]) {
        let [x, y] = self.see(label);
        for line in [
            format!("mousemove {x} {y}"),
            "mousedown 1".into(),
            format!("mousemove {} {}", x + right / 2, y + down / 2),
            format!("mousemove {} {}", x + right, y + down),
        ] {
            self.xdo(&line);
        }
    }

    /// Types a word and Enter.
    pub fn enter(&self, text: &str) {
        self.xdo(&format!("type -- {text}"));
        self.xdo("key Return");
    }

    /// Answers the request for a file.
    pub fn give_path(&self, name: &str) {
        self.see("No file dialog service");
        self.enter(name);
    }

    /// The screen as red, green and blue bytes. With `PLENUM_SCREENSHOTS`, it is also saved in that folder.
    pub fn screenshot(&self, name: &str) -> Vec<u8> {
        let take = |target: &std::ffi::OsStr| {
            Command::new("import")
                .args(["-window", "root", "-depth", "8"])
                .arg(target)
                .env("DISPLAY", &self.display)
                .output()
                .unwrap()
                .stdout
        };
        std::env::var_os("PLENUM_SCREENSHOTS")
            .into_iter()
            .for_each(|folder| _ = take(PathBuf::from(folder).join(format!("{name}.png")).as_os_str()));
        take("rgb:-".as_ref())
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.kill();
        Command::new("kill").arg(self.server.id().to_string()).status().and_then(|_| self.server.wait()).ok();
    }
}
