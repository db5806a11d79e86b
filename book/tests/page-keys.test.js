import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, SCREENS, tabFor, visit, wideTable } from "./browser.js";

const browser = await launch();
after(() => browser.close());

/** Opens a page whose neighbours are fragments, so that a turn shows at once. */
async function open(t, name, screen = SCREENS.wide) {
  const page = await tabFor(t, browser, screen);
  await visit(page, name);
  await page.locator(".nav-chapters").evaluateAll((links) => {
    for (const link of links) link.href = `#${link.matches(".next") ? "on" : "back"}`;
  });
  return {
    page,
    /** Presses Left and Right, and lists the turns that they made. */
    async turns() {
      const turns = [];
      for (const key of ["ArrowLeft", "ArrowRight"]) {
        await page.evaluate(() => history.replaceState(null, "", location.pathname));
        await page.keyboard.press(key);
        turns.push(await page.evaluate(() => location.hash));
      }
      return turns.filter(Boolean);
    },
  };
}

for (const [name, parts] of Object.entries({
  "03-grids-blocks-threads": [".index-explorer .board", ".index-explorer .key"],
  "05-machine-code": [".stages .cuda [data-line]", ".stages .label"],
  "07-where-blocks-run": [".block-replay button", ".block-replay .plot"],
  "08-warps-divergence": [".mask-stepper .history", ".mask-stepper legend"],
  "10-occupancy": [".sm-filler .chip", ".table-wrapper", "main pre > code"],
  "13-coalescing": [".sector-map .sector", ".sector-map label span"],
  "14-shared-memory": [".bank-map .passes"],
  "16-predict-then-profile": [".roofline svg"],
})) {
  test(`arrows turn the page from the prose alone: ${name}`, async (t) => {
    const { page, turns } = await open(t, name);
    for (const part of parts) {
      await page.locator(`${part}:visible`).first().click();
      assert.deepEqual(await turns(), [], part);
    }
    await page.locator("main > p").first().click({ position: { x: 2, y: 8 } });
    assert.deepEqual(await turns(), ["#back", "#on"]);
  });
}

test("the keyboard's focus decides too", async (t) => {
  const { page, turns } = await open(t, "05-machine-code");
  await page.locator(".stages .cuda [data-line]").first().focus();
  assert.deepEqual(await turns(), []);
  await page.locator("main > p > a").first().focus();
  assert.deepEqual(await turns(), ["#back", "#on"]);
});

test("an arrow scrolls a table that is too wide", async (t) => {
  const { page } = await open(t, "02-vector-add", SCREENS.phone);
  await (await wideTable(page)).press("ArrowRight");
  await page.locator(".table-wrapper.more-left").waitFor();
});

test("a panel that is added later keeps its arrows", async (t) => {
  const { page, turns } = await open(t, "02-vector-add");
  await page.locator("main").evaluate((main) => {
    main.innerHTML = `<div class="live-panel"><p>Output</p>
      <button onclick="this.remove()">Stop</button></div>`;
  });
  await page.locator(".live-panel p").click();
  assert.deepEqual(await turns(), []);
  await page.locator(".live-panel button").press("Enter");
  assert.deepEqual(await turns(), []);
});
