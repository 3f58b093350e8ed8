/** Reads constant tensors from an ONNX file. The numbers are protobuf field numbers in `onnx.proto`. */
const MODEL_GRAPH = 7;
const GRAPH_NODE = 1;
const NODE_ATTRIBUTE = 5;
const ATTRIBUTE_NAME = 1;
const ATTRIBUTE_TENSOR = 5;
const ATTRIBUTE_GRAPH = 6;
const TENSOR_NAME = 8;
const TENSOR_RAW_DATA = 9;

const WIRE_VARINT = 0;
const WIRE_FIXED64 = 1;
const WIRE_LENGTH_DELIMITED = 2;

/** Returns the raw data of each named constant in the `branchName` subgraph of the model's top-level `If` node. */
export function readBranchTensors(model: Uint8Array, branchName: string): Map<string, Uint8Array> {
  const tensors = readFields(model, MODEL_GRAPH)
    .flatMap(readNodeAttributes)
    .filter((attribute) => readString(attribute, ATTRIBUTE_NAME) === branchName)
    .flatMap((attribute) => readFields(attribute, ATTRIBUTE_GRAPH))
    .flatMap(readNodeAttributes)
    .flatMap((attribute) => readFields(attribute, ATTRIBUTE_TENSOR));
  return new Map(
    tensors.flatMap((tensor) =>
      readFields(tensor, TENSOR_RAW_DATA).map((data) => [readString(tensor, TENSOR_NAME), data] as const),
    ),
  );
}

function readNodeAttributes(graph: Uint8Array): Uint8Array[] {
  return readFields(graph, GRAPH_NODE).flatMap((node) => readFields(node, NODE_ATTRIBUTE));
}

function readString(message: Uint8Array, fieldNumber: number): string {
  return new TextDecoder().decode(readFields(message, fieldNumber)[0]);
}

/** Returns every length-delimited value of `fieldNumber` in a protobuf message. */
function readFields(message: Uint8Array, fieldNumber: number): Uint8Array[] {
  const values: Uint8Array[] = [];
  let offset = 0;
  const readVarint = (): number => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = message[offset++];
      if (byte === undefined) throw new Error(`Protobuf message of ${message.length} bytes ends inside a varint`);
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  };
  while (offset < message.length) {
    const tag = readVarint();
    const wireType = tag & 7;
    if (wireType === WIRE_VARINT) {
      readVarint();
    } else if (wireType === WIRE_LENGTH_DELIMITED) {
      const length = readVarint();
      if (tag >> 3 === fieldNumber) values.push(message.subarray(offset, offset + length));
      offset += length;
    } else {
      offset += wireType === WIRE_FIXED64 ? 8 : 4;
    }
  }
  return values;
}
