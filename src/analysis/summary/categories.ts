import { areasOf, hasGenericName, stemOf } from './paths.js';
import type { FileCategory } from './schema.js';
import { anyOf } from './word-lists.js';

const named = (words: string) => new RegExp(`(?:^|/)${anyOf(words)}$`, 'i');
const inFolder = (words: string) => new RegExp(`(?:^|/)${anyOf(words)}/`, 'i');
const withExtension = (words: string) => new RegExp(`\\.${anyOf(words)}$`, 'i');

const CODE = withExtension(String.raw`
  [cm]?[jt]sx? vue svelte astro py[ix]? ipynb go rs java kts? scala groovy clj[sc]? rb erb haml slim
  rake cs cshtml razor xaml fsx? vb php swift mm? c cc cpp cxx h hh hpp cu dart exs? heex erl hs mli?
  lua pl pm r jl zig nim elm sol sh bash zsh fish ps1 bat sql proto graphql gql prisma html? css
  s[ac]ss less hbs ejs twig jinja2? tmpl templ`);
const EXECUTABLE = named('(?:bin|exe|scripts)/[^./]+');
const PROSE = withExtension('mdx? markdown rst adoc asciidoc org tex rdoc');

const TEST_FOLDER = inFolder(String.raw`
  tests? specs? __tests__ __mocks__ __snapshots__ testdata e2e cypress testutils?
  [^/]*[._-]tests? (?:android|integration|common|jvm|unit|ui)tests? testfixtures`);
const TEST_PREFIX = /^test[_-]/;
// Capitals matter: `UserTest.java` is a test and `Contest.java` is not.
const TEST_SUFFIX = /(?:[._-](?:tests?|spec|unittest|cy|e2e(?:-spec)?)|(?<=[a-z\d])(?:Tests?|IT))$/;
const SPEC_CLASS = /[a-z\d]Spec\.(?:scala|groovy|kt|swift|hs)$/;
const TEST_NAME = named(
  String.raw`conftest\.py tests?\.(?:py|rs|[cm]?[jt]s) [^/]+\.(?:snap|feature|bats)`,
);

const DEPENDENCIES = [
  named(String.raw`
    package(?:-lock)?\.json npm-shrinkwrap\.json pnpm-lock\.yaml bun\.lockb go\.(?:mod|sum|work|work\.sum)
    cargo\.toml pyproject\.toml pipfile setup\.py (?:requirements|constraints)[^/]*\.(?:txt|in)
    requirements/[^/]+\.(?:txt|in) gemfile podfile composer\.json pom\.xml build\.gradle(?:\.kts)?
    build\.sbt libs\.versions\.toml packages\.(?:config|lock\.json) directory\.packages\.props mix\.exs
    pubspec\.yaml package\.(?:swift|resolved) vcpkg\.json conanfile\.(?:txt|py)`),
  withExtension('lock lockfile gemspec (?:cs|fs|vb)proj'),
  /^vendor\/|(?:^|\/)node_modules\//,
];

const MIGRATIONS = [
  inFolder('migrations? db/migrate db/changelog alembic/versions'),
  named(String.raw`v\d[\d._]*__[^/]+\.sql [^/]+\.(?:up|down)\.sql drizzle/[^/]+\.sql`),
];

const INFRASTRUCTURE = [
  inFolder(String.raw`\.github/(?:workflows|actions) \.circleci \.buildkite \.ci \.devcontainer`),
  named(String.raw`
    (?:docker-)?compose(?:[.-][^/]+)?\.ya?ml \.dockerignore jenkinsfile vagrantfile procfile
    (?:\.gitlab-ci|\.travis|\.drone|\.goreleaser|azure-pipelines|bitbucket-pipelines|cloudbuild)\.ya?ml
    (?:serverless|kustomization|chart|skaffold|pulumi)\.ya?ml (?:fly|netlify|wrangler)\.toml
    vercel\.json nginx\.conf`),
  withExtension('tf tfvars hcl bicep dockerfile'),
];
const DOCKERFILE = named(String.raw`(?:docker|container)file(?:[.-][^/]+)?`);
const DEPLOYMENT_FOLDER = inFolder(
  'infra infrastructure deploy deployments? k8s kubernetes helm terraform ansible docker',
);
const SHELL_SCRIPT = withExtension('sh bash ps1');

const CONFIGURATION_IN_CODE = named(String.raw`
  [^/]+\.conf(?:ig)?\.[cm]?[jt]s \.[^/]+ settings\.(?:py|gradle\.kts) config/[^/]+\.(?:rb|exs|php)
  config/(?:environments|initializers)/[^/]+ cmakelists\.txt`);
const CONFIGURATION = [
  inFolder(String.raw`\.husky \.githooks`),
  withExtension(`json[c5]? ya?ml toml ini cfg conf config properties env xml plist gradle props
    targets sln cmake mk bazel nix`),
  named('(?:gnu)?makefile justfile rakefile codeowners'),
];

const DOCUMENT_NAME = named(String.raw`
  (?:readme|licen[cs]e|changelog|changes|contributing|notice|authors|copying)(?:\.txt)?`);
const FORGE_TEMPLATES = inFolder('(?:issue|discussion|pull_request)_template');
const DOCUMENT_FOLDER = inFolder('docs? documentation man');

function matchesAny(patterns: readonly RegExp[], path: string): boolean {
  return patterns.some((pattern) => pattern.test(path));
}

function isTest(path: string): boolean {
  if (TEST_FOLDER.test(path) || TEST_NAME.test(path) || SPEC_CLASS.test(path)) return true;
  const stem = stemOf(path);
  return CODE.test(path) && (TEST_PREFIX.test(stem) || TEST_SUFFIX.test(stem));
}

export function categoryOf(path: string): FileCategory {
  if (matchesAny(DEPENDENCIES, path)) return 'deps';
  if (PROSE.test(path) || DOCUMENT_NAME.test(path) || FORGE_TEMPLATES.test(path)) return 'docs';
  if (matchesAny(INFRASTRUCTURE, path)) return 'infra';
  if (isTest(path)) return 'test';
  if (matchesAny(MIGRATIONS, path)) return 'migration';
  // Applications too have folders named `infrastructure` or `deploy`, and those hold source.
  const isProgram = CODE.test(path) && !SHELL_SCRIPT.test(path);
  if (!isProgram && (DOCKERFILE.test(path) || DEPLOYMENT_FOLDER.test(path))) return 'infra';
  if (CONFIGURATION_IN_CODE.test(path)) return 'config';
  if (!isProgram && DOCUMENT_FOLDER.test(path)) return 'docs';
  if (CODE.test(path) || EXECUTABLE.test(path)) return 'source';
  return matchesAny(CONFIGURATION, path) ? 'config' : 'other';
}

/** The file's name without the marks of a test: `user` for `test_user.py` and `user.spec.ts`. */
export function subjectOf(path: string): string {
  const stem = stemOf(path).replace(TEST_PREFIX, '').replace(TEST_SUFFIX, '');
  const bare = SPEC_CLASS.test(path) ? stem.replace(/Spec$/, '') : stem;
  return bare.replace(/\.(?:unit|int|integration|e2e)$/, '');
}

const LANGUAGE_FAMILIES = [
  withExtension('[cm]?[jt]sx? vue svelte astro'),
  withExtension('java kts? scala groovy'),
  withExtension('c cc cpp cxx h hh hpp cu mm? swift'),
  withExtension('cs cshtml razor fsx? vb'),
  withExtension('rb erb haml slim rake'),
  withExtension('sh bash zsh bats'),
  withExtension('py[ix]?'),
  withExtension('exs?'),
];
const ANY_AREA = '*';
const NO_AREA = '';

function keyOf(path: string, name: string, area: string): string {
  const family = LANGUAGE_FAMILIES.find((extensions) => extensions.test(path));
  const language = family?.source ?? path.slice(path.lastIndexOf('.'));
  return `${language}/${name}/${area}`.toLowerCase().replace(/[-_.]/g, '');
}

/** What a file is about and where: `auth/index.ts` is about `auth`, one folder up. */
function placeOf(path: string, name: string): { name: string; areas: string[] } {
  const areas = areasOf(path);
  return { name: hasGenericName(name) ? (areas.pop() ?? name) : name, areas };
}

/**
 * Tells whether any of the tests is for a source file: same language and name, and not in an
 * unrelated folder. It works by keys, since comparing every pair is too slow for huge sessions.
 */
export function testedBy(testPaths: readonly string[]): (sourcePath: string) => boolean {
  const keys = new Set<string>();
  for (const path of testPaths) {
    const { name, areas } = placeOf(path, subjectOf(path));
    keys.add(keyOf(path, name, areas.at(-1) ?? NO_AREA)).add(keyOf(path, name, ANY_AREA));
  }
  return (path) => {
    const { name, areas } = placeOf(path, stemOf(path));
    const folder = areas.at(-1);
    if (folder === undefined) return keys.has(keyOf(path, name, ANY_AREA));
    // A flat test folder spells `auth/login.ts` as `auth-login.test.ts`.
    if (keys.has(keyOf(path, folder + name, NO_AREA))) return true;
    return [NO_AREA, ...areas].some((area) => keys.has(keyOf(path, name, area)));
  };
}

export function isTestFor(testPath: string, sourcePath: string): boolean {
  return isTest(testPath) && testedBy([testPath])(sourcePath);
}
