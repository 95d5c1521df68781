//! One look at the page and its frames: the scenes that healing sees, and the controls in them.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use locum_strategies::locator::Locator;
use locum_strategies::page::description::Describer;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::picture::Screenshot;
use locum_strategies::page::scene::{REDACTED, Role, Secrets, States};
use locum_strategies::page::text::{is_destructive, mean_the_same, squash};
use locum_strategies::suggest::new_locators;
use serde_json::json;

use super::Operation;
use super::browser::{Browser, Pulse};
use super::control::{Control, Kind, Place};
use super::step::Target;
use super::texts::Texts;
use crate::drivers::webdriver::page::Web;
use crate::drivers::webdriver::references::reference;
use crate::engine::{
    Capture, ChosenNodes, Extent, Fault, FindRequest, IfChanged, Page, Resolution, SceneScreenshot,
};

/// The most controls of one document that are described. A longer page is a list of data.
const MOST_CONTROLS: usize = 3000;
const MOST_DOCUMENTS: usize = 8;
/// A longer text is a sentence, and names no control.
const LONGEST_TEXT: usize = 80;
/// How far above an input the box may be that a library draws for it.
const WRAPPERS: usize = 4;
/// The roles for which Playwright and the browser agree.
const ARIA_ROLES: &str = "button link tab menuitem option checkbox radio switch textbox searchbox combobox";
/// The bits that `reach` in `pointer.js` gives a node.
const IN_REACH: u8 = 1;
const SHOWS_A_HAND: u8 = 2;
const IS_EMPTY: u8 = 4;

/// The page itself, or a frame of its origin.
pub(super) struct Document {
    pub capture: Capture,
    /// As they were before the scene was masked.
    pub texts: Texts,
    pub frames: Vec<Locator>,
    reach: Vec<u8>,
}

/// The page at one moment. Only `pulse` and the documents' `texts` may hold a secret.
pub(super) struct View {
    pub pulse: Pulse,
    /// There are none while the browser's own dialog is open.
    pub documents: Vec<Document>,
    pub controls: Vec<Control>,
    /// The phrases that were read on its canvases.
    pub painted: Vec<String>,
    pub canvases: Vec<Rect>,
    /// Where those show a secret.
    pub painted_secrets: Vec<Rect>,
    pub secrets: Secrets,
    /// With every field, frame and secret of the scene blank.
    pub screenshot: Option<Arc<Screenshot>>,
}

fn whole_page(operation: &Operation) -> FindRequest {
    FindRequest::new(Locator::css("*"), false, None, &operation.config.settings().attributes)
}

impl View {
    pub fn reads_as(&self, other: &Self) -> bool {
        let words = |view: &Self| Vec::from_iter(view.documents.iter().map(|one| squash(one.texts.whole())));
        words(self) == words(other)
    }

    pub async fn of(operation: &Operation, browser: &Browser, pulse: Pulse) -> Result<Self, Fault> {
        let (documents, controls, painted, canvases, painted_secrets, screenshot) = Default::default();
        let secrets = operation.secrets();
        let mut view =
            Self { pulse, documents, controls, painted, canvases, painted_secrets, secrets, screenshot };
        if let Pulse::Dialog(text) = &view.pulse {
            let text = view.secrets.scrub(text);
            let control = |(kind, label): (Kind, &str)| Control {
                is_destructive: label == "OK" && is_destructive(&text),
                ..Control {
                    kind,
                    label: label.into(),
                    is_worded: true,
                    is_in_dialog: true,
                    is_empty: true,
                    ..Control::default()
                }
            };
            view.controls =
                [(Kind::Field, &*text), (Kind::Button, "OK"), (Kind::Button, "Cancel")].map(control).into();
            return Ok(view);
        }
        let (settings, web) = (operation.config.settings(), Web::default());
        let (page, mut queue) = (web.on(browser), VecDeque::from([Vec::new()]));
        while let Some(frames) = queue.pop_front().filter(|_| view.documents.len() < MOST_DOCUMENTS) {
            let capture = async {
                let capture = page.capture(&whole_page(operation), &[], &settings.redact.selectors).await?;
                Ok((capture, browser.call("reach", json!([])).await?))
            };
            let (mut capture, reach) = browser.within(&frames, capture).await?;
            if !frames.is_empty() && operation.is_elsewhere(capture.address.as_deref().unwrap_or_default()) {
                continue;
            }
            capture.secrets.iter().for_each(|secret| view.secrets.add(secret));
            let texts = Texts::of(&capture.scene);
            Arc::make_mut(&mut capture.scene).redact(&view.secrets);
            let document = Document { capture, texts, frames, reach };
            for frame in document.in_reach("iframe").chain(document.in_reach("frame")) {
                let target = document.target(operation, browser, frame, "").await?;
                queue.extend(target.map(|(target, _)| [target.frames, vec![target.locator]].concat()));
            }
            view.documents.push(document);
        }
        // A frame's password may show in the page around it.
        let later = view.documents.len().saturating_sub(1);
        view.documents[..later]
            .iter_mut()
            .for_each(|one| Arc::make_mut(&mut one.capture.scene).redact(&view.secrets));
        for (index, document) in view.documents.iter().enumerate() {
            let describer = Describer::new(&document.capture.scene, settings);
            let controls = describer
                .tree
                .elements()
                .filter_map(|node| document.control(operation, &describer, index, node));
            view.controls.extend(controls.take(MOST_CONTROLS));
        }
        // A field may leave it to its button to say what it is for.
        for at in 1..view.controls.len() {
            if let [field, button] = &mut view.controls[at - 1..=at]
                && field.kind == Kind::Field
                && button.kind.is_pressed()
                && mean_the_same(button.name(), "search")
            {
                (field.is_search, field.markup) = (true, format!("{} search", field.markup));
            }
        }
        if let Some(top @ Document { capture, .. }) = view.documents.first() {
            view.screenshot = SceneScreenshot::take(&page, Extent::Viewport, capture).await?.screen();
            let canvases = top.in_reach("canvas").map(|node| capture.scene.nodes[node].rect);
            view.canvases =
                canvases.filter_map(|canvas| canvas.intersection(capture.scene.viewport)).collect();
        }
        Ok(view.with_painted(operation))
    }

    /// Marks the controls that an earlier view did not have.
    pub fn compare_with(&mut self, earlier: &Self) {
        let key = |control: &Control| (control.in_full(), control.is_in_dialog);
        let old: HashSet<_> = earlier.controls.iter().map(key).collect();
        self.controls.iter_mut().for_each(|control| control.is_new = !old.contains(&key(control)));
    }
}

impl Document {
    fn has(&self, node: usize, bit: u8) -> bool {
        self.reach.get(node).is_some_and(|bits| bits & bit != 0)
    }

    fn in_reach(&self, tag: &str) -> impl Iterator<Item = usize> {
        let nodes = &self.capture.scene.nodes;
        (0..nodes.len()).filter(move |&node| nodes[node].tag == tag && self.has(node, IN_REACH))
    }

    /// How a test finds a node, and the text that the driver reads in it. There is none if the page has changed since.
    pub async fn target(
        &self,
        operation: &Operation,
        browser: &Browser,
        node: usize,
        label: &str,
    ) -> Result<Option<(Target, String)>, Fault> {
        let Self { capture, frames, .. } = self;
        let describer = Describer::new(&capture.scene, operation.config.settings());
        let (tree, mut suggestions) = (&describer.tree, new_locators(&describer, &capture.scene, node));
        // A check says its text anyway.
        suggestions.sort_by_key(|one| label.is_empty() && !one.locator.value.starts_with(['#', '[']));
        let suggestions = &suggestions;
        let chosen = ChosenNodes {
            capture,
            nodes: &[node],
            suggestions,
            row: None,
            pin: None,
            if_changed: IfChanged::Proceed,
        };
        let work = async {
            let resolved = Web::default().on(browser).resolve(&whole_page(operation), chosen).await?;
            let Resolution::Found { elements, suggestion: Some(locator), .. } = resolved else {
                return Ok(None);
            };
            let element = elements.last().map(reference).unwrap_or_default();
            let ask = async |what| {
                browser.ask(&element, what).await.unwrap_or_default().as_str().unwrap_or_default().to_owned()
            };
            let is_namesake = |&other: &usize| {
                let is_shown = !tree.node(other).is(States::HIDDEN) && tree.role(other) == tree.role(node);
                is_shown && describer.describe(other).label.eq_ignore_ascii_case(label)
            };
            // A style may put the name in capitals, which Playwright does not see.
            let is_its_name = !label.is_empty()
                && !label.contains(REDACTED)
                && ask("computedlabel").await.trim().to_lowercase() == label.to_lowercase()
                && tree.elements().filter(is_namesake).count() == 1;
            let role = if is_its_name { ask("computedrole").await } else { String::new() };
            let role = ARIA_ROLES.split(' ').any(|known| known == role).then(|| (role, label.to_owned()));
            Ok(Some((Target { locator, role, frames: frames.clone() }, ask("text").await)))
        };
        browser.within(frames, work).await
    }

    fn kind(&self, describer: &Describer<'_>, node: usize) -> Option<Kind> {
        let (tree, element) = (&describer.tree, describer.tree.node(node));
        let role = element.attribute("role").unwrap_or_default();
        let is_a = |kind: &str| element.attribute("type") == Some(kind) || role.ends_with(kind);
        let is_list =
            |up: usize| tree.role(up) == Role::Select && tree.node(up).attribute("role") != Some("listbox");
        let is_in_list = tree.ancestors(node).take(WRAPPERS).any(is_list);
        let is_in_control = || {
            tree.ancestors(node).any(|up| {
                tree.role(up).is_pressed()
                    || tree.role(up) == Role::Toggle
                    || self.has(up, SHOWS_A_HAND)
                    || tree.node(up).tag == "label"
            })
        };
        let holds_a_control = || tree.subtree(node).skip(1).any(|inner| tree.role(inner).is_control());
        let is_dated = || {
            tree.ancestors(node)
                .take(WRAPPERS)
                .chain([node])
                .flat_map(|up| tree.node(up).classes())
                .any(|class| class.contains("picker") || class.contains("-date"))
        };
        let is_fixed = element.attribute("readonly").is_some();
        Some(match tree.role(node) {
            Role::Button | Role::Hyperlink if role == "tab" => Kind::Tab,
            Role::Button if role == "option" => Kind::Option,
            Role::Button if element.attribute("aria-haspopup") == Some("listbox") => Kind::Dropdown,
            Role::Button if element.tag != "option" => Kind::Button,
            Role::Hyperlink => Kind::Link,
            // A library keeps such an input for the form's sake.
            Role::Field
                if element.attribute("aria-hidden") == Some("true")
                    || (is_in_list && (is_fixed || element.attribute("inputmode") == Some("none"))) =>
            {
                return None;
            }
            Role::Field if is_a("password") => Kind::Password,
            Role::Field if is_a("number") || is_a("spinbutton") => Kind::Number,
            Role::Field if is_a("date") => Kind::Date,
            Role::Field if is_dated() => Kind::Picker,
            Role::Field if is_fixed => Kind::Dropdown,
            Role::Field => Kind::Field,
            Role::Select if is_list(node) || element.tag == "select" => Kind::Dropdown,
            Role::Toggle if is_a("radio") => Kind::Radio,
            Role::Toggle => Kind::Checkbox,
            _ if !self.has(node, IN_REACH)
                || element.tag == "label"
                || element.tag == "canvas"
                || is_in_list
                || is_in_control()
                || holds_a_control() =>
            {
                return None;
            }
            _ if tree.parent(node).is_some_and(|up| {
                tree.children(up).any(|other| tree.role(other).is_input() && !self.has(other, IN_REACH))
            }) =>
            {
                return None;
            }
            _ if self.has(node, SHOWS_A_HAND) => Kind::Item,
            _ if (1..=LONGEST_TEXT).contains(&element.text.trim().len()) => Kind::Text,
            _ => return None,
        })
    }

    fn control(
        &self,
        operation: &Operation,
        describer: &Describer<'_>,
        index: usize,
        node: usize,
    ) -> Option<Control> {
        let (tree, element) = (&describer.tree, describer.tree.node(node));
        let kind = self.kind(describer, node).filter(|_| tree.is_searched(node))?;
        let is_input = |other: &usize| tree.role(*other).is_input() && !tree.nested(*other, node);
        // A library hides an input, and draws its likeness around it. Keys still go to the input.
        let wrappers = tree.ancestors(node).take(if kind.is_input() { WRAPPERS } else { 0 });
        let wrappers = wrappers.take_while(|&up| {
            tree.node(up).rect.height < element.rect.height + 60.0
                && !tree.subtree(up).any(|other| is_input(&other) && self.has(other, IN_REACH))
        });
        let is_drawn = |&at: &usize| {
            self.has(at, IN_REACH)
                && (at == node || self.has(at, SHOWS_A_HAND) || !element.is(States::HIDDEN))
        };
        let handle = std::iter::once(node).chain(wrappers).find(is_drawn)?;
        let mut described = describer.describe(node);
        if let Some(inner) =
            tree.subtree(node).find(|&inner| kind == Kind::Dropdown && tree.node(inner).tag == "input")
        {
            described.label =
                Some(describer.describe(inner).label).filter(|it| !it.is_empty()).unwrap_or(described.label);
        }
        let is_on = |name| element.attribute(name) == Some("true");
        let keys = ["name", "id"]
            .into_iter()
            .chain(describer.settings.attributes.test_ids.iter().map(String::as_str));
        let keys = keys
            .filter_map(|name| element.attribute(name))
            .filter(|key| kind.is_input() && !describer.is_generated(key));
        let icon =
            described.glyph.split(' ').filter(|word| word.len() > 2 && !word.contains(char::is_numeric));
        let searches = |text: &&str| {
            ["search", "filter", "find"].into_iter().find(|word| text.to_lowercase().contains(word))
        };
        let is_worded = element.tag == "input" || tree.text(node).contains(char::is_alphanumeric);
        let markup: Vec<&str> = icon.filter(|_| kind.is_pressed() && !is_worded).chain(keys).collect();
        let names = [&*described.label, &described.hint, element.attribute("type").unwrap_or_default()];
        let search = names.iter().chain(&markup).find_map(searches).filter(|_| kind == Kind::Field);
        let row = describer.row_of(node).filter(|&row| !described.owner.is_empty() && row != node);
        let cells = row.into_iter().flat_map(|row| tree.subtree(row).take(60)).filter(|&cell| {
            let is_data = |up: usize| tree.role(up) != Role::Button && !tree.node(up).is(States::HIDDEN);
            cell != node && is_data(cell) && tree.parent(cell).is_some_and(is_data)
        });
        let cells =
            cells.map(|cell| squash(&tree.node(cell).text)).filter(|text| !described.owner.contains(text));
        let heading = (!described.in_record).then(|| described.heading.clone());
        let context =
            described.owner.iter().rev().cloned().chain(cells).chain(heading).filter(|text| !text.is_empty());
        let options =
            tree.subtree(node).filter(|&inner| element.tag == "select" && tree.node(inner).tag == "option");
        let form = tree.ancestors(node).map(|up| tree.node(up)).find(|up| up.tag == "form");
        let submits = form.is_some()
            && element.attribute("type").map_or(element.tag == "button", |kind| kind == "submit");
        let action = element
            .attribute("formaction")
            .or(form.and_then(|form| form.attribute("action")))
            .filter(|_| submits);
        let destination =
            element.attribute("href").filter(|href| href.len() > 1 && !href.starts_with("javascript:"));
        let is_captioned = kind.is_pressed()
            || kind == Kind::Dropdown
            || described.label.is_empty()
            || element.attribute("placeholder") == Some(&described.label);
        let control = Control {
            kind,
            is_worded,
            markup: markup.into_iter().chain(search).collect::<Vec<_>>().join(" "),
            context: context.collect(),
            rect: tree.node(handle).rect,
            icon: tree
                .subtree(node)
                .map(|inner| tree.node(inner))
                .find(|inner| inner.tag == "svg")
                .map(|svg| svg.rect),
            place: Place::Node(index, if kind.takes_text() { node } else { handle }),
            // A test would have to spell out what a masked option says.
            options: options
                .map(|option| squash(&tree.node(option).text))
                .filter(|text| !text.contains(REDACTED))
                .collect(),
            is_on: matches!(kind, Kind::Checkbox | Kind::Radio | Kind::Tab)
                .then(|| element.is(States::CHECKED) || is_on("aria-checked") || is_on("aria-selected")),
            node,
            destination: destination.map(Into::into),
            form: form.map(|form| format!("{index} {:?} {:?}", form.attributes.get("id"), form.rect.x)),
            submits,
            is_search: search.is_some(),
            is_empty: self.has(node, IS_EMPTY),
            is_focused: element.is(States::FOCUSED),
            is_destructive: kind.is_pressed() && described.looks_destructive(),
            opens_menu: kind.is_pressed()
                && (element.attribute("aria-haspopup").is_some()
                    || element.attributes.values().any(|value| value == "dropdown")),
            leaves: element.attribute("target") == Some("_blank")
                || destination.or(action).is_some_and(|to| operation.is_elsewhere(to)),
            is_in_row: row.is_some(),
            is_in_dialog: described.dialog,
            is_new: false,
            label: described.label,
            hint: described.hint,
            caption: if is_captioned { described.before } else { String::new() },
        };
        (!described.disabled).then_some(control)
    }
}
