//! A recorded picture shows its element, wherever the element's frame lies on the screen.

use locum::Mode;
use thirtyfour::prelude::*;

use crate::harness::{Outcome, Rig, page};

/// Records a red box in a frame, and gives the number of red pixels in its picture.
async fn red_pixels(frame_style: &str, script: &str) -> Outcome<usize> {
    let rig = Rig::new();
    let outer = format!(
        "<iframe src=/inner style='position:absolute;left:100px;top:100px;width:600px;height:400px;border:0;\
         transform-origin:0 0;{frame_style}'></iframe>"
    );
    let inner = format!(
        "<div id=stop style='position:absolute;left:300px;top:200px;width:80px;height:40px;background:#f00'>\
         </div><script>{script}</script>"
    );
    rig.site.show_pages([("/", page(&outer)), ("/inner", page(&inner))]);
    let driver = rig.wrapped(Mode::Record).await?;
    driver.enter_frame(0).await?;
    driver.find(By::Id("stop")).await?;
    driver.quit().await?;
    let mut files = rig.project.baselines().into_iter();
    let (_, png) =
        files.find(|(path, _)| path.extension().is_some_and(|it| it == "png")).ok_or("no picture")?;
    Ok(image::load_from_memory(&png)?.into_rgb8().pixels().filter(|pixel| pixel.0 == [255, 0, 0]).count())
}

#[tokio::test]
async fn a_picture_in_a_scaled_frame_shows_its_element() -> Outcome {
    assert_eq!(red_pixels("transform:scale(0.5)", "").await?, 40 * 20);
    Ok(())
}

#[tokio::test]
async fn a_frame_with_a_variable_named_parent_is_still_placed() -> Outcome {
    assert_eq!(red_pixels("", "var parent = null").await?, 80 * 40);
    Ok(())
}
