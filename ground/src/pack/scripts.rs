//! Which of a pack's names each script holds. The scripts themselves are others' code, and are not kept.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;
use anyhow::Result;
use locum_strategies::page::script_holds;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Scripts {
    /// In order.
    names: Vec<String>,
    /// For each script, the indices of the names that it holds.
    held: Vec<BTreeSet<usize>>,
}

impl Scripts {
    pub fn new(names: BTreeSet<&str>, scripts: &[String]) -> Result<Self> {
        let names: Vec<String> =
            names.into_iter().filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let search = AhoCorasick::new(&names)?;
        let held_by = |script: &String| {
            let mut held = BTreeSet::new();
            for found in search.find_overlapping_iter(script) {
                let around = script.floor_char_boundary(found.start().saturating_sub(1))
                    ..script.ceil_char_boundary(found.end() + 1);
                let index = found.pattern().as_usize();
                if !held.contains(&index) && script_holds(&script[around], &names[index]) {
                    held.insert(index);
                }
            }
            held
        };
        Ok(Self { held: scripts.iter().map(held_by).collect(), names })
    }

    pub fn hold(&self, scripts: &[usize], value: &str) -> Option<bool> {
        let name = self.names.binary_search_by(|name| name.as_str().cmp(value)).ok()?;
        Some(scripts.iter().any(|&script| self.held[script].contains(&name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_held_or_not_by_the_scripts_of_one_page_and_another_value_is_unknown() -> Result<()> {
        let scripts = Scripts::new(["tab", "tab-bar"].into(), &["add('tab-bar')".into(), "é'tab'".into()])?;
        let answers = |page: &[usize]| ["tab", "tab-bar", "add"].map(|value| scripts.hold(page, value));
        assert_eq!(answers(&[0]), [Some(false), Some(true), None]);
        assert_eq!(answers(&[1]), [Some(true), Some(false), None]);
        Ok(())
    }
}
