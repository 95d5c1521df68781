//! Who may import whom: no files in a circle, and nothing of a protocol in the engine.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::Visit;
use syn::{Item, ItemMod, ItemUse, UseTree};

/// A module, or an item, by the names that lead to it.
type Names = Vec<String>;
/// For each file's module, the others that it uses.
type Imports = BTreeMap<Names, BTreeSet<Names>>;

/// What one file says, without its test-only modules.
#[derive(Default)]
struct File {
    modules: Vec<String>,
    /// The path that each name is imported from.
    imported: BTreeMap<String, Names>,
    paths: Vec<Names>,
}

impl File {
    fn import(&mut self, mut path: Names, tree: &UseTree) {
        match tree {
            UseTree::Path(step) => self.import([path, vec![step.ident.to_string()]].concat(), &step.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.import(path.clone(), tree)),
            UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. }) => {
                path.push(ident.to_string());
                self.imported.insert(ident.to_string(), path.clone());
                self.paths.push(path);
            }
            UseTree::Glob(_) => self.paths.push(path),
        }
    }
}

impl Visit<'_> for File {
    fn visit_item_mod(&mut self, module: &ItemMod) {
        let is_test =
            |list: &syn::MetaList| list.path.is_ident("cfg") && list.tokens.to_string().contains("test");
        let is_for_tests = module.attrs.iter().any(|it| it.meta.require_list().is_ok_and(is_test));
        self.modules.extend((!is_for_tests).then(|| module.ident.to_string()));
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        let used = self.paths.len();
        self.import(Vec::new(), &item.tree);
        // What a file only passes on, it does not use.
        if !matches!(item.vis, syn::Visibility::Inherited) {
            self.paths.truncate(used);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }
}

#[derive(Default)]
struct Crate(BTreeMap<Names, File>);

impl Crate {
    fn at(src: &Path) -> Self {
        let (mut all, mut unread) = (Self::default(), vec![Names::new()]);
        while let Some(module) = unread.pop() {
            let folder = src.join(module.join("/"));
            let places = [folder.with_extension("rs"), folder.join("mod.rs"), folder.join("lib.rs")];
            let Some(text) = places.iter().find_map(|place| std::fs::read_to_string(place).ok()) else {
                continue;
            };
            let mut file = File::default();
            syn::parse_file(&text)
                .expect("valid Rust")
                .items
                .iter()
                .for_each(|item: &Item| file.visit_item(item));
            unread.extend(file.modules.iter().map(|name| [module.clone(), vec![name.clone()]].concat()));
            all.0.insert(module, file);
        }
        all
    }

    /// The file that defines what a path names, or else the path itself, which is another crate's.
    fn home(&self, from: &Names, path: &[String]) -> Names {
        let mut module = from.clone();
        for (at, name) in path.iter().enumerate() {
            let child = [module.clone(), vec![name.clone()]].concat();
            match name.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ => {
                    return match self.0[&module].imported.get(name).filter(|source| source[0] != *name) {
                        Some(source) => self.home(&module, &[source, &path[at + 1..]].concat()),
                        None if at == 0 && path.len() > 1 => path.to_vec(),
                        None => module,
                    };
                }
            }
        }
        module
    }

    /// A file may use what its own folders define, as the parts of one type do.
    fn imports(&self) -> Imports {
        let used_by = |module: &Names, file: &File| {
            // A lone name is most often a variable.
            let paths = file.paths.iter().filter(|path| path.len() > 1);
            paths.map(|path| self.home(module, path)).filter(|home| !module.starts_with(home)).collect()
        };
        self.0.iter().map(|(module, file)| (module.clone(), used_by(module, file))).collect()
    }
}

/// The imports that are left once every file that is at either end of a chain has been taken away.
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

fn imports_of(src: &str) -> Imports {
    Crate::at(&Path::new(env!("CARGO_MANIFEST_DIR")).join(src)).imports()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    for src in ["src", "strategies/src"] {
        let imports = imports_of(src);
        assert!(imports.len() > 50, "too few files were read in {src}");
        let circles = circles(imports);
        assert!(circles.is_empty(), "move what these files of {src} share below them: {circles:?}");
    }
}

#[test]
fn the_engine_knows_no_driver_no_protocol_and_no_command() {
    let imports = imports_of("src");
    let used_in = |folder: &str| {
        let files = imports.iter().filter(|(module, _)| module.first().is_some_and(|first| first == folder));
        files.flat_map(|(_, used)| used).map(|home| home[0].as_str()).collect::<BTreeSet<_>>()
    };
    assert!(used_in("drivers").is_superset(&["engine", "http", "thirtyfour"].into()));
    let above = ["cli", "drivers", "http", "mend", "operator", "report", "reqwest", "screen", "thirtyfour"];
    assert_eq!(&used_in("engine") & &above.into(), BTreeSet::new());
}

#[test]
fn a_circle_is_found_through_groups_exports_and_super_but_not_through_tests() -> std::io::Result<()> {
    let src = tempfile::tempdir()?;
    std::fs::create_dir(src.path().join("b"))?;
    for (file, code) in [
        ("lib.rs", "mod a; mod b; mod c; mod base; pub use c::Thing;"),
        ("a.rs", "use crate::{base::{One, Two}, b::Inner};"),
        ("b/mod.rs", "mod inner; pub use inner::Inner;"),
        ("b/inner.rs", "fn make() -> crate::Thing {}"),
        ("c.rs", "use super::a::Other;"),
        ("base.rs", "//! See crate::a.\n#[cfg(test)] mod tests { use crate::a; }"),
    ] {
        std::fs::write(src.path().join(file), code)?;
    }
    let names = |path: &str| path.split('/').map(str::to_owned).collect::<Names>();
    let expected =
        [("a", "b/inner"), ("b/inner", "c"), ("c", "a")].map(|(from, to)| (names(from), [names(to)].into()));
    assert_eq!(circles(Crate::at(src.path()).imports()), Imports::from(expected));
    Ok(())
}
