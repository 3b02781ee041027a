//! Elements and the limits on their moves, as the window names them.

use crate::model::ElementId;
use crate::model::length::Units;
use crate::resolve::{Cause, Limit, Plan};
use crate::scene::Layout;
use crate::viewer::widgets::short_name;

pub fn name(layout: &Layout, id: ElementId) -> String {
    short_name(layout.building.label(id))
}

pub fn describe_limit(layout: &Layout, limit: Limit) -> String {
    let remedy = if limit.cause == Cause::Equipment { "; Take equipment (Q) lets it follow" } else { "" };
    limit.describe(&name(layout, limit.element)) + remedy
}

/// A sentence on why a plan does less than was asked, if it does.
pub fn shortfall(layout: &Layout, plan: &Plan, units: Units) -> Option<String> {
    let cause = describe_limit(layout, plan.limit?);
    if plan.changes_nothing() {
        Some(format!("Nothing moved: {cause}."))
    } else {
        Some(format!("The move stopped short, at {}: {cause}.", units.show_move(plan.by)))
    }
}
