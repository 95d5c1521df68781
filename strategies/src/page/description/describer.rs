//! Making descriptions of a scene's elements.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{ElementDescription, Path, Step};
use crate::page::scene::{Scene, States, Tree, clip};
use crate::settings::Settings;

const MOST_STEPS: usize = 10;
const MOST_STEP_CLASSES: usize = 4;
const MOST_CLASSES: usize = 10;
const MOST_ATTRIBUTES: usize = 16;
const VALUE_LIMIT: usize = 100;

/// Attributes that tell a passing state or a size, and nothing of which element this is.
const PASSING: &str = "style checked selected disabled hidden open tabindex width height srcset sizes d \
    aria-busy aria-checked aria-current aria-disabled aria-expanded aria-hidden aria-invalid aria-pressed \
    aria-selected aria-valuenow aria-valuetext aria-activedescendant data-state";

/// Makes descriptions of one scene's elements.
pub struct Describer<'a> {
    /// The scene, indexed.
    pub tree: Tree<'a>,
    /// The settings in force.
    pub settings: &'a Settings,
    steps: Vec<OnceCell<Arc<Step>>>,
}

impl<'a> Describer<'a> {
    /// Indexes a scene.
    pub fn new(scene: &'a Scene, settings: &'a Settings) -> Self {
        Self { tree: Tree::new(scene), settings, steps: vec![OnceCell::new(); scene.nodes.len()] }
    }

    /// The row of a table or a list that an element is, or is in.
    pub fn row_of(&self, node: usize) -> Option<usize> {
        std::iter::once(node).chain(self.tree.ancestors(node)).find(|&up| self.tree.is_record(up))
    }

    /// The description of one element.
    pub fn describe(&self, node: usize) -> ElementDescription {
        let (tree, element) = (&self.tree, self.tree.node(node));
        let name = tree.name(node).clone();
        let (item, owner) = tree.owner(node).unzip();
        let ancestors = tree.ancestors(node).filter(|&up| up > 0 && tree.node(up).tag != "body");
        let mut steps: Vec<_> = ancestors.take(MOST_STEPS).map(|up| self.step(up)).collect();
        steps.reverse();
        ElementDescription {
            tag: element.tag.clone(),
            role: tree.role(node),
            label: name.label,
            hint: name.hint,
            glyph: name.glyph,
            attributes: self.attributes(node),
            shape: if tree.role(node).is_input() { String::new() } else { tree.shape(node) },
            disabled: self.is_disabled(node),
            hidden: element.is(States::HIDDEN),
            dialog: tree.in_dialog(node),
            before: tree.before(node),
            after: tree.after(node),
            heading: tree.heading(node),
            owner: owner.unwrap_or_default(),
            in_record: item.is_some_and(|item| tree.is_record_of(item, node)),
            position: tree.position(node),
            path: Path(steps),
        }
    }

    /// Whether an element takes no input, or is busy.
    pub(crate) fn is_disabled(&self, node: usize) -> bool {
        let element = self.tree.node(node);
        element.is(States::DISABLED)
            || ["aria-disabled", "aria-busy"].into_iter().any(|name| element.attribute(name) == Some("true"))
            || element.attribute("@disabled").is_some()
            || element.classes().any(|class| class == "disabled")
    }

    /// Whether a tool made this value up.
    pub fn is_generated(&self, value: &str) -> bool {
        self.settings.attributes.generated.is_match(value)
    }

    /// The classes of an element that someone chose.
    pub fn chosen_classes(&self, node: usize) -> impl Iterator<Item = &'a str> {
        self.tree.node(node).classes().filter(|class| !self.is_generated(class))
    }

    fn attributes(&self, node: usize) -> BTreeMap<String, String> {
        let chosen = |(name, value): (&String, &String)| {
            let value = match name.as_str() {
                "class" => self.chosen_classes(node).take(MOST_CLASSES).collect::<Vec<_>>().join(" "),
                // A number in these is a part of what they say.
                "href" | "src" | "action" | "value" | "title" | "alt" | "placeholder" | "aria-label" => {
                    value.clone()
                }
                _ if name.starts_with(crate::page::scene::RAW) => return None,
                _ if PASSING.split(' ').any(|passing| passing == name) => return None,
                _ if self.is_generated(name) || self.is_generated(value) => return None,
                _ => value.clone(),
            };
            (name != "class" || !value.is_empty()).then(|| (name.clone(), clip(&value, VALUE_LIMIT)))
        };
        let mut attributes: Vec<_> = self.tree.node(node).attributes.iter().filter_map(chosen).collect();
        // Where there are too many, those without a prefix matter most.
        attributes
            .sort_by_key(|(name, _)| name.contains('-') && !self.settings.attributes.test_ids.contains(name));
        attributes.into_iter().take(MOST_ATTRIBUTES).collect()
    }

    fn step(&self, node: usize) -> Arc<Step> {
        let step = self.steps[node].get_or_init(|| {
            let element = self.tree.node(node);
            let mut keys = self
                .settings
                .attributes
                .test_ids
                .iter()
                .map(String::as_str)
                .chain(["id", crate::page::scene::ACCESSIBILITY_ID]);
            let id = keys.find_map(|key| element.attribute(key).filter(|id| !self.is_generated(id)));
            let classes = self.chosen_classes(node).take(MOST_STEP_CLASSES);
            Arc::new(Step::new(&element.tag, id.unwrap_or_default(), classes, self.tree.position(node)))
        });
        Arc::clone(step)
    }
}
