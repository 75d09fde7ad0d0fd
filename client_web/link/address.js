// The page's link: `#token=T&scene=S&view=JSON`.

/** @import { Hello } from './messages.js' */

/**
 * Storage can be switched off, and then the edit token lasts as long as the page.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function inThisTab(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

/**
 * The address bar shows the view token, so that copying it or sharing the screen gives nobody the
 * right to edit. The tab remembers the edit token that goes with it.
 */
export function readAddress() {
  const keys = new URLSearchParams(location.hash.slice(1));
  const shown = keys.get('token') ?? '';
  const token = inThisTab((storage) => storage.getItem(`oriel.edit.${shown}`)) ?? shown;
  const greeting = { token, scene: keys.get('scene') || undefined };
  try {
    return { greeting, view: JSON.parse(keys.get('view') ?? '{}') };
  } catch {
    // A link that was cut short still leads to its scene.
    return { greeting, view: {} };
  }
}

/** @type {(hello: Hello, token: string) => void} */
export function rememberEditToken({ role, view_token }, token) {
  if (role === 'edit') inThisTab((storage) => storage.setItem(`oriel.edit.${view_token}`, token));
}

/** @type {(token: string, scene?: string, view?: object) => string} */
export function linkTo(token, scene, view = {}) {
  const keys = new URLSearchParams({ token });
  if (scene) keys.set('scene', scene);
  const text = JSON.stringify(view);
  if (text !== '{}') keys.set('view', text);
  // Commas and colons are legal in a fragment, and keep the link short.
  return new URL(`#${keys.toString().replace(/%2C|%3A/g, decodeURIComponent)}`, location.href).href;
}
