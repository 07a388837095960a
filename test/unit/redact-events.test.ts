/** Secrets as tools print them and people type them, and their look-alikes, as they are stored. */
import { describe, expect, it } from 'vitest';
import { Checkouts } from '../../src/capture/checkouts.js';
import { EventMaker } from '../../src/capture/event-maker.js';
import { FingerprintSearch } from '../../src/capture/rules/fingerprints.js';
import { createRedactor } from '../../src/redact/redactor.js';
import { random } from '../support/secrets.js';

const MADE_UP = {
  /** A password that a person chose. */
  chosen: () => `Winter${random(4, '0123456789')}x`,
  /** One that only its place gives away. */
  word: () => 'velvetcanyon',
  /** One that could be an identifier. */
  camel: () => 'Copper9Kettle',
  hex: () => random(32, '0123456789abcdef'),
  random: () => `${random(6)}k7Q${random(6)}x2W${random(6)}`,
  digits: () => `48${random(4, '0123456789')}`,
  base64: () => btoa('velvet canyon'),
  url64: () => btoa('postgres://app:' + 'velvetcanyon@db/app'),
};

const ran = (command, output = '') => ({ kind: 'command', command, output, exit: 0 });
const failed = (command, output) => ({ ...ran(command, output), exit: 1 });
const wrote = (created) => ({ kind: 'edit', file: 'a.yml', op: 'write', change: { created } });
const said = (text) => ({ kind: 'prompt', text });
const NOISE = 'starting up, please wait\n'.repeat(100);

/** `‹hex›` and its like mark a secret's place. */
const KINDS = {
  'commands that print secrets': {
    secrets: [
      ran('terraform -chdir=infra output -raw db', '‹word›'),
      ran('kubectl get -n prod secret db -o jsonpath={.data.a} | base64 -d', '‹word›'),
      ran('gcloud secrets --project p versions access latest', 'a ‹word›'),
      ran('acme --region eu tokens create deploy', 'a ‹word›'),
      ran('az search admin-key show', 'a ‹word›'),
      ran('acme stack show --show-secrets', 'a ‹word›'),
      ran(`ssh -p 22 prod 'cat /srv/conf'`, 'a ‹word›'),
      ran('openssl rand -hex 16', '‹hex›'),
      ran('./scripts/get-token.sh', 'for ada: ‹hex›'),
      ran('curl -s a.test | jq -r .access_token', '‹word›'),
      ran(`psql -tAc 'select password from users'`, '‹chosen›\n‹chosen›'),
      ran('kubectl get secret db -Ao yaml', 'a ‹word›'),
      ran('kubectl get secret db --template={{.data}}', 'a ‹word›'),
      ran('kubectl get secret db $FORMAT', 'a ‹word›'),
      ran('kubectl exec api -- acme get secret db', 'a ‹word›'),
      ran('./run', '‹random›'),
      ran('./get-token.sh', `for ada: ‹hex›${'0a'.repeat(300)}`),
    ],
    lookAlikes: [
      ran('npm install generate-password', 'added 1 package'),
      ran('go test ./token -run create', 'ok'),
      ran('git log -1 --format=%H -- token', '3f786850e387550fdab836ed7e6dc881de23001b'),
      ran('kubectl get pods -n prod', 'api-7d9f8b6c5d-x2k4p Running'),
      ran('gh repo view -q .owner.login', 'acme/shop'),
      ran('kubectl -n shop get secrets', 'shop-db-v3   Opaque   2   41d'),
      ran('gh secret list', 'NPM_TOKEN  2026-01-04'),
      ran('shasum secrets.ts', '3f786850e387550fdab836ed7e6dc881de23001b  secrets.ts'),
      ran('gcloud secrets versions access latest --secret=shop-db2'),
      ran('ssh prod uptime', 'up 3 days'),
      failed('node scripts/create-token.js', 'TypeError: sign is not a function'),
    ],
  },
  'commands that store secrets': {
    secrets: [
      ran('aws ssm put-parameter --value ‹word› --type SecureString --name /a/b'),
      ran('aws ssm put-parameter \\\n  --name /db/password \\\n  --value "‹word›"'),
      ran('echo "‹word›" | npx wrangler secret put A'),
      ran('gh secret -R a/b set A -b ‹word›'),
      ran('acme secret set A <<< ‹word›'),
      ran('fly secrets import <<EOF\nA=‹word›\nEOF'),
      ran('gcloud secrets versions add a --data-file=<(echo -n ‹word›)'),
      ran('kubectl create -n a secret generic b --from-literal=c=‹word›'),
      ran('heroku config:set A=‹hex›'),
      ran('dotnet user-secrets set Db:Conn ‹chosen›'),
      ran('grafana-cli admin reset-admin-password ‹word›'),
      ran('acme -u ada -p ‹word›'),
      ran('helm install a . --set auth.password=‹word›,auth.user=b'),
      wrote('run: ssh prod "acme secrets set A=‹word›"'),
    ],
    lookAlikes: [
      ran('kubectl create secret generic db-creds-2 --from-file=a=./b'),
      ran('echo "$VALUE" | gh secret set API_TOKEN --repo a/b'),
      ran('heroku config:set NODE_ENV=production'),
      ran('vercel env add API_TOKEN production'),
      ran('docker secret create db ./db.txt'),
      ran('journalctl -u nginx -p warning'),
      said('We create secrets with mode=0600 in the installer.'),
      wrote('reset_password_tokens << token\nend'),
    ],
  },
  'scripts that write files of secrets': {
    secrets: [
      ran(`python3 - <<'E'\nopen('.env','w').write('A=‹word›')\nE`),
      ran(`node -e "fs.appendFileSync('.env.local', 'A=‹word›')"`),
      ran('ssh prod "echo A=‹word› >> /srv/.env"'),
      ran(`ssh prod 'cat > .env' <<E\nA=‹word›\nE`),
      ran(`yq -i '.a = "‹word›"' secrets.yaml`),
    ],
    lookAlikes: [
      ran(`python3 -c "open('a.txt','w').write('b')"`),
      ran('gh issue create -t "Stop doing echo a > .env"'),
    ],
  },
  'a value on the next line or in the next argument': {
    secrets: [
      wrote('const API_SECRET =\n  "‹word›";'),
      wrote('static final String API_KEY\n    = "‹hex›";'),
      wrote(`define( 'DB_PASSWORD',   '‹word›' );`),
      wrote('setdefault(\n    "DB_PASSWORD",\n    "‹word›",\n)'),
      wrote('args:\n  - --password\n  - ‹word›'),
      wrote('["redis-server", "--requirepass", "‹word›"]'),
      wrote('#define WIFI_PASSWORD "‹word›"'),
      wrote('<key>APISecret</key>\n<string>‹chosen›</string>'),
      wrote('apiKeys:\n  - ‹hex›\n  - ‹hex›'),
      wrote('server.login("ada", "‹chosen›")'),
      failed('./a', '2026-01-02T10:00:00Z  DEPLOY_KEY:\n2026-01-02T10:00:00Z    ‹hex›'),
      failed('./a', `Password:\n\n\n‹chosen›\nError: refused\n${NOISE}`),
    ],
    lookAlikes: [
      wrote('const fields = ["password", "username"];'),
      wrote('password:\n  type: string\n  minLength: 8'),
      wrote('const PASSWORD_HINT =\n  "Use at least eight characters";'),
      wrote('args:\n  - --password\n  - $(DB_PASSWORD)'),
      wrote('"node_modules/js-tokens": {\n  "version": "4.0.0",'),
    ],
  },
  'a name and a value in fields of one record': {
    secrets: [
      wrote('variable "db_password" {\n  description = "For {a}"\n\n  default = "‹word›"\n}'),
      wrote('DBPassword:\n  Type: String\n  Default: ‹word›'),
      wrote('- value: ‹word›\n  name: DB_PASSWORD'),
      wrote('{"name": "DB_PASSWORD", "type": "PLAINTEXT", "value": "‹word›"}'),
      wrote('<name>db.password</name>\n<value>‹word›</value>'),
    ],
    lookAlikes: [
      wrote('variable "db_password" {\n  type = string\n}\nvariable "a" {\n  default = "small"\n}'),
      wrote('- name: DB_PASSWORD\n  valueFrom: a\n- name: MODE\n  value: production'),
      wrote('- name: MODE\n  value: production\n- name: DB_PASSWORD'),
      wrote('<Detail label="Password" value={password} />'),
    ],
  },
  tables: {
    secrets: [
      ran('./a', ' name | api_key\n------+--------\n a    | ‹hex›\n b    | ‹hex›'),
      ran('./a', '+---+---+\n| id | password |\n+---+---+\n|  1 | ‹word› |'),
      ran('./a', 'NAME   TOKEN\nci     ‹hex›'),
      wrote('login,password,role\nada,‹chosen›,admin'),
      wrote(`INSERT INTO users (a, password) VALUES (now(), '‹word›');`),
      said('| `DB_PASSWORD` | `‹word›` |'),
    ],
    lookAlikes: [
      said('| Field | Rule |\n|---|---|\n| password | required |\n| username | optional |'),
      ran('./a', 'SECRET       AGE\ndb-creds-2   4d'),
      wrote('password: {{ .Values.password | b64enc | quote }}'),
    ],
  },
  'Kubernetes Secrets and base64': {
    secrets: [
      wrote('kind: Secret\nstringData:\n  a: ‹word›'),
      wrote('apiVersion: v1\ndata:\n  a: ‹hex›\nkind: Secret'),
      wrote('{"kind":"Secret","data":{"a":"‹base64›"}}'),
      wrote('  a: ‹base64›'),
      wrote('secretGenerator:\n- name: a\n  literals:\n  - b=‹word›'),
      ran('echo -n ‹camel› | base64'),
      said('it holds ‹url64›'),
    ],
    lookAlikes: [
      wrote('kind: Secret\n---\nkind: ConfigMap\ndata:\n  mode: production'),
      wrote('kind: Secret\ndata:\n  a: {{ .Values.a | b64enc }}\ntype: Opaque'),
      wrote('existingSecret: postgres-auth\nimagePullSecret: regcred\nsecret: api-tls'),
      ran('echo -n Base64Example | base64'),
      wrote('secretKeyRef:\n  name: db\n  key: password'),
    ],
  },
  'wrapped tokens': {
    secrets: [
      ran('./a', 'ghp' + '_‹hex›\n‹hex›'),
      failed('./a', '│ Bearer ‹hex› │\n│ ‹hex› │\n│ ‹hex› │'),
      wrote('token = "‹hex›" +\n    "‹hex›";'),
      wrote('SECRET_KEY = (\n    "‹hex›"\n    "‹hex›"\n)'),
      wrote('jwt.secret=‹hex›\\\n  ‹hex›'),
    ],
    lookAlikes: [wrote('password: string\nsha256Digest'), wrote('token = "a" +\n  "b2c4";')],
  },
  'one-time codes': {
    secrets: [
      ran('npm publish --otp ‹digits›'),
      ran('aws sts assume-role --token-code=‹digits›'),
      said('my 2FA code is ‹digits›.'),
      said('‹digits› is your login code'),
      said('{"status":"sent","code":"‹digits›"}'),
      said('it texted me ‹digits›'),
      said('Recovery codes:\n1. ‹digits›-‹digits›\n2. ‹digits›-‹digits›'),
    ],
    lookAlikes: [
      said('the error code is 500123, and exit code 137'),
      wrote('const otp = "123456";\nconst OTP_TTL = 300000;\nconst LED_PIN = 13;'),
      said('{"error":"invalid_grant","code":"401003"}'),
      said('Add backup codes to the settings page'),
    ],
  },
  'sentences and bare strings': {
    secrets: [
      said('log in with admin / ‹chosen›'),
      said('the password is ‹word›'),
      said('db.createUser({ user: "a", pwd: "‹word›" })'),
      said('Use `‹chosen›` as the password.'),
      said('here is the datadog key ‹hex›'),
      said('here is my Algolia admin key:\n\n‹hex›\n\nplease reindex'),
      said('Deploy key:\n‹hex›'),
      said('the token bug goes away with ‹hex›'),
      wrote('password: ‹camel›'),
      wrote('password: "minha senha ‹word›"'),
      wrote('secret_id = "‹hex›"'),
      wrote('confirmPassword: "‹chosen›"'),
      ran('acme serve --secret=‹word›'),
      said('Use this for Stripe: ‹random›'),
      said('Open https://a.test/reset-password/‹hex›'),
    ],
    lookAlikes: [
      said('the password is incorrect'),
      said('Hash the password with argon2id or PBKDF2WithHmacSHA256'),
      said('The token bug came in commit 3f786850e387550fdab836ed7e6dc881de23001b'),
      said('The token bug came in with 3f786850e387550fdab836ed7e6dc881de23001b'),
      said('my cache key:\n3f786850e387550fdab836ed7e6dc881'),
      said('**Password:** bcrypt-hashed\n**Token:** HS256-signed'),
      wrote('interface Login { password: Uint8Array; token: OAuth2Token }'),
      wrote('"newPassword": "Neues Passwort",\n"confirmPassword": "Type it again"'),
      wrote("colorToken: 'blue-500'"),
      wrote('get_secret_value(SecretId="prod/shop/db-2")'),
      said('Password reset is in #2453'),
      said('auth   auth-7d9f8b6c5d-x2k4p   1/1   Running'),
      wrote('"db:password": "tsx scripts/pw.ts",\nrpassword = "7.3"'),
      wrote(`'password' => 'required|min:8',\n"password": "Passwort",`),
      wrote(`a.test/auth v1.0.0 h1:+${random(42)}=`),
      wrote('import (\n\tjwttoken "a.test/jwt/v3/token"\n)'),
      wrote('class JWKSNoMatchingKey extends JSONSchema4AllOfSchema {}'),
      wrote('"id": "Xq90uDyhddC53K' + 'soASYJGX"'),
      wrote('"generate-password": "1.7.1",\n"client-secret": "^2.0.0",'),
      wrote('SECRET_KEY: ${SECRET_KEY:?Variable not set}'),
      wrote('if (typeof secret === "string") return;'),
    ],
  },
};

const maker = new EventMaker({
  unseenSecrets: new FingerprintSearch('secret', []),
  redact: await createRedactor(),
  config: { capture: 'full' },
  checkouts: new Checkouts([{ path: '/repo' }]),
  commits: { includesTurn: async () => false },
  isIgnored: async () => false,
});

async function stored(seen) {
  const [event] = await maker.make([
    { id: '1', at: '2026-01-05T10:00:00Z', cwd: '/repo', ...seen },
  ]);
  return event;
}

const textOf = (seen) => seen.command ?? seen.text ?? seen.change.created;
const titled = (cases) => cases.map((seen) => [textOf(seen), seen]);

describe.each(Object.entries(KINDS))('%s', (_, { secrets, lookAlikes }) => {
  it.each(titled(secrets))('hides %j', async (_, template) => {
    const planted = [];
    const filled = JSON.stringify(template).replace(/‹(\w+)›/g, (_, shape) => {
      planted.push(MADE_UP[shape]());
      return planted.at(-1);
    });
    const event = JSON.stringify(await stored(JSON.parse(filled)));
    expect(planted).not.toEqual([]);
    for (const secret of planted) expect(event).not.toContain(secret);
  });

  it.each(titled(lookAlikes))('leaves %j alone', async (text, seen) => {
    const { command, output = '', patch, text: words } = await stored(seen);
    expect(command ?? words ?? patch.replace(/^@@.*\n|^\+/gm, '')).toBe(text);
    expect(output).toBe(seen.output ?? '');
  });
});

it('hides the value alone, wherever it is repeated', async () => {
  const value = MADE_UP.chosen();
  const command = (secret) => `acme secret set --value ${secret} -n db && ./check ${secret}`;
  expect((await stored(ran(command(value)))).command).toBe(command('[REDACTED:secret]'));
});
