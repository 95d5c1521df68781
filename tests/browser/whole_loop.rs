//! A copy of a real thirtyfour suite, from its first recording to its fixed source.

use std::path::{Path, PathBuf};

use crate::harness::{Finished, Outcome, Rig, capabilities, fixture};

#[test]
fn a_healed_suite_is_fixed_and_then_passes_in_strict_mode() -> Outcome {
    let rig = Rig::new();
    let project = &rig.project;
    project.write("tests/suite.rs", std::fs::read(fixture("bookshop/suite.rs"))?);
    compile(&rig, &[])?;
    run(&rig, "old", "record")?.success();
    let recorded = baseline_count(&rig);

    run(&rig, "new", "strict")?.failure(101);
    run(&rig, "new", "heal")?.success();
    assert_eq!(project.outcomes(), ["healed"; 5]);
    let line = project.read("tests/suite.rs").lines().position(|line| line.contains("By::Id")).unwrap() + 1;
    assert!(project.locum(&["report"]).success().contains(&format!("tests/suite.rs:{line}\n")));

    project.locum(&["fix", "--write"]).success();
    assert!(project.read("tests/suite.rs").contains(r#"By::Id("checkout-btn")"#));
    assert_eq!(baseline_count(&rig), recorded);
    assert_eq!(project.locum(&["prune"]).success(), "", "the moved baselines are about to be used");

    compile(&rig, &[])?;
    let carried = project.baselines();
    run(&rig, "new", "strict")?.success();
    assert_eq!(project.outcomes(), [""; 0]);
    assert_eq!(project.locum(&["prune"]).success(), "", "every baseline is under a key that the suite sends");
    assert_eq!(project.baselines(), carried);

    // The carried baselines heal in their turn, here when the release is rolled back.
    run(&rig, "old", "heal")?.success();
    assert_eq!(project.signal("checkout-btn")["suggestion"]["value"], "#buy");
    Ok(())
}

#[test]
fn with_debug_information_only_the_lines_that_ran_are_fixed() -> Outcome {
    let rig = Rig::new();
    let other = "#[test]\nfn looks_for_nothing() {\n    let _ = By::Id(\"buy\");\n}\n";
    let suite = std::fs::read_to_string(fixture("bookshop/suite.rs"))?;
    rig.project.write("tests/suite.rs", suite + other);
    compile(&rig, &["-g"])?;
    run(&rig, "old", "record")?.success();
    run(&rig, "new", "heal")?.success();

    let said = rig.project.locum(&["fix", "--write"]).failure(0);
    let fixed = rig.project.read("tests/suite.rs");
    assert!(said.contains("Fixed 5 locators") && said.contains("did not run"), "{said}");
    assert!(fixed.contains(r#"By::Id("checkout-btn")"#) && fixed.ends_with(other), "{fixed}");
    Ok(())
}

fn baseline_count(rig: &Rig) -> usize {
    rig.project.baselines().keys().filter(|path| path.extension().is_some_and(|it| it == "json")).count()
}

fn run(rig: &Rig, release: &str, mode: &str) -> Outcome<Finished> {
    rig.site.show_folder(fixture("bookshop").join(release));
    let mut suite = rig.project.program(rig.project.path().join("suite"));
    suite.env("LOCUM_MODE", mode).env("LOCUM_RUN", rig.next_run());
    suite.env("DRIVER_URL", rig.driver.url()).env("BOOKSHOP_URL", rig.site.url("/"));
    Ok(Finished::of(suite.env("CAPABILITIES", serde_json::to_string(&capabilities(1.0))?)))
}

/// Compiles the copy against the libraries that were built for this test, which saves a cold build.
fn compile(rig: &Rig, flags: &[&str]) -> Outcome {
    let built = std::env::current_exe()?.parent().ok_or("a folder of libraries")?.to_owned();
    let newest = libraries(&built, "locum")?
        .into_iter()
        .max_by_key(|path| path.metadata().and_then(|it| it.modified()).ok());
    let locum = newest.ok_or("a built locum")?;
    let mut rustc = rig.project.program(Path::new(env!("CARGO")).with_file_name("rustc"));
    rustc.args(["--test", "--edition=2024", "tests/suite.rs", "-o", "suite", "-L"]).arg(&built).args(flags);
    rustc.arg(format!("--extern=locum={}", locum.display()));
    // There may be several builds of a crate. A library holds the hashes of those that it was built with.
    let locum = std::fs::read(locum)?;
    let is_used = |path: &PathBuf| {
        let hash = path.file_stem().and_then(|stem| stem.to_str()?.rsplit('-').next());
        hash.and_then(|hash| regex::bytes::Regex::new(hash).ok()).is_some_and(|hash| hash.is_match(&locum))
    };
    for name in ["thirtyfour", "tokio", "serde_json"] {
        let library = libraries(&built, name)?.into_iter().find(is_used).ok_or(name)?;
        rustc.arg(format!("--extern={name}={}", library.display()));
    }
    Finished::of(&mut rustc).success();
    Ok(())
}

fn libraries(folder: &Path, name: &str) -> Outcome<Vec<PathBuf>> {
    let is_it = |file: &str| file.starts_with(&format!("lib{name}-")) && file.ends_with(".rlib");
    let entries = std::fs::read_dir(folder)?.flatten();
    Ok(entries
        .filter(|entry| entry.file_name().to_str().is_some_and(is_it))
        .map(|entry| entry.path())
        .collect())
}
