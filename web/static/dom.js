// Small helpers over the page.

/**
 * Finds an element that the server's template always renders.
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(root, selector, type) {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * Gives a button its action.
 * @param {ParentNode} root
 * @param {string} name the button's data-action
 * @param {(event: MouseEvent) => unknown} act
 */
export function button(root, name, act) {
  const found = find(root, `[data-action="${name}"]`, HTMLButtonElement);
  found.addEventListener("click", act);
  return found;
}

/**
 * Makes an element that holds plain text.
 * @param {string} tag
 * @param {string} className
 * @param {string} text
 */
export function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/**
 * Tells a screen reader what has just happened.
 * @param {string} text
 */
export function announce(text) {
  find(document, "#announcer", HTMLElement).replaceChildren(element("p", "", text));
}

/**
 * Returns a function that calls act once it has been left alone for a while.
 * @param {number} milliseconds
 * @param {() => unknown} act
 */
export function debounce(milliseconds, act) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, milliseconds);
  };
}
