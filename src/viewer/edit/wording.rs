//! Elements and the limits on their moves, as the window names them.

use crate::model::ElementId;
use crate::model::length::Units;
use crate::resolve::{Cause, Limit, LooseEnds, Plan};
use crate::scene::Layout;
use crate::viewer::widgets::short_name;

pub fn name(layout: &Layout, id: ElementId) -> String {
    short_name(layout.building.label(id))
}

pub fn describe_limit(layout: &Layout, limit: Limit) -> String {
    let remedy = if limit.cause == Cause::Equipment { "; Take equipment (Q) lets it follow" } else { "" };
    limit.describe(&name(layout, limit.element)) + remedy
}

/// Why a plan does less than was asked, and what it does to open ends, if there is anything to say.
pub fn remarks(layout: &Layout, plan: &Plan, loose_ends: &LooseEnds, units: Units) -> Option<String> {
    let shortfall = plan.limit.map(|limit| match describe_limit(layout, limit) {
        cause if plan.changes_nothing() => format!("Nothing moved: {cause}."),
        cause => format!("The move stopped short, at {}: {cause}.", units.show_move(plan.by)),
    });
    let loose = loose_ends.words(&layout.building).map(|words| format!("This {words}."));
    shortfall.into_iter().chain(loose).reduce(|first, second| format!("{first} {second}"))
}
