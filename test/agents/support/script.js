/**
 * What a scripted model has yet to say. `subagents` holds the script of each sub-agent, by the
 * prompt that starts it. `asides` answers the requests that offer no tools.
 */
export class Script {
  constructor(replies, subagents = {}, asides = []) {
    this.asides = [...asides];
    this.main = [...replies];
    this.subagents = Object.entries(subagents).map(([prompt, script]) => [prompt, [...script]]);
  }

  get unusedReplies() {
    return [...this.main, ...this.subagents.flatMap(([, script]) => script)];
  }
}
