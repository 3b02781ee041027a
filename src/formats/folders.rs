//! Where settings, autosaves and the cache live.

use std::path::PathBuf;

/// `PLENUM_HOME` puts everything under one folder, for portable installs and tests.
fn folder(name: &str, usual: fn(&directories::ProjectDirs) -> &std::path::Path) -> PathBuf {
    let platform = || directories::ProjectDirs::from("", "", "Plenum").map(|folders| usual(&folders).to_path_buf());
    let chosen = std::env::var_os("PLENUM_HOME").map(|home| PathBuf::from(home).join(name));
    chosen.or_else(platform).unwrap_or_else(|| std::env::temp_dir().join("plenum").join(name))
}

pub fn settings() -> PathBuf {
    folder("settings", directories::ProjectDirs::config_dir)
}

pub fn data() -> PathBuf {
    folder("data", directories::ProjectDirs::data_local_dir)
}

pub fn cache() -> PathBuf {
    folder("cache", directories::ProjectDirs::cache_dir)
}
