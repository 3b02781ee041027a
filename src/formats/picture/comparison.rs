//! Two pictures of one place from one camera: with a clash, and after a fix or a new export has cleared it.

use super::clash::{PAIR_COLOURS, of_elements};
use crate::geometry::{Aabb, Obb, Solid, Vec3};
use crate::model::network::Run;
use crate::model::{Addition, Class, Edit, ElementId, Facts, Role};
use crate::review::framing::Framing;
use crate::review::{Identity, Record, SAME_PLACE};
use crate::scene::{Clashes, Layout};

/// The view takes in a ball of at least this size, so that the fittings of an offset are in it.
const LEAST_RADIUS: f64 = 1.3;

/// PNGs.
pub fn before_and_after(layout: &Layout, clashes: &Clashes, record: &Record) -> [Vec<u8>; 2] {
    let (earlier, pair) = match &record.seen.old_boxes {
        Some(boxes) => as_last_exported(layout, record, boxes),
        None => (as_loaded(layout), record.live.elements),
    };
    let mut record = record.clone();
    let now = std::mem::replace(&mut record.live.elements, pair);
    let mut framing = Framing::of(&earlier, clashes, &record);
    framing.radius = framing.radius.max(LEAST_RADIUS);
    framing.section = Aabb::around(framing.target, Vec3::splat(framing.radius));
    [draw(&earlier, &framing, pair, &framing.outline), draw(layout, &framing, now, &[])]
}

/// Each element has its colour, and so has its run.
fn draw(layout: &Layout, framing: &Framing, both: [Option<ElementId>; 2], marked: &[[Vec3; 2]]) -> Vec<u8> {
    let mut pair = Vec::new();
    let mut others = Vec::new();
    for (id, colour) in both.into_iter().zip(PAIR_COLOURS) {
        let Some(id) = id.and_then(|id| layout.stand_in(id, framing.target)) else { continue };
        pair.push((id, colour));
        others.extend(rest_of_run(layout, id).into_iter().map(|member| (member, colour)));
    }
    of_elements(layout, framing, pair, &others, marked)
}

fn rest_of_run(layout: &Layout, id: ElementId) -> Vec<ElementId> {
    Run::through(layout, id).map(|run| run.members().filter(|&member| member != id).collect()).unwrap_or_default()
}

fn as_loaded(layout: &Layout) -> Layout {
    Layout::new(layout.building.clone(), layout.rules().clone())
}

/// The old models are gone, so the two elements are put back into the boxes that they had. The rest of a run that has
/// changed is left out, since it is not known where that was.
fn as_last_exported(layout: &Layout, record: &Record, boxes: &[[f64; 6]; 2]) -> (Layout, [Option<ElementId>; 2]) {
    let mut earlier = as_loaded(layout);
    let mut pair = record.live.elements;
    for (id, old) in pair.iter_mut().zip(boxes.each_ref().map(Identity::unflatten)) {
        let Some(found) = *id else {
            let stand_in = Addition::new(0, Facts::default(), Class::default(), Solid::cuboid(Obb::aligned(old)));
            let added = earlier.reserve(stand_in);
            earlier.assume(&[(added, Edit::NONE)]);
            *id = Some(added);
            continue;
        };
        let new = earlier.solid(found).tight_bounds();
        if new.difference(&old) > SAME_PLACE {
            let hidden = rest_of_run(&earlier, found).into_iter().map(|member| (member, Edit::REMOVED));
            let edits = Vec::from_iter(hidden.chain([(found, edit_between(&earlier, found, [new, old]))]));
            earlier.assume(&edits);
        }
    }
    (earlier, pair)
}

/// Takes an element from one box to another. Each end of a straight goes with the corner that it is at.
fn edit_between(layout: &Layout, id: ElementId, [from, to]: [Aabb; 2]) -> Edit {
    let element = layout.building.element(id);
    let middle_shift = to.center() - from.center();
    let (Some(spine), Role::Straight) = (element.spine, element.role) else {
        return Edit::NONE.moved(middle_shift);
    };
    let shift = |end: Vec3| {
        let offset = end - from.center();
        let with_corner = Vec3::select(offset.cmplt(Vec3::ZERO), to.min - from.min, to.max - from.max);
        Vec3::select(offset.abs().cmplt(Vec3::splat(SAME_PLACE)), middle_shift, with_corner)
    };
    Edit::NONE.with_ends_moved(spine.ends.map(shift))
}
