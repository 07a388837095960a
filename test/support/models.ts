import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { skipUnlessRequired } from './skip.js';

/** The words of one topic mean the same to the tiny model, and it knows no others. */
export const TOPICS = [
  ['cart', 'basket', 'warenkorb'],
  ['deploy', 'ship'],
  ['weather', 'forecast'],
];

export function safetensors(tensors) {
  let offset = 0;
  const entries = Object.entries(tensors).map(([name, { values, ...described }]) => {
    return [name, { ...described, data_offsets: [offset, (offset += values.byteLength)] }];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(header.length));
  const data = Object.values(tensors).map(({ values }) => Buffer.from(values.buffer));
  return Buffer.concat([length, header, ...data]);
}

/** The files of a static model, as model2vec writes them. */
export function tinyModelFiles(topics = TOPICS) {
  const words = topics.flat();
  const rows = words.map((word) => topics.map((topic) => Number(topic.includes(word))));
  const vocab = Object.fromEntries(words.map((word, row) => [word, row]));
  const shape = [words.length, topics.length];
  return {
    'tokenizer.json': JSON.stringify({ model: { vocab, continuing_subword_prefix: '##' } }),
    'model.safetensors': safetensors({
      embeddings: { dtype: 'F32', shape, values: Float32Array.from(rows.flat()) },
    }),
  };
}

/** Returns its folder. */
export function tinyModel(world, files = tinyModelFiles()) {
  const folder = world.folder(`model-${crypto.randomUUID()}`);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

/** The folder of sentence-transformers/all-MiniLM-L6-v2. .ci/run always provides it. */
export function realModel(context) {
  const folder = process.env.BACKSTORY_TEST_MODEL;
  if (!folder) skipUnlessRequired(context, 'there is no model; set BACKSTORY_TEST_MODEL');
  return folder;
}
