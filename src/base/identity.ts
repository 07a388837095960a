/** People change how their name is written more often than their address. */
export function identityOf(author: string): string {
  return (/<([^<>]+)>$/.exec(author)?.[1] ?? author).toLowerCase();
}

/** Without an address the name is a login, such as "root", which teammates may have too. */
export function hasAddress(author: string): boolean {
  return identityOf(author) !== author.toLowerCase();
}

/** Who stands behind an operation or a session: the author's address, or without one its `name`. */
export function voucherOf(author: string, name: string): string {
  return hasAddress(author) ? identityOf(author) : name;
}

/** `Name <email>` without the address. */
export function nameOf(author: string): string {
  return author.replace(/(?<!\s)\s*<[^<]*>$/, '');
}
