/** Non-public IPv4 ranges, as network address and prefix length. */
const RESERVED_RANGES: [string, number][] = [
  ["0.0.0.0", 8],
  ["10.0.0.0", 8],
  ["100.64.0.0", 10],
  ["127.0.0.0", 8],
  ["169.254.0.0", 16],
  ["172.16.0.0", 12],
  ["192.0.0.0", 24],
  ["192.0.2.0", 24],
  ["192.88.99.0", 24],
  ["192.168.0.0", 16],
  ["198.18.0.0", 15],
  ["198.51.100.0", 24],
  ["203.0.113.0", 24],
  ["224.0.0.0", 3],
];

const IPV4 = /^\d+\.\d+\.\d+\.\d+$/;
const PRIVATE_NAME = /\.(localhost|localdomain|local|internal|intranet|lan|home|corp|arpa|invalid)$/;

/**
 * Returns the reason that `url` is blocked, or undefined if it is allowed. URL parsing has already normalized
 * alternative IPv4 notations such as 0x7f.1 and 2130706433.
 */
export function getBlockedUrlReason(url: URL, options: { allowLoopback: boolean }): string | undefined {
  const host = url.hostname.replace(/\.+$/, "");
  if (url.username || url.password) return "The URL must not contain a username or password. Use basic auth.";
  if (options.allowLoopback && isLoopbackHost(host) && /^https?:$/.test(url.protocol)) return undefined;
  if (url.protocol !== "https:") return `The URL scheme must be https:, but is ${url.protocol}`;
  return isPublicHost(host) ? undefined : `${host} is not a public host.`;
}

function isLoopbackHost(host: string): boolean {
  return host === "localhost" || host === "[::1]" || (IPV4.test(host) && host.startsWith("127."));
}

function isPublicHost(host: string): boolean {
  if (IPV4.test(host))
    return !RESERVED_RANGES.some(
      ([network, prefixLength]) => getNetworkPrefix(network, prefixLength) === getNetworkPrefix(host, prefixLength),
    );
  // IPv6 global unicast, excluding the documentation and IPv4 tunneling ranges.
  if (host.startsWith("[")) return /^\[[23][\da-f]{3}:/.test(host) && !/^\[(2002:|2001:(0?|db8):)/.test(host);
  return host.includes(".") && !PRIVATE_NAME.test(host);
}

function getNetworkPrefix(address: string, prefixLength: number): number {
  return address.split(".").reduce((sum, octet) => sum * 256 + Number(octet), 0) >>> (32 - prefixLength);
}
