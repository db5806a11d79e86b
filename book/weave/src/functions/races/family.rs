//! A chapter's table of one family, with a row for each shape.

use anyhow::{Result, ensure};
use minijinja::Value;
use record::REFERENCE_GPU;

use super::cells::{glossed, not_run, small, with_spread};
use super::entry::Entry;
use super::job::Job;
use crate::arguments::Arguments;
use crate::chart::Sparklines;
use crate::functions::captions::captioned;
use crate::functions::numbers::of_case;
use crate::html::{self, prose};
use crate::records::View;
use crate::values::Figure;

pub fn family(view: &View, arguments: &Arguments) -> Result<Value> {
    let of = arguments.optional_text("of")?.unwrap_or("time");
    let is_known = ["time", "rate"].contains(&of);
    ensure!(is_known, "of is \"time\" or \"rate\", not {of:?}");
    let name = arguments.text("name")?;
    let job = Job::family(view, name)?;

    // A peer that is the same at every shape is named once, in the heading.
    let peer = job.first().peer.label.as_str();
    let is_one_peer =
        !peer.is_empty() && job.entries.iter().all(|it| it.peer.label == peer);
    let sparklines = Sparklines::fitting(job.ratios());
    let mut rows = Vec::new();
    for entry in &job.entries {
        let theirs = of_case(view, entry.peer, of)?;
        rows.push(vec![
            // A phone may have to break a long shape, but never a number.
            prose(entry.shape()).replace('×', "×<wbr>"),
            ours(view, entry, of)?,
            match is_one_peer {
                true => theirs.html(),
                false => glossed(&theirs, &entry.peer.label),
            },
            with_spread(&entry.shown_ratio(view)?),
            sparklines.stem(entry.ratio),
        ]);
    }
    let peer = if is_one_peer { peer } else { "The peer’s" };
    let mut headings = ["Shape", "Ours", peer, "Ratio"].map(prose).to_vec();
    if let Some((name, mode)) = peer.split_once(", ") {
        headings[2] = prose(name) + &small(mode);
    }
    headings.push(sparklines.axis());
    let table = html::table_with_markup(&headings, &rows);
    let figure =
        Figure::new("table ratios shapes", table + &Sparklines::stem_legend());

    let reference = view.of(REFERENCE_GPU);
    let listed = Job::family(&reference, name).ok();
    let absent = listed.iter().flat_map(|listed| job.missing_from(listed));
    let absent: Vec<_> = absent.map(|entry| prose(entry.shape())).collect();
    captioned(Figure { footer: not_run(view, &absent), ..figure }, arguments)
}

/// Our time or rate, whose note gives its share of the ceiling.
fn ours(view: &View, entry: &Entry, of: &str) -> Result<String> {
    let mut ours = of_case(view, entry.ours, of)?;
    if let Some((share, label)) = entry.share(view)? {
        let line = format!("{} of the ceiling ({label})", share.text);
        ours.details.insert(ours.details.len() - 1, line);
    }
    Ok(ours.html())
}
