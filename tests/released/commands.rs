//! Every subcommand and flag of 0.1.0.

use crate::frozen;
use crate::harness::fixture;
use crate::mock::Stage;

#[test]
fn every_command_line_ends_with_its_exit_code() {
    let upstream = Stage::default().serve();
    let screen = std::fs::read(fixture("canvas/screen.png")).unwrap();
    for entry in frozen::entries(include_str!("commands.txt")) {
        let project = frozen::project();
        project.write("screen.png", &screen);
        project.write("locum.toml", project.read("locum.toml") + "[profiles.ci]\nmode = 'strict'\n");
        let (code, line) = entry.split_once(' ').unwrap();
        let finished = frozen::run(&project, &line.replace("UPSTREAM_URL", &upstream.url()));
        assert_eq!(finished.code, code.parse().ok(), "locum {line}\n{finished:?}");
    }
}
