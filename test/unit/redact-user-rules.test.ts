import { describe, expect, it } from 'vitest';
import { BackstoryError } from '../../src/base/errors.js';
import { secretsInDotenv, secretsInEnvironment } from '../../src/redact/known-secrets.js';
import { createRedactor, type RedactorOptions } from '../../src/redact/redactor.js';
import { isSecretFile } from '../../src/redact/secret-files.js';

describe("the user's own rules", () => {
  it.each<[RedactorOptions, string, string]>([
    [{ terms: ['Acme'] }, 'ACME and acme.js', '[REDACTED:term] and [REDACTED:term].js'],
    [{ terms: ['Café'] }, 'CAFE\u0301 CAFÉ', '[REDACTED:term] [REDACTED:term]'],
    [{ terms: ['Cafe\u0301'] }, 'café', '[REDACTED:term]'],
    [{ terms: ['a.b (c++)', '', ' '] }, 'a.b (c++) axb', '[REDACTED:term] axb'],
    [{ terms: ['blue bird'] }, 'blue\nbird', '[REDACTED:term]\n[REDACTED:term]'],
    [{ terms: ['abcd', 'cdef'] }, 'abcdef', '[REDACTED:term]'],
    [{ terms: ['redacted'] }, 'redacted [REDACTED:jwt]', '[REDACTED:term] [REDACTED:jwt]'],
    [{ terms: ['ΟΔΟΣ', 'straße'] }, 'οδος STRASSE', '[REDACTED:term] [REDACTED:term]'],
    [{ terms: ['cafe', 'b c'] }, '😀  café b \t c.', '😀  café [REDACTED:term].'],
    [
      { secrets: ['9f86d081884c7d659a2feaa0'] },
      '9f86d081884c\n7d659a2feaa0',
      '[REDACTED:secret]\n[REDACTED:secret]',
    ],
    [{ secrets: ['plum pudding'] }, btoa('plum pudding'), '[REDACTED:secret]'],
    [{ secrets: ['Zq7/x y'] }, 'Zq7/x y zq7/x y', '[REDACTED:secret] zq7/x y'],
    [{ secrets: ['Zq7/x"y'] }, 'Zq7%2Fx%22y Zq7/x\\"y', '[REDACTED:secret] [REDACTED:secret]'],
    [{ patterns: ['ID-\\d+'] }, '😀 é ID-42.', '😀 é [REDACTED:pattern].'],
    [{ patterns: ['x*'] }, 'a xx b', 'a [REDACTED:pattern] b'],
    [
      { patterns: ['(?s)<a.*z>'] },
      '+<a\n-b\n z>',
      '+[REDACTED:pattern]\n-[REDACTED:pattern]\n [REDACTED:pattern]',
    ],
  ])('%j on %j', async (options, text, expected) => {
    expect((await createRedactor(options))(text)).toBe(expected);
  });

  it('finds each of thousands of terms and values, and nothing else', async () => {
    const numbered = (word: string) => Array.from({ length: 5000 }, (_, n) => `${word}-${n}x`);
    const [terms, secrets] = [numbered('client'), numbered('value')];
    const redact = await createRedactor({ terms, secrets });
    expect(redact(terms.join(' '))).toBe(terms.map(() => '[REDACTED:term]').join(' '));
    expect(redact(secrets.join(' '))).toBe(secrets.map(() => '[REDACTED:secret]').join(' '));
    const others = [...numbered('clients'), ...numbered('Value'), 'client-5000x'].join(' ');
    expect(redact(others)).toBe(others);
  });

  it('names a bad pattern by position and cause, never by its text', async () => {
    const error = await createRedactor({ patterns: ['ok', '(bluebird'] }).catch((cause) => cause);
    expect(error).toBeInstanceOf(BackstoryError);
    expect(error.message).toBe('Redaction pattern 2 is not valid: missing closing ).');
    expect(JSON.stringify(error) + error.stack).not.toContain('bluebird');
  });
});

describe('known secrets', () => {
  const [first, second] = ['Vq83' + 'kdLm2x', 'pL0x' + '#9 zRw'];

  it('takes distinctive values under secret names, and passwords in URLs', () => {
    const env = { GH_TOKEN: first, DATABASE_URL: 'postgres://app:k9%40Lm' + 'x2Qa@db/app' };
    expect(secretsInEnvironment(env)).toEqual([first, 'k9%40Lmx2Qa', 'k9@Lmx2Qa']);
  });

  it('takes a password in any script', () => {
    expect(secretsInDotenv('DB_PASSWORD=сливовыйпудинг')).toEqual(['сливовыйпудинг']);
  });

  it('takes a random value under any other name', () => {
    expect(secretsInDotenv(`LICENSE=${first}Zt7RwB4n`)).toEqual([`${first}Zt7RwB4n`]);
  });

  it.each([
    ['CLIENT_ID', 'Vq83kdLm2x' + 'Zt7RwB4n'],
    ['DB_PASSWORD', 'postgres'],
    ['DB_PASSWORD', 'password123'],
    ['DB_PASSWORD', 'a1b2'],
    ['JWT_SECRET', 'development'],
    ['API_KEY', 'replace-with-your-own-key'],
    ['API_KEY', undefined],
    ['PWD', '/home/ada/project2'],
    ['GOOGLE_APPLICATION_CREDENTIALS', 'config/account-2.json'],
    ['SSH_AUTH_SOCK', '/tmp/ssh-Xk29fLq0/agent.12'],
    ['TOKEN_URL', 'https://auth.test/oauth2/token'],
    ['GIT_AUTHOR_EMAIL', 'ada1@example.com'],
    ['DATABASE_URL', 'postgres://postgres:postgres@db/app'],
    ['COMMIT', '3f786850e387550fdab836ed7e6dc881de23001b'],
  ])('skips %s=%s', (name, value) => {
    expect(secretsInEnvironment({ [name]: value })).toEqual([]);
  });

  it.each([
    `API_KEY=${first}\nDB_PASSWORD="${second}"\nPORT=3000\n`,
    `\uFEFFAPI_KEY=${first}\r\nDB_PASSWORD='${second}'\r\n`,
    `# keys\nexport API_KEY = ${first} # live\n\n  export DB_PASSWORD="${second}" # it's new`,
    `API_KEY=${first}\rDB_PASSWORD="${second}"\r`,
    `# Note: 'tis new\nAPI_KEY=${first}\nDB_PASSWORD='${second}'`,
    `BANNER="two\nlines"\nAPI_KEY=${first}\nDB_PASSWORD='${second}'`,
    `EMPTY_TOKEN=\n# API_KEY=${first}\nDB_PASSWORD=${second}`,
  ])('reads the dotenv file %j', (text) => {
    expect(secretsInDotenv(text)).toEqual([first, second]);
  });
});

describe('secret files', () => {
  it.each([
    '.env',
    'app/.env.production.local',
    'app\\.ENV',
    'prod.env',
    '.env.bak',
    'id_ed25519',
    'tls/server.key',
    'release.jks',
    '.npmrc',
    '.netrc',
    '.pgpass',
    '.aws/credentials',
    'gcp/service-account.json',
    'prod.auto.tfvars',
    'terraform.tfstate.backup',
    '.kube/config',
    'config/secrets.yml',
  ])('%s is one', (path) => {
    expect(isSecretFile(path)).toBe(true);
  });

  it.each([
    '.env.example',
    '.env.local.sample',
    '.env.template',
    'example.env',
    '.env/lib/site.py',
    'src/env.ts',
    '.env.d.ts',
    'id_ed25519.pub',
    'credentials.ts',
    'secrets.go',
    'kubeconfig.go',
    'docs/secrets.md',
    'terraform.tfvars.example',
  ])('%s is not', (path) => {
    expect(isSecretFile(path)).toBe(false);
  });
});
