//! Decisions on page source, written once and run in both dialects.

mod claims;
mod deciding;
mod scenes;

use std::sync::Arc;

use crate::PreparedScene;
use crate::baseline::Baseline;
use crate::case::Case;
use crate::chain::decide;
use crate::decision::{Decision, Outcome};
use crate::locator::Locator;
use crate::page::description::Describer;
use crate::page::native::{Display, Layout};
use crate::page::scene::Platform;
use crate::page_reader::SavedPage;
use crate::record::{self, Found};
use crate::settings::Settings;
use crate::suggest::{Purpose, Request, suggestions};

const BOTH: [Platform; 2] = [Platform::Ios, Platform::Android];
const PHONE: Display = Display { density: 3.0, size: (1170.0, 2532.0) };

/// A view of a made-up screen.
#[derive(Clone, Default)]
struct Widget {
    kind: &'static str,
    id: String,
    text: String,
    /// More attributes, as XML.
    more: &'static str,
    /// Whether the test means it.
    meant: bool,
    children: Vec<Widget>,
}

fn widget(kind: &'static str, id: &str, text: &str) -> Widget {
    Widget { kind, id: id.to_owned(), text: text.to_owned(), ..Widget::default() }
}

fn button(id: &str, text: &str) -> Widget {
    widget("button", id, text)
}

fn text(text: &str) -> Widget {
    widget("text", "", text)
}

fn holding(kind: &'static str, id: &str, children: impl IntoIterator<Item = Widget>) -> Widget {
    Widget { children: children.into_iter().collect(), ..widget(kind, id, "") }
}

fn screen(title: &str, body: impl IntoIterator<Item = Widget>) -> Widget {
    holding("group", "", [holding("bar", "toolbar", [text(title)]), holding("group", "content", body)])
}

impl Widget {
    fn meant(self) -> Self {
        Self { meant: true, ..self }
    }

    fn with(self, more: &'static str) -> Self {
        Self { more, ..self }
    }

    /// Writes it one line down from the view before, and notes the nodes that are meant.
    fn write(&self, platform: Platform, xml: &mut String, count: &mut usize, meant: &mut Vec<usize>) {
        *count += 1;
        meant.extend(self.meant.then_some(*count));
        let escape = |text: &str| text.replace('&', "&amp;").replace('"', "&quot;").replace('\n', "&#10;");
        let (id, text, top) = (escape(&self.id), escape(&self.text), *count * 24);
        let (ios, android) = match self.kind {
            "button" => ("Button", "android.widget.Button"),
            "text" => ("StaticText", "android.widget.TextView"),
            "field" => ("TextField", "android.widget.EditText"),
            "bar" => ("NavigationBar", "android.view.ViewGroup"),
            "list" => ("Table", "androidx.recyclerview.widget.RecyclerView"),
            "row" => ("Cell", "android.widget.LinearLayout"),
            _ => ("Other", "android.widget.FrameLayout"),
        };
        let optional = |name, value: &str| {
            if value.is_empty() { String::new() } else { format!(r#"{name}="{value}" "#) }
        };
        let tag =
            if platform == Platform::Ios { format!("XCUIElementType{ios}") } else { android.to_owned() };
        let attributes = if platform == Platform::Ios {
            let name = if id.is_empty() { &text } else { &id };
            let value = if self.kind == "text" { &text } else { "" };
            let names = optional("name", name) + &optional("label", &text) + &optional("value", value);
            format!(r#"type="{tag}" {names} x="0" y="{top}" width="390" height="24""#)
        } else {
            let id = if id.is_empty() { id } else { format!("com.shop:id/{id}") };
            let words = if self.kind == "field" {
                format!(r#"hint="{text}" text="{text}""#)
            } else {
                format!(r#"text="{text}""#)
            };
            let (clickable, top) = (matches!(self.kind, "button" | "row"), top * 3);
            let id = optional("resource-id", &id);
            format!(
                r#"class="{tag}" {id}{words} clickable="{clickable}" bounds="[0,{top}][1170,{}]""#,
                top + 72
            )
        };
        xml.push_str(&format!("<{tag} {attributes} {}>", self.more));
        self.children.iter().for_each(|child| child.write(platform, xml, count, meant));
        xml.push_str(&format!("</{tag}>"));
    }

    fn layout(&self, platform: Platform) -> (Layout, Vec<usize>) {
        let (mut xml, mut meant) = (String::new(), Vec::new());
        self.write(platform, &mut xml, &mut usize::from(platform == Platform::Ios), &mut meant);
        (if platform == Platform::Ios { ios(&xml) } else { android(&xml) }, meant)
    }
}

/// `<X.Button` stands for `<XCUIElementTypeButton`.
fn ios(views: &str) -> Layout {
    let source = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?><AppiumAUT><X.Application type="X.Application" name="Shop"
        label="Shop" x="0" y="0" width="390" height="844">{views}</X.Application></AppiumAUT>"#
    );
    Layout::parse(&source.replace("X.", "XCUIElementType"), Display::default()).expect("iOS source")
}

fn android(views: &str) -> Layout {
    let source = format!(
        r#"<hierarchy index="0" class="hierarchy" rotation="0" width="1170" height="2400">{views}</hierarchy>"#
    );
    Layout::parse(&source, PHONE).expect("Android source")
}

fn learn(baseline: &mut Baseline, platform: Platform, locator: &Locator, screen: &Widget) {
    let (layout, meant) = screen.layout(platform);
    let (found, settings) =
        (Found { locator, nodes: &meant, screen: None, earlier: None }, Settings::default());
    let recorded =
        record::variant(&PreparedScene::new(layout.scene(), &settings), found).expect("a meant view");
    baseline.learn(recorded, baseline.variants.is_empty(), &settings.attributes);
    baseline.operated = meant.len() == 1;
}

/// A decision, and the best suggestion. A heal must be to the views that `now` means.
fn heal_from(
    baseline: Baseline,
    platform: Platform,
    locator: &Locator,
    now: &Widget,
    plural: bool,
) -> (Decision, Option<Locator>) {
    let ((layout, meant), settings) = (now.layout(platform), Settings::default());
    let scene = Arc::new(layout.scene().clone());
    let case = Case { plural, ..Case::new(locator.clone(), baseline, scene) };
    let decision = decide(&case, &settings, &mut SavedPage::default());
    assert_eq!(decision.nodes, meant, "{platform:?}, {locator}: {}", decision.reason);
    assert_eq!(decision.outcome == Outcome::Healed, !meant.is_empty());
    let best = best_suggestion(&case, &decision.nodes);
    (decision, best)
}

fn best_suggestion(case: &Case, nodes: &[usize]) -> Option<Locator> {
    let request = Request { case, variant: 0, nodes, scoped: false, purpose: Purpose::Heal };
    let all = suggestions(&Describer::new(&case.scene, &Settings::default()), &request);
    all.into_iter().next().map(|best| best.locator)
}

fn heal(platform: Platform, locator: &Locator, then: &Widget, now: &Widget) -> (Decision, Option<Locator>) {
    let mut baseline = Baseline::default();
    learn(&mut baseline, platform, locator, then);
    let plural = baseline.list;
    heal_from(baseline, platform, locator, now, plural)
}

/// The usual way to find a view by its id.
fn by_id(platform: Platform, id: &str) -> Locator {
    match platform {
        Platform::Ios => Locator::new("accessibility id", id),
        _ => Locator::new("id", format!("com.shop:id/{id}")),
    }
}

fn basket(last: impl IntoIterator<Item = Widget>) -> Widget {
    let rest =
        [text("Delivery is free"), widget("field", "coupon", "Coupon"), button("more", "Keep shopping")];
    screen("Basket", rest.into_iter().chain(last))
}

/// A list with a button in each row. That of `meant` is meant, and all are for "*".
fn people(names: &[&str], id: &str, meant: &str) -> Widget {
    let row = |name: &&str| {
        let remove = Widget { meant: meant == *name || meant == "*", ..button(id, "Remove") };
        holding("row", "", [text(name), text("Member"), remove])
    };
    screen("Team", [button("invite", "Invite"), holding("list", "people", names.iter().map(row))])
}
