import { existsSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { BackstoryError, messageOf } from '../../base/errors.js';
import { removeUnfinishedFiles, writePrivateFile } from '../../base/private-files.js';
import { installedModelPath } from '../../config/embeddings.js';
import { compileModel, type ModelParts } from './compile.js';
import { readTokenTable, type OnBytes } from './safetensors.js';
import { sourceOf, type ModelSource } from './source.js';
import { vocabularyOf } from './tokenizer-file.js';

export interface InstalledModel {
  model: string;
  path: string;
  bytes: number;
}

interface InstallOptions extends Pick<ModelParts, 'usualWords'> {
  cwd: string;
  onProgress?: OnBytes;
}

/** Nothing is written until all has been read, and then one file takes the place of another. */
export async function installModel(
  given: string | undefined,
  { cwd, usualWords, onProgress }: InstallOptions,
): Promise<InstalledModel> {
  const source = sourceOf(given, cwd);
  const vocabulary = await readFrom(source, 'tokenizer.json', async (stream) =>
    vocabularyOf(await json(stream)),
  );
  const bytes = await readFrom(source, 'model.safetensors', async (stream) => {
    const table = await readTokenTable(stream, onProgress);
    // The rest is the encoder's layers, which would go on arriving.
    stream.destroy();
    return compileModel({ name: source.name, vocabulary, table, usualWords });
  });
  const path = installedModelPath();
  removeUnfinishedFiles(dirname(path));
  writePrivateFile(path, bytes);
  return { model: source.name, path, bytes: bytes.length };
}

/** Returns the model's path, or null when there is none. */
export function removeModel({ dryRun }: { dryRun: boolean }): string | null {
  const path = installedModelPath();
  const isThere = existsSync(path);
  if (!dryRun) rmSync(dirname(path), { recursive: true, force: true });
  return isThere ? path : null;
}

async function readFrom<Result>(
  source: ModelSource,
  file: string,
  read: (stream: Readable) => Promise<Result>,
): Promise<Result> {
  const stream = await source.open(file);
  try {
    return await read(stream);
  } catch (error) {
    throw new BackstoryError(
      `${file} of ${source.name} could not be read: ${messageOf(error)}.`,
      'Nothing was changed.',
    );
  } finally {
    stream.destroy();
  }
}
