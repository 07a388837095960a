import type { AnyCommand } from '../../parse-arguments.js';
import { AskCommand } from './ask.js';
import { CostCommand } from './cost.js';
import { DigestCommand } from './digest.js';
import { DriftCommand } from './drift.js';
import { GraphCommand } from './graph.js';
import { HtmlReportCommand } from './report.js';
import { RetroCommand } from './retro.js';
import { WeeklyCommand } from './weekly.js';

export const INSIGHT_COMMANDS: readonly AnyCommand[] = [
  RetroCommand,
  DriftCommand,
  CostCommand,
  DigestCommand,
  GraphCommand,
  WeeklyCommand,
  HtmlReportCommand,
  AskCommand,
];
