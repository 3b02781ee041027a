//! Checks that imports run one way through the layers, in the order that `lib.rs` declares them.

use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(Some(path.with_extension("rs")).filter(|file| file.is_file())),
    }
}

#[test]
fn each_layer_imports_only_from_those_before_it() {
    let declared = include_str!("lib.rs").lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    let layers: Vec<&str> = declared.take_while(|&name| name != "layers").collect();
    assert_eq!(layers.last(), Some(&"viewer"));
    for (place, layer) in layers.iter().enumerate() {
        let files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
        assert!(!files.is_empty(), "{layer}");
        for file in files.iter().filter(|file| !file.ends_with("tests.rs")) {
            let text = std::fs::read_to_string(file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
            for later in &layers[place + 1..] {
                assert!(!code.contains(&format!("crate::{later}")), "{} imports {later}", file.display());
            }
        }
    }
}
