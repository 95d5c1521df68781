//! The edits after which a site comes to another locator.

use std::rc::Rc;

use locum_strategies::locator::Locator;

use super::forms::{By, Form, split_prefix, with_other_quotes};
use super::heads::Head;
use super::origin::{Origin, is_selector};
use super::sites::{Certainty, Site, Sources};
use super::spelling::{Edit, Speller};
use super::template;
use super::tree::{Kind, Node, SourceFile};
use super::values::{Written, is_string};
use crate::mend::signals::{Place, Respelling};

/// Where `By.ID` may become `By.CSS_SELECTOR`. A helper's kind never changes, as its callers count on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KindChange {
    /// Where the string is written in the find.
    InPlace,
    /// Also where it gets there through a variable that no other find reads.
    ThroughVariables,
}

/// Why a site cannot come to a locator.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Unfit {
    #[error("this place takes only {0}, and none singles the element out")]
    OtherKind(&'static str),
    #[error("the file does not import AppiumBy")]
    NoAppium,
    #[error("it is built at run time, and the suggestion does not keep its arguments in their order")]
    LosesArguments,
    #[error("its string cannot hold the new text without other quotes")]
    CannotSpell,
}

/// A change of one expression, and of the kind that goes with it.
pub(crate) struct Rewrite<'a> {
    pub expression: Node<'a>,
    pub edits: Vec<(&'a SourceFile, Edit)>,
    /// The new text of each of its pieces.
    texts: Vec<(Written<'a>, String)>,
    /// The head whose kind changes, and to what.
    kind: Option<(Node<'a>, By)>,
    origin: Rc<Origin<'a>>,
}

impl<'a> Rewrite<'a> {
    /// What a site then comes to, which shares its expression. There is none if its value would no longer fit its kind.
    pub fn applied(&self, site: &Site<'a>) -> Option<Locator> {
        let text = |(piece, old): (&Option<Written<'a>>, &String)| {
            let is_it = |own: &Written<'a>| {
                piece.as_ref().is_some_and(|it| it.literal == own.literal && it.span == own.span)
            };
            self.texts.iter().find(|(own, _)| is_it(own)).map_or(old, |(_, new)| new).clone()
        };
        let value: String = site.origin.pieces.iter().zip(&site.reading.texts).map(text).collect();
        let by = match self.kind {
            Some((head, by)) => site.origin.head.as_ref().filter(|own| own.node == head).map(|_| by)?,
            None => site.reading.by,
        };
        let wires = by.wires(&value, site.reading.client);
        // Python sends an id as CSS to a browser, and as it is to Appium.
        let is_native = By::of_strategy(&site.locator.using).is_some_and(By::needs_appium);
        wires
            .iter()
            .find(|wire| (By::of_strategy(&wire.using) == Some(by)) == (is_native || !by.needs_appium()))
            .or(wires.first())
            .cloned()
    }

    /// Its code from the locator's kind to its value, as it is and as it will be, if that is on one line.
    pub fn respelling(&self) -> Option<Respelling> {
        let (file, mut span) = (self.expression.file, self.expression.span());
        let head = self
            .origin
            .head
            .as_ref()
            .filter(|head| head.name.is_some() && is_in_place(&self.origin, self.expression));
        if let Some(head) = head.map(|head| head.node.span()) {
            span = span.start.min(head.start)..span.end.max(head.end);
        }
        let old = file.code.get(span.clone()).filter(|old| !old.contains('\n'))?;
        let (mut new, mut edits) = (old.to_owned(), self.edits.iter().collect::<Vec<_>>());
        edits.sort_by_key(|(_, (range, _))| std::cmp::Reverse(range.start));
        for (edited, (range, text)) in edits {
            let within = range.start.checked_sub(span.start)?..range.end.checked_sub(span.start)?;
            new.get(within.clone()).filter(|_| std::ptr::eq(*edited, file))?;
            new.replace_range(within, text);
        }
        Some(Respelling { old: old.to_owned(), new })
    }
}

/// Whether an expression is the value that stands in the find.
fn is_in_place(origin: &Origin<'_>, expression: Node<'_>) -> bool {
    origin.written().any(|written| {
        written
            .route
            .first()
            .is_some_and(|first| first.span() == expression.span() && first.holds(expression))
    })
}

/// Whether an expression goes into a longer string that is written elsewhere.
fn is_argument<'a>(origin: &Origin<'a>, expression: Node<'a>) -> bool {
    let mut own = origin.written().filter(|written| written.expression() == expression);
    own.any(|written| written.route.iter().any(|&node| is_string(node) && !expression.holds(node)))
}

impl<'a> Sources<'a> {
    /// The ways to make a site come to `new`, those that change an argument first.
    pub fn rewrites(
        &self,
        site: &Site<'a>,
        new: &Locator,
        change: KindChange,
    ) -> Result<Vec<Rewrite<'a>>, Unfit> {
        let old = site.reading.by;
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
            .and_then(|value| new_texts(site, expression, &value))
            .or_else(|| new_texts(site, expression, value));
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
        for (written, text) in spelled.iter().filter(|(written, text)| written.text != *text) {
            let doubled = |text: String, mark: char| text.replace(mark, &format!("{mark}{mark}"));
            let text = written.doubled.chars().fold(text.clone(), doubled);
            let edit = speller(written).and_then(|speller| speller.edit(written.span.clone(), &text));
            let edit = (written.literal.file, edit.ok_or(Unfit::CannotSpell)?);
            // One constant may stand twice in a locator.
            match edits.iter().find(|(file, (span, _))| {
                std::ptr::eq(*file, edit.0) && span.start <= edit.1.0.end && edit.1.0.start <= span.end
            }) {
                Some((_, same)) if *same == edit.1 => {}
                Some(_) => return Err(Unfit::CannotSpell),
                None => edits.push(edit),
            }
        }
        let kind = head.filter(|_| is_new_kind).map(|head| (head.node, by));
        Ok(Rewrite { expression, edits, texts, kind, origin: Rc::clone(origin) })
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
        let origins = self.origins.sharing(rewrite.expression).iter().chain([&rewrite.origin]);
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
            site.certainty <= Certainty::Unsure && site.expressions().contains(&rewrite.expression)
        };
        let sites = |locator| self.of(locator).iter().filter(is_source).cloned().collect::<Vec<_>>();
        locators.into_iter().flat_map(sites).collect()
    }

    /// A place that uses a rewrite's string for something else: as no locator, or as one that the run did not see.
    pub fn other_use(&self, site: &Site<'a>, rewrite: &Rewrite<'a>, known: &Known<'_>) -> Option<Place> {
        let in_other_locator =
            self.origins.sharing(rewrite.expression).iter().filter(|other| other.is_traced).find_map(
                |other| {
                    let head = other.head.as_ref()?;
                    let is_same_template =
                        !is_argument(other, rewrite.expression) && head.by == site.reading.by;
                    let is_own = site.origin.head.as_ref().is_some_and(|own| own.node == head.node)
                        && other.expressions() == site.expressions();
                    let is_known =
                        other.wires().is_none_or(|wires| wires.iter().any(|wire| known.contains(wire)));
                    (!is_same_template && !is_own && !is_known).then(|| head.node.place())
                },
            );
        in_other_locator.or_else(|| self.other_reader(site, rewrite.expression))
    }
}

/// The locators that a run or its baselines know.
pub(crate) type Known<'k> = std::collections::BTreeSet<&'k Locator>;

fn speller<'a>(written: &Written<'a>) -> Option<Speller<'a>> {
    let file = written.literal.file;
    Some(Speller { literal: written.literal.literal()?, code: &file.code, is_utf8: file.is_utf8 })
}

/// The texts for the pieces of one expression with which a site comes to `value`, while its other pieces stay.
fn new_texts<'a>(site: &Site<'a>, expression: Node<'a>, value: &str) -> Option<Vec<(Written<'a>, String)>> {
    let (mut segments, mut arguments) = (vec![Vec::<&Written<'a>>::new()], Vec::<String>::new());
    for (piece, text) in site.origin.pieces.iter().zip(&site.reading.texts) {
        match (piece.as_ref().filter(|written| written.expression() == expression), arguments.last_mut()) {
            (Some(written), _) => segments.last_mut()?.push(written),
            (None, Some(argument)) if segments.last()?.is_empty() => argument.push_str(text),
            (None, _) => {
                arguments.push(text.clone());
                segments.push(Vec::new());
            }
        }
    }
    let parts =
        |segment: &[&Written<'_>]| segment.iter().map(|written| written.text.clone()).collect::<Vec<_>>();
    let old: Vec<String> = segments.iter().map(|segment| parts(segment).concat()).collect();
    let is_whole_argument = is_argument(&site.origin, expression) && expression.first().is_none();
    let fits = |new: &Vec<&str>| {
        let has_room = segments.iter().zip(new).all(|(segment, text)| !segment.is_empty() || text.is_empty());
        let stays_a_word = |index: usize| {
            old[index] == new[index]
                || is_selector(&old[index])
                || template::stays_a_word(&arguments[..index].concat(), &old[index], new[index])
        };
        has_room
            && if is_whole_argument {
                (0..old.len()).all(stays_a_word)
            } else {
                template::keeps_roles(&old, new)
            }
    };
    let new = template::placings(&old, &arguments, value).into_iter().find(fits)?;
    let shared = |(segment, text): (&Vec<&Written<'a>>, &str)| {
        let old: Vec<&str> = segment.iter().map(|written| written.text.as_str()).collect();
        segment.iter().map(|&written| written.clone()).zip(template::shares(&old, text)).collect::<Vec<_>>()
    };
    Some(segments.iter().zip(new).flat_map(shared).collect())
}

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
