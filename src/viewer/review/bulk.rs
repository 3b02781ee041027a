//! Saying what a decision about many clashes would take, and carrying it out.

use crate::model::length::Units;
use crate::model::{AsideSubject, ElementId};

use crate::review::listing::{Item, Scope};
use crate::review::{Choice, Comment, Ledger};
use crate::scene::{Clashes, Layout};
use crate::viewer::dialog::{BulkDecision, BulkLine, Verdict};
use crate::viewer::widgets::short_name;
use crate::words::counted;
use crate::workspace::Editor;
use std::collections::BTreeSet;

/// The conflicts by pattern, and the other clashes by their two families.
pub(super) fn lines(chosen: &Scope, ledger: &Ledger, layout: &Layout, units: Units) -> Vec<BulkLine> {
    let building = &layout.building;

    let line = |item: Item| match item {
        Item::Topic(index) => BulkLine {
            words: format!("Issue {}: {}", ledger.topics[index].number, ledger.topics[index].title),
            scope: Scope { topics: vec![index], ..Scope::default() },
            is_taken: true,
        },
        Item::Clashes(group) => BulkLine {
            words: format!("{} ({})", group.title_in(units, ledger, building), counted(group.records.len(), "clash")),
            scope: Scope { records: group.records, ..Scope::default() },
            is_taken: true,
        },
    };
    chosen.by_pattern(ledger, building).into_iter().map(line).collect()
}

/// Each of these elements and its family, with how many clashes would go.
pub(super) fn offers(elements: &[ElementId], layout: &Layout, clashes: &Clashes) -> Vec<(AsideSubject, String)> {
    let building = &layout.building;
    let own = elements.iter().map(|&id| AsideSubject::element(building, id));
    let families = elements.iter().map(|&id| AsideSubject::family(building, id));
    let mut offers: Vec<(AsideSubject, String)> = Vec::new();
    for subject in own.chain(families) {
        let covered = clashes.iter().filter(|(pair, _)| pair.iter().any(|&id| subject.holds(building, id)));
        let what = match &subject {
            AsideSubject::Element(id) => format!("The element {}", short_name(building.label(*id))),
            AsideSubject::Family(name) => format!("The whole family {name}"),
        };
        let words = format!("{what} ({} now)", counted(covered.count(), "clash"));
        if offers.iter().all(|(known, _)| *known != subject) {
            offers.push((subject, words));
        }
    }
    offers
}

/// The reason for a status is kept as a comment, in the same undo step.
pub(super) fn carry_out(decision: &BulkDecision, editor: &mut Editor, author: &str) {
    let reason = decision.reason.trim();
    let scope = decision.taken();
    match (decision.verdict, &decision.subject) {
        (Verdict::Aside, Some(subject)) => editor.set_aside([subject.clone()], reason),
        (Verdict::Aside, None) => editor.decide("Set aside", &scope, author, &Choice::Aside(reason.into())),
        (Verdict::Status(status), _) => {
            let label = format!("Mark {} as {}", scope.in_words(), status.name());
            editor.review(&label, &scope.records, |ledger| {
                ledger.decide(&scope, author, &Choice::Status(status));
                if !reason.is_empty() {
                    ledger.comment(&scope, &Comment::now(author, reason));
                }
            })
        }
    };
}

/// Takes back whatever has set these clashes aside.
pub(super) fn bring_back(chosen: &Scope, editor: &mut Editor, author: &str) {
    let layout = editor.layout();
    let pairs = chosen.records.iter().filter_map(|&index| editor.ledger().records[index].both());
    let covering = pairs.flat_map(|both| layout.asides().covering(&layout.building, both));
    let subjects: BTreeSet<AsideSubject> = covering.map(|(subject, _)| subject.clone()).collect();
    editor.set_aside(subjects, "");
    editor.decide("Bring back", chosen, author, &Choice::Aside(String::new()));
}
