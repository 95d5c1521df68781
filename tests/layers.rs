//! No top-level modules of either crate import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, Mutex};

use regex::Regex;

/// For each top-level module, the others that it names.
type Imports = BTreeMap<String, BTreeSet<String>>;

/// Each pattern is compiled once, as that is slow in a debug build.
fn regex(pattern: &str) -> Arc<Regex> {
    static COMPILED: Mutex<BTreeMap<String, Arc<Regex>>> = Mutex::new(BTreeMap::new());
    let compile = || Arc::new(Regex::new(pattern).expect("a valid pattern"));
    Arc::clone(COMPILED.lock().expect("a sound lock").entry(pattern.to_owned()).or_insert_with(compile))
}

/// A file without its comments and its test-only modules. It relies on rustfmt's layout.
fn code(path: &Path) -> String {
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let left_out = regex(r"(?m)^\s*//.*$|^#\[cfg\((all\()?test\b.*\n(pub\S* )?mod \w+(;| \{(?s:.*?)^\})");
    left_out.replace_all(&text, "").into_owned()
}

fn declared_modules(code: &str) -> Vec<String> {
    regex(r"(?m)^(?:pub\S* )?mod (\w+);").captures_iter(code).map(|found| found[1].to_owned()).collect()
}

/// The first name of each path in what follows a `::`, which may be a group such as `{a::{b, c}, d}`.
fn first_names(paths: &str) -> Vec<&str> {
    let (mut names, mut depth, mut starts_path) = (Vec::new(), 0, true);
    for token in regex(r"\w+|\S").find_iter(paths).map(|token| token.as_str()) {
        match token {
            "{" => depth += 1,
            "}" => depth -= 1,
            name if starts_path => names.push(name),
            _ => {}
        }
        if depth == 0 {
            break;
        }
        starts_path = depth == 1 && matches!(token, "{" | ",");
    }
    names
}

/// The names that a module and those below it take from the crate's root, which is `depth` levels up.
fn names_from_root(folder: &Path, module: &str, depth: usize) -> Vec<String> {
    let (flat, below) = (folder.join(format!("{module}.rs")), folder.join(module));
    let code = code(&if flat.exists() { flat } else { below.join("mod.rs") });
    let root = regex(&format!(r"\bcrate::|\b(super::){{{depth}}}"));
    let own = root.find_iter(&code).flat_map(|found| first_names(&code[found.end()..])).map(str::to_owned);
    let children =
        declared_modules(&code).into_iter().flat_map(|child| names_from_root(&below, &child, depth + 1));
    own.chain(children).collect()
}

fn imports(src: &Path) -> Imports {
    let root = code(&src.join("lib.rs"));
    let modules = declared_modules(&root);
    // `crate::Config` is an import of the module from which the root takes it.
    let mut homes: BTreeMap<String, String> =
        modules.iter().map(|name| (name.clone(), name.clone())).collect();
    for export in regex(r"\buse (?:crate::|self::)?(\w+)::([^;]+);").captures_iter(&root) {
        for name in regex(r"(\w+)\s*(?:[,}]|$)").captures_iter(&export[2]) {
            homes.entry(name[1].to_owned()).or_insert_with(|| export[1].to_owned());
        }
    }
    let imported_by = |module: &String| {
        let named = names_from_root(src, module, 1).into_iter().filter_map(|name| homes.get(&name).cloned());
        named.filter(|other| other != module && modules.contains(other)).collect()
    };
    modules.iter().map(|module| (module.clone(), imported_by(module))).collect()
}

/// The imports that are left once every module that is at either end of a chain has been taken away.
fn circles(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        imports.retain(|module, used| {
            used.retain(|other| before.contains_key(other));
            !used.is_empty() && before.values().any(|used| used.contains(module))
        });
        if imports == before {
            return imports;
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    for src in ["src", "strategies/src"] {
        let imports = imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join(src));
        assert!(imports.values().any(|used| !used.is_empty()), "no imports were read in {src}");
        let circles = circles(imports);
        assert!(circles.is_empty(), "move what these modules of {src} share below them: {circles:#?}");
    }
}

#[test]
fn a_circle_is_found_through_groups_exports_and_super_but_not_through_tests() -> std::io::Result<()> {
    let src = tempfile::tempdir()?;
    std::fs::create_dir(src.path().join("b"))?;
    for (file, code) in [
        ("lib.rs", "mod a;\nmod b;\nmod c;\nmod base;\npub use c::Thing;\n"),
        ("a.rs", "use crate::{base::{One, c}, b};\n"),
        ("b/mod.rs", "mod inner;\n"),
        ("b/inner.rs", "fn make() -> crate::Thing {}\n"),
        ("c.rs", "use super::a::Other;\n"),
        (
            "base.rs",
            "//! See crate::a.\n#[cfg(test)]\nmod cases;\n#[cfg(test)]\nmod tests {\n    use crate::a;\n}\n",
        ),
    ] {
        std::fs::write(src.path().join(file), code)?;
    }
    let expected = [("a", "b"), ("b", "c"), ("c", "a")].map(|(from, to)| (from.into(), [to.into()].into()));
    assert_eq!(circles(imports(src.path())), Imports::from(expected));
    Ok(())
}
