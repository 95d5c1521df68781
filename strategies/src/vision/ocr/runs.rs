//! Groups the shapes of letters into runs of text.

use image::RgbImage;

use super::area::Area;
use super::colour::{self, Colour};
use super::patch::Patch;

/// Lower than this, text cannot be read.
const LOWEST_TEXT: i32 = 5;
/// In heights of the run. Tesseract refuses a line that is thousands of letters long.
const LONGEST_RUN: i32 = 300;

/// Letters that nearly touch, or a mark: about a word, in one colour on one background.
#[derive(Clone, Copy)]
pub struct Cluster {
    pub area: Area,
    pub background: Colour,
}

impl Cluster {
    /// A dot, a bullet or an arrowhead: solid and convex, and not as thin as an `I`.
    fn is_blob(&self, image: &RgbImage) -> bool {
        let area = self.area;
        if area.width().min(area.height()) < LOWEST_TEXT.max(area.width().max(area.height()) * 2 / 5) {
            return false;
        }
        let full = colour::strongest(image, area, self.background);
        let is_inked = |place| colour::difference(colour::at(image, place), self.background) > full / 2;
        area.pixels().filter(|&place| is_inked(place)).count() as i32 >= area.size() * 2 / 5
            && Patch::grow(area, area.centre(), is_inked).is_convex_across(area, 100)
    }
}

/// Clusters on one line, no more than a wide space apart.
pub struct InkRun {
    pub area: Area,
    pub clusters: Vec<Cluster>,
}

impl InkRun {
    fn of(clusters: Vec<Cluster>) -> Option<Self> {
        let area = clusters.iter().map(|cluster| cluster.area).reduce(Area::union)?;
        Some(Self { area, clusters })
    }

    fn is_on_the_colour_of(&self, other: &Self) -> bool {
        colour::difference(self.clusters[0].background, other.clusters[0].background) < 40
    }

    fn may_be_text(&self) -> bool {
        let (width, height) = (self.area.width(), self.area.height());
        height >= LOWEST_TEXT && width >= 3 && 6 * width >= height && width <= LONGEST_RUN * height
    }
}

pub fn find(image: &RgbImage, shapes: Vec<Area>) -> Vec<InkRun> {
    let (blobs, clusters): (Vec<_>, _) =
        group(shapes, |&shape| shape, |&one, &other| in_one_word(one, other))
            .into_iter()
            .filter_map(|shapes| shapes.into_iter().reduce(Area::union))
            .map(|area| Cluster { area, background: colour::around(image, area) })
            .partition(|cluster| cluster.is_blob(image));
    let runs = group(clusters, |cluster: &Cluster| cluster.area, in_one_run);
    let runs = runs.into_iter().flat_map(without_icons).chain(blobs.into_iter().map(|blob| vec![blob]));
    let runs = attach_marks(image, runs.filter_map(InkRun::of).collect());
    // A hyphen or a point may have bridged a gap that was too wide.
    group(
        runs,
        |run| run.area,
        |one, other| in_one_word(one.area, other.area) && one.is_on_the_colour_of(other),
    )
    .into_iter()
    .filter_map(|runs| InkRun::of(runs.into_iter().flat_map(|run| run.clusters).collect()))
    .filter(InkRun::may_be_text)
    .collect()
}

fn heights(one: Area, other: Area) -> (i32, i32) {
    (one.height().min(other.height()), one.height().max(other.height()))
}

fn in_one_word(one: Area, other: Area) -> bool {
    let (low, high) = heights(one, other);
    low >= LOWEST_TEXT
        && 10 * high <= 22 * low
        && 3 * one.shared_rows(other) >= 2 * low
        && 4 * one.gap(other) <= low + 2
}

fn in_one_run(one: &Cluster, other: &Cluster) -> bool {
    let (low, high) = heights(one.area, other.area);
    low >= LOWEST_TEXT
        && 10 * high <= 22 * low
        && 5 * one.area.shared_rows(other.area) >= 3 * low
        && 10 * one.area.gap(other.area) <= 9 * high
        && colour::difference(one.background, other.background) < 40
        && !is_icon_beside(one.area, other.area)
        && !is_icon_beside(other.area, one.area)
}

/// Letters stand on a shared baseline or hang from it. An icon is squarish, and is centred on them.
fn is_icon_beside(icon: Area, text: Area) -> bool {
    let overhang = (text.top - icon.top).min(icon.bottom - text.bottom);
    2 * icon.width() <= 3 * icon.height() && overhang >= 2 && 8 * overhang >= icon.height()
}

/// Parts a run from an icon at either end, which would set the size that the text is read at.
fn without_icons(mut clusters: Vec<Cluster>) -> [Vec<Cluster>; 3] {
    let stands_apart = |icon: &Cluster, rest: &[Cluster]| {
        let (icon, text) = (icon.area, rest.iter().map(|cluster| cluster.area).reduce(Area::union));
        text.is_some_and(|text| {
            let (low, high) = (icon.width().min(icon.height()), icon.width().max(icon.height()));
            let is_level = (icon.top - text.top).abs() <= 1 && icon.bottom <= text.bottom + 1;
            2 * high <= 3 * low
                && icon.top <= text.top + 1
                && (!is_level && 5 * icon.gap(text) >= 2 * icon.height()
                    || 4 * icon.gap(text) >= 3 * icon.height() && icon.width() >= icon.height())
        })
    };
    let leads = clusters.split_first().is_some_and(|(first, rest)| stands_apart(first, rest));
    let first = clusters.drain(..usize::from(leads)).collect();
    let trails = clusters.split_last().is_some_and(|(last, rest)| stands_apart(last, rest));
    let last = clusters.split_off(clusters.len() - usize::from(trails));
    [first, clusters, last]
}

/// Gives dots, accents, dashes and punctuation to the runs they sit by.
fn attach_marks(image: &RgbImage, mut runs: Vec<InkRun>) -> Vec<InkRun> {
    runs.sort_by_key(|run| {
        (run.area.height() < LOWEST_TEXT, -run.area.height().max(LOWEST_TEXT), run.area.left)
    });
    let mut hosts: Vec<(Area, InkRun)> = Vec::new();
    for run in runs {
        let mark = run.area;
        let middle = (mark.top + mark.bottom) / 2;
        let is_word = mark.height() > LOWEST_TEXT
            && colour::strokes(image, mark, middle, run.clusters[0].background) > 2;
        let is_blob = run.clusters[0].is_blob(image);
        let takes = |letters: Area, host: &InkRun| {
            let height = letters.height();
            let is_small =
                mark.height() < LOWEST_TEXT || (if is_blob { 3 } else { 2 }) * mark.height() <= height;
            let is_flat = 4 * mark.height() <= height;
            let is_beside = 10 * host.area.gap(mark) <= 8 * height
                && (mark.height() <= 12 || 3 * mark.height() <= height)
                && mark.width() <= if is_flat { 2 * height } else { 2 * height / 3 }
                && 10 * (letters.top - mark.top) <= 5 * height
                && 10 * (mark.bottom - letters.bottom) <= 4 * height;
            letters.contains(mark) && (is_small || mark.width() <= height) || is_small && is_beside
        };
        let nearest =
            hosts.iter_mut().filter(|(letters, host)| !is_word && takes(*letters, host)).min_by_key(
                |(letters, host)| host.area.gap(mark).max(0) + 2 * (-letters.shared_rows(mark)).max(0),
            );
        match nearest {
            // The hole of a letter, or a piece of something else.
            Some((_, host)) if !host.is_on_the_colour_of(&run) => {}
            Some((_, host)) => {
                host.area = host.area.union(mark);
                host.clusters.extend(run.clusters);
            }
            None if mark.height() >= LOWEST_TEXT && !is_blob => hosts.push((mark, run)),
            None => {}
        }
    }
    hosts.into_iter().map(|(_, run)| run).collect()
}

/// The groups that `linked` joins, directly or through others. Nothing links across three heights.
fn group<T>(mut items: Vec<T>, area: impl Fn(&T) -> Area, linked: impl Fn(&T, &T) -> bool) -> Vec<Vec<T>> {
    fn root(parents: &mut [usize], mut item: usize) -> usize {
        while parents[item] != item {
            parents[item] = parents[parents[item]];
            item = parents[item];
        }
        item
    }
    items.sort_by_key(|item| area(item).left);
    let mut parents: Vec<usize> = (0..items.len()).collect();
    for (first, one) in items.iter().enumerate() {
        let reach = area(one).right + 3 * area(one).height();
        for (second, other) in items.iter().enumerate().skip(first + 1) {
            if area(other).left > reach {
                break;
            }
            if linked(one, other) {
                let joined = root(&mut parents, second);
                parents[joined] = root(&mut parents, first);
            }
        }
    }
    let mut groups: Vec<Vec<T>> = items.iter().map(|_| Vec::new()).collect();
    for (index, item) in items.into_iter().enumerate() {
        groups[root(&mut parents, index)].push(item);
    }
    groups.retain(|group| !group.is_empty());
    groups
}
