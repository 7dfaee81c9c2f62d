import { type FileHandle, open, realpath, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { releaseArrays } from '../core/typed-arrays.js';
import { wrapFileError } from './file-error.js';

export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

async function writeChunk(file: FileHandle, chunk: string | Uint8Array): Promise<void> {
  const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
  for (let offset = 0; offset < bytes.length;) offset += (await file.write(bytes, offset)).bytesWritten;
  // The next chunk then reuses this memory, which is several times faster than touching new pages.
  if (bytes.length === bytes.buffer.byteLength) releaseArrays(bytes);
}

/** Writes each chunk while the next one is encoded, then closes the file. */
async function writeChunks(openedFile: FileHandle, chunks: Chunks, signal: AbortSignal | undefined): Promise<void> {
  await using file = openedFile;
  let pendingWrite = Promise.resolve();
  for await (const chunk of chunks) {
    await pendingWrite;
    signal?.throwIfAborted();
    pendingWrite = writeChunk(file, chunk);
    pendingWrite.catch(() => {});
  }
  await pendingWrite;
  signal?.throwIfAborted();
}

/** Writes `chunks` to a temporary file in the same directory, then renames it to `path`. It frees byte chunks. */
export async function writeFileAtomic(path: string, chunks: Chunks, signal?: AbortSignal): Promise<void> {
  const targetPath = await realpath(path).catch(() => path);
  const targetStats = await stat(targetPath).catch(() => undefined);
  // The file is created exclusively, so its name need not be unpredictable. Loading `crypto` takes 10 ms.
  const tempPath = join(dirname(targetPath), `.${basename(targetPath)}.${Math.random().toString(36).slice(2)}.part`);
  try {
    // A device or a pipe cannot be replaced.
    if (targetStats && !targetStats.isFile()) return await writeChunks(await open(targetPath, 'w'), chunks, signal);
    await writeChunks(await open(tempPath, 'wx', targetStats?.mode), chunks, signal);
    await rename(tempPath, targetPath);
  } catch (error) {
    await rm(tempPath, { force: true }).catch(() => {});
    throw wrapFileError(error, 'write', path);
  }
}
