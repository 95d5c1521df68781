//! What the command says about itself.

use crate::harness::Project;

#[test]
fn it_prints_its_version() {
    let printed = Project::new().locum(&["--version"]).success();
    assert_eq!(printed.trim(), concat!("locum ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn an_unknown_subcommand_is_named_and_nothing_is_written() {
    let project = Project::new();
    assert!(project.locum(&["mend"]).failure(2).contains("'mend'"));
    assert!(project.files("").is_empty());
}
