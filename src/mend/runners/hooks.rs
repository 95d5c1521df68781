//! Handing pytest, unittest, Playwright and Node their hooks, also through tox, with nothing to install.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::files;

/// The folder in which the plugin lists the tests' parameters.
const PARAMETERS: &str = "parameters";

const NODE_HOOK: &str = "locum_node.cjs";

/// pytest sees an installed package in them. Unlike `-p`, that cannot break a command that resets `PYTHONPATH`.
const FILES: [(&str, &str); 11] = [
    (NODE_HOOK, include_str!("locum_node.cjs")),
    ("locum_playwright.cjs", include_str!("locum_playwright.cjs")),
    ("locum_playwright_test.cjs", include_str!("locum_playwright_test.cjs")),
    ("locum_playwright.py", include_str!("locum_playwright.py")),
    ("sitecustomize.py", include_str!("sitecustomize.py")),
    ("locum_hooks.py", include_str!("locum_hooks.py")),
    ("locum_unittest.py", include_str!("locum_unittest.py")),
    ("locum_pytest.py", include_str!("locum_pytest.py")),
    ("locum_tox.py", include_str!("locum_tox.py")),
    (
        "locum_pytest.dist-info/entry_points.txt",
        "[pytest11]\nlocum = locum_pytest\n[tox]\nlocum = locum_tox\n",
    ),
    (
        "locum_pytest.dist-info/METADATA",
        concat!("Metadata-Version: 2.1\nName: locum-pytest\nVersion: ", env!("CARGO_PKG_VERSION"), "\n"),
    ),
];

/// The hooks' files, which last until it is dropped.
pub(crate) struct Hooks {
    folder: TempDir,
}

impl Hooks {
    /// Makes any Python or Node that `command` starts load its hooks, which write results into the folder `results`.
    pub fn hand_to(command: &mut Command, results: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("locum-hooks-").tempdir()?;
        for (name, text) in FILES {
            let path = folder.path().join(name);
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            std::fs::write(path, text)?;
        }
        std::fs::write(
            folder.path().join("locum_program.json"),
            serde_json::to_vec(&std::env::current_exe()?)?,
        )?;
        let theirs = std::env::var_os("PYTHONPATH").filter(|paths| !paths.is_empty());
        let paths =
            [folder.path().to_owned()].into_iter().chain(theirs.iter().flat_map(std::env::split_paths));
        command.env("PYTHONPATH", std::env::join_paths(paths).map_err(io::Error::other)?);
        command.env("LOCUM_RESULTS", results).env_remove("LOCUM_TESTS").env_remove("LOCUM_PARAMETERS");
        // Node reads a quoted option as JSON does, but for rare escapes.
        let hook = serde_json::to_string(&folder.path().join(NODE_HOOK))?;
        let mut options = std::env::var_os("NODE_OPTIONS").unwrap_or_default();
        options.push(format!(" --require {hook}"));
        command.env("NODE_OPTIONS", options);
        Ok(Self { folder })
    }

    /// Makes it list the tests' [parameters](Self::parameters).
    pub fn ask_for_parameters(&self, command: &mut Command) -> io::Result<()> {
        let folder = self.folder.path().join(PARAMETERS);
        std::fs::create_dir(&folder)?;
        command.env("LOCUM_PARAMETERS", folder);
        Ok(())
    }

    /// Each way in which pytest's output may spell a parameter, with what is to stand there.
    pub(super) fn parameters(&self) -> Vec<(String, String)> {
        let read = |list| serde_json::from_slice::<Vec<(String, String)>>(&std::fs::read(list).ok()?).ok();
        files::list(&self.folder.path().join(PARAMETERS)).into_iter().filter_map(read).flatten().collect()
    }

    /// Makes it run only the tests with these ids.
    pub fn select(&self, command: &mut Command, tests: &BTreeSet<String>) -> io::Result<()> {
        let path = self.folder.path().join("selection.json");
        std::fs::write(&path, serde_json::to_vec(tests)?)?;
        command.env("LOCUM_TESTS", path);
        Ok(())
    }
}
