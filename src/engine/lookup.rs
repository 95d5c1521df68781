//! Which key a find is about, and whether locum follows it.

use locum_strategies::key::{Key, page_of};
use locum_strategies::pattern::Pattern;
use locum_strategies::settings::Mode;

use super::asker::Asker;
use super::event::{Element, FindRequest, Verdict};
use super::fault::Fault;
use super::find::Find;
use super::page::Page;
use super::state::SessionState;

fn is_among(patterns: &[String], text: &str) -> bool {
    patterns.iter().any(|pattern| Pattern::new(pattern).matches(text))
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
    let page_at = |address: &str| page_of(address, &config.settings().pages);
    let settings = config.settings_for(&page_at(&check.address), &request.locator);
    let secrets = participant.shared.secrets(&settings);
    // A page's name has no ids or tokens, and must not change with what else is masked.
    let named = |address: &str| {
        let page = page_at(address);
        if secrets.are_in(&page) { secrets.scrub(&page) } else { page }
    };
    let key = Key {
        page: named(&check.address),
        frame: check.frame.as_deref().map(named),
        scope,
        locator: request.locator.clone(),
    };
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
    let verdict = find.miss(state).await?;
    if let Verdict::Give(healed) = &verdict {
        state.scopes.found(healed, lineage, &[]);
        state.steps.found(&find.key, request.root.as_ref(), healed);
        find.withdraw_reason();
    }
    Ok(verdict)
}
