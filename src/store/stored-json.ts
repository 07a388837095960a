import type * as z from 'zod/mini';
import { BackstoryError } from '../git/errors.js';
import { asCount, asObject, parseJson } from '../model/json.js';
import { FORMAT_VERSION } from './layout.js';

/** A ref that must be left exactly as it is: never parented, overwritten or swept. */
export class UnreadableRef extends BackstoryError {
  override name = 'UnreadableRef';

  constructor(
    readonly ref: string,
    readonly reason: 'invalid' | 'newer',
  ) {
    super(
      reason === 'newer'
        ? `${ref} was written in a newer format.`
        : `${ref} does not hold valid Backstory data.`,
      reason === 'newer'
        ? 'Upgrade git-backstory.'
        : `Look at it with: git show ${ref}. Remove it with: git update-ref -d ${ref}`,
    );
  }
}

/** Undefined when the blob is absent or does not fit the schema. */
export function parseStored<Value>(
  schema: z.ZodMiniType<Value>,
  blob: Buffer | undefined,
): Value | undefined {
  return blob && schema.safeParse(parseJson(blob.toString())).data;
}

/** Parses the file that states a ref's format, or says why the ref cannot be used. */
export function parseVersioned<Value>(
  schema: z.ZodMiniType<Value>,
  blob: Buffer | undefined,
  ref: string,
): Value {
  const format = asCount(asObject(parseJson(blob?.toString() ?? '')).format);
  if (format !== undefined && format > FORMAT_VERSION) throw new UnreadableRef(ref, 'newer');
  const value = format === FORMAT_VERSION ? parseStored(schema, blob) : undefined;
  if (value === undefined) throw new UnreadableRef(ref, 'invalid');
  return value;
}
