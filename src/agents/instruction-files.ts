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

const READ_AS_INSTRUCTIONS =
  /(^|\/)((AGENTS?|CLAUDE|GEMINI)(\.local|\.override)?\.md|\.cursorrules|copilot-instructions\.md|\.(cursor|claude)\/rules\/.+\.mdc?)$/;

/** Also those in subdirectories, and those that we never write to. */
export function isInstructionFile(path: string): boolean {
  return READ_AS_INSTRUCTIONS.test(path);
}
