//! The steps of the example workflow, run with a `gh` that only notes what it is asked.

use crate::harness::{Finished, Project};

const WORKFLOW: &str = include_str!("../../examples/github/locum.yml");
/// Functions take the place of programs. `gh api` lists `$COMMENTS`, as the step's own filter would print them.
const TOOLS: &str = r#"
gh() {
  case "$*" in
  *--paginate*) printf '%s\n' "$COMMENTS" ;;
  *) echo "$*" >>asked; [ "$2" != create ] ;;
  esac
}
git() { [ "$1" != diff ]; }
locum() { echo "All clear"; }
"#;

/// Runs the script of the step with this name.
fn run(project: &Project, step: &str, comments: &str) -> Finished {
    let lines = WORKFLOW
        .lines()
        .skip_while(|line| !line.ends_with(step))
        .skip_while(|line| !line.ends_with("run: |"));
    let script: Vec<&str> = lines.skip(1).map_while(|line| line.strip_prefix("          ")).collect();
    let mut bash = project.program("bash");
    bash.args(["-e", "-c", &format!("{TOOLS}{}", script.join("\n"))]).env("COMMENTS", comments);
    let variables =
        [("RUNNER_TEMP", "."), ("NUMBER", "5"), ("GITHUB_REPOSITORY", "a/b"), ("GITHUB_RUN_ID", "9")];
    Finished::of(bash.envs(variables).env("GITHUB_REF_NAME", "main"))
}

#[test]
fn only_locums_own_comment_is_replaced() {
    let others = "11 github-actions[bot] Coverage\n12 ann <!-- locum -->";
    for (own, asked) in
        [("", "pr comment 5 "), ("\n13 github-actions[bot] <!-- locum -->", "issues/comments/13 ")]
    {
        let project = Project::new();
        run(&project, "Comment the report", &format!("{others}{own}")).success();
        assert!(project.read("asked").contains(asked), "{}", project.read("asked"));
        assert_eq!(project.read("asked").lines().count(), 1);
        assert_eq!(project.read("report.md"), "<!-- locum -->\nAll clear\n");
    }
}

#[test]
fn a_pull_request_that_may_not_be_opened_names_the_setting_and_the_branch() {
    let project = Project::new();
    project.write("repair.txt", "Mended (1)\n");
    let finished = run(&project, "Open the pull request", "");
    assert_eq!(finished.code, Some(1), "{finished:?}");
    for part in
        ["Allow GitHub Actions to create and approve pull requests", "a/b/compare/main...locum/repair-9"]
    {
        assert!(finished.stdout.contains(part), "{finished:?}");
    }
}
