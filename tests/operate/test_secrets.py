"""What a page shows of its users and keys stays on the page, with no setting."""

import base64
import io
import re

from conftest import Project
from PIL import Image

from scripted_model import ScriptedModel

SECRETS = ["ann.lee@shop.test", "4111 1111 1111 1111", "sk_live_abcdefghijkl"]


def shows_red(picture: str) -> bool:
    colours = Image.open(io.BytesIO(base64.b64decode(picture))).getcolors(1 << 24)
    return any(red > 200 and green < 90 and blue < 90 for _, (red, green, blue) in colours)


def test_no_secret_reaches_the_model_the_record_its_pictures_or_the_test(project: Project) -> None:
    mail, card, key = SECRETS
    project.show(f"""<style>.red {{ color: red }}</style><button class=red>Write to {mail}</button>
    <label>Card <select><option>None<option>{card}</select></label>
    <button onclick="done.hidden = false">Takings</button>
    <div id=done hidden><h2 class=red>Takings of {mail}</h2><p class=red role=status>Paid by <b>4111</b> {card[5:]}</p>
    <h3 class="red patient">Takings of Cyd Fox</h3><p class=red>{key}</p><p>Sales so far</p></div>""")
    model = project.name(ScriptedModel("Takings"), '[redact]\nselectors = [".patient"]')
    for goal in [("see how much we sold", "--until", "Sales so far"), ("click Takings",), ("click Refund",)]:
        done = project.operate(*goal)
        assert ("Sales so far" in done.stdout) == (goal != ("click Refund",)), done.stderr
        assert not any(secret in done.stdout + done.stderr for secret in [*SECRETS, "Cyd Fox"]), done
    assert any("Write to" in choice for choice in model.choices())
    stored = [path.read_bytes().decode(errors="replace") for path in project.home.rglob("*") if path.is_file()]
    assert not any(secret in text for secret in SECRETS for text in [*stored, str(model.requests)])
    pictures = re.findall(r'base64,([^"]+)', "".join(stored))
    assert len(pictures) >= 5
    assert not any(map(shows_red, pictures))


def test_an_address_that_the_goal_spells_out_still_names_its_row(project: Project) -> None:
    opens = "<button onclick=\"out.append('{} opened')\">Edit</button>"
    rows = "".join(f"<tr><td>{name.lower()}@shop.test<td>{opens.format(name)}" for name in ("Ann", "Bob"))
    project.show(f"<table>{rows}</table><p id=out></p>")
    done = project.operate("click Edit in the row of bob@shop.test")
    assert "Bob opened" in done.stdout and "ann@" not in done.stdout, done.stderr


def test_an_address_that_a_canvas_paints_is_blank_in_pictures_and_not_asserted(project: Project) -> None:
    project.show("""<button>Send</button><canvas width=500 height=200></canvas><script>
    document.querySelector("button").onclick = () => {
        const pen = document.querySelector("canvas").getContext("2d");
        pen.font = "22px Liberation Sans";
        pen.fillText("Your letter has left", 20, 150);
        pen.fillStyle = "red";
        pen.fillText("sent to susan@shop.test", 20, 50);
    }</script>""")
    done = project.operate("click Send")
    assert "Your letter has left" in done.stdout and "susan" not in done.stdout, done.stderr
    (page,) = project.home.glob(".locum/operations/*/steps.html")
    assert not shows_red(re.findall(r'base64,([^"]+)', page.read_text())[-1])
