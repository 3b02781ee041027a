//! Projects that are opened together.

use super::job::*;
use crate::review::Topic;
use crate::review::meeting::Subject;
use crate::testing::open;

#[test]
fn each_ones_agenda_keeps_pointing_at_its_own_issues() {
    let jobs = [0, 1].map(|place| {
        let job = Job::of(&[(["a.ifc", "b.ifc"][place], model(&[duct(place), beam(place)]))]);
        job.change(|workspace| {
            workspace.editor().review("Prepare", &[], |ledger| {
                let raised = ledger.raise(Topic::raised("", &format!("Hatch {place}")));
                ledger.meeting.put_on_agenda([Subject::Issue(1), raised]);
            });
        });
        job
    });
    for order in [[0, 1], [1, 0]] {
        let both = open(&order.map(|place| jobs[place].path.clone()));
        let ledger = both.ledger();
        let about = |subject: &Subject| match subject.topic(ledger) {
            Some(topic) => ledger.topics[topic].title.clone(),
            None => format!("Duct {}", ledger.records[subject.records(ledger)[0]].a.tag),
        };
        let mut agenda = Vec::from_iter(ledger.meeting.agenda.iter().map(about));
        agenda.sort();
        assert_eq!(agenda, ["Duct 100", "Duct 101", "Hatch 0", "Hatch 1"]);
        assert!(both.work().warnings()[0].contains("Issue 1 is now issue 3"), "{:?}", both.work().warnings());
    }
}
