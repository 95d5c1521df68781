//! `locum proxy`.

use std::process::ExitCode;

use super::CommandResult;
use super::stop::StopListener;
use crate::Config;
use crate::drivers::webdriver::proxy::{Proxy, ProxyLimits, Upstream, print_notice};

/// Heal locators for a WebDriver client in any language
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum proxy --upstream http://127.0.0.1:9515
  locum proxy --upstream http://grid:4444/wd/hub --listen 0.0.0.0:4455 --allow-host locum

Then give your client the proxy's address in place of the driver's.")]
pub(super) struct Args {
    /// The driver, grid or Appium server, with any base path and credentials
    #[arg(long, value_name = "URL", env = "LOCUM_UPSTREAM", hide_env_values = true)]
    upstream: String,
    /// Where to listen. Port 0 takes any free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:4455")]
    listen: String,
    #[command(flatten)]
    limits: ProxyLimits,
}

impl Args {
    #[tokio::main]
    pub async fn run(self) -> CommandResult {
        let mut signals = StopListener::catch()?;
        let upstream = Upstream::new(&self.upstream)?;
        let proxy = Proxy::bind(&self.listen, upstream.clone(), self.limits, Config::load()?).await?;
        print_notice(format_args!("listening on {} for {upstream}", proxy.url()));
        proxy.serve_until(signals.next()).await;
        Ok(ExitCode::SUCCESS)
    }
}
