//! `locum --help`, with the commands grouped by job. clap lists them only as one.

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Set up", &["init", "doctor", "config", "completions"]),
    ("Run tests", &["run", "proxy"]),
    ("See what happened", &["report", "runs", "explain"]),
    ("Mend the suite", &["repair", "review", "accept", "reject", "judge", "fix", "prune"]),
    ("Tune", &["replay", "tune"]),
    ("Write a test, or read a screen", &["operate", "read", "detect", "locate"]),
];

pub(super) fn grouped(command: Command) -> Command {
    let heading = *command.get_styles().get_header();
    let row = |name: &&str| {
        let about = command.find_subcommand(name).and_then(Command::get_about);
        format!("  {name:<12} {}\n", about.map(ToString::to_string).unwrap_or_default())
    };
    let groups: String = GROUPS
        .iter()
        .map(|(title, names)| {
            format!("{heading}{title}:{heading:#}\n{}\n", names.iter().map(row).collect::<String>())
        })
        .collect();
    command.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{groups}{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let command = crate::cli::Cli::command();
        let mut all: Vec<_> =
            command.get_subcommands().filter(|it| !it.is_hide_set()).map(Command::get_name).collect();
        let mut grouped: Vec<_> = GROUPS.iter().flat_map(|(_, names)| names.iter().copied()).collect();
        all.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, all);
    }
}
