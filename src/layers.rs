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
        for file in files.iter().filter(|file| !file.to_string_lossy().ends_with("tests.rs")) {
            let text = std::fs::read_to_string(file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
            for later in &layers[place + 1..] {
                assert!(!code.contains(&format!("crate::{later}")), "{} imports {later}", file.display());
            }
        }
    }
}

/// The modules that a file names, each as the path of its own file. `super::a` and `crate::viewer::a` count.
fn imports_within_viewer(file: &Path, viewer: &Path) -> Vec<PathBuf> {
    let text = std::fs::read_to_string(file).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
    let folder = file.parent().unwrap();
    let is_root = file.ends_with("mod.rs");
    let above = if is_root { folder.parent().unwrap() } else { folder };
    let mut found = Vec::new();
    for (start, base) in [("crate::viewer::", viewer), ("super::", above)] {
        for rest in code.split(start).skip(1) {
            let list = rest.strip_prefix('{').and_then(|rest| rest.split('}').next());
            for name in list.map_or(vec![rest], |list| list.split(',').filter(|name| !name.trim().is_empty()).collect())
            {
                let path =
                    name.trim().split(|letter: char| !(letter.is_alphanumeric() || "_:".contains(letter))).next();
                let mut module = base.to_owned();
                for part in path.unwrap().split("::").take_while(|part| !part.is_empty()) {
                    if !sources(&module.join(part)).is_empty() {
                        module.push(part);
                    }
                }
                found.push(if module.is_dir() { module.join("mod.rs") } else { module.with_extension("rs") });
            }
        }
    }
    let children =
        code.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    found.extend(
        children
            .map(|name| folder.join(name))
            .map(|child| if child.is_dir() { child.join("mod.rs") } else { child.with_extension("rs") }),
    );
    found
}

#[test]
fn no_files_of_the_viewer_import_each_other_in_a_circle() {
    let viewer = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/viewer");
    let files = sources(&viewer).into_iter().filter(|file| file.extension().is_some_and(|ending| ending == "rs"));
    let mut left: Vec<(PathBuf, Vec<PathBuf>)> =
        files.map(|file| (file.clone(), imports_within_viewer(&file, &viewer))).collect();
    assert!(left.iter().map(|(_, imports)| imports.len()).sum::<usize>() > left.len());
    // Files that import none of those left are taken away. Any circle stays to the end.
    while let Some(place) = left.iter().position(|(_, imports)| left.iter().all(|(other, _)| !imports.contains(other)))
    {
        left.swap_remove(place);
    }
    assert_eq!(Vec::from_iter(left.iter().map(|(file, _)| file)), Vec::<&PathBuf>::new());
}
