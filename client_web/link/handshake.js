// Logs in by a proof, so that whoever takes the port of a daemon that has ended learns no token.

/** @import { Challenge } from './messages.js' */

const HMAC = { name: 'HMAC', hash: 'SHA-256' };
/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);

/** @type {(token: string) => string} The scene that a token is limited to, or nothing. */
function sceneOf(token) {
  const digits = /^scene\.([^.]*)\..{32}$/.exec(token)?.[1].match(/../g) ?? [];
  return new TextDecoder().decode(Uint8Array.from(digits, (pair) => parseInt(pair, 16)));
}

/**
 * @param {string} token
 * @param {(keys: object) => Promise<Challenge>} ask Sends `challenge`.
 * @returns {Promise<object | null>} The keys for `hello`; null if the daemon lacks the token.
 */
export async function credentials(token, ask) {
  if (!token) return null;
  // Browsers give no HMAC to a page that came over the network unencrypted.
  if (!isSecureContext) return { token };
  const nonce = [...crypto.getRandomValues(new Uint8Array(32))];
  const challenge = await ask({ nonce, scene: sceneOf(token) });
  const key = await crypto.subtle.importKey('raw', utf8(token), HMAC, false, ['sign']);
  /** @param {string} speaker */
  const proof = async (speaker) => {
    const text = new Uint8Array([...utf8(speaker), ...nonce, ...challenge.nonce]);
    return [...new Uint8Array(await crypto.subtle.sign(HMAC, key, text))];
  };
  const [daemon, client] = await Promise.all([proof('daemon'), proof('client')]);
  return challenge.proofs.some((given) => `${given}` === `${daemon}`) ? { proof: client } : null;
}
