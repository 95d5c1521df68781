//! The script files that a page has loaded, read from the browser's own cache and never from the network.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Deserialize;
use serde_json::json;

use super::{Document, script};
use crate::engine::{Fault, Scripts};

/// Several times what a large application loads. Past it, the scripts count as unread.
const MOST_BYTES: usize = 200_000_000;

/// The files that one browser has been asked for, by address.
#[derive(Default)]
pub(in crate::drivers) struct ScriptFiles(Mutex<HashMap<String, Arc<str>>>);

#[derive(Deserialize)]
struct InDocument {
    inline: String,
    has_files: bool,
}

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
    /// The scripts of a document: those that stand in it, and its files.
    pub async fn of(&self, document: &dyn Document) -> Result<Scripts, Fault> {
        let InDocument { inline, has_files } = document.result(script!("scripts"), json!([])).await?;
        let mut texts = vec![inline.into()];
        let is_all = !has_files || self.read(document, &mut texts).await?;
        Ok(Scripts { texts, is_all })
    }

    /// Adds each file's text to `texts`, and says whether that is all of them.
    async fn read(&self, document: &dyn Document, texts: &mut Vec<Arc<str>>) -> Result<bool, Fault> {
        let tree = document.devtools("Page.getResourceTree", json!({})).await?;
        let Some(ResourceTree { frame_tree }) = tree.and_then(|tree| serde_json::from_value(tree).ok())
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
                        let content = document.devtools("Page.getResourceContent", which).await?;
                        content
                            .and_then(|content| serde_json::from_value::<Content>(content).ok())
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
