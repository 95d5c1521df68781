//! A user's project in a temporary folder, and the real `locum` command run inside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// An empty project. Its folder is deleted when it is dropped.
pub struct Project {
    folder: tempfile::TempDir,
}

/// How a command ended.
#[derive(Debug)]
pub struct Finished {
    /// Its exit code, unless a signal ended it.
    pub code: Option<i32>,
    /// What it printed.
    pub stdout: String,
    /// What it printed as diagnostics.
    pub stderr: String,
}

impl Finished {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// Asserts that it succeeded, and gives what it printed.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Asserts that it ended with this code, and gives its diagnostics.
    #[track_caller]
    pub fn failure(self, code: i32) -> String {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self.stderr
    }
}

impl Default for Project {
    fn default() -> Self {
        Self::new()
    }
}

impl Project {
    /// Makes the folder.
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().expect("a temporary folder") }
    }

    /// The project's root.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// locum's folder in the project.
    pub fn dir(&self) -> PathBuf {
        self.path().join(".locum")
    }

    /// Writes a file, such as `locum.toml`, with any folders above it.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().expect("a folder above it")).expect("a writable project");
        std::fs::write(path, contents).expect("a writable project");
    }

    /// Reads a text file.
    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        let path = self.path().join(name);
        std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// Every file under a folder of the project, by its path from the root.
    pub fn files(&self, folder: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
        let walk = ignore::WalkBuilder::new(self.path().join(folder)).standard_filters(false).build();
        let file = |entry: ignore::DirEntry| {
            Some((entry.path().strip_prefix(self.path()).ok()?.to_owned(), std::fs::read(entry.path()).ok()?))
        };
        walk.flatten().filter_map(file).collect()
    }

    /// Every file of the baselines that heal mode has learnt.
    pub fn learnt(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        self.files(".locum/learnt")
    }

    /// Every file of the baselines that are to be committed.
    pub fn baselines(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        self.files(".locum/baselines")
    }

    /// `locum`, bound by file permissions even as root.
    #[cfg(unix)]
    pub fn unprivileged(&self) -> Command {
        use std::os::unix::fs::MetadataExt;
        if self.path().metadata().expect("a project").uid() != 0 {
            return self.command(&[]);
        }
        let mut command = self.program("setpriv");
        command.args([
            "--bounding-set=-dac_override",
            "--inh-caps=-dac_override",
            env!("CARGO_BIN_EXE_locum"),
        ]);
        command
    }

    /// Any program, set to run in the project and to inherit nothing that would steer locum.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        let steers =
            |name: &str| ["LOCUM_", "GITHUB_", "CARGO_MANIFEST_"].iter().any(|it| name.starts_with(it));
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(steers)) {
            command.env_remove(name);
        }
        command.env_remove("SELENIUM_REMOTE_URL");
        command.current_dir(self.path()).env("NO_COLOR", "1").stdin(Stdio::null());
        command
    }

    /// The `locum` command, set to run in the project.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_locum"));
        command.args(arguments);
        command
    }

    /// Runs `locum` to its end.
    pub fn locum(&self, arguments: &[&str]) -> Finished {
        Finished::of(&mut self.command(arguments))
    }

    /// The JSON report of the latest run.
    #[track_caller]
    pub fn report(&self) -> Value {
        serde_json::from_str(&self.locum(&["report", "--format", "json"]).success()).expect("a JSON report")
    }

    /// The signals of the latest run.
    #[track_caller]
    pub fn signals(&self) -> Vec<Value> {
        self.report()["signals"].as_array().expect("a list of signals").clone()
    }

    /// The outcome of each signal of the latest run, sorted.
    #[track_caller]
    pub fn outcomes(&self) -> Vec<String> {
        let outcome = |signal: &Value| signal["outcome"].as_str().expect("an outcome").to_owned();
        let mut outcomes: Vec<_> = self.signals().iter().map(outcome).collect();
        outcomes.sort();
        outcomes
    }

    /// The one signal of the latest run whose locator holds `part`.
    #[track_caller]
    pub fn signal(&self, part: &str) -> Value {
        let signals = self.signals();
        let about = |signal: &&Value| signal["locator"]["value"].as_str().is_some_and(|it| it.contains(part));
        match signals.iter().filter(about).collect::<Vec<_>>()[..] {
            [signal] => signal.clone(),
            _ => panic!("not exactly one signal about {part}: {signals:#?}"),
        }
    }
}
