// An ordinary config, with no word of locum. CHROME_PATH names a browser, where Playwright has not installed its own.
import { defineConfig } from "@playwright/test";

export default defineConfig({
  use: { actionTimeout: 5000, launchOptions: { executablePath: process.env.CHROME_PATH } },
});
