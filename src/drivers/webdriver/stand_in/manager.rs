//! Standing in for Selenium Manager: the real one finds the driver, and the client is given a stand-in for that.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::{SharedFolder, shipped};

/// By the name that a client gives its browser: the driver, and the browser's programs.
const BROWSERS: [(&str, &str, &[&str]); 3] = [
    ("chrome", "chromedriver", &["google-chrome", "chromium", "chromium-browser"]),
    ("firefox", "geckodriver", &["firefox", "firefox-esr"]),
    ("edge", "msedgedriver", &["microsoft-edge"]),
];

/// One question of a client to Selenium Manager.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub(crate) struct Manager {
    #[command(flatten)]
    folder: SharedFolder,
    /// The suite's program. Its Python environment is beside it
    #[arg(long)]
    suite: PathBuf,
    /// The real one, where the user has named it
    #[arg(long)]
    manager: Option<PathBuf>,
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    question: Vec<String>,
}

impl Manager {
    /// Prints the answer, and gives the code to exit with.
    pub fn answer(&self) -> io::Result<u8> {
        let of_the_client =
            || shipped::manager_of(self.option("--language-binding"), &self.suite, &self.folder.path);
        let (mut answer, code) = match self.manager.clone().or_else(of_the_client) {
            Some(real) => {
                let mut real = Command::new(real);
                let output = real.args(&self.question).stderr(Stdio::inherit()).output()?;
                let code = output.status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1);
                match serde_json::from_slice::<Value>(&output.stdout) {
                    Ok(answer) => (answer, code),
                    Err(_) => return io::stdout().write_all(&output.stdout).map(|()| code),
                }
            }
            None => (self.answer_by_the_path()?, 0),
        };
        let named = answer.pointer("/result/driver_path").and_then(Value::as_str).map(PathBuf::from);
        if let Some(driver) = named.filter(|driver| driver.is_file()) {
            let stand_in = self.folder.script_for(&driver)?;
            answer["result"]["driver_path"] = stand_in.to_string_lossy().into();
        }
        writeln!(io::stdout(), "{answer}").map(|()| code)
    }

    fn option(&self, name: &str) -> Option<&str> {
        self.question.iter().skip_while(|word| *word != name).nth(1).map(String::as_str)
    }

    /// What Selenium Manager would say with nothing to download.
    fn answer_by_the_path(&self) -> io::Result<Value> {
        if let Some(version) = self.option("--browser-version").or(self.option("--driver-version")) {
            return Err(io::Error::other(format!(
                "the suite asks for version {version}, and Selenium Manager was not found; name it in SE_MANAGER_PATH"
            )));
        }
        let browser = self.option("--browser").unwrap_or_default().to_lowercase();
        let known = BROWSERS.iter().find(|(name, ..)| browser.contains(name));
        let found = known.and_then(|(_, driver, programs)| Some((which::which(driver).ok()?, programs)));
        let (driver, programs) = found.ok_or_else(|| {
            io::Error::other(format!(
                "no driver for `{browser}` is on the PATH, and Selenium Manager was not found; name it in SE_MANAGER_PATH"
            ))
        })?;
        let named = self.option("--browser-path").map(PathBuf::from);
        let program =
            named.or_else(|| programs.iter().find_map(|name| which::which(name).ok())).unwrap_or_default();
        let (driver, program) = (driver.to_string_lossy(), program.to_string_lossy());
        Ok(
            json!({ "logs": [], "result": { "code": 0, "message": "", "driver_path": driver, "browser_path": program } }),
        )
    }
}
