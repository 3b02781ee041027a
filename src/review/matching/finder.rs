//! Finding remembered elements again in the open models.
//!
//! All are matched together, in passes from the surest evidence to the weakest. What one pass has taken is
//! not open to a later one, so a guess never takes an element from an identity with a better claim.

use super::identity::{Identity, SAME_PLACE, filling};
use crate::geometry::Aabb;
use crate::model::{Building, ElementId, Facts};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// An element within this of its old box is still about there. Storeys are further apart.
const NEAR: f64 = 1.0;
/// Two boxes of one class that share this much of their union are taken for one element, moved a little or cut.
const LEAST_SHARED: f64 = 0.3;
/// A model matches almost nothing if fewer than one in this many of its remembered elements are about there.
const STRANGE_BELOW: usize = 5;
/// One element that has gone says nothing about its file.
const FEWEST_TO_JUDGE: usize = 2;
/// A model's Tags were given out afresh if more than one in this many of its matched elements has another.
const RENUMBERED_ABOVE: usize = 4;
/// Added to the cost of a far match in another model, which is more than any distance within a building.
const OTHER_MODEL: f64 = 1e4;

/// An element that a project remembers.
#[derive(Clone, Copy)]
pub struct Remembered<'k> {
    pub identity: &'k Identity,
    /// The box that a proposed move would give it.
    pub proposed: Option<[f64; 6]>,
    /// It was there when the project was saved, and nobody proposes removing it.
    pub is_expected: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    /// The GlobalId of the sighting with this index, where the last is the identity itself.
    Id(usize),
    Tag,
    Place,
}

#[derive(Clone, Copy)]
struct Match {
    element: ElementId,
    evidence: Evidence,
    is_near: bool,
}

/// A model in which almost none of the remembered elements were found.
#[derive(Clone, Debug)]
pub struct MismatchedFile {
    pub model: String,
    pub found: usize,
    pub expected: usize,
}

pub struct Finder<'a> {
    building: &'a Building,
    /// By [`Identity::key`].
    matches: FxHashMap<u64, Match>,
    pub mismatched_files: Vec<MismatchedFile>,
}

impl<'a> Finder<'a> {
    /// `fresh` has the keys of the models that are new or changed. Elements cannot have gone into any other.
    pub fn new(building: &'a Building, remembered: &[Remembered], fresh: &[&str]) -> Self {
        let mut search = Search::new(building, remembered, fresh);
        search.match_by_id_in_place();
        search.pass(Search::by_id_elsewhere);
        search.pass(Search::by_place);
        search.pass(Search::by_overlap);
        search.match_those_of_removed_models();
        let renumbered = search.renumbered_models();
        let has_tag = |known: &Remembered| !renumbered.contains(known.identity.model.as_str());
        search.pass(|search, known| search.by_tag(known).filter(|(_, found)| has_tag(known) && found.is_near));
        let mismatched_files = search.mismatched_files();
        let may_be_far = |known: &Remembered| {
            known.is_expected
                && has_tag(known)
                && mismatched_files.iter().all(|mismatched_file| mismatched_file.model != known.identity.model)
        };
        search.pass(|search, known| if may_be_far(known) { search.by_tag(known) } else { None });
        Self { building, matches: search.matches, mismatched_files }
    }

    fn matched(&self, identity: &Identity) -> Option<Match> {
        // What stands in the place of an element that was removed is the twin that was kept.
        self.matches.get(&identity.key()).copied().filter(|found| !identity.removed || self.is_named(identity, found))
    }

    /// Whether the element answers to the identity's own id or Tag, and is no namesake in another model.
    fn is_named(&self, identity: &Identity, found: &Match) -> bool {
        let is_at_home = identity.duplicate_ids == 0 || self.building.file(found.element).key == identity.model;
        found.evidence != Evidence::Place && is_at_home
    }

    pub fn find(&self, identity: &Identity) -> Option<ElementId> {
        self.matched(identity).map(|found| found.element)
    }

    /// The same, unless all that speaks for the element is a Tag somewhere else.
    pub fn find_surely(&self, identity: &Identity) -> Option<ElementId> {
        self.matched(identity)
            .filter(|found| found.is_near || found.evidence != Evidence::Tag)
            .map(|found| found.element)
    }

    /// The element, and what to remember of it from now on. A guess adds to what was known, and replaces nothing.
    pub fn sight(&self, identity: &Identity) -> Option<(ElementId, Identity)> {
        let found = self.matched(identity)?;
        let mut now = Identity::of(self.building, found.element);
        now.earlier = match found.evidence {
            Evidence::Id(sighting) if found.is_near => identity.earlier[..sighting].to_vec(),
            _ => identity.as_earlier(),
        };
        Some((found.element, now))
    }

    /// How far the element's box in its file is from `bounds`.
    pub fn distance(&self, id: ElementId, bounds: &[f64; 6]) -> f64 {
        box_of(self.building, id).difference(&Identity::unflatten(bounds))
    }

    /// Whether `identity` is what an export dropped to make the removal of `removed`: that element, or
    /// else, if that is still there, a twin of it that is not.
    pub fn went_with(&self, identity: &Identity, removed: &Identity) -> bool {
        let is_there = |one: &Identity| self.matched(one).is_some_and(|found| self.is_named(one, &found));
        let is_itself = identity.model == removed.model && identity.id == removed.id;
        identity.fills_place_of(removed) && !is_there(identity) && (is_itself || is_there(removed))
    }
}

fn box_of(building: &Building, id: ElementId) -> Aabb {
    building.element(id).solid.tight_bounds()
}

type Index<'a> = std::cell::OnceCell<FxHashMap<&'a str, SmallVec<[ElementId; 1]>>>;
/// A possible match and its cost. The cheapest are taken first.
type Offer = (f64, Match);

struct Search<'a, 'k> {
    building: &'a Building,
    fresh: &'k [&'k str],
    /// Each identity once.
    known: Vec<Remembered<'k>>,
    by_id: Index<'a>,
    by_tag: Index<'a>,
    /// How many different remembered elements have each model, class and Tag.
    tag_counts: FxHashMap<[&'k str; 3], usize>,
    matches: FxHashMap<u64, Match>,
    /// By element, the first identity to have taken it.
    claims: FxHashMap<ElementId, &'k Identity>,
}

fn tag_key(identity: &Identity) -> [&str; 3] {
    [&identity.model, &identity.class, &identity.tag]
}

impl<'a, 'k> Search<'a, 'k> {
    fn new(building: &'a Building, remembered: &[Remembered<'k>], fresh: &'k [&'k str]) -> Self {
        let mut places = FxHashMap::default();
        let mut known: Vec<Remembered> = Vec::new();
        for &one in remembered {
            let place = *places.entry(one.identity.key()).or_insert(known.len());
            match known.get_mut(place) {
                Some(first) => first.is_expected |= one.is_expected,
                None => known.push(one),
            }
        }
        let proposed: FxHashMap<u64, [f64; 6]> =
            remembered.iter().filter_map(|one| Some((one.identity.present_key(), one.proposed?))).collect();
        let mut counted = FxHashSet::default();
        let mut tag_counts = FxHashMap::default();
        for one in &mut known {
            let key = one.identity.present_key();
            one.proposed = proposed.get(&key).copied();
            if one.is_expected && counted.insert(key) {
                *tag_counts.entry(tag_key(one.identity)).or_default() += 1;
            }
        }
        Self {
            building,
            fresh,
            known,
            by_id: Index::new(),
            by_tag: Index::new(),
            tag_counts,
            matches: FxHashMap::default(),
            claims: FxHashMap::default(),
        }
    }

    fn look_up<'s>(&'s self, index: &'s Index<'a>, key: fn(&Facts) -> &str, wanted: &str) -> &'s [ElementId] {
        let index = index.get_or_init(|| {
            let mut index = FxHashMap::<_, SmallVec<[ElementId; 1]>>::default();
            for id in self.building.ids() {
                index.entry(key(self.building.facts(id))).or_default().push(id);
            }
            index
        });
        match index.get(wanted) {
            Some(found) if !wanted.is_empty() => found,
            _ => &[],
        }
    }

    fn model_of(&self, id: ElementId) -> &'a str {
        &self.building.file(id).key
    }

    /// Whether an element is in a model that the remembered one can have gone to. Typed-in elements stay typed-in.
    fn is_reachable(&self, identity: &Identity, id: ElementId) -> bool {
        let model = self.model_of(id);
        if identity.model.is_empty() { model.is_empty() } else { self.fresh.contains(&model) }
    }

    fn distance(&self, id: ElementId, bounds: Option<[f64; 6]>) -> Option<f64> {
        bounds.map(|bounds| box_of(self.building, id).difference(&Identity::unflatten(&bounds)))
    }

    fn offer(&self, known: &Remembered, element: ElementId, evidence: Evidence, cost: f64) -> Offer {
        let around = box_of(self.building, element).grown(NEAR);
        let mut places = known.identity.sightings().map(|sighting| sighting.bounds).chain([known.proposed]).flatten();
        let is_near =
            known.identity.bounds.is_none() || places.any(|place| around.overlaps(&Identity::unflatten(&place)));
        (cost, Match { element, evidence, is_near })
    }

    /// Makes the cheapest of the offers for each identity that is still unmatched.
    fn pass<Offers: IntoIterator<Item = Offer>>(&mut self, offers_for: impl Fn(&Self, &Remembered) -> Offers) {
        let mut offers = Vec::new();
        for known in self.known.iter().filter(|known| !self.matches.contains_key(&known.identity.key())) {
            offers.extend(offers_for(self, known).into_iter().map(|(cost, found)| (cost, found, *known)));
        }
        offers.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.2.is_expected.cmp(&a.2.is_expected)));
        for (_, found, Remembered { identity, .. }) in offers {
            if !self.matches.contains_key(&identity.key())
                && self.claims.entry(found.element).or_insert(identity).is_kin(identity)
            {
                self.matches.insert(identity.key(), found);
            }
        }
    }

    /// The same GlobalId in the same place is the same element, in whatever file and whoever else claims it.
    fn match_by_id_in_place(&mut self) {
        for index in 0..self.known.len() {
            let identity = self.known[index].identity;
            let in_place = |(rank, sighting): (usize, &Identity)| {
                let mut found = self.look_up(&self.by_id, |facts| &facts.id, &sighting.id).to_vec();
                found.retain(|&id| self.distance(id, sighting.bounds).is_some_and(|distance| distance <= SAME_PLACE));
                found.sort_by_key(|&id| self.model_of(id) != sighting.model);
                Some(Match { element: *found.get(sighting.copy)?, evidence: Evidence::Id(rank), is_near: true })
            };
            if let Some(found) = identity.sightings().enumerate().find_map(in_place) {
                self.claims.entry(found.element).or_insert(identity);
                self.matches.insert(identity.key(), found);
            }
        }
    }

    /// A model that has been removed may have been merged into any other, where its elements are known already.
    fn match_those_of_removed_models(&mut self) {
        for index in 0..self.known.len() {
            let known = self.known[index];
            let Identity { model, id, class, bounds, .. } = known.identity;
            let is_gone = !model.is_empty() && self.building.files.iter().all(|file| file.key != *model);
            if !is_gone || self.matches.contains_key(&known.identity.key()) {
                continue;
            }
            let Some(bounds) = bounds else { continue };
            let latest = Evidence::Id(known.identity.earlier.len());
            let by_id = self.look_up(&self.by_id, |facts| &facts.id, id).iter().map(|&element| (element, latest));
            let by_place = filling(self.building, class, bounds).into_iter().map(|element| (element, Evidence::Place));
            let offers = by_id.chain(by_place).map(|(element, evidence)| self.offer(&known, element, evidence, 0.0).1);
            if let Some(found) = Vec::from_iter(offers).into_iter().find(|found| found.is_near) {
                self.matches.insert(known.identity.key(), found);
            }
        }
    }

    fn by_id_elsewhere(&self, known: &Remembered) -> Vec<Offer> {
        let mut offers = Vec::new();
        for (rank, sighting) in known.identity.sightings().enumerate() {
            let same_id = self.look_up(&self.by_id, |facts| &facts.id, &sighting.id);
            // Where an id repeats and one of them has gone, it may be this one.
            let none_has_gone = same_id.len() > sighting.duplicate_ids;
            for &id in same_id {
                let is_at_home = self.model_of(id) == sighting.model;
                let distances = [sighting.bounds, known.proposed].map(|bounds| self.distance(id, bounds));
                let distance = distances.into_iter().flatten().min_by(f64::total_cmp).unwrap_or(NEAR);
                let is_close = distance < NEAR;
                if (is_at_home || self.is_reachable(sighting, id)) && (none_has_gone || is_close) {
                    let cost = distance + if is_at_home || is_close { 0.0 } else { OTHER_MODEL };
                    offers.push(self.offer(known, id, Evidence::Id(rank), cost));
                }
            }
        }
        offers
    }

    /// The same class in the same box: as last seen, as proposed, or as seen before a guess.
    fn by_place(&self, known: &Remembered) -> Vec<Offer> {
        let identity = known.identity;
        let earlier = identity.earlier.iter().rev().map(|sighting| sighting.bounds);
        let places = [identity.bounds, known.proposed].into_iter().chain(earlier).flatten();
        let mut offers = Vec::new();
        for (rank, place) in (0..).zip(places) {
            for id in filling(self.building, &identity.class, &place) {
                let is_at_home = self.model_of(id) == identity.model;
                let has_tag = !identity.tag.is_empty() && self.building.facts(id).authoring_id() == identity.tag;
                if (is_at_home || self.is_reachable(identity, id)) && (has_tag || !identity.removed) {
                    // The Tag and the model only tell twins apart.
                    let doubts = [!has_tag, !is_at_home].map(|doubt| f64::from(u8::from(doubt)));
                    let cost = f64::from(rank) + doubts[0] / 2.0 + doubts[1] / 4.0;
                    offers.push(self.offer(known, id, if has_tag { Evidence::Tag } else { Evidence::Place }, cost));
                }
            }
        }
        offers
    }

    fn by_overlap(&self, known: &Remembered) -> Vec<Offer> {
        let identity = known.identity;
        let Some(old) = identity.bounds else { return Vec::new() };
        if identity.removed {
            return Vec::new();
        }
        let old = Identity::unflatten(&old);
        let is_alike =
            |&id: &ElementId| self.is_reachable(identity, id) && self.building.class(id).name == identity.class;
        let offer = |id: ElementId| {
            let new = box_of(self.building, id);
            let both = old.shared_volume(&new);
            let share = both / (old.volume() + new.volume() - both);
            (share >= LEAST_SHARED).then(|| self.offer(known, id, Evidence::Place, 1.0 - share))
        };
        self.building.search(|node| node.overlaps(&old)).filter(is_alike).filter_map(offer).collect()
    }

    fn by_tag(&self, known: &Remembered) -> Option<Offer> {
        let identity = known.identity;
        let mut found = self.look_up(&self.by_tag, Facts::authoring_id, &identity.tag).to_vec();
        found.retain(|&id| self.building.class(id).name == identity.class && self.is_reachable(identity, id));
        if found.iter().any(|&id| self.model_of(id) == identity.model) {
            found.retain(|&id| self.model_of(id) == identity.model);
        }
        // Steel detailers give one Tag to every like part, so one that is shared, now or before, proves nothing.
        let [id] = found[..] else { return None };
        let was_shared = self.tag_counts.get(&tag_key(identity)).is_some_and(|&count| count > 1);
        let (cost, found) =
            self.offer(known, id, Evidence::Tag, self.distance(id, identity.bounds).unwrap_or_default());
        // Tags are numbered file by file, so one in another model counts only nearby.
        (!was_shared && (found.is_near || self.model_of(id) == identity.model)).then_some((cost, found))
    }

    /// By model, how many of the identities that `judge` gives a verdict on pass it, and how many there are.
    fn tally(&self, judge: impl Fn(&Remembered, Option<&Match>) -> Option<bool>) -> BTreeMap<&'k str, [usize; 2]> {
        let mut counts = BTreeMap::<&str, [usize; 2]>::new();
        let mut counted = FxHashSet::default();
        for known in &self.known {
            if let Some(passes) = judge(known, self.matches.get(&known.identity.key()))
                && counted.insert(known.identity.present_key())
            {
                let [passed, all] = counts.entry(&known.identity.model).or_default();
                *passed += usize::from(passes);
                *all += 1;
            }
        }
        counts
    }

    fn renumbered_models(&self) -> FxHashSet<&'k str> {
        let has_other_tag = |known: &Remembered, found: Option<&Match>| {
            let tag = self.building.facts(found?.element).authoring_id();
            (!tag.is_empty() && !known.identity.tag.is_empty()).then(|| tag != known.identity.tag)
        };
        let counts = self.tally(has_other_tag).into_iter();
        counts.filter(|(_, [changed, all])| changed * RENUMBERED_ABOVE > *all).map(|(model, _)| model).collect()
    }

    fn mismatched_files(&self) -> Vec<MismatchedFile> {
        let found_among = |is_expected: bool| {
            self.tally(|known, found| {
                (known.is_expected == is_expected).then(|| found.is_some_and(|found| found.is_near))
            })
        };
        let is_few = |&[found, all]: &[usize; 2]| found * STRANGE_BELOW < all;
        // The right file, put back after a wrong one, has what had gone missing.
        let missing = found_among(false);
        let is_strange = |(model, counts): &(&str, [usize; 2])| {
            self.fresh.contains(model)
                && counts[1] >= FEWEST_TO_JUDGE
                && is_few(counts)
                && missing.get(model).is_none_or(is_few)
        };
        let strange = found_among(true).into_iter().filter(is_strange);
        strange.map(|(model, [found, expected])| MismatchedFile { model: model.into(), found, expected }).collect()
    }
}
