import { describe, expect, it } from 'vitest';
import { categoryOf, isTestFor } from '../../src/analysis/summary/categories.js';
import { functionsTouched } from '../../src/analysis/summary/patches.js';

const PATHS = {
  source: `src/auth/login.ts app/Contest.java src/latest.py lib/inspect.rb src/config.ts bin/setup
    src/infrastructure/repository.cs pkg/deploy/run.go internal/dockerfile.go api/OpenApiSpec.java`,
  test: `src/login.test.tsx pkg/cart_test.go test_cart.py spec/models/user_spec.rb conftest.py
    src/test/java/CartIT.java Shop.Tests/Cart.cs tests/fixtures/cart.json shop/tests.py
    tests/migrations/test_0001.py`,
  config: `tsconfig.json .eslintrc.js vite.config.ts .env.example config/routes.rb Makefile .gitignore
    site/settings.py src/main/resources/application.yml`,
  docs: 'README.md LICENSE docs/flow.png guide.rst migrations/README.md',
  migration: `db/migrate/2024_add_users.rb shop/migrations/0002_price.py Data/Migrations/Init.cs
    src/main/resources/db/V2__users.sql prisma/migrations/1/migration.sql`,
  infra: 'Dockerfile Dockerfile.test .github/workflows/test.yml main.tf k8s/api.yaml compose.yml',
  deps: 'package.json yarn.lock go.sum Cargo.toml requirements-dev.txt Gemfile pom.xml Shop.csproj',
  other: 'logo.png data.csv constructor',
};

describe('categoryOf', () => {
  it.each(Object.entries(PATHS))('recognises %s', (category, paths) => {
    for (const path of paths.split(/\s+/)) expect(categoryOf(path), path).toBe(category);
  });
});

describe('isTestFor', () => {
  it.each([
    ['src/login.test.ts', 'src/login.ts', true],
    ['src/__tests__/Button.spec.js', 'src/components/Button.tsx', true],
    ['test/auth.test.ts', 'src/auth/index.ts', true],
    ['test/unit/auth-login.test.ts', 'src/auth/login.ts', true],
    ['tests/test_cart.py', 'shop/cart.py', true],
    ['pkg/cart/total_test.go', 'pkg/cart/total.go', true],
    ['src/test/java/com/acme/CartTest.java', 'src/main/java/com/acme/Cart.java', true],
    ['Shop.Tests/InvoiceTests.cs', 'Shop/Billing/Invoice.cs', true],
    ['spec/models/user_spec.rb', 'app/models/user.rb', true],
    ['pkg/cart/total_test.go', 'pkg/tax/total.go', false],
    ['src/cart/index.test.ts', 'src/auth/index.ts', false],
    ['tests/test_cart.py', 'web/cart.ts', false],
    ['src/user-profile.test.ts', 'src/user.ts', false],
    ['src/user.ts', 'src/user.ts', false],
  ])('%s for %s is %s', (test, source, expected) => {
    expect(isTestFor(test, source)).toBe(expected);
  });
});

describe('functionsTouched', () => {
  it.each([
    ['@@ -1 +1 @@ func (c *Cart) Total() int {\n-\treturn 0\n+\treturn c.sum', ['Total']],
    ['@@ -1 +1 @@\n def kept():\n     pass\n def changed():\n-    a\n+    b', ['changed']],
    ['@@ -1 +1 @@\n function kept() {\n }\n+const limit = 3;', []],
    [
      '@@ -1 +1 @@\n+export const load = async (id) => {\n+pub fn save<T>(x: T) {',
      ['load', 'save'],
    ],
    ['@@ -1 +1 @@\n+  public List<Item> items(int page) {', ['items']],
    ['@@ -1 +1 @@\n+// this function returns (maybe) nothing', []],
  ])('reads %j', (patch, names) => {
    expect(functionsTouched(patch)).toEqual(names);
  });
});
