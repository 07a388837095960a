// Which part of src/ may import which. Imports of types count like any other.

/** Each folder imports only from those before it. CONTRIBUTING.md says what each is for. */
const LAYERS = [
  ['base'],
  ['git'],
  ['config'],
  ['events'],
  ['redact'],
  ['shell'],
  ['analysis'],
  ['agents'],
  ['store'],
  ['capture'],
  ['sync'],
  ['reading'],
  ['sandbox'],
  ['search'],
  ['memory'],
  ['insight'],
  ['review'],
  ['handoff'],
  ['assist'],
  ['forget'],
  ['install'],
  ['health'],
  ['api'],
  ['render'],
  // Front ends do not import each other, except that cli/ starts the rest.
  ['hook', 'mcp', 'ui'],
  ['cli'],
];

const within = (folders) => `^src/(${folders.join('|')})/`;

const layerRules = LAYERS.flatMap((folders, row) =>
  folders.map((folder) => ({
    name: `${folder}-imports-only-earlier-layers`,
    from: { path: within([folder]) },
    to: { path: '^src/', pathNot: within([folder, ...LAYERS.slice(0, row).flat()]) },
  })),
);

const forbidden = [
  ...layerRules,
  { name: 'no-circles', from: {}, to: { circular: true } },
  {
    name: 'every-folder-is-a-layer',
    from: { path: '^src/[^/]+/', pathNot: within(LAYERS.flat()) },
    to: {},
  },
  {
    name: 'only-git-talks-to-git',
    from: { pathNot: within(['git']) },
    to: { path: 'isomorphic-git' },
  },
];

export default {
  forbidden: forbidden.map((rule) => ({ ...rule, severity: 'error' })),
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
};
