//! The scores and the snapshot that no change may worsen unseen, and that the ground can fail a gate.

use std::collections::BTreeSet;
use std::sync::Mutex;

use anyhow::Result;
use locum_ground::gates::{Fit, Fixed, Gate, Likest, Product};
use locum_ground::pack::{Kind, Pack, Source};
use locum_ground::scoreboard::Scoreboard;
use locum_ground::{in_repository, rows};

#[test]
fn no_wrong_heal_is_new_and_no_count_has_fallen() -> Result<()> {
    let scoreboard = Scoreboard::play(&[], &Fixed(Product::default()))?;
    assert_eq!(scoreboard.losses()?, [""; 0], "\n{scoreboard}");

    let live = scoreboard.0.iter().filter(|line| line.source.kind != Kind::Library);
    let all: usize = scoreboard.0.iter().map(|line| line.score.broken()).sum();
    let of_live: usize = live.clone().map(|line| line.score.broken()).sum();
    assert!(live.count() >= 10 && all >= 300, "the ground has shrunk:\n{scoreboard}");
    assert!(3 * of_live >= 2 * all, "the libraries count for more than a third:\n{scoreboard}");
    Ok(())
}

#[test]
fn each_row_has_the_outcome_and_the_rule_of_the_snapshot() -> Result<()> {
    let (saved, now) = (std::fs::read_to_string(in_repository(rows::SNAPSHOT))?, rows::results(false)?);
    let [saved, now] = [&saved, &now].map(|text| text.lines().collect::<BTreeSet<_>>());
    let changed: Vec<_> = now.symmetric_difference(&saved).collect();
    assert!(changed.is_empty(), "if these are meant, run `cargo run --bin ground rows`: {changed:#?}");
    Ok(())
}

#[test]
fn a_gate_that_takes_the_likest_element_is_often_wrong() -> Result<()> {
    let scoreboard = Scoreboard::play(&["wagtail".to_owned()], &Fixed(Likest { bar: 0.0 }))?;
    let score = &scoreboard.0[0].score;
    assert!(!score.wrong.is_empty() && score.other_states.wrong.len() > 10, "\n{scoreboard}");
    assert!(scoreboard.losses()?.iter().any(|loss| loss.contains("newly wrong")));
    Ok(())
}

/// Notes which applications each gate was fitted on.
#[derive(Default)]
struct Teachers(Mutex<Vec<BTreeSet<String>>>);

impl Fit for Teachers {
    type Lesson = String;

    fn study(&self, pack: &Pack) -> String {
        pack.suites[0].name.clone()
    }

    fn gate(&self, lessons: &[&String]) -> impl Gate {
        self.0.lock().expect("a sound lock").push(lessons.iter().copied().cloned().collect());
        Likest { bar: 2.0 }
    }
}

#[test]
fn a_fit_sees_neither_the_application_that_it_is_scored_on_nor_a_sealed_one() -> Result<()> {
    let teachers = Teachers::default();
    Scoreboard::play(&["datasette".to_owned()], &teachers)?;
    let others =
        Source::all()?.into_iter().filter(|source| source.kind != Kind::Sealed && source.name != "datasette");
    let others = others
        .map(|source| Ok(Pack::read(&source)?.suites.swap_remove(0).name))
        .collect::<Result<BTreeSet<_>>>()?;
    assert_eq!(*teachers.0.lock().expect("a sound lock"), [others]);
    Ok(())
}

#[test]
fn the_scenes_take_at_most_20_megabytes() -> Result<()> {
    let files = std::fs::read_dir(in_repository("ground/scenes"))?;
    let bytes = files.map(|file| Ok(file?.metadata()?.len())).sum::<Result<u64>>()?;
    assert!(bytes <= 20_000_000, "{bytes} bytes");
    Ok(())
}
