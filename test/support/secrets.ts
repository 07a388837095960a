// Made-up secrets. They are assembled at run time, so that no scanner trips on this file.

export interface MadeUpSecret {
  name: string;
  /** What must not survive. */
  secret: string;
  /** The secret in its usual context. */
  text: string;
  /** The kind in its `[REDACTED:kind]` marker. */
  kind: string;
}

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const DIGITS = '0123456789';
const HEX = `${DIGITS}abcdef`;
const BASE62 = UPPER + UPPER.toLowerCase() + DIGITS;

let state = 20_260_101;

/** The same characters in every run, and different ones in every call. */
export function random(length: number, alphabet = BASE62): string {
  return Array.from({ length }, () => {
    state = (state * 48_271) % 2_147_483_647;
    return alphabet[state % alphabet.length];
  }).join('');
}

const base64url = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');
const password = () => `Tr0ub-${random(8)}`;

export const pemLine = (width = 64) => random(width);
export const pemHeader = (label: string) => `-----BEGIN ${label}-----`;
export const pemFooter = (label: string) => `-----END ${label}-----`;

function bare(name: string, secret: string, kind = 'token'): MadeUpSecret {
  return { name, secret, text: `use ${secret} for now`, kind };
}

/** `§` marks the secret's place in the context. */
function placed(name: string, kind: string, context: string, secret = password()): MadeUpSecret {
  return { name, secret, text: context.replace('§', () => secret), kind };
}

function pem(label: string): MadeUpSecret {
  const context = `${pemHeader(label)}\n§\n${pemFooter(label)}`;
  return placed(label.toLowerCase(), 'private-key', context, pemLine());
}

/** Secrets that are recognised with no context at all. */
export const BARE_SECRETS: MadeUpSecret[] = [
  bare('GitHub classic', 'ghp' + `_${random(36)}`),
  bare('GitHub app', 'ghs' + `_${random(36)}`),
  bare('GitHub fine-grained', 'github' + `_pat_${random(22)}_${random(59)}`),
  bare('GitLab', 'glpat' + `-${random(20)}`),
  bare('npm', 'npm' + `_${random(36)}`),
  bare('PyPI', 'pypi' + `-AgEIcHlwaS5vcmc${random(60)}`),
  bare('Anthropic API', 'sk-ant' + `-api03-${random(40)}_${random(52)}AA`),
  bare('Anthropic OAuth', 'sk-ant' + `-oat01-${random(95)}`),
  bare('Anthropic admin', 'sk-ant' + `-admin01-${random(95)}`),
  bare('OpenAI legacy', 'sk' + `-${random(48)}`),
  bare('OpenAI project', 'sk' + `-proj-${random(60)}-${random(60)}`),
  bare('generic sk-', 'sk' + `-${random(32, HEX)}`),
  bare('Slack', 'xoxb' + `-${random(12, DIGITS)}-${random(12, DIGITS)}-${random(24)}`),
  bare('Discord', `M${random(25)}.${random(6)}.${random(38)}`),
  bare('Telegram', `${random(10, DIGITS)}:AA${random(33)}`),
  bare('AWS key id', 'AK' + `IA${random(16, `${UPPER}234567`)}`),
  bare('bare AWS secret', `${random(13)}/${random(7)}+${random(18)}`),
  bare('Google API', 'AI' + `za${random(35)}`),
  bare('Google OAuth', 'ya29' + `.${random(80)}`),
  bare('Google client secret', 'GOCSPX' + `-${random(28)}`),
  bare('Azure client secret', `${random(3)}8Q` + `~${random(34)}`),
  bare('Stripe live', 'sk' + `_live_${random(24)}`),
  bare('Stripe restricted', 'rk' + `_live_${random(99)}`),
  bare('Stripe webhook', 'whsec' + `_${random(32)}`),
  bare('SendGrid', 'SG' + `.${random(22)}.${random(43)}`),
  bare('Twilio', 'S' + `K${random(32, HEX)}`),
  bare('Hugging Face', 'hf' + `_${random(34)}`),
  bare('Artifactory', 'AKC' + `p${random(69)}`),
  bare('NuGet', 'oy' + `2${random(43, HEX)}`),
  bare('Contentful', 'CFP' + `AT-${random(43)}`),
  bare('Bitbucket', 'AT' + `BB${random(32)}${random(8, HEX)}`),
  bare('Zoho', `1000.${random(32, HEX)}.${random(32, HEX)}`),
  bare('Airtable', `pat${random(14)}.${random(64, HEX)}`),
  bare('Groq', 'gsk' + `_${random(52)}`),
  bare('Vault', 'hvs' + `.${random(90)}`),
  bare('Docker', 'dckr' + `_pat_${random(27)}`),
  bare('age', 'AGE-SECRET' + `-KEY-1${random(58, UPPER + DIGITS)}`),
  bare('Terraform', `${random(14)}.atlas` + `v1.${random(67)}`),
  bare('JWT', [base64url({ alg: 'HS256' }), base64url({ sub: '1' }), random(43)].join('.'), 'jwt'),
];

export const SECRETS: MadeUpSecret[] = [
  ...BARE_SECRETS,
  ...['', 'RSA ', 'EC ', 'OPENSSH ', 'ENCRYPTED '].map((type) => pem(`${type}PRIVATE KEY`)),
  pem('PGP PRIVATE' + ' KEY BLOCK'),
  placed('PuTTY key', 'private-key', 'Private-Lines: 1\n§\nPrivate-MAC: 0', random(48)),
  placed(
    'Slack webhook',
    'token',
    'https://hooks.slack.com/services/§',
    `T${random(8, UPPER)}/B${random(8, UPPER)}/${random(24)}`,
  ),
  placed('Discord webhook', 'token', 'https://discord.com/api/webhooks/1234/§', random(68)),

  placed('S3 URL', 'signature', 'https://s3.test/a?X-Amz-Signature=§&x=1', random(64, HEX)),
  placed('Azure SAS', 'signature', 'https://blob.test/a?sv=2024&sig=§&sp=r', `${random(43)}%3D`),
  placed('query token', 'token', 'https://api.test/v1?access_token=§&page=2', random(24)),
  placed('query key', 'token', 'https://api.test/v1?key=§', random(24)),
  placed('https URL', 'password', 'git clone https://ada:§@git.test/a/b.git'),
  placed('postgres URL', 'password', 'postgres://app:§@db:5432/app'),
  placed('URL with no user', 'password', 'redis://:§@cache/0'),
  placed('URL with punctuation', 'password', 'amqp://app:§@mq.test/', `p@s/s#${random(6)}!`),
  placed('token as URL user', 'token', 'https://§@git.test/a.git', random(40, HEX)),
  placed('Go DSN', 'password', 'app:§@tcp(db:3306)/app'),

  placed('Bearer', 'token', 'curl -H "Authorization: Bearer §" api.test', random(30)),
  placed('Basic', 'token', 'Authorization: Basic §', btoa(`ada:${password()}`)),
  placed('other scheme', 'token', '{"Authorization": "SSWS §"}', random(30)),
  placed('X-Api-Key', 'secret', "curl -H 'X-Api-Key: §' api.test", random(32, HEX)),
  placed('Cookie', 'cookie', 'Cookie: theme=dark; sid=§', random(26)),
  placed('Set-Cookie', 'cookie', 'Set-Cookie: sid=§; Path=/account; HttpOnly', random(26)),

  placed('--password', 'password', 'deploy --password § --verbose'),
  placed('--token=', 'token', 'deploy --token=§ --verbose', random(20)),
  placed('mysql -p', 'password', 'mysql -u root -p§ app'),
  placed('curl -u', 'password', 'curl -s -u ada:§ https://api.test'),
  placed('curl -u quoted', 'password', 'curl --user "ada:§" api.test', `open ${password()}`),
  placed('sshpass', 'password', "sshpass -p '§' ssh -p 2222 host"),
  placed('docker login', 'password', 'docker login -u ada -p § registry.test'),
  placed('piped login', 'password', 'echo § | docker login -u ada --password-stdin'),
  placed('redis-cli', 'password', 'redis-cli -h cache -a § ping'),
  placed('aws configure', 'secret', 'aws configure set aws_secret_access_key §', random(30)),
  placed('twine', 'password', 'twine upload -u ada -p § dist/*'),
  placed('vault login', 'password', 'vault login §', random(24)),
  placed('PowerShell', 'password', 'ConvertTo-SecureString "§" -AsPlainText'),
  placed('PGPASSWORD', 'password', 'PGPASSWORD=§ psql -h db'),
  placed('openssl', 'password', 'openssl pkcs12 -passin pass:§ -in a.p12'),

  placed('ADO.NET', 'password', 'Server=db;User Id=sa;Password=§;Pooling=true', `a ${password()}`),
  placed('ODBC', 'password', 'Pwd=§;Uid=ada'),
  placed('JDBC', 'password', 'jdbc:mysql://db/app?user=ada&password=§&ssl=true'),
  placed('libpq', 'password', 'host=db password=§ dbname=app', 'marma' + 'ladesky'),
  placed('AccountKey', 'secret', 'AccountName=a;AccountKey=§;Suffix=b', `${random(86)}==`),

  placed('env password', 'password', 'DB_PASSWORD=§', `a&b;${random(6)}#!`),
  placed('env key', 'secret', 'export API_KEY="§"', random(32, HEX)),
  placed('env default', 'password', 'echo ${DB_PASSWORD:-§}'),
  placed('Dockerfile', 'password', 'ENV DB_PASSWORD §'),
  placed('npmrc', 'token', '//registry.test/:_authToken=§', random(24)),
  placed('YAML', 'password', 'db:\n  password: §\n  port: 5432', 'sword' + 'fishpie'),
  placed('Kubernetes', 'password', '- name: DB_PASSWORD\n  value: §'),
  placed('JSON', 'secret', '{"client_secret":"§","id":1}', random(24)),
  placed('escaped JSON', 'password', String.raw`"{\"password\": \"§\", \"id\": 1}"`),
  placed('TOML with spaces', 'password', 'password = "§"', 'correct horse ' + 'battery staple'),
  placed('XML element', 'password', '<password>§</password>'),
  placed('XML attribute', 'secret', '<add key="ApiKey" value="§" />', random(24)),
  placed('.netrc', 'password', 'machine git.test login ada password §', 'plum' + 'pudding'),
  placed('MySQL user', 'password', "CREATE USER ada IDENTIFIED BY '§';"),
  placed('Postgres role', 'password', "ALTER ROLE ada WITH PASSWORD '§';", 'quince' + 'jelly'),
  placed('TypeScript', 'secret', "const apiKey: string = '§';", random(24)),
  placed('Go', 'password', 'dbPassword := "§"'),
  placed('Python pair', 'password', 'requests.get(url, auth=("ada", "§"))'),
  placed('.NET pair', 'password', 'new NetworkCredential(user, "§")'),
  placed('PHP', 'password', "define('DB_PASSWORD', '§');"),
  placed('fallback in code', 'secret', "process.env.JWT_SECRET ?? '§'"),
  placed('prose', 'password', 'Log in as ada, the password is §.'),
  placed('prose about a key', 'secret', 'my API key is § if you need it', random(24)),
];
