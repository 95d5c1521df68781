//! Finding the Selenium Manager that a client would have run. Each language keeps it in its own place.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::folder::make_runnable;
use crate::files;

const PROGRAM: &str = if cfg!(windows) { "selenium-manager.exe" } else { "selenium-manager" };
const PYTHON_PACKAGE: &str =
    "import importlib.util as u; print(u.find_spec('selenium').submodule_search_locations[0])";
const RUBY_GEM: &str = "puts Gem::Specification.find_by_name('selenium-webdriver').gem_dir";
/// How far below its package's folder it lies at most, as in `runtimes/linux/native`.
const DEEPEST: usize = 4;

/// `suite` is the suite's program, and `scratch` a folder that lasts as long as the run.
pub(super) fn manager_of(language: Option<&str>, suite: &Path, scratch: &Path) -> Option<PathBuf> {
    let shipped = match language {
        Some("python") => {
            let names = ["python", "python3"];
            let mut pythons =
                names.map(|name| suite.with_file_name(name)).into_iter().chain(names.map(PathBuf::from));
            pythons
                .find_map(|python| below(&printed(&python, "-c", PYTHON_PACKAGE)?.join("webdriver/common")))
        }
        Some("javascript") => {
            let here = std::env::current_dir().ok()?;
            here.ancestors().find_map(|up| below(&up.join("node_modules/selenium-webdriver/bin")))
        }
        Some("ruby") => printed("ruby".as_ref(), "-e", RUBY_GEM).and_then(|gem| below(&gem.join("bin"))),
        Some("csharp") => of_dotnet(),
        Some("java") => of_java(scratch),
        // An older client does not say.
        _ => of_java(scratch).or_else(of_dotnet),
    };
    shipped.or_else(|| which::which(PROGRAM).ok())
}

/// The path that a one-line program prints.
fn printed(interpreter: &Path, flag: &str, program: &str) -> Option<PathBuf> {
    let output = Command::new(interpreter).args([flag, program]).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().into())
}

/// The build puts it beside the client's assembly. NuGet keeps the package that it came from.
fn of_dotnet() -> Option<PathBuf> {
    let is_client = |file: &PathBuf| file.to_string_lossy().ends_with("WebDriver.dll");
    let loaded = files_of_the_client().into_iter().filter(is_client);
    let packages = in_home("NUGET_PACKAGES", ".nuget/packages").join("selenium.webdriver");
    let folders = loaded.filter_map(|assembly| assembly.parent().map(Path::to_owned));
    folders.chain(newest_first(&packages)).find_map(|folder| below(&folder))
}

/// It is in a jar, which the client unpacks only when no variable names another.
fn of_java(scratch: &Path) -> Option<PathBuf> {
    let maven = std::env::home_dir().unwrap_or_default().join(".m2/repository/org/seleniumhq/selenium");
    let gradle =
        in_home("GRADLE_USER_HOME", ".gradle").join("caches/modules-2/files-2.1/org.seleniumhq.selenium");
    let versions =
        [maven, gradle].into_iter().flat_map(|group| newest_first(&group.join("selenium-manager")));
    let stored = versions.flat_map(|version| files_below(&version));
    let mut jars = files_of_the_client()
        .into_iter()
        .chain(stored)
        .filter(|file| file.extension() == Some("jar".as_ref()));
    jars.find_map(|jar| unpack(&jar, scratch)).or_else(|| {
        let unpacked = newest_first(&in_home("SE_CACHE_PATH", ".cache/selenium").join("manager"));
        unpacked.iter().find_map(|version| below(version))
    })
}

fn unpack(jar: &Path, scratch: &Path) -> Option<PathBuf> {
    let mut archive = zip::ZipArchive::new(File::open(jar).ok()?).ok()?;
    let index = (0..archive.len()).find(|&index| {
        archive.name_for_index(index).is_some_and(|name| name.is_ok_and(|name| runs_here(Path::new(&*name))))
    })?;
    let path = tempfile::tempdir_in(scratch).ok()?.keep().join(PROGRAM);
    std::io::copy(&mut archive.by_index(index).ok()?, &mut File::create(&path).ok()?).ok()?;
    make_runnable(&path).ok().map(|()| path)
}

/// What the process that asks has open or mapped, where the system tells. That is the very release that it uses.
fn files_of_the_client() -> Vec<PathBuf> {
    #[cfg(unix)]
    {
        let process = PathBuf::from(format!("/proc/{}", std::os::unix::process::parent_id()));
        let open = files::list(&process.join("fd")).into_iter().filter_map(|link| link.read_link().ok());
        let maps = std::fs::read_to_string(process.join("maps")).unwrap_or_default();
        open.chain(maps.lines().filter_map(|line| Some(PathBuf::from(&line[line.find('/')?..])))).collect()
    }
    #[cfg(not(unix))]
    Vec::new()
}

fn in_home(variable: &str, usual: &str) -> PathBuf {
    std::env::var_os(variable)
        .map_or_else(|| std::env::home_dir().unwrap_or_default().join(usual), PathBuf::from)
}

/// The entries of a folder that holds one for each version.
fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let mut versions = files::list(folder);
    versions.sort_by_cached_key(|version| {
        let name = version.file_name().unwrap_or_default().to_string_lossy();
        std::cmp::Reverse(name.split('.').map(|number| number.parse::<u32>().ok()).collect::<Vec<_>>())
    });
    versions
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(folder).standard_filters(false).max_depth(Some(DEEPEST)).build();
    walk.flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect()
}

/// This system's build, of those that a client ships in one folder.
fn below(folder: &Path) -> Option<PathBuf> {
    files_below(folder).into_iter().find(|file| file.strip_prefix(folder).is_ok_and(runs_here))
}

/// Whether a path within a package is that of the program, and names no other system or processor.
fn runs_here(path: &Path) -> bool {
    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    let is_foreign = |word: &str| match word {
        "linux" => system != "linux",
        "macos" | "osx" => system != "macos",
        "windows" | "win" => system != "windows",
        "x86_64" | "x64" => processor != "x86_64",
        "arm64" | "aarch64" => processor != "aarch64",
        _ => false,
    };
    let text = path.to_string_lossy();
    // A jar lists its folders too.
    path.ends_with(PROGRAM) && !text.ends_with('/') && !text.split(['/', '\\', '-']).any(is_foreign)
}
