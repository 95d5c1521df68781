//! A screenshot, decoded only when it is needed, and shared while it still tells the truth.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use http::Method;
use locum_strategies::model::geometry::Rect;
use locum_strategies::model::picture::Screenshot;
use locum_strategies::model::scene::{Node, Scene, States};
use locum_strategies::parse::native::is_depicted;

use crate::files;
use crate::wire::{Answer, Fault, Wire};

/// Fonts and images load without a change to the tree.
const LONGEST_REUSE: Duration = Duration::from_secs(5);
/// What these show can change at any time.
const PAINTED: [&str; 2] = ["canvas", "video"];

/// A screenshot of one scene.
pub(crate) struct SceneScreenshot {
    answer: Answer,
    scene: Arc<Scene>,
    taken: Instant,
    screen: OnceLock<Option<Arc<Screenshot>>>,
}

impl SceneScreenshot {
    /// Takes the window's screenshot. That of an element would scroll the page.
    pub async fn take(wire: &dyn Wire, scene: Arc<Scene>) -> Result<Self, Fault> {
        let answer = wire.send(Method::GET, "screenshot", None).await?;
        Ok(Self { answer, scene, taken: Instant::now(), screen: OnceLock::new() })
    }

    /// The picture, with all that is private blanked. The first call takes some milliseconds.
    pub fn screen(&self) -> Option<Arc<Screenshot>> {
        let decode = || {
            let text: Cow<'_, str> = self.answer.value().ok()?;
            // Some drivers wrap their Base64 in lines.
            let png = BASE64_STANDARD.decode(text.lines().collect::<String>()).ok()?;
            let image = files::decode(&png).ok()?;
            is_depicted(&self.scene, image.width(), image.height())
                .then(|| Arc::new(Screenshot::new(image, &self.scene)))
        };
        self.screen.get_or_init(decode).clone()
    }

    /// Whether a region of a later scene of the same document looks as it does here.
    pub fn still_shows(&self, scene: &Scene, region: Rect) -> bool {
        let frame = |scene: &Scene| (scene.viewport, scene.scroll, scene.screen_width);
        self.taken.elapsed() < LONGEST_REUSE
            && frame(scene) == frame(&self.scene)
            && !drawn_in(scene, region).any(|(node, _)| PAINTED.contains(&node.tag.as_str()))
            && drawn_in(scene, region).map(looks).eq(drawn_in(&self.scene, region).map(looks))
    }
}

fn drawn_in(scene: &Scene, region: Rect) -> impl Iterator<Item = (&Node, Rect)> {
    let shown = scene.nodes.iter().filter(|node| !node.is(States::HIDDEN));
    shown.filter_map(move |node| Some((node, node.rect.intersection(region)?)))
}

fn looks((node, part): (&Node, Rect)) -> impl PartialEq {
    (part, &node.tag, &node.attributes, &node.text, &node.tail, node.is(States::CHECKED))
}
