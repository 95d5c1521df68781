//! Handing pytest its plugin, with nothing to install.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// An installed package, as pytest sees one. Unlike `-p`, it cannot break a command that resets `PYTHONPATH`.
const PACKAGE: [(&str, &str); 3] = [
    ("locum_pytest.py", include_str!("locum_pytest.py")),
    ("locum_pytest.dist-info/entry_points.txt", "[pytest11]\nlocum = locum_pytest\n"),
    (
        "locum_pytest.dist-info/METADATA",
        concat!("Metadata-Version: 2.1\nName: locum-pytest\nVersion: ", env!("CARGO_PKG_VERSION"), "\n"),
    ),
];

/// The plugin's files, which last until it is dropped.
pub(crate) struct PytestPlugin {
    folder: TempDir,
}

impl PytestPlugin {
    /// Makes any pytest that `command` starts load the plugin, and write its results into the folder `results`.
    pub fn hand_to(command: &mut Command, results: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("locum-pytest-").tempdir()?;
        for (name, text) in PACKAGE {
            let path = folder.path().join(name);
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            std::fs::write(path, text)?;
        }
        let theirs = std::env::var_os("PYTHONPATH").filter(|paths| !paths.is_empty());
        let paths = theirs.iter().flat_map(std::env::split_paths).chain([folder.path().to_owned()]);
        command.env("PYTHONPATH", std::env::join_paths(paths).map_err(io::Error::other)?);
        command.env("LOCUM_RESULTS", results).env_remove("LOCUM_TESTS");
        Ok(Self { folder })
    }

    /// Makes it run only the tests with these ids.
    pub fn select(&self, command: &mut Command, tests: &BTreeSet<String>) -> io::Result<()> {
        let path = self.folder.path().join("selection.json");
        std::fs::write(&path, serde_json::to_vec(tests)?)?;
        command.env("LOCUM_TESTS", path);
        Ok(())
    }
}
