export { fileChanges, type FileChange } from './changes.js';
export { ownComplaints } from './complaints.js';
export { printsFileContent } from './disclosure.js';
export { hidePrintedSecrets } from './printed-secrets.js';
export { withholdWrites, writtenPaths } from './withhold.js';
