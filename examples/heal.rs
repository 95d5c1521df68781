//! Clicks the demo shop's checkout button with thirtyfour. One line of it is about locum.
//!
//! With `chromedriver --port=9515` running, the first command records, and the second heals:
//!
//! ```text
//! cargo run --example heal http://127.0.0.1:9515 file://$PWD/fixtures/shop/old/index.html
//! cargo run --example heal http://127.0.0.1:9515 file://$PWD/fixtures/shop/new/index.html
//! ```

use thirtyfour::prelude::*;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [chromedriver, page] = &arguments[..] else { return Err("usage: heal DRIVER_URL PAGE_URL".into()) };
    let mut capabilities = DesiredCapabilities::chrome();
    capabilities.add_arg("--headless")?;
    // Chromium's sandbox refuses to start as root.
    if std::process::Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
        capabilities.add_arg("--no-sandbox")?;
    }

    let driver = WebDriver::new(chromedriver, capabilities).await?;
    let driver = locum::wrap(driver).await?;

    driver.goto(page).await?;
    driver.find(By::Css("#checkout")).await?.click().await?;
    println!("{}", driver.find(By::Tag("output")).await?.text().await?);
    Ok(driver.quit().await?)
}
