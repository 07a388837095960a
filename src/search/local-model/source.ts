/** Where a model's files come from: a folder, or Hugging Face. */
import { createReadStream, existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { BackstoryError, UsageError } from '../../base/errors.js';
import { httpFetch, whyFetchFailed } from '../../base/http.js';
import { modelHub } from '../../config/embeddings.js';

export interface ModelSource {
  name: string;
  /** The caller destroys the stream, which ends a download. */
  open(file: string): Promise<Readable>;
}

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** The one that was measured. */
const DEFAULT_MODEL = {
  name: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
  revision: 'e8f8c211226b894fcb81acc59f3b34ba3efd5f42',
};

export function sourceOf(given: string | undefined, cwd: string): ModelSource {
  if (given === undefined) return onHub(DEFAULT_MODEL.name, DEFAULT_MODEL.revision);
  const folder = resolve(cwd, given);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return inFolder(folder);
  if (HUB_NAME.test(given)) return onHub(given, 'main');
  throw new UsageError(
    `"${given}" is neither a folder nor a model's name.`,
    'A name on Hugging Face looks like: sentence-transformers/all-MiniLM-L6-v2',
  );
}

function inFolder(folder: string): ModelSource {
  return {
    name: folder,
    open(file) {
      const path = join(folder, file);
      if (!existsSync(path)) throw new BackstoryError(`${folder} has no ${file}.`);
      return Promise.resolve(createReadStream(path, { highWaterMark: 2 ** 20 }));
    },
  };
}

function onHub(name: string, revision: string): ModelSource {
  const instead = 'Or download model.safetensors and tokenizer.json, and name their folder.';
  return {
    name,
    async open(file) {
      const url = `${modelHub()}/${name}/resolve/${revision}/${file}`;
      const response = await httpFetch(url).catch((error: unknown) => {
        throw new BackstoryError(
          `${url} cannot be reached: ${whyFetchFailed(error)}.`,
          `Set HF_ENDPOINT to a mirror. ${instead}`,
        );
      });
      if (response.ok && response.body) return Readable.fromWeb(response.body);
      await response.body?.cancel();
      throw new BackstoryError(
        `${url} answered with status ${response.status}.`,
        `Check the model's name. ${instead}`,
      );
    },
  };
}
