"""Where nothing is broken, a client gets the same answers with locum as without."""

import json
import os
import shutil
import sys
from pathlib import Path

SEED = os.environ.get("SEED", "7")
PAGE = """<h1>Title</h1><button onclick="add()">Add</button> <b data-testid=count>2</b><ul></ul>
<label>Größe <input></label> <label><input type=checkbox> Agree</label> <p id=hidden hidden>Hidden</p>
<button id=off disabled>Off</button> <x-card></x-card> <iframe src=/inner></iframe>
<script>
  const list = document.querySelector("ul");
  function add() {
    const button = `<button onclick="parentNode.remove()">Remove</button>`;
    list.insertAdjacentHTML("beforeend", `<li>Row ${list.children.length} ${button}`);
    document.querySelector("b").textContent = list.children.length;
  }
  add(), add();
  document.querySelector("x-card").attachShadow({ mode: "open" }).innerHTML = "<p>Inside</p>";
  window.heard = [];
  for (const type of ["click", "input", "focusin"])
    addEventListener(type, (it) => heard.push(`${type} ${it.target.localName}`));
</script>"""


def test_every_answer_is_the_same_with_and_without_locum(any_client):
    project = any_client
    project.show({"/": PAGE, "/inner": "<button onclick=\"textContent += '!'\">Inner</button>"})
    script = shutil.copy(Path(__file__).with_name("play.py" if project.is_python else "play.cjs"), project.home)
    play = [sys.executable if project.is_python else "node", script, SEED]

    def answers(done):
        assert done.returncode == 0 and "locum: warning" not in done.stdout, done.stdout
        return json.loads((project.home / "answers.json").read_bytes())

    bare = answers(project.run(*play))
    assert "Timeout 1500ms" in str(bare) and "strict mode violation" in str(bare) and bare[-1][1], bare
    for mode in ("record", "heal"):
        assert answers(project.locum("run", "--", *play, LOCUM_MODE=mode)) == bare, mode
    assert len(list(project.home.glob(".locum/baselines/*/*.json"))) >= 4
