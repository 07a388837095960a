import { describe, expect, it } from 'vitest';
import { redactBuiltIn } from '../../src/redact/redactor.js';
import { BARE_SECRETS, pemFooter, pemHeader, pemLine, SECRETS } from '../support/secrets.js';

describe('secrets in their usual context', () => {
  it.each(SECRETS)('$name', ({ secret, text, kind }) => {
    expect(redactBuiltIn(text)).toBe(text.replace(secret, `[REDACTED:${kind}]`));
  });

  it.each(SECRETS)('$name, inside a JSON string', ({ secret, text }) => {
    expect(redactBuiltIn(JSON.stringify(`first\n${text}\nlast`))).not.toContain(secret);
  });

  it.each(['\\n', '%20', 'word\u001b[1;32m', '\\u001b[0m', '+', '-', '// secretlint-disable\n'])(
    'finds tokens right after %j',
    (before) => {
      for (const { secret, kind } of BARE_SECRETS) {
        expect(redactBuiltIn(before + secret)).toBe(`${before}[REDACTED:${kind}]`);
      }
    },
  );

  it('sees through colour codes between a name and its value', () => {
    const coloured = (value: string) => `DB_\u001b[31mPASSWORD\u001b[m\u001b[K=${value}\u001b[0m`;
    expect(redactBuiltIn(coloured('hunter' + '22'))).toBe(coloured('[REDACTED:password]'));
  });
});

describe('private keys', () => {
  const label = 'RSA PRIVATE' + ' KEY';
  const [begin, end] = [pemHeader(label), pemFooter(label)];
  const hidden = '[REDACTED:private-key]';

  it.each<[string, (a: string, b: string, last: string) => string]>([
    ['whole', (a, b, last) => `${begin}\n${a}\n${b}\n${last}\n${end}\n`],
    ['CRLF', (a, b, last) => `${begin}\r\n${a}\r\n${b}\r\n${last}\r\n${end}\r\n`],
    ['on one line', (a, b, last) => `${begin} ${a} ${b} ${last} ${end}`],
    ['with no END', (a, b, last) => `${begin}\n${a}\n${b}\n${last}`],
    ['with no BEGIN', (a, b, last) => `${a}\n${b}\n${last}\n${end}\nDone`],
    ['in JSON', (a, b, last) => `{"pem":"${begin}\\n${a}\\n${b}\\n${last}\\n${end}\\n"}`],
    ['in a patch', (a, b, last) => `@@ -1,4 +1,4 @@\n ${begin}\n-${a}\n+${b}\n ${last}\n ${end}`],
    ['in the middle of a patch', (a, b) => `@@ -7 +7 @@\n-${a}\n+${b}\n`],
    [
      'in code',
      (a, b, last) => `"${begin}\\n" +\n"${a}\\n" +\n"${b}\\n" +\n"${last}\\n" +\n"${end}"`,
    ],
    ['numbered', (a, b, last) => ` 1→${begin}\n 2→${a}\n 3→${b}\n 4→${last}\n 5→${end}`],
    ['encrypted', (a, b) => `${begin}\nProc-Type: 4,ENCRYPTED\n\n${a}\n${b}\n${end}`],
  ])('%s', (_, frame) => {
    expect(redactBuiltIn(frame(pemLine(), pemLine(), 'q7Zk'))).toBe(frame(hidden, hidden, hidden));
  });

  it('finds a key file that is base64-encoded as a whole', () => {
    expect(redactBuiltIn(`data: ${btoa(`${begin}\n${pemLine()}`)}`)).toBe(`data: ${hidden}`);
  });

  it.each([
    [pemHeader('CERTIFICATE'), pemLine(), pemLine(), pemLine(), pemFooter('CERTIFICATE')].join(
      '\n',
    ),
    `if (text.startsWith('${begin}')) return parsePrivateKeyFromString(text, '${end}');`,
  ])('leaves certificates and code about keys alone', (text) => {
    expect(redactBuiltIn(text)).toBe(text);
  });
});

describe('ordinary text', () => {
  const digest = (length: number) => pemLine(length);

  it.each([
    'commit 3f786850e387550fdab836ed7e6dc881de23001b',
    'session 123e4567-e89b-42d3-a456-426614174000',
    `"integrity": "sha512-${digest(30)}/${digest(40)}+${digest(14)}=="`,
    `golang.org/x/oauth2 v0.1.0 h1:${digest(43)}=`,
    `image@sha256:${'9f86d081884c7d65'.repeat(4)}`,
    'AbstractSingletonProxyFactoryBeanBuilder',
    'src/main/java/com/Example/OAuth2Provider',
    'task-management-dashboard-redesign-2026',
    'feature/sk-1234-add-the-login-form',
    'token = lexer.next()',
    'token = "identifier"',
    'password: string',
    'def login(user, password=None):',
    'def login(user, password: bytes):',
    'HEX_PAT = "[0-9A-Fa-f]{1,4}"',
    'authorization = base64.decodebytes(header)',
    "user_pass = '%s:%s' % pair",
    'PASS: test_login2',
    'password: Optional[str] = None',
    'connect(user=user, password=password)',
    'const password = await readPassword();',
    '{ password: hashed, token: token2 }',
    'password: "Password"',
    'passwordLabel: "Enter your password"',
    'print("password: " + value + "!")',
    'max_tokens: 1000',
    'apiKey: process.env.X',
    'DB_PASSWORD=${DB_PASSWORD}',
    'PGPASSWORD="$PASSWORD" psql',
    'token: ${{ secrets.GITHUB_TOKEN }}',
    'API_KEY=<your key>',
    'API_KEY=your-api-key-here',
    'PASSWORD_FILE=/run/secrets/db',
    'PWD=/home/ada/project',
    'Authorization: Bearer $TOKEN',
    'Bearer authentication is used',
    'the password is required',
    'the password is SHA-256 hashed',
    '--- PASS: TestLogin2 (0.01s)',
    'auth.go:12: undefined: token',
    'git push -u origin a:b',
    'mkdir -p x',
    'docker run -p 80:80 -u 1000:1000 mysql',
    'mysql -u root -p app',
    'docker login --password-stdin registry.test',
    'http://localhost:5173/@vite/client',
    'ssh://git@git.test:22/a/b.git',
    'postgres://app:${PASSWORD}@db/app',
  ])('leaves %s alone', (text) => {
    expect(redactBuiltIn(text)).toBe(text);
  });
});
