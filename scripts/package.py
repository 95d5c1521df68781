"""Put a build of locum, its libraries and English for OCR into a wheel, an archive and an npm package.

All three hold one tree, which works under any prefix: `bin/`, `lib/locum/` and `share/`. `scripts/wheel` runs this.
"""

from __future__ import annotations

import json
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MANIFEST = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))
VERSION = MANIFEST["workspace"]["package"]["version"]
LICENCE = f"({MANIFEST['workspace']['package']['license']}) AND LicenseRef-bundled"
SUMMARY = MANIFEST["package"]["description"]
# It must be the user's own, to match the system's loader.
C_LIBRARY = "libc6"
# Tesseract and Leptonica link to these, for JBIG pictures, downloads and zipped languages, and locum uses none.
# The first is under the GPL alone, and the others bring tens of megabytes with them.
UNUSED = ("libjbig.", "libcurl.", "libarchive.")
# npm fails a whole install over a package for another system, so this one installs anywhere, and its command checks.
NPM_COMMAND = """#!/bin/sh
if [ "$(uname -sm)" != "Linux {machine}" ]; then
    echo "locum: this package runs only on Linux ({machine}); on this system, build locum with cargo install" >&2
    exit 2
fi
exec "$(dirname "$(readlink -f "$0")")/locum" "$@"
"""


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=ROOT, text=True)


def debian_package(file: Path) -> str:
    # dpkg may know a file under /lib or under /usr/lib, which are one folder.
    return output("dpkg-query", "--search", "*" + str(file.resolve()).removeprefix("/usr")).partition(":")[0]


def needs(file: Path) -> list[str]:
    return re.findall(r"NEEDED +(\S+)", output("objdump", "--private-headers", file))


def symbols(file: Path, which: str) -> set[str]:
    """Each is `NAME`, or `NAME@VERSION`."""
    return set(output("nm", "--dynamic", "--format=just-symbols", which, file).replace("@@", "@").split())


def write_placeholder(path: Path, functions: set[str]) -> None:
    """Builds a library whose functions all answer with null, so that those that link to it load unchanged."""
    parts = [function.partition("@") for function in sorted(functions)]
    versions = {version for _, _, version in parts if version}
    with tempfile.TemporaryDirectory() as scratch:
        source, script = Path(scratch, "empty.c"), Path(scratch, "versions")
        source.write_text("".join(f"void *{name}(void) {{ return 0; }}\n" for name, _, _ in parts))
        members = {version: "".join(f"{name};" for name, _, its in parts if its == version) for version in versions}
        script.write_text("".join(f"{version} {{ {names} }};" for version, names in members.items()) or "{ *; };")
        flags = ["-shared", "-fPIC", "-nostdlib", f"-Wl,-soname,{path.name}", f"-Wl,--version-script,{script}"]
        output("cc", *flags, "-o", path, source)


def add_system_files(program: Path, tree: Path) -> set[str]:
    """Copies the libraries and the OCR data, and gives the Debian packages that they came from."""
    (english,) = (
        line for line in output("dpkg-query", "--listfiles", "tesseract-ocr-eng").split() if "eng.trained" in line
    )
    found = {name: Path(path) for name, path in re.findall(r"(\S+) => (/\S+)", output("ldd", program))}
    used, unused = [program], set()
    files = {tree / "share/locum/tessdata/eng.traineddata": Path(english)}
    for file in used:
        for name in needs(file):
            if name.startswith(UNUSED):
                unused.add(name)
            elif name in found and found[name] not in used:
                used.append(found[name])
                files[tree / "lib/locum" / name] = found[name]
    packages = set()
    for copy, original in files.items():
        if (package := debian_package(original)) != C_LIBRARY:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, copy)
            packages.add(package)
    wanted = set().union(*(symbols(file, "--undefined-only") for file in used))
    for name in unused:
        write_placeholder(tree / "lib/locum" / name, wanted & symbols(found[name], "--defined-only"))
    return packages


def add_licences(packages: set[str], folder: Path) -> None:
    shutil.copytree("/usr/share/common-licenses", folder / "common")
    for own in ROOT.glob("LICENSE-*"):
        shutil.copy(own, folder)
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    index = [f"Unchanged files of {system}. `apt-get source NAME=VERSION` there gives the source of each.", ""]
    for package in sorted(packages):
        shutil.copyfile(f"/usr/share/doc/{package}/copyright", folder / f"{package}.txt")
        source = output("dpkg-query", "--show", "--showformat=${source:Package}=${source:Version}", package)
        index.append(f"{package}: {source}")
    index += [
        "",
        f"The libraries {', '.join(name + 'so' for name in UNUSED)} are locum's own empty placeholders.",
        "",
        "The detector's model, which is compiled into the command, starts from these weights (common/Apache-2.0).",
        "",
        "timm resnet18.a1_in1k, by Ross Wightman, trained on ImageNet-1k: Apache-2.0",
    ]
    index += ["", "Rust crates that are compiled into the command.", ""]
    linked = output("cargo", "tree", "--locked", "--package=locum", "--edges=normal", "--prefix=none", "--format={p}")
    host = output("rustc", "--print", "host-tuple").strip()
    for crate in json.loads(output("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", host))[
        "packages"
    ]:
        if crate["source"] and f"\n{crate['name']} v{crate['version']}" in linked:
            index.append(f"{crate['name']} {crate['version']}: {crate['license']}")
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            texts = [
                it.read_bytes() for it in files if it.is_file() and re.match("(?i)(un)?licen|copy|notice", it.name)
            ]
            if texts:
                (folder / f"rust-{crate['name']}-{crate['version']}.txt").write_bytes(b"\n\n".join(texts))
    (folder / "BUNDLED.txt").write_text("\n".join(index) + "\n", encoding="utf-8")


def make_tree(program: Path, tree: Path) -> None:
    command = tree / "bin/locum"
    command.parent.mkdir(parents=True)
    output("strip", "-o", command, program)
    # Unlike a RUNPATH, an RPATH also serves the libraries' own needs, so they stay unchanged.
    output("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib/locum", command)
    add_licences(add_system_files(program, tree), tree / "share/locum/licenses")


def make_wheel(tree: Path, scratch: Path, folder: Path) -> None:
    data, about = scratch / f"locum-{VERSION}.data", scratch / f"locum-{VERSION}.dist-info"
    shutil.copytree(tree, data / "data")
    (data / "data/bin").rename(data / "scripts")
    about.mkdir()
    glibc = platform.libc_ver()[1].replace(".", "_")
    tag = f"py3-none-manylinux_{glibc}_{platform.machine()}"
    (about / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: locum\nRoot-Is-Purelib: false\nTag: {tag}\n")
    fields = f"Name: locum\nVersion: {VERSION}\nSummary: {SUMMARY}\nLicense-Expression: {LICENCE}"
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    metadata = f"Metadata-Version: 2.4\n{fields}\nDescription-Content-Type: text/markdown\n\n{readme}"
    (about / "METADATA").write_text(metadata, encoding="utf-8")
    output("wheel", "pack", scratch, "--dest-dir", folder)


def make_npm_package(tree: Path, folder: Path) -> None:
    manifest = {
        "name": "locum",
        "version": VERSION,
        "description": SUMMARY,
        "license": "SEE LICENSE IN share/locum/licenses/BUNDLED.txt",
        "bin": {"locum": "bin/start"},
    }
    (tree / "bin/start").write_text(NPM_COMMAND.format(machine=platform.machine()))
    (tree / "bin/start").chmod(0o755)
    (tree / "package.json").write_text(json.dumps(manifest, indent=2))
    output("npm", "pack", "--silent", tree, "--pack-destination", folder)


def main(program: Path, target: Path) -> None:
    wheels, packages = target / "wheels", target / "packages"
    for folder in (wheels, packages):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, f"locum-{VERSION}")
        make_tree(program, tree)
        make_wheel(tree, Path(scratch, "wheel"), wheels)
        shutil.make_archive(str(packages / f"{tree.name}-linux-{platform.machine()}"), "gztar", scratch, tree.name)
        make_npm_package(tree, packages)
    for made in [*wheels.iterdir(), *packages.iterdir()]:
        print(f"{made.stat().st_size / 1e6:5.1f} MB  {made}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
