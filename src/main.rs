//! The `locum` command.

fn main() -> std::process::ExitCode {
    locum::cli::main()
}
