//! The handles on a centreline: its corners, its legs, and the places at which a corner can be added.

use super::handle::{Form, Handle, Hold, MOST_FACING_ARROW};
use super::state::Grip;
use crate::geometry::Vec3;
use crate::resolve::editing::Stretch;
use crate::viewer::camera::Lens;
use crate::viewer::edit::{ActiveSegment, Centreline};

/// A stretch that ends nearer than this to the end of its leg has no room for a corner beyond it.
const ROOM_FOR_CORNER: f64 = 0.6;

/// The two of `ways` that are best seen. One that is seen end on is left out.
fn best_seen(lens: &Lens, ways: &[Vec3]) -> [Vec3; 2] {
    let facing = |way: &Vec3| way.dot(lens.axes[2]).abs();
    let mut ways = ways.to_vec();
    ways.sort_by(|a, b| facing(a).total_cmp(&facing(b)));
    [ways[0], if facing(&ways[1]) < MOST_FACING_ARROW { ways[1] } else { ways[0] }]
}

fn mark(point: Vec3, sign: Option<char>, grip: Grip, label: String) -> Handle {
    Handle { form: Form::Mark(point, sign), hold: Hold::Selection { grip, anchor: point }, axis: 2, label }
}

/// Those that would cover one another are left out, corners last.
pub fn of_centreline(centreline: &Centreline, active_segment: Option<&ActiveSegment>, lens: &Lens) -> Vec<Handle> {
    let mut wanted = Vec::new();
    for (number, corner) in (1..).zip(&centreline.corners) {
        let [first, second] = corner.axes;
        let ways = best_seen(lens, &[first, second, first.cross(second).normalize()]);
        wanted.push(mark(corner.point, Some('•'), Grip::Part(corner.fitting, ways), format!("Corner {number}")));
    }
    for (number, leg) in (1..).zip(&centreline.legs) {
        let grip = Grip::Part(leg.element, best_seen(lens, &leg.sides()));
        // The middle of the leg with the stretch has the stretch's own handles.
        let share = if active_segment.is_some_and(|own| own.stretch.element == leg.element) { 0.1 } else { 0.5 };
        wanted.push(mark(leg.point(leg.length * share), None, grip, format!("Leg {number}")));
    }
    if let Some(ActiveSegment { stretch, sides, whole, .. }) = active_segment.filter(|own| !own.stretch.is_again) {
        for (end, name) in ["before", "after"].into_iter().enumerate() {
            let point = stretch.ends[end].midpoint(whole[end]);
            let grip = Grip::Step(Stretch { ends: [point, whole[end]], ..*stretch }, best_seen(lens, sides));
            let has_room = stretch.ends[end].distance(whole[end]) > ROOM_FOR_CORNER;
            wanted.extend(has_room.then(|| mark(point, Some('+'), grip, format!("New corner {name} the stretch"))));
        }
    }
    let mut handles: Vec<Handle> = Vec::new();
    for handle in wanted {
        if lens.rect.contains(lens.project(handle.spot()))
            && handles.iter().all(|other| other.is_clear_of(lens, &handle))
        {
            handles.push(handle);
        }
    }
    handles
}
