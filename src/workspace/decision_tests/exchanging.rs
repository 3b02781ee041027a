//! BCF that comes back.

use super::job::*;
use crate::formats::bcf::{self, Imported, Version};
use crate::geometry::Vec3;
use crate::review::viewpoint::{Colouring, Picture, Viewpoint};
use crate::review::{Choice, Comment, Details, Stamp, Status, Topic};
use crate::workspace::Workspace;
use jiff::{SignedDuration, Timestamp};
use std::io::Read;

const GUIDS: [&str; 5] = [
    "11111111-1111-4111-8111-111111111111",
    "22222222-2222-4222-8222-222222222222",
    "33333333-3333-4333-8333-333333333333",
    "44444444-4444-4444-8444-444444444444",
    "55555555-5555-4555-8555-555555555555",
];

pub fn import(workspace: &mut Workspace, topics: &[Topic]) -> Imported {
    let imported = workspace.import_topics(topics.to_vec());
    workspace.settle();
    imported
}

/// The workspace's topics as another tool reads them, in order of clash.
pub fn exported(workspace: &Workspace, version: Version) -> Vec<Topic> {
    let mut topics = bcf::read(&workspace.bcf(version)).unwrap();
    topics.sort_by_key(|topic| topic.title.clone());
    topics
}

pub fn minutes_on(minutes: i64) -> Stamp {
    let date = Timestamp::from_second(Timestamp::now().as_second()).unwrap() + SignedDuration::from_mins(minutes);
    Stamp { date, author: "engineer@example.org".into() }
}

#[track_caller]
fn assert_changes_nothing(workspace: &mut Workspace, topics: &[Topic]) {
    let before = workspace.work().project();
    assert_eq!(import(workspace, topics).clashes_updated, 0);
    assert_eq!(workspace.work().project().clashes, before.clashes);
}

#[test]
fn an_old_untouched_export_changes_nothing() {
    let job = Job::new();
    let lowered = model(&[duct(0), duct(1), duct(2).moved(Vec3::NEG_Z)]);
    job.change(|workspace| {
        [0, 1].into_iter().for_each(|place| workspace.decide(place, Choice::Status(Status::Approved)))
    });
    let old = exported(&job.replace("hvac", &lowered), Version::V2_1);
    assert_eq!(Vec::from_iter(old.iter().map(|topic| topic.status.as_str())), ["Approved", "Approved", "Resolved"]);

    // The first grows from 100 to 350 mm, the second approval is withdrawn, and the third clash comes back.
    job.change(|workspace| workspace.decide(1, Choice::Status(Status::Active)));
    let mut workspace = job.replace("hvac", &model(&[duct(0).moved(Vec3::Z * 0.25), duct(1), duct(2)]));
    assert_changes_nothing(&mut workspace, &old);
    assert_eq!([0, 1, 2].map(|place| workspace.at(place).status), [Status::Active; 3]);
}

#[test]
fn what_was_undone_after_an_export_does_not_come_back_with_it() {
    let mut workspace = Job::new().open();
    workspace.decide(0, Choice::Status(Status::Approved));
    workspace.comment(1, "Meant for another");
    let old = exported(&workspace, Version::V3_0);
    workspace.editor().undo();
    workspace.editor().undo();
    workspace.settle();
    assert_changes_nothing(&mut workspace, &old);
}

#[test]
fn a_status_counts_only_with_a_date_or_a_comment_behind_it_and_only_once() {
    let signs: [fn(&mut Topic); 2] = [
        |topic| topic.details.modified = Some(minutes_on(1)),
        |topic| {
            topic.comments.push(Comment {
                date: minutes_on(1).date,
                guid: GUIDS[0].into(),
                ..Comment::now("Steel", "No")
            })
        },
    ];
    for sign in signs {
        let mut workspace = Job::new().reviewed().open();
        let mut topics = exported(&workspace, Version::V2_1);
        topics[0].status = "Active".into();
        assert_changes_nothing(&mut workspace, &topics);
        let warnings = import(&mut workspace, &topics).warnings;
        assert_eq!(
            warnings,
            ["statuses that differ with no date or comment behind them were left as they are here: #1"]
        );

        sign(&mut topics[0]);
        let updates = import(&mut workspace, &topics).updates;
        assert!(updates.len() == 1 && updates[0].to_string().starts_with("Clash 1: approved → active"), "{updates:?}");
        workspace.decide(0, Choice::Status(Status::Approved));
        assert_changes_nothing(&mut workspace, &topics);
    }
}

#[test]
fn an_approval_that_comes_back_is_of_the_clash_as_it_was_exported() {
    let job = Job::new();
    let mut topics = exported(&job.open(), Version::V3_0);
    for topic in &mut topics[..2] {
        topic.status = "Approved".into();
        topic.details.modified = Some(minutes_on(1));
    }
    let mut workspace = job.replace("hvac", &model(&[duct(0).moved(Vec3::Z * 0.25), duct(1), duct(2)]));
    assert!(import(&mut workspace, &topics).updates[0].to_string().contains("has grown since"));
    assert_eq!([0, 1].map(|place| workspace.at(place).status), [Status::Active, Status::Approved]);
}

#[test]
fn an_import_that_is_undone_can_be_made_again() {
    let job = Job::new();
    let mut theirs = job.open();
    theirs.decide(0, Choice::Status(Status::Approved));
    let file = job.folder.path().join("theirs.bcf");
    std::fs::write(&file, theirs.bcf(Version::V2_1)).unwrap();
    let mut ours = job.open();
    for _ in 0..2 {
        assert_eq!(ours.editor().import_bcf(&file).unwrap().clashes_updated, 1);
        ours.editor().undo();
        assert_eq!(ours.at(0).status, Status::New);
    }
}

fn their_view(guid: &str) -> Viewpoint {
    Viewpoint {
        guid: guid.into(),
        eye: [1.0, -5.0, 2.0],
        direction: [0.0, 1.0, 0.0],
        up: [1.0, 0.0, 0.0],
        field_of_view: Some(55.0),
        selected: vec![global_id("duct0")],
        hides_the_rest: true,
        exceptions: vec![global_id("duct0"), global_id("beam0")],
        hints: Some([true, false, false]),
        colouring: vec![Colouring { colour: "FF0000".into(), elements: vec![global_id("beam0")] }],
        lines: vec![[[0.0; 3], [1.0; 3]]],
        snapshot: Some(Picture::of(b"\xFF\xD8 a photograph")),
        ..Viewpoint::default()
    }
}

#[test]
fn a_round_trip_keeps_what_others_wrote() {
    for version in Version::ALL {
        let job = Job::new().reviewed();
        let mut topics = exported(&job.open(), version);
        let details = Details {
            created: Some(minutes_on(-600)),
            modified: Some(minutes_on(1)),
            kind: "Issue".into(),
            priority: "High".into(),
            labels: vec!["Steel".into(), "R&D".into()],
            stage: "Design".into(),
            ..Details::default()
        };
        let answer = Comment {
            guid: GUIDS[0].into(),
            viewpoint: GUIDS[1].into(),
            date: minutes_on(1).date,
            ..Comment::now("Steel", "See here")
        };
        topics[1].details = details.clone();
        topics[1].comments[0].text = "Sleeve it, 450 mm".into();
        topics[1].comments[0].edited = Some(minutes_on(1));
        topics[1].comments.push(answer.clone());
        topics[1].viewpoints.push(their_view(GUIDS[1]));
        let comments = vec![Comment { guid: GUIDS[3].into(), ..Comment::now("Architect", "Hatch?") }];
        let other = Topic {
            guid: GUIDS[2].into(),
            title: "Access".into(),
            status: "Open".into(),
            comments,
            details,
            ..Topic::default()
        };
        topics.push(Topic { viewpoints: vec![their_view(GUIDS[4])], ..other });
        job.change(|workspace| assert_eq!(import(workspace, &topics).clashes_updated, 1));

        let mut again = exported(&job.open(), version);
        assert_changes_nothing(&mut job.open(), &again);
        for topic in &mut again {
            topic.details.files.clear();
            topic.viewpoints.iter_mut().for_each(|view| view.aspect = None);
        }
        assert_eq!((&again[1].comments, &again[1].details), (&topics[1].comments, &topics[1].details));
        assert_eq!((&again[1].viewpoints[1..], &again[3]), (&topics[1].viewpoints[1..], &topics[3]));
        assert_eq!(again[0].details.created, topics[0].details.created);
    }
}

#[test]
fn an_older_copy_of_a_topic_takes_back_no_edit_and_no_comment() {
    let mut workspace = Job::new().reviewed().open();
    let mut old = exported(&workspace, Version::V2_1);
    old.push(Topic { guid: GUIDS[0].into(), status: "Open".into(), ..Topic::default() });
    let mut new = old.clone();
    new[1].comments[0].text = "Edited with no date".into();
    new[3].status = "Closed".into();
    new[3].comments.push(Comment::now("Architect", "Done"));
    import(&mut workspace, &new);
    assert_changes_nothing(&mut workspace, &old);
    assert_eq!(
        (workspace.at(1).decided.comments[0].text.as_str(), &workspace.ledger().topics[..]),
        ("Edited with no date", &[Topic { number: 4, ..new[3].clone() }][..])
    );
}

#[test]
fn an_archive_has_folder_entries_files_and_users_and_a_changed_viewpoint_has_a_new_guid() {
    let job = Job::new().reviewed();
    for (version, extensions) in [(Version::V2_1, "extensions.xsd"), (Version::V3_0, "extensions.xml")] {
        let mut archive = zip::ZipArchive::new(std::io::Cursor::new(job.open().bcf(version))).unwrap();
        let mut listed = String::new();
        archive.by_name(extensions).unwrap().read_to_string(&mut listed).unwrap();
        assert!(["Reviewer", "Steel"].iter().all(|user| listed.contains(user)), "{listed}");
        for topic in exported(&job.open(), version) {
            assert!(archive.by_name(&format!("{}/", topic.guid)).unwrap().is_dir());
            let files =
                topic.details.files.iter().map(|file| format!("{} {} {}", file.name, file.project, file.date.unwrap()));
            assert!(files.eq(["hvac", "steel"].map(|name| format!("{name}.ifc 0Project00000000000000 2026-01-05T09:00:00Z"))));
        }
    }
    let guids = |workspace: Workspace| {
        Vec::from_iter(exported(&workspace, Version::V3_0).into_iter().map(|topic| topic.viewpoints[0].guid.clone()))
    };
    let before = guids(job.open());
    let after = guids(job.replace("hvac", &model(&[duct(0).moved(Vec3::X * 0.3), duct(1), duct(2)])));
    assert!(before[0] != after[0] && before[1..] == after[1..]);
}

#[test]
fn an_approval_that_comes_back_is_of_the_hole_that_was_exported() {
    let job = Job::new();
    let mut topics = exported(&job.open(), Version::V2_1);
    for topic in &mut topics {
        topic.status = "Approved".into();
        topic.details.modified = Some(minutes_on(1));
    }
    let mut workspace = job.replace("hvac", &model(&[duct(0).widened(1.2), duct(1).moved(Vec3::X * 0.05), duct(2)]));
    import(&mut workspace, &topics);
    assert_eq!([0, 1, 2].map(|place| workspace.at(place).status), [Status::Active, Status::Approved, Status::Approved]);
}

#[test]
fn an_answer_reaches_its_clash_when_a_server_has_given_its_topic_a_new_guid() {
    let losses: [fn(&mut Topic); 4] = [
        |_| {},
        |topic| topic.viewpoints.clear(),
        |topic| topic.description.clear(),
        // As an earlier release wrote it, and with its viewpoint renamed too.
        |topic| {
            topic.description = topic.description.replace("Known as", "");
            topic.viewpoints[0].guid = GUIDS[1].into();
        },
    ];
    for lose in losses {
        let mut workspace = Job::new().open();
        let original = exported(&workspace, Version::V2_1).remove(1);
        let mut answer = Topic { guid: GUIDS[0].into(), status: "Approved".into(), ..original.clone() };
        answer.details.modified = Some(minutes_on(1));
        lose(&mut answer);
        assert_eq!(import(&mut workspace, std::slice::from_ref(&answer)).other_topics, 0);
        assert_eq!([0, 1].map(|place| workspace.at(place).status), [Status::New, Status::Approved]);
        assert_eq!(workspace.at(1).decided.viewpoints, []);
        assert_eq!(import(&mut workspace, &[answer, original]).other_topics, 1, "a copy beside its original");
    }
}
