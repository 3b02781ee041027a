//! What every report is made from.

use crate::error::Result;
use crate::model::length::Units;
use crate::model::pair;
use crate::narrow_phase::Measure;
use crate::progress::Progress;
use crate::review::framing::Framing;
use crate::review::groups::{self, Group};
use crate::review::instructions::Instruction;
use crate::review::{Ledger, Record, Summary};
use crate::scene::{Clashes, Layout};
use crate::words::counted;

pub struct Report<'a> {
    pub layout: &'a Layout,
    pub clashes: &'a Clashes,
    pub ledger: &'a Ledger,
    /// The clashes to report, each in exactly one group.
    pub groups: Vec<Group>,
    pub fixes: Vec<Instruction>,
    pub warnings: Vec<String>,
    /// What the last round of exports changed.
    pub revision: Option<Summary>,
    /// Only this many groups get a picture.
    pub most_pictures: usize,
    pub author: String,
    pub progress: Progress,
}

impl<'a> Report<'a> {
    pub fn records(&self, group: &'a Group) -> impl Iterator<Item = &'a Record> + use<'a> {
        let ledger = self.ledger;
        group.records.iter().map(move |&index| &ledger.records[index])
    }

    /// `None` for a clash that is only remembered.
    pub fn measure(&self, record: &Record) -> Option<Measure> {
        self.clashes.measure(record.both()?)
    }

    /// Why it has its nature. Empty for a clash that is only remembered.
    pub fn why(&self, record: &Record) -> String {
        let clash = record.both().and_then(|[a, b]| self.clashes.get(pair(a, b)));
        clash.map(|clash| clash.judgement.sentence(&self.layout.building)).unwrap_or_default()
    }

    pub fn framing(&self, record: &Record) -> Framing {
        Framing::of(self.layout, self.clashes, record)
    }

    /// The clash that stands for a group: the first that is still there, open ones first.
    pub fn leader(&self, group: &'a Group) -> &'a Record {
        self.records(group)
            .min_by_key(|record| (self.measure(record).is_none(), !record.status.is_open()))
            .expect("a group is never empty")
    }

    /// The storey and grid crossing, as far as they are known.
    pub fn place(&self, record: &Record) -> [String; 2] {
        let building = &self.layout.building;
        [groups::storey(building, record).into(), building.grid_crossing(record.point.into())]
    }

    pub fn title(&self, group: &'a Group) -> String {
        match (group.issue, group.records.len()) {
            (Some(issue), count) => format!("Issue {issue}: {} ({})", group.title, counted(count, "clash")),
            (None, 1) => format!("#{} {}", self.leader(group).number, group.title),
            (None, count) => format!("{} ({})", group.title, counted(count, "clash")),
        }
    }

    pub fn describe(&self, record: &Record) -> String {
        let place = self
            .place(record)
            .into_iter()
            .filter(|part| !part.is_empty())
            .map(|part| format!(", {part}"))
            .collect::<String>();
        let (kind, size) = (record.kind.name(), Units::Millimetres.show(record.size));
        format!("#{} {kind}, {size}: {} × {}{place}", record.number, record.a.label(), record.b.label())
    }

    /// Runs `make` on every group in parallel, in order, with progress.
    pub fn each_group<T: Send>(&'a self, make: impl Fn(usize, &'a Group) -> T + Sync) -> Result<Vec<T>> {
        use rayon::prelude::*;
        let done = std::sync::atomic::AtomicUsize::new(0);
        let tracked = |(index, group)| {
            let share = done.fetch_add(1, std::sync::atomic::Ordering::Relaxed) as f32 / self.groups.len() as f32;
            self.progress.set("Drawing pictures", share);
            self.progress.proceed().map(|()| make(index, group))
        };
        self.groups.par_iter().enumerate().map(tracked).collect()
    }
}
