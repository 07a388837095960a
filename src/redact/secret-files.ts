const TEMPLATE =
  /[._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema)(?:\.|$)|^(?:example|sample|template)[._-]/;
const SOURCE_OR_PROSE =
  /\.(?:[cm]?[jt]sx?|py|pyi|go|rs|rb|java|kt|cs|php|swift|c|h|cpp|ex|exs|md|mdx|rst|html|pub)$/;
const BACKUP_SUFFIX = /(?:\.(?:bak|backup|old|orig|save)|~)$/;

/** Matched against the lower-case path, from the start of any of its segments to its end. */
const SECRET_PATHS = [
  // Environment files
  /\.env(?:[._-][^/]*)?|[^/]+\.env|\.envrc(?:\.[^/]+)?|\.flaskenv|\.dev\.vars(?:\.[^/]+)?/,
  // Keys and key stores
  /id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|ssh_host_\w+_key|\.ssh\/(?!config$|known_hosts|authorized_keys)[^/]+/,
  /[^/]+\.(?:pem|key|p8|p12|pfx|pkcs12|ppk|jks|jceks|keystore|kdbx?|keytab|keychain(?:-db)?|ovpn)/,
  /secring\.gpg|\.gnupg\/.+|age\/keys\.txt|keystore\.properties|key\.properties/,
  // Logins of package managers, databases and other clients
  /\.npmrc|\.pypirc|[._]netrc|\.pgpass|pgpass\.conf|\.my\.cnf|\.mylogin\.cnf|\.htpasswd|\.authinfo/,
  /\.git-credentials|\.dockercfg|\.docker\/config\.json|gh\/hosts\.yml|\.m2\/settings\.xml/,
  /\.vault[-_](?:token|pass(?:word)?)(?:\.txt)?|\.?auth\.json|\.sentryclirc|huggingface\/token/,
  // Clouds and clusters
  /\.?credentials(?:\.(?:json|ya?ml|toml|ini|csv|txt|db|tfrc\.json))?|application_default_credentials\.json/,
  /[^/]*(?:service[-_]?account|firebase-adminsdk|client_secret)[^/]*\.json|[^/]*accesskeys\.csv/,
  /\.s3cfg|\.boto|rclone\.conf|\.azure\/[^/]*token[^/]*|[^/]+\.publishsettings|local\.settings\.json/,
  /[^/]+\.tf(?:vars|state)(?:\.json)?|\.terraformrc|\.kube\/config|kubeconfig(?:[._-][^/]+)?|[^/]+\.kubeconfig/,
  // Files that say what they are
  /\.secrets?(?:\.[^/]+)?|(?:[^/]+\.)?secrets?\.(?:json|ya?ml|toml|ini|properties|txt)/,
];
const SECRET_PATH = new RegExp(
  `(?:^|/)(?:${SECRET_PATHS.map((pattern) => pattern.source).join('|')})$`,
);

/** Whether a file exists to hold secrets, so that none of its content should be stored. */
export function isSecretFile(path: string): boolean {
  const normal = path.toLowerCase().replaceAll('\\', '/').replace(BACKUP_SUFFIX, '');
  if (!SECRET_PATH.test(normal)) return false;
  const name = normal.slice(normal.lastIndexOf('/') + 1);
  return !TEMPLATE.test(name) && !SOURCE_OR_PROSE.test(name);
}
