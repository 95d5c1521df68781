//! What a build without the `detector` feature has in place of a model.

use crate::vision::ReadError;

pub(super) const CONTROLS: &[u8] = &[];
pub(super) const ICONS: &[u8] = &[];

pub(super) enum Network {}

impl Network {
    pub fn load(_: Vec<u8>) -> Result<Self, ReadError> {
        Err(ReadError::NotBuilt("detector"))
    }

    pub fn classes(&self) -> &[String] {
        match *self {}
    }

    pub fn run(&self, _: [usize; 4], _: Vec<f32>) -> Result<(Vec<usize>, Vec<f32>), ReadError> {
        match *self {}
    }
}
