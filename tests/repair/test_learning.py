"""What one test leaves for the next, in a browser that they share."""

from conftest import Project

PROFILE = "<h1>Profile</h1><button id=save>Save changes</button><button class=primary>Delete</button>"


def test_what_a_failed_test_taught_is_dropped_and_nothing_is_committed(project: Project) -> None:
    project.show(PROFILE)
    project.write("""
        def test_passes(page):
            page.find_element(By.ID, "save").click()

        def test_fails(page):
            assert page.find_element(By.CSS_SELECTOR, ".primary").text == "Save changes"
    """)
    done = project.locum(*project.suite_under("run"))
    assert done.returncode == 1 and "All clear" not in done.stdout, done.stdout
    assert ["save" in path.name for path in project.home.glob(".locum/learnt/*/*.json")] == [True]
    assert not (project.home / ".locum/baselines").exists()


def test_a_match_in_one_test_does_not_stop_a_heal_in_the_next(project: Project) -> None:
    tests = """
        def test_first(page):
            page.find_element(By.ID, "save").click()
            page.execute_script("window.release?.()")

        def test_second(browser):
            assert browser.find_element(By.ID, "save").text == "Save changes"
    """
    project.upgrade(PROFILE, PROFILE + "<script>var release = () => save.id = 'save-button'</script>", tests)
    done = project.locum(*project.suite_under("run"))
    assert done.returncode == 0, done.stdout
    assert [signal["outcome"] for signal in project.report()["signals"]] == ["healed"]
