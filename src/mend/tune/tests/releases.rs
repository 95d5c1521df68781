//! Made-up pages at two releases, where each old element's successor is known.

use std::sync::Arc;

use locum_strategies::PreparedScene;
use locum_strategies::baseline::Baseline;
use locum_strategies::case::Case;
use locum_strategies::chain::decide;
use locum_strategies::decision::Decision;
use locum_strategies::locator::Locator;
use locum_strategies::page::scene::{Node, Scene};
use locum_strategies::page_reader::SavedPage;
use locum_strategies::record::{self, Found};
use locum_strategies::settings::Settings;

use crate::engine::journal::saved::SavedCase;
use crate::mend::review::Label;
use crate::mend::signals::Verdict;
use locum_strategies::key::Key;

const SECTIONS: [(&str, [(&str, &str); 4]); 2] = [
    ("Account", [("input", "Email"), ("input", "Phone"), ("button", "Save profile"), ("a", "Privacy")]),
    ("Orders", [("input", "Search"), ("button", "Export"), ("button", "Print invoice"), ("a", "Returns")]),
];
const WORDS: [&str; 8] = ["amber", "birch", "cedar", "dune", "ember", "fjord", "grove", "heath"];

/// The same rolls on every machine.
struct SeededRandom(u64);

impl SeededRandom {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides
    }

    fn word(&mut self) -> &'static str {
        WORDS[self.roll(WORDS.len())]
    }
}

/// A page and its controls' places in it. `churn` of every 10 details differ from the first release.
fn page(seed: u64, churn: usize) -> (Scene, Vec<usize>) {
    let mut random = SeededRandom(seed);
    let mut nodes = vec![Node { tag: "body".into(), ..Node::default() }];
    let mut add = |parent, tag: &str, text: &str, attributes: Vec<(&str, String)>| {
        let attributes = attributes.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        nodes.push(Node { parent, tag: tag.into(), text: text.into(), attributes, ..Node::default() });
        nodes.len() - 1
    };
    // Both releases roll alike, whichever value they take.
    let vary = |random: &mut SeededRandom, old: &str, new: &str| {
        (if random.roll(10) < churn { new } else { old }).to_owned()
    };
    let mut controls = Vec::new();
    for (title, members) in SECTIONS {
        let (tag, class) = (vary(&mut random, "section", "div"), vary(&mut random, title, "panel"));
        let section = add(0, &tag, "", vec![("class", class)]);
        let heading = random.word();
        add(section, "h2", &vary(&mut random, title, heading), Vec::new());
        for (tag, label) in members {
            let stem = label.to_lowercase().replace(' ', "-");
            let mut attributes = Vec::new();
            for name in ["id", "data-testid", "class", "data-kind", if tag == "a" { "href" } else { "name" }]
            {
                let other = format!("{}-{}", random.word(), random.word());
                let value = vary(&mut random, &stem, &other);
                attributes.extend((random.roll(3) > 0).then_some((name, value)));
            }
            let (parent, kind) = (vary(&mut random, "", "span"), vary(&mut random, "submit", "button"));
            let parent = if parent.is_empty() { section } else { add(section, &parent, "", Vec::new()) };
            let longer = format!("{label} {}", random.word());
            let (label, restyled) = (vary(&mut random, label, &longer), vary(&mut random, "button", "a"));
            controls.push(match tag {
                "input" => add(parent, tag, "", [attributes, vec![("placeholder", label)]].concat()),
                "button" => add(parent, &restyled, &label, [attributes, vec![("type", kind)]].concat()),
                _ => add(parent, tag, &label, attributes),
            });
        }
    }
    (Scene { nodes, ..Scene::default() }, controls)
}

/// For each control of one page, the verdict that accepts its successor in the next release.
pub fn pair(seed: u64, churn: usize) -> Vec<Label> {
    let ((mut old, recorded), (mut new, successors)) = (page(seed, 0), page(seed, churn));
    // The locators ask for a class, which the release respells.
    for ((&node, &successor), word) in recorded.iter().zip(&successors).zip(WORDS) {
        for (element, class) in [
            (&mut old.nodes[node], format!(" hook-{word}")),
            (&mut new.nodes[successor], format!(" hook_{word}")),
        ] {
            element.attributes.entry("class".to_owned()).or_default().push_str(&class);
        }
    }
    let (settings, scene) = (Settings::default(), Arc::new(new));
    let label = |(node, successor): (usize, usize)| {
        let locator = Locator::css(format!(".hook-{}", WORDS[recorded.binary_search(&node).unwrap()]));
        let found = Found { locator: &locator, nodes: &[node], screen: None, earlier: None };
        let variant = record::variant(&PreparedScene::new(&old, &settings), found).unwrap().variant;
        let key = Key { page: format!("/{seed}"), frame: None, scope: Vec::new(), locator: locator.clone() };
        let baseline = Baseline { variants: vec![variant], operated: true, ..Baseline::default() };
        let case = Case::new(locator, baseline, Arc::clone(&scene));
        let decided = decide(&case, &settings, &mut SavedPage::default());
        let decision = Decision { nodes: vec![successor], ..decided };
        let saved = SavedCase {
            key,
            case,
            settings: settings.clone(),
            screenshots: SavedPage::default(),
            page: None,
            decision,
        };
        Label { verdict: Verdict::Accepted, saved }
    };
    recorded.iter().copied().zip(successors).map(label).collect()
}
