//! Reading page source, which is XML in either dialect.

use std::collections::BTreeMap;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::page::scene::{MAX_DEPTH, MAX_NODES, Platform};

/// How each of XCUITest's tags starts.
pub(super) const IOS_PREFIX: &str = "XCUIElementType";

/// Why page source gives no scene. No message quotes the source, which may hold a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SourceError {
    /// It is not XML, or is cut short.
    #[error("the page source is not well-formed XML, near byte {0}")]
    Malformed(u64),
    /// It is from a driver that locum does not know.
    #[error("the page source is neither XCUITest's nor UiAutomator2's, the two that locum reads")]
    UnknownDialect,
    /// It is past the limits of a scene.
    #[error("the screen has over {MAX_NODES} views, or views nested over {MAX_DEPTH} deep")]
    TooLarge,
}

/// One XML element.
#[derive(Debug, Default)]
pub(super) struct Element {
    /// The root is its own parent.
    pub parent: usize,
    pub tag: String,
    pub attributes: BTreeMap<String, String>,
}

impl Element {
    /// An attribute's value. Both drivers write an absent one as empty, or not at all.
    pub fn get(&self, name: &str) -> &str {
        self.attributes.get(name).map_or("", String::as_str)
    }

    pub fn is(&self, name: &str) -> bool {
        self.get(name) == "true"
    }

    pub fn is_not(&self, name: &str) -> bool {
        self.get(name) == "false"
    }

    pub fn number(&self, name: &str) -> f32 {
        self.get(name).parse().ok().filter(|number: &f32| number.abs() < 1e7).unwrap_or_default()
    }
}

/// The elements in document order, starting with a root that is no view.
pub(super) fn read(source: &str) -> Result<Vec<Element>, SourceError> {
    let mut reader = Reader::from_str(source);
    reader.config_mut().expand_empty_elements = true;
    let (mut elements, mut open) = (Vec::<Element>::new(), Vec::new());
    loop {
        let malformed = SourceError::Malformed(reader.buffer_position());
        match reader.read_event().map_err(|_| malformed.clone())? {
            Event::Start(_) if elements.len() >= MAX_NODES || open.len() >= MAX_DEPTH => {
                return Err(SourceError::TooLarge);
            }
            Event::Start(start) => {
                let mut element = element(&start).ok_or(malformed)?;
                // WebDriverAgent, asked directly, does not wrap the application as Appium does.
                if elements.is_empty() && element.tag.starts_with(IOS_PREFIX) {
                    elements.push(Element { tag: "AppiumAUT".to_owned(), ..Element::default() });
                }
                element.parent = open.last().copied().unwrap_or_default();
                open.push(elements.len());
                elements.push(element);
            }
            Event::End(_) => drop(open.pop()),
            Event::Eof if open.is_empty() && !elements.is_empty() => return Ok(elements),
            Event::Eof => return Err(malformed),
            _ => {}
        }
    }
}

fn element(start: &BytesStart<'_>) -> Option<Element> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut attributes = BTreeMap::new();
    for attribute in start.attributes() {
        let attribute = attribute.ok()?;
        // Android can write an emoji as two halves that are no characters. It spoils only itself.
        let value = attribute.unescape_value().map_or_else(|_| text(&attribute.value), String::from);
        attributes.insert(text(attribute.key.as_ref()), value);
    }
    Some(Element { parent: 0, tag: text(start.name().as_ref()), attributes })
}

/// The dialect, told from the source alone.
pub(super) fn dialect(elements: &[Element]) -> Result<Platform, SourceError> {
    match elements {
        [root, ..] if root.tag == "hierarchy" => Ok(Platform::Android),
        [_, first, ..] if first.tag.starts_with(IOS_PREFIX) && first.attributes.contains_key("type") => {
            Ok(Platform::Ios)
        }
        _ => Err(SourceError::UnknownDialect),
    }
}
