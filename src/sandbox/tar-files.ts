import { Readable, type Writable } from 'node:stream';
import type { SandboxFile } from './sandbox.js';

/** The files in an archive of one folder. It is never unpacked, so no link in it is ever made. */
export async function* filesInTar(archive: AsyncIterable<Buffer>): AsyncGenerator<SandboxFile> {
  const { extract } = (await import('tar-stream')).default;
  const entries = extract();
  // A program complains only at its end, when the last files may still be unread.
  let failure: Error | undefined;
  async function* untilFailure() {
    try {
      yield* archive;
    } catch (error) {
      failure = error as Error;
    }
  }
  const source = Readable.from(untilFailure());
  source.pipe(entries as unknown as Writable);
  try {
    for await (const entry of entries) {
      const { name, type, mtime } = entry.header;
      const path = name.split('/').slice(1).join('/');
      const open = type === 'file' ? () => entry as AsyncIterable<Buffer> : undefined;
      entry.on('error', () => undefined);
      if (type !== 'directory') yield { path, modified: mtime, open };
      entry.resume();
    }
  } catch (error) {
    throw failure ?? error;
  } finally {
    source.destroy();
  }
  if (failure) throw failure;
}
