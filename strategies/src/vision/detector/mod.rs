//! Finding controls by their look, with the networks in `models/`. `training/` makes them.

mod boxes;
mod icons;
mod input;
#[cfg_attr(not(feature = "detector"), path = "no_network.rs")]
mod network;
mod outline;

use std::sync::{Arc, LazyLock};

use image::RgbImage;

use self::network::Network;
use super::ReadError;
use crate::page::geometry::Rect;

/// The class whose members are given names.
pub const ICON: &str = "icon";
/// In CSS pixels: a page of 1,280 by 15,000. The network needs about 30 bytes for each.
const MOST_PIXELS: f32 = 20e6;

static BUILT_IN: LazyLock<Result<Arc<Detector>, ReadError>> =
    LazyLock::new(|| Detector::new(network::CONTROLS.to_vec()).map(Arc::new));

/// A control that was seen.
#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// What it is, such as `checkbox`.
    pub class: String,
    /// In the image's pixels.
    pub rect: Rect,
    /// From 0 to 1.
    pub confidence: f32,
    /// What an icon shows, where that is sure.
    pub name: Option<String>,
}

/// A loaded model.
pub struct Detector(Network);

impl Detector {
    /// The model that is compiled in. The first call loads it.
    pub fn built_in() -> Result<Arc<Self>, ReadError> {
        BUILT_IN.clone()
    }

    /// Loads an ONNX model that `training/` made, and tries it once.
    pub fn new(onnx: Vec<u8>) -> Result<Self, ReadError> {
        let detector = Self(Network::load(onnx)?);
        detector.detect(&RgbImage::new(32, 64), 1.0, 1.0)?;
        Ok(detector)
    }

    /// The kinds of control that it knows.
    pub fn classes(&self) -> &[String] {
        self.0.classes()
    }

    /// The names that an icon can be given.
    pub fn icon_names() -> Result<Vec<&'static str>, ReadError> {
        icons::names()
    }

    /// What the icon in this box of an image shows, where that is sure.
    pub fn name_icon(image: &RgbImage, rect: Rect) -> Result<Option<String>, ReadError> {
        let whole = Rect::new(0.0, 0.0, image.width() as f32, image.height() as f32);
        let mut icon = Control { class: ICON.into(), rect, confidence: 1.0, name: None };
        icons::name(image, Vec::from_iter(whole.contains(rect).then_some(&mut icon)))?;
        Ok(icon.name)
    }

    /// The controls with at least this confidence, surest first. The image has `ratio` pixels for each CSS pixel.
    pub fn detect(&self, image: &RgbImage, ratio: f32, confidence: f32) -> Result<Vec<Control>, ReadError> {
        let [width, height] = [image.width(), image.height()].map(|side| (side as f32 / ratio).round());
        if width * height > MOST_PIXELS {
            let most = MOST_PIXELS / 1e6;
            return Err(ReadError::Image(format!("it has over {most} million CSS pixels: crop it")));
        }
        if width < 1.0 || height < 1.0 {
            return Ok(Vec::new());
        }
        let (shape, pixels) = input::planes(image, width as u32, height as u32);
        let (answered, cells) = self.0.run(shape, pixels)?;
        let [.., rows, columns] = shape.map(|side| side / boxes::STRIDE);
        if answered != [1, 4 + self.classes().len(), rows, columns] {
            return Err(ReadError::Model(format!("for an image of {shape:?} it gives {answered:?}")));
        }
        let whole = Rect::new(0.0, 0.0, image.width() as f32, image.height() as f32);
        let sure = boxes::merge(&cells, rows, columns).into_iter().filter(|one| one.confidence >= confidence);
        let controls = sure.filter_map(|one| {
            let (class, rect) =
                (self.classes().get(one.class)?.clone(), one.rect.scaled(ratio).intersection(whole)?);
            outline::is_drawn(image, &class, rect, ratio).then_some(Control {
                class,
                rect,
                confidence: one.confidence,
                name: None,
            })
        });
        let mut controls = boxes::without_doubles(controls);
        icons::name(image, controls.iter_mut().filter(|control| control.class == ICON).collect())?;
        Ok(controls)
    }
}
