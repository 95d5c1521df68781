//! Which control a text is the caption of.

use locum_strategies::page::geometry::Rect;
use locum_strategies::vision::{Control, Reading, Word};

use super::search::Side;

/// The classes that a caption names. A button or an icon names itself.
const CAPTIONED: [&str; 5] = ["field", "dropdown", "checkbox", "radio", "switch"];
/// The classes that hold no words of their own.
const TICKED: [&str; 3] = ["checkbox", "radio", "switch"];
/// A caption is at most this far above or below its control.
const REACH: f32 = 40.0;
/// A box may be off by this much.
const SLACK: f32 = 3.0;

pub(crate) fn is_captioned(class: &str) -> bool {
    CAPTIONED.contains(&class)
}

/// Whether a control is on a side of a caption, by that side's name in a search.
pub(crate) fn is_on(side: &str, control: Rect, caption: Rect) -> bool {
    let sides = [("left_of", Side::LeftOf), ("right_of", Side::RightOf), ("below", Side::Below)];
    sides.iter().any(|(name, known)| *name == side && known.holds(control, caption))
}

/// A colon, or the star of a required field, belongs to the caption beside it.
pub(crate) fn is_wording(word: &Word) -> bool {
    word.text.contains(char::is_alphanumeric)
}

/// A reading without what was read in a checkbox or the like. As "0" or "[]", that would join its caption.
pub(crate) fn without_ticks(reading: &Reading, controls: &[Control]) -> Reading {
    let ticks = || controls.iter().filter(|one| TICKED.contains(&one.class.as_str()));
    let is_tick = |word: &&Word| ticks().any(|tick| tick.rect.grown(SLACK).holds(word.rect.centre()));
    Reading::new(reading.words().filter(|word| !is_tick(word)).cloned().collect())
}

/// Whether a control is next to a caption, with none of the other words and controls between them.
///
/// Were the nearest control taken, one that the detector missed would pass its caption on to the next.
pub(crate) fn adjoins(control: Rect, caption: Rect, mut obstacles: impl Iterator<Item = Rect>) -> bool {
    let span = |one: (f32, f32), other: (f32, f32)| (one.1.min(other.1), one.0.max(other.0));
    let (left, right) = span((control.x, control.right()), (caption.x, caption.right()));
    let (top, bottom) = span((control.y, control.bottom()), (caption.y, caption.bottom()));
    if bottom - top > REACH {
        return false;
    }
    let between = Rect::new(left.min(right), top.min(bottom), (right - left).abs(), (bottom - top).abs());
    let is_own = |rect: Rect| [control, caption].iter().any(|own| own.grown(SLACK).holds(rect.centre()));
    !obstacles.any(|rect| !is_own(rect) && rect.grown(-1.0).intersection(between).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_does_not_reach_past_another_caption_or_control() {
        let (tea, milk) = (Rect::new(30.0, 0.0, 40.0, 12.0), Rect::new(130.0, 0.0, 40.0, 12.0));
        let adjoins =
            |control, others: &[Rect]| adjoins(control, milk, others.iter().copied().chain([tea, milk]));
        let square = |x, y| Rect::new(x, y, 14.0, 14.0);
        assert!(
            adjoins(square(110.0, 0.0), &[])
                && adjoins(square(400.0, 0.0), &[])
                && adjoins(square(130.0, 30.0), &[])
        );
        assert!(!adjoins(square(10.0, 0.0), &[]), "it is Tea's");
        assert!(!adjoins(square(400.0, 0.0), &[square(300.0, 0.0)]));
        assert!(!adjoins(square(130.0, 70.0), &[]), "it is too far below");
    }
}
