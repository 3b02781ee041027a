//! The steps of the lesson, and what each says.

use crate::geometry::convex::Convex;
use crate::lessons::working::Line;
use crate::lessons::working::moving::{Move, SweptEdges};
use crate::narrow_phase::explain::Explanation;
use crate::viewer::classroom::lesson::{Board, metres};
use crate::viewer::classroom::question::Question;
use crate::words::counted;
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, PartialEq, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Step {
    /// Test the end only
    EndOnly,
    /// Cull the faces
    Cull,
    /// Sweep the volume
    Volume,
    /// Look for a bolt swallowed whole
    Swallowed,
    /// Sweep the box's edges forward
    Forward,
    /// Sweep the wall's edges back
    Backward,
    /// Take the first contact
    Contact,
}

/// What the engine finds for the scene.
pub struct Findings {
    pub moved: Move,
    pub bolt: Convex,
    /// The box against the wall, at the start and at the end.
    pub ends: [Explanation; 2],
}

const STARTS_INSIDE: &str = "The box starts in the wall. Swept edges need a clear start, so test that first.";

impl Findings {
    pub fn starts_inside(&self) -> bool {
        self.ends[0].kind.is_some()
    }

    fn ends_inside(&self) -> bool {
        self.ends[1].kind.is_some()
    }

    /// Touching it is no hit.
    fn hits_wall(&self) -> bool {
        self.starts_inside() || self.ends_inside() || self.moved.impact.is_some()
    }

    fn volume_meets_wall(&self) -> bool {
        self.moved.volume.meets(&self.moved.solids[1])
    }

    pub fn board(&self, step: Step) -> Board {
        let moved = &self.moved;
        let mut lines = vec![moved.direction()];
        let sentence = match step {
            Step::EndOnly => {
                for (place, now) in ["start", "end"].into_iter().zip(&self.ends) {
                    let question = format!("Is the box in the wall at the {place}?");
                    lines.push(Line::asking(&question, now.sentence(metres)).finding(now.kind.is_none()));
                }
                self.about_ends().into()
            }
            Step::Cull => {
                lines.push(Line::given("Keep the box's faces with n · m > 0, and the wall's with n · m < 0."));
                lines.extend(moved.culling(["Box", "Wall"]));
                let [own, other] = [&moved.forward, &moved.backward].map(|edges| edges.faces.len());
                format!(
                    "{} of the box and {other} of the wall could meet (yellow). The rest are culled.",
                    counted(own, "face")
                )
            }
            Step::Volume => {
                lines.push(Line::given(
                    "Leave the trailing faces, shift the leading ones, and join the two along their rim.",
                ));
                lines.extend([moved.volume_faces(), moved.cuts(&moved.solids[1], "the wall")]);
                match (self.volume_meets_wall(), moved.volume.cuts(&moved.solids[1]).next()) {
                    (false, _) => "The swept volume misses the wall, so the whole move is clear of it.",
                    _ if !self.hits_wall() => "The swept volume only touches the wall (yellow), which is no hit.",
                    (true, Some(_)) => "The swept volume cuts the wall (yellow), so the move hits it.",
                    (true, None) => "No faces meet, but one holds the other whole, so the move hits the wall.",
                }
                .into()
            }
            Step::Swallowed => {
                lines.push(moved.cuts(&self.bolt, "the bolt"));
                lines.extend(moved.swallowing(&self.bolt, "the bolt"));
                self.about_bolt().into()
            }
            Step::Forward | Step::Backward | Step::Contact if self.starts_inside() => STARTS_INSIDE.into(),
            Step::Forward => {
                lines.extend(moved.forward.lines("the box's", "m"));
                about_edges(&moved.forward, "The box's edges sweep surfaces that meet the wall")
            }
            Step::Backward => {
                lines.extend(moved.backward.lines("the wall's", "−m"));
                about_edges(&moved.backward, "The wall's edges sweep surfaces that meet the box")
            }
            Step::Contact => {
                lines.extend(moved.first_contact());
                let without = if self.volume_meets_wall() {
                    "The box only touches the wall, and never runs into it."
                } else {
                    "The box never comes to the wall."
                };
                moved.impact.as_ref().map_or(without.into(), |impact| {
                    let distance = metres(impact.distance);
                    format!(
                        "The box goes {distance} and first touches the wall in a {} (yellow).",
                        impact.region_name()
                    )
                })
            }
        };
        Board { lines, sentence }
    }

    fn about_ends(&self) -> &'static str {
        match ([self.starts_inside(), self.ends_inside()], self.hits_wall()) {
            ([_, true], _) => "The end is in the wall, so even this test sees it.",
            ([true, _], _) => "The end is clear, but the box starts in the wall.",
            (_, true) => "Both ends are clear, so this test misses it: the box has jumped through the wall.",
            _ => "Both ends are clear, and so is the way.",
        }
    }

    fn about_bolt(&self) -> &'static str {
        match (self.moved.volume.meets(&self.bolt), self.moved.volume.cuts(&self.bolt).next()) {
            (_, Some(_)) => "Their faces meet, so the move hits the bolt and no corner need be tried.",
            (true, None) => "No faces meet, but one holds the other whole. Only the test of a corner finds this hit.",
            (false, None) => "No faces meet, and neither holds a corner of the other, so the move misses the bolt.",
        }
    }

    pub fn question(&self, step: Step) -> Question {
        let moved = &self.moved;
        let meets = |edges: &SweptEdges| !edges.meetings.is_empty();
        match step {
            Step::EndOnly => {
                let is_right = self.ends_inside() == self.hits_wall();
                Question::yes_or_no("Does testing only the end get this move right?", is_right, self.about_ends())
            }
            Step::Cull => {
                let reason = "Only a face that looks along the move can run into anything.";
                Question::count("How many of the box's faces are kept?", moved.forward.faces.len(), reason)
            }
            Step::Volume => {
                let reason = "The volume is all the space passed through, so nothing can be stepped over.";
                Question::yes_or_no("Does the swept volume meet the wall?", self.volume_meets_wall(), reason)
            }
            Step::Swallowed => {
                Question::yes_or_no("Does this move hit the bolt?", moved.volume.meets(&self.bolt), self.about_bolt())
            }
            Step::Forward | Step::Backward | Step::Contact if self.starts_inside() => {
                Question::yes_or_no("Can swept edges find a first contact from this start?", false, STARTS_INSIDE)
            }
            Step::Forward => {
                let reason = "This finds a corner or an edge of the box that runs into a face of the wall.";
                Question::yes_or_no("Does any edge of the box meet a face of the wall?", meets(&moved.forward), reason)
            }
            Step::Backward => {
                let reason = "This finds a corner or an edge of the wall that a face of the box runs into.";
                Question::yes_or_no("Does any edge of the wall meet a face of the box?", meets(&moved.backward), reason)
            }
            Step::Contact => {
                let corners = moved.impact.as_ref().map_or(0, |impact| impact.region.len());
                let reason = format!("The meetings at the least distance give {}.", counted(corners, "corner"));
                Question::new(
                    "What is the first contact?",
                    &["None", "A point", "A line", "A patch"],
                    corners.min(3),
                    reason,
                )
            }
        }
    }
}

fn about_edges(edges: &SweptEdges, subject: &str) -> String {
    edges.earliest().map_or(format!("{subject} nowhere."), |meeting| {
        let segments = counted(edges.meetings.len(), "segment");
        format!("{subject} in {segments} (yellow), the soonest after {}.", metres(meeting.nearer_end().0))
    })
}
