// Runs `passdown ui` in a scratch home, and Chromium against it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const PASSDOWN =
  process.env.PASSDOWN ?? fileURLToPath(new URL("../../target/debug/passdown", import.meta.url));

export function launchBrowser() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const folders = (process.env.PATH ?? "").split(delimiter);
  const installed = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? installed.find((path) => existsSync(path));
  if (!executablePath) throw new Error("install Chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A home and a project of their own, so that no test can see the real ones. */
export class Sandbox {
  root = realpathSync(mkdtempSync(join(tmpdir(), "passdown-page-")));
  home = join(this.root, "home");
  project = join(this.root, "project");
  options = { cwd: this.project, env: { HOME: this.home, USERPROFILE: this.home } };
  /** @type {import("node:child_process").ChildProcess | null} */
  server = null;

  constructor() {
    mkdirSync(this.home);
    mkdirSync(this.project);
  }

  /** @param {...string} args */
  run(...args) {
    return execFileSync(PASSDOWN, args, { ...this.options, stdio: "pipe" });
  }

  /** Starts the builder, and returns its address. */
  async serve(port = "0") {
    const server = spawn(PASSDOWN, ["ui", "--no-open", "--port", port], this.options);
    this.server = server;
    for await (const line of createInterface(server.stdout)) return line;
    throw new Error("passdown ui printed no address");
  }

  async stop() {
    if (this.server?.kill()) await once(this.server, "exit");
    this.server = null;
  }

  async remove() {
    await this.stop();
    rmSync(this.root, { recursive: true });
  }
}
