//! A scratch folder to run the program in.

use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// It starts with `six.json` and `void.ifc` in it.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("six.json", include_str!("../fixtures/six.json"));
        folder.write("void.ifc", include_str!("../fixtures/void.ifc"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn hidden_files(&self) -> Vec<String> {
        let names =
            std::fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().file_name().display().to_string());
        names.filter(|name| name.starts_with('.')).collect()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plenum"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command.env("PLENUM_HOME", self.path("home")).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> [String; 2] {
        finish(&mut self.command(line), status)
    }

    #[track_caller]
    pub fn json(&self, line: &str, status: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json"), status)[0]).unwrap()
    }
}

/// Checks the exit status, and returns the standard output and the standard error.
#[track_caller]
pub fn finish(command: &mut Command, status: i32) -> [String; 2] {
    let output = command.output().unwrap();
    let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert_eq!(output.status.code(), Some(status), "{command:?}: {texts:?}");
    texts
}

#[track_caller]
pub fn assert_says(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "`{wanted}` is not in: {text}");
}
