//! Which files are the tests' own. Nothing else is read for locators, so nothing else is ever changed.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use regex::Regex;

use super::language::Language;
use super::parse::parse;
use super::tree::{SourceFile, Standing, Tree};
use crate::engine::journal::stacks::{self, FindStack};
use crate::mend::signals::Run;

/// A larger file is generated or bundled.
const LARGEST_FILE: u64 = 4 << 20;
/// Folders of other people's code.
#[rustfmt::skip]
const FOREIGN: [&str; 9] = [
    "node_modules", "bower_components", "site-packages", "vendor", "vendors", "vendored", "_vendor", "third_party",
    "third-party",
];
/// What marks a folder as another repository, a build's output or a Python environment.
const FOREIGN_MARKS: [&str; 3] = [".git", "CACHEDIR.TAG", "pyvenv.cfg"];
/// Files that a suite may read locators from, and that locum does not edit.
const PLAIN: [&str; 8] = ["feature", "csv", "tsv", "txt", "toml", "ini", "cfg", "xml"];
/// Reading nested code takes more than a thread has by default.
const STACK_BYTES: usize = 32 << 20;

struct Patterns {
    /// A word in the path of a test.
    test_path: Regex,
    /// A folder of what a browser is served, which a suite may hold too.
    served_path: Regex,
    /// What only code that drives a browser says.
    driver: Regex,
    /// A line that imports, or the name of a data file.
    import: Regex,
}

static PATTERNS: LazyLock<Option<Patterns>> = LazyLock::new(|| {
    let words = r"tests?|conftest|testing|specs?|e2e|step[_-]?definitions|page[_-]?objects?|locators?";
    Some(Patterns {
        test_path: Regex::new(&format!(r"(?i:(?:^|[^a-z])(?:{words})(?:$|[^a-z]))|[a-z](?:Tests?|Spec|IT|Locators)\b|\bTest[A-Z]|\.page\.")).ok()?,
        served_path: Regex::new(r"(?:^|/)(?:static|public|assets|wwwroot)/|\.min\.js$").ok()?,
        driver: Regex::new(
            r"(?-u)[Ss]eleni(?:um|de)|thirtyfour|[Pp]laywright|[Aa]ppium|[Ww]eb[Dd]river|[Cc]apybara|nightwatch|@wdio/|\bgeb\.|find_element|[Ff]indElement|@FindBy|\bBy(?:\.|::)[A-Za-z]",
        )
        .ok()?,
        import: Regex::new(
            r"(?m)^[ \t]*(?:pub |export )?(?:import|from|use|mod|using|require\w*|Resource|Variables|Library)[ (].*|(?:require\(|\} from ).*|[A-Za-z0-9_-]+\.(?:json|ya?ml|properties)",
        )
        .ok()?,
    })
});

/// The files of a suite, and the call stacks of a run of it.
#[derive(Default)]
pub(crate) struct TestFiles {
    pub(super) sources: Vec<SourceFile>,
    /// The text of its other files that may hold locators.
    pub(super) other_texts: Vec<String>,
    pub(super) stacks: BTreeSet<FindStack>,
}

impl TestFiles {
    /// Reads the tests under `roots`, and the files that they import. A run with no signal needs none.
    pub fn read(roots: &[PathBuf], run: &Run) -> io::Result<Self> {
        let named = |root: &PathBuf| {
            root.canonicalize()
                .map_err(|error| io::Error::other(format!("cannot search {}: {error}", root.display())))
        };
        let roots = roots.iter().map(named).collect::<io::Result<Vec<_>>>()?;
        if run.signals.is_empty() {
            return Ok(Self::default());
        }
        read(&roots, run.folders.iter().flat_map(|folder| stacks::read(folder)).collect())
    }
}

pub(super) fn read(roots: &[PathBuf], stacks: BTreeSet<FindStack>) -> io::Result<TestFiles> {
    let running: HashSet<&Path> =
        stacks.iter().flat_map(|stack| &stack.frames).map(|it| Path::new(&it.file)).collect();
    let here = std::env::current_dir()?.canonicalize()?;
    let (mut paths, mut in_tests) = (BTreeSet::new(), HashSet::new());
    for root in roots {
        for path in walk(root) {
            let has_run =
                running.contains(&*path) || path.strip_prefix(root).is_ok_and(|it| running.contains(it));
            if path == *root || has_run || is_test_path(&relative(&path, root.parent().unwrap_or(root))) {
                in_tests.insert(path.clone());
            }
            paths.insert(path);
        }
    }
    let is_plain =
        |path: &&PathBuf| PLAIN.iter().any(|plain| path.extension().is_some_and(|it| it == *plain));
    let other_texts = in_tests.iter().filter(is_plain).filter_map(|path| Some(text(path)?.0)).collect();
    let files = in_parallel(paths.into_iter().collect(), |path| {
        let language = Language::of(&path)?;
        let (code, is_utf8) = text(&path)?;
        let is_test = in_tests.contains(&path);
        Some(unparsed(relative(&path, &here), path, code, is_utf8, language, is_test))
    });
    Ok(TestFiles { sources: in_parallel(with_imported(files), parsed), other_texts, stacks })
}

/// Some code, as if it were a test's file.
pub(super) fn of_code(code: String, language: Language) -> Option<SourceFile> {
    parsed(unparsed(String::new(), PathBuf::new(), code, true, language, true).0)
}

/// A file with no tree yet, and whether it is a test's.
fn unparsed(
    name: String,
    path: PathBuf,
    code: String,
    is_utf8: bool,
    language: Language,
    is_test: bool,
) -> (SourceFile, bool) {
    let patterns = PATTERNS.as_ref().filter(|_| language.client().is_some());
    let lines = patterns.iter().flat_map(|patterns| patterns.import.find_iter(&code));
    let is_of_word = |letter: char| letter.is_alphanumeric() || "_-*".contains(letter);
    let imports =
        lines.flat_map(|line| line.as_str().split(|letter| !is_of_word(letter))).map(str::to_owned).collect();
    let is_wdio = language.is_script() && is_wdio(&name, &code);
    let drives =
        language == Language::Robot || is_wdio || patterns.is_some_and(|it| it.driver.is_match(&code));
    // Angular's unit tests have a `By.css` of their own.
    let is_test =
        (is_test || drives) && !(language.is_script() && code.contains("@angular/platform-browser"));
    let (standing, tree) = (Standing::Test, Tree::default());
    (SourceFile { path, name, code, is_utf8, language, standing, imports, is_wdio, tree }, is_test)
}

fn is_test_path(path: &str) -> bool {
    PATTERNS.as_ref().is_some_and(|it| it.test_path.is_match(path) && !it.served_path.is_match(path))
}

/// WebdriverIO's runner gives a test `$` with no import, so the file's place and its other words must tell.
fn is_wdio(name: &str, code: &str) -> bool {
    let (name, has) = (name.to_lowercase().replace(['-', '_'], ""), |word| code.contains(word));
    let is_likely = ["await $(", "await $$(", "await browser.", "expect($("].into_iter().any(has)
        || ["pageobject", ".page.", ".e2e."].iter().any(|word| name.contains(word));
    has("@wdio/")
        || has("webdriverio")
        || (is_likely
            && !["jQuery", "jquery", "puppeteer", "playwright", "chrome.runtime", "browser.runtime"]
                .into_iter()
                .any(has))
}

/// The tests, and the other files that a test imports.
fn with_imported(files: Vec<(SourceFile, bool)>) -> Vec<SourceFile> {
    let imports = |of_tests: bool| -> HashSet<&str> {
        let files = files.iter().filter(|(_, is_test)| *is_test == of_tests);
        files.flat_map(|(file, _)| &file.imports).map(String::as_str).collect()
    };
    let (of_tests, of_others) = (imports(true), imports(false));
    let standing = |(file, is_test): &(SourceFile, bool)| match file.stem() {
        _ if *is_test => Some(Standing::Test),
        stem if !of_tests.contains(stem) => None,
        stem => Some(if of_others.contains(stem) { Standing::Shared } else { Standing::Imported }),
    };
    let standings: Vec<_> = files.iter().map(standing).collect();
    files
        .into_iter()
        .zip(standings)
        .filter_map(|((file, _), standing)| Some(SourceFile { standing: standing?, ..file }))
        .collect()
}

fn parsed(file: SourceFile) -> Option<SourceFile> {
    let warn = |error: &_| eprintln!("locum: warning: cannot search {}: {error}", file.name);
    let root = parse(&file.code, file.language).inspect_err(warn).ok()?;
    Some(SourceFile { tree: Tree::new(root, &file.code), ..file })
}

/// A file's text, and whether it is UTF-8. If not, each byte is one character.
fn text(path: &Path) -> Option<(String, bool)> {
    let warn = |error: &_| eprintln!("locum: warning: cannot search {}: {error}", path.display());
    Some(match String::from_utf8(std::fs::read(path).inspect_err(warn).ok()?) {
        Ok(text) => (text, true),
        Err(error) => (error.into_bytes().into_iter().map(char::from).collect(), false),
    })
}

/// What `work` makes of each item, in their order.
fn in_parallel<Item: Send, Made: Send>(
    items: Vec<Item>,
    work: impl Fn(Item) -> Option<Made> + Sync,
) -> Vec<Made> {
    let (queue, made) = (Mutex::new(items.into_iter().enumerate()), Mutex::new(Vec::new()));
    let worker = || {
        while let Some((index, item)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
            let one = work(item).map(|one| (index, one));
            made.lock().into_iter().zip(one).for_each(|(mut made, one)| made.push(one));
        }
    };
    std::thread::scope(|scope| {
        let start = |_: &usize| {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker).is_ok()
        };
        if (0..std::thread::available_parallelism().map_or(1, usize::from)).filter(start).count() == 0 {
            worker();
        }
    });
    let mut made = made.into_inner().unwrap_or_default();
    made.sort_by_key(|(index, _)| *index);
    made.into_iter().map(|(_, one)| one).collect()
}

fn walk(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_foreign = |entry: &ignore::DirEntry| {
        entry.file_type().is_some_and(|kind| kind.is_dir())
            && (FOREIGN.iter().any(|name| entry.file_name() == *name)
                || FOREIGN_MARKS.iter().any(|mark| entry.path().join(mark).exists()))
    };
    let mut walk = ignore::WalkBuilder::new(root);
    walk.require_git(false).max_filesize(Some(LARGEST_FILE)).filter_entry(move |entry| !is_foreign(entry));
    let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.map(ignore::DirEntry::into_path)
}

/// The way from the folder `from` to `path`, with forward slashes. Both are absolute.
pub(crate) fn relative(path: &Path, from: &Path) -> String {
    let shared = path.components().zip(from.components()).take_while(|(one, other)| one == other).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let steps = up.chain(path.components().skip(shared)).map(|step| step.as_os_str().to_string_lossy());
    steps.collect::<Vec<_>>().join("/")
}
