//! Saving a proposal's new parts, putting them back, and telling whether a new export has made the same fix.

use crate::formats::project::{HolderEntry, JointEntry, PartEntry, RefitEntry};
use crate::geometry::Vec3;
use crate::geometry::lines::closest_on_segment;
use crate::model::network::Joint;
use crate::model::{Building, ElementId, Holder, NewJoint, NewPart, Operation, Part, PartKind, Refit, Role, Section};
use crate::review::Identity;

/// An export has a straight where a fix put one if their centre lines, and their sizes, agree to this.
const SAME_STRAIGHT: f64 = 0.011;
/// A straight that is turned from the old one by less than about 1° is no slant.
const PARALLEL: f64 = 0.9998;

/// The entry for a proposal's parts, and the operations that it does not cover.
pub(super) fn store(
    building: &Building,
    operations: &[Operation],
    tidy: impl Fn(Vec3) -> [f64; 3],
) -> (Option<RefitEntry>, Vec<Operation>) {
    let edit = |id: ElementId| Operation::edit_of(operations, id);
    let added =
        operations.iter().filter_map(|operation| if let Operation::Add(id) = operation { Some(*id) } else { None });
    let parts: Vec<ElementId> = added.filter(|&id| building.is_part(id)).collect();
    let mut origins: Vec<ElementId> = parts.iter().map(|&id| building.origin(id)).collect();
    // The elbows and straights that a new route passes over go with the straights that it cuts.
    let is_passed_over =
        |&id: &ElementId| edit(id).removed && building.element(building.host_or_self(id)).role.is_part();
    if !parts.is_empty() {
        origins.extend(operations.iter().filter_map(Operation::changed).filter(is_passed_over));
    }
    origins.sort_unstable();
    origins.dedup();
    let index_of = |id: ElementId| parts.iter().position(|&part| part == id);

    let mut entry = RefitEntry {
        replaces: origins.iter().map(|&id| Identity::of(building, id)).collect(),
        ..RefitEntry::default()
    };
    for &id in &parts {
        let of = origins.partition_point(|&origin| origin < building.origin(id));
        let covers = building.element(id).host.and_then(index_of);
        entry.parts.extend(building.part(id, &edit(id)).map(|part| PartEntry::new(&part, of, covers)));
    }
    entry.trace_centrelines();
    let holder = |id: ElementId| {
        index_of(id).map_or_else(|| HolderEntry::Element(Box::new(Identity::of(building, id))), HolderEntry::Part)
    };
    // A part is saved as it now stands, and so is its side of a joint.
    let point = |joint: &Joint, id: ElementId| match index_of(id) {
        Some(_) => joint.point_under(id, building.element(id), &edit(id)),
        None => joint.point_on(id),
    };
    let mut others = Vec::new();
    for operation in operations {
        match *operation {
            Operation::Remove(id) if origins.contains(&id) => {}
            _ if !operation.elements().iter().any(|id| parts.contains(id)) => others.push(*operation),
            Operation::Join(joint) => entry.joints.push(JointEntry {
                between: joint.elements.map(holder),
                points: joint.elements.map(|id| tidy(point(&joint, id))),
                on_side: joint.on_side,
            }),
            _ => {}
        }
    }
    ((!parts.is_empty()).then_some(entry), others)
}

/// `find` gives an element that is where it was remembered. Fails with one that is not.
pub(super) fn restore<'a>(
    entry: &'a RefitEntry,
    find: impl Fn(&Identity) -> Option<ElementId>,
) -> Result<Refit, &'a Identity> {
    let found = |identity: &'a Identity| find(identity).ok_or(identity);
    let removed = entry.replaces.iter().map(found).collect::<Result<Vec<_>, _>>()?;
    let mut refit = Refit { removed, ..Refit::default() };
    for saved in &entry.parts {
        let part = saved.part();
        let solid = part.solid().ok_or(&entry.replaces[saved.of])?;
        refit.parts.push(NewPart {
            part,
            solid,
            origin: refit.removed[saved.of],
            host: saved.covers,
            shift: Vec3::ZERO,
        });
    }
    for saved in &entry.joints {
        let [first, second] = saved.between.each_ref().map(|holder| match holder {
            HolderEntry::Part(index) => Ok(Holder::New(*index)),
            HolderEntry::Element(identity) => found(identity).map(Holder::Old),
        });
        refit.joints.push(NewJoint {
            holders: [first?, second?],
            points: saved.points.map(Vec3::from_array),
            on_side: saved.on_side,
        });
    }
    Ok(refit)
}

/// Whether the models have a straight of the right size on each level to which the parts take their run. The
/// designer's own elbows may have other angles, and stand elsewhere.
pub(super) fn is_adopted(entry: &RefitEntry, building: &Building) -> bool {
    let bare: Vec<(usize, Part)> =
        entry.parts.iter().filter(|saved| saved.covers.is_none()).map(|saved| (saved.of, saved.part())).collect();
    let mut has_news = false;
    for line in bare.chunk_by(|a, b| a.0 == b.0) {
        let old_box = entry.replaces[line[0].0].bounds.as_ref().map(Identity::unflatten);
        let axis = line[0].1.ports[0].direction;
        let is_leg = |part: &&Part| part.kind == PartKind::Straight && part.ports[0].direction.dot(axis) > PARALLEL;
        for leg in line.iter().map(|(_, part)| part).filter(is_leg) {
            let on_old_line =
                |center: Vec3| (leg.middle() - center).reject_from_normalized(axis).length() < SAME_STRAIGHT / 2.0;
            let is_news = old_box.is_none_or(|bounds| !on_old_line(bounds.center()));
            if is_news && !has_straight(building, leg) {
                return false;
            }
            has_news |= is_news;
        }
    }
    let is_in_run = |point: Vec3| {
        let mut around = building.search(|node| node.contains(point));
        around.any(|id| building.element(id).role == Role::Fitting && building.element(id).solid.obb.contains(point))
    };
    // Where only fittings are new, fittings must have come in their place.
    has_news
        || bare.iter().filter(|(_, part)| part.kind != PartKind::Straight).all(|(_, part)| is_in_run(part.middle()))
}

fn has_straight(building: &Building, leg: &Part) -> bool {
    let middle = leg.middle();
    let is_like = |id: ElementId| {
        let element = building.element(id);
        element.role == Role::Straight
            && element.spine.is_some_and(|spine| {
                let Section { width, height, .. } = Section::of(&element.solid, spine.axis());
                let profile = leg.ports[0].profile;
                closest_on_segment(middle, spine.ends).distance(middle) <= SAME_STRAIGHT / 2.0
                    && (width - profile.width).abs().max((height - profile.height).abs()) <= SAME_STRAIGHT
            })
    };
    building.search(|node| node.contains(middle)).any(is_like)
}
