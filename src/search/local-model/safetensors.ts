/** Reads the table of token vectors out of a safetensors stream, and nothing that follows it. */
import type { Readable } from 'node:stream';
import * as z from 'zod/mini';
import { asObject } from '../../base/json.js';

export interface Matrix {
  values: Float32Array;
  rows: number;
  dimensions: number;
}

export interface TokenTable extends Matrix {
  /** It was trained to be averaged, and is not the first layer of an encoder. */
  isStatic: boolean;
}

export type OnBytes = (progress: { done: number; total: number }) => void;

/** As model2vec and sentence-transformers name it. */
const STATIC_TABLE = /^(embeddings|embedding\.weight)$/;
const ENCODER_TABLE = /(^|\.)word_embeddings\.weight$/;
const LENGTH_BYTES = 8;
const LONGEST_HEADER = 2 ** 24;
const MOST_VALUES = 2 ** 29;
const VALUE_BYTES = { F32: 4, F16: 2, I8: 1 };

const size = z.int().check(z.positive());
const offset = z.int().check(z.nonnegative());
const tensorSchema = z.object({
  dtype: z.enum(['F32', 'F16', 'I8']),
  shape: z.tuple([size, size]),
  data_offsets: z.tuple([offset, offset]),
});

export async function readTokenTable(stream: Readable, onBytes?: OnBytes): Promise<TokenTable> {
  const take = readerOf(stream);
  const length = Number((await take(0, LENGTH_BYTES)).readBigUInt64LE());
  if (length > LONGEST_HEADER) throw new Error('it is not in the safetensors format');
  const tensors = asObject(JSON.parse((await take(0, length)).toString()));
  const name = Object.keys(tensors).find(
    (key) => STATIC_TABLE.test(key) || ENCODER_TABLE.test(key),
  );
  if (name === undefined) throw new Error('it holds no table of token vectors');
  if ('mapping' in tensors) throw new Error('its vocabulary is quantized, which is not supported');

  const tensor = tensorSchema.safeParse(tensors[name]).data;
  if (!tensor) throw new Error(`"${name}" is no matrix of F32, F16 or I8`);
  const { dtype, shape, data_offsets: offsets } = tensor;
  const [[rows, dimensions], [start, end]] = [shape, offsets];
  if (rows * dimensions > MOST_VALUES || end - start !== rows * dimensions * VALUE_BYTES[dtype]) {
    throw new Error(`"${name}" has an unusable size`);
  }
  const bytes = await take(start, end, onBytes);
  return { values: valuesOf(bytes, dtype), rows, dimensions, isStatic: STATIC_TABLE.test(name) };
}

/** Each call counts from where the last one ended. */
function readerOf(stream: Readable) {
  const chunks: AsyncIterator<Uint8Array, undefined> = stream[Symbol.asyncIterator]();
  let rest: Uint8Array = new Uint8Array();
  return async (start: number, end: number, onBytes?: OnBytes): Promise<Buffer> => {
    const bytes = Buffer.alloc(end - start);
    for (let done = 0; done < end;) {
      const chunk = rest.length > 0 ? rest : (await chunks.next()).value;
      if (!chunk) throw new Error('it ends too early');
      const used = chunk.subarray(0, (done < start ? start : end) - done);
      if (done >= start) bytes.set(used, done - start);
      rest = chunk.subarray(used.length);
      done += used.length;
      onBytes?.({ done, total: end });
    }
    return bytes;
  };
}

function valuesOf({ buffer }: Buffer, type: keyof typeof VALUE_BYTES): Float32Array {
  if (type === 'F32') return new Float32Array(buffer);
  if (type === 'I8') return new Float32Array(new Int8Array(buffer));
  const byBits = Float32Array.from({ length: 2 ** 16 }, (_, bits) => fromHalf(bits));
  return new Float32Array(new Uint16Array(buffer)).map((bits) => byBits[bits] ?? 0);
}

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
