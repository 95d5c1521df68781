//! Telling each signal what `locum fix` would do with it, so that a report promises no more than that.

use std::collections::BTreeMap;

use locum_strategies::locator::Locator;

use super::plan::Plan;
use super::search::{Mend, Search};
use super::uses::{Consent, Uses, Weak};
use crate::engine::store::Store;
use crate::mend::signals::{Place, Respelling, Run, Signal, Standing, Writing};
use crate::mend::source::{Certainty, Site, Sources, TestFiles};

/// What the sources say of one signal.
#[derive(Default)]
struct Notes {
    places: Vec<Place>,
    written: Option<String>,
    is_fixed: bool,
    writing: Writing,
    respellings: BTreeMap<Locator, Respelling>,
    /// The locator that its places would take, where they cannot take its suggestion.
    fitted: Option<Locator>,
}

/// Gives each signal its places, the code to write there, and whether `locum fix` can write it.
pub(crate) fn annotate(run: &mut Run, files: &TestFiles, store: &Store) {
    if run.signals.is_empty() {
        return;
    }
    // A baseline that cannot be read is reported by the command that needs it.
    let recorded = store.keys().unwrap_or_default();
    let (uses, sources) = (Uses::new(run, &recorded), &Sources::new(files));
    let all: Vec<_> = run.signals.iter().map(|signal| notes(signal, &uses, sources)).collect();
    for (signal, notes) in run.signals.iter_mut().zip(all) {
        (signal.sources, signal.written, signal.is_fixed) = (notes.places, notes.written, notes.is_fixed);
        (signal.writing, signal.respellings) = (notes.writing, notes.respellings);
        if notes.fitted.is_some() {
            signal.suggestion = notes.fitted;
        }
    }
    add_obstacles(run, files, store);
}

/// Tells each signal whose suggestion is to be written by hand why that is.
fn add_obstacles(run: &mut Run, files: &TestFiles, store: &Store) {
    let left: Vec<&Signal> = run.standing_at(Standing::ByHand).collect();
    let plan = (!left.is_empty()).then(|| Plan::new(run, &left, Weak::Write, files, store).ok()).flatten();
    let skipped = plan.into_iter().flat_map(|plan| plan.skipped);
    let reasons: BTreeMap<Locator, String> = skipped.map(|it| (it.locator.clone(), it.reason)).collect();
    for signal in &mut run.signals {
        signal.obstacle = reasons.get(&signal.key.locator).cloned();
    }
}

fn notes<'a>(signal: &'a Signal, uses: &Uses<'a, '_>, sources: &Sources<'a>) -> Notes {
    let locator = &signal.key.locator;
    let consent = Consent { weak: Weak::Write, is_named: &|_| true, assumed: &|_| None };
    let search = Search { uses, sources, consent, is_approved: false };
    if search.is_fixed(locator) {
        return Notes { is_fixed: true, ..Notes::default() };
    }
    let all = sources.of(locator);
    let sites: Vec<_> =
        all.iter().filter(|site| site.certainty <= Certainty::Unsure && search.is_broken(site)).collect();
    let mut places: Vec<_> = sites.iter().flat_map(|site| site.places()).collect();
    places.sort();
    places.dedup();
    let written = sites.iter().find_map(|site| site.written_otherwise());
    let mut notes = Notes { places, written, writing: Writing::ByHand, ..Notes::default() };
    let is_own = |site: &&&Site<'a>| {
        site.keys.is_empty() || site.keys.contains(&signal.key) || !sources.has_stack(&signal.key)
    };
    let offers = signal.suggestion.iter().chain(signal.proposals().map(|proposed| &proposed.locator));
    for (rank, offer) in offers.enumerate() {
        let mends = |with_others: bool| -> Option<Vec<Mend<'a>>> {
            let assumed = |other: &'a Signal| {
                if other.key == signal.key { Some(offer) } else { other.offer().filter(|_| with_others) }
            };
            let search = Search { consent: Consent { assumed: &assumed, ..consent }, ..search };
            let sure = sites.iter().filter(is_own).filter(|site| site.certainty == Certainty::Sure);
            sure.map(|site| search.mend(locator, site).ok())
                .collect::<Option<Vec<_>>>()
                .filter(|all| !all.is_empty())
        };
        let alone = mends(false).map(|all| (Writing::Ready, all));
        let Some((writing, all)) = alone.or_else(|| Some((Writing::AfterOthers, mends(true)?))) else {
            continue;
        };
        let mut served =
            all.iter().flat_map(|mend| &mend.served).filter(|served| served.signal.key == signal.key);
        let shown = served
            .next()
            .map(|served| &served.suggestion)
            .filter(|&first| served.all(|it| it.suggestion == *first));
        // An accepted proposal keeps its locator, by which its element is known.
        let fitted = shown.filter(|&shown| rank == 0 && shown != offer && !signal.outcome.is_refusal());
        let respelling = all.iter().find_map(|mend| mend.rewrite.respelling());
        notes.respellings.extend(respelling.map(|respelling| (fitted.unwrap_or(offer).clone(), respelling)));
        if rank == 0 {
            (notes.writing, notes.fitted) = (writing, fitted.cloned());
        }
    }
    uses.forget_targets();
    notes
}
