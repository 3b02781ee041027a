//! Putting new parts in order, port to port.

use super::part::Part;
use crate::geometry::Vec3;
use crate::model::spine::JOINT_REACH;

/// The places of the parts, in as few chains as they make. Parts that a move has torn apart are in several.
pub fn chains(parts: &[Part]) -> Vec<Vec<usize>> {
    let follows = |first: usize, second: usize| {
        first != second && parts[first].ports[1].center.distance(parts[second].ports[0].center) < JOINT_REACH
    };
    let mut left = Vec::from_iter(0..parts.len());
    let mut chains = Vec::new();
    while !left.is_empty() {
        let head = left.iter().position(|&own| left.iter().all(|&other| !follows(other, own)));
        let mut chain = vec![left.remove(head.unwrap_or_default())];
        while let Some(next) = left.iter().position(|&other| follows(chain[chain.len() - 1], other)) {
            chain.push(left.remove(next));
        }
        chains.push(chain);
    }
    chains
}

/// The two ends of a chain, and the corners between them. A transition that leans has one at each of its ports.
pub fn centreline(chain: &[Part]) -> Vec<Vec3> {
    let mut points = Vec::from_iter(chain.first().map(|part| part.ports[0].center));
    for part in chain {
        let [first, second] = part.ports;
        if part.is_bend() {
            points.push(part.corner());
        } else if (second.center - first.center).reject_from_normalized(first.direction).length() > JOINT_REACH {
            points.extend([first.center, second.center]);
        }
    }
    points.extend(chain.last().map(|part| part.ports[1].center));
    points.dedup();
    points
}
