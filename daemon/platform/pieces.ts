// Taken as one message, a value with large arrays would hold the event loop for as long as it takes to copy them all.
import { DefaultSerializer, Deserializer } from "node:v8";

const PIECE_BYTES = 2 ** 20;
const KINDS = [
  Uint8Array,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
];

/** Each typed array comes as its size and then its bytes. Last comes the rest of the value. */
export type Piece =
  | { type: "array"; kind: number; byteLength: number }
  | { type: "bytes"; offset: number; bytes: Uint8Array }
  | { type: "rest"; bytes: Uint8Array };

export function* piecesOf(value: unknown): Generator<Piece> {
  const arrays: ArrayBufferView[] = [];
  const serializer = Object.assign(new DefaultSerializer(), {
    _writeHostObject: (array: ArrayBufferView): void => serializer.writeUint32(arrays.push(array) - 1),
  });
  serializer.writeHeader();
  serializer.writeValue(value);
  for (const array of arrays) {
    const { buffer, byteOffset, byteLength } = array;
    yield { type: "array", kind: KINDS.findIndex((kind) => array instanceof kind), byteLength };
    for (let offset = 0; offset < byteLength; offset += PIECE_BYTES) {
      const bytes = new Uint8Array(buffer, byteOffset + offset, Math.min(PIECE_BYTES, byteLength - offset));
      yield { type: "bytes", offset, bytes };
    }
  }
  yield { type: "rest", bytes: serializer.releaseBuffer() };
}

/** Gives the function that takes each piece in turn, and returns a value with its last. */
export function joiner<Value>(): (piece: Piece) => Value | undefined {
  let arrays: ArrayBufferView[] = [];
  return (piece) => {
    if (piece.type === "array") {
      arrays.push(new (KINDS[piece.kind] as Uint8ArrayConstructor)(new ArrayBuffer(piece.byteLength)));
      return undefined;
    }
    if (piece.type === "bytes") {
      new Uint8Array((arrays.at(-1) as ArrayBufferView).buffer).set(piece.bytes, piece.offset);
      return undefined;
    }
    const deserializer = Object.assign(new Deserializer(piece.bytes), {
      _readHostObject: (): unknown => arrays[deserializer.readUint32()],
    });
    deserializer.readHeader();
    const value = deserializer.readValue();
    arrays = [];
    return value;
  };
}
