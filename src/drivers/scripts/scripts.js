/**
 * The scripts and templates that stand in the document, and whether it loaded any from files.
 * @returns {{inline: string, has_files: boolean}}
 */
function scripts() {
  const inline = [...document.querySelectorAll("script:not([src]),template")].map(
    (holder) => holder.innerHTML,
  );
  const hasFiles = document.querySelector("script[src],script[type=module]") !== null;
  // Half a surrogate pair is not Unicode.
  return { inline: inline.join("\n").replace(/[\ud800-\udfff]/gu, " "), has_files: hasFiles };
}
