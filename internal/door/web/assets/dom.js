/**
 * Returns the element that a selector finds, and throws if the page has none of that type.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}.`);
  return element;
}

/**
 * Returns a way to find an element, or what stands for it once its part has been drawn anew. One without an id is
 * known by its place among those that read the same, within the nearest element that has an id.
 * @param {HTMLElement} element
 * @returns {() => HTMLElement | undefined}
 */
export function counterpartOf(element) {
  const { id, localName, textContent } = element, within = element.closest("[id]")?.id ?? "";
  if (id) return () => document.getElementById(id) ?? undefined;
  const alike = () => [.../** @type {Iterable<HTMLElement>} */ (document.getElementById(within)?.querySelectorAll(localName) ?? [])]
    .filter((other) => localName === "summary" || other.textContent === textContent); // a summary's counts change
  const place = alike().indexOf(element);
  return () => (element.isConnected ? element : alike()[place]);
}

/**
 * Returns a way to select the same words again once a part has been drawn anew. It does nothing if the part's text has changed
 * up to their end, since other words would then be selected.
 * @param {Element} part
 * @returns {() => void}
 */
export function selectionIn(part) {
  const selection = getSelection(), { anchorNode, focusNode } = selection ?? {};
  if (!selection || selection.isCollapsed || !anchorNode || !focusNode || !part.contains(anchorNode) || !part.contains(focusNode)) return () => {};
  const anchor = offsetIn(part, anchorNode, selection.anchorOffset), focus = offsetIn(part, focusNode, selection.focusOffset);
  const textUpToEnd = () => part.textContent?.slice(0, Math.max(anchor, focus)), before = textUpToEnd();
  return () => {
    if (textUpToEnd() === before) selection.setBaseAndExtent(...placeIn(part, anchor, anchor < focus), ...placeIn(part, focus, focus < anchor));
  };
}

/**
 * Counts the characters of a part's text that come before a place.
 * @param {Element} part
 * @param {Node} node
 * @param {number} offset
 */
function offsetIn(part, node, offset) {
  const above = new Range();
  above.setStart(part, 0);
  above.setEnd(node, offset);
  return above.toString().length;
}

/**
 * The reverse of offsetIn. Between two pieces of text, a selection's start is in the later one and its end in the earlier.
 * @param {Element} part
 * @param {number} offset
 * @param {boolean} isStart
 * @returns {[Node, number]}
 */
function placeIn(part, offset, isStart) {
  const pieces = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  for (let piece = pieces.nextNode(); piece instanceof Text; piece = pieces.nextNode()) {
    if (offset < piece.length || (offset === piece.length && !isStart)) return [piece, offset];
    offset -= piece.length;
  }
  return [part, part.childNodes.length];
}

/**
 * Calls act when a letter is pressed by itself, outside any field.
 * @param {string} key
 * @param {() => void} act
 */
export function onKey(key, act) {
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
    if (event.key !== key || event.ctrlKey || event.metaKey || event.altKey || isTyping) return;
    event.preventDefault();
    act();
  });
}

/** Whether there is room for things side by side. It agrees with the style sheet. */
export const isWide = () => matchMedia("(min-width: 861px)").matches;
