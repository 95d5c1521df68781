//! Every step of an operation, with who decided it: on the terminal as it happens, and then as JSON and a page.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{Rgb, RgbImage, imageops};
use locum_strategies::page::geometry::Rect;
use locum_strategies::vision::mark;
use minijinja::{Environment, context};
use serde::Serialize;

use super::look::View;
use super::step::Step;
use super::{OperateError, Operation};
use crate::drivers::webdriver::proxy::print_notice;
use crate::files::{self, Compression, Versioned};
use crate::language_model::Usage;
use crate::text::visible;

#[derive(Default, Serialize)]
pub(crate) struct Record {
    pub goal: String,
    /// Why the goal was not reached.
    pub failure: Option<String>,
    pub(super) steps: Vec<RecordedStep>,
    /// What the test asserts.
    pub(super) checks: Vec<String>,
    /// Each answer of a model, also one that led to no step.
    pub(super) calls: Vec<Usage>,
    /// The latest screenshot, with its pixels for each of the page's.
    #[serde(skip)]
    screen: Option<(RgbImage, f32)>,
}

#[derive(Serialize)]
pub(super) struct RecordedStep {
    #[serde(flatten)]
    step: Step,
    /// A step that changed nothing, or led nowhere, is left out.
    is_in_test: bool,
    #[serde(skip)]
    picture: Option<String>,
}

impl Record {
    pub fn new(goal: &str) -> Self {
        Self { goal: goal.to_owned(), ..Self::default() }
    }

    pub(super) fn see(&mut self, operation: &Operation, view: &View) {
        self.screen =
            view.screenshot.as_ref().map(|screenshot| (screenshot.image().clone(), screenshot.scale()));
        // A canvas may paint a variable's value anywhere.
        let private = if operation.variables.is_empty() { &view.painted_secrets } else { &view.canvases };
        if let Some((image, scale)) = &mut self.screen {
            for Rect { x, y, width, height } in private.iter().map(|rect| rect.scaled(*scale)) {
                imageops::replace(
                    image,
                    &RgbImage::from_pixel(width as u32, height as u32, Rgb([200; 3])),
                    x as i64,
                    y as i64,
                );
            }
        }
    }

    /// Notes a step, with the latest screenshot and its control's box in that.
    pub(super) fn add(&mut self, step: &Step, rect: Option<Rect>) {
        let (number, Step { description, decided_by, .. }) = (self.steps.len() + 1, step);
        print_notice(format_args!(
            "{number}. {}, by {}",
            visible(description),
            visible(&decided_by.to_string())
        ));
        self.steps.push(RecordedStep { step: step.clone(), is_in_test: true, picture: self.picture(rect) });
    }

    /// Leaves out of the test the step that is so many before the last.
    pub(super) fn leave_out(&mut self, back: usize) {
        self.steps.iter_mut().nth_back(back).into_iter().for_each(|last| last.is_in_test = false);
    }

    pub(super) fn dollars(&self) -> f64 {
        self.calls.iter().map(|usage| usage.dollars).sum()
    }

    fn picture(&self, marked: Option<Rect>) -> Option<String> {
        let (mut image, scale) = self.screen.clone()?;
        mark(&mut image, marked.map(|rect| rect.scaled(scale)));
        Some(BASE64_STANDARD.encode(files::png(&image, Compression::Fast)))
    }

    /// Writes `steps.json` and `steps.html` under locum's folder, and gives the path of the page.
    pub fn save(&self, dir: &Path) -> Result<PathBuf, OperateError> {
        let folder =
            dir.join("operations").join(files::name(&self.goal, &locum_strategies::digest(&[&self.goal])));
        let json = serde_json::to_vec_pretty(&Versioned::new(self))
            .map_err(|error| crate::Error::damaged(&folder, error))?;
        let step = |one: &RecordedStep| {
            let locator = one.step.target.as_ref().map(|target| target.locator.to_string());
            context! { description => one.step.description, by => one.step.decided_by.to_string(), locator, is_in_test => one.is_in_test, picture => one.picture }
        };
        let values = context! {
            goal => self.goal, failure => self.failure, checks => self.checks, last => self.picture(None),
            steps => self.steps.iter().map(step).collect::<Vec<_>>(),
        };
        // The `.html` of its name makes every value in it text.
        let page = Environment::new().render_named_str("steps.html", include_str!("steps.jinja"), values)?;
        files::prepare(dir)?;
        files::write(&folder.join("steps.json"), &json)?;
        files::write(&folder.join("steps.html"), page.as_bytes())?;
        Ok(folder.join("steps.html"))
    }
}
