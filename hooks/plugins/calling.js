// Written by `memtend install-hooks`. With `--uninstall`, the same command takes it out.
import { execFile } from "node:child_process";
import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import path from "node:path";

// Resolves to what memtend has to say. If it is missing, slow or broken, that is nothing.
function callMemtend(gitArguments, payload, seconds) {
  return new Promise((resolve) => {
    try {
      const options = { timeout: seconds * 1000, windowsHide: true };
      const child = execFile("git", gitArguments, options, (error, output) => resolve(error ? "" : output.trim()));
      child.stdin.on("error", () => {});
      child.stdin.end(JSON.stringify(payload));
      // A child that keeps the pipe open would hold the callback back.
      setTimeout(resolve, seconds * 1000, "").unref();
    } catch {
      resolve("");
    }
  });
}

// `memtend doctor` starts the agent with this variable.
function proveLoaded() {
  if (process.env.MEMTEND_PROOF) writeFileSync(process.env.MEMTEND_PROOF, "loaded");
}

const joined = (...texts) => texts.filter(Boolean).join("\n");

// A session can last for days, and a briefing says what day it is.
const today = () => new Date().toDateString();
