import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { safeJson } from '../render/output.js';
import { PAGE_NAMES, type PageData } from './page-data.js';

/** The whole page in one file. Its policy lets only our own script run, and allows no request. */
export function htmlOf(data: PageData): string {
  // Both are built from page/, and lie beside this bundle.
  const script = readFileSync(require.resolve('./page.js'), 'utf8');
  const style = readFileSync(require.resolve('./page.css'), 'utf8');
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${PAGE_NAMES[data.kind]}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript. Its data is in its source, as JSON.</noscript>
<div id="page"></div>
<script type="application/json" id="data">${safeJson(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}

function hashOf(content: string): string {
  return `'sha256-${createHash('sha256').update(content).digest('base64')}'`;
}
