use super::{Version, read};
use crate::formats::Report;
use crate::geometry::Vec3;
use crate::review::listing::groups::Grouping;
use crate::review::{Cause, Choice, Comment, Decided, Entry, Record, Stamp, Status, Topic};
use crate::testing::*;
use std::io::{Read, Write};

const NASTY: &str = "=1+1 <script>alert('&')</script>";

fn decide(record: &mut Record, status: Status, assignee: &str, due: &str) {
    for choice in [Choice::Status(status), Choice::Assignee(assignee.into()), Choice::Due(due.parse().ok())] {
        record.decide(Entry::now("Reviewer", choice, Cause::Decision));
    }
}

#[test]
fn the_camera_looks_at_the_clash_in_feet_and_at_survey_coordinates() {
    let folder = tempfile::tempdir().unwrap();
    let clash = Vec3::new(1.0, 0.0, 7.05);
    for (model, point) in [(in_feet(VOID), clash * 0.3048), (surveyed(VOID), Vec3::new(500_000.6, 5_400_000.8, 107.05))]
    {
        let workspace = open(&[write(folder.path(), "a.ifc", model)]);
        let view = read(&super::write(&workspace.work().report([0], Grouping::None), Version::V2_1).unwrap())
            .unwrap()
            .remove(0)
            .viewpoints
            .remove(0);
        let (toward, direction) = (point - Vec3::from_array(view.eye), Vec3::from_array(view.direction));
        assert!(toward.normalize().dot(direction) > 0.99 && toward.length() < 8.0, "{view:?}");
        assert_eq!(view.selected, ["0Duct00000000000000000", "0Beam00000000000000000"]);
        assert!(
            view.planes.len() == 6
                && view.planes.iter().all(|[at, away]| (point - Vec3::from_array(*at)).dot((*away).into()) < 0.0)
        );
    }
}

#[test]
fn our_topics_update_their_clashes_once_and_others_are_kept() {
    for (version, grouping) in [(Version::V2_1, Grouping::None), (Version::V3_0, Grouping::Storey)] {
        let (mut theirs, mut ours) = (typed(SIX), typed(SIX));
        for record in &mut theirs.ledger_mut().records {
            decide(record, Status::Approved, "Ventilation", "2027-01-31");
            record.decided.comments.push(Comment { date: Default::default(), ..Comment::now("Structure", NASTY) });
        }
        let mut topics = read(&super::write(&theirs.work().report(0..2, grouping), version).unwrap()).unwrap();
        topics.push(Topic { guid: "foreign".into(), ..Default::default() });
        assert_eq!([(); 2].map(|()| ours.import_topics(topics.clone()).clashes_updated), [2, 0]);
        let [ours_now, wanted] = [&ours, &theirs].map(|side| {
            let words = |record: &Record| {
                Vec::from_iter(
                    record.decided.comments.iter().map(|one| (one.date, one.author.clone(), one.text.clone())),
                )
            };
            Vec::from_iter(side.ledger().records.iter().map(|record| {
                (
                    record.choices(),
                    record.decided.approval.map(|approval| (approval.kind, approval.size)),
                    words(record),
                )
            }))
        });
        assert_eq!((ours_now, ours.ledger().topics.len()), (wanted, 1));
    }
}

#[test]
fn a_topic_that_nobody_changed_undoes_nothing_and_one_that_was_changed_counts() {
    let mut workspace = typed(SIX);
    decide(&mut workspace.ledger_mut().records[0], Status::Active, "Ducts, for now", "2027-01-31");
    workspace.ledger_mut().records[0].decided.comments.push(Comment::now("", "two\r\nlines"));
    let mut topics =
        read(&super::write(&workspace.work().report([0], Grouping::None), Version::V2_1).unwrap()).unwrap();
    decide(&mut workspace.ledger_mut().records[0], Status::Approved, "Steel", "2027-03-01");
    let imported = workspace.import_topics(topics.clone());
    assert_eq!((imported.own_topics, imported.clashes_updated), (1, 0));
    assert!(imported.warnings[0].ends_with("were kept: #1"));

    (topics[0].status, topics[0].assignee) = ("Reviewed".into(), "Pipes".into());
    let later = jiff::Timestamp::now() + jiff::SignedDuration::from_mins(1);
    topics[0].details.modified = Some(Stamp { date: later, author: "Pipes".into() });
    workspace.import_topics(topics);
    let record = &workspace.ledger().records[0];
    assert_eq!(
        (record.status, record.decided.assignee.as_str(), record.decided.comments.len()),
        (Status::Reviewed, "Pipes", 1)
    );
    assert_eq!(record.decided.due, "2027-03-01".parse().ok());
}

#[test]
fn a_damaged_archive_is_refused_or_merges() {
    let (mut workspace, mut random) = (typed(SIX), fastrand::Rng::with_seed(1));
    let whole =
        super::write(&Report { most_pictures: 0, ..workspace.work().report(0..2, Grouping::Storey) }, Version::V3_0)
            .unwrap();
    let mut source = zip::ZipArchive::new(std::io::Cursor::new(&whole)).unwrap();
    let mut outcomes = [0; 2];
    for round in 0..fuzz_rounds(1000) {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for index in 0..source.len() {
            let (name, mut bytes) = (source.name_for_index(index).unwrap().unwrap().into_owned(), Vec::new());
            source.by_index(index).unwrap().read_to_end(&mut bytes).unwrap();
            archive
                .start_file(
                    name,
                    zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
                )
                .unwrap();
            archive
                .write_all(&if random.bool() && !bytes.is_empty() { mutated(&bytes, &mut random) } else { bytes })
                .unwrap();
        }
        let bytes = if round % 5 == 0 { mutated(&whole, &mut random) } else { archive.finish().unwrap().into_inner() };
        outcomes[usize::from(read(&bytes).map(|topics| workspace.import_topics(topics)).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn xml_is_read_in_the_encoding_that_it_declares_and_in_no_other() {
    let title = |declaration: &str, title: &[u8]| {
        let markup =
            [declaration.as_bytes(), b"\n<Markup><Topic Guid='a'><Title>", title, b"</Title></Topic></Markup>"]
                .concat();
        read(&archive(&[("a/markup.bcf", &markup)])).map(|topics| topics[0].title.clone())
    };
    assert_eq!(title("<?xml version='1.0' encoding='ISO-8859-2'?>", b"\xA3\xF3d\xBC").unwrap(), "Łódź");
    assert_eq!(title("<?xml version='1.0' encoding='utf-16'?>", "Łódź".as_bytes()).unwrap(), "Łódź");
    assert!(title("<?xml version='1.0'?>", b"Tr\xE4ger").unwrap_err().contains("a/markup.bcf: line 2 is not UTF-8"));
}

#[test]
fn documents_a_snippet_and_a_servers_id_go_back_in_both_versions() {
    let markup = "<Markup><Topic Guid='11111111-1111-4111-8111-111111111111' ServerAssignedId='HVAC-7'><Title>Sketch</Title>\
   <BimSnippet SnippetType='JSON'><Reference>part.json</Reference><ReferenceSchema>json</ReferenceSchema></BimSnippet>\
   <DocumentReference><ReferencedDocument>../Sketch.txt</ReferencedDocument><Description>A &amp; B</Description></DocumentReference>\
   <DocumentReference isExternal='true'><ReferencedDocument>https://example.org/a</ReferencedDocument></DocumentReference>\
   </Topic></Markup>";
    let files = [("a/markup.bcf", markup.as_bytes()), ("a/part.json", b"{}"), ("Sketch.txt", b"a line")];
    let mut workspace = typed(SIX);
    workspace.import_topics(read(&archive(&files)).unwrap());
    for version in Version::ALL {
        let bytes = super::write(&workspace.work().report([], Grouping::None), version).unwrap();
        let details = read(&bytes).unwrap().remove(0).details;
        let documents = details.documents.iter().map(|own| (own.name.as_str(), own.description.as_str(), own.bytes()));
        assert_eq!(
            Vec::from_iter(documents),
            [("Sketch.txt", "A & B", Some(b"a line".to_vec())), ("https://example.org/a", "", None)]
        );
        assert_eq!(details.snippet.unwrap().file.bytes().unwrap(), b"{}");
        assert_eq!(details.server_id == "HVAC-7", version == Version::V3_0);
    }
}
