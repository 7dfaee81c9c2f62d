const PAGE_BYTES = 65_536;

/** The export that all kernels have in common. */
export interface Kernel {
  memory: WebAssembly.Memory;
}

const moduleCache = new Map<string, WebAssembly.Module>();

/** Instantiates `wasm`, a base64 module from `compiled/`. Each instance has its own memory. */
export function instantiateKernel<Exports extends Kernel>(wasm: string, imports?: WebAssembly.Imports): Exports {
  const module = moduleCache.getOrInsertComputed(wasm, () => new WebAssembly.Module(Uint8Array.fromBase64(wasm)));
  return new WebAssembly.Instance(module, imports).exports as unknown as Exports;
}

/** Grows the memory to at least `minByteLength` and returns its buffer. Growing detaches all existing views. */
export function reserveMemory({ memory }: Kernel, minByteLength: number): ArrayBuffer {
  const missingBytes = minByteLength - memory.buffer.byteLength;
  if (missingBytes > 0) memory.grow(Math.ceil(missingBytes / PAGE_BYTES));
  return memory.buffer;
}

/** Copies the bytes of a typed array to `address` in the kernel's memory. */
export function copyToKernel(
  { memory }: Kernel,
  address: number,
  { buffer, byteOffset, byteLength }: ArrayBufferView,
): void {
  new Uint8Array(memory.buffer, address >>> 0).set(new Uint8Array(buffer, byteOffset, byteLength));
}

/** Whether `error` is the `unreachable` trap that a kernel raises when its memory cannot grow. */
export function isOutOfMemory(error: unknown): boolean {
  return error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
}
