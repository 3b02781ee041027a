//! Which exports confirm a proposed deletion.

use super::job::*;
use crate::geometry::Vec3;
use crate::model::Operation;
use crate::review::Status;
use crate::workspace::Workspace;

fn ducts(indices: std::ops::Range<usize>) -> String {
    model(&Vec::from_iter(indices.map(duct)))
}

/// Only the first of eight ducts clashes, and it is to go.
fn job() -> Job {
    let job = Job::of(&[("hvac.ifc", ducts(0..8)), ("steel.ifc", model(&[beam(0)]))]);
    job.change(|workspace| {
        let duct = workspace.at(0).live.elements[0].unwrap();
        workspace.editor().propose("Delete", &[Operation::Remove(duct)]);
    });
    job
}

/// The status of the one clash, and how many proposals the project has.
fn state(workspace: &Workspace) -> (Status, usize) {
    assert_eq!(workspace.ledger().records.len(), 1);
    (workspace.ledger().records[0].status, workspace.work().project().proposals.len())
}

#[test]
fn a_wrong_file_does_not() {
    let job = job();
    let upstairs =
        three(|index| Part { id: format!("up{index}"), tag: String::new(), ..duct(index).moved(Vec3::Z * 4.0) });
    assert_eq!(state(&job.replace("hvac", &model(&upstairs))), (Status::Missing, 1));
    assert_eq!(state(&job.replace("hvac", &ducts(0..8))), (Status::FixProposed, 1));
}

#[test]
fn half_of_a_split_does_not_until_the_other_half_lacks_it_too() {
    for (first, wanted) in [(0, (Status::FixProposed, 1)), (1, (Status::Resolved, 0))] {
        let job = job();
        assert_eq!(state(&job.replace("hvac", &ducts(4..8))), (Status::Missing, 1));
        let west = job.write("west.ifc", &ducts(first..4));
        assert_eq!(state(&job.save(job.open_after(|draft| draft.add_all(&[west]).unwrap()))), wanted);
        assert_eq!(state(&job.open()), wanted);
    }
}

#[test]
fn one_that_was_confirmed_is_proposed_again_when_its_element_is_back() {
    for ids in ["duct", "new"] {
        let job = job();
        assert_eq!(state(&job.replace("hvac", &ducts(1..8))), (Status::Resolved, 0));
        let all = (0..8).map(|index| Part { id: format!("{ids}{index}"), tag: format!("{ids}{index}"), ..duct(index) });
        assert_eq!(state(&job.replace("hvac", &model(&Vec::from_iter(all)))), (Status::FixProposed, 1));
        assert_eq!(state(&job.open()), (Status::FixProposed, 1));
    }
}
