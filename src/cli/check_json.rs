//! The JSON of `plenum check`.

use super::output::{self, SkippedRef, metres, point};
use crate::formats::ElementRef;
use crate::formats::Report;
use crate::model::length::round_to;
use crate::model::rules::Ignore;
use crate::model::{ElementId, Nature, Trade};
use crate::narrow_phase::Kind;
use crate::review::listing::Item;
use crate::review::listing::groups::Group;
use crate::review::listing::headline::trades;
use crate::review::listing::issue_fields::IssueFields;
use crate::review::{Comment, Entry, Identity, Record, Round, Status, Summary};
use crate::workspace::Workspace;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct CheckJson<'a> {
    version: u32,
    clashes: Vec<ClashJson<'a>>,
    issues: Vec<IssueJson<'a>>,
    patterns: Vec<PatternJson>,
    skipped: Vec<SkippedRef<'a>>,
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<Summary>,
    rounds: &'a [Round],
    stats: StatsJson,
}

#[derive(Serialize)]
struct ClashJson<'a> {
    number: u32,
    kind: Kind,
    nature: Nature,
    why: String,
    issue: Option<u32>,
    a: ElementRef<'a>,
    b: ElementRef<'a>,
    depth: Option<f64>,
    #[serde(rename = "move")]
    escape: Option<[f64; 3]>,
    overlap: Option<f64>,
    distance: Option<f64>,
    zone_depth: Option<f64>,
    point: [f64; 3],
    contacts: Option<[[f64; 3]; 2]>,
    approximate: bool,
    status: Status,
    rule: &'a str,
    storey: &'a str,
    room: &'a str,
    grid: String,
    assignee: &'a str,
    due: Option<jiff::civil::Date>,
    comments: &'a [Comment],
    history: Vec<Entry>,
}

#[derive(Serialize)]
struct IssueJson<'a> {
    number: u32,
    title: &'a str,
    trades: Option<[Trade; 2]>,
    clashes: Vec<u32>,
    #[serde(skip_serializing_if = "str::is_empty")]
    room: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    priority: &'a str,
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    labels: &'a [String],
    #[serde(skip_serializing_if = "String::is_empty")]
    owner: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    due: Option<jiff::civil::Date>,
}

#[derive(Serialize)]
struct PatternJson {
    number: u32,
    title: String,
    issues: Vec<u32>,
}

/// Worst first.
fn patterns(report: &Report) -> Vec<PatternJson> {
    let pattern = |item: &Item| {
        let group = item.group()?;
        let issues = group.issues.iter().filter_map(|issue| issue.issue).collect();
        Some(PatternJson { number: group.pattern.as_ref()?.number, title: group.title.clone(), issues })
    };
    report.scope.by_pattern(report.ledger, &report.layout.building).iter().filter_map(pattern).collect()
}

#[derive(Serialize)]
struct StatsJson {
    elements: usize,
    all_pairs: u64,
    box_tests: u64,
    candidates: u64,
    natures: BTreeMap<Nature, usize>,
    ignored: usize,
    ignored_by: BTreeMap<&'static str, usize>,
    approximate: usize,
    seconds: BTreeMap<&'static str, f64>,
}

impl<'a> CheckJson<'a> {
    /// `listed` are indices into the ledger, and `report` has them grouped by issue.
    pub fn new(workspace: &'a Workspace, listed: &[usize], report: &'a Report) -> Self {
        let scene = &workspace.scene;
        let building = workspace.building();
        let side = |identity: &'a Identity, id: Option<ElementId>| match id {
            Some(id) => ElementRef::new(building, id),
            None => {
                let file = building
                    .files
                    .iter()
                    .find(|file| file.key == identity.model)
                    .map(|file| file.path.to_string_lossy());
                ElementRef {
                    file: file.unwrap_or_default(),
                    id: &identity.id,
                    name: &identity.name,
                    class: &identity.class,
                }
            }
        };
        let clash = |record: &'a Record| {
            let measure = record.both().and_then(|both| scene.clashes().measure(both));
            ClashJson {
                number: record.number,
                kind: record.seen.kind,
                nature: record.seen.nature,
                why: report.why(record),
                issue: record.issue_now(),
                a: side(&record.a, record.live.elements[0]),
                b: side(&record.b, record.live.elements[1]),
                depth: measure.and_then(|measure| measure.depth()).map(metres),
                escape: measure.and_then(|measure| measure.escape).map(point),
                overlap: measure.and_then(|measure| measure.overlap).map(metres),
                distance: measure.and_then(|measure| measure.distance).map(metres),
                zone_depth: measure.and_then(|measure| measure.out_of_zone).map(|by| metres(by.length())),
                point: measure.map_or(record.seen.point, |measure| point(measure.point)),
                contacts: measure.map(|measure| measure.contacts.map(point)),
                approximate: measure.is_some_and(|measure| measure.approximate),
                status: record.status,
                rule: &record.seen.rule,
                storey: record.storey(building),
                room: record.room(building),
                grid: building.grid_crossing(record.seen.point.into()),
                assignee: &record.decided.assignee,
                due: record.decided.due,
                comments: &record.decided.comments,
                history: report.ledger.history_of(record),
            }
        };
        let stats = scene.stats();
        let elements = scene.layout().present_count();
        let times = [
            ("load", workspace.work().document.load_time),
            ("broad", stats.broad),
            ("narrow", workspace.work().document.prepare_time + stats.narrow),
            ("measure", stats.measure),
        ];
        let stats = StatsJson {
            elements,
            all_pairs: elements as u64 * (elements as u64).saturating_sub(1) / 2,
            box_tests: stats.box_tests,
            candidates: stats.candidates,
            natures: Nature::ALL.into_iter().map(|nature| (nature, scene.clashes().count_of(nature))).collect(),
            ignored: scene.clashes().dropped_total(),
            ignored_by: Ignore::ALL.into_iter().map(|rule| (rule.name(), scene.clashes().dropped(rule))).collect(),
            approximate: workspace.clashes().approximate_count(),
            seconds: times.into_iter().map(|(name, time)| (name, round_to(time.as_secs_f64(), 6))).collect(),
        };
        let issue = |group: &'a Group| {
            let clashes = group.members(report.ledger).map(|record| record.number).collect();
            let trades = group.members(report.ledger).find_map(|record| trades(building, record));
            let issue_fields = IssueFields::of(report.ledger, &Vec::from_iter(group.members(report.ledger)));
            let IssueFields { priority, labels, due, .. } = issue_fields;
            let owner = issue_fields.owner();
            let room = report.leader(group).room(building);
            Some(IssueJson {
                number: group.issue?,
                title: &group.title,
                trades,
                clashes,
                room,
                priority,
                labels,
                owner,
                due,
            })
        };
        Self {
            version: 1,
            clashes: listed.iter().map(|&index| clash(&workspace.ledger().records[index])).collect(),
            issues: report.groups().filter_map(issue).collect(),
            patterns: patterns(report),
            skipped: output::skipped(building),
            warnings: workspace.work().warnings(),
            revision: workspace.work().document.summary,
            rounds: &workspace.ledger().rounds,
            stats,
        }
    }
}
