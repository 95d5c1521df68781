//! The script files that a page has loaded, read from the browser's own cache and never from the network.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Deserialize;
use serde_json::json;

use super::devtools::DevTools;
use crate::drivers::webdriver::wire::Wire;
use crate::engine::Fault;

/// Several times what a large application loads. Past it, the scripts count as unread.
const MOST_BYTES: usize = 200_000_000;

/// The files that one browser has been asked for, by address.
#[derive(Default)]
pub(super) struct ScriptFiles(Mutex<HashMap<String, Arc<str>>>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ResourceTree {
    frame_tree: FrameTree,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameTree {
    frame: Frame,
    #[serde(default)]
    child_frames: Vec<FrameTree>,
    resources: Vec<Resource>,
}

#[derive(Deserialize)]
struct Frame {
    id: String,
}

#[derive(Deserialize)]
struct Resource {
    url: String,
    r#type: String,
    #[serde(default)]
    failed: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Content {
    content: String,
    base64_encoded: bool,
}

impl ScriptFiles {
    /// Adds each file's text to `texts`, and says whether that is all of them.
    pub async fn read(
        &self,
        devtools: &DevTools,
        wire: &dyn Wire,
        texts: &mut Vec<Arc<str>>,
    ) -> Result<bool, Fault> {
        let Some(ResourceTree { frame_tree }) =
            devtools.send(wire, "Page.getResourceTree", json!({})).await?
        else {
            return Ok(false);
        };
        let known = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let (mut frames, mut loaded, mut bytes, mut is_all) = (vec![frame_tree], HashMap::new(), 0, true);
        while let Some(FrameTree { frame, child_frames, resources }) = frames.pop() {
            frames.extend(child_frames);
            for Resource { url, .. } in
                resources.into_iter().filter(|one| one.r#type == "Script" && !one.failed)
            {
                let text = match known.get(&url) {
                    _ if bytes > MOST_BYTES => None,
                    Some(text) => Some(Arc::clone(text)),
                    None => {
                        let which = json!({ "frameId": frame.id, "url": url });
                        let content: Option<Content> =
                            devtools.send(wire, "Page.getResourceContent", which).await?;
                        content
                            .filter(|content| !content.base64_encoded)
                            .map(|content| content.content.into())
                    }
                };
                is_all &= text.is_some();
                bytes += text.as_ref().map_or(0, |text| text.len());
                loaded.extend(text.map(|text| (url, text)));
            }
        }
        texts.extend(loaded.values().cloned());
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = loaded;
        Ok(is_all)
    }
}
