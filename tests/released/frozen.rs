//! The projects that earlier releases wrote, and the lists of what 0.1.0 offered.

use serde_json::Value;

use crate::harness::{Finished, Project, fixture};

/// Copies `fixtures/format-1/project` into a project.
pub fn copy_into(project: &Project) {
    copy("format-1", project);
}

/// Copies the project of any format, such as `format-2`.
pub fn copy(format: &str, project: &Project) {
    let root = fixture(format).join("project");
    for entry in ignore::WalkBuilder::new(&root).standard_filters(false).build() {
        let path = entry.expect("a readable fixture").into_path();
        if path.is_file() {
            let name = path.strip_prefix(&root).expect("a file under the root");
            project.write(name, std::fs::read(&path).expect("a readable fixture"));
        }
    }
}

/// A new copy of the project of format 1.
pub fn project() -> Project {
    let project = Project::new();
    copy_into(&project);
    project
}

/// The lines of a list, without comments and blank lines.
pub fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Runs `locum` with the words of a line. A word such as `LOCUM_MODE=off` sets a variable.
pub fn run(project: &Project, line: &str) -> Finished {
    let (variables, arguments): (Vec<_>, Vec<_>) =
        line.split(' ').partition(|word| word.starts_with("LOCUM_"));
    Finished::of(project.command(&arguments).envs(variables.iter().filter_map(|word| word.split_once('='))))
}

/// What such a line prints with `--format json`.
#[track_caller]
pub fn json(project: &Project, line: &str) -> Value {
    serde_json::from_str(&run(project, &format!("{line} --format json")).success()).expect("JSON")
}
