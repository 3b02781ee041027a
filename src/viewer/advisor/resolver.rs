//! Starting a campaign, and deciding on its proposals.

use super::advice::AdviceOptions;
use super::campaign::{Answer, Campaign};
use super::glimpse::{Glimpse, GlimpseAction};
use crate::resolve::Means;
use crate::resolve::Mode;
use crate::resolve::batch::{Goal, Order, Why};
use crate::viewer::document::ProjectOpened;
use crate::viewer::meeting_mode::MeetingMode;
use crate::viewer::notice::Notice;
use crate::viewer::review::ClashList;
use crate::viewer::selection::{Selection, SelectionAction, Sight};
use crate::words::counted;
use crate::workspace::{Editor, Preview};
use bevy::ecs::prelude::*;
use std::collections::BTreeSet;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Everything,
    /// What the search and the filters leave in the clash list.
    Listed,
    /// The conflicts of the selected elements, and the chosen clashes.
    Selection,
}

#[derive(Resource, Clone, Debug, PartialEq)]
pub struct ResolveOptions {
    pub scope: Scope,
    pub means: Vec<Means>,
    pub with_equipment: bool,
    pub time: Option<Duration>,
}

impl Default for ResolveOptions {
    fn default() -> Self {
        Self { scope: Scope::Listed, means: Means::ALL.into(), with_equipment: false, time: None }
    }
}

/// A proposal is named by its number.
#[derive(Event, Clone, Debug)]
pub enum ResolveAction {
    Choose(ResolveOptions),
    Start,
    /// Stops the search, and keeps what it has found.
    Stop,
    Close,
    /// With all that it rests on.
    Accept(usize),
    /// Accepts all that were shown. Another search may have found more since.
    AcceptUpTo(usize),
    Reject(usize),
    SeekAnother(usize),
}

pub(super) fn start(
    action: On<ResolveAction>,
    mut commands: Commands,
    sight: Sight,
    list: Res<ClashList>,
    advice: Res<AdviceOptions>,
    mut options: ResMut<ResolveOptions>,
) {
    match action.event() {
        ResolveAction::Choose(chosen) => options.clone_from(chosen),
        ResolveAction::Start => {
            let mode = if options.with_equipment { Mode::WithEquipment } else { Mode::Connected };
            let goals = goals(&sight, &list, options.scope);
            let order = Order::new(&sight.layout, goals, mode, advice.reach, options.means.clone());
            if order.goals.is_empty() {
                let among = match options.scope {
                    Scope::Everything => "",
                    Scope::Listed => " in the list",
                    Scope::Selection => " in the selection",
                };
                let news = format!("There is no open conflict of a duct, pipe or tray{among}.");
                return commands.trigger(Notice::News(news));
            }
            // The first proposal is about to be shown in its place.
            commands.trigger(SelectionAction::Select(Vec::new()));
            commands.insert_resource(Campaign::start(&sight.layout, order, options.time));
        }
        _ => {}
    }
}

fn goals(sight: &Sight, list: &ClashList, scope: Scope) -> Vec<Goal> {
    let building = &sight.layout.building;
    let listed: BTreeSet<usize> = list.records().collect();
    let all = sight.ledger.listed().filter_map(|(index, record)| Some((index, record.goal(building)?)));
    let is_wanted = |(index, goal): &(usize, Goal)| match scope {
        Scope::Everything => true,
        Scope::Listed => listed.contains(index),
        Scope::Selection => sight.selection.clashes.contains(index) || goal.is_of(building, &sight.selection.elements),
    };
    all.filter(is_wanted).map(|(_, goal)| goal).collect()
}

pub(super) fn decide(
    action: On<ResolveAction>,
    mut commands: Commands,
    mut editor: Editor,
    campaign: Option<ResMut<Campaign>>,
    selection: Res<Selection>,
) {
    let Some(mut campaign) = campaign else { return };
    match *action.event() {
        ResolveAction::Choose(_) | ResolveAction::Start => {}
        ResolveAction::Stop => campaign.stop(),
        ResolveAction::Close => {
            commands.remove_resource::<Campaign>();
            step_back(&mut commands, &selection);
        }
        ResolveAction::Accept(number) => {
            let numbers = campaign.slate.with_foundations(number);
            accept(&mut commands, &mut editor, &mut campaign, &numbers);
            go_on(&mut commands, &campaign, number);
        }
        ResolveAction::AcceptUpTo(last) => {
            accept(&mut commands, &mut editor, &mut campaign, &Vec::from_iter(1..=last));
            step_back(&mut commands, &selection);
        }
        ResolveAction::Reject(_) | ResolveAction::SeekAnother(_) if campaign.is_searching() => {}
        ResolveAction::Reject(number) => {
            campaign.reject(editor.layout(), number);
            go_on(&mut commands, &campaign, number);
        }
        ResolveAction::SeekAnother(number) => campaign.seek_another(editor.layout(), number),
    }
}

/// A proposal is seen from outside its section box, and with the box gone that can be inside a duct or a wall.
fn step_back(commands: &mut Commands, selection: &Selection) {
    if selection.elements.is_empty() {
        commands.trigger(SelectionAction::FrameAll);
    }
}

/// Shows the proposal that comes after one that has been decided.
fn go_on(commands: &mut Commands, campaign: &Campaign, decided: usize) {
    let waiting = campaign.slate.waiting();
    if let Some(next) = waiting.iter().find(|entry| entry.number > decided).or(waiting.first()) {
        commands.trigger(GlimpseAction::Show(next.number));
    }
}

/// Makes proposals as one undo step, each checked again on top of those before it.
fn accept(commands: &mut Commands, editor: &mut Editor, campaign: &mut Campaign, numbers: &[usize]) {
    let entries = campaign.slate.take(numbers);
    let made = editor.propose_steps("Resolve", &Vec::from_iter(entries.iter().map(|entry| &entry.step)));
    let stale = entries.iter().zip(&made).filter(|(_, was_made)| !**was_made);
    let stale: Vec<String> = stale.map(|(entry, _)| entry.number.to_string()).collect();
    if !stale.is_empty() {
        let news =
            format!("Left out {} that failed the last check: {}.", counted(stale.len(), "proposal"), stale.join(", "));
        commands.trigger(Notice::News(news));
    }
    for (entry, was_made) in entries.into_iter().zip(made) {
        if was_made {
            campaign.slate.accept(entry);
        } else {
            campaign.slate.give_up(&entry.step, &Why::Stale);
        }
    }
}

pub(super) fn forget(_: On<ProjectOpened>, mut commands: Commands) {
    commands.remove_resource::<Campaign>();
    commands.remove_resource::<Glimpse>();
}

pub(super) fn collect(
    mut commands: Commands,
    mut campaign: If<ResMut<Campaign>>,
    sight: Sight,
    preview: Res<Preview>,
    meeting: Res<MeetingMode>,
) {
    // The ledger does not follow a preview, and has just caught up with all else when it changes.
    if sight.ledger.is_changed() && !preview.is_showing() {
        let record = |goal: &Goal| sight.ledger.index_of_number(goal.number).map(|index| &sight.ledger.records[index]);
        campaign.slate.follow(|goal| record(goal).is_some_and(|record| record.goal(&sight.layout.building).is_some()));
    }
    // There is always one, so that its buttons never appear under the pointer.
    if campaign.current.and_then(|number| campaign.slate.entry(number)).is_none() {
        campaign.current = campaign.slate.waiting().first().map(|entry| entry.number);
    }
    let had_none = campaign.current.is_none();
    let number = match campaign.collect() {
        Some(Answer::Another(number)) => number,
        Some(Answer::NoOther(number)) => {
            commands.trigger(Notice::News(format!("There is no other fix, so proposal {number} stays.")));
            number
        }
        None => match campaign.slate.waiting().first() {
            Some(first) if had_none => first.number,
            _ => return,
        },
    };
    campaign.current = Some(number);
    // The user may have turned to something else meanwhile.
    if sight.selection.elements.is_empty() && !meeting.0 {
        commands.trigger(GlimpseAction::Show(number));
    }
}
