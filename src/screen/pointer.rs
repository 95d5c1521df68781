//! Pointer actions, and a path for them that looks like a hand's.

use std::f32::consts::TAU;

use locum_strategies::page::geometry::Rect;
use serde_json::{Value, json};

type Point = (f32, f32);

const STEPS: u16 = 20;
const STEP_MILLISECONDS: u32 = 10;
/// A touch with no length is dropped by some native controls.
const TAP_MILLISECONDS: u32 = 50;
/// Within this distance of its target, the pointer may already change how the target looks.
const HOVER_REACH: f32 = 24.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pointer {
    Mouse,
    Finger,
}

impl Pointer {
    /// The body of a Perform Actions command that moves along `path`.
    pub fn travel(self, path: &[Point]) -> Value {
        self.perform(path, [])
    }

    /// The same, with a click at its end.
    pub fn click(self, path: &[Point]) -> Value {
        let held = if self == Self::Finger { TAP_MILLISECONDS } else { 0 };
        let press = [
            json!({ "type": "pointerDown", "button": 0 }),
            json!({ "type": "pause", "duration": held }),
            json!({ "type": "pointerUp", "button": 0 }),
        ];
        self.perform(path, press)
    }

    fn perform(self, path: &[Point], then: impl IntoIterator<Item = Value>) -> Value {
        let kind = if self == Self::Finger { "touch" } else { "mouse" };
        let duration = if path.len() > 1 { STEP_MILLISECONDS } else { 0 };
        let moves = path.iter().map(|&(x, y)| {
            json!({ "type": "pointerMove", "origin": "viewport", "x": x as i32, "y": y as i32, "duration": duration })
        });
        let actions: Vec<Value> = moves.chain(then).collect();
        let id = format!("locum-{kind}");
        json!({ "actions": [{ "type": "pointer", "id": id, "parameters": { "pointerType": kind }, "actions": actions }] })
    }
}

/// A Bézier curve towards the middle of `target`, within `bounds`, that speeds up and then slows down.
///
/// WebDriver does not tell where the pointer is, so the seed also chooses where it starts.
pub(crate) fn curve(seed: u64, target: Rect, bounds: Rect) -> Vec<Point> {
    let mut random = Random(seed);
    let end = target.centre();
    let inside = |(x, y): Point| {
        (x.min(bounds.right() - 1.0).max(bounds.x.ceil()), y.min(bounds.bottom() - 1.0).max(bounds.y.ceil()))
    };
    let (angle, length) = (random.between(0.0, TAU), random.between(150.0, 350.0));
    // It comes from whichever side has room.
    let away = |from: f32, by: f32, least: f32, most: f32| {
        if (least..most).contains(&(from + by)) { from + by } else { from - by }
    };
    let start = inside((
        away(end.0, length * angle.cos(), bounds.x, bounds.right()),
        away(end.1, length * angle.sin(), bounds.y, bounds.bottom()),
    ));
    let (right, down) = (end.0 - start.0, end.1 - start.1);
    let bow = random.between(0.0, 2.0).floor() * 2.0 - 1.0;
    let [first, second] = [0.3, 0.7].map(|along| {
        let aside = bow * random.between(0.1, 0.3);
        (start.0 + along * right - aside * down, start.1 + along * down + aside * right)
    });
    let point = |step: u16| {
        // The minimum-jerk profile of a reaching arm.
        let time = f32::from(step) / f32::from(STEPS);
        let done = time.powi(3) * (10.0 - 15.0 * time + 6.0 * time * time);
        let left = 1.0 - done;
        let weights = [left.powi(3), 3.0 * left * left * done, 3.0 * left * done * done, done.powi(3)];
        let weighted = [start, first, second, end].into_iter().zip(weights);
        inside(weighted.fold((0.0, 0.0), |sum, ((x, y), weight)| (sum.0 + weight * x, sum.1 + weight * y)))
    };
    (0..STEPS).map(point).collect()
}

/// How many points of `path` come before it is close to `target`.
pub(super) fn approach(path: &[Point], target: Rect) -> usize {
    path.iter().take_while(|&&point| !target.grown(HOVER_REACH).holds(point)).count()
}

/// SplitMix64. A seed must give the same path in every release, which no crate's default promises.
struct Random(u64);

impl Random {
    fn between(&mut self, least: f32, most: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        least + (most - least) * (mixed >> 40) as f32 / (1 << 24) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: Rect = Rect::new(0.0, 0.0, 1200.0, 900.0);

    #[test]
    fn a_seed_gives_one_path_and_it_bends() {
        let target = Rect::new(580.0, 440.0, 40.0, 20.0);
        let path = curve(7, target, SCREEN);
        assert_eq!(path, curve(7, target, SCREEN));
        assert_ne!(path, curve(8, target, SCREEN));
        let distance = |one: Point, other: Point| (one.0 - other.0).hypot(one.1 - other.1);
        let travelled: f32 = path.windows(2).map(|pair| distance(pair[0], pair[1])).sum();
        assert!(travelled > 1.01 * distance(path[0], target.centre()));
    }

    proptest::proptest! {
        #[test]
        fn a_path_stays_on_the_screen_and_ends_on_the_target(seed: u64, x in 0.0..1180f32, y in 0.0..890f32) {
            let target = Rect::new(x, y, 20.0, 10.0);
            let path: Vec<Rect> = curve(seed, target, SCREEN).iter().map(|&(x, y)| Rect::new(x, y, 0.0, 0.0)).collect();
            assert!(path.iter().all(|&point| SCREEN.contains(point)));
            assert!(!target.contains(path[0]) && target.contains(path[path.len() - 1]));
        }
    }
}
