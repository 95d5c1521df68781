//! What locum takes a CSS selector to say, against the browser's own `matches`.

use locum_strategies::key::Key;
use locum_strategies::locator::Locator;
use locum_strategies::page::scene::{Node, Scene, Tree};
use serde_json::json;

use crate::harness::{Dice, Outcome, Rig};

const TAGS: [&str; 3] = ["div", "p", "x-item"];
const NAMES: [&str; 4] = ["id", "class", "data-state", "lang"];
const VALUES: [&str; 8] = ["open", "reopened", "open-all", "is open", "open now", "a:b", "é", "1st"];
/// The same words, as a selector must spell them.
const WORDS: [&str; 7] = ["open", "reopened", "open-all", "a\\:b", "\\e9 ", "\\31 st", "now"];

fn simple(dice: &mut Dice, depth: usize) -> String {
    match dice.below(if depth < 2 { 8 } else { 5 }) {
        0 => format!("#{}", dice.pick(&WORDS)),
        1 => format!(".{}", dice.pick(&WORDS)),
        2 => format!("[ {} ]", dice.pick(&NAMES)),
        3 | 4 => {
            let (name, operator) = (dice.pick(&NAMES), dice.pick(&["=", "*=", "~=", "^=", "|=", "$="]));
            let quote = dice.pick(&["", "'", "\""]);
            format!("[{name}{operator}{quote}{}{quote}]", dice.pick(&WORDS))
        }
        _ => {
            let function = dice.pick(&["not", "is", "where"]);
            let arms: Vec<_> = (0..=dice.below(2)).map(|_| simple(dice, depth + 1)).collect();
            format!(":{function}({})", arms.join(" , "))
        }
    }
}

fn selector(dice: &mut Dice) -> String {
    let compound = |dice: &mut Dice| {
        let tag = dice.pick(&["", "", "*", "div", "P", "x-item"]).to_owned();
        (0..=dice.below(2)).fold(tag, |compound, _| compound + &*simple(dice, 0))
    };
    (0..=dice.below(2)).map(|_| compound(dice)).collect::<Vec<_>>().join(",")
}

#[tokio::test]
async fn an_element_meets_a_selector_exactly_when_the_browser_says_so() -> Outcome {
    let mut dice = Dice(1);
    let element = |dice: &mut Dice| {
        let attributes =
            (0..3).map(|_| (dice.pick(&NAMES).to_owned(), dice.pick(&VALUES).to_owned())).collect();
        Node { tag: dice.pick(&TAGS).into(), attributes, ..Node::default() }
    };
    let root = Node { tag: "html".into(), ..Node::default() };
    let nodes = [root].into_iter().chain((0..60).map(|_| element(&mut dice))).collect();
    let scene = Scene { nodes, ..Scene::default() };
    let selectors: Vec<String> = (0..1000).map(|_| selector(&mut dice)).collect();
    let ask = "const elements = arguments[0].map(({tag, attributes}) => {
            const element = document.createElement(tag);
            for (const name in attributes) element.setAttribute(name, attributes[name]);
            return element;
        });
        return arguments[1].map((selector) => elements.map((element) => +element.matches(selector)).join(''));";
    let rig = Rig::new();
    let driver = rig.bare().await?;
    let truths: Vec<String> = driver.execute(ask, [json!(scene.nodes), json!(selectors)]).await?.convert()?;
    driver.quit().await?;
    assert!(truths.iter().filter(|truth| truth.contains('1') && truth.contains('0')).count() > 500);
    let tree = Tree::new(&scene);
    for (selector, truth) in selectors.iter().zip(truths) {
        let key = Key { page: "/".into(), frame: None, scope: Vec::new(), locator: Locator::css(selector) };
        let met = key.matches(&tree);
        for (node, matches) in truth.chars().enumerate().skip(1) {
            assert_eq!(met.contains(&node), matches == '1', "{selector} on {:?}", scene.nodes[node]);
        }
    }
    Ok(())
}
