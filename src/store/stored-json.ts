import * as z from 'zod/mini';
import { BackstoryError } from '../base/errors.js';
import { asCount, asObject, parseJson } from '../base/json.js';
import type { ObjectReader } from '../git/object-reader.js';
import { FORMAT_FILE, FORMAT_VERSION } from './layout.js';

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
        ? 'Upgrade Backstory.'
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

const formatSchema = z.object({ format: z.int() });

/** The tree of a meta or archive ref. Throws `UnreadableRef` unless its format is known. */
export async function versionedTree(objects: ObjectReader, ref: string, tip: string) {
  const [commit, format] = await Promise.all([
    objects.readCommit(tip),
    objects.readBlob(tip, FORMAT_FILE.path),
  ]);
  parseVersioned(formatSchema, format, ref);
  if (!commit) throw new UnreadableRef(ref, 'invalid');
  return commit.tree;
}

/** Undefined for a ref that cannot be used, after `onUnreadable` has heard why. */
export async function unlessUnreadable<Value>(
  opening: Promise<Value>,
  onUnreadable?: (error: UnreadableRef) => void,
): Promise<Value | undefined> {
  try {
    return await opening;
  } catch (error) {
    if (!(error instanceof UnreadableRef)) throw error;
    onUnreadable?.(error);
    return undefined;
  }
}
