// An Appium driver with no device. It shows the screen that a test sketches, in either dialect,
// and notes what is asked of it and where it is tapped. Its web view is a real Chromium.

import { DOMParser } from "@xmldom/xmldom";
import { BaseDriver, errors, JWProxy } from "appium/driver.js";
import { util } from "appium/support.js";
import xpath from "xpath";
import { DIALECTS } from "./dialects.js";
import { escapeXml, layOut, paint } from "./screen.js";

const NATIVE = "NATIVE_APP";
const WEB_VIEW = "WEBVIEW_com.example.shop";

export class SketchDriver extends BaseDriver {
  static executeMethodMap = {
    "mobile: show": { command: "show", params: { required: ["screen"], optional: ["afterCommand"] } },
    "mobile: takeLog": { command: "takeLog" },
  };

  desiredCapConstraints = {
    dialect: { presence: true, inclusion: Object.keys(DIALECTS) },
    webView: { isObject: true },
  };
  context = NATIVE;
  generation = 0;
  notes = { commands: [], taps: [] };

  async createSession(...requested) {
    const [id, capabilities] = await super.createSession(...requested);
    this.dialect = DIALECTS[capabilities.dialect];
    this.locatorStrategies = ["xpath", ...Object.keys(this.dialect.steps)];
    await this.show({ kind: "window" });
    return [id, { ...capabilities, ...this.dialect.capabilities }];
  }

  async deleteSession() {
    await this.browser?.command("", "DELETE");
    await super.deleteSession();
  }

  async executeCommand(command, ...parameters) {
    this.notes.commands.push(command);
    const answer = await super.executeCommand(command, ...parameters);
    if (this.next?.afterCommand === command) await this.show(this.next.screen);
    return answer;
  }

  async execute(script, parameters) {
    return await this.executeMethod(script, parameters);
  }

  /** Shows a screen now, or once a command of that name has been answered. */
  async show(screen, afterCommand) {
    this.next = afterCommand && { screen, afterCommand };
    if (afterCommand) return;
    this.widgets = layOut(screen);
    this.generation += 1;
    this.picture = null;
  }

  /** What was asked, tapped and typed since the last call. */
  async takeLog() {
    const { commands, taps, typed } = this.notes;
    this.notes = { commands: [], taps: [] };
    return { commands: commands.slice(0, -1), taps, typed };
  }

  /** What a canvas holds is painted, and is in no source. */
  xml(widget, numbered, index = 0) {
    const attributes = this.dialect.attributes(widget, index);
    const tag = this.dialect.tag(attributes);
    if (numbered) attributes.number = this.widgets.indexOf(widget);
    const given = Object.entries(attributes).filter(([, value]) => value !== null && value !== undefined);
    const children = widget.kind === "canvas" ? [] : (widget.children ?? []);
    const inside = children.map((child, place) => this.xml(child, numbered, place)).join("\n");
    return `<${tag} ${given.map(([name, value]) => `${name}="${escapeXml(value)}"`).join(" ")}>${inside}</${tag}>`;
  }

  async getPageSource() {
    return this.dialect.source(this.xml(this.widgets[0], false));
  }

  async getScreenshot() {
    this.picture ??= await paint(this.widgets);
    return this.picture;
  }

  async getWindowRect() {
    return this.dialect.window;
  }

  widget(element) {
    const [generation, number] = element.split("-").map(Number);
    if (generation !== this.generation) throw new errors.StaleElementReferenceError();
    return this.widgets[number];
  }

  search(strategy, selector, parent) {
    const steps = strategy === "xpath" ? selector : this.dialect.steps[strategy](selector);
    if (!steps) throw new errors.InvalidSelectorError(`The sketch driver cannot read ${selector}`);
    const views = this.dialect.searched(this.xml(this.widgets[0], true));
    const document = new DOMParser().parseFromString(views, "text/xml");
    const number = parent && this.widgets.indexOf(this.widget(parent));
    const root = parent ? xpath.select1(`//*[@number=${number}]`, document) : document;
    const found = xpath.select(strategy === "xpath" ? steps : `.${steps}`, root);
    return found.map((node) => util.wrapElement(`${this.generation}-${node.getAttribute("number")}`));
  }

  async findElOrEls(strategy, selector, multiple, parent) {
    let found = [];
    try {
      await this.implicitWaitForCondition(async () => {
        found = this.search(strategy, selector, parent);
        return found.length > 0;
      });
    } catch (error) {
      if (!error.message.includes("Condition unmet")) throw error;
      if (this.implicitWaitMs > 0) this.notes.commands.push("waitedInVain");
    }
    if (!multiple && !found.length) throw new errors.NoSuchElementError();
    return multiple ? found : found[0];
  }

  async getElementRect(element) {
    const sides = Object.entries(this.widget(element).box);
    return Object.fromEntries(sides.map(([side, points]) => [side, points * this.dialect.unit]));
  }

  async getAttribute(name, element) {
    const attributes = this.dialect.attributes(this.widget(element), 0);
    if (!(name in attributes)) throw new errors.UnknownError(`The attribute '${name}' is unknown`);
    return attributes[name]?.toString() ?? null;
  }

  async setValue(text, element) {
    this.widget(element).typed = [text].flat().join("");
    this.picture = null;
  }

  async click(element) {
    this.notes.taps.push({ on: this.widget(element).key, by: "element" });
  }

  async performActions(sources) {
    for (const { actions, parameters } of sources) {
      let point = {};
      for (const action of actions) {
        if (action.type === "keyDown" && this.focused) {
          this.focused.typed = (this.focused.typed ?? "") + action.value;
          this.notes.typed = { [this.focused.key]: this.focused.typed };
          this.picture = null;
        }
        if (action.type === "pointerMove") point = action;
        if (action.type !== "pointerUp") continue;
        const [x, y] = [point.x / this.dialect.unit, point.y / this.dialect.unit];
        const isUnder = ({ box }) =>
          x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
        this.focused = this.widgets.findLast(isUnder);
        this.notes.taps.push({ on: this.focused?.key, by: parameters.pointerType });
      }
    }
  }

  async releaseActions() {}

  async getContexts() {
    return [NATIVE, WEB_VIEW];
  }

  async getCurrentContext() {
    return this.context;
  }

  /** A web view's commands go to chromedriver, as they do from UiAutomator2. */
  async setContext(name) {
    if (name === WEB_VIEW && !this.browser) {
      const { port, capabilities } = this.opts.webView;
      this.browser = new JWProxy({ server: "127.0.0.1", port, log: this.log });
      await this.browser.command("/session", "POST", { capabilities: { alwaysMatch: capabilities } });
    }
    this.context = name;
  }

  canProxy() {
    return true;
  }

  proxyActive() {
    return this.context === WEB_VIEW;
  }

  getProxyAvoidList() {
    return ["GET", "POST"].map((method) => [method, /\/contexts?$/]);
  }

  async proxyReqRes(request, response) {
    await this.browser.proxyReqRes(request, response);
  }
}
