// The markup of each component library. `data-control` marks the element whose box is the label.
// A checkbox, radio or switch is often a pseudo-element, so its label is the ink inside a wrapper.

import { between, chance, maybe, pick } from "./random.js";
import { value, words } from "./words.js";

/**
 * @typedef {object} Library
 * @property {(content: string) => string} button
 * @property {() => string} field
 * @property {() => string} dropdown
 * @property {() => string} [area] a field of several lines
 * @property {() => string} [checkbox]
 * @property {() => string} [radio]
 * @property {() => string} [switch]
 * @property {(text: string) => string} [badge]
 * @property {(text: string) => string} [notice]
 * @property {string} [table] its classes
 * @property {boolean} [lightOnly] whether it needs a light page
 */

const disabled = () => maybe(0.06, " disabled");
/** @param {string} classes separated by commas */
const oneOf = (classes) => pick(classes.split(","));

/** @type {(classes: string, more?: string) => (content: string) => string} */
export const button =
  (classes, more = "") =>
  (content) =>
    `<button data-control=button class="${oneOf(classes)}" ${more}${disabled()}>${content}</button>`;

/** @type {(classes: string, more?: string) => string} */
export function input(classes, more = "") {
  const type = chance(0.8) ? "text" : pick(["password", "date", "number", "search", "time"]);
  const content = pick(["", `placeholder="${words(1, 3)}"`, `value="${value()}"`]);
  return `<input data-control=field type=${type} class="${oneOf(classes)}" ${content} ${more}${disabled()}>`;
}

/** @type {(classes: string, more?: string) => string} */
export function textarea(classes, more = "") {
  const text = maybe(0.5, words(2, 30));
  return `<textarea data-control=field rows=${between(2, 9)} class="${classes}" ${more}>${text}</textarea>`;
}

/** @type {(classes: string, more?: string) => string} */
export function select(classes, more = "") {
  const shown = chance(0.85) ? value() : pick(["", "--", "------"]);
  return `<select data-control=dropdown class="${oneOf(classes)}" ${more}${disabled()}><option>${shown}</select>`;
}

/** @type {(type: string, classes?: string, more?: string) => string} */
export const tick = (type, classes = "", more = "") =>
  `<input type=${type} class="${classes}" ${more}${maybe(0.4, " checked")}${disabled()}>`;

/** @type {(tag: string, classes: string) => (text: string) => string} */
const box = (tag, classes) => (text) => `<${tag} class="${oneOf(classes)}">${text}</${tag}>`;

/** @type {(prefix: string, tones: string, suffixes?: string) => string} */
const variants = (prefix, tones, suffixes = "") =>
  tones
    .split(",")
    .flatMap((tone) => suffixes.split(",").map((suffix) => `${prefix}${tone} ${suffix}`))
    .join();

/** @type {(make: (type: string) => string) => Pick<Library, "checkbox" | "radio">} */
const ticks = (make) => ({ checkbox: () => make("checkbox"), radio: () => make("radio") });

/** @type {(fields: string, dropdowns?: string, areas?: string) => Pick<Library, "field" | "dropdown" | "area">} */
const entries = (fields, dropdowns = fields, areas = fields.split(",")[0]) => ({
  field: () => input(fields),
  dropdown: () => select(dropdowns),
  area: () => textarea(areas),
});

const TONES = "primary,success,info,warning,danger";

/** @type {Library} */
const bootstrap5 = {
  button: button(
    variants(
      "btn btn-",
      `${TONES},secondary,light,dark,outline-primary,outline-secondary,outline-danger`,
      ",,btn-sm,btn-lg,rounded-pill,dropdown-toggle",
    ),
  ),
  ...entries(
    "form-control,form-control,form-control form-control-sm,form-control form-control-lg,form-control is-invalid",
    "form-select,form-select form-select-sm",
  ),
  ...ticks((type) => tick(type, "form-check-input")),
  switch: () => `<div class="form-check form-switch">${tick("checkbox", "form-check-input")}</div>`,
  badge: box("span", variants("badge text-bg-", TONES, ",rounded-pill")),
  notice: box("div", variants("alert alert-", TONES)),
  table: "table,table table-bordered,table table-striped table-sm",
};

/** @type {Library} */
const bootstrap3 = {
  button: button(variants("btn btn-", `${TONES},default,default,default`, ",,btn-sm,btn-lg,btn-xs")),
  ...entries("form-control,form-control input-sm,form-control input-lg"),
  badge: box("span", `badge,${variants("label label-", TONES)}`),
  notice: box("div", `well,${variants("alert alert-", TONES)}`),
  table: "table,table table-bordered,table table-striped table-condensed",
};

/** @type {Library} */
const classless = { button: button(""), ...entries("") };

/** @type {(material: boolean) => Library} */
function onsen(material) {
  /** @param {string} name such as `checkbox__input` */
  const part = (name) => (material ? `${name} ${name.replace(/(__|$)/, "--material$1")}` : name);
  /** @type {(type: string, name: string) => string} */
  const mark = (type, name) =>
    `<label class="${part(name)}">${tick(type, part(`${name}__input`))}
     <div class="${part(`${name}__checkmark`)}"></div></label>`;
  return {
    lightOnly: true,
    button: button(material ? "button button--material" : "button,button button--outline,button button--cta"),
    field: () =>
      input(material ? "text-input text-input--material" : "text-input text-input--underbar,search-input"),
    dropdown: () => select(`select-input select-input--${material ? "material" : "underbar"}`),
    area: () => textarea("textarea"),
    checkbox: () => mark("checkbox", "checkbox"),
    radio: material ? () => mark("radio", "radio-button") : undefined,
    switch: () =>
      `<label class="${part("switch")}">${tick("checkbox", part("switch__input"))}
       <div class="${part("switch__toggle")}"><div class="${part("switch__handle")}"></div></div></label>`,
    badge: box("span", part("notification")),
  };
}

/** @param {string} kind */
const elementTick = (kind) =>
  `<label class=el-${kind}><span class="el-${kind}__input${maybe(0.4, " is-checked")}">
   <span class=el-${kind}__inner></span></span></label>`;

/** @type {Record<string, Library>} */
export const LIBRARIES = {
  bootstrap5,
  bootswatch5: bootstrap5,
  bootstrap3,
  bootswatch3: bootstrap3,
  water: classless,
  milligram: { ...classless, button: button(",button-outline"), lightOnly: true },
  pico: {
    ...classless,
    button: button(",secondary,contrast,outline,outline secondary"),
    switch: () => tick("checkbox", "", "role=switch"),
  },
  bulma: {
    button: button(variants("button is-", `${TONES},normal,light,link`, ",is-small,is-rounded,is-outlined")),
    ...entries("input,input is-small,input is-rounded,input is-danger", "", "textarea"),
    dropdown: () => `<div class="select ${oneOf(",is-small,is-rounded")}">${select("")}</div>`,
    badge: box("span", variants("tag is-", TONES)),
    notice: box("div", variants("notification is-", TONES, ",is-light")),
    table: "table,table is-bordered",
  },
  foundation: {
    button: button(variants("button ", ",secondary,success,alert", ",small,tiny,hollow")),
    ...entries(""),
    switch: () =>
      `<div class="switch ${oneOf("tiny,small")}">${tick("checkbox", "switch-input")}
       <label class=switch-paddle></label></div>`,
    badge: box("span", "label,label alert"),
    notice: box("div", "callout primary,callout warning"),
  },
  uikit: {
    lightOnly: true,
    button: button(variants("uk-button uk-button-", "default,primary,secondary,danger", ",uk-button-small")),
    ...entries("uk-input,uk-input uk-form-small", "uk-select,uk-select uk-form-small", "uk-textarea"),
    ...ticks((type) => tick(type, `uk-${type}`)),
    badge: box("span", "uk-badge,uk-label"),
    notice: box("div", "uk-alert uk-alert-primary,uk-alert uk-alert-danger"),
    table: "uk-table uk-table-divider",
  },
  materialize: {
    lightOnly: true,
    button: button(variants("btn", ",-small,-large", ",red,blue,indigo")),
    ...entries("", "browser-default", "materialize-textarea"),
    ...ticks((type) => `<label>${tick(type, oneOf("filled-in with-gap,filled-in"))}<span></span></label>`),
    switch: () => `<div class=switch><label>${tick("checkbox")}<span class=lever></span></label></div>`,
    table: ",striped",
  },
  mui: {
    lightOnly: true,
    button: button(variants("mui-btn mui-btn--raised mui-btn--", "primary,danger,accent,small")),
    field: () => `<div class=mui-textfield>${input("")}</div>`,
    dropdown: () => `<div class=mui-select>${select("")}</div>`,
    table: "mui-table mui-table--bordered",
  },
  semantic: {
    lightOnly: true,
    button: button(variants("ui button ", ",primary,red,green,basic,secondary", ",mini,small,compact")),
    field: () => `<div class="ui form">${input("")}</div>`,
    area: () => `<div class="ui form">${textarea("")}</div>`,
    dropdown: () => `<div class="ui form">${select("")}</div>`,
    radio: () => `<div class="ui radio checkbox">${tick("radio")}<label></label></div>`,
    switch: () => `<div class="ui toggle checkbox">${tick("checkbox")}<label></label></div>`,
    badge: box("span", "ui mini label,ui tiny red circular label"),
    notice: box("div", "ui message,ui info message"),
    table: "ui celled table",
  },
  pure: {
    lightOnly: true,
    button: button("pure-button,pure-button pure-button-primary"),
    field: () => `<div class=pure-form>${input(",pure-input-rounded,pure-input-1")}</div>`,
    dropdown: () => `<div class=pure-form>${select("")}</div>`,
    table: "pure-table,pure-table pure-table-bordered",
  },
  carbon: {
    lightOnly: true,
    button: button(variants("bx--btn bx--btn--", "primary,secondary,tertiary,danger", ",bx--btn--sm")),
    ...entries("bx--text-input", "", "bx--text-area"),
    dropdown: () =>
      `<div class=bx--select-input__wrapper style=width:fit-content>${select("bx--select-input")}
       <svg class=bx--select__arrow width=16 height=16><path d="M8 11 3 6l.7-.7L8 9.6l4.3-4.3.7.7z"/></svg></div>`,
    checkbox: () => `${tick("checkbox", "bx--checkbox")}<label class=bx--checkbox-label></label>`,
    radio: () =>
      `${tick("radio", "bx--radio-button")}<label class=bx--radio-button__label>
       <span class=bx--radio-button__appearance></span></label>`,
    badge: box("span", variants("bx--tag bx--tag--", "red,blue,gray")),
    table: "bx--data-table",
  },
  "onsen-ios": onsen(false),
  "onsen-material": onsen(true),
  spectre: {
    lightOnly: true,
    button: button(variants("btn ", ",btn-primary,btn-success,btn-error", ",btn-sm,btn-lg")),
    ...entries("form-input,form-input input-sm", "form-select,form-select select-sm"),
    ...ticks((type) => `<label class=form-${type}>${tick(type)}<i class=form-icon></i></label>`),
    switch: () => `<label class=form-switch>${tick("checkbox")}<i class=form-icon></i></label>`,
    badge: box("span", "label,label label-primary label-rounded"),
    notice: box("div", "toast toast-primary,toast toast-warning"),
    table: "table,table table-striped",
  },
  primer: {
    lightOnly: true,
    button: button(variants("btn ", ",btn-primary,btn-danger,btn-outline", ",btn-sm")),
    ...entries("form-control,form-control input-sm,form-control input-block", "form-select"),
    badge: box("span", "Counter,Label Label--accent"),
    notice: box("div", "flash,flash flash-warn"),
  },
  element: {
    lightOnly: true,
    button: button(
      variants("el-button el-button--", `${TONES},default`, ",is-plain,is-round,el-button--small"),
    ),
    ...entries("el-input__inner", "el-input__inner", "el-textarea__inner"),
    dropdown: () => select("el-input__inner", "style=appearance:auto"),
    ...ticks(elementTick),
    switch: () =>
      `<div class="el-switch${maybe(0.5, " is-checked")}"><span class=el-switch__core></span></div>`,
    badge: box("span", "el-tag el-tag--mini,el-badge__content el-badge__content--danger"),
    notice: box("div", "el-alert el-alert--success is-light"),
  },
};
