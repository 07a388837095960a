/** A file in the repository that agents read as standing instructions. */
export interface InstructionFile {
  path: string;
  /** It is made when this is in the checkout. Without it, the file is only kept up if it exists. */
  madeWith?: string;
  /** What a new one must start with. */
  preamble?: string;
}

/** The one that most agents read, and that the others may import. */
export const COMMON_INSTRUCTIONS = 'AGENTS.md';

export const INSTRUCTION_FILES: readonly InstructionFile[] = [
  { path: COMMON_INSTRUCTIONS, madeWith: '.' },
  { path: 'CLAUDE.md', madeWith: '.claude' },
  { path: 'GEMINI.md', madeWith: '.gemini' },
  {
    path: '.cursor/rules/backstory.mdc',
    madeWith: '.cursor',
    preamble: '---\ndescription: Team rules from Backstory\nalwaysApply: true\n---\n',
  },
  { path: '.cursorrules' },
];
