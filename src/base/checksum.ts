const PRIME = 3_971_248_247n;

/**
 * The text as one number, modulo a prime. A hook has time neither to load Node's hashes nor for a
 * long loop, which would start V8's optimiser.
 */
export function checksum(text: string): string {
  return (BigInt(`0x1${Buffer.from(text).toString('hex')}`) % PRIME).toString(36);
}
