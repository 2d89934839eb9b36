// The builder, driven in headless Chromium as a person would use it.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import { unzipSync } from "fflate";
import { launchBrowser, Sandbox } from "./harness.js";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

const BLOCKER = "One escaped-quote test still fails";
const MARKUP = '<img src="x"><b id="forged">bold</b>';

const browser = await launchBrowser();
after(() => browser.close());

/**
 * A test with a server and a browser profile of its own. Any script error, breach of the content
 * security policy or request to another host fails it.
 * @param {string} name
 * @param {(page: Page, sandbox: Sandbox) => Promise<void>} body
 * @param {BrowserContextOptions} [options]
 */
function scenario(name, body, options) {
  test(name, async (t) => {
    const [sandbox, context] = [new Sandbox(), await browser.newContext(options)];
    t.after(() => Promise.all([context.close(), sandbox.remove()]));
    const [page, address] = [await context.newPage(), new URL(await sandbox.serve())];
    /** @type {string[]} */
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => {
      if (!message.text().startsWith("Failed to load resource")) problems.push(message.text());
    });
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== address.origin) problems.push(request.url());
    });
    await page.goto(address.href);
    await page.getByText("An example to start from").waitFor();
    await body(page, sandbox);
    assert.deepEqual(problems, []);
  });
}

/** @type {(page: Page, name: string) => Promise<void>} */
const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
const input = (page, name) => page.getByRole("textbox", { name });

/** @type {(page: Page, id: string, text: string) => Promise<void>} */
const shows = (page, id, text) => page.locator(`#${id}`, { hasText: text }).waitFor();

/** @type {(page: Page) => Promise<string[]>} */
const figures = (page) => page.locator(".figures dd").allTextContents();

/** @param {Page} page */
async function build(page) {
  await press(page, "Build packet");
  await page.locator("#result").waitFor();
}

/** @type {(page: Page, name: string) => Promise<Buffer>} */
async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await file.path());
}

/** @type {(page: Page, name: string, buffer: Buffer) => Promise<void>} */
async function open(page, name, buffer) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    press(page, "Open a packet"),
  ]);
  await chooser.setFiles({ name, buffer, mimeType: "application/octet-stream" });
}

/** @param {Page} page */
async function assertAccessible(page) {
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const { violations } = await page.evaluate("axe.run({ preload: false })");
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`),
    [],
  );
}

scenario("builds the example, and follows a lower capacity", async (page) => {
  assert.ok(await page.getByText("No packet yet").isVisible());
  await build(page);
  assert.deepEqual(await figures(page), ["514", "129", "1,871"]);
  assert.equal(await page.locator("#steps li").count(), 5);
  assert.equal(await page.locator("#unresolved-text").textContent(), BLOCKER);
  assert.ok(await page.locator("#over").isHidden());
  const preview = await page.locator("#preview").textContent();

  await input(page, "Capacity").fill("100");
  await shows(page, "over", "Over capacity by 29 tokens");
  assert.deepEqual(await figures(page), ["514", "129", "-29"]);
  assert.equal(await page.locator("#preview").textContent(), preview);
  await shows(page, "legend", "Blocker 8.5%");
});

scenario("keeps the draft across a reload and a restart, until Reset", async (page, sandbox) => {
  await input(page, "Objective").fill("Port the lexer");
  await input(page, "Capacity").fill("100");
  await build(page);
  await page.reload();
  await shows(page, "over", "Over capacity");

  await sandbox.stop();
  await input(page, "Blocker").fill("Typed while it was down");
  await shows(page, "failure", "The builder has stopped");
  await page.goto(await sandbox.serve(new URL(page.url()).port));
  await shows(page, "unresolved", "Typed while it was down");
  assert.equal(await input(page, "Objective").inputValue(), "Port the lexer");

  await press(page, "Reset");
  await page.getByText("No packet yet").waitFor();
  assert.equal(await page.evaluate(() => localStorage.length), 0);
  await page.reload();
  await page.getByText("An example to start from").waitFor();
  assert.equal(await input(page, "Blocker").inputValue(), BLOCKER);
  assert.equal(await input(page, "Capacity").inputValue(), "2000");
});

scenario("starts from the example if the draft is damaged", async (page) => {
  await page.evaluate(() => localStorage.setItem("passdown.draft.1", '{"form": 7'));
  await page.reload();
  await page.getByText("An example to start from").waitFor();
  assert.equal(await input(page, "Blocker").inputValue(), BLOCKER);
});

scenario("puts every error beside its field, and can undo Clear", async (page) => {
  await press(page, "Clear");
  await input(page, "Capacity").fill("1.5");
  await press(page, "Build packet");
  await shows(page, "capacity-error", "positive integer");
  const wrong = await page
    .locator('[aria-invalid="true"]')
    .evaluateAll((all) => all.map((e) => e.id));
  assert.deepEqual(wrong, [
    "objective",
    "completed",
    "decisions",
    "files",
    "next_action",
    "capacity",
  ]);
  assert.equal(await page.evaluate(() => document.activeElement?.id), "objective");
  await assertAccessible(page);

  await press(page, "Undo");
  assert.equal(await input(page, "Blocker").inputValue(), BLOCKER);
});

scenario("downloads what the command line writes, and opens the ZIP", async (page, sandbox) => {
  await build(page);
  const zip = await download(page, "ZIP");
  assert.deepEqual(zip, sandbox.run("new", "--example", "--format", "zip"));
  const members = unzipSync(zip);
  const names = { Markdown: "handoff.md", JSON: "handoff.json", "Badger frame": ".badger-handoff" };
  for (const [label, name] of Object.entries(names)) {
    assert.deepEqual(await download(page, label), Buffer.from(members[name] ?? []));
  }

  await press(page, "Clear");
  await open(page, "handoff.zip", zip);
  await page.locator("#result").waitFor();
  assert.deepEqual(await figures(page), ["514", "129", "1,871"]);

  await open(page, "cut.zip", zip.subarray(0, 200));
  await shows(page, "toast", "The ZIP is damaged");
  assert.equal(await input(page, "Blocker").inputValue(), BLOCKER);
});

scenario(
  "copies the redacted packet, by keyboard alone",
  async (page) => {
    await input(page, "Decisions").fill("Use postgres://app:hunter2@db/main");
    await page.keyboard.press("Control+Enter");
    await shows(page, "warnings", "1 secret is redacted");
    for (const key of ["Tab", "ArrowRight", "Tab", "Enter"]) await page.keyboard.press(key);
    await shows(page, "toast", "Copied");
    const copied = JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
    assert.equal(copied.brief.decisions, "Use postgres://app:[REDACTED:password]@db/main");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

scenario("refuses a frame that is too large, and still exports the rest", async (page) => {
  const long = "語".repeat(22_000);
  await input(page, "Transcript").fill(long);
  await build(page);
  await shows(page, "warnings", "Badger accepts at most 65,536");
  assert.ok(await page.getByRole("button", { name: "Badger frame" }).isDisabled());
  assert.equal(JSON.parse(String(await download(page, "JSON"))).brief.transcript, long);
});

scenario("fills the form from a session, whose text stays text", async (page, sandbox) => {
  const turns = [
    { role: "user", content: `Fix the banner, which shows ${MARKUP}` },
    { role: "assistant", content: [{ type: "text", text: "The template does not escape it." }] },
  ];
  const lines = turns.map((message, at) => {
    const ids = { uuid: `u${at}`, parentUuid: at ? "u0" : null, sessionId: "banner" };
    return `${JSON.stringify({ type: message.role, ...ids, cwd: sandbox.project, message })}\n`;
  });
  const store = join(sandbox.home, ".claude", "projects", "project");
  mkdirSync(store, { recursive: true });
  writeFileSync(join(store, "banner.jsonl"), lines.join(""));

  await press(page, "From a session");
  await shows(page, "session-list", MARKUP);
  await assertAccessible(page);
  await page.keyboard.type("banner");
  await page.keyboard.press("Enter");
  await shows(page, "origin", "Claude Code session banner");
  assert.deepEqual(await download(page, "Markdown"), sandbox.run("banner"));

  await press(page, "Show line 1 of the session");
  await shows(page, "record-text", MARKUP);
  await page.keyboard.press("Escape");

  const objective = input(page, "Objective");
  await objective.fill(`${await objective.inputValue()}\nAlso ${MARKUP}`);
  await shows(page, "steps", MARKUP);
  const { items } = JSON.parse(String(await download(page, "JSON")));
  assert.deepEqual([items[0].by, items[0].text], ["author", `Also ${MARKUP}`]);
  assert.deepEqual([items[1].by, items[1].line], ["user", 1]);
  assert.equal(await page.locator('#forged, img[src="x"]').count(), 0);
});

for (const [colorScheme, width] of /** @type {const} */ ([
  ["light", 1280],
  ["dark", 1280],
  ["light", 320],
])) {
  scenario(
    `is accessible in ${colorScheme} at ${width} pixels`,
    async (page) => {
      await assertAccessible(page);
      await press(page, "From a session");
      await page.getByText("A made-up session").click();
      await page.locator("#result").waitFor();
      await input(page, "Capacity").fill("100");
      await shows(page, "over", "Over capacity");
      await assertAccessible(page);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    },
    { colorScheme, viewport: { width, height: 900 } },
  );
}
