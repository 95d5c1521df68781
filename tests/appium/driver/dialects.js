// How XCUITest and UiAutomator2 describe a widget, and what their locators mean as XPath.
// Only the forms of locator that the tests use are read. Any other is an invalid selector.

import { HEIGHT, SCALE, WIDTH } from "./screen.js";

const PACKAGE = "com.example.shop";
/** The bar at the bottom of an Android screen, which its window leaves out. */
const SYSTEM_BAR = 132;

const CLASSES = {
  window: ["Application", "android.widget.FrameLayout"],
  bar: ["NavigationBar", "android.view.ViewGroup"],
  group: ["Other", "android.widget.LinearLayout"],
  canvas: ["Other", "android.view.View"],
  list: ["Table", "androidx.recyclerview.widget.RecyclerView"],
  row: ["Cell", "android.widget.LinearLayout"],
  text: ["StaticText", "android.widget.TextView"],
  button: ["Button", "android.widget.Button"],
  icon: ["Button", "android.widget.ImageButton"],
  field: ["TextField", "android.widget.EditText"],
  secure: ["SecureTextField", "android.widget.EditText"],
};

const isField = (kind) => kind === "field" || kind === "secure";
const literal = (text) => (text.includes('"') ? `'${text}'` : `"${text}"`);
const having = (name, value) => `[@${name}=${literal(value)}]`;

/** Rewrites each part of `text` that `pattern` matches, where those parts are all of it. */
function rewrite(text, pattern, replacement) {
  if (text.replace(pattern, "") !== "") return null;
  return [...text.matchAll(pattern)].map((match) => replacement(...match.slice(1))).join("");
}

const predicate = (text) => rewrite(text, /(\w+) == "([^"]*)"(?: AND )?/g, having);

const xcuitest = {
  unit: 1,
  window: { x: 0, y: 0, width: WIDTH, height: HEIGHT },
  capabilities: { bundleId: PACKAGE },
  attributes({ kind, id, text = "", typed, box }, index) {
    const label = isField(kind) ? "" : text || null;
    const held = kind === "secure" && typed ? "•".repeat(typed.length) : typed;
    return {
      type: `XCUIElementType${CLASSES[kind][0]}`,
      value: isField(kind) || kind === "text" ? (held ?? text) : null,
      name: id || label || null,
      label,
      enabled: true,
      visible: true,
      accessible: ["text", "button", "icon"].includes(kind) || isField(kind),
      ...box,
      index,
      placeholderValue: isField(kind) ? text : null,
    };
  },
  tag: (attributes) => attributes.type,
  // XPath starts at the application. Only page source has the wrapper.
  searched: (views) => views,
  source: (views) => `<?xml version="1.0" encoding="UTF-8"?><AppiumAUT>${views}</AppiumAUT>`,
  steps: {
    "accessibility id": (value) => `//*${having("name", value)}`,
    id: (value) => `//*${having("name", value)}`,
    "class name": (value) => `//${value}`,
    "-ios predicate string": (value) => predicate(value) && `//*${predicate(value)}`,
    "-ios class chain": (value) =>
      rewrite(value, /\/?(\*\*\/)?(\w+)(?:\[([`$])(.*?)\3\])?/g, (deep, type, quote, test) => {
        const tests = test ? predicate(test) : "";
        return `${deep ? "//" : "/"}${type}${quote === "$" ? `[.//*${tests}]` : tests}`;
      }),
  },
};

const hierarchy = (views) =>
  `<hierarchy index="0" class="hierarchy" rotation="0" width="${WIDTH * SCALE}" height="${HEIGHT * SCALE - SYSTEM_BAR}">${views}</hierarchy>`;
const SELECTED_BY = {
  text: "text",
  resourceId: "resource-id",
  description: "content-desc",
  className: "class",
};

const uiautomator2 = {
  unit: SCALE,
  window: { x: 0, y: 0, width: WIDTH * SCALE, height: HEIGHT * SCALE - SYSTEM_BAR },
  capabilities: {
    appPackage: PACKAGE,
    pixelRatio: `${SCALE}`,
    deviceScreenSize: `${WIDTH * SCALE}x${HEIGHT * SCALE}`,
  },
  attributes({ kind, id, text = "", description, typed, box }, index) {
    const corner = (x, y) => `[${x * SCALE},${y * SCALE}]`;
    return {
      index,
      package: PACKAGE,
      class: CLASSES[kind][1],
      // Some devices give a password away here, so this one does.
      text: typed ?? text,
      "content-desc": description,
      "resource-id": id && `${PACKAGE}:id/${id}`,
      checkable: false,
      checked: false,
      clickable: ["button", "icon", "row"].includes(kind) || isField(kind),
      enabled: true,
      password: kind === "secure",
      bounds: corner(box.x, box.y) + corner(box.x + box.width, box.y + box.height),
      displayed: true,
      hint: isField(kind) ? text : null,
    };
  },
  tag: (attributes) => attributes.class,
  searched: hierarchy,
  source: (views) => `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n${hierarchy(views)}`,
  steps: {
    "accessibility id": (value) => `//*${having("content-desc", value)}`,
    id: (value) => `//*${having("resource-id", value.includes(":id/") ? value : `${PACKAGE}:id/${value}`)}`,
    "class name": (value) => `//${value}`,
    "-android uiautomator": (value) =>
      rewrite(value, /(new UiSelector\(\))?\.(\w+)\("([^"]*)"\)/g, (start, method, text) => {
        return (start ? "//*" : "") + having(SELECTED_BY[method], text);
      }),
  },
};

export const DIALECTS = { xcuitest, uiautomator2 };
