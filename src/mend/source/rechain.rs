//! The edits after which a chain of Playwright's comes to another selector.
//!
//! Only the calls whose links change are touched: their strings if that will do, and else the call itself.

use std::rc::Rc;

use locum_strategies::locator::Locator;
use locum_strategies::locator::playwright::{Argument, Call, JOINT, adopted, links};

use super::chains::{Given, Stage, escaped, style_of};
use super::edit::{KindChange, Rewrite, Unfit, new_texts, speller, spelling};
use super::forms::with_other_quotes;
use super::origin::{Origin, Reading};
use super::sites::Site;
use super::template;
use super::tree::{Kind, Node};
use super::values::Written;

/// The ways to make a chain come to `new`, the one that changes strings first.
pub(super) fn rewrites<'a>(
    site: &Site<'a>,
    new: &Locator,
    change: KindChange,
) -> Result<Vec<Rewrite<'a>>, Unfit> {
    let (new, stages) = (adopted(new).value, &site.origin.stages);
    let old: Vec<String> =
        stages.iter().map(|stage| site.reading.texts[stage.pieces.clone()].concat()).collect();
    let shares = shared_out(&old.iter().map(|text| links(text)).collect::<Vec<_>>(), &links(&new));
    let (mut by_strings, mut by_calls) = (None, None);
    for ((stage, old), new) in
        stages.iter().zip(&old).zip(shares).filter(|((_, old), new)| links(old) != *new)
    {
        let mender =
            Mender { site, stage, node: stage.node.ok_or(Unfit::LosesArguments)?, old: links(old), new };
        let (strings, call) =
            (mender.by_strings().or_else(|| mender.by_inner_chain(change)), mender.by_call(change));
        let both = |before: Option<Rewrite<'a>>, own: Rewrite<'a>| match before {
            Some(before) => before.merged(&own).ok_or(Unfit::CannotSpell),
            None => Ok(own),
        };
        by_strings = Some(both(by_strings, strings.clone().map_or(call.clone(), Ok)?)?);
        by_calls = Some(both(by_calls, call.or_else(|unfit| strings.ok_or(unfit))?)?);
    }
    Ok(by_strings.into_iter().chain(by_calls).collect())
}

/// The new links of each stage. A stage keeps its own wherever they still stand in their order.
fn shared_out<'n>(old: &[Vec<&str>], mut new: &[&'n str]) -> Vec<Vec<&'n str>> {
    let (mut shares, mut gap) = (vec![Vec::new(); old.len()], Vec::new());
    let fill = |shares: &mut Vec<Vec<&'n str>>, gap: &[usize], mut links: &[&'n str]| {
        let is_even = gap.iter().map(|&stage| old[stage].len()).sum::<usize>() == links.len();
        for &stage in gap {
            let count = if is_even {
                old[stage].len()
            } else {
                links.len() * usize::from(gap.last() == Some(&stage))
            };
            let own;
            (own, links) = links.split_at(count);
            shares[stage].extend(own);
        }
    };
    for (stage, own) in old.iter().enumerate() {
        let Some(at) = new.windows(own.len().max(1)).position(|run| run == &own[..]) else {
            gap.push(stage);
            continue;
        };
        fill(&mut shares, &gap, &new[..at]);
        shares[stage].extend(&new[if gap.is_empty() { 0 } else { at }..at + own.len()]);
        (new, gap) = (&new[at + own.len()..], Vec::new());
    }
    fill(&mut shares, &gap, new);
    shares.last_mut().filter(|_| gap.is_empty()).into_iter().for_each(|last| last.extend(new));
    shares
}

struct Mender<'a, 's> {
    site: &'s Site<'a>,
    stage: &'s Stage<'a>,
    node: Node<'a>,
    old: Vec<&'s str>,
    new: Vec<&'s str>,
}

impl<'a> Mender<'a, '_> {
    fn text(&self, given: &Given<'a>) -> String {
        self.site.reading.texts[given.pieces.clone()].concat()
    }

    fn written(&self, given: &Given<'a>) -> impl Iterator<Item = Option<&Written<'a>>> {
        self.site.origin.pieces[given.pieces.clone()].iter().map(Option::as_ref)
    }

    fn rewrite(&self, expression: Node<'a>) -> Rewrite<'a> {
        Rewrite::new(expression, Rc::clone(&self.site.origin))
    }

    /// The same calls with other strings, each changed where it is written.
    fn by_strings(&self) -> Option<Rewrite<'a>> {
        let shape = |links: &[&str]| {
            let names =
                |call: Call| (call.method, call.arguments.iter().map(|(name, _)| *name).collect::<Vec<_>>());
            let mut all: Vec<_> = links.iter().map(|link| names(Call::read(link))).collect();
            all.dedup_by(|one, other| one.0 == "locator" && one == other);
            all
        };
        (shape(&self.old) == shape(&self.new)).then_some(())?;
        let strings: Vec<_> = self.stage.values.iter().filter(|given| given.is_text).collect();
        let starts =
            [self.stage.pieces.start].into_iter().chain(strings.iter().map(|given| given.pieces.end));
        let ends = strings.iter().map(|given| given.pieces.start).chain([self.stage.pieces.end]);
        let fixed: Vec<_> =
            starts.zip(ends).map(|(start, end)| self.site.reading.texts[start..end].concat()).collect();
        let new = self.new.join(JOINT);
        let changed = strings
            .iter()
            .zip(template::arguments(&fixed, &new)?)
            .filter(|(given, new)| self.text(given) != *new);
        let mut rewrites = changed.map(|(given, new)| self.string(given, new));
        let first = rewrites.next()??;
        rewrites.try_fold(first, |all, one| all.merged(&one?))
    }

    /// The same call, with the locator that it is given changed where that is written.
    fn by_inner_chain(&self, change: KindChange) -> Option<Rewrite<'a>> {
        let inner = |link: &str| match Call::read(link).arguments.pop()? {
            (name, Argument::Locator(selector)) => Some((name, selector)),
            _ => None,
        };
        let mut changed = self.old.iter().zip(&self.new).filter(|(old, new)| old != new);
        let (old, new) =
            changed.next().filter(|_| self.old.len() == self.new.len() && changed.next().is_none())?;
        let ((_, old), (_, new)) = inner(old).zip(inner(new)).filter(|(old, new)| old.0 == new.0)?;
        let given =
            self.stage.values.iter().find(|it| !it.stages.is_empty() && self.text(it) == escaped(&old))?;
        let plain = |text: &String| serde_json::from_str::<String>(&format!("\"{text}\"")).ok();
        let texts: Vec<_> =
            self.site.reading.texts[given.pieces.clone()].iter().map(plain).collect::<Option<_>>()?;
        let pieces = self
            .written(given)
            .zip(&texts)
            .map(|(piece, text)| Some(Written { text: text.clone(), ..piece?.clone() }));
        let origin = Rc::new(Origin { stages: given.stages.clone(), ..Origin::of_pieces(pieces.collect()) });
        let site =
            Site { origin, reading: Reading { texts, ..self.site.reading.clone() }, ..self.site.clone() };
        let mut rewrite =
            rewrites(&site, &Locator::new(&site.locator.using, new), change).ok()?.into_iter().next()?;
        rewrite.texts.iter_mut().for_each(|(_, text)| *text = escaped(text));
        Some(Rewrite { origin: Rc::clone(&self.site.origin), ..rewrite })
    }

    fn string(&self, given: &Given<'a>, new: &str) -> Option<Rewrite<'a>> {
        let is_quoted = self.site.reading.texts[given.pieces.start - 1].ends_with('"');
        // Its pieces hold a text in quotes with the selector's escapes.
        (!is_quoted || !(new.contains('\\') || self.text(given).contains('\\'))).then_some(())?;
        let pieces = self.site.origin.pieces[given.pieces.clone()].to_vec();
        let (origin, texts) = (Origin::of_pieces(pieces), &self.site.reading.texts[given.pieces.clone()]);
        // `[name='q']` needs no escapes in a string that has double quotes.
        let avoids = |quote| {
            new.contains(quote) && origin.written().all(|it| speller(it).is_some_and(|it| it.avoids(quote)))
        };
        let requoted = with_other_quotes(new).filter(|_| !is_quoted && ['"', '\''].into_iter().any(avoids));
        origin.expressions().into_iter().find_map(|expression| {
            let mut rewrite = self.rewrite(expression);
            rewrite.texts = new_texts(&origin, texts, expression, requoted.as_deref().unwrap_or(new))?;
            spelling(&rewrite.texts, &mut rewrite.edits).ok().map(|()| rewrite)
        })
    }

    /// Other calls in its place, or around it. An argument whose value stays is written as it was.
    fn by_call(&self, change: KindChange) -> Result<Rewrite<'a>, Unfit> {
        let other_kind = Unfit::OtherKind("CSS or XPath");
        let name = self.node.name_span().filter(|_| self.stage.is_replaceable).ok_or(other_kind.clone())?;
        let (file, end) = (self.node.file, self.node.span().end);
        let new = self.new.join(JOINT);
        let (mut kept, mut from) = (Vec::new(), 0);
        for given in &self.stage.values {
            let text = self.text(given);
            let is_whole = |&(at, _): &(usize, &str)| {
                let (before, after) = (&new[..from + at], &new[from + at + text.len()..]);
                let is_link = (before.is_empty() || before.ends_with(JOINT))
                    && (after.is_empty() || after.starts_with(JOINT));
                let is_quoted = before.ends_with("=\"") && after.starts_with('"');
                is_link
                    || is_quoted
                    || (before.ends_with('=') && (after.is_empty() || after.starts_with(['[', ']', ' '])))
            };
            match new[from..].match_indices(&text).find(is_whole) {
                Some((at, _)) => {
                    kept.push((given, from + at));
                    from += at + text.len();
                }
                None if self.may_drop(given, change) => {}
                None => return Err(other_kind),
            }
        }
        let written = |argument: &Argument| {
            let spelled = match argument {
                Argument::Text(text) | Argument::Pattern(text) | Argument::Word(text) => text.clone(),
                Argument::Locator(selector) => escaped(selector),
            };
            let (given, _) = kept.iter().find(|(given, _)| self.text(given) == spelled)?;
            file.code.get(given.node.span()).map(str::to_owned)
        };
        let code = |link: &&str| style_of(self.node).call(&Call::read(link), &written);
        let edits = match self.new.windows(self.old.len().max(1)).position(|run| run == &self.old[..]) {
            _ if self.new.is_empty() => {
                let before =
                    file.code[..name.start].trim_end().strip_suffix('.').filter(|it| !it.ends_with('?'));
                vec![(before.ok_or(Unfit::CannotSpell)?.trim_end().len()..end, String::new())]
            }
            Some(at) => {
                let before = self.new[..at].iter().map(|link| code(link) + ".").collect();
                let after =
                    self.new[at + self.old.len()..].iter().map(|link| format!(".{}", code(link))).collect();
                vec![(name.start..name.start, before), (end..end, after)]
            }
            None => vec![(name.start..end, self.new.iter().map(code).collect::<Vec<_>>().join("."))],
        };
        if !file.is_utf8 && !new.is_ascii() {
            return Err(Unfit::CannotSpell);
        }
        let mut rewrite = self.rewrite(self.node);
        let edits = edits.into_iter().filter(|(span, code)| !span.is_empty() || !code.is_empty());
        rewrite.edits = edits.map(|edit| (file, edit)).collect();
        rewrite.texts = self.texts_around(&kept, &new).ok_or(Unfit::LosesArguments)?;
        let is_kept = |at: usize| kept.iter().any(|(given, _)| given.pieces.contains(&at));
        let pieces = &self.site.origin.pieces;
        let unknown = self.stage.pieces.clone().filter(|&at| pieces[at].is_none() && !is_kept(at));
        rewrite.dropped =
            unknown.filter_map(|at| Some((self.node, pieces[at - 1].as_ref()?.span.start))).collect();
        Ok(rewrite)
    }

    /// Whether the call could do without an argument. One that a caller gives is the caller's to choose.
    fn may_drop(&self, given: &Given<'a>, change: KindChange) -> bool {
        let is_passed = |node: &Node<'_>| {
            matches!(node.kind(), Kind::Parameter | Kind::Each | Kind::Either | Kind::Index)
        };
        let is_pattern = !given.is_text && self.text(given).starts_with('/') && !given.node.is(Kind::Name);
        is_pattern
            || self.written(given).all(|written| {
                written.is_some_and(|it| {
                    given.node.holds(it.literal)
                        || (change == KindChange::ThroughVariables && !it.route.iter().any(is_passed))
                })
            })
    }

    /// The new text of each piece but those of the `kept` arguments, each of which is at its place in `new`.
    fn texts_around(&self, kept: &[(&Given<'a>, usize)], new: &str) -> Option<Vec<(Written<'a>, String)>> {
        let (mut texts, mut from, mut piece) = (Vec::new(), 0, self.stage.pieces.start);
        let stops = kept.iter().map(|(given, at)| (given.pieces.clone(), *at..at + self.text(given).len()));
        for (pieces, span) in stops.chain([(self.stage.pieces.end..0, new.len()..0)]) {
            let mut between = new.get(from..span.start)?.to_owned();
            let written = self.site.origin.pieces[piece..pieces.start].iter().flatten();
            texts.extend(written.map(|written| (written.clone(), std::mem::take(&mut between))));
            (from, piece) = (span.end, pieces.end);
        }
        Some(texts)
    }
}
