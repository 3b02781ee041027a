//! Merging the reviews of two projects: their issues, clashes, agendas and views.

use super::three_way::{Judge, Side, Versions};
use super::{clashes, issues, meeting};
use crate::formats::project::Project;
use crate::review::meeting::Renaming;

/// Fills in the review of `merged`, which has the rounds of the leader. Returns what ours are called there.
pub(super) fn merge(all: Versions<&Project>, leader: Side, judge: &mut Judge, merged: &mut Project) -> Renaming {
    let numbers = issues::merge(all, judge, merged);
    clashes::merge(all, leader, &numbers, judge, merged);
    let renamings = all.map(|side| Renaming::between(side.numbered(), merged.numbered()));
    meeting::merge(all, &renamings, judge, merged);
    if leader == Side::Ours {
        for round in &mut merged.rounds {
            for numbers in
                [&mut round.new, &mut round.resolved, &mut round.missing, &mut round.reopened, &mut round.reshaped]
            {
                *numbers = numbers.iter().map(|&number| renamings.ours.of_clash(number)).collect();
            }
        }
    }
    renamings.ours
}

/// Gives `earlier` the review of a project that is opened with it, as if both had begun with none. The last that has
/// clashes keeps its numbers. Returns what the other's issues and clashes are called now.
pub fn combine(earlier: &mut Project, mut later: Project) -> Renaming {
    let mut own = Project::default();
    swap_reviews(&mut own, earlier);
    let later_leads = !later.clashes.is_empty() || !has_review(&own);
    let (leading, other) = if later_leads { (&mut later, &own) } else { (&mut own, &later) };
    if !has_review(other) {
        swap_reviews(earlier, leading);
        return Renaming::default();
    }
    earlier.rounds.clone_from(&leading.rounds);
    earlier.started = leading.started;
    // Where both have a view or a filter of one name, the later file's stands.
    let mut judge = Judge::new(Some(if later_leads { Side::Theirs } else { Side::Ours }));
    merge(Versions { base: &Project::default(), ours: other, theirs: leading }, Side::Theirs, &mut judge, earlier)
}

fn has_review(project: &Project) -> bool {
    !(project.clashes.is_empty() && project.topics.is_empty() && project.meeting.is_empty() && project.views.is_empty())
}

fn swap_reviews(a: &mut Project, b: &mut Project) {
    use std::mem::swap;
    swap(&mut a.clashes, &mut b.clashes);
    swap(&mut a.issues, &mut b.issues);
    swap(&mut a.topics, &mut b.topics);
    swap(&mut a.meeting, &mut b.meeting);
    swap(&mut a.views, &mut b.views);
    swap(&mut a.rounds, &mut b.rounds);
    swap(&mut a.started, &mut b.started);
    swap(&mut a.last_clash_number, &mut b.last_clash_number);
    swap(&mut a.last_issue_number, &mut b.last_issue_number);
}
