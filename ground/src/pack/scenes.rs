//! Scenes as lists of numbers, with each distinct element stored once.

use std::collections::HashMap;

use anyhow::Result;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::scene::{Node, Scene};
use serde::{Deserialize, Serialize};

/// Every distinct element of a pack's scenes, without its parent and its box.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Elements {
    pub nodes: Vec<Node>,
    #[serde(skip)]
    numbers: HashMap<String, i32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedScene {
    /// The scene without its nodes.
    frame: Scene,
    /// For each node, its element's number less that of the node before.
    elements: Vec<i32>,
    /// For each node, how far back its parent is.
    parents: Vec<u32>,
    /// For each node, its box in tenths of a pixel, from its parent's corner.
    boxes: Vec<[i32; 4]>,
}

fn tenths(rect: Rect) -> [i32; 4] {
    [rect.x, rect.y, rect.width, rect.height].map(|length| (f64::from(length) * 10.0).round() as i32)
}

impl PackedScene {
    pub fn new(mut scene: Scene, known: &mut Elements) -> Result<Self> {
        let nodes = std::mem::take(&mut scene.nodes);
        let mut packed = Self { frame: scene, elements: Vec::new(), parents: Vec::new(), boxes: Vec::new() };
        let mut last = 0;
        for (index, node) in nodes.iter().enumerate() {
            let element = Node { parent: 0, rect: Rect::default(), ..node.clone() };
            let number = *known.numbers.entry(serde_json::to_string(&element)?).or_insert_with(|| {
                known.nodes.push(element);
                known.nodes.len() as i32 - 1
            });
            let [left, top, ..] = if index == 0 { [0; 4] } else { tenths(nodes[node.parent].rect) };
            let [x, y, width, height] = tenths(node.rect);
            packed.elements.push(number - std::mem::replace(&mut last, number));
            packed.parents.push((index - node.parent) as u32);
            packed.boxes.push([x - left, y - top, width, height]);
        }
        Ok(packed)
    }

    /// The number of each node's element.
    fn numbers(&self) -> impl Iterator<Item = usize> {
        self.elements.iter().scan(0, |number, step| {
            *number += step;
            Some(*number as usize)
        })
    }

    /// One element and those inside it, without their parents and boxes.
    pub fn subtree<'a>(&'a self, known: &'a Elements, node: usize) -> impl Iterator<Item = &'a Node> {
        let is_inside =
            move |&(index, _): &(usize, usize)| index == node || index - self.parents[index] as usize >= node;
        self.numbers().enumerate().skip(node).take_while(is_inside).map(|(_, number)| &known.nodes[number])
    }

    pub fn unpack(&self, known: &Elements) -> Scene {
        let (mut scene, mut corners) = (self.frame.clone(), Vec::new());
        for (index, (number, &[x, y, width, height])) in self.numbers().zip(&self.boxes).enumerate() {
            let parent = index - self.parents[index] as usize;
            let (left, top) = corners.get(parent).copied().unwrap_or((0, 0));
            corners.push((left + x, top + y));
            let [x, y, width, height] =
                [left + x, top + y, width, height].map(|length: i32| (f64::from(length) / 10.0) as f32);
            scene.nodes.push(Node {
                parent,
                rect: Rect::new(x, y, width, height),
                ..known.nodes[number].clone()
            });
        }
        scene
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scene_comes_back_whole_or_from_one_element_down() -> Result<()> {
        let node = |parent, tag: &str, x| Node {
            parent,
            tag: tag.into(),
            rect: Rect::new(x, -2.5, 10.1, 4.0),
            ..Node::default()
        };
        let nodes = vec![
            node(0, "html", 1.0),
            node(0, "ul", 3.3),
            node(1, "li", 0.7),
            node(1, "li", 9.9),
            node(0, "p", 5.0),
        ];
        let (scene, mut known) =
            (Scene { nodes, screen_width: 800.0, ..Scene::default() }, Elements::default());
        let packed = PackedScene::new(scene.clone(), &mut known)?;
        assert_eq!((packed.unpack(&known), known.nodes.len()), (scene, 4));
        assert!(packed.subtree(&known, 1).map(|node| &*node.tag).eq(["ul", "li", "li"]));
        Ok(())
    }
}
