// Opens the built book from file:// in a headless browser.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const BOOK = fileURLToPath(new URL("../../target/book", import.meta.url));

export const SCREENS = {
  wide: { viewport: { width: 1280, height: 900 } },
  phone: { viewport: { width: 375, height: 800 }, hasTouch: true },
};

export const THEMES = ["light", "dark"];

/**
 * The path of the program that an environment variable names, or else of the
 * usual one on PATH.
 * @param {string} variable
 * @param {string} usual
 */
function program(variable, usual) {
  const name = process.env[variable] || usual;
  const found = (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.resolve(folder, name))
    .concat(path.resolve(name))
    .find(existsSync);
  if (!found) {
    throw new Error(
      `${name} was not found. Install ${usual}, or set ${variable} to its path.`,
    );
  }
  return found;
}

export const launch = () =>
  chromium.launch({ executablePath: program("CHROMIUM", "chromium") });

export const launchFirefox = () =>
  firefox.launch({
    // This channel drives a stock Firefox, by WebDriver BiDi. Playwright is held
    // at 1.64, since 1.65 needs a command that Firefox ESR 153 lacks.
    channel: "moz-firefox",
    executablePath: program("FIREFOX", "firefox-esr"),
    // Or it would fetch settings and updates of its own.
    firefoxUserPrefs: { "network.dns.disabled": true, "network.proxy.type": 0 },
  });

/** The folders of other GPUs' editions, such as "gpu/rtx-4090/". */
export function otherEditions() {
  const folder = path.join(BOOK, "gpu");
  const gpus = existsSync(folder) ? readdirSync(folder) : [];
  return gpus.map((gpu) => `gpu/${gpu}/`);
}

/** The names of an edition's pages, such as "01-hello-gpu". */
export function pages(edition = "") {
  if (!existsSync(path.join(BOOK, "index.html"))) {
    throw new Error("The book is not built. Run scripts/book first.");
  }
  const mdBooksOwn = ["404", "index", "print", "toc"];
  return readdirSync(path.join(BOOK, edition))
    .filter((file) => file.endsWith(".html"))
    .map((file) => path.parse(file).name)
    .filter((name) => !mdBooksOwn.includes(name))
    .map((name) => edition + name);
}

/**
 * Why a test of these pages' verdicts must be skipped, or false. A claim has
 * none until its chapter's record is fresh.
 * @param {string[]} names
 */
export function unlessFresh(...names) {
  const stale = names.find((name) => {
    const file = path.join(BOOK, `${name}.html`);
    const warning = /<p class="banner"|record of this chapter is (stale|missing)/;
    return !existsSync(file) || warning.test(readFileSync(file, "utf8"));
  });
  return stale !== undefined && `the record behind ${stale} is not fresh`;
}

/** @param {string} name */
export const address = (name) =>
  pathToFileURL(path.join(BOOK, `${name}.html`)).href;

/**
 * A new tab, and a list that collects its errors and its attempts to use the
 * network, which are blocked.
 * @param {import("playwright-core").Browser} browser
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function newTab(browser, options) {
  const page = await browser.newPage({ ...options, offline: true });
  page.setDefaultTimeout(20_000);
  /** @type {string[]} */
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(`error: ${error.message}`));
  page.on("console", (message) => {
    if (message.type() === "error") {
      complaints.push(`console: ${message.text()} ${message.location().url}`);
    }
  });
  page.on("request", (request) => {
    if (!/^(file|data|blob):/.test(request.url())) {
      complaints.push(`network: ${request.url()}`);
    }
  });
  return { page, complaints };
}

/**
 * A tab that lasts for one test, which fails if the page complains.
 * @param {import("node:test").TestContext} t
 * @param {import("playwright-core").Browser} browser
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function tabFor(t, browser, options) {
  const { page, complaints } = await newTab(browser, options);
  t.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  return page;
}

/**
 * Loads a page and waits until its layout is final.
 * @param {import("playwright-core").Page} page
 * @param {string} name
 * @param {{ unfold?: boolean }} options
 */
export async function visit(page, name, { unfold = false } = {}) {
  await page.goto(address(name));
  await page.evaluate(async (unfold) => {
    for (const fold of document.querySelectorAll("main details")) {
      fold.open ||= unfold;
    }
    // Layout is what starts the fonts loading.
    document.body.getBoundingClientRect();
    await document.fonts.ready;
  }, unfold);
}

/**
 * A table on show that is too wide for a phone. Which of them are so of
 * themselves depends on the digits in the records.
 * @param {import("playwright-core").Page} page
 */
export async function wideTable(page) {
  await page.addStyleTag({ content: "main table { min-width: 600px }" });
  await page.setViewportSize({ width: 360, height: 800 });
  return page.locator(".table-wrapper.more-right:visible").first();
}
