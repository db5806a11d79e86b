import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, SCREENS, tabFor, visit, wideTable } from "./browser.js";

const browser = await launch();
after(() => browser.close());

test("the shadow changes sides when a table is scrolled to its end", async (t) => {
  const page = await tabFor(t, browser, SCREENS.phone);
  await visit(page, "02-vector-add");
  await (await wideTable(page)).evaluate((box) => {
    box.scrollLeft = box.scrollWidth;
  });
  await page.locator(".table-wrapper.more-left:not(.more-right)").waitFor();
});

test("the book's title is whole or absent", async (t) => {
  const page = await tabFor(t, browser, SCREENS.wide);
  await visit(page, "introduction");
  const title = page.locator(".menu-title");
  assert.ok(await title.isVisible());
  for (let width = 320; width <= 900; width += 10) {
    await page.setViewportSize({ width, height: 800 });
    const fits = await title.evaluate((box) => box.scrollWidth <= box.clientWidth);
    assert.ok(fits || !(await title.isVisible()), `at ${width} pixels`);
  }
});

test("a lone column of numbers is set right, and one of words left", async (t) => {
  const page = await tabFor(t, browser, SCREENS.wide);
  const alignment = async (name, hasText) => {
    await visit(page, name);
    const cell = page.locator("table.values", { hasText }).locator("td").first();
    return cell.evaluate((cell) => getComputedStyle(cell).textAlign);
  };
  assert.equal(await alignment("10-occupancy", "In each SM"), "end");
  assert.equal(await alignment("03-grids-blocks-threads", "The driver’s answer"), "start");
});

test("the columns of races stay apart on a phone", async (t) => {
  const page = await tabFor(t, browser, SCREENS.phone);
  for (const name of ["scoreboard", "gpus"]) {
    await visit(page, name);
    const gaps = await page.locator(".races td + td, .families td + td:not(:last-child)").evaluateAll((cells) => {
      const ink = (cell) => {
        const range = new Range();
        range.selectNodeContents(cell);
        return range.getBoundingClientRect();
      };
      return cells.map((cell) => ink(cell).left - ink(cell.previousElementSibling).right);
    });
    assert.ok(gaps.length > 0 && Math.min(...gaps) >= 7.5, `${name}: ${gaps}`);
    assert.equal(await page.locator(":is(.races, .families) .more-right").count(), 0, name);
  }
});

test("on a phone each copy button is seen, clear of the code, and copies", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await tabFor(t, browser, { ...SCREENS.phone, permissions });
  await visit(page, "02-vector-add", { unfold: true });
  const faults = await page.locator("main pre:visible").evaluateAll((blocks) =>
    blocks.flatMap((block) => {
      const [button, code] = [".clip-button", "code"].map((s) => block.querySelector(s));
      const [a, b] = [button, code].map((part) => part.getBoundingClientRect());
      const seen = button.checkVisibility({ opacityProperty: true, visibilityProperty: true });
      const clear = a.bottom <= b.top || a.left >= b.right;
      return seen && clear ? [] : [code.textContent.slice(0, 40)];
    }),
  );
  assert.deepEqual(faults, []);
  const listing = page.locator(".listing").first();
  await listing.getByRole("button", { name: "Copy" }).tap();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied, await listing.locator("pre > code").textContent());
});

test("the keyboard reaches a copy button, and sees it", async (t) => {
  const page = await tabFor(t, browser, SCREENS.wide);
  await visit(page, "02-vector-add");
  await page.locator(".listing pre > code").first().focus();
  await page.keyboard.press("Shift+Tab");
  await page.waitForFunction(() =>
    document.querySelector(".clip-button:focus")?.checkVisibility({ opacityProperty: true }),
  );
});
