//! Merging two projects that began as one, when someone else has saved since this one was opened.
//!
//! People's changes are taken from both. What follows from the models, such as sizes and automatic
//! statuses, is taken from one, together with its fingerprints, so the next opening brings it up to date.

mod clashes;
mod fields;
mod fixes;
mod issues;
mod meeting;
mod review;
mod three_way;

pub use review::combine;
pub use three_way::Side;

use crate::error::{Error, Result};
use crate::formats::files;
use crate::formats::project::{AsideEntry, ModelEntry, Project, TieEntry, TradeEntry};
use crate::model::FamilyNature;
use crate::model::rules::Rules;
use crate::review::Identity;
use crate::review::meeting::Renaming;

use std::collections::BTreeSet;
use std::path::Path;
use three_way::{Judge, Versions};

pub struct Merged {
    pub project: Project,
    /// What our issues and clashes are called in it.
    pub renumbered: Renaming,
}

/// Without `prefer`, it fails if both have changed one thing differently. `path` is for that error.
pub fn merge(base: &Project, ours: &Project, theirs: &Project, prefer: Option<Side>, path: &Path) -> Result<Merged> {
    let all = Versions { base, ours, theirs };
    let has_met_exports = |side: &Project| side.rounds != base.rounds;
    let leader = if has_met_exports(ours) && !has_met_exports(theirs) { Side::Ours } else { Side::Theirs };
    let mut judge = Judge::new(prefer);
    let mut project = all.side(leader).clone();

    project.models = models(all.map(|project| &project.models[..]), leader, &mut judge, path);
    project.set_rules(&rules(all, &mut judge));
    project.levels = judge.choose(all.map(|project| &project.levels), || "the levels".into()).clone();
    project.frame = project.frame.or_else(|| all.side(leader.other()).frame.clone());
    project.started = ours.started.into_iter().chain(theirs.started).min();
    project.elements = Vec::new();
    for (id, versions) in all.map(|project| &project.elements[..]).by_key(|element| element.id.clone()) {
        project.elements.extend(judge.choose(versions, || format!("the element {id}")).cloned());
    }
    let locks = all.map(|project| &project.locked[..]).by_key(Identity::present_key);
    project.locked = locks.into_iter().filter_map(|(_, versions)| versions.kept().cloned()).collect();
    project.trades = Vec::new();
    let subject = |entry: &TradeEntry| (entry.family.clone(), entry.element.as_ref().map(Identity::present_key));
    for (_, versions) in all.map(|project| &project.trades[..]).by_key(subject) {
        let what = || format!("the trade of {}", versions.ours.or(versions.theirs).map_or("", TradeEntry::subject));
        project.trades.extend(judge.choose(versions, what).cloned());
    }
    project.joints = Vec::new();
    for (_, versions) in all.map(|project| &project.joints[..]).by_key(TieEntry::key) {
        let what =
            || format!("the joint of {}", versions.ours.or(versions.theirs).map(TieEntry::subject).unwrap_or_default());
        project.joints.extend(judge.choose(versions, what).cloned());
    }
    project.aside = Vec::new();
    for (_, versions) in all.map(|project| &project.aside[..]).by_key(AsideEntry::key) {
        let what = || format!("why {} is set aside", versions.ours.or(versions.theirs).map_or("", AsideEntry::subject));
        project.aside.extend(judge.choose(versions, what).cloned());
    }
    fixes::merge(all, &mut judge, &mut project);
    let renumbered = review::merge(all, leader, &mut judge, &mut project);

    match judge.conflicts() {
        what if what.is_empty() => Ok(Merged { project, renumbered }),
        what => Err(Error::Conflict { path: path.into(), what }),
    }
}

/// What is checked is one thing. Each pair of families, the sizing of openings, and the limits on fixes are others.
fn rules(all: Versions<&Project>, judge: &mut Judge) -> Rules {
    let checks = |project: &Project| Rules {
        natures: Vec::new(),
        openings: Default::default(),
        fixes: Default::default(),
        ..project.rule_set()
    };
    let mut rules = judge.choose(all.map(checks), || "the rules".into());
    rules.openings = judge.choose(all.map(|project| project.rule_set().openings), || "the sizing of openings".into());
    rules.fixes = judge.choose(all.map(|project| project.rule_set().fixes), || "the limits on fixes".into());
    let families = |set: &FamilyNature| BTreeSet::from(set.families.clone());
    for (families, versions) in all.map(|project| &project.natures[..]).by_key(families) {
        let what = || format!("the nature of {}", Vec::from_iter(families).join(" with "));
        rules.natures.extend(judge.choose(versions, what).cloned());
    }
    rules
}

fn models(all: Versions<&[ModelEntry]>, leader: Side, judge: &mut Judge, project: &Path) -> Vec<ModelEntry> {
    let real = files::resolved(project);
    let folder = real.parent().unwrap_or(&real);
    let mut merged = Vec::new();
    for (key, versions) in all.by_key(|model| model.key.clone()) {
        let paths = versions.map(|model| model.map(|model| folder.join(files::relative(&model.path, folder))));
        let Some(path) = judge.choose(paths, || format!("the file of the model {key}")) else { continue };
        let locked = judge.choose(versions.map(|model| model.is_some_and(|model| model.locked)), String::new);
        // The leader's decisions were made on the leader's file. One that it has not seen counts as new.
        let fingerprint = versions.side(leader).map(|model| model.fingerprint.clone()).unwrap_or_default();

        let placement =
            judge.choose(versions.map(|model| model?.placement), || format!("the place of the model {key}"));
        let trade = judge.choose(versions.map(|model| model?.trade), || format!("the trade of the model {key}"));
        // They say where the model stands, so they go with its placement.
        let sides = [leader, leader.other()].into_iter().filter_map(|side| versions.side(side));
        let mut placed_so = sides.filter(|model| model.placement == placement && !model.landmarks.is_empty());
        let landmarks = placed_so.next().map(|model| model.landmarks.clone()).unwrap_or_default();
        let storeys = versions.side(leader).map(|model| model.storeys.clone()).unwrap_or_default();
        merged.push(ModelEntry { key, path, fingerprint, locked, placement, trade, landmarks, storeys });
    }
    merged
}
