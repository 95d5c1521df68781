//! Works an application that is one canvas, by text and by picture.
//!
//! With `chromedriver --port=9515` running:
//!
//! ```text
//! cargo run --example canvas http://127.0.0.1:9515 fixtures/canvas
//! ```

use locum::screen::{ScreenQueryable, Target};
use thirtyfour::prelude::*;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [chromedriver, folder] = &arguments[..] else { return Err("usage: canvas DRIVER_URL FOLDER".into()) };
    let folder = std::path::absolute(folder)?;
    let mut capabilities = DesiredCapabilities::chrome();
    capabilities.add_arg("--headless")?;
    capabilities.add_arg("--window-size=900,700")?;
    // Chromium's sandbox refuses to start as root.
    if std::process::Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
        capabilities.add_arg("--no-sandbox")?;
    }
    let driver = WebDriver::new(chromedriver, capabilities).await?;
    driver.goto(format!("file://{}", folder.join("index.html").display())).await?;

    driver.on_screen("Save as").click().await?;
    driver.on_screen("Edit").right_of("Invoice 1043").click().await?;
    driver.on_screen(Target::image(std::fs::read(folder.join("bin.png"))?)).click().await?;

    println!("{}", driver.execute("return sketch.hits", []).await?.json());
    Ok(driver.quit().await?)
}
