//! `locum stand-in`, which a client runs in place of its driver.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use super::CommandResult;
use super::stop::StopListener;
use crate::drivers::webdriver::proxy::{Driver, Proxy, ProxyLimits};
use crate::drivers::webdriver::stand_in::SharedFolder;

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub(super) struct Args {
    #[command(flatten)]
    folder: SharedFolder,
    /// The real driver, and the arguments that the client gave it
    #[arg(required = true, allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<OsString>,
}

impl Args {
    #[tokio::main]
    pub async fn run(mut self) -> CommandResult {
        let program = PathBuf::from(self.words.remove(0));
        let Some(port) = take_port(&mut self.words) else {
            // Such as `--version`.
            return Ok(super::suite::exit_code(Command::new(program).args(self.words).status()?));
        };
        let mut signals = StopListener::catch()?;
        let (upstream, mut driver) = Driver::start_for_a_client(&program, &self.words).await?;
        self.folder.redirect_notices()?;
        let listen = format!("127.0.0.1:{port}");
        let proxy = Proxy::bind(&listen, upstream, ProxyLimits::default(), self.folder.config()?).await?;
        let end = async {
            tokio::select! {
                _ = signals.next() => {}
                () = driver.ended() => {}
                () = self.folder.run_ended() => {}
            }
        };
        proxy.serve_until(end).await;
        Ok(ExitCode::SUCCESS)
    }
}

/// Takes `--port=N` or `--port N` out of a driver's arguments. With port 0, the client reads the driver's own output.
fn take_port(words: &mut Vec<OsString>) -> Option<u16> {
    let (at, length, port) = words.iter().enumerate().find_map(|(at, word)| match word.to_str()? {
        "--port" | "-p" => Some((at, 2, words.get(at + 1)?.to_str()?)),
        word => Some((at, 1, word.strip_prefix("--port=")?)),
    })?;
    let port = port.parse().ok().filter(|&port| port > 0)?;
    words.drain(at..at + length);
    Some(port)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_port_is_taken_in_each_clients_spelling() {
        for (given, port, left) in [
            ("--port=4444 --verbose", Some(4444), "--verbose"),
            ("--websocket-port 9222 --port 4444", Some(4444), "--websocket-port 9222"),
            ("--port=0", None, "--port=0"),
            ("--version", None, "--version"),
        ] {
            let mut words = given.split(' ').map(OsString::from).collect();
            assert_eq!(take_port(&mut words), port, "{given}");
            assert_eq!(words.join(" ".as_ref()), left);
        }
    }
}
