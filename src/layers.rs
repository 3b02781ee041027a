//! Checks that imports run one way through the layers, in the order that `lib.rs` declares them, and never
//! in a circle.

use std::collections::BTreeMap;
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

/// A module or an item, from the crate down.
type Name = Vec<String>;

/// The code of each module that has a file, without its comments and tests.
fn modules() -> BTreeMap<Name, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::new();
    for file in sources(&root) {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let name: Name = path.iter().map(|part| part.to_string_lossy().into()).filter(|part| part != "mod").collect();
        if name.iter().any(|part| part.ends_with("tests") || ["testing", "layers", "lib"].contains(&part.as_str())) {
            continue;
        }
        let text = std::fs::read_to_string(file).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        modules.insert(name, lines.filter(|line| !line.trim().starts_with("//")).collect::<Vec<_>>().join("\n"));
    }
    modules
}

/// The paths that `text` starts with, such as `a::b` and `a::c` for `a::{b, c}`, and the text after them.
fn paths(text: &str) -> (Vec<Name>, &str) {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut all = Vec::new();
        while !rest.trim_start().starts_with('}') {
            let (own, after) = paths(rest);
            all.extend(own);
            rest = after[after.find([',', '}']).unwrap()..].trim_start_matches(',');
        }
        return (all, &rest.trim_start()[1..]);
    }
    let (word, rest) = text.split_at(text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap());
    let (tails, rest) = rest.strip_prefix("::").map_or((vec![Vec::new()], rest), paths);
    (tails.into_iter().map(|tail| [vec![word.to_owned()], tail].concat()).collect(), rest)
}

/// All that a module names by way of `crate::`, `super::` or `pub use`.
fn imports(module: &Name, code: &str) -> Vec<Name> {
    let mut found = Vec::new();
    for (start, base) in [("crate::", &[][..]), ("super::", &module[..module.len() - 1]), ("pub use ", module)] {
        for (place, _) in code.match_indices(start).filter(|(place, _)| !code[..*place].ends_with("pub(in ")) {
            let named = paths(&code[place + start.len()..]).0.into_iter();
            let own = named.filter(|path| !["", "crate", "super"].contains(&path[0].as_str()));
            found.extend(own.map(|path| [base, &path].concat()));
        }
    }
    found
}

/// The module that defines an item, whichever modules pass it on.
fn home(item: &Name, imports: &BTreeMap<Name, Vec<Name>>) -> Option<Name> {
    let depth = (1..=item.len()).rfind(|&depth| imports.contains_key(&item[..depth]))?;
    let is_source = |import: &&Name| import.len() > depth + 1 && import.last() == item.get(depth);
    match imports[&item[..depth]].iter().filter(|import| import.starts_with(&item[..depth])).find(is_source) {
        Some(source) => home(source, imports),
        None => Some(item[..depth].to_vec()),
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports: BTreeMap<Name, Vec<Name>> =
        modules().into_iter().map(|(module, code)| (module.clone(), imports(&module, &code))).collect();
    let mut left = BTreeMap::new();
    for (module, own) in &imports {
        // A module needs the ones that it declares, so they may use nothing that it defines.
        let children = imports.keys().filter(|other| other[..other.len() - 1] == **module).cloned();
        let needed = own.iter().filter_map(|item| home(item, &imports)).chain(children);
        left.insert(module.clone(), Vec::from_iter(needed.filter(|other| other != module)));
    }
    assert!(left.values().map(Vec::len).sum::<usize>() > 5 * left.len());
    // Whatever needs none of the others that are left is in no circle.
    let is_free =
        |module: &Name, left: &BTreeMap<Name, Vec<Name>>| left[module].iter().all(|other| !left.contains_key(other));
    while let Some(module) = left.keys().find(|module| is_free(module, &left)).cloned() {
        left.remove(&module);
    }
    let mut walk = Vec::from_iter(left.keys().next());
    while let [earlier @ .., last] = &walk[..]
        && !earlier.contains(last)
    {
        walk.extend(left[*last].iter().find(|other| left.contains_key(*other)));
    }
    assert_eq!(Vec::from_iter(walk.iter().map(|module| module.join("::"))), Vec::<String>::new());
}
