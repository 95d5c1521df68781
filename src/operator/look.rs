//! One look at the page: its controls, from the tree where that names them and from pixels where it does not.

use std::collections::HashSet;
use std::sync::Arc;

use locum_strategies::locator::Locator;
use locum_strategies::page::description::Describer;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::picture::Screenshot;
use locum_strategies::page::scene::{Node, REDACTED, Role, States};
use locum_strategies::page::text::{squash, words};
use locum_strategies::suggest::new_locators;
use serde_json::{Value, json};

use super::Operation;
use super::browser::{Browser, PageState};
use super::control::{Control, Kind, Place};
use super::masking::{Masking, PublicText};
use super::step::Target;
use crate::drivers::webdriver::page::Web;
use crate::drivers::webdriver::references::reference;
use crate::drivers::webdriver::wire::ELEMENT;
use crate::engine::{
    Capture, ChosenNodes, Extent, Fault, FindRequest, IfChanged, Page, Resolution, SceneScreenshot,
};

/// The most controls of one page that are described. A longer page is a list of data.
const MOST_CONTROLS: usize = 3000;
/// A longer text is a sentence, and names no control.
const LONGEST_TEXT: usize = 80;
/// The roles for which Playwright and the browser agree.
const ARIA_ROLES: &str = "button link tab menuitem option checkbox radio switch textbox searchbox combobox";

/// What `reach` in `page.js` says of a node.
#[derive(Clone, Copy, Default)]
struct Reach(u8);

impl Reach {
    fn is_in_reach(self) -> bool {
        self.0 & 1 != 0
    }

    fn shows_a_hand(self) -> bool {
        self.0 & 2 != 0
    }

    fn leaves(self) -> bool {
        self.0 & 4 != 0
    }
}

/// The page at one moment. Only `state` may hold a secret.
pub(super) struct View {
    pub state: PageState,
    pub controls: Vec<Control>,
    /// The phrases that were read on its canvases.
    pub painted: Vec<String>,
    pub canvases: Vec<Rect>,
    /// Where those show a secret.
    pub painted_secrets: Vec<Rect>,
    pub masking: Masking,
    /// With every field and every secret of the tree blank.
    pub screenshot: Option<Arc<Screenshot>>,
    capture: Capture,
}

fn whole_page() -> FindRequest {
    let (locator, root) = (Locator::css("*"), None);
    FindRequest {
        locator,
        plural: false,
        expects_none: false,
        root,
        keyed: false,
        counts_places: false,
        test_ids: Vec::new(),
        stack: Default::default(),
    }
}

impl View {
    pub async fn of(operation: &Operation, browser: &Browser, state: PageState) -> Result<Self, Fault> {
        let settings = operation.config.settings();
        let web = Web::default();
        let page = web.on(browser);
        let mut capture = page.capture(&whole_page(), &[], &settings.redact.selectors).await?;
        let reach: Vec<u8> = browser.call("reach", json!([])).await?;
        let masking = operation.masking(&capture.secrets);
        masking.scene(Arc::make_mut(&mut capture.scene));
        let screenshot = SceneScreenshot::take(&page, Extent::Viewport, &capture).await?.screen();

        let scene = Arc::clone(&capture.scene);
        let describer = Describer::new(&scene, settings);
        let reach = |node: usize| Reach(reach.get(node).copied().unwrap_or_default());
        let in_reach = || {
            describer
                .tree
                .elements()
                .filter(|&node| describer.tree.is_searched(node) && reach(node).is_in_reach())
        };
        let controls = in_reach()
            .filter_map(|node| control(&describer, node, reach(node), &reach))
            .take(MOST_CONTROLS)
            .collect();
        let canvases = in_reach().map(|node| &scene.nodes[node]).filter(|node| node.tag == "canvas");
        let canvases = canvases.filter_map(|canvas| canvas.rect.intersection(scene.viewport)).collect();
        let (painted, painted_secrets) = Default::default();
        Ok(Self { state, controls, painted, canvases, painted_secrets, masking, screenshot, capture }
            .with_painted(operation))
    }

    /// Marks the controls that an earlier view did not have in that place.
    pub fn compare_with(&mut self, earlier: &Self) {
        let key = |view: &Self, control: &Control| {
            let (x, y) =
                (control.rect.x + view.capture.scene.scroll.0, control.rect.y + view.capture.scene.scroll.1);
            (control.label.clone(), x as i32, y as i32)
        };
        let old: HashSet<_> = earlier.controls.iter().map(|control| key(earlier, control)).collect();
        let is_new: Vec<bool> =
            self.controls.iter().map(|control| !old.contains(&key(self, control))).collect();
        // Where the page itself is new, so is nothing in particular.
        if self.state.address == earlier.state.address {
            self.controls.iter_mut().zip(is_new).for_each(|(control, is_new)| control.is_new = is_new);
        }
    }

    pub fn public_text(&self) -> PublicText {
        PublicText::of(&self.capture.scene)
    }

    pub fn viewport(&self) -> Rect {
        self.capture.scene.viewport
    }

    /// A control's live element, and how a test finds it. There is none if the page has changed since.
    pub async fn resolve(
        &self,
        operation: &Operation,
        browser: &Browser,
        control: &Control,
    ) -> Result<Option<(Value, Target)>, Fault> {
        let node = match &control.place {
            Place::Nowhere => return Ok(None),
            Place::Node(node) => *node,
            Place::Screen(locator) => {
                let mut curved: Value = serde_json::from_str(&locator.value)?;
                curved["curve"] = 1.into();
                let element = browser
                    .post("element", json!({ "using": locator.using, "value": curved.to_string() }))
                    .await?;
                return Ok(Some((element, Target { locator: locator.clone(), role: None })));
            }
        };
        let describer = Describer::new(&self.capture.scene, operation.config.settings());
        let suggestions = new_locators(&describer, &self.capture.scene, node);
        let chosen = ChosenNodes {
            capture: &self.capture,
            nodes: &[node],
            suggestions: &suggestions,
            row: None,
            pin: None,
            if_changed: IfChanged::Proceed,
        };
        let Resolution::Found { elements, suggestion: Some(locator), .. } =
            Web::default().on(browser).resolve(&whole_page(), chosen).await?
        else {
            return Ok(None);
        };
        let element = elements.last().map(reference).unwrap_or_default();
        let computed = async |what| {
            browser
                .wire()
                .get::<String>(&format!("element/{}/computed{what}", id_of(&element)))
                .await
                .unwrap_or_default()
        };
        let (role, name) = (computed("role").await, computed("label").await);
        let label = squash(&control.label);
        let namesakes = describer.tree.elements().filter(|&other| {
            let is_shown = !describer.tree.node(other).is(States::HIDDEN)
                && describer.tree.role(other) == describer.tree.role(node);
            is_shown && words(&describer.describe(other).label) == words(&label)
        });
        // A style may put the name in capitals, which Playwright does not see.
        let is_its_name = !label.is_empty()
            && name.trim().to_lowercase() == label.to_lowercase()
            && !label.contains(REDACTED);
        let has_role =
            is_its_name && ARIA_ROLES.split(' ').any(|known| known == role) && namesakes.count() == 1;
        Ok(Some((element, Target { locator, role: has_role.then_some((role, label)) })))
    }
}

pub(super) fn id_of(element: &Value) -> &str {
    element[ELEMENT].as_str().unwrap_or_default()
}

fn control(
    describer: &Describer<'_>,
    node: usize,
    own: Reach,
    reach: &impl Fn(usize) -> Reach,
) -> Option<Control> {
    let (tree, element) = (&describer.tree, describer.tree.node(node));
    let is_a = |kind: &str| {
        element.attribute("type") == Some(kind)
            || element.attribute("role").is_some_and(|role| role.ends_with(kind))
    };
    let is_in_control =
        || tree.ancestors(node).any(|up| tree.role(up).is_control() || reach(up).shows_a_hand());
    let holds_a_control = || tree.subtree(node).skip(1).any(|inner| tree.role(inner).is_control());
    let kind = match tree.role(node) {
        Role::Button if element.tag != "option" => Kind::Button,
        Role::Hyperlink => Kind::Link,
        Role::Field if is_a("password") => Kind::Password,
        Role::Field => Kind::Field,
        Role::Select => Kind::Dropdown,
        Role::Toggle if is_a("radio") => Kind::Radio,
        Role::Toggle => Kind::Checkbox,
        _ if element.tag == "label" || element.tag == "canvas" || is_in_control() => return None,
        _ if own.shows_a_hand() && !holds_a_control() => Kind::Item,
        Role::Content if (1..=LONGEST_TEXT).contains(&element.text.trim().len()) && !holds_a_control() => {
            Kind::Text
        }
        _ => return None,
    };
    let described = describer.describe(node);
    if described.disabled {
        return None;
    }
    let is_word = |word: &&str| !word.contains(char::is_numeric);
    let keys =
        if kind.takes_text() || kind == Kind::Dropdown { key_words(element, describer) } else { Vec::new() };
    let markup: Vec<&str> = described.glyph.split(' ').filter(is_word).chain(keys).collect();
    let options =
        tree.subtree(node).filter(|&inner| element.tag == "select" && tree.node(inner).tag == "option");
    let heading = (!described.in_record).then(|| described.heading.clone());
    Some(Control {
        kind,
        markup: markup.join(" ").trim().to_owned(),
        context: described
            .owner
            .iter()
            .cloned()
            .chain(heading)
            .collect::<Vec<_>>()
            .join(" ")
            .trim()
            .to_owned(),
        rect: element.rect,
        place: Place::Node(node),
        // A test would have to spell out what a masked option says.
        options: options
            .map(|option| squash(&tree.node(option).text))
            .filter(|text| !text.contains(REDACTED))
            .collect(),
        is_on: kind
            .is_ticked()
            .then(|| element.is(States::CHECKED) || element.attribute("aria-checked") == Some("true")),
        destination: element
            .attribute("href")
            .filter(|href| href.len() > 1 && !href.starts_with("javascript:"))
            .map(Into::into),
        form: tree.ancestors(node).find(|&up| tree.node(up).tag == "form"),
        submits: is_a("submit") || (element.tag == "button" && element.attribute("type").is_none()),
        is_focused: element.is(States::FOCUSED),
        is_destructive: !kind.takes_text() && described.looks_destructive(),
        leaves: own.leaves(),
        is_in_dialog: described.dialog,
        is_new: false,
        label: described.label,
        hint: described.hint,
        caption: described.before,
    })
}

/// What a field's maker called it.
fn key_words<'a>(field: &'a Node, describer: &Describer<'_>) -> Vec<&'a str> {
    let names =
        ["name", "id"].into_iter().chain(describer.settings.attributes.test_ids.iter().map(String::as_str));
    names.filter_map(|name| field.attribute(name)).filter(|value| !describer.is_generated(value)).collect()
}
