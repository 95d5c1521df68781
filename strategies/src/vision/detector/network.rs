//! Running an ONNX model.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rten::{Model, Value};
use rten_tensor::Layout;

use crate::vision::ReadError;

pub(super) const CONTROLS: &[u8] = include_bytes!("../../../models/controls.onnx");
pub(super) const ICONS: &[u8] = include_bytes!("../../../models/icons.onnx");

/// A model with one input and one output, whose metadata names its classes.
pub(super) struct Network {
    model: Model,
    classes: Vec<String>,
}

impl Network {
    pub fn load(onnx: Vec<u8>) -> Result<Self, ReadError> {
        let model = guarded(|| Ok(Model::load(onnx)?))?;
        let classes = model.metadata().get("classes");
        let classes = classes.ok_or_else(|| ReadError::Model("its metadata has no `classes`".into()))?;
        Ok(Self { classes: classes.split(',').map(str::to_owned).collect(), model })
    }

    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The output's shape, and its values.
    pub fn run(&self, shape: [usize; 4], values: Vec<f32>) -> Result<(Vec<usize>, Vec<f32>), ReadError> {
        guarded(|| {
            let output = self.model.run_one(Value::from_shape(shape, values)?.into(), None)?;
            let output = output.into_tensor::<f32>().ok_or("its output is not of 32-bit floats")?;
            Ok((output.shape().to_vec(), output.into_data()))
        })
    }
}

/// A user's model is not to end the process, whatever the runtime makes of it.
fn guarded<T>(work: impl FnOnce() -> Result<T, Box<dyn std::error::Error>>) -> Result<T, ReadError> {
    let done =
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("the runtime gave up on it".into()));
    done.map_err(|error| ReadError::Model(error.to_string()))
}
