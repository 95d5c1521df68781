//! A stand-in for a driver and its page, where a test needs more browsers or faults than real ones give.
//!
//! The page is a grid of buttons. The one labelled "export" is the element `export`, and has the id
//! `btn-export` until the release, and `button-export` after it. This file answers locum's page
//! scripts in their place, so it changes when what they return does.

use std::io::Cursor;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

use super::{Message, Mock, Reply};

pub(super) const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

/// The buttons.
pub const LABELS: [&str; 16] = [
    "export",
    "print",
    "share",
    "archive",
    "rename",
    "invite",
    "upload",
    "refund",
    "publish",
    "translate",
    "compare",
    "schedule",
    "assign",
    "follow",
    "merge",
    "preview",
];
/// The nodes before the first button.
const ANCESTORS: usize = 2;

/// The state of the application. Clones share it.
#[derive(Clone, Default)]
pub struct Stage {
    is_released: Arc<AtomicBool>,
    sessions: Arc<AtomicUsize>,
    address: Arc<Mutex<Option<String>>>,
    paragraphs: usize,
}

impl Stage {
    /// A page with this many paragraphs below the buttons.
    pub fn with_paragraphs(paragraphs: usize) -> Self {
        Self { paragraphs, ..Self::default() }
    }

    /// A driver that behaves.
    pub fn serve(&self) -> Mock {
        let stage = self.clone();
        Mock::start(move |request| stage.answer(request))
    }

    /// Changes every button's id.
    pub fn release(&self) {
        self.is_released.store(true, Ordering::Relaxed);
    }

    /// Moves the page to another address.
    pub fn move_to(&self, address: &str) {
        *self.address.lock().expect("a sound lock") = Some(address.to_owned());
    }

    /// What locum asks for in a request of its own: `check`, `capture`, `resolve`, `shows` or `screenshot`.
    pub fn errand(request: &Message) -> Option<&'static str> {
        let body = request.text();
        let script = ["check", "capture", "resolve", "shows"]
            .into_iter()
            .find(|name| body.contains(&format!("return {name}(")));
        script.or(request.asked().ends_with("/screenshot").then_some("screenshot"))
    }

    /// What a driver that behaves would answer.
    pub fn answer(&self, request: &Message) -> Reply {
        let body = request.json();
        let value = match Self::errand(request) {
            Some("check") => {
                let address = self.address.lock().expect("a sound lock").clone();
                json!({ "address": address.as_deref().unwrap_or("http://shop.test/tools"), "name_digest": "1" })
            }
            Some("capture") => self.capture(&body["args"][1]).to_string().into(),
            Some("resolve") => {
                let choice = &body["args"][1];
                let label = LABELS[choice["nodes"][0].as_u64().expect("a node") as usize - ANCESTORS];
                json!({ "is": "found", "elements": [{ ELEMENT: label }], "suggestion": choice["suggestions"][0] })
            }
            Some("shows") => true.into(),
            Some(_) => return SCREENSHOT.clone(),
            None if request.asked().ends_with("/session") => {
                let id = format!("s{}", self.sessions.fetch_add(1, Ordering::Relaxed));
                json!({ "sessionId": id, "capabilities": { "browserName": "chrome" } })
            }
            None if request.asked().ends_with("/element") => {
                return self.find(body["value"].as_str().expect("a selector"));
            }
            None => Value::Null,
        };
        Reply::value(200, value)
    }

    fn id(&self, label: &str) -> String {
        format!("{}-{label}", if self.is_released.load(Ordering::Relaxed) { "button" } else { "btn" })
    }

    /// Only the first selector of a list counts.
    fn find(&self, selector: &str) -> Reply {
        let wanted = selector.split(',').next().and_then(|first| first.strip_prefix('#'));
        match LABELS.into_iter().find(|label| wanted == Some(&self.id(label))) {
            Some(label) => Reply::value(200, json!({ ELEMENT: label })),
            None => {
                Reply::value(404, json!({ "error": "no such element", "message": "none", "stacktrace": "" }))
            }
        }
    }

    fn capture(&self, matches: &Value) -> Value {
        let row = |tag, attributes, text: &str, rect: [usize; 4]| {
            json!([0, tag, null, attributes, text, "", rect, 0])
        };
        let mut nodes = vec![
            row("html", json!({}), "", [0, 0, 1280, 800]),
            row("h1", json!({}), "Tools", [40, 4, 200, 30]),
        ];
        for (index, label) in LABELS.into_iter().enumerate() {
            let attributes = json!({ "id": self.id(label), "name": label });
            nodes.push(row(
                "button",
                attributes,
                label,
                [40 + index % 4 * 300, 60 + index / 4 * 160, 120, 40],
            ));
        }
        let paragraph = |index| {
            row("p", json!({ "class": "note" }), &format!("Note {index}"), [40, 900 + index * 20, 600, 20])
        };
        nodes.extend((0..self.paragraphs).map(paragraph));
        let node =
            |found: &Value| Some(ANCESTORS + LABELS.iter().position(|label| found[ELEMENT] == *label)?);
        let matches: Vec<_> = matches.as_array().into_iter().flatten().filter_map(node).collect();
        let scene = json!({
            "platform": "web", "nodes": nodes, "screen_width": 1280, "viewport": [0, 0, 1280, 800],
            "scroll": [0, 0], "private": [],
        });
        json!({ "whole": { "scene": scene, "document": "d", "revision": "r", "nodes": matches } })
    }
}

/// Each button has a pattern of its own.
static SCREENSHOT: LazyLock<Reply> = LazyLock::new(|| {
    let mut screen = RgbImage::from_raw(1280, 800, vec![255; 1280 * 800 * 3]).expect("enough bytes");
    for index in 0..LABELS.len() as u32 {
        for (x, y) in (0..120_u32).flat_map(|x| (0..40).map(move |y| (x, y))) {
            let cell = (index * 1000 + x / 8 * 10 + y / 8).wrapping_mul(2_654_435_761);
            let shade = if cell.wrapping_mul(cell | 1) >> 31 == 0 { 40 } else { 220 };
            screen.put_pixel(40 + index % 4 * 300 + x, 60 + index / 4 * 160 + y, Rgb([shade; 3]));
        }
    }
    let mut png = Cursor::new(Vec::new());
    screen.write_to(&mut png, ImageFormat::Png).expect("a PNG");
    Reply::value(200, BASE64_STANDARD.encode(png.into_inner()).into())
});
