import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, otherEditions, SCREENS, tabFor, unlessFresh, visit } from "./browser.js";

const browser = await launch();
after(() => browser.close());

test("a claim's note gives its scope and its test", async (t) => {
  const page = await tabFor(t, browser, SCREENS.wide);
  await visit(page, "introduction");
  await page.locator("#claim-1").focus();
  const note = await page.getByRole("tooltip").innerText();
  assert.match(note, /on the H200\nScope: every NVIDIA GPU\nTest: /);
});

for (const edition of otherEditions()) {
  test(`a listed difference leads to a calm remark: ${edition}`, async (t) => {
    const page = await tabFor(t, browser, SCREENS.phone);
    await visit(page, `${edition}gpus`, { unfold: true });
    const gpu = await page.getByLabel("The GPU whose numbers are shown").inputValue();
    const figure = page.locator("small.differs", { hasText: `On the ${gpu}:` });
    const links = page.locator(".disputes li", { has: figure }).getByRole("link");
    if ((await links.count()) === 0) return t.skip("no claim differs on this GPU");

    await links.first().click();
    const remark = page.locator(".claim.differs:target + .verdict");
    assert.match(await remark.textContent(), /^\(.*this GPU.*\)$/);
    const fill = await remark.evaluate((mark) => getComputedStyle(mark).backgroundColor);
    assert.equal(fill, "rgba(0, 0, 0, 0)");
  });
}

const H100 = "gpu/h100-80gb-hbm3/";
const skip = unlessFresh(`${H100}16-predict-then-profile`, `${H100}21-softmax`);

test("on the H100, remarks say what was expected and what falls", { skip }, async (t) => {
  const page = await tabFor(t, browser, SCREENS.wide);
  const marked = async (name, words) => {
    await visit(page, H100 + name);
    return page.locator(".differs", { hasText: words }).locator("+ .verdict").innerText();
  };
  assert.match(
    await marked("16-predict-then-profile", /lies under the\s+roof/),
    /^\(on the H200; the text expects a factor of at least 1.20×, but this GPU gives/,
  );
  assert.match(
    await marked("21-softmax", "within a factor of two"),
    /the text expects a gap of at most 2×, but this GPU gives [\d.]+×\)$/,
  );
  assert.equal(
    await marked("21-softmax", "on an idle GPU"),
    "(this follows on the H200, but not on this GPU)",
  );
  await page.locator(".conclusion").focus();
  assert.match(await page.getByRole("tooltip").innerText(), /“within a factor of two/);
});
