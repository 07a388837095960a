import { wordSet } from '../../base/text.js';
import type { CommandKind } from '../../events/schema.js';

type Names = Partial<Record<CommandKind, string>>;

function kindByName(names: Names): ReadonlyMap<string, CommandKind> {
  const kinds = new Map<string, CommandKind>();
  for (const [kind, list] of Object.entries(names) as [CommandKind, string][]) {
    for (const name of wordSet(list)) kinds.set(name, kind);
  }
  return kinds;
}

/** Programs that do one kind of thing, whatever their arguments. */
export const PROGRAM_KINDS = kindByName({
  test: `jest vitest mocha ava tap tape jasmine uvu karma wdio pytest unittest nose2 nosetests
    doctest behave gotestsum ginkgo rspec cucumber cucumber-js phpunit pest paratest behat ctest
    bats vstest.console Invoke-Pester invoke-pester shellspec codecept`,
  build: `tsc tsgo vue-tsc svelte-check webpack rollup esbuild tsup tsdown swc babel mypy pyright
    basedpyright py_compile compileall rustc javac kotlinc scalac msbuild csc gcc g++ cc c++ clang
    clang++ swiftc srb steep sphinx-build`,
  lint: `eslint prettier biome oxlint oxfmt stylelint standard xo dprint knip markdownlint
    markdownlint-cli2 ruff flake8 pylint black isort autopep8 yapf bandit pycodestyle pyflakes
    pydocstyle golangci-lint gofmt gofumpt goimports golint staticcheck revive gosec rustfmt ktlint
    detekt checkstyle scalafmt google-java-format rubocop standardrb brakeman csharpier phpcs phpcbf
    php-cs-fixer phpstan psalm pint clang-format clang-tidy cppcheck swiftlint swiftformat
    swift-format shellcheck shfmt hadolint actionlint yamllint tflint sqlfluff codespell lint-staged`,
  git: 'git gh glab git-lfs jj',
});

const BUILDS = kindByName({ build: 'build' });
const SCRIPTED = kindByName({ test: 'test', build: 'build', lint: 'lint' });
const INSTALLS = kindByName({ install: 'install add' });
const PYTHON_PROJECT = kindByName({
  test: 'test',
  build: 'build',
  lint: 'fmt format lint',
  install: 'install add sync lock update remove',
});
const CONDA = kindByName({ install: 'install create update' });
const NODE_PACKAGES = kindByName({
  test: 't tst',
  install: 'install i ci add update up upgrade uninstall remove rm dedupe',
});
const DART = kindByName({ test: 'test', build: 'build compile', lint: 'analyze format' });
const HASKELL = kindByName({ test: 'test', build: 'build' });

/** Programs whose subcommand says what they do. Two words are joined by `/`. */
export const SUBCOMMAND_KINDS = new Map(
  Object.entries({
    npm: NODE_PACKAGES,
    pnpm: NODE_PACKAGES,
    yarn: NODE_PACKAGES,
    bun: NODE_PACKAGES,
    deno: kindByName({
      test: 'test',
      build: 'check compile',
      lint: 'lint fmt',
      install: 'install add',
    }),
    playwright: kindByName({ test: 'test', install: 'install' }),
    cypress: kindByName({ test: 'run', install: 'install' }),
    vite: BUILDS,
    nuxt: kindByName({ build: 'build typecheck' }),
    astro: kindByName({ build: 'build check' }),
    parcel: BUILDS,
    next: SCRIPTED,
    ng: SCRIPTED,
    'react-scripts': SCRIPTED,
    'vue-cli-service': SCRIPTED,
    pip: kindByName({ install: 'install uninstall' }),
    pipx: INSTALLS,
    pipenv: PYTHON_PROJECT,
    poetry: PYTHON_PROJECT,
    pdm: PYTHON_PROJECT,
    hatch: PYTHON_PROJECT,
    rye: PYTHON_PROJECT,
    pixi: INSTALLS,
    uv: kindByName({
      build: 'build',
      lint: 'format',
      install: 'add remove sync lock pip/install pip/sync tool/install',
    }),
    ty: kindByName({ build: 'check' }),
    conda: CONDA,
    mamba: CONDA,
    micromamba: CONDA,
    'manage.py': kindByName({ test: 'test' }),
    'setup.py': kindByName({ test: 'test', build: 'build sdist', install: 'install develop' }),
    'django-admin': kindByName({ test: 'test' }),
    django: kindByName({ test: 'test' }),
    'pre-commit': kindByName({ lint: 'run' }),
    go: kindByName({
      test: 'test',
      build: 'build',
      lint: 'vet fmt',
      install: 'get install mod/download mod/tidy mod/vendor',
    }),
    cargo: kindByName({
      test: 'test t nextest/run tarpaulin llvm-cov insta/test miri/test',
      build: 'build b check c',
      lint: 'clippy fmt',
      install: 'add install fetch update remove',
    }),
    dotnet: kindByName({
      test: 'test vstest',
      build: 'build publish pack msbuild',
      lint: 'format csharpier',
      install: 'restore add tool/install tool/restore',
    }),
    nuget: kindByName({ install: 'install restore' }),
    bundle: kindByName({ install: 'install add update' }),
    gem: kindByName({ build: 'build', install: 'install' }),
    composer: kindByName({ install: 'install require update remove' }),
    artisan: kindByName({ test: 'test' }),
    mix: kindByName({
      test: 'test',
      build: 'compile dialyzer',
      lint: 'format credo',
      install: 'deps.get',
    }),
    swift: kindByName({ test: 'test', build: 'build', lint: 'format', install: 'package/resolve' }),
    pod: INSTALLS,
    dart: DART,
    flutter: DART,
    cabal: HASKELL,
    stack: HASKELL,
    zig: kindByName({ test: 'test build/test', build: 'build', lint: 'fmt' }),
    meson: kindByName({ test: 'test', build: 'compile' }),
    bazel: kindByName({ test: 'test coverage', build: 'build', install: 'fetch' }),
    terraform: kindByName({ test: 'test', lint: 'fmt validate' }),
    docker: kindByName({ build: 'build compose/build buildx/build' }),
    'docker-compose': BUILDS,
    podman: BUILDS,
    mise: kindByName({ install: 'install i use' }),
    asdf: INSTALLS,
    brew: INSTALLS,
    apt: INSTALLS,
    'apt-get': INSTALLS,
    apk: INSTALLS,
    dnf: INSTALLS,
    yum: INSTALLS,
  }),
);

/** A program that runs the project's own named tasks. */
export interface TaskRunner {
  /** Options whose value is the next word. */
  valued?: ReadonlySet<string>;
  /** Every operand is a task, not only the first. */
  many?: boolean;
  /** Tasks must follow `run` or the like. */
  needsVerb?: boolean;
  /** What it does when no task is named. */
  bare?: CommandKind;
  /** Task names with a meaning of their own here. */
  known?: ReadonlyMap<string, CommandKind>;
  /** Options whose value lists the tasks. */
  selectors?: ReadonlySet<string>;
}

const MAKE: TaskRunner = {
  valued: wordSet('-C -f --directory --file -I'),
  many: true,
  bare: 'build',
  known: kindByName({ test: 'check', build: 'all release debug' }),
};

export const TASK_RUNNERS = new Map<string, TaskRunner>(
  Object.entries({
    npm: { valued: wordSet('-w --workspace --prefix --loglevel') },
    pnpm: { valued: wordSet('-F --filter -C --dir') },
    yarn: { valued: wordSet('--cwd --from --include --exclude'), bare: 'install' },
    bun: { valued: wordSet('-F --filter --cwd') },
    deno: { needsVerb: true },
    lerna: { valued: wordSet('--scope'), needsVerb: true },
    turbo: { valued: wordSet('-F --filter'), many: true },
    nx: { selectors: wordSet('-t --target --targets') },
    'run-s': { many: true },
    'run-p': { many: true },
    'npm-run-all': { many: true },
    gulp: { many: true },
    grunt: { many: true },
    make: MAKE,
    ninja: MAKE,
    just: { valued: wordSet('-f --justfile -d --working-directory'), many: true },
    task: { valued: wordSet('-d --dir -t --taskfile'), many: true },
    mage: { many: true },
    mise: { valued: wordSet('-C --cd -j --jobs -E --env') },
    moon: { needsVerb: true, many: true },
    rake: { many: true, bare: 'test' },
    rails: {},
    composer: {},
    tox: { selectors: wordSet('-e'), bare: 'test' },
    nox: { selectors: wordSet('-s --session --sessions'), bare: 'test' },
    pdm: { needsVerb: true },
    hatch: { needsVerb: true },
    pixi: { needsVerb: true, valued: wordSet('-e --environment') },
    poe: {},
    invoke: { many: true },
    gradle: {
      valued: wordSet('-x --exclude-task --tests -p --project-dir --console'),
      many: true,
      known: kindByName({ test: 'check', build: 'jar bootJar classes testClasses' }),
    },
    mvn: {
      valued: wordSet('-pl --projects -f --file -P -s -T -D'),
      many: true,
      known: kindByName({ test: 'verify', build: 'package install test-compile' }),
    },
    sbt: { many: true },
    ant: { many: true, bare: 'build' },
    lein: {},
    xcodebuild: {
      valued: wordSet('-scheme -project -workspace -destination -configuration -sdk -target'),
      many: true,
      bare: 'build',
    },
  } satisfies Record<string, TaskRunner>),
);
