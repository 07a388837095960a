// Prints what `why` says of each target. One process for all, since there are hundreds.
import { pathToFileURL } from 'node:url';

const [library, ...targets] = process.argv.slice(2);
const { openBackstory } = await import(pathToFileURL(library));
const backstory = await openBackstory();
const answers = [];
for (const target of targets) answers.push(await backstory.why(target));
await backstory.close();
console.log(JSON.stringify(answers));
