//! The edits after which a site comes to another locator.

use std::rc::Rc;

use locum_strategies::locator::Locator;

use super::edit::{KindChange, Rewrite, Unfit, is_argument, is_in_place, new_texts, speller, spelling};
use super::forms::{By, Form, split_prefix, with_other_quotes};
use super::heads::Head;
use super::rechain;
use super::sites::{Certainty, Site, Sources};
use super::spelling::Edit;
use super::tree::{Kind, Node, SourceFile};
use super::values::Written;
use crate::mend::signals::Place;

impl<'a> Sources<'a> {
    /// The ways to make a site come to `new`, those that change an argument first.
    pub fn rewrites(
        &self,
        site: &Site<'a>,
        new: &Locator,
        change: KindChange,
    ) -> Result<Vec<Rewrite<'a>>, Unfit> {
        let old = site.reading.by;
        if old == By::Playwright {
            return rechain::rewrites(site, new, change);
        }
        let short = old
            .short_form(new)
            .filter(|_| site.locator.using == new.using || old == By::Tag)
            .map(|value| (old, value));
        let short =
            short.or_else(|| By::Id.short_form(new).filter(|_| old == By::Bare).map(|id| (By::Id, id)));
        let whole =
            By::of_strategy(&new.using).filter(|by| by.wires(&new.value, site.reading.client).contains(new));
        let ways: Vec<_> = short.into_iter().chain(whole.map(|by| (by, new.value.as_str()))).collect();
        let mut expressions = site.expressions();
        expressions.sort_by_key(|&expression| !is_argument(&site.origin, expression));
        let (mut all, mut unfit) = (Vec::new(), None);
        for (by, value) in ways {
            for &expression in &expressions {
                match self.rewrite(site, expression, by, value, change) {
                    Ok(rewrite) => all.push(rewrite),
                    Err(cause) => {
                        unfit = unfit.filter(|known| *known != Unfit::LosesArguments).or(Some(cause))
                    }
                }
            }
            if !all.is_empty() {
                return Ok(all);
            }
        }
        Err(unfit.unwrap_or(Unfit::OtherKind(old.noun())))
    }

    fn rewrite(
        &self,
        site: &Site<'a>,
        expression: Node<'a>,
        by: By,
        value: &str,
        change: KindChange,
    ) -> Result<Rewrite<'a>, Unfit> {
        let (origin, other_kind) = (&site.origin, Unfit::OtherKind(site.reading.by.noun()));
        let is_new_kind = by != site.reading.by;
        let head = origin
            .head
            .as_ref()
            .filter(|head| !is_new_kind || self.may_change_kind(site, head, expression, change));
        if is_new_kind && head.is_none() {
            return Err(other_kind);
        }
        let own = || origin.written().filter(|written| written.expression() == expression);
        // `[name='q']` needs no escapes in a string that has double quotes.
        let avoids = |quote| {
            value.contains(quote) && own().all(|written| speller(written).is_some_and(|it| it.avoids(quote)))
        };
        let is_selector = matches!(by, By::Css | By::XPath) && ['"', '\''].into_iter().any(avoids);
        let requoted = with_other_quotes(value).filter(|_| is_selector);
        let texts = requoted
            .and_then(|value| new_texts(origin, &site.reading.texts, expression, &value))
            .or_else(|| new_texts(origin, &site.reading.texts, expression, value));
        let texts = texts.ok_or(Unfit::LosesArguments)?;
        let (mut edits, mut spelled) = (Vec::new(), texts.clone());
        match head {
            Some(head @ Head { form: Form::Robot, .. }) => {
                with_prefix(head, by, value, &mut spelled).ok_or(other_kind)?
            }
            Some(Head { form: Form::Wdio, .. }) => {
                By::of_wdio(value).filter(|&told| told == by).map(drop).ok_or(other_kind)?
            }
            Some(head) if is_new_kind => edits = with_kind(head, by)?,
            _ => {}
        }
        spelling(&spelled, &mut edits)?;
        let kind = head.filter(|_| is_new_kind).map(|head| (head.node, by));
        Ok(Rewrite { edits, texts, kind, ..Rewrite::new(expression, Rc::clone(origin)) })
    }

    fn may_change_kind(
        &self,
        site: &Site<'a>,
        head: &Head<'a>,
        expression: Node<'a>,
        change: KindChange,
    ) -> bool {
        let origin = &site.origin;
        if matches!(head.form, Form::Robot | Form::Wdio) {
            return origin.is_traced && !is_argument(origin, expression);
        }
        let is_only_find = self.origins.sharing(expression).iter().all(|other| {
            !other.is_traced || other.head.as_ref().is_some_and(|other| other.node == head.node)
        });
        let mut route =
            origin.written().filter(|it| it.expression() == expression).flat_map(|it| it.route.iter());
        let is_plain_variable = route.all(|&node| match node.kind() {
            Kind::Name | Kind::Member => self.is_unambiguous(node),
            kind => matches!(kind, Kind::Declare | Kind::Assign) || expression.holds(node),
        });
        let is_direct =
            is_plain_variable && (change == KindChange::ThroughVariables || is_in_place(origin, expression));
        head.name.is_some() && is_only_find && is_direct && self.other_reader(site, expression).is_none()
    }

    /// The sites of `known` locators that a rewrite changes.
    pub fn touched(&self, rewrite: &Rewrite<'a>, known: &Known<'_>) -> Vec<Site<'a>> {
        let origins =
            rewrite.expressions().flat_map(|one| self.origins.sharing(one)).chain([&rewrite.origin]);
        let mut locators = Vec::new();
        for origin in origins {
            match origin.wires() {
                Some(wires) => locators.extend(wires.iter().filter_map(|wire| known.get(wire).copied())),
                None => locators
                    .extend(known.iter().copied().filter(|one| origin.read(one, &By::values(one)).is_some())),
            }
        }
        locators.sort();
        locators.dedup();
        let is_source = |site: &&Site<'a>| {
            site.certainty <= Certainty::Unsure
                && rewrite.expressions().any(|one| site.expressions().contains(&one))
        };
        let sites = |locator| self.of(locator).iter().filter(is_source).cloned().collect::<Vec<_>>();
        locators.into_iter().flat_map(sites).collect()
    }

    /// A place that uses a rewrite's string for something else: as no locator, or as one that the run did not see.
    pub fn other_use(&self, site: &Site<'a>, rewrite: &Rewrite<'a>, known: &Known<'_>) -> Option<Place> {
        rewrite.expressions().find_map(|expression| self.other_use_of(site, expression, known))
    }

    fn other_use_of(&self, site: &Site<'a>, expression: Node<'a>, known: &Known<'_>) -> Option<Place> {
        let in_other_locator =
            self.origins.sharing(expression).iter().filter(|other| other.is_traced).find_map(|other| {
                let head = other.head.as_ref()?;
                let is_same_template = !is_argument(other, expression) && head.by == site.reading.by;
                let is_own = site.origin.head.as_ref().is_some_and(|own| own.node == head.node)
                    && other.expressions() == site.expressions();
                let is_known =
                    other.wires().is_none_or(|wires| wires.iter().any(|wire| known.contains(wire)));
                (!is_same_template && !is_own && !is_known).then(|| head.node.place())
            });
        in_other_locator.or_else(|| self.other_reader(site, expression))
    }
}

/// The locators that a run or its baselines know.
pub(crate) type Known<'k> = std::collections::BTreeSet<&'k Locator>;

/// The edits that make a head name another kind of locator.
fn with_kind<'a>(head: &Head<'a>, by: By) -> Result<Vec<(&'a SourceFile, Edit)>, Unfit> {
    let (file, named) = (head.node.file, head.name.clone().zip(head.form.name(by)));
    let (span, name) = named.ok_or(Unfit::OtherKind(head.by.noun()))?;
    let mut edits = vec![(file, (span, name.to_owned()))];
    if let Some(owner) = head.node.owner().filter(|owner| by.needs_appium() && owner.name() == "By") {
        let span = owner.name_span().filter(|_| file.imports.contains("AppiumBy")).ok_or(Unfit::NoAppium)?;
        edits.push((file, (span, "AppiumBy".to_owned())));
    }
    Ok(edits)
}

/// Gives a locator of Robot Framework the prefix that its value needs, as a part of its first piece.
fn with_prefix(head: &Head<'_>, by: By, value: &str, pieces: &mut [(Written<'_>, String)]) -> Option<()> {
    let old = head.name.clone().filter(|name| !name.is_empty());
    // Robot reads this as a chain of locators.
    (!value.contains(" >> ")).then_some(())?;
    if by == head.by && (old.is_some() || split_prefix(value) == Some((by, 0))) {
        return Some(());
    }
    let is_first = |written: &Written<'_>| {
        head.name
            .as_ref()
            .is_none_or(|name| head.node.holds(written.literal) && name.end == written.span.start)
    };
    let (first, text) = pieces.iter_mut().find(|(written, _)| is_first(written))?;
    let prefix = old.clone().map_or("", |old| &first.literal.file.code[old]);
    *text = format!("{}{}{text}", Form::Robot.name(by)?, if prefix.contains('=') { '=' } else { ':' });
    first.text.insert_str(0, prefix);
    first.span.start = old.map_or(first.span.start, |old| old.start);
    Some(())
}
