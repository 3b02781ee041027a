//! Random weeks on one job, against a plain account of who decided what.

use super::exchanging::{exported, import, minutes_on};
use super::job::*;
use crate::error::Error;
use crate::formats::bcf::Version;
use crate::geometry::Vec3;
use crate::model::{Edit, Operation, Placement};
use crate::review::{Choice, Comment, Status, Topic};
use crate::testing::{fuzz_rounds, id};
use crate::workspace::{Draft, Workspace};
use fastrand::Rng;
use std::collections::BTreeSet;
use std::path::Path;

const DUCTS: usize = 4;
const WEEKS: usize = 45;

/// What should be known about the clash at one beam.
#[derive(Clone, Debug, Default, PartialEq)]
struct Account {
    /// `None` while it is new or active, which exports decide between.
    status: Option<Status>,
    assignee: String,
    comments: BTreeSet<String>,
    is_lowered: bool,
}

/// One duct as its author has it.
struct Run {
    clashing: Part,
    offcuts: Vec<Part>,
    /// Whether it is in the second of two files.
    is_apart: bool,
    /// Its width when it was last approved.
    approved_width: f64,
}

/// The steel as its author has it. Its last beam clashes with nothing.
#[derive(Default)]
struct Steel {
    /// How far too high it is exported.
    lift: f64,
    lacks_last: bool,
    is_last_deleted: bool,
}

struct World {
    random: Rng,
    job: Job,
    runs: Vec<Run>,
    steel: Steel,
    accounts: Vec<Account>,
    old_exports: Vec<Vec<Topic>>,
    /// The key of the second file of ducts, while there is one.
    second: Option<String>,
    /// Makes each id, name and text a new one.
    counter: usize,
}

impl World {
    fn new(seed: u64) -> Self {
        let all = |part: fn(usize) -> Part, count: usize| model(&Vec::from_iter((0..count).map(part)));
        Self {
            random: Rng::with_seed(seed),
            job: Job::of(&[("hvac.ifc", all(duct, DUCTS)), ("steel.ifc", all(beam, DUCTS + 1))]),
            runs: (0..DUCTS)
                .map(|i| Run { clashing: duct(i), offcuts: Vec::new(), is_apart: false, approved_width: 0.0 })
                .collect(),
            steel: Steel::default(),
            accounts: vec![Account::default(); DUCTS],
            old_exports: Vec::new(),
            second: None,
            counter: 0,
        }
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.counter += 1;
        format!("{stem}{}", self.counter)
    }

    fn parts(&mut self, is_apart: bool) -> Vec<Part> {
        let runs = self.runs.iter().filter(|run| run.is_apart == is_apart);
        let mut parts: Vec<Part> = runs.flat_map(|run| run.offcuts.iter().chain([&run.clashing])).cloned().collect();
        self.random.shuffle(&mut parts);
        parts
    }

    /// Writes the ducts under new file names, and gives the project those.
    fn export_into(&mut self, draft: &mut Draft) {
        let [first, second] = [false, true].map(|is_apart| {
            let name = self.fresh("ducts");
            let parts = self.parts(is_apart);
            (!parts.is_empty()).then(|| (self.job.write(&format!("{name}.ifc"), &model(&parts)), name))
        });
        draft.replace(Path::new("hvac"), &first.unwrap().0).unwrap();
        match (second, self.second.clone()) {
            (Some((path, _)), Some(key)) => draft.replace(Path::new(&key), &path).unwrap(),
            (Some((path, name)), None) => {
                draft.add_all(&[path]).unwrap();
                self.second = Some(name);
            }
            (None, Some(key)) => {
                draft.remove(Path::new(&key)).unwrap();
                self.second = None;
            }
            (None, None) => {}
        }
    }

    fn open_with_export(&mut self) -> Workspace {
        let mut draft = Draft::of_files(std::slice::from_ref(&self.job.path)).unwrap();
        self.export_into(&mut draft);
        Workspace::open(draft, &Default::default()).unwrap()
    }

    /// The authors work on the ducts. A duct with a proposed move keeps its shape, or the move would be held.
    fn redraw(&mut self) {
        let place = self.random.usize(..DUCTS);
        let is_free = !self.accounts[place].is_lowered;
        match self.random.u8(..5) {
            0 if is_free => {
                let shift = duct(place).min.x + self.random.f64() * 0.1 - self.runs[place].clashing.min.x;
                let run = &mut self.runs[place];
                run.offcuts.iter_mut().chain([&mut run.clashing]).for_each(|part| *part = part.moved(Vec3::X * shift));
            }
            1 if is_free && self.runs[place].clashing.min.y < -1.0 => {
                let id = self.fresh("cut");
                let run = &mut self.runs[place];
                let [offcut, clashing] = run.clashing.cut_at(run.clashing.min.y * (0.1 + self.random.f64() * 0.5), &id);
                run.clashing = clashing;
                run.offcuts.push(offcut);
            }
            2 if place > 0 => self.runs[place].is_apart = !self.runs[place].is_apart,
            _ => {}
        }
        if self.random.u8(..3) == 0 {
            let stem = self.fresh("id");
            let mut parts: Vec<&mut Part> =
                self.runs.iter_mut().flat_map(|run| run.offcuts.iter_mut().chain([&mut run.clashing])).collect();
            self.random.shuffle(&mut parts);
            for (index, part) in parts.into_iter().enumerate() {
                part.id = format!("{stem}_{index}");
                part.tag = format!("10{index}");
            }
        }
    }

    fn decide(&mut self, workspace: &mut Workspace, place: usize) {
        let text = self.fresh("words");
        let account = &mut self.accounts[place];
        match self.random.u8(..4) {
            0 => {
                let status = self.random.choice([Status::Active, Status::Reviewed, Status::Approved]).unwrap();
                workspace.decide(place, Choice::Status(status));
                let run = &mut self.runs[place];
                let width = run.clashing.max.x - run.clashing.min.x;
                run.approved_width = if account.status == Some(status) { run.approved_width.max(width) } else { width };
                account.status = Some(status).filter(|&status| status != Status::Active);
            }
            1 => {
                workspace.decide(place, Choice::Assignee(text.clone()));
                account.assignee = text;
            }
            2 => {
                workspace.comment(place, &text);
                account.comments.insert(text);
            }
            _ => {
                // The clash shrinks by too little to reopen an approval when the move is taken back.
                account.is_lowered = !account.is_lowered;
                let by = if account.is_lowered { Vec3::NEG_Z * 0.015 } else { Vec3::ZERO };
                workspace.apply("Move", [(workspace.at(place).live.elements[0].unwrap(), Edit::NONE.moved(by))]);
                workspace.settle();
            }
        }
    }

    fn two_savers(&mut self) {
        let mut first = self.job.open();
        let place = self.random.usize(..DUCTS);
        if self.random.u8(..4) == 0 {
            let text = self.fresh("winner");
            first.decide(place, Choice::Assignee("loser".into()));
            self.job.change(|other| other.decide(place, Choice::Assignee(text.clone())));
            assert!(matches!(first.save(&self.job.path), Err(Error::Conflict { .. })));
            self.accounts[place].assignee = text;
            return;
        }
        self.decide(&mut first, place);
        let mut second = if self.random.bool() {
            self.redraw();
            self.open_with_export()
        } else {
            self.job.open()
        };
        self.decide(&mut second, (place + 1) % DUCTS);
        for workspace in if self.random.bool() { [first, second] } else { [second, first] } {
            self.job.save(workspace);
        }
    }

    fn wrong_file_and_back(&mut self) {
        let stem = self.fresh("up");
        let upstairs =
            |(index, part): (usize, &Part)| Part { id: format!("{stem}_{index}"), ..part.moved(Vec3::Z * 4.0) };
        let wrong: Vec<Part> = self.parts(false).iter().enumerate().map(upstairs).collect();
        self.job.replace("hvac", &model(&wrong));
        let right = self.open_with_export();
        self.job.save(right);
    }

    /// Another tool answers a fresh export, and the answer joins the old files.
    fn answer_by_bcf(&mut self) {
        let mut workspace = self.job.open();
        let place = self.random.usize(..DUCTS);
        let mut topics = exported(&workspace, self.random.choice(Version::ALL).unwrap());
        self.old_exports.push(topics.clone());
        let text = self.fresh("answer");
        let topic = topics.iter_mut().find(|topic| topic.title.starts_with(&format!("#{} ", place + 1))).unwrap();
        topic.status = "Reviewed".into();
        topic.comments.push(Comment { date: minutes_on(0).date, guid: text.clone(), ..Comment::now("Steel", &text) });
        import(&mut workspace, &topics);
        self.job.save(workspace);
        self.old_exports.push(topics);
        self.accounts[place].status = Some(Status::Reviewed);
        self.accounts[place].comments.insert(text);
    }

    fn export_steel(&mut self) -> Workspace {
        let count = DUCTS + usize::from(!self.steel.lacks_last);
        let beams = Vec::from_iter((0..count).map(|index| beam(index).moved(Vec3::Z * self.steel.lift)));
        let comment = self.fresh("week");
        self.job.replace("steel", &format!("{}/* {comment} */", model(&beams)))
    }

    fn resize(&mut self) {
        let place = self.random.usize(..DUCTS);
        if !self.accounts[place].is_lowered {
            let run = &mut self.runs[place];
            run.clashing = run.clashing.widened(self.random.choice([0.4, 0.9]).unwrap());
        }
        let workspace = self.open_with_export();
        self.job.save(workspace);
    }

    /// The steel comes too high and is placed by hand, or else its author puts that right.
    fn change_origin(&mut self) {
        self.steel.lift = 9.0 - self.steel.lift;
        let mut workspace = self.export_steel();
        if self.steel.lift > 0.0 {
            workspace.editor().place(1, Some(Placement { by: [0.0, 0.0, -self.steel.lift], ..Placement::default() }));
            self.job.save(workspace);
        }
    }

    /// The last beam is deleted here. After that, exports have it or lack it.
    fn delete(&mut self) {
        if self.steel.is_last_deleted {
            self.steel.lacks_last = !self.steel.lacks_last;
            self.export_steel();
            return;
        }
        self.job.change(|workspace| {
            let last = id(workspace, &global_id(&beam(DUCTS).id));
            workspace.editor().propose("Delete", &[Operation::Remove(last)]);
        });
        self.steel.is_last_deleted = true;
    }

    /// The edited copies stand in for the authors' exports, which confirms every proposal, until the authors send their own.
    fn take_edited_copies(&mut self) {
        let workspace = self.job.open();
        let name = self.fresh("edited");
        let copies = workspace.export_ifc(&self.job.folder.path().join(name)).unwrap();
        let edited = self.job.save(self.job.open_after(|draft| {
            for (file, copy) in workspace.building().files.iter().zip(&copies) {
                draft.replace(Path::new(&file.key), copy).unwrap();
            }
        }));
        assert_eq!(edited.work().project().proposals, []);
        assert_eq!(edited.ledger().listed().filter(|(_, record)| !record.status.is_gone()).count(), DUCTS);
        self.accounts.iter_mut().for_each(|account| account.is_lowered = false);
        let own = self.open_with_export();
        self.job.save(own);
        self.export_steel();
    }

    /// Returns what kind of week it was.
    fn play_week(&mut self) -> &'static str {
        match self.random.u8(..15) {
            0..3 => {
                let mut workspace = self.job.open();
                let place = self.random.usize(..DUCTS);
                self.decide(&mut workspace, place);
                self.job.save(workspace);
                "a decision"
            }
            3..6 => {
                self.redraw();
                let workspace = self.open_with_export();
                self.job.save(workspace);
                "an export"
            }
            6 => {
                self.two_savers();
                "two savers"
            }
            7 => {
                self.wrong_file_and_back();
                "a wrong file"
            }
            9..11 => {
                self.resize();
                "a resize"
            }
            11 => {
                self.change_origin();
                "a new origin"
            }
            12 => {
                self.delete();
                "a deletion"
            }
            13 => {
                self.take_edited_copies();
                "edited copies"
            }
            8 => {
                self.answer_by_bcf();
                "an answer"
            }
            _ => {
                self.job
                    .change(|workspace| self.old_exports.iter().rev().for_each(|topics| _ = import(workspace, topics)));
                "old BCFs"
            }
        }
    }
}

#[test]
fn random_weeks_lose_and_misplace_nothing() {
    for seed in 0..fuzz_rounds(12) as u64 {
        let mut world = World::new(seed);
        let mut story = Vec::new();
        for _ in 0..WEEKS {
            story.push(world.play_week());
            let workspace = world.job.open();
            assert_eq!(
                workspace.ledger().listed().count(),
                DUCTS,
                "seed {seed}: {story:?} {:#?}",
                workspace.overview()
            );
            let beams = workspace.layout().present().filter(|&id| workspace.building().file(id).key == "steel").count();
            assert_eq!(beams, DUCTS + usize::from(!world.steel.is_last_deleted), "seed {seed}: {story:?}");
            for (place, (account, run)) in world.accounts.iter().zip(&world.runs).enumerate() {
                let has_lapsed = account.status == Some(Status::Approved)
                    && run.clashing.max.x - run.clashing.min.x > run.approved_width + 0.1;
                let account = &Account { status: account.status.filter(|_| !has_lapsed), ..account.clone() };
                let record = workspace.at(place);
                let found = Account {
                    status: Some(record.status).filter(|status| !matches!(status, Status::New | Status::Active)),
                    assignee: record.decided.assignee.clone(),
                    comments: record.decided.comments.iter().map(|comment| comment.text.clone()).collect(),
                    is_lowered: workspace.layout().edit(record.live.elements[0].unwrap()) != Edit::NONE,
                };
                let wanted = (place as u32 + 1, account, account.comments.len());
                assert_eq!((record.number, &found, record.decided.comments.len()), wanted, "seed {seed}: {story:?}");
            }
        }
    }
}
