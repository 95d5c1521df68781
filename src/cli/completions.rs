//! `locum completions`.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use super::signals::print;
use super::{Cli, CommandResult};

/// Print the script that completes locum's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum completions bash > ~/.local/share/bash-completion/completions/locum
  locum completions zsh > ~/.zfunc/_locum
  locum completions fish > ~/.config/fish/completions/locum.fish")]
pub(super) struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self) -> CommandResult {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "locum", &mut script);
        print(|out| out.write_all(&script))?;
        Ok(ExitCode::SUCCESS)
    }
}
