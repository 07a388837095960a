const SECRET_NAME = /secret|token|passw|_key$/i;

export function secretsInEnvironment(env: Record<string, string | undefined>): string[] {
  return Object.entries(env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.length >= 12 && /\d/.test(value) ? [value] : [],
  );
}

export function secretsInDotenv(text: string): string[] {
  const entries = Array.from(text.matchAll(/(\w+)=["']?([^\s"']+)/g));
  return secretsInEnvironment(
    Object.fromEntries(entries.map(([, name = '', value]) => [name, value])),
  );
}
