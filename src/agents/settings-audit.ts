/** An agent's settings, merged as the agent merges them, with where each comes from. */

export interface Origin {
  scope: 'managed' | 'local' | 'project' | 'user' | 'plugin';
  file: string;
}

export interface SettingsSource extends Origin {
  state: 'read' | 'absent' | 'invalid';
  problem?: string;
}

interface Setting extends Origin {
  /** Why it has no effect, if it has none. */
  inactive?: string;
}

export interface PermissionRule extends Setting {
  effect: 'allow' | 'ask' | 'deny' | 'mode' | 'directory';
  rule: string;
  /** What it lets the agent do unasked, where that is too much. */
  tooBroad?: string;
}

export interface HookSetting extends Setting {
  event: string;
  /** Null for every occasion. */
  matcher: string | null;
  type: string;
  /** Its command, address or prompt. */
  runs: string;
  /** What `$CLAUDE_PLUGIN_ROOT` stands for. */
  pluginRoot?: string;
}

export interface ServerSetting extends Setting {
  name: string;
  transport: string;
  /** Its command or address. */
  runs: string;
  /** Names, never values. */
  variables: string[];
  headers: string[];
}

export interface VariableSetting extends Setting {
  name: string;
}

export interface PluginSetting extends Setting {
  name: string;
  enabled: boolean;
  installed: boolean;
}

export interface MergedSettings {
  /** Those that win come first. */
  sources: SettingsSource[];
  permissions: PermissionRule[];
  hooks: HookSetting[];
  mcpServers: ServerSetting[];
  environment: VariableSetting[];
  plugins: PluginSetting[];
}
