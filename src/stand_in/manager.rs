//! Standing in for Selenium Manager: the real one finds the driver, and the client is given a stand-in for that.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::files;

const PROGRAM: &str = if cfg!(windows) { "selenium-manager.exe" } else { "selenium-manager" };
const PYTHON_PACKAGE: &str =
    "import importlib.util as u; print(u.find_spec('selenium').submodule_search_locations[0])";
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
        let (mut answer, code) = match self.manager.clone().or_else(|| self.of_the_client()) {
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
            let stand_in = super::for_driver(&super::folder()?, &driver)?;
            answer["result"]["driver_path"] = stand_in.to_string_lossy().into();
        }
        writeln!(io::stdout(), "{answer}").map(|()| code)
    }

    fn option(&self, name: &str) -> Option<&str> {
        self.question.iter().skip_while(|word| *word != name).nth(1).map(String::as_str)
    }

    /// The Selenium Manager that the client would have run. Each language keeps it in its own place.
    fn of_the_client(&self) -> Option<PathBuf> {
        let shipped = match self.option("--language-binding") {
            Some("python") => {
                self.python_package().and_then(|package| shipped(&package.join("webdriver/common")))
            }
            Some("javascript") => {
                let here = std::env::current_dir().ok()?;
                here.ancestors().find_map(|up| shipped(&up.join("node_modules/selenium-webdriver/bin")))
            }
            _ => unpacked(),
        };
        shipped.or_else(|| which::which(PROGRAM).ok())
    }

    fn python_package(&self) -> Option<PathBuf> {
        let names = ["python", "python3"];
        let beside = names.map(|name| self.suite.with_file_name(name));
        beside.into_iter().chain(names.map(PathBuf::from)).find_map(|python| {
            let output = Command::new(python).args(["-c", PYTHON_PACKAGE]).output().ok()?;
            output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().into())
        })
    }

    /// What Selenium Manager would say with nothing to download.
    fn answer_by_the_path(&self) -> io::Result<Value> {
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

/// This system's build, of those that a client ships in one folder.
fn shipped(folder: &Path) -> Option<PathBuf> {
    let system = std::env::consts::OS;
    let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { std::env::consts::ARCH };
    let places = [String::new(), format!("{system}-{processor}"), system.to_owned()];
    places.into_iter().map(|place| folder.join(place).join(PROGRAM)).find(|path| path.is_file())
}

/// Java's client unpacks it into Selenium's cache, in a folder for each version.
fn unpacked() -> Option<PathBuf> {
    let usual = || Some(std::env::home_dir()?.join(".cache/selenium"));
    let cache = std::env::var_os("SE_CACHE_PATH").map(PathBuf::from).or_else(usual)?;
    let versions = files::list(&cache.join("manager")).into_iter().map(|version| version.join(PROGRAM));
    versions
        .filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)))
        .max()
        .map(|(_, path)| path)
}
