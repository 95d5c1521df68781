//! Locators in Playwright's own style: the user's chain with its broken links mended, and then new ones.

use super::edit::unchecked_edits;
use super::{Context, Request, Suggestion, Weakness};
use crate::case::Case;
use crate::locator::playwright::{self, Argument, Call, adopted, bare, links};
use crate::locator::{Comparison, Condition, Locator, Reading, Subject, branches, matches};
use crate::settings::SuggestionKind;

/// How many boxes around an element are tried.
const REACH: usize = 12;
/// How many ways to mend the boxes of a chain are followed.
const MOST_WAYS: usize = 4;
/// The page seldom disagrees with the scene, so it is given only a few of each kind.
const MOST_OFFERED: usize = 4;
/// The attribute that `getByTestId` reads, unless a project says otherwise.
const TEST_ID: &str = "data-testid";
/// The roles that say enough of a box or a text, with no name.
const TELLING_ROLES: &str = "alert alertdialog banner complementary contentinfo dialog form grid list listbox main menu \
    navigation row status table tablist tabpanel toolbar tooltip tree";

/// A link that searches, and those after it that pick among its matches.
type Group = Vec<String>;

impl Context<'_> {
    pub fn for_playwright(&self) -> Vec<Suggestion> {
        let old = &self.request.case.locator;
        let exact = |all: Vec<Vec<String>>| {
            let locators = all.into_iter().map(|links| playwright::locator(links.iter().map(String::as_str)));
            let is_exact =
                |one: &Locator| one != old && matches(&branches(one), self.tree()) == self.request.nodes;
            locators.filter(is_exact).take(MOST_OFFERED).collect::<Vec<_>>()
        };
        let is_union = links(&old.value).iter().any(|link| Call::read(link).method == "or");
        let mut all = if is_union { Vec::new() } else { exact(self.mended_chains()) };
        all.extend(self.under_unread_start());
        // A locator that names a row must go on naming it, which the ones of CSS and XPath see to.
        if self.argument_anchors().is_empty() {
            all.extend(exact(self.new_chains()));
        }
        all.extend(self.fresh().iter().map(adopted));
        all.sort_by_cached_key(|one| Weakness::of(old, one).is_some());
        all.extend(self.last_resorts().iter().map(adopted));
        if is_union {
            // Its other arms are for other pages or releases.
            let arm = |new: &Locator| Call {
                method: "or",
                arguments: vec![("", Argument::Locator(new.value.clone()))],
                ..Call::default()
            };
            all = all.iter().map(|new| playwright::locator([&*old.value, &arm(new).link()])).collect();
        }
        all.into_iter().map(Suggestion::exact).collect()
    }

    fn found_by(&self, links: &[String]) -> Vec<usize> {
        matches(&branches(&playwright::locator(links.iter().map(String::as_str))), self.tree())
    }

    fn groups(&self) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for link in links(&self.request.case.locator.value) {
            match groups.last_mut().filter(|_| Call::read(link).narrows()) {
                Some(group) => group.push(link.to_owned()),
                None => groups.push(vec![link.to_owned()]),
            }
        }
        groups
    }

    /// The chain with another last search, where the scene finds nothing by its start. The page may know better.
    fn under_unread_start(&self) -> Vec<Locator> {
        let mut groups = self.groups();
        let (last, start) = (groups.pop().unwrap_or_default(), groups.concat());
        if start.is_empty() || !self.found_by(&start).is_empty() {
            return Vec::new();
        }
        let searches = self.edits_of(&last[0], self.node).into_iter().chain(self.own_links());
        let chain = |search: String| {
            playwright::locator(start.iter().chain([&search]).chain(&last[1..]).map(String::as_str))
        };
        searches.take(MOST_OFFERED).map(chain).collect()
    }

    fn mended_chains(&self) -> Vec<Vec<String>> {
        let mut all = self.with_mended_searches(self.groups());
        all.extend(
            self.with_mended_filters().into_iter().flat_map(|groups| self.with_mended_searches(groups)),
        );
        all
    }

    /// The chain with a `has` that no longer finds its element by role, and so asks for another role or for the text alone.
    fn with_mended_filters(&self) -> Vec<Vec<Group>> {
        let (groups, tree) = (self.groups(), self.tree());
        let mended = |link: &String| {
            let filter = Call::read(link);
            let Some(Argument::Locator(inner)) = filter.argument("has") else { return Vec::new() };
            let old = Call::read(inner);
            let Some(Argument::Text(name)) = old.argument("name").filter(|_| links(inner).len() == 1) else {
                return Vec::new();
            };
            let by_text = if old.is_exact() {
                Call::new("getByText", name).exactly()
            } else {
                Call::new("getByText", name)
            };
            let around = self
                .found_by(&[by_text.link()])
                .into_iter()
                .flat_map(|node| [node].into_iter().chain(tree.parent(node)));
            let roles =
                around.filter(|&node| tree.role(node).is_control()).filter_map(|node| tree.aria_role(node));
            let calls = roles.take(MOST_WAYS).map(|role| old.clone().with("", role)).chain([by_text]);
            calls
                .map(|call| {
                    Call { arguments: vec![("has", Argument::Locator(call.link()))], ..filter.clone() }.link()
                })
                .collect()
        };
        let with = |old: &String, new: String| {
            let replaced = |link: &String| if link == old { new.clone() } else { link.clone() };
            groups.iter().map(|group| group.iter().map(replaced).collect()).collect()
        };
        groups
            .iter()
            .flatten()
            .flat_map(|old| mended(old).into_iter().map(move |new| with(old, new)))
            .collect()
    }

    fn with_mended_searches(&self, mut groups: Vec<Group>) -> Vec<Vec<String>> {
        let Some(last) = groups.pop() else { return Vec::new() };
        let mut starts = vec![groups.concat()];
        let mended = groups.iter().fold(vec![Vec::new()], |ways, group| {
            ways.iter().flat_map(|before| self.with_box(before, group)).take(MOST_WAYS).collect()
        });
        starts.extend(mended.into_iter().filter(|way| *way != groups.concat()));
        let mut searches = vec![last[0].clone()];
        searches.extend(self.edits_of(&last[0], self.node));
        // A chain of one link is built anew, where no edit mends it.
        if !groups.is_empty() || last.len() > 1 {
            searches.extend(self.own_links());
            searches.extend(self.own_conditions().iter().filter_map(|one| self.mark(self.node, one).css));
        }
        let chains = |search: &String| {
            starts
                .iter()
                .map(|start| [start, std::slice::from_ref(search), &last[1..]].concat())
                .collect::<Vec<_>>()
        };
        searches.iter().flat_map(chains).collect()
    }

    /// The ways to go on from `before` to a box around the chosen element, as `group` once did.
    fn with_box(&self, before: &[String], group: &Group) -> Vec<Vec<String>> {
        let holds_it = |way: &Vec<String>| {
            self.found_by(way).iter().any(|&up| self.boxes(usize::MAX).any(|it| it == up))
        };
        let by = |search: String| [before, &[search], &group[1..]].concat();
        let kept = by(group[0].clone());
        if holds_it(&kept) {
            return vec![kept];
        }
        let mut edits: Vec<String> = self.boxes(REACH).flat_map(|up| self.edits_of(&group[0], up)).collect();
        edits.sort_by_cached_key(|edit| strsim::levenshtein(edit, &group[0]));
        // A box that was named by a text is a record or a section, and no other box will do.
        let conditions = branches(&playwright::locator([&*group[0]]));
        let is_worded = conditions
            .iter()
            .flat_map(|it| it.tests())
            .flat_map(|it| it.conditions())
            .any(Condition::is_text);
        let others = self.boxes(if is_worded { 0 } else { REACH }).flat_map(|up| self.box_links(up));
        edits.into_iter().chain(others).map(by).filter(holds_it).take(MOST_WAYS).collect()
    }

    /// A link of the same kind that may fit an element, with as little changed as can be.
    fn edits_of(&self, link: &str, node: usize) -> Vec<String> {
        if let Some((prefix, locator)) = bare(link) {
            let case = Case { locator, ..self.request.case.clone() };
            let request = Request { case: &case, ..*self.request };
            let edits = unchecked_edits(&Context::new(self.describer, &request, self.lasting.clone(), node));
            return edits.iter().map(|edit| format!("{prefix}{}", edit.value)).collect();
        }
        let old = Call::read(link);
        let mut all = Vec::new();
        if let Some(role) = self.tree().aria_role(node).filter(|_| old.method == "getByRole") {
            let recast = old.clone().with("", role);
            let mut leveled = recast.clone();
            let level =
                self.tree().aria_level(node).map(|level| ("level", Argument::Word(level.to_string())));
            leveled.arguments.retain(|(name, _)| *name != "level");
            leveled.arguments.extend(level.filter(|_| old.argument("level").is_some()));
            all.extend([recast.clone(), leveled]);
            let name = self.phrase(Reading::Name, &self.tree().aria_name(node)).filter(|_| node == self.node);
            let renamed =
                name.filter(|_| old.argument("name").is_some()).map(|name| recast.with("name", &name.value));
            all.extend(renamed.into_iter().flat_map(|call| [call.clone(), call.exactly()]));
        } else if node == self.node {
            all.extend(self.own_calls().into_iter().filter(|call| call.method == old.method));
            all = all.into_iter().map(|call| if old.is_exact() { call.exactly() } else { call }).collect();
        } else if old.method == "getByTestId" {
            all.extend(self.by_test_id(node));
        }
        all.iter().map(Call::link).filter(|edit| edit != link).collect()
    }

    fn new_chains(&self) -> Vec<Vec<String>> {
        let own = self.own_links();
        let boxes: Vec<String> = self.boxes(REACH).flat_map(|up| self.box_links(up)).collect();
        let in_box =
            boxes.iter().flat_map(|outer| own.iter().map(move |own| vec![outer.clone(), own.clone()]));
        own.iter().map(|own| vec![own.clone()]).chain(in_box).collect()
    }

    fn own_links(&self) -> Vec<String> {
        let all = self.own_calls().into_iter().map(|call| call.link());
        all.filter(|link| self.found_by(std::slice::from_ref(link)).contains(&self.node)).collect()
    }

    /// What may name the chosen element: its role and name, its label, its test id, and then its other words.
    fn own_calls(&self) -> Vec<Call> {
        let (tree, node) = (self.tree(), self.node);
        let both_ways = |call: Call, words: Condition| {
            let exact = (words.comparison == Comparison::Equals).then(|| call.clone().exactly());
            [call].into_iter().chain(exact)
        };
        let by = |method, words: Option<Condition>| {
            words.into_iter().flat_map(move |words| both_ways(Call::new(method, &words.value), words))
        };
        let (role, mut all) = (tree.aria_role(node).map(|role| Call::new("getByRole", role)), Vec::new());
        if let Some((role, name)) = role.clone().zip(self.phrase(Reading::Name, &tree.aria_name(node))) {
            all.extend(both_ways(role.with("name", &name.value), name));
        }
        all.extend(by(
            "getByLabel",
            tree.aria_label(node).and_then(|label| self.phrase(Reading::Label, &label)),
        ));
        all.extend(self.by_test_id(node));
        for (method, name) in
            [("getByPlaceholder", "placeholder"), ("getByAltText", "alt"), ("getByTitle", "title")]
        {
            all.extend(by(method, self.attribute(node, name).filter(|words| self.may_name(words))));
        }
        let text = self.conditions(node, SuggestionKind::Text).pop();
        all.extend(by("getByText", text.filter(|words| self.may_name(words))));
        let is_telling = self.request.case.plural || !tree.role(node).is_control();
        all.extend(role.filter(|_| is_telling));
        all
    }

    fn box_links(&self, node: usize) -> Vec<String> {
        let role = self.tree().aria_role(node).filter(|role| TELLING_ROLES.split(' ').any(|it| it == *role));
        let label = self.tree().aria_label(node).and_then(|label| self.lasting.caption(&label));
        let named =
            role.zip(label).map(|(role, label)| Call::new("getByRole", role).with("name", &label.value));
        let calls = self
            .by_test_id(node)
            .into_iter()
            .chain(role.map(|role| Call::new("getByRole", role)))
            .chain(named);
        calls
            .map(|call| call.link())
            .chain(self.box_marks(node).into_iter().filter_map(|mark| mark.css))
            .collect()
    }

    fn by_test_id(&self, node: usize) -> Option<Call> {
        let mut old = links(&self.request.case.locator.value).into_iter().map(Call::read);
        let attribute =
            old.find(|call| call.method == "getByTestId").map_or(TEST_ID.to_owned(), |it| it.attribute);
        let id = self.attribute(node, &attribute)?;
        Some(Call { attribute, ..Call::new("getByTestId", &id.value) })
    }

    fn phrase(&self, reading: Reading, text: &str) -> Option<Condition> {
        self.lasting.phrase(Subject::Text(reading), text).filter(|words| self.may_name(words))
    }

    fn may_name(&self, words: &Condition) -> bool {
        !self.request.case.plural && self.lasting.is_shared(&words.subject) && !self.names_the_row(words)
    }
}
