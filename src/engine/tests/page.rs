//! A [`Page`] in memory: a flat list of elements, found by id.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;
use image::RgbImage;
use locum_strategies::locator::Locator;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::scene::{Node, Scene};

use crate::engine::{
    Capture, ChosenNodes, Element, EncodedImage, Extent, Fault, FindRequest, Fingerprint, Page, QuickCheck,
    Resolution,
};

/// A tag, an id and a text. An `input` is a password field.
type Row = (&'static str, &'static str, &'static str);

/// The nodes of `html` and `body` come before those of the rows.
const FIRST_ROW: usize = 2;

pub struct MemoryPage(Mutex<State>);

#[derive(Default)]
struct State {
    rows: Vec<Row>,
    document: usize,
    changes: u64,
    captures: usize,
    pins: HashMap<u64, usize>,
    fault: Option<&'static str>,
}

impl State {
    fn matching(&self, locator: &Locator) -> Vec<usize> {
        (0..self.rows.len())
            .filter(|&row| locator.value.strip_prefix('#') == Some(self.rows[row].1))
            .collect()
    }

    fn fingerprint(&self, row: usize) -> Option<Fingerprint> {
        let (_, id, text) = *self.rows.get(row)?;
        Some(Fingerprint {
            route: "/".into(),
            keys: vec![id.into()],
            rest: text.into(),
            changes: self.changes,
        })
    }
}

impl MemoryPage {
    pub fn new(rows: &[Row]) -> Self {
        Self(Mutex::new(State { rows: rows.to_vec(), ..State::default() }))
    }

    pub fn element(row: usize) -> Element {
        Element::new(&row.to_string())
    }

    pub fn edit(&self, edit: impl FnOnce(&mut Vec<Row>)) {
        let mut state = self.state();
        edit(&mut state.rows);
        state.changes += 1;
    }

    pub fn reload(&self) {
        self.state().document += 1;
    }

    pub fn break_captures(&self, cause: &'static str) {
        self.state().fault = Some(cause);
    }

    pub fn captures(&self) -> usize {
        self.state().captures
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }
}

fn row_of(element: &Element) -> usize {
    element.id.parse().unwrap()
}

struct NoPixels;

impl EncodedImage for NoPixels {
    fn pixels(&self) -> Option<RgbImage> {
        None
    }
}

#[async_trait]
impl Page for MemoryPage {
    async fn find(&self, request: &FindRequest) -> Result<Vec<Element>, Fault> {
        Ok(self.state().matching(&request.locator).into_iter().map(Self::element).collect())
    }

    async fn check(
        &self,
        _: &FindRequest,
        matches: &[Element],
        pin: Option<u64>,
    ) -> Result<QuickCheck, Fault> {
        let state = self.state();
        Ok(QuickCheck {
            address: "http://app.test/profile".to_owned(),
            document: Some(state.document.to_string()),
            passwords: (0..matches.len())
                .filter(|&at| state.rows[row_of(&matches[at])].0 == "input")
                .collect(),
            pinned: pin.and_then(|pin| state.fingerprint(*state.pins.get(&pin)?)),
            ..QuickCheck::default()
        })
    }

    async fn capture(&self, _: &FindRequest, matches: &[Element], _: &[String]) -> Result<Capture, Fault> {
        let mut state = self.state();
        if let Some(cause) = state.fault {
            return Err(Fault::Page(cause.to_owned()));
        }
        state.captures += 1;
        let all = [("html", "", ""), ("body", "", "")].into_iter().chain(state.rows.iter().copied());
        let nodes = all.enumerate().map(|(at, (tag, id, text))| Node {
            parent: usize::from(at >= FIRST_ROW),
            tag: tag.to_owned(),
            attributes: [("id".to_owned(), id.to_owned())].into_iter().filter(|_| !id.is_empty()).collect(),
            text: text.to_owned(),
            rect: Rect::new(0.0, 30.0 * at as f32, 100.0, 20.0),
            ..Node::default()
        });
        Ok(Capture {
            scene: Arc::new(Scene { nodes: nodes.collect(), ..Scene::default() }),
            document: state.document.to_string(),
            revision: state.captures.to_string(),
            changes: Some(state.changes),
            nodes: matches.iter().map(|element| FIRST_ROW + row_of(element)).collect(),
            ..Capture::default()
        })
    }

    async fn screenshot(&self, _: Extent) -> Result<Box<dyn EncodedImage>, Fault> {
        Ok(Box::new(NoPixels))
    }

    async fn resolve(&self, _: &FindRequest, chosen: ChosenNodes<'_>) -> Result<Resolution, Fault> {
        let mut state = self.state();
        let rows: Vec<usize> = chosen.nodes.iter().map(|node| node - FIRST_ROW).collect();
        state.pins.extend(chosen.pin.map(|pin| (pin, rows[0])));
        let mut locators = chosen.suggestions.iter().map(|suggestion| &suggestion.locator);
        Ok(Resolution::Found {
            suggestion: locators.find(|locator| state.matching(locator) == rows).cloned(),
            pinned: state.fingerprint(rows[0]),
            elements: rows.into_iter().map(Self::element).collect(),
        })
    }
}
