//! Seeded exercises. The engine works out each answer, and the same seed always gives the same sheet.

mod aligned;
mod answer;
mod axes;
mod dice;
mod exercise;
mod paths;

pub use answer::{Answer, Mark};
pub use exercise::{Exercise, Figure};

use dice::Dice;
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

pub const MOST_EXERCISES: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Topic {
    /// A separating axis in plan
    Plan,
    /// An edge axis in space
    Space,
    /// The depth of a clash
    Depth,
    /// Sweep and prune
    Sweep,
    /// The distance between two boxes
    Clearance,
    /// The closest points of two lines
    Lines,
    /// A segment against a solid
    Segment,
    /// The first contact of a moving box
    Moving,
    /// The verdict, and the axis that proves it
    Verdict,
}

impl Topic {
    /// Those that take turns on a sheet. Adding one would change the sheets that have been handed out.
    const IN_TURN: [Self; 8] =
        [Self::Plan, Self::Space, Self::Depth, Self::Sweep, Self::Clearance, Self::Lines, Self::Segment, Self::Moving];

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn title(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExerciseSheet {
    pub seed: u32,
    pub count: u32,
    /// With none, the topics take turns.
    pub topic: Option<Topic>,
}

impl Default for ExerciseSheet {
    fn default() -> Self {
        Self { seed: 1, count: Topic::IN_TURN.len() as u32, topic: None }
    }
}

impl ExerciseSheet {
    /// They are numbered from 1. An exercise does not depend on how many the sheet has.
    pub fn exercise(&self, number: u32) -> Exercise {
        let dice = &mut Dice::new(self.seed, number);
        let attempt = match self.topic_of(number) {
            Topic::Plan => axes::in_plan,
            Topic::Space => axes::in_space,
            Topic::Depth => aligned::depth,
            Topic::Sweep => aligned::sweep,
            Topic::Clearance => aligned::clearance,
            Topic::Lines => paths::lines,
            Topic::Segment => paths::segment,
            Topic::Moving => paths::moving,
            Topic::Verdict => axes::verdict,
        };
        // A throw that makes a dull exercise, or one on the edge between two answers, is thrown again.
        loop {
            if let Some(exercise) = attempt(dice) {
                return exercise;
            }
        }
    }

    pub fn topic_of(&self, number: u32) -> Topic {
        self.topic.unwrap_or(Topic::IN_TURN[(number as usize - 1) % Topic::IN_TURN.len()])
    }

    /// The command that gives this sheet.
    pub fn command(&self) -> String {
        let topic = self.topic.map(|topic| format!(" --topic {}", topic.name())).unwrap_or_default();
        let count = Some(self.count).filter(|&count| count != Self::default().count);
        let count = count.map(|count| format!(" --count {count}")).unwrap_or_default();
        format!("plenum exercises --seed {}{topic}{count}", self.seed)
    }
}
