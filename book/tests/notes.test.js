import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, SCREENS, tabFor, unlessFresh, visit } from "./browser.js";

const browser = await launch();
after(() => browser.close());

for (const [screen, action] of [["wide", "hover"], ["phone", "tap"]]) {
  const skip = unlessFresh("18-scan");
  test(`a number in a claim shows the test, then its source: ${action}`, { skip }, async (t) => {
    const page = await tabFor(t, browser, SCREENS[screen]);
    await visit(page, "18-scan");
    await page.locator(".claim", { hasText: /^[\d.]+%$/ }).first()[action]();
    const note = await page.getByRole("tooltip").innerText();
    assert.match(note, /^True on the H200\n.*\nTest: [^]*\nRecorded on the H200$/);
  });
}

const skip = unlessFresh("12-memory-hierarchy");
test("a test of several parts is a list, in the record's words", { skip }, async (t) => {
  const page = await tabFor(t, browser, SCREENS.wide);
  await visit(page, "12-memory-hierarchy");
  await page.locator(".claim", { hasText: "a narrow extra step" }).first().hover();
  const items = await page.locator("#source-note .item").allInnerTexts();
  assert.ok(items.length > 1);
  for (const item of items) assert.match(item, /^Holds: [^/]+\. Measured: [^/]+$/);
});

test("every note is on the screen, and clear of its words", async (t) => {
  const viewport = { width: 375, height: 560 };
  const page = await tabFor(t, browser, { ...SCREENS.phone, viewport });
  for (const name of ["02-vector-add", "12-memory-hierarchy"]) {
    await visit(page, name, { unfold: true });
    const astray = await page.locator(".claim").evaluateAll((claims) =>
      claims.flatMap((claim) =>
        ["start", "center", "end"].flatMap((block) => {
          claim.blur();
          claim.scrollIntoView({ block });
          claim.focus({ preventScroll: true });
          const words = claim.getBoundingClientRect();
          const note = document.querySelector("#source-note").getBoundingClientRect();
          const fits =
            note.height > 0 && note.top >= 0 && note.bottom <= innerHeight &&
            note.left >= 0 && note.right <= innerWidth &&
            (note.bottom <= words.top || note.top >= words.bottom);
          return fits ? [] : [`${claim.id} at the ${block}`];
        }),
      ),
    );
    assert.deepEqual(astray, [], name);
  }
});

test("the keyboard scrolls a note that is too long for the screen", async (t) => {
  const page = await tabFor(t, browser, { viewport: { width: 375, height: 400 } });
  await visit(page, "02-vector-add");
  await page.locator(".claim", { hasText: /loses\s+at every size/ }).focus();
  await page.keyboard.press("ArrowDown");
  assert.ok(await page.getByRole("tooltip").evaluate((note) => note.scrollTop > 0));
});

test("the mouse can reach a note, across other words", async (t) => {
  const page = await tabFor(t, browser, SCREENS.wide);
  await page.clock.install({ time: 0 });
  await visit(page, "13-coalescing");
  await page.clock.pauseAt(3_600_000);
  const [number, note] = [page.locator("p > .value").first(), page.getByRole("tooltip")];
  await number.evaluate((number) => number.scrollIntoView({ block: "center" }));
  await number.hover();
  const text = await note.innerText();
  const { x, y, width, height } = await note.boundingBox();
  await page.mouse.move(x + width - 10, y + height / 2, { steps: 30 });
  await page.clock.runFor(5000);
  assert.equal(await note.innerText(), text);

  await page.mouse.move(x + width / 2, y + height + 200);
  assert.equal(await number.getAttribute("aria-describedby"), null);

  // A mouse that stops short was not going there.
  await number.hover();
  await page.mouse.move(x + width - 10, y - 3);
  assert.notEqual(await number.getAttribute("aria-describedby"), null);
  await page.clock.runFor(5000);
  assert.equal(await number.getAttribute("aria-describedby"), null);
});
