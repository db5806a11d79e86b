//! What has one row on the Scoreboard: a family of races, or a single race.

use anyhow::{Result, bail};
use record::{Quantity, REFERENCE_GPU, Record};

use super::entry::Entry;
use crate::chart::{Outcome, Swarm};
use crate::functions::numbers::recorded_on;
use crate::gap::Gap;
use crate::records::View;
use crate::syntax::split_chapter;
use crate::values::Shown;

pub struct Job<'a> {
    pub chapter: u32,
    /// The family's name, or the single race's.
    pub name: &'a str,
    pub is_family: bool,
    /// There is at least one.
    pub entries: Vec<Entry<'a>>,
}

impl<'a> Job<'a> {
    /// Those of every chapter, each where its first race stands.
    pub fn all(view: &'a View) -> Vec<Self> {
        view.records().flat_map(Self::in_record).collect()
    }

    fn in_record(record: &'a Record) -> Vec<Self> {
        let mut jobs: Vec<Self> = Vec::new();
        for entry in Entry::all(record) {
            let job = Self {
                chapter: record.chapter,
                name: entry.family().unwrap_or(&entry.race.name),
                is_family: entry.family().is_some(),
                entries: vec![entry],
            };
            match jobs.iter_mut().find(|it| it.is_family && it.is(&job)) {
                Some(family) => family.entries.push(entry),
                None => jobs.push(job),
            }
        }
        jobs
    }

    /// The family called `name`, or `chapter:name`.
    pub fn family(view: &'a View, name: &str) -> Result<Self> {
        let get = |record, name: &str| {
            let mut jobs = Self::in_record(record).into_iter();
            jobs.find(|job| job.is_family && job.name == name)
        };
        let found = view.find("family", name, get);
        if found.as_ref().is_err_and(|error| !error.is::<Gap>()) {
            Self::ensure_not_left_out(view, name)?;
        }
        found
    }

    /// A run says why it skipped cases, and not races. The reference GPU's
    /// record tells which cases a family has.
    fn ensure_not_left_out(view: &View, name: &str) -> Result<()> {
        let (named, name) = split_chapter(name);
        let Some(chapter) = named.or(view.chapter) else { return Ok(()) };
        let reference = view.library.shelf.record(REFERENCE_GPU, chapter);
        let mut listed = reference.into_iter().flat_map(Entry::all);
        let Some(first) = listed.find(|it| it.family() == Some(name)) else {
            return Ok(());
        };
        let own = view.library.record(view.gpu, chapter);
        let cases = [first.ours, first.peer];
        let skip = cases.iter().find_map(|case| own?.skip_of(&case.id));
        let why = skip.map(|it| format!(": {}", it.reason)).unwrap_or_default();
        bail!(Gap(format!(
            "the {} ran none of these races{why}",
            view.gpu_name()
        )))
    }

    /// Whether both are one job, perhaps on two GPUs. Two chapters may each use
    /// a name, and an old record's single race may have a family's.
    pub fn is(&self, other: &Job) -> bool {
        (self.chapter, self.name, self.is_family)
            == (other.chapter, other.name, other.is_family)
    }

    pub fn first(&self) -> &Entry<'a> {
        &self.entries[0]
    }

    pub fn title(&self) -> &'a str {
        self.first().job()
    }

    /// Each peer once: "cuDNN or FlashAttention".
    pub fn peers(&self) -> String {
        let mut names = Vec::new();
        for name in self.entries.iter().map(Entry::peer_name) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        match names.split_last() {
            Some((last, rest @ [_, ..])) => {
                format!("{} or {last}", rest.join(", "))
            }
            _ => names.concat(),
        }
    }

    pub fn ratios(&self) -> impl Iterator<Item = Quantity> {
        self.entries.iter().map(|entry| entry.ratio)
    }

    pub fn geomean(&self) -> Quantity {
        Quantity::geomean(&Vec::from_iter(self.ratios()))
    }

    /// The races with the lowest ratio and the highest.
    pub fn worst_and_best(&self) -> [Entry<'a>; 2] {
        let mut sorted = self.entries.clone();
        sorted.sort_by(|a, b| a.ratio.value.total_cmp(&b.ratio.value));
        [sorted[0], sorted[sorted.len() - 1]]
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.ratios().filter(|ratio| Outcome::of(*ratio) == outcome).count()
    }

    /// "9 of 14".
    pub fn won(&self) -> String {
        format!("{} of {}", self.count(Outcome::Won), self.entries.len())
    }

    /// "2 tied", if any were.
    pub fn tied(&self) -> Option<String> {
        let tied = self.count(Outcome::Tied);
        (tied > 0).then(|| format!("{tied} tied"))
    }

    /// The races of `listed` at shapes that this one lacks.
    pub fn missing_from<'b>(&self, listed: &Job<'b>) -> Vec<Entry<'b>> {
        let ran = |name| self.entries.iter().any(|it| &it.race.name == name);
        listed
            .entries
            .iter()
            .filter(|it| !ran(&it.race.name))
            .copied()
            .collect()
    }

    /// A figure about the whole family, which `what` names.
    pub fn summary(&self, view: &View, what: &str, figure: Shown) -> Shown {
        let counts = Outcome::ALL.map(|outcome| {
            format!("{} {}", self.count(outcome), outcome.word())
        });
        let details = vec![
            format!("Against {}", self.peers()),
            format!("Shapes: {}", counts.join(", ")),
            "A shape is tied if its ratio is within its spread of 1".into(),
            recorded_on(view),
        ];
        let name = format!("the {what} in the family {}", self.name);
        let label = Some(format!("the {what} in “{}”", self.title()));
        Shown { name, label, details, ..figure }
    }

    pub fn shown_geomean(&self, view: &View) -> Shown {
        let mean = Shown::number(self.geomean(), String::new());
        self.summary(view, "geometric mean of the ratios", mean)
    }

    pub fn swarm(&self) -> Swarm {
        let (mean, [worst, best]) = (self.geomean(), self.worst_and_best());
        let description = format!(
            "{}: from {} at {} to {} at {}, with a geometric mean of {mean}.",
            self.title(),
            worst.ratio,
            worst.shape(),
            best.ratio,
            best.shape()
        );
        let (label, ratios) = (self.title().into(), self.ratios().collect());
        Swarm { label, description, ratios, mean: mean.value }
    }
}
