/** People change how their name is written more often than their address. */
export function identityOf(author: string): string {
  return (/<([^<>]+)>$/.exec(author)?.[1] ?? author).toLowerCase();
}

/** `Name <email>` without the address. */
export function nameOf(author: string): string {
  return author.replace(/(?<!\s)\s*<[^<]*>$/, '');
}
