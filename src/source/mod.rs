//! Where locators are written. The wire carries no location, so the sources are searched.

mod forms;
mod lexer;
mod literal;
mod scan;
mod site;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use locum_strategies::model::locator::Locator;

pub(crate) use site::{Site, SourceFile, successors};

use crate::signals::{Place, Signal};

/// A larger file is generated or bundled.
const LARGEST_FILE: u64 = 4 << 20;
/// Folders of other people's code, for projects that have no `.gitignore`.
const FOREIGN: [&str; 2] = ["node_modules", "site-packages"];
/// Files that mark a folder as a build's output or a Python environment.
const FOREIGN_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Language {
    Rust,
    Python,
    Java,
    JavaScript,
}

impl Language {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "rs" => Some(Self::Rust),
            "py" => Some(Self::Python),
            "java" => Some(Self::Java),
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Some(Self::JavaScript),
            _ => None,
        }
    }
}

/// The places where some locators are written.
#[derive(Default)]
pub(crate) struct Sources {
    sites: HashMap<Locator, Vec<Rc<Site>>>,
    /// Literals that merely equal a locator's value, which count where nothing better is found.
    guesses: HashMap<Locator, Vec<Rc<Site>>>,
}

/// The locators that are looked for, by their values.
type Wanted<'a> = HashMap<&'a str, BTreeSet<&'a Locator>>;

impl Sources {
    /// Searches the files under `roots` for the signals' locators, but for those that git ignores.
    pub fn search(roots: &[PathBuf], signals: &[Signal]) -> std::io::Result<Self> {
        let mut wanted = Wanted::new();
        for locator in signals.iter().map(|signal| &signal.key.locator) {
            wanted.entry(&locator.value).or_default().insert(locator);
        }
        let here = std::env::current_dir()?.canonicalize()?;
        let mut files = BTreeMap::new();
        for root in roots {
            let named = |error| std::io::Error::other(format!("cannot search {}: {error}", root.display()));
            let root = root.canonicalize().map_err(named)?;
            files.extend((!wanted.is_empty()).then(|| source_files(&root)).into_iter().flatten());
        }
        let mut sources = Self::default();
        for (path, language) in files {
            match std::fs::read(&path) {
                Ok(bytes) => sources.add(relative(&path, &here), path, bytes, language, &wanted),
                Err(error) => eprintln!("locum: warning: cannot search {}: {error}", path.display()),
            }
        }
        Ok(sources)
    }

    fn add(&mut self, name: String, path: PathBuf, bytes: Vec<u8>, language: Language, wanted: &Wanted<'_>) {
        let code = String::from_utf8_lossy(&bytes).into_owned();
        // Angular's unit tests have a `By.css` of their own.
        if code.contains("@angular/platform-browser") && language == Language::JavaScript {
            return;
        }
        let is_utf8 = code.as_bytes() == bytes;
        let knows_appium = code.lines().any(|line| line.contains("import") && line.contains("AppiumBy"));
        let file = Rc::new(SourceFile { path, name, code, language, is_utf8, knows_appium });
        let tokens = lexer::tokens(&file.code, language);
        let site = |token: &lexer::Token<'_>, wires, head| {
            let before = file.code[..token.start].rsplit('\n').next().unwrap_or_default();
            let column = before.trim_start_matches('\u{feff}').chars().count() + 1;
            let place = Place { file: file.name.clone(), line: token.line, column };
            Rc::new(Site { file: Rc::clone(&file), place, wires, literal: token.span(), head })
        };
        let is_wanted = |wire: &Locator| wanted.get(&*wire.value).is_some_and(|all| all.contains(wire));
        let mut claimed = HashSet::new();
        for found in scan::locators(&tokens, language) {
            let token = &tokens[found.literal];
            let wires = found.head.by.wires(token.text().unwrap_or_default(), language);
            if claimed.insert(found.literal) && wires.iter().any(is_wanted) {
                file_under(&mut self.sites, &site(token, wires, (!found.indirect).then_some(found.head)));
            }
        }
        let is_test = is_test_code(&file);
        for (_, token) in tokens.iter().enumerate().filter(|(index, _)| !claimed.contains(index)) {
            let Some((value, locators)) = token.text().and_then(|text| wanted.get_key_value(text)) else {
                continue;
            };
            let index = match (is_test, value.contains(['#', '.', '[', '/', '>'])) {
                (true, true) => &mut self.sites,
                (false, false) => continue,
                _ => &mut self.guesses,
            };
            file_under(index, &site(token, locators.iter().copied().cloned().collect(), None));
        }
    }

    /// The places where a locator is written, file by file.
    pub fn of(&self, locator: &Locator) -> &[Rc<Site>] {
        self.sites.get(locator).or_else(|| self.guesses.get(locator)).map_or(&[], Vec::as_slice)
    }

    /// Gives each signal the places where its locator is written.
    pub fn attach_places(&self, signals: &mut [Signal]) {
        for signal in signals {
            signal.sources = self.of(&signal.key.locator).iter().map(|site| site.place.clone()).collect();
            signal.sources.sort();
        }
    }
}

fn file_under(index: &mut HashMap<Locator, Vec<Rc<Site>>>, site: &Rc<Site>) {
    site.wires.iter().for_each(|wire| index.entry(wire.clone()).or_default().push(Rc::clone(site)));
}

fn is_test_code(file: &SourceFile) -> bool {
    ["test", "spec", "e2e"].iter().any(|word| file.name.contains(word))
        || ["thirtyfour", "selenium", "appium"].iter().any(|word| file.code.contains(word))
}

fn source_files(root: &Path) -> impl Iterator<Item = (PathBuf, Language)> + use<> {
    let is_foreign = |entry: &ignore::DirEntry| {
        entry.file_type().is_some_and(|kind| kind.is_dir())
            && (FOREIGN.iter().any(|name| entry.file_name() == *name)
                || FOREIGN_MARKS.iter().any(|mark| entry.path().join(mark).exists()))
    };
    let mut walk = ignore::WalkBuilder::new(root);
    walk.require_git(false).max_filesize(Some(LARGEST_FILE)).filter_entry(move |entry| !is_foreign(entry));
    let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.filter_map(|entry| Language::of(entry.path()).map(|language| (entry.into_path(), language)))
}

/// The way from the folder `from` to `path`, with forward slashes. Both are absolute.
pub(crate) fn relative(path: &Path, from: &Path) -> String {
    let shared = path.components().zip(from.components()).take_while(|(one, other)| one == other).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let steps = up.chain(path.components().skip(shared)).map(|step| step.as_os_str().to_string_lossy());
    steps.collect::<Vec<_>>().join("/")
}
