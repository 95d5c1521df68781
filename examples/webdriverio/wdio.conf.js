const args = ["--headless", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
// Where this is not set, WebdriverIO looks for Google Chrome, or downloads it.
const binary = process.env.CHROME_PATH || undefined;

export const config = {
  specs: ["./shop.e2e.js"],
  capabilities: [{ browserName: "chrome", "goog:chromeOptions": { args, binary } }],
  framework: "mocha",
  logLevel: "error",
};
