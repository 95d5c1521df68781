//! Which key a find is about, and whether locum follows it.

use std::sync::Arc;

use locum_strategies::key::{Key, page_of};
use locum_strategies::locator::Locator;
use locum_strategies::page::scene::Secrets;
use locum_strategies::pattern::Pattern;
use locum_strategies::settings::{Mode, Settings};

use super::asker::Asker;
use super::event::{Element, FindRequest, Verdict};
use super::fault::Fault;
use super::find::Find;
use super::journal::Event;
use super::page::Page;
use super::state::SessionState;

fn is_among(patterns: &[String], text: &str) -> bool {
    patterns.iter().any(|pattern| Pattern::new(pattern).matches(text))
}

/// The key of a find at an address, with the settings and the secrets that hold there.
fn key_at(
    Asker { participant, .. }: Asker<'_>,
    address: &str,
    frame: Option<&str>,
    scope: Vec<Locator>,
    locator: &Locator,
) -> (Key, Arc<Settings>, Secrets) {
    let page_at = |address: &str| page_of(address, &participant.config.settings().pages);
    let settings = participant.config.settings_for(&page_at(address), locator);
    let secrets = participant.shared.secrets(&settings);
    // A page's name has no ids or tokens, and must not change with what else is masked.
    let named = |address: &str| {
        let page = page_at(address);
        if secrets.are_in(&page) { secrets.scrub(&page) } else { page }
    };
    (
        Key { page: named(address), frame: frame.map(named), scope, locator: locator.clone() },
        settings,
        secrets,
    )
}

/// Takes in a find that matched unseen, in a window that was at these addresses. Its key is the first with a baseline.
pub(super) fn note_unseen(
    asker: Asker<'_>,
    state: &mut SessionState,
    request: &FindRequest,
    addresses: &[String],
) -> Result<Verdict, Fault> {
    let mut keys =
        addresses.iter().map(|address| key_at(asker, address, None, Vec::new(), &request.locator).0);
    let Some(key) = keys.find(|key| asker.participant.shared.store.shelf(key).is_some()) else {
        return Ok(Verdict::Stands);
    };
    if state.history(&key).note_match(false) {
        asker.note(&key, Event::Matched)?;
    }
    state.misses.current = Some(key);
    Ok(Verdict::Stands)
}

/// Records or checks a find that has `matches`, and heals or refuses one that has none.
pub(super) async fn look_up(
    asker: Asker<'_>,
    state: &mut SessionState,
    request: &FindRequest,
    matches: &[Element],
    page: Option<&dyn Page>,
) -> Result<Verdict, Fault> {
    let Asker { participant, test, caller, .. } = asker;
    let scope = state.scopes.of(request.root.as_ref());
    let lineage = [&scope[..], std::slice::from_ref(&request.locator)].concat();
    state.scopes.found(matches, lineage.clone(), &[]);
    let config = &participant.config;
    let Some(page) = page.filter(|_| !is_among(&config.settings().ignore.locators, &request.locator.value))
    else {
        return Ok(Verdict::Stands);
    };
    let pin = state.heals.pin_of(request).filter(|_| matches.is_empty());
    let check = page.check(request, matches, pin).await?;
    if !check.passwords.is_empty() {
        state.scopes.found(matches, lineage.clone(), &check.passwords);
    }
    let (key, settings, secrets) =
        key_at(asker, &check.address, check.frame.as_deref(), scope, &request.locator);
    let mode = asker.mode.unwrap_or(settings.mode);

    let is_ignored = is_among(&settings.ignore.locators, &key.locator.value)
        || key.frame.iter().chain([&key.page]).any(|page| settings.ignores_page(page));
    // A locator is stored as it is written, so one that holds a secret cannot be.
    if mode == Mode::Off || is_ignored || lineage.iter().any(|locator| secrets.are_in(&locator.value)) {
        return Ok(Verdict::Stands);
    }
    let mut find = Find {
        participant,
        shared: &participant.shared,
        test,
        caller,
        is_repair: asker.orders.is_some() && mode == Mode::Heal,
        accepted: asker.orders.and_then(|orders| orders.accepted.get(&key.id())),
        page,
        request,
        secrets: key.secrets(secrets, &state.typed),
        key,
        borrowed: false,
        worked_here: false,
        settings,
        mode,
        check,
    };
    if matches.is_empty() {
        find.worked_here = state.history(&find.key).matched_here;
        find = find.on_recorded_route(state).await?;
    }
    state.misses.current = Some(find.key.clone());
    if !matches.is_empty() && asker.follows_steps() {
        state.steps.found(&find.key, request.root.as_ref(), matches);
    }
    if find.is_repair {
        state.trial.begin_find(&find.key, find.check.revision.is_some());
        if state.trial.standing_guess(&find.key, matches).is_some() {
            return Ok(Verdict::Stands);
        }
    }
    if !matches.is_empty() {
        state.history(&find.key).is_outside_scene = find.check.is_outside_scene;
        find.withdraw_reason();
        return find.hit(state, matches).await;
    }
    if request.expects_none {
        return find.absent(state).await.map(|()| Verdict::Stands);
    }
    let verdict = find.miss(state).await?;
    if let Verdict::Give(healed) = &verdict {
        state.scopes.found(healed, lineage, &[]);
        state.steps.found(&find.key, request.root.as_ref(), healed);
        find.withdraw_reason();
    }
    Ok(verdict)
}
