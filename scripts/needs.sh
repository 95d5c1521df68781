# shellcheck shell=bash
# What the scripts need, and how each part is installed. Source it from the repository's root.
# System packages are installed on Debian and Ubuntu, and named elsewhere. All else goes in target/tools.

tools=$PWD/target/tools
built=${CARGO_TARGET_DIR:-$PWD/target}/debug
export PATH=$tools/python/bin:$tools/node/node_modules/.bin:$PATH:$tools/bin
export LOCUM_BIN=$built/locum
# Selenium Manager would otherwise look online for a newer driver.
export SE_OFFLINE=true SE_AVOID_STATS=true
missing=()

step() { printf '\n== %s\n' "$*"; }

fail() {
    printf '%s\n' "$*" >&2
    exit 1
}

has() { command -v "$1" >/dev/null; }

# want PACKAGE PROBE...: notes the Debian package as missing, unless the probe succeeds.
want() { "${@:2}" >/dev/null 2>&1 || missing+=("$1"); }

install_missing() {
    [ ${#missing[@]} -gt 0 ] || return 0
    has apt-get || fail "Install these, under your system's names for them, and run this again: ${missing[*]}"
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
    step "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
    missing=()
}

# For a package with no command or pkg-config file. Only dpkg can tell that it is missing.
installed() { ! has dpkg-query || [ "$(dpkg-query -W -f '${db:Status-Status}' "$1")" = installed ]; }

reads_english() { tesseract --list-langs | grep -x eng; }

has_opencv() { pkg-config --exists opencv4 || pkg-config --exists opencv5; }

has_chromium() { has chromium || has chromium-browser || has google-chrome || [ -d "/Applications/Google Chrome.app" ]; }

# What building locum and running it in Chromium need.
need_build() {
    has cargo || fail "Install Rust 1.95 or later (https://rustup.rs), and run this again."
    want pkg-config has pkg-config
    want g++ has c++
    want clang has clang
    want libclang-dev installed libclang-dev
    want libopencv-dev has_opencv
    want libtesseract-dev pkg-config --exists tesseract
    want libleptonica-dev pkg-config --exists lept
    want tesseract-ocr has tesseract
    want tesseract-ocr-eng reads_english
    want fonts-liberation installed fonts-liberation
    if grep -qsx ID=ubuntu /etc/os-release; then
        want chromium-browser has_chromium
        want chromium-chromedriver has chromedriver
    else
        want chromium has_chromium
        want chromium-driver has chromedriver
    fi
    install_missing
}

# need_python REQUIREMENTS...: puts them in a virtual environment, which is first on the PATH.
need_python() {
    if [ ! -x "$tools/python/bin/pip" ]; then
        want python3-venv python3 -c 'import ensurepip'
        install_missing
        python3 -m venv "$tools/python"
        hash -r
    fi
    local file
    for file; do
        "$tools/python/bin/pip" install --quiet --disable-pip-version-check --requirement "$file"
    done
}

need_node() {
    want nodejs has node
    want npm has npm
    install_missing
}

# need_packages FOLDER [NPM_OPTION...]: what its package.json names.
need_packages() {
    need_node
    npm install --silent --no-audit --no-fund --no-package-lock --prefix "$@"
}

# Both of its clients, each as the examples pin it and as it was two years before.
need_playwright() {
    need_node
    local clients=$tools/playwright
    local from_npm=(npm install --silent --no-audit --no-fund --prefix)
    local from_pip=(pip install --quiet --disable-pip-version-check --upgrade --target)
    mkdir -p "$clients/node-new"
    cp examples/playwright/package.json "$clients/node-new"
    "${from_npm[@]}" "$clients/node-new"
    "${from_npm[@]}" "$clients/node-old" @playwright/test@1.49.1
    [ -d "$clients/python-old" ] || "${from_pip[@]}" "$clients/python-old" playwright==1.49.1 pytest-playwright==0.6.2
    cmp -s examples/playwright-python/requirements.txt "$clients/requirements.txt" && return
    "${from_pip[@]}" "$clients/python-new" --requirement examples/playwright-python/requirements.txt
    cp examples/playwright-python/requirements.txt "$clients"
}

need_firefox() {
    want firefox-esr has firefox
    install_missing
    need_tool geckodriver
}

# PyPI's PyTorch brings gigabytes for graphics cards, and conda-forge's does not.
need_training() {
    cmp -s training/environment.yml "$tools/training/environment.yml" && return
    has micromamba || fail "Install micromamba, which fetches PyTorch, and run this again."
    step "Installing PyTorch"
    micromamba create --yes --quiet --prefix "$tools/training" --file training/environment.yml
    cp training/environment.yml "$tools/training"
}

# need_conda PROGRAM [PACKAGE]: a program that Debian lacks.
need_conda() {
    has "$1" || from_conda "$@" || fail "Install $1, or micromamba to fetch it, and run this again."
}

from_conda() {
    mkdir -p "$tools/bin"
    has micromamba && micromamba create --yes --quiet --prefix "$tools/$1" --channel conda-forge "${2:-$1}" &&
        ln -sf "$tools/$1/bin/$1" "$tools/bin/$1"
}

# need_tool PROGRAM: a Rust program that Debian lacks. conda-forge has it prebuilt, and cargo can build it.
need_tool() {
    ! has "$1" || return 0
    step "Installing $1"
    from_conda "$1" || cargo install --locked --root "$tools" "$1"
}
