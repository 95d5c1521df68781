// A picture at its full size, on which a person can point at the right element.

/** An element's index, the number that it shares with the rest of its list, its box and its name. @typedef {[number, number, number[], string]} Choice */

/** @type {(svg: Element, boxes: number[][]) => void} */
function markChosen(svg, boxes) {
  for (const old of svg.querySelectorAll(".chosen")) old.remove();
  for (const [x, y, width, height] of boxes) {
    const mark = document.createElementNS("http://www.w3.org/2000/svg", "g");
    mark.setAttribute("class", "mark chosen");
    mark.innerHTML = `<rect x="${x - 2}" y="${y - 2}" width="${width + 4}" height="${height + 4}"/>`.repeat(
      3,
    );
    svg.append(mark);
  }
}

/** The elements at a point, the smallest first. An icon or a text comes after the control that it is in. @type {(choices: Choice[], point: DOMPoint) => Choice[]} */
function choicesAt(choices, { x, y }) {
  const under = choices.filter(
    ([, , [left, top, width, height]]) => x >= left && x <= left + width && y >= top && y <= top + height,
  );
  under.sort((one, other) => one[2][2] * one[2][3] - other[2][2] * other[2][3] || other[0] - one[0]);
  const control = under
    .slice(0, 4)
    .find(([, , , name]) => /^(a|button|input|select|textarea)([#. ]|$)/.test(name));
  return control ? [control, ...under.filter((choice) => choice !== control)] : under;
}

/** @type {(card: HTMLElement, svg: SVGSVGElement, choices: Choice[]) => void} */
function followPointer(card, svg, choices) {
  const select = /** @type {HTMLSelectElement} */ (oneIn(document, "#elements"));
  const take = oneIn(document, "#take");
  const selected = () => choices.find(([node]) => `${node}` === select.value);
  const members = () => choices.filter(([, list]) => list === selected()?.[1]);
  /** @type {(label: string, listed: Choice[]) => HTMLElement} */
  const group = (label, listed) => {
    const options = Object.assign(document.createElement("optgroup"), { label });
    options.append(...listed.map(([node, , , name]) => new Option(name, `${node}`)));
    return options;
  };
  const show = () => {
    markChosen(
      svg,
      members().map(([, , box]) => box),
    );
    take.toggleAttribute("disabled", !selected());
    take.textContent = members().length > 1 ? `It is these ${members().length}` : "It is this one";
  };
  /** @param {Choice[]} under */
  const list = (under) => {
    const first = under.length
      ? group("Where you clicked, the smallest first", under)
      : new Option("Click the element, or choose it here", "");
    select.replaceChildren(first, group("All elements", choices));
    show();
  };
  list([]);
  svg.addEventListener("click", ({ clientX, clientY }) => {
    list(choicesAt(choices, new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse())));
  });
  select.onchange = () => {
    show();
    svg.querySelector(".chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  take.onclick = () => {
    const [node, , , name] = selected() ?? [];
    const text = members().length > 1 ? `${members().length} elements like ${name}` : name;
    giveVerdict(card, { kind: "point", value: `${card.dataset.page}.${node}`, text });
    /** @type {HTMLDialogElement} */ (oneIn(document, "#viewer")).close();
  };
}

/** @param {HTMLElement} picture */
function enlarge(picture) {
  const [card, side] = /** @type {HTMLElement[]} */ ([
    picture.closest("article"),
    picture.closest("section"),
  ]);
  const small = /** @type {SVGSVGElement} */ (picture.querySelector("svg"));
  const svg = /** @type {SVGSVGElement} */ (small.cloneNode(true));
  const whole = small.dataset.whole ?? "";
  const [left, top, width, height] = whole.split(" ").map(Number);
  svg.setAttribute("viewBox", whole);
  // A small picture is doubled, or it would be no larger than on its card.
  const zoom = width < 400 ? 2 : 1;
  Object.assign(svg.style, { width: `${zoom * width}px`, height: `${zoom * height}px` });
  const choices = side.matches(".now") ? JSON.parse(card.dataset.choices ?? "[]") : [];
  const stage = oneIn(document, "#stage");
  stage.replaceChildren(svg);
  stage.classList.toggle("pointing", choices.length > 0);
  oneIn(document, "#pointing").hidden = choices.length === 0;
  const [was, hint] = [
    oneIn(card, ".before .caption").textContent,
    "list" in card.dataset ? "one of them" : "it",
  ];
  oneIn(document, "#viewing").textContent = choices.length
    ? `${was}. Click ${hint} on the new page:`
    : oneIn(side, ".caption").textContent;
  if (choices.length) followPointer(card, svg, choices);
  /** @type {HTMLDialogElement} */ (oneIn(document, "#viewer")).showModal();
  const view = small.viewBox.baseVal;
  stage.scrollTo(
    zoom * (view.x + view.width / 2 - left) - stage.clientWidth / 2,
    zoom * (view.y + view.height / 2 - top) - stage.clientHeight / 2,
  );
}

// biome-ignore lint/correctness/noUnusedVariables: report.js calls it
function followPictures() {
  for (const picture of allIn(document, ".picture"))
    picture.addEventListener("click", () => enlarge(picture));
  for (const button of allIn(document, "button.point")) {
    button.addEventListener("click", () =>
      enlarge(oneIn(button.closest("article") ?? button, ".now .picture")),
    );
  }
}
