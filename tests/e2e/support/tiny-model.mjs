// Writes a GGUF model whose weights are set here, not trained: `node tiny-model.mjs FILE`.
// It calls the query tool once, and says one sentence when its prompt holds a tool's answer. That is
// enough to take a real server through its template, its parser of calls and its stream.
import { writeFileSync } from 'node:fs';

const CALL = '<tool_call>\n{"name": "query", "arguments": {"sql": "SELECT count(*) AS customers FROM customers"}}\n</tool_call>';
const WORDS = 'There are 80 customers.';
const TEMPLATE = `{%- for message in messages %}
{{- '<|im_start|>' + message.role + '\\n' }}
{%- if loop.first and tools %}{% for tool in tools %}{{ tool | tojson }}{{ '\\n' }}{% endfor %}{% endif %}
{%- if message.role == 'tool' %}{{ '<tool_response>' }}{% endif %}
{{- message.content or '' }}
{%- for call in message.tool_calls or [] %}
{{- '<tool_call>\\n{"name": "' + call.function.name + '", "arguments": ' + (call.function.arguments | tojson) + '}\\n</tool_call>' }}
{%- endfor %}
{{- '<|im_end|>\\n' }}
{%- endfor %}
{%- if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}`;

const [UNKNOWN, CONTROL, USER_DEFINED, BYTE] = [2, 3, 4, 6];
const vocabulary = [
  ['<unk>', UNKNOWN],
  ['<s>', CONTROL],
  ['<|im_end|>', CONTROL],
  ['<|im_start|>', CONTROL],
  ...['<tool_response>', CALL, WORDS].map((text) => [text, USER_DEFINED]),
  ...Array.from({ length: 256 }, (_, byte) => [`<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`, BYTE]),
];
const token = (text) => vocabulary.findIndex(([one]) => one === text);

// What each dimension of the one layer means. Attention is even, so it averages the whole prompt.
const WIDTH = 32;
const [IS_PLAIN, IS_ANSWER, IS_LAST, HAS_ANSWER] = [0, 1, 2, 3];
const meaning = (text) => (text === '<tool_response>' ? IS_ANSWER : text === CALL || text === WORDS ? IS_LAST : IS_PLAIN);

function matrix(height, ...cells) {
  const values = new Float32Array(WIDTH * height);
  for (const [row, column, value] of cells) values[row * WIDTH + column] = value;
  return { shape: [WIDTH, height], values };
}
const ones = { shape: [WIDTH], values: new Float32Array(WIDTH).fill(1) };
const tensors = {
  token_embd: matrix(vocabulary.length, ...vocabulary.map(([text], at) => [at, meaning(text), 1])),
  'blk.0.attn_norm': ones,
  'blk.0.attn_q': matrix(WIDTH),
  'blk.0.attn_k': matrix(WIDTH),
  'blk.0.attn_v': matrix(WIDTH, [0, IS_ANSWER, 100]),
  'blk.0.attn_output': matrix(WIDTH, [HAS_ANSWER, 0, 100]),
  'blk.0.ffn_norm': ones,
  'blk.0.ffn_gate': matrix(WIDTH),
  'blk.0.ffn_up': matrix(WIDTH),
  'blk.0.ffn_down': matrix(WIDTH),
  output_norm: ones,
  output: matrix(vocabulary.length, [token(CALL), IS_PLAIN, 20], [token(WORDS), HAS_ANSWER, 20], [token('<|im_end|>'), IS_LAST, 2000]),
};

const bytes = (array) => Buffer.from(array.buffer);
const u32 = (number) => bytes(Uint32Array.of(number));
const u64 = (number) => bytes(BigUint64Array.of(BigInt(number)));
const f32 = (number) => bytes(Float32Array.of(number));
const string = (text) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
const TYPES = new Map([[u32, 4], [f32, 6], [string, 8]]);
const value = (write, given) => [u32(TYPES.get(write)), write(given)];
const list = (type, items) => [u32(9), u32(type), u64(items.length), ...items];

const metadata = {
  'general.architecture': value(string, 'llama'),
  'llama.context_length': value(u32, 32_768),
  'llama.embedding_length': value(u32, WIDTH),
  'llama.feed_forward_length': value(u32, WIDTH),
  'llama.block_count': value(u32, 1),
  'llama.attention.head_count': value(u32, 1),
  'llama.attention.layer_norm_rms_epsilon': value(f32, 1e-5),
  'tokenizer.ggml.model': value(string, 'llama'),
  'tokenizer.ggml.tokens': list(TYPES.get(string), vocabulary.map(([text]) => string(text))),
  'tokenizer.ggml.token_type': list(5, vocabulary.map(([, type]) => u32(type))),
  'tokenizer.ggml.bos_token_id': value(u32, token('<s>')),
  'tokenizer.ggml.eos_token_id': value(u32, token('<|im_end|>')),
  'tokenizer.chat_template': value(string, TEMPLATE),
};

let offset = 0;
const head = Buffer.concat([
  Buffer.from('GGUF'),
  u32(3),
  u64(Object.keys(tensors).length),
  u64(Object.keys(metadata).length),
  ...Object.entries(metadata).flatMap(([key, parts]) => [string(key), ...parts]),
  ...Object.entries(tensors).flatMap(([name, { shape, values }]) => {
    const entry = [string(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset)];
    offset += values.byteLength;
    return entry;
  }),
]);
const padding = Buffer.alloc(-head.length & 31);
writeFileSync(process.argv[2], Buffer.concat([head, padding, ...Object.values(tensors).map(({ values }) => bytes(values))]));
