use super::{Draft, Workspace};
use crate::formats::generate::Hospital;
use crate::formats::ifc::Loader;
use crate::testing::*;
use std::path::{Path, PathBuf};

/// Every clash with its sizes to the last bit, and what else a check gives.
fn results(files: &[PathBuf], cache: Option<&Path>) -> Vec<String> {
    let loader = Loader { cache: cache.map(Path::to_owned), ..Loader::default() };
    let workspace = Workspace::open(Draft::of_files(files).unwrap(), &loader).unwrap();
    let clashes = workspace.clashes().iter();
    let mut lines: Vec<String> =
        clashes.map(|(pair, clash)| format!("{:?}", (pair, clash.finding, &clash.judgement, clash.measure))).collect();
    lines.sort();
    lines.push(format!("{} ignored, {:?}", workspace.clashes().dropped_total(), workspace.building().network.joints));
    lines
}

fn entries(cache: &Path, ending: &str) -> Vec<PathBuf> {
    let all = std::fs::read_dir(cache).unwrap().map(|entry| entry.unwrap().path());
    all.filter(|path| path.extension().unwrap() == ending).collect()
}

#[test]
fn a_warm_damaged_or_foreign_cache_gives_the_results_of_none() {
    let folder = tempfile::tempdir().unwrap();
    let files = Hospital::wards().write(folder.path()).unwrap();
    let cache = folder.path().join("cache");
    let plain = results(&files, None);
    assert!(plain.len() > 10);
    assert_eq!(results(&files, Some(&cache)), plain);
    let [entry] = &entries(&cache, "results")[..] else { panic!("one entry for the project") };
    let whole = std::fs::read(entry).unwrap();
    assert_eq!(results(&files, Some(&cache)), plain);
    assert!(std::fs::read(entry).unwrap() == whole, "nothing was worked out again");

    let mut random = fastrand::Rng::with_seed(1);
    let mut of_another_build = whole.clone();
    of_another_build[0] ^= 1;
    let of_another_kind = std::fs::read(&entries(&cache, "meshes")[0]).unwrap();
    let cut = whole[..whole.len() / 2].to_vec();
    for bad in [of_another_build, of_another_kind, cut, Vec::new(), mutated(&whole, &mut random)] {
        std::fs::write(entry, &bad).unwrap();
        assert_eq!(results(&files, Some(&cache)), plain);
        assert!(std::fs::read(entry).unwrap() != bad, "it was replaced");
    }
}

#[test]
fn a_new_export_is_not_answered_with_the_results_of_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let cache = folder.path().join("cache");
    let mut seen = Vec::new();
    for underside in [3.2, 3.3, 3.6, 3.2] {
        let files = [write(folder.path(), "a.ifc", held_duct(&[beam_at(4.0, 3.4), beam_at(7.0, underside)]))];
        seen.push(results(&files, Some(&cache)));
        assert_eq!(seen[seen.len() - 1], results(&files, None));
    }
    assert!(seen[0] != seen[1] && seen[1].len() > seen[2].len());
    assert_eq!(entries(&cache, "results").len(), 1);
}
