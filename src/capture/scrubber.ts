import { shorten } from '../base/text.js';
import type { Redact } from '../redact/redactor.js';
import type { Checkouts } from './checkouts.js';

/** In characters. Even escaped as JSON, the largest event fits in one blob. */
export const LIMITS = {
  patch: 128_000,
  prompt: 100_000,
  reply: 32_000,
  subagentReply: 2000,
  command: 16_000,
  output: 4000,
  path: 1000,
  line: 400,
  label: 200,
};

/** Redaction sees this much past a cut, so that the cut never leaves half of a secret behind. */
const MARGIN = 8000;

/** The only way that a session's text gets into an event: redacted first, then cut to size. */
export class Scrubber {
  private readonly labels = new Map<string, string>();

  constructor(
    private readonly redact: Redact,
    private readonly checkouts: Checkouts,
  ) {}

  /** Text that must stay as it was written. */
  text(text: string, limit: number): string {
    const redacted = this.redact(text.slice(0, limit + MARGIN));
    const wasCut = text.length > limit + MARGIN;
    // Redaction can shrink the text until the first cut would come into view.
    return shorten(
      redacted,
      wasCut ? Math.min(limit, Math.max(1, redacted.length - MARGIN / 2)) : limit,
    );
  }

  /** Text about files, in which the checkout's own path is only noise. */
  located(text: string, limit: number): string {
    return this.text(this.checkouts.relativize(text.slice(0, 2 * limit + MARGIN)), limit);
  }

  output(text: string): string {
    const lines = this.located(text, 4 * LIMITS.output).split('\n');
    return shorten(lines.map((line) => shorten(line, LIMITS.line)).join('\n'), LIMITS.output);
  }

  /** A short name that recurs: a tool, a model, a branch, a path. */
  label<Text extends string | undefined>(text: Text, limit = LIMITS.label): Text {
    if (text === undefined) return text;
    let label = this.labels.get(text);
    if (label === undefined) {
      label = this.text(text, limit);
      this.labels.set(text, label);
    }
    return label as Text;
  }
}
