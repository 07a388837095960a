/** The commands that have no shape, and why. */
export const PRINT_NO_JSON = {
  log: "The agents' hook. It answers in each agent's own protocol.",
  'pre-push': "Git's hook. It prints nothing.",
  background: 'Hooks start it, detached. It prints nothing.',
  mcp: 'A server, which speaks the Model Context Protocol.',
  browse: 'It needs a terminal. It refuses --json, and names the command to use instead.',
};

/** The places that no state can fill, and why. */
export const ALWAYS_EMPTY = {
  'export --global .project': 'It covers several projects, and each session names its own.',
};

/**
 * By the place where a structure is seen most often, the other places that print it. Those are
 * checked against the first, and a state needs to be seen at only one of them.
 */
export const SHARED_SHAPES = {
  'list []': ['query []', 'clean .deleted[]', 'sweep .expired[]'],
  view: ['export .sessions[].summary'],
  'view .turns[][]': ['export .sessions[].events[]'],
  'export .sessions[]': ['export --global .sessions[]'],
  'why <file>:<line> .blocks[]': ['why <commit> .blocks[]'],
  retro: ['retro --last []', 'retro --enrich --last .sessions[]'],
  'retro .enrichment': [
    'retro --enrich --last .enrichment',
    'digest .enrichment',
    'weekly .enrichment',
  ],
  digest: ['weekly .digest'],
  cost: ['weekly .cost'],
  drift: ['weekly .drift', 'report .drift'],
  ask: ['ask --list []', 'ask --show'],
  'learn list []': [
    'learn show',
    'learn add',
    'learn edit',
    'learn accept',
    'learn retire',
    'learn promote',
    'learn review []',
    'learn sync .added[]',
  ],
  'learn add .wouldHaveStopped': [
    'learn edit .wouldHaveStopped',
    'learn accept .wouldHaveStopped',
    'learn import .wouldHaveStopped.*',
  ],
  'work list []': ['work add', 'work accept []', 'work show', 'report .work[]'],
  'work show': ['work show .children[]', 'work start', 'work close', 'work reopen'],
  sync: ['join .fetched', 'sweep', 'purge', 'backup push', 'backup pull'],
  'sync .remotes[]': ['share --session'],
  share: ['join .sharing'],
  init: ['join .setup'],
  'doctor .checks[]': ['join .checks[]'],
  import: ['pull .pulled[].import'],
};
