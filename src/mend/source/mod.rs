//! Where locators are written. The wire carries no location, so the sources are searched.

mod expression;
mod forms;
mod lexer;
mod literal;
mod quoted;
mod robot;
mod scan;
mod site;
mod template;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use locum_strategies::locator::Locator;

use scan::Built;
use site::Value;
pub(crate) use site::{Rewrite, Site, SourceFile, successors};

use crate::mend::signals::Signal;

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
    Robot,
}

impl Language {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "rs" => Some(Self::Rust),
            "py" => Some(Self::Python),
            "robot" | "resource" => Some(Self::Robot),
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
    /// The places that put locators together at run time.
    built: Vec<Rc<Site>>,
    /// The other texts of the tests, each with the calls that it is the only argument of.
    texts: HashMap<String, Vec<(String, Rc<Site>)>>,
}

/// The locators that are looked for, by their values.
type Wanted<'a> = HashMap<&'a str, BTreeSet<&'a Locator>>;

impl Sources {
    /// Searches the files under `roots` for the signals' locators, but for those that git ignores.
    pub fn search(roots: &[PathBuf], signals: &[Signal]) -> std::io::Result<Self> {
        let mut wanted = Wanted::new();
        let fixed: Vec<_> =
            signals.iter().flat_map(|signal| &signal.suggestion).flat_map(successors).collect();
        for locator in signals.iter().map(|signal| &signal.key.locator).chain(&fixed) {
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
        if language == Language::Robot {
            return robot::sites(&file, wanted).iter().for_each(|site| file_under(&mut self.sites, site));
        }
        let tokens = lexer::tokens(&file.code, language);
        let found = scan::locators(&file.code, &tokens, language, is_wdio(&file));
        let mut claimed = HashSet::new();
        for found in found.literal.into_iter().filter(|found| claimed.insert(found.literal)) {
            let token = &tokens[found.literal];
            let wires = found.head.by.wires(token.text().unwrap_or_default(), language);
            let head = (!found.indirect).then_some(found.head);
            file_under(&mut self.sites, &Site::new(&file, token, Value::Literal { head, wires }));
        }
        let built = found.built.into_iter().filter(|(at, _)| claimed.insert(*at));
        self.built.extend(built.map(|(at, built)| Site::new(&file, &tokens[at], Value::Built(built))));
        let is_test = is_test_code(&file);
        for (at, token) in tokens.iter().enumerate().filter(|(at, _)| !claimed.contains(at)) {
            let Some(text) = token.text() else { continue };
            if is_test {
                let calls = self.texts.entry(text.to_owned()).or_default();
                calls.extend(
                    callee(&tokens, at)
                        .map(|callee| (callee.to_owned(), Site::new(&file, token, Value::Argument))),
                );
            }
            let Some(locators) = wanted.get(text) else { continue };
            let index = match (is_test, text.contains(['#', '.', '[', '/', '>'])) {
                (true, true) => &mut self.sites,
                (false, false) => continue,
                _ => &mut self.guesses,
            };
            let wires = locators.iter().copied().cloned().collect();
            file_under(index, &Site::new(&file, token, Value::Literal { head: None, wires }));
        }
    }

    /// The places where a locator is written or built.
    pub fn of(&self, locator: &Locator) -> Vec<&Rc<Site>> {
        let built = self.built.iter().filter(|site| self.builds(site, locator));
        let sure: Vec<_> = self.sites.get(locator).into_iter().flatten().chain(built).collect();
        if sure.is_empty() { self.guesses.get(locator).into_iter().flatten().collect() } else { sure }
    }

    /// Whether a site builds a locator. One that is written out elsewhere is built here too only if its
    /// arguments are written somewhere.
    pub fn builds(&self, site: &Site, locator: &Locator) -> bool {
        site.arguments(locator).is_some_and(|arguments| {
            !self.sites.contains_key(locator)
                || arguments.iter().all(|argument| self.texts.contains_key(argument))
        })
    }

    /// The calls that hand a site's function the argument from which it builds this locator.
    fn calls(&self, site: &Site, locator: &Locator) -> Vec<&Rc<Site>> {
        let Value::Built(Built { function: Some(function), .. }) = &site.value else { return Vec::new() };
        let calls = site.arguments(locator).and_then(|arguments| self.texts.get(arguments.first()?));
        calls.into_iter().flatten().filter(|(callee, _)| callee == function).map(|(_, call)| call).collect()
    }

    /// Where a suggestion needs only another argument for a site's function: each call, and how to change it.
    pub fn new_arguments(
        &self,
        site: &Site,
        sent: &Locator,
        suggestion: &Locator,
    ) -> Vec<(&Rc<Site>, Result<Rewrite, String>)> {
        let Some((argument, wire)) = site.argument_for(sent, suggestion) else { return Vec::new() };
        let rewrite = |call: &Site| {
            call.check_encoding()?;
            Ok(Rewrite { edits: vec![call.with_text(&argument)], wires: vec![wire.clone()] })
        };
        self.calls(site, sent).into_iter().map(|call| (call, rewrite(call))).collect()
    }

    /// Whether a locator is no longer written anywhere, and its suggestion is.
    pub fn is_fixed(&self, locator: &Locator, suggestion: &Locator) -> bool {
        self.of(locator).is_empty() && successors(suggestion).any(|sent| !self.of(&sent).is_empty())
    }

    /// Gives each signal the places where its locator is written.
    pub fn attach_places(&self, signals: &mut [Signal]) {
        for signal in signals {
            let locator = &signal.key.locator;
            let sites = self
                .of(locator)
                .into_iter()
                .flat_map(|site| self.calls(site, locator).into_iter().chain([site]));
            signal.sources = sites.map(|site| site.place()).collect();
            signal.sources.sort();
            signal.written = self.of(locator).into_iter().find_map(|site| site.written_otherwise());
            signal.is_fixed =
                signal.suggestion.as_ref().is_some_and(|suggestion| self.is_fixed(locator, suggestion));
            let offers = signal.suggestion.iter().chain(signal.proposals().map(|proposed| &proposed.locator));
            let respelled = |offer: &Locator| {
                Some((
                    offer.clone(),
                    self.of(locator).into_iter().find_map(|site| site.respelled(locator, offer))?,
                ))
            };
            signal.respellings = offers.filter_map(respelled).collect();
        }
    }
}

fn file_under(index: &mut HashMap<Locator, Vec<Rc<Site>>>, site: &Rc<Site>) {
    site.wires().iter().for_each(|wire| index.entry(wire.clone()).or_default().push(Rc::clone(site)));
}

/// The function that the token at `at` is the only argument of.
fn callee<'a>(tokens: &[lexer::Token<'a>], at: usize) -> Option<&'a str> {
    match tokens.get(at.checked_sub(2)?..at + 2)? {
        [name, open, _, close] if open.source == "(" && close.source == ")" => Some(name.source),
        _ => None,
    }
}

fn is_test_code(file: &SourceFile) -> bool {
    ["test", "spec", "e2e"].iter().any(|word| file.name.contains(word))
        || ["thirtyfour", "selenium", "appium"].iter().any(|word| file.code.contains(word))
}

/// WebdriverIO's runner gives a test `$` with no import, so the file's place and its other words must tell.
fn is_wdio(file: &SourceFile) -> bool {
    let (name, has) = (file.name.to_lowercase().replace(['-', '_'], ""), |word| file.code.contains(word));
    let is_likely = ["await $(", "await $$(", "await browser.", "expect($("].into_iter().any(has)
        || ["pageobject", ".page.", ".e2e."].iter().any(|word| name.contains(word));
    has("@wdio/")
        || has("webdriverio")
        || (is_likely && !["jQuery", "jquery", "puppeteer", "playwright"].into_iter().any(has))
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
