"""Python runs this as it starts. It hooks each library once that is imported, and costs nothing till then."""

from __future__ import annotations

import importlib
import importlib.machinery
import importlib.util
import os
import sys

# For each module, the module and the function that hook it.
HOOKS = {
    "selenium.webdriver.remote.remote_connection": ("locum_hooks", "follow_selenium"),
    "selenium.webdriver.common.service": ("locum_hooks", "follow_selenium"),
    "selenium.webdriver.support.wait": ("locum_hooks", "follow_selenium"),
    "playwright.sync_api": ("locum_playwright", "follow_playwright"),
    "playwright.async_api": ("locum_playwright", "follow_playwright"),
    "unittest.case": ("locum_unittest", "follow_unittest"),
}


class Watcher:
    """A finder that lets the others find a module, and has its hook run after it."""

    def find_spec(self, name: str, path: object, target: object = None) -> importlib.machinery.ModuleSpec | None:
        hook = HOOKS.pop(name, None)
        spec = importlib.util.find_spec(name) if hook else None
        # Each source file has a loader of its own, so no other module is touched.
        if hook is None or spec is None or not isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            return None
        load = spec.loader.exec_module

        def load_and_hook(module: object) -> None:
            load(module)  # type: ignore[arg-type]
            try:
                getattr(importlib.import_module(hook[0]), hook[1])()
            except Exception as error:  # A fault in locum must not fail a test.
                print(f"locum: warning: cannot follow {name}: {error}", file=sys.stderr)

        spec.loader.exec_module = load_and_hook  # type: ignore[method-assign]
        return spec


def run_hidden_sitecustomize() -> None:
    """Python runs only the first file of this name, and the system may have one too."""
    folders = [os.path.abspath(folder) for folder in sys.path]
    later = folders[folders.index(os.path.dirname(os.path.abspath(__file__))) + 1 :]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", later)
    if spec and spec.loader:
        sys.modules["sitecustomize"] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


# Python lets go of this module if another takes its name.
sys.modules["locum_sitecustomize"] = sys.modules[__name__]
sys.meta_path.insert(0, Watcher())
run_hidden_sitecustomize()
