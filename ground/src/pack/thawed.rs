//! Reading the folder that `thaw.py` leaves.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use locum_strategies::page::scene::Node;
use serde::Deserialize;

use super::{Elements, Pack, PackedPicture, PackedScene, Page, Scripts, Strips};
use crate::suite::Suite;

/// A longer value is no name that a script would be searched for.
const LONGEST_NAME: usize = 100;

#[derive(Deserialize)]
struct Thawed {
    pages: Vec<ThawedPage>,
    suites: Vec<Suite>,
}

/// A page, with the names of its files.
#[derive(Deserialize)]
struct ThawedPage {
    address: String,
    secrets: Vec<String>,
    scene: String,
    picture: String,
    scripts: Option<Vec<String>>,
}

pub(super) fn pack(folder: &Path, source_digest: String) -> Result<Pack> {
    let read = |name: &str| std::fs::read(folder.join(name)).with_context(|| name.to_owned());
    let Thawed { pages: thawed, suites } = serde_json::from_slice(&read("thawed.json")?)?;
    let files: BTreeSet<&String> = thawed.iter().flat_map(|page| page.scripts.iter().flatten()).collect();
    let files = Vec::from_iter(files);
    let (mut elements, mut strips, mut pages) = (Elements::default(), Strips::default(), Vec::new());
    for page in &thawed {
        let indices =
            |own: &Vec<String>| own.iter().filter_map(|file| files.binary_search(&file).ok()).collect();
        pages.push(Page {
            address: page.address.clone(),
            secrets: page.secrets.clone(),
            scene: PackedScene::new(serde_json::from_slice(&read(&page.scene)?)?, &mut elements)?,
            picture: PackedPicture::new(
                &image::load_from_memory(&read(&page.picture)?)?.to_rgb8(),
                &mut strips,
            ),
            scripts: page.scripts.as_ref().map(indices),
        });
    }
    let texts = files.iter().map(|file| Ok(String::from_utf8_lossy(&read(file)?).into_owned()));
    let scripts = Scripts::new(names(&elements.nodes, &suites), &texts.collect::<Result<Vec<_>>>()?)?;
    Ok(Pack { source_digest, suites, pages, elements, strips, scripts })
}

/// The classes and the values of attributes, and the words and quoted parts of the locators.
fn names<'a>(nodes: &'a [Node], suites: &'a [Suite]) -> BTreeSet<&'a str> {
    let values =
        nodes.iter().flat_map(|node| node.attributes.values().map(String::as_str).chain(node.classes()));
    let locators = suites.iter().flat_map(|suite| &suite.questions).map(|question| &question.locator.value);
    let is_gap = |letter: char| !letter.is_alphanumeric() && !matches!(letter, '-' | '_');
    let parts = locators.flat_map(|locator| locator.split(is_gap).chain(locator.split(['"', '\''])));
    values.chain(parts).filter(|name| name.len() <= LONGEST_NAME).collect()
}
