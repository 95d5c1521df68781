//! The time and memory that `locum report` and `locum fix` take, from 1,000 to 10,000 signals.
//!
//! Run it with `cargo bench --bench report`. Memory is read from `/proc`, so only Linux shows it.

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use serde_json::json;

/// Set in the processes that this one starts, which then act as the `locum` command.
const ACT_AS_LOCUM: &str = "REPORT_BENCH_CHILD";
const SIZES: [usize; 4] = [1_000, 2_500, 5_000, 10_000];
const FORMATS: [&str; 6] = ["text", "json", "markdown", "junit", "sarif", "html"];

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome<ExitCode> {
    if std::env::var_os(ACT_AS_LOCUM).is_some() {
        let code = locum::cli::main();
        eprintln!("{}", std::fs::read_to_string("/proc/self/status").unwrap_or_default());
        return Ok(code);
    }
    let projects = SIZES.iter().map(|&size| project(size)).collect::<Outcome<Vec<_>>>()?;
    println!("| Signals | {} |", SIZES.map(|size| size.to_string()).join(" | "));
    println!("|{}", " --- |".repeat(SIZES.len() + 1));
    for arguments in FORMATS.map(|format| vec!["report", "--format", format]).into_iter().chain([vec!["fix"]])
    {
        let cells = projects.iter().map(|project| measure(project.path(), &arguments));
        println!("| `{}` | {} |", arguments.join(" "), cells.collect::<Outcome<Vec<_>>>()?.join(" | "));
    }
    Ok(ExitCode::SUCCESS)
}

/// A run in four shards, each of which healed every locator, and sources with 100 locators in a file.
fn project(signals: usize) -> Outcome<tempfile::TempDir> {
    let project = tempfile::tempdir()?;
    let run = project.path().join(".locum/runs/bench");
    std::fs::create_dir_all(&run)?;
    let css = |value: String| json!({"using": "css selector", "value": value});
    let mut journal = String::new();
    for file in 0..signals / 100 {
        let mut source = String::new();
        for number in file * 100..(file + 1) * 100 {
            writeln!(source, "driver.find(By::Css(\"#old-{number}\")).await?.click().await?;\n")?;
            let finding = json!({
                "outcome": "healed", "strategy": "lcs", "confidence": 0.8, "rule": "confidence", "reason": "alike",
                "suggestion": css(format!("#new-{number}")),
                "changes": [format!("id `old-{number}` became `new-{number}`"), "moved 40 px down"],
            });
            let key = json!({"page": format!("/page-{file}"), "locator": css(format!("#old-{number}"))});
            let test = format!("test_{}", number / 10);
            writeln!(
                journal,
                "{}",
                json!({"version": 1, "at": 1, "key": key, "test": test, "event": {"decided": finding}})
            )?;
        }
        std::fs::write(project.path().join(format!("page_{file}.rs")), source)?;
    }
    (1..=4).try_for_each(|shard| std::fs::write(run.join(format!("{shard}-shard.jsonl")), &journal))?;
    Ok(project)
}

/// The best time of three, and the peak of resident memory.
fn measure(project: &Path, arguments: &[&str]) -> Outcome<String> {
    let (mut best, mut said) = (u128::MAX, String::new());
    for _ in 0..3 {
        let mut locum = Command::new(std::env::current_exe()?);
        locum.args(arguments).current_dir(project).env(ACT_AS_LOCUM, "1").env("LOCUM_DIR", ".locum");
        let started = Instant::now();
        let output = locum.stdout(Stdio::null()).output()?;
        best = best.min(started.elapsed().as_millis());
        said = String::from_utf8(output.stderr)?;
        if !output.status.success() {
            return Err(said.into());
        }
    }
    let peak =
        said.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<u64>().ok());
    Ok(format!("{best} ms{}", peak.map(|kilobytes| format!(", {} MB", kilobytes / 1024)).unwrap_or_default()))
}
