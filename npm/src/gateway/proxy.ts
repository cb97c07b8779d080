// The way to the upstream that HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY ask for.

import type { Agent } from "node:http";
import { isIP } from "node:net";
import { type ConnectionOptions, checkServerIdentity } from "node:tls";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { SocksProxyAgent } from "socks-proxy-agent";
import { CrossPollinateError } from "../error.ts";

export const PROXY_VARIABLE = /^(https?|all|no)_proxy$/i;

const THIS_MACHINE = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const agents = new Map<string, Agent | undefined>();

/** Nothing for a direct connection. */
export function proxyTo(upstream: URL): Agent | undefined {
  if (!agents.has(upstream.origin)) agents.set(upstream.origin, agentFor(upstream));
  return agents.get(upstream.origin);
}

/** In a tunnel to an IP address, the library would hold the certificate to the name "localhost". */
export function identityCheck(host: string): Pick<ConnectionOptions, "checkServerIdentity"> {
  return isIP(host) ? { checkServerIdentity: (_, certificate) => checkServerIdentity(host, certificate) } : {};
}

/** By its variable, since its address may hold a password. */
export function proxyName(upstream: URL): string {
  const scheme = upstream.protocol.slice(0, -1);
  const names = [`${scheme}_proxy`, "all_proxy"].flatMap((name) => [name, name.toUpperCase()]);
  return `the proxy in ${names.find((name) => process.env[name]) ?? "the environment"}`;
}

function agentFor(upstream: URL): Agent | undefined {
  const isPlain = upstream.protocol === "http:";
  // The proxy could read all of it, and could not reach a local model.
  if (isPlain && THIS_MACHINE.test(upstream.hostname)) return undefined;
  const named = getProxyForUrl(upstream.origin);
  if (!named) return undefined;
  // The library gives a bare host the upstream's scheme, where curl takes HTTP.
  const address = Object.values(process.env).includes(named) ? named : named.replace(/^https:/, "http:");
  if (!/^(https?|socks(4a?|5h?)?):/i.test(address) || !URL.canParse(address)) {
    // Not quoted, as it may hold a password.
    throw new CrossPollinateError(
      "config",
      `${proxyName(upstream)} is no http://, https:// or socks5:// address. Correct it, or unset it.`,
    );
  }
  if (/^socks/i.test(address)) return new SocksProxyAgent(address, { keepAlive: true });
  return isPlain ? new HttpProxyAgent(address) : new HttpsProxyAgent(address, { keepAlive: true });
}
