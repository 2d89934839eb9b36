// Takes the picture that the documentation shows.

import { fileURLToPath } from "node:url";
import { launchBrowser, Sandbox } from "./harness.js";

const [browser, sandbox] = [await launchBrowser(), new Sandbox()];
try {
  const viewport = { width: 1280, height: 1010 };
  const page = await browser.newPage({ viewport, deviceScaleFactor: 1.5 });
  await page.goto(await sandbox.serve());
  await page.getByText("An example to start from").waitFor();
  await page.getByLabel("Capacity in tokens").fill("200");
  await page.getByRole("button", { name: "Build packet" }).click();
  await page.locator("#result").waitFor();
  await page.screenshot({
    path: fileURLToPath(new URL("../../docs/builder.png", import.meta.url)),
  });
} finally {
  await browser.close();
  await sandbox.remove();
}
