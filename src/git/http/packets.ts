/** Git's pkt-line framing: four hex digits of length, which count themselves, then the data. */

export const FLUSH = '0000';
export const DELIMITER = '0001';

const HEADER_BYTES = 4;

export function packet(line: string): string {
  const length = HEADER_BYTES + Buffer.byteLength(line) + 1;
  return `${length.toString(16).padStart(HEADER_BYTES, '0')}${line}\n`;
}

/** The data of each packet. `isWhole` is false when the answer was cut short, or is not git's. */
export function splitPackets(answer: Buffer): { packets: Buffer[]; isWhole: boolean } {
  const packets: Buffer[] = [];
  let header = '';
  for (let start = 0; start < answer.length;) {
    header = answer.toString('latin1', start, start + HEADER_BYTES);
    const end = start + Math.max(HEADER_BYTES, parseInt(header, 16));
    if (!/^[0-9a-f]{4}$/.test(header) || end > answer.length) return { packets, isWhole: false };
    if (end > start + HEADER_BYTES) packets.push(answer.subarray(start + HEADER_BYTES, end));
    start = end;
  }
  return { packets, isWhole: header === FLUSH };
}
