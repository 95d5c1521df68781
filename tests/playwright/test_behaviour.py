"""What Playwright does stays as it is while locum heals."""

import json
import shutil
import zipfile

FORM = "<h1>Profile</h1><label>Name <input></label> {} <button>Cancel</button> <output></output>"
SAY = "document.querySelector('output').textContent = '{}'"


def save(attributes, said="Saved"):
    return f'<button {attributes} onclick="{SAY.format(said)}">Save</button>'


def both(page):
    """A page before and after a release that renames each key."""
    return page.replace("KEY", ""), page.replace("KEY", "-v2")


def test_frames_shadow_roots_lists_handlers_dialogs_and_downloads_heal(node):
    pages = {
        "/framed": "<h1>Pay</h1><iframe id=cardKEY title=Card src=/inner></iframe>",
        "/inner": FORM.format(save("id=saveKEY")),
        "/shadow": f"""<x-form></x-form><output></output><script>document.querySelector("x-form")
            .attachShadow({{ mode: "open" }}).innerHTML =
            `<h1>Profile</h1>{save("id=keepKEY")}<button>Cancel</button>`</script>""",
        "/rows": """<h1>Staff</h1><table class=staffKEY><tr><th>Name<th>Post<th><tr class=personKEY><td>Ann<td>Cook<td>
            <button class=editKEY onclick="document.title='Ann'">Edit</button><tr class=personKEY><td>Bob<td>Baker<td>
            <button class=editKEY onclick="document.title='Bob'">Edit</button></table>""",
        "/covered": FORM.format(save("id=storeKEY"))
        + "<p style='position:fixed;inset:0' onclick=this.remove()>Cookies",
        "/asks": """<h1>Files</h1><button id=dropKEY onclick="textContent = confirm('Sure?')">Drop</button>
            <a id=getKEY href=/inner download=a.html>Get the file</a>""",
    }
    node.upgrade(
        *({path: both(page)[at] for path, page in pages.items()} for at in (0, 1)),
        """
        test("frames", async ({ page }) => {
          await page.goto("/framed");
          await page.frameLocator("#card").locator("#save").click();
          await expect(page.frameLocator("#card").getByRole("status")).toHaveText("Saved");
        });
        test("shadow roots", async ({ page }) => {
          await page.goto("/shadow");
          await page.locator("#keep").click();
          await expect(page.getByRole("status")).toHaveText("Saved");
        });
        test("rows", async ({ page }) => {
          await page.goto("/rows");
          await expect(page.locator("tr.person")).toHaveCount(2);
          expect(await page.locator(".edit").allTextContents()).toEqual(["Edit", "Edit"]);
          await page.getByRole("row").filter({ hasText: "Bob" }).locator(".edit").click();
          await expect(page).toHaveTitle("Bob");
        });
        test("handlers", async ({ page }) => {
          await page.addLocatorHandler(page.getByText("Cookies"), (it) => it.click());
          await page.goto("/covered");
          await page.locator("#store").click();
          await expect(page.getByRole("status")).toHaveText("Saved");
        });
        test("dialogs and downloads", async ({ page }) => {
          await page.goto("/asks");
          page.on("dialog", (dialog) => dialog.accept());
          await page.click("#drop");
          await expect(page.getByRole("button")).toHaveText("true");
          const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#get").click()]);
          expect(await download.path()).toBeTruthy();
        });
        """,
    )
    healed = node.under("run", arguments=["--workers=2", "--fully-parallel"])
    assert healed.returncode == 0 and "locum: warning" not in healed.stdout, healed.stdout
    assert {one["outcome"] for one in node.signals().values()} == {"healed"}
    fixed = node.locum("fix", "--write")
    bare = node.run(*node.suite)
    assert bare.returncode == 0, fixed.stdout + bare.stdout


def test_a_late_element_wins_over_a_stand_in_and_one_out_of_reach_is_none(newest):
    late = (
        f"<script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', `{save('id=save')}`), 2500)</script>"
    )
    newest.upgrade(
        {"/late": FORM.format(save("id=save")), "/behind": f"<main>{FORM.format(save(''))}</main>"},
        {
            "/late": FORM.format(save("id=save-v2 disabled", "Wrong")) + late,
            "/behind": f"<main aria-hidden=true>{FORM.format(save(''))}</main>",
        },
        """
        test("late", async ({ page }) => {
          await page.goto("/late");
          await page.locator("#save").click({ timeout: 20000 });
          await expect(page.getByRole("status")).toHaveText("Saved");
        });
        test("behind", async ({ page }) => {
          await page.goto("/behind");
          await expect(page.getByRole("button", { name: "Save" })).toBeVisible();
        });
        """,
    )
    done = newest.under("run")
    assert "1 passed" in done.stdout and "not in the state that the locator asks for" in done.stdout, done.stdout


def test_an_assertion_of_absence_is_never_healed_and_a_dead_one_is_reported(newest):
    newest.upgrade(
        {"/": FORM.format("<p id=error hidden>That name is taken</p>"), "/tip": FORM.format(save("id=save"))},
        {"/": FORM.format("<p id=error-v2 hidden>That name is taken</p>"), "/tip": FORM.format(save("id=save-v2"))},
        """
        test("no error", async ({ page }) => {
          await page.goto("/");
          await expect(page.locator("#error")).toBeHidden();
          await expect(page.locator("#never")).toHaveCount(0);
        });
        test("goes", async ({ page }) => {
          await page.goto("/tip");
          await page.locator("#save").click();
          await page.evaluate(() => document.querySelector("#save")?.remove());
          await expect(page.locator("#save")).not.toBeVisible();
        });
        """,
    )
    done = newest.under("run")
    assert done.returncode == 0 and done.stdout.count("can no longer fail") == 2, done.stdout
    assert newest.signals().keys() == {"#error", "#save"}


def test_a_guess_writes_nothing_new_and_a_password_is_stored_nowhere(node):
    def page(button):
        return {"/": f"<h1>Account</h1><label>Password <input type=password id=word></label>{button}<output></output>"}

    send = """fetch('{}', {{ method: 'POST' }})
        .then(() => document.querySelector('output').textContent = 'Done ' + word.value)"""
    node.upgrade(
        page(f'<button id=run onclick="{send.format("/report")}">Run report</button>'),
        page(f'<button id=b7 onclick="{send.format("/wipe")}">Wipe database</button>'),
        """
        test("runs", async ({ page }) => {
          page.on("response", (it) => it.url().endsWith("/wipe") && require("node:fs").writeFileSync("wiped", ""));
          await page.goto("/");
          await page.getByLabel("Password").fill(["hunter", "2x9"].join("-"));
          await page.locator("#run").click();
          await expect(page.getByRole("status")).toContainText("Done");
        });
        """,
    )
    written, done = node.spec.read_text(), node.under("repair", "--write")
    assert done.returncode == 1 and "POST /wipe" in done.stdout, done.stdout
    assert node.spec.read_text() == written and not (node.home / "wiped").exists()
    assert not [path for path in node.home.glob(".locum/**/*") if path.is_file() and b"hunter-2x9" in path.read_bytes()]


def test_retries_count_by_their_last_and_a_trace_holds_nothing_of_locum(node):
    pages = {"/": FORM.format(save("id=save"))}
    node.upgrade(
        pages,
        pages,
        """
        test.describe.configure({ retries: 1 });
        test("flaky", async ({ page }, { retry }) => {
          await page.goto("/");
          await page.locator("#save").click();
          expect(retry).toBe(1);
        });
        """,
    )
    done = node.under("run", arguments=["--trace=on"])
    assert done.returncode == 0 and "1 flaky" in done.stdout, done.stdout
    results = max(node.home.glob(".locum/runs/*/results/*.jsonl"), key=lambda path: path.name)
    assert json.loads(results.read_bytes()) == {"test": "site.spec.ts › flaky", "outcome": "passed"}
    with zipfile.ZipFile(next(node.home.glob("test-results/*retry1/trace.zip"))) as trace:
        calls = b"".join(trace.read(name) for name in trace.namelist() if name.endswith(".trace"))
    assert b"#save" in calls and b"locum=" not in calls and b"evalOnSelectorAll" not in calls


def test_a_version_or_a_call_that_is_not_known_passes_through_with_one_warning(newest):
    before, after = both(FORM.format(save("id=saveKEY")))
    newest.upgrade(
        {"/": before},
        {"/": before},
        """
        for (const name of ["one", "two"]) {
          test(name, async ({ page }) => {
            await page.goto("/");
            await page.locator("#save").click();
            const claim = { selector: "h1", expression: "to.be.new", isNot: false };
            if (process.env.ODD)
              await expect(page.mainFrame()._channel.expect(claim, { timeout: 500 })).rejects.toThrow();
          });
        }
        """,
    )
    odd = newest.under("run", ODD="1")
    assert odd.returncode == 0 and odd.stdout.count("does not understand Playwright's `to.be.new`") == 1, odd.stdout

    modules = newest.home / "node_modules"
    installed = modules.resolve()
    modules.unlink()
    shutil.copytree(installed, modules, symlinks=True)
    manifest = modules / "playwright-core/package.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_bytes()), "version": "2.0.0"}))
    later = newest.under("run", arguments=["--workers=2", "--fully-parallel"])
    assert later.returncode == 0 and later.stdout.count("nothing is recorded or healed with 2.0.0") == 1, later.stdout
    newest.show({"/": after})
    assert "2 failed" in newest.under("run").stdout


def test_a_mended_box_takes_along_the_locators_that_start_from_it(newest):
    page = "<section id=cartKEY><h1>Cart</h1>" + save("") + "<p>Two lamps</p>{}</section><output></output>"
    newest.upgrade(
        {"/": both(page.format("<button>Coupon</button>"))[0]},
        {"/": both(page.format(""))[1]},
        """
        const cart = (page) => page.locator("#cart");
        test("saves", async ({ page }) => {
          await page.goto("/");
          await cart(page).getByRole("button", { name: "Save" }).click();
        });
        test("coupon", async ({ page }) => {
          await page.goto("/");
          await cart(page).getByRole("button", { name: "Coupon" }).click();
          await expect(cart(page).getByRole("paragraph")).toHaveText("Two lamps");
        });
        """,
    )
    written = newest.spec.read_text()
    newest.under("run")
    fixed = newest.locum("fix", "--write")
    assert newest.spec.read_text() == written.replace("#cart", "#cart-v2"), fixed.stdout
    stored = [path.read_text() for path in newest.home.glob(".locum/baselines/*/*.json")]
    assert sum("#cart-v2 >> " in text for text in stored) == 3 and not any("#cart >> " in text for text in stored)
