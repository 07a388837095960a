import { WORD_START, type PatternRule } from './rule.js';
import { isGenerated, isLiteral, isWordy } from './value-shapes.js';

type Format = [issuer: string, prefixes: string, rest: RegExp];

/** Formats that nothing else resembles. They count wherever they stand. */
const UNMISTAKABLE: Format[] = [
  ['1Password', 'ops_eyJ', /[\w+/=-]{40,}/],
  ['age', 'AGE-SECRET-KEY-', /[A-Z\d-]{40,}/],
  ['Anthropic', 'sk-ant-', /[a-z]{2,10}\d\d-[\w-]{8,}/],
  ['Atlassian', 'ATATT3 ATCTT3', /[\w=-]{40,}/],
  ['AWS Bedrock', 'ABSKQmVkcm9ja bedrock-api-key-YmVk', /[\w+/=]{40,}/],
  ['Clojars', 'CLOJARS_', /[a-z\d]{60}/],
  ['Contentful', 'CFPAT-', /[\w-]{40,}/],
  ['Databricks', 'dapi', /[a-f\d]{32}(?:-\d)?/],
  ['DigitalOcean', 'dop_v1_ doo_v1_ dor_v1_', /[a-f\d]{40,}/],
  ['Docker', 'dckr_pat_ dckr_oat_', /[\w-]{20,}/],
  ['Docker Swarm', 'SWMTKN-1-', /[a-z\d-]{40,}/],
  [
    'Doppler',
    'dp.pt. dp.st. dp.ct. dp.sa. dp.scim. dp.audit.',
    /(?:[\w-]{1,35}\.)?[A-Za-z\d]{40,}/,
  ],
  ['Duffel, Shippo', 'duffel_live_ duffel_test_ shippo_live_ shippo_test_', /[\w=-]{40,}/],
  ['Dynatrace', 'dt0c01. dt0s01. dt0s02. dt0s16.', /[A-Za-z\d]{8,24}\.[A-Za-z\d]{64}/],
  ['Flutterwave', 'FLWSECK- FLWSECK_TEST-', /[a-h\d]{12,32}(?:-X)?/],
  ['GitHub', 'ghp_ gho_ ghu_ ghs_ ghr_', /[A-Za-z\d]{20,}/],
  ['GitHub', 'github_pat_', /[A-Za-z\d]{20}\w*/],
  ['GitLab', 'glpat- gldt- glrt- glptt- glcbt- gloas- glsoat-', /[\w-]{20,}(?:\.\w\w\.\w{9})?/],
  ['Google', 'GOCSPX-', /[\w-]{20,}/],
  ['Google', 'ya29.', /(?:[a-z]\.)?[\w-]{20,}/],
  ['Grafana', 'glsa_ glc_eyJ', /[\w+/=]{32,}/],
  ['Linear', 'lin_api_ lin_oauth_', /[A-Za-z\d]{32,}/],
  ['MongoDB Atlas', 'mdb_sa_sk_', /[\w-]{40}/],
  ['Netlify, Notion, npm', 'nfp_ ntn_ npm_', /[A-Za-z\d]{36,}/],
  ['PlanetScale', 'pscale_tkn_ pscale_pw_ pscale_oauth_', /[\w=-]{32,}/],
  ['Postman', 'PMAK-', /[a-f\d-]{50,}/],
  ['PyPI', 'pypi-AgE', /[\w-]{30,}/],
  ['RubyGems', 'rubygems_', /[a-f\d]{48}/],
  ['SendGrid', 'SG.', /[\w-]{20,24}\.[\w-]{39,}/],
  ['Sentry', 'sntrys_ sntryu_', /[\w+/=]{40,}/],
  ['Shopify', 'shpat_ shpca_ shppa_ shpss_', /[a-fA-F\d]{32,}/],
  ['Slack', 'xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-', /\d[A-Za-z\d-]{10,}/],
  ['Slack', 'xoxd-', /[\w%+/=]{30,}/],
  ['Square', 'sq0atp- sq0csp-', /[\w-]{22,}/],
  ['Stripe', 'sk_live_ sk_test_ rk_live_ rk_test_ whsec_', /[A-Za-z\d]{16,}(?:[+/][\w+/]+)?=*/],
  ['Tailscale', 'tskey-', /[a-z]{3,10}-\w{6,20}-\w{16,}/],
];

/** Formats that a chance stretch of base64 or the middle of a word could match. */
const AT_WORD_START: Format[] = [
  ['1Password', 'A3-', /[A-Z\d]{6}(?:-[A-Z\d]{5,11}){4,5}\b/],
  ['Adobe', 'p8e-', /[\w-]{32}\b/],
  ['Alibaba', 'LTAI', /[A-Za-z\d]{16,20}\b/],
  ['Artifactory', 'AKCp cmVmdGtu', /[A-Za-z\d]{56,}/],
  ['AWS', 'AKIA ASIA ABIA ACCA', /[A-Z\d]{16}(?![A-Z\d])/],
  ['AWS session', 'IQoJb3JpZ2lu FwoGZXIvYXdz FQoGZXIvYXdz', /[\w+/=%]{40,}/],
  ['AWS AppSync', 'da2-', /[a-z\d]{26}\b/],
  ['AWS marketplace', 'amzn.mws.', /[a-f\d-]{36}/],
  ['Cloudflare origin', 'v1.0-', /[a-f\d]{24}-[a-f\d]{146}/],
  ['EasyPost', 'EZAK EZTK', /[A-Za-z\d]{54}\b/],
  ['Firecrawl', 'fc-', /[a-f\d]{32}\b/],
  ['Google', 'AIza', /[\w-]{30,}/],
  ['Hugging Face', 'hf_ api_org_', /[A-Za-z\d]{34}\b/],
  ['Mailgun', 'key-', /[a-f\d]{32}\b/],
  ['Grafana', 'eyJrIjoi', /[A-Za-z\d]{60,}={0,2}/],
  ['New Relic', 'NRAK- NRII- NRIQ- NRAA- NRRA-', /[\w-]{25,}/],
  ['NuGet', 'oy2', /[a-z\d]{43}\b/],
  ['Octopus', 'API-', /(?=[A-Z]*\d)[A-Z\d]{26,32}\b/],
  ['Salesforce', '3MVG9 5Aep861', /[\w.+/=]{60,}/],
  ['Zoho', '1000.', /[a-f\d]{32}\.[a-f\d]{32}/],
  ['Twilio', 'SK', /[a-f\d]{32}\b/],
];

/** Prefixes that also start ordinary names, so what follows must look machine-made. */
const IF_GENERATED: Format[] = [
  ['OpenAI and its imitators', 'sk-', /[\w-]{20,}/],
  ['Model hosts', 'sk_ hf_ gsk_ xai- pplx- r8_ nvapi- csk- tvly- pcsk_ lsv2_', /[\w-]{30,}/],
  ['Bitbucket', 'ATBB BBDC-', /[\w+/=-]{32,}/],
  ['Cloudflare', 'cfk_ cfut_ cfat_', /\w{40,}/],
  ['crates.io', 'cio', /(?=[a-z]{0,7}[A-Z\d])[A-Za-z\d]{32}\b/],
  ['Dropbox', 'sl.', /[\w.-]{130,}/],
  [
    'Developer services',
    'pnu_ rdme_ sgp_ slk_ odt_ ico- tfp_ fio-u- figp_ rootly_ tk-us-',
    /[\w-]{32,}/,
  ],
  [
    'Other services',
    'aio_ jina_ ak_live_ ramp_sec_ rnd_ napi_ npg_ signkey- pat-na1- pat-eu1-',
    /[\w-]{28,}/,
  ],
  ['Brevo', 'xkeysib- xsmtpsib-', /[\w-]{60,}/],
  ['CI services', 'CCIPAT_ bkua_ pul- sqp_ squ_ sqa_', /\w{40,}/],
  ['Facebook', 'EAA', /(?<![+/]EAA)[A-Za-z\d]{90,}(?![+/=])/],
  ['Figma, Heroku, PostHog, Vercel', 'figd_ HRKU- phx_ vcp_ vck_', /[\w-]{30,}/],
  ['Fly.io', 'fm2_ fo1_', /[\w+/=-]{40,}/],
  ['GitLab', 'glft- glimt- glagent- glffct- GR1348941', /[\w-]{20,}/],
  ['Google', '1//0', /[\w-]{40,}/],
  ['Notion', 'secret_', /[A-Za-z\d]{43}\b/],
  ['Supabase', 'sbp_ sb_secret_', /[\w-]{30,}/],
  ['Vault', 'hvs. hvb. hvr.', /[\w-]{24,}/],
];

/** A trigger needs three characters, so a shorter prefix is tried with each hex digit. */
function triggersOf(prefix: string): string[] {
  return prefix.length > 2 ? [prefix] : Array.from('0123456789abcdef', (digit) => prefix + digit);
}

function toRule([, prefixList, rest]: Format, start = ''): PatternRule {
  const prefixes = prefixList.split(' ');
  const anyPrefix = prefixes.join('|').replaceAll('.', String.raw`\.`);
  return {
    kind: 'token',
    triggers: prefixes.flatMap(triggersOf),
    pattern: `${start}(?:${anyPrefix})${rest.source}`,
  };
}

function hasGeneratedPart(token: string): boolean {
  if (/[A-Za-z\d]{32}/.test(token) && /\d/.test(token)) return true;
  return isGenerated(token) && /[A-Za-z\d]{12}/.test(token);
}

export const PROVIDER_TOKENS: PatternRule[] = [
  ...UNMISTAKABLE.map((format) => toRule(format)),
  ...AT_WORD_START.map((format) => toRule(format, WORD_START)),
  ...IF_GENERATED.map((format) => ({ ...toRule(format, WORD_START), accept: hasGeneratedPart })),
  {
    // Takes in every dotted run, so that a long one without dots is read only once.
    kind: 'jwt',
    triggers: ['eyJ'],
    pattern: String.raw`eyJ[\w-]{8,}(?:={0,2}\.{1,2}[\w-]{2,}){0,4}`,
    accept: (token) => /\.ey|\..*\.|\.[\w-]{20}/.test(token),
  },
  {
    // Providers that take the key in the path.
    kind: 'token',
    triggers: ['infura.io/', 'alchemy.com/', 'quiknode.pro/', 'hc-ping.com/'],
    pattern: String.raw`(?:infura\.io|alchemy\.com|quiknode\.pro|hc-ping\.com)/(?:ws/)?(?:v\d/)?([\w-]{20,})`,
    accept: isGenerated,
  },
  {
    // Slack, Discord, Teams and Zapier webhooks: the address is the credential.
    kind: 'token',
    triggers: ['hooks.slack.com/', 'hooks.zapier.com/', 'discord', 'office.com/webhook'],
    pattern: String.raw`(?:hooks\.(?:slack|zapier)\.com/[a-z]+/|discord(?:app)?\.com/api/(?:v\d+/)?webhooks/\d+/|office\.com/webhook\w{0,2}/)([\w@/-]{16,})`,
    accept: (path) => isLiteral(path) && !isWordy(path),
  },
];
