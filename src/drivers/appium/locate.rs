//! Which view of the page source an element is. Appium does not say, so its box must.

use locum_strategies::page::geometry::Rect;
use locum_strategies::page::native::Layout;
use locum_strategies::page::scene::Tree;

use crate::drivers::webdriver::wire::Wire;
use crate::engine::{Element, Fault};

/// Each member of a list takes a command.
const MOST_MATCHES: usize = 200;

fn path(element: &Element, question: &str) -> String {
    format!("element/{}/{question}", element.id)
}

pub(super) async fn rect(wire: &dyn Wire, element: &Element) -> Result<Rect, Fault> {
    wire.get(&path(element, "rect")).await
}

/// An element's attribute. It is empty where the element has none.
pub(super) async fn attribute(wire: &dyn Wire, element: &Element, name: &str) -> Result<String, Fault> {
    let value: Option<String> = wire.get(&path(element, &format!("attribute/{name}"))).await?;
    // UiAutomator2 has written a missing value as this word.
    Ok(value.filter(|value| value != "null").unwrap_or_default())
}

/// The view that a find searched under.
pub(super) async fn root(wire: &dyn Wire, layout: &Layout, root: Option<&Element>) -> Result<usize, Fault> {
    let Some(root) = root else { return Ok(0) };
    // The same fault as when the driver sees that the parent has gone.
    let gone = || Fault::of_driver("stale element reference", "the parent has moved");
    node(wire, layout, root, Tree::new(layout.scene()).elements()).await?.ok_or_else(gone)
}

/// The matches as nodes of the scene, or none unless each of them is under `root`.
pub(super) async fn nodes(
    wire: &dyn Wire,
    layout: &Layout,
    root: usize,
    matches: &[Element],
) -> Result<Vec<usize>, Fault> {
    if matches.len() > MOST_MATCHES {
        return Err(Fault::Page(format!(
            "it matches more than {MOST_MATCHES} views, which is too many to record"
        )));
    }
    let (inside, mut nodes) = (Tree::new(layout.scene()).subtree(root), Vec::new());
    for element in matches {
        let free: Vec<usize> = inside.clone().skip(1).filter(|node| !nodes.contains(node)).collect();
        let Some(node) = node(wire, layout, element, free).await? else { return Ok(Vec::new()) };
        nodes.push(node);
    }
    Ok(nodes)
}

async fn node(
    wire: &dyn Wire,
    layout: &Layout,
    element: &Element,
    among: impl IntoIterator<Item = usize>,
) -> Result<Option<usize>, Fault> {
    let reported = rect(wire, element).await?;
    let mut candidates: Vec<usize> = among.into_iter().filter(|&node| layout.is_at(node, reported)).collect();
    for name in layout.telling_attributes() {
        let differ = |pair: &[usize]| layout.attribute(pair[0], name) != layout.attribute(pair[1], name);
        if candidates.windows(2).any(differ) {
            let value = attribute(wire, element, name).await?;
            candidates.retain(|&node| layout.attribute(node, name) == value);
        }
    }
    // Of wrappers that nothing tells apart, a find returns the outermost. Anything else is a guess.
    let are_wrappers = || {
        let tree = Tree::new(layout.scene());
        candidates.windows(2).all(|pair| tree.nested(pair[0], pair[1]))
    };
    Ok(candidates.first().copied().filter(|_| candidates.len() == 1 || are_wrappers()))
}
