//! The decisions that `plenum review` makes.

use super::review_args::{AgendaChange, ReviewArgs};
use super::scope::known;
use crate::error::{Error, Result};
use crate::model::AsideSubject;
use crate::review::listing::{Scope, patterns};
use crate::review::meeting::{Holder, SavedView, Subject};
use crate::review::{Choice, Comment, Ledger, Record, Topic};
use crate::workspace::{Workspace, user_name};
use std::collections::BTreeSet;

fn choices(args: &ReviewArgs) -> impl Iterator<Item = Choice> {
    let trimmed = |text: &Option<String>| text.as_ref().map(|text| text.trim().to_owned());
    let choices = [
        args.status.map(Choice::Status),
        args.assignee.clone().map(Choice::Assignee),
        args.due.map(|due| Choice::Due(due.0)),
        if args.families { None } else { args.nature.map(|choice| Choice::Nature(choice.0)) },
        trimmed(&args.aside).map(Choice::Aside),
        trimmed(&args.title).map(Choice::Title),
        trimmed(&args.priority).map(Choice::Priority),
        (!args.label.is_empty()).then(|| Choice::labels(&args.label.join(","))),
    ];
    choices.into_iter().flatten()
}

/// What each flag names, in the order given: clashes, issues, patterns, and then the issue that is raised.
fn subjects(workspace: &mut Workspace, args: &ReviewArgs) -> Result<Vec<Subject>> {
    let clashes = args.clash.iter().copied().map(Subject::Clash);
    let mut subjects: Vec<Subject> = clashes.chain(args.issue.iter().copied().map(Subject::Issue)).collect();
    match subjects.iter().find(|&&subject| Scope::of(workspace.ledger(), &[subject]).is_empty()) {
        Some(Subject::Clash(number)) => {
            return Err(Error::file(&args.project, format!("it has no clash number {number}")));
        }
        Some(Subject::Issue(number)) => {
            return Err(Error::file(&args.project, format!("it has no issue number {number}")));
        }
        None => {}
    }
    for &number in &args.pattern {
        subjects.extend(of_pattern(workspace, args, number)?);
    }
    if let Some(title) = &args.raise {
        workspace
            .editor()
            .review("Raise", &[], |ledger| subjects.push(ledger.raise(Topic::raised(&user_name(), title))));
    }
    Ok(subjects)
}

/// Its issues. A status goes to the open ones, if there are any, and bringing back is for the clashes that are set aside.
fn of_pattern(workspace: &Workspace, args: &ReviewArgs, number: u32) -> Result<Vec<Subject>> {
    let ledger = workspace.ledger();
    let pattern = patterns::find(ledger, workspace.building()).into_iter().find(|pattern| pattern.number == number);
    let issues =
        pattern.ok_or_else(|| Error::file(&args.project, format!("it has no pattern number {number}")))?.issues;
    let is_member =
        |record: &&Record| !record.live.dormant && record.issue.is_some_and(|issue| issues.contains(&issue));
    let mut members: Vec<&Record> = ledger.records.iter().filter(is_member).collect();
    if args.aside.as_deref().map(str::trim) == Some("") {
        members.retain(|record| !record.decided.aside.is_empty());
    } else {
        members.retain(|record| record.issue_now().is_some());
    }
    if args.status.is_some() && members.iter().any(|record| record.status.is_open()) {
        members.retain(|record| record.status.is_open());
    }
    if members.is_empty() {
        return Err(Error::file(
            &args.project,
            format!("its pattern {number} has no clash left that this would apply to"),
        ));
    }
    let subjects: BTreeSet<Subject> = members.into_iter().map(Subject::around).collect();
    Ok(subjects.into_iter().collect())
}

/// The elements and families that the flags name.
pub fn aside_subjects(workspace: &Workspace, args: &ReviewArgs) -> Result<Vec<AsideSubject>> {
    let building = workspace.building();
    let mut subjects = Vec::new();
    for name in &args.element {
        subjects.push(AsideSubject::element(building, super::loading::element(workspace, name)?));
    }
    for name in &args.family {
        let subject = AsideSubject::Family(name.clone());
        if !workspace.layout().asides().0.contains_key(&subject)
            && !building.ids().any(|id| subject.holds(building, id))
        {
            return Err(Error::file(&args.project, format!("no element is of the family `{name}`")));
        }
        subjects.push(subject);
    }
    Ok(subjects)
}

/// Returns what the flags have chosen.
pub fn apply(workspace: &mut Workspace, args: &ReviewArgs) -> Result<Scope> {
    let subjects = subjects(workspace, args)?;
    let all = Scope::of(workspace.ledger(), &subjects);
    if let Some(reason) = &args.aside {
        let named = aside_subjects(workspace, args)?;
        workspace.editor().set_aside(named, reason);
    }
    // Each by itself, so that an issue with nothing open takes a status whatever stands beside it.
    let scopes: Vec<Scope> = subjects.iter().map(|&subject| Scope::of(workspace.ledger(), &[subject])).collect();
    for choice in choices(args) {
        for scope in &scopes {
            workspace.editor().decide("Decide", scope, &user_name(), &choice);
        }
    }
    if let Some(text) = &args.comment {
        workspace.editor().comment(&all, &Comment::now(&user_name(), text));
    }
    if let Some(choice) = args.nature
        && args.families
    {
        let mut rules = workspace.layout().rules().clone();
        for both in all.records.iter().filter_map(|&index| workspace.ledger().records[index].both()) {
            rules.set_nature(both.map(|id| workspace.building().family(id)), choice.0);
        }
        workspace.editor().change_rules("Set the nature", rules);
    }
    let mut outcome = Ok(());
    workspace.editor().review("Prepare", &[], |ledger| {
        prepare_meeting(ledger, args, &subjects);
        outcome = subjects.iter().try_for_each(|&subject| set_view(ledger, args, subject));
    });
    outcome.map(|()| all)
}

fn prepare_meeting(ledger: &mut Ledger, args: &ReviewArgs, subjects: &[Subject]) {
    let whole = |&subject: &Subject| {
        subject.records(ledger).first().map_or(subject, |&index| Subject::around(&ledger.records[index]))
    };
    let subjects: Vec<Subject> = subjects.iter().map(whole).collect();
    let meeting = &mut ledger.meeting;
    match args.agenda {
        Some(AgendaChange::Add) => meeting.put_on_agenda(subjects),
        Some(AgendaChange::Remove) => meeting.agenda.retain(|listed| !subjects.contains(listed)),
        Some(AgendaChange::Set) => {
            meeting.agenda.clear();
            meeting.put_on_agenda(subjects);
        }
        None => {}
    }
    for (trade, name) in &args.default_owner {
        meeting.set_default_owner(*trade, name);
    }
    if let Some(name) = &args.project_name {
        meeting.project = name.trim().into();
    }
    if let Some(names) = &args.attendees {
        meeting.set_attendees(names);
    }
    if let Some(next) = &args.next_meeting {
        meeting.next = next.trim().into();
    }
}

fn set_view(ledger: &mut Ledger, args: &ReviewArgs, named: Subject) -> Result<()> {
    let records = named.records(ledger);
    let subject = Subject::of(ledger, &records).unwrap_or(named);
    if let Some(eye) = args.camera {
        let of_clash = records.first().map(|&index| ledger.records[index].seen.point.into());
        let target = args
            .look_at
            .or(of_clash)
            .ok_or(Error::Request(format!("{subject} is no clash, so --camera needs --look-at")))?;
        let view =
            SavedView::looking(eye, target).ok_or(Error::Request("the camera stands on what it looks at".into()))?;
        ledger.remember(subject, Some(SavedView { ghosts: of_clash.is_some(), ..view }));
    }
    let Some(name) = &args.view else { return Ok(()) };
    match ledger.meeting.view_named(name).cloned() {
        Some(view) => {
            ledger.remember(subject, Some(view));
            ledger.meeting.pass_marks(&Holder::View(name.clone()), &Holder::Subject(subject));
        }
        None if name == "none" => ledger.forget_view(subject),
        None => {
            let names = known(ledger.meeting.views.iter().map(|named| &named.name));
            return Err(Error::file(&args.project, format!("there is no saved view `{name}`; {names}")));
        }
    }
    Ok(())
}
