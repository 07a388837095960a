export { fileChanges, type FileChange } from './changes.js';
export { ownComplaints } from './complaints.js';
export { printsFileContent } from './disclosure.js';
export { hidePrintedSecrets } from './printed-secrets.js';
export { printedPaths, withholdWrites, writtenPaths } from './withhold.js';
