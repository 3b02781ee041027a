//! A separating axis in a designer's words, such as "Up and down" or "Along the duct".

use crate::geometry::sat::Axis;
use crate::geometry::{Obb, Vec3};

/// Directions within about 2° of each other go by one name.
const ALIGNED: f64 = 0.9994;
/// A longer noun would leave the shadows no room, so its element goes by its letter.
const LONGEST_NOUN: usize = 9;

/// Names the directions of one pair, each differently.
pub struct Directions {
    boxes: [Obb; 2],
    /// Such as `the duct`, or `A`.
    sides: [String; 2],
    given: Vec<String>,
}

impl Directions {
    pub fn new(boxes: [Obb; 2], nouns: [String; 2]) -> Self {
        let [a, b] = nouns.each_ref().map(|noun| noun.rsplit(' ').next().unwrap_or_default());
        let are_telling = a != b && [a, b].iter().all(|noun| noun.chars().count() <= LONGEST_NOUN);
        let sides = if are_telling { [a, b].map(|noun| format!("the {noun}")) } else { ["A", "B"].map(String::from) };
        Self { boxes, sides, given: Vec::new() }
    }

    pub fn name(&mut self, axis: &Axis) -> String {
        let words = self.words(axis);
        let earlier = self.given.iter().filter(|given| **given == words).count();
        self.given.push(words.clone());
        if earlier == 0 { words } else { format!("{words} {}", earlier + 1) }
    }

    fn words(&self, axis: &Axis) -> String {
        let direction = axis.shadows.map(|shadows| shadows.direction).unwrap_or_default();
        let is_along = |other: Vec3| direction.dot(other).abs() > ALIGNED;
        if is_along(Vec3::Z) {
            return "Up and down".into();
        }
        match axis.sources {
            [Some(own), None] => self.of_face(0, own),
            [None, Some(own)] => self.of_face(1, own),
            _ => "Across both".into(),
        }
    }

    fn of_face(&self, side: usize, own_axis: usize) -> String {
        let is_longest = self.boxes[side].half.max_position() == own_axis;
        format!("{} {}", if is_longest { "Along" } else { "Across" }, self.sides[side])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::sat::{AxisSet, AxisTable};
    use crate::geometry::turn_from_degrees;

    fn names(nouns: [&str; 2], turn: [f64; 3]) -> Vec<String> {
        let duct = Obb::new(Vec3::ZERO, Vec3::new(2.0, 0.2, 0.1), turn_from_degrees(turn));
        let beam = Obb::new(Vec3::ZERO, Vec3::new(0.1, 3.0, 0.2), turn_from_degrees([0.0; 3]));
        let table = AxisTable::new(&duct, &beam, AxisSet::Space);
        let mut directions = Directions::new([duct, beam], nouns.map(String::from));
        table.distinct().map(|(index, _)| directions.name(&table.axes[index])).collect()
    }

    #[test]
    fn each_direction_has_a_name_of_its_own() {
        assert_eq!(names(["flexible duct", "beam"], [0.0; 3]), ["Along the duct", "Across the duct", "Up and down"]);
        assert_eq!(names(["duct", "duct"], [0.0, 90.0, 0.0]), ["Up and down", "Across A", "Across A 2"]);
        let skew = names(["duct", "beam"], [20.0, 30.0, 40.0]);
        assert_eq!(std::collections::BTreeSet::from_iter(&skew).len(), 15);
        assert!(skew.contains(&"Along the beam".into()));
    }
}
