//! What the engine remembers of one browser: what was typed, and which locators have matched.

use std::collections::{HashMap, HashSet};

use locum_strategies::key::{Key, page_of};
use locum_strategies::locator::Locator;
use locum_strategies::page::scene::{Scene, Secrets, Typed};
use locum_strategies::settings::Settings;

use crate::pack::Pack;
use crate::suite::{Action, Find, Question, Step, Suite};

pub(super) struct Browser<'a> {
    pack: &'a Pack,
    pub settings: &'a Settings,
    pub test: String,
    pub matched: HashSet<Key>,
    typed: Typed,
    passwords: Typed,
    /// For the locators that led to an element, the last find by them, and whether that was of a password field.
    found: HashMap<Vec<Locator>, (Key, bool)>,
}

/// How one find sees its page.
#[derive(Clone, PartialEq)]
pub(super) struct Sight {
    pub page: usize,
    pub root: usize,
    pub secrets: Secrets,
}

impl Sight {
    /// The scene, with its secrets taken out.
    pub fn scene(&self, pack: &Pack) -> Scene {
        let (mut scene, mut secrets) = (pack.scene(self.page, self.root), self.secrets.clone());
        pack.pages[self.page].secrets.iter().for_each(|secret| secrets.add(secret));
        scene.redact(&secrets);
        scene
    }
}

impl<'a> Browser<'a> {
    pub fn new(pack: &'a Pack, settings: &'a Settings) -> Self {
        let (test, matched, typed, passwords, found) = Default::default();
        Self { pack, settings, test, matched, typed, passwords, found }
    }

    pub fn follow(&mut self, step: &Step, suite: &Suite) {
        if self.test != step.test {
            (self.test, self.typed) = (step.test.clone(), Typed::default());
            self.matched.clear();
        }
        match &step.action {
            Action::Start | Action::Open => self.matched.clear(),
            Action::Find(Find { asked, page, matched, .. }) => {
                let (question, Some(&first)) = (&suite.questions[*asked], matched.first()) else { return };
                let key = self.key(question, *page);
                let is_password = self.pack.element(*page, first).attribute("type") == Some("password");
                let lineage = question.scope.iter().chain([&question.locator]).cloned().collect();
                self.found.insert(lineage, (key.clone(), is_password));
                self.matched.insert(key);
            }
            Action::Type { of, text } if self.found.get(of).is_some_and(|&(_, is_password)| is_password) => {
                self.passwords.add(text);
            }
            Action::Type { text, .. } => self.typed.add(text),
            _ => {}
        }
    }

    /// The key of the find that gave an element.
    pub fn key_of(&self, lineage: &[Locator]) -> Option<&Key> {
        self.found.get(lineage).map(|(key, _)| key)
    }

    pub fn key(&self, question: &Question, page: usize) -> Key {
        Key {
            page: self.secrets().scrub(&page_of(&self.pack.pages[page].address, &self.settings.pages)),
            frame: None,
            scope: question.scope.clone(),
            locator: question.locator.clone(),
        }
    }

    pub fn sight(&self, key: &Key, (page, root): (usize, usize)) -> Sight {
        Sight { page, root, secrets: key.secrets(self.secrets(), &self.typed) }
    }

    fn secrets(&self) -> Secrets {
        let mut secrets = Secrets::new(self.settings);
        self.passwords.iter().for_each(|password| secrets.add(password));
        secrets
    }
}
