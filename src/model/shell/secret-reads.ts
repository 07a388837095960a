import type { Segment } from './segment.js';

const ALWAYS = /^/;

/** Programs that print secrets, or settings that hold them, and the arguments that make them. */
const SECRET_READS = new Map(
  Object.entries({
    pass: ALWAYS,
    gopass: ALWAYS,
    sops: ALWAYS,
    age: ALWAYS,
    bw: ALWAYS,
    chamber: ALWAYS,
    'ansible-vault': ALWAYS,
    'secret-tool': ALWAYS,
    op: /\b(?:read|get|inject)\b/,
    vault: /\b(?:read|get|print|token)\b/,
    gpg: /(?:^| )(?:-d|--decrypt|--export-secret-keys)\b/,
    doppler: /^secrets/,
    infisical: /^(?:secrets|export)/,
    security: /^find-\w{1,20}-password/,
    aws: /\b(?:get-(?:secret-value|parameter|login-password|session-token)|assume-role|configure (?:get|export))/,
    gcloud: /secrets versions access|print-\w{1,10}-token/,
    az: /keyvault secret|get-access-token/,
    kubectl: /get (?:secret|configmap|cm\b)|config view/,
    gh: /^(?:auth token|auth status.{0,100}(?: -t|--show-token)|pr diff|gist view|api .{0,200}\/contents)/,
    heroku: /^(?:config|auth:token)/,
    terraform: /^(?:output|show|state (?:show|pull))/,
    docker: /^(?:inspect|compose .{0,200}\bconfig\b|compose config)/,
    'docker-compose': /(?:^| )config\b/,
    rails: /^credentials:show/,
    mise: /^env\b/,
    go: /^env\b/,
    direnv: /^export/,
    npm: /^config (?:get|list|ls)/,
    git: /^config .{0,100}(?:-l\b|--list|--get-regexp)/,
  }),
);

export function printsSecrets({ program, args }: Segment): boolean {
  return SECRET_READS.get(program)?.test(args.join(' ')) ?? false;
}
