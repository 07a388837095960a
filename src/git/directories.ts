/** Where a repository's files lie. */
export interface GitDirectories {
  /** Where git is run. */
  readonly directory: string;
  readonly commonDir: string;
  privatePath(...names: string[]): string;
}
